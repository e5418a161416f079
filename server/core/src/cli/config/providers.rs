//! The config's `[[logins]]`.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::Url;

use crate::{
    model::outside_logins::{Provider, ProviderKind},
    support::limits::NAME_CHARS_MAX,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawProvider {
    name: String,
    #[serde(default)]
    kind: ProviderKind,
    issuer: Option<String>,
    client_id: String,
    client_secret: Option<String>,
}

pub(super) fn read(
    RawProvider { name, kind, issuer, client_id, client_secret }: RawProvider,
) -> Result<Provider> {
    let name = name.trim().to_owned();
    let is_plain = name.chars().all(|each| each.is_ascii_alphanumeric() || each == '-');
    ensure!(
        is_plain && (1..=NAME_CHARS_MAX).contains(&name.len()),
        "name: goes in a URL, so it must be 1 to {NAME_CHARS_MAX} letters, digits or hyphens"
    );
    let issuer = match kind {
        ProviderKind::Oidc => {
            issuer.context("issuer: must be given, unless `kind` is \"discord\"")?.trim().to_owned()
        }
        ProviderKind::Discord => {
            issuer.as_deref().unwrap_or("https://discord.com").trim().trim_end_matches('/').into()
        }
    };
    let is_on_the_web =
        Url::parse(&issuer).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    ensure!(is_on_the_web, "issuer: must start with https:// or http://");
    ensure!(!client_id.trim().is_empty(), "client_id: must not be empty");
    let client_secret = client_secret.map(|secret| secret.trim().into());
    Ok(Provider { name, kind, issuer, client_id: client_id.trim().into(), client_secret })
}
