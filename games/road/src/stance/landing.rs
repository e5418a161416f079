//! What it costs a car to meet the ground.

use turnpike_road_types::Face;

use super::Stance;
use crate::{car::Motion, catalogue::Chassis, handling::Handling};

/// A car that drives into a slope faster than this, in m/s, is treated as if it had landed on it.
pub(super) const JOLT_MIN: f32 = 3.5;
/// How much worse a landing is for each radian between the car and the ground, in pitch and in roll,
/// and for being wholly sideways.
const FOR_PITCH: f32 = 1.2;
const FOR_ROLL: f32 = 1.5;
const FOR_SLIDE: f32 = 0.8;
/// The share of its speed that a car loses at a strain of 1, and for each 1 beyond that.
const LOSS: f32 = 0.05;
const HARD_LOSS: f32 = 0.7;
const LOSS_MAX: f32 = 0.65;
/// For each 1 of strain beyond 1: points of damage, and radians a second of roll.
const HARD_DAMAGE: f32 = 22.0;
const HARD_ROLL: f32 = 3.0;
/// The roll that a car gains by landing sideways, in radians a second for each m/s of impact.
const SIDEWAYS_ROLL: f32 = 0.35;
/// Further nose down than this, in radians, a car lands on its front.
const NOSE_FIRST: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touchdown {
    /// The speed into the ground.
    pub(crate) impact: f32,
    /// Over 1, it is a hard landing.
    pub(crate) strain: f32,
    pub(crate) air_s: f32,
    pub(crate) face: Face,
}

/// The strain of a landing. `pitch` and `roll` are relative to the ground, and `slide` is a sine.
pub(crate) fn strain(chassis: &Chassis, impact: f32, [pitch, roll, slide]: [f32; 3]) -> f32 {
    let askew = FOR_PITCH * pitch.abs() + FOR_ROLL * roll.abs() + FOR_SLIDE * slide.abs();
    impact * (1.0 + askew) / chassis.landing
}

impl Touchdown {
    fn excess(&self) -> f32 {
        (self.strain - 1.0).max(0.0)
    }

    pub(super) fn speed_kept(&self) -> f32 {
        1.0 - (LOSS * self.strain.min(1.0) + HARD_LOSS * self.excess()).min(LOSS_MAX)
    }

    pub(crate) fn damage(&self) -> f32 {
        HARD_DAMAGE * self.excess().min(2.0)
    }

    /// Rounded up, so that it is over 100 for every hard landing.
    pub(crate) fn strain_percent(&self) -> u32 {
        (100.0 * self.strain).ceil() as u32
    }
}

impl Stance {
    /// `level` is the stance that would match the ground.
    #[cold]
    pub(super) fn land(
        &mut self,
        car: &mut Motion,
        handling: &Handling,
        level: &Self,
        impact: f32,
    ) -> Touchdown {
        // It comes down on the wheels of one side, and rocks from there.
        self.set_tip(self.tip + self.lean - level.lean);
        let (pitch, roll) = (self.pitch - level.pitch, self.tip_from_rest());
        let slide = car.heading.perp_dot(car.velocity) / car.velocity.length().max(5.0);
        let face = match self.is_overturned() {
            true => Face::Top,
            false if pitch < -NOSE_FIRST => Face::Front,
            false => Face::Bottom,
        };
        let strain = strain(handling.chassis, impact, [pitch, roll, slide]);
        let landing = Touchdown { impact, strain, air_s: self.air_s, face };
        let kick = -SIDEWAYS_ROLL * impact * slide;
        self.add_tip_rate(kick + (HARD_ROLL * landing.excess()).copysign(kick + roll));
        car.velocity *= landing.speed_kept();
        landing
    }
}
