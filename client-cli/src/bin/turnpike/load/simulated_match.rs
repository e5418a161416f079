//! One match of a load run, and the times of its turns.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::Context;
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use tokio::time::Instant;
use turnpike::protocol::{
    Code, Json, Seat,
    http::{Join, NewMatch},
};
use turnpike_road_types::{self as road, Mode, Point};

use super::{Run, simulated_client::SimulatedClient, skimming_socket::SkimmingSocket};

/// The deadline is this much later than the slowest player's orders, so that those orders close
/// each turn: the time at which they were sent is known exactly.
const DEADLINE_SLACK: Duration = Duration::from_secs(1);
/// The slack per seat, if that comes to more, as this one process parses every seat's view.
const SLACK_FOR_A_SEAT: Duration = Duration::from_millis(20);
/// Road's own limits.
const LAPS_MAX: u32 = 100;
const TURNS_MAX: u32 = 10_000;

pub(super) fn deadline(plan: &super::Plan) -> Duration {
    plan.turn + DEADLINE_SLACK.max(SLACK_FOR_A_SEAT * plan.seats.into())
}

/// Plays one match after another, until the run is over or the server refuses one.
pub(super) async fn keep_playing(run: &Run, index: u32) -> anyhow::Result<()> {
    let mut is_first = true;
    while !*run.is_over.borrow() {
        let code = |error: &anyhow::Error| error.downcast_ref().and_then(turnpike::Error::code);
        let sockets = match seat_everyone(run, index).await {
            Err(error) if code(&error) == Some(Code::Busy) => {
                let mut counts = run.metrics.counts();
                counts.started -= u32::from(!is_first);
                counts.refused += 1;
                return Ok(());
            }
            Err(error) if code(&error) == Some(Code::RateLimited) => {
                return Err(error).context("Start the server with --rate-limits off");
            }
            sockets => sockets?,
        };
        run.metrics.counts().started += u32::from(std::mem::take(&mut is_first));
        let shared = SimulatedMatch {
            run,
            line: OnceLock::new(),
            turns: Mutex::default(),
            last_closed_at: Mutex::default(),
        };
        let following = sockets
            .into_iter()
            .map(|(seat, socket)| SimulatedClient::new(&shared, seat, socket).follow());
        following.collect::<FuturesUnordered<_>>().try_collect::<()>().await?;
    }
    Ok(())
}

async fn seat_everyone(
    run: &Run,
    index: u32,
) -> anyhow::Result<Vec<(Option<Seat>, SkimmingSocket)>> {
    let (_permit, Run { plan, client, .. }) = (run.starting.acquire().await, run);
    let guest =
        async || Ok::<_, turnpike::Error>(client.with_token(Some(client.guest(None).await?.token)));
    let request = NewMatch::builder()
        .game("road")
        .seats(plan.seats.into())
        .turn_ms(deadline(plan).as_millis() as u64)
        .options(Json::of(&road::Options {
            mode: Some(if plan.flats { Mode::Practice } else { Mode::Race }),
            laps: Some(LAPS_MAX),
            max_turns: Some(TURNS_MAX),
            ..Default::default()
        }))
        .seed(format!("load {index}"))
        .private(true);
    let mut last = guest().await?;
    let id = last.create(&request.build()).await?.id;

    let mut seated = Vec::new();
    for _ in 1..plan.seats {
        seated.push((Some(last.join(id, &Join::default()).await?), last));
        last = guest().await?;
    }
    // The last seat starts the clock, so everyone else is connected first.
    let mut sockets = Vec::new();
    let spectators = (0..plan.spectators).map(|_| (None, client.clone()));
    for (seat, client) in seated.into_iter().chain(spectators) {
        let mut socket = SkimmingSocket::open(client, id, 0).await?;
        socket.next().await?.context("The server has closed a new socket")?;
        sockets.push((seat, socket));
    }
    let seat = last.join(id, &Join::default()).await?;
    sockets.push((Some(seat), SkimmingSocket::open(last, id, 0).await?));
    Ok(sockets)
}

pub(super) struct SimulatedMatch<'a> {
    pub(super) run: &'a Run,
    pub(super) line: OnceLock<Vec<Point>>,
    turns: Mutex<BTreeMap<u32, Turn>>,
    last_closed_at: Mutex<Option<Instant>>,
}

/// A turn that has not yet reached everyone.
#[derive(Default)]
struct Turn {
    orders_sent: u16,
    orders_accepted: u16,
    closed_at: Option<Instant>,
    receipts: u32,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SimulatedMatch<'_> {
    fn turn<T>(&self, number: u32, change: impl FnOnce(&mut Turn) -> T) -> T {
        let mut turns = lock(&self.turns);
        let changed = change(turns.entry(number).or_default());
        turns.retain(|_, turn| turn.receipts < self.run.plan.sockets_per_match());
        changed
    }

    fn close(&self, turn: &mut Turn) -> Instant {
        *turn.closed_at.get_or_insert_with(|| {
            *lock(&self.last_closed_at).insert(self.run.metrics.record_turn_closed())
        })
    }

    /// Counts one seat's orders, and returns whether they were the last, which close the turn.
    pub(super) fn record_orders(&self, number: u32) -> bool {
        self.turn(number, |turn| {
            turn.orders_sent += 1;
            (turn.orders_sent == self.run.plan.seats).then(|| self.close(turn)).is_some()
        })
    }

    pub(super) fn record_acceptance(&self, number: u32) {
        self.turn(number, |turn| turn.orders_accepted += 1);
    }

    pub(super) fn last_closed_at(&self) -> Option<Instant> {
        *lock(&self.last_closed_at)
    }

    pub(super) fn record_receipt(&self, number: u32) {
        self.turn(number, |turn| {
            turn.receipts += 1;
            let closed_at = self.close(turn);
            if turn.receipts == self.run.plan.sockets_per_match() {
                let has_all_orders = turn.orders_accepted >= self.run.plan.seats;
                self.run.metrics.record_turn_delivered(closed_at, has_all_orders);
            }
        });
    }
}
