//! The life of a turn: it takes orders, closes, resolves, and is stored.

use std::collections::BTreeSet;

use turnpike_engine::host::{Fault, Position, Record};
use turnpike_protocol::{
    By, Code, Failure, Json, MatchStatus, Outcome, Seat,
    replay::Submission,
    socket::{Accepted, Draft, Orders, Prompt, Resigned, ServerMessage, Waiting},
};

use super::{
    Effect, absence,
    jobs::{QueryContext, Resolution, Resolve, Views},
    misses, schedule,
    subscribers::{SubscriberId, Subscribers},
    write_buffer::{ActionRequest, DeferredAction, PlayerAction, WriteBuffer, check_backlog},
};
use crate::{
    model::{AccountStatus, Encoding, MatchRow, Next, OpenTurn, Pending, Write},
    support::{game_failed, game_refusal},
};

/// `waiting` goes out at most four times a second.
const WAITING_GAP_MS: u64 = 250;

/// A running match.
pub(super) struct RunningMatch {
    pub(super) row: MatchRow,
    pub(super) position: Position,
    /// While paused, the deadline does not close the turn.
    pub(super) is_paused: bool,
    epoch: u64,
    pub(super) buffer: WriteBuffer,
    phase: TurnPhase,
    deferred: Vec<DeferredAction>,
    /// Players who were away, and have sent orders too late to count.
    returned: BTreeSet<Seat>,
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
        let barred = row.players.iter().filter(|each| each.account_status != AccountStatus::Good);
        for seat in barred.map(|player| player.seat) {
            if !position.has_resigned(seat) && !resigning.contains(&seat) {
                buffer.resign_for(seat);
            }
        }
        Self {
            row: MatchRow { wake_ms: None, ..row },
            position,
            is_paused: false,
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
        match &mut self.phase {
            TurnPhase::Open => self.buffer.amend(|turn| turn.shift(step_ms, now_ms)),
            TurnPhase::Committing(_, next) => {
                if let Next::Open { turn, .. } = &mut **next {
                    turn.shift(step_ms, now_ms);
                }
            }
            _ => {}
        }
    }

    /// Records that a seat had a hint, unless the turn has closed and the hint was of no use.
    pub(super) fn note_hint(&mut self, seat: Seat) {
        let is_new = !self.buffer.latest().conduct.hinted.contains(&seat);
        if is_new && self.is_open() && self.position.rules().answers_are_hints() {
            self.buffer.amend(|turn| _ = turn.conduct.hinted.insert(seat));
        }
    }

    fn number(&self) -> u32 {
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
        match self.is_paused {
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
        let deadline_ms = turn.deadline_ms.filter(|_| !self.is_paused);
        let resigning = schedule::resigning(turn);
        let has_resigned =
            |seat: &Seat| self.position.has_resigned(*seat) || resigning.contains(seat);
        let choices = seat.map(|seat| self.position.choices(seat)).transpose();
        let choices = choices.inspect_err(|fault| tracing::error!("{fault}")).ok().flatten();
        Prompt {
            choices: choices.unwrap_or_default(),
            turn: self.number(),
            ms_left: deadline_ms.map(|deadline_ms| deadline_ms.saturating_sub(now_ms)),
            waiting: self.waiting(),
            away: absence::away(&self.position, turn),
            resigned: self.position.humans().filter(has_resigned).collect(),
            view,
            orders: own.and_then(|own| own.submission.orders.clone()),
        }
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

    fn stale(&self, turn: u32) -> Failure {
        let why = match self.is_open() {
            true => format!("Turn {turn} is not open. Turn {} is.", self.number()),
            false => format!("Turn {turn} is not open. Wait for the next prompt."),
        };
        Failure::new(Code::StaleTurn, why)
    }

    pub(super) fn query(
        &self,
        seat: Seat,
        turn: u32,
        encoding: Encoding,
    ) -> Result<QueryContext, Failure> {
        if !self.is_open() || turn != self.number() {
            return Err(self.stale(turn));
        }
        let (position, pending) = (self.position.clone(), self.buffer.submissions());
        Ok(QueryContext { position, seat, pending, encoding })
    }

    pub(super) fn take(
        &mut self,
        request: ActionRequest,
        action: PlayerAction,
    ) -> Result<(), Failure> {
        let is_late = matches!(&action, PlayerAction::Orders(sent) if sent.turn < self.number() || !self.is_open());
        // Late orders still count as a return, as turns may close too fast for an away player.
        if is_late && absence::away(&self.position, self.buffer.latest()).contains(&request.seat) {
            self.returned.insert(request.seat);
        }
        match action {
            PlayerAction::Orders(sent) if self.is_open() => self.order(request, &sent),
            PlayerAction::Resign if self.is_open() => self.resign(request),
            PlayerAction::Back if self.is_open() => self.buffer.add(request, None),
            // On a clock nobody can know when a turn closes, so orders are kept for the next.
            PlayerAction::Orders(sent)
                if !self.position.is_on_clock() || sent.turn > self.number() =>
            {
                Err(self.stale(sent.turn))
            }
            _ => {
                check_backlog(self.deferred.iter().map(|(request, _)| request), request.seat)?;
                self.deferred.push((request, action));
                Ok(())
            }
        }
    }

    fn order(&mut self, request: ActionRequest, sent: &Orders) -> Result<(), Failure> {
        let (seat, pending) = (request.seat, self.buffer.submissions());
        let invalid = |error| game_refusal(Code::InvalidOrders, error);
        let merged = self.position.merge(seat, sent.turn, &sent.orders, &pending);
        let merged = merged.map_err(invalid)?.ok_or_else(|| self.stale(sent.turn))?;
        let orders = self.position.check(seat, &merged, &pending).map_err(invalid)?;
        let submission = Submission::orders(seat, By::Player, orders);
        let pending = Pending { submission, ready: sent.ready, hello_us: request.hello_us };
        self.buffer.add(request, Some(pending))
    }

    fn resign(&mut self, request: ActionRequest) -> Result<(), Failure> {
        // A resignation that is sent again is acknowledged again.
        let submission = Submission::resignation(request.seat);
        let pending = Pending { submission, ready: true, hello_us: request.hello_us };
        let is_new = !self.position.has_resigned(request.seat);
        self.buffer.add(request, is_new.then_some(pending))
    }

    pub(super) fn unanswered(self) -> impl Iterator<Item = ActionRequest> {
        self.buffer.unanswered().chain(self.deferred.into_iter().map(|(request, _)| request))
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
            subscribers.effects.push(Effect::Write(self.write(next)));
        }
        match self.phase {
            TurnPhase::Open => self.broadcast_waiting(subscribers, now_ms),
            TurnPhase::Closed { at_ms } if !self.buffer.is_writing() => {
                self.phase = TurnPhase::Resolving;
                let (position, turn) = (self.position.clone(), self.buffer.latest());
                let (orders, away) = match misses::abandonment(&position, turn) {
                    Some(resignations) => (resignations, Vec::new()),
                    None => (self.final_orders(), absence::away(&position, turn)),
                };
                let seats = subscribers.seats().map(|(_, seat)| seat).collect();
                let addresses = self.row.owner_addresses(|seat| !self.position.has_resigned(seat));
                let job = Resolve { position, orders, away, seats, addresses, closed_ms: at_ms };
                subscribers.effects.push(Effect::Resolve(job));
            }
            _ => {}
        }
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
            let message = Waiting { turn: self.number(), waiting };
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
            Some(resolution) => {
                let misses = misses::misses_after(&self.position, self.buffer.latest());
                let conduct = misses::conduct_after(&self.position, self.buffer.latest());
                let position = &resolution.step.position;
                schedule::next(&self.row.settings, position, misses, conduct, now_ms)
            }
            None => Next::Over(Outcome::new(Outcome::FAULT, Vec::new()), None),
        };
        let played =
            resolution.as_ref().map(|each| (each.compressed.clone(), each.step.state.clone()));
        subscribers.effects.push(Effect::Write(Write { played, ..self.write(next.clone()) }));
        self.phase = TurnPhase::Committing(resolution, Box::new(next));
    }

    /// Handles a completed write. If it stored a resolved turn, the match moves on.
    pub(super) fn written(&mut self, subscribers: &mut Subscribers) -> Option<StoredTurn> {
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
        if let Some(resolution) = resolution {
            self.acknowledge(subscribers);
            self.position = resolution.step.position;
            self.row.turns_played = self.position.turns_played();
            (stored_turn.record, stored_turn.views) =
                (Some(resolution.step.record), resolution.views);
        }
        for ActionRequest { subscriber, id, .. } in self.buffer.finish_writing() {
            subscribers.answer(subscriber, ServerMessage::Error(game_failed()), id);
        }
        match next {
            Next::Open { turn, .. } => self.buffer = WriteBuffer::new(turn),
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

    fn acknowledge(&mut self, subscribers: &mut Subscribers) {
        let resigned_before = schedule::resigning(&self.buffer.stored);
        let requests = self.buffer.finish_writing();
        self.row.waiting = self.waiting();
        let drafts = self.changed_drafts(&requests, subscribers);
        for ActionRequest { subscriber, id, .. } in requests {
            let accepted = Accepted { turn: self.number() };
            subscribers.answer(subscriber, ServerMessage::Accepted(accepted), id);
        }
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
