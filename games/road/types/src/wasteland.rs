//! The wasteland, which is the shared world of `road`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer to `GET /games/road/world`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Wasteland {
    /// Every gang starts in the first.
    pub towns: Vec<Town>,
    pub roads: Vec<Highway>,
    /// Newest first.
    pub news: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Town {
    pub name: String,
    pub about: String,
    /// Its place on the map, from 0 to 100 east and south.
    pub at: [u8; 2],
    /// From 1 to 5.
    pub danger: u8,
    pub pirates: Band,
    pub prices: Vec<Price>,
    /// The chassis, weapons, engines and tyres that it sells.
    pub sells: Vec<String>,
    /// The parts that may be found near it, which no town sells.
    pub finds: Vec<String>,
    pub tracks: Vec<String>,
}

/// The pirates of a town's region.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Band {
    pub name: String,
    /// How they fight.
    pub about: String,
    pub chief: String,
    /// Their strength, in percent of the usual.
    pub piracy: u16,
}

/// The price of the next crate of a good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Price {
    pub good: String,
    /// What a gang pays. Absent unless the town makes the good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buy: Option<u32>,
    /// What a gang is paid.
    pub sell: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Highway {
    pub between: [String; 2],
    /// From 1 to 5.
    pub danger: u8,
    /// The chance of an ambush, in percent.
    pub ambush_chance: u8,
}
