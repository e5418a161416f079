//! The points that scheduled events give. Each game has a table for each month.

use std::time::{Duration, UNIX_EPOCH};

use turnpike_engine::host::Placing;

/// By place, counting the bots. Any later place gets the last.
const POINTS: [u32; 8] = [10, 8, 6, 5, 4, 3, 2, 1];

/// Such as `2027-01`.
pub(crate) fn at(ms: u64) -> String {
    humantime::format_rfc3339(UNIX_EPOCH + Duration::from_millis(ms)).to_string()[..7].into()
}

pub(crate) fn is_one(typed: &str) -> bool {
    humantime::parse_rfc3339(&format!("{typed}-01T00:00:00Z")).is_ok()
}

pub(crate) fn points(placing: &Placing, is_cooperative: bool) -> u32 {
    let [first, .., last] = POINTS;
    match placing.place.filter(|_| !is_cooperative) {
        _ if placing.quit => 0,
        _ if placing.won => first,
        Some(place) => *POINTS.get(usize::from(place.saturating_sub(1))).unwrap_or(&last),
        None => last,
    }
}
