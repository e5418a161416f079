use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use tokio::sync::{Notify, broadcast};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use turnpike_engine::{Schemas, host::Rules};
use turnpike_protocol::{AccountId, Code, Failure};

use crate::{
    address::{Address, Proxies},
    cli::{Flags, Switch},
    cluster::{Cluster, Term},
    config::Config,
    hub::{Heeded, Hub},
    limits,
    metrics::Metrics,
    news::Bells,
    pool::Pool,
    presence::Presence,
    quotas::Quotas,
    store::{Store, servers::Abilities},
    strain::{Strain, busy},
};

/// A socket that misses more than this many checks its token anyway.
const REVOCATIONS_KEPT: usize = 1024;

/// What every request, socket and match shares.
pub(crate) struct App {
    pub(crate) name: String,
    pub(crate) games: Vec<Rules>,
    pub(crate) abilities: Abilities,
    schemas: OnceLock<BTreeMap<&'static str, Schemas>>,
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) hub: Hub,
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) heeded: Heeded,
    pub(crate) bells: Bells,
    pub(crate) presence: Presence,
    /// Someone has begun to wait for a match.
    pub(crate) queued: Notify,
    pub(crate) rules_pool: Pool,
    /// Apart from the rules, so that a rush of logins delays no turn.
    pub(crate) password_pool: Pool,
    pub(crate) quotas: Quotas,
    pub(crate) strain: Strain,
    pub(crate) metrics: Metrics,
    /// Accounts whose sockets have to check their tokens again.
    pub(crate) revocations: broadcast::Sender<AccountId>,
    pub(crate) public_url: Option<String>,
    pub(crate) proxies: Proxies,
    pub(crate) keep_replays: Duration,
    pub(crate) stopping: CancellationToken,
    /// What a stopping server waits for.
    pub(crate) tasks: TaskTracker,
}

impl App {
    pub(crate) async fn new(
        name: String,
        games: Vec<Rules>,
        config: Config,
        store: Store,
        flags: Flags,
    ) -> anyhow::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
        let metrics = Metrics::new(flags.nats_url.is_some());
        let cluster = match &flags.nats_url {
            Some(url) => Some(Arc::new(Cluster::connect(url, &name, &metrics).await?)),
            None => None,
        };
        Ok(Self {
            name,
            abilities: Abilities::of(&games),
            heeded: Heeded::all_so_far(&store).await?,
            cluster,
            schemas: OnceLock::new(),
            games,
            config,
            store,
            hub: Hub::new(),
            bells: Bells::default(),
            presence: Presence::default(),
            queued: Notify::new(),
            rules_pool: Pool::new(cores + 1),
            password_pool: Pool::new(limits::PASSWORD_HASHES_MAX),
            quotas: Quotas::new(flags.rate_limits == Switch::On),
            strain: Strain::new(flags.wait_max),
            metrics,
            revocations: broadcast::Sender::new(REVOCATIONS_KEPT),
            public_url: flags.public_url,
            proxies: Proxies(flags.trusted_proxies),
            keep_replays: flags.keep_replays,
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        })
    }

    /// The lease, in a cluster and while it is held.
    pub(crate) fn term(&self) -> Option<Arc<Term>> {
        self.cluster.as_ref()?.term()
    }

    /// Tells these accounts' streams, on every server, that there may be news.
    pub(crate) fn ring(&self, accounts: &[AccountId]) {
        self.bells.ring(accounts);
        self.cluster.iter().for_each(|cluster| cluster.ring(accounts));
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.metrics.draining.get() == 1
    }

    pub(crate) fn drain(&self, is_on: bool) {
        tracing::info!(is_on, "the drain switch is set");
        self.metrics.draining.set(is_on.into());
    }

    pub(crate) fn admit_match(&self, address: Address) -> Result<(), Failure> {
        if self.is_draining() && !self.term().is_some_and(|term| term.has_a_peer_with_room()) {
            return Err(busy("The host is letting matches finish, and takes no new ones for now."));
        }
        self.strain.admit_match(address, Instant::now())
    }

    /// By game. They are made when first asked for, so that a restart does not wait for them.
    pub(crate) fn schemas(&self) -> &BTreeMap<&'static str, Schemas> {
        self.schemas.get_or_init(|| {
            self.games.iter().map(|rules| (rules.name(), rules.schemas())).collect()
        })
    }

    pub(crate) fn rules(&self, game: &str) -> Result<Rules, Failure> {
        self.games.iter().find(|rules| rules.name() == game).copied().ok_or_else(|| {
            let known = self.games.iter().map(Rules::name).collect::<Vec<_>>().join(", ");
            Failure::new(
                Code::UnknownGame,
                format!("There is no game {game:?} here, only {known}."),
            )
        })
    }
}
