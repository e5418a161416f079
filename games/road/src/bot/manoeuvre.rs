//! Low-speed driving: recovering from a spin or a wall, and circling a practice field. The bot
//! tries several orders, including reverse, and scores each in metres of progress.

use turnpike_engine::Dice;
use turnpike_road_types::Controls;

use super::{
    Skill, pursuit,
    traffic::{SAMPLES_PER_SECOND, SECONDS_MAX, Traffic},
};
use crate::{course::Course, ghost::Ghost, line::Spot};

/// Below this speed along the track, a car may be stuck, so the bot considers reversing.
const CRAWL: f32 = 4.0;
/// The preferred distance from the car's centre to a wall, in metres.
const WALL_MARGIN: f32 = 2.4;
/// Nearer than this behind a standing car, there is no room to steer round it.
const BOXED_IN: f32 = 10.0;
/// The share of the corner speed limit at which the bot drives.
const PACE: f32 = 0.75;
/// In metres, for each 1 of a ghost's `peril` beyond 1.
const PERIL_COST: f32 = 10.0;
/// The weight of a cost in each second. A later problem may still be avoided.
const URGENCY: [f32; SECONDS_MAX] = [1.0, 0.6, 0.25, 0.15, 0.1, 0.1];

pub(super) struct Planner<'a> {
    pub(super) course: &'a Course,
    pub(super) start: Ghost<'a>,
    pub(super) traffic: &'a Traffic,
    pub(super) skill: Skill,
}

/// An order, held for some seconds. After that the car follows the lane that it has reached.
#[derive(Clone, Copy)]
struct Plan {
    order: Controls,
    held_s: usize,
}

impl Planner<'_> {
    pub(super) fn best_order(&self, dice: &mut Dice) -> Controls {
        let crawling = self.start.speed_along() < CRAWL;
        // Everything takes longer on ice, and so does getting going.
        let slippery = self.start.grip() < 0.5;
        let seconds = match (crawling, slippery) {
            (true, true) => SECONDS_MAX,
            (true, false) => 5,
            (false, true) => 4,
            (false, false) => 3,
        };
        let cruise = self.cruise(&self.start, self.start.spot.across);
        // The steering that moves the car about a lane in a second.
        let swerve = (8.0 / self.start.motion.velocity.length().max(1.0)).clamp(0.2, 0.5);

        let mut plans = Vec::new();
        for throttle in [cruise.throttle, cruise.throttle - 0.5] {
            for swerves in [0.0, -0.5, 0.5, -1.0, 1.0, -2.0, 2.0] {
                plans.push(self.plan(cruise.steer + swerves * swerve, throttle, 1));
            }
        }
        if crawling {
            for steer in [-1.0, 0.0, 1.0] {
                let forward = cruise.throttle.max(0.4);
                plans.push(self.plan(steer, forward, 2));
                plans.extend([1, 2, 3].map(|held_s| self.plan(steer, -1.0, held_s)));
            }
        }
        // Two bots in each other's way would otherwise make the same choices for ever.
        let noise = if crawling { 1.5 } else { 0.0 };
        let scored = |plan| (self.score(plan, seconds) + dice.between(0.0, noise), plan);
        let better = |a: (f32, Plan), b: (f32, Plan)| if b.0 > a.0 { b } else { a };
        let none = (f32::MIN, self.plan(0.0, 0.0, 1));
        let mut best = plans.into_iter().map(scored).fold(none, better);

        for (wheel, pedal) in [(swerve / 4.0, 0.3), (swerve / 4.0 / 2.0, 0.3 / 2.0)] {
            let steps = [(wheel, 0.0), (-wheel, 0.0), (0.0, pedal), (0.0, -pedal)];
            for (steer, throttle) in steps {
                let Plan { order, held_s } = best.1;
                let plan = self.plan(order.steer + steer, order.throttle + throttle, held_s);
                best = better(best, (self.score(plan, seconds), plan));
            }
        }
        best.1.order
    }

    fn plan(&self, steer: f32, throttle: f32, held_s: usize) -> Plan {
        let throttle = throttle.clamp(-1.0, self.skill.throttle_max);
        Plan { order: Controls::new(steer.clamp(-1.0, 1.0), throttle), held_s }
    }

    fn score(&self, plan: Plan, seconds: usize) -> f32 {
        let line = &self.course.line;
        let (mut ghost, mut order) = (self.start, plan.order);
        let mut lane = ghost.spot.across;
        let mut score = 0.0;
        for sample in 0..seconds * SAMPLES_PER_SECOND {
            let second = sample / SAMPLES_PER_SECOND;
            if second < plan.held_s {
                lane = ghost.spot.across;
            } else if sample % (SAMPLES_PER_SECOND / 2) == 0 {
                order = self.cruise(&ghost, lane);
            }
            let along = ghost.spot.along;
            let impact = ghost.advance(order, second == 0);
            score += line.gap(along, ghost.spot.along);
            score -= URGENCY[second]
                * (self.sample_cost(&ghost) + impact.map_or(0.0, |speed| 4.0 + 4.0 * speed));
            let clash = self.traffic.clash(sample, &self.start, &ghost.motion);
            score -= URGENCY[second] * clash.cost;
            if clash.blocked {
                let speed = ghost.motion.velocity.length();
                return score - 2.0 * BOXED_IN - speed - URGENCY[second] * (20.0 + 3.0 * speed);
            }
        }
        // Without this, waiting behind a car would score better than backing up to get round it.
        let room = 2.0 * self.course.half_width(ghost.spot.index);
        let obstacle = self.traffic.way_round(line, ghost.spot, BOXED_IN, room);
        score -= obstacle.map_or(0.0, |(gap, _)| 2.0 * (BOXED_IN - gap.max(0.0)));
        let speed = ghost.speed_along().min(self.target_speed(ghost.spot.along));
        score -= PERIL_COST * (ghost.peril - 1.0).max(0.0);
        score + 0.5 * speed + 8.0 * (ghost.motion.heading.dot(ghost.tangent()) - 1.0)
    }

    /// The cost of one sample spent too fast, too near a wall or sideways.
    fn sample_cost(&self, ghost: &Ghost) -> f32 {
        let motion = &ghost.motion;
        let too_fast = motion.velocity.length() - self.target_speed(ghost.spot.along);
        let too_near =
            ghost.spot.across.abs() - (self.course.half_width(ghost.spot.index) - WALL_MARGIN);
        let across = motion.heading.perp_dot(motion.velocity).abs();
        let sideways = across - 0.2 * motion.forward_speed().abs() - 1.0;
        1.5 * too_fast.max(0.0) + too_near.clamp(0.0, WALL_MARGIN) + 0.5 * sideways.max(0.0)
    }

    /// Steers for a point further along a lane, at the speed that the road ahead allows.
    fn cruise(&self, ghost: &Ghost, lane: f32) -> Controls {
        let speed = ghost.motion.velocity.length();
        let (line, sight) = (&self.course.line, 6.0 + 0.8 * speed);
        let ahead = self.course.half_width(line.split(ghost.spot.along + sight).0);
        let room = ahead.min(self.course.half_width(ghost.spot.index)) - WALL_MARGIN - 0.5;
        let from = Spot { across: lane.clamp(-room, room), ..ghost.spot };
        let (sight, lane) = match self.traffic.way_round(line, from, 12.0 + 3.5 * speed, room + 1.0)
        {
            Some((gap, lane)) => (sight.min((gap - 2.0).max(0.5 * sight)), lane),
            None => (sight, from.across),
        };
        let goal = line.place(from.along + sight, lane).0;
        pursuit::towards(ghost, goal, self.target_speed(ghost.spot.along + 0.8 * speed))
    }

    fn target_speed(&self, along: f32) -> f32 {
        const ON_A_FIELD: f32 = 25.0;
        let limit = self.start.speed_limit(along).min(self.start.jump_limit(along));
        PACE * if self.course.is_circuit() { limit } else { limit.min(ON_A_FIELD) }
    }
}
