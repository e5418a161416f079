//! The routes.

mod access;
mod accounts;
mod assets;
mod chat;
mod dev;
mod extract;
mod failure;
mod forms;
mod health;
mod homes;
mod host;
mod log;
mod logins;
mod matches;
mod matchmaking;
mod news;
mod openapi;
pub(super) mod own_routes;
mod paging;
mod ranks;
mod replay;
mod schemas;
mod upgrade;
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
use serde::Serialize;
use tower_http::cors::{AllowOrigin, Any, CorsLayer};
use turnpike_protocol::{Code, Failure};

pub(crate) use self::dev::DevAccess;
use self::{extract::Sender, failure::Rejection, openapi::Api};
use super::Services;
use crate::{store::fair_share, support::limits::BODY_BYTES_MAX};

type Shared = State<Arc<Services>>;
type Result<T, E = Rejection> = std::result::Result<T, E>;

/// `{}`.
type Done = Json<serde_json::Map<String, serde_json::Value>>;

struct Created<T>(T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

/// Which web page to serve, and which other origins may call the API.
pub(crate) struct Site {
    /// It takes the place of the built-in page.
    pub(crate) folder: Option<PathBuf>,
    /// Other sites that may use the server.
    pub(crate) origins: Vec<HeaderValue>,
    /// Present only in the development mode.
    pub(crate) dev: Option<DevAccess>,
}

/// A route's name is its `operationId`, which generated clients use, so it never changes.
#[rustfmt::skip]
fn api(services: &Arc<Services>) -> Api {
    let api = Api::new()
        .add("GET /games", "list_games", matches::games, "The games that this server has")
        .compress_those_above()
        .add("POST /guests", "become_guest", accounts::new_guest, "Make a guest account")
        .add("POST /accounts", "register", accounts::register, "Make an account, or make a guest into one")
        .add("POST /sessions", "log_in", accounts::log_in, "Get a new token")
        .add("GET /logins", "get_login_options", logins::options, "Who may sign up, and the outside providers")
        .add("POST /logins", "start_login", logins::start, "Start logging in through an outside provider")
        .add("GET /logins/{provider}/callback", "return_from_provider", logins::call_back, "Where the provider sends the browser back to")
        .add("POST /logins/finish", "finish_login", logins::finish, "Get the token of an outside login. With a guest's token, that guest becomes the account")
        .add("GET /schemas", "list_schemas", schemas::list, "Where every JSON Schema is")
        .add("GET /schemas/{name}", "get_schema", schemas::of_the_protocol, "The JSON Schema of messages or replay lines")
        .add("GET /games/{game}/schemas/{name}", "get_game_schema", schemas::of_a_game, "One of a game's JSON Schemas")
        // A socket sends its token in `hello`.
        .add("GET /account/ws", "follow_news", news::follow, "The same news on a WebSocket, in the `news-request` and `news-message` schemas")
        .add("GET /matches/{id}/ws", "follow_match", matches::follow, "The WebSocket, in the `client-message` and `server-message` schemas")
        .for_members_from_here(services)
        .add("DELETE /sessions", "log_out", accounts::log_out, "Revoke this token")
        .add("GET /account", "get_account", accounts::own, "The token's owner")
        .add("DELETE /account", "delete_account", accounts::delete, "Delete the account for good")
        .add("POST /account/password", "change_password", accounts::change_password, "Change the password, and revoke every other token")
        .add("POST /account/name", "rename_guest", accounts::rename, "Change the name that others see. The login stays as it is")
        .add("POST /account/bot", "mark_as_bot", accounts::mark_as_a_bot, "Mark the account as a bot's. Only the host can undo it")
        .add("GET /announcement", "get_announcement", chat::announcement, "The host's message to every player")
        .add("POST /reports", "report", chat::report, "Report a line of chat or a name to the moderators")
        .add("GET /account/events", "follow_account", news::listen, "Server-sent events: a match has started, waits for the caller or is over")
        .add("GET /account/mutes", "list_mutes", chat::mutes, "The players whom the caller has muted")
        .add("POST /account/mutes", "mute", chat::mute, "Hide a player's chat, everywhere")
        .add("POST /account/mutes/{account}", "mute_account", chat::mute_account, "The same by the account's id, which a new name does not change")
        .add("DELETE /account/mutes/{account}", "unmute", chat::unmute, "Show a muted player's chat again")
        .add("GET /chat", "get_lobby_chat", chat::lobby_chat, "The lobby's latest lines")
        .add("POST /chat", "say_in_lobby", chat::say, "Add a line to the lobby's chat")
        .add("GET /online", "list_online", chat::online, "Who is online. The caller then is, for ten seconds")
        .add("GET /history", "get_history", ranks::history, "A player's ratings, and a page of their results")
        .add("GET /schedule", "get_schedule", matchmaking::schedule, "The next start of each event")
        .add("POST /schedule/{event}/match", "open_event", matchmaking::open_event, "The waiting room for an event's next start. It does not seat the caller")
        .add("GET /characters", "list_characters", homes::characters, "The account's characters in every game")
        .add("POST /games/{game}/form", "narrow_form", forms::narrow, "The form for a new match, with only the values that would be accepted")
        .add("POST /toml", "read_toml", forms::read_toml, "A player's own file, such as a track, as the value of an option")
        .add("GET /games/{game}/home", "get_home", homes::look, "The account's home, in the game's `home` schema")
        .add("POST /games/{game}/home", "act_at_home", homes::act, "Do something at home, in the game's `deed` schema")
        .add("GET /games/{game}/world", "get_world", homes::view_world, "What all the game's players share, in the game's `world` schema")
        .add("POST /games/{game}/queue", "join_queue", matchmaking::join_queue, "Look for a match")
        .add("GET /games/{game}/queue/stakes", "suggest_queue_entry", matchmaking::suggest_entry, "The entry to offer the caller for the queue, and what it would bring and risk")
        .add("GET /games/{game}/queue", "poll_queue", matchmaking::poll_queue, "Whether one has been found. Asking keeps the caller's place")
        .add("DELETE /games/{game}/queue", "leave_queue", matchmaking::leave_queue, "Stop looking. One may have been found just before")
        .add("GET /games/{game}/leaderboard", "get_leaderboard", ranks::leaderboard, "A page of ratings, best first")
        .add("GET /games/{game}/league", "get_league", ranks::league, "A page of a season's points, best first")
        .add("GET /games/{game}/records", "get_records", ranks::records, "The best players on each of a game's record boards")
        .add("POST /games/{game}/log", "narrate_turns", log::narrate, "The sentences for turns of a saved replay that has none")
        .add("GET /matches", "list_matches", matches::list, "A page of matches, newest first")
        .add("POST /matches", "create_match", matches::create, "Make a match. It does not seat its creator")
        .add("GET /matches/{id}", "get_match", matches::one, "A match, by its id or its code")
        .add("DELETE /matches/{id}", "cancel_match", matches::cancel, "Call a match off before the start")
        .add("POST /matches/{id}/seats", "join_match", matches::join, "Take a seat")
        .add("DELETE /matches/{id}/seats/{seat}", "empty_seat", matches::unseat, "Leave, or remove a player, before the start")
        .add("GET /matches/{id}/stakes", "suggest_entry", matches::suggest_entry, "The entry to offer the caller, and what it would bring and risk")
        .add("POST /matches/{id}/stakes", "get_stakes", matches::stakes, "What joining would bring and risk")
        .add("POST /matches/{id}/start", "start_match", matches::start, "Start without waiting for the empty seats")
        .add("POST /matches/{id}/rematch", "call_rematch", matches::rematch, "The match that follows a finished one")
        .add("GET /matches/{id}/chat", "get_match_chat", chat::match_chat, "The match's latest lines")
        .add("GET /matches/{id}/bookmark", "get_bookmark", news::bookmark, "The last turn that the caller has been shown")
        .add("POST /matches/{id}/bookmark", "move_bookmark", news::move_bookmark, "Note that they have been shown a turn")
        .add("GET /matches/{id}/log", "get_log", log::page, "A page of the match's events in words, starting with its latest turns")
        .add("GET /matches/{id}/replay", "get_replay", replay::download, "The replay, whose lines are in the `replay-line` schema");
    host::add_routes(api)
}

pub(crate) fn router(services: Arc<Services>, site: Site, extension: Router) -> Router {
    let dev_routes = site.dev.as_ref().map(|_| dev::routes()).unwrap_or_default();
    let api =
        api(&services).finish().merge(dev_routes).merge(own_routes::mount(extension, &services));
    let api = api.layer(middleware::from_fn_with_state(services.clone(), limit_the_rate));
    let routes = web::routes(services.games.clone(), site.folder, site.dev.is_some())
        .nest("/api/v1", api)
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn(web::not_found_as_a_page))
        .layer(middleware::from_fn_with_state(services.clone(), run_to_the_end))
        .layer(open_to(site.origins))
        .with_state(services);
    match site.dev {
        Some(access) => access.guard(routes),
        None => routes,
    }
}

/// Tokens travel in a header and never as cookies, so another site cannot act as its visitor.
fn open_to(origins: Vec<HeaderValue>) -> CorsLayer {
    let [key, last_event] = ["idempotency-key", "last-event-id"].map(HeaderName::from_static);
    let is_for_all = origins.iter().any(|origin| origin == "*");
    // With no other site allowed, these would only add to each of the page's many files.
    let (exposed, varied) =
        (!origins.is_empty()).then_some((header::RETRY_AFTER, header::ORIGIN)).unzip();
    CorsLayer::new()
        .allow_origin(if is_for_all { AllowOrigin::any() } else { AllowOrigin::list(origins) })
        .allow_methods(Any)
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, key, last_event])
        .expose_headers(Vec::from_iter(exposed))
        .vary(Vec::from_iter(varied))
}

async fn limit_the_rate(
    State(services): Shared,
    sender: Sender,
    request: Request,
    next: Next,
) -> Result<Response> {
    // One address of the host's own system acts for all of its users.
    if extract::has_the_host_key(&services, request.headers()) {
        return Ok(next.run(request).await);
    }
    services.admission.limits.requests.check(&sender.address)?;
    let share = services.admission.limits.database_share(sender.address);
    Ok(fair_share::within(share, next.run(request)).await)
}

/// Runs a request in its own task, so that a client's disconnect cannot cancel it in the middle of
/// a transaction, or between a commit and notifying the match.
async fn run_to_the_end(State(services): Shared, request: Request, next: Next) -> Response {
    let response = services.shutdown.tasks.spawn(next.run(request)).await.unwrap_or_else(|_| {
        Rejection(Failure::new(Code::Internal, "The server failed. Its log says why."))
            .into_response()
    });
    response.extensions().get().inspect(|&&code| services.metrics.count_refusal(code));
    response
}
