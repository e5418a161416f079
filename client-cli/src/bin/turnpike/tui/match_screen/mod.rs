//! The screen for a match of any game, live or replayed. It handles the connection state, the
//! waiting room, chat, the turn clock and leaving, and contains the game's own screen.

mod clocks;
mod draw;
mod input;
mod log;

use std::time::Duration;

use anyhow::Context;
use turnpike::protocol::{
    AccountId, Code, Json, Malformed, Match, MatchId, MatchStatus, Outcome, Seat,
    http::NewMatch,
    log::MatchLog,
    socket::{self, Roster, ServerMessage, Welcome},
    world::Played,
};

use self::{clocks::Clocks, log::Log};
use super::{
    Action, Destination, Request,
    chat::Chat,
    games::{self, GameScreen, Opening},
    waiting_room::WaitingRoom,
    widgets::Typing,
};
use crate::{recording::Recording, session::is_correspondence};

const NOTICE_SHOWN_FOR: Duration = Duration::from_secs(5);

pub(super) struct MatchScreen {
    info: Match,
    viewer: Option<AccountId>,
    seat: Option<Seat>,
    socket: SocketState,
    /// The time since the screen opened.
    now: Duration,
    deadline: Option<Duration>,
    clocks: Clocks,
    /// The open turn, if the player may take their last move back in it.
    undo_turn: Option<u32>,
    /// When the time for that move would be up.
    undo_until: Option<Duration>,
    thinking: Vec<Seat>,
    outcome: Option<Outcome>,
    /// The outcome in words.
    ending: String,
    waiting_room: WaitingRoom,
    /// Held until the first view arrives, as the game's screen needs both.
    scene: Option<Json>,
    game: Option<Box<dyn GameScreen>>,
    chat: Chat,
    /// A line of chat that the server has not accepted, to be offered again.
    unsent_chat: String,
    log: Log,
    dialog: Option<Dialog>,
    notice: Option<(Duration, String)>,
    /// The socket is open, but its server is waiting on another server. Orders may still arrive.
    is_stalled: bool,
    /// Orders or a resignation were given while the connection was down.
    has_unsent: bool,
    /// A bot stands in for the player.
    is_away: bool,
    /// This replays the turns that the player missed, and then switches to the live match.
    is_a_recap: bool,
    has_resigned: bool,
    /// The player had a seat in the waiting room, and has none now.
    has_lost_seat: bool,
    /// What the match did to the player's home, rating and season.
    own_result: Option<Played>,
}

#[derive(PartialEq)]
enum SocketState {
    /// A replay has no connection.
    None,
    Connecting,
    Up,
    Lost(String),
    Ended(String),
}

enum Dialog {
    Chat(Typing),
    Confirm(Abandon),
    Log,
    Help,
}

#[derive(Clone, Copy, PartialEq)]
enum Abandon {
    Resign,
    Cancel,
    /// The creator removes a player, or gives up their own seat and with it the match.
    Unseat(Seat),
}

/// Orders number their ids from 1, so this cannot clash.
const RESIGNATION_ID: u64 = 0;
const CHAT_ID: u64 = u32::MAX as u64;
const UNDO_ID: u64 = CHAT_ID - 1;

impl MatchScreen {
    fn new(info: Match, viewer: Option<AccountId>, socket: SocketState) -> Self {
        Self {
            seat: viewer.and_then(|viewer| info.seat_of(viewer)),
            info,
            viewer,
            socket,
            now: Duration::ZERO,
            deadline: None,
            clocks: Clocks::default(),
            undo_turn: None,
            undo_until: None,
            thinking: Vec::new(),
            outcome: None,
            ending: String::new(),
            waiting_room: WaitingRoom::default(),
            scene: None,
            game: None,
            chat: Chat::default(),
            unsent_chat: String::new(),
            log: Log::default(),
            dialog: None,
            notice: None,
            is_stalled: false,
            has_unsent: false,
            is_away: false,
            is_a_recap: false,
            has_resigned: false,
            has_lost_seat: false,
            own_result: None,
        }
    }

    pub(super) fn live(info: Match, viewer: AccountId) -> Self {
        Self::new(info, Some(viewer), SocketState::Connecting)
    }

    pub(super) fn id(&self) -> MatchId {
        self.info.id
    }

    /// The action to perform when the screen opens. A live match has no outcome yet.
    pub(super) fn start(&self) -> Option<Action> {
        self.outcome.as_ref().and(self.seat).map(|_| Action::Run(Request::ReadResult(self.info.id)))
    }

    pub(super) fn set_own_result(&mut self, played: Played) {
        if played.match_id == Some(self.info.id) {
            self.own_result = Some(played);
        }
    }

    pub(super) fn merge_log(&mut self, of: MatchId, page: MatchLog) {
        if of == self.info.id {
            self.log.add_page(page);
        }
    }

    fn fetch_more_of_the_log(&self) -> Option<Action> {
        self.log.wanted_before().map(|turn| Action::Run(Request::ReadLog(self.info.id, turn)))
    }

    pub(super) fn replay(
        mut recording: Recording,
        viewer: Option<AccountId>,
    ) -> anyhow::Result<Self> {
        let client = games::find(&recording.header.info.game);
        if !recording.header.narrated {
            let outcome = recording.outcome.as_ref();
            recording.ending = outcome.map_or(String::new(), |it| Outcome::in_words(&it.reason));
            client.narrate(&mut recording);
        }
        let mut screen = Self::new(recording.header.info.clone(), viewer, SocketState::None);
        let first_human = screen.info.seats.iter().find(|seat| seat.account.is_some());
        let followed = screen.seat.or(first_human.map(|seat| seat.seat));
        screen.game = Some(client.replay(&recording, followed).context("The replay is damaged")?);
        recording.turns.iter().for_each(|turn| screen.log.add(turn.turn, &turn.log));
        (screen.outcome, screen.ending) = (recording.outcome, recording.ending);
        Ok(screen)
    }

    pub(super) fn recap(recording: Recording, viewer: AccountId) -> anyhow::Result<Self> {
        let played = recording.turns.len() as u32;
        let mut screen = Self::replay(recording, Some(viewer))?;
        (screen.is_a_recap, screen.info.turn) = (true, played + 1);
        Ok(screen)
    }

    /// Leaves a recap that has played to its end.
    pub(super) fn leave_finished_recap(&mut self) -> Option<Action> {
        self.game.as_ref().filter(|game| game.is_at_the_end() && self.notice.is_none())?;
        self.resume_action()
    }

    fn resume_action(&self) -> Option<Action> {
        self.is_a_recap.then(|| Action::Go(Destination::Resume(self.info.id, self.info.turn - 1)))
    }

    pub(super) fn merge_chat(&mut self, of: Option<MatchId>, lines: Vec<socket::Chat>) {
        if of == Some(self.info.id) {
            self.chat.merge(lines, self.now);
        }
    }

    /// The HTTP request, if any, that a socket message should trigger.
    pub(super) fn request(&self, message: &ServerMessage) -> Option<Request> {
        let id = self.info.id;
        match (message, self.seat) {
            (ServerMessage::Welcome(_), _) => Some(Request::ReadChat(id)),
            // During play, this message follows a gap in which chat may have been missed.
            (ServerMessage::Match(_), _) if self.game.is_some() => Some(Request::ReadChat(id)),
            (ServerMessage::Resolved(turn), Some(_)) if is_correspondence(&self.info) => {
                Some(Request::Bookmark(id, turn.turn))
            }
            (ServerMessage::Over(_), Some(_)) => Some(Request::ReadResult(id)),
            _ => None,
        }
    }

    pub(super) fn pass_time(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.undo_turn.take_if(|_| self.undo_until.is_some_and(|until| until <= self.now));
        self.notice.take_if(|(at, _)| *at + NOTICE_SHOWN_FOR < self.now);
        if let Some(game) = &mut self.game {
            game.pass_time(elapsed);
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.is_moving())
    }

    pub(super) fn show_notice(&mut self, notice: String) {
        self.notice = Some((self.now, notice));
    }

    pub(super) fn connection_lost(&mut self, cause: String) {
        // Keep the first cause, which says more than those of failed reconnects.
        if !matches!(self.socket, SocketState::Lost(_)) {
            self.socket = SocketState::Lost(cause);
        }
        self.stop_time();
    }

    fn stop_time(&mut self) {
        (self.deadline, self.undo_turn) = (None, None);
        self.clocks.stop(self.now);
    }

    pub(super) fn connection_ended(&mut self, cause: String) {
        self.socket = SocketState::Ended(cause);
        self.stop_time();
    }

    /// The message to print after the program leaves the full-screen view.
    pub(super) fn exit_message(&self) -> Option<String> {
        let link = &self.info.link;
        match (&self.socket, &self.outcome, self.seat) {
            (SocketState::None, ..) => None,
            (_, None, Some(_)) if self.game.as_ref().is_none_or(|game| game.is_playing()) => {
                let unsent = if self.has_unsent { "Your last orders were not sent. " } else { "" };
                Some(format!("{unsent}Your seat is kept. To return: turnpike join {link}"))
            }
            (_, Some(_), _) if self.game.is_some() => {
                Some(format!("To see it again: turnpike replay {link}"))
            }
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, message: ServerMessage, id: Option<u64>) -> Vec<Action> {
        // The connection sends them when a prompt comes.
        self.has_unsent &= !matches!(message, ServerMessage::Prompt(_));
        self.handle_message(message, id).unwrap_or_else(|cause| {
            self.show_notice(format!("The server sent what this client cannot read: {cause}"));
            Vec::new()
        })
    }

    fn handle_message(
        &mut self,
        message: ServerMessage,
        id: Option<u64>,
    ) -> Result<Vec<Action>, Malformed> {
        self.is_stalled &= !matches!(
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
            let game = &self.info.game;
            let opening = Opening { game, scene: &scene, seat: self.seat, turns_played, view };
            self.game = Some(games::find(game).live(opening)?);
            self.log.missing_before = (turns_played > 0).then_some(turns_played + 1);
        }
        let is_held_up = matches!(&message, ServerMessage::Error(failure) if failure.code == Code::Unavailable && id.is_none());
        if is_held_up || matches!(message, ServerMessage::Resolved(_) | ServerMessage::Over(_)) {
            self.stop_time();
        }
        match (message, &mut self.game) {
            (
                ServerMessage::Welcome(Welcome { info, seat, .. })
                | ServerMessage::Match(Roster { info, seat, .. }),
                _,
            ) => {
                let heat = self.viewer.and_then(|viewer| info.moved.get(&viewer));
                if let Some(heat) = heat.filter(|_| self.seat.is_some()) {
                    return Ok(vec![Action::Go(Destination::Join(heat.to_string()))]);
                }
                self.has_lost_seat = seat.is_none() && (self.has_lost_seat || self.seat.is_some());
                if seat.and_then(|seat| info.seats.get(seat.index())).is_some_and(|own| own.removed)
                {
                    self.show_notice("A moderator has removed you from this match.".into());
                }
                (self.info, self.seat, self.socket) = (info, seat, SocketState::Up);
            }
            (ServerMessage::Scene(scene), None) => self.scene = Some(scene.scene),
            (ServerMessage::Prompt(prompt), Some(game)) => {
                self.clocks = Clocks::new(prompt.clocks.clone(), self.now);
                let ms_left = prompt.ms_left.filter(|&ms| !self.clocks.end_in(ms));
                self.deadline = ms_left.map(|ms| self.now + Duration::from_millis(ms));
                self.undo_turn = prompt.can_undo.then_some(prompt.turn);
                self.undo_until =
                    prompt.undo_ms_left.map(|ms| self.now + Duration::from_millis(ms));
                self.thinking.clone_from(&prompt.waiting);
                self.is_away = self.seat.is_some_and(|seat| prompt.away.contains(&seat));
                self.has_resigned = self.seat.is_some_and(|seat| prompt.resigned.contains(&seat));
                let actions = game.prompt(&prompt)?;
                return Ok(if self.has_resigned { Vec::new() } else { actions });
            }
            (ServerMessage::Resolved(resolved), Some(game)) => {
                self.thinking.clear();
                self.log.add(resolved.turn, &resolved.log);
                game.resolved(&resolved)?;
            }
            (ServerMessage::Waiting(waiting), _) => {
                (self.thinking, self.clocks) =
                    (waiting.waiting, Clocks::new(waiting.clocks, self.now))
            }
            (ServerMessage::Resigned(resigned), _) if Some(resigned.seat) == self.seat => {
                self.has_resigned = true
            }
            (ServerMessage::Resigned(resigned), _) => {
                let seat = self.info.seats.get(resigned.seat.index());
                let name = seat.and_then(|seat| seat.name.as_deref());
                self.show_notice(format!("{} has resigned.", name.unwrap_or("A player")));
            }
            (ServerMessage::Accepted(_), Some(game)) => game.accepted(id),
            (ServerMessage::Preview(preview), Some(game)) => game.preview(&preview)?,
            (ServerMessage::Draft(draft), Some(game)) => return game.draft(&draft),
            (ServerMessage::Answer(answer), Some(game)) => return game.answer(&answer),
            (ServerMessage::Chat(message), _) => {
                self.unsent_chat.retain(|_| id != Some(CHAT_ID));
                self.chat.insert(message, self.now)
            }
            (ServerMessage::ChatDeleted(deleted), _) => self.chat.remove(deleted.line),
            (ServerMessage::Over(over), game) => {
                (self.outcome, self.is_away) = (Some(over.outcome), false);
                self.ending = over.ending;
                game.as_mut().map(|game| game.over(over.view.as_ref())).transpose()?;
            }
            (ServerMessage::Error(failure), game) => match (failure.code, id) {
                (_, Some(CHAT_ID)) => {
                    self.show_notice(format!("{} Press t to say it again.", failure.message))
                }
                (Code::Unavailable, None) => self.is_stalled = true,
                // The connection resends the submission by itself.
                (Code::Unavailable, Some(_)) => {}
                (Code::StaleTurn, Some(UNDO_ID)) => {
                    self.show_notice("It is too late to undo.".into())
                }
                // A key pressed as the turn closed counts for the next one.
                (Code::StaleTurn, _) => game.iter_mut().zip(id).for_each(|(it, id)| it.stale(id)),
                _ => {
                    let actions = game.as_mut().zip(id).map(|(game, id)| game.refused(id));
                    self.show_notice(failure.message);
                    return Ok(actions.unwrap_or_default());
                }
            },
            _ => {}
        }
        Ok(Vec::new())
    }

    fn is_the_creator(&self) -> bool {
        self.viewer.is_some() && self.viewer == self.info.creator
    }

    fn is_waiting_room(&self) -> bool {
        self.info.status == MatchStatus::Open && self.outcome.is_none()
    }

    /// The outcome, once the screen has caught up with it.
    fn result(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|_| self.game.as_ref().is_none_or(|game| game.is_at_the_end()))
    }

    fn way_to_abandon(&self) -> Option<Abandon> {
        if self.is_waiting_room() {
            return self.is_the_creator().then_some(Abandon::Cancel);
        }
        self.game
            .as_ref()
            .filter(|it| it.is_playing() && !self.has_resigned)
            .map(|_| Abandon::Resign)
    }

    /// The name of the game's home, once the player may go there.
    fn home(&self) -> Option<&'static str> {
        let home = games::find(&self.info.game).home_key().map(|(_, name)| name);
        home.filter(|_| self.result().is_some() && self.seat.is_some())
    }

    fn next_match(&self) -> Option<NewMatch> {
        self.result().and(self.seat)?;
        self.game.as_ref()?.next_match(&self.info)
    }

    /// Those who took part can call a rematch or join it. Others can watch one that has been called.
    fn rematch(&self) -> Option<Destination> {
        self.result().filter(|_| self.game.as_ref().is_none_or(|game| game.offers_a_rematch()))?;
        match self.seat.is_some() || self.is_the_creator() {
            true => Some(Destination::Rematch(self.info.id)),
            false => self.info.rematch.map(Destination::Watch),
        }
    }
}
