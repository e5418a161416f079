//! What a match sends to one socket.

use std::ops::RangeInclusive;

use bytes::Bytes;
use turnpike_protocol::{
    Seat,
    socket::{Envelope, RequestId, ServerMessage},
};

#[derive(Clone, Debug)]
pub(crate) enum Outgoing {
    /// A message's JSON, which all the sockets that get it share.
    Text(Bytes),
    Missed(MissedTurns),
    Close(u16),
}

/// Turns that the socket reads from the store, as fast as its client takes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MissedTurns {
    pub(crate) turns: RangeInclusive<u32>,
    pub(crate) seat: Option<Seat>,
}

pub(crate) fn encode(message: ServerMessage, id: Option<RequestId>) -> Outgoing {
    // Boxed, so that it holds no more memory than the send queues count.
    Outgoing::Text(Envelope::new(message, id).encode().into_bytes().into_boxed_slice().into())
}
