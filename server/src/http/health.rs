//! Whether the server runs, and whether its database answers.

use std::time::Duration;

use axum::extract::State;

use super::{Result, Shared};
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
