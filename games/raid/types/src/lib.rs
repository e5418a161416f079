//! The wire types of `raid`, the co-operative tile puzzle.

mod event;
mod home;
mod level;
mod view;
pub mod words;

use std::{collections::BTreeMap, fmt};

pub use event::Event;
pub use home::{Deed, Entry, LevelRecord, Progress};
pub use level::{Attack, AttackKind, BossSetup, HeroSetup, Level, LevelChoice};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
pub use view::{
    AbilityInfo, Boss, ClassInfo, Danger, Forecast, Hero, Mark, Meaning, Preview, Scene, View,
};

/// `[x, y]`, from `[0, 0]` at the top left.
pub type Tile = [i32; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// A shipped level's name, or a whole level. Defaults to the tutorial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<LevelChoice>,
}

impl Options {
    pub fn level_name(&self) -> &str {
        match &self.level {
            None => "tutorial",
            Some(LevelChoice::Shipped(name)) => name,
            Some(LevelChoice::Own(level)) => &level.name,
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Rogue,
    Paladin,
    Cleric,
    Mage,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ability {
    Flank,
    QuickDaggers,
    VengefulSmite,
    HolyBlade,
    Heal,
    Banish,
    SunRay,
    Obliteration,
    ArcaneRay,
    CallLightning,
    /// An ability from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// What a mark looks like. It says nothing of what the mark does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Symbol {
    Triangle,
    Diamond,
    Square,
    Star,
    Ring,
    Cross,
    /// A symbol from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    /// A hero who is left out stands still.
    #[serde(default, deserialize_with = "each_hero_once")]
    pub moves: BTreeMap<Class, Tile>,
    /// The level begins again when every human asks for it in one turn.
    /// False tells an ally who has asked for one that this player wants to go on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restart: Option<bool>,
}

impl Orders {
    pub fn asks_to_restart(&self) -> bool {
        self.restart == Some(true)
    }
}

/// Refuses a hero who is named twice. A plain map would silently keep the last move.
fn each_hero_once<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Class, Tile>, D::Error> {
    struct Moves;

    impl<'de> de::Visitor<'de> for Moves {
        type Value = BTreeMap<Class, Tile>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a tile for each hero who moves")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut moves = BTreeMap::new();
            while let Some((hero, to)) = map.next_entry()? {
                if moves.insert(hero, to).is_some() {
                    return Err(de::Error::custom(format!("the {hero} is named twice")));
                }
            }
            Ok(moves)
        }
    }

    from.deserialize_map(Moves)
}

/// The `question` of an `ask` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Hint,
    /// A hint that keeps to the last one's `later` moves, if they still win.
    HintAlong(Vec<BTreeMap<Class, Tile>>),
}

/// The first round's moves of the best plan that the solver found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    /// A tile for every living hero, including other players' heroes.
    pub moves: BTreeMap<Class, Tile>,
    /// Absent if no win was found from here.
    pub wins_in_round: Option<u32>,
    /// The plan's moves for each later round, if it wins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later: Vec<BTreeMap<Class, Tile>>,
}
