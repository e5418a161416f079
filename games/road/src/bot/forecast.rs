//! Simulates a few seconds of orders on a circuit, giving the metres gained and the penalties.

use turnpike_road_types::Controls;

use super::{
    Skill,
    solver::{UNKNOWNS, Unknowns},
    traffic::{SAMPLES_PER_SECOND, Traffic},
};
use crate::ghost::Ghost;

pub(super) const SECONDS_MAX: usize = UNKNOWNS / 2;
const CHECKS_PER_SECOND: usize = 4;
/// Simulation steps between checks, for each second. Later seconds are less certain, so use fewer.
const STEPS: [u8; SECONDS_MAX] = [4, 3, 2, 2, 2];
/// The weight of a penalty in each second. A later problem may still be avoided.
const WALL_WEIGHT: [f32; SECONDS_MAX] = [5.0, 3.0, 1.8, 1.0, 1.0];
const TRAFFIC_WEIGHT: [f32; SECONDS_MAX] = [1.6, 0.96, 0.48, 0.24, 0.16];
/// The weights of the other penalties, for each m/s or metre.
const TOO_FAST_WEIGHT: f32 = 0.7;
const OFF_LINE_WEIGHT: f32 = 0.35;
const DRIFTING_WEIGHT: f32 = 0.7;
const COVER_WEIGHT: f32 = 0.2;
/// The weight of a ghost's `peril`, and how much of it is free.
const PERIL_WEIGHT: f32 = 3.0;
const PERIL_FREE: f32 = 0.9;
/// A plan must end below this share of the corner speed limit, as nothing after it is simulated.
const LAST_PACE: f32 = 0.91;
/// The speed that a plan ends with is worth this many seconds of travel.
const SPEED_WORTH_S: f32 = 0.75;
/// A wall, another car, speed, and the angle of slide or the peril.
const CHECK_PENALTIES: usize = 4;
const SECOND_PENALTIES: usize = CHECKS_PER_SECOND * CHECK_PENALTIES;
const END_PENALTIES: usize = 7;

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
    /// The lane to move into to block a rival who is close behind.
    pub(super) cover: Option<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct ForecastSecond<'a> {
    pub(super) end: Ghost<'a>,
    /// The highest ground grip during this second.
    pub(super) grip: f32,
    /// The distance along the centre line since the plan began.
    metres: f32,
}

#[derive(Clone)]
pub(super) struct Forecast<'a> {
    pub(super) plan: Plan,
    pub(super) seconds: Vec<ForecastSecond<'a>>,
    pub(super) gain: f32,
    /// Each second's, and then the end's. Each positive one costs its square, in metres of progress.
    pub(super) penalties: Vec<f32>,
}

impl Forecast<'_> {
    pub(super) fn score(&self) -> f32 {
        self.gain
            - self.penalties.iter().filter(|&&each| each > 0.0).map(|each| each * each).sum::<f32>()
    }

    /// The car at the end of each second, with the sample of the traffic that goes with it.
    pub(super) fn positions(&self) -> impl Iterator<Item = (usize, &Ghost<'_>)> {
        let samples = (SAMPLES_PER_SECOND - 1..).step_by(SAMPLES_PER_SECOND);
        samples.zip(self.seconds.iter().map(|second| &second.end))
    }
}

impl<'a> Forecaster<'a> {
    /// Simulates the rest of each plan after the first seconds of a `known` forecast. `choose` may replace
    /// each order. The plans go side by side, so that the processor can overlap their arithmetic.
    pub(super) fn forecast<const N: usize>(
        &self,
        plans: [Plan; N],
        known: Option<(&Forecast<'a>, usize)>,
        choose: impl Fn(&Ghost, Controls) -> Controls,
    ) -> [Forecast<'a>; N] {
        let (known, known_penalties) = known.map_or((&[][..], &[][..]), |(base, seconds)| {
            (&base.seconds[..seconds], &base.penalties[..seconds * SECOND_PENALTIES])
        });
        let mut forecasts = plans.map(|plan| Forecast {
            plan,
            seconds: Vec::with_capacity(self.seconds),
            gain: 0.0,
            penalties: Vec::with_capacity(self.seconds * SECOND_PENALTIES + END_PENALTIES),
        });
        for forecast in &mut forecasts {
            forecast.seconds.extend_from_slice(known);
            forecast.penalties.extend_from_slice(known_penalties);
        }
        let start = ForecastSecond { end: self.start, grip: 0.0, metres: 0.0 };
        let mut cars = [*known.last().unwrap_or(&start); N];
        for (second, &steps) in STEPS.iter().enumerate().take(self.seconds).skip(known.len()) {
            let from = cars.each_ref().map(|car| car.end.spot.along);
            let controls: [_; N] = std::array::from_fn(|n| {
                let plan = &mut forecasts[n].plan;
                let controls = choose(&cars[n].end, order(plan, second));
                (plan[2 * second], plan[2 * second + 1]) = (controls.steer, controls.throttle);
                cars[n].grip = 0.0;
                controls
            });
            let dt = 1.0 / (CHECKS_PER_SECOND as f32 * f32::from(steps));
            for check in 0..CHECKS_PER_SECOND {
                let grounds = cars.each_ref().map(|car| car.end.ground());
                for _ in 0..steps {
                    for n in 0..N {
                        cars[n].end.roll(controls[n], grounds[n], dt);
                    }
                }
                cars.iter_mut().for_each(|car| car.end.update_spot());
                for n in 0..N {
                    cars[n].grip = cars[n].grip.max(grounds[n].grip);
                    forecasts[n].penalties.extend_from_slice(&self.check(
                        &cars[n].end,
                        second,
                        check,
                    ));
                }
            }
            for n in 0..N {
                cars[n].metres += self.start.course.line.gap(from[n], cars[n].end.spot.along);
                forecasts[n].seconds.push(cars[n]);
            }
        }
        for (forecast, car) in forecasts.iter_mut().zip(&cars) {
            let (worth, end_penalties) = self.score_end(&car.end, &forecast.seconds[1].end);
            forecast.penalties.extend_from_slice(&end_penalties);
            forecast.gain = car.metres + worth;
        }
        forecasts
    }

    pub(super) fn follow<const N: usize>(
        &self,
        plans: [Plan; N],
        known: Option<(&Forecast<'a>, usize)>,
    ) -> [Forecast<'a>; N] {
        self.forecast(plans, known, |_, planned| planned)
    }

    fn check(&self, ghost: &Ghost, second: usize, check: usize) -> [f32; CHECK_PENALTIES] {
        let (motion, skill) = (&ghost.motion, &self.skill);
        let sample =
            (second * CHECKS_PER_SECOND + check + 1) * SAMPLES_PER_SECOND / CHECKS_PER_SECOND - 1;
        let speed = motion.velocity.length();
        let sideways = motion.heading.perp_dot(motion.velocity).abs();
        let mut upset = sideways - skill.slide_max * motion.forward_speed() - 1.0;
        if ghost.peril > PERIL_FREE {
            upset = upset.max(PERIL_WEIGHT * (ghost.peril - PERIL_FREE));
        }
        [
            WALL_WEIGHT[second] * (skill.wall_margin - ghost.clearance()),
            TRAFFIC_WEIGHT[second] * self.traffic.crowding(sample, ghost),
            TOO_FAST_WEIGHT * (speed - skill.speed_limit(ghost, 0.0, f32::MAX)),
            upset,
        ]
    }

    /// The value of the car's final speed in metres, and the penalties for its final position.
    fn score_end(&self, end: &Ghost, soon: &Ghost) -> (f32, [f32; END_PENALTIES]) {
        let (line, racing_line) = (&end.course.line, &end.course.racing_line);
        let (velocity, along) = (end.motion.velocity, end.spot.along);
        let direction = racing_line.direction(line, along);
        let too_fast =
            TOO_FAST_WEIGHT * (velocity.length() - self.skill.speed_limit(end, 0.0, LAST_PACE));
        let off_line = OFF_LINE_WEIGHT * (end.spot.across - racing_line.offset(line, along));
        let drifting = DRIFTING_WEIGHT * direction.perp_dot(velocity);
        let uncovered = self.cover.map_or(0.0, |lane| COVER_WEIGHT * (soon.spot.across - lane));
        let penalties = [too_fast, off_line, -off_line, drifting, -drifting, uncovered, -uncovered];
        (SPEED_WORTH_S * direction.dot(velocity), penalties)
    }
}
