//! News of a player's matches, and bookmarks of the last turn that they saw.

use std::convert::Infallible;

use axum::{
    Json,
    extract::{Request, State},
    http::HeaderMap,
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::{StreamExt, stream};
use turnpike_protocol::{
    Code, Failure,
    world::{Bookmark, News},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, PathMatch, PathMatchId, Sender, token},
    upgrade::{Upgraded, upgrade},
};
use crate::{
    net::ws::Target,
    players::{news::NewsFeed, sessions::Session},
    store::fair_share,
    support::limits::{PING_EVERY, within},
};

pub(super) struct EventStream(Response);

impl IntoResponse for EventStream {
    fn into_response(self) -> Response {
        // Or nginx would hold the events back.
        ([("x-accel-buffering", "no")], self.0).into_response()
    }
}

/// Only the last event advances the id, so a client that disconnects midway loses none.
fn events(all: Vec<News>, floor_ms: u64, next_floor_ms: u64) -> impl Iterator<Item = Event> {
    let count = all.len();
    all.into_iter().enumerate().map(move |(index, news)| {
        let id = if index + 1 < count { floor_ms } else { next_floor_ms };
        Event::default().id(id.to_string()).data(turnpike_protocol::Json::of(&news).text())
    })
}

pub(super) async fn listen(
    State(services): Shared,
    sender: Sender,
    _: Caller,
    headers: HeaderMap,
) -> Result<EventStream> {
    let last = headers.get("last-event-id").map(|id| id.to_str().unwrap_or("").parse()).transpose();
    let last = last
        .map_err(|_| Failure::new(Code::BadRequest, "Last-Event-ID must be the id of an event."))?;
    let counted = services.admission.limits.sockets_of_an_address.acquire(sender.address)?;
    let session = Session::new(&services.players, token(&headers)?.into()).await?;
    let (players, shutdown) = (services.players.clone(), services.shutdown.clone());
    let mut feed = NewsFeed::new(players, shutdown, session, sender.origin, last);
    let floor_ms = feed.floor_ms();
    let first = events(feed.read().await?, floor_ms, feed.floor_ms());
    let ready = Event::default().id(feed.floor_ms().to_string()).event("ready").data("{}");
    let later = stream::unfold((feed, counted), |(mut feed, counted)| async {
        let floor_ms = feed.floor_ms();
        let events = events(feed.next().await?, floor_ms, feed.floor_ms());
        Some((stream::iter(events), (feed, counted)))
    });
    let all = stream::iter(first.chain([ready])).chain(later.flatten()).map(Ok::<_, Infallible>);
    let sse = Sse::new(fair_share::inherited_by_stream(all));
    Ok(EventStream(sse.keep_alive(KeepAlive::new().interval(PING_EVERY.get())).into_response()))
}

pub(super) async fn follow(
    State(services): Shared,
    sender: Sender,
    request: Request,
) -> Result<Upgraded> {
    upgrade(&services, sender, &request, Target::News)
}

pub(super) async fn bookmark(
    State(services): Shared,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
) -> Result<Json<Bookmark>> {
    let not_seated = || Failure::new(Code::Forbidden, "You have no seat in this match.");
    let seen = services.store.bookmark(id, account.id).await?.ok_or_else(not_seated)?;
    Ok(Json(Bookmark { seen }))
}

pub(super) async fn move_bookmark(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatch(row): PathMatch,
    Body(request): Body<Bookmark>,
) -> Result<Json<Bookmark>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let seen = within("seen", request.seen, 0..=row.turns_played)?;
    services.store.move_bookmark(row.id, account.id, seen).await?;
    bookmark(State(services), Caller(account), PathMatchId(row.id)).await
}
