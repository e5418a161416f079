//! One player or spectator of a load run.

use std::{collections::VecDeque, pin::pin, time::Duration};

use serde_json::json;
use tokio::time::{Instant, sleep};
use turnpike::protocol::{
    Json, Seat,
    socket::{ClientMessage, Orders, TryOrders},
};

use super::{
    Run, autopilot,
    simulated_match::{SimulatedMatch, deadline},
    skimming_socket::{Car, Kind, Skimmed, SkimmingSocket},
    turn_script::Request,
};

/// As the page does.
const PING_AFTER: Duration = Duration::from_secs(5);
const RECONNECT_GAP: Duration = Duration::from_millis(500);

/// It is a spectator if it has no seat.
pub(super) struct SimulatedClient<'a> {
    shared: &'a SimulatedMatch<'a>,
    seat: Option<Seat>,
    socket: SkimmingSocket,
    /// The open turn, and the orders for it.
    planned: (u32, Json),
    /// The turn's remaining requests.
    due: VecDeque<(Request, Instant)>,
    ping_at: Instant,
    /// Each unanswered request's id and kind, and when it was sent, unless it closed the turn.
    sent: Vec<(u64, Request, Option<Instant>)>,
    last_id: u64,
}

impl<'a> SimulatedClient<'a> {
    pub(super) fn new(
        shared: &'a SimulatedMatch<'a>,
        seat: Option<Seat>,
        socket: SkimmingSocket,
    ) -> Self {
        let (planned, ping_at) = ((0, Json::null()), Instant::now() + PING_AFTER);
        Self {
            shared,
            seat,
            socket,
            planned,
            due: VecDeque::new(),
            ping_at,
            sent: Vec::new(),
            last_id: 0,
        }
    }

    pub(super) async fn follow(mut self) -> anyhow::Result<()> {
        let mut is_over = self.shared.run.is_over.subscribe();
        let mut ending = pin!(async { drop(is_over.wait_for(|&over| over).await) });
        let mut timer = pin!(sleep(PING_AFTER));
        loop {
            // Without the timer, which would round up to a millisecond.
            let now = Instant::now();
            while let Some((request, _)) = self.due.pop_front_if(|(_, at)| *at <= now) {
                self.send(request).await;
            }
            if self.ping_at <= now {
                self.ping_at = now + PING_AFTER;
                self.socket.send(ClientMessage::Ping, None).await;
            }
            let wake_at = self.due.front().map_or(self.ping_at, |&(_, at)| at.min(self.ping_at));
            if timer.is_elapsed() || wake_at < timer.deadline() {
                timer.as_mut().reset(wake_at);
            }
            tokio::select! {
                biased;
                message = self.socket.next() => match message? {
                    Some(Skimmed { kind: Kind::Over, .. }) => return Ok(()),
                    Some(message) => self.receive(message),
                    None if self.reconnect().await => {}
                    None => return Ok(()),
                },
                () = &mut timer => {}
                () = &mut ending => return self.resign().await,
            }
        }
    }

    /// False if the run ends first. What falls due meanwhile counts as sent, and so as unanswered.
    async fn reconnect(&mut self) -> bool {
        let Run { metrics, is_over, .. } = self.shared.run;
        metrics.record(Instant::now(), |counts| counts.connections_lost += 1);
        while !*is_over.borrow() {
            sleep(RECONNECT_GAP).await;
            while let Some((request, _)) = self.due.pop_front_if(|(_, at)| *at <= Instant::now()) {
                self.send(request).await;
            }
            self.sent.clear();
            if Box::pin(self.socket.reopen()).await.is_ok() {
                return true;
            }
        }
        false
    }

    fn receive(&mut self, message: Skimmed) {
        let SimulatedMatch { run: Run { metrics, .. }, line, .. } = self.shared;
        self.ping_at = Instant::now() + PING_AFTER;
        // Previews are answered in order.
        let is_answered = |&mut (id, request, _): &mut _| match message.kind {
            Kind::Preview => matches!(request, Request::Grid | Request::Preview),
            _ => Some(id) == message.id,
        };
        let answered = self.sent.extract_if(.., is_answered).next();
        let (request, asked_at) = answered.map_or((None, None), |(_, kind, at)| (Some(kind), at));
        if let Some(at) = asked_at {
            metrics.record(at, |counts| {
                counts.unanswered = counts.unanswered.saturating_sub(1);
                match message.kind {
                    Kind::Preview => counts.ghosts.push(at.elapsed()),
                    Kind::Accepted => counts.orders.push(at.elapsed()),
                    _ => {}
                }
            });
        }
        match message {
            Skimmed { scene: Some(track), .. } => _ = line.set(track.line),
            Skimmed { kind: Kind::Prompt, .. } => self.plan(message),
            Skimmed { kind: Kind::Accepted, turn, .. } if request == Some(Request::Orders) => {
                self.shared.record_acceptance(turn)
            }
            Skimmed { kind: Kind::Resolved, turn, .. } => self.shared.record_receipt(turn),
            Skimmed { kind: Kind::Error, code: Some(code), .. } => {
                metrics.record(Instant::now(), |counts| counts.record_error(code))
            }
            _ => {}
        }
    }

    /// Spreads the seats' orders over the turn, and each seat's other requests before its orders.
    fn plan(&mut self, prompt: Skimmed) {
        let (plan, now) = (&self.shared.run.plan, Instant::now());
        self.due.clear();
        let Some(seat) = self.seat.filter(|seat| prompt.waiting.contains(seat)) else { return };
        let place = (u32::from(seat.0) + prompt.turn) % u32::from(plan.seats);
        let elapsed =
            deadline(plan).saturating_sub(Duration::from_millis(prompt.ms_left.unwrap_or(0)));
        // Count from when the last turn closed, so that a slow server does not get less load.
        let elapsed = self.shared.last_closed_at().map_or(elapsed, |at| elapsed.max(now - at));
        let thinking = (plan.turn * (place + 1) / plan.seats.into()).saturating_sub(elapsed);
        let requests = self.shared.run.script.timed(thinking);
        self.due.extend(requests.map(|(request, after)| (request, now + after)));

        let line = self.shared.line.get().map_or(&[][..], Vec::as_slice);
        let own = prompt.view.iter().flat_map(|view| &view.vehicles).filter(|car| car.seat == seat);
        // With every field that the page sends, even those at their defaults.
        let order = |car: &Car| {
            let [steer, throttle] = autopilot::controls(line, car);
            json!({"id": car.id, "steer": steer, "throttle": throttle, "handbrake": false, "guns": []})
        };
        self.planned =
            (prompt.turn, Json::of(&json!({"vehicles": Vec::from_iter(own.map(order))})));
    }

    async fn send(&mut self, request: Request) {
        let (turn, orders) = self.planned.clone();
        let message = match request {
            Request::Grid | Request::Preview => {
                let tried = TryOrders::builder().turn(turn).orders(orders);
                ClientMessage::Preview(tried.grid(request == Request::Grid).build())
            }
            Request::Draft | Request::Orders => {
                let sent = Orders::builder().turn(turn).orders(orders);
                ClientMessage::Orders(sent.ready(request == Request::Orders).build())
            }
        };
        let closes_the_turn = request == Request::Orders && self.shared.record_orders(turn);
        let at = (!closes_the_turn).then(|| self.shared.run.metrics.record_request());
        self.last_id += 1;
        self.sent.push((self.last_id, request, at));
        self.socket.send(message, Some(self.last_id)).await;
    }

    /// Without this, the server would keep running the match after the run ends.
    async fn resign(mut self) -> anyhow::Result<()> {
        if self.seat.is_some() {
            self.socket.send(ClientMessage::Resign, None).await;
            while self.socket.next().await?.is_some_and(|message| message.kind != Kind::Over) {}
        }
        Ok(())
    }
}
