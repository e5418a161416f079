//! The routes.

mod accounts;
mod extract;
mod failure;
mod health;
mod homes;
mod matches;
mod openapi;
mod replay;
mod schemas;
mod web;

use std::{path::PathBuf, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
pub(crate) use extract::authenticate;
use serde::Serialize;
use tower_http::cors::{AllowOrigin, Any, CorsLayer};
use turnpike_protocol::{Code, Failure};

use self::{extract::Sender, failure::Rejection, openapi::Api};
use crate::{app::App, limits::BODY_BYTES_MAX};

type Shared = State<Arc<App>>;
type Result<T> = std::result::Result<T, Rejection>;

struct Created<T>(T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

/// Whose pages the server is for.
pub(crate) struct Site {
    /// It takes the place of the built-in page.
    pub(crate) folder: Option<PathBuf>,
    /// Other sites that may use the server.
    pub(crate) origins: Vec<HeaderValue>,
}

/// A route's name is its `operationId`, which generated clients use, so it never changes.
#[rustfmt::skip]
fn api() -> Api {
    Api::new()
        .add("POST /guests", "become_guest", accounts::new_guest, "Make a guest account")
        .add("POST /accounts", "register", accounts::register, "Make an account, or make a guest into one")
        .add("POST /sessions", "log_in", accounts::log_in, "Get a new token")
        .add("DELETE /sessions", "log_out", accounts::log_out, "Revoke this token")
        .add("GET /account", "get_account", accounts::own, "The token's owner")
        .add("DELETE /account", "delete_account", accounts::delete, "Delete the account for good")
        .add("POST /account/password", "change_password", accounts::change_password, "Change the password, and revoke every other token")
        .add("GET /characters", "list_characters", homes::characters, "The account's characters in every game")
        .add("GET /games", "list_games", matches::games, "The games that this server has")
        .add("GET /games/{game}/home", "get_home", homes::look, "The account's home, in the game's `home` schema")
        .add("POST /games/{game}/home", "act_at_home", homes::act, "Do something at home, in the game's `deed` schema")
        .add("GET /games/{game}/schemas/{name}", "get_game_schema", schemas::of_a_game, "One of a game's JSON Schemas")
        .add("GET /matches", "list_matches", matches::list, "A page of matches, newest first")
        .add("POST /matches", "create_match", matches::create, "Make a match. It does not seat its creator")
        .add("GET /matches/{id}", "get_match", matches::one, "A match, by its id or its code")
        .add("DELETE /matches/{id}", "cancel_match", matches::cancel, "Call a match off before the start")
        .add("POST /matches/{id}/seats", "join_match", matches::join, "Take a seat")
        .add("DELETE /matches/{id}/seats/{seat}", "empty_seat", matches::unseat, "Leave, or remove a player, before the start")
        .add("POST /matches/{id}/stakes", "get_stakes", matches::stakes, "What joining would bring and risk")
        .add("POST /matches/{id}/start", "start_match", matches::start, "Start without waiting for the empty seats")
        .add("POST /matches/{id}/rematch", "call_rematch", matches::rematch, "The match that follows a finished one")
        .add("GET /matches/{id}/replay", "get_replay", replay::download, "The replay, whose lines are in the `replay-line` schema")
        .add("GET /matches/{id}/ws", "follow_match", matches::follow, "The WebSocket, in the `client-message` and `server-message` schemas")
        .add("GET /schemas", "list_schemas", schemas::list, "Where every JSON Schema is")
        .add("GET /schemas/{name}", "get_schema", schemas::of_the_protocol, "The JSON Schema of messages or replay lines")
}

pub(crate) fn router(app: Arc<App>, site: Site) -> Router {
    let api = api().finish().layer(middleware::from_fn_with_state(app.clone(), limit_the_rate));
    web::routes(site.folder)
        .nest("/api/v1", api)
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn_with_state(app.clone(), run_to_the_end))
        .layer(open_to(site.origins))
        .with_state(app)
}

/// A token is sent by hand and never as a cookie, so another site gains nothing of a visitor's.
fn open_to(origins: Vec<HeaderValue>) -> CorsLayer {
    let key = HeaderName::from_static("idempotency-key");
    let is_for_all = origins.iter().any(|origin| origin == "*");
    CorsLayer::new()
        .allow_origin(if is_for_all { AllowOrigin::any() } else { AllowOrigin::list(origins) })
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
