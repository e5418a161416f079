//! One match of a load run, with its simulated players and spectators.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::Context;
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until};
use turnpike::{
    Connection, Update,
    protocol::{
        Code, Json, Seat,
        http::{Join, NewMatch},
        socket::{ClientMessage, Orders, Prompt, ServerMessage, TryOrders},
    },
};
use turnpike_road_types::{self as road, Mode, Point, VehicleOrders};

use super::{Run, autopilot};

/// The deadline is this much later than the slowest player's orders, so that those orders close
/// each turn: the time at which they were sent is known exactly.
const DEADLINE_SLACK: Duration = Duration::from_secs(1);
/// The slack per seat, if that comes to more, as this one process parses every seat's view.
const SLACK_FOR_A_SEAT: Duration = Duration::from_millis(20);
const CONNECT_TRIES: u32 = 4;
/// Road's own limits.
const LAPS_MAX: u32 = 100;
const TURNS_MAX: u32 = 10_000;

fn deadline(plan: &super::Plan) -> Duration {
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

async fn seat_everyone(run: &Run, index: u32) -> anyhow::Result<Vec<(Option<Seat>, Connection)>> {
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
        let mut socket = client.follow(id, None);
        let mut tries = 1..CONNECT_TRIES;
        while let Update::Lost(cause) = socket.next().await? {
            tries.next().with_context(|| format!("A socket cannot connect: {cause}"))?;
        }
        sockets.push((seat, socket));
    }
    sockets.push((Some(last.join(id, &Join::default()).await?), last.follow(id, Some(0))));
    Ok(sockets)
}

struct SimulatedMatch<'a> {
    run: &'a Run,
    line: OnceLock<Vec<Point>>,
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
    fn record_orders(&self, number: u32) -> bool {
        self.turn(number, |turn| {
            turn.orders_sent += 1;
            (turn.orders_sent == self.run.plan.seats).then(|| self.close(turn)).is_some()
        })
    }

    fn record_receipt(&self, number: u32) {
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

/// A simulated player, or a spectator if it has no seat.
struct SimulatedClient<'a> {
    shared: &'a SimulatedMatch<'a>,
    seat: Option<Seat>,
    socket: Connection,
    prompt: Option<Prompt>,
    /// Computed at the first ghost request. Doing it on the prompt would delay other sockets' reads.
    orders: Option<Json>,
    /// When to request each remaining ghost. The last entry is when to send the orders.
    due: VecDeque<Instant>,
    ghosts_asked_at: VecDeque<Instant>,
    ordered_at: Option<Instant>,
}

impl<'a> SimulatedClient<'a> {
    fn new(shared: &'a SimulatedMatch<'a>, seat: Option<Seat>, socket: Connection) -> Self {
        Self {
            shared,
            seat,
            socket,
            prompt: None,
            orders: None,
            due: VecDeque::new(),
            ghosts_asked_at: VecDeque::new(),
            ordered_at: None,
        }
    }

    async fn follow(mut self) -> anyhow::Result<()> {
        let mut is_over = self.shared.run.is_over.subscribe();
        let mut ending = std::pin::pin!(async { drop(is_over.wait_for(|&over| over).await) });
        loop {
            let due = self.due.front().copied();
            // A timer would round up to a millisecond.
            if due.is_some_and(|at| at <= Instant::now()) {
                self.act()?;
                continue;
            }
            tokio::select! {
                update = self.socket.next() => match update? {
                    Update::Message(received) if matches!(received.message, ServerMessage::Over(_)) => return Ok(()),
                    Update::Message(received) => self.receive(received.message, received.id.is_some())?,
                    _ => {
                        self.ghosts_asked_at.clear();
                        self.shared.run.metrics.record(Instant::now(), |counts| counts.connections_lost += 1);
                    }
                },
                Some(()) = futures_util::future::OptionFuture::from(due.map(sleep_until)) => {}
                () = &mut ending => return self.resign().await,
            }
        }
    }

    fn receive(&mut self, message: ServerMessage, is_ghost_reply: bool) -> anyhow::Result<()> {
        let SimulatedMatch { run: Run { metrics, .. }, line, .. } = self.shared;
        let is_an_answer = matches!(message, ServerMessage::Accepted(_) | ServerMessage::Error(_));
        let asked_at = if is_ghost_reply { self.ghosts_asked_at.pop_front() } else { None };
        let asked_at = asked_at.or_else(|| self.ordered_at.take_if(|_| is_an_answer));
        asked_at.inspect(|&at| {
            metrics.record(at, |counts| counts.unanswered = counts.unanswered.saturating_sub(1))
        });
        match (message, asked_at) {
            (ServerMessage::Scene(sent), _) if line.get().is_none() => {
                line.set(sent.scene.read::<road::Scene>()?.line).ok();
            }
            (ServerMessage::Prompt(prompt), _) => self.plan(prompt),
            (ServerMessage::Preview(_), Some(at)) => {
                metrics.record(at, |counts| counts.ghosts.push(at.elapsed()))
            }
            (ServerMessage::Accepted(accepted), _) => {
                self.shared.turn(accepted.turn, |turn| turn.orders_accepted += 1);
                if let Some(at) = asked_at {
                    metrics.record(at, |counts| counts.orders.push(at.elapsed()));
                }
            }
            (ServerMessage::Resolved(resolved), _) => self.shared.record_receipt(resolved.turn),
            (ServerMessage::Error(failure), _) => {
                metrics.record(Instant::now(), |counts| counts.record_error(failure.code))
            }
            _ => {}
        }
        Ok(())
    }

    /// Spreads the seats' orders over the turn, and each seat's ghost requests before its orders.
    fn plan(&mut self, prompt: Prompt) {
        let (plan, now) = (&self.shared.run.plan, Instant::now());
        self.due.clear();
        if let Some(seat) = self.seat.filter(|seat| prompt.waiting.contains(seat)) {
            let place = (u32::from(seat.0) + prompt.turn) % u32::from(plan.seats);
            let elapsed =
                deadline(plan).saturating_sub(Duration::from_millis(prompt.ms_left.unwrap_or(0)));
            // Count from when the last turn closed, so that a slow server does not get less load.
            let elapsed =
                lock(&self.shared.last_closed_at).map_or(elapsed, |at| elapsed.max(now - at));
            let thinking = (plan.turn * (place + 1) / plan.seats.into()).saturating_sub(elapsed);
            let steps = u32::from(plan.ghosts) + 1;
            self.due.extend((1..=steps).map(|step| now + thinking * step / steps));
        }
        (self.prompt, self.orders) = (Some(prompt), None);
    }

    fn act(&mut self) -> anyhow::Result<()> {
        self.due.pop_front();
        let Some(Prompt { turn, view, .. }) = &self.prompt else { return Ok(()) };
        let orders = match &self.orders {
            Some(orders) => orders.clone(),
            None => self.orders.insert(self.drive(&view.read()?)).clone(),
        };
        if self.due.is_empty() {
            let is_last = self.shared.record_orders(*turn);
            self.ordered_at = (!is_last).then(|| self.shared.run.metrics.record_request());
            let orders = Orders::builder().turn(*turn).orders(orders).build();
            self.socket.send(ClientMessage::Orders(orders), None);
        } else {
            self.ghosts_asked_at.push_back(self.shared.run.metrics.record_request());
            let tried = TryOrders::builder().turn(*turn).orders(orders).build();
            self.socket.send(ClientMessage::Preview(tried), Some(true.into()));
        }
        Ok(())
    }

    fn drive(&self, view: &road::View) -> Json {
        let line = self.shared.line.get().map_or(&[][..], Vec::as_slice);
        let own = view.vehicles.iter().filter(|car| Some(car.seat) == self.seat);
        let order =
            |car: &road::Vehicle| VehicleOrders::new(car.id, autopilot::controls(line, car));
        Json::of(&road::Orders::from_iter(own.map(order)))
    }

    /// Without this, the server would keep running the match after the run ends.
    async fn resign(mut self) -> anyhow::Result<()> {
        if self.seat.is_some() && self.socket.send(ClientMessage::Resign, None) {
            while !matches!(self.socket.next().await?, Update::Message(received) if matches!(received.message, ServerMessage::Over(_)))
            {
            }
        }
        Ok(())
    }
}
