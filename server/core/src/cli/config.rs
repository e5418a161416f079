//! The `--config` file: each game's queue, the scheduled events, and what is rated.

use std::{collections::BTreeMap, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::{Timestamp, tz::Offset};
use serde::Deserialize;
use turnpike_engine::host::Rules;
use turnpike_protocol::{Json, TomlPart, http::NewMatch};

use super::durations;
use crate::{
    lobby::{
        self,
        config::{Config, EventConfig, QueueConfig},
    },
    model::Name,
    support::limits::DAY_MS,
};

const HOUR_MS: u64 = DAY_MS / 24;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawConfig {
    queues: BTreeMap<String, RawQueue>,
    events: Option<Vec<RawEvent>>,
    ratings: Option<RawRatings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawRatings {
    rooms: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawQueue {
    seats: Option<u16>,
    wait: Option<String>,
    turn: Option<String>,
    options: Option<Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawEvent {
    name: String,
    game: String,
    every: String,
    from: Option<String>,
    seats: Option<u16>,
    fill: Option<u16>,
    turn: Option<String>,
    options: Option<Json>,
}

impl Config {
    pub(crate) fn read(games: &[Rules], defaults: &str, file: Option<&Path>) -> Result<Self> {
        let mut config =
            Self { queues: BTreeMap::new(), events: hourly(games), rates_rooms: false };
        config.apply(games, defaults.as_bytes()).context("in the default config")?;
        if let Some(file) = file {
            let mut apply = || config.apply(games, std::fs::File::open(file)?)?.check(games);
            apply().with_context(|| format!("in {}", file.display()))?;
        }
        Ok(config)
    }

    fn apply(&mut self, games: &[Rules], text: impl std::io::Read) -> Result<DryRuns> {
        // Options belong to a game, to which letter case may matter.
        let keeps_case = |field: &str, part| part == TomlPart::Text || field.contains("options.");
        let raw: RawConfig = Json::from_toml_keeping_case(text, keeps_case)?.read()?;
        self.rates_rooms = raw.ratings.map_or(self.rates_rooms, |ratings| ratings.rooms);
        let mut dry_runs = Vec::new();
        for (game, raw) in raw.queues {
            let place = format!("queues.{game}");
            let rules = rules_of(games, &game).context(place.clone())?;
            let queue = queue(rules, raw).context(place.clone())?;
            dry_runs.push((place, queue.request.clone()));
            self.queues.insert(rules.name(), queue);
        }
        if let Some(events) = raw.events {
            self.events.clear();
            for raw in events {
                let place = format!("the event {:?}", raw.name);
                let event = event(games, raw).context(place.clone())?;
                ensure!(self.event(&event.name).is_none(), "{place} is listed twice");
                let mut smallest = event.request.clone();
                smallest.seats = event.fill.into();
                dry_runs.extend([(place.clone(), event.request.clone()), (place, smallest)]);
                self.events.push(event);
            }
        }
        Ok(DryRuns(dry_runs))
    }
}

/// The matches that a config file describes, each with its location there for error messages.
struct DryRuns(Vec<(String, NewMatch)>);

impl DryRuns {
    /// Makes settings that a game refuses fail at start-up, and not for a player hours later.
    fn check(self, games: &[Rules]) -> Result<()> {
        self.0.into_iter().try_for_each(|(place, request)| {
            lobby::dry_run(*rules_of(games, &request.game)?, &request).map(drop).context(place)
        })
    }
}

fn rules_of<'a>(games: &'a [Rules], name: &str) -> Result<&'a Rules> {
    let known = || Vec::from_iter(games.iter().map(Rules::name)).join(", ");
    let found = games.iter().find(|rules| rules.name().eq_ignore_ascii_case(name.trim()));
    found.with_context(|| format!("there is no game {name:?}, only {}", known()))
}

fn ms(field: &str, text: &str) -> Result<u64> {
    let time = durations::parse(text).map_err(|why| anyhow!("{field}: {why}"))?;
    ensure!(time <= Duration::from_millis(366 * DAY_MS), "{field}: must be a time of up to a year");
    Ok(time.as_millis() as u64)
}

fn request(
    rules: &Rules,
    seats: Option<u16>,
    turn: Option<String>,
    options: Option<Json>,
) -> Result<NewMatch> {
    let usual = QueueConfig::usual(rules).request.seats;
    let turn_ms = turn.map(|turn| ms("turn", &turn)).transpose()?;
    let request = NewMatch::builder().game(rules.name()).seats(seats.map_or(usual, u32::from));
    Ok(request.maybe_turn_ms(turn_ms).maybe_options(options).build())
}

fn queue(rules: &Rules, raw: RawQueue) -> Result<QueueConfig> {
    Ok(QueueConfig {
        request: request(rules, raw.seats, raw.turn, raw.options)?,
        wait_ms: raw
            .wait
            .map_or(Ok(QueueConfig::usual(rules).wait_ms), |wait| ms("wait", &wait))?,
    })
}

fn event(games: &[Rules], raw: RawEvent) -> Result<EventConfig> {
    let request = request(rules_of(games, &raw.game)?, raw.seats, raw.turn, raw.options)?;
    let (name, every_ms) = (Name::new(&raw.name)?, ms("every", &raw.every)?);
    ensure!(name.shown.contains(char::is_alphanumeric), "name: must have a letter or a digit");
    ensure!(
        !durations::counts_months_or_years(&raw.every),
        "every: months and years differ in length, so use days or weeks, such as 4weeks"
    );
    ensure!(every_ms >= 1000, "every: must be a second or more");
    let fill = raw.fill.unwrap_or(request.seats as u16);
    ensure!(u32::from(fill) <= request.seats, "fill: must be at most its {} seats", request.seats);
    let from_ms = raw.from.as_deref().map_or(Some(0), timestamp_ms);
    let from_ms =
        from_ms.context("from: must be a date and a time, such as 2027-01-02T19:00:00Z")?;
    Ok(EventConfig { name, request, fill, every_ms, from_ms })
}

/// Parses a date and time. With no offset, it is in UTC.
fn timestamp_ms(text: &str) -> Option<u64> {
    let text = text.trim();
    // A bare date would be read as midnight, which is probably a mistake.
    let in_utc =
        || text.contains(':').then(|| Offset::UTC.to_timestamp(text.parse().ok()?).ok())?;
    text.parse::<Timestamp>().ok().or_else(in_utc)?.as_millisecond().try_into().ok()
}

/// The default events: an hourly one for each game that can be played with no options.
fn hourly(games: &[Rules]) -> Vec<EventConfig> {
    let event = |rules: &Rules| {
        rules.read_options(&Json::empty_object()).ok()?;
        let (name, request) =
            (Name::new(rules.name()).ok()?, request(rules, None, None, None).ok()?);
        let fill = request.seats as u16;
        Some(EventConfig { name, request, fill, every_ms: HOUR_MS, from_ms: 0 })
    };
    games.iter().filter_map(event).collect()
}
