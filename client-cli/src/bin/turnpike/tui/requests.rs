//! The requests that screens call for. They run in the background.

use turnpike::protocol::{
    Json, Match, MatchId, MatchStatus,
    http::{GameInfo, MatchQuery, Stakes},
    socket::Chat,
    world::{ChatQuery, Event, HistoryQuery, Queued},
};

use super::{Destination, Place, Request, chat::LINES_KEPT, rankings::Rankings};
use crate::{
    session::{Intent, Session, Visit, locate},
    tables::{self, Sheet, Topic},
    text,
};

/// The end of a request.
pub(super) enum Response {
    Arrived(Place),
    Offered(Vec<GameInfo>),
    /// There is nothing to show for it.
    Arranged,
    AtHome(Json),
    Quoted(Stakes, u64),
    /// The chat of a match, or of the lobby.
    ChatRead(Option<MatchId>, Vec<Chat>),
    ResultRead(String),
}

/// What a screen looks at again and again.
pub(super) enum Poll {
    Lobby,
    Home(&'static str),
    Rankings(Topic),
    Queue(String),
}

pub(super) enum PollResult {
    Lobby { matches: Vec<Match>, chat: Vec<Chat>, online: u32, next_event: Option<Event> },
    Home(Json),
    Rankings(Sheet),
    Queue(Queued),
}

pub(super) async fn poll(session: Session, poll: Poll) -> anyhow::Result<PollResult> {
    let client = &session.client;
    Ok(match poll {
        Poll::Lobby => PollResult::Lobby {
            matches: list(&session).await?,
            chat: chat(&session, None).await?,
            online: client.online().await?.count,
            next_event: client.schedule().await?.events.into_iter().next(),
        },
        Poll::Home(game) => PollResult::Home(client.home(game).await?),
        Poll::Rankings(topic) => PollResult::Rankings(topic.fetch(client).await?),
        Poll::Queue(game) => PollResult::Queue(session.client.queued(&game).await?),
    })
}

async fn chat(session: &Session, of: Option<MatchId>) -> anyhow::Result<Vec<Chat>> {
    Ok(session.client.chat(of, &ChatQuery::builder().limit(LINES_KEPT as u32).build()).await?.lines)
}

pub(super) async fn run(session: Session, request: Request) -> anyhow::Result<Response> {
    let client = &session.client;
    Ok(match request {
        Request::Say(text) => Response::ChatRead(None, client.say(&text).await?.lines),
        Request::Mute(name, place) => {
            client.mute(&name).await?;
            Response::ChatRead(place, chat(&session, place).await?)
        }
        Request::Unmute(account) => client.unmute(account).await.map(|_| Response::Arranged)?,
        Request::ReadChat(id) => Response::ChatRead(Some(id), chat(&session, Some(id)).await?),
        Request::Bookmark(id, seen) => {
            client.move_bookmark(id, seen).await.map(|_| Response::Arranged)?
        }
        Request::ReadResult(id) => {
            let results = client.history(&HistoryQuery::default()).await?.results;
            Response::ResultRead(
                results
                    .iter()
                    .filter(|each| each.match_id == Some(id))
                    .map(tables::reckoning)
                    .collect(),
            )
        }
    })
}

pub(super) async fn travel(session: Session, destination: Destination) -> anyhow::Result<Place> {
    let visit = match destination {
        Destination::Lobby => return Ok(Place::Lobby(session)),
        Destination::Home(game) => return Place::home(session, &game).await,
        Destination::CallOff(id) => {
            // Others may have joined and started it meanwhile, which is no reason to stay.
            session.client.cancel(id).await.ok();
            return Ok(Place::Lobby(session));
        }
        Destination::Seat(id, join) => {
            session.client.join(id, &join).await?;
            Visit {
                info: session.client.find(&id.to_string()).await?,
                session,
                intent: Intent::Join,
            }
        }
        Destination::Rankings(tab) => {
            let games = session.client.games().await?.games.into_iter().map(|game| game.name);
            return Ok(Place::Rankings(session, Box::new(Rankings::new(tab, games.collect()))));
        }
        Destination::Queue(game) => return Place::queue(session, game).await,
        Destination::LeaveQueue(game) => match session.client.leave_queue(&game).await?.match_id {
            Some(id) => session.visit(&id.to_string(), Intent::Join).await?,
            None => return Ok(Place::Lobby(session)),
        },
        Destination::Event(name) => session.enter(&name).await?,
        Destination::Resume(id, seen) => {
            session.client.move_bookmark(id, seen).await?;
            session.visit(&id.to_string(), Intent::Join).await?
        }
        Destination::Replay(id) => return Place::replay(session, id).await,
        Destination::Create(request) => session.create(&request).await?,
        Destination::QuickMatch => {
            let games = session.client.games().await?.games;
            let first = games.first().ok_or_else(|| anyhow::anyhow!("The server has no games"))?;
            session.create(&crate::options::quick_match(first)).await?
        }
        Destination::Rematch(id) => session.rematch(id).await?,
        Destination::Watch(id) => session.visit(&id.to_string(), Intent::Watch).await?,
        Destination::Join(target) => {
            let (server, code) = locate(&target, session.client.server());
            Session::open(server, None).await?.visit(code, Intent::Join).await?
        }
    };
    Place::of(visit).await
}

/// The matches that wait for the player, their other unfinished ones, then open ones, then the rest, the newest first within each.
async fn list(session: &Session) -> anyhow::Result<Vec<Match>> {
    let mut matches: Vec<Match> = Vec::new();
    let query = MatchQuery::builder;
    let running = query().mine(true).status(MatchStatus::Running).limit(200).build();
    for query in [
        running,
        query().mine(true).build(),
        query().status(MatchStatus::Open).build(),
        query().build(),
    ] {
        matches.extend(session.client.matches(&query).await?.matches);
    }
    matches.retain(|info| info.status != MatchStatus::Over || info.turn > 0);
    matches.sort_by_key(|info| std::cmp::Reverse(info.id));
    matches.dedup_by_key(|info| info.id);
    matches.sort_by_key(|info| {
        let (over, own) =
            (info.status == MatchStatus::Over, info.seat_of(session.account.id).is_some());
        (!text::awaits(info, session.account.id), over, !own, info.status != MatchStatus::Open)
    });
    Ok(matches)
}
