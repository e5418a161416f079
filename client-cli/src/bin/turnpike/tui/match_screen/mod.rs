//! One match, live or replayed, whatever its game: the link, the waiting room, chat, the turn's
//! clock, and the ways out. The game's own screen sits in the middle.

mod draw;

use std::time::Duration;

use anyhow::Context;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use turnpike::protocol::{
    AccountId, Code, Json, Malformed, Match, MatchId, MatchStatus, Outcome, Seat,
    http::NewMatch,
    socket::{self, ClientMessage, Roster, Say, ServerMessage, Welcome},
};

use super::{
    Action, Arrangement, Destination, Request,
    chat::Chat,
    games::{self, GameScreen},
    keys::Key,
    waiting_room::WaitingRoom,
    widgets::{self, Typed, Typing},
};
use crate::{recording::Recording, session::is_correspondence};

const COMPLAINT_SHOWN_FOR: Duration = Duration::from_secs(5);

pub(super) struct MatchScreen {
    info: Match,
    reader: Option<AccountId>,
    seat: Option<Seat>,
    link: Link,
    /// Since the screen opened.
    now: Duration,
    deadline: Option<Duration>,
    thinking: Vec<Seat>,
    outcome: Option<Outcome>,
    /// The outcome in words.
    ending: String,
    waiting_room: WaitingRoom,
    /// It waits here for the first view.
    scene: Option<Json>,
    stage: Option<Box<dyn GameScreen>>,
    chat: Chat,
    dialog: Option<Dialog>,
    complaint: Option<(Duration, String)>,
    /// The socket is open, and its server is waiting for another. Orders may still get through.
    is_held_up: bool,
    /// A bot stands in for the player.
    is_away: bool,
    /// It replays what the player has missed, and then gives way to the match.
    is_a_recap: bool,
    /// What the match did to the player's rating and season.
    pub(super) rating_change: String,
}

#[derive(PartialEq)]
enum Link {
    /// A replay needs none.
    None,
    Connecting,
    Up,
    Lost(String),
    Ended(String),
}

enum Dialog {
    Chat(Typing),
    Confirm(Irreversible),
    Help,
}

#[derive(Clone, Copy)]
enum Irreversible {
    Resign,
    Cancel,
}

/// Orders count their ids from 1.
const RESIGNATION_ID: u64 = 0;

impl MatchScreen {
    fn new(info: Match, reader: Option<AccountId>, link: Link) -> Self {
        Self {
            seat: reader.and_then(|reader| info.seat_of(reader)),
            info,
            reader,
            link,
            now: Duration::ZERO,
            deadline: None,
            thinking: Vec::new(),
            outcome: None,
            ending: String::new(),
            waiting_room: WaitingRoom::default(),
            scene: None,
            stage: None,
            chat: Chat::default(),
            dialog: None,
            complaint: None,
            is_held_up: false,
            is_away: false,
            is_a_recap: false,
            rating_change: String::new(),
        }
    }

    pub(super) fn live(info: Match, reader: AccountId) -> Self {
        Self::new(info, Some(reader), Link::Connecting)
    }

    pub(super) fn replay(
        mut recording: Recording,
        reader: Option<AccountId>,
    ) -> anyhow::Result<Self> {
        let game = games::find(&recording.header.info.game);
        if !recording.header.narrated {
            recording.ending = recording
                .outcome
                .iter()
                .map(|outcome| Outcome::in_words(&outcome.reason))
                .collect();
            game.narrate(&mut recording);
        }
        let mut match_screen = Self::new(recording.header.info.clone(), reader, Link::None);
        let first_human = match_screen.info.seats.iter().find(|seat| seat.account.is_some());
        let followed = match_screen.seat.or(first_human.map(|seat| seat.seat));
        match_screen.stage =
            Some(game.replay(&recording, followed).context("The replay is damaged")?);
        (match_screen.outcome, match_screen.ending) = (recording.outcome, recording.ending);
        Ok(match_screen)
    }

    pub(super) fn recap(recording: Recording, reader: AccountId) -> anyhow::Result<Self> {
        let played = recording.turns.len() as u32;
        let mut match_screen = Self::replay(recording, Some(reader))?;
        (match_screen.is_a_recap, match_screen.info.turn) = (true, played + 1);
        Ok(match_screen)
    }

    /// Leaves a recap that has played to its end.
    pub(super) fn move_on(&mut self) -> Option<Action> {
        self.stage.as_ref().filter(|stage| stage.is_at_the_end() && self.complaint.is_none())?;
        self.way_back()
    }

    fn way_back(&self) -> Option<Action> {
        self.is_a_recap.then(|| Action::Go(Destination::Resume(self.info.id, self.info.turn - 1)))
    }

    pub(super) fn merge_chat(&mut self, of: Option<MatchId>, lines: Vec<socket::Chat>) {
        lines
            .into_iter()
            .filter(|_| of == Some(self.info.id))
            .for_each(|said| self.chat.hear(said, self.now));
    }

    /// What a message calls for beside the socket.
    pub(super) fn request(&self, message: &ServerMessage) -> Option<Request> {
        let id = self.info.id;
        match (message, self.seat) {
            (ServerMessage::Welcome(_), _) => Some(Request::ReadChat(id)),
            // In play, it follows a gap in which lines may have been missed.
            (ServerMessage::Match(_), _) if self.stage.is_some() => Some(Request::ReadChat(id)),
            (ServerMessage::Prompt(prompt), Some(_)) if is_correspondence(&self.info) => {
                Some(Request::Bookmark(id, prompt.turn.saturating_sub(1)))
            }
            (ServerMessage::Over(_), Some(_)) => Some(Request::ReadResult(id)),
            _ => None,
        }
    }

    pub(super) fn pass_time(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.complaint.take_if(|(at, _)| *at + COMPLAINT_SHOWN_FOR < self.now);
        if let Some(stage) = &mut self.stage {
            stage.pass_time(elapsed);
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.is_moving())
    }

    pub(super) fn complain(&mut self, complaint: String) {
        self.complaint = Some((self.now, complaint));
    }

    pub(super) fn lose_link(&mut self, cause: String) {
        // Later attempts fail for duller reasons than the first.
        if !matches!(self.link, Link::Lost(_)) {
            self.link = Link::Lost(cause);
        }
        self.deadline = None;
    }

    pub(super) fn end_link(&mut self, cause: String) {
        (self.link, self.deadline) = (Link::Ended(cause), None);
    }

    /// What to print after the screen has gone.
    pub(super) fn parting_advice(&self) -> Option<String> {
        let link = &self.info.link;
        match (&self.link, &self.outcome, self.seat) {
            (Link::None, ..) => None,
            (_, None, Some(_)) if self.stage.as_ref().is_none_or(|stage| stage.is_playing()) => {
                Some(format!("Your seat is kept. To return: turnpike join {link}"))
            }
            (_, Some(_), _) if self.stage.is_some() => {
                Some(format!("To see it again: turnpike replay {link}"))
            }
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, message: ServerMessage, id: Option<u64>) -> Vec<Action> {
        self.understand(message, id).unwrap_or_else(|cause| {
            self.complain(format!("The server sent what this client cannot read: {cause}"));
            Vec::new()
        })
    }

    fn understand(
        &mut self,
        message: ServerMessage,
        id: Option<u64>,
    ) -> Result<Vec<Action>, Malformed> {
        self.is_held_up &= !matches!(
            message,
            ServerMessage::Welcome(_)
                | ServerMessage::Match(_)
                | ServerMessage::Prompt(_)
                | ServerMessage::Over(_)
        );
        let first_view = match &message {
            ServerMessage::Prompt(prompt) => Some((prompt.turn.saturating_sub(1), &prompt.view)),
            ServerMessage::Over(over) => over.view.as_ref().map(|view| (self.info.turn, view)),
            _ => None,
        };
        if let Some((turns_played, view)) = first_view
            && let Some(scene) = self.scene.take()
        {
            self.stage = Some(games::find(&self.info.game).live(
                &self.info.game,
                &scene,
                self.seat,
                turns_played,
                view,
            )?);
        }
        match (message, &mut self.stage) {
            (
                ServerMessage::Welcome(Welcome { info, seat, .. })
                | ServerMessage::Match(Roster { info, seat, .. }),
                _,
            ) => {
                if let Some(heat) = self
                    .reader
                    .and_then(|reader| info.moved.get(&reader))
                    .filter(|_| self.seat.is_some())
                {
                    return Ok(vec![Action::Go(Destination::Join(heat.to_string()))]);
                }
                if self.seat.is_some() && seat.is_none() {
                    self.complain("You no longer have a seat in this match.".into());
                }
                (self.info, self.seat, self.link) = (info, seat, Link::Up);
            }
            (ServerMessage::Scene(scene), None) => self.scene = Some(scene.scene),
            (ServerMessage::Prompt(prompt), Some(stage)) => {
                self.deadline = prompt.ms_left.map(|ms| self.now + Duration::from_millis(ms));
                self.thinking.clone_from(&prompt.waiting);
                self.is_away = self.seat.is_some_and(|seat| prompt.away.contains(&seat));
                return stage.prompt(&prompt);
            }
            (ServerMessage::Resolved(resolved), Some(stage)) => {
                (self.deadline, self.thinking) = (None, Vec::new());
                stage.resolved(&resolved)?;
            }
            (ServerMessage::Waiting(waiting), _) => self.thinking = waiting.waiting,
            (ServerMessage::Resigned(resigned), _) if Some(resigned.seat) != self.seat => {
                let name = self
                    .info
                    .seats
                    .get(resigned.seat.index())
                    .and_then(|seat| seat.name.as_deref());
                self.complain(format!("{} has resigned.", name.unwrap_or("A player")));
            }
            (ServerMessage::Accepted(_), Some(stage)) => stage.accepted(id),
            (ServerMessage::Preview(preview), Some(stage)) => stage.preview(&preview)?,
            (ServerMessage::Draft(draft), Some(stage)) => return stage.draft(&draft),
            (ServerMessage::Answer(answer), Some(stage)) => return stage.answer(&answer),
            (ServerMessage::Chat(said), _) => self.chat.hear(said, self.now),
            (ServerMessage::Over(over), stage) => {
                (self.deadline, self.outcome, self.is_away) = (None, Some(over.outcome), false);
                self.ending = over.ending;
                stage.as_mut().map(|stage| stage.over(over.view.as_ref())).transpose()?;
            }
            (ServerMessage::Error(failure), _)
                if failure.code == Code::Unavailable && id.is_none() =>
            {
                (self.is_held_up, self.deadline) = (true, None);
            }
            // The connection sends it again.
            (ServerMessage::Error(failure), _) if failure.code == Code::Unavailable => {}
            // A key pressed as the turn closed counts for the next one.
            (ServerMessage::Error(failure), stage) if failure.code == Code::StaleTurn => {
                stage.iter_mut().zip(id).for_each(|(stage, id)| stage.stale(id));
            }
            (ServerMessage::Error(failure), stage) => {
                let actions = stage.as_mut().zip(id).map(|(stage, id)| stage.refused(id));
                self.complain(failure.message);
                return Ok(actions.unwrap_or_default());
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn is_the_creator(&self) -> bool {
        self.reader.is_some() && self.reader == self.info.creator
    }

    fn is_waiting_room(&self) -> bool {
        self.info.status == MatchStatus::Open && self.outcome.is_none()
    }

    /// The outcome, once the screen has caught up with it.
    fn result(&self) -> Option<&Outcome> {
        self.outcome
            .as_ref()
            .filter(|_| self.stage.as_ref().is_none_or(|stage| stage.is_at_the_end()))
    }

    fn irreversible(&self) -> Option<Irreversible> {
        if self.is_waiting_room() {
            return self.is_the_creator().then_some(Irreversible::Cancel);
        }
        self.stage.as_ref().filter(|stage| stage.is_playing()).map(|_| Irreversible::Resign)
    }

    /// The name of the game's home, once the player may go there.
    fn home(&self) -> Option<&'static str> {
        let home = games::find(&self.info.game).home_key().map(|(_, name)| name);
        home.filter(|_| self.result().is_some() && self.seat.is_some())
    }

    fn sequel(&self) -> Option<NewMatch> {
        self.stage
            .as_ref()
            .filter(|_| self.result().is_some() && self.seat.is_some())?
            .sequel(&self.info)
    }

    pub(super) fn wants_mouse(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.wants_mouse())
    }

    pub(super) fn click(&mut self, at: Position, window: Rect) -> Vec<Action> {
        let stage = self.stage.as_mut().filter(|_| self.dialog.is_none() && self.link == Link::Up);
        self.complaint = None;
        stage.map(|stage| stage.click(at, widgets::rows(window)[1])).unwrap_or_default()
    }

    /// Those who took part can call a rematch or join it. Others can watch one that has been called.
    fn rematch(&self) -> Option<Destination> {
        self.result()?;
        match self.seat.is_some() || self.is_the_creator() {
            true => Some(Destination::Rematch(self.info.id)),
            false => self.info.rematch.map(Destination::Watch),
        }
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        let mut actions = match self.dialog.take() {
            Some(dialog) => self.answer(dialog, key).into_iter().collect(),
            None => match self.stage.as_mut().filter(|stage| stage.is_typing()) {
                Some(stage) => {
                    self.complaint = None;
                    stage.press(key)
                }
                None => self.command(key),
            },
        };
        actions.extend(
            std::mem::take(&mut self.is_away).then_some(Action::Send(ClientMessage::Back, None)),
        );
        // Orders are kept by the connection. Anything else would be out of date by the time it is back.
        actions.retain(|action| self.link == Link::Up || !matches!(action, Action::Send(..)));
        actions
    }

    fn answer(&mut self, dialog: Dialog, key: KeyEvent) -> Option<Action> {
        match (dialog, key.code) {
            (Dialog::Chat(typing), KeyCode::Enter) if self.link != Link::Up => {
                self.dialog = Some(Dialog::Chat(typing));
            }
            (Dialog::Chat(mut typing), _) => match typing.press(key) {
                Typed::Entered(text) => {
                    let command = self.chat.command(&text, Some(self.info.id));
                    let said = ClientMessage::Chat(Say::builder().text(text).build());
                    return command.or(Some(Action::Send(said, None)));
                }
                Typed::More => self.dialog = Some(Dialog::Chat(typing)),
                Typed::Cancelled => {}
            },
            (Dialog::Confirm(Irreversible::Resign), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::Submit(ClientMessage::Resign, RESIGNATION_ID, false));
            }
            (Dialog::Confirm(Irreversible::Cancel), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::Arrange(self.info.id, Arrangement::Cancel));
            }
            _ => {}
        }
        None
    }

    fn command(&mut self, mut key: KeyEvent) -> Vec<Action> {
        if let KeyCode::Char(letter) = &mut key.code {
            letter.make_ascii_lowercase();
        }
        let go = |destination| vec![Action::Go(destination)];
        match key.code {
            KeyCode::Char('q') => return vec![Action::Quit],
            KeyCode::Esc if self.stage.as_mut().is_some_and(|stage| stage.close_popup()) => {}
            KeyCode::Esc => return go(Destination::Lobby),
            KeyCode::Enter if self.is_a_recap => return Vec::from_iter(self.way_back()),
            KeyCode::Char('?') => self.dialog = Some(Dialog::Help),
            KeyCode::Char('t') if self.link != Link::None => {
                self.dialog = Some(Dialog::Chat(Typing::default()))
            }
            KeyCode::Char('x') => self.dialog = self.irreversible().map(Dialog::Confirm),
            KeyCode::Char('m') => return self.rematch().map(Action::Go).into_iter().collect(),
            KeyCode::Char('r')
                if self.link != Link::None && self.stage.is_some() && self.result().is_some() =>
            {
                return go(Destination::Replay(self.info.id));
            }
            KeyCode::Char('n') if self.sequel().is_some() => {
                return self.sequel().map(Destination::Create).map(go).unwrap_or_default();
            }
            KeyCode::Char('g') if self.home().is_some() => {
                return go(Destination::Home(self.info.game.clone()));
            }
            code => {
                return match (self.is_waiting_room(), self.reader, &mut self.stage) {
                    (_, _, Some(stage)) => stage.press(key),
                    (true, Some(reader), _) => {
                        self.waiting_room.press(code, &self.info, reader).into_iter().collect()
                    }
                    _ => Vec::new(),
                };
            }
        }
        Vec::new()
    }

    fn keys(&self) -> Vec<Key> {
        match &self.dialog {
            Some(Dialog::Chat(_)) => return Typing::KEYS.into(),
            None if self.stage.as_ref().is_some_and(|stage| stage.is_typing()) => {
                return Typing::KEYS.into();
            }
            Some(Dialog::Confirm(_)) => return vec![("y", "yes"), ("n", "no")],
            _ => {}
        }
        let ways_out = [("Esc", "lobby"), ("q", "quit")];
        let mut keys = Vec::from_iter(self.is_a_recap.then_some(("Enter", "skip to now")));
        if self.result().is_some() {
            keys.extend(self.sequel().map(|_| ("n", "next level")));
            keys.extend(self.stage.as_ref().map(|_| ("r", "replay")));
            keys.extend(self.rematch().map(|_| ("m", "rematch")));
            keys.extend(self.home().map(|name| ("g", name)));
            keys.extend(ways_out);
        }
        match (&self.stage, self.reader) {
            (Some(stage), _) => keys.extend(stage.keys()),
            (None, Some(reader)) if self.is_waiting_room() => {
                keys.extend(self.waiting_room.keys(&self.info, reader))
            }
            _ => {}
        }
        keys.extend((self.link != Link::None).then_some(("t", "chat")));
        keys.extend(
            matches!(self.irreversible(), Some(Irreversible::Resign)).then_some(("x", "resign")),
        );
        keys.extend(ways_out.into_iter().filter(|_| self.result().is_none()));
        let mut taken = std::collections::BTreeSet::new();
        keys.retain(|(key, _)| taken.insert(*key));
        keys
    }
}
