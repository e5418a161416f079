//! A match before it starts.

use crossterm::event::KeyCode;
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Text},
    widgets::List,
};
use turnpike::protocol::{AccountId, Match, Occupant, SeatInfo, http::EmptySeats};

use super::{Action, Destination, RoomChange, games, keys::Key, widgets};
use crate::text::fit;

const SEED_WARNING: &str = "   Its creator chose the seed, and can know every roll.";

#[derive(Default)]
pub(super) struct WaitingRoom {
    selected: usize,
}

impl WaitingRoom {
    /// The selected seat, if the viewer may remove its player.
    fn removable<'a>(&self, info: &'a Match, viewer: AccountId) -> Option<&'a SeatInfo> {
        let other = |seat: &&SeatInfo| {
            seat.account.or(seat.reserved_for).is_some_and(|account| account != viewer)
        };
        info.seats.get(self.selected).filter(other).filter(|_| info.creator == Some(viewer))
    }

    pub(super) fn keys(&self, info: &Match, viewer: AccountId) -> Vec<Key> {
        let mut keys =
            Vec::from_iter(info.seat_of(viewer).and(games::find(&info.game).entry_keys()));
        if info.creator == Some(viewer) {
            keys.extend([("s", "start with bots"), ("d", "start without")]);
            let can_remove = self.removable(info, viewer).is_some();
            keys.push(if can_remove { ("k", "remove") } else { ("↑↓", "choose") });
            keys.push(("x", "cancel"));
        }
        let is_seated = info.seat_of(viewer).is_some();
        keys.push(if is_seated { ("l", "leave seat") } else { ("j", "take a seat") });
        keys
    }

    pub(super) fn press(
        &mut self,
        key: KeyCode,
        info: &Match,
        viewer: AccountId,
    ) -> Option<Action> {
        let change = match (key, info.creator == Some(viewer)) {
            (KeyCode::Char('s'), true) => RoomChange::Start(EmptySeats::Bots),
            (KeyCode::Char('d'), true) => RoomChange::Start(EmptySeats::Drop),
            (KeyCode::Char('k'), true) => RoomChange::Unseat(self.removable(info, viewer)?.seat),
            (KeyCode::Char('l'), _) => RoomChange::Unseat(info.seat_of(viewer)?),
            (KeyCode::Char('j'), _) => {
                return Some(Action::Go(Destination::Join(info.code.clone())));
            }
            (KeyCode::Up | KeyCode::Down, _) => {
                let moved =
                    self.selected.saturating_add_signed(if key == KeyCode::Up { -1 } else { 1 });
                self.selected = moved.min(info.seats.len().saturating_sub(1));
                return None;
            }
            _ => {
                let own = info.seats.get(info.seat_of(viewer)?.index())?;
                RoomChange::Enter(games::find(&info.game).change_entry(own.party.as_ref(), key)?)
            }
        };
        Some(Action::ChangeRoom(info.id, change))
    }

    /// Returns the area that is left for chat.
    pub(super) fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        info: &Match,
        viewer: AccountId,
    ) -> Rect {
        let seats = Constraint::Max(info.seats.len() as u16 + 1);
        let [invitation, list, chat] =
            Layout::vertical([Constraint::Length(6), seats, Constraint::Min(3)]).areas(area);
        let lines = vec![
            Line::default(),
            Line::from(vec!["   The code is ".into(), info.code.as_str().bold(), ".".into()]),
            Line::from("   Send friends this link, for a browser or for `turnpike join`:"),
            Line::default(),
            Line::from(format!("       {}", info.link)).bold(),
            Line::from(if info.seed_chosen { SEED_WARNING } else { "" }),
        ];
        frame.render_widget(Text::from(lines), invitation);

        let row = |seat: &SeatInfo| {
            let empty = if seat.reserved_for.is_some() { "(reserved)" } else { "(free)" };
            let (name, number) = (seat.name.as_deref().unwrap_or(empty), seat.seat.0 + 1);
            let notes = [
                (seat.account == Some(viewer)).then(|| "you".into()),
                (seat.account.is_some() && seat.account == info.creator).then(|| "creator".into()),
                seat.bot_account.then(|| "bot account".into()),
                seat.party_text.clone(),
            ];
            let notes = notes.into_iter().flatten().collect::<Vec<String>>().join(", ");
            let line = Line::from(format!("{number:>2}  {}  {notes}", fit(name, 24)));
            if seat.occupant == Occupant::Empty { line.dim() } else { line }
        };
        let cursor = if info.creator == Some(viewer) { " › " } else { "   " };
        let rows = List::new(info.seats.iter().map(row)).highlight_symbol(cursor);
        widgets::scrolled(frame, list, rows, Some(self.selected));
        chat
    }
}
