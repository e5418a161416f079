use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::http::{Account, Role};

/// `POST /host/sessions`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewSession {
    /// The user's id in the host's own system, of up to 200 characters.
    pub(crate) external_id: String,
    /// The name for a new account. If it is taken, a number is added.
    pub(crate) name: Option<String>,
    /// Marks a new account as a bot's.
    #[serde(default)]
    pub(crate) bot: bool,
}

/// `POST /host/accounts`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewAccount {
    /// Its name, which is its login too.
    pub(crate) name: String,
}

/// A password that the server has made up. It is shown only this once.
#[derive(Serialize, JsonSchema)]
pub(crate) struct IssuedPassword {
    pub(crate) account: Account,
    pub(crate) password: String,
}

/// `POST /host/accounts/{account}/role`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewRole {
    pub(crate) role: Role,
}

/// The query of `DELETE /host/accounts/{account}/rating`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RatingQuery {
    /// Defaults to every game.
    pub(crate) game: Option<String>,
}

/// The query of `GET /host/accounts`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AccountQuery {
    /// Part of a name or a login, or a whole `external_id` or invitation code.
    pub(crate) search: Option<String>,
    pub(crate) only: Option<AccountKind>,
    /// The `next` cursor from the previous page.
    pub(crate) after: Option<String>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub(crate) limit: Option<u32>,
}

/// A kind of account to list.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AccountKind {
    Banned,
    Silenced,
    Staff,
    Bots,
}

/// A page of accounts, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct AccountList {
    pub(crate) accounts: Vec<AccountDetails>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub(crate) next: Option<String>,
}

/// An account, as moderators see it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct AccountDetails {
    #[serde(flatten)]
    pub(crate) account: Account,
    pub(crate) created_ms: u64,
    /// When it was last used, to within a day.
    pub(crate) seen_ms: u64,
    pub(crate) external_id: Option<String>,
    /// The code that it signed up with.
    pub(crate) invitation: Option<String>,
    pub(crate) ban: Option<Sanction>,
    pub(crate) silence: Option<Sanction>,
}

/// A ban or a silence that is in force.
#[derive(Serialize, Clone, JsonSchema)]
pub(crate) struct Sanction {
    pub(crate) reason: Option<String>,
    /// Null for a ban with no end.
    pub(crate) until_ms: Option<u64>,
    /// A moderator cannot lift or replace one that a host imposed.
    pub(crate) by_host: bool,
}

/// A ban or a silence.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewSanction {
    /// Up to 200 characters, which the player is told.
    pub(crate) reason: Option<String>,
    /// By default a ban has no end, and a silence lasts an hour.
    pub(crate) duration_ms: Option<u64>,
}

/// `POST /host/invitations`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewInvitation {
    /// How many accounts it can make. Defaults to 1.
    pub(crate) uses: Option<u32>,
    /// Defaults to a week.
    pub(crate) duration_ms: Option<u64>,
    /// Who it is for.
    pub(crate) note: Option<String>,
}

/// What lets someone sign up under `--signups invite`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Invitation {
    pub(crate) code: String,
    pub(crate) link: String,
    pub(crate) note: Option<String>,
    pub(crate) uses: u32,
    pub(crate) used: u32,
    pub(crate) expires_ms: u64,
}

/// A page of the invitations that can still be used, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct InvitationList {
    pub(crate) invitations: Vec<Invitation>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub(crate) next: Option<String>,
}
