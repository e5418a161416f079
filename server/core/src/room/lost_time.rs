//! Gives a turn back the time in which its players could not play.

use super::{running::RunningMatch, schedule};
use crate::model::Outage;

/// Servers' clocks may differ by this much without any having been set back.
const CLOCK_SLACK_MS: u64 = 2000;

impl RunningMatch {
    /// Returns whether the deadline had to be extended.
    pub(super) fn make_up_for_downtime(&mut self, up_since_ms: u64) -> bool {
        let (row, turn) = (&self.row, self.buffer.latest());
        let later =
            schedule::end_after_downtime(row.id, &row.settings, &self.position, turn, up_since_ms);
        let later = later.filter(|_| self.is_open());
        later.inspect(|&end_ms| self.buffer.extend_deadline(end_ms)).is_some()
    }

    pub(super) fn make_up_for_hand_over(&mut self, now_ms: u64) {
        let end_ms = now_ms + schedule::HAND_OVER_GRACE_MS;
        if self.buffer.latest().deadline_ms.is_some_and(|deadline_ms| deadline_ms < end_ms) {
            self.buffer.extend_deadline(end_ms);
        }
    }

    /// For a turn that has just been loaded. The clock may also have been set back since it opened.
    pub(super) fn make_up_for_outages(&mut self, outages: &[Outage], now_ms: u64) {
        let (settings, turn) = (&self.row.settings, self.buffer.latest());
        let opened_ms = schedule::opened_ms(settings, &self.position, turn);
        if opened_ms > now_ms + CLOCK_SLACK_MS {
            self.apply_clock_step(-(opened_ms - now_ms).cast_signed(), now_ms);
        } else if let Some(deadline_ms) =
            schedule::deadline_after_clock_set_back(settings, &self.position, turn, now_ms).or_else(
                || schedule::deadline_after_outages(outages, settings, &self.position, turn),
            )
        {
            self.buffer.amend(|turn| {
                (turn.deadline_ms, turn.credited_ms) = (Some(deadline_ms), Some(now_ms))
            });
        }
    }
}
