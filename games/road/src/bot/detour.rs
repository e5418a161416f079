//! Finds a path round an arena's cover. A bot that drove straight at its foe would get stuck in a
//! corner between two blocks.

use pathfinding::prelude::astar;
use rapier2d::math::Vector;

use crate::{
    course::Course,
    units::{from_milli, milli, vector},
};

/// How far out from each side of a block's corner a car passes, in metres.
const CLEARANCE: f32 = 5.0;
/// Only the corners nearest to the direct path are tried, which bounds the search.
const CORNERS_MAX: usize = 24;

/// The first corner on the shortest way between two positions, and the metres left from there.
/// There is none if the straight way is clear.
pub(super) fn first_corner(course: &Course, from: Vector, to: Vector) -> Option<(Vector, f32)> {
    course.barrier_between(from, to)?;
    // The first wall is the fence.
    let blocks = course.scene.walls.iter().skip(1);
    let mut points: Vec<_> = blocks
        .flat_map(|block| {
            let corner = |index: usize| vector(block[index % block.len()]);
            (0..block.len()).map(move |index| {
                let outwards = |other| (corner(index + 1) - corner(other)).normalize_or_zero();
                corner(index + 1) + CLEARANCE * (outwards(index) + outwards(index + 2))
            })
        })
        .collect();
    let way_through = |at: &Vector| at.distance(from) + at.distance(to);
    points.sort_by(|a, b| way_through(a).total_cmp(&way_through(b)));
    points.truncate(CORNERS_MAX);
    points.extend([from, to]);
    let (points, start, end) = (&points, points.len() - 2, points.len() - 1);
    let length_mm = |a: usize, b: usize| milli(points[a].distance(points[b]));
    let in_sight = |&here: &usize| {
        let is_clear = move |&next: &usize| {
            next != here && course.barrier_between(points[here], points[next]).is_none()
        };
        (0..points.len()).filter(is_clear).map(move |next| (next, length_mm(here, next)))
    };
    let (path, total_mm) = astar(&start, in_sight, |&at| length_mm(at, end), |&at| at == end)?;
    Some((points[path[1]], from_milli(total_mm - length_mm(start, path[1]))))
}
