use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// `GET /announcement`, and the socket's message `announcement`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Announced {
    /// What to show in place of any earlier one. Null if there is none.
    pub announcement: Option<HostAnnouncement>,
}

/// The host's message to every player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HostAnnouncement {
    /// Lets a client keep it hidden once the player has dismissed it.
    pub id: Uuid,
    /// One line of up to 500 characters.
    pub text: String,
    /// When to stop showing it, as Unix time in milliseconds.
    pub until_ms: u64,
}

/// `POST /reports`. It has either a `line` or a `name`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewReport {
    /// The id of a line of chat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Uuid>,
    /// A player's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Up to 200 characters for the moderators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
