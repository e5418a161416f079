use axum::{
    Json,
    extract::{Path, Query, State},
};
use turnpike_protocol::http::NewName;
use uuid::Uuid;

use super::{PathAccount, take_effect};
use crate::{
    administration::{invitations, moderation},
    model::host_api::{
        Invitation, InvitationList, ListQuery, NewInvitation, NewSanction, ReportList,
    },
    net::http::{
        Created, Done, Result, Shared,
        access::Moderator,
        extract::{Body, Sender},
        paging::Page,
    },
};

pub(super) async fn ban(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
    Body(request): Body<NewSanction>,
) -> Result<Done> {
    moderation::ban(&services.store, &actor, id, &request).await?;
    take_effect(&services).await
}

pub(super) async fn unban(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    moderation::unban(&services.store, &actor, id).await?;
    take_effect(&services).await
}

pub(super) async fn silence(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
    Body(request): Body<NewSanction>,
) -> Result<Done> {
    moderation::set_silence(&services.store, &actor, id, Some(&request)).await?;
    take_effect(&services).await
}

pub(super) async fn unsilence(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    moderation::set_silence(&services.store, &actor, id, None).await?;
    take_effect(&services).await
}

pub(super) async fn rename(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
    Body(request): Body<NewName>,
) -> Result<Done> {
    moderation::rename(&services.store, &actor, id, &request.name).await?;
    take_effect(&services).await
}

pub(super) async fn delete_line(
    Moderator(actor): Moderator,
    State(services): Shared,
    Path(line): Path<Uuid>,
) -> Result<Done> {
    moderation::delete_line(&services.store, &actor, line).await?;
    take_effect(&services).await
}

pub(super) async fn reports(
    Moderator(actor): Moderator,
    State(services): Shared,
    Query(query): Query<ListQuery>,
) -> Result<Json<ReportList>> {
    let page = Page::new(query.after.as_deref(), query.limit)?;
    let mut reports =
        services.store.reports(actor.role(), page.before, page.rows_to_read()).await?;
    let next = page.end(&mut reports, |it| it.id);
    Ok(Json(ReportList { reports, next }))
}

pub(super) async fn close_report(
    Moderator(actor): Moderator,
    State(services): Shared,
    Path(report): Path<Uuid>,
) -> Result<Done> {
    moderation::close_report(&services.store, &actor, report).await?;
    take_effect(&services).await
}

pub(super) async fn invitations(
    _: Moderator,
    State(services): Shared,
    sender: Sender,
    Query(query): Query<ListQuery>,
) -> Result<Json<InvitationList>> {
    let page = Page::new(query.after.as_deref(), query.limit)?;
    let mut rows =
        services.store.invitations(&sender.origin, page.before, page.rows_to_read()).await?;
    let next = page.end(&mut rows, |(id, _)| *id);
    Ok(Json(InvitationList { invitations: rows.into_iter().map(|(_, it)| it).collect(), next }))
}

pub(super) async fn invite(
    Moderator(actor): Moderator,
    State(services): Shared,
    sender: Sender,
    Body(request): Body<NewInvitation>,
) -> Result<Created<Invitation>> {
    Ok(Created(
        invitations::create(&services.store, &actor, &request, &sender.origin, &sender.key).await?,
    ))
}

pub(super) async fn revoke(
    Moderator(actor): Moderator,
    State(services): Shared,
    Path(code): Path<String>,
) -> Result<Done> {
    invitations::revoke(&services.store, &actor, &code).await?;
    take_effect(&services).await
}
