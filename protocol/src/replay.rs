//! A replay is JSON Lines: a header, a line for each turn, and the outcome.

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{By, Entrant, Json, Malformed, Match, Outcome, Seat, json::Tag};

/// The newest format that this version reads and writes.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Line {
    Header(Box<Header>),
    Turn(Turn),
    Over(Over),
}

impl Line {
    /// Reads a line of a file. A blank line gives `None`, as does a type from a newer version.
    pub fn parse(text: &str) -> Result<Option<Self>, Malformed> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Ok(None);
        }
        Ok(match Json::parse::<Tag>(text)?.kind.as_str() {
            "header" => Some(Self::Header(Box::new(Header::parse(text)?))),
            "turn" => Some(Self::Turn(Json::parse(text)?)),
            "over" => Some(Self::Over(Json::parse(text)?)),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Header {
    #[builder(skip = FORMAT)]
    pub format: u32,
    #[serde(rename = "match")]
    pub info: Match,
    pub rules_version: u32,
    pub options: Json,
    pub entrants: Vec<Entrant>,
    pub scene: Json,
    /// Withheld while the match runs.
    pub seed: Option<String>,
    /// The view before turn 1.
    pub view: Json,
}

impl Header {
    fn parse(text: &str) -> Result<Self, Malformed> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match Json::parse::<Version>(text)?.format {
            FORMAT => Json::parse(text),
            other => Err(Malformed(format!(
                "the replay has format {other}, and this version of Turnpike reads format {FORMAT}"
            ))),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Turn {
    pub turn: u32,
    /// In the order of arrival. Withheld while the match runs, like the hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Vec<Submission>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Json>,
    pub events: Vec<Json>,
    /// The view after the turn.
    pub view: Json,
    /// SHA-256 of the state after the turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
}

/// What one seat did in a turn: it gave orders, or resigned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Submission {
    pub seat: Seat,
    pub by: By,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Json>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resign: bool,
}

impl Submission {
    pub fn orders(seat: Seat, by: By, orders: Json) -> Self {
        Self { seat, by, orders: Some(orders), resign: false }
    }

    pub fn resignation(seat: Seat) -> Self {
        Self { seat, by: By::Player, orders: None, resign: true }
    }

    /// The server resigns for a player who stays away.
    pub fn abandonment(seat: Seat) -> Self {
        Self { by: By::Bot, ..Self::resignation(seat) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Over {
    pub outcome: Outcome,
}
