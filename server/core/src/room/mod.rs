//! One match as a state machine. Events and the time go in and effects come out. It does no IO, so
//! tests can run it through any order of crashes and deadlines.
//!
//! The room has at most one job in flight (a load, a write or a resolution), whose result comes
//! back as an event. Nothing is acknowledged or broadcast until it has been stored.

mod absence;
mod actions;
mod clocks;
pub(crate) mod jobs;
mod lone_actions;
mod lost_time;
mod misses;
mod next_turn;
mod running;
pub(crate) mod schedule;
mod subscribers;
pub(crate) mod sync;
#[cfg(test)]
mod tests;
mod write_buffer;

use std::{collections::HashSet, sync::Arc, time::Duration};

use turnpike_engine::host::{Fault, Position};
use turnpike_protocol::{
    AccountId, Code, Failure, MatchStatus, Seat,
    socket::{Chat, RequestId, ServerMessage},
};

use self::{
    jobs::{Loaded, QueryContext, Resolution, Resolve},
    running::RunningMatch,
    subscribers::{Subscriber, Subscribers},
    write_buffer::ActionRequest,
};
pub(crate) use self::{
    subscribers::{ClientHello, SubscriberId, SyncState},
    write_buffer::PlayerAction,
};
use crate::{
    model::{GameRegistry, MatchRow, Outage, Outgoing, Takeover, Write, WriteResult},
    support::{Backoff, database_unavailable},
};

const RETRY_FIRST: Duration = Duration::from_millis(100);

pub(crate) enum Event {
    Subscribed(SubscriberId, ClientHello),
    Left(SubscriberId),
    /// The link to the subscriber's server has broken.
    ConnectionLost(SubscriberId),
    Input(SubscriberId, Option<RequestId>, ClientInput),
    /// The subscriber has been given the answer to a question.
    Hinted(SubscriberId),
    /// The wall clock has jumped by this many milliseconds.
    ClockStepped(i64),
    /// Someone has changed the waiting room in the store, or asked for a rematch.
    Changed,
    /// The stored match has changed: it was ended, a player was banned, or there was an outage.
    Reload,
    /// Players could not play from this time until now.
    OutageEnded {
        from_ms: u64,
    },
    /// The players on other servers are out of reach, or back in reach.
    Paused(bool),
    Loaded(Result<Box<Loaded>, LoadFailure>),
    Written(WriteResult),
    Resolved(Result<Box<Resolution>, Fault>),
    /// The time that [`Room::wake_ms`] asked for has come.
    Woken,
}

/// What a socket passes to its room.
pub(crate) enum ClientInput {
    Action(PlayerAction),
    /// A line that is already stored. `muted_by` holds the accounts that muted its speaker.
    Chat {
        line: Box<Chat>,
        muted_by: HashSet<AccountId>,
    },
}

pub(crate) enum LoadFailure {
    /// Worth trying again.
    Unavailable,
    /// This server cannot run the match. It is left as it is, for one that can.
    Unrunnable(Failure),
}

pub(crate) enum Effect {
    Send(SubscriberId, Outgoing),
    /// A large message for one socket. It is encoded only as it is sent, so that few exist at once.
    SendUnencoded(SubscriberId, Box<ServerMessage>),
    /// Marks this request of the socket's as answered by the message that follows.
    Answered(SubscriberId, Option<RequestId>),
    /// Counts a refusal in the metrics.
    Refusal(Code),
    /// Wakes these accounts' news feeds.
    Notify(Vec<AccountId>),
    Load,
    Write(Box<Write>),
    Resolve(Resolve),
}

pub(crate) struct Room {
    games: Arc<GameRegistry>,
    subscribers: Subscribers,
    phase: Phase,
    /// Since when players have been able to reach the match.
    up_since_ms: u64,
    /// Present from a failed load or write until a write succeeds.
    retries: Option<Backoff>,
    /// When the first write began that has failed since the last one succeeded.
    failing_since_ms: Option<u64>,
    /// Reload the match as soon as no job is in flight.
    needs_reload: bool,
    is_paused: bool,
    /// The match's epoch when it was last loaded.
    epoch: u64,
    /// When the last event was handled, and so whatever was due was done.
    handled_ms: u64,
}

enum Phase {
    /// The match's state is unknown. `retry_ms` is `None` while a load is in flight.
    Unloaded {
        retry_ms: Option<u64>,
    },
    Waiting(Box<MatchRow>),
    Playing(Box<RunningMatch>),
    /// It has no position if it never began.
    Over(Box<MatchRow>, Option<Position>),
    Unrunnable(Failure),
}

impl Room {
    /// A room whose first effect is to load.
    pub(crate) fn new(games: Arc<GameRegistry>, up_since_ms: u64) -> Self {
        let subscribers = Subscribers { effects: vec![Effect::Load], ..Subscribers::default() };
        Self {
            games,
            subscribers,
            phase: Phase::Unloaded { retry_ms: None },
            up_since_ms,
            retries: None,
            failing_since_ms: None,
            needs_reload: false,
            is_paused: false,
            epoch: 0,
            handled_ms: 0,
        }
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.subscribers.effects)
    }

    /// The turn that is open, or being played.
    pub(crate) fn turn(&self) -> Option<u32> {
        let Phase::Playing(running) = &self.phase else { return None };
        Some(running.row.turns_played + 1)
    }

    pub(crate) fn code(&self) -> Option<&str> {
        self.phase.known().map(|(row, _)| row.code.as_str())
    }

    /// The match's row, if handling this event may run a script.
    pub(crate) fn row_if_scripted<'a>(&'a self, event: &'a Event) -> Option<&'a MatchRow> {
        let row = match (event, &self.phase) {
            (Event::Loaded(Ok(loaded)), _) => &loaded.row,
            (_, Phase::Playing(running)) => &running.row,
            (_, Phase::Over(row, _)) => &**row,
            _ => return None,
        };
        row.script.is_some().then_some(row)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(crate) fn sync_state_of(&self, subscriber: SubscriberId) -> Option<SyncState> {
        self.subscribers.all.get(&subscriber).map(|subscriber| subscriber.sync_state)
    }

    pub(crate) fn wake_ms(&self) -> Option<u64> {
        match &self.phase {
            Phase::Unloaded { retry_ms } => *retry_ms,
            Phase::Playing(running) => running.wake_ms(),
            _ => None,
        }
    }

    /// Whether the store holds all that matters, and nothing is due before `until_ms`.
    pub(crate) fn is_idle(&self, until_ms: u64) -> bool {
        self.subscribers.all.is_empty()
            && match &self.phase {
                Phase::Unloaded { .. } => false,
                Phase::Playing(running) => running.is_idle(until_ms),
                _ => true,
            }
    }

    pub(crate) fn handle(&mut self, event: Event, now_ms: u64) {
        // First, so that orders never get into a turn whose deadline has passed.
        let has_time_passed = std::mem::replace(&mut self.handled_ms, now_ms) != now_ms;
        if has_time_passed
            && !matches!(
                event,
                Event::OutageEnded { .. } | Event::Paused(_) | Event::ClockStepped(_)
            )
        {
            self.run_timers(now_ms);
        }
        match event {
            Event::Subscribed(id, hello) => {
                // The socket may arrive before the notification of another server's change.
                let is_stale = hello.epoch > self.epoch && self.is_changed_by_others();
                // The store may be back, so retry the load before refusing the socket.
                if is_stale || matches!(self.phase, Phase::Unloaded { retry_ms: Some(_) }) {
                    self.load();
                }
                let subscriber = Subscriber { sync_state: hello.sync_state, hello, seat: None };
                self.subscribers.all.insert(id, subscriber);
                self.synchronise(&[id], now_ms);
            }
            Event::Left(id) => drop(self.subscribers.all.remove(&id)),
            Event::ConnectionLost(id) => {
                let lost = self.subscribers.all.remove(&id);
                if lost.is_some_and(|subscriber| subscriber.seat.is_some()) {
                    self.make_up_for_downtime(lost_time::unnoticed(now_ms));
                }
            }
            Event::Input(subscriber, id, input) => {
                if let Err(failure) = self.handle_input(subscriber, id.clone(), input, now_ms) {
                    self.subscribers.answer(subscriber, ServerMessage::Error(failure), id);
                }
            }
            Event::Hinted(subscriber) => self
                .seated(subscriber)
                .into_iter()
                .for_each(|(running, seat)| running.note_hint(seat)),
            Event::ClockStepped(step_ms) => {
                self.up_since_ms = self.up_since_ms.saturating_add_signed(step_ms);
                match &mut self.phase {
                    Phase::Playing(running) => running.apply_clock_step(step_ms, now_ms),
                    Phase::Unloaded { retry_ms: Some(at) } => *at = now_ms,
                    _ => {}
                }
            }
            Event::Changed if self.is_changed_by_others() => self.load(),
            Event::Reload => self.needs_reload = true,
            Event::OutageEnded { from_ms } => {
                self.make_up_for_downtime(Outage { from_ms, until_ms: now_ms })
            }
            Event::Paused(is_paused) => self.pause(is_paused, now_ms),
            Event::Loaded(loaded) => self.finish_loading(loaded, now_ms),
            Event::Written(WriteResult::Stored) => self.written(now_ms),
            Event::Written(_) => self.reload_later(now_ms),
            Event::Resolved(resolved) => {
                if let Phase::Playing(running) = &mut self.phase {
                    running.commit(resolved, &mut self.subscribers, now_ms);
                }
            }
            Event::Changed | Event::Woken => {}
        }
        self.run_timers(now_ms);
    }

    /// What a socket's preview or question about a turn is to be answered from.
    pub(crate) fn query(&mut self, from: SubscriberId, turn: u32) -> Result<QueryContext, Failure> {
        let encoding = self.subscribers.all.get(&from).map(|subscriber| subscriber.hello.encoding);
        let (running, seat) = self.seated(from)?;
        running.query(seat, turn, encoding.unwrap_or_default())
    }

    fn is_changed_by_others(&self) -> bool {
        matches!(self.phase, Phase::Waiting(_) | Phase::Over(..))
    }

    fn make_up_for_downtime(&mut self, outage: Outage) {
        self.up_since_ms = outage.until_ms;
        let Phase::Playing(running) = &mut self.phase else { return };
        let clock_outage = Outage { until_ms: running.clock_ms(outage.until_ms), ..outage };
        let has_clock_credit = running.credit_clocks(clock_outage) && running.is_open();
        if running.make_up_for_downtime(outage.until_ms) || has_clock_credit {
            self.synchronise(&self.subscribers.ids(), outage.until_ms);
        }
    }

    fn pause(&mut self, is_paused: bool, now_ms: u64) {
        self.is_paused = is_paused;
        if !is_paused {
            self.up_since_ms = now_ms;
        }
        let Phase::Playing(running) = &mut self.phase else { return };
        let paused_ms = running.paused_ms.take();
        running.credit_clocks(match paused_ms {
            Some(from_ms) => Outage { from_ms, until_ms: now_ms },
            None => lost_time::unnoticed(now_ms),
        });
        running.paused_ms = is_paused.then_some(now_ms);
        running.make_up_for_downtime(self.up_since_ms);
        self.synchronise(&self.subscribers.ids(), now_ms);
    }

    fn run_timers(&mut self, now_ms: u64) {
        match &mut self.phase {
            Phase::Unloaded { retry_ms: Some(at) } if *at <= now_ms => self.load(),
            Phase::Playing(running) if self.needs_reload && running.is_quiet() => self.load(),
            Phase::Waiting(_) | Phase::Unrunnable(_) if self.needs_reload => self.load(),
            Phase::Playing(running) => running.advance(&mut self.subscribers, now_ms),
            _ => {}
        }
    }

    fn load(&mut self) {
        self.needs_reload = false;
        self.phase = Phase::Unloaded { retry_ms: None };
        self.subscribers.effects.push(Effect::Load);
    }

    fn finish_loading(&mut self, loaded: Result<Box<Loaded>, LoadFailure>, now_ms: u64) {
        if self.retries.is_some() {
            self.up_since_ms = now_ms;
        }
        match loaded.map(|loaded| *loaded) {
            Ok(Loaded { row, epoch, position, turn, takeover, mut outages, downtime }) => {
                self.epoch = epoch;
                let failing =
                    self.failing_since_ms.map(|from_ms| Outage { from_ms, until_ms: now_ms });
                if takeover == Some(Takeover::Expired) {
                    self.up_since_ms = now_ms;
                }
                self.phase = match (row.status, position) {
                    (MatchStatus::Running, Some(position)) => {
                        let mut running = RunningMatch::resume(row, epoch, position, turn);
                        running.paused_ms = self.is_paused.then_some(now_ms);
                        running.make_up_for_outages(&outages, now_ms);
                        outages.extend(downtime.into_iter().chain(failing));
                        running.credit_clocks_on_loading(
                            outages,
                            takeover,
                            self.up_since_ms,
                            now_ms,
                        );
                        running.make_up_for_downtime(self.up_since_ms);
                        if takeover == Some(Takeover::HandedOver) {
                            running.make_up_for_hand_over(now_ms);
                        }
                        Phase::Playing(Box::new(running))
                    }
                    (MatchStatus::Over, position) => Phase::Over(Box::new(row), position),
                    _ => Phase::Waiting(Box::new(row)),
                };
            }
            Err(LoadFailure::Unavailable) => self.reload_later(now_ms),
            Err(LoadFailure::Unrunnable(failure)) => self.phase = Phase::Unrunnable(failure),
        }
        // Seats may have moved. Clear them all, so that no stale seat gets a socket replaced.
        if !matches!(self.phase, Phase::Unloaded { .. }) {
            self.subscribers.all.values_mut().for_each(|subscriber| subscriber.seat = None);
        }
        self.synchronise(&self.subscribers.ids(), now_ms);
        self.notify_players();
    }

    fn notify_players(&mut self) {
        let row = self.phase.known().map(|(row, _)| row);
        self.subscribers.effects.extend(row.map(|row| Effect::Notify(row.accounts().collect())));
    }

    /// After a failure, only loading again can tell what the store holds.
    fn reload_later(&mut self, now_ms: u64) {
        let retries = self.retries.get_or_insert_with(|| RETRY_FIRST.into());
        let retry_ms = Some(now_ms + retries.next_delay().as_millis() as u64);
        let lost = std::mem::replace(&mut self.phase, Phase::Unloaded { retry_ms });
        if let Phase::Playing(running) = lost {
            self.failing_since_ms.get_or_insert(running.writing_since_ms);
            for ActionRequest { subscriber, id, .. } in running.unanswered() {
                let refusal = ServerMessage::Error(database_unavailable());
                self.subscribers.answer(subscriber, refusal, id);
            }
        }
    }

    fn written(&mut self, now_ms: u64) {
        (self.retries, self.failing_since_ms) = (None, None);
        let Phase::Playing(running) = &mut self.phase else { return };
        let Some(stored_turn) = running.written(&mut self.subscribers, now_ms) else { return };
        if running.row.status == MatchStatus::Over {
            self.phase = Phase::Over(Box::new(running.row.clone()), Some(running.position.clone()));
        }
        self.broadcast_turn(stored_turn.record.as_ref(), stored_turn.views, now_ms);
        self.notify_players();
        for (request, action) in stored_turn.deferred {
            let (subscriber, id) = (request.subscriber, request.id.clone());
            if let Err(failure) = self.running().and_then(|running| running.take(request, action)) {
                self.subscribers.answer(subscriber, ServerMessage::Error(failure), id);
            }
        }
    }

    fn handle_input(
        &mut self,
        subscriber: SubscriberId,
        id: Option<RequestId>,
        input: ClientInput,
        at_ms: u64,
    ) -> Result<(), Failure> {
        let action = match input {
            ClientInput::Chat { line, muted_by } => {
                let apart = self.phase.known().is_none_or(|(row, _)| row.keeps_spectators_apart());
                self.subscribers.chat(subscriber, id, *line, &muted_by, apart);
                return Ok(());
            }
            ClientInput::Action(action) => action,
        };
        let hello_us =
            self.subscribers.all.get(&subscriber).and_then(|subscriber| subscriber.hello.hello_us);
        let (running, seat) = self.seated(subscriber)?;
        running.take(ActionRequest { subscriber, id, seat, hello_us, at_ms }, action)
    }

    fn seated(&mut self, subscriber: SubscriberId) -> Result<(&mut RunningMatch, Seat), Failure> {
        match self.subscribers.all.get(&subscriber).and_then(|subscriber| subscriber.seat) {
            Some(seat) => Ok((self.running()?, seat)),
            None if matches!(self.phase, Phase::Unloaded { .. }) => Err(database_unavailable()),
            None => Err(Failure::new(Code::NotSeated, "You have no seat in this match.")),
        }
    }

    fn running(&mut self) -> Result<&mut RunningMatch, Failure> {
        match &mut self.phase {
            Phase::Playing(running) => Ok(running),
            Phase::Waiting(_) => Err(Failure::new(Code::StaleTurn, "The match has not started.")),
            Phase::Over(..) => Err(Failure::new(Code::StaleTurn, "The match is over.")),
            Phase::Unloaded { .. } => Err(database_unavailable()),
            Phase::Unrunnable(failure) => Err(failure.clone()),
        }
    }
}
