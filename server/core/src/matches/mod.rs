//! Runs the matches that have started, and serves their replays.

pub(crate) mod narrator;
mod redaction;
pub(crate) mod replay;
pub(crate) mod rerun;
mod router;
pub(crate) mod rules;
pub(crate) mod runtime;

pub(crate) use self::{
    router::{LocalRouter, MatchConnection, MatchRouter, SocketWriter},
    runtime::{
        Runtime,
        fan_out::{Delivery, Sink},
        handle::{RoomHandle, TurnQuery},
        match_span,
    },
};
