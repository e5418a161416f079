//! A rectangle on the ground: a car, or a block of cover.

use rapier2d::math::Vector;
use turnpike_road_types::Face;

use crate::car::Motion;

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) at: Vector,
    pub(crate) heading: Vector,
    /// Length and width.
    pub(crate) size: Vector,
}

impl Outline {
    pub(crate) fn of(motion: &Motion, size: Vector) -> Self {
        Self { at: motion.at, heading: motion.heading, size }
    }

    /// How far ahead of its middle a position is, and how far to the left.
    pub(crate) fn local(&self, at: Vector) -> Vector {
        Vector::new(self.heading.dot(at - self.at), self.heading.perp_dot(at - self.at))
    }

    /// The corners, in anticlockwise order.
    pub(crate) fn corners(&self) -> [Vector; 4] {
        [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]]
            .map(|shares| self.at + self.heading.rotate(Vector::from(shares) * self.size))
    }

    /// The distance from its edge, or 0 inside it.
    pub(crate) fn distance_to(&self, at: Vector) -> f32 {
        (self.local(at).abs() - self.size / 2.0).max(Vector::ZERO).length()
    }

    /// The rectangle with these corners, which are in the order of [`corners`](Self::corners).
    pub(crate) fn with_corners([front_left, rear_left, rear_right, _]: [Vector; 4]) -> Self {
        let (heading, length) = (front_left - rear_left).normalize_and_length();
        let size = Vector::new(length, rear_left.distance(rear_right));
        Self { at: front_left.midpoint(rear_right), heading, size }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let is_apart = |one: &Self, other: &Self| {
            let turned =
                Vector::new(one.heading.dot(other.heading), one.heading.perp_dot(other.heading))
                    .abs();
            let reach = turned * other.size.x + Vector::new(turned.y, turned.x) * other.size.y;
            one.local(other.at).abs().cmpgt((one.size + reach) / 2.0).any()
        };
        !is_apart(self, other) && !is_apart(other, self)
    }

    /// The side that faces a position. Each has a quarter of the circle.
    pub(crate) fn face_towards(&self, at: Vector) -> Face {
        let local = self.local(at);
        match (local.x.abs() >= local.y.abs(), local.x >= 0.0, local.y >= 0.0) {
            (true, true, _) => Face::Front,
            (true, false, _) => Face::Rear,
            (false, _, true) => Face::Left,
            (false, _, false) => Face::Right,
        }
    }

    /// The share of the way from `from` to `to` at which that segment enters the rectangle.
    pub(crate) fn met_between(&self, from: Vector, to: Vector) -> Option<f32> {
        let (from, half) = (self.local(from), self.size / 2.0);
        let way = self.local(to) - from;
        let (mut enters, mut leaves) = (0.0f32, 1.0f32);
        for (from, way, half) in [(from.x, way.x, half.x), (from.y, way.y, half.y)] {
            if way.abs() > 1e-6 {
                let (one, other) = ((-half - from) / way, (half - from) / way);
                (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
            } else if from.abs() > half {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }
}
