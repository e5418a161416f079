use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::{AccountId, world::Player};
use uuid::Uuid;

/// A page of open reports, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct ReportList {
    pub(crate) reports: Vec<PlayerReport>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub(crate) next: Option<String>,
}

/// A player's report of a line or a name.
#[derive(Serialize, JsonSchema)]
pub(crate) struct PlayerReport {
    pub(crate) id: Uuid,
    pub(crate) created_ms: u64,
    pub(crate) reporter: String,
    /// Who is reported.
    pub(crate) player: Player,
    /// Null for a name.
    pub(crate) line: Option<Uuid>,
    /// The match in which the line was said.
    #[serde(rename = "match")]
    pub(crate) match_code: Option<String>,
    /// The line or the name, as it was.
    pub(crate) text: String,
    pub(crate) reason: Option<String>,
    /// Whether the line is no longer in its chat, or the player no longer has the name.
    pub(crate) is_gone: bool,
    pub(crate) is_silenced: bool,
    pub(crate) is_banned: bool,
}

/// `POST /host/announcement`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewAnnouncement {
    /// Up to 500 characters.
    pub(crate) text: String,
    /// Defaults to 15 minutes.
    pub(crate) duration_ms: Option<u64>,
}

/// The query of `GET /host/audit`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AuditQuery {
    /// Only what was done to this account.
    pub(crate) account: Option<AccountId>,
    /// Leaves out what was done with the host's key.
    #[serde(default)]
    pub(crate) without_key: bool,
    /// The `next` cursor from the previous page.
    pub(crate) after: Option<String>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub(crate) limit: Option<u32>,
}

/// A page of the audit log, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct AuditLog {
    pub(crate) entries: Vec<AuditEntry>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub(crate) next: Option<String>,
}

/// Something that the host or a moderator did.
#[derive(Serialize, JsonSchema)]
pub(crate) struct AuditEntry {
    pub(crate) id: Uuid,
    pub(crate) at_ms: u64,
    /// `account`, `key` or `command`.
    pub(crate) source: String,
    /// Set if the source is an account.
    pub(crate) actor: Option<Player>,
    /// Such as `ban` or `delete-line`.
    pub(crate) action: String,
    /// Who was acted on.
    pub(crate) player: Option<Player>,
    pub(crate) detail: String,
}
