//! Fires the guns that are due in a tick, and reloads them at the end of the turn.

use turnpike_road_types::{Event, Face, Specialism, VehicleId};

use super::{
    CombatTick, aim,
    damage::Blow,
    fire_control::{AimedGun, DueShot},
    solids,
};
use crate::catalogue::Delivery;

/// The chance, in percent, that a flame hit starts a fire.
const IGNITION: u32 = 8;

impl CombatTick<'_> {
    pub(super) fn fire_guns(&mut self, blows: &mut Vec<Blow>) {
        let mut controls = std::mem::take(&mut self.fight.controls);
        controls.retain(|(vehicle, _)| self.state[*vehicle].is_driving());
        for (vehicle, control) in &mut controls {
            for shot in
                control.shots(&self.state[*vehicle], self.tick, |aimed| self.bears(*vehicle, aimed))
            {
                self.fire(*vehicle, &shot, blows);
            }
        }
        self.fight.controls = controls;
    }

    fn bears(&self, vehicle: VehicleId, &AimedGun { gun, target, .. }: &AimedGun) -> bool {
        let others = solids(self.state)
            .filter(|(id, ..)| ![vehicle, target].contains(id))
            .map(|(_, other, z)| (other, z));
        let (car, target) = (&self.state[vehicle], &self.state[target]);
        let (from, to) = ((&car.motion, &car.stance), (target.motion.at, target.stance.z));
        target.is_driving() && gun.bears(self.course, from, to, others).is_ok()
    }

    fn fire(&mut self, vehicle: VehicleId, shot: &DueShot, blows: &mut Vec<Blow>) {
        let (tick, weapon) = (self.tick, shot.aimed.gun.weapon);
        let gun = self.state[vehicle].rig.guns[shot.aimed.index].id;
        if weapon.is_dropper() {
            let hazard = self.drop_hazard(vehicle, weapon);
            self.events.push(Event::Dropped { tick, vehicle, gun, hazard });
        } else {
            let (car, target) = (&self.state[vehicle], &self.state[shot.aimed.target]);
            let reasons = aim::reasons(car, shot, &car.motion, &target.motion, target);
            let hit = self.dice.below(100) < aim::chance(reasons).into();
            let face =
                aim::side_struck(target.outline(), target.stance.is_overturned(), car.motion.at);
            let uppermost = target.stance.side_at(Face::Top);
            let blow = Blow::from_weapon(weapon, vehicle, shot.aimed.target, face);
            match weapon.delivery {
                Delivery::Rocket => self.launch(vehicle, &shot.aimed, hit),
                // A third of a flame's damage goes to the roof.
                Delivery::Flame if hit => blows.extend([
                    Blow {
                        damage: blow.damage * 2.0 / 3.0,
                        ignites: self.dice.below(100) < IGNITION,
                        ..blow
                    },
                    Blow { damage: blow.damage / 3.0, face: uppermost, stress: 0, ..blow },
                ]),
                _ => blows.extend(hit.then_some(blow)),
            }
            let (weapon, target) = (weapon.name.clone(), shot.aimed.target);
            self.events.push(Event::Shot { tick, vehicle, gun, weapon, target, hit });
        }
        let car = &mut self.state[vehicle];
        let trigger = &mut car.triggers[shot.aimed.index];
        trigger.ammo -= 1;
        trigger.sustained = trigger.sustained.saturating_add(1);
        let is_quick = weapon.reload > 1 && car.crew[shot.gunner].person.is(Specialism::Loader);
        trigger.reload = weapon.reload - u8::from(is_quick);
        car.crew[shot.gunner].shots_fired += 1;
        self.fight.fired.push((vehicle, shot.aimed.index));
    }

    /// Runs at the end of the turn. A loaded gun that did not fire loses its sustained-fire bonus.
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
