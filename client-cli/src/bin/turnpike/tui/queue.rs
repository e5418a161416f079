//! Waiting in a game's queue.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{Frame, style::Stylize, text::Line};
use turnpike::protocol::world::Queued;

use super::{Action, Destination, keys, widgets};
use crate::text;

pub(crate) const POLL_EVERY: Duration = Duration::from_millis(500);

pub(crate) struct QueueScreen {
    pub(super) game: String,
    queued: Queued,
    /// What the player brings and risks, in sentences.
    stakes: Vec<String>,
    error: Option<String>,
}

impl QueueScreen {
    pub(super) fn new(game: String, queued: Queued, stakes: Vec<String>) -> Self {
        Self { game, queued, stakes, error: None }
    }

    pub(super) fn update(&mut self, queued: Queued) -> Option<Action> {
        (self.queued, self.error) = (queued, None);
        self.queued.match_id.map(|id| Action::Go(Destination::Join(id.to_string())))
    }

    pub(super) fn show_error(&mut self, error: String) {
        self.error = Some(error);
    }

    pub(super) fn press(&self, key: KeyEvent) -> Option<Action> {
        match key.code {
            KeyCode::Char('q') => Some(Action::Quit),
            KeyCode::Esc => Some(Action::Go(Destination::LeaveQueue(self.game.clone()))),
            // The player may have been refused a seat. Joining again returns the reason.
            KeyCode::Enter if !self.queued.queued => {
                Some(Action::Go(Destination::Queue(self.game.clone())))
            }
            _ => None,
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let [title, body, status, bar] = widgets::rows(frame.area());
        widgets::title_bar(frame, title, &format!("Turnpike · {}", self.game), "");
        let others_text = match self.queued.players.saturating_sub(1) {
            0 => "Nobody else is waiting yet.".into(),
            1 => "One other player is waiting.".into(),
            others => format!("{others} other players are waiting."),
        };
        let left = text::time_left(self.queued.bots_in_ms.unwrap_or(0));
        let bots = format!("Bots take the empty seats in {left}.");
        let lines = match self.queued.queued || self.queued.match_id.is_some() {
            true => [others_text, bots],
            false => ["You are no longer in the queue.", "Press Enter to join it again."]
                .map(String::from),
        };
        let stakes = self.stakes.iter().map(|sentence| text::printable(sentence).dim().into());
        let lines = lines.map(Line::from).into_iter().chain(stakes).collect();
        widgets::wrapped_popup(frame, body, "Looking for a match", lines);
        frame.render_widget(Line::from_iter(self.error.as_deref()).red().bold(), status);
        keys::draw_bar(frame, bar, &[("Esc", "leave the queue"), ("q", "quit")]);
    }
}
