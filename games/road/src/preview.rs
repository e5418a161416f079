//! What a player is shown of their orders: each car's ghost, as its driver imagines it.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Seat, TICKS};
use turnpike_road_types::{
    self as road, Frames, Orders, Person, Preview, VehicleOrders, VehiclePath,
};

use crate::{
    advice,
    car::Motion,
    combat::prospects::Forecast,
    course::Course,
    ghost::Ghost,
    handling::Handling,
    orders::obeying,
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
/// A ghost is off by at least this share of the most, or a poor driver would often be lucky.
const ERROR_SHARE_MIN: f32 = 0.6;

/// A car at the start of a turn, and how its driver misjudges where the turn will take it.
pub(crate) struct Imagined<'a> {
    pub(crate) start: Ghost<'a>,
    /// In metres, the most that the ghost could be off by.
    pub(crate) error: f32,
    /// From the true end of the turn to the imagined one.
    pub(crate) offset: Vector,
}

impl<'a> Imagined<'a> {
    /// `luck` is no longer than 1.
    fn new(start: Ghost<'a>, driver: &Person, luck: Vector) -> Self {
        let fitness = f32::from(driver.health.saturating_sub(Person::DOWN_AT))
            / f32::from(100 - Person::DOWN_AT);
        let competence = f32::from(driver.driving) / 100.0 * fitness * fitness.sqrt();
        let doubt = (1.0 - competence * competence) * (1.0 - competence * competence);
        let pace = (start.motion.velocity.length() / AT_SPEED).min(1.0);
        let error = pace * (ERROR_LEAST + (ERROR_MOST - ERROR_LEAST) * doubt);
        Self { start, error, offset: luck * error }
    }

    /// How far the ghost strays in one of a turn's steps. It strays least at the start and at the end,
    /// so that it sets out from the car, and shows the true speed and direction when it arrives.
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
        let mut ending = road::Ghost {
            id: order.id,
            speed: milli(ghost.motion.forward_speed()),
            hits_wall: struck.is_some(),
            wall_side: wall_side.flatten(),
            too_fast_for,
            error: milli(self.error),
            slide: milli(ghost.motion.slide()),
            advice: None,
        };
        ending.advice = advice::advise(self, order.controls(), &ghost, &ending);
        (motions, path, ending)
    }
}

pub(crate) fn preview(
    course: &Course,
    state: &State,
    seat: Seat,
    orders: &Orders,
    dice: &mut Dice,
) -> Preview {
    // Drawn for all of the seat's cars, so that which ones are asked about changes none of them.
    let own = state.cars().filter(|(_, car)| car.seat == seat);
    let mut luck = || direction(dice.between(0.0, TAU)) * dice.between(ERROR_SHARE_MIN, 1.0);
    let lucks: Vec<_> = own.map(|(id, _)| (id, luck())).collect();
    let slicks = state.slicks();
    let mut preview = Preview {
        frames: Frames {
            vehicles: Vec::new(),
            ticks: TICKS,
            props: Vec::new(),
            rockets: Vec::new(),
        },
        ghosts: Vec::new(),
        shots: Vec::new(),
    };
    for order in &orders.vehicles {
        let Some(&(id, luck)) = lucks.iter().find(|(id, _)| *id == order.id) else { continue };
        let car = obeying(state, &state[id], order);
        let Some(driver) = car.driver().filter(|_| car.is_driving()) else { continue };
        let handling = Handling::of(&car.rig);
        let start = Ghost::new(course, &slicks, &handling, car.motion);
        let (motions, path, ending) =
            Imagined::new(start, &car.crew[driver].person, luck).drive(order);
        preview
            .shots
            .extend(Forecast { course, state, vehicle: id, car: &car, path: &motions }.prospects());
        preview.frames.vehicles.push(path);
        preview.ghosts.push(ending);
    }
    preview
}
