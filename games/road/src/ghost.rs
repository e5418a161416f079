//! A car on its own, with the real tyres, the ground and the walls, and no physics world.

use rapier2d::math::Vector;
use turnpike_engine::TICKS;
use turnpike_protocol::road::{self, Controls, Frames, Orders, Preview, Side, VehiclePath};

use crate::{
    car::Motion,
    course::Course,
    line::Spot,
    state::State,
    turn::add_frame,
    units::{TICK_S, milli},
};

/// Within this of the track's edge, a corner of the car may be touching the wall.
const NEAR_WALL: f32 = 2.6;

/// Of two ticks each: a swerve that has not worked in two seconds can be corrected by later orders.
const SWERVE_STEPS: usize = TICKS;

#[derive(Clone, Copy)]
pub(crate) struct Ghost<'a> {
    course: &'a Course,
    pub(crate) motion: Motion,
    pub(crate) spot: Spot,
}

pub(crate) struct Stepped {
    pub(crate) slid: bool,
    /// The speed at which it met a wall.
    pub(crate) impact: Option<f32>,
}

impl<'a> Ghost<'a> {
    pub(crate) fn new(course: &'a Course, motion: Motion) -> Self {
        Self { course, motion, spot: course.line.locate(motion.at) }
    }

    pub(crate) fn grip(&self) -> f32 {
        self.course.grips[self.spot.index]
    }

    pub(crate) fn step(&mut self, controls: Controls, dt: f32) -> Stepped {
        let (course, grip, motion) = (self.course, self.grip(), &mut self.motion);
        let slid = motion.drive(controls, grip, dt);
        motion.at += motion.velocity * dt;
        let turn = motion.spin * dt;
        motion.heading =
            motion.heading.rotate(Vector::new(1.0 - turn * turn / 3.0, turn)).normalize();
        self.spot = course.line.follow(self.spot.index, motion.at);
        let clear = course.is_circuit() && self.spot.across.abs() < course.width / 2.0 - NEAR_WALL;
        let travel = motion.velocity.length() * dt;
        Stepped { slid, impact: if clear { None } else { course.walls.bounce(motion, travel) } }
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

pub(crate) fn preview(course: &Course, state: &State, orders: &Orders) -> Preview {
    let (mut paths, mut ghosts) = (Vec::new(), Vec::new());
    for order in &orders.vehicles {
        let Some(car) = state.car(order.id).filter(|car| car.is_driving()) else { continue };
        let mut ghost = Ghost::new(course, car.motion);
        let start = ghost.spot;
        let mut path = VehiclePath::new(order.id);
        let mut struck = None;
        for tick in 0..TICKS {
            let stepped = ghost.step(order.controls(), TICK_S);
            if stepped.impact.is_some() {
                let outward = course.line.tangent(ghost.spot.index).perp() * ghost.spot.across;
                struck.get_or_insert(ghost.side_of(outward));
            }
            path.skid |= u32::from(stepped.slid) << tick;
            add_frame(&mut path, &ghost.motion);
        }
        paths.push(path);
        let mut too_fast_for = course.too_fast_for(&ghost.motion, 0.0);
        if let Some(corner) = &mut too_fast_for {
            corner.distance += milli(course.line.gap(start.along, ghost.spot.along).max(0.0));
        }
        ghosts.push(
            road::Ghost::builder()
                .id(order.id)
                .speed(milli(ghost.motion.forward_speed()))
                .hits_wall(struck.is_some())
                .maybe_wall_side(
                    course
                        .is_circuit()
                        .then(|| struck.or_else(|| ghost.unavoidable_wall()))
                        .flatten(),
                )
                .maybe_too_fast_for(too_fast_for)
                .build(),
        );
    }
    Preview::builder().frames(Frames::builder().vehicles(paths).build()).ghosts(ghosts).build()
}
