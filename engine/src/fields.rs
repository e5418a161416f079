//! Validation of the values that players write in options and content files.

use std::{fmt::Display, ops::RangeInclusive};

use crate::Refusal;

/// Refuses a field that is out of range.
///
/// ```
/// let refusal = turnpike_engine::within("laps", 0, 1..=10).unwrap_err();
/// assert_eq!(refusal.to_string(), "laps: must be from 1 to 10, not 0");
/// ```
pub fn within<T: PartialOrd + Display>(
    field: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Refusal> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(value),
        false => Err(Refusal::at(field, format!("must be from {least} to {most}, not {value}"))),
    }
}

/// Looks up a name that a player gave. A refusal names `field`, and lists the known names.
pub fn one_of<'a, T>(
    field: &str,
    name: &str,
    all: &'a [T],
    name_of: fn(&T) -> &str,
) -> Result<&'a T, Refusal> {
    all.iter().find(|each| name_of(each) == name).ok_or_else(|| {
        let known = all.iter().map(name_of).collect::<Vec<_>>().join(", ");
        Refusal::at(field, format!("there is no {name:?}, only {known}"))
    })
}

/// Checks a player-written name that others will read, such as a track's. It refuses a blank or
/// overlong name, control characters, and Unicode line separators and direction overrides.
///
/// ```
/// assert!(turnpike_engine::check_name("The Quarry", 32).is_ok());
/// assert!(turnpike_engine::check_name("\u{1b}[2J", 32).is_err());
/// ```
pub fn check_name(name: &str, chars_max: usize) -> Result<(), Refusal> {
    let is_control = |each: &char| {
        each.is_control() || matches!(each, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if let Some(control) = name.chars().find(is_control) {
        let code = control as u32;
        return Err(Refusal::new(format!("cannot hold the control character U+{code:04X}")));
    }
    if name.trim().is_empty() || name.chars().count() > chars_max {
        return Err(Refusal::new(format!("has 1 to {chars_max} characters")));
    }
    Ok(())
}
