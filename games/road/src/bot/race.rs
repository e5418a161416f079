//! Racing. A bot makes a few rough plans for the next seconds, optimises the promising ones, and gives
//! the first order of the best. Slides come from the search: on loose ground they are fastest.

use turnpike_road_types::Controls;

use super::{
    Skill,
    forecast::{Forecast, Forecaster, Plan, SECONDS_MAX},
    pursuit,
    solver::{self, Penalty, Unknowns},
    tactics::{Exchange, Tactics},
};
use crate::{car::useful_pedal, ghost::Ghost};

/// The step for the finite differences that measure each control's effect.
const NUDGE: f32 = 0.016;
/// The lanes that are tried, in metres to the left of the racing line. The last two need a wide road.
const LANES: [f32; 5] = [0.0, 4.5, -4.5, 9.0, -9.0];
const WIDE_FROM: f32 = 20.0;
/// The solver's damping, and what each step multiplies it by.
const FIRST_DAMPING: f32 = 7.0;
const DAMPING_AFTER_A_GAIN: f32 = 0.67;
const DAMPING_AFTER_A_LOSS: f32 = 2.3;
const METRES_FOR_DAMAGE: f32 = 0.4;

pub(super) struct Racer<'a> {
    pub(super) forecaster: Forecaster<'a>,
    pub(super) tactics: &'a Tactics<'a>,
}

struct Candidate<'a> {
    forecast: Forecast<'a>,
    score: f32,
    damping: f32,
}

/// How many seconds a bot plans. A thorough one looks further on loose ground, where everything takes longer.
pub(super) fn horizon(start: &Ghost, skill: &Skill) -> usize {
    if skill.is_thorough && start.ground().is_loose() { SECONDS_MAX } else { SECONDS_MAX - 1 }
}

impl<'a> Racer<'a> {
    /// Returns the order, and its plan's score in metres.
    pub(super) fn best_order(&self) -> (Controls, f32) {
        let Forecaster { traffic, skill, start, .. } = &self.forecaster;
        let lanes: &[f32] = match traffic.is_empty() {
            true => &LANES[..1],
            // On a wide road the racing line can be on the far side of a car that stands across it.
            false if traffic.has_standing() && start.course.width > WIDE_FROM => &LANES,
            false => &LANES[..3],
        };
        let mut candidates: Vec<_> =
            lanes.iter().map(|&lane| self.rough_plan(lane, false)).collect();
        if start.course.has_loose_ground {
            let sliding = lanes.iter().take(if skill.is_thorough { 3 } else { 1 });
            candidates.extend(sliding.map(|&lane| self.rough_plan(lane, true)));
        }
        // Rough plans say little of which side to pass a standing car.
        let extra_round = traffic.has_standing().then_some(lanes.len().max(3));
        for kept in extra_round.into_iter().chain(skill.rounds.iter().copied()) {
            self.rank(&mut candidates);
            candidates.truncate(kept);
            candidates.iter_mut().for_each(|candidate| self.improve(candidate));
        }
        self.rank(&mut candidates);
        (super::forecast::order(&candidates[0].forecast.plan, 0), candidates[0].score)
    }

    /// Sorts the best first. In a deathrace, the damage dealt and taken counts too.
    fn rank(&self, candidates: &mut [Candidate]) {
        let worth = |candidate: &Candidate| {
            let mut reloads = self.tactics.reloads();
            let exchange = |(sample, ghost)| {
                let mut exchange = Exchange::default();
                self.tactics.add_shots(&mut exchange, sample, ghost);
                let (dealt, taken) = self.tactics.total_damage(&exchange, &mut reloads);
                dealt - taken
            };
            let damage: f32 = candidate.forecast.positions().take(2).map(exchange).sum();
            candidate.score + METRES_FOR_DAMAGE * damage
        };
        if candidates.len() > 1 {
            candidates.sort_by_cached_key(|candidate| (-1000.0 * worth(candidate)) as i32);
        }
    }

    /// A starting plan that follows a lane beside the racing line, with or without sliding.
    fn rough_plan(&self, lane: f32, slides: bool) -> Candidate<'a> {
        let skill = &self.forecaster.skill;
        let [forecast] = self.forecaster.forecast([Plan::zeros()], None, |ghost, _| {
            let (course, speed) = (ghost.course, ghost.motion.velocity.length());
            let along = ghost.spot.along + 6.0 + 1.2 * speed;
            let room = course.half_width(course.line.split(along).0) - 2.0;
            let across = (course.racing_line.offset(&course.line, along) + lane).clamp(-room, room);
            let limit = skill.speed_limit(ghost, speed, 1.0);
            let mut controls = pursuit::towards(ghost, course.line.place(along, across).0, limit);
            let [brake, gas] = useful_pedal(ghost.handling, ghost.ground().grip);
            if slides && ghost.ground().is_loose() && speed < 1.3 * limit {
                controls.throttle = gas;
            }
            let throttle = controls.throttle.clamp(brake, gas.min(skill.throttle_max));
            Controls::new(controls.steer, throttle)
        });
        Candidate { score: forecast.score(), forecast, damping: FIRST_DAMPING }
    }

    /// The lower and upper bounds of each control, beyond which it has no more effect.
    fn bounds(&self, forecast: &Forecast) -> [Unknowns; 2] {
        let Forecaster { start, skill, .. } = &self.forecaster;
        let (mut least, mut most) = (Unknowns::repeat(-1.0), Unknowns::repeat(1.0));
        for (index, second) in forecast.seconds.iter().enumerate() {
            let [brake, gas] = useful_pedal(start.handling, second.grip);
            (least[2 * index + 1], most[2 * index + 1]) = (brake, gas.min(skill.throttle_max));
        }
        [least, most]
    }

    /// The derivatives of a forecast's gain and penalties with respect to each control.
    fn slopes(&self, base: &Forecast<'a>) -> (Unknowns, Vec<Penalty>) {
        let mut gain = Unknowns::zeros();
        let mut penalties: Vec<_> = base
            .penalties
            .iter()
            .map(|&value| Penalty { value, slope: Unknowns::zeros() })
            .collect();
        for second in 0..base.seconds.len() {
            // Step towards 0, because a control has no effect beyond its bounds.
            let nudges =
                [2 * second, 2 * second + 1].map(|at| (at, -NUDGE.copysign(base.plan[at])));
            let plans = nudges.map(|(control, nudge)| {
                let mut plan = base.plan;
                plan[control] += nudge;
                plan
            });
            let forecasts = self.forecaster.follow(plans, Some((base, second)));
            for ((control, nudge), nudged) in nudges.into_iter().zip(&forecasts) {
                gain[control] = (nudged.gain - base.gain) / nudge;
                for (penalty, value) in penalties.iter_mut().zip(&nudged.penalties) {
                    if *value != penalty.value {
                        penalty.slope[control] = (value - penalty.value) / nudge;
                    }
                }
            }
        }
        (gain, penalties)
    }

    /// Derivatives take most of the time, so each set is reused for several solver steps.
    fn improve(&self, candidate: &mut Candidate<'a>) {
        let (gain, mut penalties) = self.slopes(&candidate.forecast);
        let (origin, bounds) = (candidate.forecast.plan, self.bounds(&candidate.forecast));
        let room = bounds.map(|end| end - origin);
        let mut step = Unknowns::zeros();
        for _ in 0..self.forecaster.skill.steps {
            step = solver::step(&gain, &penalties, &room, candidate.damping, step);
            let [forecast] = self.forecaster.follow([origin + step], None);
            // Correct the linear model by this step's error, for use in the next step.
            for (penalty, value) in penalties.iter_mut().zip(&forecast.penalties) {
                penalty.value = value - penalty.slope.dot(&step);
            }
            let score = forecast.score();
            if score > candidate.score {
                (candidate.forecast, candidate.score) = (forecast, score);
                candidate.damping *= DAMPING_AFTER_A_GAIN;
            } else {
                candidate.damping *= DAMPING_AFTER_A_LOSS;
            }
        }
    }
}
