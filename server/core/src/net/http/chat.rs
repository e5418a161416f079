//! Chat, announcements, who is online, muting and reporting.

use std::{sync::Arc, time::Instant};

use axum::{
    Json,
    extract::{Path, Query, State},
};
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId,
    http::Account,
    world::{Announced, ChatLog, ChatQuery, Mute, Mutes, NewReport, Online, Remark},
};

use super::{
    Done, Result, Shared,
    extract::{Body, Caller, PathMatch, Sender, player_called},
    paging::page_size,
};
use crate::{
    net::Services,
    players::{chat, reports},
    support::limits::MUTES_MAX,
};

async fn log(
    services: &Services,
    place: Option<MatchId>,
    reader: Option<Caller>,
    of_players_only: bool,
    query: ChatQuery,
) -> Result<Json<ChatLog>> {
    let reader = reader.map(|Caller(account)| account.id);
    let lines =
        services.store.chat(place, reader, of_players_only, page_size(query.limit)?).await?;
    Ok(Json(ChatLog { lines }))
}

pub(super) async fn lobby_chat(
    State(services): Shared,
    caller: Option<Caller>,
    Query(query): Query<ChatQuery>,
) -> Result<Json<ChatLog>> {
    log(&services, None, caller, false, query).await
}

pub(super) async fn match_chat(
    State(services): Shared,
    caller: Option<Caller>,
    PathMatch(row): PathMatch,
    Query(query): Query<ChatQuery>,
) -> Result<Json<ChatLog>> {
    let is_a_player =
        caller.as_ref().is_some_and(|Caller(account)| row.seat_of(account.id).is_some());
    log(&services, Some(row.id), caller, is_a_player && row.keeps_spectators_apart(), query).await
}

pub(super) async fn say(
    State(services): Shared,
    sender: Sender,
    caller: Caller,
    Body(remark): Body<Remark>,
) -> Result<Json<ChatLog>> {
    services.admission.limits.chat.check(Some(caller.0.id), sender.address)?;
    chat::say_in_lobby(&services.players, &caller.0, &remark, &sender.key).await?;
    log(&services, None, Some(caller), false, ChatQuery::default()).await
}

pub(super) async fn announcement(State(services): Shared) -> Json<Announced> {
    Json(services.players.bulletins.announced())
}

pub(super) async fn report(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(report): Body<NewReport>,
) -> Result<Done> {
    services.admission.limits.chat.check(Some(account.id), sender.address)?;
    reports::file(&services.players, account.id, &report).await?;
    Ok(Done::default())
}

pub(super) async fn online(State(services): Shared, caller: Option<Caller>) -> Json<Online> {
    Json(services.players.presence.look(caller.map(|Caller(account)| account), Instant::now()))
}

pub(super) async fn mutes(State(services): Shared, Caller(account): Caller) -> Result<Json<Mutes>> {
    Ok(Json(Mutes { players: services.store.muted_by(account.id).await? }))
}

pub(super) async fn mute(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<Mute>,
) -> Result<Json<Mutes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let muted = player_called(&services, &request.name).await?;
    add_mute(services, account, muted.id).await
}

pub(super) async fn mute_account(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Path(muted): Path<AccountId>,
) -> Result<Json<Mutes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    if !services.store.has_account(muted).await? {
        return Err(Failure::new(Code::NotFound, "There is no such account here.").into());
    }
    add_mute(services, account, muted).await
}

async fn add_mute(
    services: Arc<Services>,
    account: Account,
    muted: AccountId,
) -> Result<Json<Mutes>> {
    if muted == account.id {
        return Err(Failure::new(Code::BadRequest, "You cannot mute yourself.").into());
    }
    if services.store.muted_by(account.id).await?.len() >= MUTES_MAX {
        let why = format!("You can mute at most {MUTES_MAX} players.");
        return Err(Failure::new(Code::BadRequest, why).into());
    }
    services.store.mute(account.id, muted).await?;
    mutes(State(services), Caller(account)).await
}

pub(super) async fn unmute(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Path(muted): Path<AccountId>,
) -> Result<Json<Mutes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    services.store.unmute(account.id, muted).await?;
    mutes(State(services), Caller(account)).await
}
