//! The JSON Schemas of the messages and of each game.

use std::sync::LazyLock;

use axum::extract::{Path, State};
use turnpike_engine::Schemas;
use turnpike_protocol::{
    Code, Failure, Json,
    http::SchemaList,
    replay::Line,
    socket::{ClientMessage, Envelope, ServerMessage},
    world::{NewsMessage, NewsRequest},
};

use super::{Result, Shared};

static PROTOCOL: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    schemas.takes::<NewsRequest>("news-request").sends::<NewsMessage>("news-message");
    schemas.takes::<ClientMessage>("client-message");
    schemas.sends::<Envelope<ServerMessage>>("server-message").sends::<Line>("replay-line");
    schemas
});

pub(super) async fn list(State(services): Shared) -> axum::Json<SchemaList> {
    let mut paths: Vec<_> = PROTOCOL.iter().map(|(name, _)| format!("schemas/{name}")).collect();
    for (game, schemas) in services.games.served().schemas() {
        paths.extend(schemas.iter().map(|(name, _)| format!("games/{game}/schemas/{name}")));
    }
    axum::Json(SchemaList { schemas: paths })
}

pub(super) async fn of_the_protocol(Path(name): Path<String>) -> Result<axum::Json<Json>> {
    find(Some(&PROTOCOL), &name)
}

pub(super) async fn of_a_game(
    State(services): Shared,
    Path((game, name)): Path<(String, String)>,
) -> Result<axum::Json<Json>> {
    find(services.games.served().schemas().get(game.as_str()), &name)
}

fn find(schemas: Option<&Schemas>, wanted: &str) -> Result<axum::Json<Json>> {
    let found = schemas.and_then(|schemas| schemas.iter().find(|(name, _)| *name == wanted));
    let why = "There is no such schema. GET /api/v1/schemas lists them.";
    Ok(axum::Json(found.ok_or_else(|| Failure::new(Code::NotFound, why))?.1.clone()))
}
