//! What a blow does to a car: armour, then hull and critical hits, and fire.

use turnpike_road_types::{Blast, Event, Face, Mode, Obstacle, Part, Specialism, VehicleId, Wheel};

use super::{Collision, CombatTick, Fall, ordnance::Explosion};
use crate::catalogue::{Tyres, Weapon};

/// Damage varies by this share either side of its mean, so that rivals cannot work out a car's
/// exact armour by counting hits.
const SPREAD: f32 = 0.3;

/// Damage is scaled by this in a deathrace. Cars in a pack can hardly miss, so at full damage the
/// leaders would wreck each other, and whoever hung back would win.
const IN_A_DEATHRACE: f32 = 0.35;

/// A smaller change of velocity than this, in m/s, does no harm.
const RAM_FROM: f32 = 2.0;
const RAM_DAMAGE_PER_METRE_A_SECOND: f32 = 2.6;
/// The share of collision damage that a car takes on its front bumper, so that ramming pays.
const BUMPER: f32 = 0.5;
/// The share of collision damage that a car takes with a rammer at the wheel.
const RAMMER: f32 = 0.5;
/// The share of collision damage that walls and props do.
const WALL: f32 = 0.6;

/// This much damage past the armour is always a critical hit. Less has a proportional chance.
const SURE_CRITICAL: u16 = 14;
const ENGINE_HIT: u8 = 35;
const STRESS_PAST_THE_ARMOUR: u8 = 4;

const FIRE_TURNS: u8 = 4;
/// The one tick of each turn at which fires do damage.
const FIRE_TICK: usize = 16;
const FIRE_DAMAGE: u16 = 3;
const FIRE_STRESS: u8 = 6;
/// In percent, for each turn of a fire.
const EXPLOSION_CHANCE: u32 = 6;
const EXPLOSION_DAMAGE: f32 = 30.0;

#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub(super) victim: VehicleId,
    pub(super) face: Face,
    /// The mean damage, before the random spread.
    pub(super) damage: f32,
    pub(super) stress: u8,
    pub(super) by: Option<VehicleId>,
    pub(super) ignites: bool,
}

impl Blow {
    pub(super) fn from_weapon(
        weapon: &Weapon,
        by: VehicleId,
        victim: VehicleId,
        face: Face,
    ) -> Self {
        let &Weapon { damage, stress, .. } = weapon;
        Self { victim, face, damage: damage.into(), stress, by: Some(by), ignites: false }
    }

    pub(super) fn from_fall(&Fall { vehicle: victim, face, damage }: &Fall) -> Option<Self> {
        let stress = (damage / 2.0) as u8;
        (damage >= 1.0).then_some(Self { victim, face, damage, stress, by: None, ignites: false })
    }
}

#[derive(Clone, Copy)]
enum Vital {
    Engine,
    Tyre,
    Fuel,
    Gun,
    Crew,
}

/// The chance, in percent, that a critical hit on a side strikes each part.
fn critical_odds(face: Face) -> [(Vital, u32); 5] {
    let [engine, tyre, fuel, gun, crew] = match face {
        Face::Front => [40, 15, 0, 20, 25],
        Face::Rear => [0, 25, 35, 15, 25],
        Face::Left | Face::Right => [10, 30, 10, 15, 35],
        Face::Top => [10, 0, 0, 40, 50],
        Face::Bottom => [25, 50, 25, 0, 0],
    };
    [
        (Vital::Engine, engine),
        (Vital::Tyre, tyre),
        (Vital::Fuel, fuel),
        (Vital::Gun, gun),
        (Vital::Crew, crew),
    ]
}

fn wheels_behind(face: Face) -> &'static [Wheel] {
    use Wheel::{FrontLeft, FrontRight, RearLeft, RearRight};
    match face {
        Face::Front => &[FrontLeft, FrontRight],
        Face::Rear => &[RearLeft, RearRight],
        Face::Left => &[FrontLeft, RearLeft],
        Face::Right => &[FrontRight, RearRight],
        Face::Top | Face::Bottom => &[FrontLeft, FrontRight, RearLeft, RearRight],
    }
}

impl CombatTick<'_> {
    /// Damage comes from the change of velocity, which reflects the closing speed and both masses.
    pub(super) fn ram(&self, collision: &Collision) -> Option<Blow> {
        let (victim, change) = (collision.vehicle, collision.change_of_velocity);
        let car = &self.state[victim];
        let face = car.stance.side_at(car.outline().face_towards(car.motion.at - change));
        let (by, scale) = match collision.into {
            Obstacle::Vehicle(other) => (self.state[other].is_driving().then_some(other), 1.0),
            _ => (None, WALL),
        };
        let bumper = if face == Face::Front { BUMPER } else { 1.0 };
        let scale = scale * if car.is_driven_by(Specialism::Rammer) { RAMMER } else { 1.0 };
        let damage = (change.length() - RAM_FROM) * RAM_DAMAGE_PER_METRE_A_SECOND * scale * bumper;
        let stress = (damage / 4.0) as u8;
        (damage >= 1.0).then_some(Blow { victim, face, damage, stress, by, ignites: false })
    }

    pub(super) fn apply_blow(&mut self, blow: &Blow) {
        let &Blow { victim, face, mut damage, mut stress, by, ignites } = blow;
        if self.course.scene.mode == Mode::Deathrace {
            (damage, stress) = (damage * IN_A_DEATHRACE, stress / 2);
        }
        if !self.state[victim].is_driving() {
            return;
        }
        if let Some(rival) = by.filter(|&by| self.state[by].team != self.state[victim].team) {
            self.state[rival].points += libm::roundf(damage) as u32;
            self.state[victim].last_hurt_by = Some(rival);
            if self.course.scene.mode.is_a_brawl() {
                self.state.last_stir = self.state.turns_played + 1;
            }
        }
        let amount = libm::roundf(damage * self.dice.between(1.0 - SPREAD, 1.0 + SPREAD)) as u16;
        let rig = &mut self.state[victim].rig;
        let armour = amount.min(rig.armour[face]);
        let through = amount - armour;
        let hull = through.min(rig.hull);
        rig.armour[face] -= armour;
        rig.hull -= hull;
        if amount > 0 {
            let (tick, vehicle) = (self.tick, victim);
            self.events.push(Event::Damaged { tick, vehicle, side: face, armour, hull, by });
        }
        let shock = if through > 0 { STRESS_PAST_THE_ARMOUR } else { 0 };
        self.add_stress(victim, stress.saturating_add(shock));
        if through > 0 && self.dice.below(SURE_CRITICAL.into()) < through.into() {
            let mut roll = self.dice.below(100);
            let is_rolled = |&(_, share): &(Vital, u32)| {
                roll.checked_sub(share).inspect(|rest| roll = *rest).is_none()
            };
            if let Some((vital, _)) = critical_odds(face).into_iter().find(is_rolled) {
                self.critical_hit(victim, face, vital);
            }
        }
        if ignites {
            self.critical_hit(victim, face, Vital::Fuel);
        }
    }

    /// Nothing happens if the part is already destroyed.
    fn critical_hit(&mut self, vehicle: VehicleId, face: Face, vital: Vital) {
        let (car, dice) = (&mut self.state[vehicle], &mut *self.dice);
        let rig = &mut car.rig;
        let part = match vital {
            Vital::Crew => return self.wound_someone(vehicle),
            Vital::Engine => (rig.engine > 0).then(|| {
                rig.engine = rig.engine.saturating_sub(ENGINE_HIT);
                Part::Engine
            }),
            Vital::Tyre if Tyres::of(rig).never_blow => None,
            Vital::Tyre => {
                let wheel =
                    dice.pick(wheels_behind(face)).filter(|wheel| !rig.flats.contains(wheel));
                rig.flats.extend(wheel);
                wheel.map(|&wheel| Part::Tyre { wheel })
            }
            Vital::Fuel => {
                (std::mem::replace(&mut car.burning, FIRE_TURNS) == 0).then_some(Part::Fuel)
            }
            Vital::Gun => {
                let index = dice.below(rig.guns.len() as u32) as usize;
                rig.guns.get_mut(index).filter(|gun| !gun.broken).map(|gun| {
                    gun.broken = true;
                    Part::Gun { gun: gun.id }
                })
            }
        };
        self.events.extend(part.map(|part| Event::Critical { tick: self.tick, vehicle, part }));
    }

    pub(super) fn burn_fires(&mut self, blows: &mut Vec<Blow>) {
        if self.tick != FIRE_TICK {
            return;
        }
        let burning = self.state.cars().filter(|(_, car)| car.burning > 0).map(|(id, _)| id);
        for vehicle in burning.collect::<Vec<_>>() {
            let (tick, car) = (self.tick, &mut self.state[vehicle]);
            car.burning -= 1;
            if car.is_driving() {
                let explodes = self.dice.below(100) < EXPLOSION_CHANCE;
                let hull = if explodes { car.rig.hull } else { car.rig.hull.min(FIRE_DAMAGE) };
                car.rig.hull -= hull;
                let (at, z, by) = (car.motion.at, car.stance.z, car.last_hurt_by);
                self.events.push(Event::Burned { tick, vehicle, hull });
                self.add_stress(vehicle, FIRE_STRESS);
                if explodes {
                    let blast = Explosion {
                        of: Blast::Fuel,
                        at,
                        z,
                        struck: Some(vehicle),
                        hazard: None,
                        damage: EXPLOSION_DAMAGE,
                        stress: FIRE_STRESS,
                        by,
                    };
                    self.explode(&blast, blows);
                    self.wound_everyone(vehicle);
                }
            }
            if self.state[vehicle].burning == 0 {
                self.events.push(Event::FireOut { tick, vehicle });
            }
        }
    }
}
