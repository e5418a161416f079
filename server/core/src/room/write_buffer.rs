//! The orders of the open turn, on their way to the store.

use turnpike_protocol::{
    Code, Failure, Seat,
    replay::Submission,
    socket::{Orders, RequestId, Undo},
};

use super::subscribers::SubscriberId;
use crate::{
    model::{OpenTurn, Pending},
    support::limits::UNSTORED_ORDERS_MAX,
};

/// A player's action that has not been answered yet.
#[derive(Clone)]
pub(super) struct ActionRequest {
    pub(super) subscriber: SubscriberId,
    pub(super) id: Option<RequestId>,
    pub(super) seat: Seat,
    pub(super) hello_us: Option<u64>,
    /// When it arrived.
    pub(super) at_ms: u64,
}

/// A message from a player that has to be stored.
pub(crate) enum PlayerAction {
    Orders(Orders),
    Undo(Undo),
    Resign,
    Back,
}

/// An action that arrived between two turns, and is applied in the second.
pub(super) type DeferredAction = (ActionRequest, PlayerAction);

/// Bots send orders almost together. Waiting this long lets those share one write, or be stored
/// with the resolved turn.
pub(super) const BATCH_WINDOW_MS: u64 = 2;

/// Each write holds the whole open turn, so whatever arrives during one goes into the next.
pub(super) struct WriteBuffer {
    /// The durable turn, which is all that players may be shown.
    pub(super) stored: OpenTurn,
    writing: Option<Batch>,
    queued: Option<Batch>,
    /// When the queued batch is to be written.
    write_at_ms: Option<u64>,
}

struct Batch {
    turn: OpenTurn,
    requests: Vec<ActionRequest>,
}

impl WriteBuffer {
    pub(super) fn new(stored: OpenTurn) -> Self {
        Self { stored, writing: None, queued: None, write_at_ms: None }
    }

    /// The turn with everything that has arrived.
    pub(super) fn latest(&self) -> &OpenTurn {
        self.queued.as_ref().or(self.writing.as_ref()).map_or(&self.stored, |batch| &batch.turn)
    }

    pub(super) fn submissions(&self) -> Vec<Submission> {
        self.latest().pending.iter().map(|each| each.submission.clone()).collect()
    }

    pub(super) fn is_settled(&self) -> bool {
        self.writing.is_none() && self.queued.is_none()
    }

    /// Replaces a seat's orders. With none, it only notes that the player is there.
    pub(super) fn add(
        &mut self,
        request: ActionRequest,
        pending: Option<Pending>,
    ) -> Result<(), Failure> {
        let batch = self.queue();
        check_backlog(batch.requests.iter(), request.seat)?;
        if let Some(pending) = pending {
            batch.turn.pending.retain(|earlier| earlier.submission.seat != request.seat);
            batch.turn.pending.push(pending);
        }
        batch.turn.misses.remove(&request.seat);
        batch.requests.push(request);
        Ok(())
    }

    pub(super) fn forgive(&mut self, seat: Seat) {
        self.queue().turn.misses.remove(&seat);
    }

    /// Resigns for a banned or deleted player. There is no request to answer.
    pub(super) fn resign_for(&mut self, seat: Seat) {
        let pending = &mut self.queue().turn.pending;
        pending.retain(|earlier| earlier.submission.seat != seat);
        let submission = Submission::resignation(seat);
        pending.push(Pending { submission, ready: true, hello_us: None, thinking_ms: None });
    }

    /// Applies a change to every copy of the turn at once, and queues a write of it.
    pub(super) fn amend(&mut self, change: impl Fn(&mut OpenTurn)) {
        self.queue();
        let batches = [&mut self.writing, &mut self.queued].into_iter().flatten();
        batches.map(|batch| &mut batch.turn).chain([&mut self.stored]).for_each(change);
    }

    pub(super) fn extend_deadline(&mut self, end_ms: u64) {
        self.amend(|turn| match &mut turn.deadline_ms {
            Some(deadline_ms) => *deadline_ms = end_ms,
            None => turn.idle_deadline_ms = Some(end_ms),
        });
    }

    pub(super) fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    pub(super) fn wake_ms(&self) -> Option<u64> {
        self.write_at_ms.filter(|_| !self.is_writing())
    }

    /// What to write now, if anything.
    pub(super) fn start_writing(&mut self, now_ms: u64) -> Option<&OpenTurn> {
        self.queued.as_ref()?;
        let write_at_ms = *self.write_at_ms.get_or_insert(now_ms + BATCH_WINDOW_MS);
        // A time further ahead than the window means that the clock was set back.
        if self.is_writing() || (now_ms + 1..=now_ms + BATCH_WINDOW_MS).contains(&write_at_ms) {
            return None;
        }
        (self.writing, self.write_at_ms) = (self.queued.take(), None);
        self.writing.as_ref().map(|batch| &batch.turn)
    }

    /// Returns the requests that can now be acknowledged. If no batch was being written, the queued
    /// one was stored with the resolved turn.
    pub(super) fn finish_writing(&mut self) -> Vec<ActionRequest> {
        let Some(batch) = self.writing.take().or_else(|| self.queued.take()) else {
            return Vec::new();
        };
        self.stored = batch.turn;
        batch.requests
    }

    pub(super) fn unanswered(self) -> impl Iterator<Item = ActionRequest> {
        [self.writing, self.queued].into_iter().flatten().flat_map(|batch| batch.requests)
    }

    fn queue(&mut self) -> &mut Batch {
        let base = self.writing.as_ref().map_or(&self.stored, |batch| &batch.turn);
        self.queued.get_or_insert_with(|| Batch { turn: base.clone(), requests: Vec::new() })
    }
}

pub(super) fn check_backlog<'a>(
    queue: impl Iterator<Item = &'a ActionRequest>,
    seat: Seat,
) -> Result<(), Failure> {
    if queue.filter(|request| request.seat == seat).count() < UNSTORED_ORDERS_MAX {
        return Ok(());
    }
    let why = "Too many of your orders are waiting to be stored. Wait for `accepted`.";
    Err(Failure::new(Code::RateLimited, why))
}
