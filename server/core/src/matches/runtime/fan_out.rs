//! Delivers the messages from one room event to each of the room's subscribers.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use turnpike_protocol::socket::{RequestId, ServerMessage};

use super::lease::Lease;
use crate::{
    model::{Outgoing, encode},
    room::{Room, SubscriberId, SyncState},
};

const THREAD_HELD_MAX: Duration = Duration::from_millis(1);

/// Where a subscriber's messages go: to a socket, or to the server that holds it.
pub(crate) trait Sink: Send + Sync {
    fn deliver(&self, delivery: Delivery);
    /// Called once every subscriber has had its delivery, for a sink that sends several together.
    fn finish_event(&self) {}
}

/// Everything that one event sends to one subscriber.
#[derive(Clone, Default)]
pub(crate) struct Delivery {
    pub(crate) messages: Vec<Outgoing>,
    /// The subscriber's requests that these messages answer.
    pub(crate) answered: Vec<Option<RequestId>>,
    /// The subscriber's state after these messages. `None` if the room has dropped it.
    pub(crate) sync_state: Option<SyncState>,
}

pub(super) enum Output {
    Encoded(Outgoing),
    Unencoded(Box<ServerMessage>),
    Answered(Option<RequestId>),
}

/// Yields regularly, so that thousands of sockets or very large turns do not block other matches.
pub(super) async fn fan_out(
    room: &mut Room,
    sinks: &BTreeMap<SubscriberId, Box<dyn Sink>>,
    lease: &Lease,
    mut outputs: Vec<(SubscriberId, Output)>,
) {
    outputs.sort_by_key(|&(id, _)| id);
    let (mut outputs, mut since) = (outputs.into_iter().peekable(), Instant::now());
    let mut served = Vec::new();
    while let Some(&(id, _)) = outputs.peek() {
        let mut delivery = Delivery { sync_state: room.sync_state_of(id), ..Delivery::default() };
        while let Some((_, output)) = outputs.next_if(|&(next, _)| next == id) {
            match output {
                Output::Encoded(outgoing) => delivery.messages.push(outgoing),
                Output::Unencoded(message) => delivery.messages.push(encode(*message, None)),
                Output::Answered(request) => delivery.answered.push(request),
            }
        }
        if let Some(sink) = sinks.get(&id).filter(|_| lease.is_held()) {
            sink.deliver(delivery);
            served.push(sink);
        }
        if since.elapsed() > THREAD_HELD_MAX {
            tokio::task::yield_now().await;
            since = Instant::now();
        }
    }
    if lease.is_held() {
        served.into_iter().for_each(|sink| sink.finish_event());
    }
}
