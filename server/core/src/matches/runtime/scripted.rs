//! Handles the events of a script's room on the rules pool. Even a script's `check` may loop, and must
//! not stop the thread that serves the sockets.

use std::{
    collections::VecDeque,
    pin::pin,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use turnpike_protocol::MatchId;

use super::{Command, Runtime, work::WorkDone};
use crate::{
    admission::Urgency,
    model::Address,
    room::{Event, Room},
    store,
};

/// Input that has come together is handled in one job, up to so much of it and for so long.
pub(super) const BATCH_MAX: usize = 16;
const BATCH_TIME_MAX: Duration = Duration::from_millis(2);

/// Calls `first`, and then handles the input at the front of `taken`. `None` if the room is lost.
pub(super) async fn handle(
    runtime: &Runtime,
    id: MatchId,
    addresses: Vec<Address>,
    (mut room, mut taken): (Room, VecDeque<Command>),
    first: impl FnOnce(&mut Room) + Send + 'static,
    now_ms: u64,
) -> Option<(Room, VecDeque<Command>)> {
    let pool = &runtime.admission.rules_pool;
    let handling =
        pool.run_script(pool.owner_for_match(Urgency::Turn, id, &addresses), move || {
            let (start, is_input) = (Instant::now(), |next: &mut Command| {
                matches!(next, Command::Event(Event::Input(..)))
            });
            first(&mut room);
            while room.turn().is_some()
                && start.elapsed() < BATCH_TIME_MAX
                && let Some(Command::Event(input)) = taken.pop_front_if(is_input)
            {
                room.handle(input, now_ms);
            }
            (room, taken)
        });
    match handling.await {
        Ok((handled, _)) => Some(handled),
        // Its clients would send the same again, and each time take another thread.
        Err(stuck) => {
            tracing::error!("the match is stopped: {stuck}");
            stop(runtime, id).await.ok();
            None
        }
    }
}

async fn stop(runtime: &Runtime, id: MatchId) -> store::Result<()> {
    let mut tx = runtime.store.begin().await?;
    tx.stop_match(id).await?;
    tx.commit().await
}

/// Keeps the room's work going meanwhile, as it may hold locks that other matches need.
pub(super) async fn beside<T>(
    work: &mut Option<BoxFuture<'_, WorkDone>>,
    handling: impl Future<Output = T>,
) -> T {
    let Some(work) = work else { return handling.await };
    let mut handling = pin!(handling);
    tokio::select! {
        handled = &mut handling => handled,
        done = &mut *work => {
            *work = std::future::ready(done).boxed();
            handling.await
        }
    }
}
