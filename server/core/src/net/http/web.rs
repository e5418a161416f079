//! The browser client, which is embedded from `web/` and from each game's page, or a host's own page in its place.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    extract::{Path, Request},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tower_http::services::ServeDir;
use url::form_urlencoded::byte_serialize;

use super::assets::{Asset, Assets, Caching};
use crate::{
    model::{GameRegistry, ServedGames},
    net::Services,
    support::lock,
};

const PAGE: &str = include_str!("../../../web/index.html");
const PAGE_SCRIPT: &str = r#"<script type="module" src="web/main.js"></script>"#;
const DEV_PAGE_HEAD: &str = r#"<link rel="stylesheet" href="web/dev-web/dev.css" />
    <script type="module" src="web/dev-web/main.js"></script>"#;
const NOT_FOUND: &str = include_str!("../../../web/not-found.html");

#[derive(serde::Deserialize)]
struct FilePath {
    version: Option<String>,
    path: PathBuf,
}

/// All that is served of the page while the games stay the same.
struct Pages {
    generation: u64,
    assets: Assets,
    lobby: Asset,
    invitation: Asset,
    development: Asset,
}

impl Pages {
    fn of(games: &ServedGames, is_for_development: bool) -> Arc<Self> {
        let assets = Assets::of(games, is_for_development);
        // The page names its files by their version, so that a second visit asks for none of them.
        let with_head = |head: &str| {
            PAGE.replace(PAGE_SCRIPT, head)
                .replace(r#"="web/"#, &format!(r#"="web-{}/"#, assets.version))
        };
        let (html, dev_html) = (with_head(PAGE_SCRIPT), with_head(DEV_PAGE_HEAD));
        // The page's links are relative, so that it also works under a proxy's path.
        let invitation = html.replacen(r#"<base href="./""#, r#"<base href="../""#, 1);
        let [lobby, invitation, development] = [html, invitation, dev_html].map(Asset::page);
        Arc::new(Self { generation: games.generation, assets, lobby, invitation, development })
    }
}

pub(super) fn routes(
    games: Arc<GameRegistry>,
    folder: Option<PathBuf>,
    is_for_development: bool,
) -> Router<Arc<Services>> {
    let latest = Arc::new(Mutex::new(Pages::of(&games.served(), is_for_development)));
    let pages = move || {
        let (mut latest, served) = (lock(&latest), games.served());
        if latest.generation != served.generation {
            *latest = Pages::of(&served, is_for_development);
        }
        latest.clone()
    };
    let page = |pick: fn(&Pages) -> &Asset| {
        let pages = pages.clone();
        get(async move |request: HeaderMap| pick(&pages()).respond(&request, Caching::Revalidate))
    };
    let current = pages.clone();
    let file = get(async move |Path(FilePath { version, path }), request: HeaderMap| {
        let assets = &current().assets;
        // A page from before an upgrade gets today's files, and must not keep them under its version.
        let is_current = version.as_ref() == Some(&assets.version);
        let caching = if is_current { Caching::Forever } else { Caching::Revalidate };
        let asset = assets.by_path.get(&path).ok_or(StatusCode::NOT_FOUND);
        asset.map(|asset| asset.respond(&request, caching))
    });
    let mut files =
        Router::new().route("/web/{*path}", file.clone()).route("/m/{id}/", get(without_the_slash));
    if is_for_development {
        files = files.route("/dev", page(|pages| &pages.development));
    }
    match folder.map(ServeDir::new) {
        None => files
            .route("/web-{version}/{*path}", file)
            .route("/", page(|pages| &pages.lobby))
            .route("/m/{id}", page(|pages| &pages.invitation)),
        Some(folder) => files
            .route("/m/{id}", get(own_invitation))
            .fallback(|request| own_file(folder, request)),
    }
}

async fn without_the_slash(Path(code): Path<String>) -> Redirect {
    Redirect::temporary(&format!("../{}", utf8_percent_encode(&code, NON_ALPHANUMERIC)))
}

/// Someone who has mistyped a link gets a way back to the lobby, and not JSON.
pub(super) async fn not_found_as_a_page(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let is_a_browser = accepted.is_some_and(|kinds| kinds.contains("text/html"));
    let depth = request.uri().path().matches('/').count().saturating_sub(1);
    let response = next.run(request).await;
    if !is_a_browser || response.status() != StatusCode::NOT_FOUND {
        return response;
    }
    let page = NOT_FOUND.replacen("./", &format!("./{}", "../".repeat(depth)), 1);
    (StatusCode::NOT_FOUND, Asset::page(page).respond(&HeaderMap::new(), Caching::Revalidate))
        .into_response()
}

/// The page stays at one address, so that its relative links need no care.
async fn own_invitation(Path(code): Path<String>) -> Redirect {
    let code = String::from_iter(byte_serialize(code.as_bytes()));
    Redirect::temporary(&format!("../?match={code}"))
}

async fn own_file(mut folder: ServeDir, request: Request) -> Response {
    // A project's folder often holds `.git` or `.env`. A redirect to `//name/` would leave the site.
    let path = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
    let is_hidden = path.split('/').any(|name| name.starts_with('.'));
    if is_hidden || path.starts_with("//") || path.contains('\\') || !request.method().is_safe() {
        return StatusCode::NOT_FOUND.into_response();
    }
    let headers =
        [(header::CACHE_CONTROL, "no-cache"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (headers, folder.try_call(request).await.map_err(|_| StatusCode::NOT_FOUND)).into_response()
}
