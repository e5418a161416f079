//! Whether the server runs, whether its database takes writes, and how it fares.

use axum::{extract::State, http::header, response::IntoResponse};
use turnpike_protocol::{Code, Failure};

use super::{Result, Shared};

pub(super) async fn alive() -> &'static str {
    "ok\n"
}

pub(super) async fn ready(State(app): Shared) -> Result<&'static str> {
    app.heartbeat.prove().await?;
    if app.cluster.is_some() && app.term().is_none() {
        return Err(Failure::new(
            Code::Unavailable,
            "The server holds no lease. Its log says why.",
        )
        .into());
    }
    Ok("ok\n")
}

pub(super) async fn metrics(State(app): Shared) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], app.metrics.text())
}
