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

/// Chat messages, newest first, each with the time at which it arrived.
#[derive(Default)]
pub(super) struct Chat(VecDeque<(Duration, socket::Chat)>);

impl Chat {
    /// Ignores duplicates: a message can arrive both on the socket and in the fetched log.
    pub(super) fn insert(&mut self, message: socket::Chat, now: Duration) {
        if let Err(index) = self.0.binary_search_by(|(_, other)| message.line.cmp(&other.line)) {
            self.0.insert(index, (now, message));
            self.0.truncate(LINES_KEPT);
        }
    }

    /// Handles a typed `/mute NAME`. The log is then fetched again, without that player.
    pub(super) fn command(&mut self, typed: &str, match_id: Option<MatchId>) -> Option<Action> {
        let name = typed.trim().strip_prefix("/mute ")?;
        // The speaker may have taken another name since.
        let is_named = |it: &&socket::Chat| it.name.to_lowercase() == name.trim().to_lowercase();
        let speaker = self.0.iter().map(|(_, message)| message).find(is_named);
        let request = match speaker {
            Some(speaker) => Request::MuteAccount(speaker.account, match_id),
            None => Request::Mute(name.into(), match_id),
        };
        self.0.clear();
        Some(Action::Run(request))
    }

    /// Draws the messages that arrived after `since` over the area, from the bottom up.
    /// `unseated` follows the name of a speaker with no seat.
    pub(super) fn draw(&self, frame: &mut Frame, mut area: Rect, since: Duration, unseated: &str) {
        for (_, message) in self.0.iter().filter(|(at, _)| *at >= since) {
            let watching = if message.seat.is_none() { unseated } else { "" };
            let speaker = format!("{}{watching}: ", message.name).bold();
            let line = Line::from(vec![speaker, message.text.as_str().into()]);
            let width = (line.width() as u16 + 2).min(area.width);
            let paragraph = Paragraph::new(line).wrap(Wrap { trim: false });
            let height = (paragraph.line_count(width.saturating_sub(1)) as u16).min(area.height);
            area.height -= height;
            let spot = Rect { y: area.bottom(), width, height, ..area };
            frame.render_widget(Clear, spot);
            let [margin, words] = Layout::horizontal([Length(1), Fill(1)]).areas(spot);
            // Mark wrapped rows, so that nobody can fake a line from another player.
            let marks = (0..height).map(|row| Line::from(if row == 0 { " " } else { "↳" }).dim());
            frame.render_widget(Paragraph::new(Vec::from_iter(marks)), margin);
            frame.render_widget(paragraph, words);
        }
    }
}
