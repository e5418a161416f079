//! A replay is JSON Lines: a header, a line for each turn, and the outcome.

use std::io::{self, BufRead, BufReader, Read};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    By, Entrant, Json, Malformed, Match, Outcome, Seat, decode_text, json::Tag, log::Sentence,
};

/// The newest format that this version reads and writes.
pub const FORMAT: u32 = 1;

/// Over a hundred times the largest turn of the built-in games.
const LINE_BYTES_MAX: u64 = 64 << 20;

/// Reads a saved replay's lines. A line of 64 MiB or more is an error, to bound memory use.
pub fn lines(file: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let mut text = BufReader::new(decode_text(file));
    std::iter::from_fn(move || {
        let mut line = String::new();
        match text.by_ref().take(LINE_BYTES_MAX).read_line(&mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == LINE_BYTES_MAX => Some(Err(io::Error::other(format!(
                "a line is over the limit of {} MiB",
                LINE_BYTES_MAX >> 20
            )))),
            read => Some(read.map(|_| line)),
        }
    })
}

/// A line of a replay.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Line {
    /// The first line.
    Header(Box<Header>),
    /// One for each turn, in order.
    Turn(Turn),
    /// The last line, present once the match has ended.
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

/// How the match began.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    /// The version of the file's format.
    pub format: u32,
    /// The match, as it stood when the replay was written.
    #[serde(rename = "match")]
    pub info: Match,
    /// The game's rules version when the match began.
    pub rules_version: u32,
    /// If the game is a script, the SHA-256 of the one that the whole match was played on, in hex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// The match's options, in the game's own format.
    pub options: Json,
    /// Who held each seat, in seat order.
    pub entrants: Vec<Entrant>,
    /// The data that never changes during the match, in the game's own format.
    pub scene: Json,
    /// The random seed. Withheld while the match runs, and afterwards if the game keeps its secrets.
    pub seed: Option<String>,
    /// The view before turn 1.
    pub view: Json,
    /// Each seat's clock before turn 1, in seat order. Absent if the seats have no clocks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub time_left_ms: Vec<u64>,
    /// A deleted player's name was removed from the game's data, so the replay cannot be verified.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redacted: bool,
    /// Whether the turns include their `log`. Replays saved by version 0.1.0 do not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub narrated: bool,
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

/// What happened in a turn.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    /// The turn's number, from 1.
    pub turn: u32,
    /// What each seat submitted, in order of arrival. Withheld whenever the header's `seed` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Vec<Submission>>,
    /// How long each seat had been thinking, in seat order. Absent if the seats have no clocks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thinking_ms: Vec<u64>,
    /// Each seat's clock after the turn, not counting a wait that goes on. Absent like `thinking_ms`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub time_left_ms: Vec<u64>,
    /// The turn's animation, if the game has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Json>,
    /// The turn's events, in order.
    pub events: Vec<Json>,
    /// The events in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<Sentence>,
    /// The view after the turn.
    pub view: Json,
    /// SHA-256 of the state after the turn. Withheld whenever the header's `seed` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// Present on the first turn that was played under a newer rules version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_change: Option<RulesChange>,
}

/// The server was upgraded during the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RulesChange {
    /// The game's rules version from this turn on.
    pub rules_version: u32,
    /// The state that the older rules left, as the exact text that was hashed. Withheld like `hash`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
}

/// What one seat did in a turn: it gave orders, took a move back, or resigned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    /// The seat that submitted it.
    pub seat: Seat,
    /// Whether a player or a bot submitted it. A bot may stand in for an absent player.
    pub by: By,
    /// The orders, in the game's own format. Absent for an undo or a resignation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Json>,
    /// Whether the seat resigned.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resign: bool,
    /// The resignation left one side with no rivals, and so ended the match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub decisive: bool,
    /// The orders acted at once, as a turn of their own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub instant: bool,
    /// The seat took back its move of the turn before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undo: bool,
}

impl Submission {
    /// Orders that the game has checked.
    pub fn orders(seat: Seat, by: By, orders: Json) -> Self {
        Self { orders: Some(orders), ..Self::empty(seat, by) }
    }

    /// A resignation by the player.
    pub fn resignation(seat: Seat) -> Self {
        Self { resign: true, ..Self::empty(seat, By::Player) }
    }

    /// The player takes back their last move.
    pub fn undo(seat: Seat) -> Self {
        Self { undo: true, ..Self::empty(seat, By::Player) }
    }

    fn empty(seat: Seat, by: By) -> Self {
        Self { seat, by, orders: None, resign: false, decisive: false, instant: false, undo: false }
    }

    /// A resignation that the server makes for an absent player.
    pub fn abandonment(seat: Seat) -> Self {
        Self { by: By::Bot, ..Self::resignation(seat) }
    }
}

/// The end of a replay.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Over {
    /// How the match ended.
    pub outcome: Outcome,
    /// The outcome's reason in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub ending: String,
}
