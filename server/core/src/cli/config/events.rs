//! The config's `[[events]]`.

use anyhow::{Context, Result, ensure};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use serde::Deserialize;
use serde_json::{Map, Value};
use turnpike_engine::host::Rules;
use turnpike_protocol::Json;

use super::{durations, ms, request, rules_of};
use crate::{
    lobby::{Calendar, config::EventConfig},
    model::Name,
    support::limits::HOUR_MS,
};

type Options = Map<String, Value>;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawEvent {
    pub(super) name: String,
    game: String,
    every: String,
    from: Option<String>,
    until: Option<String>,
    zone: Option<String>,
    league: Option<String>,
    seats: Option<u16>,
    fill: Option<u16>,
    turn: Option<String>,
    options: Option<Json>,
    rounds: Option<Vec<Options>>,
}

pub(super) fn read(games: &[Rules], raw: RawEvent) -> Result<EventConfig> {
    let (rules, calendar) = (rules_of(games, &raw.game)?, calendar(&raw)?);
    let round = |options| request(rules, raw.seats, raw.turn.clone(), options);
    let rounds = match &raw.rounds {
        None => vec![round(raw.options.clone())?],
        Some(rounds) => {
            let shared: Options = raw
                .options
                .as_ref()
                .map(Json::read)
                .transpose()
                .context("options")?
                .unwrap_or_default();
            let merged = |own: &Options| {
                Json::of(&Options::from_iter(shared.clone().into_iter().chain(own.clone())))
            };
            rounds.iter().map(|own| round(Some(merged(own)))).collect::<Result<_>>()?
        }
    };
    let seats = rounds.first().context("rounds: must list at least one")?.seats;
    let fill = raw.fill.unwrap_or(seats as u16);
    ensure!(u32::from(fill) <= seats, "fill: must be at most its {seats} seats");
    let league = raw.league.as_deref().map(|league| name("league", league)).transpose()?;
    Ok(EventConfig { name: name("name", &raw.name)?, rounds, fill, calendar, league })
}

fn name(field: &'static str, typed: &str) -> Result<Name> {
    let name = Name::new(typed).context(field)?;
    ensure!(name.shown.contains(char::is_alphanumeric), "{field}: must have a letter or a digit");
    Ok(name)
}

fn calendar(raw: &RawEvent) -> Result<Calendar> {
    let every_ms = ms("every", &raw.every)?;
    ensure!(
        !durations::counts_months_or_years(&raw.every),
        "every: months and years differ in length, so use days or weeks, such as 4weeks"
    );
    ensure!(every_ms >= 1000, "every: must be a second or more");
    let zone = raw.zone.as_deref().map_or(Ok(TimeZone::UTC), |zone| TimeZone::get(zone.trim()));
    let zone = zone
        .ok()
        .filter(|zone| !zone.is_unknown())
        .context("zone: must be a time zone's name, such as Europe/Berlin")?;
    let time = |field: &str, typed: &Option<String>| {
        let wrong = || format!("{field}: must be a date and a time, such as 2027-01-02T19:00:00");
        typed
            .as_deref()
            .map(|typed| local_time(typed.trim(), &zone).with_context(wrong))
            .transpose()
    };
    let (from, until) = (time("from", &raw.from)?, time("until", &raw.until)?);
    ensure!(
        from.is_some() || raw.rounds.is_none(),
        "from: must be given, as the time of the first round"
    );
    ensure!(until.is_none() || until >= from, "until: must not be before `from`");
    Ok(Calendar {
        zone,
        from: from.unwrap_or(EPOCH),
        every_ms,
        begins_at_from: raw.rounds.is_some(),
        until,
    })
}

/// With no offset, the text is a local time already.
fn local_time(text: &str, zone: &TimeZone) -> Option<DateTime> {
    match text.parse::<Timestamp>() {
        Ok(instant) => Some(zone.to_datetime(instant)),
        // A bare date would be read as midnight, which is probably a mistake.
        Err(_) => text.parse().ok().filter(|_| text.contains(':')),
    }
    .filter(|time| (1970..=9000).contains(&time.year()))
}

/// The default events: an hourly one for each game that can be played with no options.
pub(super) fn hourly(games: &[Rules]) -> Vec<EventConfig> {
    let event = |rules: &Rules| {
        rules.read_options(&Json::empty_object()).ok()?;
        let (name, request) =
            (Name::new(rules.name()).ok()?, request(rules, None, None, None).ok()?);
        let calendar = Calendar {
            zone: TimeZone::UTC,
            from: EPOCH,
            every_ms: HOUR_MS,
            begins_at_from: false,
            until: None,
        };
        Some(EventConfig {
            name,
            fill: request.seats as u16,
            rounds: vec![request],
            calendar,
            league: None,
        })
    };
    games.iter().filter_map(event).collect()
}
