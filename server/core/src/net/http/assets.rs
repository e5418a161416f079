//! The files of the page, and of each game's screen.

use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use axum::{
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use crate::model::ServedGames;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");
static DEV_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/dev-web");

/// Nothing inline, nothing from another host, and no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// How long a browser may keep a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Caching {
    /// It must ask each time, so that an upgrade never mixes old modules with new.
    Revalidate,
    /// The file's address changes with its content.
    Forever,
}

pub(super) struct Assets {
    pub(super) by_path: BTreeMap<PathBuf, Asset>,
    /// A hash of them all.
    pub(super) version: String,
}

pub(super) struct Asset {
    body: Bytes,
    /// Made when it is first asked for. `None` for a format that is compressed already.
    gzipped: OnceLock<Option<Bytes>>,
    content_type: String,
    /// Weak, as the body may be sent compressed.
    etag: String,
}

impl Assets {
    pub(super) fn of(games: &ServedGames, is_for_development: bool) -> Self {
        let mut by_path = BTreeMap::new();
        add_folder(&mut by_path, "", &FILES);
        if is_for_development {
            add_folder(&mut by_path, "dev-web", &DEV_FILES);
        }
        for rules in &games.all {
            let prefix = format!("games/{}", rules.name());
            rules.page().inspect(|page| add_folder(&mut by_path, &prefix, page));
            for (path, content) in
                games.screens.get(rules.name()).into_iter().flat_map(|screen| screen.iter())
            {
                by_path.insert(Path::new(&prefix).join(path), Asset::new(path, content.clone()));
            }
        }
        let listing = by_path.iter().map(|(path, asset)| format!("{path:?}{}", asset.etag));
        Self { version: short_hash(String::from_iter(listing).as_bytes()), by_path }
    }
}

fn add_folder(assets: &mut BTreeMap<PathBuf, Asset>, prefix: &str, folder: &Dir<'static>) {
    folder.dirs().for_each(|inner| add_folder(assets, prefix, inner));
    for file in folder.files() {
        let asset = Asset::new(file.path(), file.contents().to_vec());
        assets.insert(Path::new(prefix).join(file.path()), asset);
    }
}

fn short_hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

impl Asset {
    fn new(path: &Path, body: impl Into<Bytes>) -> Self {
        let (body, kind) = (body.into(), mime_guess::from_path(path).first());
        // `.ts` is also a video format.
        let kind =
            kind.filter(|kind| kind.type_() != "video").unwrap_or(mime_guess::mime::TEXT_PLAIN);
        let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
        let (content_type, etag) =
            (format!("{kind}{charset}"), format!("W/\"{}\"", short_hash(&body)));
        Self { body, gzipped: OnceLock::new(), content_type, etag }
    }

    pub(super) fn page(html: String) -> Self {
        Self::new("index.html".as_ref(), html)
    }

    fn gzipped(&self) -> Option<Bytes> {
        let compress = || {
            str::from_utf8(&self.body).ok()?;
            let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
            encoder.write_all(&self.body).and_then(|()| encoder.finish()).ok().map(Bytes::from)
        };
        self.gzipped.get_or_init(compress).clone()
    }

    pub(super) fn respond(&self, request: &HeaderMap, caching: Caching) -> Response {
        let mut headers = HeaderMap::new();
        let mut set = |name, value: &str| {
            headers.insert(name, HeaderValue::from_str(value).expect("these values are ASCII"))
        };
        set(header::CONTENT_TYPE, &self.content_type);
        set(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
        set(header::VARY, "accept-encoding");
        // A module or a stylesheet is under its page's policy, and there are dozens of them.
        if !["text/javascript", "text/css"].iter().any(|kind| self.content_type.starts_with(kind)) {
            set(header::CONTENT_SECURITY_POLICY, POLICY);
            set(header::REFERRER_POLICY, "no-referrer");
        }
        if caching == Caching::Forever {
            set(header::CACHE_CONTROL, "max-age=31536000, immutable");
        } else {
            set(header::CACHE_CONTROL, "no-cache");
            set(header::ETAG, &self.etag);
            if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == self.etag) {
                return (StatusCode::NOT_MODIFIED, headers).into_response();
            }
        }
        let gzipped = accepts_gzip(request).then(|| self.gzipped()).flatten();
        if gzipped.is_some() {
            set(header::CONTENT_ENCODING, "gzip");
        }
        (headers, gzipped.unwrap_or_else(|| self.body.clone())).into_response()
    }
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.unwrap_or_default().split(',').any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight > Some(0.0)
    })
}
