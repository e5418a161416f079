//! The server's matches, and the ways into one.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout},
    style::{Style, Stylize},
    text::Line,
    widgets::{List, ListState},
};
use turnpike::protocol::{
    Match, MatchStatus,
    http::{Account, GameInfo},
};

use super::{
    Action, Destination,
    form::Form,
    keys::{self, Key},
    widgets::{self, Typed, Typing},
};
use crate::{options, text};

#[derive(Default)]
pub(super) struct Lobby {
    account: Option<Account>,
    server: String,
    /// Absent until the first list has come.
    matches: Option<Vec<Match>>,
    /// Absent until the server has named them.
    games: Option<Vec<GameInfo>>,
    selected: usize,
    dialog: Option<Dialog>,
    complaint: Option<String>,
    unreachable: Option<String>,
}

enum Dialog {
    New(Form),
    Code(Typing),
    Help,
}

impl Lobby {
    pub(super) fn new(account: Account, server: &str) -> Self {
        Self { account: Some(account), server: server.into(), ..Self::default() }
    }

    pub(super) fn list(&mut self, listed: Result<Vec<Match>, String>) {
        self.unreachable = listed.as_ref().err().cloned();
        let Ok(matches) = listed else { return };
        // The cursor stays on its match while the list moves under it.
        let chosen = self.chosen().map(|info| info.id);
        self.selected = matches.iter().position(|info| Some(info.id) == chosen).unwrap_or(0);
        self.matches = Some(matches);
    }

    pub(super) fn offer(&mut self, games: Vec<GameInfo>) {
        self.games = Some(games).filter(|games| !games.is_empty());
    }

    fn has(&self, game: &str) -> bool {
        self.games.as_ref().is_none_or(|games| games.iter().any(|each| each.name == game))
    }

    pub(super) fn complain(&mut self, complaint: String) {
        self.complaint = Some(complaint);
    }

    fn chosen(&self) -> Option<&Match> {
        self.matches.as_ref()?.get(self.selected)
    }

    /// What Enter does on the chosen match.
    fn way_in(&self) -> Option<(&'static str, Destination)> {
        let info = self.chosen()?;
        let seated =
            self.account.as_ref().is_some_and(|account| info.seat_of(account.id).is_some());
        Some(match (info.status, seated) {
            (MatchStatus::Over, _) => ("replay", Destination::Replay(info.id)),
            (_, true) => ("return", Destination::Join(info.code.clone())),
            (MatchStatus::Open, false) => ("join", Destination::Join(info.code.clone())),
            (MatchStatus::Running, false) => ("watch", Destination::Watch(info.id)),
        })
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.complaint = None;
        let destination = match (self.dialog.take(), key.code) {
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, code) => self.browse(code),
            (Some(Dialog::Help), _) | (Some(Dialog::New(_)), KeyCode::Esc) => None,
            (Some(Dialog::New(form)), KeyCode::Enter) => Some(Destination::Create(form.request())),
            (Some(Dialog::New(mut form)), code) => {
                form.press(code);
                self.dialog = Some(Dialog::New(form));
                None
            }
            (Some(Dialog::Code(mut typing)), _) => match typing.press(key) {
                Typed::Entered(code) => Some(Destination::Join(code)),
                Typed::Cancelled => None,
                Typed::More => {
                    self.dialog = Some(Dialog::Code(typing));
                    None
                }
            },
        };
        destination.map(Action::Go)
    }

    fn browse(&mut self, key: KeyCode) -> Option<Destination> {
        let last = self.matches.as_ref().map_or(0, |matches| matches.len().saturating_sub(1));
        match key {
            KeyCode::Enter => return self.way_in().map(|(_, destination)| destination),
            KeyCode::Char('w') => return self.chosen().map(|info| Destination::Watch(info.id)),
            KeyCode::Char('p') => return Some(Destination::Create(options::quick_race())),
            KeyCode::Char('g') => return Some(Destination::Home("road")),
            KeyCode::Char('d') => return Some(Destination::Home("dungeon")),
            KeyCode::Char('n') => self.dialog = Some(Dialog::New(Form::new(self.games.clone()))),
            KeyCode::Char('j') => self.dialog = Some(Dialog::Code(Typing::default())),
            KeyCode::Char('?') => self.dialog = Some(Dialog::Help),
            KeyCode::Up => self.selected = self.selected.saturating_sub(1),
            KeyCode::Down => self.selected = (self.selected + 1).min(last),
            _ => {}
        }
        None
    }

    fn keys(&self) -> Vec<Key> {
        match &self.dialog {
            Some(Dialog::New(_)) => return Form::KEYS.into(),
            Some(Dialog::Code(_)) => return vec![("Enter", "join"), ("Esc", "cancel")],
            _ => {}
        }
        let mut keys = Vec::from_iter(self.has("road").then_some(("p", "race bots")));
        keys.push(("n", "new"));
        keys.extend(self.has("road").then_some(("g", "garage")));
        keys.extend(self.has("dungeon").then_some(("d", "town")));
        keys.push(("j", "code"));
        keys.extend(self.way_in().map(|(deed, _)| ("Enter", deed)));
        keys.extend(
            self.chosen().map(|_| [("w", "watch"), ("↑↓", "choose")]).into_iter().flatten(),
        );
        keys.push(("q", "quit"));
        keys
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let rows = [1, 2, 0, 1, 1]
            .map(|rows| if rows == 0 { Constraint::Fill(1) } else { Constraint::Length(rows) });
        let [title, heading, list, status, bar] = Layout::vertical(rows).areas(frame.area());
        let name = self.account.as_ref().map_or("", |account| &account.name);
        widgets::title_bar(frame, title, &format!("Turnpike · {}", self.server), name);

        match self.matches.as_deref() {
            None => frame.render_widget("\n   Asking the server for its matches…", heading),
            Some([]) if !self.has("road") => {
                frame.render_widget("\n   No matches yet. Press n to make one.", heading)
            }
            Some([]) => {
                frame.render_widget("\n   No matches yet. Press p to race against bots.", heading)
            }
            Some(matches) => {
                frame.render_widget(
                    ratatui::text::Text::from(format!("\n   {}", text::match_heading())).bold(),
                    heading,
                );
                let rows = matches.iter().map(|info| text::match_row(info, self.account.as_ref()));
                let rows =
                    List::new(rows).highlight_symbol(" › ").highlight_style(Style::new().bold());
                frame.render_stateful_widget(
                    rows,
                    list,
                    &mut ListState::default().with_selected(Some(self.selected)),
                );
            }
        }
        if let Some(complaint) = self.complaint.as_ref().or(self.unreachable.as_ref()) {
            frame.render_widget(Line::from(format!(" {complaint}")).red().bold(), status);
        }
        keys::draw_bar(frame, bar, &self.keys());
        match &self.dialog {
            Some(Dialog::New(form)) => form.draw(frame),
            Some(Dialog::Code(typing)) => typing.draw(frame, status, "Code or link"),
            Some(Dialog::Help) => keys::draw_help(frame, &self.keys()),
            None => {}
        }
    }
}
