//! Rockets, mines and oil, which stay in the match after they are fired.

use rapier2d::math::Vector;
use turnpike_engine::TICKS;
use turnpike_road_types::{self as road, Blast, Event, Face, HazardKind, RocketPath, VehicleId};

use super::{CombatTick, aim, damage::Blow, fire_control::AimedGun, solids};
use crate::{
    catalogue::{Delivery, Weapon},
    handling::Handling,
    outline::Outline,
    sight::{CAR_HEIGHT, GUN_HEIGHT},
    state::{Altitude, Hazard, Rocket},
    units::{TICK_S, milli, point},
};

pub(crate) const ROCKET_SPEED: f32 = 70.0;
/// How far a rocket follows a target that runs, as a share of the weapon's range.
const PURSUIT: f32 = 2.0;
/// How far to one side a rocket that misses is aimed.
const MISS: [f32; 2] = [4.0, 9.0];

const BLAST_RADIUS: f32 = 6.0;
/// The share of a blast's damage that falls on a roof right beside it.
const SPLASH: f32 = 0.5;
/// A blast's impulse, in newton-seconds for each point of damage.
const SHOVE: f32 = 140.0;

/// Beyond this many hazards, the oldest is removed.
const HAZARDS_MAX: usize = 200;
const MINE_TURNS: u32 = 60;
const OIL_TURNS: u32 = 30;
/// A mine is harmless at first, so that the car that laid it can get clear.
const ARMING_TICKS: u32 = 12;
/// A car that is further than this above the ground, in metres, does not set a mine off.
pub(crate) const MINE_CLEARANCE: f32 = 0.2;

impl Hazard {
    pub(crate) fn shown(&self) -> road::Hazard {
        let ([x, y], radius) = (point(self.at), milli(self.radius()));
        road::Hazard { id: self.id, kind: self.kind, x, y, radius }
    }
}

/// `struck` is the car that was hit directly, or that exploded.
pub(super) struct Explosion {
    pub(super) of: Blast,
    pub(super) at: Vector,
    /// 0 on a level track.
    pub(super) z: f32,
    pub(super) struck: Option<VehicleId>,
    pub(super) hazard: Option<u32>,
    pub(super) damage: f32,
    pub(super) stress: u8,
    pub(super) by: Option<VehicleId>,
}

impl CombatTick<'_> {
    fn new_id(&mut self) -> u32 {
        self.state.ordnance_made += 1;
        self.state.ordnance_made
    }

    pub(super) fn launch(&mut self, by: VehicleId, aimed: &AimedGun, will_hit: bool) {
        let (at, target) = (self.state[by].motion.at, self.state[aimed.target].motion);
        let lead = target.after(at.distance(target.at) / ROCKET_SPEED).at;
        let aside =
            self.dice.between(MISS[0], MISS[1]) * if self.dice.below(2) == 0 { 1.0 } else { -1.0 };
        let (heading, distance) =
            (lead + (lead - at).normalize_or_zero().perp() * aside - at).normalize_and_length();
        let altitude = self.course.height_map.as_ref().map(|_| {
            let (from, to) = (self.state[by].stance.z, self.state[aimed.target].stance.z);
            Altitude { z: from + GUN_HEIGHT, gradient: (to - from) / distance.max(1.0) }
        });
        let rocket = Rocket {
            altitude,
            id: self.new_id(),
            at,
            heading,
            weapon: aimed.gun.weapon.name.clone(),
            by,
            locked_on: will_hit.then_some(aimed.target),
            metres_left: if will_hit { PURSUIT * aimed.gun.weapon.range } else { distance },
        };
        self.state.rockets.push(rocket);
    }

    pub(super) fn fly_rockets(&mut self, blows: &mut Vec<Blow>) {
        let mut rockets = std::mem::take(&mut self.state.rockets);
        rockets.retain_mut(|rocket| {
            let ended = self.fly(rocket);
            self.record(rocket);
            let Some(struck) = ended else { return true };
            let weapon = Weapon::named(&rocket.weapon);
            if let Some(victim) = struck {
                let car = &self.state[victim];
                let from = car.motion.at - rocket.heading;
                let face = aim::side_struck(car.outline(), car.stance.is_overturned(), from);
                blows.push(Blow::from_weapon(weapon, rocket.by, victim, face));
            }
            let place = (rocket.at, rocket.altitude.map_or(0.0, |altitude| altitude.z));
            let blast = Explosion::from_weapon(Blast::Rocket, weapon, rocket.by, place, struck);
            self.explode(&blast, blows);
            false
        });
        self.state.rockets = rockets;
    }

    /// Advances a rocket one tick. Returns `Some` if it explodes, with the car that it hit, if any.
    fn fly(&self, rocket: &mut Rocket) -> Option<Option<VehicleId>> {
        if let Some(target) = rocket.locked_on.map(|target| &self.state[target]) {
            let way = target.motion.at - rocket.at;
            rocket.heading = way.normalize_or(rocket.heading);
            if let Some(Altitude { z, gradient }) = &mut rocket.altitude {
                *gradient = (target.stance.z + GUN_HEIGHT - *z) / way.length().max(1.0);
            }
        }
        let travel = rocket.metres_left.min(ROCKET_SPEED * TICK_S);
        let (from, to) = (rocket.at, rocket.at + rocket.heading * travel);
        let height = |share: f32| {
            rocket
                .altitude
                .map_or(GUN_HEIGHT, |Altitude { z, gradient }| z + gradient * travel * share)
        };
        let cars =
            solids(self.state).filter(|(id, ..)| *id != rocket.by).filter_map(|(id, car, z)| {
                let share = car.met_between(from, to)?;
                let is_level_with_it = (0.0..CAR_HEIGHT).contains(&(height(share) - z));
                (is_level_with_it || rocket.locked_on == Some(id)).then_some((share, Some(id)))
            });
        let wall = self.course.walls.met_between(from, to).map(|share| (share * 0.9, None));
        let ground = self.course.height_map.as_ref().filter(|map| map.at(to).z > height(1.0));
        let obstacles = cars.chain(wall).chain(ground.map(|_| (1.0, None)));
        let first = obstacles.min_by(|a, b| a.0.total_cmp(&b.0));
        let share = first.map_or(1.0, |(share, _)| share);
        rocket.at = from + (to - from) * share;
        rocket.altitude = rocket.altitude.map(|altitude| Altitude { z: height(share), ..altitude });
        rocket.metres_left -= travel;
        first.map(|(_, struck)| struck).or((rocket.metres_left <= 0.0).then_some(None))
    }

    fn record(&mut self, rocket: &Rocket) {
        let paths = &mut self.fight.rocket_paths;
        let index = paths.iter().position(|path| path.id == rocket.id).unwrap_or_else(|| {
            let (x, y, z) = Default::default();
            paths.push(RocketPath { id: rocket.id, from: self.tick, x, y, z });
            paths.len() - 1
        });
        paths[index].x.push(milli(rocket.at.x));
        paths[index].y.push(milli(rocket.at.y));
        paths[index].z.extend(rocket.altitude.map(|altitude| milli(altitude.z)));
    }

    pub(super) fn drop_hazard(&mut self, by: VehicleId, weapon: &Weapon) -> road::Hazard {
        let kind =
            if weapon.delivery == Delivery::Mine { HazardKind::Mine } else { HazardKind::Oil };
        let (id, dropped_at, car) = (self.new_id(), self.now(), &self.state[by]);
        let mut hazard =
            Hazard { id, kind, at: car.motion.at, weapon: weapon.name.clone(), by, dropped_at };
        hazard.at -= car.motion.heading * (car.chassis().size.x / 2.0 + hazard.radius() + 0.3);
        let shown = hazard.shown();
        if self.state.hazards.len() == HAZARDS_MAX {
            self.state.hazards.remove(0);
        }
        self.state.hazards.push(hazard);
        shown
    }

    pub(super) fn trip_mines(&mut self, blows: &mut Vec<Blow>) {
        let (now, mut hazards) = (self.now(), std::mem::take(&mut self.state.hazards));
        hazards.retain(|mine| {
            let is_armed = mine.kind == HazardKind::Mine && now >= mine.dropped_at + ARMING_TICKS;
            let Some(victim) = is_armed.then(|| self.car_on(mine)).flatten() else { return true };
            let weapon = Weapon::named(&mine.weapon);
            let stance = self.state[victim].stance;
            blows.push(Blow::from_weapon(weapon, mine.by, victim, stance.side_at(Face::Bottom)));
            let blast = Explosion::from_weapon(
                Blast::Mine,
                weapon,
                mine.by,
                (mine.at, stance.z),
                Some(victim),
            );
            self.explode(&Explosion { hazard: Some(mine.id), ..blast }, blows);
            false
        });
        self.state.hazards = hazards;
    }

    /// The car that is over a mine, or the nearest if there are several.
    fn car_on(&self, mine: &Hazard) -> Option<VehicleId> {
        const NEAR: f32 = 5.0;
        let near = self.state.cars().filter(|(_, car)| {
            car.motion.at.distance_squared(mine.at) < NEAR * NEAR
                && car.status.is_solid()
                && car.stance.lift < MINE_CLEARANCE
        });
        let gaps = near.map(|(id, car)| (id, car.outline().distance_to(mine.at)));
        gaps.filter(|(_, gap)| *gap < mine.radius())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(id, _)| id)
    }

    pub(super) fn clear_old_hazards(&mut self) {
        let now = self.now();
        self.state.hazards.retain(|hazard| {
            let turns = if hazard.kind == HazardKind::Mine { MINE_TURNS } else { OIL_TURNS };
            now < hazard.dropped_at + turns * TICKS as u32
        });
    }

    /// Pushes every nearby car, and damages all but the one hit directly. Walls block the blast.
    pub(super) fn explode(&mut self, blast: &Explosion, blows: &mut Vec<Blow>) {
        let &Explosion { of, at, z, struck, hazard, damage, stress, by } = blast;
        let (tick, is_level) = (self.tick, self.course.height_map.is_none());
        let ([x, y], height, radius) =
            (point(at), (!is_level).then(|| milli(z)), milli(BLAST_RADIUS));
        self.events.push(Event::Explosion {
            tick,
            of,
            x,
            y,
            z: height,
            radius,
            vehicle: struck,
            hazard,
        });
        let strength = |(id, car, bottom): (VehicleId, Outline, f32)| {
            let above_or_below = (bottom - z).max(z - bottom - CAR_HEIGHT);
            (id, 1.0 - car.distance_to(at).max(above_or_below) / BLAST_RADIUS)
        };
        let reached: Vec<_> =
            solids(self.state).map(strength).filter(|(_, strength)| *strength > 0.0).collect();
        for (victim, strength) in reached {
            let car = &mut self.state[victim];
            if self.course.walls.met_between(at, car.motion.at).is_some() {
                continue;
            }
            let away = (car.motion.at - at).normalize_or_zero();
            // Push off-centre, so that the car also rotates.
            let arm =
                car.motion.heading * car.motion.heading.dot(at - car.motion.at).clamp(-0.8, 0.8);
            let handling = Handling::of(&car.rig);
            car.motion.push(&handling, arm, away * (SHOVE * damage * strength));
            if !is_level {
                car.stance.blast(&car.motion, &handling, away, damage * strength);
            }
            if Some(victim) != struck {
                let (damage, stress) = (damage * SPLASH * strength, stress / 2);
                let face = car.stance.side_at(Face::Top);
                blows.push(Blow { victim, face, damage, stress, by, ignites: false });
            }
        }
    }
}

impl Explosion {
    fn from_weapon(
        of: Blast,
        weapon: &Weapon,
        by: VehicleId,
        (at, z): (Vector, f32),
        struck: Option<VehicleId>,
    ) -> Self {
        let &Weapon { damage, stress, .. } = weapon;
        Self { of, at, z, struck, hazard: None, damage: damage.into(), stress, by: Some(by) }
    }
}
