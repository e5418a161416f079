//! Plays a match to its end, with the checks that can run during play.

use turnpike_protocol::replay::Submission;

use super::Failure;
use crate::{
    By, Dice, Seat, Status, Viewer,
    game::DEFAULT_TURNS_MAX,
    host::{Fault, MISSES_FOR_A_STAND_IN, Position, Step},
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
    RunOutOfTime,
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
            Self::RunOutOfTime => "when players run out of time, ",
        }
    }

    /// Adds a step for each turn to the first, even if a later one fails.
    pub(super) fn play(
        self,
        steps: &mut Vec<Step>,
        seed: &str,
        usual_length: usize,
    ) -> Result<(), Failure> {
        let (mut position, mut dice) = (steps[0].position.clone(), Dice::new(seed, 0, "habits"));
        let last_turn = |seat| match self {
            Self::AllResign => Some(2 + dice.below(usual_length as u32)),
            Self::OneResignsAtOnce => (seat == Seat(0)).then_some(1),
            _ => None,
        };
        let last_turns: Vec<_> = position.humans().map(last_turn).collect();
        let mut idle_turns = 0;
        while position.outcome().is_none()
            && idle_turns < IDLE_TURNS_MAX
            && position.turns_played() < DEFAULT_TURNS_MAX
        {
            let turn = position.turns_played() + 1;
            let (leaving, mut present): (Vec<_>, Vec<_>) = (position.humans())
                .filter(|&seat| !position.has_resigned(seat))
                .partition(|seat| last_turns[seat.index()].is_some_and(|last| last <= turn));
            present.retain(|_| turn > MISSES_FOR_A_STAND_IN && dice.below(4) > 0);
            let step = match position.undoable_by().filter(|_| dice.below(4) == 0) {
                Some(seat) => position
                    .resolve(vec![Submission::undo(seat)])
                    .map_err(|fault| fault.to_string()),
                None => play_turn(
                    &position,
                    &present,
                    leaving,
                    &self.thinking_ms(&position, &present, &mut dice),
                ),
            };
            let step = step.map_err(|cause| (turn, cause))?;
            let is_idle = steps.last().is_some_and(|last| last.game_state() == step.game_state());
            (position, idle_turns) =
                (step.position.clone(), if is_idle { idle_turns + 1 } else { 0 });
            steps.push(step);
        }
        check_ending(&position).map_err(|cause| (position.turns_played(), cause.into()))
    }

    /// Players take up to a tenth of their time. In one scenario, missing a turn takes all of it.
    fn thinking_ms(self, position: &Position, present: &[Seat], dice: &mut Dice) -> Vec<u64> {
        let of_seat = |(seat, &left_ms): (Seat, &u64)| match self {
            Self::RunOutOfTime
                if position.turns_played() > MISSES_FOR_A_STAND_IN && !present.contains(&seat) =>
            {
                left_ms
            }
            _ => left_ms * u64::from(dice.below(100)) / 1000,
        };
        Seat::all(position.entrants().len()).zip(position.time_left_ms()).map(of_seat).collect()
    }
}

fn play_turn(
    position: &Position,
    present: &[Seat],
    leaving: Vec<Seat>,
    thinking_ms: &[u64],
) -> Result<Step, String> {
    if let Status::Waiting(seats) | Status::OnClock(seats) =
        position.enter(|| position.erased().status())
        && let Some(seat) = seats.iter().find(|seat| seat.index() >= position.entrants().len())
    {
        return Err(format!("it waits for seat {seat}, which does not exist"));
    }
    let resignations: Vec<_> = leaving.into_iter().map(Submission::resignation).collect();
    let (mut orders, faults) = position.ask_bots(present, resignations.clone());
    if let Some(fault) = faults.first() {
        return Err(fault.to_string());
    }
    if position.ask_bots(present, resignations).0 != orders {
        return Err("a bot gives other orders when it is asked again".into());
    }
    // Only a player's own move can be taken back.
    let is_own = |each: &&mut Submission| position.rules().has_undo && present.contains(&each.seat);
    orders.iter_mut().filter(is_own).for_each(|each| each.by = By::Player);
    let step = position.resolve_timed(orders, thinking_ms).map_err(|fault| fault.to_string())?;
    check_one_view(&step)?;
    let events = step.record.report.events_for(Viewer::Revealed);
    match events.iter().find(|event| !tree(event)["kind"].is_string()) {
        Some(event) => Err(format!("the event {event:?} is not an object with a `kind`")),
        None => Ok(step),
    }
}

fn check_one_view(Step { position, record, .. }: &Step) -> Result<(), &'static str> {
    let mut viewers = Viewer::all(position.entrants().len());
    let differs = |viewer| {
        position.call::<_, Fault>(|| Ok(position.erased().view(viewer))).as_ref()
            != Ok(record.spectator_view())
    };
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
