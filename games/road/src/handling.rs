//! A car's handling: its chassis's figures, changed by its build and reduced by its damage.

use rapier2d::math::Vector;
use turnpike_road_types::{Rig, Wheel};

use crate::{catalogue::Chassis, ground::Ground};

/// What is left of an axle's grip after each blown tyre.
const FLAT_GRIP: f32 = 0.85;
const ROLLING_RESISTANCE: f32 = 0.015;
const FLAT_RESISTANCE: f32 = 0.025;
/// How much steering a blown tyre adds, towards its own side.
const FRONT_PULL: f32 = 0.15;
const REAR_PULL: f32 = 0.07;
/// The share of its power that an engine has just before it dies.
const POWER_LEAST: f32 = 0.25;
/// Full lock at a standstill, as a tangent.
const LOCK_MAX: f32 = 0.7;

#[derive(Clone, Copy)]
pub(crate) struct Handling {
    pub(crate) chassis: &'static Chassis,
    pub(crate) mass: f32,
    /// The share of the chassis's full power that the engine still gives.
    pub(crate) power: f32,
    pub(crate) front_grip: f32,
    pub(crate) rear_grip: f32,
    /// The tyres' grip on loose ground is this share of what the two above give.
    pub(crate) on_loose_ground: f32,
    pub(crate) rolling_resistance: f32,
    /// The steering bias from blown tyres, which is added to `steer`.
    pub(crate) pull: f32,
}

impl Handling {
    pub(crate) fn of(rig: &Rig) -> Self {
        let chassis = Chassis::named(&rig.chassis);
        let health = f32::from(rig.engine) / 100.0;
        let mut handling = Self {
            chassis,
            mass: chassis.mass,
            power: if rig.engine == 0 { 0.0 } else { POWER_LEAST + (1.0 - POWER_LEAST) * health },
            front_grip: chassis.grip,
            rear_grip: chassis.grip * chassis.rear_grip,
            on_loose_ground: 1.0,
            rolling_resistance: ROLLING_RESISTANCE,
            pull: 0.0,
        };
        if let Some(tuning) = rig.tuning {
            let grip = f32::from(tuning.grip_percent);
            handling.mass += tuning.extra_kg as f32;
            handling.power *= f32::from(tuning.power_percent) / 100.0;
            handling.front_grip *= grip / 100.0;
            handling.rear_grip *= grip / 100.0;
            handling.on_loose_ground = f32::from(tuning.loose_grip_percent) / grip;
        }
        for wheel in &rig.flats {
            let (grip, pull) = match wheel {
                Wheel::FrontLeft => (&mut handling.front_grip, -FRONT_PULL),
                Wheel::FrontRight => (&mut handling.front_grip, FRONT_PULL),
                Wheel::RearLeft => (&mut handling.rear_grip, -REAR_PULL),
                Wheel::RearRight => (&mut handling.rear_grip, REAR_PULL),
            };
            *grip *= FLAT_GRIP;
            handling.pull += pull;
            handling.rolling_resistance += FLAT_RESISTANCE;
        }
        handling
    }

    /// The ground as it is for this car's tyres.
    #[inline(always)]
    pub(crate) fn on(&self, ground: Ground) -> Ground {
        if ground.is_loose() { ground.loaded(self.on_loose_ground) } else { ground }
    }

    pub(crate) fn size(&self) -> Vector {
        self.chassis.size
    }

    pub(crate) fn inertia(&self) -> f32 {
        self.mass * self.size().length_squared() / 12.0
    }

    /// The share of the ground's grip that it can corner with.
    pub(crate) fn grip(&self) -> f32 {
        self.front_grip.min(self.rear_grip / self.chassis.rear_grip)
    }

    pub(crate) fn drive_force(&self) -> f32 {
        self.chassis.drive_force * self.power
    }

    /// The tangent of the wheels' angle at full `steer`. It shrinks with speed, so that the whole
    /// range of the order stays useful.
    pub(crate) fn lock(&self, speed: f32) -> f32 {
        const HALVED_AT: f32 = 12.0;
        const LEAST: f32 = 0.06;
        self.chassis.lock
            * (LEAST + (LOCK_MAX - LEAST) / (1.0 + speed * speed / (HALVED_AT * HALVED_AT)))
    }
}
