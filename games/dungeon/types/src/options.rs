use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initiative: Option<Initiative>,
    /// Only for `atb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    /// Only for `atb`: whether meters pause while an action plays. Defaults to true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_meters: Option<bool>,
    /// The dungeon's index. Defaults to 0, the cave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dungeon: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skirmish: Option<Skirmish>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Initiative {
    #[default]
    Meter,
    Turnpoints,
    Atb,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Time stops while a player chooses.
    #[default]
    Wait,
    Active,
}

/// One battle of the given fighters, with nothing at stake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skirmish {
    pub party: Vec<Stats>,
    pub enemies: Vec<Stats>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stats {
    pub name: String,
    pub hp: u32,
    #[serde(rename = "str")]
    pub strength: u32,
    pub dex: u32,
}
