//! The screens. Each takes keys, messages and the time, and returns [`Action`]s; only [`app`] and [`requests`] do IO.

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

pub(crate) use app::run;
pub(crate) use queue::POLL_EVERY as QUEUE_POLL_EVERY;
use turnpike::protocol::{
    AccountId, Json, MatchId, MatchStatus, Seat,
    http::{EmptySeats, Join, NewMatch},
    socket::ClientMessage,
};

use self::{games::GamePage, queue::QueueScreen, rankings::Rankings};
use crate::{
    recording::Recording,
    session::{Intent, Session, Visit, is_correspondence},
};

/// Something to show, with all that it needs fetched.
pub(crate) enum Place {
    Lobby(Session),
    Game(Session, Box<dyn GamePage>),
    Rankings(Session, Box<Rankings>),
    Queue(Session, Box<QueueScreen>),
    Match(Box<Visit>),
    /// The turns that the player has missed.
    Recap(Box<Recording>, Session),
    Replay(Box<Recording>, Option<Session>),
}

impl Place {
    /// A match that has been played to its end opens as its replay.
    pub(crate) async fn of(visit: Visit) -> anyhow::Result<Self> {
        if visit.info.status == MatchStatus::Over && visit.info.turn > 0 {
            return Self::replay(visit.session, visit.info.id).await;
        }
        let Visit { session, info, intent } = &visit;
        let is_back = *intent != Intent::Watch && visit.is_seated() && is_correspondence(info);
        if is_back && info.turn > 1 {
            let seen = session.client.bookmark(info.id).await?.seen;
            if seen + 1 < info.turn {
                let mut recording = Recording::parse(&session.client.replay(info.id).await?)?;
                recording.seen = recording.turns.len().min(seen as usize);
                return Ok(Self::Recap(Box::new(recording), visit.session));
            }
        }
        let is_choosing = *intent != Intent::Watch
            && info.status == MatchStatus::Open
            && info.seat_of(session.account.id).is_none();
        let game = games::find(&info.game);
        if is_choosing && game.has_party_picker() && !info.seed_chosen {
            let home = session.client.home(&info.game).await?;
            if let Some(picker) = game.open_party_picker(info, &home, *intent == Intent::Host) {
                return Ok(Self::Game(visit.session, picker));
            }
        }
        visit.take_seat().await?;
        Ok(Self::Match(Box::new(visit)))
    }

    pub(crate) async fn queue(session: Session, game: String) -> anyhow::Result<Self> {
        let queued = session.client.join_queue(&game, &Join::default()).await?;
        Ok(Self::Queue(session, Box::new(QueueScreen::new(game, queued))))
    }

    pub(crate) async fn home(session: Session, game: &str) -> anyhow::Result<Self> {
        let home: Json = session.client.home(game).await?;
        let page = games::find(game).open_home(&home)?;
        Ok(Self::Game(
            session,
            page.ok_or_else(|| anyhow::anyhow!("{game} has no screen for its home"))?,
        ))
    }

    async fn replay(session: Session, id: MatchId) -> anyhow::Result<Self> {
        let recording = Recording::parse(&session.client.replay(id).await?)?;
        Ok(Self::Replay(Box::new(recording), Some(session)))
    }
}

/// What a screen asks for.
#[derive(Debug)]
pub(crate) enum Action {
    /// With the `id` that its answer will repeat.
    Send(ClientMessage, Option<u64>),
    /// Orders or a resignation, with its id, which the connection sends until it is answered. The flag
    /// says that orders add to earlier ones.
    Submit(ClientMessage, u64, bool),
    Go(Destination),
    Arrange(MatchId, Arrangement),
    /// A game, and a deed to do at home in it.
    AtHome(&'static str, Json),
    /// Asks what joining would put at stake. The answer comes with the same number.
    Quote(MatchId, Join, u64),
    Run(Request),
    /// Fetches what the screen shows, now.
    Refresh,
    Quit,
}

/// A request that leaves the player on their screen.
#[derive(Debug)]
pub(crate) enum Request {
    /// In the lobby.
    Say(String),
    /// A player's name, and the match whose chat is on show.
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
    CallOff(MatchId),
    /// The account's home in a game.
    Home(String),
    /// The quick match of the server's first game.
    QuickMatch,
    /// At one of its tabs.
    Rankings(usize),
    Queue(String),
    /// To the lobby, or to a match that was found just before.
    LeaveQueue(String),
    Event(String),
    /// Back to a match, having seen this turn.
    Resume(MatchId, u32),
    Watch(MatchId),
    Replay(MatchId),
    Rematch(MatchId),
}

/// A change to a waiting room.
#[derive(Debug, PartialEq)]
pub(crate) enum Arrangement {
    Start(EmptySeats),
    Unseat(Seat),
    /// Takes the same seat again, with another entry.
    Enter(Json),
    Cancel,
}
