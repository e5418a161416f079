use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Envelope, read_id};
use crate::{
    AccountId, Failure, Json, Malformed, Match, Outcome, Seat, form::Choice, json::Tag,
    log::Sentence, schema::title_by_type,
};

/// What the server sends.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(transform = title_by_type)]
#[non_exhaustive]
pub enum ServerMessage {
    /// The first message.
    Welcome(Welcome),
    /// The match's seats or status have changed.
    Match(Roster),
    /// Once on each socket, before any turn.
    Scene(Scene),
    /// A turn is open.
    Prompt(Prompt),
    /// The orders are stored.
    Accepted(Accepted),
    /// The answer to a `preview`.
    Preview(Preview),
    /// The answer to an `ask`.
    Answer(Answer),
    /// An ally's pending orders.
    Draft(Draft),
    /// Who is still thinking.
    Waiting(Waiting),
    /// A player has resigned in the open turn.
    Resigned(Resigned),
    /// A turn has been played and stored.
    Resolved(Resolved),
    /// Someone spoke.
    Chat(Chat),
    /// The match has ended.
    Over(Over),
    /// The answer to a `ping`.
    Pong,
    /// A message was refused, and changed nothing.
    Error(Failure),
    /// A type from a newer server, to be ignored.
    #[schemars(skip)]
    Unknown,
}

impl ServerMessage {
    /// Reads a message. A type from a newer server is [`Unknown`](Self::Unknown).
    pub fn parse(text: &str) -> Result<Envelope<Self>, Malformed> {
        // The largest message answers nothing, so it need not be searched for an id.
        if text.starts_with(r#"{"type":"resolved","#) {
            return Ok(Envelope::new(Self::Resolved(Json::parse(text)?), None));
        }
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
            "resigned" => Self::Resigned(Json::parse(text)?),
            "resolved" => Self::Resolved(Json::parse(text)?),
            "pong" => Self::Pong,
            "chat" => Self::Chat(Json::parse(text)?),
            "over" => Self::Over(Json::parse(text)?),
            "error" => Self::Error(Json::parse(text)?),
            _ => Self::Unknown,
        };
        Ok(Envelope::new(message, read_id(id)?))
    }
}

/// The answer to `hello`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    /// The protocol's version.
    pub protocol: u32,
    /// The match as it stands.
    #[serde(rename = "match")]
    pub info: Match,
    /// Null for a spectator.
    pub seat: Option<Seat>,
}

/// Someone came or went, or the match began.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Roster {
    /// The match as it now stands.
    #[serde(rename = "match")]
    pub info: Match,
    /// Null for a spectator.
    pub seat: Option<Seat>,
}

/// What never changes in the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    /// In the game's own shape.
    pub scene: Json,
}

/// A turn is open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Prompt {
    /// From 1.
    pub turn: u32,
    /// Null when the turn has no deadline.
    pub ms_left: Option<u64>,
    /// The players whom it waits for.
    pub waiting: Vec<Seat>,
    /// The players for whom a bot stands in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub away: Vec<Seat>,
    /// The players who have resigned, in this turn or before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resigned: Vec<Seat>,
    /// All that this seat or spectator may know.
    pub view: Json,
    /// This seat's own orders so far.
    pub orders: Option<Json>,
    /// What this seat can do, in a game that lists it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

/// The orders, or the resignation, are stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    /// The turn that they count in.
    pub turn: u32,
}

/// What some orders would probably do.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    /// The open turn.
    pub turn: u32,
    /// In the game's own shape.
    pub preview: Json,
}

/// The game's answer to a question.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The open turn.
    pub turn: u32,
    /// In the game's own shape.
    pub answer: Json,
}

/// An ally's pending orders.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    /// The open turn.
    pub turn: u32,
    /// The ally.
    pub seat: Seat,
    /// Null when the ally has taken them back by resigning.
    pub orders: Option<Json>,
    /// Whether the ally has finished.
    pub ready: bool,
}

/// Who is still thinking.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    /// The open turn.
    pub turn: u32,
    /// The players whom it still waits for.
    pub waiting: Vec<Seat>,
}

/// A resignation is stored. The game meets it when the turn is played.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Resigned {
    /// The open turn.
    pub turn: u32,
    /// Whose it is.
    pub seat: Seat,
}

/// A turn, stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Resolved {
    /// From 1, with no gap.
    pub turn: u32,
    /// What to animate, in a game that has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Json>,
    /// Those that this seat or spectator may know of, in order.
    pub events: Vec<Json>,
    /// The events in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<Sentence>,
}

/// A line of chat.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    /// The speaker's.
    pub name: String,
    /// As it was written.
    pub text: String,
    /// Null when a spectator spoke, and in the lobby.
    pub seat: Option<Seat>,
    /// The speaker's.
    pub account: AccountId,
    /// It tells a line that was heard from the same one in the log, and sorts by time.
    pub line: Uuid,
    /// Milliseconds since 1970.
    pub sent_ms: u64,
}

/// The end of the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Over {
    /// Null when the match never began, or its game failed.
    pub view: Option<Json>,
    /// How it ended.
    pub outcome: Outcome,
    /// The outcome's reason in words.
    #[serde(default)]
    pub ending: String,
}
