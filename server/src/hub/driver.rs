//! Feeds one room its events, and carries out its effects.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use tokio::sync::mpsc;
use turnpike_protocol::{Code, Failure, MatchId};

use super::{Input, sweeper::LOOK_AHEAD_MS};
use crate::{
    app::App,
    clock::now_ms,
    room::{Effect, Event, LoadFailure, Loaded, Room},
    store,
};

/// How soon an idle match looks again at whether it may leave memory.
const RELEASE_RETRY_MS: u64 = 500;
/// The wall clock may jump, as when the machine sleeps, and timers do not follow it.
const NAP_MS_MAX: u64 = 30_000;
const HOPELESS_RETRY_MS: u64 = 60_000;

pub(super) async fn run(app: Arc<App>, id: MatchId, mut inbox: mpsc::Receiver<Input>) {
    let mut room = Room::new(app.hub.up_since_ms());
    let mut outboxes: BTreeMap<_, crate::outbox::Outbox> = BTreeMap::new();
    let mut work: Option<BoxFuture<'_, Event>> = None;
    let mut loading = false;
    loop {
        for effect in room.take_effects() {
            loading |= matches!(effect, Effect::Load);
            match effect {
                Effect::Send(link, outgoing) => {
                    outboxes.get(&link).inspect(|outbox| outbox.push(outgoing));
                }
                Effect::Load => work = Some(load(&app, id).map(Event::Loaded).boxed()),
                Effect::Write(write) => {
                    work = Some(app.store.write(write).map(Event::Written).boxed())
                }
                Effect::Resolve(job) => {
                    work = Some(app.rules_pool.run(|| job.run()).map(Event::Resolved).boxed());
                }
            }
        }

        let now = now_ms();
        let idle = room.is_idle(now + LOOK_AHEAD_MS);
        if idle && app.hub.release(id, &inbox) {
            return;
        }
        let nap_ms = room.wake_ms().map_or(NAP_MS_MAX, |wake_ms| wake_ms.saturating_sub(now));
        let nap_ms = nap_ms.min(if idle { RELEASE_RETRY_MS } else { NAP_MS_MAX });

        let event = tokio::select! {
            Some(event) = futures_util::future::OptionFuture::from(work.as_mut()) => {
                (work, loading) = (None, false);
                event
            }
            // During a load, input waits: what comes after a change must see that change.
            Some(input) = inbox.recv(), if !loading => match input {
                Input::Arrived(link, arrival, outbox) => {
                    outboxes.insert(link, outbox);
                    Event::Arrived(link, arrival)
                }
                Input::Query { link, turn, reply } => {
                    reply.send(room.query(link, turn)).ok();
                    continue;
                }
                Input::Event(event) => event,
            },
            () = tokio::time::sleep(Duration::from_millis(nap_ms)) => Event::Woken,
            // No turn may close once the sockets that could have sent orders are being shut.
            () = app.stopping.cancelled() => return,
        };
        if let Event::Left(link) = &event {
            outboxes.remove(link);
        }
        room.handle(event, now_ms());
    }
}

async fn load(app: &App, id: MatchId) -> Result<Box<Loaded>, LoadFailure> {
    let cause = match app.store.claim(id).await {
        Ok(Some(snapshot)) => match app.rules(&snapshot.row.settings.game) {
            Ok(rules) => match app.rules_pool.run(move || Loaded::restore(rules, snapshot)).await {
                Ok(loaded) => return Ok(Box::new(loaded)),
                Err(fault) => fault.to_string(),
            },
            Err(unknown) => unknown.message,
        },
        Ok(None) => "it is not in the database".into(),
        Err(store::Error::Unreadable(cause)) => cause,
        Err(error) => {
            tracing::warn!("cannot load the match yet: {error}");
            return Err(LoadFailure::Unavailable);
        }
    };
    tracing::error!("cannot run the match: {cause}");
    app.store.postpone(id, now_ms() + HOPELESS_RETRY_MS).await.ok();
    let failure =
        Failure::new(Code::Internal, "This server cannot run the match. Its log says why.");
    Err(LoadFailure::Hopeless(failure))
}
