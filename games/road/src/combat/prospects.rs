//! Predicts a ghost's shots. Other cars are assumed to hold their speed and course, so that the
//! preview reveals nothing of their orders.

use turnpike_road_types::{Hold, Prospect, Reason, VehicleId};

use super::{
    aim,
    fire_control::{self, AimedGun, DueShot, FireControl},
};
use crate::{
    car::{GRAVITY, Motion},
    course::Course,
    outline::Outline,
    stance::Stance,
    state::{Car, State},
    units::TICK_S,
};

pub(crate) struct ShotForecast<'a> {
    pub(crate) course: &'a Course,
    pub(crate) state: &'a State,
    pub(crate) vehicle: VehicleId,
    /// The car with the previewed orders applied.
    pub(crate) car: &'a Car,
    /// Its ghost at each tick.
    pub(crate) path: &'a [(Motion, Stance)],
}

impl ShotForecast<'_> {
    pub(crate) fn prospects(&self) -> Vec<Prospect> {
        let mut prospects = Vec::new();
        if let Some(mut control) = FireControl::of(self.course, self.state, self.car) {
            for tick in 0..self.path.len() {
                let shots = control.shots(self.car, tick, |aimed| self.bears(aimed, tick).is_ok());
                prospects.extend(shots.iter().map(|shot| self.shot(shot, tick)));
            }
            // An unfired gun that can reach its target at the last tick had nobody to fire it.
            let hold = |gun| self.bears(gun, self.path.len() - 1).err().unwrap_or(Hold::NoGunner);
            for gun in control.unfired() {
                prospects.push(self.bare(gun.index, gun.target, Some(hold(gun))));
            }
        }
        for (index, trigger) in self.car.triggers.iter().enumerate() {
            let unready =
                trigger.target.zip(fire_control::unready(self.course, self.state, self.car, index));
            prospects.extend(unready.map(|(target, hold)| self.bare(index, target, Some(hold))));
        }
        prospects.sort_by_key(|prospect| prospect.gun);
        prospects
    }

    fn bears(&self, aimed: &AimedGun, tick: usize) -> Result<(), Hold> {
        let others = (self.state.cars())
            .filter(|(id, car)| car.status.is_solid() && ![self.vehicle, aimed.target].contains(id))
            .map(|(_, car)| (car, Outline::of(&coasted(car, tick), car.chassis().size)));
        let (target, (motion, stance)) = (&self.state[aimed.target], &self.path[tick]);
        let at = coasted(target, tick).at;
        // Few cars are in line, and on a circuit a height is slow to find.
        let in_line = others.filter(|(_, outline)| outline.met_between(motion.at, at).is_some());
        let others = in_line.map(|(car, outline)| (outline, self.coasted_z(car, tick)));
        aimed.gun.bears(self.course, (motion, stance), (at, self.coasted_z(target, tick)), others)
    }

    fn coasted_z(&self, car: &Car, tick: usize) -> f32 {
        let Some(map) = &self.course.height_map else { return 0.0 };
        let (ground, stance) = (map.at(coasted(car, tick).at).z, &car.stance);
        let seconds = (tick + 1) as f32 * TICK_S;
        match stance.is_in_the_air() {
            true => ground.max(stance.z + (stance.climb - GRAVITY * seconds / 2.0) * seconds),
            false => ground + stance.lift,
        }
    }

    /// A prospect with no shot in it.
    fn bare(&self, index: usize, target: VehicleId, held: Option<Hold>) -> Prospect {
        Prospect {
            vehicle: self.vehicle,
            gun: self.car.rig.guns[index].id,
            target,
            chance: 0,
            held,
            reasons: Vec::new(),
            gunner: None,
            tick: None,
            side: None,
        }
    }

    fn shot(&self, shot: &DueShot, tick: usize) -> Prospect {
        let AimedGun { index, gun, target } = shot.aimed;
        let bare = self.bare(index, target, None);
        let prospect =
            Prospect { gunner: Some(shot.gunner), tick: Some(tick), chance: 100, ..bare };
        if gun.weapon.is_dropper() {
            return prospect;
        }
        let (own, theirs, chassis) =
            (&self.path[tick].0, coasted(&self.state[target], tick), self.state[target].chassis());
        let reasons = aim::reasons(self.car, shot, own, &theirs, &self.state[target]);
        let reason = |(cause, points)| Reason { cause, points };
        let is_overturned = self.state[target].stance.is_overturned();
        let side = aim::side_struck(Outline::of(&theirs, chassis.size), is_overturned, own.at);
        let chance = aim::chance(reasons.clone());
        Prospect { chance, reasons: reasons.map(reason).collect(), side: Some(side), ..prospect }
    }
}

fn coasted(car: &Car, tick: usize) -> Motion {
    car.motion.after((tick + 1) as f32 * TICK_S)
}
