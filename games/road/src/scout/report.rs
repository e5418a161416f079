//! How a scout stands, for its view, and how it has ended.

use turnpike_engine::{Outcome, Seat, Standing};
use turnpike_protocol::words::spelled;
use turnpike_road_types::{
    self as road, Phase, Scout, VehicleStatus,
    words::{dollars, listed},
};

use super::{FIGHTS_MAX, Participant, Trip, town};
use crate::{course::Course, state::State};

pub(crate) fn view(course: &Course, state: &State, trip: &Trip) -> Scout {
    let haul = |(seat, participant): (Seat, &Participant)| {
        let spare_drivers = trip.spare_drivers(state, seat);
        let is_choosing = trip.phase == Phase::Choosing
            && trip.cars_of(state, seat).any(|(car, _)| car.is_driving());
        road::Haul {
            seat,
            is_bot: participant.is_bot,
            money: participant.haul.money,
            parts: participant.haul.parts.clone(),
            cars: participant.haul.cars.iter().map(|rig| rig.chassis.clone()).collect(),
            spare_drivers,
            outlook: if is_choosing {
                outlook(trip, participant, spare_drivers)
            } else {
                Vec::new()
            },
        }
    };
    Scout {
        phase: trip.phase,
        fight: trip.fight,
        fights_max: trip.fights_max(),
        band: town(course).band.name.clone(),
        squad_rating: trip.squad_rating,
        pirate_rating: trip.pirate_rating,
        hauls: (0..).map(Seat).zip(&trip.participants).map(haul).collect(),
        report: trip.report.clone(),
    }
}

fn outlook(
    trip: &Trip,
    Participant { haul, .. }: &Participant,
    spare_drivers: usize,
) -> Vec<String> {
    let cars = haul.cars.iter().map(|rig| format!("a captured {}", rig.chassis));
    let all = [dollars(haul.money)].into_iter().chain(haul.parts.iter().map(spelled)).chain(cars);
    let mut sentences =
        vec![format!("Your haul so far: {}.", listed(&Vec::from_iter(all)).unwrap_or_default())];
    if haul.cars.len() > spare_drivers {
        sentences.push(format!(
            "Each captured car needs a spare driver from your gang, and you have {spare_drivers}. The others will be stripped."
        ));
    }
    let next = match trip.fight + 1 == FIGHTS_MAX && !trip.briefing.hunts {
        true => format!("{} leads the next pirates, who are much stronger", trip.briefing.chief),
        false => "The next pirates are stronger".into(),
    };
    sentences.push(format!("{next}, and will surround you. You get no repairs or ammunition."));
    sentences.push(
        "If you lose your last car, you lose your haul. If you run, you lose any captured cars."
            .into(),
    );
    sentences
}

/// A seat has won if it went home after a win.
pub(crate) fn standings(state: &State, trip: &Trip) -> Vec<Standing> {
    let standing = |seat| {
        let has = |status| trip.cars_of(state, seat).any(|(car, _)| car.status == status);
        let won = has(VehicleStatus::Home) && !trip.participants[seat.index()].has_bolted;
        Standing::new(seat, if won { 1 } else { 2 }, won)
    };
    let mut standings = Vec::from_iter(Seat::all(trip.participants.len()).map(standing));
    standings.sort_by_key(|standing| standing.place);
    standings
}

pub(crate) fn outcome(state: &State, trip: &Trip) -> Option<Outcome> {
    let any = |status| state.cars.iter().any(|car| car.npc.is_none() && car.status == status);
    let reason = match any(VehicleStatus::Home) {
        _ if trip.phase != Phase::Over => return None,
        true if trip.briefing.is_ambush => "road_clear",
        true => "went_home",
        false if any(VehicleStatus::Escaped) => "escaped",
        false => "defeated",
    };
    Some(Outcome::new(reason, standings(state, trip)))
}
