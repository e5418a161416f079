//! The lobby's form for a new match. The server supplies the fields and their values.

use crossterm::event::KeyCode;
use ratatui::{Frame, style::Stylize, text::Line};
use serde_json::{Map, Value};
use turnpike::protocol::{
    Json,
    form::{self, Field, FormChoices},
    http::{GameInfo, NewMatch},
};

use super::{Action, Request, keys::Key, widgets};
use crate::text::fit;

pub(super) struct Form {
    /// Empty until the server's list of games arrives.
    games: Vec<GameInfo>,
    game: usize,
    /// Row 0 is the game.
    row: usize,
    /// The values that the player has changed, by field key.
    chosen: Map<String, Value>,
    /// The choices that the server was last asked about. Its answer replaces the game's form.
    asked: Option<(usize, FormChoices)>,
}

impl Form {
    pub(super) const KEYS: [Key; 4] =
        [("↑↓", "choose"), ("←→", "change"), ("Enter", "create"), ("Esc", "cancel")];

    pub(super) fn new(games: Vec<GameInfo>) -> Self {
        Self { games, game: 0, row: 0, chosen: Map::new(), asked: None }
    }

    /// Asks the server which values it would accept, if the choices have changed.
    pub(super) fn narrow(&mut self) -> Option<Action> {
        let request = self.request()?;
        let players = request.seats - request.bots.unwrap_or(0);
        let options = request.options?.read().ok()?;
        let chosen = FormChoices { options, players: players.try_into().ok() };
        let before = self.asked.replace((self.game, chosen.clone()));
        (before != self.asked).then_some(Action::Run(Request::NarrowForm(request.game, chosen)))
    }

    pub(super) fn narrowed(&mut self, game: &str, chosen: &FormChoices, form: form::Form) {
        if let Some((index, asked)) = &self.asked
            && (&*self.games[*index].name, asked) == (game, chosen)
        {
            self.games[*index].form = form;
        }
    }

    /// The fields that apply, each with the index of its value.
    fn rows(&self) -> Vec<(&Field, usize)> {
        let Some(GameInfo { form, .. }) = self.games.get(self.game) else { return Vec::new() };
        let (mut rows, mut values) = (Vec::new(), Map::new());
        for field in form.options.iter().chain(&form.settings) {
            let chosen = self.chosen.get(&field.key);
            let index = field.values.iter().position(|each| Some(&each.value) == chosen);
            let index = index.unwrap_or(field.default);
            if let Some(picked) = field.values.get(index).filter(|_| field.applies(&values)) {
                values.insert(field.key.clone(), picked.value.clone());
                rows.push((field, index));
            }
        }
        rows
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        let rows = self.rows();
        match (key, self.row.checked_sub(1).and_then(|row| rows.get(row))) {
            _ if rows.is_empty() => {}
            (KeyCode::Up | KeyCode::BackTab | KeyCode::Down | KeyCode::Tab, _) => {
                self.row = widgets::step(self.row, key, rows.len() + 1)
            }
            (KeyCode::Left | KeyCode::Right, Some(&(field, index))) => {
                let next = &field.values[widgets::step(index, key, field.values.len())];
                let (key, value) = (field.key.clone(), next.value.clone());
                self.chosen.insert(key, value);
            }
            (KeyCode::Left | KeyCode::Right, None) => {
                (self.game, self.chosen) =
                    (widgets::step(self.game, key, self.games.len()), Map::new());
            }
            _ => {}
        }
    }

    pub(super) fn request(&self) -> Option<NewMatch> {
        let game = self.games.get(self.game)?;
        let (mut options, mut settings) = (Map::new(), Map::new());
        for (field, index) in self.rows() {
            let value = Some(field.values[index].value.clone()).filter(|value| !value.is_null());
            let part =
                if game.form.settings.contains(field) { &mut settings } else { &mut options };
            part.extend(value.map(|value| (field.key.clone(), value)));
        }
        let number = |key| settings.get(key).and_then(Value::as_u64);
        let [players, bots] = ["players", "bots"].map(|key| number(key).unwrap_or(0) as u32);
        let request = NewMatch::builder().game(&game.name).seats(players + bots).bots(bots);
        let request = request.maybe_private(settings.get("private").and_then(Value::as_bool));
        Some(request.maybe_turn_ms(number("turn_ms")).options(Json::of(&options)).build())
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let Some(game) = self.games.get(self.game) else {
            let lines = vec!["Asking the server for its games…".into()];
            return widgets::popup(frame, frame.area(), "One moment", lines);
        };
        let rows = self.rows();
        let rows =
            rows.into_iter().map(|(field, index)| (&*field.label, &field.values[index].label));
        let line = |(row, (label, value))| match (row == self.row, fit(label, 16)) {
            (true, label) => Line::from(format!("{label} ‹ {value:^16} ›")).bold(),
            (false, label) => Line::from(format!("{label}   {value:^16}")),
        };
        let lines = [("Game", &game.name)].into_iter().chain(rows).enumerate().map(line);
        widgets::popup(frame, frame.area(), "New match", lines.collect());
    }
}
