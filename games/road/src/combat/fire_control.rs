//! Decides who fires which gun, and when. Turns and previews share this.

use std::cmp::Reverse;

use turnpike_engine::TICKS;
use turnpike_road_types::{Hold, Person, VehicleId};

use super::aim::Gun;
use crate::{
    course::Course,
    state::{Car, State},
};

/// A gun that is loaded and has a target.
#[derive(Clone, Copy)]
pub(crate) struct AimedGun {
    /// An index into the car's guns.
    pub(crate) index: usize,
    pub(crate) gun: Gun,
    pub(crate) target: VehicleId,
}

/// One character's shot in one turn.
#[derive(Clone, Copy)]
pub(crate) struct DueShot {
    pub(crate) aimed: AimedGun,
    /// An index into the crew.
    pub(crate) gunner: usize,
}

/// A car's guns and crew that have not fired yet this turn.
pub(crate) struct FireControl {
    /// Droppers last.
    guns: Vec<AimedGun>,
    /// Each member's index and the tick from which they can fire. The best gunner comes first.
    crew: Vec<(usize, usize)>,
}

/// The reason, if any, that a gun cannot fire this turn wherever its target is.
pub(crate) fn unready(course: &Course, state: &State, car: &Car, index: usize) -> Option<Hold> {
    let trigger = &car.triggers[index];
    [
        (car.rig.guns[index].broken, Hold::Broken),
        (trigger.ammo == 0, Hold::Empty),
        (state.turns_played + 1 < course.scene.guns_from_turn, Hold::Ceasefire),
        (trigger.reload > 0, Hold::Reloading),
    ]
    .into_iter()
    .find_map(|(holds, reason)| holds.then_some(reason))
}

/// From tick 2 for the fastest to 20 for the slowest, and up to 7 later for wounds.
fn ready_tick(person: &Person) -> usize {
    let slowness = 10usize.saturating_sub(person.speed.into());
    let wounds = 100usize.saturating_sub(person.health.into());
    (2 + 2 * slowness + wounds / 10).min(TICKS - 1)
}

impl FireControl {
    /// `None` if no gun is loaded and has a target.
    pub(crate) fn of(course: &Course, state: &State, car: &Car) -> Option<Self> {
        let aimed = car.triggers.iter().enumerate().filter_map(|(index, trigger)| {
            let target = trigger.target.filter(|_| unready(course, state, car, index).is_none())?;
            Some(AimedGun { index, gun: Gun::of(car, index), target })
        });
        let mut guns: Vec<_> = aimed.collect();
        guns.first()?;
        guns.sort_by_key(|aimed| aimed.gun.weapon.is_dropper());
        let mut crew: Vec<_> =
            car.crew.iter().map(|rider| ready_tick(&rider.person)).enumerate().collect();
        crew.sort_by_key(|&(seat, _)| Reverse(car.crew[seat].person.gunnery));
        Some(Self { guns, crew })
    }

    pub(crate) fn unfired(&self) -> &[AimedGun] {
        &self.guns
    }

    /// The shots of a tick. A gun that has been given a gunner waits for them, and they fire no other.
    /// Each other ready gunner takes the first gun that can reach its target. The driver leaves one
    /// such gun for each gunner who is not ready yet.
    pub(crate) fn shots(
        &mut self,
        car: &Car,
        tick: usize,
        bears: impl Fn(&AimedGun) -> bool,
    ) -> Vec<DueShot> {
        self.crew.retain(|&(seat, _)| car.crew[seat].person.is_able());
        if self.crew.iter().all(|&(_, ready)| tick < ready) {
            return Vec::new();
        }
        let gunner_of = |aimed: &AimedGun| {
            let gunner = car.triggers[aimed.index].gunner.map(usize::from);
            gunner.filter(|&seat| car.crew[seat].person.is_able())
        };
        let working = self.guns.iter().filter(|aimed| !car.rig.guns[aimed.index].broken);
        let posts_of = |seat| working.clone().filter(move |aimed| gunner_of(aimed) == Some(seat));
        let mut shots = Vec::new();
        for &(gunner, _) in self.crew.iter().filter(|(_, ready)| tick >= *ready) {
            shots.extend(
                posts_of(gunner).find(|aimed| bears(aimed)).map(|&aimed| DueShot { aimed, gunner }),
            );
        }
        let mut bearing =
            working.clone().filter(|aimed| gunner_of(aimed).is_none() && bears(aimed));
        let (driver, mut free) =
            (car.driver(), self.crew.iter().filter(|(seat, _)| posts_of(*seat).next().is_none()));
        let gunners = free.clone().filter(|(seat, _)| Some(*seat) != driver);
        let ready = gunners.clone().filter(|(_, ready)| tick >= *ready);
        let unready = gunners.filter(|(_, ready)| tick < *ready);
        let manned = ready.zip(&mut bearing);
        shots.extend(manned.map(|(&(gunner, _), &aimed)| DueShot { aimed, gunner }));
        let driver = free.find(|&&(seat, ready)| Some(seat) == driver && tick >= ready);
        if let Some(&(gunner, _)) = driver {
            shots.extend(bearing.nth(unready.count()).map(|&aimed| DueShot { aimed, gunner }));
        }
        self.guns.retain(|aimed| shots.iter().all(|shot| shot.aimed.index != aimed.index));
        self.crew.retain(|(seat, _)| shots.iter().all(|shot| shot.gunner != *seat));
        shots
    }
}
