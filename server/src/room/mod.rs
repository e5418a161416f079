//! One match as a state machine. Events and the time go in and effects come out. It does no IO, so
//! tests can run it through any order of crashes and deadlines.
//!
//! The room has one piece of work out at most (a load, a write or a resolution), and is told of its
//! end by an event. Nothing is acknowledged or broadcast before the write that holds it has ended.

mod absence;
mod greeting;
mod jobs;
mod links;
mod lost_time;
mod orders;
pub(crate) mod schedule;
#[cfg(test)]
mod tests;
mod turn;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use turnpike_engine::host::{Fault, Position};
use turnpike_protocol::{
    AccountId, Code, Failure, MatchStatus,
    socket::{Chat, RequestId, ServerMessage},
};

pub(crate) use self::{
    greeting::paused,
    jobs::{Loaded, Query, Resolution, Resolve, failed, refused},
    links::{Arrival, LinkId, Stage},
    orders::Deed,
};
use self::{
    links::{Link, Links},
    turn::Play,
};
use crate::{
    outbox::Outgoing,
    store::{
        matches::MatchRow,
        progress::{Write, Written},
        servers::Takeover,
        unavailable,
    },
};

const RETRY_FIRST_MS: u64 = 100;
const RETRY_MS_MAX: u64 = 2000;

pub(crate) enum Event {
    Arrived(LinkId, Arrival),
    Left(LinkId),
    /// The way to its server has failed.
    Stranded(LinkId),
    Said(LinkId, Option<RequestId>, Said),
    /// It has been given the answer to a question.
    Hinted(LinkId),
    /// The wall clock has jumped by this many milliseconds.
    ClockStepped(i64),
    /// Someone has changed the waiting room in the store, or asked for a rematch.
    Changed,
    /// The store has news of the match: it was ended, a player was banned, or there was an outage.
    Overruled,
    OutageEnded,
    /// The players on other servers are out of reach, or back in reach.
    Paused(bool),
    Loaded(Result<Box<Loaded>, LoadFailure>),
    Written(Written),
    Resolved(Result<Box<Resolution>, Fault>),
    /// The time that [`Room::wake_ms`] asked for has come.
    Woken,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Said {
    Deed(Deed),
    /// It has been stored. The `deaf` have muted its speaker.
    Chat {
        line: Box<Chat>,
        deaf: HashSet<AccountId>,
    },
}

pub(crate) enum LoadFailure {
    /// Worth trying again.
    Unavailable,
    /// This server cannot run the match. It is left as it is, for one that can.
    Hopeless(Failure),
}

pub(crate) enum Effect {
    Send(LinkId, Outgoing),
    /// A large message for one socket. It is encoded only as it is sent, so that few exist at once.
    Tell(LinkId, Box<ServerMessage>),
    /// What follows answers this message of the socket's.
    Answered(LinkId, Option<RequestId>),
    /// To be counted.
    Refusal(Code),
    /// There may be news for these.
    Ring(Vec<AccountId>),
    Load,
    Write(Write),
    Resolve(Resolve),
}

pub(crate) struct Room {
    links: Links,
    phase: Phase,
    /// Since when players have been able to reach the match.
    up_since_ms: u64,
    /// Loads and writes that have failed since a write last succeeded.
    failures: u32,
    /// It is to be loaded again as soon as no work is out.
    is_overruled: bool,
    is_paused: bool,
    /// That of the last load.
    epoch: u64,
}

enum Phase {
    /// Not known. Without a time to try again, a load is under way.
    Unloaded {
        retry_ms: Option<u64>,
    },
    Waiting(Box<MatchRow>),
    Playing(Box<Play>),
    /// It has no position if it never began.
    Over(Box<MatchRow>, Option<Position>),
    Hopeless(Failure),
}

impl Room {
    /// A room whose first effect is to load.
    pub(crate) fn new(up_since_ms: u64) -> Self {
        let links = Links { effects: vec![Effect::Load], ..Links::default() };
        Self {
            links,
            phase: Phase::Unloaded { retry_ms: None },
            up_since_ms,
            failures: 0,
            is_overruled: false,
            is_paused: false,
            epoch: 0,
        }
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.links.effects)
    }

    /// The turn that is open, or being played.
    pub(crate) fn turn(&self) -> Option<u32> {
        let Phase::Playing(play) = &self.phase else { return None };
        Some(play.row.turns_played + 1)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(crate) fn stage_of(&self, link: LinkId) -> Option<Stage> {
        self.links.all.get(&link).map(|link| link.stage)
    }

    pub(crate) fn wake_ms(&self) -> Option<u64> {
        match &self.phase {
            Phase::Unloaded { retry_ms } => *retry_ms,
            Phase::Playing(play) => play.wake_ms(),
            _ => None,
        }
    }

    /// Whether the store holds all that matters, and nothing is due before `until_ms`.
    pub(crate) fn is_idle(&self, until_ms: u64) -> bool {
        self.links.all.is_empty()
            && match &self.phase {
                Phase::Unloaded { .. } => false,
                Phase::Playing(play) => play.is_idle(until_ms),
                _ => true,
            }
    }

    pub(crate) fn handle(&mut self, event: Event, now_ms: u64) {
        // First, so that orders never get into a turn whose deadline has passed.
        if !matches!(event, Event::OutageEnded | Event::Paused(_) | Event::ClockStepped(_)) {
            self.keep_time(now_ms);
        }
        match event {
            Event::Arrived(id, arrival) => {
                // It may have outrun the word of a change that another server made.
                let is_stale = arrival.epoch > self.epoch && self.is_changed_by_others();
                // The store may be back, and the socket is not sent away before that has been tried.
                if is_stale || matches!(self.phase, Phase::Unloaded { retry_ms: Some(_) }) {
                    self.load();
                }
                self.links.all.insert(id, Link { stage: arrival.stage, arrival, seat: None });
                self.greet(&[id], now_ms);
            }
            Event::Left(id) => drop(self.links.all.remove(&id)),
            Event::Stranded(id) => {
                if self.links.all.remove(&id).is_some_and(|link| link.seat.is_some()) {
                    self.make_up_for_downtime(now_ms);
                }
            }
            Event::Said(link, id, said) => {
                if let Err(failure) = self.hear(link, id.clone(), said) {
                    self.links.answer(link, ServerMessage::Error(failure), id);
                }
            }
            Event::Hinted(link) => {
                self.seated(link).into_iter().for_each(|(play, seat)| play.note_hint(seat))
            }
            Event::ClockStepped(step_ms) => {
                self.up_since_ms = self.up_since_ms.saturating_add_signed(step_ms);
                match &mut self.phase {
                    Phase::Playing(play) => play.follow_the_clock(step_ms, now_ms),
                    Phase::Unloaded { retry_ms: Some(at) } => *at = now_ms,
                    _ => {}
                }
            }
            Event::Changed if self.is_changed_by_others() => self.load(),
            Event::Overruled => self.is_overruled = true,
            Event::OutageEnded => self.make_up_for_downtime(now_ms),
            Event::Paused(is_paused) => self.pause(is_paused, now_ms),
            Event::Loaded(loaded) => self.take_up(loaded, now_ms),
            Event::Written(Written::Stored) => self.written(now_ms),
            Event::Written(_) => self.lose_track(now_ms),
            Event::Resolved(resolved) => {
                if let Phase::Playing(play) = &mut self.phase {
                    play.commit(resolved, &mut self.links, now_ms);
                }
            }
            Event::Changed | Event::Woken => {}
        }
        self.keep_time(now_ms);
    }

    /// What a socket's preview or question about a turn is to be answered from.
    pub(crate) fn query(&mut self, link: LinkId, turn: u32) -> Result<Query, Failure> {
        let (play, seat) = self.seated(link)?;
        play.query(seat, turn)
    }

    fn is_changed_by_others(&self) -> bool {
        matches!(self.phase, Phase::Waiting(_) | Phase::Over(..))
    }

    fn make_up_for_downtime(&mut self, now_ms: u64) {
        self.up_since_ms = now_ms;
        if let Phase::Playing(play) = &mut self.phase
            && play.make_up_for_downtime(now_ms)
        {
            self.greet(&self.links.ids(), now_ms);
        }
    }

    fn pause(&mut self, is_paused: bool, now_ms: u64) {
        self.is_paused = is_paused;
        if !is_paused {
            self.up_since_ms = now_ms;
        }
        let Phase::Playing(play) = &mut self.phase else { return };
        play.is_paused = is_paused;
        play.make_up_for_downtime(self.up_since_ms);
        self.greet(&self.links.ids(), now_ms);
    }

    fn keep_time(&mut self, now_ms: u64) {
        match &mut self.phase {
            Phase::Unloaded { retry_ms: Some(at) } if *at <= now_ms => self.load(),
            Phase::Playing(play) if self.is_overruled && play.is_quiet() => self.load(),
            Phase::Waiting(_) | Phase::Hopeless(_) if self.is_overruled => self.load(),
            Phase::Playing(play) => play.advance(&mut self.links, now_ms),
            _ => {}
        }
    }

    fn load(&mut self) {
        self.is_overruled = false;
        self.phase = Phase::Unloaded { retry_ms: None };
        self.links.effects.push(Effect::Load);
    }

    fn take_up(&mut self, loaded: Result<Box<Loaded>, LoadFailure>, now_ms: u64) {
        if self.failures > 0 {
            self.up_since_ms = now_ms;
        }
        match loaded.map(|loaded| *loaded) {
            Ok(Loaded { row, epoch, position, turn, takeover, outages }) => {
                self.epoch = epoch;
                if takeover == Some(Takeover::Lapsed) {
                    self.up_since_ms = now_ms;
                }
                self.phase = match (row.status, position) {
                    (MatchStatus::Running, Some(position)) => {
                        let mut play = Play::resume(row, epoch, position, turn);
                        play.is_paused = self.is_paused;
                        play.make_up_for_outages(&outages, now_ms);
                        play.make_up_for_downtime(self.up_since_ms);
                        if takeover == Some(Takeover::HandedOver) {
                            play.make_up_for_hand_over(now_ms);
                        }
                        Phase::Playing(Box::new(play))
                    }
                    (MatchStatus::Over, position) => Phase::Over(Box::new(row), position),
                    _ => Phase::Waiting(Box::new(row)),
                };
            }
            Err(LoadFailure::Unavailable) => self.lose_track(now_ms),
            Err(LoadFailure::Hopeless(failure)) => self.phase = Phase::Hopeless(failure),
        }
        // Seats may have moved, so none is taken from another until all are dealt again.
        if !matches!(self.phase, Phase::Unloaded { .. }) {
            self.links.all.values_mut().for_each(|link| link.seat = None);
        }
        self.greet(&self.links.ids(), now_ms);
        self.ring();
    }

    fn ring(&mut self) {
        let row = self.phase.known().map(|(row, _)| row);
        self.links.effects.extend(row.map(|row| Effect::Ring(row.accounts().collect())));
    }

    /// After a failure, only loading again can tell what the store holds.
    fn lose_track(&mut self, now_ms: u64) {
        let wait_ms = (RETRY_FIRST_MS << self.failures.min(8)).min(RETRY_MS_MAX);
        self.failures += 1;
        let lost = std::mem::replace(
            &mut self.phase,
            Phase::Unloaded { retry_ms: Some(now_ms + wait_ms) },
        );
        if let Phase::Playing(play) = lost {
            for request in play.unanswered() {
                self.links.answer(request.link, ServerMessage::Error(unavailable()), request.id);
            }
        }
    }

    fn written(&mut self, now_ms: u64) {
        self.failures = 0;
        let Phase::Playing(play) = &mut self.phase else { return };
        let Some(announcement) = play.written(&mut self.links) else { return };
        if play.row.status == MatchStatus::Over {
            self.phase = Phase::Over(Box::new(play.row.clone()), Some(play.position.clone()));
        }
        self.announce(announcement.record.as_ref(), announcement.views, now_ms);
        self.ring();
        for (request, deed) in announcement.held {
            if let Err(failure) = self.play().and_then(|play| play.take(request.clone(), deed)) {
                self.links.answer(request.link, ServerMessage::Error(failure), request.id);
            }
        }
    }

    fn hear(&mut self, link: LinkId, id: Option<RequestId>, said: Said) -> Result<(), Failure> {
        let deed = match said {
            Said::Chat { line, deaf } => {
                let apart = self.phase.known().is_none_or(|(row, _)| row.keeps_spectators_apart());
                self.links.chat(link, id, *line, &deaf, apart);
                return Ok(());
            }
            Said::Deed(deed) => deed,
        };
        let hello_us = self.links.all.get(&link).and_then(|link| link.arrival.hello_us);
        let (play, seat) = self.seated(link)?;
        play.take(orders::Request { link, id, seat, hello_us }, deed)
    }

    fn seated(&mut self, link: LinkId) -> Result<(&mut Play, turnpike_protocol::Seat), Failure> {
        match self.links.all.get(&link).and_then(|link| link.seat) {
            Some(seat) => Ok((self.play()?, seat)),
            None if matches!(self.phase, Phase::Unloaded { .. }) => Err(unavailable()),
            None => Err(Failure::new(Code::NotSeated, "You have no seat in this match.")),
        }
    }

    fn play(&mut self) -> Result<&mut Play, Failure> {
        match &mut self.phase {
            Phase::Playing(play) => Ok(play),
            Phase::Waiting(_) => Err(Failure::new(Code::StaleTurn, "The match has not started.")),
            Phase::Over(..) => Err(Failure::new(Code::StaleTurn, "The match is over.")),
            Phase::Unloaded { .. } => Err(unavailable()),
            Phase::Hopeless(failure) => Err(failure.clone()),
        }
    }
}
