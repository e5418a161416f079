use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CombatantId, Condition};
use turnpike_protocol::Seat;

/// The state of the match. Everyone gets the same view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct View {
    pub phase: Phase,
    /// In order of id: the heroes and then, in a fight, the monsters.
    pub combatants: Vec<Combatant>,
    /// The heroes who can be given an action now.
    pub ready: Vec<CombatantId>,
    pub upcoming: Vec<CombatantId>,
    /// A percentage.
    pub flee_chance: u32,
    /// Every room of the dungeon, in order.
    pub rooms: Vec<Room>,
    /// The percentage of the dungeon's rooms explored.
    pub explored: u32,
    pub rests: u32,
    /// One for each seat.
    pub companies: Vec<Company>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Map,
    Battle,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Combatant {
    pub id: CombatantId,
    pub name: String,
    /// Absent for a monster.
    pub seat: Option<Seat>,
    /// A class, or a kind of monster.
    pub kind: String,
    pub level: u32,
    /// 0 for the fallen, and for those whose player has resigned.
    pub hp: u32,
    pub max_hp: u32,
    pub mana: u32,
    pub max_mana: u32,
    /// Strength plus weapon, with conditions applied.
    pub attack: u32,
    pub armour: u32,
    /// Includes conditions such as haste.
    pub dex: u32,
    pub aggro: u32,
    pub abilities: Vec<String>,
    pub conditions: Vec<Affliction>,
    /// How full their meter is, from 0 to 1,000. Under `turnpoints`, their points.
    pub initiative: i64,
}

/// A condition, good or bad, and how many more of its bearer's actions it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Affliction {
    pub condition: Condition,
    pub turns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Room {
    Unexplored,
    /// Where the dungeon's guardian waits.
    Lair,
    /// Explored on another trip.
    Known,
    Fight,
    Treasure,
    Clue,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What one seat carries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Company {
    pub seat: Seat,
    /// Excludes items that queued heroes are about to use.
    pub items: BTreeMap<String, u32>,
    pub loot: Goods,
    pub resigned: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Goods {
    pub gold: u32,
    pub materials: u32,
}

impl Goods {
    pub const fn new(gold: u32, materials: u32) -> Self {
        Self { gold, materials }
    }
}
