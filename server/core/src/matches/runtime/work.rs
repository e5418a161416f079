//! Carries out a room's slow effects: loading the match, playing a turn, and storing it.

use std::time::{Duration, Instant};

use turnpike_engine::host::Fault;
use turnpike_protocol::{Code, Failure, MatchId, Outcome};

use super::{Runtime, UNRUNNABLE_RETRY_MS, ending, lease::Lease};
use crate::{
    admission::{Admission, JobStats, Urgency, storage::ROW_BYTES},
    matches::rules,
    model::{Address, Claim, Next, Snapshot, Takeover, Write, WriteResult},
    room::{
        Event, LoadFailure,
        jobs::{Loaded, Resolve},
    },
    store,
    support::{metrics::LATE_AFTER, now_ms},
};

/// What is known of a turn between its resolution and its commit.
pub(super) struct Closing {
    at: Instant,
    pub(super) resolving: JobStats,
    /// The address that the turn's storage is charged to.
    charged_to: Option<Address>,
}

pub(super) type WorkDone = (Option<Event>, Option<Closing>);
type LoadResult = Result<Box<Loaded>, LoadFailure>;

/// When a turn over its storage allowance may be played. A resignation is never delayed.
pub(super) fn used_up(runtime: &Runtime, job: &Resolve) -> Option<tokio::time::Instant> {
    let storage = &runtime.admission.storage;
    storage.used_up(storage.who_to_charge(&job.addresses).filter(|_| !job.has_a_resignation())?)
}

pub(super) async fn resolve(
    runtime: &Runtime,
    id: MatchId,
    mut job: Resolve,
    is_quick: bool,
) -> WorkDone {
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
    let done = match job.is_scripted() {
        true => rules_pool.run_script(owner, || job.run()).await,
        false => Ok(rules_pool.run_with_stats(owner, is_quick, || job.run()).await),
    };
    let (resolved, resolving) = match done {
        Ok(done) => done,
        Err(stuck) => return (Some(Event::Resolved(Err(Fault::new(stuck.to_string())))), None),
    };
    runtime.metrics.resolve_seconds.observe(resolving.took.as_secs_f64());
    (Some(Event::Resolved(resolved)), Some(Closing { at, resolving, charged_to }))
}

pub(super) async fn commit(runtime: &Runtime, write: Write, closing: Option<Closing>) -> Event {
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
        metrics.errors.inc();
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
        metrics.errors.inc_by((reason == Outcome::FAULT).into());
        tracing::info!(reason, "the match is over");
    }
    Event::Written(written)
}

/// `None` if the match is another server's.
pub(super) async fn load(runtime: &Runtime, id: MatchId, lease: &Lease) -> Option<LoadResult> {
    let claimed = runtime.store.claim(id, lease.server, &runtime.games.served().capabilities).await;
    let mut code = None;
    let restored = match claimed {
        Ok(Claim::Refused) => return None,
        Ok(Claim::Granted(snapshot)) => {
            code = Some(snapshot.row.code.clone());
            restore(runtime, *snapshot).await
        }
        Ok(Claim::NoSuchMatch) => Err(store::Error::Unreadable("it is not in the database".into())),
        Err(error) => Err(error),
    };
    let cause = match restored {
        Ok(loaded) => return Some(Ok(Box::new(loaded))),
        Err(store::Error::Unreadable(cause)) => cause,
        Err(error) => {
            tracing::warn!(code, "cannot load the match yet: {error}");
            return Some(Err(LoadFailure::Unavailable));
        }
    };
    tracing::error!(code, "cannot run the match: {cause}");
    runtime.store.postpone(id, now_ms() + UNRUNNABLE_RETRY_MS).await.ok();
    let why = "This server cannot run the match. Its log says why.";
    Some(Err(LoadFailure::Unrunnable(Failure::new(Code::Internal, why))))
}

async fn restore(runtime: &Runtime, snapshot: Snapshot) -> store::Result<Loaded> {
    let rules = rules::of_match(&runtime.store, &runtime.games, &snapshot.row).await?;
    snapshot.takeover.inspect(|how| match how {
        Takeover::HandedOver => _ = runtime.metrics.hand_overs.inc(),
        Takeover::Expired => _ = runtime.metrics.takeovers.inc(),
    });
    let (pool, addresses) = (&runtime.admission.rules_pool, snapshot.row.owner_addresses(|_| true));
    let owner = pool.owner_for_match(Urgency::Turn, snapshot.row.id, &addresses);
    let restored = pool.run(owner, move || Loaded::restore(rules, snapshot)).await;
    let loaded = restored.map_err(|fault| store::Error::Unreadable(fault.to_string()))?;
    Ok(Loaded { downtime: runtime.downtime(), ..loaded })
}
