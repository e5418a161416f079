//! The server's tables, a tab for each: events, ratings, the season, records, history and company.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout},
    style::{Style, Stylize},
    text::{Line, Text},
    widgets::{List, Tabs},
};

use super::{
    Action, Destination, Request,
    keys::{self, Key},
    widgets,
};
use crate::tables::{Sheet, Subject, Topic};

const TABS: [&str; 7] = ["Events", "Ratings", "Season", "Records", "History", "Online", "Muted"];
pub(super) const EVENTS: usize = 0;
pub(super) const RATINGS: usize = 1;
const HISTORY: usize = 4;
pub(super) const ONLINE: usize = 5;

pub(crate) struct Rankings {
    tab: usize,
    /// The one on show is first.
    games: Vec<String>,
    /// Whose history, if not the reader's.
    player: Option<String>,
    sheet: Option<Sheet>,
    selected: usize,
    notice: Line<'static>,
}

impl Rankings {
    pub(super) fn new(tab: usize, games: Vec<String>) -> Self {
        Self { tab, games, player: None, sheet: None, selected: 0, notice: Line::default() }
    }

    pub(super) fn topic(&self) -> Topic {
        let game = self.games.first().cloned().unwrap_or_default();
        match self.tab {
            EVENTS => Topic::Events,
            RATINGS => Topic::Leaderboard(game),
            2 => Topic::League(game, None),
            3 => Topic::Records(game),
            HISTORY => Topic::History(self.player.clone()),
            ONLINE => Topic::Online,
            _ => Topic::Muted,
        }
    }

    pub(super) fn show(&mut self, sheet: Sheet) {
        self.selected = self.selected.min(sheet.rows.len().saturating_sub(1));
        self.sheet = Some(sheet);
    }

    pub(super) fn complain(&mut self, complaint: String) {
        self.notice = Line::from(format!(" {complaint}")).red().bold();
    }

    fn chosen(&self) -> &Subject {
        self.sheet
            .as_ref()
            .and_then(|sheet| sheet.rows.get(self.selected))
            .map_or(&Subject::None, |(_, subject)| subject)
    }

    fn is_of_a_game(&self) -> bool {
        (RATINGS..HISTORY).contains(&self.tab) && self.games.len() > 1
    }

    fn turn_to(&mut self, tab: usize, player: Option<String>) -> Action {
        (self.tab, self.player, self.sheet, self.selected) = (tab, player, None, 0);
        Action::Refresh
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.notice = Line::default();
        Some(match (key.code, self.chosen()) {
            (KeyCode::Char('q'), _) => Action::Quit,
            (KeyCode::Esc, _) => Action::Go(Destination::Lobby),
            (KeyCode::Left | KeyCode::Right | KeyCode::Tab | KeyCode::BackTab, _) => {
                self.turn_to(widgets::step(self.tab, key.code, TABS.len()), None)
            }
            (KeyCode::Char('g'), _) if self.is_of_a_game() => {
                self.games.rotate_left(1);
                self.turn_to(self.tab, None)
            }
            (KeyCode::Enter, Subject::Event(name)) => Action::Go(Destination::Event(name.clone())),
            (KeyCode::Enter, Subject::Match(id)) => Action::Go(Destination::Replay(*id)),
            (KeyCode::Enter, Subject::Player(name)) => self.turn_to(HISTORY, Some(name.clone())),
            (KeyCode::Enter, Subject::Muted(player)) => {
                Action::Run(Request::Unmute(player.account))
            }
            (KeyCode::Char('m'), Subject::Player(name)) => {
                let mute = Action::Run(Request::Mute(name.clone(), None));
                self.notice = format!(" {name} is muted.").into();
                mute
            }
            (KeyCode::Up | KeyCode::Down, _) => {
                self.selected =
                    widgets::step(self.selected, key.code, self.sheet.as_ref()?.rows.len());
                return None;
            }
            _ => return None,
        })
    }

    fn keys(&self) -> Vec<Key> {
        let mut keys = vec![("←→", "tab")];
        keys.extend(match self.chosen() {
            Subject::None => &[][..],
            Subject::Event(_) => &[("Enter", "enter")],
            Subject::Match(_) => &[("Enter", "replay")],
            Subject::Player(_) => &[("Enter", "history"), ("m", "mute")],
            Subject::Muted(_) => &[("Enter", "unmute")],
        });
        keys.extend(self.is_of_a_game().then_some(("g", "game")));
        keys.extend([("Esc", "lobby"), ("q", "quit")]);
        keys
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let [tabs, body, status, bar] = widgets::rows(frame.area());
        let labels = Tabs::new(TABS).select(self.tab).divider("").padding(" ", " ").reversed();
        frame.render_widget(labels.highlight_style(Style::new().not_reversed().bold()), tabs);
        let [head, list] =
            Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]).areas(body);
        if let Some(sheet) = &self.sheet {
            let [title, heading] = [0, 1].map(|line| format!("   {}", sheet.lines()[line]));
            frame.render_widget(Text::from(format!("\n{title}\n\n{heading}")).bold(), head);
            let rows = sheet.rows.iter().map(|(row, _)| row.as_str());
            widgets::list(frame, list, List::new(rows), self.selected);
        }
        frame.render_widget(&self.notice, status);
        keys::draw_bar(frame, bar, &self.keys());
    }
}
