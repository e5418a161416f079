//! The lobby: the list of matches, the chat, and the keys to create or join a match.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Text},
    widgets::{Block, Borders, List},
};
use turnpike::protocol::{
    Match, MatchStatus,
    form::{self, FormChoices},
    http::{Account, GameInfo},
    socket,
    world::Event,
};

use super::{
    Action, Destination, Request,
    chat::{Chat, REPORTED},
    form::Form,
    games,
    keys::{self, Key},
    rankings,
    widgets::{self, Typed, Typing},
};
use crate::text;

#[derive(Default)]
pub(super) struct Lobby {
    account: Option<Account>,
    server: String,
    /// `None` until the first list arrives.
    matches: Option<Vec<Match>>,
    /// `None` until the server's list of games arrives.
    games: Option<Vec<GameInfo>>,
    selected: usize,
    chat: Chat,
    /// A line of chat that the server has not accepted, to be offered again.
    unsent_chat: String,
    /// How many are online, and the next event.
    pub(super) online_and_event: Option<(u32, Option<Event>)>,
    dialog: Option<Dialog>,
    error: Option<String>,
    unreachable: Option<String>,
}

enum Dialog {
    New(Form),
    Code(Typing),
    Say(Typing),
    /// Choosing a game to queue for, with the index of the selected one.
    Queue(usize),
    Help,
}

impl Lobby {
    pub(super) fn new(account: Account, server: &str) -> Self {
        Self { account: Some(account), server: server.into(), ..Self::default() }
    }

    pub(super) fn set_matches(&mut self, listed: Result<Vec<Match>, String>) {
        // An error from while the server was down is out of date once it answers.
        self.error.take_if(|_| self.unreachable.is_some() && listed.is_ok());
        self.unreachable = listed.as_ref().err().cloned();
        let Ok(matches) = listed else { return };
        // The cursor stays on its match while the list moves under it.
        let chosen = self.chosen().map(|info| info.id);
        self.selected = matches.iter().position(|info| Some(info.id) == chosen).unwrap_or(0);
        self.matches = Some(matches);
    }

    pub(super) fn set_games(&mut self, games: Vec<GameInfo>) -> Option<Action> {
        self.games = Some(games).filter(|games| !games.is_empty());
        matches!(self.dialog, Some(Dialog::New(_))).then(|| self.open_form())?
    }

    fn open_form(&mut self) -> Option<Action> {
        let mut form = Form::new(self.games.clone().unwrap_or_default());
        let narrowing = form.narrow();
        self.dialog = Some(Dialog::New(form));
        narrowing
    }

    pub(super) fn form_narrowed(
        &mut self,
        game: &str,
        chosen: &FormChoices,
        fields: form::Form,
    ) -> Option<Action> {
        let Some(Dialog::New(form)) = &mut self.dialog else { return None };
        form.narrowed(game, chosen, fields);
        form.narrow()
    }

    pub(super) fn chat_sent(&mut self, lines: Vec<socket::Chat>) {
        self.unsent_chat.clear();
        self.merge_chat(lines);
    }

    pub(super) fn report_sent(&mut self) {
        self.unsent_chat.clear();
        self.show_error(REPORTED.into());
    }

    pub(super) fn merge_chat(&mut self, lines: Vec<socket::Chat>) {
        self.chat = Chat::default();
        lines.into_iter().for_each(|message| self.chat.insert(message, Duration::ZERO));
    }

    fn names(&self) -> Vec<String> {
        self.games.iter().flatten().map(|game| game.name.clone()).collect()
    }

    fn has(&self, game: &str) -> bool {
        self.games.as_ref().is_none_or(|games| games.iter().any(|each| each.name == game))
    }

    pub(super) fn show_error(&mut self, error: String) {
        self.error = Some(error);
    }

    fn chosen(&self) -> Option<&Match> {
        self.matches.as_ref()?.get(self.selected)
    }

    /// What Enter does on the chosen match.
    fn enter_action(&self) -> Option<(&'static str, Destination)> {
        let info = self.chosen()?;
        let seated =
            self.account.as_ref().is_some_and(|account| info.seat_of(account.id).is_some());
        Some(match (info.status, seated) {
            (MatchStatus::Over, true) => ("result", Destination::Result(info.id)),
            (MatchStatus::Over, _) => ("replay", Destination::Replay(info.id)),
            (_, true) => ("return", Destination::Join(info.code.clone())),
            (MatchStatus::Open, false) => ("join", Destination::Join(info.code.clone())),
            (MatchStatus::Running, false) => ("watch", Destination::Watch(info.id)),
        })
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.error = None;
        let go = |destination: Option<Destination>| destination.map(Action::Go);
        match (&mut self.dialog, key.code) {
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Char('n')) => return self.open_form(),
            (None, code) => return go(self.browse(code)),
            (Some(Dialog::Help), _) | (Some(Dialog::New(_) | Dialog::Queue(_)), KeyCode::Esc) => {
                self.dialog = None;
            }
            (&mut Some(Dialog::Queue(chosen)), KeyCode::Enter) => {
                self.dialog = None;
                return go(self.names().into_iter().nth(chosen).map(Destination::Queue));
            }
            (&mut Some(Dialog::Queue(chosen)), code) => {
                self.dialog = Some(Dialog::Queue(widgets::step(chosen, code, self.names().len())));
            }
            // It stays open, so that a refusal loses no choices.
            (Some(Dialog::New(form)), KeyCode::Enter) => {
                return go(form.request().map(Destination::Create));
            }
            (Some(Dialog::New(form)), code) => {
                form.press(code);
                return form.narrow();
            }
            (Some(Dialog::Say(typing) | Dialog::Code(typing)), _) => match typing.press(key) {
                Typed::More => {}
                Typed::Cancelled => self.dialog = None,
                Typed::Entered(text) => {
                    return match self.dialog.take() {
                        Some(Dialog::Code(_)) => Some(Action::Go(Destination::Join(text))),
                        _ => {
                            self.unsent_chat.clone_from(&text);
                            self.chat.command(&text, None).or(Some(Action::Run(Request::Say(text))))
                        }
                    };
                }
            },
        }
        None
    }

    fn browse(&mut self, key: KeyCode) -> Option<Destination> {
        let last = self.matches.as_ref().map_or(0, |matches| matches.len().saturating_sub(1));
        match key {
            KeyCode::Enter => return self.enter_action().map(|(_, destination)| destination),
            KeyCode::Char('w') => return self.chosen().map(|info| Destination::Watch(info.id)),
            KeyCode::Char('p') => return Some(Destination::QuickMatch),
            KeyCode::Char('e') => return Some(Destination::Rankings(rankings::EVENTS)),
            KeyCode::Char('r') => return Some(Destination::Rankings(rankings::RATINGS)),
            KeyCode::Char('o') => return Some(Destination::Rankings(rankings::ONLINE)),
            KeyCode::Char('f') => self.dialog = Some(Dialog::Queue(0)),
            KeyCode::Char('t') => {
                self.dialog =
                    Some(Dialog::Say(Typing::starting_with(&std::mem::take(&mut self.unsent_chat))))
            }
            KeyCode::Char('j') => self.dialog = Some(Dialog::Code(Typing::default())),
            KeyCode::Char('?') => self.dialog = Some(Dialog::Help),
            KeyCode::Up => self.selected = self.selected.saturating_sub(1),
            KeyCode::Down => self.selected = (self.selected + 1).min(last),
            KeyCode::Char(letter) => {
                let home = self.homes().find(|(_, (key, _))| key.starts_with(letter));
                return home.map(|(game, _)| Destination::Home(game.into()));
            }
            _ => {}
        }
        None
    }

    /// The games whose homes have a screen, with their keys.
    fn homes(&self) -> impl Iterator<Item = (&'static str, Key)> {
        let served = games::NAMES.into_iter().filter(|game| self.has(game));
        served.filter_map(|game| Some((game, games::find(game).home_key()?)))
    }

    fn keys(&self) -> Vec<Key> {
        match &self.dialog {
            Some(Dialog::New(_)) => return Form::KEYS.into(),
            Some(Dialog::Code(_)) => return vec![("Enter", "join"), ("Esc", "cancel")],
            Some(Dialog::Say(_)) => return Typing::KEYS.into(),
            Some(Dialog::Queue(_)) => {
                return vec![("↑↓", "choose"), ("Enter", "look"), ("Esc", "cancel")];
            }
            _ => {}
        }
        let mut keys = vec![("p", "quick play"), ("f", "find rivals"), ("n", "new")];
        keys.extend(self.enter_action().map(|(label, _)| ("Enter", label)));
        keys.push(("r", "ranks"));
        keys.extend(self.homes().map(|(_, key)| key));
        keys.extend([("j", "code"), ("e", "events"), ("t", "chat"), ("o", "online")]);
        if self.chosen().is_some() {
            keys.extend([("w", "watch"), ("↑↓", "choose")]);
        }
        keys.push(("q", "quit"));
        keys
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let rows = [1, 2, 0, frame.area().height / 4 + 1, 1, 1]
            .map(|rows| if rows == 0 { Constraint::Fill(1) } else { Constraint::Length(rows) });
        let [title, heading, list, chat, status, bar] = Layout::vertical(rows).areas(frame.area());
        let name = self.account.as_ref().map_or("", |account| &account.name);
        widgets::title_bar(frame, title, &format!("Turnpike · {}", self.server), name);

        match self.matches.as_deref() {
            None => frame.render_widget("\n   Asking the server for its matches…", heading),
            Some([]) => {
                let hint = "\n   No matches yet. Press p to play at once, or n to make one.";
                frame.render_widget(hint, heading);
            }
            Some(matches) => {
                let columns = format!("\n   {}", text::match_heading());
                frame.render_widget(Text::from(columns).bold(), heading);
                let rows = matches.iter().map(|info| text::match_row(info, self.account.as_ref()));
                widgets::list(frame, list, List::new(rows), self.selected);
            }
        }
        self.draw_chat(frame, chat);
        if let Some(error) = self.error.as_ref().or(self.unreachable.as_ref()) {
            frame.render_widget(Line::from(format!(" {error}")).red().bold(), status);
        }
        keys::draw_bar(frame, bar, &self.keys());
        match &self.dialog {
            Some(Dialog::New(form)) => form.draw(frame),
            Some(Dialog::Code(typing)) => typing.draw(frame, status, "Code or link"),
            Some(Dialog::Say(typing)) => typing.draw(frame, status, "Say"),
            Some(Dialog::Queue(chosen)) => {
                let games = Vec::from_iter(self.games.iter().flatten().map(|game| &*game.name));
                widgets::menu(frame, frame.area(), "Find a match of", &games, *chosen);
            }
            Some(Dialog::Help) => keys::draw_help(frame, &self.keys()),
            None => {}
        }
    }

    fn draw_chat(&self, frame: &mut Frame, area: Rect) {
        let Some((online, next)) = &self.online_and_event else { return };
        let keys = [" t".bold(), " chat ".into(), " o".bold(), format!(" {online} online ").into()];
        let mut block = Block::new().borders(Borders::TOP).title(Line::from_iter(keys));
        if let Some(event) = next {
            let start = format!(" {} in {} ", event.name, text::time_until(event.starts_ms));
            block = block.title(Line::from(vec![" e".bold(), start.into()]).right_aligned());
        }
        frame.render_widget(&block, area);
        self.chat.draw(frame, block.inner(area), Duration::ZERO, "");
    }
}
