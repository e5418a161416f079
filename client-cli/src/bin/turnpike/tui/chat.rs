use std::{collections::VecDeque, time::Duration};

use ratatui::{
    Frame,
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    style::Stylize,
    text::Line,
    widgets::{Clear, Paragraph, Wrap},
};
use turnpike::protocol::{MatchId, socket};

use super::{Action, Request};

pub(super) const LINES_KEPT: usize = 50;

/// What has been said, the latest first, and when it came.
#[derive(Default)]
pub(super) struct Chat(VecDeque<(Duration, socket::Chat)>);

impl Chat {
    /// It may have been heard already, from the socket or from the log.
    pub(super) fn hear(&mut self, said: socket::Chat, now: Duration) {
        if let Err(place) = self.0.binary_search_by(|(_, other)| said.line.cmp(&other.line)) {
            self.0.insert(place, (now, said));
            self.0.truncate(LINES_KEPT);
        }
    }

    /// Carries out a typed `/mute NAME`. The log is then read again, without that player.
    pub(super) fn command(&mut self, typed: &str, place: Option<MatchId>) -> Option<Action> {
        let name = typed.trim().strip_prefix("/mute ")?;
        self.0.clear();
        Some(Action::Run(Request::Mute(name.into(), place)))
    }

    /// Fills an area from the bottom up with what was said since a time, over whatever is there.
    /// `unseated` follows the name of a speaker with no seat.
    pub(super) fn draw(&self, frame: &mut Frame, mut area: Rect, since: Duration, unseated: &str) {
        for (_, said) in self.0.iter().filter(|(at, _)| *at >= since) {
            let watching = if said.seat.is_none() { unseated } else { "" };
            let line = Line::from(vec![
                format!("{}{watching}: ", said.name).bold(),
                said.text.as_str().into(),
            ]);
            let width = (line.width() as u16 + 2).min(area.width);
            let paragraph = Paragraph::new(line).wrap(Wrap { trim: false });
            let height = (paragraph.line_count(width.saturating_sub(1)) as u16).min(area.height);
            area.height -= height;
            let spot = Rect { y: area.bottom(), width, height, ..area };
            frame.render_widget(Clear, spot);
            let [margin, words] = Layout::horizontal([Length(1), Fill(1)]).areas(spot);
            // Or a row that is wrapped could pass for another speaker's.
            let marks = (0..height).map(|row| Line::from(if row == 0 { " " } else { "↳" }).dim());
            frame.render_widget(Paragraph::new(Vec::from_iter(marks)), margin);
            frame.render_widget(paragraph, words);
        }
    }
}
