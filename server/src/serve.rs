//! Starting and stopping.

use std::{
    io::{IsTerminal, Write},
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use gethostname::gethostname;
use tracing_subscriber::EnvFilter;
use turnpike_engine::host::Rules;

use crate::{
    app::App,
    cli::{Flags, LogFormat},
    cluster,
    config::Config,
    heartbeat, http, hub, listen, lobby,
    store::{Purpose, Store},
};

/// Nothing is lost by stopping sooner. The wait lets sockets say goodbye.
const STOP_WAIT_MAX: Duration = Duration::from_secs(3);

#[tokio::main]
pub(crate) async fn until_stopped(
    games: Vec<Rules>,
    config: Config,
    flags: Flags,
) -> anyhow::Result<()> {
    start_logging(flags.log_format);
    let connections_max =
        listen::connections_max().context("cannot raise the limit on open files")?;
    let stop = stop_signal().context("cannot listen for signals")?;
    let listener = listen::bind(&flags.listen).await.map_err(|cause| {
        anyhow!("cannot listen on {}: {cause}. Choose another address with --listen", flags.listen)
    })?;
    let for_proxies = match &flags.proxy_listen {
        Some(address) => Some(
            listen::bind(address)
                .await
                .with_context(|| format!("cannot listen for proxies on {address}"))?,
        ),
        None => None,
    };
    let purpose =
        if flags.nats_url.is_some() { Purpose::ServingInACluster } else { Purpose::Serving };
    let mut store = Store::open(&flags.database_url, purpose).await?;
    if store.is_new {
        tracing::warn!("made a new, empty database in {}", store.place());
    }
    let mut tenancy = store.tenancy.take();
    if let Some((folder, file)) = flags.web_dir.as_ref().zip(store.file()) {
        ensure!(
            !file.canonicalize()?.starts_with(folder.canonicalize()?),
            "the database is inside --web-dir, where anyone could download it. Keep the page in a folder of its own"
        );
    }
    let site = http::Site { folder: flags.web_dir.clone(), origins: flags.allow_origin.clone() };
    let port = listener.local_addr()?.port();
    let name = flags.name.clone().unwrap_or(format!("{}:{port}", gethostname().display()));
    let app = Arc::new(App::new(name, games, config, store, flags).await?);
    let term = match app.cluster.as_ref().zip(tenancy.as_mut()) {
        Some((cluster, tenancy)) => Some((cluster, cluster::join(&app, cluster, tenancy).await?)),
        None => None,
    };
    // Whether anyone is reading it makes no difference to serving.
    std::io::stdout().write_all(greeting(&app, listener.local_addr()?).as_bytes()).ok();

    tokio::spawn(heartbeat::keep_beating(app.clone()));
    tokio::spawn(hub::sweep(app.clone()));
    tokio::spawn(hub::watch_for_freezes(app.clone()));
    tokio::spawn(hub::tidy(app.clone()));
    tokio::spawn(lobby::queue::keep_matching(app.clone()));
    app.tasks.spawn(listen::until_stopped(
        app.clone(),
        (listener, for_proxies),
        http::router(app.clone(), site),
        connections_max,
    ));

    let ousted = async {
        match (&mut tenancy, term) {
            (Some(tenancy), Some((cluster, term))) => {
                cluster::keep(&app, cluster, tenancy, term).await
            }
            (Some(tenancy), None) => tenancy.keep().await.into(),
            (None, _) => std::future::pending().await,
        }
    };
    let ending = tokio::select! {
        () = stop => Ok(()),
        cause = ousted => Err(cause.context(format!("cannot go on with {}", app.store.place()))),
    };
    tracing::info!("stopping");
    app.stopping.cancel();
    app.tasks.close();
    let wound_down = async {
        if let Some(cluster) = &app.cluster {
            cluster::hand_over(&app, cluster).await;
        }
        app.tasks.wait().await;
        app.store.close().await;
    };
    tokio::time::timeout(STOP_WAIT_MAX, wound_down).await.ok();
    ending
}

/// A program that has set up its own logging keeps it.
fn start_logging(format: LogFormat) {
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| "info,sqlx=error,async_nats=warn".into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    let logs = logs.with_writer(std::io::stderr);
    let has_colour = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let started = match format {
        LogFormat::Text => logs.with_ansi(has_colour).try_init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).try_init(),
    };
    if started.is_ok() {
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(
                cause = panic.payload_as_str(),
                at = panic.location().map(display),
                "a panic"
            );
        }));
    }
}

fn greeting(app: &App, address: SocketAddr) -> String {
    const CLIENT_DEFAULT: &str = "127.0.0.1:7420";
    let listening = format!(
        "Turnpike is listening on http://{address}, and storing in {}.\n",
        app.store.place()
    );
    let Some(game) = app.games.first().map(Rules::name) else { return listening };
    let local = match address.ip().is_unspecified() {
        true => format!("127.0.0.1:{}", address.port()),
        false => address.to_string(),
    };
    let server = if local == CLIENT_DEFAULT { String::new() } else { format!(" --server {local}") };
    // Cargo sets this for what it runs. In our own checkout the client is probably not installed.
    let client = match std::env::var("CARGO_PKG_NAME").as_deref() {
        Ok(env!("CARGO_PKG_NAME")) => "cargo run --release --bin turnpike --",
        _ => "turnpike",
    };
    format!(
        "{listening}To play, open http://{local} in a browser, or type in another terminal:\n\n    \
         {client} play {game}{server}\n\n"
    )
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
