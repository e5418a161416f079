//! The town, which is an account's home in `dungeon`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Goods, Options};
use turnpike_protocol::{CharacterId, MatchId};

/// The response to `GET` and `POST /games/dungeon/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Town {
    pub purse: Goods,
    pub reputation: u32,
    pub adventurers: Vec<Adventurer>,
    pub recruits: Vec<Recruit>,
    pub recipes: Vec<Recipe>,
    pub farm: Farm,
    /// In the order in which they open.
    pub dungeons: Vec<Gate>,
    /// The clues found so far, in story order.
    pub clues: Vec<String>,
    pub last_trip: Option<Homecoming>,
    /// The few trips before the last, newest first.
    #[serde(default)]
    pub earlier_trips: Vec<Homecoming>,
}

/// A hero in town. The stats include equipment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Adventurer {
    pub id: CharacterId,
    pub name: String,
    pub class: String,
    pub level: u32,
    pub experience: u32,
    /// The total experience needed for the next level. Absent at the highest level.
    pub next_level_at: Option<u32>,
    pub hp: u32,
    pub max_hp: u32,
    pub mana: u32,
    pub attack: u32,
    pub armour: u32,
    pub dex: u32,
    pub weapon: Option<String>,
    pub wears: Option<String>,
    pub abilities: Vec<String>,
    pub active: bool,
    /// The time until they are fully healed.
    pub heals_in_ms: u64,
    pub in_match: Option<MatchId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recruit {
    #[serde(flatten)]
    pub adventurer: Adventurer,
    /// In gold.
    pub price: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    pub name: String,
    pub about: String,
    /// Absent for a battle item.
    pub slot: Option<Slot>,
    pub price: Goods,
    /// How many the town has that are neither worn nor on a trip.
    pub spare: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Weapon,
    Armour,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Farm {
    pub level: u32,
    pub hourly: Goods,
    /// What a harvest would bring now.
    pub ripe: Goods,
    /// The time until the next crop is ripe. Absent when the barn is full.
    pub next_in_ms: Option<u64>,
    /// Absent at the highest level.
    pub upgrade_price: Option<Goods>,
}

/// A dungeon as the town lists it, with the player's progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    pub name: String,
    pub about: String,
    pub danger: u32,
    /// The recommended hero level.
    pub level: u32,
    /// The percentage of its rooms explored.
    pub explored: u32,
    pub open: bool,
}

/// How a trip went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Homecoming {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub options: Options,
    pub reason: String,
    pub loot: Goods,
    /// Sentences: who fell, who learned what, and what has opened.
    pub news: Vec<String>,
    /// All that the trip changed in town, in sentences: what became of the loot, and then the `news`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
}

/// The body of `POST /games/dungeon/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    Hire {
        recruit: CharacterId,
    },
    Dismiss {
        adventurer: CharacterId,
    },
    Activate {
        adventurer: CharacterId,
        active: bool,
    },
    Craft {
        item: String,
    },
    Equip {
        adventurer: CharacterId,
        item: String,
    },
    Unequip {
        adventurer: CharacterId,
        slot: Slot,
    },
    Harvest {},
    UpgradeFarm {},
    /// Discards everything, and starts again with a new town.
    StartOver {},
}

/// There is nothing to choose on joining: the active adventurers go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {}

/// What the waiting room shows of a seat's party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Announcement {
    /// Such as "Maud (knight 3)".
    pub adventurers: Vec<String>,
}
