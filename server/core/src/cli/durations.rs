//! Lengths of time, as a host types them.

use std::time::Duration;

/// Ignores letter case, but refuses the unit `M`, which could mean minutes or months.
pub(crate) fn parse(typed: &str) -> Result<Duration, &'static str> {
    if units(typed).any(|unit| unit == "M") {
        return Err("M could be minutes or months, so write the word");
    }
    humantime::parse_duration(&typed.trim().to_lowercase()).or(Err("must be a time, such as 15m"))
}

pub(crate) fn counts_months_or_years(typed: &str) -> bool {
    units(&typed.to_lowercase()).any(|unit| unit.starts_with("month") || unit.starts_with('y'))
}

fn units(typed: &str) -> impl Iterator<Item = &str> {
    typed.split(|each: char| !each.is_alphabetic())
}
