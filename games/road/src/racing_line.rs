//! The racing line, which enters each bend wide, tightens to the apex, and exits wide.

use rapier2d::math::Vector;

use turnpike_road_types::Landform;

use crate::{
    line::{Line, Spot},
    units::{angle_between, direction, from_milli, point, vector, yaw},
};

/// The least distance from the line to a wall, in metres.
const WALL_MARGIN: f32 = 2.0;
/// The least distance from the line to a ramp that it passes beside, and how far past the ramp it keeps to that side.
const RAMP_MARGIN: f32 = 4.0;
const RAMP_LANDING: f32 = 30.0;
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

/// For each point of the centre line, how far to its right and to its left the racing line may be. It
/// goes beside a ramp where there is room, as a car that clips a ramp's side is thrown over.
fn rooms(line: &Line, half_width: impl Fn(usize) -> f32, ramps: &[Landform]) -> Vec<[f32; 2]> {
    let room = |index| (half_width(index) - WALL_MARGIN).max(0.0);
    let mut rooms = Vec::from_iter((0..line.count()).map(|index| [-room(index), room(index)]));
    for ramp in ramps {
        let (foot, size) = (vector([ramp.x, ramp.y]), vector(ramp.size));
        let [foot, lip] =
            [foot, foot + direction(from_milli(ramp.yaw)) * size.x].map(|at| line.locate(at));
        let aside = (size.y / 2.0 + RAMP_MARGIN).copysign(-foot.across);
        if [foot, lip].iter().any(|end| (end.across + aside).abs() > room(end.index)) {
            continue;
        }
        for step in 0..((size.x + RAMP_LANDING) / line.spacing()) as usize {
            let [right, left] = &mut rooms[(foot.index + step) % line.count()];
            let share = (step as f32 * line.spacing() / size.x).min(1.0);
            let edge =
                (foot.across + (lip.across - foot.across) * share + aside).clamp(*right, *left);
            *(if aside < 0.0 { left } else { right }) = edge;
        }
    }
    rooms
}

impl RacingLine {
    pub(crate) fn new(line: &Line, half_width: impl Fn(usize) -> f32, ramps: &[Landform]) -> Self {
        let count = line.count();
        let mut offsets = vec![0.0; count];
        let mut points: Vec<_> = (0..count).map(|index| line.point(index)).collect();
        let rooms = rooms(line, half_width, ramps);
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
                offsets[index] = left.dot(smooth - centre).clamp(rooms[index][0], rooms[index][1]);
                points[index] = centre + left * offsets[index];
            }
        }
        Self { offsets, points }
    }

    /// A line that keeps `across` metres to the left of the centre line, to compare with the usual one.
    #[cfg(test)]
    pub(crate) fn in_lane(line: &Line, across: f32) -> Self {
        let point = |index: usize| line.place(index as f32 * line.spacing(), across).0;
        Self { offsets: vec![across; line.count()], points: (0..line.count()).map(point).collect() }
    }

    /// Its distance to the left of the centre line, `along` metres from the finish.
    pub(crate) fn offset(&self, line: &Line, along: f32) -> f32 {
        let (index, share) = line.split(along);
        self.offsets[index] + (self.offsets[line.next(index)] - self.offsets[index]) * share
    }

    /// Its spot and its position, `along` metres from the finish, which must be within a lap.
    pub(crate) fn place(&self, line: &Line, along: f32) -> (Spot, Vector) {
        let across = self.offset(line, along);
        (Spot { index: line.split(along).0, along, across }, line.place(along, across).0)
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
