use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Envelope, read_id};
use crate::{
    AccountId, Failure, Json, Malformed, Match, Outcome, Seat,
    form::Choice,
    http::Role,
    json::Tag,
    log::Sentence,
    schema::title_by_type,
    world::{Announced, News},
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
    /// The match's unchanging data. Sent once on each socket, before any turn.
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
    /// The players that the open turn still waits for.
    Waiting(Waiting),
    /// A player has resigned in the open turn.
    Resigned(Resigned),
    /// A turn has been played and stored.
    Resolved(Resolved),
    /// A line of chat.
    Chat(Chat),
    /// A moderator has deleted a line of chat.
    ChatDeleted(ChatDeleted),
    /// The host has made an announcement, or withdrawn one. It can come at any time.
    Announcement(Announced),
    /// The match has ended.
    Over(Over),
    /// News of the account's other matches, if `hello` asked for it. It can come at any time.
    News(OtherMatches),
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
    #[inline] // So that it is compiled only into clients.
    pub fn parse(text: &str) -> Result<Envelope<Self>, Malformed> {
        // `resolved` is the largest message and never has an id, so skip the pass that looks for one.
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
            "news" => Self::News(Json::parse(text)?),
            "pong" => Self::Pong,
            "chat" => Self::Chat(Json::parse(text)?),
            "chat_deleted" => Self::ChatDeleted(Json::parse(text)?),
            "announcement" => Self::Announcement(Json::parse(text)?),
            "over" => Self::Over(Json::parse(text)?),
            "error" => Self::Error(Json::parse(text)?),
            _ => Self::Unknown,
        };
        Ok(Envelope::new(message, read_id(id)?))
    }
}

/// What has happened in the account's other matches.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OtherMatches {
    /// The first message lists every turn that waits for the account, and is sent even if none does.
    pub news: Vec<News>,
    /// Give this to `GET /account/ws` to go on from here.
    pub position: String,
}

/// The answer to `hello`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    /// The protocol's version.
    pub protocol: u32,
    /// The match as it stands.
    #[serde(rename = "match")]
    pub info: Match,
    /// This client's seat. Null for a spectator.
    pub seat: Option<Seat>,
}

/// A player joined or left, or the match started.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Roster {
    /// The match as it now stands.
    #[serde(rename = "match")]
    pub info: Match,
    /// This client's seat. Null for a spectator.
    pub seat: Option<Seat>,
}

/// The data that never changes during the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    /// The scene, in the game's own format.
    pub scene: Json,
}

/// A turn is open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Prompt {
    /// The open turn's number, from 1.
    pub turn: u32,
    /// Instant turns have been played since this turn opened, and orders may name any turn from it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_turn: Option<u32>,
    /// The time until this seat's deadline, or else the turn's. Null if there is none.
    pub ms_left: Option<u64>,
    /// Each seat's clock, in seat order, if the game has clocks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<SeatClock>,
    /// Whether this seat may take back its last move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub can_undo: bool,
    /// With `can_undo`, the time that the seat would have for its move after an undo, if that is limited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo_ms_left: Option<u64>,
    /// The players that the turn waits for.
    pub waiting: Vec<Seat>,
    /// The players for whom a bot stands in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub away: Vec<Seat>,
    /// The players who have resigned, in this turn or before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resigned: Vec<Seat>,
    /// Everything that this seat or spectator may know, in the game's own format.
    pub view: Json,
    /// This seat's own orders so far.
    pub orders: Option<Json>,
    /// Menus of this seat's legal orders, if the game provides them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

/// One seat's thinking time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SeatClock {
    /// What the seat had left as the message was sent.
    pub ms_left: u64,
    /// Whether it is counting down.
    pub running: bool,
}

/// The orders, the undo or the resignation are stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    /// The turn that the orders count in.
    pub turn: u32,
}

/// What some orders would probably do.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    /// The open turn.
    pub turn: u32,
    /// The predicted result, in the game's own format.
    pub preview: Json,
}

/// The game's answer to a question.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The open turn.
    pub turn: u32,
    /// The answer, in the game's own format.
    pub answer: Json,
}

/// An ally's pending orders.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    /// The open turn.
    pub turn: u32,
    /// The ally.
    pub seat: Seat,
    /// The ally's orders. Null if the ally has withdrawn them by resigning.
    pub orders: Option<Json>,
    /// Whether the ally has marked the orders as ready.
    pub ready: bool,
}

/// The players that the open turn still waits for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    /// The open turn.
    pub turn: u32,
    /// The seats that are not ready yet.
    pub waiting: Vec<Seat>,
    /// Each seat's clock, as in the prompt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<SeatClock>,
}

/// A resignation has been stored. It takes effect in the game when the turn is resolved.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Resigned {
    /// The open turn.
    pub turn: u32,
    /// The seat that resigned.
    pub seat: Seat,
}

/// A turn that has been played and stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Resolved {
    /// The turn's number. Turns are numbered from 1, with no gaps.
    pub turn: u32,
    /// The turn's animation for this seat or spectator, if the game has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Json>,
    /// The turn was one seat's instant orders, so the other orders are still pending.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub instant: bool,
    /// The events that this seat or spectator may see, in order.
    pub events: Vec<Json>,
    /// The events in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<Sentence>,
}

/// A line of chat.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    /// The sender's name.
    pub name: String,
    /// The text, as it was written.
    pub text: String,
    /// The sender's seat. Null for a spectator, and in the lobby.
    pub seat: Option<Seat>,
    /// The sender's account.
    pub account: AccountId,
    /// The sender's role, if they are a host or a moderator.
    #[serde(default, skip_serializing_if = "Role::is_player")]
    pub role: Role,
    /// The line's id, which sorts by time. Use it to deduplicate live lines against the chat log.
    pub line: Uuid,
    /// When the line was sent, as Unix time in milliseconds.
    pub sent_ms: u64,
}

/// A line of chat that is to be shown no longer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChatDeleted {
    /// The line's id.
    pub line: Uuid,
}

/// The end of the match.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Over {
    /// The final view. Null if the match never began, or its game failed.
    pub view: Option<Json>,
    /// How it ended.
    pub outcome: Outcome,
    /// The outcome's reason in words.
    #[serde(default)]
    pub ending: String,
}
