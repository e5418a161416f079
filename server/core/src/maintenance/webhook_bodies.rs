//! What a webhook sends: the signed form of Standard Webhooks, or a message for Discord.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use turnpike_protocol::{Json, Match, MatchStatus, Occupant, Outcome, Seat};

use crate::{
    model::{
        host_api::HostMatch,
        webhooks::{MATCH_OVER, MATCH_STARTED, MATCH_TURN, WebhookDelivery, WebhookFormat},
    },
    support::{limits::LIVE_TURN_MS_MAX, now_ms},
};

/// With these, a message stays within Discord's 2,000 characters.
const NAMES_MAX: usize = 12;
const QUOTED_CHARS_MAX: usize = 64;
const SUPPRESS_EMBEDS: u32 = 4;

#[derive(Serialize)]
struct Standard<'a> {
    r#type: &'a str,
    timestamp: String,
    data: HostMatch,
}

/// `None` if this format leaves the event out.
pub(super) fn body(
    format: WebhookFormat,
    delivery: &WebhookDelivery,
    mut data: HostMatch,
) -> Option<String> {
    // The match may have moved on while the event was queued.
    if delivery.event != MATCH_OVER {
        let info = &mut data.info;
        info.deadline_ms = info.deadline_ms.filter(|_| info.turn == delivery.turn);
        (info.status, info.outcome, info.rematch) = (MatchStatus::Running, None, None);
        (info.turn, info.waiting) = (delivery.turn, delivery.waiting.clone());
    }
    let json = match format {
        WebhookFormat::Standard => {
            let timestamp =
                Timestamp::from_millisecond(delivery.queued_ms.cast_signed()).ok()?.to_string();
            Json::of(&Standard { r#type: &delivery.event, timestamp, data })
        }
        WebhookFormat::Discord => {
            let content = for_discord(&delivery.event, &data.info)?;
            Json::of(
                &json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}),
            )
        }
    };
    Some(json.text().into())
}

/// The headers that sign a body. The id is the same on every try, so that a receiver can drop repeats.
pub(super) fn signature(
    secret: &[u8],
    delivery: &WebhookDelivery,
    body: &str,
) -> [(&'static str, String); 3] {
    let WebhookDelivery { match_id, event, turn, .. } = delivery;
    let id =
        format!("msg_{}", hex::encode(&Sha256::digest(format!("{match_id} {event} {turn}"))[..16]));
    let seconds = (now_ms() / 1000).to_string();
    let signer = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
    let signed = signer.chain_update(format!("{id}.{seconds}.{body}")).finalize().into_bytes();
    let signature = format!("v1,{}", BASE64_STANDARD.encode(signed));
    [("webhook-id", id), ("webhook-timestamp", seconds), ("webhook-signature", signature)]
}

fn for_discord(event: &str, info: &Match) -> Option<String> {
    // A live match would post every few seconds, to players who are at their screens anyway.
    if info.private || event == MATCH_TURN && info.turn_ms <= Some(LIVE_TURN_MS_MAX) {
        return None;
    }
    let names = |is_listed: &dyn Fn(Seat) -> bool| {
        let listed = Vec::from_iter(info.seats.iter().filter(|each| is_listed(each.seat)));
        let shown =
            listed.iter().take(NAMES_MAX).map(|it| quoted(it.name.as_deref().unwrap_or("?")));
        let more = (listed.len() > NAMES_MAX).then(|| format!("{} more", listed.len() - NAMES_MAX));
        Vec::from_iter(shown.chain(more)).join(", ")
    };
    let what = match (event, &info.outcome) {
        (MATCH_STARTED, _) => {
            match names(&|seat| info.seats[seat.index()].occupant == Occupant::Player) {
                players if players.is_empty() => "has started.".into(),
                players => format!("has started, with {players}."),
            }
        }
        (_, None) => format!("waits for {}.", names(&|seat| info.waiting.contains(&seat))),
        (_, Some(outcome)) => {
            match names(&|seat| outcome.standings.iter().any(|it| it.seat == seat && it.won)) {
                winners if winners.is_empty() => {
                    format!("is over: {}", quoted(&Outcome::in_words(&outcome.reason)))
                }
                winners => format!("was won by {winners}."),
            }
        }
    };
    let title = match &info.event {
        Some(event) => quoted(&event.name),
        None => format!("A match of {}", info.game),
    };
    let summary =
        Some(&info.summary).filter(|it| !it.is_empty()).map(|it| format!(" ({})", quoted(it)));
    // Without `--public-url` the server does not know its address.
    let link = if info.link.starts_with("http") { &info.link } else { &info.code };
    Some(format!("{title}{} {what} {link}", summary.unwrap_or_default()))
}

/// Players' text as inline code, where Discord makes no mention, link or markup of it. Backticks would
/// end the code, and the full-width `@` keeps it harmless if someone copies it.
fn quoted(text: &str) -> String {
    let text = String::from_iter(text.chars().take(QUOTED_CHARS_MAX));
    format!("`{}`", text.replace('`', "'").replace('\\', "＼").replace('@', "＠").replace('<', "‹"))
}
