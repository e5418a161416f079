//! Feeds one room its events, and carries out its effects.

use std::{
    collections::BTreeMap,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, OptionFuture},
};
use tokio::sync::mpsc;
use tracing::Instrument;
use turnpike_protocol::{Code, Failure, MatchId, socket::ServerMessage};

use super::{Input, sweeper::LOOK_AHEAD_MS};
use crate::{
    address::Address,
    app::App,
    clock::now_ms,
    metrics::{Counted, LATE_AFTER},
    outbox::{Outbox, Outgoing, encode},
    pool::{Bill, Receipt, Urgency},
    room::{Effect, Event, LinkId, LoadFailure, Loaded, Resolve, Room},
    store::{
        self,
        progress::{Next, Write, Written},
    },
};

/// How soon an idle match looks again at whether it may leave memory.
const RELEASE_RETRY_MS: u64 = 500;
/// The wall clock may jump, as when the machine sleeps, and timers do not follow it.
const NAP_MS_MAX: u64 = 30_000;
/// The wall clock is read in whole milliseconds.
const ALARM_SLACK: Duration = Duration::from_millis(1);
const THREAD_HELD_MAX: Duration = Duration::from_millis(1);
const HOPELESS_RETRY_MS: u64 = 60_000;

enum Post {
    Encoded(Outgoing),
    Plain(Box<ServerMessage>),
}

/// What is known of a turn between its resolution and its commit.
struct Closing {
    at: Instant,
    resolving: Receipt,
}

pub(super) async fn run(app: Arc<App>, id: MatchId, mut inbox: mpsc::Receiver<Input>) {
    let mut room = Room::new(app.hub.up_since_ms());
    let mut outboxes: BTreeMap<_, Outbox> = BTreeMap::new();
    let mut work: Option<BoxFuture<'_, (Event, Option<Closing>)>> = None;
    let mut loading = false;
    let _counted = Counted::in_gauge(&app.metrics.matches);
    let (mut turn, mut span) = (None, super::span(id, None));
    let mut closing = None;
    let mut stopping = pin!(app.stopping.cancelled());
    let (mut alarm, mut has_rung) = (pin!(tokio::time::sleep(Duration::MAX)), false);
    loop {
        if room.turn().is_some_and(|open| Some(open) != turn) {
            (turn, span) = (room.turn(), super::span(id, room.turn()));
        }
        let mut told = Vec::new();
        for effect in room.take_effects() {
            loading |= matches!(effect, Effect::Load);
            match effect {
                Effect::Send(link, outgoing) => told.push((link, Post::Encoded(outgoing))),
                Effect::Tell(link, message) => told.push((link, Post::Plain(message))),
                Effect::Refusal(code) => app.metrics.count_refusal(code),
                Effect::Ring(accounts) => app.bells.ring(accounts),
                Effect::Load => {
                    work = Some(load(&app, id).map(|loaded| (Event::Loaded(loaded), None)).boxed())
                }
                Effect::Write(write) => {
                    work =
                        Some(commit(&app, write, closing.take()).map(|event| (event, None)).boxed())
                }
                Effect::Resolve(job) => work = Some(resolve(&app, id, job).boxed()),
            }
        }

        deliver(&outboxes, told).await;

        let now = now_ms();
        let idle = room.is_idle(now + LOOK_AHEAD_MS);
        if idle && app.hub.release(id, &inbox) {
            return;
        }
        let nap_ms = room.wake_ms().map_or(NAP_MS_MAX, |wake_ms| wake_ms.saturating_sub(now));
        let nap_ms = nap_ms.min(if idle { RELEASE_RETRY_MS } else { NAP_MS_MAX });
        // Ringing early does no harm, and is cheaper than moving it after every event.
        let wake_at = tokio::time::Instant::now() + Duration::from_millis(nap_ms);
        if std::mem::take(&mut has_rung) || wake_at + ALARM_SLACK < alarm.deadline() {
            alarm.as_mut().reset(wake_at);
        }

        let event = tokio::select! {
            Some((event, closed)) = OptionFuture::from(work.as_mut()).instrument(span.clone()) => {
                (work, loading, closing) = (None, false, closed);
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
            () = &mut alarm => {
                has_rung = true;
                Event::Woken
            }
            // No turn may close once the sockets that could have sent orders are being shut.
            () = &mut stopping => return,
        };
        if let Event::Left(link) = &event {
            outboxes.remove(link);
        }
        span.in_scope(|| room.handle(event, now_ms()));
    }
}

/// With thousands of sockets, or very large turns, other matches get the thread in between.
async fn deliver(outboxes: &BTreeMap<LinkId, Outbox>, mut posts: Vec<(LinkId, Post)>) {
    posts.sort_by_key(|&(link, _)| link);
    let (mut posts, mut since) = (posts.into_iter().peekable(), Instant::now());
    while let Some((link, post)) = posts.next() {
        let Some(outbox) = outboxes.get(&link) else { continue };
        outbox.push(match post {
            Post::Encoded(outgoing) => outgoing,
            Post::Plain(message) => encode(*message, None),
        });
        if posts.peek().is_some_and(|&(next, _)| next == link) {
            continue;
        }
        outbox.flush();
        if since.elapsed() > THREAD_HELD_MAX {
            tokio::task::yield_now().await;
            since = Instant::now();
        }
    }
}

/// A match's time is its creator's.
fn bill(urgency: Urgency, id: MatchId, address: Option<Address>) -> Bill {
    Bill { urgency, address, actor: Some(id.0) }
}

async fn resolve(app: &App, id: MatchId, job: Resolve) -> (Event, Option<Closing>) {
    let urgency = if job.is_awaited() { Urgency::Turn } else { Urgency::Background };
    let (bill, now) = (bill(urgency, id, job.address), Instant::now());
    let at = now
        .checked_sub(Duration::from_millis(now_ms().saturating_sub(job.closed_ms)))
        .unwrap_or(now);
    let (resolved, resolving) = app.rules_pool.run_noted(bill, || job.run()).await;
    app.metrics.resolve_seconds.observe(resolving.took.as_secs_f64());
    (Event::Resolved(resolved), Some(Closing { at, resolving }))
}

async fn commit(app: &App, write: Write, closing: Option<Closing>) -> Event {
    let (start, is_a_turn, metrics) = (Instant::now(), write.played.is_some(), &app.metrics);
    let ending =
        if let Next::Over(outcome, _) = &write.next { Some(outcome.reason.clone()) } else { None };
    let written = app.store.write(write).await;
    metrics.commit_seconds.observe(start.elapsed().as_secs_f64());
    if written != Written::Stored {
        tracing::warn!(?written, "a write was not confirmed, so the match is loaded again");
        metrics.failed_writes.inc();
        return Event::Written(written);
    }
    if let Some(Closing { at, resolving }) = closing.filter(|_| is_a_turn) {
        let now = Instant::now();
        tracing::debug!("the turn is stored");
        metrics.turns.inc();
        metrics.late_turns.inc_by((now - at > LATE_AFTER).into());
        if resolving.bill.urgency == Urgency::Turn {
            app.strain.note(resolving, at, now);
        }
    }
    if let Some(reason) = ending {
        tracing::info!(reason, "the match is over");
    }
    Event::Written(written)
}

async fn load(app: &App, id: MatchId) -> Result<Box<Loaded>, LoadFailure> {
    let cause = match app.store.claim(id).await {
        Ok(Some(snapshot)) => match app.rules(&snapshot.row.settings.game) {
            Ok(rules) => {
                let bill = bill(Urgency::Turn, id, snapshot.row.address);
                match app.rules_pool.run(bill, move || Loaded::restore(rules, snapshot)).await {
                    Ok(loaded) => return Ok(Box::new(loaded)),
                    Err(fault) => fault.to_string(),
                }
            }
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
