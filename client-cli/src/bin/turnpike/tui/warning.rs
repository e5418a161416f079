//! Asks before the player sends out a party that the game has warned against.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{Frame, style::Stylize, text::Line};

use super::{Action, Destination, games::GamePage, keys, widgets};
use crate::text;

pub(super) struct Warning {
    pub(super) title: String,
    pub(super) warning: String,
    pub(super) if_yes: Destination,
    pub(super) if_no: Destination,
    pub(super) error: Option<String>,
}

impl GamePage for Warning {
    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        Some(Action::Go(match key.code {
            KeyCode::Char('y' | 'Y') => self.if_yes.clone(),
            KeyCode::Char('n' | 'N' | 'q') | KeyCode::Esc => self.if_no.clone(),
            _ => return None,
        }))
    }

    fn draw(&self, frame: &mut Frame) {
        let [title, body, status, bar] = widgets::rows(frame.area());
        widgets::title_bar(frame, title, &self.title, "");
        let lines = [&self.warning, "Go anyway? (y/n)"].map(|line| text::printable(line).into());
        widgets::wrapped_popup(frame, body, "Before you go", lines.into());
        frame.render_widget(Line::from_iter(self.error.as_deref()).red().bold(), status);
        keys::draw_bar(frame, bar, &[("y", "yes"), ("n", "no")]);
    }

    fn show_error(&mut self, error: String) {
        self.error = Some(error);
    }
}
