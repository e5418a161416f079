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
    Command, LOOK_AHEAD_MS, Runtime, UNRUNNABLE_RETRY_MS, ending,
    fan_out::{Output, fan_out},
    lease::Lease,
    match_span,
};
use crate::{
    admission::{
        Admission, JobStats, Urgency,
        storage::{ROW_BYTES, renewal_ms},
    },
    model::{Address, Claim, Next, Takeover, Write, WriteResult},
    room::{
        Effect, Event, LoadFailure, Room,
        jobs::{Loaded, Resolve},
    },
    store,
    support::{GaugeGuard, clock::StepDetector, lock, metrics::LATE_AFTER, now_ms},
};

/// How soon an idle match looks again at whether it may leave memory.
const RELEASE_RETRY_MS: u64 = 500;
/// The wall clock may jump, as when the machine sleeps, and timers do not follow it.
const SLEEP_MS_MAX: u64 = 30_000;
/// The wall clock is read in whole milliseconds.
const TIMER_SLACK: Duration = Duration::from_millis(1);

/// A bounded turn is played on the match's own task while its recent turns took less than this.
const QUICK_TURN_MAX: Duration = Duration::from_micros(300);

/// What is known of a turn between its resolution and its commit.
struct Closing {
    at: Instant,
    resolving: JobStats,
    /// The address that the turn's storage is charged to.
    charged_to: Option<Address>,
}

type WorkDone = (Option<Event>, Option<Closing>);
type LoadResult = Result<Box<Loaded>, LoadFailure>;

pub(super) async fn run(runtime: Arc<Runtime>, id: MatchId, mut mailbox: mpsc::Receiver<Command>) {
    let lease = lock(&runtime.lease).clone().filter(|lease| lease.is_held());
    let released = match &lease {
        Some(lease) => drive(&runtime, id, lease, &mut mailbox).await,
        None => None,
    };
    if released.is_none() {
        // Dropping the mailbox and the sinks tells its sockets that the match has gone.
        lock(&runtime.mailboxes).remove(&id);
    }
}

/// `None` if the match is not this server's to run, or has to wait for a new day's storage allowance.
async fn drive(
    runtime: &Runtime,
    id: MatchId,
    lease: &Lease,
    mailbox: &mut mpsc::Receiver<Command>,
) -> Option<()> {
    let mut freezes = runtime.count_freezes();
    let mut room = Room::new(runtime.games.clone(), runtime.up_since_ms());
    let mut sinks = BTreeMap::new();
    let mut work: Option<BoxFuture<'_, WorkDone>> = None;
    let mut loading = false;
    let _counted = GaugeGuard::in_gauge(&runtime.metrics.matches);
    let (mut turn, mut span) = (None, match_span(id, None));
    let (mut closing, mut clock) = (None, StepDetector::new());
    // A moving average, which is unknown until a turn has been played.
    let mut turn_time: Option<Duration> = None;
    let mut stopping = pin!(runtime.shutdown.token.cancelled());
    let (mut timer, mut has_fired) = (pin!(tokio::time::sleep(Duration::MAX)), false);
    loop {
        if room.turn().is_some_and(|open| Some(open) != turn) {
            (turn, span) = (room.turn(), match_span(id, room.turn()));
        }
        let mut outputs = Vec::new();
        for effect in room.take_effects() {
            loading |= matches!(effect, Effect::Load);
            match effect {
                Effect::Send(to, outgoing) => outputs.push((to, Output::Encoded(outgoing))),
                Effect::SendUnencoded(to, body) => outputs.push((to, Output::Unencoded(body))),
                Effect::Answered(to, request) => outputs.push((to, Output::Answered(request))),
                Effect::Refusal(code) => runtime.metrics.count_refusal(code),
                Effect::Notify(accounts) => runtime.players.notifier.notify(&accounts),
                Effect::Load => {
                    let loaded = load(runtime, id, lease).map(|loaded| loaded.map(Event::Loaded));
                    work = Some(loaded.map(|event| (event, None)).boxed());
                }
                Effect::Write(write) => {
                    let written = commit(runtime, write, closing.take());
                    work = Some(written.map(|event| (Some(event), None)).boxed());
                }
                // Each socket holds a sender, so a count of 1 means that nobody is connected.
                Effect::Resolve(job)
                    if mailbox.sender_strong_count() == 1 && used_up(runtime, &job).is_some() =>
                {
                    runtime.store.postpone(id, renewal_ms()).await.ok();
                    return None;
                }
                Effect::Resolve(job) => {
                    let is_quick =
                        job.is_bounded() && turn_time.is_some_and(|time| time < QUICK_TURN_MAX);
                    work = Some(resolve(runtime, id, job, is_quick).boxed());
                }
            }
        }

        fan_out(&mut room, &sinks, lease, outputs).await;

        let now = now_ms();
        let idle = room.is_idle(now + LOOK_AHEAD_MS);
        if idle && runtime.release(id, mailbox) {
            return Some(());
        }
        let sleep_ms = room.wake_ms().map_or(SLEEP_MS_MAX, |wake_ms| wake_ms.saturating_sub(now));
        let sleep_ms = sleep_ms.min(if idle { RELEASE_RETRY_MS } else { SLEEP_MS_MAX });
        // Firing early does no harm, and is cheaper than moving it after every event.
        let wake_at = tokio::time::Instant::now() + Duration::from_millis(sleep_ms);
        if std::mem::take(&mut has_fired) || wake_at + TIMER_SLACK < timer.deadline() {
            timer.as_mut().reset(wake_at);
        }

        let event = tokio::select! {
            Some((event, closed)) = OptionFuture::from(work.as_mut()).instrument(span.clone()) => {
                (work, loading, closing) = (None, false, closed);
                if let Some(Closing { resolving: JobStats { took, .. }, .. }) = closing {
                    turn_time = Some((3 * turn_time.unwrap_or(took) + took) / 4);
                }
                event?
            }
            // During a load, input waits: what comes after a change must see that change.
            Some(command) = mailbox.recv(), if !loading => match command {
                Command::Subscribe(subscriber, hello, sink) => {
                    sinks.insert(subscriber, sink);
                    Event::Subscribed(subscriber, *hello)
                }
                Command::Query { subscriber, turn, reply } => {
                    reply.send(room.query(subscriber, turn)).ok();
                    continue;
                }
                Command::AfterLoad(reply) => {
                    reply.send(()).ok();
                    continue;
                }
                Command::Event(event) => event,
            },
            () = &mut timer => {
                has_fired = true;
                Event::Woken
            }
            // No turn may close during shutdown, as players can no longer send orders.
            () = &mut stopping => return None,
        };
        if !lease.is_held() {
            return None;
        }
        if let Event::Left(subscriber) | Event::ConnectionLost(subscriber) = &event {
            sinks.remove(subscriber);
        }
        let (now, step_ms) = clock.read();
        step_ms.into_iter().for_each(|step_ms| room.handle(Event::ClockStepped(step_ms), now));
        if std::mem::replace(&mut freezes, runtime.count_freezes()) != freezes {
            room.handle(Event::OutageEnded, now);
        }
        if room.is_paused() != runtime.is_paused() {
            room.handle(Event::Paused(!room.is_paused()), now);
        }
        span.in_scope(|| room.handle(event, now));
    }
}

/// When a turn over its storage allowance may be played. A resignation is never delayed.
fn used_up(runtime: &Runtime, job: &Resolve) -> Option<tokio::time::Instant> {
    let storage = &runtime.admission.storage;
    storage.used_up(storage.who_to_charge(&job.addresses).filter(|_| !job.has_a_resignation())?)
}

async fn resolve(runtime: &Runtime, id: MatchId, mut job: Resolve, is_quick: bool) -> WorkDone {
    if let Some(next_turn_at) = used_up(runtime, &job) {
        tokio::time::sleep_until(next_turn_at).await;
        job.closed_ms = now_ms();
    }
    let urgency = if job.is_awaited() { Urgency::Turn } else { Urgency::Background };
    let Admission { rules_pool, storage, .. } = &*runtime.admission;
    let owner = rules_pool.owner_for_match(urgency, id, &job.addresses);
    let (charged_to, now) = (storage.who_to_charge(&job.addresses), Instant::now());
    let since_closing = Duration::from_millis(now_ms().saturating_sub(job.closed_ms));
    let at = now.checked_sub(since_closing).unwrap_or(now);
    let (resolved, resolving) = rules_pool.run_with_stats(owner, is_quick, || job.run()).await;
    runtime.metrics.resolve_seconds.observe(resolving.took.as_secs_f64());
    (Some(Event::Resolved(resolved)), Some(Closing { at, resolving, charged_to }))
}

async fn commit(runtime: &Runtime, write: Write, closing: Option<Closing>) -> Event {
    let (start, is_a_turn, metrics) = (Instant::now(), write.played.is_some(), &runtime.metrics);
    let ending =
        if let Next::Over(outcome, _) = &write.next { Some(outcome.reason.clone()) } else { None };
    let bytes = write.played.as_ref().map_or(0, |(turn, _)| turn.bytes.len() + ROW_BYTES);
    let written = match &write.next {
        Next::Over(_, Some(finish)) => ending::write(runtime, &write, finish).await,
        _ => runtime.store.write(write).await,
    };
    metrics.commit_seconds.observe(start.elapsed().as_secs_f64());
    if written != WriteResult::Stored {
        tracing::warn!(?written, "a write was not confirmed, so the match is loaded again");
        metrics.failed_writes.inc();
        return Event::Written(written);
    }
    if let Some(Closing { at, resolving, charged_to }) = closing.filter(|_| is_a_turn) {
        let now = Instant::now();
        tracing::debug!("the turn is stored");
        metrics.turns.inc();
        runtime.admission.storage.charge(charged_to, bytes);
        metrics.late_turns.inc_by((now - at > LATE_AFTER).into());
        if resolving.owner.urgency == Urgency::Turn {
            runtime.admission.overload.record(resolving, at, now);
        }
    }
    if let Some(reason) = ending {
        tracing::info!(reason, "the match is over");
    }
    Event::Written(written)
}

/// `None` if the match is another server's.
async fn load(runtime: &Runtime, id: MatchId, lease: &Lease) -> Option<LoadResult> {
    let cause = match runtime.store.claim(id, lease.server, &runtime.games.capabilities).await {
        Ok(Claim::Refused) => return None,
        Ok(Claim::Granted(snapshot)) => match runtime.games.rules(&snapshot.row.settings.game) {
            Ok(rules) => {
                snapshot.takeover.inspect(|how| match how {
                    Takeover::HandedOver => _ = runtime.metrics.hand_overs.inc(),
                    Takeover::Expired => _ = runtime.metrics.takeovers.inc(),
                });
                let pool = &runtime.admission.rules_pool;
                let addresses = snapshot.row.owner_addresses(|_| true);
                let owner = pool.owner_for_match(Urgency::Turn, id, &addresses);
                match pool.run(owner, move || Loaded::restore(rules, *snapshot)).await {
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
    runtime.store.postpone(id, now_ms() + UNRUNNABLE_RETRY_MS).await.ok();
    let why = "This server cannot run the match. Its log says why.";
    Some(Err(LoadFailure::Unrunnable(Failure::new(Code::Internal, why))))
}
