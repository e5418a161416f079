//! The host's webhooks, and the events that are queued for them.

use serde::Deserialize;
use turnpike_protocol::{MatchId, Seat};
use url::Url;

pub(crate) const MATCH_STARTED: &str = "match.started";
pub(crate) const MATCH_TURN: &str = "match.turn";
pub(crate) const MATCH_OVER: &str = "match.over";
pub(crate) const EVENTS: [&str; 3] = [MATCH_STARTED, MATCH_TURN, MATCH_OVER];

#[derive(Clone, PartialEq)]
pub(crate) struct Webhook {
    /// What the queue and the console call it. Unlike the URL, it is no secret.
    pub(crate) name: String,
    pub(crate) url: Url,
    pub(crate) format: WebhookFormat,
    /// The key that signs it.
    pub(crate) secret: Option<Vec<u8>>,
    pub(crate) events: Vec<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WebhookFormat {
    #[default]
    Standard,
    Discord,
}

/// One event, queued for one webhook.
pub(crate) struct WebhookDelivery {
    pub(crate) webhook: String,
    pub(crate) match_id: MatchId,
    pub(crate) event: String,
    /// The turn that opened, and the seats that it waited for. 0 and none for an ending.
    pub(crate) turn: u32,
    pub(crate) waiting: Vec<Seat>,
    pub(crate) queued_ms: u64,
    /// Counting the one that is about to be made.
    pub(crate) tries: u32,
}
