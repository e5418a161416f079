//! The parameters of the three bot levels. All levels have the same cars and crews.

use turnpike_engine::{Dice, Seat};
use turnpike_road_types::{BotLevel, Controls, Surface};

use crate::{course::Course, ghost::Ghost, wasteland::atlas::Band};

/// In metres.
const MARGIN_ON_HILLS: f32 = 0.3;
const USUAL_RANGE: [f32; 2] = [0.0, 35.0];

#[derive(Clone, Copy)]
pub(super) struct Skill {
    /// The share of the estimated corner speed limit that the bot allows itself, on asphalt and on
    /// loose ground. Above 1, it trusts its own simulation more than the estimate.
    pace: [f32; 2],
    pub(super) throttle_max: f32,
    /// The widest slide that it allows itself, as a tangent.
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
    /// The most random noise added to a manoeuvre's score in an arena, in points of damage.
    pub(super) score_noise: f32,
    /// The cost of a point of damage taken in an arena, where a point dealt is worth 1.
    pub(super) caution: f32,
    /// The least speed that it tries to keep in an arena, in m/s.
    pub(super) arena_speed: f32,
    /// Whether it tries more ways to slide past a rival, or in an arena to go round a foe.
    pub(super) is_thorough: bool,
    /// The chance, in percent, that it gives each gun a target in a turn.
    pub(super) attention: u32,
    /// The least and the most distance that it tries to keep from its foe in a brawl, in metres.
    pub(super) range: [f32; 2],
    pub(super) ramming: Ramming,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ramming {
    Never,
    WhenDisarmed,
    Always,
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
        score_noise: 6.0,
        arena_speed: 7.0,
        caution: 0.5,
        is_thorough: false,
        attention: 55,
        range: USUAL_RANGE,
        ramming: Ramming::WhenDisarmed,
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
        score_noise: 2.0,
        arena_speed: 12.0,
        caution: 0.9,
        is_thorough: false,
        attention: 95,
        range: USUAL_RANGE,
        ramming: Ramming::WhenDisarmed,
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
        score_noise: 0.3,
        arena_speed: 12.0,
        caution: 0.9,
        is_thorough: true,
        attention: 100,
        range: USUAL_RANGE,
        ramming: Ramming::WhenDisarmed,
    };

    pub(super) fn of(level: BotLevel, seat: Seat) -> Self {
        match level {
            BotLevel::Easy => Self::EASY,
            BotLevel::Hard => Self::HARD,
            BotLevel::Mixed => [Self::EASY, Self::MEDIUM, Self::HARD][seat.index() % 3],
            BotLevel::Medium => Self::MEDIUM,
        }
    }

    pub(super) fn of_a_pirate(band: &Band) -> Self {
        let skill = Self { range: band.range, ..Self::of(band.level, Seat(0)) };
        if band.rams { Self { ramming: Ramming::Always, caution: 0.3, ..skill } } else { skill }
    }

    /// An escort's client keeps away from the pirates.
    pub(super) const CLIENT: Self =
        Self { range: [70.0, 130.0], ramming: Ramming::Never, ..Self::MEDIUM };

    /// On hills it leaves more room, as its long steps miss some of a crest's effect.
    pub(super) fn on(self, course: &Course) -> Self {
        let extra = if course.height_map.is_some() { MARGIN_ON_HILLS } else { 0.0 };
        Self { wall_margin: self.wall_margin + extra, ..self }
    }

    /// The bot's speed limit `ahead` metres past a ghost, capped at `pace_max` of the corner limit.
    pub(super) fn speed_limit(&self, ghost: &Ghost, ahead: f32, pace_max: f32) -> f32 {
        let pace = self.pace[usize::from(ghost.course.scene.surface != Surface::Asphalt)];
        let along = ghost.spot.along + ahead;
        (pace.min(pace_max) * ghost.speed_limit(along))
            .min(pace.min(1.0).sqrt() * ghost.jump_limit(along))
    }

    /// Returns the order that was `meant`, sometimes with a beginner's mistake in it.
    pub(super) fn add_mistake(&self, meant: Controls, last: Controls, dice: &mut Dice) -> Controls {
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
