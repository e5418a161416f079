//! A car's height, pitch and roll, on a track that is not level. Its [`Motion`] stays in the plane,
//! and the ground acts on that through the load on the tyres and the pull of a slope.

mod landing;
mod rolling;

use rapier2d::math::Vector;
use serde::{Deserialize, Serialize};
use turnpike_road_types::{Controls, height_map::GroundPoint};

pub(crate) use self::landing::{Touchdown, strain};
use crate::{
    car::{GRAVITY, Motion},
    ground::Ground,
    handling::Handling,
};

/// The wheels follow a drop of up to this many metres, unless the car is moving away from the ground.
const SUSPENSION_TRAVEL: f32 = 0.25;
/// More load than this, in g, adds no grip.
const LOAD_MAX: f32 = 2.2;
/// Below this speed, in m/s, a driver who gives no gas holds the car on any slope.
const HOLD_SPEED: f32 = 0.4;
/// Below this speed, in m/s, the engine pays for a car's rise out of a slope, or it could not start up one.
const CRAWL: f32 = 1.0;
/// So that no slope strands a car, a low gear cancels the pull of one that it drives up. That help
/// is full from half pedal, and fades out by this speed, in m/s.
const LOW_GEAR_SPEED: f32 = 8.0;
/// The friction of a car's body on the ground, and the share of its spin that it loses in a second.
const BODY_FRICTION: f32 = 0.75;
const BODY_SPIN_LOSS: f32 = 3.0;
/// The share of its spin that a car loses in each second in the air.
const AIR_SPIN_LOSS: f32 = 1.2;
/// How fast a car's pitch comes to match the ground's, in radians a second.
const PITCH_RATE_MAX: f32 = 2.5;
const DIVE_MAX: f32 = 1.0;
/// With less than this many seconds in the air, a car has only skipped.
const FLIGHT_MIN_S: f32 = 0.2;

/// It is all zero on a level track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stance {
    /// The height of its lowest point.
    pub(crate) z: f32,
    /// How far that is above the ground. Low cover does not count as ground.
    pub(crate) lift: f32,
    /// Upward speed.
    pub(crate) climb: f32,
    /// Positive with the nose up.
    pub(crate) pitch: f32,
    /// The side slope of the ground that it last touched, as an angle. Positive with the left side up.
    pub(crate) lean: f32,
    /// Its roll beyond `lean`: 0 on its wheels, and ±π on its roof.
    pub(crate) tip: f32,
    pub(crate) tip_rate: f32,
    /// The ground's push on it, in g.
    pub(crate) load: f32,
    /// How long it has been off the ground.
    pub(crate) air_s: f32,
    /// How long its crew has worked at righting it.
    pub(crate) righted_s: f32,
}

/// The angle of a gradient, to within 0.005 up to 45°, at a fraction of the cost of an arctangent.
pub(crate) fn slope_angle(gradient: f32) -> f32 {
    let gradient = gradient.clamp(-1.8, 1.8);
    gradient / (1.0 + 0.28 * gradient * gradient)
}

impl Stance {
    /// That of a car that has all its wheels on the ground.
    pub(crate) fn on(ground: GroundPoint, car: &Motion) -> Self {
        Self {
            z: ground.z,
            climb: ground.gradient.dot(car.velocity),
            pitch: slope_angle(ground.gradient.dot(car.heading)),
            lean: slope_angle(car.heading.perp_dot(ground.gradient)),
            load: 1.0,
            ..Self::default()
        }
    }

    pub(crate) fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn is_in_the_air(&self) -> bool {
        self.air_s > 0.0
    }

    /// Takes the place of [`Motion::drive`], and likewise says whether the car slid.
    #[inline(always)]
    pub(crate) fn drive(
        &mut self,
        car: &mut Motion,
        handling: &Handling,
        controls: Controls,
        ground: Ground,
        dt: f32,
    ) -> bool {
        let (before, has_tyres) = (car.velocity, self.is_on_its_wheels());
        let is_unpowered = controls.throttle == 0.0 || controls.handbrake || !has_tyres;
        let is_held = is_unpowered
            && !self.is_in_the_air()
            && before.length_squared() < HOLD_SPEED * HOLD_SPEED;
        let slid = if is_held {
            (car.velocity, car.spin, self.climb) = (Vector::ZERO, 0.0, 0.0);
            false
        } else if has_tyres {
            self.use_low_gear(car, handling, controls, dt);
            car.drive(handling, controls, ground.loaded(self.load), dt)
        } else {
            car.velocity -= before.clamp_length_max(BODY_FRICTION * self.load * GRAVITY * dt);
            car.spin *= 1.0 - BODY_SPIN_LOSS * dt;
            true
        };
        if self.is_in_the_air() {
            car.spin *= 1.0 - AIR_SPIN_LOSS * dt;
        }
        let side_force = car.heading.perp_dot(car.velocity - before) / (GRAVITY * dt);
        let push = if is_held { 0.0 } else { self.tipping_force(car, side_force, ground) };
        self.update_tip(car, handling.chassis, push, dt);
        slid && !self.is_in_the_air()
    }

    #[inline(always)]
    fn use_low_gear(&self, car: &mut Motion, handling: &Handling, controls: Controls, dt: f32) {
        let is_pulling = handling.power > 0.0 && car.stalled_s == 0.0 && !controls.handbrake;
        if self.pitch * controls.throttle > 0.0 && is_pulling && !self.is_in_the_air() {
            let speed = car.forward_speed().abs();
            let share = (1.0 - speed / LOW_GEAR_SPEED).clamp(0.0, 1.0)
                * (2.0 * controls.throttle.abs()).min(1.0);
            let gradient = self.pitch * (1.0 + 0.45 * self.pitch * self.pitch);
            car.velocity += car.heading * (GRAVITY * gradient * share * dt);
        }
    }

    /// Moves the car up or down, after it has moved for `dt` seconds in the plane. `ground` is under
    /// it now, and `platform` is the height of any low cover that it is over.
    #[inline(always)]
    pub(crate) fn follow_ground(
        &mut self,
        car: &mut Motion,
        handling: &Handling,
        (ground, platform): (GroundPoint, f32),
        is_powered: bool,
        dt: f32,
    ) -> Option<Touchdown> {
        let (floor, gradient, air_s) = (ground.z + platform, ground.gradient, self.air_s);
        let (flown, mut climb) =
            (self.z + (self.climb - GRAVITY * dt / 2.0) * dt, self.climb - GRAVITY * dt);
        let upright = 1.0 / (1.0 + gradient.length_squared()).sqrt();
        let (gap, closing) = (flown - floor, (gradient.dot(car.velocity) - climb) * upright);
        if gap > if air_s == 0.0 && closing > 0.0 { SUSPENSION_TRAVEL } else { 0.0 } {
            let pitch = (self.pitch - handling.chassis.nose_drop.to_radians() * dt).max(-DIVE_MAX);
            let lift = flown - ground.z;
            *self = Self { z: flown, lift, climb, pitch, load: 0.0, air_s: air_s + dt, ..*self };
            return None;
        }
        // The ground stops the part of the velocity that goes into it. That one push is the pull of a
        // slope, the hold of a bank, and the load in a dip or on a crest.
        let push = closing.max(0.0);
        let energy = (car.velocity.length_squared() + climb * climb) / 2.0 + GRAVITY * gap;
        if car.velocity == Vector::ZERO && air_s == 0.0 {
            climb = 0.0;
        } else {
            car.velocity -= gradient * (push * upright);
            climb += push * upright;
        }
        // A step can end inside a slope, and the car pays for being lifted out of it.
        let kinetic = (car.velocity.length_squared() + climb * climb) / 2.0;
        if kinetic > energy.max(0.0) && !(is_powered && kinetic < CRAWL * CRAWL / 2.0) {
            let share = (energy.max(0.0) / kinetic).sqrt();
            (car.velocity, climb) = (car.velocity * share, climb * share);
        }

        let level = Self::on(ground, car);
        // A car that came down within the step had not yet gained all of the step's speed.
        let impact = push - GRAVITY * (-gap / push.max(0.1)).clamp(0.0, dt);
        let is_landing =
            air_s >= FLIGHT_MIN_S || impact > landing::JOLT_MIN + LOAD_MAX * GRAVITY * dt;
        let landing = is_landing.then(|| self.land(car, handling, &level, impact.max(0.0)));
        let turn = PITCH_RATE_MAX * dt;
        *self = Self {
            z: floor,
            lift: platform,
            climb: climb * landing.map_or(1.0, |landing| landing.speed_kept()),
            pitch: self.pitch + (level.pitch - self.pitch).clamp(-turn, turn),
            lean: level.lean,
            load: (push / (GRAVITY * dt)).min(LOAD_MAX),
            air_s: 0.0,
            ..*self
        };
        landing
    }
}
