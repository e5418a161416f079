//! Combat within a turn. In each tick all shots are aimed before any damage is applied, and all
//! damage is applied before any car is beaten, so neither seat nor id decides who dies first.

pub(crate) mod aim;
mod crew;
mod damage;
mod fire_control;
mod guns;
pub(crate) mod ordnance;
pub(crate) mod prospects;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, TICKS};
use turnpike_road_types::{Event, Face, Obstacle, RocketPath, VehicleId};

use self::{damage::Blow, fire_control::FireControl};
use crate::{course::Course, outline::Outline, state::State};

/// The combat state that lasts for one turn.
pub(crate) struct Fight {
    controls: Vec<(VehicleId, FireControl)>,
    fired: Vec<(VehicleId, usize)>,
    stressed: Vec<bool>,
    pub(crate) rocket_paths: Vec<RocketPath>,
}

/// A car's collision in the tick just played.
pub(crate) struct Collision {
    pub(crate) vehicle: VehicleId,
    pub(crate) into: Obstacle,
    pub(crate) change_of_velocity: Vector,
}

/// A car's landing or roll-over in the tick just played.
pub(crate) struct Fall {
    pub(crate) vehicle: VehicleId,
    pub(crate) face: Face,
    pub(crate) damage: f32,
}

/// One tick of combat, with everything that it can change.
pub(crate) struct CombatTick<'a> {
    pub(crate) course: &'a Course,
    pub(crate) state: &'a mut State,
    pub(crate) dice: &'a mut Dice,
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) fight: &'a mut Fight,
    pub(crate) tick: usize,
}

impl Fight {
    pub(crate) fn new(course: &Course, state: &State) -> Self {
        let driving = state.cars().filter(|(_, car)| car.is_driving());
        let controls =
            driving.filter_map(|(id, car)| Some((id, FireControl::of(course, state, car)?)));
        let stressed = vec![false; state.cars.len()];
        Self { controls: controls.collect(), fired: Vec::new(), stressed, rocket_paths: Vec::new() }
    }
}

impl CombatTick<'_> {
    pub(crate) fn play(&mut self, collisions: &[Collision], falls: &[Fall]) {
        let events_before = self.events.len();
        let mut blows: Vec<Blow> = collisions.iter().filter_map(|each| self.ram(each)).collect();
        blows.extend(falls.iter().filter_map(Blow::from_fall));
        self.fire_guns(&mut blows);
        self.fly_rockets(&mut blows);
        self.trip_mines(&mut blows);
        self.burn_fires(&mut blows);
        let is_last = self.tick == TICKS - 1;
        for blow in &blows {
            self.apply_blow(blow);
        }
        if is_last {
            self.reload();
            self.clear_old_hazards();
            self.reduce_stress();
        }
        if is_last || self.events.len() > events_before {
            self.mark_beaten_cars();
        }
    }

    /// The current tick, counted from the start of the match.
    fn now(&self) -> u32 {
        self.state.turns_played * TICKS as u32 + self.tick as u32
    }
}

/// The cars that stop shots, each with the height of its lowest point.
fn solids(state: &State) -> impl Iterator<Item = (VehicleId, Outline, f32)> + Clone {
    let solid = state.cars().filter(|(_, car)| car.status.is_solid());
    solid.map(|(id, car)| (id, car.outline(), car.stance.z))
}
