//! The routes.

mod accounts;
mod extract;
mod failure;
mod health;
mod homes;
mod matches;
mod replay;
mod web;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderName, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
pub(crate) use extract::authenticate;
use tower_http::cors::{Any, CorsLayer};
use turnpike_protocol::{Code, Failure};

use self::{extract::Sender, failure::Rejection};
use crate::{app::App, limits::BODY_BYTES_MAX};

type Shared = State<Arc<App>>;
type Result<T> = std::result::Result<T, Rejection>;

pub(crate) fn router(app: Arc<App>) -> Router {
    let api = Router::new()
        .route("/guests", post(accounts::new_guest))
        .route("/accounts", post(accounts::register))
        .route("/sessions", post(accounts::log_in).delete(accounts::log_out))
        .route("/account", get(accounts::own).delete(accounts::delete))
        .route("/account/password", post(accounts::change_password))
        .route("/characters", get(homes::characters))
        .route("/games", get(matches::games))
        .route("/games/{game}/home", get(homes::look).post(homes::act))
        .route("/matches", get(matches::list).post(matches::create))
        .route("/matches/{id}", get(matches::one).delete(matches::cancel))
        .route("/matches/{id}/seats", post(matches::join))
        .route("/matches/{id}/seats/{seat}", delete(matches::unseat))
        .route("/matches/{id}/stakes", post(matches::stakes))
        .route("/matches/{id}/start", post(matches::start))
        .route("/matches/{id}/rematch", post(matches::rematch))
        .route("/matches/{id}/replay", get(replay::download))
        .route("/matches/{id}/ws", get(matches::follow))
        .layer(middleware::from_fn_with_state(app.clone(), limit_the_rate));
    Router::new()
        .nest("/api/v1", api)
        .route("/", get(web::lobby))
        .route("/m/{id}", get(web::invitation))
        .route("/web/{*path}", get(web::file))
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn_with_state(app.clone(), run_to_the_end))
        .layer(open_to_other_pages())
        .with_state(app)
}

/// A token is sent by hand and never as a cookie, so another site gains nothing of a visitor's.
fn open_to_other_pages() -> CorsLayer {
    let key = HeaderName::from_static("idempotency-key");
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(Any)
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, key])
        .expose_headers([header::RETRY_AFTER])
}

async fn limit_the_rate(
    State(app): Shared,
    sender: Sender,
    request: Request,
    next: Next,
) -> Result<Response> {
    app.quotas.requests.admit(&sender.address)?;
    Ok(next.run(request).await)
}

/// Gives a request a task of its own. A client that hangs up then cannot cut a transaction short,
/// or come between a commit and telling the match of it.
async fn run_to_the_end(State(app): Shared, request: Request, next: Next) -> Response {
    let response = app.tasks.spawn(next.run(request)).await.unwrap_or_else(|_| {
        Rejection(Failure::new(Code::Internal, "The server failed. Its log says why."))
            .into_response()
    });
    response.extensions().get().inspect(|&&code| app.metrics.count_refusal(code));
    response
}
