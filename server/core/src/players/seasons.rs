//! The points that scheduled events give. Each game has a table for each month, and one for each league.

use jiff::{Timestamp, civil::Date};

use super::ratings::Contestant;

/// By place, counting the bots. Any later place gets the last.
const POINTS: [u32; 8] = [10, 8, 6, 5, 4, 3, 2, 1];

/// The season that contains a time, such as `2027-01`.
pub(crate) fn at(ms: u64) -> String {
    let time = Timestamp::from_millisecond(ms.cast_signed()).unwrap_or(Timestamp::MAX);
    time.strftime("%Y-%m").to_string()
}

/// Sets a league's table apart from the months'.
pub(crate) const LEAGUE_PREFIX: &str = "league:";

pub(crate) fn of_a_league(name: &str) -> String {
    format!("{LEAGUE_PREFIX}{name}")
}

pub(crate) fn is_one(typed: &str) -> bool {
    let first_day = format!("{typed}-01").parse::<Date>();
    first_day.is_ok_and(|day| day.strftime("%Y-%m").to_string() == typed)
}

pub(crate) fn points(own: &Contestant, all: &[Contestant], is_cooperative: bool) -> u32 {
    let ([first, .., last], placing) = (POINTS, own.placing);
    let rivals = || all.iter().filter(|other| other.placing.team != placing.team);
    let is_a_walkover = !placing.faced_a_bot
        && rivals().next().is_some()
        && !rivals().any(|rival| rival.counts_as_a_rival_for(own));
    match placing.place.filter(|_| !is_cooperative) {
        _ if placing.quit || !placing.has_played || is_a_walkover => 0,
        _ if placing.won => first,
        Some(place) => *POINTS.get(usize::from(place.saturating_sub(1))).unwrap_or(&last),
        None => last,
    }
}
