//! One lease, from its start to its end, and the other servers as they are known meanwhile. A lease
//! that has lapsed never comes back: the server takes a new one, under a new id.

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
    Cluster,
    letters::{self, Errand, Letter},
    line::Line,
    placement,
};
use crate::{
    hub::{Delivery, Tether},
    locks::lock,
    room::{Arrival, LinkId},
    store::servers::{About, Needs, ServerId},
};

pub(crate) struct Term {
    pub(crate) id: ServerId,
    pub(super) cluster: Arc<Cluster>,
    pub(super) ended: CancellationToken,
    /// By this machine's clock, and always before the lease lapses by the database's.
    until: Mutex<Instant>,
    roster: Mutex<Roster>,
    /// The roster is out of date.
    pub(super) is_stale: Notify,
}

pub(super) struct Roster {
    own: About,
    pub(super) peers: HashMap<ServerId, Peer>,
}

#[derive(Default)]
pub(super) struct Peer {
    pub(super) about: About,
    pub(super) line: Line,
    pub(super) unheard_since: Option<Instant>,
    /// Sockets here, whose matches run there.
    pub(super) tethers: HashMap<LinkId, Arc<Tether>>,
    /// Sockets there, whose matches run here.
    pub(super) guests: HashMap<LinkId, mpsc::Sender<Box<Errand>>>,
}

impl Peer {
    pub(super) fn forget_sockets(&mut self) {
        self.guests.clear();
        self.tethers.drain().for_each(|(link, tether)| tether.cut(link));
    }

    /// Its sockets were closed in good order, so their matches owe them no time.
    pub(super) fn see_off(mut self) {
        self.guests.values().for_each(|guest| drop(guest.try_send(Box::new(Errand::Left))));
        self.forget_sockets();
    }
}

impl Term {
    pub(super) fn new(cluster: Arc<Cluster>, id: ServerId, until: Instant, own: About) -> Self {
        Self {
            id,
            cluster,
            ended: CancellationToken::new(),
            until: Mutex::new(until),
            roster: Mutex::new(Roster { own, peers: HashMap::new() }),
            is_stale: Notify::new(),
        }
    }

    pub(super) fn roster(&self) -> MutexGuard<'_, Roster> {
        lock(&self.roster)
    }

    pub(super) fn until(&self) -> Instant {
        *lock(&self.until)
    }

    /// It asks the clock, so it is right at once in a server that wakes from a freeze.
    pub(crate) fn is_held(&self) -> bool {
        Instant::now() < self.until()
    }

    /// Takes in a renewal's answer. One that comes too late renews nothing. Gives whether a
    /// server has gone.
    pub(super) fn renewed(
        &self,
        until: Instant,
        own: About,
        others: HashMap<ServerId, About>,
    ) -> bool {
        if let mut held = lock(&self.until)
            && Instant::now() < *held
        {
            *held = until;
        }
        let mut roster = self.roster();
        roster.own = own;
        let mut gone: Vec<_> = roster.peers.extract_if(|id, _| !others.contains_key(id)).collect();
        let mut new = Vec::new();
        for (id, about) in others {
            new.extend((!roster.peers.contains_key(&id)).then_some(id));
            roster.peers.entry(id).or_default().about = about;
        }
        drop(roster);
        new.into_iter().for_each(|id| self.greet(id));
        for (_, peer) in &mut gone {
            tracing::warn!(server = peer.about.name, "a server has lost its lease");
            peer.forget_sockets();
        }
        !gone.is_empty()
    }

    pub(super) fn end(&self) {
        *lock(&self.until) = Instant::now();
        self.ended.cancel();
        self.roster().peers.values_mut().for_each(Peer::forget_sockets);
    }

    pub(super) fn greet(&self, peer: ServerId) {
        self.send(peer, &Letter::Pulse { rung: Vec::new(), online: None });
    }

    pub(crate) fn send(&self, to: ServerId, letter: &Letter) {
        self.send_bytes(to, &letters::join(letter, []));
    }

    pub(crate) fn send_to_all(&self, letter: &Letter) {
        let (bytes, peers) =
            (letters::join(letter, []), Vec::from_iter(self.roster().peers.keys().copied()));
        peers.into_iter().for_each(|peer| self.send_bytes(peer, &bytes));
    }

    pub(crate) fn deliver(&self, to: ServerId, deliveries: Vec<(LinkId, Delivery)>) {
        self.send_bytes(to, &letters::pack(deliveries));
    }

    pub(super) fn send_bytes(&self, to: ServerId, letter: &Bytes) {
        // The lock is held throughout, so that messages leave in the order of their numbers.
        let (mut roster, courier) = (self.roster(), &self.cluster.courier);
        let Some(Peer { line, .. }) = roster.peers.get_mut(&to) else { return };
        for message in line.stamp(self.id, letter, courier.payload_bytes_max()) {
            courier.send(to, message);
        }
    }

    /// Among those that can be heard from here.
    pub(crate) fn choose(&self, id: MatchId, needs: &Needs) -> Option<ServerId> {
        let roster = self.roster();
        let heard = roster.peers.iter().filter(|(_, peer)| peer.line.is_up());
        let heard = heard.map(|(&server, peer)| (server, &peer.about));
        placement::choose(id, needs, heard.chain([(self.id, &roster.own)]))
    }

    pub(crate) fn has_a_peer_with_room(&self) -> bool {
        self.roster().peers.values().any(|peer| !peer.about.is_draining)
    }

    /// Ties a socket to a match on another server. False if that server is out of reach.
    pub(crate) fn attach(
        &self,
        (to, id): (ServerId, MatchId),
        link: LinkId,
        tether: &Arc<Tether>,
        arrival: Arrival,
    ) -> bool {
        match self.roster().peers.get_mut(&to) {
            Some(peer) if peer.line.is_up() && self.is_held() => {
                tether.fasten(link);
                peer.tethers.insert(link, tether.clone());
            }
            _ => return false,
        }
        self.send(to, &Letter::Arrived { link, id, arrival });
        true
    }

    pub(crate) fn detach(&self, from: ServerId, link: LinkId) {
        let tether = self.roster().peers.get_mut(&from).and_then(|peer| peer.tethers.remove(&link));
        if tether.is_some() {
            self.send(from, &Letter::Errand(link, Errand::Left));
        }
    }
}
