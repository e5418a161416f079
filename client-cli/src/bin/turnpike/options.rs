//! From flags to a request for a match. The server, which knows the game, judges the values.

use std::{ffi::OsStr, time::Duration};

use clap::{
    Arg, Args, Command,
    builder::{BoolishValueParser, PossibleValue, StringValueParser, TypedValueParser},
};
use serde_json::{Map, Value};
use turnpike::protocol::{
    Json,
    http::{GameInfo, NewMatch},
    is_a_path,
};

use crate::{content, tui};

const QUICK_BOTS: u32 = 3;
const QUICK_LEVEL: &str = "easy";

#[derive(Args)]
pub(crate) struct GameName {
    /// road, raid, dungeon, or another game that the server has
    #[arg(value_parser = Word(&tui::GAMES), hide_possible_values = true, default_value = "road")]
    pub(crate) game: String,
}

#[derive(Args)]
pub(crate) struct MatchFlags {
    /// road, raid, dungeon, or another game that the server has
    #[arg(value_parser = Word(&tui::GAMES), hide_possible_values = true, default_value = "road")]
    pub(crate) game: String,

    /// How many seats, counting the bots [default: those, and 1 more for play or 2 for new]
    #[arg(long, value_name = "N")]
    seats: Option<u32>,
    /// How many of the seats go to bots [default: for play, 3 in road (1 in an arena), 0 in raid and
    /// dungeon, and 1 or as many as another game needs; for new, 0]
    #[arg(long, value_name = "N")]
    bots: Option<u32>,
    /// The deadline of each turn, such as 15s or 2days [default: the game's own]
    #[arg(long, value_name = "TIME", value_parser = deadline)]
    turn: Option<Duration>,
    /// Hold each turn open at least this long
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    min_turn: Option<Duration>,
    /// Any text. The same seed and orders give the same match, and nothing is at stake
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// Keep it out of the lobby, so that only those with its link can join or watch
    #[arg(long)]
    private: bool,
    /// Any of the game's options. VALUE is JSON, or else text
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = named_value)]
    options: Vec<(String, Value)>,

    #[command(flatten, next_help_heading = "Options of road")]
    road: RoadFlags,

    /// A level by its name, such as tutorial, or a TOML file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Options of raid")]
    level: Option<String>,

    #[command(flatten, next_help_heading = "Options of dungeon")]
    dungeon: DungeonFlags,
}

#[derive(Args, serde::Serialize)]
struct DungeonFlags {
    /// From 0, the cave, to 4. Each opens when you have cleared the one before [default: 0]
    #[arg(long, value_name = "N")]
    dungeon: Option<u32>,
    /// meter, turnpoints or atb [default: meter]
    #[arg(long, value_name = "SYSTEM", value_parser = Word(&["meter", "turnpoints", "atb"]), hide_possible_values = true)]
    initiative: Option<String>,
    /// In atb: wait stops time while a player chooses, and active does not [default: wait]
    #[arg(long, value_parser = Word(&["wait", "active"]), hide_possible_values = true)]
    clock: Option<String>,
    /// In atb: whether meters pause while an action plays [default: true]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    pause_meters: Option<bool>,
}

#[derive(Args, serde::Serialize)]
struct RoadFlags {
    /// race, deathrace, arena or practice
    #[arg(long, value_parser = Word(&["race", "deathrace", "arena", "practice"]), hide_possible_values = true)]
    mode: Option<String>,
    /// oval, dirt or ice; yard or quarry for an arena; flats for practice; or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// [default: 2 on the oval, 1 on the longer tracks]
    #[arg(long, value_name = "N")]
    laps: Option<u32>,
    /// easy, medium, hard or mixed [default: easy for play, medium for new]
    #[arg(long, value_name = "LEVEL", value_parser = Word(&["easy", "medium", "hard", "mixed"]), hide_possible_values = true)]
    bot_level: Option<String>,
    /// For each seat, up to 4
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,
    /// How many teams, or each seat's team, as in 0,0,1,1
    #[arg(long, value_name = "N|LIST", value_parser = teams)]
    teams: Option<Value>,
    /// Put everyone in a stock sedan, buggy, muscle, pickup or van
    #[arg(long, value_parser = Word(&["sedan", "buggy", "muscle", "pickup", "van"]), hide_possible_values = true)]
    chassis: Option<String>,
    /// Repave the track with asphalt, dirt or ice
    #[arg(long, value_parser = Word(&["asphalt", "dirt", "ice"]), hide_possible_values = true)]
    surface: Option<String>,
    /// End the match after this many turns
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

/// What `turnpike play road` asks for.
pub(crate) fn quick_race() -> NewMatch {
    let options = Json::of(&serde_json::json!({"bot_level": QUICK_LEVEL}));
    NewMatch::builder().game("road").seats(QUICK_BOTS + 1).bots(QUICK_BOTS).options(options).build()
}

/// Two, or the nearest that a game takes.
pub(crate) fn usual_seats(game: &GameInfo) -> u32 {
    game.min_seats.max(game.max_seats.clamp(1, 2)).into()
}

impl MatchFlags {
    /// One human against easy bots, unless the flags say otherwise. `other` is a game with no screen.
    pub(crate) fn against_bots(mut self, other: Option<&GameInfo>) -> anyhow::Result<NewMatch> {
        if self.game == "road" {
            self.road.bot_level.get_or_insert(QUICK_LEVEL.into());
        }
        // Three against one would be no duel for a newcomer.
        let is_a_duel = self.road.mode.as_deref() == Some("arena") && self.road.teams.is_none();
        let usual = if let Some(other) = other {
            usual_seats(other) - 1
        } else if self.game != "road" {
            0
        } else if is_a_duel {
            1
        } else {
            QUICK_BOTS
        };
        let bots = self.bots.or(self.seats.map(|seats| seats.saturating_sub(1))).unwrap_or(usual);
        self.request(bots, 1)
    }

    /// Two humans, unless the flags say otherwise.
    pub(crate) fn with_friends(self, other: Option<&GameInfo>) -> anyhow::Result<NewMatch> {
        let bots = self.bots.unwrap_or(0);
        let humans = other.map_or(2, |other| {
            u32::from(other.min_seats).saturating_sub(bots).max(usual_seats(other).min(2))
        });
        self.request(bots, humans)
    }

    fn request(self, bots: u32, humans: u32) -> anyhow::Result<NewMatch> {
        let flags: [Map<String, Value>; 2] = Json::of(&(&self.road, &self.dungeon)).read()?;
        let mut options: Map<_, _> = flags.into_iter().flatten().collect();
        options.retain(|_, value| !value.is_null());
        for (option, typed) in [("track", &self.road.track), ("level", &self.level)] {
            options.extend(
                typed.as_deref().map(name_or_file).transpose()?.map(|value| (option.into(), value)),
            );
        }
        options.extend(self.options);
        let ms = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        Ok(NewMatch::builder()
            .game(self.game)
            .seats(self.seats.unwrap_or(bots.saturating_add(humans)))
            .bots(bots)
            .maybe_turn_ms(self.turn.map(ms))
            .maybe_min_turn_ms(self.min_turn.map(ms))
            .maybe_seed(self.seed)
            .maybe_private(self.private.then_some(true))
            .options(Json::of(&options))
            .build())
    }
}

/// Any word, in any case. The shell completes those that this client knows.
#[derive(Clone)]
struct Word(&'static [&'static str]);

impl TypedValueParser for Word {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        typed: &OsStr,
    ) -> Result<String, clap::Error> {
        Ok(StringValueParser::new().parse_ref(command, flag, typed)?.trim().to_lowercase())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

fn name_or_file(typed: &str) -> anyhow::Result<Value> {
    match is_a_path(typed) {
        true => content::read(typed.as_ref()),
        false => Ok(typed.trim().to_lowercase().into()),
    }
}

fn teams(typed: &str) -> Result<Value, std::num::ParseIntError> {
    let numbers =
        typed.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u16>, _>>()?;
    Ok(if let [count] = numbers[..] { count.into() } else { numbers.into() })
}

fn deadline(typed: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(typed).map_err(|cause| cause.to_string())?;
    let allowed = Duration::from_millis(100)..=Duration::from_hours(14 * 24);
    if allowed.contains(&time) { Ok(time) } else { Err("it must be from 100ms to 14days".into()) }
}

fn named_value(typed: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("it should look like laps=3")?;
    Ok((name.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}
