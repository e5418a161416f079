//! The queue and the schedule.

use std::time::Instant;

use axum::{
    Json,
    extract::{Path, State},
};
use turnpike_protocol::{
    Match,
    http::Join,
    world::{Queued, Schedule},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, NamedGame, Sender},
};
use crate::lobby::{Requester, events, queue};

pub(super) async fn join_queue(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedGame(rules): NamedGame,
    Body(request): Body<Join>,
) -> Result<Json<Queued>> {
    app.quotas.new_matches.admit(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    Ok(Json(queue::join(&app, rules, &player, request, &sender.key).await?))
}

pub(super) async fn poll_queue(
    State(app): Shared,
    Caller(account): Caller,
    NamedGame(rules): NamedGame,
) -> Result<Json<Queued>> {
    app.presence.see_in_the_lobby(&account, Instant::now());
    Ok(Json(queue::ask(&app, rules, account.id).await?))
}

pub(super) async fn leave_queue(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    NamedGame(rules): NamedGame,
) -> Result<Json<Queued>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    app.store.leave_queue(account.id, rules.name()).await?;
    Ok(Json(queue::ask(&app, rules, account.id).await?))
}

pub(super) async fn schedule(State(app): Shared, caller: Option<Caller>) -> Result<Json<Schedule>> {
    let events = events::list(&app, caller.map(|Caller(account)| account.id)).await?;
    Ok(Json(Schedule { events }))
}

pub(super) async fn open_event(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Path(event): Path<String>,
) -> Result<Json<Match>> {
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    Ok(Json(
        events::waiting_room(&app, account.id, sender.address, &event)
            .await?
            .describe(&sender.origin),
    ))
}
