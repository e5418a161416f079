//! Announcements, draining, the servers' load, and webhooks that have failed.

use turnpike_protocol::{Code, Failure};

use super::{Result, end_ms, only_a_host_changes};
use crate::{
    model::{
        Actor,
        host_api::{Drain, NewAnnouncement, ServerHistory},
        text,
    },
    store::{Store, tables::notices::Notice},
    support::{
        limits::{DAY_MS, MINUTE_MS},
        now_ms,
    },
};

pub(crate) const SAMPLE_EVERY_MS: u64 = 10_000;
const DRAIN_MESSAGE: &str = "The server will restart soon, and takes no new matches until then. Running matches go on afterwards.";

fn announcement_text(typed: &str) -> Result<String> {
    text::chat(typed).map_err(|why| {
        Failure::new(Code::BadRequest, why.message.replace("A chat line", "An announcement"))
    })
}

/// With no request, it withdraws the present one.
pub(crate) async fn announce(
    store: &Store,
    actor: &Actor,
    request: Option<&NewAnnouncement>,
) -> Result<()> {
    let mut tx = store.begin().await?;
    if !actor.is_host() && tx.has_announcement_by_a_host().await? {
        return Err(only_a_host_changes("announcement"));
    }
    tx.withdraw_announcement(actor).await?;
    let Some(request) = request else {
        if actor.is_host() {
            tx.end_drain_announcement().await?;
        }
        return Ok(tx.commit_audited(actor, "unannounce", None, "").await?);
    };
    let text = announcement_text(&request.text)?;
    let until_ms = end_ms(request.duration_ms.unwrap_or(15 * MINUTE_MS))?;
    tx.add_announcement(&text, until_ms, false, actor).await?;
    Ok(tx.commit_audited(actor, "announce", None, &text).await?)
}

/// Players do not notice one server of a cluster draining, so that is announced only with a message.
pub(crate) async fn set_draining(
    store: &Store,
    actor: &Actor,
    Drain { server, message }: Drain,
    is_on: bool,
) -> Result<()> {
    if let Some(name) = &server
        && !store.live_servers().await?.values().any(|info| info.name == *name)
    {
        let why = format!("no server of a cluster is called {name:?}. A lone server needs no name");
        return Err(Failure::new(Code::NotFound, why));
    }
    let message = message.as_deref().or(server.is_none().then_some(DRAIN_MESSAGE));
    let mut tx = store.begin().await?;
    match (is_on, message) {
        (true, Some(text)) => {
            tx.end_drain_announcement().await?;
            tx.add_announcement(&announcement_text(text)?, now_ms() + DAY_MS, true, actor).await?
        }
        (true, None) => {}
        (false, _) => tx.end_drain_announcement().await?,
    }
    let detail = server.clone().unwrap_or_default();
    tx.add_notice(Notice::Drain { server, is_on }).await?;
    Ok(tx.commit_audited(actor, if is_on { "drain" } else { "undrain" }, None, &detail).await?)
}

pub(crate) async fn servers(store: &Store) -> Result<Vec<ServerHistory>> {
    let mut all = Vec::<ServerHistory>::new();
    for (name, sample) in store.samples().await? {
        let is_up = sample.at_ms + 3 * SAMPLE_EVERY_MS > now_ms();
        match all.last_mut().filter(|last| last.name == name) {
            Some(last) => {
                last.is_up = is_up;
                last.samples.push(sample);
            }
            None => all.push(ServerHistory { name, is_up, samples: vec![sample] }),
        }
    }
    Ok(all)
}

pub(crate) async fn retry_webhooks(store: &Store, actor: &Actor) -> Result<()> {
    let mut tx = store.begin().await?;
    tx.retry_webhooks().await?;
    Ok(tx.commit_audited(actor, "retry-webhooks", None, "").await?)
}
