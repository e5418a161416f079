//! Advice on open ground, where there is no line to follow but walls to keep off and an arena to stay in.

use turnpike_road_types::{Advice, AdviceKind, Controls, Mode, Pedal, Side};

use super::{CRAWL, Remedy, actions, advice, sentence, short_of_full_lock};
use crate::{car::GRAVITY, ghost::Ghost, units::direction};

/// How far to either side it looks for room, in radians.
const GLANCE: f32 = 0.5;
const SIGHT: f32 = 100.0;
/// A car is on its way back to an arena if it faces the middle this nearly, as a cosine.
const HOMEWARD: f32 = 0.7;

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
    let room = |turn: f32| {
        let towards = car.at + way.rotate(direction(turn)) * SIGHT;
        SIGHT * start.course.walls.met_between(car.at, towards).unwrap_or(1.0)
    };
    let stopping = speed * speed / (2.0 * start.grip() * GRAVITY) + start.handling.size().x;
    if !hits_wall && (speed < CRAWL || room(0.0) > stopping.min(SIGHT - 1.0)) {
        return leaving_the_arena(order, end);
    }
    let kind = if hits_wall { AdviceKind::Wall } else { AdviceKind::WallAhead };
    if car.forward_speed() < 0.0 {
        let remedy = Remedy { steer: None, pedal: (order.throttle < 1.0).then_some(Pedal::Up) };
        return Some(advice(kind, "It is behind you, so give it gas.".into(), remedy));
    }
    let side = if room(GLANCE) > room(-GLANCE) { Side::Left } else { Side::Right };
    let remedy = Remedy {
        steer: short_of_full_lock(order, side),
        pedal: (order.throttle > -1.0).then_some(Pedal::Down),
    };
    let text = actions(remedy, order)
        .map_or("It is too late to do more.".into(), |actions| sentence(&actions));
    Some(advice(kind, text, remedy))
}

/// No wall marks an arena's edge on a large field, so this is all that tells a player of it.
fn leaving_the_arena(order: Controls, end: &Ghost) -> Option<Advice> {
    let (inwards, distance) = (-end.motion.at).normalize_and_length();
    let outwards = (-end.motion.velocity.dot(inwards)).max(0.0);
    let stops_at = distance + outwards * outwards / (2.0 * end.grip() * GRAVITY);
    if end.course.scene.mode != Mode::Arena || stops_at < end.course.arena_radius {
        return None;
    }
    let side = if end.motion.heading.perp_dot(inwards) > 0.0 { Side::Left } else { Side::Right };
    let is_homeward = end.motion.heading.dot(inwards) > HOMEWARD;
    let remedy = Remedy {
        steer: short_of_full_lock(order, side).filter(|_| !is_homeward),
        pedal: (end.motion.forward_speed() < CRAWL && order.throttle < 1.0).then_some(Pedal::Up),
    };
    let actions =
        actions(remedy, order).or_else(|| (!is_homeward).then(|| "keep turning".into()))?;
    let text = format!("Leaving the arena can cost you the win: {actions}.");
    Some(advice(AdviceKind::WrongWay, text, remedy))
}
