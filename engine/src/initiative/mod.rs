//! Three ways to decide who acts next, for any game in which actors have a speed.
//!
//! An actor is an index into a slice of speeds, which the game passes to each call. An actor with
//! speed 0 never acts. Each system is plain data to keep in the game's state, and can predict the
//! next actors. It breaks ties with its own secret seed, so predictions match actual play.
//!
//! ```
//! use turnpike_engine::{Dice, initiative::Meter};
//!
//! let speeds = [10, 3, 6];
//! let mut meter = Meter::new(speeds.len(), &mut Dice::new("a seed", 0, "setup"));
//! assert_eq!(meter.upcoming(5, |actor, _| speeds[actor]), [0, 2, 0, 0, 2]);
//! assert_eq!(meter.due(&speeds), Some(0));
//! meter.spend(0);
//! assert_eq!(meter.due(&speeds), Some(2));
//! ```

mod atb;
mod meter;
mod turnpoints;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

pub use self::{atb::Atb, meter::Meter, turnpoints::TurnPoints};
use crate::Dice;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Ties(u32);

impl Ties {
    fn new(dice: &mut Dice) -> Self {
        Self(dice.below(u32::MAX))
    }

    /// Sorts by rank, highest first. Ties are shuffled differently in each `round`.
    fn sort<R: Ord>(&self, actors: &mut [usize], round: u32, rank: impl Fn(usize) -> R) {
        actors.sort_by_key(|&actor| (Reverse(rank(actor)), actor));
        let mut dice = None;
        for equals in actors.chunk_by_mut(|&one, &other| rank(one) == rank(other)) {
            if equals.len() > 1 {
                dice.get_or_insert_with(|| Dice::new(&self.0.to_string(), round, "ties"))
                    .shuffle(equals);
            }
        }
    }
}

/// Collects the next `count` actors from `play`, updating each one's speed from `speed_after`.
fn forecast(
    actors: usize,
    count: usize,
    speed_after: impl Fn(usize, u32) -> u32,
    mut play: impl FnMut(&[u32]) -> Option<usize>,
) -> Vec<usize> {
    let mut actions = vec![0; actors];
    let mut speeds: Vec<_> = (0..actors).map(|actor| speed_after(actor, 0)).collect();
    let next = || {
        let actor = play(&speeds)?;
        actions[actor] += 1;
        speeds[actor] = speed_after(actor, actions[actor]);
        Some(actor)
    };
    std::iter::from_fn(next).take(count).collect()
}
