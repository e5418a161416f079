//! What handlers take from a request.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::{FromRequest, FromRequestParts, OptionalFromRequestParts, Path, Request},
    http::{HeaderMap, header, request::Parts, uri::Authority},
    response::{IntoResponse, Response},
};
use serde::de::DeserializeOwned;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    AccountId, Code, Failure, Json, MatchId, http::Account, with_plain_integers,
};

use super::{Result, failure::Rejection};
use crate::{
    lobby::no_such_match,
    model::{Address, MatchRow, Name},
    net::{Services, listener::Connection},
    players::sessions::authenticate,
    store::RequestKey,
    support::{
        limits::{NAME_CHARS_MAX, REQUEST_WAIT},
        random,
    },
};

/// A JSON body, whatever its `Content-Type`. An empty one is `{}`.
pub(super) struct Body<T>(pub(super) T);

impl<T: DeserializeOwned> FromRequest<Arc<Services>> for Body<T> {
    type Rejection = Response;

    async fn from_request(request: Request, _: &Arc<Services>) -> Result<Self, Response> {
        let text: String = read_in_time(request).await?;
        let text = text.trim_start_matches('\u{feff}').trim();
        let body = Json::parse(&with_plain_integers(if text.is_empty() { "{}" } else { text }));
        let body = body.map_err(|cause| Failure::new(Code::BadRequest, cause.to_string()));
        body.map(Self).map_err(|failure| Rejection(failure).into_response())
    }
}

pub(in crate::net) async fn read_in_time<T: FromRequest<()>>(
    request: Request,
) -> Result<T, Response> {
    let too_slow = |_| {
        let why = format!("Send the body within {} seconds.", REQUEST_WAIT.get().as_secs());
        Rejection(Failure::new(Code::TooSlow, why)).into_response()
    };
    let body = tokio::time::timeout(REQUEST_WAIT.get(), T::from_request(request, &())).await;
    body.map_err(too_slow)?.map_err(IntoResponse::into_response)
}

pub(super) async fn player_called(services: &Services, name: &str) -> Result<Account> {
    let unknown = || Failure::new(Code::NotFound, format!("Nobody here is called {name:?}."));
    Ok(services.store.account_by_name(&Name::new(name)?).await?.ok_or_else(unknown)?.account)
}

/// The account whose token came with the request.
pub(in crate::net) struct Caller(pub(in crate::net) Account);

impl OptionalFromRequestParts<Arc<Services>> for Caller {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<Services>) -> Result<Option<Self>> {
        if !parts.headers.contains_key(header::AUTHORIZATION)
            || has_the_host_key(state, &parts.headers)
        {
            return Ok(None);
        }
        // On a server for members only, the token has been checked already.
        if let Some(account) = parts.extensions.get::<Account>() {
            return Ok(Some(Self(account.clone())));
        }
        Ok(Some(Self(authenticate(&state.players, token(&parts.headers)?).await?)))
    }
}

pub(super) fn has_the_host_key(services: &Services, headers: &HeaderMap) -> bool {
    services.host_key.as_ref().is_some_and(|key| token(headers).is_ok_and(|token| key.is(token)))
}

pub(super) fn token(headers: &HeaderMap) -> Result<&str> {
    let value = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match value.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(token_needed()),
    }
}

impl FromRequestParts<Arc<Services>> for Caller {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let caller = <Self as OptionalFromRequestParts<_>>::from_request_parts(parts, services);
        caller.await?.ok_or_else(token_needed)
    }
}

pub(in crate::net) fn token_needed() -> Rejection {
    let why = "Send `Authorization: Bearer TOKEN`. POST /api/v1/guests gives a token.";
    Rejection(Failure::new(Code::Unauthorized, why))
}

/// The id of the match that the path names by its id or its code. There may be no such match.
pub(super) struct PathMatchId(pub(super) MatchId);

impl FromRequestParts<Arc<Services>> for PathMatchId {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let id = path_parameter(parts, "id").await;
        Ok(Self(services.store.match_called(&id).await?.ok_or_else(no_such_match)?))
    }
}

/// The match that the path names.
pub(super) struct PathMatch(pub(super) MatchRow);

impl FromRequestParts<Arc<Services>> for PathMatch {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let PathMatchId(id) = PathMatchId::from_request_parts(parts, services).await?;
        Ok(Self(services.store.match_by_id(id).await?.ok_or_else(no_such_match)?))
    }
}

/// The game that the path names.
pub(super) struct PathGame(pub(super) Rules);

/// One of the path's parameters, or nothing if it cannot be read.
async fn path_parameter(parts: &mut Parts, name: &str) -> String {
    let all =
        <Path<HashMap<String, String>> as FromRequestParts<()>>::from_request_parts(parts, &())
            .await;
    all.ok().and_then(|Path(mut all)| all.remove(name)).unwrap_or_default()
}

impl FromRequestParts<Arc<Services>> for PathGame {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let rules = services.games.rules(&path_parameter(parts, "game").await);
        Ok(Self(rules.map_err(|unknown| Failure::new(Code::NotFound, unknown.message))?))
    }
}

/// Where a request came from, and the URL by which it reached the server.
pub(super) struct Sender {
    pub(super) address: Address,
    pub(super) connection: Arc<Connection>,
    /// The base URL for invitation links.
    pub(super) origin: Arc<str>,
    pub(super) key: RequestKey,
    /// Someone else at the same address might send that key too.
    pub(super) is_key_guessable: bool,
}

impl FromRequestParts<Arc<Services>> for Sender {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let connection: &Arc<Connection> = parts.extensions.get().expect("the listener adds it");
        let address =
            services.proxies.client(connection.peer, connection.is_a_proxy, &parts.headers);
        let header = |name: &str| parts.headers.get(name).map(header::HeaderValue::as_bytes);
        // These headers need no trust, as only the sender sees the links built from them.
        let scheme = if header("x-forwarded-proto") == Some(b"https") { "https" } else { "http" };
        let origin = match (&services.public_url, header("host").map(Authority::try_from)) {
            (Some(public), _) => public.as_str().into(),
            (None, Some(Ok(host))) => format!("{scheme}://{host}").into(),
            (None, _) => "".into(),
        };
        let sender = match header("authorization") {
            Some(token) => [b"token ", token].concat(),
            None => format!("{address:?}").into_bytes(),
        };
        let sent_key = header("idempotency-key");
        let key = RequestKey::new(&sender, parts.uri.path(), sent_key);
        let is_key_guessable = sent_key.is_some_and(|key| !random::is_unguessable(key));
        Ok(Self { address, connection: connection.clone(), origin, key, is_key_guessable })
    }
}

/// The account that the path names by its id or its name. There may be no such id.
pub(super) struct PathAccount(pub(super) AccountId);

impl FromRequestParts<Arc<Services>> for PathAccount {
    type Rejection = Rejection;

    async fn from_request_parts(parts: &mut Parts, services: &Arc<Services>) -> Result<Self> {
        let typed = path_parameter(parts, "account").await;
        // An id without its hyphens fits in a name, with which a player could pass for someone else.
        match typed.parse().ok().filter(|_| typed.len() > NAME_CHARS_MAX) {
            Some(id) => Ok(Self(id)),
            None => Ok(Self(player_called(services, &typed).await?.id)),
        }
    }
}
