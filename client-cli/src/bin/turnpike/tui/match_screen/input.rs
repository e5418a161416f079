//! Turns the player's keys and clicks into actions, and lists the keys that work now.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use turnpike::protocol::socket::{ClientMessage, Say, Undo};

use super::{Abandon, CHAT_ID, Dialog, MatchScreen, RESIGNATION_ID, SocketState, UNDO_ID};
use crate::tui::{
    Action, Destination, RoomChange,
    keys::Key,
    widgets::{self, Typed, Typing},
};

impl MatchScreen {
    pub(in crate::tui) fn wants_mouse(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.wants_mouse())
    }

    pub(in crate::tui) fn click(&mut self, at: Position, window: Rect) -> Vec<Action> {
        let game =
            self.game.as_mut().filter(|_| self.dialog.is_none() && self.socket == SocketState::Up);
        self.notice = None;
        game.map(|game| game.click(at, widgets::rows(window)[1])).unwrap_or_default()
    }

    pub(in crate::tui) fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        let mut actions = match self.dialog.take() {
            Some(dialog) => self.press_in_dialog(dialog, key).into_iter().collect(),
            None => match self.game.as_mut().filter(|game| game.is_typing()) {
                Some(game) => {
                    self.notice = None;
                    game.press(key)
                }
                None => self.command(key),
            },
        };
        actions.retain(|action| !(self.has_resigned && matches!(action, Action::Submit { .. })));
        if std::mem::take(&mut self.is_away) {
            actions.push(Action::Send(ClientMessage::Back, None));
        }
        // While offline, the connection keeps orders to resend. Drop the rest, which would go stale.
        if self.socket != SocketState::Up {
            actions.retain(|action| !matches!(action, Action::Send(..)));
            self.has_unsent |= actions.iter().any(|action| matches!(action, Action::Submit { .. }));
        }
        actions
    }

    fn press_in_dialog(&mut self, dialog: Dialog, key: KeyEvent) -> Option<Action> {
        match (dialog, key.code) {
            (Dialog::Chat(typing), KeyCode::Enter) if self.socket != SocketState::Up => {
                self.dialog = Some(Dialog::Chat(typing));
            }
            (Dialog::Chat(mut typing), _) => match typing.press(key) {
                Typed::Entered(text) => {
                    let command = self.chat.command(&text, Some(self.info.id));
                    self.unsent_chat = if command.is_none() { text.clone() } else { String::new() };
                    let message = ClientMessage::Chat(Say::builder().text(text).build());
                    return command.or(Some(Action::Send(message, Some(CHAT_ID))));
                }
                Typed::More => self.dialog = Some(Dialog::Chat(typing)),
                Typed::Cancelled => {}
            },
            (Dialog::Confirm(Abandon::Resign), KeyCode::Char('y' | 'Y')) => {
                let message = ClientMessage::Resign;
                return Some(Action::Submit { message, id: RESIGNATION_ID, adds: false });
            }
            (Dialog::Confirm(Abandon::Cancel), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::ChangeRoom(self.info.id, RoomChange::Cancel));
            }
            (Dialog::Confirm(Abandon::Unseat(seat)), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::ChangeRoom(self.info.id, RoomChange::Unseat(seat)));
            }
            (Dialog::Log, code) if self.log.scroll(code) => {
                self.dialog = Some(Dialog::Log);
                return self.fetch_more_of_the_log();
            }
            _ => {}
        }
        None
    }

    fn command(&mut self, mut key: KeyEvent) -> Vec<Action> {
        if let KeyCode::Char(letter) = &mut key.code {
            letter.make_ascii_lowercase();
        }
        let is_live = self.socket != SocketState::None;
        let go = |destination| vec![Action::Go(destination)];
        match key.code {
            KeyCode::Char('q') => return vec![Action::Quit],
            KeyCode::Esc if self.game.as_mut().is_some_and(|game| game.close_popup()) => {}
            KeyCode::Esc => return go(Destination::Lobby),
            KeyCode::Enter if self.is_a_recap => return Vec::from_iter(self.resume_action()),
            KeyCode::Char('?') => self.dialog = Some(Dialog::Help),
            KeyCode::Char('t') if is_live => {
                let unsent = std::mem::take(&mut self.unsent_chat);
                self.dialog = Some(Dialog::Chat(Typing::starting_with(&unsent)));
            }
            KeyCode::PageUp if self.game.is_some() => return self.open_log(),
            KeyCode::Char('l') if self.log_key() == Some("l") => return self.open_log(),
            KeyCode::Char('u') if self.undo_turn.is_some() => {
                let message =
                    ClientMessage::Undo(Undo::builder().turn(self.undo_turn.unwrap_or(0)).build());
                return vec![Action::Submit { message, id: UNDO_ID, adds: false }];
            }
            KeyCode::Char('x') => self.dialog = self.way_to_abandon().map(Dialog::Confirm),
            KeyCode::Char('m') => return self.rematch().map(Action::Go).into_iter().collect(),
            KeyCode::Char('r') if is_live && self.game.is_some() && self.result().is_some() => {
                return go(Destination::Replay(self.info.id));
            }
            KeyCode::Char('n') if self.next_match().is_some() => {
                return self.next_match().map(Destination::Create).map(go).unwrap_or_default();
            }
            KeyCode::Char('g') if self.home().is_some() => {
                return go(Destination::Home(self.info.game.clone()));
            }
            code => match (self.is_waiting_room(), self.viewer, &mut self.game) {
                (_, _, Some(game)) => return game.press(key),
                (true, Some(viewer), _) => {
                    match self.waiting_room.press(code, &self.info, viewer) {
                        Some(Action::ChangeRoom(_, RoomChange::Unseat(seat)))
                            if self.is_the_creator() =>
                        {
                            self.dialog = Some(Dialog::Confirm(Abandon::Unseat(seat)))
                        }
                        action => return Vec::from_iter(action),
                    }
                }
                _ => {}
            },
        }
        Vec::new()
    }

    /// `l`, unless the game has a use of its own for that.
    fn log_key(&self) -> Option<&'static str> {
        let is_taken = self.game.as_ref()?.keys().iter().any(|(key, _)| *key == "l");
        Some(if is_taken { "PgUp" } else { "l" })
    }

    fn open_log(&mut self) -> Vec<Action> {
        self.dialog = Some(Dialog::Log);
        self.log.open();
        Vec::from_iter(self.fetch_more_of_the_log())
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        let is_typing = self.game.as_ref().is_some_and(|game| game.is_typing());
        match &self.dialog {
            Some(Dialog::Chat(_)) => return Typing::KEYS.into(),
            None if is_typing => return Typing::KEYS.into(),
            Some(Dialog::Confirm(_)) => return vec![("y", "yes"), ("n", "no")],
            Some(Dialog::Log) => return vec![("↑↓", "scroll"), ("Esc", "close the log")],
            _ => {}
        }
        let ways_out = [("Esc", "lobby"), ("q", "quit")];
        let mut keys = Vec::from_iter(self.is_a_recap.then_some(("Enter", "skip to now")));
        if self.result().is_some() {
            keys.extend(self.next_match().map(|_| ("n", "next level")));
            keys.extend(self.game.as_ref().map(|_| ("r", "replay")));
            keys.extend(self.rematch().map(|_| ("m", "rematch")));
            keys.extend(self.home().map(|name| ("g", name)));
            keys.extend(ways_out);
        }
        match (&self.game, self.viewer) {
            (Some(game), _) => keys.extend(game.keys()),
            (None, Some(viewer)) if self.is_waiting_room() => {
                keys.extend(self.waiting_room.keys(&self.info, viewer))
            }
            _ => {}
        }
        keys.extend(self.undo_turn.map(|_| ("u", "undo")));
        keys.extend(self.log_key().map(|key| (key, "log")));
        keys.extend((self.socket != SocketState::None).then_some(("t", "chat")));
        keys.extend((self.way_to_abandon() == Some(Abandon::Resign)).then_some(("x", "resign")));
        keys.extend(ways_out.into_iter().filter(|_| self.result().is_none()));
        let mut taken = std::collections::BTreeSet::new();
        keys.retain(|(key, _)| taken.insert(*key));
        keys
    }
}
