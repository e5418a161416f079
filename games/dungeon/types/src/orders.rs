use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CombatantId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    /// Actions for ready heroes, during a fight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// What the party should do next, between fights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vote: Option<Vote>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub actor: CombatantId,
    #[serde(rename = "do")]
    pub verb: Verb,
    /// If the target is omitted or has fallen, the game picks one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<CombatantId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ability: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Attack,
    Defend,
    Ability,
    Item,
    Flee,
}

/// Listed from least to most careful. A tie goes to the more careful vote.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Vote {
    Explore,
    Rest,
    Leave,
}
