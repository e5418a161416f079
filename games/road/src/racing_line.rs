//! The racing line, which enters each bend wide, tightens to the apex, and exits wide.

use rapier2d::math::Vector;

use crate::{
    line::Line,
    units::{angle_between, point, yaw},
};

/// The least distance from the line to a wall, in metres.
const WALL_MARGIN: f32 = 2.0;
/// Each pass smooths between points that are this far apart. Long bends would take thousands of
/// sweeps between neighbours alone.
const STRIDES: [usize; 5] = [8, 5, 3, 2, 1];
const SWEEPS: usize = 30;
/// Each point's curvature as a share of its neighbours'. Under 1, it pulls the line to the apexes.
const TAUTNESS: f32 = 0.995;
/// The spacing of the arrows, in points of the centre line.
const ARROW_GAP: usize = 4;
/// The arrows lie this share of the way from the centre line to the racing line, for safety.
pub(crate) const ARROW_SHARE: f32 = 0.7;

/// Has one point beside each point of the centre line.
pub(crate) struct RacingLine {
    /// Each point's distance to the left of the centre line.
    offsets: Vec<f32>,
    points: Vec<Vector>,
}

impl RacingLine {
    pub(crate) fn new(line: &Line, half_width: impl Fn(usize) -> f32) -> Self {
        let count = line.count();
        let mut offsets = vec![0.0; count];
        let mut points: Vec<_> = (0..count).map(|index| line.point(index)).collect();
        let rooms: Vec<_> = (0..count).map(|at| (half_width(at) - WALL_MARGIN).max(0.0)).collect();
        for stride in STRIDES.into_iter().filter(|stride| 8 * stride <= count) {
            for index in (0..count).cycle().take(SWEEPS * count) {
                let at = |steps: isize| {
                    points[(index + count).wrapping_add_signed(steps * stride as isize) % count]
                };
                let bend = |steps: isize| {
                    let (before, after) = (at(steps) - at(steps - 1), at(steps + 1) - at(steps));
                    let sides = [before, after, before + after].map(Vector::length_squared);
                    2.0 * before.perp_dot(after) / (sides[0] * sides[1] * sides[2]).sqrt()
                };
                let (centre, left) = (line.point(index), line.tangent(index).perp());
                let wanted = TAUTNESS * (bend(-1) + bend(1)) / 2.0;
                let (behind, ahead) = (at(0).distance(at(-1)), at(0).distance(at(1)));
                let smooth = at(0) + left * (bend(0) - wanted) * behind * ahead / 3.0;
                offsets[index] = left.dot(smooth - centre).clamp(-rooms[index], rooms[index]);
                points[index] = centre + left * offsets[index];
            }
        }
        Self { offsets, points }
    }

    /// Its distance to the left of the centre line, `along` metres from the finish.
    pub(crate) fn offset(&self, line: &Line, along: f32) -> f32 {
        let (index, share) = line.split(along);
        self.offsets[index] + (self.offsets[line.next(index)] - self.offsets[index]) * share
    }

    /// Its direction of travel, at a distance along the centre line.
    pub(crate) fn direction(&self, line: &Line, along: f32) -> Vector {
        let (index, share) = line.split(along);
        let chord = |index: usize| self.step(index, 1) - self.step(index, -1);
        chord(index).lerp(chord(line.next(index)), share).normalize()
    }

    /// The arrows for `Scene::arrows`. None is placed on the finish line.
    pub(crate) fn arrows(&self, line: &Line) -> Vec<[i32; 3]> {
        let arrow = |index: usize| {
            let [x, y] = point(line.point(index).lerp(self.points[index], ARROW_SHARE));
            [x, y, yaw(self.direction(line, index as f32 * line.spacing()))]
        };
        (ARROW_GAP / 2..line.count() - 1).step_by(ARROW_GAP).map(arrow).collect()
    }

    pub(crate) fn length_from(&self, index: usize) -> f32 {
        self.points[index].distance(self.step(index, 1))
    }

    /// Positive to the left.
    pub(crate) fn curvature(&self, index: usize) -> f32 {
        let here = self.points[index];
        let (before, after) = (here - self.step(index, -3), self.step(index, 3) - here);
        2.0 * angle_between(before, after) / (before.length() + after.length())
    }

    fn step(&self, index: usize, steps: isize) -> Vector {
        let count = self.points.len();
        self.points[(index + count).wrapping_add_signed(steps) % count]
    }
}
