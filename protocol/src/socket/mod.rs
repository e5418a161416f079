//! The messages of a match's WebSocket. Each is a JSON text with a `type`.

mod client;
mod server;

pub use client::{Ask, ClientMessage, Hello, Orders, Say, TryOrders};
use serde::Serialize;
pub use server::{
    Accepted, Answer, Chat, Draft, Over, Preview, Prompt, Resolved, Roster, Scene, ServerMessage,
    Waiting, Welcome,
};

use crate::Json;

/// Any JSON value that a client puts on a message, to find it again on the answer.
pub type RequestId = serde_json::Value;

/// A message and its `id`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Envelope<M> {
    #[serde(flatten)]
    pub message: M,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

impl<M> Envelope<M> {
    pub fn new(message: M, id: Option<RequestId>) -> Self {
        Self { message, id }
    }
}

impl<M: Serialize> Envelope<M> {
    /// The text that goes over the socket.
    pub fn encode(&self) -> String {
        Json::of(self).text().to_owned()
    }
}

/// Close codes that tell a client whether to come back.
pub mod close {
    /// The token or the first message was refused. The same again will be refused again.
    pub const REFUSED: u16 = 1008;
    /// The message was over the size limit.
    pub const TOO_LARGE: u16 = 1009;
    /// The server is stopping. Resume with `after`.
    pub const RESTARTING: u16 = 1012;
    /// The client fell behind, or the store is away. Resume with `after`.
    pub const TRY_AGAIN: u16 = 1013;
    /// Another socket took the seat. Coming back would take it from that one.
    pub const REPLACED: u16 = 4000;
}
