//! The fighting in a turn. Within a tick everything is aimed before anything is hurt, and nobody is
//! beaten until all of it has landed, so neither seat nor id decides who dies first.

pub(crate) mod aim;
mod crew;
mod damage;
mod guns;
mod manning;
pub(crate) mod ordnance;
pub(crate) mod prospects;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, TICKS};
use turnpike_road_types::{Event, Obstacle, RocketPath, VehicleId};

use self::{damage::Blow, manning::Manning};
use crate::{course::Course, outline::Outline, state::State};

/// What a turn's fighting keeps from tick to tick.
pub(crate) struct Fight {
    manned: Vec<(VehicleId, Manning)>,
    fired: Vec<(VehicleId, usize)>,
    /// Whether each car has been hurt.
    shaken: Vec<bool>,
    pub(crate) rocket_paths: Vec<RocketPath>,
}

/// A car's meeting with something, in the tick just played.
pub(crate) struct Collision {
    pub(crate) vehicle: VehicleId,
    pub(crate) into: Obstacle,
    pub(crate) change_of_velocity: Vector,
}

/// One tick, and all that can change in it.
pub(crate) struct Moment<'a> {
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
        let manned =
            driving.filter_map(|(id, car)| Some((id, Manning::of(course, state, car)?))).collect();
        Self {
            manned,
            fired: Vec::new(),
            shaken: vec![false; state.cars.len()],
            rocket_paths: Vec::new(),
        }
    }
}

impl Moment<'_> {
    pub(crate) fn play(&mut self, collisions: &[Collision]) {
        let told = self.events.len();
        let mut blows: Vec<Blow> = collisions.iter().filter_map(|each| self.ram(each)).collect();
        self.fire_guns(&mut blows);
        self.fly_rockets(&mut blows);
        self.trip_mines(&mut blows);
        self.feed_fires(&mut blows);
        let is_last = self.tick == TICKS - 1;
        for blow in &blows {
            self.land(blow);
        }
        if is_last {
            self.reload();
            self.clear_old_hazards();
            self.steady_nerves();
        }
        if is_last || self.events.len() > told {
            self.count_out_the_beaten();
        }
    }

    /// The tick of the match.
    fn now(&self) -> u32 {
        self.state.turns_played * TICKS as u32 + self.tick as u32
    }
}

/// The cars and wrecks that can be in the way, with their ids.
fn solids(state: &State) -> impl Iterator<Item = (VehicleId, Outline)> + Clone {
    let solid = state.cars().filter(|(_, car)| car.status.is_solid());
    solid.map(|(id, car)| (id, Outline::of(&car.motion, car.chassis().size)))
}
