//! Who is ahead, and when the match ends.

use turnpike_engine::{Outcome, Seat, Standing};
use turnpike_protocol::road::{Mode, VehicleStatus};

use crate::{
    course::Course,
    state::{Car, State},
    units::milli,
};

/// How long the others have to finish once the winner has.
pub(crate) const TURNS_AFTER_WINNER: u32 = 15;

/// Smaller is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Finished { at_ms: u32 },
    Driving { behind_mm: i32 },
    Retired,
}

fn rank(course: &Course, car: &Car) -> Rank {
    match car.status {
        VehicleStatus::Finished => Rank::Finished { at_ms: car.progress.lap_ended_ms },
        VehicleStatus::Driving if course.scene.mode == Mode::Race => {
            Rank::Driving { behind_mm: -milli(car.progress.distance(course, car.motion.at)) }
        }
        VehicleStatus::Driving => Rank::Driving { behind_mm: 0 },
        _ => Rank::Retired,
    }
}

/// Equal ranks share a place, so neither seat nor id decides a tie.
fn places(ranks: &[Rank]) -> Vec<u16> {
    let mut sorted = ranks.to_vec();
    sorted.sort_unstable();
    ranks.iter().map(|rank| sorted.partition_point(|other| other < rank) as u16 + 1).collect()
}

/// Each vehicle's place, by id.
pub(crate) fn of_vehicles(course: &Course, state: &State) -> Vec<u16> {
    places(&state.cars.iter().map(|car| rank(course, car)).collect::<Vec<_>>())
}

/// A seat ranks by its best vehicle, and wins only by finishing first.
pub(crate) fn of_seats(course: &Course, state: &State) -> Vec<Standing> {
    let best: Vec<Rank> = (state.cars.chunk_by(|a, b| a.seat == b.seat))
        .filter_map(|team| team.iter().map(|car| rank(course, car)).min())
        .collect();
    let mut standings: Vec<_> = (places(&best).into_iter().zip(best).zip((0..).map(Seat)))
        .map(|((place, rank), seat)| {
            Standing::new(seat, place, place == 1 && matches!(rank, Rank::Finished { .. }))
        })
        .collect();
    standings.sort_by_key(|standing| standing.place);
    standings
}

pub(crate) fn outcome(course: &Course, state: &State) -> Option<Outcome> {
    if state.turns_played < state.last_turn && state.cars.iter().any(Car::is_driving) {
        return None;
    }
    let reason = if state.cars.iter().any(|car| car.status == VehicleStatus::Finished) {
        "finished"
    } else if state.cars.iter().any(Car::is_driving) {
        "max_turns"
    } else {
        Outcome::RESIGNED
    };
    Some(Outcome::new(reason, of_seats(course, state)))
}
