//! Bots. A bot simulates a few seconds of several candidate orders with a ghost, and gives the
//! best. It keeps no state between turns, and knows only its seat's view.

mod brawl;
mod detour;
mod flight;
mod forecast;
mod intercept;
mod manoeuvre;
mod pursuit;
mod race;
mod skill;
mod solver;
mod tactics;
mod traffic;

use turnpike_engine::{Dice, Seat};
use turnpike_road_types::{
    BotLevel, Controls, HazardKind, Mode, Orders, Phase, Rig, Vehicle, VehicleOrders,
    VehicleStatus, View,
};

use self::{
    brawl::Brawler, forecast::Forecaster, manoeuvre::Planner, race::Racer, skill::Skill,
    tactics::Tactics, traffic::Traffic,
};
use crate::{
    car::Motion,
    catalogue::Chassis,
    course::Course,
    ghost::Ghost,
    handling::Handling,
    stance::Stance,
    units::{direction, from_milli, vector},
    wasteland::atlas::Band,
};

pub(crate) fn orders(
    course: &Course,
    view: &View,
    seat: Seat,
    level: BotLevel,
    dice: &mut Dice,
) -> Orders {
    let is_fighting = view.scout.as_ref().is_none_or(|scout| scout.phase == Phase::Fighting);
    let own = view.vehicles.iter().filter(|each| each.seat == seat && is_fighting);
    let order = |vehicle: &Vehicle| {
        let is_fleeing = view.scout.is_some() && flight::is_wise(view, vehicle);
        drive(course, view, vehicle, Skill::of(level, seat), is_fleeing, dice)
    };
    own.filter(|each| each.status == VehicleStatus::Driving).map(order).collect()
}

/// Who drives a car that takes no seat's orders.
#[derive(Clone, Copy)]
pub(crate) enum Autopilot<'a> {
    Pirate(&'a Band),
    Client,
    /// A player's crew, on their own.
    Crew(BotLevel),
}

/// `view` must be that of the vehicle's own team.
pub(crate) fn autopilot(
    course: &Course,
    view: &View,
    vehicle: &Vehicle,
    who: Autopilot,
    dice: &mut Dice,
) -> VehicleOrders {
    let skill = match who {
        Autopilot::Pirate(band) => Skill::of_a_pirate(band),
        Autopilot::Client => Skill::CLIENT,
        Autopilot::Crew(level) => Skill::of(level, vehicle.seat),
    };
    drive(course, view, vehicle, skill, vehicle.is_fleeing, dice)
}

fn drive(
    course: &Course,
    view: &View,
    vehicle: &Vehicle,
    skill: Skill,
    is_fleeing: bool,
    dice: &mut Dice,
) -> VehicleOrders {
    let (skill, handling) = (skill.on(course), handling_of(vehicle));
    let oil = view.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Oil);
    let slicks: Vec<_> = oil.map(|slick| vector([slick.x, slick.y])).collect();
    let start =
        Ghost::new(course, &slicks, &handling, (motion_of(vehicle), stance_of(course, vehicle)));
    let traffic = Traffic::around(course, view, vehicle.id, &start);
    let tactics = Tactics::around(course, view, vehicle);
    let brawler = || Brawler::new(start, &traffic, &tactics, skill, view);
    let best = match course.scene.mode {
        _ if vehicle.righting_ms.is_some_and(|ms| ms > 0) => Controls::default(),
        _ if is_fleeing => {
            brawler().fleeing_to(flight::exit(course, view, vehicle)).best_order(dice)
        }
        Mode::Arena | Mode::Scout => brawler().best_order(dice),
        _ if course.is_circuit() && !needs_a_manoeuvre(&start, &traffic) => {
            let cover = skill.defends.then(|| lane_to_cover(view, vehicle, &start)).flatten();
            let seconds = race::horizon(&start, &skill);
            let forecaster = Forecaster { start, traffic: &traffic, skill, seconds, cover };
            let (best, _) = Racer { forecaster, tactics: &tactics }.best_order();
            skill.add_mistake(best, vehicle.controls.unwrap_or_default(), dice)
        }
        _ => Planner { course, start, traffic: &traffic, skill }.best_order(dice),
    };
    let controls = Controls::new(rounded(best.steer), rounded(best.throttle));
    VehicleOrders::new(vehicle.id, controls)
        .with_guns(tactics.targets(start, controls, skill, dice))
}

/// For the fastest-lap search: the order that a hard bot would give a lone car if it left almost no
/// wall margin, and the metres that it expects to gain in five seconds.
#[cfg(test)]
pub(crate) fn appraise(course: &Course, view: &View, may_slide: bool) -> (Controls, f32) {
    let (vehicle, mut skill) = (&view.vehicles[0], Skill::of(BotLevel::Hard, Seat(0)));
    (skill.wall_margin, skill.rounds) = (0.15, &[2, 1, 1, 1]);
    skill.slide_max = if may_slide { 1.0 } else { 0.07 };
    let handling = handling_of(vehicle);
    let start =
        Ghost::new(course, &[], &handling, (motion_of(vehicle), stance_of(course, vehicle)));
    let traffic = Traffic::around(course, view, vehicle.id, &start);
    let seconds = forecast::SECONDS_MAX;
    let forecaster = Forecaster { start, traffic: &traffic, skill, seconds, cover: None };
    Racer { forecaster, tactics: &Tactics::around(course, view, vehicle) }.best_order()
}

/// Whether the car is facing the wrong way, or is crawling and cannot simply drive on.
fn needs_a_manoeuvre(start: &Ghost, traffic: &Traffic) -> bool {
    let (facing, speed) = (start.motion.heading.dot(start.tangent()), start.speed_along());
    facing < 0.0
        || speed < 5.0 && (facing < 0.85 || start.clearance() < 0.5 || traffic.is_blocking(start))
}

/// The lane of the nearest rival who is close behind, and is not dropping back.
fn lane_to_cover(view: &View, own: &Vehicle, start: &Ghost) -> Option<f32> {
    const BEHIND: std::ops::Range<f32> = 5.0..20.0;
    let (line, here) = (&start.course.line, start.motion);
    let is_a_rival = |it: &&Vehicle| it.team != own.team && it.status == VehicleStatus::Driving;
    let rivals = view.vehicles.iter().filter(is_a_rival);
    let chasing = rivals.map(motion_of).filter(|rival| {
        rival.at.distance(here.at) < BEHIND.end
            && rival.velocity.length() > here.velocity.length().max(8.0) - 1.0
    });
    let spots = chasing.map(|rival| line.follow(start.spot.index, rival.at));
    let behind = spots.map(|spot| (line.gap(spot.along, start.spot.along), spot.across));
    let nearest = behind.filter(|(gap, _)| BEHIND.contains(gap)).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, lane)| lane)
}

fn motion_of(vehicle: &Vehicle) -> Motion {
    Motion {
        at: vector([vehicle.x, vehicle.y]),
        heading: direction(from_milli(vehicle.yaw)),
        velocity: vector(vehicle.velocity),
        spin: from_milli(vehicle.yaw_rate),
        stalled_s: vehicle.stalled_ms.unwrap_or(0) as f32 / 1000.0,
    }
}

fn stance_of(course: &Course, vehicle: &Vehicle) -> Stance {
    /// Angles in a view are rounded, so a smaller tip than this, in radians, is none.
    const TIP_MIN: f32 = 0.01;
    let Some(z) = vehicle.z.map(from_milli) else { return Stance::default() };
    let of = |value: Option<i32>| from_milli(value.unwrap_or(0));
    let grounded = course.stance_of(&motion_of(vehicle));
    let mut stance = Stance {
        z,
        // Rounding must not sink a car into the low cover that it stands on.
        lift: (z - grounded.z + 0.01).max(0.0),
        climb: of(vehicle.climb),
        pitch: of(vehicle.pitch),
        tip_rate: of(vehicle.roll_rate),
        righted_s: Chassis::named(&vehicle.chassis).righting_s
            - vehicle.righting_ms.unwrap_or(0) as f32 / 1000.0,
        ..grounded
    };
    if vehicle.in_air {
        // Long enough for its landing to count.
        (stance.load, stance.air_s) = (0.0, 1.0);
    }
    match of(vehicle.roll) - grounded.lean {
        _ if vehicle.in_air && vehicle.roll_rate.is_none() => stance.lean = of(vehicle.roll),
        tip if tip.abs() > TIP_MIN => stance.set_tip(tip),
        _ => {}
    }
    stance
}

fn handling_of(own: &Vehicle) -> Handling {
    let mut rig: Rig = Chassis::named(&own.chassis).stock();
    rig.engine = own.engine.unwrap_or(rig.engine);
    rig.tuning = own.tuning;
    rig.flats = own.damage.as_ref().map(|damage| damage.flats.clone()).unwrap_or_default();
    Handling::of(&rig)
}

/// Three decimals are enough, and keep a replay short.
fn rounded(value: f32) -> f32 {
    from_milli(crate::units::milli(value.clamp(-1.0, 1.0)))
}
