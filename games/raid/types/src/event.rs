use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Class, Symbol, Tile};

/// A round's events are in the order in which they happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Moved {
        hero: Class,
        to: Tile,
    },
    /// The hero's move clashed with an ally's, so the hero stayed put.
    Blocked {
        hero: Class,
    },
    /// `with` are the allies that it heals, or flanks with.
    Ability {
        hero: Class,
        ability: Ability,
        damage: u32,
        with: Vec<Class>,
    },
    Storm {
        damage: u32,
    },
    /// One of the boss's attacks goes off. An area has no symbol.
    Attack {
        name: String,
        symbol: Option<Symbol>,
        tiles: Vec<Tile>,
    },
    /// `hp` is what they have left. At 0 they have fallen.
    Hurt {
        hero: Class,
        damage: u8,
        hp: u8,
    },
    Pushed {
        hero: Class,
        to: Tile,
    },
    BossMoved {
        to: Tile,
    },
    /// A symbol has gone off for the first time.
    Learned {
        symbol: Symbol,
        meaning: String,
    },
    /// The last round is over, and every hero falls.
    Ultimate,
    Restarted,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
