//! The lobby's form for a new match.

use crossterm::event::KeyCode;
use ratatui::{Frame, style::Stylize, text::Line};
use serde_json::{Map, Value, json};
use turnpike::protocol::{
    Json,
    http::{GameInfo, NewMatch},
};

use super::{keys::Key, stage, widgets};
use crate::{options::usual_seats, text::time_left};

const SEATS_MAX: u64 = 40;

/// A line of the form. Its `key` is one of the game's options, or else one of the four below.
struct Field {
    key: &'static str,
    label: &'static str,
    /// Null leaves it to the server.
    choices: Vec<Value>,
    first: usize,
}

const GAME: &str = "game";
const PLAYERS: &str = "players";
const BOTS: &str = "bots";
const TURN_MS: &str = "turn_ms";

pub(super) struct Form {
    /// The server's, if they are known.
    games: Option<Vec<GameInfo>>,
    row: usize,
    /// What has been changed, by key.
    chosen: Map<String, Value>,
}

impl Form {
    pub(super) const KEYS: [Key; 4] =
        [("↑↓", "choose"), ("←→", "change"), ("Enter", "create"), ("Esc", "cancel")];

    pub(super) fn new(games: Option<Vec<GameInfo>>) -> Self {
        Self { games, row: 0, chosen: Map::new() }
    }

    /// The server's games, if the form was opened before they were known.
    pub(super) fn offer(&mut self, games: Option<Vec<GameInfo>>) {
        self.games = games;
        self.row = self.row.min(self.fields().len() - 1);
    }

    /// They depend on the game and the mode.
    fn fields(&self) -> Vec<Field> {
        let field = |key, label, choices: Value, first| Field {
            key,
            label,
            choices: choices.as_array().cloned().unwrap_or_default(),
            first,
        };
        let numbers = |range: std::ops::RangeInclusive<u64>| range.collect::<Value>();
        let times = json!([null, 5000, 10_000, 30_000, 60_000, 3_600_000, 86_400_000, 259_200_000]);
        let turn = || field(TURN_MS, "Turn time", times.clone(), 0);
        let served = self.games.iter().flatten();
        let names = self.games.as_ref().map(|_| served.clone().map(|game| &*game.name).collect());
        let game = field(GAME, "Game", names.unwrap_or(json!(stage::GAMES)), 0);
        let mut others = served.filter(|each| !stage::GAMES.contains(&&*each.name));
        if let Some(other) = others.find(|other| self.value(&game) == *other.name) {
            let counts = || numbers(0..=other.max_seats.max(other.min_seats).max(1).into());
            let bots = field(BOTS, "Bots", counts(), usual_seats(other) as usize - 1);
            return vec![game, field(PLAYERS, "Players", counts(), 1), bots, turn()];
        }
        let seats = || {
            [
                field(PLAYERS, "Players", numbers(0..=4), 1),
                field(BOTS, "Bots", numbers(0..=4), 0),
                turn(),
            ]
        };
        if self.value(&game) == "raid" {
            let level = field("level", "Level", json!(["tutorial"]), 0);
            return [game, level].into_iter().chain(seats()).collect();
        }
        if self.value(&game) == "dungeon" {
            let system =
                field("initiative", "Initiative", json!(["meter", "turnpoints", "atb"]), 0);
            let clock = (self.value(&system) == "atb")
                .then(|| field("clock", "Clock", json!(["wait", "active"]), 0));
            let first = [game, field("dungeon", "Dungeon", numbers(0..=4), 0), system];
            return first.into_iter().chain(clock).chain(seats()).collect();
        }
        let mode = field("mode", "Mode", json!(["race", "deathrace", "arena", "practice"]), 0);
        let (tracks, has_laps) = match self.value(&mode).as_str() {
            Some("arena") => (json!(["yard", "quarry"]), false),
            Some("practice") => (json!(["flats", "oval", "dirt", "ice", "yard", "quarry"]), false),
            _ => (json!(["oval", "dirt", "ice"]), true),
        };
        let mut fields = vec![game, mode, field("track", "Track", tracks, 0)];
        fields.extend(
            has_laps.then(|| field("laps", "Laps", json!([null, 1, 2, 3, 4, 5, 6, 8, 10]), 0)),
        );
        fields.extend([
            field("vehicles", "Cars each", numbers(1..=4), 0),
            field("teams", "Teams", json!([null, 2, 3, 4]), 0),
            field(PLAYERS, "Players", numbers(0..=SEATS_MAX), 2),
            field(BOTS, "Bots", numbers(0..=SEATS_MAX), 2),
            field("bot_level", "Bot level", json!(["easy", "medium", "hard", "mixed"]), 1),
            turn(),
        ]);
        fields
    }

    fn index(&self, field: &Field) -> usize {
        let chosen = self.chosen.get(field.key);
        field.choices.iter().position(|choice| Some(choice) == chosen).unwrap_or(field.first)
    }

    fn value(&self, field: &Field) -> Value {
        field.choices[self.index(field)].clone()
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        let fields = self.fields();
        let field = &fields[self.row];
        match key {
            KeyCode::Up | KeyCode::BackTab | KeyCode::Down | KeyCode::Tab => {
                self.row = widgets::step(self.row, key, fields.len())
            }
            KeyCode::Left | KeyCode::Right => {
                let next = widgets::step(self.index(field), key, field.choices.len());
                self.chosen.insert(field.key.into(), field.choices[next].clone());
            }
            _ => {}
        }
    }

    pub(super) fn request(&self) -> NewMatch {
        let values =
            self.fields().into_iter().map(|field| (field.key.to_owned(), self.value(&field)));
        let mut options: Map<_, _> = values.filter(|(_, value)| !value.is_null()).collect();
        let [players, bots, turn_ms] = [PLAYERS, BOTS, TURN_MS]
            .map(|key| options.remove(key).and_then(|value| value.as_u64()));
        let [players, bots] = [players, bots].map(|count| count.unwrap_or(0) as u32);
        let game = options.remove(GAME).unwrap_or_default();
        NewMatch::builder()
            .game(game.as_str().unwrap_or_default())
            .seats(players + bots)
            .bots(bots)
            .maybe_turn_ms(turn_ms)
            .options(Json::of(&options))
            .build()
    }

    fn describe(&self, field: &Field) -> String {
        match (field.key, self.value(field)) {
            ("teams", Value::Null) => "none".into(),
            (_, Value::Null) => "the usual".into(),
            (TURN_MS, ms) => time_left(ms.as_u64().unwrap_or(0)),
            (_, Value::String(word)) => word,
            (_, number) => number.to_string(),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let line = |(row, field): (usize, Field)| {
            let (label, value) = (field.label, self.describe(&field));
            match row == self.row {
                true => Line::from(format!("{label:<10} ‹ {value:^16} ›")).bold(),
                false => Line::from(format!("{label:<10}   {value:^16}")),
            }
        };
        widgets::popup(
            frame,
            frame.area(),
            "New match",
            self.fields().into_iter().enumerate().map(line).collect(),
        );
    }
}
