//! The keys that work now: as many as fit on the bottom line, and all of them on the help page.

use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::widgets;

/// A key, and what it does. The most needed come first.
pub(super) type Key = (&'static str, &'static str);

const HELP: Key = ("?", "keys");

fn spans((key, label): Key) -> [Span<'static>; 2] {
    [format!(" {key}").bold(), format!(" {label} ").into()]
}

fn width(keys: &[Key]) -> usize {
    keys.iter().copied().flat_map(spans).map(|span| span.width()).sum()
}

pub(super) fn draw_bar(frame: &mut Frame, area: Rect, keys: &[Key]) {
    let mut shown = keys.to_vec();
    if width(&shown) > area.width.into() {
        while width(&shown) + width(&[HELP]) > area.width.into() && shown.pop().is_some() {}
        shown.push(HELP);
    }
    frame.render_widget(Line::from_iter(shown.into_iter().flat_map(spans)), area);
}

pub(super) fn draw_help(frame: &mut Frame, keys: &[Key]) {
    let cell = |(key, label): &Key| [format!("{key:>9}").bold(), format!("  {label:<17}").into()];
    let (left, right) = keys.split_at(keys.len().div_ceil(2));
    let row = |(index, key)| {
        Line::from_iter([Some(key), right.get(index)].into_iter().flatten().flat_map(cell))
    };
    widgets::popup(frame, frame.area(), "Keys", left.iter().enumerate().map(row).collect());
}
