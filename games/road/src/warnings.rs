//! Whether a car on a circuit is going too fast for what lies ahead.

use turnpike_road_types::{Corner, SLIDE_FROM, Side, Surface};

use crate::{
    car::GRAVITY,
    ghost::Ghost,
    units::{from_milli, milli},
};

/// The share of the corner speed limits above which a car is warned. The limits assume a perfect
/// line, and a slide on loose ground, so a car that is not sliding there gets the second.
const SAFE_SHARE: f32 = 0.95;
const SAFE_SHARE_WITHOUT_A_SLIDE: f32 = 0.8;
/// The share of its best cornering that a car is assumed to have for avoiding a wall.
const SWERVE_SHARE: f32 = 0.85;
/// A car must be able to steer through this many seconds of road. It can brake for the rest.
const SIGHT_S: f32 = 2.2;
/// The delay before a car responds to steering.
const STEERING_LAG_S: f32 = 0.15;
/// A curvature that is less than this is a straight.
const BEND_FROM: f32 = 0.005;

impl Ghost<'_> {
    /// The share of the corners' speed limits that is safe for it.
    pub(crate) fn safe_share(&self) -> f32 {
        let is_loose = self.course.scene.surface != Surface::Asphalt
            || self.course.grounds[self.spot.index].is_loose();
        let grip_left = (1.0 - self.motion.slide().abs() / from_milli(SLIDE_FROM)).max(0.0);
        let gripping = if is_loose { grip_left } else { 0.0 };
        self.corner_share() * (SAFE_SHARE - (SAFE_SHARE - SAFE_SHARE_WITHOUT_A_SLIDE) * gripping)
    }

    /// The corner that it could not make from where it is, or after holding its speed for some time.
    pub(crate) fn too_fast_for(&self, hold_s: f32) -> Option<Corner> {
        let course = self.course.is_circuit().then_some(self.course)?;
        let corner = |distance, speed| Corner {
            distance: milli(distance),
            speed: milli(speed),
            is_jump: false,
        };
        let (share, speed) = (self.safe_share(), self.speed_along());
        let breach = course.corners.breach(&course.line, self.spot, speed / share, hold_s * share);
        let jump =
            self.jumps().and_then(|jumps| jumps.breach(&course.line, self.spot, speed, hold_s));
        if let Some(jump) =
            jump.filter(|jump| breach.is_none_or(|it| jump.corner_distance < it.corner_distance))
        {
            return Some(Corner {
                is_jump: true,
                ..corner(jump.corner_distance, jump.corner_speed)
            });
        }
        if let Some(limit) = breach {
            return Some(corner(limit.corner_distance, limit.corner_speed * share));
        }
        // Off the racing line, a bend is tighter.
        let (wall, excess) = self.wall_ahead()?;
        let bend = course.racing_line.curvature(course.line.split(self.spot.along + 0.5 * speed).0);
        let runs_wide = if wall == Side::Right { bend > BEND_FROM } else { bend < -BEND_FROM };
        runs_wide.then(|| corner(0.0, self.motion.velocity.length() - excess))
    }

    /// The wall that it is going too fast to steer away from, and by how many m/s.
    pub(crate) fn wall_ahead(&self) -> Option<(Side, f32)> {
        let (course, at) = (self.course, self.motion.after(STEERING_LAG_S).at);
        let (way, speed) = self.motion.velocity.normalize_and_length();
        if way.dot(self.tangent()) <= 0.0 {
            return None;
        }
        let [near, far] = [STEERING_LAG_S, SIGHT_S]
            .map(|seconds| 2 + (seconds * speed / course.line.spacing()) as usize);
        // The curvatures, to the left, between which a steady turn passes inside both walls.
        let (mut least, mut most) = (f32::MIN, f32::MAX);
        for index in (near..=far).map(|step| (self.spot.index + step) % course.line.count()) {
            let room = course.half_width(index) - self.handling.size().y / 2.0;
            let [right, left] = [-room, room].map(|across| {
                let edge =
                    course.line.point(index) + course.line.tangent(index).perp() * across - at;
                2.0 * way.perp_dot(edge) / edge.length_squared().max(1.0)
            });
            // No single arc reaches this far, so later steering must handle the rest.
            if right > most || left < least {
                break;
            }
            (least, most) = (least.max(right), most.min(left));
        }
        let (side, curvature) =
            if least > -most { (Side::Right, least) } else { (Side::Left, -most) };
        let grip = self.ground().cornering() * self.handling.grip();
        // A bank that falls away from the wall helps the car to turn from it.
        let bank = if side == Side::Right { -self.stance.lean } else { self.stance.lean };
        let cornering =
            SWERVE_SHARE * (grip + bank).max(0.01) / (1.0 - grip * bank).max(0.3) * GRAVITY;
        let excess = speed - (cornering / curvature.max(1e-6)).sqrt();
        (excess > 0.0).then_some((side, excess))
    }
}
