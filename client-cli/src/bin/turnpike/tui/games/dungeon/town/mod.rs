//! The town of `dungeon`: the gate, the party, the tavern, the workshop, the farm and the journal.

mod gate;
mod pages;

use crate::tui::games::GamePage;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin},
    style::{Style, Styled, Stylize},
    text::Line,
    widgets::{List, ListState, Paragraph, Tabs, Wrap},
};
use turnpike::protocol::{Json, Malformed, MatchId, http::NewMatch};
use turnpike_dungeon_types::words::goods;
use turnpike_dungeon_types::{Deed, Town};

use self::{
    gate::{Plan, Setting},
    pages::{Page, Row},
};
use crate::text::{fit, printable};
use crate::tui::{
    Action, Destination,
    keys::{self, Key},
    widgets,
};

pub(super) struct TownScreen {
    town: Town,
    plan: Plan,
    page: usize,
    /// Among the rows that can be chosen.
    selected: usize,
    dialog: Option<Offer>,
    /// What to say when the deed that is under way is done.
    hoped: String,
    status: Line<'static>,
}

/// What a key leads to.
#[derive(Clone)]
enum Offer {
    /// With what to say afterwards.
    Do(Deed, String),
    SetOut(NewMatch),
    Return(MatchId),
    Change(Setting),
    Confirm(String, Box<Offer>),
    /// A title, the choices, and the chosen one.
    Pick(String, Vec<(String, Offer)>, usize),
    Refuse(String),
}

impl Offer {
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
            hoped: String::new(),
            status: Line::default(),
        };
        screen.turn_to(0);
        screen
    }

    pub(super) fn refresh(&mut self, town: Town) {
        self.town = town;
        self.selected = self.selected.min(self.choices().len().saturating_sub(1));
    }

    /// Takes the town as a deed has left it.
    pub(super) fn done(&mut self, town: Town) {
        self.status = self.hoped.clone().green().into();
        self.refresh(town);
    }

    fn rows(&self) -> Vec<Row> {
        Page::ALL[self.page].rows(&self.town, Some(&self.plan))
    }

    fn choices(&self) -> Vec<Row> {
        self.rows().into_iter().filter(Row::can_be_chosen).collect()
    }

    /// The gate opens on a trip that is going on, which it lists first, or else on the farthest dungeon.
    fn turn_to(&mut self, page: usize) {
        let is_away = self.town.adventurers.iter().any(|each| each.in_match.is_some());
        let farthest = self.town.dungeons.iter().rposition(|gate| gate.open);
        (self.page, self.selected) =
            (page, farthest.filter(|_| page == 0 && !is_away).unwrap_or(0));
    }

    fn take(&mut self, offer: Offer) -> Option<Action> {
        match offer {
            Offer::Do(deed, hoped) => {
                self.hoped = hoped;
                return Some(Action::AtHome("dungeon", Json::of(&deed)));
            }
            Offer::SetOut(request) => return Some(Action::Go(Destination::Create(request))),
            Offer::Return(id) => return Some(Action::Go(Destination::Join(id.to_string()))),
            Offer::Change(setting) => self.plan.change(setting),
            Offer::Refuse(why) => self.complain(why),
            Offer::Confirm(..) | Offer::Pick(..) => self.dialog = Some(offer),
        }
        None
    }

    fn keys(&self, chosen: Option<&Row>) -> Vec<Key> {
        match &self.dialog {
            Some(Offer::Pick(..)) => vec![("↑↓", "choose"), ("Enter", "pick"), ("Esc", "back")],
            Some(_) => vec![("y", "yes"), ("n", "no")],
            None => (chosen.iter().flat_map(|row| &row.offers).map(|(key, _)| *key))
                .chain([("←→", "page"), ("Esc", "lobby"), ("q", "quit")])
                .collect(),
        }
    }
}

impl GamePage for TownScreen {
    fn complain(&mut self, complaint: String) {
        self.status = Line::from(complaint).red().bold();
    }

    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.status = Line::default();
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        match (self.dialog.take(), code) {
            (Some(Offer::Confirm(_, offer)), KeyCode::Char('y')) => return self.take(*offer),
            (Some(Offer::Pick(_, choices, chosen)), KeyCode::Enter) => {
                return self.take(choices.into_iter().nth(chosen)?.1);
            }
            (Some(Offer::Pick(title, choices, chosen)), KeyCode::Up | KeyCode::Down) => {
                let chosen = widgets::step(chosen, code, choices.len());
                self.dialog = Some(Offer::Pick(title, choices, chosen));
            }
            (Some(_), _) => {}
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Esc) => return Some(Action::Go(Destination::Lobby)),
            (None, KeyCode::Left | KeyCode::Right | KeyCode::Tab | KeyCode::BackTab) => {
                self.turn_to(widgets::step(self.page, code, Page::ALL.len()));
            }
            (None, KeyCode::Up | KeyCode::Down) => {
                self.selected = widgets::step(self.selected, code, self.choices().len());
            }
            (None, code) => {
                let offers = self.choices().into_iter().nth(self.selected)?.offers;
                let name = code.to_string();
                return self.take(offers.into_iter().find(|((key, _), _)| *key == name)?.1);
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
        frame.render_widget(
            Tabs::new(Page::ALL.map(|page| format!("{page:?}"))).select(self.page),
            tabs,
        );

        let rows = self.rows();
        let chosen =
            rows.iter().enumerate().filter(|(_, row)| row.can_be_chosen()).nth(self.selected);
        let lines = rows.iter().map(|row| {
            let style = row.line.spans.first().map(|span| span.style).unwrap_or_default();
            fit(&row.line.to_string(), usize::from(list.width) - 3)
                .set_style(row.line.style.patch(style))
        });
        let lines = List::new(lines).highlight_symbol("› ").scroll_padding(2);
        let lines = lines.highlight_style(Style::new().bold());
        let mut state = ListState::default().with_selected(chosen.map(|(index, _)| index));
        frame.render_stateful_widget(lines, list, &mut state);
        widgets::mark_more(frame, list, state.offset(), rows.len());
        let chosen = chosen.map(|(_, row)| row);
        let told =
            Paragraph::new(chosen.map_or("", |row| &row.about)).wrap(Wrap { trim: true }).italic();
        frame.render_widget(told, about.inner(Margin::new(2, 0)));
        frame.render_widget(&self.status, status.inner(Margin::new(2, 0)));
        keys::draw_bar(frame, bar, &self.keys(chosen));
        match &self.dialog {
            Some(Offer::Confirm(question, _)) => {
                widgets::popup(frame, list, "Town", vec![format!("{question} (y/n)").into()]);
            }
            Some(Offer::Pick(title, choices, chosen)) => {
                let line = |(index, (label, _)): (_, &(String, _))| {
                    widgets::choice(label, index == *chosen)
                };
                widgets::popup(frame, list, title, choices.iter().enumerate().map(line).collect());
            }
            _ => {}
        }
    }

    /// Wounds heal and crops ripen while it is on show.
    fn polled_home(&self) -> Option<&'static str> {
        Some("dungeon")
    }

    fn home_changed(&mut self, home: &Json, is_by_own_deed: bool) -> Result<(), Malformed> {
        home.read().map(|town| if is_by_own_deed { self.done(town) } else { self.refresh(town) })
    }
}
