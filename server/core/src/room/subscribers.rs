//! The sockets that follow a match, and what each has been sent.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use turnpike_protocol::{
    AccountId, Code, Failure, Seat,
    http::Account,
    socket::{Chat, RequestId, ServerMessage, close},
};

use super::Effect;
use crate::model::{Encoding, Outgoing, encode};

/// Later sockets have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SubscriberId(pub(crate) u64);

/// A socket's `hello`, with its token checked.
#[derive(Clone, Default)]
pub(crate) struct ClientHello {
    pub(crate) account: Option<Account>,
    /// It is a spectator, even if its account has a seat.
    pub(crate) only_watches: bool,
    pub(crate) after: Option<u32>,
    pub(crate) encoding: Encoding,
    pub(crate) hello_id: Option<RequestId>,
    /// The server's address as this client knows it.
    pub(crate) origin: Arc<str>,
    /// What the socket had already been sent by the server that ran the match before.
    pub(crate) sync_state: SyncState,
    /// In a cluster, when it said hello, by the database's clock.
    pub(crate) hello_us: Option<u64>,
    /// In a cluster, the match's epoch when the socket looked up its owner.
    pub(crate) epoch: u64,
}

pub(super) struct Subscriber {
    pub(super) hello: ClientHello,
    pub(super) seat: Option<Seat>,
    pub(super) sync_state: SyncState,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SyncState {
    #[default]
    New,
    Welcomed,
    /// It has the scene, and every turn up to this one.
    Following {
        seen: u32,
    },
    /// It has been sent `over`.
    Done,
}

#[derive(Default)]
pub(super) struct Subscribers {
    pub(super) all: BTreeMap<SubscriberId, Subscriber>,
    pub(super) effects: Vec<Effect>,
}

impl Subscribers {
    pub(super) fn ids(&self) -> Vec<SubscriberId> {
        self.all.keys().copied().collect()
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = (SubscriberId, Seat)> {
        self.all.iter().filter_map(|(&id, subscriber)| Some((id, subscriber.seat?)))
    }

    pub(super) fn push(&mut self, subscriber: SubscriberId, outgoing: Outgoing) {
        self.effects.push(Effect::Send(subscriber, outgoing));
    }

    pub(super) fn send_unencoded(&mut self, subscriber: SubscriberId, message: ServerMessage) {
        self.effects.push(Effect::SendUnencoded(subscriber, Box::new(message)));
    }

    pub(super) fn send(&mut self, to: SubscriberId, message: ServerMessage, id: Option<RequestId>) {
        if let ServerMessage::Error(failure) = &message {
            self.effects.push(Effect::Refusal(failure.code));
        }
        self.push(to, encode(message, id));
    }

    /// Answers a socket's request. Each request must be answered exactly once.
    pub(super) fn answer(&mut self, to: SubscriberId, reply: ServerMessage, id: Option<RequestId>) {
        self.effects.push(Effect::Answered(to, id.clone()));
        self.send(to, reply, id);
    }

    /// Sends one encoding of a message to those of the welcomed sockets that it is for.
    pub(super) fn broadcast(
        &mut self,
        message: ServerMessage,
        is_for: impl Fn(SubscriberId, &Subscriber) -> bool,
    ) {
        let encoded = encode(message, None);
        let recipients = self.all.iter().filter(|(id, subscriber)| {
            subscriber.sync_state != SyncState::New && is_for(**id, subscriber)
        });
        self.effects.extend(recipients.map(|(&id, _)| Effect::Send(id, encoded.clone())));
    }

    pub(super) fn chat(
        &mut self,
        from: SubscriberId,
        id: Option<RequestId>,
        mut line: Chat,
        muted_by: &HashSet<AccountId>,
        keeps_spectators_apart: bool,
    ) {
        line.seat = self.all.get(&from).and_then(|subscriber| subscriber.seat);
        let is_for_all = line.seat.is_some() || !keeps_spectators_apart;
        self.broadcast(ServerMessage::Chat(line.clone()), |id, subscriber| {
            let account = subscriber.hello.account.as_ref();
            let has_muted = account.is_some_and(|recipient| muted_by.contains(&recipient.id));
            id != from && (is_for_all || subscriber.seat.is_none()) && !has_muted
        });
        self.answer(from, ServerMessage::Chat(line), id);
    }

    pub(super) fn dismiss(&mut self, subscriber: SubscriberId, failure: Failure, close_code: u16) {
        let unanswered =
            self.all.remove(&subscriber).and_then(|subscriber| subscriber.hello.hello_id);
        self.send(subscriber, ServerMessage::Error(failure), unanswered);
        self.push(subscriber, Outgoing::Close(close_code));
    }

    /// Gives a socket its seat. Of two sockets for one seat, the later stays.
    pub(super) fn seat(&mut self, id: SubscriberId, seat: Option<Seat>) {
        let Some(subscriber) = self.all.get_mut(&id) else { return };
        subscriber.seat = seat;
        let rival = self.seats().find(|&(other, its_seat)| other != id && Some(its_seat) == seat);
        if let Some((rival, _)) = rival {
            let age = |id: &SubscriberId| (self.all[id].hello.hello_us, *id);
            self.replace(std::cmp::min_by_key(id, rival, age));
        }
    }

    pub(super) fn replace(&mut self, subscriber: SubscriberId) {
        let why = Failure::new(Code::Replaced, "Your seat has been taken up from somewhere else.");
        self.dismiss(subscriber, why, close::REPLACED);
    }
}
