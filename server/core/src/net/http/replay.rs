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
    admission::pool::JobOwner,
    lobby::no_such_match,
    matches::replay::{self, ReplayScope},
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
    NamedId(id): NamedId,
) -> Result<JsonLines> {
    let permit = services.admission.limits.wait_to_download(sender.address).await?;
    let row = services.store.match_by_id(id).await?.ok_or_else(no_such_match)?;
    let rules = services.games.rules(&row.settings.game).ok();
    let reveals = rules.is_some_and(|rules| rules.reveals_replay());
    let scope = match row.status {
        MatchStatus::Over if reveals => ReplayScope::Whole,
        MatchStatus::Over => {
            ReplayScope::SeenBy(caller.and_then(|caller| row.seat_of(caller.0.id)))
        }
        _ => ReplayScope::SeenBy(None),
    };
    let header = scope.header(&services.store, &row, &sender.origin).await?;
    let owner = JobOwner::answer(sender.address, None);
    let (history, ending) =
        (services.store.history(id, 1..=row.turns_played), replay::ending(&row));
    let (header, redaction) = services
        .admission
        .rules_pool
        .run(owner, move || scope.first_line(rules, &row, header))
        .await;
    let turns = history.and_then(move |page| {
        // The download counts for as long as this closure lives.
        let _counted = &permit;
        let (services, redaction) = (services.clone(), redaction.clone());
        async move {
            services.admission.rules_pool.run(owner, move || scope.turns(&page, &redaction)).await
        }
    });
    // An error breaks the response off, so that a part cannot pass for the whole.
    let lines = stream::iter([Ok(header)])
        .chain(turns)
        .chain(stream::iter(ending.map(Ok)))
        .inspect_err(|error| tracing::error!("a replay broke off: {error}"));
    Ok(JsonLines(Body::from_stream(fair_share::carried_by(lines))))
}
