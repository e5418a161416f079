//! The screens. Each takes keys, messages and elapsed time, and returns [`Action`]s. Only [`app`]
//! and [`requests`] do IO.

mod app;
mod chat;
mod form;
pub(crate) mod games;
mod keys;
mod lobby;
mod match_screen;
mod queue;
mod rankings;
mod requests;
mod terminal;
#[cfg(test)]
mod tests;
mod waiting_room;
mod widgets;

use anyhow::Context;
pub(crate) use app::run;
pub(crate) use queue::POLL_EVERY as QUEUE_POLL_EVERY;
use turnpike::protocol::{
    AccountId, Json, MatchId, MatchStatus, Seat,
    http::{EmptySeats, Join, NewMatch},
    socket::{ClientMessage, TryOrders},
};

use self::{games::GamePage, queue::QueueScreen, rankings::Rankings};
use crate::{
    recording::Recording,
    session::{Intent, MatchHandle, Session, is_correspondence},
};

/// A screen to switch to, with the data that it needs already fetched.
pub(crate) enum NextScreen {
    Lobby(Session),
    Game(Session, Box<dyn GamePage>),
    Rankings(Session, Box<Rankings>),
    Queue(Session, Box<QueueScreen>),
    Match(Box<MatchHandle>),
    /// The turns that the player has missed.
    Recap(Box<Recording>, Session),
    Replay(Box<Recording>, Option<Session>),
}

impl NextScreen {
    /// A match that has been played to its end opens as its replay.
    pub(crate) async fn for_match(handle: MatchHandle) -> anyhow::Result<Self> {
        if handle.info.status == MatchStatus::Over && handle.info.turn > 0 {
            return Self::replay(handle.session, handle.info.id).await;
        }
        let MatchHandle { session, info, intent } = &handle;
        let is_back = *intent != Intent::Watch && handle.is_seated() && is_correspondence(info);
        if is_back && info.turn > 1 {
            let seen = session.client.bookmark(info.id).await?.seen;
            if seen + 1 < info.turn {
                let mut recording = Recording::parse(&session.client.replay(info.id).await?)?;
                recording.seen = recording.turns.len().min(seen as usize);
                return Ok(Self::Recap(Box::new(recording), handle.session));
            }
        }
        let is_choosing =
            *intent != Intent::Watch && info.status == MatchStatus::Open && !handle.is_seated();
        let game = games::find(&info.game);
        if is_choosing && game.has_party_picker() && !info.seed_chosen {
            let home = session.client.home(&info.game).await?;
            if let Some(picker) = game.open_party_picker(info, &home, *intent == Intent::Host) {
                return Ok(Self::Game(handle.session, picker));
            }
        }
        handle.take_seat().await?;
        Ok(Self::Match(Box::new(handle)))
    }

    pub(crate) async fn queue(session: Session, game: String) -> anyhow::Result<Self> {
        let queued = session.client.join_queue(&game, &Join::default()).await?;
        Ok(Self::Queue(session, Box::new(QueueScreen::new(game, queued))))
    }

    pub(crate) async fn home(session: Session, game: &str) -> anyhow::Result<Self> {
        let home: Json = session.client.home(game).await?;
        let page = games::find(game).open_home(&home)?;
        Ok(Self::Game(session, page.with_context(|| format!("{game} has no screen for its home"))?))
    }

    async fn replay(session: Session, id: MatchId) -> anyhow::Result<Self> {
        let recording = Recording::parse(&session.client.replay(id).await?)?;
        Ok(Self::Replay(Box::new(recording), Some(session)))
    }
}

/// What a screen asks for.
#[derive(Debug)]
pub(crate) enum Action {
    /// Sends a message once, with an optional id that the reply will repeat.
    Send(ClientMessage, Option<u64>),
    /// Sends orders or a resignation until the server replies. With `adds`, the orders add to
    /// earlier unanswered ones instead of replacing them.
    Submit {
        message: ClientMessage,
        id: u64,
        adds: bool,
    },
    Go(Destination),
    ChangeRoom(MatchId, RoomChange),
    /// A game, and a deed to do at home in it.
    AtHome(&'static str, Json),
    /// Asks what joining would put at stake. The response carries the same request id.
    FetchStakes(MatchId, Join, u64),
    Run(Request),
    /// Polls the screen's data immediately.
    Refresh,
    Quit,
}

impl Action {
    /// Asks the server what these orders would do.
    fn preview(turn: u32, orders: Json) -> Self {
        let tried = TryOrders::builder().turn(turn).orders(orders).build();
        Self::Send(ClientMessage::Preview(tried), None)
    }
}

/// A request that leaves the player on their screen.
#[derive(Debug)]
pub(crate) enum Request {
    /// Posts to the lobby's chat.
    Say(String),
    /// A player's name, and the match whose chat to reload (`None` for the lobby's).
    Mute(String, Option<MatchId>),
    Unmute(AccountId),
    /// Reads a match's chat.
    ReadChat(MatchId),
    Bookmark(MatchId, u32),
    /// Asks what a match did to the player's rating.
    ReadResult(MatchId),
}

#[derive(Debug)]
pub(crate) enum Destination {
    Lobby,
    Create(NewMatch),
    /// An id, a code or a link.
    Join(String),
    /// Takes a seat, with a party that has been chosen.
    Seat(MatchId, Join),
    /// Cancels a match, and goes to the lobby.
    CancelMatch(MatchId),
    /// The account's home in a game.
    Home(String),
    /// The quick match of the server's first game.
    QuickMatch,
    /// The rankings screen, opened at this tab.
    Rankings(usize),
    Queue(String),
    /// Leaves the queue for the lobby, or for a match if one was just found.
    LeaveQueue(String),
    Event(String),
    /// Returns to a live match after a recap, and bookmarks this turn as seen.
    Resume(MatchId, u32),
    Watch(MatchId),
    Replay(MatchId),
    Rematch(MatchId),
}

/// A change to a waiting room.
#[derive(Debug, PartialEq)]
pub(crate) enum RoomChange {
    Start(EmptySeats),
    Unseat(Seat),
    /// Takes the same seat again, with another entry.
    Enter(Json),
    Cancel,
}
