//! The messages of a match's WebSocket. Each is a JSON text with a `type`, unless the client asked
//! for [packed](crate::packed) ones.

mod client;
mod server;

pub use client::{Ask, ClientMessage, Hello, Orders, Say, TryOrders, Undo};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
pub use server::{
    Accepted, Answer, Chat, ChatDeleted, Draft, OtherMatches, Over, Preview, Prompt, Resigned,
    Resolved, Roster, Scene, SeatClock, ServerMessage, Waiting, Welcome,
};

use crate::{Json, Malformed};

/// Any JSON value that a client puts on a message. The server echoes it on the reply.
pub type RequestId = serde_json::Value;

/// An id is kept until the reply, and parsed JSON can take a hundred times the memory of its text.
const ID_BYTES_MAX: usize = 256;

fn read_id(raw: Option<&RawValue>) -> Result<Option<RequestId>, Malformed> {
    match raw.map(RawValue::get) {
        Some(text) if text.len() > ID_BYTES_MAX => {
            Err(Malformed(format!("id: must be at most {ID_BYTES_MAX} bytes")))
        }
        text => text.map_or(Ok(None), Json::parse),
    }
}

/// A message and its `id`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "{M}")]
pub struct Envelope<M> {
    /// The message. In JSON, its fields are in the same object as `id`.
    #[serde(flatten)]
    pub message: M,
    /// Any JSON value. The server echoes it on the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

impl<M> Envelope<M> {
    /// Wraps a message with an optional id.
    pub fn new(message: M, id: Option<RequestId>) -> Self {
        Self { message, id }
    }
}

impl<M: Serialize> Envelope<M> {
    /// The text that goes over the socket.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("a message has a JSON form")
    }
}

/// WebSocket close codes, which tell a client whether to reconnect.
pub mod close {
    /// The token or the first message was refused, or the match does not exist. Do not retry with the same ones.
    pub const REFUSED: u16 = 1008;
    /// The message was over the size limit.
    pub const TOO_LARGE: u16 = 1009;
    /// The server is stopping. Reconnect, and resume with `after`.
    pub const RESTARTING: u16 = 1012;
    /// The client fell behind, or the database is unavailable. Reconnect, and resume with `after`.
    pub const TRY_AGAIN: u16 = 1013;
    /// Another socket took the seat. Reconnecting would disconnect that socket in turn.
    pub const REPLACED: u16 = 4000;
}
