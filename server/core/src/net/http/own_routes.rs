//! What a game's own routes take and return, and how they join the API.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{FromRequestParts, OptionalFromRequestParts, Request, State},
    http::request::Parts,
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use turnpike_engine::Refusal;
use turnpike_protocol::{Code, Failure, http::Account};

use super::{
    extract::{self, read_in_time, token_needed},
    failure::Rejection,
};
use crate::net::Services;

/// The account whose token came with the request. A handler that takes this is not called without a
/// good token. One that takes `Option<Caller>` is also called with no token.
#[derive(Clone, Debug)]
pub struct Caller(pub Account);

/// A failure in the form that the rest of the API gives, with the status that fits its code.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct ApiError(#[from] pub Failure);

impl ApiError {
    /// Creates a failure, whose message the caller is sent.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Failure::new(code, message))
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        Self::new(Code::BadRequest, refusal.to_string())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        Rejection(self.0).into_response()
    }
}

impl<S: Sync> OptionalFromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Option<Self>, ApiError> {
        let why = "`Caller` works only in the routes of an `Extension`.";
        let services: Option<Arc<Services>> = parts.extensions.get().cloned();
        let services = services.ok_or_else(|| ApiError::new(Code::Internal, why))?;
        let caller = Option::<extract::Caller>::from_request_parts(parts, &services).await;
        Ok(caller.map_err(|Rejection(failure)| failure)?.map(|caller| Self(caller.0)))
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let caller =
            <Self as OptionalFromRequestParts<S>>::from_request_parts(parts, state).await?;
        caller.ok_or_else(|| ApiError(token_needed().0))
    }
}

pub(super) fn mount(routes: Router, services: &Arc<Services>) -> Router<Arc<Services>> {
    if !routes.has_routes() {
        return Router::new();
    }
    let routes = routes.route_layer(middleware::from_fn_with_state(services.clone(), prepare));
    Router::new().nest("/ext", routes.with_state(()))
}

/// Reads the body first, as axum's own extractors would wait for a slow one for ever.
async fn prepare(State(services): State<Arc<Services>>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let body: Bytes = match read_in_time(Request::from_parts(head.clone(), body)).await {
        Ok(body) => body,
        Err(refusal) => return refusal,
    };
    head.extensions.insert(services);
    next.run(Request::from_parts(head, body.into())).await
}
