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
    jobs::{Query, Resolution, Resolve, Views, game_failed, refused},
    links::Links,
    orders::{Deed, Held, Ledger, Request, check_backlog},
    schedule,
};
use crate::store::{
    matches::{MatchRow, Standing},
    progress::{Next, OpenTurn, Pending, Write},
};

/// `waiting` goes out at most four times a second.
const WAITING_GAP_MS: u64 = 250;

/// A running match.
pub(super) struct Play {
    pub(super) row: MatchRow,
    pub(super) position: Position,
    /// No deadline passes meanwhile.
    pub(super) is_paused: bool,
    epoch: u64,
    pub(super) ledger: Ledger,
    stage: Stage,
    held: Vec<Held>,
    /// Players who were away, and have sent orders too late to count.
    returned: BTreeSet<Seat>,
    waiting_told: Vec<Seat>,
    waiting_quiet_until_ms: u64,
}

enum Stage {
    Open,
    /// It takes no more orders, and waits for a write that is out. Those that came after it are stored
    /// with the turn.
    Closed {
        at_ms: u64,
    },
    Resolving,
    /// Without a resolution, a fault is ending the match.
    Committing(Option<Box<Resolution>>, Box<Next>),
}

/// What has just become durable, and may be told.
pub(super) struct Announcement {
    pub(super) record: Option<Record>,
    pub(super) views: Views,
    pub(super) held: Vec<Held>,
}

impl Play {
    pub(super) fn resume(row: MatchRow, epoch: u64, position: Position, turn: OpenTurn) -> Self {
        let waiting_told = schedule::waiting(&position, &turn);
        let resigning = schedule::resigning(&turn);
        let (mut ledger, stage, held) = (Ledger::new(turn), Stage::Open, Vec::new());
        let barred = row
            .players
            .iter()
            .filter(|player| player.standing != Standing::Good)
            .map(|player| player.seat);
        barred
            .filter(|seat| !position.has_resigned(*seat) && !resigning.contains(seat))
            .for_each(|seat| ledger.resign_for(seat));
        Self {
            row,
            position,
            is_paused: false,
            epoch,
            ledger,
            stage,
            held,
            returned: BTreeSet::new(),
            waiting_told,
            waiting_quiet_until_ms: 0,
        }
    }

    /// The wall clock has stepped, and the turn keeps the time that it had.
    pub(super) fn follow_the_clock(&mut self, step_ms: i64, now_ms: u64) {
        self.waiting_quiet_until_ms = 0;
        match &mut self.stage {
            Stage::Open => self.ledger.amend(|turn| turn.shift(step_ms, now_ms)),
            Stage::Committing(_, next) => {
                if let Next::Open { turn, .. } = &mut **next {
                    turn.shift(step_ms, now_ms);
                }
            }
            _ => {}
        }
    }

    /// A hint for a turn that has closed was of no use.
    pub(super) fn note_hint(&mut self, seat: Seat) {
        let is_news = !self.ledger.latest().conduct.hinted.contains(&seat);
        if is_news && self.is_open() && self.position.rules().answers_are_hints() {
            self.ledger.amend(|turn| _ = turn.conduct.hinted.insert(seat));
        }
    }

    fn number(&self) -> u32 {
        self.position.turns_played() + 1
    }

    fn waiting(&self) -> Vec<Seat> {
        match self.stage {
            Stage::Open => schedule::waiting(&self.position, &self.ledger.stored),
            _ => Vec::new(),
        }
    }

    fn closes_ms(&self) -> u64 {
        let (position, turn) = (&self.position, self.ledger.latest());
        match self.is_paused {
            true => schedule::settled_ms(position, turn).unwrap_or(u64::MAX),
            false => schedule::closes_ms(position, turn),
        }
    }

    pub(super) fn wake_ms(&self) -> Option<u64> {
        let Stage::Open = self.stage else { return None };
        let news = (self.waiting() != self.waiting_told).then_some(self.waiting_quiet_until_ms);
        news.into_iter().chain(self.ledger.wake_ms()).chain([self.closes_ms()]).min()
    }

    /// Whether it has no work out.
    pub(super) fn is_quiet(&self) -> bool {
        self.is_open() && self.ledger.is_settled()
    }

    pub(super) fn is_idle(&self, until_ms: u64) -> bool {
        self.is_quiet() && self.closes_ms() > until_ms
    }

    pub(super) fn prompt(&self, seat: Option<Seat>, view: Json, now_ms: u64) -> Prompt {
        let turn = &self.ledger.stored;
        let own = turn.pending.iter().find(|each| Some(each.submission.seat) == seat);
        let deadline_ms = turn.deadline_ms.filter(|_| !self.is_paused);
        let resigning = schedule::resigning(turn);
        let has_resigned =
            |seat: &Seat| self.position.has_resigned(*seat) || resigning.contains(seat);
        Prompt {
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
    pub(super) fn hello_behind(&self, seat: Seat) -> Option<u64> {
        self.ledger.latest().pending.iter().find(|each| each.submission.seat == seat)?.hello_us
    }

    pub(super) fn drafts_for(&self, ally: Seat) -> impl Iterator<Item = Draft> {
        self.ledger.stored.pending.iter().filter_map(move |pending| self.draft(pending, ally))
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
        matches!(self.stage, Stage::Open)
    }

    fn stale(&self, turn: u32) -> Failure {
        let why = match self.is_open() {
            true => format!("Turn {turn} is not open. Turn {} is.", self.number()),
            false => format!("Turn {turn} is not open. Wait for the next prompt."),
        };
        Failure::new(Code::StaleTurn, why)
    }

    pub(super) fn query(&self, seat: Seat, turn: u32) -> Result<Query, Failure> {
        if !self.is_open() || turn != self.number() {
            return Err(self.stale(turn));
        }
        Ok(Query { position: self.position.clone(), seat, pending: self.ledger.submissions() })
    }

    pub(super) fn take(&mut self, request: Request, deed: Deed) -> Result<(), Failure> {
        let is_late =
            matches!(&deed, Deed::Orders(sent) if sent.turn < self.number() || !self.is_open());
        // Nobody waits for them, so among quick players they might never be in time.
        if is_late && absence::away(&self.position, self.ledger.latest()).contains(&request.seat) {
            self.returned.insert(request.seat);
        }
        match deed {
            Deed::Orders(sent) if self.is_open() => self.order(request, &sent),
            Deed::Resign if self.is_open() => self.resign(request),
            Deed::Back if self.is_open() => self.ledger.add(request, None),
            // On a clock nobody can know when a turn closes, so orders are kept for the next.
            Deed::Orders(sent) if !self.position.is_on_clock() || sent.turn > self.number() => {
                Err(self.stale(sent.turn))
            }
            _ => {
                check_backlog(self.held.iter().map(|(request, _)| request), request.seat)?;
                self.held.push((request, deed));
                Ok(())
            }
        }
    }

    fn order(&mut self, request: Request, sent: &Orders) -> Result<(), Failure> {
        let (seat, pending) = (request.seat, self.ledger.submissions());
        let invalid = |error| refused(Code::InvalidOrders, error);
        let merged = self.position.merge(seat, sent.turn, &sent.orders, &pending);
        let merged = merged.map_err(invalid)?.ok_or_else(|| self.stale(sent.turn))?;
        let orders = self.position.check(seat, &merged, &pending).map_err(invalid)?;
        let submission = Submission::orders(seat, By::Player, orders);
        let pending = Pending { submission, ready: sent.ready, hello_us: request.hello_us };
        self.ledger.add(request, Some(pending))
    }

    fn resign(&mut self, request: Request) -> Result<(), Failure> {
        // A resignation that is sent again is acknowledged again.
        let pending = Pending {
            submission: Submission::resignation(request.seat),
            ready: true,
            hello_us: request.hello_us,
        };
        let is_news = !self.position.has_resigned(request.seat);
        self.ledger.add(request, is_news.then_some(pending))
    }

    pub(super) fn unanswered(self) -> impl Iterator<Item = Request> {
        self.ledger.unanswered().chain(self.held.into_iter().map(|(request, _)| request))
    }

    /// Does whatever has become due.
    pub(super) fn advance(&mut self, links: &mut Links, now_ms: u64) {
        if self.is_open() {
            std::mem::take(&mut self.returned)
                .into_iter()
                .for_each(|seat| self.ledger.forgive(seat));
        }
        if self.is_open() && self.closes_ms() <= now_ms {
            self.stage = Stage::Closed { at_ms: now_ms };
        }
        if self.is_open()
            && let Some(turn) = self.ledger.start_writing(now_ms).cloned()
        {
            let next = schedule::open(&self.position, turn);
            links.effects.push(Effect::Write(self.write(next)));
        }
        match self.stage {
            Stage::Open => self.tell_who_is_thinking(links, now_ms),
            Stage::Closed { at_ms } if !self.ledger.is_writing() => {
                self.stage = Stage::Resolving;
                let (position, turn) = (self.position.clone(), self.ledger.latest());
                let (orders, away) = match absence::abandonment(&position, turn) {
                    Some(resignations) => (resignations, Vec::new()),
                    None => (self.final_orders(), absence::away(&position, turn)),
                };
                let seats = links.seats().map(|(_, seat)| seat).collect();
                links.effects.push(Effect::Resolve(Resolve {
                    position,
                    orders,
                    away,
                    seats,
                    payers: self.row.payers(|seat| !self.position.has_resigned(seat)),
                    closed_ms: at_ms,
                }));
            }
            _ => {}
        }
    }

    fn final_orders(&self) -> Vec<Submission> {
        let (mut orders, resigning) =
            (self.ledger.submissions(), schedule::resigning(self.ledger.latest()));
        let is_decided = !resigning.is_empty() && self.position.is_decided_by(&resigning);
        orders.iter_mut().for_each(|each| each.decisive = each.resign && is_decided);
        orders
    }

    fn tell_who_is_thinking(&mut self, links: &mut Links, now_ms: u64) {
        if now_ms < self.waiting_quiet_until_ms {
            return;
        }
        let waiting = self.waiting();
        if waiting != self.waiting_told {
            self.waiting_told.clone_from(&waiting);
            self.waiting_quiet_until_ms = now_ms + WAITING_GAP_MS;
            let message = Waiting { turn: self.number(), waiting };
            links.broadcast(ServerMessage::Waiting(message), |_, _| true);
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
        links: &mut Links,
        now_ms: u64,
    ) {
        let resolution = resolved
            .inspect_err(|fault| {
                let orders = Json::of(&self.ledger.submissions());
                tracing::error!(orders = orders.text(), "ending the match: {fault}");
            })
            .ok();
        let next = match &resolution {
            Some(resolution) => {
                let misses = absence::misses_after(&self.position, self.ledger.latest());
                let conduct = absence::conduct_after(&self.position, self.ledger.latest());
                schedule::next(
                    &self.row.settings,
                    &resolution.step.position,
                    misses,
                    conduct,
                    now_ms,
                )
            }
            None => Next::Over(Outcome::new(Outcome::FAULT, Vec::new()), None),
        };
        let played = resolution.as_ref().map(|each| (each.packed.clone(), each.step.state.clone()));
        links.effects.push(Effect::Write(Write { played, ..self.write(next.clone()) }));
        self.stage = Stage::Committing(resolution, Box::new(next));
    }

    /// The write that was out is durable. If it was the turn's, the match moves on.
    pub(super) fn written(&mut self, links: &mut Links) -> Option<Announcement> {
        let (resolution, next) = match std::mem::replace(&mut self.stage, Stage::Open) {
            Stage::Committing(resolution, next) => (resolution, *next),
            taking_orders => {
                self.stage = taking_orders;
                self.acknowledge(links);
                return None;
            }
        };
        let held = std::mem::take(&mut self.held);
        let mut announcement = Announcement { record: None, views: Views::new(), held };
        if let Some(resolution) = resolution {
            self.acknowledge(links);
            self.position = resolution.step.position;
            self.row.turns_played = self.position.turns_played();
            (announcement.record, announcement.views) =
                (Some(resolution.step.record), resolution.views);
        }
        for Request { link, id, .. } in self.ledger.finish_writing() {
            links.answer(link, ServerMessage::Error(game_failed()), id);
        }
        match next {
            Next::Open { turn, .. } => self.ledger = Ledger::new(turn),
            Next::Over(outcome, _) => {
                (self.row.status, self.row.outcome) = (MatchStatus::Over, Some(outcome))
            }
        }
        self.waiting_told = self.waiting();
        self.row.waiting.clone_from(&self.waiting_told);
        Some(announcement)
    }

    fn acknowledge(&mut self, links: &mut Links) {
        let resigned_before = schedule::resigning(&self.ledger.stored);
        let requests = self.ledger.finish_writing();
        self.row.waiting = self.waiting();
        let changed =
            |pending: &&Pending| requests.iter().any(|each| each.seat == pending.submission.seat);
        let mut drafts = Vec::new();
        for pending in self.ledger.stored.pending.iter().filter(changed) {
            drafts.extend(
                links.seats().filter_map(|(link, ally)| Some((link, self.draft(pending, ally)?))),
            );
        }
        for Request { link, id, .. } in requests {
            links.answer(link, ServerMessage::Accepted(Accepted { turn: self.number() }), id);
        }
        for (link, draft) in drafts {
            links.send(link, ServerMessage::Draft(draft), None);
        }
        for seat in schedule::resigning(&self.ledger.stored)
            .into_iter()
            .filter(|seat| !resigned_before.contains(seat))
        {
            let resigned = Resigned { turn: self.number(), seat };
            links.broadcast(ServerMessage::Resigned(resigned), |_, _| true);
        }
    }
}
