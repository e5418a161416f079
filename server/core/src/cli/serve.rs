//! Starting and stopping.

use std::{
    io::Write,
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use gethostname::gethostname;
use tokio::sync::{Notify, watch};
use turnpike_engine::host::Rules;
use turnpike_protocol::logins::Signups;

use super::{
    Flags, Switch,
    config::{
        Sources,
        watch::{Fingerprint, keep_watching},
    },
    games::Games,
    io_threads, logging,
    program::Start,
};
use crate::{
    admission::Admission,
    cluster::{Cluster, lease, metrics::ClusterMetrics, nats::NatsClient, router::ClusterRouter},
    lobby::{Lobby, config::Config, matchmaking},
    maintenance::{Maintenance, heartbeat::Heartbeat, notices::AppliedNotices, reloading},
    matches::{LocalRouter, MatchRouter, Runtime, runtime::freezes},
    net::{
        Services,
        extension::{Backend, Extension},
        host_key::HostKey,
        http::{self, DevAccess, Site},
        listener,
        proxies::Proxies,
    },
    players::Players,
    store::{Purpose, Store, tables::heartbeat::OUTAGE_MS_MIN},
    support::{Metrics, PerKey, Shutdown, random},
};

/// Stopping sooner loses no data. The wait only lets sockets close cleanly.
const STOP_WAIT_MAX: Duration = Duration::from_secs(3);

pub(crate) enum Mode {
    Ordinary(Option<Start>),
    Development,
}

pub(crate) fn until_stopped(
    games: Games,
    default_config: &'static str,
    flags: Flags,
    mode: Mode,
) -> Result<()> {
    let sources = Sources {
        defaults: default_config,
        file: flags.config.clone(),
        content: flags.content.clone(),
    };
    let served = games.registry.served();
    // Taken first, so that a change while the files are being read is noticed.
    let fingerprint = sources.fingerprint(served.generation);
    let config = (Config::read(&served.all, &sources)?, sources, fingerprint);
    io_threads::runtime(flags.io_threads)?.block_on(serve(games, config, flags, mode))
}

async fn serve(
    games: Games,
    (config, sources, fingerprint): (Config, Sources, Fingerprint),
    flags: Flags,
    mode: Mode,
) -> Result<()> {
    let host_key = flags.host_key.as_deref().map(HostKey::new).transpose()?;
    logging::for_serving(flags.log_format, matches!(mode, Mode::Development));
    let connections_max =
        listener::connections_max().context("cannot raise the limit on open files")?;
    let stop =
        stop_signal(matches!(mode, Mode::Development)).context("cannot listen for signals")?;
    let listener = listener::bind(&flags.listen).await.map_err(|cause| {
        anyhow!("cannot listen on {}: {cause}. Choose another address with --listen", flags.listen)
    })?;
    let for_proxies = match &flags.proxy_listen {
        Some(address) => {
            let failed = || format!("cannot listen for proxies on {address}");
            Some(listener::bind(address).await.with_context(failed)?)
        }
        None => None,
    };
    let purpose =
        if flags.nats_url.is_some() { Purpose::ServingInACluster } else { Purpose::Serving };
    let mut store = Store::open(&flags.database_url, purpose).await?;
    if store.is_new && matches!(mode, Mode::Ordinary(_)) {
        tracing::warn!("made a new, empty database in {}", store.place);
    }
    let mut database_lock = store.database_lock.take();
    if let Some(folder) = &flags.web_dir {
        let secrets =
            [("the database", &store.file), ("--games", &flags.games), ("--config", &flags.config)];
        for (what, path) in
            secrets.into_iter().filter_map(|(what, path)| Some((what, path.as_ref()?)))
        {
            ensure!(
                !path.canonicalize()?.starts_with(folder.canonicalize()?),
                "{what} is inside --web-dir, where anyone could download it. Keep the page in a folder of its own"
            );
        }
    }
    let address = listener.local_addr()?;
    let name = flags.name.unwrap_or(format!("{}:{}", gethostname().display(), address.port()));

    // The layers, from the bottom up.
    let (store, script_folder, games) = (Arc::new(store), games.folder, Arc::new(games.registry));
    let (mut metrics, shutdown) = (Metrics::new(), Shutdown::default());
    let nats = flags.nats_url.map(|url| (url, ClusterMetrics::register(&mut metrics)));
    let (metrics, has_limits) = (Arc::new(metrics), flags.rate_limits == Switch::On);
    let admission =
        Admission::new(has_limits, flags.storage_per_address, flags.wait_max, metrics.clone());
    let admission = Arc::new(admission);
    let players = Arc::new(Players::new(store.clone(), admission.clone(), flags.signups));
    admission.storage.sync_with_store(&store).await?;
    store.fill_in_skeletons().await?;
    for &rules in &games.served().all {
        reloading::prepare(&store, rules).await?;
    }
    // A lone server knows that any gap since the last heartbeat was an outage.
    store.beat(if nats.is_some() { OUTAGE_MS_MIN } else { 0 }).await?;
    // A server of a cluster that has no config leaves the others' webhooks as they are.
    if nats.is_none() || sources.file.is_some() {
        store.set_webhooks(&config.webhooks).await?;
    }
    // This server takes new matches, so the restart that a drain announced is over.
    let mut tx = store.begin().await?;
    tx.end_drain_announcement().await?;
    tx.commit().await?;
    let applied_notices = AppliedNotices::all_so_far(&store).await?;
    let runtime = Arc::new(Runtime::new(
        store.clone(),
        games.clone(),
        admission.clone(),
        players.clone(),
        metrics.clone(),
        shutdown.clone(),
    ));
    let cluster = match nats.zip(database_lock.as_mut()) {
        Some(((url, own_metrics), database_lock)) => {
            let cluster = Arc::new(Cluster {
                nats: Arc::new(NatsClient::connect(&url, &name, &own_metrics).await?),
                runtime: runtime.clone(),
                players: players.clone(),
                admission: admission.clone(),
                server_metrics: metrics.clone(),
                metrics: own_metrics,
                shutdown: shutdown.clone(),
                name: name.clone(),
                membership: Mutex::new(Err(Instant::now())),
                changes: watch::Sender::default(),
            });
            Some((lease::join(&cluster, database_lock).await?, cluster))
        }
        None => None,
    };
    let router: Arc<dyn MatchRouter> = match &cluster {
        Some((_, cluster)) => Arc::new(ClusterRouter(cluster.clone())),
        None => {
            runtime.set_lease(Arc::default());
            Arc::new(LocalRouter(runtime.clone()))
        }
    };
    let lobby = Arc::new(Lobby {
        store: store.clone(),
        games: games.clone(),
        admission: admission.clone(),
        players: players.clone(),
        router: router.clone(),
        config: watch::Sender::new(Arc::new(config)),
        queue_joined: Notify::new(),
        room_locks: PerKey::default(),
    });
    let maintenance = Arc::new(Maintenance {
        store: store.clone(),
        admission: admission.clone(),
        players: players.clone(),
        runtime: runtime.clone(),
        router: router.clone(),
        shutdown: shutdown.clone(),
        server_name: name,
        heartbeat: Heartbeat::new(),
        script_problems: Mutex::default(),
        config_problem: Mutex::default(),
        sample_is_due: Notify::new(),
        applied_notices,
    });
    maintenance.load_announcement().await?;
    let dev =
        matches!(mode, Mode::Development).then(|| DevAccess { address, secret: random::secret() });
    let services = Arc::new(Services {
        store: store.clone(),
        games,
        admission,
        players,
        router,
        lobby: lobby.clone(),
        maintenance: maintenance.clone(),
        metrics,
        shutdown: shutdown.clone(),
        proxies: Proxies::new(flags.trusted_proxies),
        host_key,
        public_url: dev.as_ref().map(DevAccess::url).or(flags.public_url),
    });
    let extension = match mode {
        Mode::Ordinary(Some(start)) => {
            start(Backend(services.clone())).await.map_err(|error| anyhow!(error))?
        }
        _ => Extension::new(),
    };
    store.set_up_endings(extension.on_match_end.is_some(), cluster.is_none()).await?;
    let origin: Arc<str> = services.public_url.as_deref().unwrap_or_default().into();
    tokio::spawn(
        maintenance.clone().keep_sending_webhooks(lobby.config.subscribe(), origin.clone()),
    );
    if let Some(hook) = extension.on_match_end {
        tokio::spawn(maintenance.clone().keep_reporting_endings(hook, origin));
    }
    let greeting = dev.as_ref().map_or_else(|| greeting(&services, address), dev_greeting);
    // A closed stdout must not stop the server.
    std::io::stdout().write_all(greeting.as_bytes()).ok();

    tokio::spawn(freezes::watch_for_freezes(runtime));
    tokio::spawn(maintenance.clone().keep_beating());
    tokio::spawn(maintenance.clone().keep_sampling(services.metrics.clone()));
    tokio::spawn(keep_watching(sources, fingerprint, lobby.clone(), maintenance.clone()));
    if let Some(folder) = script_folder {
        let every = Duration::from_millis(if dev.is_some() { 50 } else { 500 });
        tokio::spawn(maintenance.clone().keep_reloading(services.games.clone(), folder, every));
    }
    tokio::spawn(maintenance.clone().keep_sweeping(lobby.clone()));
    tokio::spawn(maintenance.keep_cleaning(flags.keep_replays));
    tokio::spawn(matchmaking::keep_matching(lobby, shutdown.clone()));
    let site = Site { folder: flags.web_dir, origins: flags.allow_origin, dev };
    let routes = http::router(services.clone(), site, extension.routes);
    let listeners = (listener, for_proxies);
    shutdown.tasks.spawn(listener::until_stopped(services, listeners, routes, connections_max));

    let displaced = async {
        match (&mut database_lock, &cluster) {
            (Some(lock), Some((first, cluster))) => lease::keep(cluster, lock, first.clone()).await,
            (Some(lock), None) => lock.keep().await.into(),
            (None, _) => std::future::pending().await,
        }
    };
    let ending = tokio::select! {
        () = stop => Ok(()),
        cause = displaced => Err(cause.context(format!("cannot go on with {}", store.place))),
    };
    tracing::info!("stopping");
    shutdown.token.cancel();
    shutdown.tasks.close();
    let wound_down = async {
        if let Some((_, cluster)) = &cluster {
            lease::hand_over(cluster).await;
        }
        shutdown.tasks.wait().await;
        store.close().await;
    };
    tokio::time::timeout(STOP_WAIT_MAX, wound_down).await.ok();
    ending
}

fn greeting(Services { store, games, players, .. }: &Services, address: SocketAddr) -> String {
    const CLIENT_DEFAULT: &str = "127.0.0.1:7420";
    let listening =
        format!("Turnpike is listening on http://{address}, and storing in {}.\n", store.place);
    match players.signups {
        Signups::Open => {}
        Signups::Invite => {
            return listening
                + "New players need an invitation, which the command `invite` makes.\n";
        }
        Signups::Closed => {
            return listening
                + "Sign-ups are closed. The command `add-account` makes an account.\n";
        }
    }
    let Some(game) = games.served().all.first().map(Rules::name) else { return listening };
    let local = match address.ip().is_unspecified() {
        true => format!("127.0.0.1:{}", address.port()),
        false => address.to_string(),
    };
    let server = if local == CLIENT_DEFAULT { String::new() } else { format!(" --server {local}") };
    // Cargo sets this for what it runs. In our own checkout the client is probably not installed.
    let client = match std::env::var("CARGO_PKG_NAME").as_deref() {
        Ok("turnpike-server") if cfg!(debug_assertions) => "cargo run --bin turnpike --",
        Ok("turnpike-server") => "cargo run --release --bin turnpike --",
        _ => "turnpike",
    };
    format!(
        "{listening}To play, open http://{local} in a browser, or type in another terminal:\n\n    \
         {client} play {game}{server}\n\n"
    )
}

fn dev_greeting(access: &DevAccess) -> String {
    let url = access.url();
    format!(
        "Turnpike is listening on {url}, in development mode. Nothing is kept when it stops.\n\
         Anyone with this link sees every secret of your game. Open it in a browser:\n\n    {url}/dev\n\n"
    )
}

/// A development server also stops when its terminal closes, so that it deletes its database.
#[cfg(unix)]
fn stop_signal(on_hangup: bool) -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = on_hangup.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            Some(_) = futures_util::future::OptionFuture::from(hangup.as_mut().map(|it| it.recv())) => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal(_: bool) -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
