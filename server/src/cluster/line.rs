//! The messages between two servers. They are numbered, and never sent again: at a gap or a silence
//! the line *breaks*, and both ends forget the sockets that it carried.

use std::time::{Duration, Instant};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::letters::{join, split};
use crate::store::servers::ServerId;

/// So that the loss of a last message shows as a gap.
pub(super) const PULSE_EVERY: Duration = Duration::from_millis(250);
pub(super) const SILENCE_MAX: Duration = Duration::from_millis(1500);
const STAMP_BYTES_MAX: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) from: ServerId,
    number: u64,
    /// How often its sender has found the line broken.
    breaks: u64,
    /// A letter that is too large for one message comes in parts.
    part: usize,
    is_last: bool,
}

#[derive(Default)]
pub(super) struct Line {
    sent: u64,
    heard: u64,
    breaks: u64,
    their_breaks: u64,
    /// Nothing, while the line is down.
    heard_at: Option<Instant>,
    parts: Vec<Bytes>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Heard {
    /// To be acted on first.
    pub(super) is_after_a_break: bool,
    pub(super) letter: Option<Bytes>,
}

pub(super) fn open(message: &Bytes) -> serde_json::Result<(Stamp, Bytes)> {
    split(message)
}

impl Line {
    pub(super) fn is_up(&self) -> bool {
        self.heard_at.is_some()
    }

    /// The messages that carry a letter.
    pub(super) fn stamp(&mut self, from: ServerId, letter: &[u8], bytes_max: usize) -> Vec<Bytes> {
        let parts = letter.chunks(bytes_max.saturating_sub(STAMP_BYTES_MAX).max(1));
        let count = parts.len();
        let stamped = parts.enumerate().map(|(part, bytes)| {
            self.sent += 1;
            let (number, breaks, is_last) = (self.sent, self.breaks, part + 1 == count);
            join(&Stamp { from, number, breaks, part, is_last }, [bytes])
        });
        stamped.collect()
    }

    pub(super) fn hear(&mut self, stamp: &Stamp, part: Bytes, now: Instant) -> Heard {
        if stamp.number <= self.heard {
            return Heard::default();
        }
        let has_a_gap = stamp.number != self.heard + 1;
        let is_after_a_break = has_a_gap || !self.is_up() || stamp.breaks != self.their_breaks;
        self.breaks += u64::from(has_a_gap);
        (self.heard, self.their_breaks, self.heard_at) = (stamp.number, stamp.breaks, Some(now));
        if has_a_gap || stamp.part == 0 {
            self.parts.clear();
        }
        self.parts.push(part);
        let parts = if stamp.is_last { std::mem::take(&mut self.parts) } else { Vec::new() };
        let letter = (parts.len() == stamp.part + 1).then(|| match &parts[..] {
            [whole] => whole.clone(),
            parts => parts.concat().into(),
        });
        Heard { is_after_a_break, letter }
    }

    pub(super) fn is_silent(&self, now: Instant) -> bool {
        self.heard_at.is_some_and(|heard_at| now > heard_at + SILENCE_MAX)
    }

    pub(super) fn take_down(&mut self) {
        (self.heard_at, self.breaks) = (None, self.breaks + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(line: &mut Line, letter: &str) -> Vec<Bytes> {
        line.stamp(ServerId::new(), letter.as_bytes(), STAMP_BYTES_MAX + 4)
    }

    /// Each break is a `!`.
    fn hear<'a>(line: &mut Line, messages: impl IntoIterator<Item = &'a Bytes>) -> String {
        let mut told = String::new();
        for (stamp, part) in messages.into_iter().map(|message| open(message).unwrap()) {
            let Heard { is_after_a_break, letter } = line.hear(&stamp, part, Instant::now());
            told.extend(is_after_a_break.then_some('!'));
            told.extend(letter.as_ref().map(|letter| str::from_utf8(letter).unwrap()));
        }
        told
    }

    fn connected() -> [Line; 2] {
        let [mut near, mut far] = [Line::default(), Line::default()];
        assert_eq!(hear(&mut far, &send(&mut near, "a")), "!a");
        assert_eq!(hear(&mut near, &send(&mut far, "b")), "!b");
        [near, far]
    }

    #[test]
    fn a_long_letter_arrives_whole_or_not_at_all() {
        for (lost, told) in [(0, "!next"), (1, "!next"), (2, "!next"), (3, "0123456789next")] {
            let [mut near, mut far] = connected();
            let mut parts = send(&mut near, "0123456789");
            assert!(parts.len() == 3 && parts[0].len() <= STAMP_BYTES_MAX + 4);
            parts.drain(lost..3.min(lost + 1));
            assert_eq!(hear(&mut far, parts.iter().chain(&send(&mut near, "next"))), told);
        }
    }

    #[test]
    fn a_letter_that_is_overtaken_or_repeated_is_dropped() {
        let [mut near, mut far] = connected();
        let (old, new) = (send(&mut near, "old"), send(&mut near, "new"));
        assert_eq!(hear(&mut far, [&new[0], &old[0], &new[0]]), "!new");
    }

    #[test]
    fn the_sender_hears_of_a_break_once_and_does_not_answer_with_another() {
        for is_by_silence in [false, true] {
            let [mut near, mut far] = connected();
            if is_by_silence {
                assert!(!far.is_silent(Instant::now()));
                assert!(far.is_silent(Instant::now() + 2 * SILENCE_MAX));
                far.take_down();
            } else {
                send(&mut near, "lost");
            }
            assert_eq!(hear(&mut far, &send(&mut near, "c")), "!c");
            assert_eq!(hear(&mut near, &send(&mut far, "d")), "!d");
            assert_eq!(hear(&mut far, &send(&mut near, "e")), "e");
            assert_eq!(hear(&mut near, &send(&mut far, "f")), "f");
        }
    }
}
