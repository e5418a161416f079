//! The browser client, which is embedded from `web/`, or a host's own page in its place.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::{Path, Request},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use include_dir::{Dir, include_dir};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};
use tower_http::services::ServeDir;
use url::form_urlencoded::byte_serialize;

use crate::net::Services;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
const PAGE: &str = include_str!("../../../web/index.html");
const NOT_FOUND: &str = include_str!("../../../web/not-found.html");
const HTML: &str = "text/html; charset=utf-8";

/// Nothing inline, nothing from another host, and no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) fn routes(folder: Option<PathBuf>) -> Router<Arc<Services>> {
    let files =
        Router::new().route("/web/{*path}", get(file)).route("/m/{id}/", get(without_the_slash));
    match folder.map(ServeDir::new) {
        None => files.route("/", get(lobby)).route("/m/{id}", get(invitation)),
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
    (StatusCode::NOT_FOUND, serve(&HeaderMap::new(), HTML, page.into())).into_response()
}

/// The page stays at one address, so that its relative links need no care.
async fn own_invitation(Path(code): Path<String>) -> Redirect {
    Redirect::temporary(&format!(
        "../?match={}",
        String::from_iter(byte_serialize(code.as_bytes()))
    ))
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

async fn lobby(request: HeaderMap) -> Response {
    serve(&request, HTML, PAGE.into())
}

/// The same page, which reads the match from its own address. Its links are relative, so that it also
/// works under a proxy's path.
async fn invitation(request: HeaderMap) -> Response {
    serve(&request, HTML, PAGE.replacen(r#"<base href="./""#, r#"<base href="../""#, 1).into())
}

async fn file(Path(path): Path<String>, request: HeaderMap) -> Response {
    let kind = match path.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("ts") => Some("text/plain; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    match kind.zip(FILES.get_file(&path)) {
        Some((kind, file)) => serve(&request, kind, file.contents().into()),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// A browser asks again each time, so an upgrade never mixes old modules with new.
fn serve(request: &HeaderMap, kind: &str, body: Vec<u8>) -> Response {
    let tag = format!("\"{}\"", hex::encode(&Sha256::digest(&body)[..12]));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
    ];
    match request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, body).into_response(),
    }
}
