//! The height and slope of a scene's ground at any position, in metres. The rules and the terminal
//! both use it, and `web/terrain/height-map.js` must agree with it.

use glam::{Vec2, Vec4};

use crate::{
    Landform, Point, Terrain,
    line::{Line, Spot},
};

/// The gradient of a ramp's back and sides. A step there would lift a car with no cost in speed.
const RAMP_FALL: f32 = 0.6;
/// The share of a ramp's length over which it curves up from the ground. The rest is straight.
const RAMP_CURVE: f32 = 0.5;
/// The rows and columns of the grid that lists the landforms near each place.
const GRID_CELLS: u32 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundPoint {
    pub z: f32,
    /// The rise for each metre east, and for each metre north.
    pub gradient: Vec2,
}

pub struct HeightMap {
    road: Option<Road>,
    hills: Landforms,
    ramps: Landforms,
}

/// A quadratic B-spline, as a kink between two straight pieces would throw a car into the air.
struct Road {
    line: Line,
    /// At each point of the line: the value, first difference and second difference of the height,
    /// the bank, the dish and the curvature.
    knots: Vec<[Vec4; 3]>,
}

#[derive(Clone, Copy)]
struct Shape {
    at: Vec2,
    facing: Vec2,
    size: Vec2,
    /// The inverse of half of the size.
    per_metre: Vec2,
    height: f32,
}

struct Landforms {
    shapes: Vec<Shape>,
    south_west: Vec2,
    cells_per_metre: Vec2,
    /// For each cell of the grid, the indices of the shapes that may reach it.
    cells: Vec<Box<[u16]>>,
}

fn metres([x, y]: Point) -> Vec2 {
    Vec2::new(x as f32, y as f32) / 1000.0
}

impl HeightMap {
    /// The arguments are the scene's fields of those names.
    pub fn new(terrain: &Terrain, line: &[Point], widths: &[i32]) -> Self {
        let hill_reach = |hill: &Shape| [-hill.size / 2.0, hill.size / 2.0];
        let hill_is_near = |hill: &Shape, at: Vec2, distance: f32| {
            (hill.local(at) * hill.per_metre).length()
                < 1.0 + distance * hill.per_metre.max_element()
        };
        let ramp_reach = |ramp: &Shape| {
            let fall = ramp.height / RAMP_FALL;
            [Vec2::new(0.0, -ramp.size.y / 2.0 - fall), ramp.size * Vec2::new(1.0, 0.5) + fall]
        };
        Self {
            road: (line.len() > 2).then(|| Road::new(terrain, line, widths)),
            hills: Landforms::new(&terrain.hills, hill_reach, hill_is_near),
            ramps: Landforms::new(&terrain.ramps, ramp_reach, |_, _, _| true),
        }
    }

    /// Where a position is on a circuit. `None` on a field.
    pub fn locate(&self, at: Vec2) -> Option<Spot> {
        self.road.as_ref().map(|road| road.line.locate(at))
    }

    /// On a circuit this searches the whole centre line.
    pub fn at(&self, at: Vec2) -> GroundPoint {
        self.beside(self.locate(at).unwrap_or_default(), at)
    }

    /// A faster `at`, for a position whose `spot` is known. A field ignores the spot.
    #[inline]
    pub fn beside(&self, spot: Spot, at: Vec2) -> GroundPoint {
        let ground = self.without_ramps(spot, at);
        let ramps = self.ramps.near(at).map(|ramp| ramp.as_ramp(at));
        let ramp = ramps.fold(GroundPoint::default(), |a, b| if b.z > a.z { b } else { a });
        GroundPoint { z: ground.z + ramp.z, gradient: ground.gradient + ramp.gradient }
    }

    #[inline]
    pub fn without_ramps(&self, spot: Spot, at: Vec2) -> GroundPoint {
        let mut ground = self.road.as_ref().map(|road| road.beside(spot)).unwrap_or_default();
        for hill in self.hills.near(at) {
            let offset = hill.local(at) * hill.per_metre;
            let inside = 1.0 - offset.length_squared();
            if inside > 0.0 {
                ground.z += hill.height * inside * inside;
                ground.gradient +=
                    hill.facing.rotate(offset * hill.per_metre) * (-4.0 * hill.height * inside);
            }
        }
        ground
    }
}

impl Road {
    fn new(terrain: &Terrain, points: &[Point], widths: &[i32]) -> Self {
        let line = Line::new(points.iter().copied().map(metres).collect()).with_widths(widths);
        let count = line.count();
        let value = |index: usize| {
            let index = index % count;
            let of = |list: &[i32]| list.get(index).map_or(0.0, |&milli| milli as f32 / 1000.0);
            let curvature =
                line.curvature(index).midpoint(line.curvature((index + count - 1) % count));
            Vec4::new(
                of(&terrain.heights),
                of(&terrain.banks),
                of(&terrain.dishes) / 100.0,
                curvature,
            )
        };
        let knot = |index: usize| {
            let [before, here, after] = [index + count - 1, index, index + 1].map(value);
            let second = before + after - 2.0 * here;
            [here + second / 8.0, (after - before) / 2.0, second]
        };
        Self { knots: (0..count).map(knot).collect(), line }
    }

    #[inline]
    fn beside(&self, spot: Spot) -> GroundPoint {
        /// A position off the road can be beyond the centre of a bend.
        const LANE_LENGTH_MIN: f32 = 0.05;
        let line = &self.line;
        let share = spot.along / line.spacing() - spot.index as f32;
        let (knot, offset) =
            if share < 0.5 { (spot.index, share) } else { (line.next(spot.index), share - 1.0) };
        let [value, first, second] = self.knots[knot];
        let [height, bank, dish, curvature] =
            (value + (first + second * (offset / 2.0)) * offset).into();
        let change = first + second * offset;
        // An inside lane is shorter than the centre line, and so it is steeper.
        let lane_length = (1.0 - curvature * spot.across).max(LANE_LENGTH_MIN) * line.spacing();
        let across = spot.across;
        let grade = (change.x + (change.y + change.z * across / 2.0) * across) / lane_length;
        GroundPoint {
            z: height + (bank + dish * across / 2.0) * across,
            gradient: line.tangent_at(spot).rotate(Vec2::new(grade, bank + dish * across)),
        }
    }
}

impl Shape {
    #[inline]
    fn local(&self, at: Vec2) -> Vec2 {
        Vec2::new(self.facing.dot(at - self.at), self.facing.perp_dot(at - self.at))
    }

    /// Its `z` is 0 or less beyond the ramp.
    #[inline]
    fn as_ramp(&self, at: Vec2) -> GroundPoint {
        let (local, length) = (self.local(at), self.size.x);
        let (curve, steepest) =
            (RAMP_CURVE * length, self.height / length / (1.0 - RAMP_CURVE / 2.0));
        let (z, grade) = match local.x {
            x if x < curve => (steepest * x * x.abs() / curve / 2.0, steepest * x / curve),
            x if x < length => (steepest * (x - curve / 2.0), steepest),
            x => (self.height - RAMP_FALL * (x - length), -RAMP_FALL),
        };
        let aside = (local.y.abs() - self.size.y / 2.0).max(0.0);
        let bank = if aside > 0.0 { RAMP_FALL.copysign(-local.y) } else { 0.0 };
        GroundPoint {
            z: z - RAMP_FALL * aside,
            gradient: self.facing.rotate(Vec2::new(grade, bank)),
        }
    }
}

impl Landforms {
    /// `reach` gives two opposite corners of a rectangle that holds a shape, in its own axes.
    /// `is_near` must hold if a shape comes within a distance of a position.
    fn new(
        landforms: &[Landform],
        reach: impl Fn(&Shape) -> [Vec2; 2],
        is_near: impl Fn(&Shape, Vec2, f32) -> bool,
    ) -> Self {
        let shape = |landform: &Landform| {
            let (sin, cos) = libm::sincosf(landform.yaw as f32 / 1000.0);
            Shape {
                at: metres([landform.x, landform.y]),
                facing: Vec2::new(cos, sin),
                size: metres(landform.size),
                per_metre: 2.0 / metres(landform.size),
                height: landform.height as f32 / 1000.0,
            }
        };
        let shapes = Vec::from_iter(landforms.iter().map(shape));
        let bounds = |shape: &Shape| {
            let [low, high] = reach(shape);
            let (middle, half) =
                (shape.at + shape.facing.rotate(low.midpoint(high)), (high - low) / 2.0);
            let half = shape.facing.abs() * half.x + shape.facing.perp().abs() * half.y;
            [middle - half, middle + half]
        };
        let corners = || shapes.iter().flat_map(bounds);
        let south_west = corners().reduce(Vec2::min).unwrap_or_default();
        let north_east = corners().reduce(Vec2::max).unwrap_or_default();
        let cells_per_metre = GRID_CELLS as f32 / (north_east - south_west + 1.0);
        let cell_radius = (0.51 / cells_per_metre).length();
        let cell_count = if shapes.is_empty() { 0 } else { GRID_CELLS * GRID_CELLS };
        let mut cells = vec![Vec::new(); cell_count as usize];
        for (index, shape) in (0..=u16::MAX).zip(&shapes) {
            let [[west, south], [east, north]] = bounds(shape).map(|corner| {
                let cell = (corner - south_west) * cells_per_metre;
                cell.to_array().map(|place| (place as u32).min(GRID_CELLS - 1))
            });
            for row in south..=north {
                for column in west..=east {
                    let middle = Vec2::new(column as f32, row as f32) + 0.5;
                    if is_near(shape, south_west + middle / cells_per_metre, cell_radius) {
                        cells[(row * GRID_CELLS + column) as usize].push(index);
                    }
                }
            }
        }
        Self {
            shapes,
            south_west,
            cells_per_metre,
            cells: cells.into_iter().map(Box::from).collect(),
        }
    }

    #[inline]
    fn near(&self, at: Vec2) -> impl Iterator<Item = &Shape> {
        let cell = (at - self.south_west) * self.cells_per_metre;
        let is_inside = cell.min_element() >= 0.0 && cell.max_element() < GRID_CELLS as f32;
        let index = is_inside.then(|| (cell.y as u32 * GRID_CELLS + cell.x as u32) as usize);
        let listed = index.and_then(|index| self.cells.get(index)).map_or(&[][..], |cell| cell);
        listed.iter().map(|&index| &self.shapes[usize::from(index)])
    }
}
