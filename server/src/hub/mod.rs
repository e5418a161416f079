//! The matches that are in memory. Each has one task, which leaves when it has nothing to do.

mod delivery;
mod driver;
mod freezes;
mod notices;
mod settling;
mod sweeper;
mod tether;
mod tidier;
mod visit;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

use tokio::sync::{Notify, mpsc, oneshot};
use turnpike_protocol::{Code, Failure, MatchId};

pub(crate) use self::{
    freezes::watch_for_freezes,
    notices::{Heeded, spread_notices},
    sweeper::sweep,
    tether::{Delivery, Grip, Hold, Sink, Tether},
    tidier::tidy,
    visit::{Inquiry, Topic, Visit},
};
use crate::{
    app::App,
    clock::now_ms,
    cluster::letters::Letter,
    locks::lock,
    room::{Arrival, Event, LinkId, Query},
    store::servers::ServerId,
};

/// When it is full, sockets stop being read until the match catches up.
const MAILBOX_MAX: usize = 64;

enum Input {
    Arrived(LinkId, Box<Arrival>, Sink),
    Query {
        link: LinkId,
        turn: u32,
        reply: oneshot::Sender<Result<Query, Failure>>,
    },
    /// Answered once the match is loaded.
    AfterLoad(oneshot::Sender<()>),
    Event(Event),
}

/// Holding one keeps the match in memory.
type Mailbox = mpsc::Sender<Input>;

pub(crate) fn out_of_reach() -> Failure {
    Failure::new(Code::Unavailable, "The match is out of reach for a moment. Send it again.")
}

pub(crate) struct Hub {
    mailboxes: Mutex<HashMap<MatchId, Mailbox>>,
    links_made: AtomicU64,
    /// When players last became able to reach their matches. The far future while they are not.
    up_since_ms: AtomicU64,
    is_paused: AtomicBool,
    sweep_is_due: Notify,
    freezes: freezes::Freezes,
}

impl Hub {
    pub(crate) fn new() -> Self {
        Self {
            mailboxes: Mutex::default(),
            links_made: 0.into(),
            up_since_ms: now_ms().into(),
            is_paused: false.into(),
            sweep_is_due: Notify::new(),
            freezes: freezes::Freezes::new(),
        }
    }

    pub(crate) fn new_link(&self) -> LinkId {
        LinkId(self.links_made.fetch_add(1, Ordering::Relaxed))
    }

    async fn tell(&self, id: MatchId, event: Event) {
        let mailbox = lock(&self.mailboxes).get(&id).cloned();
        if let Some(mailbox) = mailbox {
            mailbox.send(Input::Event(event)).await.ok();
        }
    }

    fn tell_all(&self, event: fn() -> Event) {
        for mailbox in lock(&self.mailboxes).values() {
            let mailbox = mailbox.clone();
            tokio::spawn(async move { mailbox.send(Input::Event(event())).await.ok() });
        }
    }

    fn is_in_memory(&self, id: MatchId) -> bool {
        lock(&self.mailboxes).contains_key(&id)
    }

    pub(crate) fn change_all(&self) {
        self.tell_all(|| Event::Changed);
    }

    pub(crate) fn reload_all(&self) {
        self.tell_all(|| Event::Overruled);
    }

    /// Has every match look at the lease and the pause, as it does before any event.
    pub(crate) fn nudge_all(&self) {
        self.tell_all(|| Event::Woken);
    }

    pub(crate) fn sweep_now(&self) {
        self.sweep_is_due.notify_one();
    }

    pub(crate) fn up_since_ms(&self) -> u64 {
        self.up_since_ms.load(Ordering::Relaxed).min(now_ms())
    }

    /// With no time, it is now.
    pub(crate) fn note_up_since(&self, ms: Option<u64>) {
        self.up_since_ms.store(ms.unwrap_or_else(now_ms), Ordering::Relaxed);
    }

    fn note_outage(&self) {
        self.note_up_since(Some(u64::MAX));
    }

    /// Even a match that wrote nothing meanwhile may have players who could not connect.
    fn note_recovery(&self) {
        self.note_up_since(None);
        self.tell_all(|| Event::OutageEnded);
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::Relaxed)
    }

    /// Stops every deadline, or starts them again with fresh time.
    pub(crate) fn pause(&self, is_paused: bool) {
        if self.is_paused() == is_paused {
            return;
        }
        match is_paused {
            true => {
                tracing::error!("deadlines are paused, as NATS does not reach the other servers")
            }
            false => tracing::info!("deadlines run again"),
        }
        self.note_up_since(is_paused.then_some(u64::MAX));
        self.is_paused.store(is_paused, Ordering::Relaxed);
        self.nudge_all();
    }

    /// Forgets a match, unless someone holds its mailbox or has left something in it.
    fn release(&self, id: MatchId, inbox: &mpsc::Receiver<Input>) -> bool {
        let mut mailboxes = lock(&self.mailboxes);
        let unwanted = inbox.sender_strong_count() == 1 && inbox.is_empty();
        unwanted && mailboxes.remove(&id).is_some()
    }

    fn evict(&self, id: MatchId) {
        lock(&self.mailboxes).remove(&id);
    }
}

/// At the level of errors, so that no filter takes it from one.
pub(crate) fn span(id: MatchId, turn: Option<u32>) -> tracing::Span {
    tracing::error_span!(parent: None, "match", "match" = %id, turn)
}

/// Brings a match into memory, if it is not there.
fn wake(app: &Arc<App>, id: MatchId) -> Mailbox {
    let mut mailboxes = lock(&app.hub.mailboxes);
    // A closed one belonged to a task that panicked.
    if let Some(mailbox) = mailboxes.get(&id).filter(|mailbox| !mailbox.is_closed()) {
        return mailbox.clone();
    }
    let (mailbox, inbox) = mpsc::channel(MAILBOX_MAX);
    mailboxes.insert(id, mailbox.clone());
    tokio::spawn(driver::run(app.clone(), id, inbox));
    mailbox
}

/// Tells a match that its row has changed. One that has just begun is brought into memory.
pub(crate) async fn changed(app: &Arc<App>, id: MatchId, owner: Option<ServerId>, has_begun: bool) {
    let Some(cluster) = &app.cluster else { return changed_here(app, id, has_begun).await };
    let Some(term) = cluster.term() else { return };
    let mut server = owner;
    // If this fails, a sweep finds the match.
    if has_begun && let Ok(found) = app.store.locate(id).await {
        server = found.owner.or_else(|| term.choose(id, &found.needs?));
    }
    match server {
        Some(server) if server == term.id => changed_here(app, id, has_begun).await,
        Some(server) => term.send(server, &Letter::Changed { id, wake: has_begun }),
        None => {}
    }
}

pub(crate) async fn changed_here(app: &Arc<App>, id: MatchId, has_begun: bool) {
    app.hub.tell(id, Event::Changed).await;
    if has_begun {
        wake(app, id);
    }
}
