use serde::{Deserialize, Serialize};

use super::{Ties, forecast};
use crate::Dice;

/// Each cycle, every actor adds their speed to a bar whose length is the highest speed. Actors with
/// a full bar then act once: the fullest first, then the faster, then in random order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meter {
    bars: Vec<u32>,
    /// The length of a full bar. It is fixed for the whole cycle, even if speeds change.
    length: u32,
    cycle: u32,
    /// The actors who have yet to act in this cycle, in order.
    line: Vec<usize>,
    ties: Ties,
}

impl Meter {
    /// Creates an empty bar for each actor.
    pub fn new(actors: usize, dice: &mut Dice) -> Self {
        Self { bars: vec![0; actors], length: 1, cycle: 0, line: Vec::new(), ties: Ties::new(dice) }
    }

    /// The next actor. It stays the same until they [`spend`](Self::spend) their bar.
    pub fn due(&mut self, speeds: &[u32]) -> Option<usize> {
        self.line.retain(|&actor| speeds[actor] > 0);
        if self.line.is_empty() {
            self.length = speeds.iter().copied().max().filter(|&highest| highest > 0)?;
            self.cycle += 1;
            for (actor, (bar, &speed)) in self.bars.iter_mut().zip(speeds).enumerate() {
                *bar = bar.saturating_add(speed);
                self.line.extend((speed > 0 && *bar >= self.length).then_some(actor));
            }
            self.ties.sort(&mut self.line, self.cycle, |actor| (self.bars[actor], speeds[actor]));
        }
        self.line.first().copied()
    }

    /// Subtracts one full bar from an actor who has acted.
    pub fn spend(&mut self, actor: usize) {
        self.bars[actor] = self.bars[actor].saturating_sub(self.length);
        self.line.retain(|&each| each != actor);
    }

    /// Cuts an actor's bar to `keeps` percent of its value. They may lose their place in this cycle.
    pub fn set_back(&mut self, actor: usize, keeps: u8) {
        self.bars[actor] = (u64::from(self.bars[actor]) * u64::from(keeps.min(100)) / 100) as u32;
        self.line.retain(|&each| self.bars[each] >= self.length);
        self.line.sort_by_key(|&each| std::cmp::Reverse(self.bars[each]));
    }

    /// How full an actor's bar is, from 0 to 1,000.
    pub fn fill(&self, actor: usize) -> u16 {
        (u64::from(self.bars[actor].min(self.length)) * 1000 / u64::from(self.length)) as u16
    }

    /// Predicts the next actors. `speed_after(actor, n)` is an actor's speed after `n` more actions.
    pub fn upcoming(&self, count: usize, speed_after: impl Fn(usize, u32) -> u32) -> Vec<usize> {
        let mut future = self.clone();
        forecast(self.bars.len(), count, speed_after, |speeds| {
            future.due(speeds).inspect(|&actor| future.spend(actor))
        })
    }
}
