//! The matches that are in memory. Each has one task, which ends when it has nothing to do.

mod ending;
pub(crate) mod fan_out;
pub(crate) mod freezes;
pub(crate) mod handle;
pub(crate) mod lease;
mod scripted;
mod task;
mod work;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

use tokio::sync::{Notify, mpsc, oneshot};
use turnpike_protocol::{Failure, MatchId};

use self::{fan_out::Sink, freezes::FreezeDetector, lease::Lease};
use crate::{
    admission::Admission,
    model::{GameRegistry, Outage},
    players::Players,
    room::{ClientHello, Event, SubscriberId, jobs::QueryContext},
    store::Store,
    support::{Metrics, Shutdown, lock, now_ms},
};

/// When a mailbox is full, sockets stop being read until the match catches up.
const MAILBOX_MAX: usize = 64;
/// A match is loaded this long before it is due.
pub(crate) const LOOK_AHEAD_MS: u64 = 2000;
/// A match that cannot be run is postponed this long, or such matches would fill every sweep.
pub(crate) const UNRUNNABLE_RETRY_MS: u64 = 60_000;

enum Command {
    Subscribe(SubscriberId, Box<ClientHello>, Box<dyn Sink>),
    Query {
        subscriber: SubscriberId,
        turn: u32,
        reply: oneshot::Sender<(Result<QueryContext, Failure>, tracing::Span)>,
    },
    /// Answered once the match is loaded.
    AfterLoad(oneshot::Sender<()>),
    Event(Event),
}

/// Holding one keeps the match in memory.
type Mailbox = mpsc::Sender<Command>;

pub(crate) struct Runtime {
    pub(crate) store: Arc<Store>,
    pub(crate) games: Arc<GameRegistry>,
    admission: Arc<Admission>,
    players: Arc<Players>,
    metrics: Arc<Metrics>,
    shutdown: Shutdown,
    lease: Mutex<Option<Arc<Lease>>>,
    mailboxes: Mutex<HashMap<MatchId, Mailbox>>,
    subscribers_made: AtomicU64,
    /// When players last became able to reach their matches. `u64::MAX` while they cannot.
    up_since_ms: AtomicU64,
    /// The latest downtime that this server has seen. It lasts until `u64::MAX` if it has not ended.
    downtime: Mutex<Option<Outage>>,
    is_paused: AtomicBool,
    freezes: FreezeDetector,
    /// Brings the next sweep for due matches forward.
    pub(crate) sweep_is_due: Notify,
}

impl Runtime {
    /// It runs no match until it is given a lease.
    pub(crate) fn new(
        store: Arc<Store>,
        games: Arc<GameRegistry>,
        admission: Arc<Admission>,
        players: Arc<Players>,
        metrics: Arc<Metrics>,
        shutdown: Shutdown,
    ) -> Self {
        Self {
            store,
            games,
            admission,
            players,
            metrics,
            shutdown,
            lease: Mutex::default(),
            mailboxes: Mutex::default(),
            subscribers_made: 0.into(),
            up_since_ms: now_ms().into(),
            downtime: Mutex::default(),
            is_paused: false.into(),
            freezes: FreezeDetector::new(),
            sweep_is_due: Notify::new(),
        }
    }

    /// A match keeps the lease that it was loaded under, and leaves memory when that expires.
    pub(crate) fn set_lease(&self, lease: Arc<Lease>) {
        *lock(&self.lease) = Some(lease);
    }

    pub(crate) fn new_subscriber(&self) -> SubscriberId {
        SubscriberId(self.subscribers_made.fetch_add(1, Ordering::Relaxed))
    }

    /// Starts a match's task, unless it has one.
    fn load(self: &Arc<Self>, id: MatchId) -> Mailbox {
        let mut mailboxes = lock(&self.mailboxes);
        // A closed mailbox belonged to a task that panicked.
        if let Some(mailbox) = mailboxes.get(&id).filter(|mailbox| !mailbox.is_closed()) {
            return mailbox.clone();
        }
        let (sender, mailbox) = mpsc::channel(MAILBOX_MAX);
        mailboxes.insert(id, sender.clone());
        tokio::spawn(task::run(self.clone(), id, mailbox));
        sender
    }

    /// Loads a match that is due. If it is in memory as a waiting room, it has missed its start.
    pub(crate) fn wake(self: &Arc<Self>, id: MatchId) {
        self.load(id).try_send(Command::Event(Event::Changed)).ok();
    }

    /// Notifies a match that its row has changed. A match that has just started is loaded.
    pub(crate) async fn notify_change(self: &Arc<Self>, id: MatchId, has_started: bool) {
        self.send_if_loaded(id, Event::Changed).await;
        if has_started {
            self.load(id);
        }
    }

    pub(crate) async fn send_if_loaded(&self, id: MatchId, event: Event) {
        let mailbox = lock(&self.mailboxes).get(&id).cloned();
        if let Some(mailbox) = mailbox {
            mailbox.send(Command::Event(event)).await.ok();
        }
    }

    /// Any event also makes a match's task check the lease, the pause flag and for freezes.
    pub(crate) fn send_to_all(&self, event: impl Fn() -> Event) {
        for mailbox in lock(&self.mailboxes).values() {
            let (mailbox, event) = (mailbox.clone(), event());
            tokio::spawn(async move { mailbox.send(Command::Event(event)).await.ok() });
        }
    }

    pub(crate) fn up_since_ms(&self) -> u64 {
        self.up_since_ms.load(Ordering::Relaxed).min(now_ms())
    }

    pub(crate) fn set_up_since(&self, ms: u64) {
        self.up_since_ms.store(ms, Ordering::Relaxed);
    }

    /// Notes that players have been unable to reach their matches since `from_ms`.
    pub(crate) fn begin_downtime(&self, from_ms: u64) {
        let mut latest = lock(&self.downtime);
        let under_way = latest.filter(|latest| latest.until_ms == u64::MAX);
        *latest = under_way.or(Some(Outage { from_ms, until_ms: u64::MAX }));
        self.set_up_since(u64::MAX);
    }

    pub(crate) fn end_downtime(&self) {
        let now = now_ms();
        lock(&self.downtime)
            .iter_mut()
            .for_each(|latest| latest.until_ms = latest.until_ms.min(now));
        self.set_up_since(now);
    }

    /// The latest downtime that this server has seen, up to now.
    pub(crate) fn downtime(&self) -> Option<Outage> {
        lock(&self.downtime)
            .map(|latest| Outage { until_ms: latest.until_ms.min(now_ms()), ..latest })
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::Relaxed)
    }

    /// Stops every deadline, or starts them again with fresh time.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        if is_paused {
            self.begin_downtime(now_ms())
        } else {
            self.end_downtime()
        }
        self.is_paused.store(is_paused, Ordering::Relaxed);
        self.send_to_all(|| Event::Woken);
    }

    /// Forgets a match, unless someone holds its mailbox or has left something in it.
    fn release(&self, id: MatchId, mailbox: &mpsc::Receiver<Command>) -> bool {
        let mut mailboxes = lock(&self.mailboxes);
        let is_unused = mailbox.sender_strong_count() == 1 && mailbox.is_empty();
        is_unused && mailboxes.remove(&id).is_some()
    }
}

/// The span has error level, so that no log filter strips it from an error.
pub(crate) fn match_span(id: MatchId, code: Option<&str>, turn: Option<u32>) -> tracing::Span {
    tracing::error_span!(parent: None, "match", code = code.map(tracing::field::display), "match" = %id, turn)
}
