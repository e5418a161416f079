//! A replay, streamed from the store a page at a time.

use axum::{body::Body, extract::State, http::header, response::IntoResponse};
use futures_util::{StreamExt, TryStreamExt, stream};
use turnpike_protocol::{
    Code, Failure, Json, MatchStatus,
    replay::{Header, Line, Over, Turn},
};

use super::{
    Result, Shared,
    extract::{Named, Sender},
};
use crate::{
    pool::Bill,
    store::{self, turns::PackedTurn},
};

pub(super) async fn download(
    State(app): Shared,
    sender: Sender,
    Named(row): Named,
) -> Result<impl IntoResponse> {
    let not_started =
        || Failure::new(Code::NotStarted, "The match has not been played, so it has no replay.");
    let mut opening =
        app.store.opening(row.id).await?.filter(|_| row.started).ok_or_else(not_started)?;
    let reveals = app.rules(&row.settings.game).is_ok_and(|rules| rules.reveals_replay());
    let revealed = reveals && row.status == MatchStatus::Over;

    if !revealed {
        opening.entrants.iter_mut().for_each(|entrant| entrant.party = None);
    }

    let first: Vec<_> = app.store.history(row.id, 0..=0).try_concat().await?;
    let header = Header::builder()
        .info(row.describe(&sender.origin))
        .rules_version(opening.scene.rules_version)
        .options(row.settings.options)
        .entrants(opening.entrants)
        .scene(opening.scene.json)
        .maybe_seed(revealed.then_some(row.settings.seed))
        .view(turn(first.first().ok_or_else(not_started)?, revealed)?.view)
        .build();
    let bill = Bill::answer(sender.address, None);
    let turns = app.store.history(row.id, 1..=row.turns_played).and_then(move |page| {
        let lines =
            move || page.iter().map(|each| Ok(text(&Line::Turn(turn(each, revealed)?)))).collect();
        let app = app.clone();
        async move { app.rules_pool.run::<store::Result<String>>(bill, lines).await }
    });
    let over = row.outcome.map(|outcome| Line::Over(Over::builder().outcome(outcome).build()));

    // An error breaks the response off, so that a part cannot pass for the whole.
    let lines = stream::iter([Ok(text(&Line::Header(Box::new(header))))])
        .chain(turns)
        .chain(stream::iter(over.map(|over| Ok(text(&over)))))
        .inspect_err(|error| tracing::error!("a replay broke off: {error}"));
    Ok(([(header::CONTENT_TYPE, "application/jsonl; charset=utf-8")], Body::from_stream(lines)))
}

fn turn(packed: &PackedTurn, revealed: bool) -> store::Result<Turn> {
    let record = packed.unpack()?;
    Ok(if revealed { record.revealed_line() } else { record.public_line() })
}

fn text(line: &Line) -> String {
    format!("{}\n", Json::of(line).text())
}
