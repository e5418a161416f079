//! The development mode: a server for one developer, which shows every secret and keeps nothing.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::Args;
use turnpike_protocol::logins::Signups;

use super::{
    Flags, LogFormat, Switch,
    games::Games,
    serve::{self, Mode},
};

#[derive(Args)]
pub(crate) struct Development {
    /// A folder of games that are written in JavaScript. Saving one replays the open match
    #[arg(value_name = "DIR")]
    pub(super) folder: Option<PathBuf>,
    /// The address to serve on, which must be a loopback one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7430", value_parser = loopback)]
    listen: SocketAddr,
}

impl Development {
    /// It takes nothing from the server's flags or their variables, which may name a real database.
    pub(crate) fn run(self, games: Games, default_config: &'static str) -> anyhow::Result<()> {
        if let Some((path, folder)) = self.folder.as_ref().zip(games.folder.as_ref()) {
            anyhow::ensure!(!folder.games().is_empty(), "{} has no NAME.js in it", path.display());
        }
        let folder = tempfile::tempdir().context("cannot make a folder for the database")?;
        let flags = Flags {
            listen: self.listen.to_string(),
            database_url: format!("sqlite://{}", folder.path().join("development.db").display()),
            nats_url: None,
            name: None,
            public_url: None,
            config: None,
            content: None,
            signups: Signups::Open,
            host_key: None,
            games: None,
            rate_limits: Switch::Off,
            wait_max: Duration::MAX,
            io_threads: None,
            trusted_proxies: Vec::new(),
            proxy_listen: None,
            storage_per_address: None,
            web_dir: None,
            allow_origin: Vec::new(),
            keep_replays: Duration::MAX,
            log_format: LogFormat::Text,
        };
        serve::until_stopped(games, default_config, flags, Mode::Development)
    }
}

fn loopback(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.replace("localhost", "127.0.0.1").parse().ok();
    address
        .filter(|address: &SocketAddr| address.ip().is_loopback())
        .ok_or("it must be a loopback address and a port, such as 127.0.0.1:7430")
}
