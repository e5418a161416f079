//! A track's walls: as shapes for rapier, and as something that a ghost can bounce off without it.

use rapier2d::{
    geometry::{Aabb, SharedShape},
    math::Vector,
    parry::shape::{Polyline, PolylineFlags, Segment},
};
use turnpike_protocol::road::Point;

use crate::{
    car::{INERTIA, LENGTH, MASS, Motion, WIDTH},
    units::vector,
};

/// Low, so that a car that grazes a wall slides along it.
pub(crate) const FRICTION: f32 = 0.2;
pub(crate) const RESTITUTION: f32 = 0.1;
/// From a car's centre to just beyond its corners.
const CAR_REACH: f32 = 2.4;

/// One one-sided polyline for each loop. A car would snag on the seams between separate pieces.
pub(crate) struct Walls(Vec<SharedShape>);

impl Walls {
    pub(crate) fn new(loops: &[Vec<Point>]) -> Self {
        let shape = |points: &Vec<Point>| {
            let count = points.len() as u32;
            let edges = (0..count).map(|index| [index, (index + 1) % count]).collect();
            let vertices = points.iter().copied().map(vector).collect();
            SharedShape::new(Polyline::with_flags(vertices, Some(edges), PolylineFlags::ORIENTED))
        };
        Self(loops.iter().map(shape).collect())
    }

    pub(crate) fn shapes(&self) -> &[SharedShape] {
        &self.0
    }

    /// Pushes a car back out of any wall that it has entered, having come `travel` metres since it
    /// was last clear. Gives the speed at which it struck.
    pub(crate) fn bounce(&self, car: &mut Motion, travel: f32) -> Option<f32> {
        let reach = CAR_REACH + travel;
        let around = Aabb::from_half_extents(car.at, Vector::splat(reach));
        let mut hardest: Option<f32> = None;
        for wall in self.0.iter().filter_map(|shape| shape.as_polyline()) {
            for index in wall.bvh().intersect_aabb(&around) {
                if let Some(impact) = bounce_off(wall.segment(index), car, reach) {
                    hardest = Some(hardest.map_or(impact, |other| other.max(impact)));
                }
            }
        }
        hardest
    }
}

fn bounce_off(wall: Segment, car: &mut Motion, depth_max: f32) -> Option<f32> {
    let (along, length) = (wall.b - wall.a).normalize_and_length();
    let inward = -along.perp();
    if (car.at - wall.a).dot(inward) > CAR_REACH {
        return None;
    }
    let (ahead, aside) = (car.heading * (LENGTH / 2.0), car.heading.perp() * (WIDTH / 2.0));
    let (mut arms, mut weight, mut deepest) = (Vector::ZERO, 0.0, 0.0f32);
    for arm in [ahead + aside, ahead - aside, -ahead + aside, -ahead - aside] {
        let corner = car.at + arm - wall.a;
        let depth = -corner.dot(inward);
        if depth > 0.0 && depth < depth_max && (-0.3..length + 0.3).contains(&corner.dot(along)) {
            // Two corners that strike together act as one between them.
            arms += arm * depth;
            weight += depth;
            deepest = deepest.max(depth);
        }
    }
    if weight == 0.0 {
        return None;
    }
    let arm = arms / weight;
    let mass_along =
        |way: Vector| 1.0 / (1.0 / MASS + arm.perp_dot(way) * arm.perp_dot(way) / INERTIA);
    let impact = (-car.velocity_at(arm).dot(inward)).max(0.0);
    let push = (1.0 + RESTITUTION) * impact * mass_along(inward);
    let scrape = -car.velocity_at(arm).dot(along) * mass_along(along);
    car.push(arm, inward * push + along * scrape.clamp(-FRICTION * push, FRICTION * push));
    car.at += inward * deepest;
    Some(impact)
}
