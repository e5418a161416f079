//! The lobby's form for a new race.

use crossterm::event::KeyCode;
use ratatui::{Frame, style::Stylize, text::Line};
use turnpike::protocol::{
    Json,
    http::NewMatch,
    road::{BotLevel, Mode, Options},
};

use super::{keys::Key, widgets};

const TRACKS: [&str; 4] = ["oval", "dirt", "ice", "flats"];
const LEVELS: [(&str, BotLevel); 4] = [
    ("easy", BotLevel::Easy),
    ("medium", BotLevel::Medium),
    ("hard", BotLevel::Hard),
    ("mixed", BotLevel::Mixed),
];
const DEADLINES_S: [u64; 7] = [0, 5, 10, 30, 60, 3600, 86_400];
const LAPS_MAX: usize = 10;
const SEATS_MAX: usize = 40;

#[derive(Clone, Copy)]
enum Field {
    Track,
    Laps,
    Players,
    Bots,
    Level,
    Deadline,
}

const FIELDS: [Field; 6] =
    [Field::Track, Field::Laps, Field::Players, Field::Bots, Field::Level, Field::Deadline];

pub(super) struct Form {
    row: usize,
    /// By field: a count, or an index into its choices. 0 laps and deadline 0 are the defaults.
    values: [usize; FIELDS.len()],
}

impl Form {
    pub(super) const KEYS: [Key; 4] =
        [("↑↓", "choose"), ("←→", "change"), ("Enter", "create"), ("Esc", "cancel")];

    pub(super) fn new() -> Self {
        Self { row: 0, values: [0, 0, 2, 2, 1, 0] }
    }

    fn value(&self, field: Field) -> usize {
        self.values[field as usize]
    }

    fn most(&self, field: Field) -> usize {
        match field {
            Field::Track => TRACKS.len() - 1,
            Field::Laps => LAPS_MAX,
            Field::Players => SEATS_MAX - self.value(Field::Bots),
            Field::Bots => SEATS_MAX - self.value(Field::Players),
            Field::Level => LEVELS.len() - 1,
            Field::Deadline => DEADLINES_S.len() - 1,
        }
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        let choices = self.most(FIELDS[self.row]) + 1;
        match key {
            KeyCode::Up | KeyCode::BackTab => {
                self.row = (self.row + FIELDS.len() - 1) % FIELDS.len()
            }
            KeyCode::Down | KeyCode::Tab => self.row = (self.row + 1) % FIELDS.len(),
            KeyCode::Left => {
                self.values[self.row] = (self.values[self.row] + choices - 1) % choices
            }
            KeyCode::Right => self.values[self.row] = (self.values[self.row] + 1) % choices,
            _ => {}
        }
    }

    pub(super) fn request(&self) -> NewMatch {
        let track = TRACKS[self.value(Field::Track)];
        let options = Options::builder()
            .maybe_mode((track == "flats").then_some(Mode::Practice))
            .track(track)
            .maybe_laps(Some(self.value(Field::Laps) as u32).filter(|&laps| laps > 0))
            .bot_level(LEVELS[self.value(Field::Level)].1);
        let deadline_ms = DEADLINES_S[self.value(Field::Deadline)] * 1000;
        NewMatch::builder()
            .game("road")
            .seats((self.value(Field::Players) + self.value(Field::Bots)) as u32)
            .bots(self.value(Field::Bots) as u32)
            .maybe_turn_ms(Some(deadline_ms).filter(|&ms| ms > 0))
            .options(Json::of(&options.build()))
            .build()
    }

    fn describe(&self, field: Field) -> (&'static str, String) {
        match (field, self.value(field)) {
            (Field::Track, 3) => ("Track", "flats (practice)".into()),
            (Field::Track, index) => ("Track", TRACKS[index].into()),
            (Field::Laps, 0) => ("Laps", "the track's own".into()),
            (Field::Laps, laps) => ("Laps", laps.to_string()),
            (Field::Players, players) => ("Players", players.to_string()),
            (Field::Bots, bots) => ("Bots", bots.to_string()),
            (Field::Level, index) => ("Bot level", LEVELS[index].0.into()),
            (Field::Deadline, 0) => ("Turn time", "the game's own".into()),
            (Field::Deadline, index) => {
                ("Turn time", crate::text::time_left(DEADLINES_S[index] * 1000))
            }
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let line = |(row, field)| {
            let (label, value) = self.describe(field);
            match row == self.row {
                true => Line::from(format!("{label:<10} ‹ {value:^16} ›")).bold(),
                false => Line::from(format!("{label:<10}   {value:^16}")),
            }
        };
        widgets::popup(
            frame,
            frame.area(),
            "New race",
            FIELDS.into_iter().enumerate().map(line).collect(),
        );
    }
}
