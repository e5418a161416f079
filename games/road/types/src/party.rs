//! What a player brings to a match.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::CharacterId;

use super::{Briefing, CarId, Deed, Person, Rig};

/// Who and what to bring to a match. Whatever is left out is chosen for the player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(default)]
    pub vehicles: Vec<VehicleEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VehicleEntry {
    /// One of the gang's own cars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub car: Option<CarId>,
    /// The chassis of a stock car, to use instead of `car`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stock: Option<String>,
    /// The driver first. Hired hands take the seats that are left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crew: Option<Vec<CharacterId>>,
    /// Makes a practice a test drive of a copy of `car`, with these changes unpaid for: each a `fit`,
    /// `install`, `armour` or `ammo`. The car itself stays at home.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<Vec<Deed>>,
}

/// Who and what a player has brought.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Party {
    pub vehicles: Vec<Entered>,
    /// Only on a scout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefing: Option<Briefing>,
    /// The match is on a track of the town that the gang is in, where prizes are larger.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_local: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entered {
    /// Absent for a stock car.
    pub car: Option<CarId>,
    pub rig: Rig,
    /// The driver first.
    pub crew: Vec<Person>,
    /// Who fires each of the rig's guns, as an index into `crew`. Empty if anyone may.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gunners: Vec<Option<u8>>,
}

/// What the waiting room shows of a party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Announcement {
    pub vehicles: Vec<Announced>,
    /// The pirate chief whom the player is hunting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hunts: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Announced {
    pub chassis: String,
    /// Absent for a hired hand.
    pub driver: Option<String>,
}
