//! Plain data that the room, the store and the layers above them exchange. Nothing here does IO.

pub(crate) mod address;
pub(crate) mod games;
pub(crate) mod match_row;
pub(crate) mod names;
pub(crate) mod open_turn;
pub(crate) mod outgoing;
pub(crate) mod packed_turn;
pub(crate) mod packing;
pub(crate) mod servers;
pub(crate) mod text;
pub(crate) mod writes;
