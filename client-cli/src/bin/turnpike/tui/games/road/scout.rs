//! What the screen adds on a scout: the shares after a win, and the choice to go home or push on.

use std::time::Duration;

use crossterm::event::KeyCode;
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};
use turnpike_road_types::{Phase, Scout};

use super::{GameScreen, MatchContext, RoadScreen};
use crate::{
    text::printable,
    tui::{Action, keys::Key, widgets},
};

pub(super) const KEYS: [Key; 2] = [("p", "push on"), ("h", "go home")];
/// Enter means going home only after the choice has been up this long, as the player has been pressing it.
const ENTER_DELAY: Duration = Duration::from_secs(2);

impl RoadScreen {
    /// The scout, if the screen has come to its choice after a win.
    pub(super) fn choosing(&self) -> Option<&Scout> {
        let scout = self.timeline.view().scout.as_ref();
        scout.filter(|scout| {
            scout.phase == Phase::Choosing
                && self.timeline.tick().is_multiple_of(turnpike::protocol::TICKS)
        })
    }

    pub(super) fn choose(&mut self, key: KeyCode) -> Vec<Action> {
        match key {
            KeyCode::Char('p') => self.cockpit.choose(true),
            KeyCode::Char('h') => self.cockpit.choose(false),
            KeyCode::Enter if self.choosing_for >= ENTER_DELAY => self.cockpit.commit(),
            _ => Vec::new(),
        }
    }

    pub(super) fn draw_choice(&self, frame: &mut Frame, area: Rect, context: &MatchContext) {
        let Some(scout) = self.choosing().filter(|_| context.result.is_none()) else { return };
        let own = scout.hauls.iter().filter(|haul| Some(haul.seat) == self.seat);
        let sentences = |texts: &[String]| Line::from(printable(&texts.join(" ")));
        let mut lines = Vec::from_iter(scout.report.chunks(1).map(sentences));
        lines.extend(own.map(|haul| sentences(&haul.outlook).yellow()));
        let mates = self.cockpit.mates_choices();
        let choice = |pushes_on| if pushes_on { "push on" } else { "go home" };
        lines.extend(mates.map(|(seat, pushes_on)| {
            Line::from(format!("{} will {}.", context.name(seat), choice(pushes_on))).cyan()
        }));
        lines.extend(self.is_playing().then(|| match self.cockpit.choice() {
            Some(pushes_on) => Line::from(format!("You will {}.", choice(pushes_on))).bold(),
            None => Line::from("Press p to push on, or h to go home.").bold(),
        }));
        widgets::wrapped_popup(
            frame,
            area,
            &format!("Fight {} of {} is won", scout.fight, scout.fights_max),
            lines,
        );
    }
}
