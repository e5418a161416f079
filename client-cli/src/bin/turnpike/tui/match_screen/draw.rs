//! Draws the title, chat, status line and dialogs around the game's screen.

use std::time::Duration;

use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
    widgets::{Paragraph, Wrap},
};

use super::{Abandon, Dialog, MatchScreen, SocketState};
use crate::{
    tables, text,
    tui::{games::MatchContext, keys, widgets},
};

const CHAT_SHOWN_FOR: Duration = Duration::from_secs(15);
/// More rows would let a chatter hide the match. Opening the chat shows all of it.
const CHAT_ROWS_OVER_PLAY: u16 = 3;
const NOTICE_ROWS_MAX: usize = 4;
const UNDO_WARNING_FROM: Duration = Duration::from_mins(1);
const HURRY_FROM: Duration = Duration::from_secs(5);

impl MatchScreen {
    pub(in crate::tui) fn draw(&self, frame: &mut Frame) {
        let [title, mut body, status, bar] = widgets::rows(frame.area());
        let context = MatchContext {
            info: &self.info,
            seat: self.seat,
            thinking: &self.thinking,
            ending: &self.ending,
            result: self.result(),
            at_home: self.own_result.as_ref().map_or(&[], |played| &played.at_home),
        };
        let headline =
            self.game.as_ref().map_or_else(|| text::summary(&self.info), |game| game.headline());
        let headline = format!("{} · {headline}", self.info.code);
        widgets::title_bar(frame, title, &headline, &self.clock());
        if let Some(clocks) = self.clocks.line(self.now, &context) {
            frame.render_widget(clocks, Rect { height: 1, ..body });
            body = Rect { y: body.y + 1, height: body.height - 1, ..body };
        }

        let chat = match (&self.game, self.viewer) {
            (Some(game), _) => game.draw(frame, body, &context),
            (None, Some(viewer)) if self.is_waiting_room() => {
                self.waiting_room.draw(frame, body, &self.info, viewer)
            }
            _ => body,
        };
        let shows_all = self.game.is_none() || matches!(self.dialog, Some(Dialog::Chat(_)));
        let height = if shows_all { chat.height } else { chat.height.min(CHAT_ROWS_OVER_PLAY) };
        let chat = Rect { y: chat.bottom() - height, height, ..chat };
        let since =
            if shows_all { Duration::ZERO } else { self.now.saturating_sub(CHAT_SHOWN_FOR) };
        self.chat.draw(frame, chat, since, " (watching)");
        if let (None, Some(_)) = (&self.game, &self.outcome) {
            widgets::popup(frame, body, "No match", vec![self.ending.clone().into()]);
        }
        self.draw_status(frame, Rect { x: 1, width: status.width - 1, ..status }, &context);
        keys::draw_bar(frame, bar, &self.keys());
        match &self.dialog {
            Some(Dialog::Chat(typing)) => typing.draw(frame, status, "Say"),
            Some(Dialog::Confirm(Abandon::Resign)) => {
                let warning = self.game.as_ref().and_then(|game| game.resign_warning());
                let lines = warning.into_iter().chain(["Give up this match for good? (y/n)"]);
                widgets::wrapped_popup(frame, body, "Resign", lines.map(Line::from).collect());
            }
            Some(Dialog::Confirm(Abandon::Cancel)) => {
                widgets::confirmation(frame, body, "Cancel", "Call the match off for everyone?");
            }
            Some(Dialog::Confirm(Abandon::Unseat(seat))) => {
                let question = match self.info.seats.get(seat.index()).and_then(|it| it.name.as_ref()) {
                    _ if self.seat == Some(*seat) => "Leave? Another player takes the match over. If there is none, it is called off.".into(),
                    Some(name) => format!("Remove {}? They cannot come back.", text::printable(name)),
                    None => "Open this seat to anyone?".into(),
                };
                widgets::confirmation(frame, body, "Seat", &question);
            }
            Some(Dialog::Log) => {
                self.game.iter().for_each(|game| self.log.draw(frame, body, &**game))
            }
            Some(Dialog::Help) => keys::draw_help(frame, &self.keys()),
            None => {}
        }
    }

    /// A notice must not be cut off, so a long one wraps and grows upwards.
    fn draw_status(&self, frame: &mut Frame, row: Rect, context: &MatchContext) {
        let mut status = Paragraph::new(self.status(context));
        if self.notice.is_some() {
            status = status.wrap(Wrap { trim: false });
        }
        let height = status.line_count(row.width).clamp(1, NOTICE_ROWS_MAX) as u16;
        widgets::overlay(frame, Rect { y: row.bottom() - height, height, ..row }, status);
    }

    fn clock(&self) -> String {
        let is_on_clock = self.game.as_ref().is_some_and(|game| game.is_on_clock());
        match (&self.socket, self.deadline.map(|deadline| deadline.saturating_sub(self.now))) {
            (SocketState::None, _) if self.is_a_recap => "WHILE YOU WERE AWAY".into(),
            (SocketState::None, _) => "REPLAY".into(),
            (socket, _) if *socket != SocketState::Up => "OFFLINE".into(),
            _ if self.is_stalled => "PAUSED".into(),
            _ if is_on_clock => "LIVE".into(),
            (_, Some(left)) => {
                let alarm = if left < HURRY_FROM { "! " } else { "" };
                format!("{alarm}{} left", text::time_left(left.as_millis() as u64))
            }
            (_, None) if self.seat.is_none() => "WATCHING".into(),
            (_, None) => self
                .result()
                .and(self.own_result.as_ref())
                .map(tables::rating_change)
                .unwrap_or_default(),
        }
    }

    fn status(&self, context: &MatchContext) -> Line<'static> {
        match (&self.socket, &self.notice, &self.game) {
            (SocketState::Ended(cause), ..) => Line::from(cause.clone()).red().bold(),
            (SocketState::Lost(_), ..) if self.has_unsent => {
                Line::from("Connection lost. Stay here, and your orders will be sent.").red().bold()
            }
            (SocketState::Lost(cause), ..) => {
                Line::from(format!("Connection lost. Reconnecting… ({cause})")).red().bold()
            }
            (SocketState::Up, ..) if self.is_stalled => {
                Line::from("The server is held up. Play resumes by itself.").red().bold()
            }
            (_, Some((_, notice)), _) => Line::from(notice.clone()).red().bold(),
            (SocketState::Connecting, ..) => "Connecting…".into(),
            (SocketState::Up, ..) if self.info.rematch.is_some() && self.result().is_some() => {
                Line::from("A rematch has been called. Press m to go there.").bold()
            }
            _ if self.is_away => {
                Line::from("A bot is standing in for you. Press any key to take over.").bold()
            }
            (_, _, Some(game))
                if self.outcome.is_some()
                    && !game.is_at_the_end()
                    && self.socket != SocketState::None =>
            {
                "The last turns are playing. Press Enter to skip to the result.".into()
            }
            _ if self.has_resigned && self.outcome.is_none() => {
                format!("You have resigned. {}", context.waiting_text()).into()
            }
            (_, _, Some(game)) => {
                // The rival's thinking time becomes the player's own.
                let left =
                    self.undo_turn.and(self.undo_until).map(|until| until.saturating_sub(self.now));
                let warning = left.filter(|left| *left < UNDO_WARNING_FROM).map(|left| {
                    format!(" An undo leaves you {}.", text::time_left(left.as_millis() as u64))
                });
                let mut status = game.status(context);
                status.extend(warning.map(Span::from));
                status
            }
            _ if self.has_lost_seat => {
                Line::from("You no longer have a seat: you have left, or the creator removed you.")
                    .bold()
            }
            _ if self.is_waiting_room() => match &self.info.event {
                Some(event) => {
                    format!("The event starts in {}.", text::time_until(event.starts_ms)).into()
                }
                None => {
                    let left = self.info.deadline_ms.map(text::time_until);
                    let expiry = left.map(|left| format!(" Otherwise it expires in {left}."));
                    format!("It starts when every seat is taken.{}", expiry.unwrap_or_default())
                        .into()
                }
            },
            _ => Line::default(),
        }
    }
}
