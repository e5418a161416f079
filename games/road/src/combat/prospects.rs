//! What a ghost's guns would do. Everyone else is taken to hold their speed and course, so that
//! nothing of their orders shows.

use turnpike_road_types::{Hold, Prospect, Reason, VehicleId};

use super::{
    aim,
    manning::{self, Duty, Laid, Manning},
};
use crate::{
    car::Motion,
    course::Course,
    outline::Outline,
    state::{Car, State},
    units::TICK_S,
};

pub(crate) struct Forecast<'a> {
    pub(crate) course: &'a Course,
    pub(crate) state: &'a State,
    pub(crate) vehicle: VehicleId,
    /// With its orders taken.
    pub(crate) car: &'a Car,
    /// Its ghost at each tick.
    pub(crate) path: &'a [Motion],
}

impl Forecast<'_> {
    /// One for each gun that has a target.
    pub(crate) fn prospects(&self) -> Vec<Prospect> {
        let mut prospects = Vec::new();
        if let Some(mut manning) = Manning::of(self.course, self.state, self.car) {
            for tick in 0..self.path.len() {
                let shots = manning.shots(self.car, tick, |laid| self.bears(laid, tick).is_ok());
                prospects.extend(shots.iter().map(|duty| self.shot(duty, tick)));
            }
            // If it bears at the end, there was nobody to fire it.
            let hold = |laid| self.bears(laid, self.path.len() - 1).err().unwrap_or(Hold::NoGunner);
            prospects.extend(
                manning.unfired().iter().map(|laid| self.held(laid.index, laid.target, hold(laid))),
            );
        }
        for (index, trigger) in self.car.triggers.iter().enumerate() {
            let unready =
                trigger.target.zip(manning::unready(self.course, self.state, self.car, index));
            prospects.extend(unready.map(|(target, hold)| self.held(index, target, hold)));
        }
        prospects.sort_by_key(|prospect| prospect.gun);
        prospects
    }

    fn bears(&self, laid: &Laid, tick: usize) -> Result<(), Hold> {
        let others = (self.state.cars())
            .filter(|(id, car)| car.status.is_solid() && ![self.vehicle, laid.target].contains(id))
            .map(|(_, car)| Outline::of(&coasted(car, tick), car.chassis().size));
        laid.gun.bears(
            self.course,
            &self.path[tick],
            coasted(&self.state[laid.target], tick).at,
            others,
        )
    }

    fn held(&self, index: usize, target: VehicleId, hold: Hold) -> Prospect {
        Prospect {
            vehicle: self.vehicle,
            gun: self.car.rig.guns[index].id,
            target,
            chance: 0,
            held: Some(hold),
            reasons: Vec::new(),
            gunner: None,
            tick: None,
            side: None,
        }
    }

    fn shot(&self, duty: &Duty, tick: usize) -> Prospect {
        let Laid { index, gun, target } = duty.laid;
        let prospect = Prospect {
            vehicle: self.vehicle,
            gun: self.car.rig.guns[index].id,
            target,
            gunner: Some(duty.gunner),
            tick: Some(tick),
            chance: 100,
            reasons: Vec::new(),
            held: None,
            side: None,
        };
        if gun.weapon.is_dropper() {
            return prospect;
        }
        let (own, theirs, chassis) =
            (&self.path[tick], coasted(&self.state[target], tick), self.state[target].chassis());
        let reasons = aim::reasons(self.car, duty, own, &theirs, chassis);
        let reason = |(cause, points)| Reason { cause, points };
        let side = Outline::of(&theirs, chassis.size).face_towards(own.at);
        let chance = aim::chance(reasons.clone());
        Prospect { chance, reasons: reasons.map(reason).collect(), side: Some(side), ..prospect }
    }
}

fn coasted(car: &Car, tick: usize) -> Motion {
    car.motion.after((tick + 1) as f32 * TICK_S)
}
