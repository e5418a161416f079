//! Advice on a player's orders. It is based on the ghost, including the driver's error, so that it
//! agrees with what is on the screen.

mod assessment;
mod field;
mod hills;
mod recovery;

use turnpike_road_types::{self as road, Advice, AdviceKind, Controls, Pedal, Side};

use self::assessment::Assessment;
use crate::{
    car::{RESTART_PEDAL, useful_pedal},
    ghost::Ghost,
    preview::DriverEstimate,
};

/// How far one key press moves each control.
const STEER_STEP: f32 = 0.1;
const PEDAL_STEP: f32 = 0.25;
/// A change that lowers the cost by less than this is not worth advising.
const IMPROVEMENT_MIN: f32 = 0.01;

/// The cost of 1 m/s of drift off the line, where 1 m/s of excess speed costs 1.
const OFF_LINE_COST: f32 = 1.3;
/// In m/s.
const CRAWL: f32 = 5.0;

/// Which way to move each control.
#[derive(Clone, Copy, Default, PartialEq)]
struct Remedy {
    steer: Option<Side>,
    pedal: Option<Pedal>,
}

/// `end` is the ghost after the turn, and `summary` is its preview, which has no advice yet.
pub(crate) fn advise(
    estimate: &DriverEstimate,
    order: Controls,
    end: &Ghost,
    summary: &road::Ghost,
) -> Option<Advice> {
    let on_hills = hills::helpless(&estimate.start, end, summary);
    if let Some(advice) = on_hills.or_else(|| hills::warn(estimate, order, summary)) {
        return Some(advice);
    }
    let start = &estimate.start.motion;
    let is_stalled = start.stalled_s >= 1.0 && estimate.start.handling.power > 0.0;
    if is_stalled && start.forward_speed() < CRAWL {
        let text = format!("Hold the gas for {:.1} s to restart.", start.stalled_s);
        let pedal = (order.throttle < RESTART_PEDAL).then_some(Pedal::Up);
        return Some(advice(AdviceKind::Stalled, text, Remedy { steer: None, pedal }));
    }
    let recovery = match end.course.is_circuit() {
        true => recovery::advise(&estimate.start, order, end, summary.hits_wall),
        false => field::stuck(&estimate.start, order, end, summary.hits_wall),
    };
    if recovery.is_some() {
        return recovery;
    }
    if order.handbrake && order.throttle > 0.0 && start.velocity.length() < CRAWL {
        let text = "Let the handbrake off to move.".into();
        return Some(advice(AdviceKind::Pace, text, Remedy::default()));
    }
    if !end.course.is_circuit() {
        return field::advise(&estimate.start, order, end, summary.hits_wall);
    }
    let assessed = Assessment::at(end, estimate);
    let kind = match summary {
        road::Ghost { hits_wall: true, .. } => AdviceKind::Wall,
        road::Ghost { too_fast_for: Some(corner), .. } if assessed.too_fast > 0.0 => {
            return Some(too_fast(estimate, order, corner));
        }
        road::Ghost { wall_side: Some(_), .. } => AdviceKind::WallAhead,
        _ if assessed.spin > 0.0 => AdviceKind::Spin,
        _ if assessed.off_line > 0.0 => AdviceKind::Line,
        _ if assessed.too_slow > 0.0 => AdviceKind::Pace,
        _ => return None,
    };
    let remedy = remedy(estimate, order, kind);
    let kind =
        if kind == AdviceKind::Line && remedy.steer.is_none() { AdviceKind::Pace } else { kind };
    let actions = actions(remedy, order);
    let text = match (kind, actions) {
        (AdviceKind::Line, Some(actions)) => format!("To {}, {actions}.", keep_to_the_line(end)),
        (AdviceKind::Pace, Some(actions)) => format!("There is speed to spare: {actions}."),
        // A tip that cannot be followed is no use.
        (AdviceKind::Line | AdviceKind::Pace, None) => return None,
        (_, Some(actions)) => sentence(&actions),
        (_, None) => "Hold these orders: no change does better.".into(),
    };
    Some(advice(kind, text, remedy))
}

fn advice(kind: AdviceKind, text: String, Remedy { steer, pedal }: Remedy) -> Advice {
    let warning = match kind {
        AdviceKind::Stalled => Some("STALLED"),
        AdviceKind::Stuck => Some("STUCK"),
        AdviceKind::WrongWay => Some("WRONG WAY"),
        AdviceKind::Leaving => Some("LEAVING"),
        AdviceKind::Wall => Some("WALL"),
        AdviceKind::WallAhead => Some("WALL NEXT TURN"),
        AdviceKind::TooFast => Some("TOO FAST"),
        AdviceKind::Spin => Some("SPIN"),
        AdviceKind::HardLanding => Some("HARD LANDING"),
        AdviceKind::RollOver => Some("ROLL-OVER"),
        AdviceKind::Overturned => Some("OVERTURNED"),
        _ => None,
    };
    Advice { kind, warning: warning.map(String::from), text, steer, pedal }
}

fn too_fast(estimate: &DriverEstimate, order: Controls, corner: &road::Corner) -> Advice {
    let remedy = remedy(estimate, order, AdviceKind::TooFast);
    let (kmh, metres) = ((corner.speed * 36 + 5000) / 10_000, corner.distance / 1000);
    let allows = match (corner.is_jump, metres) {
        (true, 0) => format!("{kmh} km/h at this jump"),
        (true, _) => format!("{kmh} km/h at the jump in {metres} m"),
        (false, 0) => format!("{kmh} km/h here"),
        (false, _) => format!("{kmh} km/h in {metres} m"),
    };
    let text = actions(remedy, order).map_or(format!("The limit is {allows}."), |actions| {
        sentence(&format!("{actions}, for {allows}"))
    });
    advice(AdviceKind::TooFast, text, remedy)
}

/// Simulates one press of each key, and returns the presses that help.
fn remedy(estimate: &DriverEstimate, order: Controls, kind: AdviceKind) -> Remedy {
    let Controls { steer, throttle, handbrake, .. } = order;
    let after = |steer: f32, throttle: f32| {
        let order = Controls::new(steer.clamp(-1.0, 1.0), throttle.clamp(-1.0, 1.0));
        Assessment::after(estimate, order.with_handbrake(handbrake))
    };
    let now = after(steer, throttle);
    let cost = |assessed: &Assessment| assessed.danger() + OFF_LINE_COST * assessed.off_line;
    let mut tries = vec![(steer - STEER_STEP).max(-1.0), (steer + STEER_STEP).min(1.0)];
    // With the front tyres at their limit one press changes nothing, so try larger changes too.
    tries.extend([steer / 2.0, 0.0].into_iter().filter(|_| steer.abs() > 3.0 * STEER_STEP));
    tries.retain(|tried| *tried != steer && kind != AdviceKind::Pace);
    let way = |tried: f32| if tried < steer { Side::Left } else { Side::Right };
    let costs = tries.into_iter().map(|tried| (way(tried), cost(&after(tried, throttle))));
    let side = best(cost(&now), costs);

    // Near the ends of its travel, on loose ground, one press of the pedal changes nothing.
    let [brake, gas] = useful_pedal(estimate.start.handling, estimate.start.ground().grip);
    let danger = |by: f32| after(steer, throttle.clamp(brake, gas) + by).danger();
    let pedal = if now.is_crawling {
        // A scrape at a crawl costs nothing, and the car must move to get off the wall.
        (throttle < gas).then_some(Pedal::Up)
    } else if matches!(kind, AdviceKind::Line | AdviceKind::Pace) {
        let may_speed_up =
            now.too_slow > 0.0 && throttle < gas && danger(PEDAL_STEP) <= now.danger();
        may_speed_up.then_some(Pedal::Up)
    } else if kind == AdviceKind::TooFast {
        (throttle > brake).then_some(Pedal::Down)
    } else {
        let down = (throttle > brake).then(|| (Pedal::Down, danger(-PEDAL_STEP)));
        let up = (throttle < gas).then(|| (Pedal::Up, danger(PEDAL_STEP)));
        best(now.danger(), down.into_iter().chain(up))
    };
    Remedy { steer: side, pedal }
}

/// The change with the lowest cost, if that is lower than the cost `now`.
fn best<T>(now: f32, changes: impl Iterator<Item = (T, f32)>) -> Option<T> {
    let better = changes.filter(|(_, cost)| *cost < now - IMPROVEMENT_MIN);
    better.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(change, _)| change)
}

/// Matches created under older rules have no arrows.
fn keep_to_the_line(ghost: &Ghost) -> &'static str {
    if ghost.course.scene.arrows.is_empty() { "keep to the road" } else { "follow the arrows" }
}

fn full_lock(side: Side) -> f32 {
    if side == Side::Left { -1.0 } else { 1.0 }
}

fn short_of_full_lock(order: Controls, side: Side) -> Option<Side> {
    (order.steer * full_lock(side) < 1.0).then_some(side)
}

fn sentence(words: &str) -> String {
    format!("{}{}.", words[..1].to_uppercase(), &words[1..])
}

fn word(side: Side) -> &'static str {
    if side == Side::Left { "left" } else { "right" }
}

fn actions(Remedy { steer, pedal }: Remedy, order: Controls) -> Option<String> {
    let pedal = pedal.map(|pedal| match pedal {
        Pedal::Up if order.throttle < 0.0 => "lift off the brake",
        Pedal::Up => "add gas",
        Pedal::Down if order.throttle > 0.0 => "ease off",
        Pedal::Down => "brake",
    });
    match (steer.map(word), pedal) {
        (Some(side), Some(pedal)) => Some(format!("steer {side} and {pedal}")),
        (Some(side), None) => Some(format!("steer {side}")),
        (None, pedal) => pedal.map(String::from),
    }
}
