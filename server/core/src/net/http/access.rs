//! Who may use a route: members of a server whose sign-ups are not open, moderators, and the host.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{header, request::Parts},
    middleware::Next,
    response::Response,
};
use turnpike_protocol::{Code, Failure, http::Role};

use super::{
    Result, Shared,
    extract::{Caller, has_the_host_key},
    failure::Rejection,
};
use crate::{model::Actor, net::Services, players::signups::members_only};

/// Refuses a request that has neither a good token nor the host's key.
pub(super) async fn require_a_login(
    State(services): Shared,
    request: Request,
    next: Next,
) -> Result<Response> {
    let (mut head, body) = request.into_parts();
    if !head.headers.contains_key(header::AUTHORIZATION) {
        return Err(members_only().into());
    } else if !has_the_host_key(&services, &head.headers) {
        let Caller(account) = Caller::from_request_parts(&mut head, &services).await?;
        head.extensions.insert(account);
    }
    Ok(next.run(Request::from_parts(head, body)).await)
}

/// A moderator, or anyone who may do more.
pub(super) struct Moderator(pub(super) Actor);

/// An account that is marked as a host, or the host's key.
pub(super) struct Host(pub(super) Actor);

async fn actor(parts: &mut Parts, services: &Arc<Services>, needed: Role) -> Result<Actor> {
    if has_the_host_key(services, &parts.headers) {
        return Ok(Actor::Key);
    }
    let who = if needed == Role::Host { "a host" } else { "a host or a moderator" };
    let caller = Caller::from_request_parts(parts, services).await;
    let Caller(account) = caller.map_err(|Rejection(failure)| match failure.code {
        Code::Unauthorized if !failure.banned => Failure::new(
            Code::Unauthorized,
            format!(
                "Send the server's --host-key, or the token of {who}, as `Authorization: Bearer`."
            ),
        ),
        _ => failure,
    })?;
    if account.role < needed {
        return Err(Failure::new(Code::Forbidden, format!("Only {who} can do that.")).into());
    }
    Ok(Actor::Account(account))
}

impl FromRequestParts<Arc<Services>> for Moderator {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        actor(parts, services, Role::Moderator).await.map(Self)
    }
}

impl FromRequestParts<Arc<Services>> for Host {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        actor(parts, services, Role::Host).await.map(Self)
    }
}
