//! One match of a run, and its players and spectators.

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

use super::{Run, driving};

/// The slowest player's orders close each turn, as the time at which they went is known exactly.
/// The deadline comes this much later.
const DEADLINE_SLACK: Duration = Duration::from_secs(1);
/// Or this much for each seat, as one generator reads every seat's view.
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
                let mut counts = run.tally.counts();
                counts.started -= u32::from(!is_first);
                counts.refused += 1;
                return Ok(());
            }
            Err(error) if code(&error) == Some(Code::RateLimited) => {
                return Err(error).context("Start the server with --rate-limits off");
            }
            sockets => sockets?,
        };
        run.tally.counts().started += u32::from(std::mem::take(&mut is_first));
        let table = Table {
            run,
            line: OnceLock::new(),
            turns: Mutex::default(),
            last_closed_at: Mutex::default(),
        };
        let following =
            sockets.into_iter().map(|(seat, socket)| Follower::new(&table, seat, socket).follow());
        following.collect::<FuturesUnordered<_>>().try_collect::<()>().await?;
    }
    Ok(())
}

async fn seat_everyone(run: &Run, index: u32) -> anyhow::Result<Vec<(Option<Seat>, Connection)>> {
    let (_place, Run { plan, client, .. }) = (run.starting.acquire().await, run);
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
    for (seat, client) in
        seated.into_iter().chain((0..plan.spectators).map(|_| (None, client.clone())))
    {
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

struct Table<'a> {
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

impl Table<'_> {
    fn turn<T>(&self, number: u32, change: impl FnOnce(&mut Turn) -> T) -> T {
        let mut turns = lock(&self.turns);
        let changed = change(turns.entry(number).or_default());
        turns.retain(|_, turn| turn.receipts < self.run.plan.sockets_of_a_match());
        changed
    }

    fn close(&self, turn: &mut Turn) -> Instant {
        *turn.closed_at.get_or_insert_with(|| {
            *lock(&self.last_closed_at).insert(self.run.tally.note_closing())
        })
    }

    /// Whether they were the turn's last.
    fn note_orders(&self, number: u32, awaited: u16) -> bool {
        self.turn(number, |turn| {
            turn.orders_sent += 1;
            (turn.orders_sent == awaited).then(|| self.close(turn)).is_some()
        })
    }

    fn note_receipt(&self, number: u32, awaited: u16) {
        self.turn(number, |turn| {
            turn.receipts += 1;
            let closed_at = self.close(turn);
            if turn.receipts == self.run.plan.sockets_of_a_match() {
                self.run.tally.note_turn(closed_at, turn.orders_accepted >= awaited);
            }
        });
    }
}

/// A player, or with no seat a spectator.
struct Follower<'a> {
    table: &'a Table<'a>,
    seat: Option<Seat>,
    socket: Connection,
    prompt: Option<Prompt>,
    /// Worked out at the first ghost, and not as the turn arrives, which would hold up the others' receipts.
    orders: Option<Json>,
    /// When to ask for each ghost that is left, and lastly when to order.
    due: VecDeque<Instant>,
    ghosts_asked_at: VecDeque<Instant>,
    ordered_at: Option<Instant>,
}

impl<'a> Follower<'a> {
    fn new(table: &'a Table<'a>, seat: Option<Seat>, socket: Connection) -> Self {
        let (due, ghosts_asked_at) = Default::default();
        Self {
            table,
            seat,
            socket,
            prompt: None,
            orders: None,
            due,
            ghosts_asked_at,
            ordered_at: None,
        }
    }

    async fn follow(mut self) -> anyhow::Result<()> {
        let mut is_over = self.table.run.is_over.subscribe();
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
                    Update::Message(received) => self.hear(received.message, received.id.is_some())?,
                    _ => {
                        self.ghosts_asked_at.clear();
                        self.table.run.tally.note(Instant::now(), |counts| counts.connections_lost += 1);
                    }
                },
                Some(()) = futures_util::future::OptionFuture::from(due.map(sleep_until)) => {}
                () = &mut ending => return self.resign().await,
            }
        }
    }

    fn hear(&mut self, message: ServerMessage, is_of_a_ghost: bool) -> anyhow::Result<()> {
        let Table { run: Run { tally, .. }, line, .. } = self.table;
        let asked_at = if is_of_a_ghost { self.ghosts_asked_at.pop_front() } else { None };
        let asked_at = asked_at.or_else(|| {
            let is_an_answer =
                matches!(message, ServerMessage::Accepted(_) | ServerMessage::Error(_));
            self.ordered_at.take_if(|_| is_an_answer)
        });
        asked_at.inspect(|&at| {
            tally.note(at, |counts| counts.unanswered = counts.unanswered.saturating_sub(1))
        });
        match (message, asked_at) {
            (ServerMessage::Scene(sent), _) if line.get().is_none() => {
                line.set(sent.scene.read::<road::Scene>()?.line).ok();
            }
            (ServerMessage::Prompt(prompt), _) => self.plan(prompt),
            (ServerMessage::Preview(_), Some(at)) => {
                tally.note(at, |counts| counts.ghosts.push(at.elapsed()))
            }
            (ServerMessage::Accepted(accepted), _) => {
                self.table.turn(accepted.turn, |turn| turn.orders_accepted += 1);
                if let Some(at) = asked_at {
                    tally.note(at, |counts| counts.orders.push(at.elapsed()));
                }
            }
            (ServerMessage::Resolved(resolved), _) => {
                self.table.note_receipt(resolved.turn, self.awaited())
            }
            (ServerMessage::Error(failure), _) => {
                tally.note(Instant::now(), |counts| counts.note_error(failure.code))
            }
            _ => {}
        }
        Ok(())
    }

    fn awaited(&self) -> u16 {
        self.table.run.plan.seats
    }

    /// The seats' orders are spread over the turn, and each one's ghosts over the time before them.
    fn plan(&mut self, prompt: Prompt) {
        let (plan, now) = (&self.table.run.plan, Instant::now());
        self.due.clear();
        if let Some(seat) = self.seat.filter(|seat| prompt.waiting.contains(seat)) {
            let place = (u32::from(seat.0) + prompt.turn) % u32::from(plan.seats);
            let gone =
                deadline(plan).saturating_sub(Duration::from_millis(prompt.ms_left.unwrap_or(0)));
            // Counted from the last closing, a slow server does not slow its own load.
            let gone = lock(&self.table.last_closed_at).map_or(gone, |at| gone.max(now - at));
            let thinking = (plan.turn * (place + 1) / plan.seats.into()).saturating_sub(gone);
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
            let is_last = self.table.note_orders(*turn, self.awaited());
            self.ordered_at = (!is_last).then(|| self.table.run.tally.note_asking());
            self.socket.send(
                ClientMessage::Orders(Orders::builder().turn(*turn).orders(orders).build()),
                None,
            );
        } else {
            self.ghosts_asked_at.push_back(self.table.run.tally.note_asking());
            let tried = TryOrders::builder().turn(*turn).orders(orders).build();
            self.socket.send(ClientMessage::Preview(tried), Some(true.into()));
        }
        Ok(())
    }

    fn drive(&self, view: &road::View) -> Json {
        let line = self.table.line.get().map_or(&[][..], Vec::as_slice);
        let own = view.vehicles.iter().filter(|car| Some(car.seat) == self.seat);
        Json::of(&road::Orders::from_iter(
            own.map(|car| VehicleOrders::new(car.id, driving::controls(line, car))),
        ))
    }

    /// Or the server would go on playing the match for nobody.
    async fn resign(mut self) -> anyhow::Result<()> {
        if self.seat.is_some() && self.socket.send(ClientMessage::Resign, None) {
            while !matches!(self.socket.next().await?, Update::Message(received) if matches!(received.message, ServerMessage::Over(_)))
            {
            }
        }
        Ok(())
    }
}
