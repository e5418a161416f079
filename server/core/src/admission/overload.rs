//! Detects when the server has more work than it can do on time.
//!
//! It measures how long turns and previews wait, which reveals a shortage of CPU or database
//! capacity. The pool delays heavy users on purpose, so waits are counted per address.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use turnpike_protocol::{Code, Failure};

use super::pool::JobStats;
use crate::{model::Address, support::lock};

/// Waits are counted over the current period and the previous one.
const PERIOD: Duration = Duration::from_secs(5);
/// Fewer delayed jobs than this are a hiccup, not an overload.
const DELAYED_MIN: u32 = 20;
/// One job in this many may be delayed without counting as overload.
const SHARE: u32 = 50;
/// Everyone is refused once this many addresses, and 1 in `SHARE` of all, see frequent delays.
const ADDRESSES_MIN: usize = 4;

pub(crate) struct OverloadDetector {
    wait_max: Duration,
    recent: Mutex<Recent>,
}

struct Recent {
    since: Instant,
    /// The current period comes first.
    tallies: HashMap<Option<Address>, [WaitCounts; 2]>,
}

#[derive(Clone, Copy, Default)]
struct WaitCounts {
    all: u32,
    delayed: u32,
    /// Delayed jobs of light users, which the pool did not delay on purpose.
    delayed_though_light: u32,
}

impl WaitCounts {
    fn sum<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        tallies.into_iter().fold(Self::default(), |sum, each| Self {
            all: sum.all + each.all,
            delayed: sum.delayed + each.delayed,
            delayed_though_light: sum.delayed_though_light + each.delayed_though_light,
        })
    }

    fn of_light_jobs(self) -> Self {
        Self { delayed: self.delayed_though_light, ..self }
    }

    fn is_too_often(self) -> bool {
        self.delayed > self.all / SHARE
    }

    fn is_overloaded(self) -> bool {
        self.delayed >= DELAYED_MIN && self.is_too_often()
    }
}

impl OverloadDetector {
    pub(crate) fn new(wait_max: Duration) -> Self {
        Self { wait_max, recent: Recent { since: Instant::now(), tallies: HashMap::new() }.into() }
    }

    fn recent(&self, now: Instant) -> MutexGuard<'_, Recent> {
        let mut recent = lock(&self.recent);
        let age = now.saturating_duration_since(recent.since);
        if age >= PERIOD {
            recent.since = now;
            recent.tallies.retain(|_, tallies| {
                *tallies = [WaitCounts::default(), tallies[0]];
                tallies[1].all > 0 && age < 2 * PERIOD
            });
        }
        recent
    }

    /// Records a job's wait, which excludes the time that the job itself ran.
    pub(crate) fn record(&self, job: JobStats, asked_at: Instant, now: Instant) {
        let is_delayed = (now - asked_at).saturating_sub(job.took) > self.wait_max;
        let mut recent = self.recent(now);
        let [tally, _] = recent.tallies.entry(job.owner.address).or_default();
        tally.all += 1;
        tally.delayed += u32::from(is_delayed);
        tally.delayed_though_light += u32::from(is_delayed && job.was_light);
    }

    pub(crate) fn check_new_match(&self, address: Address, now: Instant) -> Result<(), Failure> {
        let tallies = &self.recent(now).tallies;
        let own = tallies.get(&Some(address)).map(WaitCounts::sum).unwrap_or_default();
        let each = tallies.values().map(|periods| WaitCounts::sum(periods).of_light_jobs());
        let affected = Vec::from_iter(each.filter(|tally| tally.is_too_often()));
        let is_general = affected.len() >= ADDRESSES_MIN.max(tallies.len() / SHARE as usize)
            && WaitCounts::sum(&affected).is_overloaded();
        if !own.is_overloaded() && !is_general {
            return Ok(());
        }
        Err(busy("The server has all the matches that it can play on time. Try again shortly."))
    }
}

pub(crate) fn busy(why: &str) -> Failure {
    let mut failure = Failure::new(Code::Busy, why);
    failure.retry_after_ms = Some(PERIOD.as_millis() as u64);
    failure
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;
    use crate::admission::pool::JobOwner;

    /// Addresses from this one up are heavy users.
    const HEAVY: u16 = 5000;

    fn address(number: u16) -> Address {
        IpAddr::from(u32::from(number).to_be_bytes()).into()
    }

    /// Takes `(address, jobs on time, jobs delayed)` for each address.
    fn after(jobs: impl IntoIterator<Item = (u16, u32, u32)>) -> (OverloadDetector, Instant) {
        let (detector, now) = (OverloadDetector::new(Duration::from_millis(50)), Instant::now());
        for (number, on_time, delayed) in jobs {
            for job in 0..on_time + delayed {
                let (owner, took) =
                    (JobOwner::answer(address(number), None), Duration::from_millis(7));
                let asked_at =
                    now - took - Duration::from_millis(if job < on_time { 50 } else { 51 });
                detector.record(JobStats { owner, took, was_light: number < HEAVY }, asked_at, now);
            }
        }
        (detector, now)
    }

    /// Whether address 1, and one that has played nothing, may make a match.
    fn may_create(jobs: impl IntoIterator<Item = (u16, u32, u32)>) -> [bool; 2] {
        let (detector, now) = after(jobs);
        [1, 0].map(|number| detector.check_new_match(address(number), now).is_ok())
    }

    #[test]
    fn a_hiccup_refuses_nobody() {
        assert_eq!(may_create([(1, 0, 19)]), [true; 2]);
        assert_eq!(may_create([(1, 980, 20)]), [true; 2]);
        assert_eq!(may_create((1..=19).map(|number| (number, 0, 1))), [true; 2]);
    }

    #[test]
    fn heavy_users_shut_out_only_themselves() {
        assert_eq!(may_create([(1, 979, 21)]), [false, true]);
        assert_eq!(may_create((1..=3).map(|number| (number, 0, 9000))), [false, true]);
        let (gang, hiccup) = ((HEAVY..HEAVY + 9).map(|number| (number, 0, 9000)), 1..=3);
        assert_eq!(may_create(gang.chain(hiccup.map(|number| (number, 0, 1)))), [true; 2]);
    }

    #[test]
    fn when_many_are_held_up_everyone_is_refused() {
        let among_2000 = |late| (1..=2000).map(move |number| (number, 5, (number <= late).into()));
        assert_eq!(may_create(among_2000(39)), [true; 2]);
        assert_eq!(may_create(among_2000(40)), [false; 2]);
    }

    #[test]
    fn it_is_forgotten_after_two_periods() {
        for steps in [&[(1, false), (2, true)][..], &[(2, true)]] {
            let (detector, then) = after([(1, 0, 20)]);
            for &(periods, is_allowed) in steps {
                let may_create = detector.check_new_match(address(1), then + periods * PERIOD);
                assert_eq!(may_create.is_ok(), is_allowed);
            }
        }
    }
}
