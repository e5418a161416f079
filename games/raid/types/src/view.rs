use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Class, Symbol, Tile};
use turnpike_protocol::Seat;

/// The board, and what a client needs to describe the heroes. It holds nothing of the boss's script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    pub name: String,
    pub about: Option<String>,
    /// Its record board: a shipped level's name, or the name and edition of one of the host's. Null for a player's own.
    pub level: Option<String>,
    /// The shipped level that follows it.
    pub next_level: Option<String>,
    pub width: i32,
    pub height: i32,
    pub rounds: u32,
    pub boss_name: String,
    pub boss_hp: u32,
    pub classes: Vec<ClassInfo>,
    /// The bots' seats. Bots choose their moves after the humans.
    pub bots: Vec<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClassInfo {
    pub class: Class,
    pub moves: i32,
    /// How it gains RP.
    pub gains: String,
    /// In priority order: the hero uses the first that applies.
    pub abilities: Vec<AbilityInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AbilityInfo {
    pub ability: Ability,
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct View {
    /// The round to be played next or, once the match is over, the last one played.
    pub round: u32,
    /// Starts at 1, and increases with each restart.
    pub attempt: u32,
    pub boss: Boss,
    pub heroes: Vec<Hero>,
    /// The tiles that this round's areas will strike.
    pub danger: Vec<Danger>,
    pub marks: Vec<Mark>,
    /// The meanings of the symbols that have gone off.
    pub meanings: Vec<Meaning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Boss {
    pub hp: u32,
    pub at: Tile,
    /// The names of this round's attacks.
    pub casting: Vec<String>,
    /// How many more rounds the storm will strike in.
    pub storm: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hero {
    pub class: Class,
    pub seat: Seat,
    /// The hero's tile. With 0 `hp`, this is where they fell, and they no longer occupy it.
    pub at: Tile,
    pub hp: u8,
    pub rp: u8,
    /// The tiles that they could go to, if no ally were in the way.
    pub reach: Vec<Tile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Danger {
    pub at: Tile,
    /// How many area attacks overlap here. `damage` is their total.
    pub areas: u8,
    pub damage: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub name: String,
    pub symbol: Symbol,
    pub on: Vec<Class>,
    pub tiles: Vec<Tile>,
    /// The rounds until it goes off, or 0 for this round.
    pub fuse: u32,
    /// What the mark will do. Absent until a mark with its symbol has gone off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Meaning {
    pub symbol: Symbol,
    pub meaning: String,
}

/// The result of the round with these orders and the allies' drafts. It ignores marks whose symbols
/// have never gone off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    /// A forecast for each living hero.
    pub heroes: Vec<Forecast>,
    pub boss_hp: u32,
    /// The symbols that go off this round and have been left out.
    pub unknown: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub class: Class,
    /// The hero's tile after moving.
    pub at: Tile,
    pub ability: Option<Ability>,
    pub damage: u32,
    /// The allies that the ability heals, or flanks with.
    pub with: Vec<Class>,
    /// The hero's tile at the start of the next round. `hp` and `rp` are also for that moment.
    pub ends_at: Tile,
    pub hp: u8,
    pub rp: u8,
    /// Whether the hero gains RP at the end of this round.
    pub rp_due: bool,
}
