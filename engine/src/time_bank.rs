use std::{fmt, str::FromStr, time::Duration};

use humantime::{format_duration, parse_duration};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Field, Refusal, Seat, clocks::TIME_LEFT_MAX};

const BANK_MIN: Duration = Duration::from_secs(1);
const USUAL_CONTROLS: [&str; 7] =
    ["30s+1s", "1m+2s", "5m+3s", "15m+10s", "1h+30s", "3days+1day", "14days+1day"];

/// The time that each seat starts with, and what it gains for each move. As JSON it is a text such as
/// `"5m+3s"`, `"3d+1d"` or `"90s"`, so it can be one of a game's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    bank: Duration,
    increment: Duration,
}

impl TimeControl {
    /// A field for [`Presentation::fields`](crate::Presentation::fields), which offers the usual
    /// controls from seconds to days, with this one as its default.
    pub fn field(self, key: &str) -> Field {
        let mut all = Vec::from_iter(USUAL_CONTROLS.into_iter().flat_map(str::parse).chain([self]));
        all.sort_by_key(|each| (each.bank, each.increment));
        all.dedup();
        let value = |each: &Self| (each.to_string(), each.to_string().replace('+', " + "));
        let mut field = Field::new(key, "Clock", all.iter().map(value));
        field.default = all.iter().position(|&each| each == self).unwrap_or(0);
        field
    }
}

/// Five minutes, and three seconds for each move.
impl Default for TimeControl {
    fn default() -> Self {
        Self { bank: Duration::from_mins(5), increment: Duration::from_secs(3) }
    }
}

impl FromStr for TimeControl {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.to_lowercase();
        let (bank, increment) = text.split_once('+').unwrap_or((&text, "0s"));
        match [bank, increment].map(|part| parse_duration(part.trim())) {
            [Ok(bank), Ok(increment)]
                if bank >= BANK_MIN && bank.max(increment) <= TIME_LEFT_MAX =>
            {
                Ok(Self { bank, increment })
            }
            [Ok(_), Ok(_)] => Err(Refusal::new(
                "a clock starts with 1 second to 14 days, and gains at most 14 days",
            )),
            _ => Err(Refusal::new("a clock is a time and an increment, with units, as in 5m+3s")),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", format_duration(self.bank), format_duration(self.increment))
    }
}

impl TryFrom<String> for TimeControl {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        control.to_string()
    }
}

/// A chess clock, to keep in a game's state and to call from its [`Clocks`](crate::Clocks).
///
/// ```
/// use std::time::Duration;
///
/// use turnpike_engine::{Seat, TimeBank};
///
/// let mut bank = TimeBank::new("1m+2s".parse()?, 2);
/// bank.charge(Seat(0), Duration::from_secs(10));
/// bank.charge(Seat(1), Duration::from_secs(60));
/// assert_eq!(bank.time_left(), [Duration::from_secs(52), Duration::ZERO]);
/// assert!(bank.has_run_out(Seat(1)) && !bank.has_run_out(Seat(0)));
/// # Ok::<(), turnpike_engine::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TimeBank {
    increment_ms: u64,
    left_ms: Vec<u64>,
}

impl TimeBank {
    /// Gives each of the seats the control's starting time.
    pub fn new(control: TimeControl, seats: usize) -> Self {
        Self { increment_ms: ms(control.increment), left_ms: vec![ms(control.bank); seats] }
    }

    /// The result for [`Clocks::time_left`](crate::Clocks::time_left).
    pub fn time_left(&self) -> Vec<Duration> {
        self.left_ms.iter().copied().map(Duration::from_millis).collect()
    }

    /// Takes the thinking time from a seat. Unless that leaves it none, it then gains the increment,
    /// up to 14 days in all.
    pub fn charge(&mut self, seat: Seat, thinking: Duration) {
        let left_ms = &mut self.left_ms[seat.index()];
        *left_ms = match left_ms.saturating_sub(ms(thinking)) {
            0 => 0,
            rest_ms => (rest_ms + self.increment_ms).min(ms(TIME_LEFT_MAX)),
        };
    }

    /// Whether a seat has used all its time. What follows from that is up to the game.
    pub fn has_run_out(&self, seat: Seat) -> bool {
        self.left_ms[seat.index()] == 0
    }
}

/// Rounded up, so that a seat that has used its whole milliseconds has no fraction left.
pub(crate) fn ms(time: Duration) -> u64 {
    time.min(TIME_LEFT_MAX).as_nanos().div_ceil(1_000_000) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_read_as_people_type_it_or_refused_with_the_cause() {
        for (typed, read) in
            [("5M + 3S", "5m+3s"), ("90s", "1m 30s+0s"), ("3d+1 day", "3days+1day")]
        {
            let control: TimeControl = typed.parse().unwrap();
            assert_eq!((control.to_string(), read.parse()), (read.into(), Ok(control)));
        }
        for (typed, cause) in
            [("5+3", "with units"), ("", "with units"), ("15d", "14 days"), ("0s+1s", "1 second")]
        {
            assert!(
                typed.parse::<TimeControl>().unwrap_err().to_string().contains(cause),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_field_offers_its_own_control_first_and_once() {
        for (control, count) in [("5m+3s", 7), ("7m+0s", 8)] {
            let field = control.parse::<TimeControl>().unwrap().field("clock");
            assert_eq!(
                (field.values[field.default].value.as_str(), field.values.len()),
                (Some(control), count)
            );
        }
    }

    #[test]
    fn a_bank_stays_empty_once_it_has_run_out_and_never_passes_the_limit() {
        let mut bank = TimeBank::new("14d+1d".parse().unwrap(), 2);
        [TIME_LEFT_MAX, Duration::ZERO].into_iter().for_each(|time| bank.charge(Seat(0), time));
        bank.charge(Seat(1), Duration::from_secs(1));
        assert_eq!(bank.time_left(), [Duration::ZERO, TIME_LEFT_MAX]);
    }
}
