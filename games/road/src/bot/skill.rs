//! What sets the three strengths of bot apart. They have the same cars and the same crews.

use turnpike_engine::{Dice, Seat};
use turnpike_road_types::{BotLevel, Controls, Surface};

use crate::ghost::Ghost;

#[derive(Clone, Copy)]
pub(super) struct Skill {
    /// The share of a corner's estimated limit that it dares. Above 1, it trusts its own plan more.
    /// The first is for asphalt, and the second for loose ground.
    pace: [f32; 2],
    pub(super) throttle_max: f32,
    /// The widest slide that it dares, as a tangent.
    pub(super) slide_max: f32,
    /// The room that it leaves to a wall, in metres.
    pub(super) wall_margin: f32,
    /// How many of its plans it improves in each round of its search.
    pub(super) rounds: &'static [usize],
    /// How many steps of the solver each improvement takes.
    pub(super) steps: usize,
    /// Whether it moves across to keep a rival behind.
    pub(super) defends: bool,
    /// In percent: how often it makes a mistake in a turn of a race.
    mistakes: u32,
    /// How far off its judgement of a manoeuvre in an arena may be, in points of damage.
    pub(super) muddle: f32,
    /// How much it minds a point of damage taken in an arena, beside one dealt.
    pub(super) caution: f32,
    /// The speed that it likes to keep in an arena, in m/s.
    pub(super) lively: f32,
    /// Whether it tries more ways to slide past a rival, or in an arena to go round a foe.
    pub(super) is_thorough: bool,
    /// In percent: how often it thinks to aim each gun.
    pub(super) attention: u32,
}

impl Skill {
    const EASY: Self = Self {
        pace: [0.75, 0.64],
        throttle_max: 0.65,
        slide_max: 0.3,
        wall_margin: 2.4,
        rounds: &[2, 1, 1],
        steps: 2,
        defends: false,
        mistakes: 12,
        muddle: 6.0,
        lively: 7.0,
        caution: 0.5,
        is_thorough: false,
        attention: 55,
    };
    const MEDIUM: Self = Self {
        pace: [0.97, 0.87],
        throttle_max: 0.95,
        slide_max: 0.6,
        wall_margin: 0.9,
        rounds: &[2, 1, 1],
        steps: 2,
        defends: false,
        mistakes: 0,
        muddle: 2.0,
        lively: 12.0,
        caution: 0.9,
        is_thorough: false,
        attention: 95,
    };
    const HARD: Self = Self {
        pace: [1.3, 1.12],
        throttle_max: 1.0,
        slide_max: 0.8,
        wall_margin: 0.7,
        rounds: &[3, 2, 2, 1],
        steps: 3,
        defends: true,
        mistakes: 0,
        muddle: 0.3,
        lively: 12.0,
        caution: 0.9,
        is_thorough: true,
        attention: 100,
    };

    pub(super) fn of(level: BotLevel, seat: Seat) -> Self {
        match level {
            BotLevel::Easy => Self::EASY,
            BotLevel::Hard => Self::HARD,
            BotLevel::Mixed => [Self::EASY, Self::MEDIUM, Self::HARD][seat.index() % 3],
            _ => Self::MEDIUM,
        }
    }

    /// The most that it dares so many metres ahead of a ghost, at no more than `pace_max` of the limit.
    pub(super) fn speed_limit(&self, ghost: &Ghost, ahead: f32, pace_max: f32) -> f32 {
        let pace = self.pace[usize::from(ghost.course.scene.surface != Surface::Asphalt)];
        pace.min(pace_max) * ghost.speed_limit(ghost.spot.along + ahead)
    }

    /// The order that it gives when it `meant` one, which now and then has a beginner's mistake in it.
    pub(super) fn fumble(&self, meant: Controls, last: Controls, dice: &mut Dice) -> Controls {
        if dice.below(100) >= self.mistakes {
            return meant;
        }
        match dice.below(4) {
            // It is slow to turn in, or to straighten.
            0 => Controls::new(meant.steer.midpoint(last.steer), meant.throttle),
            // It brakes a turn late.
            1 => Controls::new(meant.steer, meant.throttle.max(last.throttle)),
            // It turns the wheel too far.
            2 => Controls::new(meant.steer + 0.5 * (meant.steer - last.steer), meant.throttle),
            // It is on the gas too early.
            _ => Controls::new(meant.steer, meant.throttle + 0.5),
        }
    }
}
