//! The town of `dungeon`: the gate, the party, the tavern, the workshop, the farm and the journal.

mod gate;
mod pages;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin},
    style::{Styled, Stylize},
    text::Line,
    widgets::{List, Paragraph, Tabs, Wrap},
};
use turnpike::protocol::{Json, Malformed, MatchId, http::NewMatch};
use turnpike_dungeon_types::{Deed, Town, words::goods};

use self::{
    gate::{Plan, Setting},
    pages::{Page, Row},
};
use crate::text::{fit, printable};
use crate::tui::{
    Action, Destination,
    games::GamePage,
    keys::{self, Key},
    widgets,
};

pub(super) struct TownScreen {
    town: Town,
    plan: Plan,
    page: usize,
    /// An index among the selectable rows.
    selected: usize,
    dialog: Option<RowAction>,
    /// The message to show if the pending deed succeeds.
    success_message: String,
    status: Line<'static>,
}

/// What a key does on a row.
#[derive(Clone)]
enum RowAction {
    /// A deed, and the message to show if it succeeds.
    Do(Deed, String),
    SetOut(NewMatch),
    Return(MatchId),
    Change(Setting),
    Confirm(String, Box<RowAction>),
    /// A title, the choices, and the chosen one.
    Pick(String, Vec<(String, RowAction)>, usize),
    Refuse(String),
}

impl RowAction {
    fn if_confirmed(self, question: String) -> Self {
        Self::Confirm(question, Box::new(self))
    }
}

/// The town as plain text.
pub(crate) fn describe(town: &Town) -> impl Iterator<Item = String> {
    let mut lines = vec![format!("You have {}.", goods(town.purse))];
    for page in Page::ALL {
        lines.extend([String::new(), format!("{page:?}")]);
        lines.extend(page.rows(town, None).iter().map(|row| printable(&format!("  {}", row.line))));
    }
    lines.into_iter()
}

impl TownScreen {
    pub(super) fn new(town: Town) -> Self {
        let mut screen = Self {
            plan: Plan::as_last_time(&town),
            town,
            page: 0,
            selected: 0,
            dialog: None,
            success_message: String::new(),
            status: Line::default(),
        };
        screen.open_page(0);
        screen
    }

    fn rows(&self) -> Vec<Row> {
        Page::ALL[self.page].rows(&self.town, Some(&self.plan))
    }

    fn choices(&self) -> Vec<Row> {
        self.rows().into_iter().filter(Row::can_be_chosen).collect()
    }

    /// The gate page selects a trip in progress (listed first), or else the farthest open dungeon.
    fn open_page(&mut self, page: usize) {
        let is_away = self.town.adventurers.iter().any(|each| each.in_match.is_some());
        let farthest = self.town.dungeons.iter().rposition(|gate| gate.open);
        (self.page, self.selected) =
            (page, farthest.filter(|_| page == 0 && !is_away).unwrap_or(0));
    }

    fn perform(&mut self, action: RowAction) -> Option<Action> {
        match action {
            RowAction::Do(deed, success_message) => {
                self.success_message = success_message;
                return Some(Action::AtHome("dungeon", Json::of(&deed)));
            }
            RowAction::SetOut(request) => return Some(Action::Go(Destination::Create(request))),
            RowAction::Return(id) => return Some(Action::Go(Destination::Join(id.to_string()))),
            RowAction::Change(setting) => self.plan.change(setting),
            RowAction::Refuse(why) => self.show_error(why),
            RowAction::Confirm(..) | RowAction::Pick(..) => self.dialog = Some(action),
        }
        None
    }

    fn keys(&self, chosen: Option<&Row>) -> Vec<Key> {
        match &self.dialog {
            Some(RowAction::Pick(..)) => vec![("↑↓", "choose"), ("Enter", "pick"), ("Esc", "back")],
            Some(_) => vec![("y", "yes"), ("n", "no")],
            None => (chosen.iter().flat_map(|row| &row.actions).map(|(key, _)| *key))
                .chain([("←→", "page"), ("Esc", "lobby"), ("q", "quit")])
                .collect(),
        }
    }
}

impl GamePage for TownScreen {
    fn show_error(&mut self, error: String) {
        self.status = Line::from(error).red().bold();
    }

    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.status = Line::default();
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        match (self.dialog.take(), code) {
            (Some(RowAction::Confirm(_, action)), KeyCode::Char('y')) => {
                return self.perform(*action);
            }
            (Some(RowAction::Pick(_, choices, chosen)), KeyCode::Enter) => {
                return self.perform(choices.into_iter().nth(chosen)?.1);
            }
            (Some(RowAction::Pick(title, choices, chosen)), KeyCode::Up | KeyCode::Down) => {
                let chosen = widgets::step(chosen, code, choices.len());
                self.dialog = Some(RowAction::Pick(title, choices, chosen));
            }
            (Some(_), _) => {}
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Esc) => return Some(Action::Go(Destination::Lobby)),
            (None, KeyCode::Left | KeyCode::Right | KeyCode::Tab | KeyCode::BackTab) => {
                self.open_page(widgets::step(self.page, code, Page::ALL.len()));
            }
            (None, KeyCode::Up | KeyCode::Down) => {
                self.selected = widgets::step(self.selected, code, self.choices().len());
            }
            (None, code) => {
                let actions = self.choices().into_iter().nth(self.selected)?.actions;
                let name = code.to_string();
                return self.perform(actions.into_iter().find(|((key, _), _)| *key == name)?.1);
            }
        }
        None
    }

    fn draw(&self, frame: &mut Frame) {
        use Constraint::{Fill, Length};
        let [title, tabs, list, about, status, bar] =
            Layout::vertical([Length(1), Length(2), Fill(1), Length(3), Length(1), Length(1)])
                .areas(frame.area());
        let heading = format!("Town · reputation {}", self.town.reputation);
        widgets::title_bar(frame, title, &heading, &goods(self.town.purse));
        let labels = Page::ALL.map(|page| format!("{page:?}"));
        frame.render_widget(Tabs::new(labels).select(self.page), tabs);

        let rows = self.rows();
        let chosen =
            rows.iter().enumerate().filter(|(_, row)| row.can_be_chosen()).nth(self.selected);
        let lines = rows.iter().map(|row| {
            let style = row.line.spans.first().map(|span| span.style).unwrap_or_default();
            fit(&row.line.to_string(), usize::from(list.width) - 3)
                .set_style(row.line.style.patch(style))
        });
        let lines = widgets::with_cursor(List::new(lines), "› ").scroll_padding(2);
        let top = widgets::scrolled(frame, list, lines, chosen.map(|(index, _)| index));
        widgets::mark_more(frame, list, top, rows.len());
        let chosen = chosen.map(|(_, row)| row);
        let message =
            Paragraph::new(chosen.map_or("", |row| &row.about)).wrap(Wrap { trim: true }).italic();
        frame.render_widget(message, about.inner(Margin::new(2, 0)));
        frame.render_widget(&self.status, status.inner(Margin::new(2, 0)));
        keys::draw_bar(frame, bar, &self.keys(chosen));
        match &self.dialog {
            Some(RowAction::Confirm(question, _)) => {
                widgets::confirmation(frame, list, "Town", question);
            }
            Some(RowAction::Pick(title, choices, chosen)) => {
                let labels = Vec::from_iter(choices.iter().map(|(label, _)| label.as_str()));
                widgets::menu(frame, list, title, &labels, *chosen);
            }
            _ => {}
        }
    }

    /// Wounds heal and crops ripen while the town is on screen.
    fn polled_home(&self) -> Option<&'static str> {
        Some("dungeon")
    }

    fn home_changed(&mut self, home: &Json, is_by_own_deed: bool) -> Result<(), Malformed> {
        self.town = home.read()?;
        self.selected = self.selected.min(self.choices().len().saturating_sub(1));
        if is_by_own_deed {
            self.status = self.success_message.clone().green().into();
        }
        Ok(())
    }
}
