//! The player's controls and targets. Every change goes to the server at once as orders that are not
//! ready, so what is on the screen is what counts at the deadline.

use std::collections::BTreeMap;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use turnpike::protocol::{
    Json, Malformed, Seat,
    socket::{self, ClientMessage, Prompt},
};
use turnpike_road_types::{
    Controls, GunId, Orders, Preview, Vehicle, VehicleId, VehicleOrders, VehicleStatus, View,
};

use crate::tui::Action;

const STEER_STEP: f32 = 0.1;
const FINE_STEER_STEP: f32 = 0.02;
const PEDAL_STEP: f32 = 0.25;

/// One vehicle's orders.
#[derive(Clone, PartialEq)]
struct VehicleInput {
    controls: Controls,
    targets: BTreeMap<GunId, Option<VehicleId>>,
    /// Who fires each gun, in the same order, and how many there are to choose from.
    gunners: Vec<Option<u8>>,
    crew: u8,
}

#[derive(Default)]
pub(super) struct Cockpit {
    /// The inputs of the player's vehicles that are still driving.
    inputs: BTreeMap<VehicleId, VehicleInput>,
    /// The inputs that team-mates have shared this turn.
    drafts: BTreeMap<VehicleId, VehicleInput>,
    /// A vehicle, and one of its guns (`None` for all of them).
    selected: Option<(VehicleId, Option<GunId>)>,
    /// The last turn prompted, and whether it is still open.
    turn: u32,
    is_open: bool,
    committed: bool,
    /// The controls were changed after they had been committed.
    reopened: bool,
    /// After a scout's win: the player's choice, and those that squad-mates have shared.
    pushes_on: bool,
    mates_push_on: BTreeMap<Seat, bool>,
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

impl VehicleInput {
    fn of(vehicle: &Vehicle) -> Option<Self> {
        let targets = vehicle.guns.iter().flatten().map(|gun| (gun.armament.id, gun.target));
        let gunners = vehicle.guns.iter().flatten().map(|gun| gun.gunner).collect();
        let crew = vehicle.crew.as_ref().map_or(0, Vec::len) as u8;
        Some(Self { controls: vehicle.controls?, targets: targets.collect(), gunners, crew })
    }

    fn apply(&mut self, order: &VehicleOrders) {
        self.controls = order.controls();
        self.targets.extend(order.guns.iter().map(|gun| (gun.id, gun.target)));
        if !order.gunners.is_empty() {
            self.gunners.clone_from(&order.gunners);
        }
    }
}

impl Cockpit {
    pub(super) fn selected(&self) -> Option<VehicleId> {
        self.selected.map(|(id, _)| id)
    }

    pub(super) fn gun(&self) -> Option<GunId> {
        self.selected?.1
    }

    pub(super) fn ids(&self) -> impl ExactSizeIterator<Item = VehicleId> {
        self.inputs.keys().copied()
    }

    fn input(&self, id: VehicleId) -> Option<&VehicleInput> {
        self.inputs.get(&id).or(self.drafts.get(&id))
    }

    pub(super) fn controls(&self, id: VehicleId) -> Option<Controls> {
        self.input(id).map(|input| input.controls)
    }

    /// A gun's target as set this turn. The outer `None` means that the view's target applies.
    pub(super) fn target(&self, id: VehicleId, gun: GunId) -> Option<Option<VehicleId>> {
        self.input(id)?.targets.get(&gun).copied()
    }

    /// Who is to fire the `nth` of a vehicle's guns. The outer `None` means that the view's gunner applies.
    pub(super) fn gunner(&self, id: VehicleId, nth: usize) -> Option<Option<u8>> {
        self.input(id)?.gunners.get(nth).copied()
    }

    /// Whether the player has chosen to push on, once they have chosen.
    pub(super) fn choice(&self) -> Option<bool> {
        self.committed.then_some(self.pushes_on)
    }

    pub(super) fn mates_choices(&self) -> impl Iterator<Item = (Seat, bool)> {
        self.mates_push_on.iter().map(|(&seat, &pushes_on)| (seat, pushes_on))
    }

    pub(super) fn choose(&mut self, pushes_on: bool) -> Vec<Action> {
        (self.pushes_on, self.committed) = (pushes_on, false);
        self.commit()
    }

    /// The vehicles whose throttle is zero.
    pub(super) fn idle(&self) -> impl Iterator<Item = VehicleId> {
        self.inputs.iter().filter(|(_, input)| input.controls.throttle == 0.0).map(|(&id, _)| id)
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

    /// Starts a new turn, or resumes the same one after a reconnect. Changes made while the last
    /// turn was playing are sent now.
    pub(super) fn prompt(
        &mut self,
        prompt: &Prompt,
        view: &View,
        seat: Seat,
    ) -> Result<Vec<Action>, Malformed> {
        let own = view.vehicles.iter().filter(|car| car.seat == seat);
        let mut stored: BTreeMap<_, _> =
            own.filter_map(|car| Some((car.id, VehicleInput::of(car)?))).collect();
        let pending: Option<Orders> = prompt.orders.as_ref().map(Json::read).transpose()?;
        for order in pending.iter().flat_map(|orders| &orders.vehicles) {
            stored.entry(order.id).and_modify(|input| input.apply(order));
        }
        let stored_ready = !prompt.waiting.contains(&seat);
        if prompt.turn != self.turn {
            (self.committed, self.reopened, self.ghost) = (stored_ready, false, None);
            self.orders_accepted = self.orders_sent;
            self.pushes_on = pending.is_some_and(|orders| orders.push_on);
        }
        (self.turn, self.is_open) = (prompt.turn, true);
        let shown = |(&id, input)| (id, self.inputs.get(&id).unwrap_or(input).clone());
        self.inputs = stored.iter().map(shown).collect();
        let is_out = |id: &mut VehicleId| {
            view.vehicle(*id).is_none_or(|car| car.status != VehicleStatus::Driving)
        };
        for target in self.inputs.values_mut().flat_map(|input| input.targets.values_mut()) {
            target.take_if(is_out);
        }
        let kept = self.selected.filter(|(id, _)| self.inputs.contains_key(id));
        self.selected = kept.or(self.tab_stops().first().copied());
        if self.inputs.is_empty() {
            return Ok(Vec::new());
        }
        let differs = self.inputs != stored || self.committed != stored_ready;
        let lacking = differs && self.orders_accepted == self.orders_sent;
        Ok(lacking.then(|| self.order()).into_iter().chain([self.ask_for_ghost()]).collect())
    }

    pub(super) fn draft(&mut self, draft: &socket::Draft, view: &View) -> Result<(), Malformed> {
        let orders: Option<Orders> = draft.orders.as_ref().map(Json::read).transpose()?;
        self.mates_push_on.extend(orders.iter().map(|orders| (draft.seat, orders.push_on)));
        self.drafts.retain(|id, _| view.vehicle(*id).is_some_and(|car| car.seat != draft.seat));
        for order in orders.iter().flat_map(|orders| &orders.vehicles) {
            if let Some(mut input) = view.vehicle(order.id).and_then(VehicleInput::of) {
                input.apply(order);
                self.drafts.insert(order.id, input);
            }
        }
        Ok(())
    }

    pub(super) fn turn_closed(&mut self) {
        (self.is_open, self.ghost) = (false, None);
        self.drafts.clear();
        self.mates_push_on.clear();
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

    /// What Tab cycles through: each vehicle, followed by each of its guns.
    fn tab_stops(&self) -> Vec<(VehicleId, Option<GunId>)> {
        let mut stops = Vec::new();
        for (&id, input) in &self.inputs {
            stops.push((id, None));
            stops.extend(input.targets.keys().map(|&gun| (id, Some(gun))));
        }
        stops
    }

    pub(super) fn select_next(&mut self, backwards: bool) {
        let mut tab_stops = self.tab_stops();
        if backwards {
            tab_stops.reverse();
        }
        let after = tab_stops.iter().skip_while(|stop| Some(**stop) != self.selected).nth(1);
        self.selected = after.or(tab_stops.first()).copied();
    }

    pub(super) fn select_next_vehicle(&mut self) {
        let next = self.ids().find(|id| Some(*id) > self.selected()).or(self.ids().next());
        self.selected = next.map(|id| (id, None));
    }

    pub(super) fn commit(&mut self) -> Vec<Action> {
        let is_change = self.is_open && !std::mem::replace(&mut self.committed, true);
        is_change.then(|| self.order()).into_iter().collect()
    }

    /// `foes_of` gives a vehicle's possible targets, nearest first.
    pub(super) fn press(
        &mut self,
        key: KeyEvent,
        foes_of: &BTreeMap<VehicleId, Vec<VehicleId>>,
    ) -> Vec<Action> {
        let Some((id, gun)) = self.selected else { return Vec::new() };
        let before = self.inputs.clone();
        let foes = |id| foes_of.get(&id).map_or(&[][..], Vec::as_slice);
        let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        let Some(VehicleInput { controls, targets, gunners, crew }) = self.inputs.get_mut(&id)
        else {
            return Vec::new();
        };
        let gunner = targets
            .keys()
            .zip(gunners)
            .find(|(each, _)| Some(**each) == gun)
            .map(|(_, gunner)| gunner);
        let chosen = targets.iter_mut().filter(|(each, _)| gun.is_none_or(|gun| gun == **each));
        let mut chosen: Vec<_> = chosen.map(|(_, target)| target).collect();
        // Rounded, so that equal steps in both directions return exactly to the start.
        let nudge = |value: &mut f32, by: f32| {
            *value = (((*value + by) * 100.0).round() / 100.0).clamp(-1.0, 1.0) + 0.0
        };
        let steer_step = if is_shifted { FINE_STEER_STEP } else { STEER_STEP };
        match key.code {
            KeyCode::Left => nudge(&mut controls.steer, -steer_step),
            KeyCode::Right => nudge(&mut controls.steer, steer_step),
            KeyCode::Up => nudge(&mut controls.throttle, PEDAL_STEP),
            KeyCode::Down => nudge(&mut controls.throttle, -PEDAL_STEP),
            KeyCode::Char(',' | '<') => controls.steer = -1.0,
            KeyCode::Char('.' | '>') => controls.steer = 1.0,
            KeyCode::Char('/') => controls.steer = 0.0 - controls.steer,
            KeyCode::Char('c') => controls.steer = 0.0,
            KeyCode::Char('g') => controls.throttle = 1.0,
            KeyCode::Char('b') => controls.throttle = -1.0,
            KeyCode::Char(' ') => controls.handbrake = !controls.handbrake,
            KeyCode::Char('z') => chosen.iter_mut().for_each(|target| **target = None),
            KeyCode::Char('e') => {
                let present = chosen.iter().find_map(|target| **target);
                let after = foes(id).iter().skip_while(|foe| Some(**foe) != present).nth(1);
                let next = after.or(foes(id).first()).copied();
                chosen.iter_mut().for_each(|target| **target = next);
            }
            KeyCode::Char('u') => gunner.into_iter().for_each(|gunner| {
                *gunner = Some(gunner.map_or(0, |present| present + 1)).filter(|next| next < crew);
            }),
            KeyCode::Char('v') => {
                for (&id, input) in &mut self.inputs {
                    let nearest = foes(id).first().copied();
                    input.targets.values_mut().for_each(|target| *target = nearest);
                }
            }
            _ => {}
        }
        if self.inputs == before {
            return Vec::new();
        }
        self.reopened |= std::mem::take(&mut self.committed);
        if self.is_open { vec![self.order(), self.ask_for_ghost()] } else { Vec::new() }
    }

    fn orders(&self) -> Json {
        let order = |(&id, input): (_, &VehicleInput)| {
            let order = VehicleOrders::new(id, input.controls).with_guns(input.targets.clone());
            VehicleOrders { gunners: input.gunners.clone(), ..order }
        };
        Json::of(&Orders { push_on: self.pushes_on, ..self.inputs.iter().map(order).collect() })
    }

    fn order(&mut self) -> Action {
        self.orders_sent += 1;
        let orders =
            socket::Orders::builder().turn(self.turn).orders(self.orders()).ready(self.committed);
        let message = ClientMessage::Orders(orders.build());
        Action::Submit { message, id: self.orders_sent, adds: false }
    }

    fn ask_for_ghost(&self) -> Action {
        Action::preview(self.turn, self.orders())
    }
}
