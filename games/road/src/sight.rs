//! Whether the ground or another car is in the way of a shot.

use rapier2d::math::Vector;

use crate::{course::Course, outline::Outline};

/// Shots go from this far above one car's lowest point to as far above the other's, so that sight is mutual.
pub(crate) const GUN_HEIGHT: f32 = 1.2;
pub(crate) const CAR_HEIGHT: f32 = 1.6;
/// The ground is sampled about this many metres apart.
const SAMPLE_GAP: f32 = 4.0;
/// A first pass takes one sample in this many, which finds most ridges.
const FIRST_STRIDE: usize = 4;

/// The line between two cars. Each height is that of a car's lowest point, and is 0 on a level track.
#[derive(Clone, Copy)]
pub(crate) struct Sightline {
    pub(crate) from: Vector,
    pub(crate) to: Vector,
    pub(crate) heights: [f32; 2],
}

impl Sightline {
    fn height(&self, share: f32) -> f32 {
        GUN_HEIGHT + self.heights[0] + (self.heights[1] - self.heights[0]) * share
    }

    /// Whether it passes through a car whose lowest point is at `z`.
    pub(crate) fn meets(&self, car: Outline, z: f32) -> bool {
        let share = car.met_between(self.from, self.to);
        share.is_some_and(|share| (0.0..CAR_HEIGHT).contains(&(self.height(share) - z)))
    }

    /// On a circuit it must not cross a wall.
    pub(crate) fn meets_the_ground(&self, course: &Course) -> bool {
        let Some(map) = &course.height_map else { return false };
        let gaps = (self.from.distance(self.to) / SAMPLE_GAP) as usize + 1;
        let start = map.locate(self.from);
        let meets = |first: usize, stride: usize| {
            let mut spot = start;
            (first..gaps).step_by(stride).any(|sample| {
                let share = sample as f32 / gaps as f32;
                let at = self.from.lerp(self.to, share);
                spot = spot.map(|last| course.line.follow(last.index, at));
                map.beside(spot.unwrap_or_default(), at).z > self.height(share)
            })
        };
        [2, 4, 1, 3].into_iter().any(|first| meets(first, FIRST_STRIDE))
    }
}
