use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Class, Meaning};

/// The response to `GET /games/raid/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    /// Every shipped level, in the order in which to play them.
    pub levels: Vec<LevelRecord>,
    /// The symbols that the account has seen go off.
    pub meanings: Vec<Meaning>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LevelRecord {
    /// The level's name in a match's options.
    pub level: String,
    pub name: String,
    pub cleared: bool,
    pub best_rounds: Option<u32>,
}

/// The body of `POST /games/raid/home`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    /// Forgets what each symbol means, so that the player can discover it again.
    ForgetSymbols {},
}

/// The heroes that a player picks. The waiting room shows them to the other players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(default)]
    pub heroes: Vec<Class>,
}
