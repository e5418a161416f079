//! A replay, streamed from the store a page at a time.

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use turnpike_protocol::MatchStatus;

use super::{
    Result, Shared,
    extract::{Caller, PathMatchId, Sender},
};
use crate::{
    admission::JobOwner,
    lobby::no_such_match,
    matches::{
        replay::{ReplayScope, ReplayWriter},
        rules,
    },
    store::fair_share,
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
    let rules = rules::if_known(&services.store, &services.games, &row).await?;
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
