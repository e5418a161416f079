//! The driving model: engine, brakes and tyres. Real turns, ghosts and bots all use it.

use rapier2d::math::Vector;
use serde::{Deserialize, Serialize};
use turnpike_road_types::{self as road, Controls};

use crate::{
    ground::Ground,
    handling::Handling,
    units::{angle_between, as_pair},
};

pub(crate) const GRAVITY: f32 = 9.81;

const CENTRE_HEIGHT: f32 = 0.3;
/// The engine's force in reverse, as a share of its force forwards.
const REVERSE_FORCE: f32 = 0.75;
const REVERSE_SPEED_MAX: f32 = 10.0;
/// Below this forward speed the brake pedal selects reverse.
const STANDSTILL: f32 = 0.3;
const FRONT_BRAKE_SHARE: f32 = 0.7;
/// The sideways slip, as a tangent, at which a tyre gives 71% of its grip.
const SLIP_SCALE: f32 = 0.07;
/// A locked tyre grips less than a rolling one.
const LOCKED_GRIP: f32 = 0.8;
/// The most drive force, as a multiple of the grip. Spinning tyres have less grip sideways.
const WHEELSPIN_MAX: f32 = 1.5;
/// Beyond this much slip at the tail, the driver steers into the slide by reflex. With one order a
/// second no slide could be held otherwise. The order still sets the angle at which it settles.
const COUNTERSTEER_FROM: f32 = 0.15;
const COUNTERSTEER: f32 = 1.7;
const COUNTERSTEER_MAX: f32 = 1.4;
/// With less pedal than this, either way, a stalled engine takes longer to restart.
pub(crate) const RESTART_PEDAL: f32 = 0.5;
/// On loose ground the front tyres grip this much more as their slip grows over these tangents. So the
/// wheel can swing any car into a slide, and sets its angle.
const FRONT_DIG: f32 = 0.35;
const DIG_SLIPS: [f32; 2] = [0.1, 0.3];
/// The ranges of the slide angle's sine over which the ground's `bite` fades in, and then fades out
/// as the slide becomes a spin.
const BITE_RISES: [f32; 2] = [0.12, 0.42];
const BITE_FADES: [f32; 2] = [0.62, 0.9];
/// Slower than this, in m/s, the tyres dig in less.
const BITE_SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    #[serde(with = "as_pair")]
    pub(crate) at: Vector,
    /// A unit vector, which is how rapier holds a rotation.
    #[serde(with = "as_pair")]
    pub(crate) heading: Vector,
    #[serde(with = "as_pair")]
    pub(crate) velocity: Vector,
    pub(crate) spin: f32,
    /// How many seconds of gas it will take to restart an engine that a wall has stalled.
    #[serde(default)]
    pub(crate) stalled_s: f32,
}

impl Motion {
    pub(crate) fn at_rest(at: Vector, heading: Vector) -> Self {
        Self { at, heading, velocity: Vector::ZERO, spin: 0.0, stalled_s: 0.0 }
    }

    pub(crate) fn forward_speed(&self) -> f32 {
        self.velocity.dot(self.heading)
    }

    /// How far to the right of its path its nose points, in radians. It is 0 at a crawl, and in reverse.
    pub(crate) fn slide(&self) -> f32 {
        if self.can_slide() { angle_between(self.heading, self.velocity) } else { 0.0 }
    }

    pub(crate) fn can_slide(&self) -> bool {
        road::can_slide(self.forward_speed(), self.heading.perp_dot(self.velocity))
    }

    /// Where it would be if it neither turned nor changed speed.
    pub(crate) fn after(&self, seconds: f32) -> Self {
        Self { at: self.at + self.velocity * seconds, ..*self }
    }

    /// The velocity of the point at `arm` from the centre.
    pub(crate) fn velocity_at(&self, arm: Vector) -> Vector {
        self.velocity + arm.perp() * self.spin
    }

    pub(crate) fn push(&mut self, handling: &Handling, arm: Vector, impulse: Vector) {
        self.velocity += impulse / handling.mass;
        self.spin += arm.perp_dot(impulse) / handling.inertia();
    }

    /// Changes the velocity as `dt` seconds of driving would, and says whether the tyres slid.
    // Inlined, what depends only on the car and on `dt` is worked out once for a bot's many steps.
    #[inline(always)]
    pub(crate) fn drive(
        &mut self,
        handling: &Handling,
        controls: Controls,
        ground: Ground,
        dt: f32,
    ) -> bool {
        let grip = ground.grip;
        let (speed, forward) = (self.velocity.length(), self.forward_speed());
        let (mut drive, brake) = pedals(handling, controls, forward);
        if self.stalled_s > 0.0 && drive != 0.0 {
            let effort = (controls.throttle.abs() / RESTART_PEDAL).min(1.0);
            (self.stalled_s, drive) = ((self.stalled_s - effort * dt).max(0.0), 0.0);
        }
        let chassis = handling.chassis;
        let weight = handling.mass * GRAVITY;
        let shift = (drive - brake).clamp(-grip * weight, grip * weight * 0.6) * CENTRE_HEIGHT;
        let load = |sign: f32| weight / 2.0 - sign * shift / chassis.wheelbase;
        let arm = self.heading * (chassis.wheelbase / 2.0);

        let steered = (controls.steer + handling.pull) * handling.lock(speed);
        let front = Axle {
            facing: self.front_wheels(steered, self.velocity_at(-arm)),
            dig: if ground.is_loose() { FRONT_DIG } else { 0.0 },
            velocity: self.velocity_at(arm),
            load: load(1.0),
            grip: grip * handling.front_grip,
            handling,
            dt,
        };
        let rear = Axle {
            facing: self.heading,
            dig: 0.0,
            velocity: self.velocity_at(-arm),
            load: load(-1.0),
            grip: grip * handling.rear_grip,
            handling,
            dt,
        };
        // Harder braking than the ground allows would only lock the rear and spin the car.
        let brake = brake.min(grip * handling.grip() * weight);
        // The handbrake cuts the drive, or the front wheels would drag the locked rear ones along.
        let drive = if controls.handbrake { 0.0 } else { drive };
        let (front_force, front_slid) =
            front.rolling(drive * chassis.front_drive, brake * FRONT_BRAKE_SHARE);
        let rear_drive = drive * (1.0 - chassis.front_drive);
        let (rear_force, rear_slid) = match controls.handbrake {
            true => (rear.locked(), true),
            false => rear.rolling(rear_drive, brake * (1.0 - FRONT_BRAKE_SHARE)),
        };
        let bite = self.bite(ground, speed) * handling.grip() * weight;
        let force = front_force + rear_force + bite - self.velocity * (chassis.drag * speed);
        self.velocity += force * (dt / handling.mass);
        self.spin += arm.perp_dot(front_force - rear_force) * (dt / handling.inertia());
        // Left to decay, a parked car's velocity would end among the slow subnormal numbers.
        if self.velocity.length_squared() + self.spin * self.spin < 1e-10 {
            (self.velocity, self.spin) = (Vector::ZERO, 0.0);
        }
        (front_slid || rear_slid) && speed > 1.0
    }

    /// The force of loose ground on a sliding car, as a share of its weight. It is perpendicular to
    /// the velocity, so it bends the path towards the heading and adds no speed.
    fn bite(&self, ground: Ground, speed: f32) -> Vector {
        if !ground.is_loose() || self.forward_speed() <= STANDSTILL {
            return Vector::ZERO;
        }
        let slide = self.velocity.perp_dot(self.heading) / speed;
        let share = share_through(BITE_RISES, slide.abs()) - share_through(BITE_FADES, slide.abs());
        self.velocity.perp() * (ground.bite * share.copysign(slide) / speed.max(BITE_SPEED))
    }

    /// The front wheels' direction. `steered` is the tangent of the ordered angle, to the right.
    fn front_wheels(&self, steered: f32, tail: Vector) -> Vector {
        let forward = tail.dot(self.heading);
        let slip = if forward > 0.0 { self.heading.perp_dot(tail) / forward.max(3.0) } else { 0.0 };
        let swing = COUNTERSTEER * (slip - slip.clamp(-COUNTERSTEER_FROM, COUNTERSTEER_FROM));
        let tangent = (swing - steered).clamp(-COUNTERSTEER_MAX, COUNTERSTEER_MAX);
        (self.heading + self.heading.perp() * tangent).normalize()
    }
}

/// From 0 at the start of a range to 1 at its end.
fn share_through([from, to]: [f32; 2], value: f32) -> f32 {
    ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// The lowest and highest throttle that the ground's grip can still use.
pub(crate) fn useful_pedal(handling: &Handling, grip: f32) -> [f32; 2] {
    let most = grip * handling.grip() * handling.mass * GRAVITY;
    let brake = most / handling.chassis.brake_force;
    // The axle with the least of the drive is the last to spin. A driven rear takes some weight too.
    let front = handling.chassis.front_drive;
    let share = if front == 0.0 || front == 1.0 { 1.0 } else { front.min(1.0 - front) };
    let gas = WHEELSPIN_MAX * 0.65 * most / (share * handling.drive_force().max(1.0));
    [-brake.min(1.0), gas.min(1.0)]
}

/// The engine's force and the brakes'.
fn pedals(handling: &Handling, controls: Controls, forward: f32) -> (f32, f32) {
    let (throttle, chassis) = (controls.throttle, handling.chassis);
    if throttle >= 0.0 {
        (throttle * handling.power * chassis.drive_force.min(chassis.power / forward.max(1.0)), 0.0)
    } else if forward > STANDSTILL || controls.handbrake {
        (0.0, -throttle * chassis.brake_force)
    } else {
        let fade = (1.0 + forward / REVERSE_SPEED_MAX).max(0.0);
        (throttle * REVERSE_FORCE * handling.drive_force() * fade, 0.0)
    }
}

struct Axle<'a> {
    handling: &'a Handling,
    facing: Vector,
    velocity: Vector,
    load: f32,
    grip: f32,
    /// The share of its grip that it gains at a large slip.
    dig: f32,
    dt: f32,
}

impl Axle<'_> {
    /// The force for each m/s of slip that would remove half of the slip in one step. It caps the
    /// friction, which would otherwise overshoot and make a parked car creep.
    fn stiffness(&self) -> f32 {
        0.5 * (self.handling.mass / 2.0) / self.dt
    }

    /// The force on the car, and whether the tyres are sliding.
    // Inlining lets the two axles' square roots overlap, which speeds up bots by a fifth.
    #[inline(always)]
    fn rolling(&self, drive: f32, brake: f32) -> (Vector, bool) {
        let (along, across) = (self.facing.dot(self.velocity), self.facing.perp_dot(self.velocity));
        let rolling = along.abs().max(0.1);
        let slip = across.abs() / rolling;
        let most = self.grip * self.load * (1.0 + self.dig * share_through(DIG_SLIPS, slip));
        let scale = SLIP_SCALE * rolling;
        let side_most = self.stiffness() * across.abs();
        let side = (most * across.abs() / (across * across + scale * scale).sqrt())
            .min(side_most)
            .copysign(-across);
        let spinning = WHEELSPIN_MAX * most;
        let hold = brake.min(0.95 * most) + self.handling.rolling_resistance * self.load;
        let ahead = drive.max(-spinning).min(spinning)
            + (self.stiffness() * along.abs()).min(hold).copysign(-along);
        let wanted = self.facing * ahead + self.facing.perp() * side;
        let slid =
            drive.abs() > most || brake > most || across.abs() > 1.0 && slip > 2.5 * SLIP_SCALE;
        (wanted.clamp_length_max(most), slid)
    }

    fn locked(&self) -> Vector {
        (self.velocity * -self.stiffness()).clamp_length_max(self.grip * self.load * LOCKED_GRIP)
    }
}
