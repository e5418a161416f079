use std::f32::consts::TAU;

use rapier2d::math::Vector;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use turnpike_protocol::road::{Corner, Scene};

use crate::{
    car::{self, Motion},
    corners::Corners,
    handling::Handling,
    line::Line,
    state::Hazard,
    units::{direction, from_milli, milli, vector},
    walls::Walls,
};

/// A field has no centre line, so practising bots drive round an imagined ring. This is the ring of
/// a field that is large and empty.
const PLAIN_RING_RADIUS: f32 = 400.0;
const PLAIN_RING_WIDTH: f32 = 640.0;
const PLAIN_FROM_SIZE: f32 = 1500.0;
const RING_POINTS: u16 = 64;
/// From the cars at the start to the cover in front of them, and to the wall behind.
pub(crate) const START_CLEARANCE: f32 = 10.0;
/// Opposite sides of an arena start out of the range of most guns, if there is room.
const START_RADIUS: f32 = 60.0;
/// What oil leaves of the ground's grip.
const OIL_GRIP: f32 = 0.25;

/// The scene, and the geometry worked out from it. Only the scene is stored and sent.
#[derive(JsonSchema)]
#[schemars(with = "Scene")]
pub struct Course {
    pub(crate) scene: Scene,
    pub(crate) line: Line,
    /// At the narrowest.
    pub(crate) width: f32,
    pub(crate) walls: Walls,
    pub(crate) corners: Corners,
    /// From each point of the line to the next.
    pub(crate) grips: Vec<f32>,
}

fn is_plain(scene: &Scene) -> bool {
    scene.line.is_empty() && scene.walls.len() == 1 && from_milli(scene.width) >= PLAIN_FROM_SIZE
}

/// Of a circle about a field's middle that is clear of its cover and its walls.
fn start_radius(scene: &Scene) -> f32 {
    let cover = scene.walls.iter().skip(1).flatten().map(|&corner| vector(corner).length());
    let outside_cover = cover.fold(0.0, f32::max) + START_CLEARANCE;
    outside_cover.max(START_RADIUS).min(from_milli(scene.width) / 2.0 - START_CLEARANCE)
}

impl Course {
    pub(crate) fn new(scene: Scene) -> Self {
        let ring = |radius: f32| {
            let point = |index| direction(TAU * f32::from(index) / f32::from(RING_POINTS));
            (0..RING_POINTS).map(|index| point(index) * radius).collect()
        };
        let (points, width) = match scene.line.is_empty() {
            false => (scene.line.iter().copied().map(vector).collect(), from_milli(scene.width)),
            true if is_plain(&scene) => (ring(PLAIN_RING_RADIUS), PLAIN_RING_WIDTH),
            true => (ring(start_radius(&scene)), 2.0 * START_CLEARANCE),
        };
        let line = Line::new(points);
        let grips: Vec<_> = (0..line.count()).map(|at| car::grip(scene.surface_at(at))).collect();
        let (walls, corners) = (Walls::new(&scene.walls), Corners::new(&line, width, &grips));
        Self { scene, line, width, walls, corners, grips }
    }

    pub(crate) fn is_circuit(&self) -> bool {
        !self.scene.line.is_empty()
    }

    /// A field that is large and empty.
    pub(crate) fn is_plain(&self) -> bool {
        is_plain(&self.scene)
    }

    pub(crate) fn start_radius(&self) -> f32 {
        start_radius(&self.scene)
    }

    /// From the line to either edge, at one of its points.
    pub(crate) fn half_width(&self, index: usize) -> f32 {
        self.scene.widths.get(index).map_or(self.width, |&width| from_milli(width)) / 2.0
    }

    /// Of the ground at a position, which is beside a point of the line.
    pub(crate) fn grip(&self, index: usize, at: Vector, slicks: &[Vector]) -> f32 {
        let is_on = |slick: &Vector| {
            slick.distance_squared(at) < Hazard::SLICK_RADIUS * Hazard::SLICK_RADIUS
        };
        self.grips[index] * if slicks.iter().any(is_on) { OIL_GRIP } else { 1.0 }
    }

    /// The corner that a car could not make after holding its speed for some time.
    pub(crate) fn too_fast_for(
        &self,
        car: &Motion,
        handling: &Handling,
        hold_s: f32,
    ) -> Option<Corner> {
        let spot = self.is_circuit().then(|| self.line.locate(car.at))?;
        // The limits are for tyres that grip as well as the ground does.
        let scale = handling.grip().sqrt();
        let speed = car.velocity.dot(self.line.tangent(spot.index)) / scale;
        let limit = self.corners.broken(&self.line, spot, speed, hold_s * scale)?;
        let (distance, speed) = (milli(limit.corner_distance), milli(limit.corner_speed * scale));
        Some(Corner::builder().distance(distance).speed(speed).build())
    }
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.scene.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Course {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Scene::deserialize(deserializer).map(Self::new)
    }
}
