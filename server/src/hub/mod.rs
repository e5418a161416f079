//! The matches that are in memory. Each has one task, which leaves when it has nothing to do.

mod driver;
mod sweeper;
mod tidier;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

pub(crate) use sweeper::{heed_notices, sweep};
pub(crate) use tidier::tidy;
use tokio::sync::{mpsc, oneshot};
use turnpike_protocol::{Failure, MatchId};

use crate::{
    app::App,
    clock::now_ms,
    outbox::Outbox,
    room::{Arrival, Event, LinkId, Query},
};

/// When it is full, sockets stop being read until the match catches up.
const MAILBOX_MAX: usize = 64;

pub(crate) enum Input {
    Arrived(LinkId, Arrival, Outbox),
    Query { link: LinkId, turn: u32, reply: oneshot::Sender<Result<Query, Failure>> },
    Event(Event),
}

/// Holding one keeps the match in memory.
pub(crate) type Mailbox = mpsc::Sender<Input>;

pub(crate) struct Hub {
    mailboxes: Mutex<HashMap<MatchId, Mailbox>>,
    links_made: AtomicU64,
    /// When the server started, or its database last came back. The far future while that is away.
    up_since_ms: AtomicU64,
}

impl Hub {
    pub(crate) fn new() -> Self {
        Self { mailboxes: Mutex::default(), links_made: 0.into(), up_since_ms: now_ms().into() }
    }

    pub(crate) fn new_link(&self) -> LinkId {
        LinkId(self.links_made.fetch_add(1, Ordering::Relaxed))
    }

    fn mailboxes(&self) -> MutexGuard<'_, HashMap<MatchId, Mailbox>> {
        self.mailboxes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells a match that is in memory that its row has changed.
    pub(crate) async fn changed(&self, id: MatchId) {
        self.tell(id, Event::Changed).await;
    }

    async fn tell(&self, id: MatchId, event: Event) {
        let mailbox = self.mailboxes().get(&id).cloned();
        if let Some(mailbox) = mailbox {
            mailbox.send(Input::Event(event)).await.ok();
        }
    }

    pub(crate) fn up_since_ms(&self) -> u64 {
        self.up_since_ms.load(Ordering::Relaxed).min(now_ms())
    }

    fn note_outage(&self) {
        self.up_since_ms.store(u64::MAX, Ordering::Relaxed);
    }

    /// Even a match that wrote nothing meanwhile may have players who could not connect.
    fn note_recovery(&self) {
        self.up_since_ms.store(now_ms(), Ordering::Relaxed);
        for mailbox in self.mailboxes().values() {
            let mailbox = mailbox.clone();
            tokio::spawn(async move { mailbox.send(Input::Event(Event::StoreIsBack)).await.ok() });
        }
    }

    /// Forgets a match, unless someone holds its mailbox or has left something in it.
    fn release(&self, id: MatchId, inbox: &mpsc::Receiver<Input>) -> bool {
        let mut mailboxes = self.mailboxes();
        let unwanted = inbox.sender_strong_count() == 1 && inbox.is_empty();
        unwanted && mailboxes.remove(&id).is_some()
    }
}

/// At the level of errors, so that no filter takes it from one.
pub(crate) fn span(id: MatchId, turn: Option<u32>) -> tracing::Span {
    tracing::error_span!(parent: None, "match", "match" = %id, turn)
}

/// Brings a match into memory, if it is not there.
pub(crate) fn wake(app: &Arc<App>, id: MatchId) -> Mailbox {
    let mut mailboxes = app.hub.mailboxes();
    // A closed one belonged to a task that panicked.
    if let Some(mailbox) = mailboxes.get(&id).filter(|mailbox| !mailbox.is_closed()) {
        return mailbox.clone();
    }
    let (mailbox, inbox) = mpsc::channel(MAILBOX_MAX);
    mailboxes.insert(id, mailbox.clone());
    tokio::spawn(driver::run(app.clone(), id, inbox));
    mailbox
}
