//! Liveness, readiness and metrics.

use axum::{extract::State, http::header, response::IntoResponse};

use super::{Result, Shared};

pub(super) async fn alive() -> &'static str {
    "ok\n"
}

pub(super) async fn ready(State(services): Shared) -> Result<&'static str> {
    services.maintenance.heartbeat.check_writable().await?;
    services.router.check_ready()?;
    Ok("ok\n")
}

pub(super) async fn metrics(State(services): Shared) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], services.metrics.text())
}
