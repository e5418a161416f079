//! The screens. Each takes keys, messages and the time, and returns [`Action`]s; only [`app`] does IO.

mod app;
mod chat;
mod form;
mod keys;
mod lobby;
mod road;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod waiting_room;
mod widgets;

pub(crate) use app::run;
use turnpike::protocol::{
    MatchId, MatchStatus, Seat,
    http::{EmptySeats, NewMatch},
    socket::ClientMessage,
};

use crate::{
    recording::Recording,
    session::{Session, Visit},
};

/// Something to show, with all that it needs fetched.
pub(crate) enum Place {
    Lobby(Session),
    Match(Box<Visit>),
    Replay(Box<Recording>, Option<Session>),
}

impl Place {
    /// A match that has been played to its end opens as its replay.
    pub(crate) async fn of(visit: Visit) -> anyhow::Result<Self> {
        if visit.info.status == MatchStatus::Over && visit.info.turn > 0 {
            return Self::replay(visit.session, visit.info.id).await;
        }
        Ok(Self::Match(Box::new(visit)))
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
    Quit,
}

#[derive(Debug)]
enum Destination {
    Lobby,
    Create(NewMatch),
    /// An id, a code or a link.
    Join(String),
    Watch(MatchId),
    Replay(MatchId),
    Rematch(MatchId),
}

/// A change to a waiting room.
#[derive(Debug, PartialEq)]
enum Arrangement {
    Start(EmptySeats),
    Unseat(Seat),
    Cancel,
}
