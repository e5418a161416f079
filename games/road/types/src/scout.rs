//! What a scout adds to a party and to a view.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::Seat;

/// What a gang brings to a scout from the wasteland and from its jobs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Briefing {
    /// The strength of the region's pirates, in percent of the usual.
    pub piracy: u16,
    /// The name of their chief.
    pub chief: String,
    pub is_ambush: bool,
    /// The gang has a job to hunt the chief, who then leads the first fight.
    pub hunts: bool,
    /// The gang has a client's van to escort through an ambush.
    pub escorts: bool,
}

/// How a scout stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scout {
    pub phase: Phase,
    /// From 1.
    pub fight: u8,
    pub fights_max: u8,
    /// The name of the pirates' band.
    pub band: String,
    /// Each side's combat rating at the start of the fight. A stock sedan's is 100.
    pub squad_rating: u32,
    pub pirate_rating: u32,
    /// What each seat has won so far.
    pub hauls: Vec<Haul>,
    /// How the last fight's salvage was shared, in sentences.
    pub report: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Fighting,
    /// A fight is won. In this turn nothing moves, and each seat goes home unless it orders `push_on`.
    Choosing,
    Over,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Haul {
    pub seat: Seat,
    /// The seat has been a bot's from the start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_bot: bool,
    pub money: u32,
    pub parts: Vec<String>,
    /// The chassis of each captured car.
    pub cars: Vec<String>,
    /// How many captured cars the seat could drive home.
    pub spare_drivers: usize,
    /// While the squad is choosing: what this seat has, and what pushing on would risk, in sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outlook: Vec<String>,
}
