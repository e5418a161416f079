//! The player's controls and targets. Every change goes to the server at once as orders that are not
//! ready, so what is on the screen is what counts at the deadline.

use std::collections::BTreeMap;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use turnpike::protocol::{
    Json, Malformed, Seat,
    socket::{self, ClientMessage, Prompt, TryOrders},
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
struct Station {
    controls: Controls,
    targets: BTreeMap<GunId, Option<VehicleId>>,
}

#[derive(Default)]
pub(super) struct Cockpit {
    /// Of the vehicles that are still driving.
    stations: BTreeMap<VehicleId, Station>,
    /// A team-mate's, as far as they have been shared this turn.
    drafts: BTreeMap<VehicleId, Station>,
    /// A vehicle, and one of its guns or else all of them.
    selected: Option<(VehicleId, Option<GunId>)>,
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

impl Station {
    fn of(vehicle: &Vehicle) -> Option<Self> {
        let targets = vehicle.guns.iter().flatten().map(|gun| (gun.armament.id, gun.target));
        Some(Self { controls: vehicle.controls?, targets: targets.collect() })
    }

    fn obey(&mut self, order: &VehicleOrders) {
        self.controls = order.controls();
        self.targets.extend(order.guns.iter().map(|gun| (gun.id, gun.target)));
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
        self.stations.keys().copied()
    }

    fn station(&self, id: VehicleId) -> Option<&Station> {
        self.stations.get(&id).or(self.drafts.get(&id))
    }

    pub(super) fn controls(&self, id: VehicleId) -> Option<Controls> {
        self.station(id).map(|station| station.controls)
    }

    /// `None` if the view knows as much.
    pub(super) fn target(&self, id: VehicleId, gun: GunId) -> Option<Option<VehicleId>> {
        self.station(id)?.targets.get(&gun).copied()
    }

    /// The vehicles that have been given no pedal.
    pub(super) fn idle(&self) -> impl Iterator<Item = VehicleId> {
        self.stations
            .iter()
            .filter(|(_, station)| station.controls.throttle == 0.0)
            .map(|(&id, _)| id)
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

    /// Takes up a new turn, or the same one again after a lost connection. What was set while
    /// the last turn played is sent now.
    pub(super) fn prompt(
        &mut self,
        prompt: &Prompt,
        view: &View,
        seat: Seat,
    ) -> Result<Vec<Action>, Malformed> {
        let own = view.vehicles.iter().filter(|car| car.seat == seat);
        let mut stored: BTreeMap<_, _> =
            own.filter_map(|car| Some((car.id, Station::of(car)?))).collect();
        let pending: Option<Orders> = prompt.orders.as_ref().map(Json::read).transpose()?;
        for order in pending.iter().flat_map(|orders| &orders.vehicles) {
            stored.entry(order.id).and_modify(|station| station.obey(order));
        }
        let stored_ready = !prompt.waiting.contains(&seat);
        if prompt.turn != self.turn {
            (self.committed, self.reopened, self.ghost) = (stored_ready, false, None);
            self.orders_accepted = self.orders_sent;
        }
        (self.turn, self.is_open) = (prompt.turn, true);
        let shown = |(&id, station)| (id, self.stations.get(&id).unwrap_or(station).clone());
        self.stations = stored.iter().map(shown).collect();
        let is_out = |id: &mut VehicleId| {
            view.vehicle(*id).is_none_or(|car| car.status != VehicleStatus::Driving)
        };
        for target in self.stations.values_mut().flat_map(|station| station.targets.values_mut()) {
            target.take_if(is_out);
        }
        let kept = self.selected.filter(|(id, _)| self.stations.contains_key(id));
        self.selected = kept.or(self.stops().first().copied());
        if self.stations.is_empty() {
            return Ok(Vec::new());
        }
        let differs = self.stations != stored || self.committed != stored_ready;
        let lacking = differs && self.orders_accepted == self.orders_sent;
        Ok(lacking.then(|| self.order()).into_iter().chain([self.ask_for_ghost()]).collect())
    }

    pub(super) fn draft(&mut self, draft: &socket::Draft, view: &View) -> Result<(), Malformed> {
        let orders: Option<Orders> = draft.orders.as_ref().map(Json::read).transpose()?;
        self.drafts.retain(|id, _| view.vehicle(*id).is_some_and(|car| car.seat != draft.seat));
        for order in orders.iter().flat_map(|orders| &orders.vehicles) {
            if let Some(mut station) = view.vehicle(order.id).and_then(Station::of) {
                station.obey(order);
                self.drafts.insert(order.id, station);
            }
        }
        Ok(())
    }

    pub(super) fn turn_closed(&mut self) {
        (self.is_open, self.ghost) = (false, None);
        self.drafts.clear();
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

    /// Each vehicle, followed by each of its guns.
    fn stops(&self) -> Vec<(VehicleId, Option<GunId>)> {
        let guns = |station: &Station| {
            [None].into_iter().chain(station.targets.keys().copied().map(Some)).collect::<Vec<_>>()
        };
        self.stations
            .iter()
            .flat_map(|(&id, station)| guns(station).into_iter().map(move |gun| (id, gun)))
            .collect()
    }

    pub(super) fn select_next(&mut self, backwards: bool) {
        let mut stops = self.stops();
        if backwards {
            stops.reverse();
        }
        let after = stops.iter().skip_while(|stop| Some(**stop) != self.selected).nth(1);
        self.selected = after.or(stops.first()).copied();
    }

    pub(super) fn select_next_vehicle(&mut self) {
        let next = self.ids().find(|id| Some(*id) > self.selected()).or(self.ids().next());
        self.selected = next.map(|id| (id, None));
    }

    pub(super) fn commit(&mut self) -> Vec<Action> {
        let is_news = self.is_open && !std::mem::replace(&mut self.committed, true);
        is_news.then(|| self.order()).into_iter().collect()
    }

    /// `foes_of` gives a vehicle's possible targets, nearest first.
    pub(super) fn press(
        &mut self,
        key: KeyEvent,
        foes_of: &BTreeMap<VehicleId, Vec<VehicleId>>,
    ) -> Vec<Action> {
        let Some((id, gun)) = self.selected else { return Vec::new() };
        let before = self.stations.clone();
        let foes = |id| foes_of.get(&id).map_or(&[][..], Vec::as_slice);
        let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        let Some(Station { controls, targets }) = self.stations.get_mut(&id) else {
            return Vec::new();
        };
        let mut chosen: Vec<_> = targets
            .iter_mut()
            .filter(|(each, _)| gun.is_none_or(|gun| gun == **each))
            .map(|(_, target)| target)
            .collect();
        // Rounded, so that as many steps back as forth come to exactly where they began.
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
            KeyCode::Char('v') => {
                for (&id, station) in &mut self.stations {
                    station
                        .targets
                        .values_mut()
                        .for_each(|target| *target = foes(id).first().copied());
                }
            }
            _ => {}
        }
        if self.stations == before {
            return Vec::new();
        }
        self.reopened |= std::mem::take(&mut self.committed);
        if self.is_open { vec![self.order(), self.ask_for_ghost()] } else { Vec::new() }
    }

    fn orders(&self) -> Json {
        let order = |(&id, station): (_, &Station)| {
            VehicleOrders::new(id, station.controls).with_guns(station.targets.clone())
        };
        Json::of(&Orders::from_iter(self.stations.iter().map(order)))
    }

    fn order(&mut self) -> Action {
        self.orders_sent += 1;
        let orders =
            socket::Orders::builder().turn(self.turn).orders(self.orders()).ready(self.committed);
        Action::Submit(ClientMessage::Orders(orders.build()), self.orders_sent, false)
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
