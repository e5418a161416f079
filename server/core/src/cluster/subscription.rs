//! What a socket has been sent and which of its requests await answers. With that, its match can
//! move to another server with no turn missed and no request left unanswered.

use std::sync::{Arc, Mutex};

use tokio::sync::{Notify, oneshot};
use turnpike_protocol::{
    Failure,
    socket::{RequestId, ServerMessage},
};

use super::wire::SocketId;
use crate::{
    matches::{Delivery, Sink, SocketWriter},
    model::{Outgoing, encode},
    room::SyncState,
    support::{limits::FORWARDED_MESSAGES_MAX, lock, out_of_reach},
};

type Reply = Result<Outgoing, Failure>;

pub(super) struct Subscription {
    pub(super) socket: Arc<dyn SocketWriter>,
    state: Mutex<State>,
    pub(super) status_changed: Notify,
}

#[derive(Default)]
struct State {
    /// Each attempt to subscribe has a new id. Deliveries for an earlier id are dropped.
    id: Option<SocketId>,
    is_confirmed: bool,
    sync_state: Option<SyncState>,
    unanswered: Vec<Option<RequestId>>,
    reply: Option<oneshot::Sender<Reply>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SubscriptionStatus {
    Detached,
    /// The room has not answered yet.
    Unconfirmed,
    Active,
    /// Too many requests await their answers.
    Backlogged,
}

impl Subscription {
    pub(super) fn new(socket: Arc<dyn SocketWriter>) -> Self {
        let state = State { sync_state: Some(SyncState::New), ..State::default() };
        Self { socket, state: Mutex::new(state), status_changed: Notify::new() }
    }

    pub(super) fn status(&self) -> SubscriptionStatus {
        let state = lock(&self.state);
        let is_full = state.unanswered.len() >= FORWARDED_MESSAGES_MAX;
        match state.id {
            None => SubscriptionStatus::Detached,
            Some(_) if !state.is_confirmed => SubscriptionStatus::Unconfirmed,
            Some(_) if is_full => SubscriptionStatus::Backlogged,
            Some(_) => SubscriptionStatus::Active,
        }
    }

    pub(super) fn sync_state(&self) -> Option<SyncState> {
        lock(&self.state).sync_state
    }

    pub(super) fn attach(&self, id: SocketId) {
        let mut state = lock(&self.state);
        (state.id, state.is_confirmed) = (Some(id), false);
    }

    /// Notes a request that is about to be forwarded. False if the subscription is detached.
    pub(super) fn expect_answer(&self, request: &Option<RequestId>) -> bool {
        let mut state = lock(&self.state);
        state.id.inspect(|_| state.unanswered.push(request.clone())).is_some()
    }

    /// The receiver fails if the subscription is detached, now or later.
    pub(super) fn expect_reply(&self) -> oneshot::Receiver<Reply> {
        let ((reply, replied), mut state) = (oneshot::channel(), lock(&self.state));
        state.reply = state.id.map(|_| reply);
        replied
    }

    pub(super) fn reply(&self, id: SocketId, reply: Reply) {
        let mut state = lock(&self.state);
        let is_current = state.id == Some(id);
        state.reply.take_if(|_| is_current).map(|asker| asker.send(reply));
    }

    /// The socket has to be flushed afterwards.
    pub(super) fn push(&self, id: SocketId, Delivery { messages, answered, sync_state }: Delivery) {
        let mut state = lock(&self.state);
        if state.id != Some(id) {
            return;
        }
        if !state.is_confirmed || state.unanswered.len() >= FORWARDED_MESSAGES_MAX {
            self.status_changed.notify_one();
        }
        (state.is_confirmed, state.sync_state) = (true, sync_state);
        for request in answered {
            let asked = state.unanswered.iter().position(|asked| *asked == request);
            asked.map(|at| state.unanswered.remove(at));
        }
        messages.into_iter().for_each(|message| self.socket.push(message));
    }

    /// Answers the waiting requests with `unavailable`.
    pub(super) fn detach(&self, id: SocketId) {
        let mut state = lock(&self.state);
        if state.id.take_if(|current| *current == id).is_some() {
            state.reply = None;
            for request in state.unanswered.drain(..) {
                self.socket.push(encode(ServerMessage::Error(out_of_reach()), request));
            }
            self.socket.flush();
            self.status_changed.notify_one();
        }
    }
}

/// The sink of a room on this same server. However the room drops it, the subscription is detached.
pub(super) struct SubscriptionGuard(pub(super) Arc<Subscription>, pub(super) SocketId);

impl Sink for SubscriptionGuard {
    fn deliver(&self, delivery: Delivery) {
        self.0.push(self.1, delivery);
        self.0.socket.flush();
    }
}

impl Drop for SubscriptionGuard {
    fn drop(&mut self) {
        self.0.detach(self.1);
    }
}
