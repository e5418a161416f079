//! [`Write::apply`] for many running matches, as one Postgres statement and so one round trip.

use std::{collections::HashSet, time::Instant};

use sqlx::{PgConnection, postgres::PgConnectOptions};
use turnpike_protocol::Json;
use uuid::Uuid;

use crate::{
    model::{FORMAT, Write, WriteResult, webhooks},
    store::{
        Result,
        db::{postgres, timed},
    },
    support::now_ms,
};

/// Planning each batch would cost more than storing it, and the one plan has to suit the table
/// however small it was at the time.
const PLANNING: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
                        SET enable_hashjoin = off; SET enable_mergejoin = off";

const STORE_ALL: &str = "
    WITH fenced_in AS (
        UPDATE progress p SET open_turn = w.open_turn, wake_ms = w.wake_ms, waiting = w.waiting,
            orders_version = w.rules_version, format = $11,
            state = COALESCE(w.state, p.state), turns_played = COALESCE(w.turn, p.turns_played),
            rules_version = CASE WHEN w.turn IS NULL THEN p.rules_version ELSE w.rules_version END
        FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $12)
            AS w (id, epoch, turns_played, rules_version, open_turn, wake_ms, waiting, state, turn, record, begins_a_wait)
        WHERE p.match_id = w.id AND p.epoch = w.epoch AND p.turns_played = w.turns_played
        RETURNING w.id, w.turn, w.rules_version, w.record, w.waiting, w.begins_a_wait
    ), played AS (
        INSERT INTO turns (match_id, turn, format, rules_version, record)
        SELECT id, turn, $11, rules_version, record FROM fenced_in WHERE turn IS NOT NULL
    ), queued AS (
        INSERT INTO deliveries (match_id, webhook, event, turn, waiting, queued_ms, due_ms)
        SELECT id, webhook, event, turn + 1, waiting, $14, $14 FROM fenced_in, webhooks WHERE begins_a_wait AND event = $13
    )
    SELECT id FROM fenced_in";

/// A connection that is kept for orders and turns, so that no rush of requests can hold them up.
/// It is dropped on any error.
pub(crate) struct BulkWriter {
    options: PgConnectOptions,
    /// With the time at which it last worked.
    kept: Option<(PgConnection, Instant)>,
}

impl BulkWriter {
    pub(crate) fn new(options: PgConnectOptions) -> Self {
        Self { options, kept: None }
    }

    pub(crate) async fn store(&mut self, writes: &[Write]) -> Result<Vec<WriteResult>> {
        let mut connection = self.connection().await?;
        let written = store(&mut connection, writes).await?;
        self.kept = Some((connection, Instant::now()));
        Ok(written)
    }

    async fn connection(&mut self) -> Result<PgConnection> {
        if let Some((mut connection, worked_at)) = self.kept.take()
            && postgres::still_works(&mut connection, worked_at.elapsed()).await
        {
            return Ok(connection);
        }
        postgres::connect(&self.options, PLANNING).await
    }
}

fn column<'a, Row, T>(rows: &'a [Row], value: impl Fn(&'a Row) -> T) -> Vec<T> {
    rows.iter().map(value).collect()
}

async fn store(connection: &mut PgConnection, writes: &[Write]) -> Result<Vec<WriteResult>> {
    let open = column(writes, Write::open_columns);
    let played = column(writes, |write| write.played.as_ref());
    let statement = sqlx::query_scalar::<_, Uuid>(STORE_ALL)
        .bind(column(writes, |write| write.id.0))
        .bind(column(writes, |write| write.epoch.cast_signed()))
        .bind(column(writes, |write| i64::from(write.turns_played)))
        .bind(column(writes, |write| i64::from(write.rules_version)))
        .bind(column(&open, |open| open.turn.as_ref().map(Json::text)))
        .bind(column(&open, |open| open.wake_ms.map(u64::cast_signed)))
        .bind(column(&open, |open| open.waiting.as_ref().map(Json::text)))
        .bind(column(&played, |played| played.map(|(_, state)| state.text())))
        .bind(column(&played, |played| played.map(|(record, _)| i64::from(record.turn))))
        .bind(column(&played, |played| played.map(|(record, _)| &record.bytes[..])))
        .bind(i64::from(FORMAT))
        .bind(column(writes, Write::begins_a_wait))
        .bind(webhooks::MATCH_TURN)
        .bind(now_ms().cast_signed());
    // `fetch_all` reads past the rows, to the confirmation that the statement has committed.
    let stored = HashSet::<Uuid>::from_iter(timed(statement.fetch_all(connection)).await?);
    Ok(column(writes, |write| {
        if stored.contains(&write.id.0) { WriteResult::Stored } else { WriteResult::Fenced }
    }))
}
