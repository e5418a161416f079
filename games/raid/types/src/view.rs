use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Class, Symbol, Tile};
use turnpike_protocol::Seat;

/// The board, and what a client needs to describe the heroes. It holds nothing of the boss's script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    pub name: String,
    pub about: Option<String>,
    /// The name in the options, if it is a shipped level.
    pub level: Option<String>,
    /// The shipped level that follows it.
    pub next_level: Option<String>,
    pub width: i32,
    pub height: i32,
    pub rounds: u32,
    pub boss_name: String,
    pub boss_hp: u32,
    pub classes: Vec<ClassInfo>,
    /// They move after the humans have.
    pub bots: Vec<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClassInfo {
    pub class: Class,
    pub moves: i32,
    /// How it gains RP.
    pub gains: String,
    /// The first that applies is used.
    pub abilities: Vec<AbilityInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AbilityInfo {
    pub ability: Ability,
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct View {
    /// The one to be played, or at the end the last that was.
    pub round: u32,
    /// From 1. Each restart is another.
    pub attempt: u32,
    pub boss: Boss,
    pub heroes: Vec<Hero>,
    /// The tiles that this round's areas will strike.
    pub danger: Vec<Danger>,
    pub marks: Vec<Mark>,
    /// Of the symbols that have gone off.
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
    /// With 0 `hp`, where they fell. They are no longer on the board.
    pub at: Tile,
    pub hp: u8,
    pub rp: u8,
    /// The tiles that they could go to, if no ally were in the way.
    pub reach: Vec<Tile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Danger {
    pub at: Tile,
    /// How many overlap here, and their damage together.
    pub areas: u8,
    pub damage: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub name: String,
    pub symbol: Symbol,
    pub on: Vec<Class>,
    pub tiles: Vec<Tile>,
    /// 0 if it goes off this round.
    pub fuse: u32,
    /// What this one will do, once its symbol has gone off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Meaning {
    pub symbol: Symbol,
    pub meaning: String,
}

/// The round as it would go with these orders and the allies' drafts, if marks that have never gone
/// off did nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    /// The living.
    pub heroes: Vec<Forecast>,
    pub boss_hp: u32,
    /// The symbols that go off this round and have been left out.
    pub unknown: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub class: Class,
    /// After moving.
    pub at: Tile,
    pub ability: Option<Ability>,
    pub damage: u32,
    /// The allies that the ability heals, or flanks with.
    pub with: Vec<Class>,
    /// At the start of the next round.
    pub ends_at: Tile,
    pub hp: u8,
    pub rp: u8,
    /// Whether some of that RP is a gain.
    pub rp_due: bool,
}
