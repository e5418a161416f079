//! The messages of a match's WebSocket. Each is a JSON text with a `type`.

mod client;
mod server;

pub use client::{Ask, ClientMessage, Hello, Orders, Say, TryOrders};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
pub use server::{
    Accepted, Answer, Chat, Draft, Over, Preview, Prompt, Resigned, Resolved, Roster, Scene,
    ServerMessage, Waiting, Welcome,
};

use crate::{Json, Malformed};

/// Any JSON value that a client puts on a message, to find it again on the answer.
pub type RequestId = serde_json::Value;

/// An id is held until it is answered, and as a tree it can take a hundred times its size.
const ID_BYTES_MAX: usize = 256;

fn read_id(raw: Option<&RawValue>) -> Result<Option<RequestId>, Malformed> {
    match raw.map(RawValue::get) {
        Some(text) if text.len() > ID_BYTES_MAX => {
            Err(Malformed(format!("id: must be at most {ID_BYTES_MAX} bytes")))
        }
        text => Json::parse(text.unwrap_or("null")),
    }
}

/// A message and its `id`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "{M}")]
pub struct Envelope<M> {
    /// Its fields stand beside the `id`.
    #[serde(flatten)]
    pub message: M,
    /// Anything, which the answer repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

impl<M> Envelope<M> {
    /// Puts them together.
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
