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
    extract::{Caller, NamedId, Sender},
};
use crate::{
    lobby::no_such_match,
    pool::Bill,
    replay::{self, Extent},
    store::share,
};

pub(super) struct JsonLines(Body);

impl IntoResponse for JsonLines {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/jsonl; charset=utf-8")], self.0).into_response()
    }
}

pub(super) async fn download(
    State(app): Shared,
    sender: Sender,
    caller: Option<Caller>,
    NamedId(id): NamedId,
) -> Result<JsonLines> {
    let permit = app.quotas.wait_to_download(sender.address).await?;
    let row = app.store.match_by_id(id).await?.ok_or_else(no_such_match)?;
    let rules = app.rules(&row.settings.game).ok();
    let reveals = rules.is_some_and(|rules| rules.reveals_replay());
    let extent = match row.status {
        MatchStatus::Over if reveals => Extent::Whole,
        MatchStatus::Over => Extent::SeenBy(caller.and_then(|caller| row.seat_of(caller.0.id))),
        _ => Extent::SeenBy(None),
    };
    let header = extent.header(&app.store, &row, &sender.origin).await?;
    let bill = Bill::answer(sender.address, None);
    let (history, ending) = (app.store.history(id, 1..=row.turns_played), replay::ending(&row));
    let (header, redaction) =
        app.rules_pool.run(bill, move || extent.first_line(rules, &row, header)).await;
    let turns = history.and_then(move |page| {
        // The download counts for as long as this closure lives.
        let _counted = &permit;
        let (app, redaction) = (app.clone(), redaction.clone());
        async move { app.rules_pool.run(bill, move || extent.turns(&page, &redaction)).await }
    });
    // An error breaks the response off, so that a part cannot pass for the whole.
    let lines = stream::iter([Ok(header)])
        .chain(turns)
        .chain(stream::iter(ending.map(Ok)))
        .inspect_err(|error| tracing::error!("a replay broke off: {error}"));
    Ok(JsonLines(Body::from_stream(share::carried_by(lines))))
}
