//! What a match sends to one socket.

use std::ops::RangeInclusive;

use bytes::Bytes;
use turnpike_engine::host::Record;
use turnpike_protocol::{
    Json, Seat,
    packed::{self, Packed},
    socket::{Envelope, Preview, RequestId, Resolved, ServerMessage},
};

/// How a socket's client has asked to get frames and previews.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Encoding {
    #[default]
    Json,
    Packed,
}

#[derive(Clone, Debug)]
pub(crate) enum Outgoing {
    /// A message in JSON or, if it starts with [`packed::MARK`], packed. Its recipients share the bytes.
    Message(Bytes),
    Missed(MissedTurns),
    Close(u16),
}

/// Turns that the socket reads from the store, as fast as its client takes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MissedTurns {
    pub(crate) turns: RangeInclusive<u32>,
    pub(crate) seat: Option<Seat>,
    pub(crate) encoding: Encoding,
}

impl From<Vec<u8>> for Outgoing {
    fn from(message: Vec<u8>) -> Self {
        // Boxed, so that it holds no more memory than the send queues count.
        Self::Message(message.into_boxed_slice().into())
    }
}

pub(crate) fn encode(message: ServerMessage, id: Option<RequestId>) -> Outgoing {
    Envelope::new(message, id).encode().into_bytes().into()
}

/// The `resolved` for a seat, or for a spectator.
pub(crate) fn encode_turn(record: &Record, seat: Option<Seat>, encoding: Encoding) -> Outgoing {
    let resolved = record.resolved_without_frames(seat);
    let Some(frames) = record.frames(seat) else {
        return encode(ServerMessage::Resolved(resolved), None);
    };
    let resolved = ServerMessage::Resolved(Resolved { frames: Some(Json::null()), ..resolved });
    encode_around(frames, Envelope::new(resolved, None), encoding)
}

pub(crate) fn encode_preview(
    turn: u32,
    preview: &Packed,
    id: Option<RequestId>,
    encoding: Encoding,
) -> Outgoing {
    let message = ServerMessage::Preview(Preview { turn, preview: Json::null() });
    encode_around(preview, Envelope::new(message, id), encoding)
}

/// Puts `value` in place of the message's first `null`. Only its type and turn come before that.
fn encode_around(value: &Packed, message: Envelope<ServerMessage>, encoding: Encoding) -> Outgoing {
    let text = message.encode();
    let (before, after) = text.split_once("null").expect("the caller put one there");
    let packed = (encoding == Encoding::Packed).then(|| value.packed_message(before, after));
    let packed = packed.filter(|packed| packed.len() <= packed::MESSAGE_BYTES_MAX);
    packed.unwrap_or_else(|| value.json_message(before, after)).into()
}
