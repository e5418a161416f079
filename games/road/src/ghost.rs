//! A ghost: one car simulated with the real tyres, ground and walls, but without the physics engine
//! or other cars. Previews and bots both use ghosts.

use rapier2d::math::Vector;
use turnpike_road_types::{Controls, Mode, Side};

use crate::{
    car::Motion, course::Course, ground::Ground, handling::Handling, line::Spot, units::TICK_S,
};

/// Within this of the track's edge, a corner of the longest car may be touching the wall.
const NEAR_WALL: f32 = 3.2;

#[derive(Clone, Copy)]
pub(crate) struct Ghost<'a> {
    pub(crate) course: &'a Course,
    slicks: &'a [Vector],
    pub(crate) handling: &'a Handling,
    pub(crate) motion: Motion,
    pub(crate) spot: Spot,
}

pub(crate) struct StepResult {
    pub(crate) slid: bool,
    /// The speed at which the ghost hit a wall, if it did.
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

    /// The grip of its tyres on the ground beneath it, ignoring oil.
    pub(crate) fn grip(&self) -> f32 {
        self.course.grounds[self.spot.index].grip * self.handling.grip()
    }

    pub(crate) fn ground(&self) -> Ground {
        self.course.ground(self.spot.index, self.motion.at, self.slicks)
    }

    /// Advances `dt` seconds, ignoring walls, and says whether the tyres slid. `spot` is not updated.
    #[inline(always)]
    pub(crate) fn roll(&mut self, controls: Controls, ground: Ground, dt: f32) -> bool {
        let motion = &mut self.motion;
        let before = *motion;
        let slid = motion.drive(self.handling, controls, ground, dt);
        // A step of several ticks moves as far as those ticks would have, one after another.
        let lag = (dt - TICK_S) / 2.0;
        motion.at += motion.velocity * (dt - lag) + before.velocity * lag;
        let turn = motion.spin * (dt - lag) + before.spin * lag;
        let rotation = Vector::new(1.0 - turn * turn / 2.0, turn - turn * turn * turn / 6.0);
        let heading = motion.heading.rotate(rotation);
        // One step of Newton's method keeps it a unit vector, with no square root.
        motion.heading = heading * (1.5 - heading.length_squared() / 2.0);
        slid
    }

    pub(crate) fn update_spot(&mut self) {
        self.spot = self.course.line.follow(self.spot.index, self.motion.at);
    }

    pub(crate) fn step(&mut self, controls: Controls, dt: f32) -> StepResult {
        let (course, slid) = (self.course, self.roll(controls, self.ground(), dt));
        if course.is_circuit() || course.scene.mode == Mode::Practice {
            self.update_spot();
        }
        let clear = course.is_circuit()
            && self.spot.across.abs() < course.half_width(self.spot.index) - NEAR_WALL;
        let impact =
            if clear { None } else { course.walls.bounce(&mut self.motion, self.handling, dt) };
        StepResult { slid, impact }
    }

    /// On a circuit, the gap from its body to the nearer wall. Negative inside the wall.
    pub(crate) fn clearance(&self) -> f32 {
        let facing = self.tangent();
        let turned =
            Vector::new(facing.perp_dot(self.motion.heading), facing.dot(self.motion.heading));
        let reach = turned.abs().dot(self.handling.size()) / 2.0;
        self.course.half_width(self.spot.index) - self.spot.across.abs() - reach
    }

    pub(crate) fn tangent(&self) -> Vector {
        self.course.line.tangent(self.spot.index)
    }

    pub(crate) fn speed_along(&self) -> f32 {
        self.motion.velocity.dot(self.tangent())
    }

    /// The fastest that it could be going at a distance along the line, and still make the corners.
    pub(crate) fn speed_limit(&self, along: f32) -> f32 {
        self.course.corners.speed_at(&self.course.line, along) * self.handling.grip().sqrt()
    }

    pub(crate) fn side_of(&self, wall: Vector) -> Side {
        if self.motion.heading.perp_dot(wall) > 0.0 { Side::Left } else { Side::Right }
    }
}
