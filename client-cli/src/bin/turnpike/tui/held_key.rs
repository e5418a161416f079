//! Keeps a held Enter from playing turn after turn. A terminal sends a held key as so many presses,
//! so only their rhythm tells it from a player's.

use std::time::Duration;

use tokio::time::Instant;

/// A held key first repeats within this time.
const FIRST_REPEAT_MAX: Duration = Duration::from_millis(750);
/// It then repeats at least this often, and nobody taps as fast.
const REPEAT_GAP_MAX: Duration = Duration::from_millis(100);
/// Presses that come closer together than this were typed ahead, or pasted.
const REPEAT_GAP_MIN: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct HeldEnter {
    last: Option<Instant>,
    /// Presses that may be a first repeat, and wait to see whether a second one follows.
    deferred: usize,
    is_held: bool,
}

impl HeldEnter {
    /// Records a press of Enter, and returns whether to act on it at once.
    pub(super) fn press(&mut self, now: Instant) -> bool {
        let gap = self.last.replace(now).map_or(Duration::MAX, |last| now - last);
        // A quick second press is no repeat, as a key's first repeat comes after a pause.
        let follows_a_repeat = self.deferred > 0 && gap >= REPEAT_GAP_MIN;
        self.is_held = gap <= REPEAT_GAP_MAX && (self.is_held || follows_a_repeat);
        let is_sure = gap > FIRST_REPEAT_MAX;
        self.deferred = if self.is_held || is_sure { 0 } else { self.deferred + 1 };
        is_sure
    }

    /// When to call [`take_deferred`](Self::take_deferred), unless another key comes first.
    pub(super) fn due(&self) -> Option<Instant> {
        self.last.filter(|_| self.deferred > 0).map(|last| last + REPEAT_GAP_MAX)
    }

    /// How many presses to act on now.
    pub(super) fn take_deferred(&mut self) -> usize {
        std::mem::take(&mut self.deferred)
    }

    /// Another key ends a repetition. Returns how many presses to act on before that key.
    pub(super) fn interrupt(&mut self) -> usize {
        std::mem::take(self).deferred
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn presses_acted_on(times_ms: impl IntoIterator<Item = u64>) -> usize {
        let (mut enter, start, mut count) = (HeldEnter::default(), Instant::now(), 0);
        for now in times_ms.into_iter().map(|ms| start + Duration::from_millis(ms)) {
            if enter.due().is_some_and(|due| due < now) {
                count += enter.take_deferred();
            }
            count += usize::from(enter.press(now));
        }
        count + enter.interrupt()
    }

    #[test]
    fn a_held_key_counts_once_and_every_tap_counts() {
        for (delay, gap) in [(250, 33), (500, 83), (660, 40)] {
            assert_eq!(presses_acted_on([0].into_iter().chain((delay..3000).step_by(gap))), 1);
        }
        assert_eq!(presses_acted_on([0, 160, 320, 480, 2000]), 5);
        assert_eq!(presses_acted_on([0, 0, 1]), 3);
        assert_eq!(presses_acted_on([0, 40]), 2);
    }
}
