//! Who is ahead, and when the match ends.

use std::{cmp::Reverse, collections::BTreeMap};

use turnpike_engine::{Outcome, Seat, Standing};
use turnpike_road_types::{Mode, VehicleStatus};

use crate::{
    course::Course,
    scout,
    state::{Car, State},
    units::milli,
};

/// How long the others have to finish once the winner has.
pub(crate) const TURNS_AFTER_WINNER: u32 = 15;
/// An arena ends after this long without a blow between rivals, and a deathrace after this long
/// without a checkpoint, or the time that a crawl to the next one takes if that is more.
pub(crate) const LULL_TURNS: u32 = 40;
/// A car outside the arena for more turns than this has fled. It allows a U-turn, but not hiding.
pub(crate) const TURNS_OUTSIDE_MAX: u32 = 10;
/// In m/s.
const CRAWL: f32 = 4.0;

/// Smaller is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Finished {
        at_ms: u32,
    },
    Racing {
        ahead_mm: Reverse<i32>,
    },
    /// Both figures are totals for the car's team.
    Fighting {
        vehicles: Reverse<u32>,
        points: Reverse<u32>,
    },
    Beaten {
        at: Reverse<u32>,
    },
    Retired,
}

fn is_outside(course: &Course, car: &Car) -> bool {
    course.scene.mode == Mode::Arena && car.motion.at.length() >= course.arena_radius
}

pub(crate) fn count_turns_outside(course: &Course, state: &mut State) {
    for car in state.cars.iter_mut().filter(|car| car.is_driving() && is_outside(course, car)) {
        *car.turns_outside.get_or_insert(0) += 1;
    }
}

fn ranks(course: &Course, state: &State) -> Vec<Rank> {
    let mode = course.scene.mode;
    let mut strengths: BTreeMap<u16, (u32, u32)> = BTreeMap::new();
    let has_fled =
        |car: &Car| is_outside(course, car) || car.turns_outside > Some(TURNS_OUTSIDE_MAX);
    let is_present = |car: &Car| !car.is_driving() || !has_fled(car);
    for car in state.cars.iter().filter(|car| mode == Mode::Arena && is_present(car)) {
        let (vehicles, points) = strengths.entry(car.team).or_default();
        *vehicles += u32::from(car.is_driving());
        *points += car.points;
    }
    let rank = |car: &Car| match (car.status, car.beaten_at) {
        (VehicleStatus::Finished, _) => Rank::Finished { at_ms: car.progress.lap_ended_ms },
        (VehicleStatus::Driving, _) if mode.is_a_race() => {
            Rank::Racing { ahead_mm: Reverse(milli(car.progress.distance(course, car.motion.at))) }
        }
        (VehicleStatus::Driving, _) => {
            let (vehicles, points) = strengths.get(&car.team).copied().unwrap_or_default();
            Rank::Fighting { vehicles: Reverse(vehicles), points: Reverse(points) }
        }
        (_, Some(at)) => Rank::Beaten { at: Reverse(at) },
        _ => Rank::Retired,
    };
    state.cars.iter().map(rank).collect()
}

/// Equal ranks share a place, so neither seat nor id decides a tie.
fn place(rank: Rank, sorted: &[Rank]) -> u16 {
    sorted.partition_point(|other| *other < rank) as u16 + 1
}

fn sorted(ranks: impl IntoIterator<Item = Rank>) -> Vec<Rank> {
    let mut ranks: Vec<_> = ranks.into_iter().collect();
    ranks.sort_unstable();
    ranks
}

/// Each vehicle's place, by id.
pub(crate) fn of_vehicles(course: &Course, state: &State) -> Vec<u16> {
    if state.trip.is_some() {
        return state.cars.iter().map(|car| car.team + 1).collect();
    }
    let ranks = ranks(course, state);
    let sorted = sorted(ranks.iter().copied());
    ranks.into_iter().map(|rank| place(rank, &sorted)).collect()
}

/// A team ranks by its best vehicle. A seat that resigned ranks last, whatever its team does.
/// A team wins by finishing first, or, if `survival_wins`, by being alone in first place.
pub(crate) fn of_seats(course: &Course, state: &State, survival_wins: bool) -> Vec<Standing> {
    if let Some(trip) = &state.trip {
        return scout::standings(state, trip);
    }
    let mut teams: BTreeMap<u16, Rank> = BTreeMap::new();
    for (car, rank) in state.cars.iter().zip(ranks(course, state)) {
        teams.entry(car.team).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    let sorted = sorted(teams.values().copied());
    let is_clear = survival_wins && sorted.get(1).is_some_and(|second| *second != sorted[0]);
    let standing = |own: &[Car]| {
        let has = |status| own.iter().any(|car| car.status == status);
        let resigned = has(VehicleStatus::Retired) && !has(VehicleStatus::Finished);
        let rank = if resigned { Rank::Retired } else { teams[&own[0].team] };
        let place = place(rank, &sorted);
        let won = place == 1 && (is_clear || matches!(rank, Rank::Finished { .. }));
        Standing::new(own[0].seat, place, won)
    };
    let mut standings: Vec<_> =
        state.cars.chunk_by(|a, b| a.seat == b.seat).map(standing).collect();
    standings.sort_by_key(|standing| standing.place);
    standings
}

/// The turn at which the match will end, unless a lull is broken or someone finishes first.
pub(crate) fn last_turn(course: &Course, state: &State) -> u32 {
    let between_checkpoints = course.line.length() / course.scene.checkpoints.len().max(1) as f32;
    let lull = match course.scene.mode {
        Mode::Arena | Mode::Scout => LULL_TURNS,
        Mode::Deathrace => LULL_TURNS.max((between_checkpoints / CRAWL) as u32),
        _ => return state.last_turn,
    };
    state.last_turn.min(state.last_stir + lull)
}

fn are_allies<'a>(mut cars: impl Iterator<Item = &'a Car>) -> bool {
    cars.next().is_none_or(|first| cars.all(|other| other.team == first.team))
}

/// Whether these resignations leave one team driving. After a finish, the rest race on for places.
pub(crate) fn is_decided(course: &Course, state: &State, resigning: &[Seat]) -> bool {
    let driving = || state.cars.iter().filter(|car| car.is_driving());
    let staying = || driving().filter(|car| !resigning.contains(&car.seat));
    !matches!(course.scene.mode, Mode::Practice | Mode::Scout)
        && state.cars.iter().all(|car| car.status != VehicleStatus::Finished)
        && staying().next().is_some()
        && are_allies(staying())
        && !are_allies(driving())
}

pub(crate) fn outcome(course: &Course, state: &State) -> Option<Outcome> {
    if let Some(trip) = &state.trip {
        return scout::outcome(state, trip);
    }
    let mode = course.scene.mode;
    let any = |status| state.cars.iter().any(|car| car.status == status);
    let is_a_fight =
        matches!(mode, Mode::Deathrace | Mode::Arena) && !are_allies(state.cars.iter());
    let is_in_time = state.turns_played < last_turn(course, state);
    let is_one_side_left = are_allies(state.cars.iter().filter(|car| car.is_driving()));
    let reason = match (any(VehicleStatus::Finished), any(VehicleStatus::Driving)) {
        (false, false) if state.cars.iter().all(|car| car.beaten_at.is_none()) => Outcome::RESIGNED,
        (false, _) if is_a_fight && is_one_side_left => "last_standing",
        (_, true) if is_in_time => return None,
        (true, _) => "finished",
        (false, false) => "all_out",
        (false, true) if state.turns_played < state.last_turn => "stalemate",
        (false, true) => "max_turns",
    };
    let survival_wins = reason == "last_standing" || mode == Mode::Arena;
    Some(Outcome::new(reason, of_seats(course, state, survival_wins)))
}
