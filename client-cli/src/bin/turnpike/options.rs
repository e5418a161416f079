//! Builds a request for a new match from the flags. The server validates the game's options.

use std::time::Duration;

use clap::Args;
use serde_json::{Map, Value};
use turnpike::protocol::{
    Json,
    http::{GameInfo, NewMatch},
};

use crate::{
    content,
    tui::games::{self, GameFlags},
    word_parser::Word,
};

#[derive(Args)]
pub(crate) struct GameName {
    /// road, raid, dungeon, or another game that the server has
    #[arg(value_parser = Word(&games::NAMES), hide_possible_values = true, default_value = "road")]
    pub(crate) game: String,
}

#[derive(Args)]
pub(crate) struct MatchFlags {
    /// road, raid, dungeon, or another game that the server has
    #[arg(value_parser = Word(&games::NAMES), hide_possible_values = true, default_value = "road")]
    pub(crate) game: String,

    /// How many seats, counting the bots [default: the bots, plus 1 for play or 2 for new]
    #[arg(long, value_name = "N")]
    seats: Option<u32>,
    /// How many of the seats go to bots [default: for play, 3 in road (1 in an arena, 0 on a scout), 0 in raid and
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

    #[command(flatten)]
    of_games: GameFlags,
}

/// The match that a game's one-click button starts.
pub(crate) fn quick_match(GameInfo { name, form, .. }: &GameInfo) -> NewMatch {
    let (bots, options) = (u32::from(form.quick.bots), Json::of(&form.quick.options));
    NewMatch::builder().game(name).seats(bots + 1).bots(bots).options(options).build()
}

impl MatchFlags {
    /// The game's options, with each file name replaced by the file's content.
    pub(crate) fn options(&self) -> anyhow::Result<Map<String, Value>> {
        let by_game: Map<String, Value> = Json::of(&self.of_games).read()?;
        let flags = by_game.values().filter_map(Value::as_object).flatten();
        let mut options = Map::new();
        for (name, value) in flags.filter(|(_, value)| !value.is_null()) {
            let typed = value.as_str().filter(|_| games::FILE_OPTIONS.contains(&name.as_str()));
            let value = typed.map_or_else(|| Ok(value.clone()), content::name_or_file)?;
            options.insert(name.clone(), value);
        }
        options.extend(self.options.clone());
        Ok(options)
    }

    /// The game's quick match, unless the flags say otherwise. The server refuses an unknown game.
    pub(crate) fn against_bots(
        self,
        options: Map<String, Value>,
        game: Option<&GameInfo>,
    ) -> NewMatch {
        let mut quick = game.map(|game| game.form.quick.clone()).unwrap_or_default();
        quick.options.extend(options);
        let usual = games::find(&self.game).usual_bots(&quick.options).unwrap_or(quick.bots.into());
        let bots = self.bots.or(self.seats.map(|seats| seats.saturating_sub(1))).unwrap_or(usual);
        self.request(&quick.options, bots, 1)
    }

    /// Two humans, or the nearest number that the game allows, unless the flags say otherwise.
    pub(crate) fn with_friends(
        self,
        options: Map<String, Value>,
        game: Option<&GameInfo>,
    ) -> NewMatch {
        let bots = self.bots.unwrap_or(0);
        let humans = |game: &GameInfo| {
            u32::from(game.min_seats).saturating_sub(bots).max(game.max_seats.min(2).into())
        };
        self.request(&options, bots, game.map_or(2, humans))
    }

    fn request(self, options: &Map<String, Value>, bots: u32, humans: u32) -> NewMatch {
        let ms = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        NewMatch::builder()
            .game(self.game)
            .seats(self.seats.unwrap_or(bots.saturating_add(humans)))
            .bots(bots)
            .maybe_turn_ms(self.turn.map(ms))
            .maybe_min_turn_ms(self.min_turn.map(ms))
            .maybe_seed(self.seed)
            .maybe_private(self.private.then_some(true))
            .options(Json::of(options))
            .build()
    }
}

pub(crate) fn deadline(typed: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(typed).map_err(|cause| cause.to_string())?;
    let allowed = Duration::from_millis(100)..=Duration::from_hours(14 * 24);
    if allowed.contains(&time) { Ok(time) } else { Err("it must be from 100ms to 14days".into()) }
}

pub(crate) fn named_value(typed: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("it should look like laps=3")?;
    Ok((name.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}
