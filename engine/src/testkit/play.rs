//! Plays a match to its end, with the checks that can run during play.

use turnpike_protocol::replay::Submission;

use super::Failure;
use crate::{
    By, Dice, Seat, Status, Viewer,
    game::DEFAULT_TURNS_MAX,
    host::{MISSES_FOR_A_STAND_IN, Position, Step},
    secret::tree,
};

/// A match whose state is unchanged for this many turns counts as stuck.
const IDLE_TURNS_MAX: usize = 100;

/// Who plays. Simulated players use the game's bot, and miss two turns and then a quarter of the rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scenario {
    Bots,
    OneResignsAtOnce,
    AllResign,
}

impl Scenario {
    pub(super) fn by(self) -> By {
        if self == Self::Bots { By::Bot } else { By::Player }
    }

    pub(super) fn preface(self) -> &'static str {
        match self {
            Self::Bots => "",
            Self::OneResignsAtOnce => "when seat 0 resigns and the rest miss turns, ",
            Self::AllResign => "when players miss turns and resign, ",
        }
    }

    pub(super) fn play(
        self,
        first: Step,
        seed: &str,
        usual_length: usize,
    ) -> Result<Vec<Step>, Failure> {
        let (mut position, mut dice) = (first.position.clone(), Dice::new(seed, 0, "habits"));
        let last_turn = |seat| match self {
            Self::AllResign => Some(2 + dice.below(usual_length as u32)),
            _ => (seat == Seat(0)).then_some(1),
        };
        let last_turns: Vec<_> = position.humans().map(last_turn).collect();
        let (mut steps, mut idle_turns) = (vec![first], 0);
        while position.outcome().is_none() && idle_turns < IDLE_TURNS_MAX {
            let turn = position.turns_played() + 1;
            let (leaving, mut present): (Vec<_>, Vec<_>) =
                position.humans().partition(|seat| last_turns[seat.index()] == Some(turn));
            present.retain(|_| turn > MISSES_FOR_A_STAND_IN && dice.below(4) > 0);
            let step = play_turn(&position, &present, leaving).map_err(|cause| (turn, cause))?;
            let is_idle = steps.last().is_some_and(|last| last.game_state() == step.game_state());
            (position, idle_turns) =
                (step.position.clone(), if is_idle { idle_turns + 1 } else { 0 });
            steps.push(step);
        }
        check_ending(&position).map_err(|cause| (position.turns_played(), cause.into()))?;
        Ok(steps)
    }
}

fn play_turn(position: &Position, present: &[Seat], leaving: Vec<Seat>) -> Result<Step, String> {
    if let Status::Waiting(seats) | Status::OnClock(seats) = position.erased().status()
        && let Some(seat) = seats.iter().find(|seat| seat.index() >= position.entrants().len())
    {
        return Err(format!("it waits for seat {seat}, which does not exist"));
    }
    let resignations: Vec<_> = leaving.into_iter().map(Submission::resignation).collect();
    let (orders, faults) = position.ask_bots(present, resignations.clone());
    if let Some(fault) = faults.first() {
        return Err(fault.to_string());
    }
    if position.ask_bots(present, resignations).0 != orders {
        return Err("a bot gives other orders when it is asked again".into());
    }
    let step = position.resolve(orders).map_err(|fault| fault.to_string())?;
    check_one_view(&step)?;
    let events = step.record.report.events_for(Viewer::Revealed);
    match events.iter().find(|event| !tree(event)["kind"].is_string()) {
        Some(event) => Err(format!("the event {event:?} is not an object with a `kind`")),
        None => Ok(step),
    }
}

fn check_one_view(Step { position, record, .. }: &Step) -> Result<(), &'static str> {
    let mut viewers =
        Seat::all(position.entrants().len()).map(Viewer::Seat).chain([Viewer::Revealed]);
    let differs = |viewer| position.erased().view(viewer) != *record.spectator_view();
    match position.rules().has_one_view() && viewers.any(differs) {
        true => Err("`HAS_ONE_VIEW` is true, but the views differ"),
        false => Ok(()),
    }
}

fn check_ending(position: &Position) -> Result<(), &'static str> {
    let ran_out = position.turns_played() == DEFAULT_TURNS_MAX;
    let outcome = position.outcome().filter(|_| !ran_out).ok_or(
        "the match does not end. `resolve` must move on when a seat gives no orders, and `bot` must \
         give those that lead to an end",
    )?;
    let mut ranked: Vec<_> = outcome.standings.iter().map(|each| each.seat).collect();
    ranked.sort();
    match ranked.into_iter().eq(Seat::all(position.entrants().len())) {
        true => Ok(()),
        false => Err("the outcome does not rank each seat once"),
    }
}
