use std::{collections::VecDeque, time::Duration};

use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::Line,
    widgets::{Clear, Paragraph, Wrap},
};
use turnpike::protocol::socket;

const LINES_KEPT: usize = 50;

/// What has been said, and when.
#[derive(Default)]
pub(super) struct Chat(VecDeque<(Duration, socket::Chat)>);

impl Chat {
    pub(super) fn hear(&mut self, said: socket::Chat, now: Duration) {
        self.0.truncate(LINES_KEPT - 1);
        self.0.push_front((now, said));
    }

    /// Fills an area from the bottom up with what was said since a time, over whatever is there.
    pub(super) fn draw(&self, frame: &mut Frame, mut area: Rect, since: Duration) {
        for (_, said) in self.0.iter().take_while(|(at, _)| *at >= since) {
            let watching = if said.seat.is_none() { " (watching)" } else { "" };
            let line = Line::from(vec![
                format!(" {}{watching}: ", said.name).bold(),
                said.text.as_str().into(),
            ]);
            let width = (line.width() as u16 + 1).min(area.width);
            let paragraph = Paragraph::new(line).wrap(Wrap { trim: false });
            let height = (paragraph.line_count(width) as u16).min(area.height);
            area.height -= height;
            let spot = Rect { y: area.bottom(), width, height, ..area };
            frame.render_widget(Clear, spot);
            frame.render_widget(paragraph, spot);
        }
    }
}
