//! A bot drives ghosts: it imagines a few seconds after each of some orders, and gives the best.
//! It keeps nothing between turns, and knows only its seat's view.

mod plan;
mod traffic;

use turnpike_engine::{Dice, Seat};
use turnpike_protocol::road::{BotLevel, Controls, Orders, Vehicle, VehicleStatus, View};

use self::{plan::Planner, traffic::Traffic};
use crate::{
    car::Motion,
    course::Course,
    ghost::Ghost,
    units::{direction, from_milli, vector},
};

/// What sets the three strengths apart.
#[derive(Clone, Copy)]
struct Skill {
    /// The share of a corner's limit at which it takes it.
    pace: f32,
    throttle_max: f32,
    /// How many times it halves its search about the best order so far.
    refinements: u32,
    /// How far the wheel may end up from where it meant it.
    wobble: f32,
}

impl Skill {
    const EASY: Self = Self { pace: 0.67, throttle_max: 0.6, refinements: 1, wobble: 0.03 };
    const MEDIUM: Self = Self { pace: 0.75, throttle_max: 0.8, refinements: 2, wobble: 0.01 };
    const HARD: Self = Self { pace: 0.88, throttle_max: 1.0, refinements: 3, wobble: 0.0 };

    fn of(level: BotLevel, seat: Seat) -> Self {
        match level {
            BotLevel::Easy => Self::EASY,
            BotLevel::Hard => Self::HARD,
            BotLevel::Mixed => [Self::EASY, Self::MEDIUM, Self::HARD][seat.index() % 3],
            _ => Self::MEDIUM,
        }
    }
}

pub(crate) fn orders(course: &Course, view: &View, seat: Seat, dice: &mut Dice) -> Orders {
    let skill = Skill::of(course.scene.bot_level, seat);
    let own = view.vehicles.iter().filter(|each| each.seat == seat);
    own.filter(|each| each.status == VehicleStatus::Driving)
        .map(|vehicle| {
            let start = Ghost::new(course, motion_of(vehicle));
            let traffic = Traffic::around(course, view, vehicle.id, &start);
            let best = Planner { course, start, traffic, skill }.best_order(dice);
            let steer = best.steer + dice.between(-skill.wobble, skill.wobble);
            (vehicle.id, Controls::new(tidy(steer), tidy(best.throttle)))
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

/// Three decimals are enough, and keep a replay short.
fn tidy(value: f32) -> f32 {
    from_milli(crate::units::milli(value.clamp(-1.0, 1.0)))
}
