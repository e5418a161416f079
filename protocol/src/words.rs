//! Names and numbers as players read them.

use serde::Serialize;

use crate::Json;

/// A serialized name with spaces for underscores, as in `machine gun`.
pub fn spelled(name: &(impl Serialize + ?Sized)) -> String {
    Json::of(name).read::<String>().unwrap_or_default().replace('_', " ")
}

/// A serialized name in title case, as in `Machine Gun`.
pub fn title(name: &(impl Serialize + ?Sized)) -> String {
    let capital = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    spelled(name).split(' ').map(capital).collect::<Vec<_>>().join(" ")
}

/// Formats a place, as in `21st`.
pub fn ordinal(place: u16) -> String {
    let suffix = match (place % 10, place % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

/// Formats a duration, as in `1:01.005`.
pub fn stopwatch(ms: u32) -> String {
    format!("{}:{:02}.{:03}", ms / 60_000, ms / 1000 % 60, ms % 1000)
}
