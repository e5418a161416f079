//! Plain data that the room, the store and the layers above them exchange. Nothing here does IO.

mod address;
mod games;
mod match_row;
pub(crate) mod names;
mod open_turn;
mod outgoing;
mod packed_turn;
pub(crate) mod packing;
mod servers;
pub(crate) mod text;
mod writes;

pub(crate) use self::{
    address::Address,
    games::GameRegistry,
    match_row::{AccountStatus, Heat, MatchRow, Player, Seating, Settings, link},
    names::Name,
    open_turn::{Misses, OpenTurn, Outage, Pending},
    outgoing::{MissedTurns, Outgoing, encode},
    packed_turn::{DamagedTurn, PackedTurn},
    servers::{Capabilities, FORMAT, LEASE, Requirements, ServerId, ServerInfo, Takeover},
    writes::{
        Claim, FinalState, HomeChange, MatchSetup, MatchStart, Next, PlayerResult, Settlement,
        Skill, Snapshot, Write, WriteResult,
    },
};
