//! The screens. Each takes keys, messages and elapsed time, and returns [`Action`]s. Only [`app`]
//! and [`requests`] do IO.

mod announcement;
mod app;
mod chat;
mod form;
pub(crate) mod games;
mod held_key;
mod keys;
mod lobby;
mod match_screen;
mod news;
mod queue;
mod rankings;
mod requests;
mod terminal;
#[cfg(test)]
mod tests;
mod waiting_room;
mod warning;
mod widgets;

use anyhow::Context;
pub(crate) use app::run;
pub(crate) use chat::{REPORTED, report_of};
pub(crate) use queue::POLL_EVERY as QUEUE_POLL_EVERY;
use turnpike::protocol::{
    AccountId, Json, MatchId, MatchStatus, Occupant, Seat,
    form::FormChoices,
    http::{EmptySeats, Join, NewMatch, Stakes},
    socket::{ClientMessage, TryOrders},
    world::NewReport,
};

use self::{games::GamePage, queue::QueueScreen, rankings::Rankings, warning::Warning};
use crate::{
    recording::Recording,
    session::{Intent, MatchHandle, Session, is_correspondence},
    text,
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
    /// A match that has been played to its end opens as its replay, unless its player has missed turns.
    pub(crate) async fn for_match(handle: MatchHandle) -> anyhow::Result<Self> {
        let MatchHandle { session, info, intent } = &handle;
        if let Some(recap) = Self::recap(&handle).await? {
            Ok(recap)
        } else if info.status == MatchStatus::Over && info.turn > 0 {
            Self::replay(session.clone(), info.id).await
        } else if *intent != Intent::Watch && !handle.is_seated() {
            let seating = Self::seat(&handle).await;
            if seating.is_err() {
                handle.cancel_if_hosted().await;
            }
            Ok(seating?.unwrap_or_else(|| Self::Match(Box::new(handle))))
        } else {
            Ok(Self::Match(Box::new(handle)))
        }
    }

    async fn recap(handle: &MatchHandle) -> anyhow::Result<Option<Self>> {
        let MatchHandle { session, info, intent } = handle;
        let played = info.turn.saturating_sub((info.status == MatchStatus::Running).into());
        if *intent == Intent::Watch || !handle.is_seated() || !is_correspondence(info) {
            return Ok(None);
        }
        let seen = session.client.bookmark(info.id).await?.seen;
        if seen >= played {
            return Ok(None);
        }
        let mut recording = Recording::parse(&session.client.replay(info.id).await?)?;
        recording.seen = recording.turns.len().min(seen as usize);
        Ok(Some(Self::Recap(Box::new(recording), session.clone())))
    }

    /// Seats the player with the entry that the server suggests, or returns a page that asks first.
    async fn seat(
        MatchHandle { session, info, intent }: &MatchHandle,
    ) -> anyhow::Result<Option<Self>> {
        let (client, game, is_own) =
            (&session.client, games::find(&info.game), *intent == Intent::Host);
        let stakes = client.suggest_entry(info.id).await?;
        let join = Join::builder().maybe_entry(stakes.entry).build();
        let mut picker = None;
        if game.has_party_picker() && !info.seed_chosen {
            let home = client.home(&info.game).await?;
            picker = game.open_party_picker(info, &home, join.entry.as_ref(), is_own);
        }
        // A creator chooses from their seat, or friends could fill the match meanwhile.
        let empty = info.seats.iter().filter(|seat| seat.occupant == Occupant::Empty).count();
        if picker.is_none() || is_own && empty > 1 {
            if let Some(warning) = stakes.warning {
                let (title, if_yes) = (text::summary(info), Destination::Seat(info.id, join));
                let if_no =
                    if is_own { Destination::CancelMatch(info.id) } else { Destination::Lobby };
                let page = Warning { title, warning, if_yes, if_no, error: None };
                return Ok(Some(Self::Game(session.clone(), Box::new(page))));
            }
            client.join(info.id, &join).await?;
        }
        Ok(picker.map(|picker| Self::Game(session.clone(), picker)))
    }

    /// The live screen, even of a match that is over, after any turns that the player has missed.
    async fn result(handle: MatchHandle) -> anyhow::Result<Self> {
        Ok(Self::recap(&handle).await?.unwrap_or_else(|| Self::Match(Box::new(handle))))
    }

    pub(crate) async fn queue(
        session: Session,
        game: String,
        is_confirmed: bool,
    ) -> anyhow::Result<Self> {
        let Stakes { entry, stakes, warning, .. } =
            session.client.suggest_queue_entry(&game).await?;
        if let Some(warning) = warning.filter(|_| !is_confirmed) {
            let (if_yes, if_no) = (Destination::QueueAnyway(game.clone()), Destination::Lobby);
            let page = Warning { title: game, warning, if_yes, if_no, error: None };
            return Ok(Self::Game(session, Box::new(page)));
        }
        let join = Join::builder().maybe_entry(entry).build();
        let queued = session.client.join_queue(&game, &join).await?;
        Ok(Self::Queue(session, Box::new(QueueScreen::new(game, queued, stakes))))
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
    MuteAccount(AccountId, Option<MatchId>),
    Unmute(AccountId),
    Report(NewReport),
    /// Reads a match's chat.
    ReadChat(MatchId),
    Bookmark(MatchId, u32),
    /// Asks what a match did to the player's home and rating.
    ReadResult(MatchId),
    /// Reads the page of a match's log that ends before this turn.
    ReadLog(MatchId, u32),
    /// Asks which values of a game's form the server would accept.
    NarrowForm(String, FormChoices),
}

#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Lobby,
    Create(NewMatch),
    /// Creates a match, and takes a seat with a party that has been chosen.
    CreateAndJoin(NewMatch, Join),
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
    /// Joins a queue in spite of the game's warning.
    QueueAnyway(String),
    /// Leaves the queue for the lobby, or for a match if one was just found.
    LeaveQueue(String),
    Event(String),
    /// Returns to a live match after a recap, and bookmarks this turn as seen.
    Resume(MatchId, u32),
    Watch(MatchId),
    /// The result of one of the player's own matches.
    Result(MatchId),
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
