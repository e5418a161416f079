//! The player's controls. Every change goes to the server at once as orders that are not ready, so
//! what is on the screen is what counts at the deadline.

use std::collections::BTreeMap;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use turnpike::protocol::{
    Json, Malformed, Seat,
    road::{Controls, Orders, Preview, VehicleId, View},
    socket::{self, ClientMessage, Prompt, TryOrders},
};

use crate::tui::Action;

const STEER_STEP: f32 = 0.1;
const FINE_STEER_STEP: f32 = 0.02;
const PEDAL_STEP: f32 = 0.25;

#[derive(Default)]
pub(super) struct Cockpit {
    /// Of the vehicles that are still driving.
    controls: BTreeMap<VehicleId, Controls>,
    selected: usize,
    /// The last turn prompted, and whether it is still open.
    turn: u32,
    is_open: bool,
    committed: bool,
    /// The controls were changed after they had been committed.
    reopened: bool,
    orders_sent: u64,
    orders_accepted: u64,
    pub(super) ghost: Option<Preview>,
}

#[derive(PartialEq)]
pub(super) enum Commitment {
    Thinking,
    Rethinking,
    Sending,
    Stored,
}

impl Cockpit {
    pub(super) fn selected(&self) -> Option<(VehicleId, Controls)> {
        self.controls.iter().nth(self.selected).map(|(&id, &controls)| (id, controls))
    }

    /// The vehicles that have been given no pedal.
    pub(super) fn idle(&self) -> impl Iterator<Item = VehicleId> {
        self.controls.iter().filter(|(_, controls)| controls.throttle == 0.0).map(|(&id, _)| id)
    }

    pub(super) fn vehicles(&self) -> usize {
        self.controls.len()
    }

    pub(super) fn commitment(&self) -> Commitment {
        match (self.committed, self.orders_accepted == self.orders_sent) {
            _ if !self.is_open => Commitment::Stored,
            (false, _) if self.reopened => Commitment::Rethinking,
            (false, _) => Commitment::Thinking,
            (true, false) => Commitment::Sending,
            (true, true) => Commitment::Stored,
        }
    }

    /// Takes up a new turn, or the same one again after a lost connection, and sends the server
    /// whatever it lacks.
    pub(super) fn prompt(
        &mut self,
        prompt: &Prompt,
        view: &View,
        seat: Seat,
    ) -> Result<Vec<Action>, Malformed> {
        let own = view.vehicles.iter().filter(|car| car.seat == seat);
        let mut stored: BTreeMap<_, _> =
            own.filter_map(|car| Some((car.id, car.controls?))).collect();
        let pending: Option<Orders> = prompt.orders.as_ref().map(Json::read).transpose()?;
        for order in pending.iter().flat_map(|orders| &orders.vehicles) {
            stored.entry(order.id).and_modify(|controls| *controls = order.controls());
        }
        let stored_ready = !prompt.waiting.contains(&seat);
        if prompt.turn != self.turn {
            (self.committed, self.reopened, self.ghost) = (stored_ready, false, None);
        }
        (self.turn, self.is_open, self.orders_accepted) = (prompt.turn, true, self.orders_sent);
        let shown = |(&id, &controls)| (id, self.controls.get(&id).copied().unwrap_or(controls));
        self.controls = stored.iter().map(shown).collect();
        self.selected = self.selected.min(self.controls.len().saturating_sub(1));
        if self.controls.is_empty() {
            return Ok(Vec::new());
        }
        let lacking = self.controls != stored || self.committed != stored_ready;
        Ok(lacking.then(|| self.order()).into_iter().chain([self.ask_for_ghost()]).collect())
    }

    pub(super) fn turn_closed(&mut self) {
        (self.is_open, self.ghost) = (false, None);
    }

    pub(super) fn accepted(&mut self, id: Option<u64>) {
        self.orders_accepted = self.orders_accepted.max(id.unwrap_or(0));
    }

    pub(super) fn preview(&mut self, preview: &socket::Preview) -> Result<(), Malformed> {
        if self.is_open && preview.turn == self.turn {
            self.ghost = Some(preview.preview.read()?);
        }
        Ok(())
    }

    pub(super) fn select_next(&mut self) {
        self.selected = (self.selected + 1) % self.controls.len().max(1);
    }

    pub(super) fn commit(&mut self) -> Vec<Action> {
        let is_news = self.is_open && !std::mem::replace(&mut self.committed, true);
        is_news.then(|| self.order()).into_iter().collect()
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        let Some((id, before)) = self.selected() else { return Vec::new() };
        // Rounded, so that as many steps back as forth come to exactly where they began.
        let nudge =
            |value: f32, by: f32| (((value + by) * 100.0).round() / 100.0).clamp(-1.0, 1.0) + 0.0;
        let steer_step =
            if key.modifiers.contains(KeyModifiers::SHIFT) { FINE_STEER_STEP } else { STEER_STEP };
        let mut after = before;
        match key.code {
            KeyCode::Left => after.steer = nudge(before.steer, -steer_step),
            KeyCode::Right => after.steer = nudge(before.steer, steer_step),
            KeyCode::Up => after.throttle = nudge(before.throttle, PEDAL_STEP),
            KeyCode::Down => after.throttle = nudge(before.throttle, -PEDAL_STEP),
            KeyCode::Char('c') => after.steer = 0.0,
            KeyCode::Char('g') => after.throttle = 1.0,
            KeyCode::Char('b') => after.throttle = -1.0,
            KeyCode::Char(' ') => after.handbrake = !before.handbrake,
            _ => {}
        }
        if after == before {
            return Vec::new();
        }
        self.controls.insert(id, after);
        self.reopened |= std::mem::take(&mut self.committed);
        if self.is_open { vec![self.order(), self.ask_for_ghost()] } else { Vec::new() }
    }

    fn orders(&self) -> Json {
        Json::of(&Orders::from_iter(self.controls.clone()))
    }

    fn order(&mut self) -> Action {
        self.orders_sent += 1;
        let orders =
            socket::Orders::builder().turn(self.turn).orders(self.orders()).ready(self.committed);
        Action::Send(ClientMessage::Orders(orders.build()), Some(self.orders_sent))
    }

    fn ask_for_ghost(&self) -> Action {
        Action::Send(
            ClientMessage::Preview(
                TryOrders::builder().turn(self.turn).orders(self.orders()).build(),
            ),
            None,
        )
    }
}
