//! The points that scheduled events give. Each game has a table for each month.

use std::time::{Duration, UNIX_EPOCH};

use super::ratings::Contestant;

/// By place, counting the bots. Any later place gets the last.
const POINTS: [u32; 8] = [10, 8, 6, 5, 4, 3, 2, 1];

/// Such as `2027-01`.
pub(crate) fn at(ms: u64) -> String {
    humantime::format_rfc3339(UNIX_EPOCH + Duration::from_millis(ms)).to_string()[..7].into()
}

pub(crate) fn is_one(typed: &str) -> bool {
    humantime::parse_rfc3339(&format!("{typed}-01T00:00:00Z")).is_ok()
}

pub(crate) fn points(own: &Contestant, all: &[Contestant], is_cooperative: bool) -> u32 {
    let ([first, .., last], placing) = (POINTS, own.placing);
    let rivals = || all.iter().filter(|other| other.placing.team != placing.team);
    let is_a_walkover = !placing.faced_a_bot
        && rivals().next().is_some()
        && !rivals().any(|rival| rival.is_a_test_for(own));
    match placing.place.filter(|_| !is_cooperative) {
        _ if placing.quit || !placing.has_played || is_a_walkover => 0,
        _ if placing.won => first,
        Some(place) => *POINTS.get(usize::from(place.saturating_sub(1))).unwrap_or(&last),
        None => last,
    }
}
