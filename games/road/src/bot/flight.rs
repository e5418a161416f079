//! When a bot runs from a scout's fight, and which way.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use turnpike_road_types::{Vehicle, VehicleStatus, View};

use super::motion_of;
use crate::{
    catalogue::{Chassis, Weapon},
    course::Course,
    units::{direction, vector},
};

const DIRECTIONS: u8 = 24;
/// The goal is this many metres past the edge, so that the bot crosses it at speed.
const BEYOND: f32 = 100.0;
/// In metres of extra distance: for heading straight at a foe, and for each m/s of speed given up.
const FOE_COST: f32 = 220.0;
const TURNING_COST: f32 = 7.0;
/// A bot in a player's seat runs with less than this share of its hull.
const HULL_SHARE_MIN: f32 = 0.75;

fn foes<'a>(view: &'a View, own: &Vehicle) -> impl Iterator<Item = &'a Vehicle> + Clone {
    let is_a_threat = |it: &&Vehicle| {
        it.team != own.team && it.status == VehicleStatus::Driving && !it.is_fleeing
    };
    view.vehicles.iter().filter(is_a_threat)
}

/// A bot that stands in for a player saves the car while it still can. One in a seat of its own has
/// nothing to lose, and would leave the squad to the pirates whom it has drawn.
pub(super) fn is_wise(view: &View, own: &Vehicle) -> bool {
    let mut guns = own.guns.iter().flatten();
    let is_armed = guns.any(|gun| {
        !gun.broken && gun.ammo > 0 && !Weapon::named(&gun.armament.weapon).is_dropper()
    });
    let hull_min = HULL_SHARE_MIN * f32::from(Chassis::named(&own.chassis).hull);
    let mut hauls = view.scout.iter().flat_map(|scout| &scout.hauls);
    let stands_in = hauls.any(|haul| haul.seat == own.seat && !haul.is_bot);
    (!is_armed || stands_in && own.hull.is_some_and(|hull| f32::from(hull) < hull_min))
        && foes(view, own).next().is_some()
}

pub(super) fn exit(course: &Course, view: &View, own: &Vehicle) -> Vector {
    let car = motion_of(own);
    let cost = |exit: &Vector| {
        let (way, metres) = (exit - car.at).normalize_and_length();
        let towards =
            |foe: &Vehicle| way.dot((vector([foe.x, foe.y]) - car.at).normalize_or_zero());
        let nearest_foe = foes(view, own).map(towards).fold(0.0, f32::max);
        metres + FOE_COST * nearest_foe * nearest_foe
            - TURNING_COST * way.dot(car.velocity + 3.0 * car.heading)
    };
    let exit = |nth| {
        direction(TAU * f32::from(nth) / f32::from(DIRECTIONS)) * (course.arena_radius + BEYOND)
    };
    (0..DIRECTIONS).map(exit).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}
