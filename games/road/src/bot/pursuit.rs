//! The simplest way to drive: steer for a point, and press the pedal for a speed.

use rapier2d::math::Vector;
use turnpike_road_types::Controls;

use crate::{car::GRAVITY, ghost::Ghost};

pub(super) fn towards(ghost: &Ghost, goal: Vector, target_speed: f32) -> Controls {
    let (motion, grip, handling) = (&ghost.motion, ghost.grip(), ghost.handling);
    let (speed, to_goal) = (motion.velocity.length(), goal - motion.at);
    let travel = (motion.velocity + motion.heading * 3.0).normalize_or(motion.heading);
    let facing = if motion.forward_speed() > 0.0 { travel } else { motion.heading };
    let aside = facing.perp_dot(to_goal);
    let curvature = 2.0 * aside / to_goal.length_squared().max(1.0);
    // Tyres need some slip to turn the car, and more of it as their grip is used up.
    let cornering = (curvature * speed * speed / (grip * GRAVITY)).clamp(-1.0, 1.0);
    let wheel = handling.chassis.wheelbase * curvature + 0.06 * cornering * cornering.abs();
    let steer = if facing.dot(to_goal) < 0.0 {
        -aside.signum()
    } else {
        -wheel / handling.lock(speed) - handling.pull
    };

    let force = handling.mass * (target_speed - motion.forward_speed());
    // Power takes grip from the rear tyres, which they need in a corner.
    let traction = 0.6 * grip * handling.mass * GRAVITY * (1.0 - 0.7 * cornering.abs());
    let throttle = match force > 0.0 {
        true => force.min(traction) / handling.drive_force().max(1.0),
        false => force / handling.chassis.brake_force,
    };
    // Rolling backwards, the wheel turns the car the other way.
    let steer = if motion.forward_speed() < -1.0 { -steer } else { steer };
    Controls::new(steer.clamp(-1.0, 1.0), throttle.clamp(-1.0, 1.0))
}
