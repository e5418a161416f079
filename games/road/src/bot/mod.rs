//! A bot drives ghosts: it imagines a few seconds after each of some orders, and gives the best.
//! It keeps nothing between turns, and knows only its seat's view.

mod brawl;
mod plan;
mod tactics;
mod traffic;

use turnpike_engine::{Dice, Seat};
use turnpike_protocol::road::{
    BotLevel, Controls, HazardKind, Mode, Orders, Rig, Vehicle, VehicleOrders, VehicleStatus, View,
};

use self::{brawl::Brawler, plan::Planner, tactics::Tactics, traffic::Traffic};
use crate::{
    car::Motion,
    catalogue::Chassis,
    course::Course,
    ghost::Ghost,
    handling::Handling,
    units::{direction, from_milli, vector},
};

/// What sets the three strengths apart. They have the same cars and the same crews.
#[derive(Clone, Copy)]
struct Skill {
    /// The share of a corner's limit at which it takes it.
    pace: f32,
    throttle_max: f32,
    /// How many times it halves its search about the best order so far.
    refinements: u32,
    /// How far the wheel may end up from where it meant it.
    wobble: f32,
    /// How far off its judgement of a manoeuvre in an arena may be, in points of damage.
    muddle: f32,
    /// In percent: how often it thinks to aim each gun.
    attention: u32,
}

impl Skill {
    const EASY: Self = Self {
        pace: 0.67,
        throttle_max: 0.6,
        refinements: 1,
        wobble: 0.03,
        muddle: 7.0,
        attention: 55,
    };
    const MEDIUM: Self = Self {
        pace: 0.75,
        throttle_max: 0.8,
        refinements: 2,
        wobble: 0.01,
        muddle: 3.0,
        attention: 85,
    };
    const HARD: Self = Self {
        pace: 0.88,
        throttle_max: 1.0,
        refinements: 3,
        wobble: 0.0,
        muddle: 0.3,
        attention: 100,
    };

    fn of(level: BotLevel, seat: Seat) -> Self {
        match level {
            BotLevel::Easy => Self::EASY,
            BotLevel::Hard => Self::HARD,
            BotLevel::Mixed => [Self::EASY, Self::MEDIUM, Self::HARD][seat.index() % 3],
            _ => Self::MEDIUM,
        }
    }
}

pub(crate) fn orders(
    course: &Course,
    view: &View,
    seat: Seat,
    level: BotLevel,
    dice: &mut Dice,
) -> Orders {
    let (skill, mode) = (Skill::of(level, seat), course.scene.mode);
    let oil = view.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Oil);
    let slicks: Vec<_> = oil.map(|slick| vector([slick.x, slick.y])).collect();
    let own = view.vehicles.iter().filter(|each| each.seat == seat);
    own.filter(|each| each.status == VehicleStatus::Driving)
        .map(|vehicle| {
            let handling = handling_of(vehicle);
            let start = Ghost::new(course, &slicks, &handling, motion_of(vehicle));
            let traffic = Traffic::around(course, view, vehicle.id, &start);
            let tactics = Tactics::around(course, view, vehicle);
            let best = match mode {
                Mode::Arena => {
                    Brawler { start, traffic: &traffic, tactics: &tactics, skill }.best_order(dice)
                }
                _ => Planner { course, start, traffic, tactics: &tactics, skill }.best_order(dice),
            };
            let steer = best.steer + dice.between(-skill.wobble, skill.wobble);
            let controls = Controls::new(tidy(steer), tidy(best.throttle));
            VehicleOrders::new(vehicle.id, controls)
                .with_guns(tactics.targets(start, controls, skill, dice))
        })
        .collect()
}

fn motion_of(vehicle: &Vehicle) -> Motion {
    Motion {
        at: vector([vehicle.x, vehicle.y]),
        heading: direction(from_milli(vehicle.yaw)),
        velocity: vector(vehicle.velocity),
        spin: from_milli(vehicle.yaw_rate),
    }
}

fn handling_of(own: &Vehicle) -> Handling {
    let mut rig: Rig = Chassis::named(&own.chassis).stock();
    rig.engine = own.engine.unwrap_or(rig.engine);
    rig.flats = own.damage.as_ref().map(|damage| damage.flats.clone()).unwrap_or_default();
    Handling::of(&rig)
}

/// Three decimals are enough, and keep a replay short.
fn tidy(value: f32) -> f32 {
    from_milli(crate::units::milli(value.clamp(-1.0, 1.0)))
}
