//! Feeds one room its events, and carries out its effects.

use std::{
    collections::{BTreeMap, VecDeque},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, OptionFuture},
};
use tokio::sync::mpsc;
use tracing::Instrument;
use turnpike_protocol::MatchId;

use super::{
    Command, LOOK_AHEAD_MS, Runtime,
    fan_out::{Output, fan_out},
    lease::Lease,
    match_span, scripted,
    work::{Closing, WorkDone, commit, load, resolve, used_up},
};
use crate::{
    admission::{JobStats, storage::renewal_ms},
    room::{Effect, Event, Room},
    support::{GaugeGuard, clock::StepDetector, lock, now_ms},
};

/// How soon an idle match looks again at whether it may leave memory.
const RELEASE_RETRY_MS: u64 = 500;
/// The wall clock may jump, as when the machine sleeps, and timers do not follow it.
const SLEEP_MS_MAX: u64 = 30_000;
/// The wall clock is read in whole milliseconds.
const TIMER_SLACK: Duration = Duration::from_millis(1);

/// A bounded turn is played on the match's own task while its recent turns took less than this.
const QUICK_TURN_MAX: Duration = Duration::from_micros(300);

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
    // Commands that have left the mailbox, and come before those in it.
    let mut taken = VecDeque::new();
    let _counted = GaugeGuard::in_gauge(&runtime.metrics.matches);
    // Once the match has loaded, the turn that the span names.
    let (mut spanned, mut span) = (None, match_span(id, None, None));
    let (mut closing, mut clock) = (None, StepDetector::new());
    // A moving average, which is unknown until a turn has been played.
    let mut turn_time: Option<Duration> = None;
    let mut stopping = pin!(runtime.shutdown.token.cancelled());
    let (mut timer, mut has_fired) = (pin!(tokio::time::sleep(Duration::MAX)), false);
    loop {
        let turn = room.turn().or(spanned.flatten());
        if let Some(code) = room.code().filter(|_| spanned != Some(turn)) {
            (spanned, span) = (Some(turn), match_span(id, Some(code), turn));
        }
        let effects = room.take_effects();
        let mut outputs = Vec::with_capacity(effects.len());
        for effect in effects {
            loading |= matches!(effect, Effect::Load);
            match effect {
                Effect::Send(to, outgoing) => outputs.push((to, Output::Encoded(outgoing))),
                Effect::SendUnencoded(to, body) => outputs.push((to, Output::Unencoded(body))),
                Effect::Answered(to, request) => outputs.push((to, Output::Answered(request))),
                Effect::Refusal(code) => runtime.metrics.count_refusal(code),
                Effect::Notify(accounts) => runtime.players.notifier.notify(id, &accounts),
                Effect::Load => {
                    let loaded = load(runtime, id, lease).map(|loaded| loaded.map(Event::Loaded));
                    work = Some(loaded.map(|event| (event, None)).instrument(span.clone()).boxed());
                }
                Effect::Write(write) => {
                    let written = commit(runtime, *write, closing.take());
                    work = Some(
                        written.map(|event| (Some(event), None)).instrument(span.clone()).boxed(),
                    );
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
                    work =
                        Some(resolve(runtime, id, job, is_quick).instrument(span.clone()).boxed());
                }
            }
        }

        if !outputs.is_empty() {
            fan_out(&mut room, &sinks, lease, outputs).await;
        }

        // Orders often come together. Those that close the turn then never set the timer.
        let has_only_commands = work.is_none() && !mailbox.is_empty() && !timer.is_elapsed();
        let is_stopping = runtime.shutdown.token.is_cancelled();
        let command = if let Some(command) = taken.pop_front_if(|_| !loading && !is_stopping) {
            command
        } else if has_only_commands && !is_stopping {
            mailbox.recv().await?
        } else {
            let now = now_ms();
            let idle = room.is_idle(now + LOOK_AHEAD_MS);
            if idle && taken.is_empty() && runtime.release(id, mailbox) {
                return Some(());
            }
            let sleep_ms =
                room.wake_ms().map_or(SLEEP_MS_MAX, |wake_ms| wake_ms.saturating_sub(now));
            let sleep_ms = sleep_ms.min(if idle { RELEASE_RETRY_MS } else { SLEEP_MS_MAX });
            // Firing early does no harm, and is cheaper than moving it after every event.
            let wake_at = tokio::time::Instant::now() + Duration::from_millis(sleep_ms);
            if std::mem::take(&mut has_fired) || wake_at + TIMER_SLACK < timer.deadline() {
                timer.as_mut().reset(wake_at);
            }
            tokio::select! {
                Some((event, closed)) = OptionFuture::from(work.as_mut()) => {
                    (work, loading, closing) = (None, false, closed);
                    if let Some(Closing { resolving: JobStats { took, .. }, .. }) = closing {
                        turn_time = Some((3 * turn_time.unwrap_or(took) + took) / 4);
                    }
                    Command::Event(event?)
                }
                // During a load, input waits: what comes after a change must see that change.
                Some(command) = mailbox.recv(), if !loading => command,
                () = &mut timer => {
                    has_fired = true;
                    Command::Event(Event::Woken)
                }
                // No turn may close during shutdown, as players can no longer send orders.
                () = &mut stopping => return None,
            }
        };
        let event = match command {
            Command::Subscribe(subscriber, hello, sink) => {
                sinks.insert(subscriber, sink);
                Event::Subscribed(subscriber, *hello)
            }
            Command::Query { subscriber, turn, reply } => {
                reply.send((room.query(subscriber, turn), span.clone())).ok();
                continue;
            }
            Command::AfterLoad(reply) => {
                reply.send(()).ok();
                continue;
            }
            Command::Event(event) => event,
        };
        if !lease.is_held() {
            return None;
        }
        if let Event::Left(subscriber) | Event::ConnectionLost(subscriber) = &event {
            sinks.remove(subscriber);
        }
        let (now, step_ms) = clock.read();
        let has_frozen = std::mem::replace(&mut freezes, runtime.count_freezes()) != freezes;
        let outage_from_ms =
            has_frozen.then(|| runtime.downtime().map_or(now, |downtime| downtime.from_ms));
        let addresses = room.row_if_scripted(&event).map(|row| row.owner_addresses(|_| true));
        let is_paused = runtime.is_paused();
        let handle = move |room: &mut Room| {
            step_ms.into_iter().for_each(|step_ms| room.handle(Event::ClockStepped(step_ms), now));
            outage_from_ms
                .into_iter()
                .for_each(|from_ms| room.handle(Event::OutageEnded { from_ms }, now));
            if room.is_paused() != is_paused {
                room.handle(Event::Paused(is_paused), now);
            }
            room.handle(event, now);
        };
        match addresses {
            None => span.in_scope(|| handle(&mut room)),
            Some(addresses) => {
                // Only while no work is in flight, or a stream of input would keep its result waiting.
                if taken.is_empty() && work.is_none() {
                    taken.extend(
                        std::iter::from_fn(|| mailbox.try_recv().ok()).take(scripted::BATCH_MAX),
                    );
                }
                let handling = scripted::handle(runtime, id, addresses, (room, taken), handle, now);
                (room, taken) =
                    Box::pin(scripted::beside(&mut work, handling).instrument(span.clone()))
                        .await?;
            }
        }
    }
}
