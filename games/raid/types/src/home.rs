use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Class, Meaning};

/// The answer to `GET /games/raid/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    /// Every shipped level, in the order in which to play them.
    pub levels: Vec<LevelRecord>,
    /// The symbols that the account has seen go off.
    pub meanings: Vec<Meaning>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LevelRecord {
    /// As the options name it.
    pub level: String,
    pub name: String,
    pub cleared: bool,
    pub best_rounds: Option<u32>,
}

/// The body of `POST /games/raid/home`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    /// Makes every symbol a puzzle again.
    ForgetSymbols {},
}

/// The heroes that a player picks. It is also what the waiting room shows of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(default)]
    pub heroes: Vec<Class>,
}
