//! Login providers, and what is kept of a login between its steps.

use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub(crate) struct Provider {
    pub(crate) name: String,
    pub(crate) kind: ProviderKind,
    /// A URL, exactly as the provider writes it.
    pub(crate) issuer: String,
    pub(crate) client_id: String,
    pub(crate) client_secret: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ProviderKind {
    #[default]
    Oidc,
    Discord,
}

/// The issuer of the identities that the host's API gives. No URL equals it.
pub(crate) const HOST_ISSUER: &str = "host";

/// Who someone is at an issuer. Only the issuer and the subject select an account.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) issuer: String,
    pub(crate) subject: String,
    /// For a new account, in order of preference.
    pub(crate) names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LoginAttempt {
    pub(crate) provider: String,
    pub(crate) redirect_url: String,
    pub(crate) pkce_verifier: String,
    pub(crate) nonce: String,
    pub(crate) shows_code: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LoginResult {
    /// Only the browser that came back from the provider is given it.
    pub(crate) code: String,
    /// Or why the provider gave none.
    pub(crate) identity: Result<Identity, String>,
}
