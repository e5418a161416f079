use std::time::Instant;

use axum::{
    Json,
    extract::{Query, State},
};

use super::take_effect;
use crate::{
    administration::operations,
    model::host_api::{AuditLog, AuditQuery, Drain, FailedWebhooks, HostStatus, NewAnnouncement},
    net::http::{
        Done, Result, Shared,
        access::{Host, Moderator},
        extract::Body,
        paging::Page,
    },
    support::limits::PAGE_DEFAULT,
};

pub(super) async fn status(_: Moderator, State(services): Shared) -> Result<Json<HostStatus>> {
    let online = services.players.presence.look(None, Instant::now());
    Ok(Json(HostStatus { servers: operations::servers(&services.store).await?, online }))
}

pub(super) async fn audit_log(
    _: Moderator,
    State(services): Shared,
    Query(query): Query<AuditQuery>,
) -> Result<Json<AuditLog>> {
    let page = Page::new(query.after.as_deref(), query.limit)?;
    let mut entries = services.store.audit_log(&query, page.before, page.rows_to_read()).await?;
    let next = page.end(&mut entries, |it| it.id);
    Ok(Json(AuditLog { entries, next }))
}

pub(super) async fn announce(
    Moderator(actor): Moderator,
    State(services): Shared,
    Body(request): Body<NewAnnouncement>,
) -> Result<Done> {
    operations::announce(&services.store, &actor, Some(&request)).await?;
    take_effect(&services).await
}

pub(super) async fn withdraw_announcement(
    Moderator(actor): Moderator,
    State(services): Shared,
) -> Result<Done> {
    operations::announce(&services.store, &actor, None).await?;
    take_effect(&services).await
}

pub(super) async fn drain(
    Host(actor): Host,
    State(services): Shared,
    Body(request): Body<Drain>,
) -> Result<Done> {
    operations::set_draining(&services.store, &actor, request, true).await?;
    take_effect(&services).await
}

pub(super) async fn undrain(
    Host(actor): Host,
    State(services): Shared,
    Body(request): Body<Drain>,
) -> Result<Done> {
    operations::set_draining(&services.store, &actor, request, false).await?;
    take_effect(&services).await
}

pub(super) async fn failed_webhooks(
    _: Moderator,
    State(services): Shared,
) -> Result<Json<FailedWebhooks>> {
    Ok(Json(services.store.failed_webhooks(PAGE_DEFAULT).await?))
}

pub(super) async fn retry_webhooks(Host(actor): Host, State(services): Shared) -> Result<Done> {
    operations::retry_webhooks(&services.store, &actor).await?;
    take_effect(&services).await
}
