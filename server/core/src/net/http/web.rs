//! The browser client, which is embedded from `web/` and from each game's page, or a host's own page in its place.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::{Path, Request},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use bytes::Bytes;
use include_dir::{Dir, File, include_dir};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};
use tower_http::{CompressionLevel, compression::CompressionLayer, services::ServeDir};
use url::form_urlencoded::byte_serialize;

use crate::{model::GameRegistry, net::Services};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
const PAGE: &str = include_str!("../../../web/index.html");
const NOT_FOUND: &str = include_str!("../../../web/not-found.html");

/// Nothing inline, nothing from another host, and no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// A file that is built into the program.
#[derive(Clone)]
struct Asset {
    body: Bytes,
    content_type: String,
    /// Weak, as the body may be sent compressed.
    etag: String,
}

impl Asset {
    fn new(path: &std::path::Path, body: impl Into<Bytes>) -> Self {
        let (body, kind) = (body.into(), mime_guess::from_path(path).first());
        // `.ts` is also a video format.
        let kind =
            kind.filter(|kind| kind.type_() != "video").unwrap_or(mime_guess::mime::TEXT_PLAIN);
        let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
        let content_type = format!("{kind}{charset}");
        let etag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&body)[..12]));
        Self { body, content_type, etag }
    }

    fn page(html: String) -> Self {
        Self::new("index.html".as_ref(), html)
    }

    /// Browsers must revalidate each time, so an upgrade never mixes old modules with new.
    fn respond(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, &*self.content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::CACHE_CONTROL, "no-cache"),
            (header::ETAG, &self.etag),
        ];
        match request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == self.etag) {
            true => (StatusCode::NOT_MODIFIED, headers).into_response(),
            false => (headers, self.body.clone()).into_response(),
        }
    }
}

fn add_assets(assets: &mut HashMap<PathBuf, Asset>, prefix: &str, folder: &Dir<'static>) {
    folder.dirs().for_each(|inner| add_assets(assets, prefix, inner));
    let asset = |file: &File<'static>| {
        (PathBuf::from(prefix).join(file.path()), Asset::new(file.path(), file.contents().to_vec()))
    };
    assets.extend(folder.files().map(asset));
}

pub(super) fn routes(games: &GameRegistry, folder: Option<PathBuf>) -> Router<Arc<Services>> {
    let mut assets = HashMap::new();
    add_assets(&mut assets, "", &FILES);
    for rules in &games.all {
        let prefix = format!("games/{}", rules.name());
        rules.page().inspect(|page| add_assets(&mut assets, &prefix, page));
    }
    let assets = Arc::new(assets);
    let file = async move |Path(path): Path<PathBuf>, request: HeaderMap| {
        assets.get(&path).map(|asset| asset.respond(&request)).ok_or(StatusCode::NOT_FOUND)
    };
    let page = |html: String| {
        let page = Asset::page(html);
        get(async move |request: HeaderMap| page.respond(&request))
    };
    // The page's links are relative, so that it also works under a proxy's path.
    let invitation = PAGE.replacen(r#"<base href="./""#, r#"<base href="../""#, 1);
    let compressed = CompressionLayer::new().quality(CompressionLevel::Fastest);
    let files = Router::new()
        .route("/web/{*path}", get(file).layer(compressed))
        .route("/m/{id}/", get(without_the_slash));
    match folder.map(ServeDir::new) {
        None => files.route("/", page(PAGE.into())).route("/m/{id}", page(invitation)),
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
    (StatusCode::NOT_FOUND, Asset::page(page).respond(&HeaderMap::new())).into_response()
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
