use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use turnpike_protocol::Hosted;

use super::{Class, Tile};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum LevelChoice {
    Shipped(String),
    Own(Box<Level>),
}

// A derived implementation would not say which field of a level is wrong.
impl<'de> Deserialize<'de> for LevelChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a level's name, or a level")
            .string(|name| Ok(name.into()))
            .map(|level| level.deserialize().map(Self::Own))
            .deserialize(deserializer)
    }
}

impl From<&str> for LevelChoice {
    fn from(name: &str) -> Self {
        Self::Shipped(name.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub name: String,
    /// A one-line description for players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub width: i32,
    pub height: i32,
    /// Defaults to 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<i32>,
    pub boss: BossSetup,
    pub heroes: Vec<HeroSetup>,
    #[serde(default)]
    pub attacks: Vec<Attack>,
    /// Set by the server on one of its host's own files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hosted: Option<Hosted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BossSetup {
    pub name: String,
    pub hp: i32,
    pub at: Tile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeroSetup {
    pub class: Class,
    pub at: Tile,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rp: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hp: Option<i32>,
}

/// One of the boss's attacks. Its `kind` decides which optional fields it needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    pub round: i32,
    pub name: String,
    pub kind: AttackKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Vec<Tile>>,
    /// Whole rows and columns, as well as `tiles`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<Vec<Class>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Tile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<i32>,
    /// How many rounds after `round` it goes off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuse: Option<i32>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum AttackKind {
    Knockback,
    Area,
    Tower,
    Share,
    Tether,
    Fire,
    Leap,
}
