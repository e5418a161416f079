//! The gang, which is an account's home in `road`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Faces, GunId, Nullable, Person, Rig};
use turnpike_protocol::{CharacterId, MatchId};

/// One of a gang's own cars.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct CarId(pub u32);

/// The answer to `GET` and `POST /games/road/home`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gang {
    pub money: u32,
    pub members: Vec<Member>,
    pub cars: Vec<OwnCar>,
    pub recruits: Vec<Recruit>,
    /// The results of its latest matches, newest first.
    pub results: Vec<MatchResult>,
    pub chassis: Vec<ChassisOffer>,
    pub weapons: Vec<WeaponOffer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    #[serde(flatten)]
    pub person: Person,
    /// The time until they are back at full health.
    pub heals_in_ms: u64,
    pub matches_played: u32,
    pub matches_won: u32,
    pub in_match: Option<MatchId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OwnCar {
    pub id: CarId,
    #[serde(flatten)]
    pub rig: Rig,
    pub repair_price: u32,
    /// With its guns.
    pub sale_price: u32,
    /// Every change of gun that the car allows.
    #[serde(default)]
    pub refits: Vec<Refit>,
    pub in_match: Option<MatchId>,
}

/// The terms of a `fit` deed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Refit {
    pub mount: GunId,
    /// Null leaves the mount empty.
    pub weapon: Option<String>,
    /// The new gun's price, less what the old one sells for. Below 0, the gang is paid.
    pub cost: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recruit {
    #[serde(flatten)]
    pub person: Person,
    pub price: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MatchResult {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub mode: super::Mode,
    pub place: u16,
    pub won: bool,
    pub prize: u32,
    /// The names of the wounded.
    pub wounded: Vec<String>,
    pub killed: Vec<String>,
    /// All that the match changed in the gang, in sentences.
    #[serde(default)]
    pub changes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChassisOffer {
    pub name: String,
    pub about: String,
    /// Includes the default guns.
    pub price: u32,
    pub seats: u8,
    pub mass_kg: u32,
    pub power_kw: u32,
    pub armour: Faces<u16>,
    pub hull: u16,
    pub mounts: Vec<Mount>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mount {
    pub id: GunId,
    pub name: String,
    pub facing: i32,
    pub arc: i32,
    /// The gun that it comes with.
    pub weapon: Option<String>,
    /// The weapons that fit it.
    pub takes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WeaponOffer {
    pub name: String,
    pub about: String,
    pub price: u32,
    pub damage: u16,
    pub range: i32,
    pub ammo: u16,
    /// The turns that it takes to reload after firing.
    pub reload: u8,
}

/// The body of `POST /games/road/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    Hire {
        recruit: CharacterId,
    },
    Dismiss {
        member: CharacterId,
    },
    Buy {
        chassis: String,
    },
    Sell {
        car: CarId,
    },
    Repair {
        car: CarId,
    },
    /// The gun that was there is sold. With no `weapon`, the mount is left empty.
    Fit {
        car: CarId,
        mount: GunId,
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(with = "Nullable<String>")]
        weapon: Option<String>,
    },
}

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
}

/// Who and what a player has brought.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Party {
    pub vehicles: Vec<Entered>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entered {
    /// Absent for a stock car.
    pub car: Option<CarId>,
    pub rig: Rig,
    /// The driver first.
    pub crew: Vec<Person>,
}

/// What the waiting room shows of a party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Announcement {
    pub vehicles: Vec<Announced>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Announced {
    pub chassis: String,
    /// Absent for a hired hand.
    pub driver: Option<String>,
}
