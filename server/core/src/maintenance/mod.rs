//! Periodic background tasks.

pub(crate) mod cleanup;
pub(crate) mod endings;
pub(crate) mod heartbeat;
pub(crate) mod notices;
pub(crate) mod reloading;
mod sampling;
pub(crate) mod script_folder;
pub(crate) mod sweeper;
mod webhook_bodies;
mod webhooks;

use std::sync::Arc;

use self::{heartbeat::Heartbeat, notices::AppliedNotices};
use crate::{
    admission::Admission,
    matches::{MatchRouter, Runtime},
    players::Players,
    store::Store,
    support::Shutdown,
};

pub(crate) struct Maintenance {
    pub(crate) store: Arc<Store>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) players: Arc<Players>,
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) router: Arc<dyn MatchRouter>,
    pub(crate) shutdown: Shutdown,
    pub(crate) server_name: String,
    pub(crate) heartbeat: Heartbeat,
    /// Why some of the scripts in `--games` do not load.
    pub(crate) script_problems: std::sync::Mutex<Vec<String>>,
    /// Why the config or the content, as they now are, have been refused.
    pub(crate) config_problem: std::sync::Mutex<Option<String>>,
    /// Brings the next sample of the load forward.
    pub(crate) sample_is_due: tokio::sync::Notify,
    pub(crate) applied_notices: AppliedNotices,
}
