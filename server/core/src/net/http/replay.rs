//! A replay, streamed from the store a page at a time.

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use turnpike_protocol::{
    Code, Failure, Json, MatchStatus,
    log::{LogRequest, LogRequestTurn, Logs},
};

use super::{
    Result, Shared,
    extract::{self, Caller, PathGame, PathMatchId, Sender},
};
use crate::{
    admission::JobOwner,
    lobby::no_such_match,
    matches::replay::{ReplayScope, ReplayWriter},
    store::fair_share,
    support::limits::VIEW_TEXT_BYTES_MAX,
};

pub(super) struct JsonLines(Body);

impl IntoResponse for JsonLines {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/jsonl; charset=utf-8")], self.0).into_response()
    }
}

pub(super) async fn download(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    PathMatchId(id): PathMatchId,
) -> Result<JsonLines> {
    let permit = services.admission.limits.wait_to_download(sender.address).await?;
    let row = services.store.match_by_id(id).await?.ok_or_else(no_such_match)?;
    let rules = services.games.rules(&row.settings.game).ok();
    let reveals = rules.is_some_and(|rules| rules.reveals_replay());
    let seat = caller.and_then(|Caller(account)| row.seat_of(account.id));
    let scope = match row.status {
        MatchStatus::Over if reveals => ReplayScope::Whole,
        MatchStatus::Over => ReplayScope::SeenBy(seat),
        _ => ReplayScope::SeenBy(None),
    };
    let pages = Box::pin(services.store.history(id, 1..=row.turns_played));
    let mut writer =
        ReplayWriter::new(&services.store, &services.games, row, scope, &sender.origin).await?;
    let (pool, owner) =
        (services.admission.rules_pool.clone(), JobOwner::answer(sender.address, None));
    let (header, writer) = pool.run(owner, move || (writer.header(), writer)).await;
    // The download counts against its address for as long as the stream holds the permit.
    let state = (Some(writer), pages, pool, permit);
    let rest = stream::try_unfold(state, move |(writer, mut pages, pool, permit)| async move {
        let Some(mut writer) = writer else { return Ok(None) };
        let page = pages.try_next().await?;
        let writing = pool.run(owner, move || match page {
            Some(page) => writer.turns(&page).map(|lines| (lines, Some(writer))),
            None => Ok((writer.ending(), None)),
        });
        writing.await.map(|(lines, writer)| Some((lines, (writer, pages, pool, permit))))
    });
    // An error aborts the response, so that a partial replay cannot look complete.
    let lines = stream::iter([Ok(header)])
        .chain(rest)
        .inspect_err(|error| tracing::error!("a replay broke off: {error}"));
    Ok(JsonLines(Body::from_stream(fair_share::inherited_by_stream(lines))))
}

/// Narrates turns for the web page, as replays saved by 0.1.0 have no sentences.
pub(super) async fn log(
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
