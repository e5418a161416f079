//! Asks before the player takes a seat that the game has warned against.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{Frame, style::Stylize, text::Line};
use turnpike::protocol::{Match, http::Join};

use super::{Action, Destination, games::GamePage, keys, widgets};
use crate::text;

pub(super) struct Warning {
    pub(super) info: Match,
    pub(super) join: Join,
    pub(super) warning: String,
    /// The player has just created the match, so backing out cancels it.
    pub(super) is_own: bool,
    pub(super) error: Option<String>,
}

impl GamePage for Warning {
    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        Some(Action::Go(match key.code {
            KeyCode::Char('y' | 'Y') => Destination::Seat(self.info.id, self.join.clone()),
            KeyCode::Char('n' | 'N' | 'q') | KeyCode::Esc => match self.is_own {
                true => Destination::CancelMatch(self.info.id),
                false => Destination::Lobby,
            },
            _ => return None,
        }))
    }

    fn draw(&self, frame: &mut Frame) {
        let [title, body, status, bar] = widgets::rows(frame.area());
        widgets::title_bar(frame, title, &text::summary(&self.info), "");
        let lines = [&self.warning, "Go anyway? (y/n)"].map(|line| text::printable(line).into());
        widgets::wrapped_popup(frame, body, "Before you go", lines.into());
        frame.render_widget(Line::from_iter(self.error.as_deref()).red().bold(), status);
        keys::draw_bar(frame, bar, &[("y", "yes"), ("n", "no")]);
    }

    fn show_error(&mut self, error: String) {
        self.error = Some(error);
    }
}
