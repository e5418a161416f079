//! The screens. Each takes keys, messages and the time, and returns [`Action`]s; only [`app`] and [`errands`] do IO.

mod app;
mod chat;
mod dungeon;
mod errands;
mod form;
pub(crate) mod garage;
mod hall;
mod keys;
mod lobby;
mod muster;
mod plain;
mod raid;
mod road;
mod seeking;
mod stage;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
pub(crate) mod town;
mod waiting_room;
mod widgets;

pub(crate) use app::run;
pub(crate) use seeking::POLL_EVERY as QUEUE_POLL_EVERY;
pub(crate) use stage::GAMES;
use turnpike::protocol::{
    AccountId, Json, MatchId, MatchStatus, Seat,
    http::{EmptySeats, Join, NewMatch},
    socket::ClientMessage,
};
use turnpike_dungeon_types::Town;
use turnpike_road_types::Gang;

use self::{hall::Hall, muster::Muster, seeking::Seeking};
use crate::{
    recording::Recording,
    session::{Intent, Session, Visit, is_correspondence},
};

/// Something to show, with all that it needs fetched.
pub(crate) enum Place {
    Lobby(Session),
    Garage(Session, Box<Gang>),
    Town(Session, Box<Town>),
    Muster(Session, Box<Muster>),
    Hall(Session, Box<Hall>),
    Queue(Session, Box<Seeking>),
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
        if is_choosing && info.game == "road" && !info.seed_chosen {
            let gang = session.client.home("road").await?;
            if let Some(muster) = Muster::new(info.clone(), gang, *intent == Intent::Host) {
                return Ok(Self::Muster(visit.session, Box::new(muster)));
            }
        }
        visit.take_seat().await?;
        Ok(Self::Match(Box::new(visit)))
    }

    pub(crate) async fn queue(session: Session, game: String) -> anyhow::Result<Self> {
        let queued = session.client.join_queue(&game, &Join::default()).await?;
        Ok(Self::Queue(session, Box::new(Seeking::new(game, queued))))
    }

    pub(crate) async fn home(session: Session, game: &str) -> anyhow::Result<Self> {
        let home: Json = session.client.home(game).await?;
        Ok(match game {
            "road" => Self::Garage(session, home.read()?),
            _ => Self::Town(session, home.read()?),
        })
    }

    async fn replay(session: Session, id: MatchId) -> anyhow::Result<Self> {
        let recording = Recording::parse(&session.client.replay(id).await?)?;
        Ok(Self::Replay(Box::new(recording), Some(session)))
    }
}

/// What a screen asks for.
#[derive(Debug)]
enum Action {
    /// With the `id` that its answer will repeat.
    Send(ClientMessage, Option<u64>),
    Go(Destination),
    Arrange(MatchId, Arrangement),
    /// A game, and a deed to do at home in it.
    AtHome(&'static str, Json),
    /// Asks what joining would put at stake. The answer comes with the same number.
    Quote(MatchId, Join, u64),
    Run(Errand),
    /// Fetches what the screen shows, now.
    Refresh,
    Quit,
}

/// A request that leaves the player on their screen.
#[derive(Debug)]
enum Errand {
    /// In the lobby.
    Say(String),
    /// A player's name, and the match whose chat is on show.
    Mute(String, Option<MatchId>),
    Unmute(AccountId),
    /// Reads a match's chat.
    Recall(MatchId),
    Bookmark(MatchId, u32),
    /// Asks what a match did to the player's rating.
    Reckon(MatchId),
}

#[derive(Debug)]
enum Destination {
    Lobby,
    Create(NewMatch),
    /// An id, a code or a link.
    Join(String),
    /// Takes a seat, with a party that has been chosen.
    Seat(MatchId, Join),
    /// Cancels a match, and goes to the lobby.
    CallOff(MatchId),
    /// The account's home in a game.
    Home(&'static str),
    /// At one of its tabs.
    Hall(usize),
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
enum Arrangement {
    Start(EmptySeats),
    Unseat(Seat),
    /// Takes the same seat again, with another entry.
    Enter(Json),
    Cancel,
}
