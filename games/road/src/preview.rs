//! Previews a player's orders as a ghost of each car, with an error that depends on its driver.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Seat, TICKS};
use turnpike_road_types::{
    self as road, Frames, Orders, Person, Preview, VehicleOrders, VehiclePath,
};

use crate::{
    advice,
    car::Motion,
    combat::prospects::ShotForecast,
    course::Course,
    ghost::Ghost,
    handling::Handling,
    orders::with_orders,
    state::State,
    turn::add_frame,
    units::{TICK_S, direction, milli},
};

/// The most that a ghost is off by at speed, in metres: with the best of drivers in full health, and
/// with the worst.
const ERROR_LEAST: f32 = 0.04;
const ERROR_MOST: f32 = 3.6;
/// Below this speed, in m/s, the error is less in proportion.
const AT_SPEED: f32 = 17.0;
/// The actual error is at least this share of the maximum, or a poor driver would often be lucky.
const ERROR_SHARE_MIN: f32 = 0.6;

/// A car at the start of a turn, and how its driver misjudges where the turn will take it.
pub(crate) struct DriverEstimate<'a> {
    pub(crate) start: Ghost<'a>,
    /// In metres, the most that the ghost could be off by.
    pub(crate) error: f32,
    /// The vector from the true end position to the one that the player is shown.
    pub(crate) offset: Vector,
}

impl<'a> DriverEstimate<'a> {
    /// `unit_error` is a random vector of length 1 at most.
    fn new(start: Ghost<'a>, driver: &Person, unit_error: Vector) -> Self {
        let fitness = f32::from(driver.health.saturating_sub(Person::DOWN_AT))
            / f32::from(100 - Person::DOWN_AT);
        let competence = f32::from(driver.driving) / 100.0 * fitness * fitness.sqrt();
        let error_share = (1.0 - competence * competence) * (1.0 - competence * competence);
        let pace = (start.motion.velocity.length() / AT_SPEED).min(1.0);
        let error = pace * (ERROR_LEAST + (ERROR_MOST - ERROR_LEAST) * error_share);
        Self { start, error, offset: unit_error * error }
    }

    /// The part of `offset` to add in one step. It eases in and out, so that the ghost starts at
    /// the car and ends with the true speed and direction.
    pub(crate) fn drift(&self, step: usize, steps: usize) -> Vector {
        let so_far = |step: usize| {
            let share = step as f32 / steps as f32;
            share * share * (3.0 - 2.0 * share)
        };
        self.offset * (so_far(step + 1) - so_far(step))
    }

    /// Drives the ghost through the turn.
    fn drive(&self, order: &VehicleOrders) -> ([Motion; TICKS], VehiclePath, road::Ghost) {
        let (mut ghost, course) = (self.start, self.start.course);
        let mut path = VehiclePath::new(order.id);
        let mut struck = None;
        let motions = std::array::from_fn(|tick| {
            ghost.motion.at += self.drift(tick, TICKS);
            let stepped = ghost.step(order.controls(), TICK_S);
            if stepped.impact.is_some() {
                struck.get_or_insert(ghost.side_of(ghost.tangent().perp() * ghost.spot.across));
            }
            path.skid |= u32::from(stepped.slid) << tick;
            add_frame(&mut path, &ghost.motion);
            ghost.motion
        });
        let mut too_fast_for = ghost.too_fast_for(0.0);
        if let Some(corner) = &mut too_fast_for {
            corner.distance +=
                milli(course.line.gap(self.start.spot.along, ghost.spot.along).max(0.0));
        }
        let wall_side = course.is_circuit().then(|| struck.or_else(|| Some(ghost.wall_ahead()?.0)));
        let mut summary = road::Ghost {
            id: order.id,
            speed: milli(ghost.motion.forward_speed()),
            hits_wall: struck.is_some(),
            wall_side: wall_side.flatten(),
            too_fast_for,
            error: milli(self.error),
            slide: milli(ghost.motion.slide()),
            advice: None,
        };
        summary.advice = advice::advise(self, order.controls(), &ghost, &summary);
        (motions, path, summary)
    }
}

pub(crate) fn preview(
    course: &Course,
    state: &State,
    seat: Seat,
    orders: &Orders,
    dice: &mut Dice,
) -> Preview {
    // Draw for all of the seat's cars, so that no error depends on which cars are previewed.
    let own = state.cars().filter(|(_, car)| car.seat == seat);
    let mut unit_error = || direction(dice.between(0.0, TAU)) * dice.between(ERROR_SHARE_MIN, 1.0);
    let errors: Vec<_> = own.map(|(id, _)| (id, unit_error())).collect();
    let slicks = state.slicks();
    let (mut vehicles, mut ghosts, mut shots) = (Vec::new(), Vec::new(), Vec::new());
    for order in &orders.vehicles {
        let drawn = errors.iter().find(|(id, _)| *id == order.id);
        let Some(&(id, unit_error)) = drawn else { continue };
        let car = with_orders(state, &state[id], order);
        let Some(driver) = car.driver().filter(|_| car.is_driving()) else { continue };
        let handling = Handling::of(&car.rig);
        let start = Ghost::new(course, &slicks, &handling, car.motion);
        let (motions, path, summary) =
            DriverEstimate::new(start, &car.crew[driver].person, unit_error).drive(order);
        let forecast = ShotForecast { course, state, vehicle: id, car: &car, path: &motions };
        shots.extend(forecast.prospects());
        vehicles.push(path);
        ghosts.push(summary);
    }
    let frames = Frames { vehicles, ticks: TICKS, props: Vec::new(), rockets: Vec::new() };
    Preview { frames, ghosts, shots }
}
