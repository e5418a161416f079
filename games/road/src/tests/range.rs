//! A firing range: practice on the flats, with one car at the origin facing east.

use turnpike_road_types::{Fitting, GunId, Prospect};

use super::*;
use crate::{catalogue::Chassis, state::Trigger};

pub(super) const SHOOTER: VehicleId = VehicleId(0);
pub(super) const TARGET: VehicleId = VehicleId(1);
pub(super) const PARKED: Controls = Controls::new(0.0, 0.0).with_handbrake(true);

impl Trial {
    /// The target stands `distance` to the east, with its tail to the shooter. Any others are far off.
    pub(super) fn range(seats: usize, distance: f32, seed: u32) -> Self {
        let mut trial = Self::seeded(seats, &json!({"mode": "practice"}), &seed.to_string());
        for car in 0..seats {
            trial.put(
                car,
                [[0.0, distance].get(car).copied().unwrap_or(500.0 * car as f32), 0.0],
                0.0,
                0.0,
            );
            trial.state.cars[car].controls = PARKED;
        }
        trial
    }

    /// Leaves a car with just these weapons, on the mounts from 0 up, all aimed at `target`.
    pub(super) fn arm(&mut self, car: VehicleId, weapons: [Option<&str>; 3], target: VehicleId) {
        let fitted = (0..)
            .map(GunId)
            .zip(weapons)
            .filter_map(|(id, weapon)| Some(Fitting::new(id, weapon?)));
        let car = &mut self.state[car];
        car.rig.guns = fitted.collect();
        car.triggers =
            vec![
                Trigger { target: Some(target), ammo: 30, reload: 0, sustained: 0, gunner: None };
                car.rig.guns.len()
            ];
    }

    pub(super) fn refit(&mut self, car: VehicleId, chassis: &str) {
        self.state[car].rig = Chassis::named(chassis).stock();
        self.state[car].rig.guns.clear();
        self.state[car].triggers.clear();
    }

    /// Plays turns with no new orders, and gives their events as they go on the wire.
    pub(super) fn wait(&mut self, turns: u32) -> Vec<Value> {
        let events = (0..turns).flat_map(|_| self.drive(&[]).events);
        events.map(|event| serde_json::to_value(event).unwrap()).collect()
    }

    pub(super) fn prospects(&self) -> Vec<Prospect> {
        let orders =
            [VehicleOrders::new(SHOOTER, self.state[SHOOTER].controls)].into_iter().collect();
        crate::preview::preview(
            &self.course,
            &self.state,
            Seat(0),
            &orders,
            false,
            &mut Dice::new("", 0, ""),
        )
        .shots
    }
}

/// One field of each event of a kind.
pub(super) fn pluck(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    events.iter().filter(|event| event["kind"] == kind).map(|event| event[field].clone()).collect()
}
