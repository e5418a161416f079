//! Tipping, rolling over and righting. A car rests on its wheels or on its roof, and once it is past
//! the tipping point of one it rolls on to the other.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use rapier2d::math::Vector;
use turnpike_road_types::Face;

use super::Stance;
use crate::{car::Motion, catalogue::Chassis, ground::Ground, handling::Handling};

/// In radians from a resting position.
const TIPPING_POINT: f32 = 0.8;
/// The roll acceleration for each g of unbalanced sideways force, in radians a second squared.
const ROLL_RESPONSE: f32 = 4.7;
/// As a chassis's `stability`, for any car on its roof.
const ROOF_STABILITY: f32 = 0.8;
/// Past the tipping point a car rolls at least this fast, in radians a second, or at this rate for
/// each m/s that it is moving sideways.
const TUMBLE_RATE: f32 = 3.0;
const TUMBLE_FOR_SPEED: f32 = 0.42;
const TIP_RATE_MAX: f32 = 9.0;
/// The share of its roll rate that a car keeps as it strikes its wheels or its roof.
const BOUNCE: f32 = 0.3;
/// A slower roll than this, in radians a second, ends there.
const SETTLED: f32 = 0.4;
/// The share of the tyres' sideways force that tips a car. No car can roll itself over by steering on level asphalt.
const FOR_GRIP: f32 = 0.7;
/// The tipping force of a side slope, in g for each radian.
const FOR_LEAN: f32 = 1.35;
/// It fades below this speed, in m/s, or a slow car on a steep bank would tumble all the way down.
const LEAN_SPEED: f32 = 10.0;
/// The crew can work at righting a car that is slower than this, in m/s. So a rival cannot keep it over by pushing it.
const RIGHTING_SPEED_MAX: f32 = 6.0;
/// Tyres that go sideways faster than this on loose ground, in m/s, dig in and trip the car. The force is in g for each m/s more.
const TRIP_FROM: f32 = 11.0;
const TRIP: f32 = 0.1;
/// The roll rate that a collision gives, for each m/s by which it changes the sideways speed.
const COLLISION_ROLL: f32 = 0.17;
/// For each point of damage of a blast beside a sedan: its upward speed, and its roll rate at a stability of 1.
const BLAST_CLIMB: f32 = 0.06;
const BLAST_ROLL: f32 = 0.112;
const SEDAN_MASS: f32 = 1200.0;

fn wrapped(angle: f32) -> f32 {
    if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle }
}

impl Stance {
    pub(crate) fn is_overturned(&self) -> bool {
        self.tip.abs() > FRAC_PI_2
    }

    pub(crate) fn is_on_its_wheels(&self) -> bool {
        self.tip.abs() < TIPPING_POINT
    }

    /// Whether it is neither flying nor rocking.
    pub(crate) fn is_settled(&self) -> bool {
        !self.is_in_the_air() && self.tip_rate == 0.0 && self.tip_from_rest() == 0.0
    }

    /// Its roll from level.
    pub(crate) fn whole_roll(&self) -> f32 {
        wrapped(self.lean + self.tip)
    }

    /// The side of the car that is where `face` would be if it stood on its wheels.
    pub(crate) fn side_at(&self, face: Face) -> Face {
        match (self.is_overturned(), face) {
            (true, Face::Top) => Face::Bottom,
            (true, Face::Bottom) => Face::Top,
            (true, Face::Left) => Face::Right,
            (true, Face::Right) => Face::Left,
            _ => face,
        }
    }

    pub(crate) fn set_tip(&mut self, tip: f32) {
        self.tip = wrapped(tip);
    }

    fn rest(&self) -> f32 {
        if self.is_overturned() { PI.copysign(self.tip) } else { 0.0 }
    }

    pub(super) fn tip_from_rest(&self) -> f32 {
        self.tip - self.rest()
    }

    pub(super) fn add_tip_rate(&mut self, change: f32) {
        self.tip_rate = (self.tip_rate + change).clamp(-TIP_RATE_MAX, TIP_RATE_MAX);
    }

    /// The force that would tip the car to its right, in g. `side_force` is the ground's, to the left.
    #[inline(always)]
    pub(super) fn tipping_force(&self, car: &Motion, side_force: f32, ground: Ground) -> f32 {
        let sideways = car.heading.perp_dot(car.velocity);
        let trip =
            if ground.is_loose() { TRIP * (sideways.abs() - TRIP_FROM).max(0.0) } else { 0.0 };
        let pace = (car.velocity.length_squared() / (LEAN_SPEED * LEAN_SPEED)).min(1.0);
        FOR_GRIP * side_force + (FOR_LEAN * self.lean * pace - trip.copysign(sideways)) * self.load
    }

    #[inline(always)]
    pub(super) fn update_tip(&mut self, car: &Motion, chassis: &Chassis, push: f32, dt: f32) {
        let stability = if self.is_overturned() { ROOF_STABILITY } else { chassis.stability };
        let (angle, holding) = (self.tip_from_rest(), stability * self.load);
        let is_at_rest = angle == 0.0 && self.tip_rate == 0.0;
        if is_at_rest && (push.abs() <= holding || self.is_in_the_air()) {
            return;
        }
        if angle.abs() > TIPPING_POINT {
            let least =
                TUMBLE_RATE.max(TUMBLE_FOR_SPEED * car.heading.perp_dot(car.velocity).abs());
            self.tip_rate =
                least.min(TIP_RATE_MAX).max(self.tip_rate.abs()).copysign(self.tip_rate);
        } else {
            let side = [angle, self.tip_rate].into_iter().find(|way| *way != 0.0).unwrap_or(push);
            let restoring = holding * (1.0 - angle.abs() / TIPPING_POINT);
            self.add_tip_rate(ROLL_RESPONSE * (push - restoring.copysign(side)) * dt);
        }
        let mut next = angle + self.tip_rate * dt;
        if next * angle < 0.0 && !self.is_in_the_air() {
            let rate = self.tip_rate * BOUNCE;
            (next, self.tip_rate) = (0.0, if rate.abs() < SETTLED { 0.0 } else { rate });
        }
        self.set_tip(self.rest() + next);
    }

    /// Lets the crew work at righting the car for `dt` seconds, if it lies on its roof.
    pub(crate) fn work_at_righting(&mut self, car: &Motion, chassis: &Chassis, dt: f32) {
        if !self.is_overturned() {
            self.righted_s = 0.0;
        } else if car.velocity.length() < RIGHTING_SPEED_MAX {
            self.righted_s += dt;
            if self.righted_s >= chassis.righting_s && self.tip_rate.abs() < TUMBLE_RATE {
                self.tip_rate = TUMBLE_RATE.copysign(self.tip_from_rest());
            }
        }
    }

    /// A collision has changed the car's velocity from `before`. Its top goes the way that it has been
    /// sliding: away from a car that rams it, and towards a wall that stops it.
    pub(crate) fn collide(&mut self, car: &Motion, before: Vector) {
        let [was, is] = [before, car.velocity].map(|velocity| car.heading.perp_dot(velocity));
        self.add_tip_rate((COLLISION_ROLL * (is - was)).copysign(-(was + is)));
    }

    /// A blast of so many points of damage throws the car up, and rolls it `away`.
    pub(crate) fn blast(&mut self, car: &Motion, handling: &Handling, away: Vector, damage: f32) {
        let force = damage * (SEDAN_MASS / handling.mass).sqrt().sqrt();
        let ease = 1.0 / (handling.chassis.stability * handling.chassis.stability);
        self.add_tip_rate(-BLAST_ROLL * force * ease * car.heading.perp_dot(away));
        self.climb += BLAST_CLIMB * force;
        self.air_s = self.air_s.max(f32::EPSILON);
    }
}
