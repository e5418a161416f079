//! The screens. Each takes keys, messages and the time, and returns [`Action`]s; only [`app`] does IO.

mod app;
mod chat;
mod dungeon;
mod form;
pub(crate) mod garage;
mod keys;
mod lobby;
mod muster;
mod plain;
mod raid;
mod road;
mod stage;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
pub(crate) mod town;
mod waiting_room;
mod widgets;

pub(crate) use app::run;
pub(crate) use stage::GAMES;
use turnpike::protocol::{
    Json, MatchId, MatchStatus, Seat,
    dungeon::Town,
    http::{EmptySeats, Join, NewMatch},
    road::Gang,
    socket::ClientMessage,
};

use self::muster::Muster;
use crate::{
    recording::Recording,
    session::{Intent, Session, Visit},
};

/// Something to show, with all that it needs fetched.
pub(crate) enum Place {
    Lobby(Session),
    Garage(Session, Box<Gang>),
    Town(Session, Box<Town>),
    Muster(Session, Box<Muster>),
    Match(Box<Visit>),
    Replay(Box<Recording>, Option<Session>),
}

impl Place {
    /// A match that has been played to its end opens as its replay.
    pub(crate) async fn of(visit: Visit) -> anyhow::Result<Self> {
        if visit.info.status == MatchStatus::Over && visit.info.turn > 0 {
            return Self::replay(visit.session, visit.info.id).await;
        }
        let Visit { session, info, intent } = &visit;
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
    Quit,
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
