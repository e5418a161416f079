//! The browser client, which is embedded from `web/`.

use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
const PAGE: &str = include_str!("../../web/index.html");
const HTML: &str = "text/html; charset=utf-8";

/// Nothing inline, nothing from another host, and no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) async fn lobby(request: HeaderMap) -> Response {
    serve(&request, HTML, PAGE.into())
}

/// The same page, which reads the match from its own address. Its links are relative, so that it also
/// works under a proxy's path.
pub(super) async fn invitation(request: HeaderMap) -> Response {
    serve(&request, HTML, PAGE.replacen(r#"<base href="./""#, r#"<base href="../""#, 1).into())
}

pub(super) async fn file(Path(path): Path<String>, request: HeaderMap) -> Response {
    let kind = match path.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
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
