use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use turnpike_protocol::{packed::Packed, replay::Submission};

use super::{
    Caller, Error, Fault, Record, Rules, catch_panic, erased::ErasedState, undo::UndoPoint,
};
use crate::{
    Arrival, By, Choice, Dice, Entrant, Json, Outcome, Refusal, Report, Seat, Standing, Status,
    Viewer, time_bank::ms,
};

/// A match between two turns. It never changes and is cheap to clone, so previews and the turn
/// itself can run on other threads.
#[derive(Clone)]
pub struct Position(Arc<Inner>);

struct Inner {
    constants: Arc<MatchSetup>,
    erased: Arc<dyn ErasedState>,
    turns_played: u32,
    resigned: Vec<Seat>,
    status: Status,
    /// Worked out once, as a room asks at every message.
    awaited: Vec<Seat>,
    turn_time: Duration,
    time_left_ms: Vec<u64>,
    uncounted_turns: u32,
    undo: Option<UndoPoint>,
    /// The stored state that this position was loaded from, if an older rules version wrote it.
    older_state: Option<Json>,
}

pub(super) struct MatchSetup {
    pub(super) rules: Rules,
    pub(super) scene: Json,
    pub(super) entrants: Vec<Entrant>,
    pub(super) seed: String,
}

/// The form in which a position is stored and hashed.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub(super) turns_played: u32,
    pub(super) resigned: Vec<Seat>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) abandoned: bool,
    /// A resignation in the last turn decided the match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) conceded: bool,
    /// Turns that do not count towards the game's limit, or a player could reach it with draw offers.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) uncounted_turns: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) undo: Option<UndoPoint>,
    pub(super) game: Json,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Saved {
    pub(super) fn at_the_start(game: Json) -> Self {
        let (turns_played, resigned, abandoned, conceded, uncounted_turns, undo) =
            Default::default();
        Self { turns_played, resigned, abandoned, conceded, uncounted_turns, undo, game }
    }
}

/// A new position, with the state and turn record to store for it.
#[derive(Clone)]
pub struct Step {
    pub position: Position,
    pub state: Json,
    pub record: Record,
}

impl Step {
    /// The game's own state, without the [`Saved`] wrapper.
    pub fn game_state(&self) -> Json {
        self.state.read::<Saved>().expect("a step's state was made from this type").game
    }
}

impl Position {
    pub(super) fn new(
        constants: Arc<MatchSetup>,
        erased: Arc<dyn ErasedState>,
        saved: &Saved,
        older_state: Option<Json>,
    ) -> Self {
        let setup = constants.clone();
        setup.enter(saved.turns_played, || Self::evaluate(constants, erased, saved, older_state))
    }

    fn evaluate(
        constants: Arc<MatchSetup>,
        erased: Arc<dyn ErasedState>,
        saved: &Saved,
        older_state: Option<Json>,
    ) -> Self {
        let resigned = saved.resigned.clone();
        let cut_short = |reason| {
            let standings = erased.standings().unwrap_or_else(|| constants.rank_last(&resigned));
            Outcome::new(reason, standings)
        };
        let mut status = match erased.status() {
            over @ Status::Over(_) => over,
            _ if constants.all_humans_in(&resigned) => Status::Over(cut_short(Outcome::RESIGNED)),
            _ if saved.conceded => {
                let mut outcome = cut_short(Outcome::RESIGNED);
                demote(&mut outcome.standings, &resigned);
                let winners = outcome.standings.first().map(|best| erased.team(best.seat));
                for each in &mut outcome.standings {
                    each.won =
                        Some(erased.team(each.seat)) == winners && !resigned.contains(&each.seat);
                }
                Status::Over(outcome)
            }
            _ if saved.turns_played - saved.uncounted_turns >= constants.rules.turns_max => {
                Status::Over(cut_short(Outcome::MAX_TURNS))
            }
            status => status,
        };
        if let Status::Over(outcome) = &mut status {
            if saved.abandoned {
                outcome.reason = Outcome::ABANDONED.into();
            }
            if constants.rules.ranks_resigned_last && !resigned.is_empty() {
                demote(&mut outcome.standings, &resigned);
            }
        }
        let (turns_played, turn_time) = (saved.turns_played, erased.turn_time());
        let mut time_left_ms = Vec::from_iter(erased.time_left().into_iter().map(ms));
        let seats = constants.entrants.len();
        assert!(
            [0, seats].contains(&time_left_ms.len()),
            "`time_left` must give a time for each of the {seats} seats, or none"
        );
        if matches!(status, Status::OnClock(_)) {
            time_left_ms.clear();
        }
        let is_human = |seat: &Seat| constants.entrants[seat.index()].by != By::Bot;
        let to_act = seats_to_act(&status, &constants, &resigned, &time_left_ms);
        let awaited = to_act.filter(is_human).collect();
        Self(Arc::new(Inner {
            time_left_ms,
            uncounted_turns: saved.uncounted_turns,
            // The older state would need an upgrade of its own.
            undo: saved.undo.clone().filter(|_| older_state.is_none()),
            constants,
            erased,
            turns_played,
            resigned,
            status,
            awaited,
            turn_time,
            older_state,
        }))
    }

    /// Runs the game's code for this position.
    pub(crate) fn call<T, E: From<Fault>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        catch_panic(|| self.enter(work))
    }

    /// Like [`call`](Self::call), for a caller that catches faults itself.
    pub(crate) fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.constants.enter(self.0.turns_played, work)
    }

    pub(super) fn followed_by(&self, erased: Arc<dyn ErasedState>, saved: &Saved) -> Self {
        Self::new(self.0.constants.clone(), erased, saved, None)
    }

    /// The same point in the match with another state, for the test kit.
    pub(crate) fn with_erased(&self, erased: Arc<dyn ErasedState>) -> Self {
        let saved = Saved {
            turns_played: self.0.turns_played,
            resigned: self.0.resigned.clone(),
            uncounted_turns: self.0.uncounted_turns,
            ..Saved::at_the_start(Json::null())
        };
        self.followed_by(erased, &saved)
    }

    pub(super) fn into_step(self, saved: &Saved, orders: Vec<Submission>, report: Report) -> Step {
        let state = Json::of(saved);
        let view_for = |viewer| self.enter(|| self.0.erased.view(viewer));
        let view = view_for(Viewer::Spectator);
        let may_differ = self.rules().reveals_replay() && !self.rules().has_one_view();
        let revealed = may_differ.then(|| view_for(Viewer::Revealed));
        let record = Record {
            turn: saved.turns_played,
            orders,
            thinking_ms: Vec::new(),
            time_left_ms: self.0.time_left_ms.clone(),
            report,
            revealed: revealed.filter(|revealed| *revealed != view),
            view,
            hash: hash_of(&state),
            rules_change: None,
            sentences: Vec::new(),
        };
        Step { position: self, state, record }
    }

    pub(crate) fn erased(&self) -> &dyn ErasedState {
        &*self.0.erased
    }

    pub fn rules(&self) -> Rules {
        self.0.constants.rules
    }

    pub fn scene(&self) -> &Json {
        &self.0.constants.scene
    }

    pub fn entrants(&self) -> &[Entrant] {
        &self.0.constants.entrants
    }

    /// The seats that humans took, whether or not they have resigned since.
    pub fn humans(&self) -> impl Iterator<Item = Seat> {
        self.0.constants.humans()
    }

    pub fn turns_played(&self) -> u32 {
        self.0.turns_played
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.0.status {
            Status::Waiting(_) | Status::OnClock(_) => None,
            Status::Over(outcome) => Some(outcome),
        }
    }

    /// The game's own deadline for the next turn.
    pub fn turn_time(&self) -> Duration {
        self.0.turn_time
    }

    /// How long each seat may think, in seat order. Empty if the seats have no clocks.
    pub fn time_left_ms(&self) -> &[u64] {
        &self.0.time_left_ms
    }

    /// The seat whose last move can be taken back, as far as the rules go.
    pub fn undoable_by(&self) -> Option<Seat> {
        self.undo_target().map(|point| point.seat)
    }

    pub(super) fn undo_target(&self) -> Option<&UndoPoint> {
        self.0.undo.as_ref().filter(|_| self.outcome().is_none())
    }

    pub(super) fn uncounted_turns(&self) -> u32 {
        self.0.uncounted_turns
    }

    pub(super) fn older_state(&self) -> Option<&Json> {
        self.0.older_state.as_ref()
    }

    pub(super) fn resigned(&self) -> &[Seat] {
        &self.0.resigned
    }

    pub fn is_on_clock(&self) -> bool {
        matches!(self.0.status, Status::OnClock(_))
    }

    pub fn has_resigned(&self, seat: Seat) -> bool {
        self.0.resigned.contains(&seat)
    }

    /// Whether these resignations leave one side with no rivals. False if the game panics.
    pub fn is_decided_by(&self, resigning: &[Seat]) -> bool {
        let stays = |seat: &Seat| !self.has_resigned(*seat) && !resigning.contains(seat);
        let staying = Vec::from_iter(Seat::all(self.entrants().len()).filter(stays));
        self.call::<_, Fault>(|| Ok(self.0.erased.is_decided(resigning, &staying))).unwrap_or(false)
    }

    /// The humans that the next turn waits for or, on a clock, asks for orders.
    pub fn awaited(&self) -> impl Iterator<Item = Seat> {
        self.0.awaited.iter().copied()
    }

    pub(super) fn seats_to_act(&self) -> impl Iterator<Item = Seat> {
        seats_to_act(&self.0.status, &self.0.constants, &self.0.resigned, &self.0.time_left_ms)
    }

    pub fn view(&self, viewer: Viewer) -> Result<Json, Fault> {
        let viewer = if self.rules().has_one_view() { Viewer::Spectator } else { viewer };
        self.call(|| Ok(self.0.erased.view(viewer)))
    }

    /// What a seat can do in the next turn.
    pub fn choices(&self, seat: Seat) -> Result<Vec<Choice>, Fault> {
        self.call(|| {
            Ok(if self.has_resigned(seat) { Vec::new() } else { self.0.erased.choices(seat) })
        })
    }

    /// Whether `ally` sees the pending orders of `seat`.
    pub fn shares(&self, seat: Seat, ally: Seat) -> Result<bool, Fault> {
        self.call(|| Ok(seat != ally && self.0.erased.shares(seat, ally)))
    }

    /// Checks a seat's orders, and returns them in the form to store.
    pub fn check(&self, seat: Seat, orders: &Json, pending: &[Submission]) -> Result<Json, Error> {
        if self.has_resigned(seat) || pending.iter().any(|each| each.seat == seat && each.resign) {
            return Err(Refusal::new("you have resigned").into());
        }
        self.check_turn_of(seat, orders)?;
        self.call(|| self.0.erased.check(seat, orders, pending))
    }

    /// Whether the orders act at once, as a turn of their own.
    pub fn is_instant(&self, seat: Seat, orders: &Json) -> Result<bool, Error> {
        self.call(|| Ok(self.0.erased.is_instant(seat, orders)?))
    }

    fn check_turn_of(&self, seat: Seat, orders: &Json) -> Result<(), Error> {
        let has_time = self.0.time_left_ms.get(seat.index()) != Some(&0);
        let may_order = has_time && self.rules().takes_orders_out_of_turn
            || self.seats_to_act().any(|each| each == seat)
            || self.is_instant(seat, orders)?;
        let why = if has_time { "it is not your turn" } else { "you have run out of time" };
        if may_order { Ok(()) } else { Err(Refusal::new(why).into()) }
    }

    /// Merges orders sent for `turn` into the open turn. `None` if they are too late or too early.
    pub fn merge(
        &self,
        seat: Seat,
        turn: u32,
        orders: &Json,
        pending: &[Submission],
    ) -> Result<Option<Json>, Error> {
        match (self.0.turns_played + 1).checked_sub(turn) {
            Some(turns_late) if self.is_on_clock() && turn > 0 => {
                let own = pending.iter().find(|each| each.seat == seat);
                let earlier = own.and_then(|own| own.orders.as_ref());
                self.call(|| self.0.erased.merge(Arrival { seat, orders, turns_late, earlier }))
            }
            turns_late => Ok((turns_late == Some(0)).then(|| orders.clone())),
        }
    }

    pub fn preview(
        &self,
        seat: Seat,
        orders: &Json,
        pending: &[Submission],
        with_grid: bool,
    ) -> Result<Packed, Error> {
        self.check_turn_of(seat, orders)?;
        let mut dice = self.dice(&format!("preview {seat}"));
        self.call(|| self.0.erased.preview(seat, orders, pending, with_grid, &mut dice))
    }

    pub fn answer(&self, seat: Seat, question: &Json) -> Result<Json, Error> {
        self.call(|| Ok(self.0.erased.answer(seat, question)?))
    }

    pub(crate) fn resolve_dice(&self) -> Dice {
        self.dice("resolve")
    }

    pub(super) fn dice(&self, purpose: &str) -> Dice {
        Dice::new(&self.0.constants.seed, self.0.turns_played + 1, purpose)
    }
}

fn seats_to_act(
    status: &Status,
    setup: &MatchSetup,
    resigned: &[Seat],
    time_left_ms: &[u64],
) -> impl Iterator<Item = Seat> {
    let seats = match status {
        Status::Waiting(seats) | Status::OnClock(seats) => seats.as_slice(),
        Status::Over(_) => &[],
    };
    let exists = |seat: &Seat| seat.index() < setup.entrants.len();
    let has_time = |seat: &Seat| time_left_ms.get(seat.index()) != Some(&0);
    seats.iter().copied().filter(exists).filter(has_time).filter(|seat| !resigned.contains(seat))
}

pub(super) fn hash_of(state: &Json) -> String {
    hex::encode(Sha256::digest(state.text()))
}

/// Ranks resigned seats last. If anyone had won, the best remaining seats become winners too.
fn demote(standings: &mut [Standing], resigned: &[Seat]) {
    let rank = |each: &Standing| (resigned.contains(&each.seat), each.place);
    standings.sort_by_key(rank);
    let ranks: Vec<_> = standings.iter().map(rank).collect();
    let has_a_winner = standings.iter().any(|each| each.won);
    for (standing, own @ (has_resigned, _)) in standings.iter_mut().zip(&ranks) {
        standing.place = 1 + ranks.partition_point(|other| other < own) as u16;
        standing.won = !has_resigned && (standing.won || has_a_winner && standing.place == 1);
    }
}

impl MatchSetup {
    fn enter<T>(self: &Arc<Self>, turns_played: u32, work: impl FnOnce() -> T) -> T {
        if self.rules.script().is_none() {
            return work();
        }
        Caller { rules: self.rules, setup: Some(self.clone()), turn: turns_played + 1 }.run(work)
    }

    fn humans(&self) -> impl Iterator<Item = Seat> {
        self.entrants.iter().filter(|each| each.by == By::Player).map(|each| each.seat)
    }

    fn all_humans_in(&self, resigned: &[Seat]) -> bool {
        !resigned.is_empty() && self.humans().all(|seat| resigned.contains(&seat))
    }

    fn rank_last(&self, resigned: &[Seat]) -> Vec<Standing> {
        let place = |seat| if resigned.contains(&seat) { 2 } else { 1 };
        let ranked = |each: &Entrant| Standing::new(each.seat, place(each.seat), false);
        let mut standings: Vec<_> = self.entrants.iter().map(ranked).collect();
        standings.sort_by_key(|each| each.place);
        standings
    }
}
