//! A ghost: one car simulated with the real tyres, ground and walls, but without the physics engine
//! or other cars. Previews and bots both use ghosts.

use rapier2d::math::Vector;
use turnpike_road_types::{Controls, Mode, Side, height_map::HeightMap};

use crate::{
    car::Motion,
    course::{Course, LOW_COVER_HEIGHT},
    ground::Ground,
    handling::Handling,
    line::Spot,
    outline::Outline,
    speed_limits::SpeedLimits,
    stance::{Stance, Touchdown},
    units::TICK_S,
};

/// Within this of the track's edge, a corner of the longest car may be touching the wall.
const NEAR_WALL: f32 = 3.2;
/// The `peril` of each radian of tip. It is 1 with two wheels a hand's breadth off the ground.
const PERIL_OF_TIPPING: f32 = 6.0;
const PERIL_MAX: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Ghost<'a> {
    pub(crate) course: &'a Course,
    slicks: &'a [Vector],
    pub(crate) handling: &'a Handling,
    pub(crate) motion: Motion,
    pub(crate) stance: Stance,
    pub(crate) spot: Spot,
    /// Its worst landing or tip so far. Over 1, it has done harm.
    pub(crate) peril: f32,
}

pub(crate) struct StepResult {
    pub(crate) slid: bool,
    /// The speed at which the ghost hit a wall, if it did.
    pub(crate) impact: Option<f32>,
    pub(crate) landing: Option<Touchdown>,
}

impl<'a> Ghost<'a> {
    pub(crate) fn new(
        course: &'a Course,
        slicks: &'a [Vector],
        handling: &'a Handling,
        (motion, stance): (Motion, Stance),
    ) -> Self {
        let spot = course.line.locate(motion.at);
        Self { course, slicks, handling, motion, stance, spot, peril: 0.0 }
    }

    /// The grip of its tyres on the ground beneath it, ignoring oil.
    pub(crate) fn grip(&self) -> f32 {
        self.handling.on(self.course.grounds[self.spot.index]).grip * self.handling.grip()
    }

    /// The share of the corners' speed limits that its tyres allow, on the worse of the track's surfaces.
    #[inline(always)]
    pub(crate) fn corner_share(&self) -> f32 {
        let loose = if self.course.has_loose_ground { self.handling.on_loose_ground } else { 1.0 };
        (self.handling.grip() * if self.course.has_firm_ground { loose.min(1.0) } else { loose })
            .sqrt()
    }

    pub(crate) fn ground(&self) -> Ground {
        self.handling.on(self.course.ground(self.spot.index, self.motion.at, self.slicks))
    }

    /// Advances `dt` seconds, ignoring walls. `spot` may be left as it was.
    #[inline(always)]
    pub(crate) fn roll(&mut self, controls: Controls, ground: Ground, dt: f32) -> StepResult {
        if let Some(map) = &self.course.height_map {
            return self.advance_on_hills(map, controls, ground, dt);
        }
        let before = self.motion;
        let slid = self.motion.drive(self.handling, controls, ground, dt);
        self.travel(&before, dt);
        StepResult { slid, impact: None, landing: None }
    }

    // Kept out of the bots' inner loop, which would otherwise be slower on a level track.
    #[inline(never)]
    fn advance_on_hills(
        &mut self,
        map: &HeightMap,
        controls: Controls,
        ground: Ground,
        dt: f32,
    ) -> StepResult {
        let (before, handling) = (self.motion, self.handling);
        let slid = self.stance.drive(&mut self.motion, handling, controls, ground, dt);
        self.stance.work_at_righting(&self.motion, handling.chassis, dt);
        self.travel(&before, dt);
        if self.course.is_circuit() {
            self.update_spot();
        }
        let body = Outline::of(&self.motion, handling.size());
        let under = self.course.under(map, self.spot, body, &self.stance);
        let landing = self.stance.follow_ground(
            &mut self.motion,
            handling,
            under,
            controls.throttle != 0.0,
            dt,
        );
        let peril =
            (PERIL_OF_TIPPING * self.stance.tip.abs()).max(landing.map_or(0.0, |it| it.strain));
        self.peril = self.peril.max(peril.min(PERIL_MAX));
        StepResult { slid, impact: None, landing }
    }

    /// Moves in the plane, for a step that has changed the velocity from what it was `before`.
    #[inline(always)]
    fn travel(&mut self, before: &Motion, dt: f32) {
        let motion = &mut self.motion;
        // A step of several ticks moves as far as those ticks would have, one after another.
        let lag = (dt - TICK_S) / 2.0;
        motion.at += motion.velocity * (dt - lag) + before.velocity * lag;
        let turn = motion.spin * (dt - lag) + before.spin * lag;
        let rotation = Vector::new(1.0 - turn * turn / 2.0, turn - turn * turn * turn / 6.0);
        let heading = motion.heading.rotate(rotation);
        // One step of Newton's method keeps it a unit vector, with no square root.
        motion.heading = heading * (1.5 - heading.length_squared() / 2.0);
    }

    pub(crate) fn update_spot(&mut self) {
        self.spot = self.course.line.follow(self.spot.index, self.motion.at);
    }

    pub(crate) fn step(&mut self, controls: Controls, dt: f32) -> StepResult {
        let (course, rolled) = (self.course, self.roll(controls, self.ground(), dt));
        let is_level = course.height_map.is_none();
        // On a circuit with hills, `roll` has done it.
        let needs_a_spot =
            if course.is_circuit() { is_level } else { course.scene.mode == Mode::Practice };
        if needs_a_spot {
            self.update_spot();
        }
        let clear = course.is_circuit()
            && self.spot.across.abs() < course.half_width(self.spot.index) - NEAR_WALL;
        if clear {
            return rolled;
        }
        let before = self.motion.velocity;
        let mut impact = course.walls.bounce(&mut self.motion, self.handling, dt);
        if let Some(cover) =
            course.low_cover.as_ref().filter(|_| self.stance.lift < LOW_COVER_HEIGHT)
        {
            impact = cover.walls.bounce(&mut self.motion, self.handling, dt).or(impact);
        }
        if impact.is_some() && !is_level {
            self.stance.collide(&self.motion, before);
        }
        StepResult { impact, ..rolled }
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
        self.course.corners.speed_at(&self.course.line, along) * self.corner_share()
    }

    /// The speed limits for its chassis that the jumps set, if the track can have any.
    pub(crate) fn jumps(&self) -> Option<&'a SpeedLimits> {
        self.course.jumps.as_ref().map(|jumps| jumps.of(self.handling.chassis))
    }

    /// The fastest that it could be going at a distance along the line, and still land the jumps well.
    #[inline(always)]
    pub(crate) fn jump_limit(&self, along: f32) -> f32 {
        self.jumps().map_or(f32::MAX, |jumps| jumps.speed_at(&self.course.line, along))
    }

    /// On a circuit.
    pub(crate) fn side_of_the_nearer_wall(&self) -> Side {
        let wall = self.tangent().perp() * self.spot.across;
        if self.motion.heading.perp_dot(wall) > 0.0 { Side::Left } else { Side::Right }
    }
}
