//! A car on its own, with the real tyres, the ground and the walls, and no physics world. A player
//! is shown the ghost of the car as its driver imagines it.

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Seat, TICKS};
use turnpike_protocol::road::{
    self, Controls, Frames, Mode, Orders, Person, Preview, Side, VehicleOrders, VehiclePath,
};

use crate::{
    car::Motion,
    combat::prospects::Forecast,
    course::Course,
    handling::Handling,
    line::Spot,
    orders::obeying,
    state::State,
    turn::add_frame,
    units::{TICK_S, milli},
};

/// Within this of the track's edge, a corner of the longest car may be touching the wall.
const NEAR_WALL: f32 = 3.2;

/// The most that a driver misjudges grip, mass and steering by, as a share: the best in full
/// health, and the worst when barely able.
const ERROR_LEAST: f32 = 0.01;
const ERROR_MOST: f32 = 0.3;
/// How much of an error is also a misjudged centre of the wheel.
const OFF_CENTRE: f32 = 0.15;

/// Of two ticks each: a swerve that has not worked in two seconds can be corrected by later orders.
const SWERVE_STEPS: usize = TICKS;

#[derive(Clone, Copy)]
pub(crate) struct Ghost<'a> {
    course: &'a Course,
    slicks: &'a [Vector],
    pub(crate) handling: &'a Handling,
    pub(crate) motion: Motion,
    pub(crate) spot: Spot,
}

pub(crate) struct Stepped {
    pub(crate) slid: bool,
    /// The speed at which it met a wall.
    pub(crate) impact: Option<f32>,
}

impl<'a> Ghost<'a> {
    pub(crate) fn new(
        course: &'a Course,
        slicks: &'a [Vector],
        handling: &'a Handling,
        motion: Motion,
    ) -> Self {
        Self { course, slicks, handling, motion, spot: course.line.locate(motion.at) }
    }

    /// Of its tyres on the ground beneath it, oil aside.
    pub(crate) fn grip(&self) -> f32 {
        self.course.grips[self.spot.index] * self.handling.grip()
    }

    pub(crate) fn step(&mut self, controls: Controls, dt: f32) -> Stepped {
        let (course, handling, motion) = (self.course, self.handling, &mut self.motion);
        let slid = motion.drive(
            handling,
            controls,
            course.grip(self.spot.index, motion.at, self.slicks),
            dt,
        );
        motion.at += motion.velocity * dt;
        let turn = motion.spin * dt;
        motion.heading =
            motion.heading.rotate(Vector::new(1.0 - turn * turn / 3.0, turn)).normalize();
        if course.is_circuit() || course.scene.mode == Mode::Practice {
            self.spot = course.line.follow(self.spot.index, motion.at);
        }
        let clear = course.is_circuit()
            && self.spot.across.abs() < course.half_width(self.spot.index) - NEAR_WALL;
        let travel = motion.velocity.length() * dt;
        Stepped {
            slid,
            impact: if clear { None } else { course.walls.bounce(motion, handling, travel) },
        }
    }

    /// The direction of the wall that it is drifting towards.
    fn drift(&self) -> Vector {
        let left = self.course.line.tangent(self.spot.index).perp();
        left * left.dot(self.motion.velocity).signum()
    }

    fn side_of(&self, wall: Vector) -> Side {
        if self.motion.heading.perp_dot(wall) > 0.0 { Side::Left } else { Side::Right }
    }

    /// The side of a wall that neither braking nor steering could keep it off.
    fn unavoidable_wall(&self) -> Option<Side> {
        let side = self.side_of(self.drift());
        let steer = if side == Side::Left { 1.0 } else { -1.0 };
        let hits = |throttle| {
            let mut ghost = *self;
            let still_closing = |ghost: &Self| {
                ghost.drift().dot(self.drift()) > 0.0 && ghost.motion.forward_speed() > 1.0
            };
            let controls = Controls::new(steer, throttle);
            let mut steps = (0..SWERVE_STEPS)
                .map_while(|_| still_closing(&ghost).then(|| ghost.step(controls, 2.0 * TICK_S)));
            steps.any(|stepped| stepped.impact.is_some())
        };
        [0.0, -1.0].into_iter().all(hits).then_some(side)
    }
}

/// The car as a driver believes it to be. `whims` run from -1 to 1.
fn misjudged(mut handling: Handling, driver: &Person, whims: [f32; 4]) -> Handling {
    let share = |of_100: u8| f32::from(of_100) / 100.0;
    let competence = (0.25 + 0.75 * share(driver.driving)) * share(driver.health);
    let [grip, mass, lock, centre] =
        whims.map(|whim| whim * (ERROR_LEAST + (ERROR_MOST - ERROR_LEAST) * (1.0 - competence)));
    handling.front_grip *= 1.0 + grip;
    handling.rear_grip *= 1.0 + grip;
    handling.mass *= 1.0 + mass;
    handling.lock *= 1.0 + lock;
    handling.pull += OFF_CENTRE * centre;
    handling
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
    let whims: Vec<_> =
        own.map(|(id, _)| (id, [(); 4].map(|()| dice.between(-1.0, 1.0)))).collect();
    let slicks = state.slicks();
    let mut preview = Preview::builder()
        .frames(Frames::builder().vehicles(Vec::new()).build())
        .ghosts(Vec::new())
        .build();
    for order in &orders.vehicles {
        let Some(&(id, whims)) = whims.iter().find(|(id, _)| *id == order.id) else { continue };
        let car = obeying(state, &state[id], order);
        let Some(driver) = car.driver().filter(|_| car.is_driving()) else { continue };
        let handling = misjudged(Handling::of(&car.rig), &car.crew[driver].person, whims);
        let (motions, path, ending) =
            haunt(Ghost::new(course, &slicks, &handling, car.motion), order);
        preview
            .shots
            .extend(Forecast { course, state, vehicle: id, car: &car, path: &motions }.prospects());
        preview.frames.vehicles.push(path);
        preview.ghosts.push(ending);
    }
    preview
}

/// Drives a ghost through a turn.
fn haunt(mut ghost: Ghost, order: &VehicleOrders) -> ([Motion; TICKS], VehiclePath, road::Ghost) {
    let (course, start) = (ghost.course, ghost.spot);
    let mut path = VehiclePath::new(order.id);
    let mut struck = None;
    let motions = std::array::from_fn(|tick| {
        let stepped = ghost.step(order.controls(), TICK_S);
        if stepped.impact.is_some() {
            let outward = course.line.tangent(ghost.spot.index).perp() * ghost.spot.across;
            struck.get_or_insert(ghost.side_of(outward));
        }
        path.skid |= u32::from(stepped.slid) << tick;
        add_frame(&mut path, &ghost.motion);
        ghost.motion
    });
    let mut too_fast_for = course.too_fast_for(&ghost.motion, ghost.handling, 0.0);
    if let Some(corner) = &mut too_fast_for {
        corner.distance += milli(course.line.gap(start.along, ghost.spot.along).max(0.0));
    }
    let wall_side = course.is_circuit().then(|| struck.or_else(|| ghost.unavoidable_wall()));
    let ending = road::Ghost::builder()
        .id(order.id)
        .speed(milli(ghost.motion.forward_speed()))
        .hits_wall(struck.is_some())
        .maybe_wall_side(wall_side.flatten())
        .maybe_too_fast_for(too_fast_for)
        .build();
    (motions, path, ending)
}
