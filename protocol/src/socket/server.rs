use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Envelope, read_id};
use crate::{Failure, Json, Malformed, Match, Outcome, PROTOCOL_VERSION, Seat, json::Tag};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    Welcome(Welcome),
    Match(Roster),
    Scene(Scene),
    Prompt(Prompt),
    Accepted(Accepted),
    Preview(Preview),
    Answer(Answer),
    Draft(Draft),
    Waiting(Waiting),
    Resolved(Resolved),
    Chat(Chat),
    Over(Over),
    Error(Failure),
    /// A type from a newer server, to be ignored.
    #[schemars(skip)]
    Unknown,
}

impl ServerMessage {
    pub fn parse(text: &str) -> Result<Envelope<Self>, Malformed> {
        let Tag { kind, id } = Json::parse(text)?;
        let message = match kind.as_str() {
            "welcome" => Self::Welcome(Json::parse(text)?),
            "match" => Self::Match(Json::parse(text)?),
            "scene" => Self::Scene(Json::parse(text)?),
            "prompt" => Self::Prompt(Json::parse(text)?),
            "accepted" => Self::Accepted(Json::parse(text)?),
            "preview" => Self::Preview(Json::parse(text)?),
            "answer" => Self::Answer(Json::parse(text)?),
            "draft" => Self::Draft(Json::parse(text)?),
            "waiting" => Self::Waiting(Json::parse(text)?),
            "resolved" => Self::Resolved(Json::parse(text)?),
            "chat" => Self::Chat(Json::parse(text)?),
            "over" => Self::Over(Json::parse(text)?),
            "error" => Self::Error(Json::parse(text)?),
            _ => Self::Unknown,
        };
        Ok(Envelope::new(message, read_id(id)?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Welcome {
    #[builder(skip = PROTOCOL_VERSION)]
    pub protocol: u32,
    #[serde(rename = "match")]
    pub info: Match,
    /// `None` for a spectator.
    pub seat: Option<Seat>,
}

/// Someone came or went, or the match began.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Roster {
    #[serde(rename = "match")]
    pub info: Match,
    pub seat: Option<Seat>,
}

/// What never changes in the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Scene {
    pub scene: Json,
}

/// A turn is open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Prompt {
    pub turn: u32,
    /// `None` when the turn has no deadline.
    pub ms_left: Option<u64>,
    pub waiting: Vec<Seat>,
    /// The players for whom a bot stands in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub away: Vec<Seat>,
    pub view: Json,
    /// This seat's own orders so far.
    pub orders: Option<Json>,
}

/// The orders, or the resignation, are stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Accepted {
    pub turn: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Preview {
    pub turn: u32,
    pub preview: Json,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Answer {
    pub turn: u32,
    pub answer: Json,
}

/// An ally's pending orders.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Draft {
    pub turn: u32,
    pub seat: Seat,
    /// `None` when the ally has taken them back by resigning.
    pub orders: Option<Json>,
    pub ready: bool,
}

/// Who is still thinking.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Waiting {
    pub turn: u32,
    pub waiting: Vec<Seat>,
}

/// A turn, stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Resolved {
    pub turn: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Json>,
    pub events: Vec<Json>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Chat {
    pub name: String,
    pub text: String,
    /// `None` when a spectator spoke.
    pub seat: Option<Seat>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Over {
    /// `None` when the match never began, or its game failed.
    pub view: Option<Json>,
    pub outcome: Outcome,
}
