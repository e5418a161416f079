//! Who may sign up on a server, and logging in through an outside provider.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Who may make a new account, or become a guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Signups {
    /// Anyone. Only then can matches, tables and chat be read without a token.
    Open,
    /// Those who have an invitation.
    Invite,
    /// Nobody. The host makes the accounts.
    Closed,
}

/// `GET /logins`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoginOptions {
    /// Who may sign up.
    pub signups: Signups,
    /// The names of the outside providers.
    pub providers: Vec<String>,
}

/// `POST /logins`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLogin {
    /// A name from `GET /logins`.
    pub provider: String,
    /// If true, the browser ends by showing the code. If not, it is sent to the server's page, with `?login=CODE`.
    #[serde(default)]
    pub shows_code: bool,
}

/// An outside login that has begun.
// It has no `Debug`, to keep the secret out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct StartedLogin {
    /// The provider's page, for the player to open in a browser.
    pub url: String,
    /// Keep this for `POST /logins/finish`.
    pub secret: String,
}

/// `POST /logins/finish`
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishLogin {
    /// From `POST /logins`.
    pub secret: String,
    /// The code that the browser was given.
    pub code: String,
    /// An invitation's code, for a server that takes new players only by invitation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<String>,
}
