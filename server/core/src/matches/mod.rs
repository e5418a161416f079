//! Runs the matches that have started, and serves their replays.

pub(crate) mod narrator;
mod redaction;
pub(crate) mod replay;
pub(crate) mod router;
pub(crate) mod runtime;
