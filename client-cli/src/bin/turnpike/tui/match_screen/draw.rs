//! What is drawn around a game's stage.

use std::time::Duration;

use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::Line,
    widgets::{Clear, Paragraph, Wrap},
};

use super::{Dialog, Irreversible, Link, MatchScreen};
use crate::{
    text,
    tui::{games::MatchContext, keys, widgets},
};

const CHAT_SHOWN_FOR: Duration = Duration::from_secs(15);
/// More would let anyone hide the match. Opening the chat shows it all.
const CHAT_ROWS_OVER_PLAY: u16 = 3;
const COMPLAINT_ROWS_MAX: usize = 4;
const HURRY_FROM: Duration = Duration::from_secs(5);

impl MatchScreen {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame) {
        let [title, body, status, bar] = widgets::rows(frame.area());
        let company = MatchContext {
            info: &self.info,
            seat: self.seat,
            thinking: &self.thinking,
            ending: &self.ending,
        };
        let headline =
            self.stage.as_ref().map_or_else(|| text::summary(&self.info), |stage| stage.headline());
        widgets::title_bar(
            frame,
            title,
            &format!("{} · {headline}", self.info.code),
            &self.clock(),
        );

        let chat = match (&self.stage, self.reader) {
            (Some(stage), _) => stage.draw(frame, body, &company, self.result()),
            (None, Some(reader)) if self.is_waiting_room() => {
                self.waiting_room.draw(frame, body, &self.info, reader)
            }
            _ => body,
        };
        let lingers = self.stage.is_none() || matches!(self.dialog, Some(Dialog::Chat(_)));
        let height = if lingers { chat.height } else { chat.height.min(CHAT_ROWS_OVER_PLAY) };
        self.chat.draw(
            frame,
            Rect { y: chat.bottom() - height, height, ..chat },
            if lingers { Duration::ZERO } else { self.now.saturating_sub(CHAT_SHOWN_FOR) },
            " (watching)",
        );
        if let (None, Some(_)) = (&self.stage, &self.outcome) {
            widgets::popup(frame, body, "No match", vec![self.ending.clone().into()]);
        }
        self.draw_status(frame, Rect { x: 1, width: status.width - 1, ..status }, &company);
        keys::draw_bar(frame, bar, &self.keys());
        match &self.dialog {
            Some(Dialog::Chat(typing)) => typing.draw(frame, status, "Say"),
            Some(Dialog::Confirm(Irreversible::Resign)) => {
                let price = self.stage.as_ref().and_then(|stage| stage.price_of_resigning());
                let lines = price.into_iter().chain(["Give up this match for good? (y/n)"]);
                widgets::popup(frame, body, "Resign", lines.map(Line::from).collect());
            }
            Some(Dialog::Confirm(Irreversible::Cancel)) => {
                widgets::popup(
                    frame,
                    body,
                    "Cancel",
                    vec!["Call the match off for everyone? (y/n)".into()],
                );
            }
            Some(Dialog::Help) => keys::draw_help(frame, &self.keys()),
            None => {}
        }
    }

    /// A complaint is read whole, so a long one grows upwards.
    fn draw_status(&self, frame: &mut Frame, row: Rect, company: &MatchContext) {
        let mut status = Paragraph::new(self.status(company));
        if self.complaint.is_some() {
            status = status.wrap(Wrap { trim: false });
        }
        let height = status.line_count(row.width).clamp(1, COMPLAINT_ROWS_MAX) as u16;
        let area = Rect { y: row.bottom() - height, height, ..row };
        frame.render_widget(Clear, area);
        frame.render_widget(status, area);
    }

    fn clock(&self) -> String {
        match (&self.link, self.deadline.map(|deadline| deadline.saturating_sub(self.now))) {
            (Link::None, _) if self.is_a_recap => "WHILE YOU WERE AWAY".into(),
            (Link::None, _) => "REPLAY".into(),
            (Link::Connecting | Link::Lost(_) | Link::Ended(_), _) => "OFFLINE".into(),
            (Link::Up, _) if self.is_held_up => "PAUSED".into(),
            (Link::Up, _) if self.stage.as_ref().is_some_and(|stage| stage.is_on_clock()) => {
                "LIVE".into()
            }
            (Link::Up, Some(left)) => {
                let alarm = if left < HURRY_FROM { "! " } else { "" };
                format!("{alarm}{} left", text::time_left(left.as_millis() as u64))
            }
            (Link::Up, None) if self.seat.is_none() => "WATCHING".into(),
            (Link::Up, None) => self.result().map_or(String::new(), |_| self.rating_change.clone()),
        }
    }

    fn status(&self, company: &MatchContext) -> Line<'static> {
        match (&self.link, &self.complaint, &self.stage) {
            (Link::Ended(cause), ..) => Line::from(cause.clone()).red().bold(),
            (Link::Lost(cause), ..) => {
                Line::from(format!("Connection lost. Reconnecting… ({cause})")).red().bold()
            }
            (Link::Up, ..) if self.is_held_up => {
                Line::from("The server is held up. Play resumes by itself.").red().bold()
            }
            (_, Some((_, complaint)), _) => Line::from(complaint.clone()).red().bold(),
            (Link::Connecting, ..) => "Connecting…".into(),
            (Link::Up, ..) if self.info.rematch.is_some() && self.result().is_some() => {
                Line::from("A rematch has been called. Press m to go there.").bold()
            }
            _ if self.is_away => {
                Line::from("A bot is standing in for you. Press any key to take over.").bold()
            }
            (_, _, Some(stage)) => stage.status(company),
            _ if self.is_waiting_room() => match &self.info.event {
                Some(event) => {
                    format!("The event starts in {}.", text::time_until(event.starts_ms)).into()
                }
                None => "The match starts when every seat is taken.".into(),
            },
            _ => Line::default(),
        }
    }
}
