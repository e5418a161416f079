//! A match's events in words.

use axum::extract::{Query, State};
use futures_util::TryStreamExt;
use serde_json::Value;
use turnpike_protocol::{
    Code, Failure, Json,
    log::{LogQuery, LogRequest, LogRequestTurn, Logs, MatchLog},
};

use super::{
    Result, Shared,
    extract::{self, Caller, PathGame, PathMatch, Sender},
};
use crate::{
    admission::JobOwner,
    matches::replay::{ReplayScope, ReplayWriter},
    support::limits::VIEW_TEXT_BYTES_MAX,
};

/// A page covers 200 turns of a match of up to 8 seats, and fewer of a larger one.
const PAGE_TURNS_TIMES_SEATS: u32 = 200 * 8;

pub(super) async fn page(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    PathMatch(row): PathMatch,
    Query(query): Query<LogQuery>,
) -> Result<axum::Json<MatchLog>> {
    let _permit = services.admission.limits.wait_to_download(sender.address).await?;
    let seat = caller.and_then(|Caller(account)| row.seat_of(account.id));
    let last = query.before.map_or(u32::MAX, |turn| turn.saturating_sub(1)).min(row.turns_played);
    let after = last.saturating_sub(PAGE_TURNS_TIMES_SEATS / u32::from(row.settings.seats.max(8)));
    let mut pages = Box::pin(services.store.history(row.id, after + 1..=last));
    let (store, games, scope) = (&services.store, &services.games, ReplayScope::SeenBy(seat));
    let mut writer = ReplayWriter::after(after, store, games, row, scope, &sender.origin).await?;
    let (pool, owner) = (&services.admission.rules_pool, JobOwner::answer(sender.address, None));
    // Making the header finds the names to redact.
    (_, writer) = pool.run(owner, move || (writer.header(), writer)).await;
    let mut turns = Vec::new();
    while let Some(page) = pages.try_next().await? {
        let logs;
        (logs, writer) = pool.run(owner, move || (writer.logs(&page, seat), writer)).await;
        turns.extend(logs?);
    }
    Ok(axum::Json(MatchLog { turns, next: (after > 0).then_some(after + 1) }))
}

/// Narrates turns for the web page, as replays saved by 0.1.0 have no sentences.
pub(super) async fn narrate(
    State(services): Shared,
    sender: Sender,
    PathGame(rules): PathGame,
    extract::Body(request): extract::Body<LogRequest>,
) -> Result<axum::Json<Logs>> {
    let _permit = services.admission.limits.wait_to_download(sender.address).await?;
    let LogRequest { mut view, turns, reason, scene } = request;
    let owner = JobOwner::answer(sender.address, None);
    let narrating = services.admission.rules_pool.run(owner, move || {
        // A sentence may repeat a name from a view many times, so long ones could exhaust memory.
        let is_too_long = |view: &Json| view.read().map_or(true, |view| has_long_text(&view));
        if is_too_long(&view) || turns.iter().any(|turn| is_too_long(&turn.view)) {
            let why = format!("A text in a view has at most {VIEW_TEXT_BYTES_MAX} bytes.");
            return Err(Failure::new(Code::BadRequest, why));
        }
        let log = |turn: LogRequestTurn| {
            let before = std::mem::replace(&mut view, turn.view);
            let events = Vec::from_iter(turn.events.iter().enumerate());
            rules.log(&events, [&|| Some(before.clone()), &|| Some(view.clone())])
        };
        let logs = turns.into_iter().map(log).collect();
        let ending = reason.map(|reason| rules.ending(&reason, scene.as_ref().zip(Some(&view))));
        Ok(Logs { logs, ending })
    });
    Ok(axum::Json(narrating.await?))
}

fn has_long_text(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() > VIEW_TEXT_BYTES_MAX,
        Value::Array(items) => items.iter().any(has_long_text),
        Value::Object(fields) => fields.values().any(has_long_text),
        _ => false,
    }
}
