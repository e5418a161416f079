use serde::{Deserialize, Serialize};

use super::{Ties, forecast};
use crate::Dice;

/// Each round, every actor adds their speed to their points, and only the one with the most acts.
/// Ties go to the faster, then are random. An action costs a share of the actor's points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TurnPoints {
    points: Vec<i64>,
    round: u32,
    /// The actor who won this round, until they have acted.
    winner: Option<usize>,
    ties: Ties,
}

impl TurnPoints {
    /// Starts every actor at 0 points.
    pub fn new(actors: usize, dice: &mut Dice) -> Self {
        Self { points: vec![0; actors], round: 0, winner: None, ties: Ties::new(dice) }
    }

    /// The next actor. It stays the same until they [`spend`](Self::spend) their points.
    pub fn due(&mut self, speeds: &[u32]) -> Option<usize> {
        if self.winner.is_none_or(|winner| speeds[winner] == 0) {
            let mut rivals: Vec<_> = (0..speeds.len()).filter(|&each| speeds[each] > 0).collect();
            self.round += 1;
            rivals.iter().for_each(|&each| self.points[each] += i64::from(speeds[each]));
            self.ties.sort(&mut rivals, self.round, |each| (self.points[each], speeds[each]));
            self.winner = rivals.first().copied();
        }
        self.winner
    }

    /// Charges `cost` percent of an actor's points, rounding the rest down. Over 100 leaves a debt.
    pub fn spend(&mut self, actor: usize, cost: u16) {
        self.scale(actor, 100 - i64::from(cost));
        self.winner = None;
    }

    /// Cuts an actor's points to `keeps` percent of their value.
    pub fn set_back(&mut self, actor: usize, keeps: u8) {
        self.scale(actor, keeps.min(100).into());
    }

    /// Negative points are left alone, because scaling a debt would turn a cost into a gain.
    fn scale(&mut self, actor: usize, percent: i64) {
        if self.points[actor] > 0 {
            self.points[actor] = (self.points[actor] * percent).div_euclid(100);
        }
    }

    /// An actor's current points.
    pub fn points(&self, actor: usize) -> i64 {
        self.points[actor]
    }

    /// Predicts the next actors, if each action costs all of its actor's points.
    /// `speed_after(actor, n)` is an actor's speed after `n` more actions.
    pub fn upcoming(&self, count: usize, speed_after: impl Fn(usize, u32) -> u32) -> Vec<usize> {
        let mut future = self.clone();
        forecast(self.points.len(), count, speed_after, |speeds| {
            future.due(speeds).inspect(|&actor| future.spend(actor, 100))
        })
    }
}
