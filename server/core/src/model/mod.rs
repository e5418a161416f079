//! Plain data that the room, the store and the layers above them exchange. Nothing here does IO.

mod actor;
mod address;
mod compressed_turn;
mod format_1;
mod games;
pub(crate) mod host_api;
mod match_row;
pub(crate) mod names;
mod open_turn;
mod outgoing;
pub(crate) mod outside_logins;
mod servers;
pub(crate) mod text;
pub(crate) mod webhooks;
mod writes;

pub(crate) use self::{
    actor::Actor,
    address::Address,
    compressed_turn::{CompressedTurn, DamagedTurn},
    games::{GameRegistry, Screen, ServedGames, check_game},
    match_row::{AccountStatus, Heat, MatchRow, Player, Seating, Settings, link},
    names::Name,
    open_turn::{InstantsSent, Misses, OpenTurn, Outage, Pending, UndoWindow},
    outgoing::{Encoding, MissedTurns, Outgoing, encode, encode_preview, encode_turn},
    servers::{Capabilities, FORMAT, LEASE, Requirements, ServerId, ServerInfo, Takeover},
    writes::{
        Claim, FinalState, HomeChange, MatchSetup, MatchStart, Next, PlayerResult, Settlement,
        Skill, Snapshot, WorldChange, Write, WriteResult,
    },
};
