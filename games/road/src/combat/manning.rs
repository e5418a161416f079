//! Who fires which gun, and when. The turn and the preview both ask here.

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
pub(crate) struct Laid {
    /// Among the car's guns.
    pub(crate) index: usize,
    pub(crate) gun: Gun,
    pub(crate) target: VehicleId,
}

/// One character's shot in one turn.
#[derive(Clone, Copy)]
pub(crate) struct Duty {
    pub(crate) laid: Laid,
    /// An index into the crew.
    pub(crate) gunner: usize,
}

/// A car's guns and crew that have not fired yet this turn.
pub(crate) struct Manning {
    /// Droppers last.
    guns: Vec<Laid>,
    /// Each with the tick from which they are ready. The best gunner first.
    crew: Vec<(usize, usize)>,
}

/// What keeps a gun from firing this turn, wherever its target is.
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

impl Manning {
    /// `None` if no gun wants firing.
    pub(crate) fn of(course: &Course, state: &State, car: &Car) -> Option<Self> {
        let laid = car.triggers.iter().enumerate().filter_map(|(index, trigger)| {
            let target = trigger.target.filter(|_| unready(course, state, car, index).is_none())?;
            Some(Laid { index, gun: Gun::of(car, index), target })
        });
        let mut guns: Vec<_> = laid.collect();
        guns.first()?;
        guns.sort_by_key(|laid| laid.gun.weapon.is_dropper());
        let mut crew: Vec<_> =
            car.crew.iter().map(|rider| ready_tick(&rider.person)).enumerate().collect();
        crew.sort_by_key(|&(seat, _)| Reverse(car.crew[seat].person.gunnery));
        Some(Self { guns, crew })
    }

    pub(crate) fn unfired(&self) -> &[Laid] {
        &self.guns
    }

    /// The shots of a tick. Whoever is ready takes the first gun that bears, but the driver leaves
    /// one for each gunner who has yet to fire.
    pub(crate) fn shots(
        &mut self,
        car: &Car,
        tick: usize,
        bears: impl Fn(&Laid) -> bool,
    ) -> Vec<Duty> {
        self.crew.retain(|&(seat, _)| car.crew[seat].person.is_able());
        if self.crew.iter().all(|&(_, ready)| tick < ready) {
            return Vec::new();
        }
        let mut bearing =
            self.guns.iter().filter(|laid| !car.rig.guns[laid.index].broken && bears(laid));
        let (driver, mut shots) = (car.driver(), Vec::new());
        let gunners = self.crew.iter().filter(|(seat, _)| Some(*seat) != driver);
        let (ready, unready) = (
            gunners.clone().filter(|(_, ready)| tick >= *ready),
            gunners.filter(|(_, ready)| tick < *ready),
        );
        shots.extend(ready.zip(&mut bearing).map(|(&(gunner, _), &laid)| Duty { laid, gunner }));
        if let Some(&(gunner, _)) =
            self.crew.iter().find(|&&(seat, ready)| Some(seat) == driver && tick >= ready)
        {
            shots.extend(bearing.nth(unready.count()).map(|&laid| Duty { laid, gunner }));
        }
        self.guns.retain(|laid| shots.iter().all(|shot| shot.laid.index != laid.index));
        self.crew.retain(|(seat, _)| shots.iter().all(|shot| shot.gunner != *seat));
        shots
    }
}
