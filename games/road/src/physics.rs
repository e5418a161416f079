//! The rapier physics world, which moves bodies and resolves collisions. It is rebuilt from the
//! state every turn, always in the same order, because the order of insertion changes results.

use rapier2d::prelude::*;
use turnpike_road_types::{Obstacle, PropId, VehicleId};

use crate::{
    car::Motion,
    course::{Course, LOW_COVER_HEIGHT},
    handling::Handling,
    sight::CAR_HEIGHT,
    state::{Car, Prop, State},
    units::TICK_S,
    walls,
};

/// Rapier's own continuous collision detection does nothing for two fast bodies. Looking this far
/// ahead keeps cars from passing through each other at up to 100 m/s each.
const CONTACT_PREDICTION: f32 = 4.0;
/// A margin on how far a car can reach in a turn at its present speed, in metres.
const REACH: f32 = 14.0;

const WALLS: Group = Group::GROUP_1;
const LOW_COVER: Group = Group::GROUP_2;
/// The other groups are layers of height above the ground. Two bodies meet only if they share one.
const LAYER_HEIGHT: f32 = 0.4;
const LAYERS: u32 = 30;

/// The groups of a body that reaches from `lift` above the ground to `height` above that.
fn groups(lift: f32, height: f32, is_solid: bool) -> InteractionGroups {
    let count = (height / LAYER_HEIGHT).round() as u32;
    let lowest = ((lift / LAYER_HEIGHT) as u32).min(LAYERS - count);
    let layers = Group::from_bits_retain(((1 << count) - 1) << lowest << 2);
    let walls = if lift < LOW_COVER_HEIGHT { WALLS | LOW_COVER } else { WALLS };
    InteractionGroups::new(
        layers,
        if is_solid { walls | layers } else { walls },
        InteractionTestMode::And,
    )
}

/// A car that has left the match touches only walls, so that it blocks nobody who is still racing.
fn groups_of(car: &Car) -> InteractionGroups {
    groups(car.stance.lift, CAR_HEIGHT, car.status.is_solid())
}

pub(crate) struct Physics {
    rapier: PhysicsWorld,
    cars: Vec<(RigidBodyHandle, ColliderHandle)>,
    /// Only the props that might move this turn, each with its index in the state.
    props: Vec<(usize, RigidBodyHandle, ColliderHandle)>,
}

impl Physics {
    pub(crate) fn new(course: &Course, state: &State) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vector::ZERO;
        let solid = |collider: ColliderBuilder, groups| {
            let collider = collider.friction(walls::FRICTION).restitution(walls::RESTITUTION);
            collider.collision_groups(groups)
        };
        let low_cover = course.low_cover.iter().map(|cover| (&cover.walls, LOW_COVER));
        for (walls, group) in [(&course.walls, WALLS)].into_iter().chain(low_cover) {
            let groups = InteractionGroups::new(group, Group::ALL, InteractionTestMode::And);
            for shape in walls.shapes() {
                rapier.insert_collider(solid(ColliderBuilder::new(shape.clone()), groups), None);
            }
        }
        let moving = || RigidBodyBuilder::dynamic().can_sleep(false);

        let cars = state.cars.iter().map(|car| {
            let Motion { at, heading, velocity, spin, .. } = car.motion;
            let rotation = Rotation::from_cos_sin_unchecked(heading.x, heading.y);
            let body = moving().pose(Pose::from_parts(at, rotation));
            let body = body.linvel(velocity).angvel(spin);
            let (half, mass) = (car.chassis().size / 2.0, Handling::of(&car.rig).mass);
            let hull = solid(ColliderBuilder::cuboid(half.x, half.y).mass(mass), groups_of(car));
            rapier.insert(body.soft_ccd_prediction(CONTACT_PREDICTION), hull)
        });
        let cars = cars.collect();
        // A prop costs as much as a car, and most lie still and out of everything's reach.
        let movers = state.cars.iter().map(|car| (car.motion.at, car.motion.velocity));
        let rolling = state.props.iter().filter(|prop| prop.velocity != Vector::ZERO);
        let movers = movers.chain(rolling.map(|prop| (prop.at, prop.velocity)));
        let reaches: Vec<_> =
            movers.map(|(at, velocity)| (at, velocity.length() + REACH)).collect();
        let might_move =
            |prop: &Prop| reaches.iter().any(|&(at, reach)| at.distance(prop.at) < reach);
        let props = state.props.iter().enumerate().filter(|(_, prop)| might_move(prop));
        let props = props.map(|(index, prop)| {
            let body = moving().translation(prop.at).linvel(prop.velocity).lock_rotations();
            let shape = ColliderBuilder::ball(prop.radius()).mass(prop.mass());
            let shape = solid(shape, groups(0.0, LOW_COVER_HEIGHT, true)).restitution(0.6);
            let (body, collider) = rapier.insert(body, shape);
            (index, body, collider)
        });
        let props = props.collect();

        // A zero-length step restores the contacts that the last turn ended with.
        rapier.integration_parameters.dt = 0.0;
        rapier.step();
        rapier.integration_parameters.dt = TICK_S;
        Self { rapier, cars, props }
    }

    /// Plays one tick, from the state's velocities to its new positions.
    pub(crate) fn step(&mut self, state: &mut State) {
        for (car, (body, _)) in state.cars.iter().zip(&self.cars) {
            let body = &mut self.rapier.bodies[*body];
            body.set_linvel(car.motion.velocity, false);
            body.set_angvel(car.motion.spin, false);
        }
        for &(index, body, _) in &self.props {
            self.rapier.bodies[body].set_linvel(state.props[index].velocity, false);
        }
        self.rapier.step();
        for (car, (body, _)) in state.cars.iter_mut().zip(&self.cars) {
            let body = &self.rapier.bodies[*body];
            let heading = Vector::new(body.rotation().cos(), body.rotation().sin());
            let (at, velocity, spin) = (body.translation(), body.linvel(), body.angvel());
            car.motion = Motion { at, heading, velocity, spin, ..car.motion };
        }
        for &(index, body, _) in &self.props {
            let (prop, body) = (&mut state.props[index], &self.rapier.bodies[body]);
            *prop = Prop { kind: prop.kind, at: body.translation(), velocity: body.linvel() };
        }
    }

    /// Call it when a car has finished, or its height above the ground has changed.
    pub(crate) fn update_groups(&mut self, index: usize, car: &Car) {
        let (handle, groups) = (self.cars[index].1, groups_of(car));
        // Rapier does more work for any collider that has been borrowed to be changed.
        if self.rapier.colliders[handle].collision_groups() != groups {
            self.rapier.colliders[handle].set_collision_groups(groups);
        }
    }

    /// The impulse that walls gave a car in the last tick.
    pub(crate) fn wall_impulse(&self, car: usize) -> f32 {
        let is_wall = |collider: ColliderHandle| self.rapier.colliders[collider].parent().is_none();
        (self.rapier.contact_pairs_with(self.cars[car].1))
            .filter(|pair| is_wall(pair.collider1) || is_wall(pair.collider2))
            .map(|pair| pair.total_impulse_magnitude())
            .sum()
    }

    /// What pushed a car hardest in the last tick.
    pub(crate) fn struck_by(&self, car: usize) -> Obstacle {
        let own = self.cars[car].1;
        let hardest = (self.rapier.contact_pairs_with(own))
            .max_by(|a, b| a.total_impulse_magnitude().total_cmp(&b.total_impulse_magnitude()))
            .filter(|pair| pair.total_impulse_magnitude() > 0.0);
        let other =
            hardest.map(|pair| if pair.collider1 == own { pair.collider2 } else { pair.collider1 });
        let car = self.cars.iter().position(|(_, collider)| Some(*collider) == other);
        let prop = self.props.iter().find(|(.., collider)| Some(*collider) == other);
        match (car, prop) {
            (Some(index), _) => Obstacle::Vehicle(VehicleId(index as u16)),
            (_, Some(&(index, ..))) => Obstacle::Prop(PropId(index as u16)),
            _ => Obstacle::Wall,
        }
    }
}
