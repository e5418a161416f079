//! Driving in an arena or on a scout. A manoeuvre is scored in points of damage: those dealt, less those taken.
//! So a bot flanks to get out of a foe's arcs, puts cover between them while its own guns reload, and
//! turns a stripped side away.

use rapier2d::math::Vector;
use turnpike_engine::Dice;
use turnpike_road_types::{Controls, View};

use super::{
    Skill, detour, intercept,
    skill::Ramming,
    tactics::{Exchange, Reloads, Tactics},
    traffic::{SAMPLES_PER_SECOND, Traffic},
};
use crate::{car::GRAVITY, ghost::Ghost, standings::LULL_TURNS};

const SECONDS: usize = 4;
/// The weight of each second of a manoeuvre. Later seconds are less certain.
const CERTAINTY: [f32; SECONDS] = [1.0, 0.8, 0.55, 0.35];
/// The target speeds that the bot tries, in m/s.
const STEADY: f32 = 10.0;
const FAST: f32 = 24.0;
/// The share of the grip used for accelerating.
const TRACTION: f32 = 0.75;
/// The cost of each metre that a fleeing bot has yet to go, and of each that a bot is too near its foe.
const FLIGHT_COST: f32 = 0.5;
const NEARNESS_COST: f32 = 0.15;
/// A bot with no guns rams. It needs this run-up in metres, and a clash that costs more than this.
const RUN_UP: f32 = 15.0;
const GENTLE_CLASH: f32 = 9.0;
const FLANKING_DISTANCE: f32 = 18.0;
/// Below this speed, in m/s, the bot considers reversing.
const CRAWL: f32 = 4.0;
const MINE_COST: f32 = 20.0;
/// For each 1 of a ghost's `peril` beyond 1.
const PERIL_COST: f32 = 14.0;
/// The bot keeps this many metres inside the arena's edge, and pays this cost for each metre beyond.
const EDGE_MARGIN: f32 = 25.0;
const EDGE_COST: f32 = 0.5;

/// After this many turns without a hit between rivals (a lull), the bot ignores damage to itself.
const PATIENCE_TURNS: f32 = 16.0;
/// After this many turns of a lull, the bot drives round the cover that hides its foe.
const DETOUR_FROM_TURNS: f32 = 4.0;

pub(super) struct Brawler<'a> {
    start: Ghost<'a>,
    traffic: &'a Traffic,
    tactics: &'a Tactics<'a>,
    skill: Skill,
    /// Scales the cost of damage taken. It falls from 1 to 0 as a lull or the turn limit brings the
    /// end nearer. Without it, two careful bots would hide from each other.
    patience: f32,
    /// A detour or interception point, and the metres that remain from there to the foe.
    waypoint: Option<(Vector, f32)>,
    is_fleeing: bool,
}

/// An order for the first second, and how to go on.
#[derive(Clone, Copy)]
struct Manoeuvre {
    order: Controls,
    then: FollowUp,
}

#[derive(Clone, Copy, PartialEq)]
enum FollowUp {
    SameOrder,
    Straighten,
    Chase,
    /// Drive to a point beside the foe, to the left (1) or the right (-1).
    Flank(i8),
}

/// A manoeuvre that has been followed for some seconds.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    ghost: Ghost<'a>,
    score: f32,
    is_mined: bool,
    is_blocked: bool,
    reloads: Reloads,
}

impl<'a> Brawler<'a> {
    pub(super) fn new(
        start: Ghost<'a>,
        traffic: &'a Traffic,
        tactics: &'a Tactics<'a>,
        skill: Skill,
        view: &View,
    ) -> Self {
        let lull = LULL_TURNS.saturating_sub(view.turns_left) as f32;
        let close = skill.range[1];
        let waypoint = tactics.foe_now().and_then(|foe| {
            let detour = (lull >= DETOUR_FROM_TURNS)
                .then(|| detour::first_corner(start.course, start.motion.at, foe.at));
            detour.flatten().map(|(corner, beyond)| (corner, beyond.max(close))).or_else(|| {
                let (seconds, at) = intercept::earliest(&start, foe, close)?;
                (seconds >= SECONDS).then_some((at, 0.0))
            })
        });
        let patience = (1.0 - lull / PATIENCE_TURNS).max(0.0);
        Self { start, traffic, tactics, skill, patience, waypoint, is_fleeing: false }
    }

    /// Makes for a point beyond the edge, and fires at whatever comes near.
    pub(super) fn fleeing_to(self, exit: Vector) -> Self {
        Self { waypoint: Some((exit, 0.0)), patience: 1.0, is_fleeing: true, ..self }
    }

    fn rams(&self) -> bool {
        match self.skill.ramming {
            Ramming::WhenDisarmed => !self.is_fleeing && self.tactics.is_disarmed(),
            ramming => !self.is_fleeing && ramming == Ramming::Always,
        }
    }

    /// The point to drive towards, `sample + 1` samples from now.
    fn goal(&self, sample: usize) -> Option<Vector> {
        self.waypoint.map(|(at, _)| at).or_else(|| self.tactics.foe_at(sample))
    }

    pub(super) fn best_order(&self, dice: &mut Dice) -> Controls {
        let speed = self.start.motion.forward_speed();
        let slower = if speed < CRAWL { -1.0 } else { -0.5 };
        let [steady, fast] = [STEADY, FAST].map(|speed| self.throttle_for(&self.start, speed));
        let mut orders = Vec::new();
        for throttle in [steady, fast, slower] {
            orders.extend([0.0, -0.4, 0.4, -1.0, 1.0].map(|steer| Controls::new(steer, throttle)));
        }
        let mut best = (f32::MIN, Controls::default());
        let mut consider = |best: &mut (f32, Controls), order| {
            let score = self.score(order) + dice.between(0.0, self.skill.score_noise);
            if score > best.0 {
                *best = (score, order);
            }
        };
        orders.into_iter().for_each(|order| consider(&mut best, order));
        if self.skill.is_thorough {
            let steps =
                [(0.25, 0.0), (-0.25, 0.0), (0.0, 0.4), (0.0, -0.4), (0.12, 0.0), (-0.12, 0.0)];
            for (steer, throttle) in steps {
                let lever = |value: f32| value.clamp(-1.0, 1.0);
                let order =
                    Controls::new(lever(best.1.steer + steer), lever(best.1.throttle + throttle));
                consider(&mut best, order);
            }
        }
        best.1
    }

    /// The throttle for reaching `speed`, limited so that the tyres keep some grip for steering.
    fn throttle_for(&self, ghost: &Ghost, speed: f32) -> f32 {
        let acceleration =
            (speed - ghost.motion.forward_speed()).clamp(0.0, TRACTION * ghost.grip() * GRAVITY);
        (acceleration * ghost.handling.mass / ghost.handling.drive_force().max(1.0)).min(1.0)
    }

    fn follow_up(&self, manoeuvre: Manoeuvre, ghost: &Ghost, sample: usize) -> Controls {
        let speed = if self.is_fleeing { FAST } else { STEADY };
        let (motion, throttle) = (&ghost.motion, self.throttle_for(ghost, speed));
        let make_for = |goal: Vector| {
            let towards = (goal - motion.at).normalize_or_zero();
            let aside = motion.heading.perp_dot(towards);
            let steer =
                if motion.heading.dot(towards) < 0.0 { -aside.signum() } else { -1.5 * aside };
            Controls::new(steer.clamp(-1.0, 1.0), throttle)
        };
        let Manoeuvre { order, then } = manoeuvre;
        match (then, self.goal(sample)) {
            (FollowUp::SameOrder, _) if order.throttle < 0.0 && sample < 2 * SAMPLES_PER_SECOND => {
                order
            }
            (FollowUp::SameOrder, _) if order.throttle >= 0.0 => {
                Controls::new(order.steer, throttle)
            }
            (FollowUp::Chase, Some(foe)) => make_for(foe),
            (FollowUp::Flank(side), Some(foe)) => {
                let aside = (foe - motion.at).normalize_or_zero().perp();
                make_for(foe + aside * FLANKING_DISTANCE * f32::from(side))
            }
            _ => Controls::new(0.0, throttle),
        }
    }

    fn score(&self, order: Controls) -> f32 {
        let start = Attempt {
            ghost: self.start,
            score: 0.0,
            is_mined: false,
            is_blocked: false,
            reloads: self.tactics.reloads(),
        };
        let first = self.play(start, Manoeuvre { order, then: FollowUp::SameOrder }, 0);
        let mut follow_ups = vec![FollowUp::Straighten, FollowUp::Chase];
        let is_gentle = order.steer == 0.0
            || order.throttle < 0.0 && self.start.motion.forward_speed() >= CRAWL;
        follow_ups.extend((!is_gentle).then_some(FollowUp::SameOrder));
        if self.skill.is_thorough {
            follow_ups.extend([FollowUp::Flank(1), FollowUp::Flank(-1)]);
        }
        let follow = |then| {
            let play = |attempt, second| self.play(attempt, Manoeuvre { order, then }, second);
            (1..SECONDS).fold(first, play).score
        };
        follow_ups.into_iter().map(follow).fold(f32::MIN, f32::max)
    }

    fn play(&self, mut attempt: Attempt<'a>, manoeuvre: Manoeuvre, second: usize) -> Attempt<'a> {
        if attempt.is_blocked {
            return attempt;
        }
        let (ghost, mut order, mut worth) = (&mut attempt.ghost, manoeuvre.order, 0.0);
        let (mut exchange, peril) = (Exchange::default(), ghost.peril.max(1.0));
        for sample in (second * SAMPLES_PER_SECOND..).take(SAMPLES_PER_SECOND) {
            if second > 0 && sample % (SAMPLES_PER_SECOND / 2) == 0 {
                order = self.follow_up(manoeuvre, ghost, sample);
            }
            worth -= ghost.advance(order, second == 0).map_or(0.0, |impact| 1.3 * (0.3 + impact));
            if !attempt.is_mined && self.tactics.is_on_a_mine(ghost) {
                attempt.is_mined = true;
                worth -= MINE_COST;
            }
            let clash = self.traffic.clash(sample, &self.start, &ghost.motion);
            let is_near = |foe: Vector| foe.distance(ghost.motion.at) < 6.0;
            let is_ramming = self.rams() && self.tactics.foe_at(sample).is_some_and(is_near);
            if clash.blocked && !is_ramming {
                attempt.score -=
                    CERTAINTY[second] * (15.0 + ghost.motion.velocity.length() - worth) + 10.0;
                return Attempt { is_blocked: true, ..attempt };
            }
            worth -=
                if is_ramming { -(clash.cost - GENTLE_CLASH).max(0.0) } else { 0.3 * clash.cost };
            if sample % 2 == 1 {
                self.tactics.add_shots(&mut exchange, sample, ghost);
            }
        }
        let (dealt, taken) = self.tactics.total_damage(&exchange, &mut attempt.reloads);
        let end = (second + 1) * SAMPLES_PER_SECOND - 1;
        let distance = self.goal(end).map_or(0.0, |goal| goal.distance(ghost.motion.at))
            + self.waypoint.map_or(0.0, |(_, beyond)| beyond);
        let too_far = distance - if self.rams() { RUN_UP } else { self.skill.range[1] };
        let too_slow = self.skill.arena_speed - ghost.motion.forward_speed().abs();
        let outside = ghost.motion.at.length() - (ghost.course.arena_radius - EDGE_MARGIN);
        worth -= PERIL_COST * (ghost.peril - peril).max(0.0);
        worth += dealt - self.skill.caution * self.patience * taken - 0.3 * too_slow.max(0.0);
        worth -= match self.is_fleeing {
            true => FLIGHT_COST * distance,
            false => {
                EDGE_COST * outside.max(0.0)
                    + (0.3 - 0.2 * self.patience) * too_far.max(0.0)
                    + NEARNESS_COST * self.patience * (self.skill.range[0] - distance).max(0.0)
            }
        };
        attempt.score += CERTAINTY[second] * worth;
        attempt
    }
}
