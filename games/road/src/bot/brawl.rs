//! Driving in an arena. A manoeuvre is scored in points of damage: those dealt, less those taken.

use turnpike_engine::Dice;
use turnpike_protocol::road::Controls;

use super::{
    Skill,
    tactics::Tactics,
    traffic::{SAMPLES_PER_SECOND, Traffic},
};
use crate::{car::GRAVITY, ghost::Ghost};

const SECONDS: usize = 4;
/// How much each second from now counts. A later one is more of a guess.
const CERTAINTY: [f32; SECONDS] = [1.0, 0.8, 0.55, 0.35];
/// Less than 1, or two bots would both rather hide.
const CAUTION: f32 = 0.6;
/// It likes to be within this distance of its foe, and at least this fast.
const CLOSE: f32 = 30.0;
const LIVELY: f32 = 8.0;
/// Below this speed, it thinks of reversing.
const CRAWL: f32 = 4.0;
const MINE_COST: f32 = 20.0;

pub(super) struct Brawler<'a> {
    pub(super) start: Ghost<'a>,
    pub(super) traffic: &'a Traffic,
    pub(super) tactics: &'a Tactics<'a>,
    pub(super) skill: Skill,
}

/// An order for the first second, and how to go on.
#[derive(Clone, Copy)]
struct Manoeuvre {
    order: Controls,
    then: Sequel,
}

#[derive(Clone, Copy)]
enum Sequel {
    SameOrder,
    Straighten,
    Chase,
}

impl Brawler<'_> {
    pub(super) fn best_order(&self, dice: &mut Dice) -> Controls {
        let speed = self.start.motion.forward_speed();
        let mut throttles =
            vec![self.throttle_for(&self.start, 10.0), self.throttle_for(&self.start, 17.0)];
        throttles.push(if speed < CRAWL { -1.0 } else { -0.5 });
        let mut best = (f32::MIN, Manoeuvre { order: Controls::default(), then: Sequel::Chase });
        for throttle in throttles {
            for steer in [0.0, -0.4, 0.4, -1.0, 1.0] {
                let is_gentle = steer == 0.0 || throttle < 0.0 && speed >= CRAWL;
                let sequels = [Sequel::Straighten, Sequel::Chase, Sequel::SameOrder];
                for then in sequels.into_iter().take(if is_gentle { 2 } else { 3 }) {
                    let manoeuvre = Manoeuvre { order: Controls::new(steer, throttle), then };
                    let score = self.score(manoeuvre) + dice.between(0.0, self.skill.muddle);
                    if score > best.0 {
                        best = (score, manoeuvre);
                    }
                }
            }
        }
        best.1.order
    }

    /// No more than the tyres can take while they also steer.
    fn throttle_for(&self, ghost: &Ghost, speed: f32) -> f32 {
        let acceleration =
            (speed - ghost.motion.forward_speed()).clamp(0.0, 0.45 * ghost.grip() * GRAVITY);
        (acceleration * ghost.handling.mass / ghost.handling.drive_force().max(1.0)).min(1.0)
    }

    fn sequel(&self, manoeuvre: Manoeuvre, ghost: &Ghost, sample: usize) -> Controls {
        let (motion, throttle) = (&ghost.motion, self.throttle_for(ghost, 12.0));
        match (manoeuvre.then, self.tactics.quarry(sample)) {
            (Sequel::SameOrder, _)
                if manoeuvre.order.throttle < 0.0 && sample < 2 * SAMPLES_PER_SECOND =>
            {
                manoeuvre.order
            }
            (Sequel::SameOrder, _) if manoeuvre.order.throttle >= 0.0 => {
                Controls::new(manoeuvre.order.steer, throttle)
            }
            (Sequel::Chase, Some(quarry)) => {
                let towards = (quarry - motion.at).normalize_or_zero();
                let aside = motion.heading.perp_dot(towards);
                let steer =
                    if motion.heading.dot(towards) < 0.0 { -aside.signum() } else { -1.5 * aside };
                Controls::new(steer.clamp(-1.0, 1.0), throttle)
            }
            _ => Controls::new(0.0, throttle),
        }
    }

    fn score(&self, manoeuvre: Manoeuvre) -> f32 {
        let (mut ghost, mut order) = (self.start, manoeuvre.order);
        let (mut score, mut mined) = (0.0, false);
        for sample in 0..SECONDS * SAMPLES_PER_SECOND {
            let second = sample / SAMPLES_PER_SECOND;
            if second > 0 && sample % (SAMPLES_PER_SECOND / 2) == 0 {
                order = self.sequel(manoeuvre, &ghost, sample);
            }
            let mut worth = -ghost.advance(order, second == 0).map_or(0.0, |impact| 0.3 + impact);
            if !mined && self.tactics.is_on_a_mine(&ghost.motion) {
                mined = true;
                worth -= MINE_COST;
            }
            let clash = self.traffic.clash(sample, &self.start, &ghost.motion);
            let is_ramming = self.tactics.is_disarmed()
                && self
                    .tactics
                    .quarry(sample)
                    .is_some_and(|quarry| quarry.distance(ghost.motion.at) < 6.0);
            if clash.blocked && !is_ramming {
                return score - CERTAINTY[second] * (15.0 + ghost.motion.velocity.length()) - 10.0;
            }
            worth -= if is_ramming { -0.1 * clash.cost } else { 0.3 * clash.cost };
            if sample % 2 == 1 {
                worth += self.standing(sample, &ghost) * 2.0 / SAMPLES_PER_SECOND as f32;
            }
            score += CERTAINTY[second] * worth;
        }
        score
    }

    /// What a second in a position is worth.
    fn standing(&self, sample: usize, ghost: &Ghost) -> f32 {
        let motion = &ghost.motion;
        let (dealt, taken) = self.tactics.exchange(sample, motion);
        let distance = self.tactics.quarry(sample).map_or(0.0, |quarry| quarry.distance(motion.at));
        let too_far = distance - if self.tactics.is_disarmed() { 0.0 } else { CLOSE };
        let too_slow = LIVELY - motion.forward_speed().abs();
        dealt - CAUTION * taken - 0.1 * too_far.max(0.0) - 0.3 * too_slow.max(0.0)
    }
}
