//! Whether the server runs, whether its database answers, and how it fares.

use std::time::Duration;

use axum::{extract::State, http::header, response::IntoResponse};
use turnpike_protocol::{Code, Failure};

use super::{Result, Shared};
use crate::store::unavailable;

const READY_WAIT_MAX: Duration = Duration::from_secs(2);

pub(super) async fn alive() -> &'static str {
    "ok\n"
}

pub(super) async fn ready(State(app): Shared) -> Result<&'static str> {
    match tokio::time::timeout(READY_WAIT_MAX, app.store.ping()).await {
        Ok(Ok(())) if app.cluster.is_some() && app.term().is_none() => {
            Err(Failure::new(Code::Unavailable, "The server holds no lease. Its log says why.")
                .into())
        }
        Ok(Ok(())) => Ok("ok\n"),
        _ => Err(unavailable().into()),
    }
}

pub(super) async fn metrics(State(app): Shared) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], app.metrics.text())
}
