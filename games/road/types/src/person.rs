//! A character, as used both in a match and at home.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::CharacterId;

/// Someone who can crew a vehicle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Person {
    /// Absent for a hired hand, who belongs to no gang.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<CharacterId>,
    pub name: String,
    /// Up to 100. At 25 or less they can do nothing, and at 0 they are dead.
    pub health: u8,
    /// From 1 to 10. Faster people fire earlier in a turn.
    pub speed: u8,
    /// Up to 100. A better driver's ghost is more accurate.
    pub driving: u8,
    /// Up to 100.
    pub gunnery: u8,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub specialisms: Vec<Specialism>,
    /// Wounds that do not heal. In a match, the figures above include their effects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub injuries: Vec<Injury>,
}

impl Person {
    pub const DOWN_AT: u8 = 25;

    pub fn is_able(&self) -> bool {
        self.health > Self::DOWN_AT
    }

    pub fn is(&self, specialism: Specialism) -> bool {
        self.specialisms.contains(&specialism)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Specialism {
    Dodger,
    Rammer,
    Scavenger,
    Medic,
    Marksman,
    Rocketeer,
    Tracker,
    Loader,
    /// One from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Injury {
    BadEye,
    BadHand,
    BadLeg,
    BadNerves,
    /// One from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
