//! Sends sockets the match's state: on connecting, and after each turn.

use std::{collections::HashMap, sync::Arc};

use turnpike_engine::host::{Position, Record};
use turnpike_protocol::{
    Code, Failure, Json, Outcome, PROTOCOL_VERSION, Seat,
    socket::{Over, Roster, Scene, ServerMessage, Welcome, close},
};

use super::{
    ClientHello, Phase, Room,
    jobs::Views,
    subscribers::{SubscriberId, SyncState},
};
use crate::{
    model::{MatchRow, MissedTurns, Outgoing, encode, encode_turn},
    support::database_unavailable,
};

/// Views and messages that are built once for all the sockets being synchronised together.
#[derive(Default)]
struct SyncCache {
    views: Views,
    /// Keyed by the client's origin, which appears in the invitation link.
    rosters: HashMap<Arc<str>, Outgoing>,
    prompt_or_over: Option<Option<Outgoing>>,
}

impl Phase {
    pub(super) fn known(&self) -> Option<(&MatchRow, Option<&Position>)> {
        match self {
            Self::Waiting(row) => Some((row, None)),
            Self::Playing(running) => Some((&running.row, Some(&running.position))),
            Self::Over(row, position) => Some((row, position.as_ref())),
            Self::Unloaded { .. } | Self::Unrunnable(_) => None,
        }
    }

    fn sync_state_when_current(&self) -> SyncState {
        match self {
            Self::Playing(running) => SyncState::Following { seen: running.row.turns_played },
            Self::Over(..) => SyncState::Done,
            _ => SyncState::Welcomed,
        }
    }

    /// The `prompt` or the `over` for a seat or a spectator.
    fn prompt_or_over(
        &self,
        seat: Option<Seat>,
        views: &mut Views,
        now_ms: u64,
    ) -> Option<ServerMessage> {
        let (row, position) = self.known()?;
        let view = position.and_then(|position| view_of(position, seat, views));
        Some(match self {
            Self::Playing(running) => ServerMessage::Prompt(running.prompt(seat, view?, now_ms)),
            _ => {
                let outcome = row.outcome.clone()?;
                // From a spectator's view, so that everyone reads the same words.
                let own = position.and_then(|position| {
                    let last_view = view_of(position, None, views)?;
                    let last = (position.scene(), &last_view);
                    Some(position.rules().ending(&outcome.reason, Some(last)))
                });
                let ending = own.unwrap_or_else(|| Outcome::in_words(&outcome.reason));
                ServerMessage::Over(Over { view, outcome, ending })
            }
        })
    }
}

fn view_of(position: &Position, seat: Option<Seat>, views: &mut Views) -> Option<Json> {
    let seat = seat.filter(|_| !position.rules().has_one_view());
    if let Some(view) = views.get(&seat) {
        return Some(view.clone());
    }
    // The spectator's view was made when the turn was stored, so only a seat's can fail here.
    let view = position.view(seat.into()).or_else(|fault| {
        tracing::error!("{fault}");
        position.view(None.into())
    });
    Some(views.entry(seat).or_insert(view.ok()?).clone())
}

/// The error sent during a pause. It answers no request, and lasts until `welcome` or `match`.
pub(crate) fn paused() -> Failure {
    let why = "The match is held up between servers. It goes on by itself, with time to spare.";
    Failure::new(Code::Unavailable, why)
}

impl Room {
    /// Brings sockets up to date, or closes those that the room cannot serve.
    pub(super) fn synchronise(&mut self, ids: &[SubscriberId], now_ms: u64) {
        let mut cache = SyncCache::default();
        for &id in ids {
            let is_new = self.sync_state_of(id) == Some(SyncState::New);
            match &self.phase {
                Phase::Unloaded { retry_ms: Some(_) } if is_new => {
                    self.subscribers.dismiss(id, database_unavailable(), close::TRY_AGAIN);
                }
                Phase::Unloaded { .. } => {}
                Phase::Unrunnable(failure) => {
                    self.subscribers.dismiss(id, failure.clone(), close::TRY_AGAIN)
                }
                _ => self.catch_up(id, &mut cache, now_ms),
            }
        }
    }

    /// Sends what a socket lacks of the match, the scene, the turns and the open turn.
    fn catch_up(&mut self, id: SubscriberId, cache: &mut SyncCache, now_ms: u64) {
        let Some((row, position)) = self.phase.known() else { return };
        let Some(subscriber) = self.subscribers.all.get(&id) else { return };
        let ClientHello { account, only_watches, .. } = &subscriber.hello;
        let seat =
            account.as_ref().filter(|_| !only_watches).and_then(|account| row.seat_of(account.id));
        if let (Phase::Playing(running), Some(seat), Some(hello_us)) =
            (&self.phase, seat, subscriber.hello.hello_us)
            && running.hello_us_of_orders(seat) > Some(hello_us)
        {
            return self.subscribers.replace(id);
        }
        self.subscribers.seat(id, seat);
        let Some(subscriber) = self.subscribers.all.get_mut(&id) else { return };

        let (sync_state, played) = (subscriber.sync_state, row.turns_played);
        let encoding = subscriber.hello.encoding;
        subscriber.sync_state = self.phase.sync_state_when_current();
        let (origin, hello_id) =
            (subscriber.hello.origin.clone(), subscriber.hello.hello_id.take());
        // A socket that saw the waiting room is owed every turn, however fast they have come.
        let seen = match sync_state {
            SyncState::New => subscriber.hello.after.unwrap_or(played),
            SyncState::Welcomed => 0,
            SyncState::Following { seen } => seen,
            SyncState::Done => played,
        };
        let roster = || {
            let roster = Roster { info: row.describe(&origin, &self.games), seat };
            encode(ServerMessage::Match(roster), None)
        };
        let opening = match (sync_state, seat) {
            (SyncState::New, _) => {
                let info = row.describe(&origin, &self.games);
                let welcome = Welcome { info, seat, protocol: PROTOCOL_VERSION };
                encode(ServerMessage::Welcome(welcome), hello_id)
            }
            (_, Some(_)) => roster(),
            (_, None) => cache.rosters.entry(origin.clone()).or_insert_with(roster).clone(),
        };
        self.subscribers.push(id, opening);
        if sync_state == SyncState::Done {
            return;
        }

        let has_the_scene = matches!(sync_state, SyncState::Following { .. });
        if let Some(position) = position.filter(|_| !has_the_scene) {
            let scene = Scene { scene: position.scene().clone() };
            self.subscribers.send(id, ServerMessage::Scene(scene), None);
        }
        if seen < played {
            self.subscribers.push(
                id,
                Outgoing::Missed(MissedTurns { turns: seen + 1..=played, seat, encoding }),
            );
        }
        let mut build = || self.phase.prompt_or_over(seat, &mut cache.views, now_ms);
        if seat.is_none() {
            let encoded =
                cache.prompt_or_over.get_or_insert_with(|| build().map(|all| encode(all, None)));
            encoded.iter().for_each(|encoded| self.subscribers.push(id, encoded.clone()));
        } else if let Some(message) = build() {
            self.subscribers.send_unencoded(id, message);
        }
        self.send_drafts(id, seat);
        if matches!(&self.phase, Phase::Playing(running) if running.paused_ms.is_some()) {
            self.subscribers.push(id, encode(ServerMessage::Error(paused()), None));
        }
    }

    fn send_drafts(&mut self, id: SubscriberId, seat: Option<Seat>) {
        if let (Phase::Playing(running), Some(seat)) = (&self.phase, seat) {
            for draft in running.drafts_for(seat) {
                self.subscribers.send(id, ServerMessage::Draft(draft), None);
            }
        }
    }

    /// Sends everyone a turn that has just been stored, and what follows it. A match that a fault
    /// ended has no turn to send.
    pub(super) fn broadcast_turn(
        &mut self,
        record: Option<&Record>,
        mut views: Views,
        now_ms: u64,
    ) {
        let rules = self.phase.known().and_then(|(_, position)| position).map(Position::rules);
        let is_one_prompt = rules.is_some_and(|rules| rules.has_one_prompt());
        // Each is made when the first socket needs it.
        let (mut public_turns, mut public_prompt) = ([None, None], None);
        for id in self.subscribers.ids() {
            let Some(subscriber) = self.subscribers.all.get_mut(&id) else { continue };
            let (seat, encoding) = (subscriber.seat, subscriber.hello.encoding);
            subscriber.sync_state = self.phase.sync_state_when_current();
            if let Some(record) = record {
                let turn = match seat.is_some_and(|seat| record.has_secret_for(seat)) {
                    true => encode_turn(record, seat, encoding),
                    false => public_turns[encoding as usize]
                        .get_or_insert_with(|| encode_turn(record, None, encoding))
                        .clone(),
                };
                self.subscribers.push(id, turn);
            }
            let mut build = |seat| self.phase.prompt_or_over(seat, &mut views, now_ms);
            if seat.is_none() || is_one_prompt {
                let shared = public_prompt.get_or_insert_with(|| Some(encode(build(None)?, None)));
                shared.iter().for_each(|shared| self.subscribers.push(id, shared.clone()));
            } else if let Some(message) = build(seat) {
                self.subscribers.send_unencoded(id, message);
                // Only those that an instant turn has left standing.
                self.send_drafts(id, seat);
            }
        }
    }
}
