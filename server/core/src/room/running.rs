//! The life of a turn: it takes orders, closes, resolves, and is stored.

use std::collections::BTreeSet;

use turnpike_engine::host::{Fault, Position, Record};
use turnpike_protocol::{
    Code, Failure, Json, MatchStatus, Outcome, Seat,
    replay::Submission,
    socket::{Accepted, Draft, Prompt, Resigned, SeatClock, ServerMessage, Waiting},
};

use super::{
    Effect, absence, clocks,
    jobs::{QueryContext, Resolution, Resolve, Views},
    lone_actions, misses, schedule,
    subscribers::{SubscriberId, Subscribers},
    write_buffer::{ActionRequest, DeferredAction, WriteBuffer},
};
use crate::{
    model::{Encoding, MatchRow, Next, OpenTurn, Outage, Pending, Write},
    support::game_failed,
};

/// `waiting` goes out at most four times a second.
const WAITING_GAP_MS: u64 = 250;

/// A turn's clocks start as it is written. Giving back less than this is not worth another write.
const SLOW_WRITE_MS: u64 = 50;
/// Longer, or a player could stop their own clock with a stream of instant orders.
const SLOW_INSTANT_WRITE_MS: u64 = 2000;

/// A running match.
pub(super) struct RunningMatch {
    pub(super) row: MatchRow,
    pub(super) position: Position,
    /// Since when the match has been paused. Until that ends, no deadline or clock runs.
    pub(super) paused_ms: Option<u64>,
    /// When the latest write began.
    pub(super) writing_since_ms: u64,
    epoch: u64,
    pub(super) buffer: WriteBuffer,
    phase: TurnPhase,
    /// The instant orders or the undo for which the turn has closed.
    pub(super) lone_action: Option<(ActionRequest, Submission)>,
    pub(super) deferred: Vec<DeferredAction>,
    /// Players who were away, and have sent orders too late to count.
    pub(super) returned: BTreeSet<Seat>,
    waiting_sent: Vec<Seat>,
    waiting_quiet_until_ms: u64,
}

enum TurnPhase {
    Open,
    /// The turn takes no more orders, and waits for the write in flight. Orders queued behind that
    /// write are stored with the resolved turn.
    Closed {
        at_ms: u64,
    },
    Resolving,
    /// Without a resolution, a fault is ending the match.
    Committing(Option<Box<Resolution>>, Box<Next>),
}

/// A turn that has just become durable, and may now be broadcast.
pub(super) struct StoredTurn {
    pub(super) record: Option<Record>,
    pub(super) views: Views,
    pub(super) deferred: Vec<DeferredAction>,
}

impl RunningMatch {
    pub(super) fn resume(row: MatchRow, epoch: u64, position: Position, turn: OpenTurn) -> Self {
        let waiting_sent = schedule::waiting(&position, &turn);
        let resigning = schedule::resigning(&turn);
        let (mut buffer, phase, deferred) = (WriteBuffer::new(turn), TurnPhase::Open, Vec::new());
        let barred = row.players.iter().filter(|each| !each.may_play());
        for seat in barred.map(|player| player.seat) {
            if !position.has_resigned(seat) && !resigning.contains(&seat) {
                buffer.resign_for(seat);
            }
        }
        Self {
            row: MatchRow { wake_ms: None, ..row },
            position,
            paused_ms: None,
            writing_since_ms: 0,
            lone_action: None,
            epoch,
            buffer,
            phase,
            deferred,
            returned: BTreeSet::new(),
            waiting_sent,
            waiting_quiet_until_ms: 0,
        }
    }

    /// The wall clock has stepped, and the turn keeps the time that it had.
    pub(super) fn apply_clock_step(&mut self, step_ms: i64, now_ms: u64) {
        self.waiting_quiet_until_ms = 0;
        self.writing_since_ms = now_ms;
        let closed_ms =
            if let TurnPhase::Closed { at_ms } = &mut self.phase { Some(at_ms) } else { None };
        let arrivals = self.deferred.iter_mut().map(|(request, _)| &mut request.at_ms);
        let times = arrivals.chain(closed_ms).chain(&mut self.paused_ms);
        times.for_each(|ms| *ms = ms.saturating_add_signed(step_ms));
        match &mut self.phase {
            TurnPhase::Open | TurnPhase::Closed { .. } | TurnPhase::Resolving => {
                self.buffer.amend(|turn| turn.shift(step_ms, now_ms))
            }
            TurnPhase::Committing(_, next) => {
                if let Next::Open { turn, .. } = &mut **next {
                    turn.shift(step_ms, now_ms);
                }
            }
        }
    }

    /// Stops the seats' clocks for the length of an outage. Returns whether that changed them.
    pub(super) fn credit_clocks(&mut self, outage: Outage) -> bool {
        // The turn that is being stored has the time of its write given back when that ends.
        let is_owed = !matches!(self.phase, TurnPhase::Committing(..))
            && self.buffer.latest().uncredited_ms(outage) > 0;
        if is_owed {
            self.buffer.amend(|turn| turn.credit_clocks(outage));
        }
        is_owed
    }

    /// The time as the seats' clocks have it.
    pub(super) fn clock_ms(&self, now_ms: u64) -> u64 {
        self.paused_ms.unwrap_or(now_ms).min(now_ms)
    }

    /// Records that a seat had a hint, unless the turn has closed and the hint was of no use.
    pub(super) fn note_hint(&mut self, seat: Seat) {
        let is_new = !self.buffer.latest().conduct.hinted.contains(&seat);
        if is_new && self.is_open() && self.position.rules().answers_are_hints() {
            self.buffer.amend(|turn| _ = turn.conduct.hinted.insert(seat));
        }
    }

    pub(super) fn number(&self) -> u32 {
        self.position.turns_played() + 1
    }

    fn waiting(&self) -> Vec<Seat> {
        match self.phase {
            TurnPhase::Open => schedule::waiting(&self.position, &self.buffer.stored),
            _ => Vec::new(),
        }
    }

    fn has_waiting_changed(&self) -> bool {
        !schedule::thinking(&self.position, &self.buffer.stored)
            .eq(self.waiting_sent.iter().copied())
    }

    fn closes_ms(&self) -> u64 {
        let (position, turn) = (&self.position, self.buffer.latest());
        match self.paused_ms.is_some() {
            true => schedule::settled_ms(position, turn).unwrap_or(u64::MAX),
            false => schedule::closes_ms(position, turn),
        }
    }

    pub(super) fn wake_ms(&self) -> Option<u64> {
        let TurnPhase::Open = self.phase else { return None };
        let news = self.has_waiting_changed().then_some(self.waiting_quiet_until_ms);
        news.into_iter().chain(self.buffer.wake_ms()).chain([self.closes_ms()]).min()
    }

    /// Whether the turn is open, with no write queued or in flight.
    pub(super) fn is_quiet(&self) -> bool {
        self.is_open() && self.buffer.is_settled()
    }

    pub(super) fn is_idle(&self, until_ms: u64) -> bool {
        self.is_quiet() && self.closes_ms() > until_ms
    }

    pub(super) fn prompt(&self, seat: Option<Seat>, view: Json, now_ms: u64) -> Prompt {
        let turn = &self.buffer.stored;
        let own = turn.pending.iter().find(|each| Some(each.submission.seat) == seat);
        let waiting = self.waiting();
        let own_clock_ms = seat
            .filter(|seat| waiting.contains(seat))
            .and_then(|seat| clocks::runs_out_ms(&self.position, turn, seat));
        let clock_ms = own_clock_ms.or_else(|| schedule::last_runs_out_ms(&self.position, turn));
        let deadline_ms =
            turn.deadline_ms.into_iter().chain(clock_ms).min().filter(|_| self.paused_ms.is_none());
        let can_undo = seat.is_some_and(|seat| {
            lone_actions::check_undo(&self.position, turn, seat, self.clock_ms(now_ms)).is_ok()
        });
        let undo_until_ms = turn.undo.as_ref().filter(|_| can_undo).and_then(|undo| undo.until_ms);
        let resigning = schedule::resigning(turn);
        let has_resigned =
            |seat: &Seat| self.position.has_resigned(*seat) || resigning.contains(seat);
        let choices = seat.map(|seat| self.position.choices(seat)).transpose();
        let choices = choices.inspect_err(|fault| tracing::error!("{fault}")).ok().flatten();
        Prompt {
            choices: choices.unwrap_or_default(),
            turn: self.number(),
            ms_left: deadline_ms.map(|deadline_ms| deadline_ms.saturating_sub(now_ms)),
            first_turn: turn.first_turn,
            clocks: self.clocks(&waiting, now_ms),
            can_undo,
            undo_ms_left: undo_until_ms
                .map(|until_ms| until_ms.saturating_sub(self.clock_ms(now_ms))),
            waiting,
            away: absence::away(&self.position, turn),
            resigned: self.position.humans().filter(has_resigned).collect(),
            view,
            orders: own.and_then(|own| own.submission.orders.clone()),
        }
    }

    fn clocks(&self, waiting: &[Seat], now_ms: u64) -> Vec<SeatClock> {
        let running = if self.paused_ms.is_some() { &[] } else { waiting };
        clocks::shown(&self.position, &self.buffer.stored, running, self.clock_ms(now_ms))
    }

    /// When the socket that gave a seat's orders said hello.
    pub(super) fn hello_us_of_orders(&self, seat: Seat) -> Option<u64> {
        self.buffer.latest().pending.iter().find(|each| each.submission.seat == seat)?.hello_us
    }

    pub(super) fn drafts_for(&self, ally: Seat) -> impl Iterator<Item = Draft> {
        self.buffer.stored.pending.iter().filter_map(move |pending| self.draft(pending, ally))
    }

    fn draft(&self, Pending { submission, ready, .. }: &Pending, ally: Seat) -> Option<Draft> {
        let shared = self.position.shares(submission.seat, ally);
        shared.inspect_err(|fault| tracing::error!("{fault}")).unwrap_or(false).then(|| Draft {
            turn: self.number(),
            seat: submission.seat,
            ready: *ready,
            orders: submission.orders.clone(),
        })
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.phase, TurnPhase::Open)
    }

    pub(super) fn query(
        &self,
        seat: Seat,
        turn: u32,
        encoding: Encoding,
    ) -> Result<QueryContext, Failure> {
        if !self.is_open() || self.meant_turn(turn) != self.number() {
            return Err(self.stale(turn));
        }
        let (position, pending) = (self.position.clone(), self.buffer.submissions());
        Ok(QueryContext { position, seat, pending, encoding })
    }

    /// Closes the turn, to play one seat's instant orders or undo.
    pub(super) fn play_alone(
        &mut self,
        request: ActionRequest,
        action: Submission,
        named: u32,
    ) -> Result<(), Failure> {
        // Otherwise a stream of them could hold back a turn that waits for nobody.
        if self.closes_ms() <= request.at_ms {
            return Err(Failure::new(Code::StaleTurn, format!("Turn {named} has closed.")));
        }
        self.phase = TurnPhase::Closed { at_ms: request.at_ms };
        self.lone_action = Some((request, action));
        Ok(())
    }

    pub(super) fn unanswered(self) -> impl Iterator<Item = ActionRequest> {
        let (lone, deferred) =
            (self.lone_action.map(|(request, _)| request), self.deferred.into_iter());
        self.buffer.unanswered().chain(lone).chain(deferred.map(|(request, _)| request))
    }

    /// Does whatever has become due.
    pub(super) fn advance(&mut self, subscribers: &mut Subscribers, now_ms: u64) {
        if self.is_open() {
            let returned = std::mem::take(&mut self.returned);
            returned.into_iter().for_each(|seat| self.buffer.forgive(seat));
        }
        if self.is_open() && self.closes_ms() <= now_ms {
            self.phase = TurnPhase::Closed { at_ms: now_ms };
        }
        if self.is_open()
            && let Some(turn) = self.buffer.start_writing(now_ms).cloned()
        {
            let next = schedule::open(&self.position, turn);
            self.writing_since_ms = now_ms;
            subscribers.effects.push(Effect::Write(self.write(next).into()));
        }
        match self.phase {
            TurnPhase::Open => self.broadcast_waiting(subscribers, now_ms),
            TurnPhase::Closed { at_ms } if !self.buffer.is_writing() => {
                self.phase = TurnPhase::Resolving;
                subscribers.effects.push(Effect::Resolve(self.job(subscribers, at_ms)));
            }
            _ => {}
        }
    }

    fn job(&self, subscribers: &Subscribers, closed_ms: u64) -> Resolve {
        let (position, turn) = (self.position.clone(), self.buffer.latest());
        let lone_action = self.lone_action.as_ref().map(|(_, action)| action.clone());
        let (orders, away) =
            match lone_action.is_none().then(|| misses::abandonment(&position, turn)).flatten() {
                Some(resignations) => (resignations, Vec::new()),
                None => (self.final_orders(), absence::away(&position, turn)),
            };
        let seats = subscribers.seats().map(|(_, seat)| seat).collect();
        let mut addresses = self.row.owner_addresses(|seat| !position.has_resigned(seat));
        // The sender's storage allowance is spent before any other player's.
        let sender = lone_action.as_ref().and_then(|action| self.row.player(action.seat)?.address);
        addresses.splice(..0, sender);
        let thinking_ms = clocks::thinking_ms(&position, turn, self.clock_ms(closed_ms));
        Resolve { position, orders, lone_action, thinking_ms, away, seats, addresses, closed_ms }
    }

    fn final_orders(&self) -> Vec<Submission> {
        let (mut orders, resigning) =
            (self.buffer.submissions(), schedule::resigning(self.buffer.latest()));
        let is_decided = !resigning.is_empty() && self.position.is_decided_by(&resigning);
        orders.iter_mut().for_each(|each| each.decisive = each.resign && is_decided);
        orders
    }

    fn broadcast_waiting(&mut self, subscribers: &mut Subscribers, now_ms: u64) {
        if now_ms >= self.waiting_quiet_until_ms && self.has_waiting_changed() {
            let waiting = self.waiting();
            self.waiting_sent.clone_from(&waiting);
            self.waiting_quiet_until_ms = now_ms + WAITING_GAP_MS;
            let message =
                Waiting { turn: self.number(), clocks: self.clocks(&waiting, now_ms), waiting };
            subscribers.broadcast(ServerMessage::Waiting(message), |_, _| true);
        }
    }

    fn write(&self, next: Next) -> Write {
        let (id, epoch, turns_played) = (self.row.id, self.epoch, self.position.turns_played());
        let rules_version = self.position.rules().version();
        Write { id, epoch, turns_played, rules_version, played: None, next, settlement: None }
    }

    /// Stores a turn that has resolved, or ends the match if the game failed.
    pub(super) fn commit(
        &mut self,
        resolved: Result<Box<Resolution>, Fault>,
        subscribers: &mut Subscribers,
        now_ms: u64,
    ) {
        if let Err(fault) = &resolved {
            let orders = Json::of(&self.buffer.submissions());
            tracing::error!(orders = orders.text(), "ending the match: {fault}");
        }
        let resolution = resolved.ok();
        let next = match &resolution {
            Some(resolution) => self.next_after(resolution, now_ms),
            None => Next::Over(Outcome::new(Outcome::FAULT, Vec::new()), None),
        };
        let played =
            resolution.as_ref().map(|each| (each.compressed.clone(), each.step.state.clone()));
        subscribers
            .effects
            .push(Effect::Write(Write { played, ..self.write(next.clone()) }.into()));
        (self.phase, self.writing_since_ms) =
            (TurnPhase::Committing(resolution, Box::new(next)), now_ms);
    }

    /// Handles a completed write. If it stored a resolved turn, the match moves on.
    pub(super) fn written(
        &mut self,
        subscribers: &mut Subscribers,
        now_ms: u64,
    ) -> Option<StoredTurn> {
        let (resolution, next) = match std::mem::replace(&mut self.phase, TurnPhase::Open) {
            TurnPhase::Committing(resolution, next) => (resolution, *next),
            taking_orders => {
                self.phase = taking_orders;
                self.acknowledge(subscribers);
                return None;
            }
        };
        let deferred = std::mem::take(&mut self.deferred);
        let mut stored_turn = StoredTurn { record: None, views: Views::new(), deferred };
        let mut lone_request = self.lone_action.take().map(|(request, _)| request);
        if let Some(resolution) = resolution {
            self.acknowledge(subscribers);
            self.accept(lone_request.take(), subscribers);
            self.position = resolution.step.position;
            self.row.turns_played = self.position.turns_played();
            (stored_turn.record, stored_turn.views) =
                (Some(resolution.step.record), resolution.views);
        }
        for ActionRequest { subscriber, id, .. } in
            self.buffer.finish_writing().into_iter().chain(lone_request)
        {
            subscribers.answer(subscriber, ServerMessage::Error(game_failed()), id);
        }
        match next {
            Next::Open { turn, .. } => {
                let slow_ms =
                    if turn.first_turn.is_some() { SLOW_INSTANT_WRITE_MS } else { SLOW_WRITE_MS };
                self.buffer = WriteBuffer::new(turn);
                if now_ms > self.writing_since_ms + slow_ms {
                    self.credit_clocks(Outage { from_ms: self.writing_since_ms, until_ms: now_ms });
                }
            }
            Next::Over(outcome, _) => {
                (self.row.status, self.row.outcome) = (MatchStatus::Over, Some(outcome))
            }
        }
        self.waiting_sent = self.waiting();
        self.row.waiting.clone_from(&self.waiting_sent);
        Some(stored_turn)
    }

    fn changed_drafts(
        &self,
        requests: &[ActionRequest],
        subscribers: &Subscribers,
    ) -> Vec<(SubscriberId, Draft)> {
        let changed =
            |pending: &&Pending| requests.iter().any(|each| each.seat == pending.submission.seat);
        let (seats, mut drafts) = (Vec::from_iter(subscribers.seats()), Vec::new());
        for pending in self.buffer.stored.pending.iter().filter(changed) {
            for &(subscriber, ally) in &seats {
                drafts.extend(self.draft(pending, ally).map(|draft| (subscriber, draft)));
            }
        }
        drafts
    }

    fn accept(
        &self,
        requests: impl IntoIterator<Item = ActionRequest>,
        subscribers: &mut Subscribers,
    ) {
        for ActionRequest { subscriber, id, .. } in requests {
            let accepted = Accepted { turn: self.number() };
            subscribers.answer(subscriber, ServerMessage::Accepted(accepted), id);
        }
    }

    fn acknowledge(&mut self, subscribers: &mut Subscribers) {
        let resigned_before = schedule::resigning(&self.buffer.stored);
        let requests = self.buffer.finish_writing();
        self.row.waiting = self.waiting();
        let drafts = self.changed_drafts(&requests, subscribers);
        self.accept(requests, subscribers);
        for (subscriber, draft) in drafts {
            subscribers.send(subscriber, ServerMessage::Draft(draft), None);
        }
        let resigning = schedule::resigning(&self.buffer.stored);
        for seat in resigning.into_iter().filter(|seat| !resigned_before.contains(seat)) {
            let resigned = Resigned { turn: self.number(), seat };
            subscribers.broadcast(ServerMessage::Resigned(resigned), |_, _| true);
        }
    }
}
