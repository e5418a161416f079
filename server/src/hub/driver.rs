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
use turnpike_protocol::{Code, Failure, MatchId};

use super::{
    Input,
    delivery::{Post, deliver},
    sweeper::{HOPELESS_RETRY_MS, LOOK_AHEAD_MS},
};
use crate::{
    address::Address,
    allowance::{self, ROW_BYTES},
    app::App,
    clock::{StepDetector, now_ms},
    cluster::Term,
    metrics::{Counted, LATE_AFTER},
    pool::{Receipt, Urgency},
    room::{Effect, Event, LoadFailure, Loaded, Resolve, Room},
    store::{
        self,
        progress::{Claim, Next, Write, Written},
    },
};

/// How soon an idle match looks again at whether it may leave memory.
const RELEASE_RETRY_MS: u64 = 500;
/// The wall clock may jump, as when the machine sleeps, and timers do not follow it.
const NAP_MS_MAX: u64 = 30_000;
/// The wall clock is read in whole milliseconds.
const ALARM_SLACK: Duration = Duration::from_millis(1);

/// What is known of a turn between its resolution and its commit.
struct Closing {
    at: Instant,
    resolving: Receipt,
    /// Of its storage.
    payer: Option<Address>,
}

pub(super) async fn run(app: Arc<App>, id: MatchId, mut inbox: mpsc::Receiver<Input>) {
    let term = app.term();
    let may_run = app.cluster.is_none() || term.is_some();
    if !may_run || drive(&app, id, term.as_deref(), &mut inbox).await.is_none() {
        // Its sockets look for it again, as their tethers are dropped.
        app.hub.evict(id);
    }
}

/// `None` if the match is not this server's to run, or has to wait for a new day's storage allowance.
async fn drive(
    app: &App,
    id: MatchId,
    term: Option<&Term>,
    inbox: &mut mpsc::Receiver<Input>,
) -> Option<()> {
    let mut freezes = app.hub.count_freezes();
    let mut room = Room::new(app.hub.up_since_ms());
    let mut sinks = BTreeMap::new();
    let mut work: Option<BoxFuture<'_, (Option<Event>, Option<Closing>)>> = None;
    let mut loading = false;
    let _counted = Counted::in_gauge(&app.metrics.matches);
    let (mut turn, mut span) = (None, super::span(id, None));
    let (mut closing, mut clock) = (None, StepDetector::new());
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
                Effect::Answered(link, id) => told.push((link, Post::Answered(id))),
                Effect::Refusal(code) => app.metrics.count_refusal(code),
                Effect::Ring(accounts) => app.ring(&accounts),
                Effect::Load => {
                    work = Some(
                        load(app, id, term).map(|loaded| (loaded.map(Event::Loaded), None)).boxed(),
                    )
                }
                Effect::Write(write) => {
                    work = Some(
                        commit(app, write, closing.take()).map(|event| (Some(event), None)).boxed(),
                    )
                }
                // Each socket holds a sender.
                Effect::Resolve(job)
                    if inbox.sender_strong_count() == 1 && used_up(app, &job).is_some() =>
                {
                    app.store.postpone(id, allowance::renewal_ms()).await.ok();
                    return None;
                }
                Effect::Resolve(job) => work = Some(resolve(app, id, job).boxed()),
            }
        }

        deliver(&mut room, &sinks, term, told).await;

        let now = now_ms();
        let idle = room.is_idle(now + LOOK_AHEAD_MS);
        if idle && app.hub.release(id, inbox) {
            return Some(());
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
                event?
            }
            // During a load, input waits: what comes after a change must see that change.
            Some(input) = inbox.recv(), if !loading => match input {
                Input::Arrived(link, arrival, sink) => {
                    sinks.insert(link, sink);
                    Event::Arrived(link, *arrival)
                }
                Input::Query { link, turn, reply } => {
                    reply.send(room.query(link, turn)).ok();
                    continue;
                }
                Input::AfterLoad(reply) => {
                    reply.send(()).ok();
                    continue;
                }
                Input::Event(event) => event,
            },
            () = &mut alarm => {
                has_rung = true;
                Event::Woken
            }
            // No turn may close once the sockets that could have sent orders are being shut.
            () = &mut stopping => return None,
        };
        if term.is_some_and(|term| !term.is_held()) {
            return None;
        }
        if let Event::Left(link) | Event::Stranded(link) = &event {
            sinks.remove(link);
        }
        let (now, step_ms) = clock.read();
        step_ms.into_iter().for_each(|step_ms| room.handle(Event::ClockStepped(step_ms), now));
        if std::mem::replace(&mut freezes, app.hub.count_freezes()) != freezes {
            room.handle(Event::OutageEnded, now);
        }
        if room.is_paused() != app.hub.is_paused() {
            room.handle(Event::Paused(!room.is_paused()), now);
        }
        span.in_scope(|| room.handle(event, now));
    }
}

/// No storage allowance holds up a resignation.
fn used_up(app: &App, job: &Resolve) -> Option<tokio::time::Instant> {
    app.allowance
        .used_up(app.allowance.payer_among(&job.payers).filter(|_| !job.has_a_resignation())?)
}

async fn resolve(app: &App, id: MatchId, mut job: Resolve) -> (Option<Event>, Option<Closing>) {
    if let Some(next_turn_at) = used_up(app, &job) {
        tokio::time::sleep_until(next_turn_at).await;
        job.closed_ms = now_ms();
    }
    let urgency = if job.is_awaited() { Urgency::Turn } else { Urgency::Background };
    let bill = app.rules_pool.bill_for_match(urgency, id, &job.payers);
    let (payer, now) = (app.allowance.payer_among(&job.payers), Instant::now());
    let at = now
        .checked_sub(Duration::from_millis(now_ms().saturating_sub(job.closed_ms)))
        .unwrap_or(now);
    let (resolved, resolving) = app.rules_pool.run_noted(bill, || job.run()).await;
    app.metrics.resolve_seconds.observe(resolving.took.as_secs_f64());
    (Some(Event::Resolved(resolved)), Some(Closing { at, resolving, payer }))
}

async fn commit(app: &App, write: Write, closing: Option<Closing>) -> Event {
    let (start, is_a_turn, metrics) = (Instant::now(), write.played.is_some(), &app.metrics);
    let ending =
        if let Next::Over(outcome, _) = &write.next { Some(outcome.reason.clone()) } else { None };
    let bytes = write.played.as_ref().map_or(0, |(turn, _)| turn.size() + ROW_BYTES);
    let written = super::settling::write(app, write).await;
    metrics.commit_seconds.observe(start.elapsed().as_secs_f64());
    if written != Written::Stored {
        tracing::warn!(?written, "a write was not confirmed, so the match is loaded again");
        metrics.failed_writes.inc();
        return Event::Written(written);
    }
    if let Some(Closing { at, resolving, payer }) = closing.filter(|_| is_a_turn) {
        let now = Instant::now();
        tracing::debug!("the turn is stored");
        metrics.turns.inc();
        app.allowance.charge(payer, bytes);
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

/// `None` if the match is another server's.
async fn load(
    app: &App,
    id: MatchId,
    term: Option<&Term>,
) -> Option<Result<Box<Loaded>, LoadFailure>> {
    let cause = match app.store.claim(id, term.map(|term| term.id), &app.abilities).await {
        Ok(Claim::Refused) => return None,
        Ok(Claim::Granted(snapshot)) => match app.rules(&snapshot.row.settings.game) {
            Ok(rules) => {
                snapshot.takeover.inspect(|&how| app.metrics.cluster.count_takeover(how));
                let bill = app.rules_pool.bill_for_match(
                    Urgency::Turn,
                    id,
                    &snapshot.row.payers(|_| true),
                );
                match app.rules_pool.run(bill, move || Loaded::restore(rules, *snapshot)).await {
                    Ok(loaded) => return Some(Ok(Box::new(loaded))),
                    Err(fault) => fault.to_string(),
                }
            }
            Err(unknown) => unknown.message,
        },
        Ok(Claim::NoSuchMatch) => "it is not in the database".into(),
        Err(store::Error::Unreadable(cause)) => cause,
        Err(error) => {
            tracing::warn!("cannot load the match yet: {error}");
            return Some(Err(LoadFailure::Unavailable));
        }
    };
    tracing::error!("cannot run the match: {cause}");
    app.store.postpone(id, now_ms() + HOPELESS_RETRY_MS).await.ok();
    let failure =
        Failure::new(Code::Internal, "This server cannot run the match. Its log says why.");
    Some(Err(LoadFailure::Hopeless(failure)))
}
