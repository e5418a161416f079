//! Advice on a field, where there is no racing line: avoid the walls and stay inside the arena.

use turnpike_road_types::{Advice, AdviceKind, Controls, Mode, Pedal, Side};

use super::{CRAWL, Remedy, actions, advice, sentence, short_of_full_lock};
use crate::{car::GRAVITY, course::LOW_COVER_HEIGHT, ghost::Ghost, units::direction};

/// The angle to each side at which to check for walls, in radians.
const SIDE_ANGLE: f32 = 0.5;
const LOOKAHEAD: f32 = 100.0;
/// From a ramp, a slower car than this, in m/s, may come down short of low cover.
const JUMP_SPEED_MIN: f32 = 10.0;
/// A car is heading back into an arena if the cosine of its angle to the centre is above this.
const INWARD_COS: f32 = 0.7;

pub(super) fn stuck(
    start: &Ghost,
    order: Controls,
    end: &Ghost,
    hits_wall: bool,
) -> Option<Advice> {
    let is_nose_first =
        (-0.5..CRAWL).contains(&start.motion.forward_speed()) && order.throttle >= 0.0;
    let remedy = Remedy { steer: None, pedal: Some(Pedal::Down) };
    (hits_wall && is_nose_first && end.motion.velocity.length() < CRAWL)
        .then(|| advice(AdviceKind::Stuck, "Hold the brake to reverse.".into(), remedy))
}

pub(super) fn advise(
    start: &Ghost,
    order: Controls,
    end: &Ghost,
    hits_wall: bool,
) -> Option<Advice> {
    let car = if hits_wall { &start.motion } else { &end.motion };
    let (way, speed) = car.velocity.normalize_and_length();
    let (course, is_jumping) =
        (start.course, is_jumping_low_cover(if hits_wall { start } else { end }));
    if is_jumping && speed < JUMP_SPEED_MIN && order.throttle < 1.0 && !start.stance.is_in_the_air()
    {
        let remedy = Remedy { steer: None, pedal: Some(Pedal::Up) };
        return Some(advice(AdviceKind::WallAhead, "To jump it, add gas.".into(), remedy));
    }
    let room = |turn: f32| {
        let towards = car.at + way.rotate(direction(turn)) * LOOKAHEAD;
        let share = match is_jumping {
            true => course.walls.met_between(car.at, towards),
            false => course.barrier_between(car.at, towards),
        };
        LOOKAHEAD * share.unwrap_or(1.0)
    };
    let stopping = speed * speed / (2.0 * start.grip() * GRAVITY) + start.handling.size().x;
    if !hits_wall && (speed < CRAWL || room(0.0) > stopping.min(LOOKAHEAD - 1.0)) {
        return leaving_the_arena(order, end);
    }
    let kind = if hits_wall { AdviceKind::Wall } else { AdviceKind::WallAhead };
    if car.forward_speed() < 0.0 {
        let remedy = Remedy { steer: None, pedal: (order.throttle < 1.0).then_some(Pedal::Up) };
        return Some(advice(kind, "It is behind you, so give it gas.".into(), remedy));
    }
    let side = if room(SIDE_ANGLE) > room(-SIDE_ANGLE) { Side::Left } else { Side::Right };
    let remedy = Remedy {
        steer: short_of_full_lock(order, side),
        pedal: (order.throttle > -1.0).then_some(Pedal::Down),
    };
    let text = actions(remedy, order)
        .map_or("It is too late to do more.".into(), |actions| sentence(&actions));
    Some(advice(kind, text, remedy))
}

/// Whether low cover lies ahead, and the car is above it or has a ramp on the way to it.
fn is_jumping_low_cover(car: &Ghost) -> bool {
    /// The ground is tried at each of so many metres before the cover.
    const RAMP_WITHIN: u8 = 12;
    const ALIGNED_COS: f32 = 0.9;
    let (Some(cover), Some(map)) = (&car.course.low_cover, &car.course.height_map) else {
        return false;
    };
    let (at, way) = (car.motion.at, car.motion.velocity.normalize_or_zero());
    let Some(share) = cover.walls.met_between(at, at + way * LOOKAHEAD) else { return false };
    let is_a_ramp = |before: u8| {
        let place = at + way * (share * LOOKAHEAD - f32::from(before)).max(0.0);
        let (ground, bare) = (map.beside(car.spot, place), map.without_ramps(car.spot, place));
        let rise = ground.gradient - bare.gradient;
        ground.z - bare.z > LOW_COVER_HEIGHT && rise.normalize_or_zero().dot(way) > ALIGNED_COS
    };
    car.stance.lift > LOW_COVER_HEIGHT || (1..=RAMP_WITHIN).any(is_a_ramp)
}

/// No wall marks an arena's edge on a large field, so this advice is the player's only warning.
fn leaving_the_arena(order: Controls, end: &Ghost) -> Option<Advice> {
    let (inwards, distance) = (-end.motion.at).normalize_and_length();
    let outwards = (-end.motion.velocity.dot(inwards)).max(0.0);
    let stops_at = distance + outwards * outwards / (2.0 * end.grip() * GRAVITY);
    if !end.course.scene.mode.is_a_brawl() || stops_at < end.course.arena_radius {
        return None;
    }
    if end.course.scene.mode == Mode::Scout {
        let text = "Past the ring you are out of the fight for good.".into();
        return Some(advice(AdviceKind::Leaving, text, Remedy::default()));
    }
    let side = if end.motion.heading.perp_dot(inwards) > 0.0 { Side::Left } else { Side::Right };
    let is_inbound = end.motion.heading.dot(inwards) > INWARD_COS;
    let remedy = Remedy {
        steer: short_of_full_lock(order, side).filter(|_| !is_inbound),
        pedal: (end.motion.forward_speed() < CRAWL && order.throttle < 1.0).then_some(Pedal::Up),
    };
    let actions =
        actions(remedy, order).or_else(|| (!is_inbound).then(|| "keep turning".into()))?;
    let text = format!("Leaving the arena can cost you the win: {actions}.");
    Some(advice(AdviceKind::WrongWay, text, remedy))
}
