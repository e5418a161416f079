//! The failures that several layers give to clients.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use turnpike_engine::host::{self, Fault};
use turnpike_protocol::{Code, Failure};

/// Set when a write finds the disk full, until a heartbeat succeeds. A process has one store.
pub(crate) static DISK_IS_FULL: AtomicBool = AtomicBool::new(false);

pub(crate) fn database_unavailable() -> Failure {
    let why = match DISK_IS_FULL.load(Ordering::Relaxed) {
        true => "The server's disk is full. Play goes on when its host has made room.",
        false => "The server's database is not answering. Send it again.",
    };
    Failure::new(Code::Unavailable, why)
}

pub(crate) fn too_many(why: String, wait: Duration) -> Failure {
    let mut failure = Failure::new(Code::RateLimited, why);
    failure.retry_after_ms = Some(wait.as_millis() as u64 + 1);
    failure
}

/// Tries at an optimistic edit. Only another server's change or a match's end forces a retry.
pub(crate) const EDIT_TRIES: usize = 32;

pub(crate) fn contended() -> Failure {
    Failure::new(Code::Unavailable, "Too many conflicting changes came at once. Send it again.")
}

pub(crate) fn out_of_reach() -> Failure {
    Failure::new(Code::Unavailable, "The match is out of reach for a moment. Send it again.")
}

pub(crate) fn bad_message(why: impl Into<String>) -> Failure {
    Failure::new(Code::BadMessage, why)
}

/// Converts a game's refusal to a failure with this code. A fault here has changed nothing, so the
/// match goes on: otherwise a player who found one could end the match at will.
pub(crate) fn game_refusal(code: Code, error: host::Error) -> Failure {
    match error {
        host::Error::Refused(refusal) => Failure::new(code, refusal.to_string()),
        host::Error::Fault(fault) => game_fault(fault),
    }
}

pub(crate) fn game_fault(fault: Fault) -> Failure {
    tracing::error!("{fault}");
    game_failed()
}

pub(crate) fn game_failed() -> Failure {
    Failure::new(Code::Internal, "The game failed on that. The server's log says why.")
}
