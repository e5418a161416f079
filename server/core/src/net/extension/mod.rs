//! What a game's own program adds to the server: routes, and a hook for matches that end.

mod backend;

use std::sync::Arc;

use axum::Router;
use futures_util::FutureExt;
use turnpike_protocol::Match;

pub use self::backend::Backend;
pub use super::http::own_routes::{ApiError, Caller};
use crate::maintenance::endings::EndingHook;

/// Any error. `?` converts to it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// What [`Server::extension`](crate::Server::extension) adds to a server.
#[derive(Default)]
#[must_use]
pub struct Extension {
    pub(crate) routes: Router,
    pub(crate) on_match_end: Option<EndingHook>,
}

impl Extension {
    /// An extension that adds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves these routes under `/api/v1/ext`, within the API's limits on rates and sizes. Anyone can
    /// call a route that does not take a [`Caller`].
    pub fn routes(self, routes: Router) -> Self {
        Self { routes: self.routes.merge(routes), ..self }
    }

    /// Calls `hook` for each match that was played and has ended, **at least once**, and in no fixed
    /// order. A call that fails, panics, takes over 20 seconds or is cut short by a crash is repeated,
    /// for up to 30 days. In a cluster, any server may make the call.
    pub fn on_match_end<F>(self, hook: impl Fn(Match) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), BoxError>> + Send + 'static,
    {
        Self { on_match_end: Some(Arc::new(move |ended| hook(ended).boxed())), ..self }
    }
}
