//! Taking the shots that are due.

use turnpike_road_types::{Event, Face, VehicleId};

use super::{
    Moment, aim,
    damage::Blow,
    manning::{Duty, Laid},
    solids,
};
use crate::{catalogue::Delivery, outline::Outline};

/// In percent, for each hit with a flame.
const IGNITION: u32 = 8;

impl Moment<'_> {
    pub(super) fn fire_guns(&mut self, blows: &mut Vec<Blow>) {
        let mut manned = std::mem::take(&mut self.fight.manned);
        manned.retain(|(vehicle, _)| self.state[*vehicle].is_driving());
        for (vehicle, manning) in &mut manned {
            for duty in
                manning.shots(&self.state[*vehicle], self.tick, |laid| self.bears(*vehicle, laid))
            {
                self.fire(*vehicle, &duty, blows);
            }
        }
        self.fight.manned = manned;
    }

    fn bears(&self, vehicle: VehicleId, &Laid { gun, target, .. }: &Laid) -> bool {
        let others = solids(self.state)
            .filter(|(id, _)| ![vehicle, target].contains(id))
            .map(|(_, other)| other);
        let (car, target) = (&self.state[vehicle], &self.state[target]);
        target.is_driving() && gun.bears(self.course, &car.motion, target.motion.at, others).is_ok()
    }

    fn fire(&mut self, vehicle: VehicleId, duty: &Duty, blows: &mut Vec<Blow>) {
        let (tick, weapon) = (self.tick, duty.laid.gun.weapon);
        let gun = self.state[vehicle].rig.guns[duty.laid.index].id;
        if weapon.is_dropper() {
            let hazard = self.drop_hazard(vehicle, weapon);
            self.events.push(Event::Dropped { tick, vehicle, gun, hazard });
        } else {
            let (car, target) = (&self.state[vehicle], &self.state[duty.laid.target]);
            let reasons = aim::reasons(car, duty, &car.motion, &target.motion, target.chassis());
            let hit = self.dice.below(100) < aim::chance(reasons).into();
            let face =
                Outline::of(&target.motion, target.chassis().size).face_towards(car.motion.at);
            let blow = Blow::from_weapon(weapon, vehicle, duty.laid.target, face);
            match weapon.delivery {
                Delivery::Rocket => self.launch(vehicle, &duty.laid, hit),
                // A third of a flame licks over the roof.
                Delivery::Flame if hit => blows.extend([
                    Blow {
                        worth: blow.worth * 2.0 / 3.0,
                        ignites: self.dice.below(100) < IGNITION,
                        ..blow
                    },
                    Blow { worth: blow.worth / 3.0, face: Face::Top, stress: 0, ..blow },
                ]),
                _ => blows.extend(hit.then_some(blow)),
            }
            let (weapon, target) = (weapon.name.clone(), duty.laid.target);
            self.events.push(Event::Shot { tick, vehicle, gun, weapon, target, hit });
        }
        let car = &mut self.state[vehicle];
        let trigger = &mut car.triggers[duty.laid.index];
        trigger.ammo -= 1;
        trigger.sustained = trigger.sustained.saturating_add(1);
        trigger.reload = weapon.reload;
        car.crew[duty.gunner].shots_fired += 1;
        self.fight.fired.push((vehicle, duty.laid.index));
    }

    /// At the end of the turn. A gun that was loaded and did not fire has lost its target's measure.
    pub(super) fn reload(&mut self) {
        self.fight.fired.sort_unstable();
        for (vehicle, car) in (0..).map(VehicleId).zip(&mut self.state.cars) {
            for (index, trigger) in car.triggers.iter_mut().enumerate() {
                match trigger.reload {
                    _ if self.fight.fired.binary_search(&(vehicle, index)).is_ok() => {}
                    0 => trigger.sustained = 0,
                    _ => trigger.reload -= 1,
                }
            }
        }
    }
}
