//! A track's walls: collision shapes for rapier, and a cheaper bounce for ghosts.

use rapier2d::{
    geometry::{Aabb, SharedShape},
    math::Vector,
    parry::{
        bounding_volume::BoundingVolume,
        shape::{Polyline, PolylineFlags, Segment},
    },
};
use turnpike_road_types::Point;

use crate::{car::Motion, handling::Handling, outline::Outline, units::vector};

/// Low, so that a car that grazes a wall does not spin. [`scrape`] slows it instead.
pub(crate) const FRICTION: f32 = 0.2;
pub(crate) const RESTITUTION: f32 = 0.1;
/// The share of its speed that a car loses in each second against a wall.
const SCRAPE: f32 = 1.0;
/// The speed that a car loses for each m/s by which a wall deflects it. It is over 1 so that riding
/// a wall round a bend is slower than braking.
const DEFLECTION_LOSS: f32 = 1.3;
/// The seconds of stall for each m/s lost to a wall. Without a stall, a wall would be the best
/// brake, as it stops a car at once.
const STALL: f32 = 0.08;
const STALL_MAX_S: f32 = 2.5;
/// Below this speed, in m/s, only friction applies, so that a car can drive off a wall.
const SCRAPE_FROM: f32 = 3.0;
/// How much further than the car's own travel its rotation can push a corner into a wall.
const DEPTH_SLACK: f32 = 1.0;

/// Up to this many segments, as on a field, trying each is quicker than searching the shapes' trees.
const LISTED_SEGMENTS_MAX: usize = 64;

pub(crate) struct Walls {
    /// One one-sided polyline for each loop. A car would snag on the seams between separate pieces.
    shapes: Vec<SharedShape>,
    /// Each loop, if there are few segments.
    listed: Option<Vec<ListedLoop>>,
}

struct ListedLoop {
    bounds: Aabb,
    segments: Vec<(Aabb, Segment)>,
}

impl Walls {
    pub(crate) fn new(loops: &[Vec<Point>]) -> Self {
        let shape = |points: &Vec<Point>| {
            let count = points.len() as u32;
            let edges = (0..count).map(|index| [index, (index + 1) % count]).collect();
            let vertices = points.iter().copied().map(vector).collect();
            SharedShape::new(Polyline::with_flags(vertices, Some(edges), PolylineFlags::ORIENTED))
        };
        let shapes = Vec::from_iter(loops.iter().map(shape));
        let list = |line: &Polyline| ListedLoop {
            bounds: line.local_aabb(),
            segments: line.segments().map(|wall| (wall.local_aabb(), wall)).collect(),
        };
        let are_few = loops.iter().map(Vec::len).sum::<usize>() <= LISTED_SEGMENTS_MAX;
        let listed = are_few
            .then(|| shapes.iter().filter_map(|shape| shape.as_polyline()).map(list).collect());
        Self { shapes, listed }
    }

    pub(crate) fn shapes(&self) -> &[SharedShape] {
        &self.shapes
    }

    /// The share of the way from one position to another at which a wall is first met.
    pub(crate) fn met_between(&self, from: Vector, to: Vector) -> Option<f32> {
        let around = Aabb::new(from.min(to), from.max(to));
        let mut first: Option<f32> = None;
        self.for_each_segment(&around, |wall| {
            let (way, along, offset) = (to - from, wall.b - wall.a, wall.a - from);
            let skew = way.perp_dot(along);
            let (share, on_wall) = (offset.perp_dot(along) / skew, offset.perp_dot(way) / skew);
            if (0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&on_wall) {
                first = Some(first.map_or(share, |first| first.min(share)));
            }
        });
        first
    }

    fn for_each_segment(&self, around: &Aabb, mut visit: impl FnMut(Segment)) {
        if let Some(listed) = &self.listed {
            let loops = listed.iter().filter(|each| each.bounds.intersects(around));
            let near = loops
                .flat_map(|each| &each.segments)
                .filter(|(bounds, _)| bounds.intersects(around));
            return near.for_each(|&(_, wall)| visit(wall));
        }
        let near = self.shapes.iter().filter_map(|shape| shape.as_polyline());
        for wall in near.filter(|wall| wall.local_aabb().intersects(around)) {
            wall.bvh().intersect_aabb(around).for_each(|index| visit(wall.segment(index)));
        }
    }

    /// Pushes a car back out of any wall that it has entered in the last `dt` seconds. Gives the
    /// speed at which it struck.
    pub(crate) fn bounce(&self, car: &mut Motion, handling: &Handling, dt: f32) -> Option<f32> {
        let (before, travel) = (car.velocity, car.velocity.length() * dt);
        let reach = handling.size().length() / 2.0;
        let around = Aabb::from_half_extents(car.at, Vector::splat(reach + travel));
        let mut hardest: Option<f32> = None;
        self.for_each_segment(&around, |wall| {
            let outline = Outline::of(car, handling.size());
            let contact = corner_in_wall(&outline, wall, reach, travel)
                .or_else(|| wall_in_side(&outline, wall.a));
            if let Some(impact) = contact.map(|contact| contact.resolve(car, handling)) {
                hardest = Some(hardest.map_or(impact, |hardest| hardest.max(impact)));
            }
        });
        let impact = hardest?;
        scrape(car, before.distance(car.velocity), dt);
        Some(impact)
    }
}

/// Slows a car that has touched a wall for `dt` seconds, and been `pushed` by so many m/s. The turn
/// and the ghost both call it, after the bounce itself.
pub(crate) fn scrape(car: &mut Motion, pushed: f32, dt: f32) {
    let speed = car.velocity.length();
    if speed > SCRAPE_FROM {
        let left = (speed - SCRAPE * speed * dt - DEFLECTION_LOSS * pushed).max(SCRAPE_FROM);
        car.velocity *= left / speed;
    }
    if speed + pushed > SCRAPE_FROM {
        let lost = speed + pushed - car.velocity.length();
        car.stalled_s = (car.stalled_s + STALL * lost).min(STALL_MAX_S);
    }
}

struct Contact {
    /// The point of contact, relative to the car's centre.
    arm: Vector,
    /// The direction out of the wall. `depth` is the distance to move.
    out: Vector,
    depth: f32,
}

fn corner_in_wall(car: &Outline, wall: Segment, reach: f32, travel: f32) -> Option<Contact> {
    let (along, length) = (wall.b - wall.a).normalize_and_length();
    let out = -along.perp();
    // Further behind it than that, the car is on the far side of the wall or of its block.
    if !(-travel..reach).contains(&(car.at - wall.a).dot(out)) {
        return None;
    }
    let (mut arms, mut weight, mut deepest) = (Vector::ZERO, 0.0, 0.0f32);
    for corner in car.corners() {
        let depth = (wall.a - corner).dot(out);
        if depth > 0.0
            && depth < travel + DEPTH_SLACK
            && (-0.3..length + 0.3).contains(&(corner - wall.a).dot(along))
        {
            // Two corners that strike together act as one between them.
            arms += (corner - car.at) * depth;
            weight += depth;
            deepest = deepest.max(depth);
        }
    }
    (weight > 0.0).then(|| Contact { arm: arms / weight, out, depth: deepest })
}

/// The corner of a block can strike between a car's own corners.
fn wall_in_side(car: &Outline, corner: Vector) -> Option<Contact> {
    let local = car.local(corner);
    let depths = car.size / 2.0 - local.abs();
    let (inward, depth) = match depths.x < depths.y {
        true => (car.heading * local.x.signum(), depths.x),
        false => (car.heading.perp() * local.y.signum(), depths.y),
    };
    (depth > 0.0).then_some(Contact { arm: corner - car.at, out: -inward, depth })
}

impl Contact {
    fn resolve(self, car: &mut Motion, handling: &Handling) -> f32 {
        let Self { arm, out, depth } = self;
        let mass_along = |way: Vector| {
            1.0 / (1.0 / handling.mass + arm.perp_dot(way) * arm.perp_dot(way) / handling.inertia())
        };
        let (along, impact) = (out.perp(), (-car.velocity_at(arm).dot(out)).max(0.0));
        let push = (1.0 + RESTITUTION) * impact * mass_along(out);
        let scrape = -car.velocity_at(arm).dot(along) * mass_along(along);
        let impulse = out * push + along * scrape.clamp(-FRICTION * push, FRICTION * push);
        car.push(handling, arm, impulse);
        car.at += out * depth;
        impact
    }
}
