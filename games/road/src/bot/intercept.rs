//! Where to head off a foe. A bot that only chased would follow a circling car round for ever.

use rapier2d::math::Vector;

use crate::{
    car::{GRAVITY, Motion},
    ghost::Ghost,
    units::{angle_between, direction, from_milli},
};

const SECONDS_MAX: usize = 20;
/// The speed that a bot expects to average on its way, in m/s.
const CRUISE: f32 = 18.0;

/// When (in seconds) and where a car could first come `within` some metres of a foe that keeps its
/// present speed and rate of turn.
pub(super) fn earliest(own: &Ghost, mut foe: Motion, within: f32) -> Option<(usize, Vector)> {
    let (car, course) = (&own.motion, own.course);
    let seconds_a_radian = car.velocity.length() / (own.grip() * GRAVITY);
    let reach = course.arena_radius.min(from_milli(course.scene.width) / 2.0);
    let half_turn = direction(foe.spin / 2.0);
    (1..=SECONDS_MAX).find_map(|seconds| {
        foe.at += foe.velocity.rotate(half_turn);
        foe.velocity = foe.velocity.rotate(half_turn).rotate(half_turn);
        let at = foe.at.clamp_length_max(reach);
        let turning_s = angle_between(car.heading, at - car.at).abs() * seconds_a_radian;
        let travel = CRUISE * (seconds as f32 - turning_s).max(0.0);
        (at.distance(car.at) < within + travel).then_some((seconds, at))
    })
}
