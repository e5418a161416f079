//! How the layers above reach a match, without knowing which server runs it.

use std::sync::Arc;

use async_trait::async_trait;
use turnpike_protocol::{Failure, MatchId, socket::RequestId};

use super::runtime::{
    Runtime,
    fan_out::{Delivery, Sink},
    handle::{RoomHandle, TurnQuery},
};
use crate::{
    model::{Outgoing, ServerId},
    room::{ClientHello, ClientInput},
    store::{self, Tx, tables::progress::DueMatch},
    support::out_of_reach,
};

/// The defaults are right for a lone server.
#[async_trait]
pub(crate) trait MatchRouter: Send + Sync {
    /// Subscribes a socket to a match. Cancelling it leaves no subscription behind.
    async fn connect(
        &self,
        id: MatchId,
        hello: ClientHello,
        socket: Arc<dyn SocketWriter>,
    ) -> Result<Box<dyn MatchConnection>, Failure>;

    /// Call it in a transaction that changes a waiting room, and pass its result to `notify_change`.
    async fn mark_changed(&self, _tx: &mut Tx, _id: MatchId) -> Result<Option<ServerId>, Failure> {
        Ok(None)
    }

    /// Makes the match's room reload from the store. A match that has just started is loaded.
    async fn notify_change(&self, id: MatchId, owner: Option<ServerId>, has_started: bool);

    /// The matches that this server must handle by `by_ms`.
    async fn due_matches(&self, by_ms: u64) -> store::Result<Vec<DueMatch>>;

    /// Tells the other servers that the store has new notices.
    fn announce_notices(&self) {}

    /// Whether another server would run a new match, were this one draining.
    fn has_a_peer_taking_matches(&self) -> bool {
        false
    }

    /// Fails while this server cannot run matches.
    fn check_ready(&self) -> Result<(), Failure> {
        Ok(())
    }
}

/// One socket's subscription to its match.
#[async_trait]
pub(crate) trait MatchConnection: Send + Sync {
    /// Whether the socket's next message should be read now.
    fn can_take_a_message(&self) -> bool {
        true
    }

    fn check_reachable(&self) -> Result<(), Failure> {
        Ok(())
    }

    /// Waits until [`maintain`](Self::maintain) has something to do. It can be cancelled.
    async fn needs_maintenance(&mut self);

    /// Finds the match again if it has moved. After a failure, the socket should be closed.
    async fn maintain(&mut self) -> Result<(), Failure>;

    /// The room's answer goes straight to the socket.
    async fn send(&self, id: Option<RequestId>, input: ClientInput) -> Result<(), Failure>;

    async fn query(&self, query: TurnQuery) -> Result<Outgoing, Failure>;

    async fn unsubscribe(&mut self);
}

/// The writing half of a socket.
pub(crate) trait SocketWriter: Send + Sync {
    /// Queues a message. It never waits.
    fn push(&self, outgoing: Outgoing);
    /// Writes all that is queued, in one call if the socket has room.
    fn flush(&self);
}

/// The router of a lone server, which runs every match itself.
pub(crate) struct LocalRouter(pub(crate) Arc<Runtime>);

#[async_trait]
impl MatchRouter for LocalRouter {
    async fn connect(
        &self,
        id: MatchId,
        hello: ClientHello,
        socket: Arc<dyn SocketWriter>,
    ) -> Result<Box<dyn MatchConnection>, Failure> {
        let room = RoomHandle::within_fair_share(&self.0, id).await;
        room.subscribe(hello, Box::new(socket)).await;
        Ok(Box::new(room))
    }

    async fn notify_change(&self, id: MatchId, _: Option<ServerId>, has_started: bool) {
        self.0.notify_change(id, has_started).await;
    }

    async fn due_matches(&self, by_ms: u64) -> store::Result<Vec<DueMatch>> {
        self.0.store.due(by_ms, None).await
    }
}

impl Sink for Arc<dyn SocketWriter> {
    fn deliver(&self, delivery: Delivery) {
        delivery.messages.into_iter().for_each(|message| self.push(message));
        self.flush();
    }
}

#[async_trait]
impl MatchConnection for RoomHandle {
    async fn needs_maintenance(&mut self) {
        self.ended().await;
    }

    /// On a lone server, only a panic ends the task of a match that has sockets.
    async fn maintain(&mut self) -> Result<(), Failure> {
        Err(out_of_reach())
    }

    async fn send(&self, id: Option<RequestId>, input: ClientInput) -> Result<(), Failure> {
        self.forward(id, input).await;
        Ok(())
    }

    async fn query(&self, query: TurnQuery) -> Result<Outgoing, Failure> {
        self.answer(query).await
    }

    async fn unsubscribe(&mut self) {
        self.leave().await;
    }
}
