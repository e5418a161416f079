//! The gang, which is an account's home in `road`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Faces, GunId, Offer, Options, Person, Rig, Wasteland};
use turnpike_protocol::MatchId;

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
    /// Those that its town sells.
    pub chassis: Vec<ChassisOffer>,
    pub weapons: Vec<WeaponOffer>,
    /// The cars that can be borrowed for any match.
    pub stock: Vec<StockCar>,
    /// The town that it is in, or has set out from.
    pub town: String,
    pub wasteland: Wasteland,
    /// Present while it is held up on a road. It can do no business until it has played this match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ambush: Option<Outing>,
    /// The scout from its town, and then the town's tracks.
    pub outings: Vec<Outing>,
    /// One for each road out of its town.
    pub journeys: Vec<Offer>,
    /// The jobs that it has taken, and then those on offer.
    pub jobs: Vec<Job>,
    /// The parts that it owns, and has not fitted.
    pub spares: Vec<Spare>,
    /// Its dead, the latest first.
    pub memorial: Vec<Epitaph>,
}

/// A match that a client can offer to create.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outing {
    pub label: String,
    pub about: String,
    pub options: Options,
    /// How many bots join the one player.
    pub bots: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StockCar {
    pub name: String,
    pub about: String,
    pub seats: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct JobId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub id: JobId,
    pub kind: JobKind,
    /// Where a delivery or an escort goes, or the town near which a hunt is.
    pub town: String,
    pub pay: u32,
    pub is_taken: bool,
    /// To take it, or to drop it.
    pub offer: Offer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    Deliver,
    Escort,
    Hunt,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Spare {
    pub part: String,
    pub count: u32,
    /// To sell one.
    pub offer: Offer,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Epitaph {
    pub name: String,
    pub died_ms: u64,
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub text: String,
}

/// One match in a member's record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FightRecord {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub text: String,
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
    /// The vehicles that their crews have beaten.
    pub vehicles_beaten: u32,
    /// Their latest fights, newest first.
    pub fights: Vec<FightRecord>,
    /// Their specialisms and injuries, and their next threshold of skill, in sentences.
    pub notes: Vec<String>,
    /// The specialisms that they can choose, and the treatment of their injuries.
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OwnCar {
    pub id: CarId,
    #[serde(flatten)]
    pub rig: Rig,
    pub repair_price: u32,
    /// With its guns.
    pub sale_price: u32,
    pub in_match: Option<MatchId>,
    pub seats: u8,
    /// It has only standard parts, and so can enter a match that does not allow `builds`.
    pub is_standard: bool,
    /// As it would be after repairs.
    pub figures: Figures,
    /// Its engine, tyres, guns and sides, with the changes that can be made to each.
    pub slots: Vec<Slot>,
    /// The goods that it can load and unload in this town.
    pub trades: Vec<Offer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    /// With a crew of hired hands. A stock sedan's is 100.
    pub combat_rating: u32,
    pub mass_kg: u32,
    pub mass_max_kg: u32,
    pub room_used: u32,
    pub room: u32,
    /// From rest to 100 km/h on asphalt.
    pub sprint_ms: u32,
    pub top_speed_kmh: u32,
    /// In percent of a stock sedan's, on asphalt, and on dirt or ice.
    pub grip: u32,
    pub loose_grip: u32,
}

/// One part of a car that can be changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Slot {
    pub name: String,
    /// What is there now.
    pub fitted: String,
    pub offers: Vec<Offer>,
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
    /// How a scout or an ambush went, in a few words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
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
    pub figures: Figures,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mount {
    pub id: GunId,
    pub name: String,
    pub facing: i32,
    pub arc: i32,
    /// The gun that it comes with.
    pub weapon: Option<String>,
    /// The weapons for sale that fit it.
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
