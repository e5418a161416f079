//! Sends what is queued for the host's webhooks, at least once. Each webhook has a task of its own,
//! so a slow receiver delays no other, and no turn waits for any.

use std::{sync::Arc, time::Duration};

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use tokio::{sync::watch, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{Maintenance, webhook_bodies};
use crate::{
    administration::matches::with_external_ids,
    lobby::config::Config,
    model::webhooks::{Webhook, WebhookDelivery},
    store,
    support::{
        limits::{HOUR_MS, WEBHOOK_RETRY_MS_MAX},
        now_ms,
        outgoing_http::{self, ANSWER_WAIT_MAX, CLIENT},
    },
};

const POLL_EVERY: Duration = Duration::from_millis(500);
const SENDS_AT_ONCE: usize = 16;
/// After this, another server takes it that the sender has crashed.
const CLAIM_MS: u64 = 2 * ANSWER_WAIT_MAX.as_millis() as u64;
const RETRY_MS_FIRST: u64 = 1000;
const RETRY_MS_MAX: u64 = HOUR_MS;

/// Why a receiver did not accept a delivery, and how long it asked the server to wait.
struct Refused(String, u64);

impl Maintenance {
    /// `origin` is the server's address, for links.
    pub(crate) async fn keep_sending_webhooks(
        self: Arc<Self>,
        mut config: watch::Receiver<Arc<Config>>,
        origin: Arc<str>,
    ) {
        loop {
            let stop = self.shutdown.token.child_token();
            for webhook in &config.borrow_and_update().webhooks {
                tokio::spawn(self.clone().keep_sending(
                    Arc::new(webhook.clone()),
                    origin.clone(),
                    stop.clone(),
                ));
            }
            let _stops_on_drop = stop.drop_guard();
            if config.changed().await.is_err() {
                return;
            }
        }
    }

    async fn keep_sending(
        self: Arc<Self>,
        webhook: Arc<Webhook>,
        origin: Arc<str>,
        stop: CancellationToken,
    ) {
        let mut sends = JoinSet::new();
        while !stop.is_cancelled() {
            while sends.try_join_next().is_some() {}
            let room = (SENDS_AT_ONCE - sends.len()) as u32;
            // The sweeper reports a database that is down.
            let due = self.store.claim_deliveries(&webhook.name, room, now_ms() + CLAIM_MS).await;
            for delivery in due.unwrap_or_default() {
                sends.spawn(self.clone().deliver(webhook.clone(), delivery, origin.clone()));
            }
            // Only successes let it go on at once, so a dead receiver costs the database little.
            if sends.len() < SENDS_AT_ONCE || !matches!(sends.join_next().await, Some(Ok(Ok(true))))
            {
                stop.run_until_cancelled(tokio::time::sleep(POLL_EVERY)).await;
            }
        }
        sends.detach_all();
    }

    /// Returns whether the delivery has left the queue.
    async fn deliver(
        self: Arc<Self>,
        webhook: Arc<Webhook>,
        delivery: WebhookDelivery,
        origin: Arc<str>,
    ) -> store::Result<bool> {
        let Some(row) = self.store.match_by_id(delivery.match_id).await? else {
            return self.store.remove_delivery(&delivery).await.map(|()| true);
        };
        let data = with_external_ids(&self.store, &self.runtime.games, &row, &origin).await?;
        let sent = match webhook_bodies::body(webhook.format, &delivery, data) {
            Some(body) => send(&webhook, &delivery, body).await,
            None => Ok(()),
        };
        let Err(Refused(cause, asked_ms)) = sent else {
            return self.store.remove_delivery(&delivery).await.map(|()| true);
        };
        let tries = delivery.tries;
        tracing::warn!(webhook = webhook.name, code = row.code, tries, cause, "a webhook failed");
        let wait_ms = RETRY_MS_FIRST.saturating_mul(2_u64.saturating_pow(tries - 1));
        let due_ms = now_ms() + wait_ms.max(asked_ms).min(RETRY_MS_MAX);
        let due_ms = (due_ms < delivery.queued_ms + WEBHOOK_RETRY_MS_MAX).then_some(due_ms);
        self.store.fail_delivery(&delivery, &cause, due_ms).await.map(|()| false)
    }
}

async fn send(webhook: &Webhook, delivery: &WebhookDelivery, body: String) -> Result<(), Refused> {
    let mut request = CLIENT.post(webhook.url.clone()).header(CONTENT_TYPE, "application/json");
    for (name, value) in
        webhook.secret.iter().flat_map(|secret| webhook_bodies::signature(secret, delivery, &body))
    {
        request = request.header(name, value);
    }
    let answer =
        request.body(body).send().await.map_err(|error| Refused(outgoing_http::cause(error), 0))?;
    if answer.status().is_success() {
        return Ok(());
    }
    let seconds =
        answer.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse::<u32>().ok());
    Err(Refused(format!("it answered {}", answer.status()), u64::from(seconds.unwrap_or(0)) * 1000))
}
