//! Advice on open ground, where there is no line to follow and only walls to keep off.

use turnpike_protocol::road::{Advice, AdviceKind, Controls, Pedal, Side};

use super::{CRAWL, Remedy, actions, advice, sentence};
use crate::{car::GRAVITY, ghost::Ghost, units::direction};

/// How far to either side it looks for room, in radians.
const GLANCE: f32 = 0.5;
const SIGHT: f32 = 100.0;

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
        return None;
    }
    let kind = if hits_wall { AdviceKind::Wall } else { AdviceKind::WallAhead };
    if car.forward_speed() < 0.0 {
        let remedy = Remedy { steer: None, pedal: (order.throttle < 1.0).then_some(Pedal::Up) };
        return Some(advice(kind, "It is behind you, so give it gas.".into(), remedy));
    }
    let (side, lock) =
        if room(GLANCE) > room(-GLANCE) { (Side::Left, -1.0) } else { (Side::Right, 1.0) };
    let remedy = Remedy {
        steer: (order.steer * lock < 1.0).then_some(side),
        pedal: (order.throttle > -1.0).then_some(Pedal::Down),
    };
    let text = actions(remedy, order)
        .map_or("It is too late to do more.".into(), |actions| sentence(&actions));
    Some(advice(kind, text, remedy))
}
