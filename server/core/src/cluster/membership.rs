//! This server's membership of the cluster under one lease, and the peers that it knows. An expired
//! lease is never renewed: the server joins again, under a new id.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Instant,
};

use bytes::Bytes;
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;
use turnpike_protocol::MatchId;

use super::{
    nats::NatsClient,
    peer_link::PeerLink,
    placement,
    subscription::Subscription,
    wire::{self, PeerMessage, SocketId, SocketRequest},
};
use crate::{
    matches::{Delivery, runtime::lease::Lease},
    model::{Requirements, ServerId, ServerInfo},
    room::ClientHello,
    support::{PerKey, lock},
};

pub(crate) struct Membership {
    pub(super) id: ServerId,
    pub(super) lease: Arc<Lease>,
    pub(super) ended: CancellationToken,
    nats: Arc<NatsClient>,
    roster: Mutex<Roster>,
    pub(super) roster_is_stale: Notify,
    /// Deliveries collected so far from a match's current event, for the sockets of one peer.
    pub(super) batches: PerKey<(ServerId, MatchId), DeliveryBatch>,
}

pub(super) type DeliveryBatch = Mutex<Vec<(SocketId, Delivery)>>;

#[derive(Default)]
pub(super) struct Roster {
    own: ServerInfo,
    pub(super) peers: HashMap<ServerId, Peer>,
}

#[derive(Default)]
pub(super) struct Peer {
    pub(super) info: ServerInfo,
    pub(super) link: PeerLink,
    pub(super) down_since: Option<Instant>,
    /// Sockets here, whose matches run there.
    pub(super) subscriptions: HashMap<SocketId, Arc<Subscription>>,
    /// Sockets there, whose matches run here.
    pub(super) remote_sockets: HashMap<SocketId, mpsc::Sender<Box<SocketRequest>>>,
}

impl Peer {
    pub(super) fn drop_sockets(&mut self) {
        self.remote_sockets.clear();
        self.subscriptions.drain().for_each(|(id, subscription)| subscription.detach(id));
    }

    /// For a peer that shut down cleanly, so that its players' turns get no extra time.
    pub(super) fn unsubscribe_sockets(mut self) {
        for socket in self.remote_sockets.values() {
            socket.try_send(Box::new(SocketRequest::Unsubscribe)).ok();
        }
        self.drop_sockets();
    }
}

impl Membership {
    pub(super) fn new(nats: Arc<NatsClient>, id: ServerId, until: Instant) -> Self {
        let (ended, roster, roster_is_stale, batches) = Default::default();
        let lease = Arc::new(Lease::new(id, until));
        Self { id, lease, ended, nats, roster, roster_is_stale, batches }
    }

    pub(super) fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }

    /// Replaces the roster with the database's list. Returns whether a peer has gone.
    pub(super) fn update_roster(
        &self,
        own: ServerInfo,
        others: HashMap<ServerId, ServerInfo>,
    ) -> bool {
        let mut roster = self.roster();
        roster.own = own;
        let mut gone: Vec<_> = roster.peers.extract_if(|id, _| !others.contains_key(id)).collect();
        let mut new = Vec::new();
        for (id, info) in others {
            new.extend((!roster.peers.contains_key(&id)).then_some(id));
            roster.peers.entry(id).or_default().info = info;
        }
        drop(roster);
        new.into_iter().for_each(|id| self.send_empty_heartbeat(id));
        for (_, peer) in &mut gone {
            tracing::warn!(server = peer.info.name, "a server has lost its lease");
            peer.drop_sockets();
        }
        !gone.is_empty()
    }

    pub(super) fn end(&self) {
        self.lease.set_end(Instant::now());
        self.ended.cancel();
        self.roster().peers.values_mut().for_each(Peer::drop_sockets);
    }

    /// Brings a link up without waiting for the next heartbeat.
    pub(super) fn send_empty_heartbeat(&self, to: ServerId) {
        self.send(to, &PeerMessage::Heartbeat { notified: Default::default(), online: None });
    }

    pub(super) fn send(&self, to: ServerId, message: &PeerMessage) {
        self.send_bytes(to, &wire::join(message, []));
    }

    pub(super) fn send_to_all(&self, message: &PeerMessage) {
        let (bytes, peers) =
            (wire::join(message, []), Vec::from_iter(self.roster().peers.keys().copied()));
        peers.into_iter().for_each(|peer| self.send_bytes(peer, &bytes));
    }

    pub(super) fn send_bytes(&self, to: ServerId, message: &Bytes) {
        // The lock is held throughout, so that packets leave in the order of their numbers.
        let mut roster = self.roster();
        let Some(Peer { link, .. }) = roster.peers.get_mut(&to) else { return };
        for packet in link.packets(self.id, message, self.nats.payload_bytes_max()) {
            self.nats.send(to, packet);
        }
    }

    /// The server that should take a match with no owner, among those reachable from here.
    pub(super) fn choose_owner(&self, id: MatchId, needed: &Requirements) -> Option<ServerId> {
        let roster = self.roster();
        let reachable = roster.peers.iter().filter(|(_, peer)| peer.link.is_up());
        let reachable = reachable.map(|(&server, peer)| (server, &peer.info));
        placement::choose(id, needed, reachable.chain([(self.id, &roster.own)]))
    }

    /// Subscribes a socket to a match on another server. False if that server is out of reach.
    pub(super) fn subscribe(
        &self,
        (owner, id): (ServerId, MatchId),
        socket: SocketId,
        subscription: &Arc<Subscription>,
        hello: ClientHello,
    ) -> bool {
        match self.roster().peers.get_mut(&owner) {
            Some(peer) if peer.link.is_up() && self.lease.is_held() => {
                subscription.attach(socket);
                peer.subscriptions.insert(socket, subscription.clone());
            }
            _ => return false,
        }
        self.send(owner, &PeerMessage::Subscribe(socket, id, hello));
        true
    }

    pub(super) fn unsubscribe(&self, owner: ServerId, socket: SocketId) {
        if self.with_peer(owner, |peer| peer.subscriptions.remove(&socket)).is_some() {
            self.send(owner, &PeerMessage::Request(socket, SocketRequest::Unsubscribe));
        }
    }

    pub(super) fn with_peer<T>(
        &self,
        id: ServerId,
        act: impl FnOnce(&mut Peer) -> Option<T>,
    ) -> Option<T> {
        self.roster().peers.get_mut(&id).and_then(act)
    }
}
