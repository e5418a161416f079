//! The browser client, which is embedded from `web/`, or a host's own page in its place.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::{Path, Request},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};
use tower_http::services::ServeDir;
use url::form_urlencoded::byte_serialize;

use crate::app::App;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
const PAGE: &str = include_str!("../../web/index.html");
const HTML: &str = "text/html; charset=utf-8";

/// Nothing inline, nothing from another host, and no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) fn routes(folder: Option<PathBuf>) -> Router<Arc<App>> {
    let files = Router::new().route("/web/{*path}", get(file));
    match folder.map(ServeDir::new) {
        None => files.route("/", get(lobby)).route("/m/{id}", get(invitation)),
        Some(folder) => files
            .route("/m/{id}", get(own_invitation))
            .fallback(|request| own_file(folder, request)),
    }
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
