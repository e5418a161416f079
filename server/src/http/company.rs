//! Chat, who is online, and muting.

use std::time::Instant;

use axum::{
    Json,
    extract::{Path, Query, State},
};
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId,
    world::{ChatLog, ChatQuery, Mute, Mutes, Online, Remark},
};
use uuid::Uuid;

use super::{
    Result, Shared,
    extract::{Body, Caller, Named, Sender, player_called},
    paging::page_size,
};
use crate::{app::App, limits::MUTES_MAX, text};

async fn log(
    app: &App,
    place: Option<MatchId>,
    reader: Option<Caller>,
    of_players_only: bool,
    query: ChatQuery,
) -> Result<Json<ChatLog>> {
    let lines = app
        .store
        .chat(
            place,
            reader.map(|Caller(account)| account.id),
            of_players_only,
            page_size(query.limit)?,
        )
        .await?;
    Ok(Json(ChatLog { lines }))
}

pub(super) async fn lobby_chat(
    State(app): Shared,
    caller: Option<Caller>,
    Query(query): Query<ChatQuery>,
) -> Result<Json<ChatLog>> {
    log(&app, None, caller, false, query).await
}

pub(super) async fn match_chat(
    State(app): Shared,
    caller: Option<Caller>,
    Named(row): Named,
    Query(query): Query<ChatQuery>,
) -> Result<Json<ChatLog>> {
    let is_a_player =
        caller.as_ref().is_some_and(|Caller(account)| row.seat_of(account.id).is_some());
    log(&app, Some(row.id), caller, is_a_player && row.keeps_spectators_apart(), query).await
}

pub(super) async fn say(
    State(app): Shared,
    sender: Sender,
    caller: Caller,
    Body(remark): Body<Remark>,
) -> Result<Json<ChatLog>> {
    app.quotas.chat.admit(Some(caller.0.id), sender.address)?;
    let (text, line, mut tx) =
        (text::chat(&remark.text)?, Uuid::now_v7(), app.store.begin().await?);
    tx.act_as(caller.0.id).await?;
    if tx.repeats(&sender.key, &remark, line).await?.is_none() {
        tx.add_chat(None, &caller.0, line, text).await?;
    }
    tx.commit().await?;
    log(&app, None, Some(caller), false, ChatQuery::default()).await
}

pub(super) async fn online(State(app): Shared, caller: Option<Caller>) -> Json<Online> {
    Json(app.presence.look(caller.map(|Caller(account)| account), Instant::now()))
}

pub(super) async fn mutes(State(app): Shared, Caller(account): Caller) -> Result<Json<Mutes>> {
    Ok(Json(Mutes { players: app.store.muted_by(account.id).await? }))
}

pub(super) async fn mute(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<Mute>,
) -> Result<Json<Mutes>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    let muted = player_called(&app, &request.name).await?;
    if muted.id == account.id {
        return Err(Failure::new(Code::BadRequest, "You cannot mute yourself.").into());
    }
    if app.store.muted_by(account.id).await?.len() >= MUTES_MAX {
        return Err(Failure::new(
            Code::BadRequest,
            format!("You can mute at most {MUTES_MAX} players."),
        )
        .into());
    }
    app.store.mute(account.id, muted.id).await?;
    mutes(State(app), Caller(account)).await
}

pub(super) async fn unmute(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Path(muted): Path<AccountId>,
) -> Result<Json<Mutes>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    app.store.unmute(account.id, muted).await?;
    mutes(State(app), Caller(account)).await
}
