//! What is outside the API: health checks, and plain text for someone who opens a link.

use std::time::Duration;

use axum::extract::State;
use turnpike_protocol::MatchStatus;

use super::{
    Result, Shared,
    extract::{Named, Sender},
};
use crate::store::unavailable;

const READY_WAIT_MAX: Duration = Duration::from_secs(2);

pub(super) async fn alive() -> &'static str {
    "ok\n"
}

pub(super) async fn ready(State(app): Shared) -> Result<&'static str> {
    match tokio::time::timeout(READY_WAIT_MAX, app.store.ping()).await {
        Ok(Ok(())) => Ok("ok\n"),
        _ => Err(unavailable().into()),
    }
}

pub(super) async fn home(Sender { origin, .. }: Sender) -> String {
    format!("This is a Turnpike server. To play on it, type:\n\n    turnpike --server {origin}\n")
}

pub(super) async fn invitation(sender: Sender, Named(row): Named) -> String {
    let (deed, command) = match row.status {
        MatchStatus::Open => ("take a seat", "join"),
        MatchStatus::Running => ("watch it", "watch"),
        MatchStatus::Over => ("see its replay", "replay"),
    };
    let info = row.describe(&sender.origin);
    format!(
        "A match of {} on Turnpike. To {deed}, type:\n\n    turnpike {command} {}\n",
        info.game, info.link
    )
}
