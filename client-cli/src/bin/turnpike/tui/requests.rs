//! The HTTP requests that screens ask for. They run in the background.

use turnpike::protocol::{
    Json, Match, MatchId, MatchStatus,
    form::{Form, FormChoices},
    http::{GameInfo, Join, MatchQuery, Stakes},
    log::{LogQuery, MatchLog},
    socket::Chat,
    world::{ChatQuery, Event, HistoryQuery, Played, Queued},
};

use super::{Destination, NextScreen, Request, RoomChange, chat::LINES_KEPT, rankings::Rankings};
use crate::{
    session::{Intent, Session, locate},
    tables::{Table, TableKind},
    text,
};

/// The result of a background request or a poll.
pub(super) enum Response {
    Navigated(NextScreen),
    Games(Vec<GameInfo>),
    /// The request succeeded, and returned nothing to show.
    Done,
    Reported,
    Home {
        home: Json,
        is_by_own_deed: bool,
        open_matches: Option<Vec<Match>>,
    },
    Stakes(Stakes, u64),
    /// The chat of a match, or of the lobby.
    ChatRead(Option<MatchId>, Vec<Chat>),
    ResultRead(Played),
    LogRead(MatchId, MatchLog),
    FormNarrowed(String, FormChoices, Form),
    Lobby {
        matches: Vec<Match>,
        chat: Vec<Chat>,
        online: u32,
        next_event: Option<Event>,
    },
    Rankings(Table),
    Queue(Queued),
}

/// The data that a screen fetches periodically.
pub(super) enum Poll {
    Lobby,
    Home { game: &'static str, with_open_matches: bool },
    Rankings(TableKind),
    Queue(String),
}

pub(super) async fn poll(session: Session, poll: Poll) -> anyhow::Result<Response> {
    let client = &session.client;
    Ok(match poll {
        Poll::Lobby => Response::Lobby {
            matches: list(&session).await?,
            chat: chat(&session, None).await?,
            online: client.online().await?.count,
            next_event: client.schedule().await?.events.into_iter().next(),
        },
        Poll::Home { game, with_open_matches } => {
            let query = MatchQuery::builder().status(MatchStatus::Open).game(game.into()).build();
            let open_matches =
                if with_open_matches { Some(client.matches(&query).await?.matches) } else { None };
            Response::Home { home: client.home(game).await?, is_by_own_deed: false, open_matches }
        }
        Poll::Rankings(table_kind) => Response::Rankings(table_kind.fetch(client).await?),
        Poll::Queue(game) => Response::Queue(client.queued(&game).await?),
    })
}

async fn chat(session: &Session, of: Option<MatchId>) -> anyhow::Result<Vec<Chat>> {
    Ok(session.client.chat(of, &ChatQuery::builder().limit(LINES_KEPT as u32).build()).await?.lines)
}

pub(super) async fn run(session: Session, request: Request) -> anyhow::Result<Response> {
    let client = &session.client;
    Ok(match request {
        Request::Say(text) => Response::ChatRead(None, client.say(&text).await?.lines),
        Request::Mute(name, match_id) => {
            client.mute(&name).await?;
            Response::ChatRead(match_id, chat(&session, match_id).await?)
        }
        Request::MuteAccount(account, match_id) => {
            client.mute_account(account).await?;
            Response::ChatRead(match_id, chat(&session, match_id).await?)
        }
        Request::Report(report) => client.report(&report).await.map(|()| Response::Reported)?,
        Request::Unmute(account) => client.unmute(account).await.map(|_| Response::Done)?,
        Request::ReadChat(id) => Response::ChatRead(Some(id), chat(&session, Some(id)).await?),
        Request::Bookmark(id, seen) => {
            client.move_bookmark(id, seen).await.map(|_| Response::Done)?
        }
        Request::ReadResult(id) => {
            let mut history = client.history(&HistoryQuery::builder().match_id(id).build()).await?;
            history.results.pop().map_or(Response::Done, Response::ResultRead)
        }
        Request::ReadLog(id, turn) => {
            Response::LogRead(id, client.log(id, &LogQuery { before: Some(turn) }).await?)
        }
        Request::NarrowForm(game, chosen) => {
            let form = client.form(&game, &chosen).await?;
            Response::FormNarrowed(game, chosen, form)
        }
    })
}

pub(super) async fn change_room(
    session: Session,
    id: MatchId,
    change: RoomChange,
) -> anyhow::Result<Response> {
    let client = session.client;
    match change {
        RoomChange::Start(empty) => drop(client.start(id, empty).await?),
        RoomChange::Unseat(seat) => drop(client.unseat(id, seat).await?),
        RoomChange::Enter(entry) => {
            client.join(id, &Join::builder().entry(entry).build()).await?;
        }
        RoomChange::Cancel => drop(client.cancel(id).await?),
    }
    Ok(Response::Done)
}

pub(super) async fn navigate(session: Session, to: Destination) -> anyhow::Result<NextScreen> {
    let handle = match to {
        Destination::Lobby => return Ok(NextScreen::Lobby(session)),
        Destination::Home(game) => return NextScreen::home(session, &game).await,
        Destination::CancelMatch(id) => {
            // Cancelling fails if others have started the match meanwhile. Leave anyway.
            session.client.cancel(id).await.ok();
            return Ok(NextScreen::Lobby(session));
        }
        Destination::Seat(id, join) => {
            session.client.join(id, &join).await?;
            session.find(&id.to_string(), Intent::Join).await?
        }
        Destination::Rankings(tab) => {
            let games = session.client.games().await?.games.into_iter().map(|game| game.name);
            let rankings = Box::new(Rankings::new(tab, games.collect()));
            return Ok(NextScreen::Rankings(session, rankings));
        }
        Destination::Queue(game) => return NextScreen::queue(session, game, false).await,
        Destination::QueueAnyway(game) => return NextScreen::queue(session, game, true).await,
        Destination::LeaveQueue(game) => match session.client.leave_queue(&game).await?.match_id {
            Some(id) => session.find(&id.to_string(), Intent::Join).await?,
            None => return Ok(NextScreen::Lobby(session)),
        },
        Destination::Event(name) => session.enter(&name).await?,
        Destination::Resume(id, seen) => {
            session.client.move_bookmark(id, seen).await?;
            return NextScreen::result(session.find(&id.to_string(), Intent::Join).await?).await;
        }
        Destination::Result(id) => {
            return NextScreen::result(session.find(&id.to_string(), Intent::Join).await?).await;
        }
        Destination::Replay(id) => return NextScreen::replay(session, id).await,
        Destination::Create(request) => session.create(&request).await?,
        Destination::CreateAndJoin(request, join) => {
            let handle = session.create(&request).await?;
            if let Err(refusal) = handle.session.client.join(handle.info.id, &join).await {
                handle.cancel_if_hosted().await;
                return Err(refusal.into());
            }
            handle.session.find(&handle.info.id.to_string(), Intent::Join).await?
        }
        Destination::QuickMatch => {
            let games = session.client.games().await?.games;
            let first = games.first().ok_or_else(|| anyhow::anyhow!("The server has no games"))?;
            session.create(&crate::options::quick_match(first)).await?
        }
        Destination::Rematch(id) => session.rematch(id).await?,
        Destination::Watch(id) => session.find(&id.to_string(), Intent::Watch).await?,
        Destination::Join(target) => {
            let (server, code) = locate(&target, session.client.server());
            Session::open(server, &Default::default()).await?.find(code, Intent::Join).await?
        }
    };
    NextScreen::for_match(handle).await
}

/// The lobby's list: matches that wait for the player, their other unfinished ones, open ones, then
/// the rest. Each group is newest first.
async fn list(session: &Session) -> anyhow::Result<Vec<Match>> {
    let mut matches: Vec<Match> = Vec::new();
    let query = MatchQuery::builder;
    let running = query().mine(true).status(MatchStatus::Running).limit(200).build();
    let (own, open) = (query().mine(true).build(), query().status(MatchStatus::Open).build());
    for query in [running, own, open, query().build()] {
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
