//! The gang at home, in tabs: its town, the map, the garage, the market and the crew.

mod crew;
mod garage;
mod rows;
mod town;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Stylize,
    text::Line,
    widgets::{List, Paragraph, Tabs, Wrap},
};
use turnpike::protocol::{Json, Malformed, Match, words::title};
use turnpike_road_types::{Gang, Offer, words::dollars};

use self::rows::{Effect, Row};
use crate::text::printable;
use crate::tui::{
    Action, Destination,
    games::GamePage,
    keys::{self, Key},
    widgets,
};

const TABS: [&str; 5] = ["Town", "Map", "Garage", "Market", "Crew"];
const TOWN_TAB: usize = 0;
const MAP_TAB: usize = 1;
/// The width of the list of towns beside the map.
const PLACES_WIDTH: u16 = 26;
const DETAILS_ROWS: u16 = 4;

pub(super) struct Home {
    gang: Gang,
    open_matches: Vec<Match>,
    tab: usize,
    /// For each tab, an index among its selectable rows.
    selected: [usize; TABS.len()],
    /// The selection in the list that the selected row has opened with this key, if one is open.
    inner: Option<(KeyCode, usize)>,
    question: Option<Offer>,
    /// The result of the last deed.
    status: Line<'static>,
}

/// Every tab as plain text.
pub(super) fn describe(gang: Gang) -> Vec<String> {
    let first = format!("You have {}, and are in {}.", dollars(gang.money), title(&gang.town));
    let home = Home::new(gang);
    let lines = (0..TABS.len())
        .flat_map(|tab| home.rows_of(tab))
        .map(|row| printable(&row.line.to_string()));
    [first].into_iter().chain(lines).collect()
}

fn nth_selectable(rows: Vec<Row>, nth: usize) -> Option<Row> {
    rows.into_iter().filter(Row::is_selectable).nth(nth)
}

impl Home {
    pub(super) fn new(gang: Gang) -> Self {
        let (open_matches, selected, status) = Default::default();
        Self { gang, open_matches, tab: TOWN_TAB, selected, inner: None, question: None, status }
    }

    fn rows_of(&self, tab: usize) -> Vec<Row> {
        match tab {
            TOWN_TAB => town::town(&self.gang, &self.open_matches),
            MAP_TAB => town::places(&self.gang),
            2 => garage::rows(&self.gang),
            3 => town::market(&self.gang),
            _ => crew::rows(&self.gang),
        }
    }

    /// The list on the screen, its title if a row has opened it, and the selection in it.
    fn shown(&self) -> (Vec<Row>, Option<String>, usize) {
        let outer = self.selected[self.tab];
        let opened = self.inner.and_then(|(code, inner)| {
            let commands = nth_selectable(self.rows_of(self.tab), outer)?.commands;
            match commands.into_iter().find(|command| command.code == code)?.effect {
                Effect::Open(title, rows) => Some((rows, Some(title), inner)),
                _ => None,
            }
        });
        let (rows, title, selected) =
            opened.unwrap_or_else(|| (self.rows_of(self.tab), None, outer));
        let last = rows.iter().filter(|row| row.is_selectable()).count().saturating_sub(1);
        (rows, title, selected.min(last))
    }

    fn select(&mut self, nth: usize) {
        *self.inner.as_mut().map_or(&mut self.selected[self.tab], |(_, inner)| inner) = nth;
    }

    fn keys(&self) -> Vec<Key> {
        if self.question.is_some() {
            return vec![("y", "yes"), ("n", "no")];
        }
        let (rows, title, selected) = self.shown();
        let commands = nth_selectable(rows, selected).into_iter().flat_map(|row| row.commands);
        let rest: &[Key] = match title {
            Some(_) => &[("Esc", "back")],
            None => &[("←→", "tab"), ("Esc", "lobby"), ("q", "quit")],
        };
        [("↑↓", "choose")]
            .into_iter()
            .chain(commands.map(|it| it.key))
            .chain(rest.iter().copied())
            .collect()
    }

    fn run(&mut self, code: KeyCode) -> Option<Action> {
        let (rows, _, selected) = self.shown();
        self.select(selected);
        match nth_selectable(rows, selected)?
            .commands
            .into_iter()
            .find(|it| it.code == code)?
            .effect
        {
            Effect::Go(destination) => return Some(Action::Go(destination)),
            Effect::Open(..) => self.inner = Some((code, 0)),
            Effect::Confirm(Offer { barred: Some(why), .. }) => {
                self.show_error(format!("Not now: {why}."))
            }
            Effect::Confirm(Offer { cost, .. }) if i64::from(cost) > self.gang.money.into() => {
                self.show_error(format!(
                    "That costs {}, and you have {}.",
                    dollars(cost as u32),
                    dollars(self.gang.money)
                ));
            }
            Effect::Confirm(offer) => self.question = Some(offer),
        }
        None
    }

    fn draw_list(&self, frame: &mut Frame, area: Rect, rows: &[Row], selected: usize) {
        let chosen = (0..rows.len()).filter(|&index| rows[index].is_selectable()).nth(selected);
        let lines = widgets::with_cursor(List::new(rows.iter().map(|row| row.line.clone())), "› ");
        let top = widgets::scrolled(frame, area, lines.scroll_padding(2), chosen);
        widgets::mark_more(frame, area, top, rows.len());
    }

    /// What has changed by a deed, in a sentence or two.
    fn outcome(&self, after: &Gang) -> Line<'static> {
        let money = match i64::from(after.money) - i64::from(self.gang.money) {
            0 => String::new(),
            change => format!(
                " You {} {}.",
                if change < 0 { "paid" } else { "got" },
                dollars(change.unsigned_abs() as u32)
            ),
        };
        match &after.ambush {
            Some(ambush) if self.gang.ambush.is_none() => {
                format!("Ambush! {}", ambush.about).light_red().bold().into()
            }
            _ if after.town != self.gang.town => {
                format!("You have reached {}.{money}", title(&after.town)).into()
            }
            _ => format!("Done.{money}").into(),
        }
    }
}

impl GamePage for Home {
    fn show_error(&mut self, error: String) {
        self.status = Line::from(error).red().bold();
    }

    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.status = Line::default();
        match (self.question.take(), key.code) {
            (Some(offer), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::AtHome("road", Json::of(&offer.deed)));
            }
            (Some(_), _) => {}
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Esc) if self.inner.take().is_none() => {
                return Some(Action::Go(Destination::Lobby));
            }
            (None, KeyCode::Left | KeyCode::Right | KeyCode::Tab | KeyCode::BackTab) => {
                (self.tab, self.inner) = (widgets::step(self.tab, key.code, TABS.len()), None);
            }
            (None, KeyCode::Char(digit @ '1'..='5')) => {
                (self.tab, self.inner) = (digit as usize - '1' as usize, None)
            }
            (None, KeyCode::Up | KeyCode::Down) => {
                let (rows, _, selected) = self.shown();
                self.select(widgets::step(
                    selected,
                    key.code,
                    rows.iter().filter(|row| row.is_selectable()).count(),
                ));
            }
            (None, code) => return self.run(code),
        }
        None
    }

    fn draw(&self, frame: &mut Frame) {
        let [one, several] = [1, DETAILS_ROWS].map(Constraint::Length);
        let [top, tabs, mut list, details, bar] =
            Layout::vertical([one, one, Constraint::Fill(1), several, one]).areas(frame.area());
        let place =
            self.gang.ambush.as_ref().map_or(title(&self.gang.town), |ambush| ambush.label.clone());
        widgets::title_bar(frame, top, &place, &dollars(self.gang.money));
        let (rows, opened, selected) = self.shown();
        match opened {
            Some(title) => frame.render_widget(format!(" {title}").bold(), tabs),
            None => frame.render_widget(Tabs::new(TABS).select(self.tab), tabs),
        }
        let body = list;
        if self.tab == MAP_TAB {
            let [places, map] =
                Layout::horizontal([Constraint::Length(PLACES_WIDTH), Constraint::Fill(1)])
                    .areas(list);
            town::draw_map(frame, map, &self.gang, selected);
            list = places;
        }
        self.draw_list(frame, list, &rows, selected);
        let about =
            nth_selectable(rows, selected).map(|row| row.details.join(" ")).unwrap_or_default();
        let text =
            if self.status.width() > 0 { self.status.clone() } else { Line::from(about).dim() };
        frame.render_widget(
            Paragraph::new(text).wrap(Wrap { trim: true }),
            details.inner(Margin::new(1, 0)),
        );
        keys::draw_bar(frame, bar, &self.keys());
        if let Some(Offer { label, effect, cost, .. }) = &self.question {
            let terms =
                if *cost == 0 { String::new() } else { format!(" You {}.", rows::terms(*cost)) };
            let question = format!("{label}?{terms} {effect}");
            widgets::confirmation(frame, body.union(details), TABS[self.tab], question.trim_end());
        }
    }

    fn polled_home(&self) -> Option<&'static str> {
        Some("road")
    }

    fn lists_open_matches(&self) -> bool {
        true
    }

    fn open_matches_changed(&mut self, matches: Vec<Match>) {
        self.open_matches = matches;
    }

    fn home_changed(&mut self, home: &Json, is_by_own_deed: bool) -> Result<(), Malformed> {
        let gang: Gang = home.read()?;
        if is_by_own_deed {
            (self.status, self.inner) = (self.outcome(&gang), None);
            if gang.ambush != self.gang.ambush || gang.town != self.gang.town {
                (self.tab, self.selected[TOWN_TAB]) = (TOWN_TAB, 0);
            }
        }
        self.gang = gang;
        Ok(())
    }
}
