//! Pieces that several screens use.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect, Size},
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{Block, Clear, List, ListState, Padding, Paragraph, Widget, Wrap},
};
use turnpike::protocol::log::{Sentence, Tone};
use unicode_width::UnicodeWidthStr;

const COLUMNS_MIN: u16 = 60;
const ROWS_MIN: u16 = 16;
const WRAPPED_COLUMNS_MAX: usize = 64;

pub(super) fn is_too_small(window: Size) -> bool {
    window.width < COLUMNS_MIN || window.height < ROWS_MIN
}

pub(super) fn draw_too_small(frame: &mut Frame) {
    let message =
        format!("Make the window at least {COLUMNS_MIN} by {ROWS_MIN}, or press q to quit.");
    frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), frame.area());
}

/// A sentence of the log, in the colour of its tone.
pub(super) fn toned(text: &str, tone: Option<Tone>) -> Span<'static> {
    let text = Span::from(crate::text::printable(text));
    match tone {
        Some(Tone::Good) => text.light_green(),
        Some(Tone::Bad) => text.light_red(),
        Some(Tone::Discovery) => text.light_magenta(),
        _ => text,
    }
}

/// A sentence for a reader who follows these subjects, or `None` if it is a detail about others.
pub(super) fn for_reader(sentence: &Sentence, followed: &[u16]) -> Option<Span<'static>> {
    let is_followed = |subject| followed.contains(subject);
    let tone = sentence.tone.filter(|_| sentence.subjects.first().is_none_or(is_followed));
    let is_shown = !sentence.detail || sentence.subjects.iter().any(is_followed);
    is_shown.then(|| toned(&sentence.text, tone))
}

/// Splits the window into the title, the body, the status line and the key bar.
pub(super) fn rows(window: Rect) -> [Rect; 4] {
    let line = Constraint::Length(1);
    Layout::vertical([line, Constraint::Fill(1), line, line]).areas(window)
}

pub(super) fn title_bar(frame: &mut Frame, area: Rect, left: &str, right: &str) {
    let room = usize::from(area.width).saturating_sub(right.width() + 3);
    frame.render_widget(format!(" {} {right} ", crate::text::fit(left, room)).reversed(), area);
}

/// A box in the middle of an area, as large as its lines need.
pub(super) fn popup(frame: &mut Frame, within: Rect, title: &str, lines: Vec<Line>) {
    let width = lines.iter().map(Line::width).chain([title.width()]).max().unwrap_or(0) as u16;
    let area =
        within.centered(Constraint::Length(width + 4), Constraint::Length(lines.len() as u16 + 2));
    panel(frame, area, title, lines);
}

/// A popup whose long lines wrap.
pub(super) fn wrapped_popup(frame: &mut Frame, within: Rect, title: &str, lines: Vec<Line>) {
    let widest = lines.iter().map(Line::width).chain([title.width()]).max().unwrap_or(0);
    let width = (widest.min(WRAPPED_COLUMNS_MAX) as u16).min(within.width.saturating_sub(4));
    let text = Paragraph::new(lines).wrap(Wrap { trim: false });
    let rows = Constraint::Length(text.line_count(width) as u16 + 2);
    overlay(frame, within.centered(Constraint::Length(width + 4), rows), text.block(boxed(title)));
}

/// A popup that asks a question, to be answered with y or n.
pub(super) fn confirmation(frame: &mut Frame, within: Rect, title: &str, question: &str) {
    wrapped_popup(frame, within, title, vec![format!("{question} (y/n)").into()]);
}

/// A popup that lists choices, with a cursor on one.
pub(super) fn menu(frame: &mut Frame, within: Rect, title: &str, labels: &[&str], chosen: usize) {
    let lines = labels.iter().enumerate().map(|(index, label)| choice(label, index == chosen));
    popup(frame, within, title, lines.collect());
}

/// A box that fills an area.
pub(super) fn panel(frame: &mut Frame, area: Rect, title: &str, lines: Vec<Line>) {
    overlay(frame, area, Paragraph::new(lines).block(boxed(title)));
}

pub(super) fn boxed(title: &str) -> Block<'static> {
    Block::bordered().title(format!(" {title} ").bold()).padding(Padding::horizontal(1))
}

/// Draws a widget in place of whatever is in the area.
pub(super) fn overlay(frame: &mut Frame, area: Rect, widget: impl Widget) {
    frame.render_widget(Clear, area);
    frame.render_widget(widget, area);
}

/// The previous or next index, depending on the key. It wraps at both ends.
pub(super) fn step(chosen: usize, key: KeyCode, choices: usize) -> usize {
    let is_back = matches!(key, KeyCode::Up | KeyCode::Left | KeyCode::BackTab);
    let by = if is_back { choices.saturating_sub(1) } else { 1 };
    (chosen + by).checked_rem(choices).unwrap_or(0)
}

/// Draws a list, scrolled to keep the selected row visible. Returns the first visible row.
pub(super) fn scrolled(
    frame: &mut Frame,
    area: Rect,
    rows: List,
    selected: Option<usize>,
) -> usize {
    let mut state = ListState::default().with_selected(selected);
    frame.render_stateful_widget(rows, area, &mut state);
    state.offset()
}

/// A list whose selected row is bold, and has `cursor` before it.
pub(super) fn with_cursor<'a>(rows: List<'a>, cursor: &'a str) -> List<'a> {
    rows.highlight_symbol(cursor).highlight_style(Style::new().bold())
}

pub(super) fn list(frame: &mut Frame, area: Rect, rows: List, selected: usize) {
    scrolled(frame, area, with_cursor(rows, " › "), Some(selected));
}

/// A line of a menu.
pub(super) fn choice(label: &str, is_chosen: bool) -> Line<'static> {
    let line = Line::from(format!("{} {label}", if is_chosen { '›' } else { ' ' }));
    if is_chosen { line.bold() } else { line }
}

/// Draws arrows at the right edge of a list that has hidden rows. `top` is the first visible row.
pub(super) fn mark_more(frame: &mut Frame, area: Rect, top: usize, rows: usize) {
    let below = top + usize::from(area.height) < rows;
    for (is_more, arrow, y) in [(top > 0, "↑", area.y), (below, "↓", area.bottom() - 1)] {
        if is_more {
            frame.render_widget(arrow.bold(), Rect::new(area.right() - 1, y, 1, 1));
        }
    }
}

/// A progress bar `cells` wide, in eighths of a cell. It is empty only at 0, and full only at `whole`.
pub(super) fn bar(part: u64, whole: u64, cells: usize) -> String {
    const EIGHTHS: [char; 9] = ['·', '▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];
    let eighths = (part.min(whole) * cells as u64 * 8 / whole.max(1)).max(part.min(1)) as usize;
    (0..cells).map(|cell| EIGHTHS[eighths.saturating_sub(cell * 8).min(8)]).collect()
}

/// A line that is being typed: what is before the cursor, and what is after it.
#[derive(Default)]
pub(super) struct Typing(String, String);

pub(super) enum Typed {
    More,
    Cancelled,
    Entered(String),
}

impl Typing {
    const CHARS_MAX: usize = 500;
    pub(super) const KEYS: [super::keys::Key; 2] = [("Enter", "send"), ("Esc", "cancel")];

    pub(super) fn starting_with(text: &str) -> Self {
        Self(text.into(), String::new())
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Typed {
        let whole = format!("{}{}", self.0, self.1);
        let Self(before, after) = self;
        match key.code {
            KeyCode::Enter if !whole.trim().is_empty() => return Typed::Entered(whole),
            KeyCode::Enter | KeyCode::Esc => return Typed::Cancelled,
            KeyCode::Backspace => drop(before.pop()),
            KeyCode::Delete if !after.is_empty() => drop(after.remove(0)),
            KeyCode::Left => before.pop().into_iter().for_each(|letter| after.insert(0, letter)),
            KeyCode::Right if !after.is_empty() => before.push(after.remove(0)),
            KeyCode::Home => *self = Self(String::new(), whole),
            KeyCode::End => *self = Self(whole, String::new()),
            KeyCode::Char('u') if key.modifiers == KeyModifiers::CONTROL => before.clear(),
            KeyCode::Char(_) if key.modifiers == KeyModifiers::CONTROL => {}
            KeyCode::Char(typed) if whole.chars().count() < Self::CHARS_MAX => before.push(typed),
            _ => {}
        }
        Typed::More
    }

    /// Scrolls to keep the cursor visible.
    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, label: &str) {
        let start = format!(" {label}: {}", self.0);
        let width = start.width() as u16;
        let hidden = width.saturating_sub(area.width - 1);
        overlay(frame, area, Paragraph::new(start + &self.1).scroll((0, hidden)));
        frame.set_cursor_position((area.x + width - hidden, area.y));
    }
}
