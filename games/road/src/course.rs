use std::f32::consts::TAU;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use turnpike_protocol::road::{Corner, Scene};

use crate::{
    car::{self, Motion},
    corners::Corners,
    line::Line,
    units::{direction, from_milli, milli, vector},
    walls::Walls,
};

/// Open ground has no centre line, so bots drive round an imagined ring of this radius and width.
const RING_RADIUS: f32 = 400.0;
const RING_WIDTH: f32 = 640.0;
const RING_POINTS: u16 = 64;

/// The scene, and the geometry worked out from it. Only the scene is stored and sent.
pub struct Course {
    pub(crate) scene: Scene,
    pub(crate) line: Line,
    pub(crate) width: f32,
    pub(crate) walls: Walls,
    pub(crate) corners: Corners,
    /// From each point of the line to the next.
    pub(crate) grips: Vec<f32>,
}

impl Course {
    pub(crate) fn new(scene: Scene) -> Self {
        let (points, width) = if scene.line.is_empty() {
            let point = |index| direction(TAU * f32::from(index) / f32::from(RING_POINTS));
            ((0..RING_POINTS).map(|index| point(index) * RING_RADIUS).collect(), RING_WIDTH)
        } else {
            (scene.line.iter().copied().map(vector).collect(), from_milli(scene.width))
        };
        let line = Line::new(points);
        let grips: Vec<_> = (0..line.count()).map(|at| car::grip(scene.surface_at(at))).collect();
        let (walls, corners) = (Walls::new(&scene.walls), Corners::new(&line, width, &grips));
        Self { scene, line, width, walls, corners, grips }
    }

    pub(crate) fn is_circuit(&self) -> bool {
        !self.scene.line.is_empty()
    }

    /// The corner that a car could not make after holding its speed for some time.
    pub(crate) fn too_fast_for(&self, car: &Motion, hold_s: f32) -> Option<Corner> {
        let spot = self.is_circuit().then(|| self.line.locate(car.at))?;
        let speed = car.velocity.dot(self.line.tangent(spot.index));
        let limit = self.corners.broken(&self.line, spot, speed, hold_s)?;
        let (distance, speed) = (milli(limit.corner_distance), milli(limit.corner_speed));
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
