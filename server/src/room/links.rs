//! The sockets that follow a match, and what each has been told.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use turnpike_protocol::{
    AccountId, Code, Failure, Seat,
    http::Account,
    socket::{Chat, RequestId, ServerMessage, close},
};

use super::Effect;
use crate::outbox::{Outgoing, encode};

/// Later sockets have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct LinkId(pub(crate) u64);

/// A socket's `hello`, with its token checked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Arrival {
    pub(crate) account: Option<Account>,
    pub(crate) after: Option<u32>,
    pub(crate) hello_id: Option<RequestId>,
    /// The server's address as this client knows it.
    pub(crate) origin: Arc<str>,
    /// How far it had come with the server that ran the match before.
    pub(crate) stage: Stage,
    /// In a cluster, when it said hello, by the database's clock.
    pub(crate) hello_us: Option<u64>,
    /// In a cluster, the match's epoch just now.
    pub(crate) epoch: u64,
}

pub(super) struct Link {
    pub(super) arrival: Arrival,
    pub(super) seat: Option<Seat>,
    pub(super) stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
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
pub(super) struct Links {
    pub(super) all: BTreeMap<LinkId, Link>,
    pub(super) effects: Vec<Effect>,
}

impl Links {
    pub(super) fn ids(&self) -> Vec<LinkId> {
        self.all.keys().copied().collect()
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = (LinkId, Seat)> {
        self.all.iter().filter_map(|(&id, link)| Some((id, link.seat?)))
    }

    pub(super) fn push(&mut self, link: LinkId, outgoing: Outgoing) {
        self.effects.push(Effect::Send(link, outgoing));
    }

    pub(super) fn tell(&mut self, link: LinkId, message: ServerMessage) {
        self.effects.push(Effect::Tell(link, Box::new(message)));
    }

    pub(super) fn send(&mut self, link: LinkId, message: ServerMessage, id: Option<RequestId>) {
        if let ServerMessage::Error(failure) = &message {
            self.effects.push(Effect::Refusal(failure.code));
        }
        self.push(link, encode(message, id));
    }

    /// Everything that a socket says is answered once.
    pub(super) fn answer(&mut self, link: LinkId, message: ServerMessage, id: Option<RequestId>) {
        self.effects.push(Effect::Answered(link, id.clone()));
        self.send(link, message, id);
    }

    /// Sends one encoding of a message to those of the welcomed sockets that it is for.
    pub(super) fn broadcast(
        &mut self,
        message: ServerMessage,
        is_for: impl Fn(LinkId, &Link) -> bool,
    ) {
        let encoded = encode(message, None);
        let hearers =
            self.all.iter().filter(|(id, link)| link.stage != Stage::New && is_for(**id, link));
        self.effects.extend(hearers.map(|(&id, _)| Effect::Send(id, encoded.clone())));
    }

    pub(super) fn chat(
        &mut self,
        from: LinkId,
        id: Option<RequestId>,
        mut line: Chat,
        deaf: &HashSet<AccountId>,
        keeps_spectators_apart: bool,
    ) {
        line.seat = self.all.get(&from).and_then(|link| link.seat);
        let is_for_all = line.seat.is_some() || !keeps_spectators_apart;
        self.broadcast(ServerMessage::Chat(line.clone()), |id, link| {
            id != from
                && (is_for_all || link.seat.is_none())
                && link.arrival.account.as_ref().is_none_or(|hearer| !deaf.contains(&hearer.id))
        });
        self.answer(from, ServerMessage::Chat(line), id);
    }

    pub(super) fn dismiss(&mut self, link: LinkId, failure: Failure, close_code: u16) {
        let unanswered = self.all.remove(&link).and_then(|link| link.arrival.hello_id);
        self.send(link, ServerMessage::Error(failure), unanswered);
        self.push(link, Outgoing::Close(close_code));
    }

    /// Gives a socket its seat. Of two sockets for one seat, the later stays.
    pub(super) fn seat(&mut self, id: LinkId, seat: Option<Seat>) {
        let Some(link) = self.all.get_mut(&id) else { return };
        link.seat = seat;
        let rival = self.seats().find(|&(other, held)| other != id && Some(held) == seat);
        if let Some((rival, _)) = rival {
            let age = |id: &LinkId| (self.all[id].arrival.hello_us, *id);
            self.replace(std::cmp::min_by_key(id, rival, age));
        }
    }

    pub(super) fn replace(&mut self, link: LinkId) {
        let why = Failure::new(Code::Replaced, "Your seat has been taken up from somewhere else.");
        self.dismiss(link, why, close::REPLACED);
    }
}
