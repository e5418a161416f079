//! When pirates break, and whether they then run or surrender.

use turnpike_engine::{Dice, TICKS};
use turnpike_road_types::{Event, VehicleId, VehicleStatus};

use super::{Role, Trip};
use crate::{
    catalogue::Weapon,
    state::{Car, State},
    wasteland::atlas::Band,
};

/// A pirate may break with less than this percentage of the hull.
const HULL_PERCENT: u16 = 45;
/// A pirate with no more than this much engine, or with two flat tyres, cannot run.
const CRIPPLED_ENGINE: u8 = 35;
/// A running pirate who is this near to the squad, in metres, surrenders at this percentage a turn.
const CORNERED_WITHIN: f32 = 35.0;
const CORNERED_CHANCE: u32 = 20;
/// A running pirate has got away when the whole squad is further off than this, in metres.
const GONE_FROM: f32 = 110.0;

/// Runs at the end of each turn of a fight.
pub(super) fn test_nerves(
    band: &Band,
    state: &mut State,
    trip: &Trip,
    events: &mut Vec<Event>,
    dice: &mut Dice,
) {
    let pirates = || state.cars().filter(|(_, car)| car.is_a_pirate());
    let fighting = || {
        pirates()
            .filter(|(_, car)| car.is_driving() && !car.is_fleeing)
            .filter_map(|(_, car)| car.npc.as_ref())
    };
    let is_routed = fighting().all(|npc| npc.role != Role::Leader)
        && 2 * fighting().map(|npc| npc.rating).sum::<u32>() < trip.pirate_rating;
    let squad = Vec::from_iter(
        state
            .cars
            .iter()
            .filter(|car| car.npc.is_none() && car.is_driving())
            .map(|car| car.motion.at),
    );
    let driving = Vec::from_iter(pirates().filter(|(_, car)| car.is_driving()).map(|(id, _)| id));
    for vehicle in driving {
        let car = &state[vehicle];
        let nearest = squad.iter().map(|at| at.distance(car.motion.at)).fold(f32::MAX, f32::min);
        let is_chief =
            trip.has_chief && car.npc.as_ref().is_some_and(|npc| npc.role == Role::Leader);
        let is_shaken = is_routed || car.rig.hull * 100 < car.chassis().hull * HULL_PERCENT;
        let is_crippled = car.rig.engine <= CRIPPLED_ENGINE || car.rig.flats.len() >= 2;
        // Half of what it lacks in nerve is its chance to break in each turn.
        let breaks = !car.is_fleeing
            && (!can_shoot(car) && !band.rams
                || !is_chief && is_shaken && dice.below(200) >= 100 + band.nerve);
        if (breaks || car.is_fleeing) && (is_crippled || is_chief)
            || car.is_fleeing && nearest < CORNERED_WITHIN && dice.below(100) < CORNERED_CHANCE
        {
            take_out(state, vehicle, VehicleStatus::Surrendered, events);
        } else if car.is_fleeing && nearest > GONE_FROM {
            take_out(state, vehicle, VehicleStatus::Escaped, events);
        } else if breaks {
            state[vehicle].is_fleeing = true;
            events.push(Event::Flees { tick: TICKS - 1, vehicle });
        }
    }
}

fn can_shoot(car: &Car) -> bool {
    let mut guns = car.rig.guns.iter().zip(&car.triggers);
    guns.any(|(gun, trigger)| {
        !gun.broken && trigger.ammo > 0 && !Weapon::named(&gun.weapon).is_dropper()
    })
}

/// Takes a car out of the fight as a turn ends.
pub(super) fn take_out(
    state: &mut State,
    vehicle: VehicleId,
    status: VehicleStatus,
    events: &mut Vec<Event>,
) {
    let car = &mut state[vehicle];
    (car.status, car.burning) = (status, 0);
    let by = car.last_hurt_by.filter(|_| status == VehicleStatus::Surrendered);
    events.push(Event::Out { tick: TICKS - 1, vehicle, status, by });
}
