use serde::{Deserialize, Serialize};

use super::{Ties, forecast};
use crate::Dice;

/// Each round, everyone adds their speed to their points, and only the highest acts: on a tie the
/// faster, then by lot. An action costs a share of the actor's points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TurnPoints {
    points: Vec<i64>,
    round: u32,
    /// Until they have acted.
    winner: Option<usize>,
    ties: Ties,
}

impl TurnPoints {
    /// With no points for anyone.
    pub fn new(actors: usize, dice: &mut Dice) -> Self {
        Self { points: vec![0; actors], round: 0, winner: None, ties: Ties::new(dice) }
    }

    /// Who is to act. It stays the same until they [`spend`](Self::spend) their points.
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

    /// Charges a percentage of an actor's points, and rounds what is left down. More than 100 leaves
    /// a debt.
    pub fn spend(&mut self, actor: usize, cost: u16) {
        self.scale(actor, 100 - i64::from(cost));
        self.winner = None;
    }

    /// Leaves an actor a percentage of their points.
    pub fn set_back(&mut self, actor: usize, keeps: u8) {
        self.scale(actor, keeps.min(100).into());
    }

    /// A debt stays as it is, or a cost or a setback would be a gain.
    fn scale(&mut self, actor: usize, percent: i64) {
        if self.points[actor] > 0 {
            self.points[actor] = (self.points[actor] * percent).div_euclid(100);
        }
    }

    /// What an actor has saved up.
    pub fn points(&self, actor: usize) -> i64 {
        self.points[actor]
    }

    /// The next actors, if each action costs all of its actor's points. `speed_after` gives an actor's
    /// speed once they have acted so many more times.
    pub fn upcoming(&self, count: usize, speed_after: impl Fn(usize, u32) -> u32) -> Vec<usize> {
        let mut future = self.clone();
        forecast(self.points.len(), count, speed_after, |speeds| {
            future.due(speeds).inspect(|&actor| future.spend(actor, 100))
        })
    }
}
