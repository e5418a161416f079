//! One socket of a load run.

use std::{collections::VecDeque, time::Duration};

use tokio::time::{Instant, sleep_until};
use turnpike::{
    Connection, Received, Update,
    protocol::{
        Json, Seat,
        socket::{ClientMessage, Orders, Prompt, ServerMessage, TryOrders},
    },
};
use turnpike_road_types::{self as road, VehicleOrders};

use super::{
    Run, autopilot,
    simulated_match::{SimulatedMatch, deadline},
    turn_script::Request,
};

/// A simulated player, or a spectator if it has no seat.
pub(super) struct SimulatedClient<'a> {
    shared: &'a SimulatedMatch<'a>,
    seat: Option<Seat>,
    socket: Connection,
    prompt: Option<Prompt>,
    /// Computed after the grid is asked for. Doing it on the prompt would delay other sockets' reads.
    orders: Option<Json>,
    /// The last orders, which a turn's grid is asked for with.
    earlier_orders: Option<Json>,
    /// The turn's remaining requests.
    due: VecDeque<(Request, Instant)>,
    /// Each unanswered request's id and kind, and when it was sent, unless it closed the turn.
    sent: Vec<(u64, Request, Option<Instant>)>,
    last_id: u64,
}

impl<'a> SimulatedClient<'a> {
    pub(super) fn new(
        shared: &'a SimulatedMatch<'a>,
        seat: Option<Seat>,
        socket: Connection,
    ) -> Self {
        Self {
            shared,
            seat,
            socket,
            prompt: None,
            orders: None,
            earlier_orders: None,
            due: VecDeque::new(),
            sent: Vec::new(),
            last_id: 0,
        }
    }

    pub(super) async fn follow(mut self) -> anyhow::Result<()> {
        let mut is_over = self.shared.run.is_over.subscribe();
        let mut ending = std::pin::pin!(async { drop(is_over.wait_for(|&over| over).await) });
        loop {
            let due = self.due.front().map(|&(_, at)| at);
            // A timer would round up to a millisecond.
            if due.is_some_and(|at| at <= Instant::now()) {
                self.act()?;
                continue;
            }
            tokio::select! {
                update = self.socket.next() => match update? {
                    Update::Message(received) if matches!(received.message, ServerMessage::Over(_)) => return Ok(()),
                    Update::Message(received) => self.receive(*received)?,
                    _ => {
                        self.sent.clear();
                        self.shared.run.metrics.record(Instant::now(), |counts| counts.connections_lost += 1);
                    }
                },
                Some(()) = futures_util::future::OptionFuture::from(due.map(sleep_until)) => {}
                () = &mut ending => return self.resign().await,
            }
        }
    }

    fn receive(&mut self, Received { message, id, .. }: Received) -> anyhow::Result<()> {
        let SimulatedMatch { run: Run { metrics, .. }, line, .. } = self.shared;
        let id = id.and_then(|id| id.as_u64());
        let answered = self.sent.extract_if(.., |(own, ..)| Some(*own) == id).next();
        let (request, asked_at) = answered.map_or((None, None), |(_, kind, at)| (Some(kind), at));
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
                if request == Some(Request::Orders) {
                    self.shared.record_acceptance(accepted.turn);
                }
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

    /// Spreads the seats' orders over the turn, and each seat's other requests before its orders.
    fn plan(&mut self, prompt: Prompt) {
        let (plan, now) = (&self.shared.run.plan, Instant::now());
        self.due.clear();
        if let Some(seat) = self.seat.filter(|seat| prompt.waiting.contains(seat)) {
            let place = (u32::from(seat.0) + prompt.turn) % u32::from(plan.seats);
            let elapsed =
                deadline(plan).saturating_sub(Duration::from_millis(prompt.ms_left.unwrap_or(0)));
            // Count from when the last turn closed, so that a slow server does not get less load.
            let elapsed = self.shared.last_closed_at().map_or(elapsed, |at| elapsed.max(now - at));
            let thinking = (plan.turn * (place + 1) / plan.seats.into()).saturating_sub(elapsed);
            let requests = self.shared.run.script.timed(thinking);
            self.due.extend(requests.map(|(request, after)| (request, now + after)));
        }
        (self.prompt, self.earlier_orders) = (Some(prompt), self.orders.take());
    }

    fn act(&mut self) -> anyhow::Result<()> {
        let (Some((request, _)), Some(Prompt { turn, view, .. })) =
            (self.due.pop_front(), &self.prompt)
        else {
            return Ok(());
        };
        let earlier = self.earlier_orders.as_ref().filter(|_| request == Request::Grid);
        let orders = match self.orders.as_ref().or(earlier) {
            Some(orders) => orders.clone(),
            None => self.orders.insert(self.drive(&view.read()?)).clone(),
        };
        let message = match request {
            Request::Grid | Request::Preview => {
                let tried = TryOrders::builder().turn(*turn).orders(orders);
                ClientMessage::Preview(tried.grid(request == Request::Grid).build())
            }
            Request::Draft | Request::Orders => {
                let sent = Orders::builder().turn(*turn).orders(orders);
                ClientMessage::Orders(sent.ready(request == Request::Orders).build())
            }
        };
        let closes_the_turn = request == Request::Orders && self.shared.record_orders(*turn);
        let at = (!closes_the_turn).then(|| self.shared.run.metrics.record_request());
        self.last_id += 1;
        self.sent.push((self.last_id, request, at));
        self.socket.send(message, Some(self.last_id.into()));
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
