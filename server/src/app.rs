use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use tokio::sync::{Mutex, Notify, OwnedMutexGuard, broadcast};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use turnpike_engine::{Schemas, host::Rules};
use turnpike_protocol::{AccountId, Code, Failure, MatchId};

use crate::{
    address::{Address, Proxies},
    allowance::Allowance,
    cli::{Flags, Switch},
    cluster::{Cluster, Term},
    config::Config,
    heartbeat::Heartbeat,
    hub::{Heeded, Hub},
    limits,
    metrics::Metrics,
    news::Bells,
    per_key::PerKey,
    pool::Pool,
    presence::Presence,
    quotas::Quotas,
    store::share,
    store::{Store, heartbeat::OUTAGE_MS_MIN, servers::Abilities},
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
    pub(crate) allowance: Allowance,
    pub(crate) heartbeat: Heartbeat,
    /// By match or account.
    homes_in_edit: PerKey<AccountId, Mutex<()>>,
    rooms_in_edit: PerKey<MatchId, Mutex<()>>,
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
        let has_limits = flags.rate_limits == Switch::On;
        let allowance = Allowance::new(
            flags.storage_per_address.or(has_limits.then_some(limits::STORAGE_BYTES_A_DAY)),
        );
        allowance.exchange(&store).await?;
        store.fill_in_skeletons().await?;
        // A lone server knows that nobody has served since the last heartbeat.
        store.beat(if cluster.is_some() { OUTAGE_MS_MIN } else { 0 }).await?;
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
            rules_pool: Pool::new(cores + 1, has_limits),
            password_pool: Pool::new(limits::PASSWORD_HASHES_MAX, has_limits),
            quotas: Quotas::new(has_limits),
            allowance,
            heartbeat: Heartbeat::new(),
            homes_in_edit: PerKey::default(),
            rooms_in_edit: PerKey::default(),
            strain: Strain::new(flags.wait_max),
            metrics,
            revocations: broadcast::Sender::new(REVOCATIONS_KEPT),
            public_url: flags.public_url,
            proxies: Proxies::new(flags.trusted_proxies),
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

    /// Waits for this server's other changes to an account's homes. It only spares them from being
    /// worked out again, as the store refuses one that is out of date.
    pub(crate) async fn wait_to_edit_home(&self, account: AccountId) -> OwnedMutexGuard<()> {
        self.homes_in_edit.get_or(account, Mutex::default).lock_owned().await
    }

    /// The same for a waiting room. The caller's share of the database is waited for first, or a
    /// greedy address could keep the room from others.
    pub(crate) async fn edit_room<T>(&self, id: MatchId, edit: impl Future<Output = T>) -> T {
        share::as_one_transaction(async {
            let _editing = self.rooms_in_edit.get_or(id, Mutex::default).lock_owned().await;
            edit.await
        })
        .await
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
        self.allowance.admit_match(address)?;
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
