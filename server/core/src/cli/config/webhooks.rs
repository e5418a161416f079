//! The config's `[[webhooks]]`.

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use url::Url;

use crate::model::{
    Name,
    webhooks::{EVENTS, MATCH_OVER, MATCH_STARTED, Webhook, WebhookFormat},
};

/// A shorter key could be found from one signed message.
const SECRET_BYTES_MIN: usize = 16;
const SECRET_ADVICE: &str = "`echo whsec_$(openssl rand -base64 32)` makes one";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawWebhook {
    name: Option<String>,
    url: String,
    secret: Option<String>,
    events: Option<Vec<String>>,
    #[serde(default)]
    format: WebhookFormat,
}

pub(super) fn read(raw: RawWebhook) -> Result<Webhook> {
    let url =
        Url::parse(raw.url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("url: must start with https:// or http://")?;
    let secret = raw.secret.as_deref().map(secret).transpose()?;
    ensure!(
        secret.is_some() || raw.format == WebhookFormat::Discord,
        "secret: must be given, unless `format` is \"discord\". {SECRET_ADVICE}"
    );
    let typed = raw.events.unwrap_or_else(|| [MATCH_STARTED, MATCH_OVER].map(String::from).into());
    if let Some(unknown) = typed.iter().find(|event| !EVENTS.contains(&event.as_str())) {
        anyhow::bail!("events: there is no {unknown:?}, only {}", EVENTS.join(", "));
    }
    let events = EVENTS.into_iter().filter(|event| typed.iter().any(|it| it == event)).collect();
    let name = match raw.name {
        Some(name) => Name::new(&name).context("name")?.shown,
        None => format!(
            "{} {}",
            url.host_str().unwrap_or_default(),
            hex::encode(&Sha256::digest(url.as_str())[..4])
        ),
    };
    Ok(Webhook { name, url, format: raw.format, secret, events })
}

fn secret(typed: &str) -> Result<Vec<u8>> {
    let key = BASE64_STANDARD.decode(typed.trim().trim_start_matches("whsec_")).ok();
    key.filter(|key| key.len() >= SECRET_BYTES_MIN).with_context(|| {
        format!(
            "secret: must be whsec_ and {SECRET_BYTES_MIN} bytes or more in base64. {SECRET_ADVICE}"
        )
    })
}
