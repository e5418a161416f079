use bon::Builder;
use serde::{Deserialize, Serialize};

use super::Surface;

/// What a match's creator chooses. Whatever is left out has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[builder(into)]
    pub track: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub laps: Option<u32>,
    /// For each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vehicles: Option<u32>,
    /// Repaves the whole track.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot_level: Option<BotLevel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    #[default]
    Race,
    /// Nobody wins, and it ends at `max_turns`.
    Practice,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BotLevel {
    Easy,
    #[default]
    Medium,
    Hard,
    /// Easy, medium and hard in turn, by seat.
    Mixed,
}
