//! The queue and the schedule.

use std::time::Instant;

use axum::{
    Json,
    extract::{Path, State},
};
use turnpike_protocol::{
    Match,
    http::{Join, Stakes},
    world::{Queued, Schedule},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, PathGame, Sender},
};
use crate::lobby::{Requester, events, matchmaking};

pub(super) async fn join_queue(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathGame(rules): PathGame,
    Body(request): Body<Join>,
) -> Result<Json<Queued>> {
    services.admission.limits.new_matches.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    Ok(Json(matchmaking::join(&services.lobby, rules, &player, request, &sender.key).await?))
}

pub(super) async fn suggest_entry(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathGame(rules): PathGame,
) -> Result<Json<Stakes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    Ok(Json(matchmaking::suggest(&services.lobby, rules, &player).await?))
}

pub(super) async fn poll_queue(
    State(services): Shared,
    Caller(account): Caller,
    PathGame(rules): PathGame,
) -> Result<Json<Queued>> {
    services.players.presence.see_in_the_lobby(&account, Instant::now());
    Ok(Json(matchmaking::poll(&services.lobby, rules, account.id).await?))
}

pub(super) async fn leave_queue(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathGame(rules): PathGame,
) -> Result<Json<Queued>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    services.store.leave_queue(account.id, rules.name()).await?;
    Ok(Json(matchmaking::poll(&services.lobby, rules, account.id).await?))
}

pub(super) async fn schedule(
    State(services): Shared,
    caller: Option<Caller>,
) -> Result<Json<Schedule>> {
    let events = events::list(&services.lobby, caller.map(|Caller(account)| account.id)).await?;
    Ok(Json(Schedule { events }))
}

pub(super) async fn open_event(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Path(event): Path<String>,
) -> Result<Json<Match>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let row = events::waiting_room(&services.lobby, account.id, sender.address, &event).await?;
    Ok(Json(row.describe(&sender.origin, &services.games)))
}
