//! A task for each socket on another server whose match runs here. It does what that socket's own
//! task would, so a match whose mailbox is full holds up no other.

use std::sync::Arc;

use tokio::sync::mpsc;
use turnpike_protocol::MatchId;

use super::{
    Cluster,
    membership::{DeliveryBatch, Membership},
    wire::{self, PeerMessage, SocketId, SocketRequest},
};
use crate::{
    matches::{Delivery, RoomHandle, Sink},
    model::{Outgoing, ServerId},
    room::{ClientHello, Event},
    support::{limits::FORWARDED_MESSAGES_MAX, lock},
};

/// The sockets of one peer in one match share a batch, so an event takes one message to that peer.
struct RemoteSink {
    membership: Arc<Membership>,
    peer: ServerId,
    socket: SocketId,
    batch: Arc<DeliveryBatch>,
}

impl Sink for RemoteSink {
    fn deliver(&self, delivery: Delivery) {
        lock(&self.batch).push((self.socket, delivery));
    }

    fn finish_event(&self) {
        let deliveries = std::mem::take(&mut *lock(&self.batch));
        if !deliveries.is_empty() {
            self.membership.send_bytes(self.peer, &wire::pack(deliveries));
        }
    }
}

pub(super) fn spawn_remote_socket(
    cluster: &Cluster,
    membership: &Arc<Membership>,
    (peer, socket): (ServerId, SocketId),
    id: MatchId,
    hello: ClientHello,
) -> mpsc::Sender<Box<SocketRequest>> {
    // The two extra slots are for a query and for unsubscribing.
    let (sender, mut requests) = mpsc::channel::<Box<SocketRequest>>(FORWARDED_MESSAGES_MAX + 2);
    let (membership, stopping) = (membership.clone(), cluster.shutdown.token.clone());
    let batch = membership.batches.get_or((peer, id), DeliveryBatch::default);
    let sink = RemoteSink { membership: membership.clone(), peer, socket, batch };
    let room = RoomHandle::new(&cluster.runtime, id);
    tokio::spawn(async move {
        room.subscribe(hello, Box::new(sink)).await;
        loop {
            let request = tokio::select! {
                request = requests.recv() => request,
                () = room.ended() => break,
            };
            match request.map(|request| *request) {
                Some(SocketRequest::Input(id, input)) => room.forward(id, input).await,
                Some(SocketRequest::Query(query)) => match Box::pin(room.answer(query)).await {
                    Ok(Outgoing::Message(text)) => {
                        let reply = wire::join(&PeerMessage::Reply(socket, None), [&*text]);
                        membership.send_bytes(peer, &reply);
                    }
                    other => membership.send(peer, &PeerMessage::Reply(socket, other.err())),
                },
                Some(SocketRequest::Unsubscribe) => return room.leave().await,
                None => break room.send_event(Event::ConnectionLost(room.subscriber)).await,
            }
        }
        // A stopping server instead sends one `Leaving`, after releasing its matches.
        if !stopping.is_cancelled() {
            membership.send(peer, &PeerMessage::Unsubscribed(socket));
        }
    });
    sender
}
