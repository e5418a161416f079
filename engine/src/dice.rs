use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use sha2::{Digest, Sha256};

/// A stream of random numbers that is the same on every platform and in every version.
///
/// It is ChaCha8, keyed by SHA-256 of the match's seed, the turn and a purpose, so one stream
/// reveals nothing about another.
///
/// ```
/// use turnpike_engine::Dice;
///
/// let roll = || Dice::new("a seed", 1, "damage").below(6);
/// assert_eq!(roll(), roll());
/// ```
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// Creates dice for a test. In a match, the server supplies them.
    pub fn new(seed: &str, turn: u32, purpose: &str) -> Self {
        let key = Sha256::new()
            .chain_update(Sha256::digest(seed))
            .chain_update(turn.to_le_bytes())
            .chain_update(purpose)
            .finalize();
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    /// An integer in `0..bound`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        // Scaling 64 bits leaves a bias under 2^-32, and needs no loop.
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    /// Not `Clone`, as rolls on a copy would go unnoticed by the check on undos.
    #[doc(hidden)]
    pub fn duplicate(&self) -> Self {
        Self(self.0.clone())
    }

    pub(crate) fn has_rolled(&self) -> bool {
        self.0.get_word_pos() > 0
    }

    /// A uniformly distributed number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        low + (high - low) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    /// A random item, or `None` if the slice is empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rolls(seed: &str, turn: u32, purpose: &str) -> [u32; 4] {
        let mut dice = Dice::new(seed, turn, purpose);
        [(); 4].map(|()| dice.below(1000))
    }

    /// Every stored replay depends on these numbers.
    #[test]
    fn the_stream_is_fixed() {
        assert_eq!(rolls("seed", 1, "resolve"), [168, 402, 859, 271]);
    }

    #[test]
    fn seed_turn_and_purpose_each_give_another_stream() {
        let base = rolls("seed", 1, "resolve");
        assert_ne!(base, rolls("seed2", 1, "resolve"));
        assert_ne!(base, rolls("seed", 2, "resolve"));
        assert_ne!(base, rolls("seed", 1, "preview"));
    }

    #[test]
    fn every_order_of_three_is_about_as_likely() {
        let mut dice = Dice::new("seed", 0, "shuffle");
        let mut counts = std::collections::BTreeMap::new();
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            dice.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
