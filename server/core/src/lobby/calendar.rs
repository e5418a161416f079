//! When a scheduled event starts.

use jiff::{SignedDuration, Timestamp, civil::DateTime, tz::TimeZone};

use crate::support::limits::HOUR_MS;

pub(crate) struct Calendar {
    pub(crate) zone: TimeZone,
    /// The local time of one of the starts.
    pub(crate) from: DateTime,
    pub(crate) every_ms: u64,
    /// If so, nothing starts before `from`.
    pub(crate) begins_at_from: bool,
    /// Nothing starts after this local time.
    pub(crate) until: Option<DateTime>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NextStart {
    /// 0 for the start at `from`.
    pub(crate) number: i64,
    pub(crate) at_ms: u64,
}

impl Calendar {
    /// The first start after this time, if there is one.
    pub(crate) fn next(&self, after_ms: u64) -> Option<NextStart> {
        let since_ms = after_ms.cast_signed() - self.ms_of(self.from)?;
        // A change of the clocks moves a start by less than two intervals.
        let near = since_ms.div_euclid(self.every_ms.cast_signed()) - 2;
        let first = if self.begins_at_from { near.max(0) } else { near };
        let starts = (first..first + 6).filter_map(|number| {
            Some(NextStart { number, at_ms: self.start_ms(number)?.try_into().ok()? })
        });
        starts
            .filter(|it| it.at_ms > after_ms && !self.has_ended_by(it.at_ms))
            .min_by_key(|it| it.at_ms)
    }

    pub(crate) fn has_ended_by(&self, ms: u64) -> bool {
        self.until.and_then(|until| self.ms_of(until)).is_some_and(|last| ms.cast_signed() > last)
    }

    fn start_ms(&self, number: i64) -> Option<i64> {
        let offset_ms = number.checked_mul(self.every_ms.cast_signed())?;
        // A frequent event keeps its interval, or it would pause for an hour when the clocks go back.
        match self.every_ms <= HOUR_MS {
            true => Some(self.ms_of(self.from)? + offset_ms),
            false => {
                self.ms_of(self.from.checked_add(SignedDuration::from_millis(offset_ms)).ok()?)
            }
        }
    }

    /// A time that the clocks skip comes an hour later, and one that they repeat counts the first time.
    fn ms_of(&self, local: DateTime) -> Option<i64> {
        self.zone.to_timestamp(local).ok().map(Timestamp::as_millisecond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::limits::DAY_MS;

    fn in_berlin(from: &str, every_ms: u64) -> Calendar {
        let (zone, from) = (TimeZone::get("Europe/Berlin").unwrap(), from.parse().unwrap());
        Calendar { zone, from, every_ms, begins_at_from: false, until: None }
    }

    fn starts(calendar: &Calendar, after: &str) -> Vec<String> {
        let first = calendar.next(after.parse::<Timestamp>().unwrap().as_millisecond() as u64);
        let all = std::iter::successors(first, |last| calendar.next(last.at_ms)).take(3);
        let time = |it: NextStart| Timestamp::from_millisecond(it.at_ms as i64).unwrap();
        all.map(|it| time(it).strftime("%m-%d %H:%M").to_string()).collect()
    }

    #[test]
    fn a_weekly_night_keeps_its_local_time() {
        let weekly = in_berlin("2027-01-05T19:00", 7 * DAY_MS);
        assert_eq!(
            starts(&weekly, "2027-03-20T00:00Z"),
            ["03-23 18:00", "03-30 17:00", "04-06 17:00"]
        );
        assert_eq!(
            starts(&weekly, "2027-10-26T16:59Z"),
            ["10-26 17:00", "11-02 18:00", "11-09 18:00"]
        );
    }

    #[test]
    fn a_time_that_is_skipped_or_repeated_starts_once() {
        let nightly = in_berlin("2027-01-01T02:30", DAY_MS);
        assert_eq!(
            starts(&nightly, "2027-03-27T00:00Z"),
            ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
        );
        assert_eq!(
            starts(&nightly, "2027-10-30T00:00Z"),
            ["10-30 00:30", "10-31 00:30", "11-01 01:30"]
        );
        let hourly = in_berlin("2027-01-01T00:00", HOUR_MS);
        assert_eq!(
            starts(&hourly, "2027-10-30T23:30Z"),
            ["10-31 00:00", "10-31 01:00", "10-31 02:00"]
        );
    }

    #[test]
    fn rounds_begin_at_from_and_end_at_until() {
        let until = Some("2027-01-12T19:00".parse().unwrap());
        let league =
            Calendar { begins_at_from: true, until, ..in_berlin("2027-01-05T19:00", 7 * DAY_MS) };
        assert_eq!(starts(&league, "2026-06-01T00:00Z"), ["01-05 18:00", "01-12 18:00"]);
    }
}
