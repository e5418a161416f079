use axum::{
    Json,
    extract::{Path, Query, Request, State},
    response::{IntoResponse, Response},
};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Code, Failure, Match, Seat,
    http::{GameInfo, Games, Join, MatchQuery, Matches, NewMatch, Seated, Stakes, Start},
};

use super::{
    Created, Result, Shared,
    extract::{Body, Caller, Named, NamedId, Sender, token_needed},
};
use crate::{
    limits::{PAGE, PAGE_DEFAULT, within},
    lobby,
    socket::Visitor,
    store::matches::Filter,
};

pub(super) async fn games(State(app): Shared) -> Json<Games> {
    let info = |rules: &Rules| {
        let (fewest, most) = rules.seats().into_inner();
        let info = GameInfo::builder().name(rules.name()).rules_version(rules.version());
        info.min_seats(fewest).max_seats(most).build()
    };
    Json(Games::builder().games(app.games.iter().map(info).collect()).build())
}

pub(super) async fn list(
    State(app): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Query(query): Query<MatchQuery>,
) -> Result<Json<Matches>> {
    let limit = within("limit", query.limit.unwrap_or(PAGE_DEFAULT), PAGE)?;
    let game = query.game.map(|game| app.rules(&game)).transpose()?.map(|rules| rules.name());
    let player = match query.mine {
        Some(true) => Some(caller.ok_or_else(token_needed)?.0.id),
        _ => None,
    };
    // One more than was asked for shows whether there is another page.
    let filter = Filter {
        status: query.status,
        game,
        player,
        shows_private: false,
        before: query.before,
        limit: limit + 1,
    };
    let mut rows = app.store.matches(filter).await?;
    let more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    let matches = rows.iter().map(|row| row.describe(&sender.origin)).collect();
    let next = rows.last().filter(|_| more).map(|last| last.id);
    Ok(Json(Matches::builder().matches(matches).maybe_next(next).build()))
}

pub(super) async fn one(sender: Sender, Named(row): Named) -> Json<Match> {
    Json(row.describe(&sender.origin))
}

pub(super) async fn create(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<NewMatch>,
) -> Result<Created<Match>> {
    app.quotas.new_matches.admit(Some(account.id), sender.address)?;
    let row = lobby::create(&app, account.id, sender.address, &request, &sender.key).await?;
    Ok(Created(row.describe(&sender.origin)))
}

pub(super) async fn rematch(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedId(id): NamedId,
) -> Result<Created<Match>> {
    app.quotas.new_matches.admit(Some(account.id), sender.address)?;
    let row = lobby::rematch(&app, account.id, sender.address, id, &sender.key).await?;
    Ok(Created(row.describe(&sender.origin)))
}

pub(super) async fn join(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedId(id): NamedId,
    Body(request): Body<Join>,
) -> Result<Json<Seated>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    let seat = lobby::join(&app, account.id, id, &request, &sender.key).await?;
    Ok(Json(Seated::builder().seat(seat).build()))
}

pub(super) async fn stakes(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Named(row): Named,
    Body(request): Body<Join>,
) -> Result<Json<Stakes>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    Ok(Json(lobby::stakes(&app, account.id, &row, &request).await?))
}

pub(super) async fn unseat(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedId(id): NamedId,
    Path((_, seat)): Path<(String, u16)>,
) -> Result<Json<Match>> {
    Ok(Json(lobby::unseat(&app, account.id, id, Seat(seat)).await?.describe(&sender.origin)))
}

pub(super) async fn start(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedId(id): NamedId,
    Body(request): Body<Start>,
) -> Result<Json<Match>> {
    let row = lobby::start_now(&app, account.id, id, &request, &sender.key).await?;
    Ok(Json(row.describe(&sender.origin)))
}

pub(super) async fn cancel(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedId(id): NamedId,
) -> Result<Json<Match>> {
    Ok(Json(lobby::cancel(&app, account.id, id).await?.describe(&sender.origin)))
}

pub(super) struct Upgraded(Response);

impl IntoResponse for Upgraded {
    fn into_response(self) -> Response {
        self.0
    }
}

pub(super) async fn follow(
    State(app): Shared,
    sender: Sender,
    Named(row): Named,
    request: Request,
) -> Result<Upgraded> {
    let response =
        create_response_with_body(&request, axum::body::Body::empty).map_err(|cause| {
            Failure::new(Code::BadRequest, format!("This route takes only a WebSocket. {cause}"))
        })?;
    let Sender { address, connection, origin, .. } = sender;
    let _counted = app.quotas.sockets_of_an_address.hold(address)?;
    connection.upgraded.set(Visitor { id: row.id, address, origin, _counted }).ok();
    Ok(Upgraded(response))
}
