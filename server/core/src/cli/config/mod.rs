//! Reads the host's `--config` file and `--content` folder. Either is accepted whole, or not at all.

pub(super) mod content;
mod events;
mod providers;
pub(super) mod watch;
mod webhooks;

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use turnpike_engine::host::Rules;
use turnpike_protocol::{Json, TomlPart, http::NewMatch};

use super::durations;
use crate::{
    lobby::{
        self,
        config::{Config, QueueConfig},
    },
    support::limits::DAY_MS,
};

#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) defaults: &'static str,
    pub(crate) file: Option<PathBuf>,
    pub(crate) content: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawConfig {
    queues: BTreeMap<String, RawQueue>,
    events: Option<Vec<events::RawEvent>>,
    ratings: Option<RawRatings>,
    logins: Vec<providers::RawProvider>,
    webhooks: Vec<webhooks::RawWebhook>,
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

impl Config {
    pub(crate) fn read(games: &[Rules], sources: &Sources) -> Result<Self> {
        let content = content::read(games, sources.content.as_deref())?;
        let mut config = Self { events: events::hourly(games), content, ..Self::default() };
        config.apply(games, sources.defaults.as_bytes()).context("in the default config")?;
        if let Some(file) = &sources.file {
            let mut apply =
                || config.apply(games, std::fs::File::open(file)?)?.check(games, &config);
            apply().with_context(|| format!("in {}", file.display()))?;
        }
        Ok(config)
    }

    fn apply(&mut self, games: &[Rules], text: impl std::io::Read) -> Result<DryRuns> {
        // Options belong to a game, to which letter case may matter.
        let keeps_case = |field: &str, part| match part {
            TomlPart::Text => !is_a_keyword(field),
            TomlPart::Key => field.contains("options.") || field.contains("rounds["),
        };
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
                let event = events::read(games, raw).context(place.clone())?;
                ensure!(self.event(&event.name).is_none(), "{place} is listed twice");
                for (request, number) in event.rounds.iter().zip(1..) {
                    let place = if event.rounds.len() > 1 {
                        format!("{place}, round {number}")
                    } else {
                        place.clone()
                    };
                    let mut smallest = request.clone();
                    smallest.seats = event.fill.into();
                    dry_runs.extend([(place.clone(), request.clone()), (place, smallest)]);
                }
                self.events.push(event);
            }
        }
        self.providers.extend(read_list("logins", raw.logins, providers::read, |it| &it.name)?);
        self.webhooks.extend(read_list("webhooks", raw.webhooks, webhooks::read, |it| &it.name)?);
        Ok(DryRuns(dry_runs))
    }
}

fn is_a_keyword(field: &str) -> bool {
    let is_in = |list, key| field.starts_with(list) && field.contains(key);
    is_in("logins[", "].kind") || is_in("webhooks[", "].format") || is_in("webhooks[", "].events")
}

fn read_list<Raw, T>(
    list: &str,
    raw: Vec<Raw>,
    read: fn(Raw) -> Result<T>,
    name: fn(&T) -> &String,
) -> Result<Vec<T>> {
    let mut names = HashSet::new();
    let read_one = |(index, raw)| {
        let item = read(raw).with_context(|| format!("{list}[{index}]"))?;
        ensure!(
            names.insert(name(&item).to_lowercase()),
            "{list}[{index}]: {} is listed twice",
            name(&item)
        );
        Ok(item)
    };
    raw.into_iter().enumerate().map(read_one).collect()
}

/// The matches that a config file describes, each with its location there for error messages.
struct DryRuns(Vec<(String, NewMatch)>);

impl DryRuns {
    /// Makes settings that a game refuses fail as the file is read, and not for a player hours later.
    fn check(self, games: &[Rules], config: &Config) -> Result<()> {
        self.0.into_iter().try_for_each(|(place, request)| {
            lobby::dry_run(*rules_of(games, &request.game)?, &config.content, &request)
                .map(drop)
                .context(place)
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
