//! Advice on flights, landings and roll-overs.

use turnpike_road_types::{self as road, Advice, AdviceKind, Controls, Landing, Pedal, Side};

use super::{Remedy, actions, advice, best, sentence};
use crate::{foresight::Foresight, ghost::Ghost, preview::DriverEstimate};

/// Simulation steps for a turn. A coarse simulation is enough to compare two orders.
const STEPS: usize = 16;
/// The changes of the wheel that are tried. One key press seldom moves a car off a ramp's edge.
const SWERVES: [f32; 2] = [-0.3, 0.3];
/// The cost of a roll-over and of a wall, where a landing at the chassis's limit costs 1.
const ROLL_OVER_COST: f32 = 2.0;
const WALL_COST: f32 = 0.5;

/// For a car that is on its roof, or in the air for the whole turn.
pub(super) fn helpless(start: &Ghost, end: &Ghost, summary: &road::Ghost) -> Option<Advice> {
    if start.stance.is_overturned() {
        let seconds = (start.handling.chassis.righting_s - start.stance.righted_s).ceil().max(1.0);
        let text = match end.stance.is_overturned() {
            true => format!("Your crew needs {seconds} s at rest to right the car."),
            false => "The car is rolling back onto its wheels.".into(),
        };
        return Some(advice(AdviceKind::Overturned, text, Remedy::default()));
    }
    let is_flying = start.stance.is_in_the_air() && end.stance.air_s >= 1.0;
    is_flying.then(|| {
        let kind = harm(summary).unwrap_or(AdviceKind::InTheAir);
        advice(kind, "The controls do nothing until you land.".into(), Remedy::default())
    })
}

fn harm(summary: &road::Ghost) -> Option<AdviceKind> {
    match summary.landing {
        _ if summary.overturns => Some(AdviceKind::RollOver),
        Some(Landing { strain: 101.., .. }) => Some(AdviceKind::HardLanding),
        _ => None,
    }
}

/// For a car that would land hard, or roll over.
pub(super) fn warn(
    estimate: &DriverEstimate,
    order: Controls,
    summary: &road::Ghost,
) -> Option<Advice> {
    let kind = harm(summary)?;
    let now = cost(estimate, order);
    let steered = SWERVES.map(|swerve| {
        let side = if swerve < 0.0 { Side::Left } else { Side::Right };
        (side, cost(estimate, Controls { steer: (order.steer + swerve).clamp(-1.0, 1.0), ..order }))
    });
    let braked = (Pedal::Down, cost(estimate, Controls { throttle: -1.0, ..order }));
    let remedy =
        Remedy { steer: best(now, steered.into_iter()), pedal: best(now, [braked].into_iter()) };
    let text =
        actions(remedy, order).map_or("It is too late to do more.".into(), |it| sentence(&it));
    Some(advice(kind, text, remedy))
}

fn cost(estimate: &DriverEstimate, order: Controls) -> f32 {
    let (mut ghost, dt) = (estimate.start, 1.0 / STEPS as f32);
    let (mut foresight, mut hits_wall) = (Foresight::of(&ghost), false);
    for step in 0..STEPS {
        ghost.motion.at += estimate.drift(step, STEPS);
        let stepped = ghost.step(order, dt);
        foresight.note(&ghost, &stepped);
        hits_wall |= stepped.impact.is_some();
    }
    foresight.follow_until_settled(ghost, dt);
    foresight.landing.map_or(0.0, |landing| landing.strain as f32 / 100.0)
        + ROLL_OVER_COST * f32::from(foresight.overturns)
        + WALL_COST * f32::from(hits_wall)
}
