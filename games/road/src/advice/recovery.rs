//! Advice for a car on a circuit that has its nose in a wall, or is facing the wrong way.

use turnpike_road_types::{Advice, AdviceKind, Controls, Pedal, Side};

use super::{
    CRAWL, Remedy, actions, advice, full_lock, keep_to_the_line, short_of_full_lock, word,
};
use crate::{car::Motion, ghost::Ghost};

/// Cosines of the car's angle to the track: straight, parallel to a wall, close enough to drive on,
/// and so far round that it may turn either way.
const STRAIGHT: f32 = 0.98;
const ALONGSIDE: f32 = 0.95;
const ALIGNED: f32 = 0.8;
const OPPOSITE: f32 = -0.85;
/// The speeds at which to turn round, in m/s.
const TURNING_SPEEDS: [f32; 2] = [2.0, 6.0];
const STEPS_PER_SECOND: usize = 8;
const REVERSE: f32 = -0.75;

pub(super) fn advise(
    start: &Ghost,
    order: Controls,
    end: &Ghost,
    hits_wall: bool,
) -> Option<Advice> {
    let is_slow = start.motion.forward_speed() < CRAWL;
    let facing = start.motion.heading.dot(start.tangent());
    // A car that only scrapes along a wall can steer off it.
    let is_askew = facing < if hits_wall { ALONGSIDE } else { ALIGNED };
    if facing >= 0.0 && !(is_slow && is_askew) {
        return None;
    }
    let is_left = match facing < OPPOSITE {
        // A car that has begun to turn continues in that direction.
        true if start.motion.spin.abs() > 0.1 => start.motion.spin > 0.0,
        true => start.spot.across > 0.0,
        false => start.motion.heading.perp_dot(start.tangent()) > 0.0,
    };
    let (side, other) = if is_left { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
    if is_slow && must_reverse(start, full_lock(side)) {
        let remedy = Remedy {
            steer: short_of_full_lock(order, other),
            pedal: (order.throttle > REVERSE).then_some(Pedal::Down),
        };
        let text = format!("Hold the brake to reverse, with the wheel full {}.", word(other));
        return Some(advice(AdviceKind::Stuck, text, remedy));
    }
    let pedal = match end.motion.forward_speed() {
        speed if speed < TURNING_SPEEDS[0] && order.throttle < 0.5 => Some(Pedal::Up),
        speed if speed > TURNING_SPEEDS[1] && order.throttle > -1.0 => Some(Pedal::Down),
        _ => None,
    };
    // Stop advising once the order already lines the car up with the track.
    let has_turned_enough = end.motion.heading.dot(end.tangent()) > ALIGNED;
    if facing >= 0.0 && has_turned_enough {
        return None;
    }
    let remedy = Remedy { steer: short_of_full_lock(order, side), pedal };
    let (kind, aim) = match (facing < 0.0, hits_wall) {
        (true, _) => (AdviceKind::WrongWay, "turn round"),
        (false, true) => (AdviceKind::Wall, "get clear"),
        (false, false) => (AdviceKind::Line, keep_to_the_line(start)),
    };
    let actions = actions(remedy, order).unwrap_or(format!("keep steering {}", word(side)));
    Some(advice(kind, format!("To {aim}, {actions}."), remedy))
}

/// Whether a car that must turn with `lock` should first reverse with the opposite lock. It keeps
/// reversing until the whole turn fits, or it would shuffle back and forth for ever.
fn must_reverse(start: &Ghost, lock: f32) -> bool {
    let (forwards, mut at_rest) = (Controls::new(lock, 0.4), *start);
    at_rest.motion = Motion::at_rest(start.motion.at, start.motion.heading);
    let is_backing = start.motion.forward_speed() < -0.5;
    let (from, seconds) = if is_backing { (&at_rest, 4.0) } else { (start, 1.4) };
    is_blocked(from, forwards, seconds) && !is_blocked(start, Controls::new(-lock, REVERSE), 0.8)
}

/// Whether `order` hits a wall within `seconds`, before the ghost has lined up with the track.
fn is_blocked(start: &Ghost, order: Controls, seconds: f32) -> bool {
    let (mut ghost, dt) = (*start, 1.0 / STEPS_PER_SECOND as f32);
    for _ in 0..(seconds * STEPS_PER_SECOND as f32) as usize {
        let is_going_that_way = ghost.motion.forward_speed() * order.throttle > -0.1;
        // A car that is pinned against a wall uphill ends each step rolling back, with no speed into the wall.
        let is_uphill = ghost.stance.pitch * order.throttle > 0.0;
        if ghost
            .step(order, dt)
            .impact
            .is_some_and(|speed| speed > 0.0 && is_going_that_way || is_uphill)
        {
            return true;
        }
        if ghost.motion.heading.dot(ghost.tangent()) > STRAIGHT {
            break;
        }
    }
    false
}
