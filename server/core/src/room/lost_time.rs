//! Gives a turn back the time in which its players could not play.

use super::{running::RunningMatch, schedule};
use crate::{
    model::{LEASE, Outage, Takeover},
    support::limits::DAY_MS,
};

/// Servers' clocks may differ by this much without any having been set back.
const CLOCK_SLACK_MS: u64 = 2000;
/// After downtime, a turn has at least this long left, or its own length if that is shorter. A turn
/// with no deadline has a day.
const GRACE_MS_MAX: u64 = 60_000;
/// After a hand-over a turn has at least this long left, so that clients can resend orders.
const HAND_OVER_GRACE_MS: u64 = 500;

/// The downtime that a lost server or link has caused by the time that a cluster notices and recovers.
pub(super) fn unnoticed(now_ms: u64) -> Outage {
    let length_ms = LEASE.as_millis() as u64 + 2 * HAND_OVER_GRACE_MS;
    Outage { from_ms: now_ms.saturating_sub(length_ms), until_ms: now_ms }
}

impl RunningMatch {
    /// For a turn that has just been loaded. The outages may overlap.
    pub(super) fn credit_clocks_on_loading(
        &mut self,
        mut outages: Vec<Outage>,
        takeover: Option<Takeover>,
        up_since_ms: u64,
        now_ms: u64,
    ) {
        outages.extend(takeover.map(|takeover| match takeover {
            Takeover::Expired => unnoticed(now_ms),
            Takeover::HandedOver => {
                Outage { from_ms: now_ms.saturating_sub(HAND_OVER_GRACE_MS), until_ms: now_ms }
            }
        }));
        outages.sort_by_key(|outage| outage.from_ms);
        outages.into_iter().for_each(|outage| _ = self.credit_clocks(outage));
        // A match that no server could run is overdue, and nothing tells since when it was stuck.
        let out_ms = schedule::last_runs_out_ms(&self.position, self.buffer.latest());
        if out_ms.is_some_and(|out_ms| out_ms + CLOCK_SLACK_MS < up_since_ms) {
            self.buffer
                .amend(|turn| turn.thinking_since_ms.values_mut().for_each(|ms| *ms = now_ms));
        }
    }

    /// Returns whether the deadline had to be extended.
    pub(super) fn make_up_for_downtime(&mut self, up_since_ms: u64) -> bool {
        let later = self.end_after_downtime(up_since_ms).filter(|_| self.is_open());
        later.inspect(|&end_ms| self.buffer.extend_deadline(end_ms)).is_some()
    }

    pub(super) fn make_up_for_hand_over(&mut self, now_ms: u64) {
        let end_ms = now_ms + HAND_OVER_GRACE_MS;
        if self.buffer.latest().deadline_ms.is_some_and(|deadline_ms| deadline_ms < end_ms) {
            self.buffer.extend_deadline(end_ms);
        }
    }

    /// For a turn that has just been loaded. The clock may also have been set back since it opened.
    pub(super) fn make_up_for_outages(&mut self, outages: &[Outage], now_ms: u64) {
        let opened_ms = self.opened_ms();
        if opened_ms > now_ms + CLOCK_SLACK_MS {
            return self.apply_clock_step(-(opened_ms - now_ms).cast_signed(), now_ms);
        }
        let after_set_back = self.deadline_after_clock_set_back(now_ms);
        if let Some(deadline_ms) = after_set_back.or_else(|| self.deadline_after_outages(outages)) {
            self.buffer.amend(|turn| {
                (turn.deadline_ms, turn.credited_ms) = (Some(deadline_ms), Some(now_ms))
            });
        }
    }

    fn opened_ms(&self) -> u64 {
        schedule::opened_ms(&self.row.settings, &self.position, self.buffer.latest())
    }

    fn longest_ms(&self) -> Option<u64> {
        schedule::longest_ms(&self.row.settings, &self.position)
    }

    /// A new deadline for a turn that was given time by a clock that has since been set back.
    fn deadline_after_clock_set_back(&self, now_ms: u64) -> Option<u64> {
        let (deadline_ms, length) = self.buffer.latest().deadline_ms.zip(self.longest_ms())?;
        (deadline_ms > now_ms + 2 * length + GRACE_MS_MAX).then_some(now_ms + length)
    }

    /// A turn's deadline with the time that outages took given back, if they took any.
    fn deadline_after_outages(&self, outages: &[Outage]) -> Option<u64> {
        let turn = self.buffer.latest();
        let (first_ms, length) = turn.deadline_ms.zip(self.longest_ms())?;
        let credited_ms = turn.credited_ms.unwrap_or(self.opened_ms());
        let deadline_ms = outages.iter().fold(first_ms, |deadline_ms, outage| {
            let from_ms = outage.from_ms.max(credited_ms);
            let left_ms = deadline_ms.saturating_sub(from_ms).min(length);
            let was_affected = left_ms > 0 && from_ms < outage.until_ms;
            if was_affected { deadline_ms.max(outage.until_ms + left_ms) } else { deadline_ms }
        });
        (deadline_ms > first_ms).then_some(deadline_ms)
    }

    /// The new end of a turn that nobody could play until `up_since_ms`, if it must be extended.
    fn end_after_downtime(&self, up_since_ms: u64) -> Option<u64> {
        let end_ms = schedule::end_ms(self.buffer.latest());
        // A match that no server could run is overdue although the heartbeat shows no outage.
        let lost_ms = up_since_ms.saturating_sub(end_ms).max(GRACE_MS_MAX);
        let grace_ms = self.longest_ms().map_or(DAY_MS, |length| length.min(lost_ms));
        // Up to a tenth more, so that a server's matches do not all close together.
        let jitter_ms = self.row.id.0.as_u64_pair().1 % (grace_ms / 10 + 1);
        (end_ms < up_since_ms + grace_ms).then_some(up_since_ms + grace_ms + jitter_ms)
    }
}
