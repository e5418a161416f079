//! The rankings screen: a tab each for events, ratings, season, records, history, online and muted.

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
use crate::tables::{RowTarget, Table, TableKind};

const TABS: [&str; 7] = ["Events", "Ratings", "Season", "Records", "History", "Online", "Muted"];
pub(super) const EVENTS: usize = 0;
pub(super) const RATINGS: usize = 1;
const SEASON: usize = 2;
const HISTORY: usize = 4;
pub(super) const ONLINE: usize = 5;

pub(crate) struct Rankings {
    tab: usize,
    /// The game being shown is first.
    games: Vec<String>,
    /// Whose history to show, if not the viewer's.
    player: Option<String>,
    /// The league to show, if not the season.
    league: Option<String>,
    of_bots: bool,
    table: Option<Table>,
    selected: usize,
    notice: Line<'static>,
}

impl Rankings {
    pub(super) fn new(tab: usize, games: Vec<String>) -> Self {
        Self {
            tab,
            games,
            player: None,
            league: None,
            of_bots: false,
            table: None,
            selected: 0,
            notice: Line::default(),
        }
    }

    pub(super) fn table_kind(&self) -> TableKind {
        let game = self.games.first().cloned().unwrap_or_default();
        let bots = self.of_bots;
        match self.tab {
            EVENTS => TableKind::Events,
            RATINGS => TableKind::Leaderboard { game, bots },
            SEASON => TableKind::League { game, bots, season: None, league: self.league.clone() },
            3 => TableKind::Records { game, bots },
            HISTORY => TableKind::History(self.player.clone()),
            ONLINE => TableKind::Online,
            _ => TableKind::Muted,
        }
    }

    pub(super) fn show(&mut self, table: Table) {
        self.selected = self.selected.min(table.rows.len().saturating_sub(1));
        self.table = Some(table);
    }

    pub(super) fn show_error(&mut self, error: String) {
        self.notice = Line::from(format!(" {error}")).red().bold();
    }

    fn chosen(&self) -> &RowTarget {
        let row = self.table.as_ref().and_then(|table| table.rows.get(self.selected));
        row.map_or(&RowTarget::None, |(_, target)| target)
    }

    fn is_of_a_game(&self) -> bool {
        (RATINGS..HISTORY).contains(&self.tab)
    }

    fn can_switch_game(&self) -> bool {
        self.is_of_a_game() && self.games.len() > 1
    }

    fn leagues(&self) -> &[String] {
        self.table.as_ref().map_or(&[], |table| &table.leagues)
    }

    fn open_tab(&mut self, tab: usize, player: Option<String>) -> Action {
        (self.tab, self.player, self.table, self.selected) = (tab, player, None, 0);
        Action::Refresh
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.notice = Line::default();
        Some(match (key.code, self.chosen()) {
            (KeyCode::Char('q'), _) => Action::Quit,
            (KeyCode::Esc, _) => Action::Go(Destination::Lobby),
            (KeyCode::Left | KeyCode::Right | KeyCode::Tab | KeyCode::BackTab, _) => {
                self.open_tab(widgets::step(self.tab, key.code, TABS.len()), None)
            }
            (KeyCode::Char('g'), _) if self.can_switch_game() => {
                self.games.rotate_left(1);
                self.league = None;
                self.open_tab(self.tab, None)
            }
            (KeyCode::Char('b'), _) if self.is_of_a_game() => {
                self.of_bots = !self.of_bots;
                self.open_tab(self.tab, None)
            }
            (KeyCode::Char('l'), _) if !self.leagues().is_empty() => {
                let shown = self.leagues().iter().position(|it| Some(it) == self.league.as_ref());
                self.league = self.leagues().get(shown.map_or(0, |at| at + 1)).cloned();
                self.open_tab(self.tab, None)
            }
            (KeyCode::Enter, RowTarget::Event(name)) => {
                Action::Go(Destination::Event(name.clone()))
            }
            (KeyCode::Enter, RowTarget::Match(id)) => Action::Go(Destination::Replay(*id)),
            (KeyCode::Enter, RowTarget::Player(name)) => self.open_tab(HISTORY, Some(name.clone())),
            (KeyCode::Enter, RowTarget::Muted(player)) => {
                Action::Run(Request::Unmute(player.account))
            }
            (KeyCode::Char('m'), RowTarget::Player(name)) => {
                let mute = Action::Run(Request::Mute(name.clone(), None));
                self.notice = format!(" {name} is muted.").into();
                mute
            }
            (KeyCode::Up | KeyCode::Down, _) => {
                self.selected =
                    widgets::step(self.selected, key.code, self.table.as_ref()?.rows.len());
                return None;
            }
            _ => return None,
        })
    }

    fn keys(&self) -> Vec<Key> {
        let mut keys = vec![("←→", "tab")];
        keys.extend(match self.chosen() {
            RowTarget::None => &[][..],
            RowTarget::Event(_) => &[("Enter", "enter")],
            RowTarget::Match(_) => &[("Enter", "replay")],
            RowTarget::Player(_) => &[("Enter", "history"), ("m", "mute")],
            RowTarget::Muted(_) => &[("Enter", "unmute")],
        });
        keys.extend(self.can_switch_game().then_some(("g", "game")));
        keys.extend((!self.leagues().is_empty()).then_some(("l", "league")));
        keys.extend(
            self.is_of_a_game().then_some(("b", if self.of_bots { "people" } else { "bots" })),
        );
        keys.extend([("Esc", "lobby"), ("q", "quit")]);
        keys
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let [tabs, body, status, bar] = widgets::rows(frame.area());
        let labels = Tabs::new(TABS).select(self.tab).divider("").padding(" ", " ").reversed();
        frame.render_widget(labels.highlight_style(Style::new().not_reversed().bold()), tabs);
        let [head, list] =
            Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]).areas(body);
        if let Some(table) = &self.table {
            let [title, heading] = [0, 1].map(|line| format!("   {}", table.lines()[line]));
            frame.render_widget(Text::from(format!("\n{title}\n\n{heading}")).bold(), head);
            let rows = table.rows.iter().map(|(row, _)| row.as_str());
            widgets::list(frame, list, List::new(rows), self.selected);
        }
        frame.render_widget(&self.notice, status);
        keys::draw_bar(frame, bar, &self.keys());
    }
}
