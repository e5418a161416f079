//! The statements, in one file for each table or small group of tables.

pub(crate) mod accounts;
pub(crate) mod chat;
pub(crate) mod endings;
pub(crate) mod heartbeat;
pub(crate) mod homes;
pub(crate) mod listing;
pub(crate) mod matches;
pub(crate) mod news;
pub(crate) mod notices;
pub(crate) mod progress;
pub(crate) mod queue;
pub(crate) mod ranks;
pub(crate) mod requests;
pub(crate) mod results;
pub(crate) mod rooms;
mod scripts;
pub(crate) mod seats;
pub(crate) mod servers;
pub(crate) mod storage;
pub(crate) mod tokens;
pub(crate) mod turns;
pub(crate) mod worlds;
