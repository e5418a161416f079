//! Wounds, stress, and when a car is beaten.

use std::ops::RangeInclusive;

use turnpike_road_types::{Event, Mode, Part, Specialism, VehicleId, VehicleStatus};

use super::CombatTick;
use crate::state::Car;

const SHOT_WOUND: RangeInclusive<u32> = 20..=55;
/// The wound to everyone in a car that is wrecked, and again if it explodes.
const WRECK_WOUND: RangeInclusive<u32> = 5..=35;
const STRESS_MAX: u8 = 100;
const STRESS_OF_A_WOUND: u8 = 10;
const STRESS_OF_A_FALL: u8 = 25;
/// The stress that a crew loses in each turn in which its car is not hit.
const STRESS_RECOVERY: u8 = 2;
/// A car with a dead engine is stranded below this speed, in m/s.
const STRANDED: f32 = 1.0;

impl CombatTick<'_> {
    pub(super) fn add_stress(&mut self, vehicle: VehicleId, stress: u8) {
        self.fight.stressed[usize::from(vehicle.0)] = true;
        for rider in &mut self.state[vehicle].crew {
            rider.stress = rider.stress.saturating_add(stress).min(STRESS_MAX);
        }
    }

    pub(super) fn reduce_stress(&mut self) {
        let cars = self.state.cars.iter_mut().zip(&self.fight.stressed);
        let quiet = cars.filter(|(car, stressed)| car.is_driving() && !**stressed);
        for rider in quiet.flat_map(|(car, _)| &mut car.crew) {
            rider.stress = rider.stress.saturating_sub(STRESS_RECOVERY);
        }
    }

    pub(super) fn wound_someone(&mut self, vehicle: VehicleId) {
        let driver = self.state[vehicle].driver();
        let index = self.dice.below(self.state[vehicle].crew.len() as u32) as usize;
        self.wound(vehicle, index, SHOT_WOUND);
        if let Some(crew) = self.state[vehicle].driver().filter(|&now| Some(now) != driver) {
            self.events.push(Event::NewDriver { tick: self.tick, vehicle, crew });
        }
    }

    pub(super) fn wound_everyone(&mut self, vehicle: VehicleId) {
        for index in 0..self.state[vehicle].crew.len() {
            self.wound(vehicle, index, WRECK_WOUND);
        }
    }

    fn wound(&mut self, vehicle: VehicleId, crew: usize, harm: RangeInclusive<u32>) {
        let harm = harm.start() + self.dice.below(harm.end() - harm.start() + 1);
        let harm =
            if self.state[vehicle].has_aboard(Specialism::Medic) { harm * 2 / 3 } else { harm };
        let person = &mut self.state[vehicle].crew[crew].person;
        if person.health == 0 {
            return;
        }
        let was_able = person.is_able();
        person.health = person.health.saturating_sub(harm as u8);
        let (part, falls) =
            (Part::Crew { crew, health: person.health }, was_able && !person.is_able());
        self.events.push(Event::Critical { tick: self.tick, vehicle, part });
        self.add_stress(vehicle, if falls { STRESS_OF_A_FALL } else { STRESS_OF_A_WOUND });
    }

    pub(super) fn mark_beaten_cars(&mut self) {
        let mode = self.course.scene.mode;
        let beaten = self.state.cars().filter_map(|(id, car)| Some((id, defeat(car, mode)?)));
        for (vehicle, status) in beaten.collect::<Vec<_>>() {
            if status == VehicleStatus::Wrecked {
                self.wound_everyone(vehicle);
            }
            let (now, car) = (self.now(), &mut self.state[vehicle]);
            (car.status, car.beaten_at) = (status, Some(now));
            self.events.push(Event::Out { tick: self.tick, vehicle, status, by: car.last_hurt_by });
        }
    }
}

fn defeat(car: &Car, mode: Mode) -> Option<VehicleStatus> {
    let mut able = car.crew.iter().filter(|rider| rider.person.is_able());
    let can_shoot = || {
        car.rig.guns.iter().zip(&car.triggers).any(|(gun, trigger)| !gun.broken && trigger.ammo > 0)
    };
    let is_stranded = car.rig.engine == 0 && car.motion.velocity.length() < STRANDED;
    match car.driver() {
        _ if !car.is_driving() => None,
        _ if car.rig.hull == 0 => Some(VehicleStatus::Wrecked),
        None => Some(VehicleStatus::Crewless),
        Some(_) if able.all(|rider| rider.stress == STRESS_MAX) => Some(VehicleStatus::Surrendered),
        Some(_) if is_stranded && (mode == Mode::Deathrace || !can_shoot()) => {
            Some(VehicleStatus::Surrendered)
        }
        Some(_) => None,
    }
}
