//! Small tools that every layer uses.

mod backoff;
pub(crate) mod clock;
mod failures;
pub(crate) mod limits;
mod locks;
pub(crate) mod metrics;
pub(crate) mod outgoing_http;
mod per_key;
pub(crate) mod random;
pub(crate) mod recent_log;
mod shutdown;
pub(crate) mod tls;

pub(crate) use self::{
    backoff::Backoff,
    clock::now_ms,
    failures::{
        DISK_IS_FULL, EDIT_TRIES, bad_message, contended, database_unavailable, game_failed,
        game_fault, game_refusal, out_of_reach, too_many,
    },
    locks::lock,
    metrics::{GaugeGuard, Metrics},
    per_key::PerKey,
    shutdown::Shutdown,
};
