//! Where a plan of some seconds' orders leads on a circuit: the metres that it gains, and its faults.

use turnpike_road_types::Controls;

use super::{
    Skill,
    solver::{UNKNOWNS, Unknowns},
    traffic::{SAMPLES_PER_SECOND, Traffic},
};
use crate::{car::Motion, ghost::Ghost};

pub(super) const SECONDS_MAX: usize = UNKNOWNS / 2;
const CHECKS_PER_SECOND: usize = 4;
/// For each check. A later second is more of a guess, and can be rougher.
const STEPS: [u8; SECONDS_MAX] = [4, 3, 2, 2, 2];
/// How much a fault counts in each second from now. A later one may yet be avoided.
const WALL_WEIGHT: [f32; SECONDS_MAX] = [5.0, 3.0, 1.8, 1.0, 1.0];
const TRAFFIC_WEIGHT: [f32; SECONDS_MAX] = [1.6, 0.96, 0.48, 0.24, 0.16];
/// For each m/s or metre of the other faults.
const TOO_FAST_WEIGHT: f32 = 0.7;
const OFF_LINE_WEIGHT: f32 = 0.35;
const DRIFTING_WEIGHT: f32 = 0.7;
const COVER_WEIGHT: f32 = 0.2;
/// The share of the corners' limit within which a plan must end, as nothing is known beyond it.
const LAST_PACE: f32 = 0.91;
/// The speed that a plan ends with is worth this many seconds of travel.
const SPEED_WORTH_S: f32 = 0.75;
/// A wall, another car, speed and the angle of slide.
const FAULTS_PER_CHECK: usize = 4;
const FAULTS_AT_THE_END: usize = 7;

/// The wheel and the pedal for each second.
pub(super) type Plan = Unknowns;

pub(super) fn order(plan: &Plan, second: usize) -> Controls {
    Controls::new(plan[2 * second], plan[2 * second + 1])
}

pub(super) struct Forecaster<'a> {
    pub(super) start: Ghost<'a>,
    pub(super) traffic: &'a Traffic,
    pub(super) skill: Skill,
    pub(super) seconds: usize,
    /// The lane to be in soon, to keep a rival behind.
    pub(super) cover: Option<f32>,
}

/// One second of a forecast.
#[derive(Clone, Copy)]
pub(super) struct Second<'a> {
    pub(super) end: Ghost<'a>,
    /// The best grip that it meets.
    pub(super) grip: f32,
    faults: [[f32; FAULTS_PER_CHECK]; CHECKS_PER_SECOND],
    /// Along the line, since the plan began.
    metres: f32,
}

#[derive(Clone)]
pub(super) struct Forecast<'a> {
    pub(super) plan: Plan,
    pub(super) seconds: Vec<Second<'a>>,
    pub(super) gain: f32,
    last_faults: [f32; FAULTS_AT_THE_END],
}

impl Forecast<'_> {
    /// Each costs its square in metres, if it is above zero.
    pub(super) fn faults(&self) -> impl Iterator<Item = f32> {
        let on_the_way = self.seconds.iter().flat_map(|second| second.faults.as_flattened());
        on_the_way.chain(&self.last_faults).copied()
    }

    pub(super) fn score(&self) -> f32 {
        self.gain - self.faults().map(|fault| fault.max(0.0) * fault.max(0.0)).sum::<f32>()
    }

    /// The car at the end of each second, with the sample of the traffic that goes with it.
    pub(super) fn positions(&self) -> impl Iterator<Item = (usize, &Motion)> {
        let samples = (SAMPLES_PER_SECOND - 1..).step_by(SAMPLES_PER_SECOND);
        samples.zip(self.seconds.iter().map(|second| &second.end.motion))
    }
}

impl<'a> Forecaster<'a> {
    /// Goes on from the seconds that are `known`, with the orders that `choose` gives for each.
    pub(super) fn forecast(
        &self,
        mut plan: Plan,
        known: &[Second<'a>],
        choose: impl Fn(&Ghost, Controls) -> Controls,
    ) -> Forecast<'a> {
        let mut seconds = Vec::with_capacity(self.seconds);
        seconds.extend_from_slice(known);
        let (mut ghost, mut metres) =
            known.last().map_or((self.start, 0.0), |it| (it.end, it.metres));
        for second in known.len()..self.seconds {
            let controls = choose(&ghost, order(&plan, second));
            (plan[2 * second], plan[2 * second + 1]) = (controls.steer, controls.throttle);
            let (from, mut grip) = (ghost.spot.along, 0.0f32);
            let dt = 1.0 / (CHECKS_PER_SECOND as f32 * f32::from(STEPS[second]));
            let faults = std::array::from_fn(|check| {
                let ground = ghost.ground();
                grip = grip.max(ground.grip);
                for _ in 0..STEPS[second] {
                    ghost.roll(controls, ground, dt);
                }
                ghost.update_spot();
                self.check(&ghost, second, check)
            });
            metres += ghost.course.line.gap(from, ghost.spot.along);
            seconds.push(Second { end: ghost, grip, faults, metres });
        }
        let (worth, last_faults) = self.judge_the_end(&ghost, &seconds[1].end);
        Forecast { plan, seconds, gain: metres + worth, last_faults }
    }

    pub(super) fn follow(&self, plan: Plan, known: &[Second<'a>]) -> Forecast<'a> {
        self.forecast(plan, known, |_, planned| planned)
    }

    fn check(&self, ghost: &Ghost, second: usize, check: usize) -> [f32; FAULTS_PER_CHECK] {
        let (motion, skill) = (&ghost.motion, &self.skill);
        let sample =
            (second * CHECKS_PER_SECOND + check + 1) * SAMPLES_PER_SECOND / CHECKS_PER_SECOND - 1;
        let speed = motion.velocity.length();
        let sideways = motion.heading.perp_dot(motion.velocity).abs();
        [
            WALL_WEIGHT[second] * (skill.wall_margin - ghost.clearance()),
            TRAFFIC_WEIGHT[second] * self.traffic.crowding(sample, motion, ghost.handling.size()),
            TOO_FAST_WEIGHT * (speed - skill.speed_limit(ghost, 0.0, f32::MAX)),
            sideways - skill.slide_max * motion.forward_speed() - 1.0,
        ]
    }

    /// What the car's speed is worth when the plan runs out, and how badly it is placed to go on.
    fn judge_the_end(&self, end: &Ghost, soon: &Ghost) -> (f32, [f32; FAULTS_AT_THE_END]) {
        let (line, racing_line) = (&end.course.line, &end.course.racing_line);
        let (velocity, along) = (end.motion.velocity, end.spot.along);
        let direction = racing_line.direction(line, along);
        let too_fast =
            TOO_FAST_WEIGHT * (velocity.length() - self.skill.speed_limit(end, 0.0, LAST_PACE));
        let off_line = OFF_LINE_WEIGHT * (end.spot.across - racing_line.offset(line, along));
        let drifting = DRIFTING_WEIGHT * direction.perp_dot(velocity);
        let uncovered = self.cover.map_or(0.0, |lane| COVER_WEIGHT * (soon.spot.across - lane));
        let faults = [too_fast, off_line, -off_line, drifting, -drifting, uncovered, -uncovered];
        (SPEED_WORTH_S * direction.dot(velocity), faults)
    }
}
