//! The webhooks' queue. An event is added in the transaction of its cause, and removed once it is accepted.

use turnpike_protocol::{Json, MatchId};

use crate::{
    model::{
        host_api::{FailedWebhook, FailedWebhooks},
        webhooks::{Webhook, WebhookDelivery},
    },
    store::{Result, Row, Statement, Store, Tx, sql},
    support::now_ms,
};

macro_rules! of_one {
    ($delivery:expr, $change:literal $(, $argument:expr)*) => {
        sql!(
            concat!($change, " WHERE match_id = $1 AND webhook = $2 AND event = $3 AND turn = $4"),
            $delivery.match_id, &*$delivery.webhook, &*$delivery.event, $delivery.turn $(, $argument)*
        )
    };
}

fn any_due(webhook: &str) -> Statement<'_> {
    sql!("SELECT 1 FROM deliveries WHERE webhook = $1 AND due_ms <= $2 LIMIT 1", webhook, now_ms())
}

impl Tx {
    /// `group_commit::bulk` does the same for turns.
    pub(super) async fn queue_webhooks(
        &mut self,
        event: &str,
        id: MatchId,
        turn: u32,
        waiting: Option<&Json>,
    ) -> Result<()> {
        let insert =
            "INSERT INTO deliveries (match_id, webhook, event, turn, waiting, queued_ms, due_ms)
                      SELECT id, webhook, w.event, $3, $4, $5, $5 FROM webhooks w, matches
                      WHERE w.event = $1 AND id = $2 AND started_ms IS NOT NULL";
        self.change(sql!(insert, event, id, turn, waiting, now_ms())).await.map(drop)
    }

    /// Makes every failed delivery due now, even those that were given up.
    pub(crate) async fn retry_webhooks(&mut self) -> Result<()> {
        let retry = "UPDATE deliveries SET due_ms = $1 WHERE error IS NOT NULL";
        self.change(sql!(retry, now_ms())).await.map(drop)
    }
}

impl Store {
    /// Sets which events are queued for whom, and cuts short the waits of those that are pending.
    pub(crate) async fn set_webhooks(&self, webhooks: &[Webhook]) -> Result<()> {
        let mut tx = self.begin().await?;
        // This no-op update is a lock, so that servers which start together take turns.
        tx.change(sql!("UPDATE heartbeat SET alive_ms = alive_ms")).await?;
        tx.change(sql!("DELETE FROM webhooks")).await?;
        for webhook in webhooks {
            for &event in &webhook.events {
                let insert = "INSERT INTO webhooks (event, webhook) VALUES ($1, $2)";
                tx.change(sql!(insert, event, &*webhook.name)).await?;
            }
            let hurry = "UPDATE deliveries SET due_ms = $2 WHERE webhook = $1 AND due_ms > $2";
            tx.change(sql!(hurry, &*webhook.name, now_ms())).await?;
        }
        tx.commit().await
    }

    /// Takes deliveries that are due, and keeps them from every server until `until_ms`.
    pub(crate) async fn claim_deliveries(
        &self,
        webhook: &str,
        count: u32,
        until_ms: u64,
    ) -> Result<Vec<WebhookDelivery>> {
        // A read first, so that an idle server writes nothing.
        if self.db.read(any_due(webhook)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let claim = "UPDATE deliveries SET due_ms = $3, tries = tries + 1 WHERE webhook = $1 AND due_ms <= $2
                     AND (match_id, event, turn) IN (SELECT match_id, event, turn FROM deliveries
                                                     WHERE webhook = $1 AND due_ms <= $2 ORDER BY due_ms LIMIT $4)
                     RETURNING match_id, event, turn, waiting, queued_ms, tries";
        let mut tx = self.begin().await?;
        let rows = tx.read(sql!(claim, webhook, now_ms(), until_ms, count)).await?;
        tx.commit().await?;
        let delivery = |row: &Row| {
            Ok(WebhookDelivery {
                webhook: webhook.into(),
                match_id: MatchId(row.get("match_id")?),
                event: row.get("event")?,
                turn: row.number("turn")?,
                waiting: row.json::<Option<_>>("waiting")?.unwrap_or_default(),
                queued_ms: row.number("queued_ms")?,
                tries: row.number("tries")?,
            })
        };
        rows.iter().map(delivery).collect()
    }

    /// With no `due_ms`, it is given up.
    pub(crate) async fn fail_delivery(
        &self,
        delivery: &WebhookDelivery,
        error: &str,
        due_ms: Option<u64>,
    ) -> Result<()> {
        self.change(of_one!(
            delivery,
            "UPDATE deliveries SET error = $5, due_ms = $6",
            error,
            due_ms
        ))
        .await
    }

    pub(crate) async fn remove_delivery(&self, delivery: &WebhookDelivery) -> Result<()> {
        self.change(of_one!(delivery, "DELETE FROM deliveries")).await
    }

    pub(crate) async fn failed_webhooks(&self, limit: u32) -> Result<FailedWebhooks> {
        let select = "SELECT webhook, d.event, code, queued_ms, tries, error, count(*) OVER () AS failures,
                          CASE WHEN webhook IN (SELECT webhook FROM webhooks) THEN due_ms END AS due_ms
                      FROM deliveries d JOIN matches ON id = match_id WHERE error IS NOT NULL
                      ORDER BY queued_ms DESC LIMIT $1";
        let failure = |row: &Row| {
            Ok(FailedWebhook {
                webhook: row.get("webhook")?,
                event: row.get("event")?,
                match_code: row.get("code")?,
                queued_ms: row.number("queued_ms")?,
                tries: row.number("tries")?,
                error: row.get("error")?,
                next_try_ms: row.maybe_number("due_ms")?,
            })
        };
        let rows = self.db.read(sql!(select, limit)).await?;
        let count = rows.first().map_or(Ok(0), |row| row.number("failures"))?;
        Ok(FailedWebhooks { count, deliveries: rows.iter().map(failure).collect::<Result<_>>()? })
    }
}
