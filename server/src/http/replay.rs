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
    extract::{Caller, Named, Sender},
};
use crate::{
    pool::Bill,
    replay::{self, Extent},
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
    Named(row): Named,
) -> Result<JsonLines> {
    let reveals = app.rules(&row.settings.game).is_ok_and(|rules| rules.reveals_replay());
    let extent = match row.status {
        MatchStatus::Over if reveals => Extent::Whole,
        MatchStatus::Over => Extent::SeenBy(caller.and_then(|caller| row.seat_of(caller.0.id))),
        _ => Extent::SeenBy(None),
    };
    let header = extent.header(&app.store, &row, &sender.origin).await?;
    let bill = Bill::answer(sender.address, None);
    let turns = app.store.history(row.id, 1..=row.turns_played).and_then(move |page| {
        let app = app.clone();
        async move { app.rules_pool.run(bill, move || extent.turns(&page)).await }
    });
    // An error breaks the response off, so that a part cannot pass for the whole.
    let lines = stream::iter([Ok(header)])
        .chain(turns)
        .chain(stream::iter(replay::ending(&row).map(Ok)))
        .inspect_err(|error| tracing::error!("a replay broke off: {error}"));
    Ok(JsonLines(Body::from_stream(lines)))
}
