//! The game's server, with a shop for pennants and a file of results.

use std::{fs::File, io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use naval::Naval;
use serde::Deserialize;
use turnpike_server::{
    ApiError, Backend, BoxError, Caller, Extension, Server,
    axum::{Json, Router, extract::State, routing::post},
    clap,
    protocol::{Code, Match},
};

#[derive(clap::Args)]
struct Flags {
    /// Codes that each give one player a golden pennant
    #[arg(
        long,
        value_name = "LIST",
        env = "NAVAL_VOUCHERS",
        hide_env_values = true,
        value_delimiter = ','
    )]
    vouchers: Vec<String>,
    /// A file that gets a line for each match that ends
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

struct Shop {
    vouchers: Vec<String>,
    backend: Backend,
}

#[derive(Deserialize)]
struct Voucher {
    code: String,
}

async fn redeem(
    State(shop): State<Arc<Shop>>,
    Caller(account): Caller,
    Json(Voucher { code }): Json<Voucher>,
) -> Result<Json<bool>, ApiError> {
    if !shop.vouchers.contains(&code) {
        return Err(ApiError::new(Code::Forbidden, "There is no such voucher."));
    }
    let granting = shop.backend.change_home::<Naval>(account.id, &code, |harbour| {
        harbour.pennants.insert("golden".into());
        Ok(())
    });
    Ok(Json(granting.await?))
}

/// A crash may make this run twice for a match, so a reader of the file must go by the ids.
async fn record(file: PathBuf, ended: Match) -> Result<(), BoxError> {
    let reason = ended.outcome.map(|outcome| outcome.reason).unwrap_or_default();
    let mut file = File::options().append(true).create(true).open(file)?;
    file.write_all(format!("{} {reason}\n", ended.id).as_bytes())?;
    Ok(file.sync_all()?)
}

async fn extend(flags: Flags, backend: Backend) -> Result<Extension, BoxError> {
    let shop = Arc::new(Shop { vouchers: flags.vouchers, backend });
    let extension =
        Extension::new().routes(Router::new().route("/vouchers", post(redeem)).with_state(shop));
    Ok(match flags.results {
        Some(file) => extension.on_match_end(move |ended| record(file.clone(), ended)),
        None => extension,
    })
}

fn main() -> ExitCode {
    Server::new().game::<Naval>().version(env!("CARGO_PKG_VERSION")).extension(extend).run()
}
