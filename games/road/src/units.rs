//! Converts between the rules' metres and radians and the wire's whole thousandths of them.

use rapier2d::math::Vector;
use turnpike_engine::TICKS;
use turnpike_road_types::Point;

pub(crate) const TICK_S: f32 = 1.0 / TICKS as f32;

pub(crate) fn milli(value: f32) -> i32 {
    (value * 1000.0 + 0.5f32.copysign(value)) as i32
}

pub(crate) fn from_milli(value: i32) -> f32 {
    value as f32 / 1000.0
}

pub(crate) fn point(vector: Vector) -> Point {
    [milli(vector.x), milli(vector.y)]
}

pub(crate) fn vector([x, y]: Point) -> Vector {
    Vector::new(from_milli(x), from_milli(y))
}

/// The unit vector at an angle. Uses `libm`, as platform trigonometry would break replays.
pub(crate) fn direction(angle: f32) -> Vector {
    let (sin, cos) = libm::sincosf(angle);
    Vector::new(cos, sin)
}

/// The angle that turns one direction into another, anticlockwise.
pub(crate) fn angle_between(from: Vector, to: Vector) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

pub(crate) fn milli_angle(angle: f32) -> i32 {
    // π would round to 3142, which is more than π.
    milli(angle).clamp(-3141, 3141)
}

pub(crate) fn yaw(heading: Vector) -> i32 {
    milli_angle(libm::atan2f(heading.y, heading.x))
}

/// Stores a vector as `[x, y]`.
pub(crate) mod as_pair {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Vector;

    pub(crate) fn serialize<S: Serializer>(vector: &Vector, to: S) -> Result<S::Ok, S::Error> {
        vector.to_array().serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vector, D::Error> {
        <[f32; 2]>::deserialize(from).map(Vector::from)
    }
}
