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
use turnpike::protocol::{MatchId, socket, world::NewReport};
use uuid::Uuid;

use super::{Action, Request};
use crate::text::role_mark;

pub(super) const LINES_KEPT: usize = 50;
/// A line that came this recently may be missing from a log that was fetched meanwhile.
const FETCH_TIME_MAX: Duration = Duration::from_secs(2);

pub(crate) const REPORTED: &str = "The moderators have your report.";

/// A report of the first of these lines that a player said, or else of their name.
pub(crate) fn report_of<'a>(
    name: &str,
    reason: &str,
    mut lines: impl Iterator<Item = &'a socket::Chat>,
) -> NewReport {
    let line =
        lines.find(|it| it.name.to_lowercase() == name.trim().to_lowercase()).map(|it| it.line);
    let reason = Some(reason.trim().to_owned()).filter(|reason| !reason.is_empty());
    NewReport { line, name: line.is_none().then(|| name.into()), reason }
}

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

    pub(super) fn remove(&mut self, line: Uuid) {
        self.0.retain(|(_, message)| message.line != line);
    }

    /// Adds a fetched log. An earlier line that it lacks was deleted while the socket was down.
    pub(super) fn merge(&mut self, log: Vec<socket::Chat>, now: Duration) {
        let is_listed = |line| log.iter().any(|message| message.line == line);
        self.0.retain(|(at, message)| is_listed(message.line) || *at + FETCH_TIME_MAX > now);
        log.into_iter().for_each(|message| self.insert(message, now));
    }

    /// Handles a typed `/report NAME: REASON`, or `/mute NAME`, after which the log is fetched again.
    pub(super) fn command(&mut self, typed: &str, match_id: Option<MatchId>) -> Option<Action> {
        if let Some(rest) = typed.trim().strip_prefix("/report ") {
            let lines = || self.0.iter().map(|(_, message)| message);
            // A name may have a colon in it.
            let speaker = lines().filter_map(|it| Some((&*it.name, rest.strip_prefix(&it.name)?)));
            let split = speaker
                .filter(|(_, rest)| rest.is_empty() || rest.starts_with(':'))
                .max_by_key(|it| it.0.len());
            let (name, reason) = split.or(rest.split_once(':')).unwrap_or((rest, ""));
            return Some(Action::Run(Request::Report(report_of(
                name,
                reason.trim_start_matches(':'),
                lines(),
            ))));
        }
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
            let line = Line::from(vec![
                role_mark(message.role).bold().reversed(),
                speaker,
                message.text.as_str().into(),
            ]);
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
