//! A match's scene, and the track geometry derived from it.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use turnpike_road_types::{
    Point, Scene,
    height_map::{GroundPoint, HeightMap},
};

use crate::{
    car::Motion,
    ground::Ground,
    jumps::Jumps,
    line::{Line, Spot},
    outline::Outline,
    racing_line::RacingLine,
    speed_limits::SpeedLimits,
    stance::Stance,
    state::Hazard,
    units::{direction, from_milli, vector},
    walls::Walls,
};

/// A field has no centre line, so practising bots drive round an invisible ring. These values are
/// for a plain, which is a large, empty field.
const PLAIN_RING_RADIUS: f32 = 400.0;
const PLAIN_RING_WIDTH: f32 = 640.0;
const PLAIN_FROM_SIZE: f32 = 1500.0;
const RING_POINTS: u16 = 64;
/// The gap from the starting cars to the cover in front and to the wall behind, in metres.
pub(crate) const START_CLEARANCE: f32 = 10.0;
/// Opposite sides of an arena start out of the range of most guns, if there is room.
const START_RADIUS: f32 = 60.0;
/// How far an arena reaches beyond the ring on which its cars start.
const ARENA_MARGIN: f32 = 100.0;
pub(crate) const LOW_COVER_HEIGHT: f32 = 0.8;

/// The scene, and the geometry worked out from it. Only the scene is stored and sent.
#[derive(JsonSchema)]
#[schemars(with = "Scene")]
pub struct Course {
    pub(crate) scene: Scene,
    pub(crate) line: Line,
    /// The track's width at its narrowest.
    pub(crate) width: f32,
    /// All but the low cover. They have no top, so that nothing can fly out of the track.
    pub(crate) walls: Walls,
    pub(crate) low_cover: Option<LowCover>,
    /// Absent on a level track, where cars stay in the plane.
    pub(crate) height_map: Option<HeightMap>,
    /// Absent unless the track is a circuit that is not level.
    pub(crate) jumps: Option<Jumps>,
    pub(crate) racing_line: RacingLine,
    pub(crate) corners: SpeedLimits,
    /// The ground from each point of the line to the next.
    pub(crate) grounds: Vec<Ground>,
    pub(crate) has_loose_ground: bool,
    pub(crate) has_firm_ground: bool,
    /// A car that is further than this from an arena's middle has fled, and counts for nothing. On a
    /// large field one hit and a long run would otherwise win on points. On a scout it is the exit radius.
    pub(crate) arena_radius: f32,
}

pub(crate) struct LowCover {
    pub(crate) walls: Walls,
    blocks: Vec<Outline>,
}

impl LowCover {
    fn new(loops: &[Vec<Point>]) -> Self {
        let corners = loops.iter().filter_map(|corners| corners.first_chunk());
        let blocks = corners.map(|corners| Outline::with_corners(corners.map(vector))).collect();
        Self { walls: Walls::new(loops), blocks }
    }
}

pub(crate) fn is_plain(scene: &Scene) -> bool {
    scene.line.is_empty() && scene.walls.len() == 1 && from_milli(scene.width) >= PLAIN_FROM_SIZE
}

/// The radius of the starting circle on a field, clear of its cover and its walls.
pub(crate) fn start_radius(scene: &Scene) -> f32 {
    let cover = scene.walls.iter().skip(1).flatten().map(|&corner| vector(corner).length());
    let outside_cover = cover.fold(0.0, f32::max) + START_CLEARANCE;
    outside_cover.max(START_RADIUS).min(from_milli(scene.width) / 2.0 - START_CLEARANCE)
}

fn half_width(scene: &Scene, narrowest: f32, index: usize) -> f32 {
    scene.widths.get(index).map_or(narrowest, |&width| from_milli(width)) / 2.0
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
        let line = Line::new(points).with_widths(&scene.widths);
        let grounds: Vec<_> =
            (0..line.count()).map(|at| Ground::of(scene.surface_at(at))).collect();
        // A field's ring has no road, so its racing line is the ring itself.
        let room =
            |index| if scene.line.is_empty() { 0.0 } else { half_width(&scene, width, index) };
        let racing_line =
            RacingLine::new(&line, room, scene.terrain.as_ref().map_or(&[], |it| &it.ramps));
        let loops = |are_low: bool| {
            let all = scene.walls.iter().enumerate();
            let chosen = all.filter(|(index, _)| scene.low_walls.contains(index) == are_low);
            Vec::from_iter(chosen.map(|(_, corners)| corners.clone()))
        };
        let walls = Walls::new(&loops(false));
        let low_cover = (!scene.low_walls.is_empty()).then(|| LowCover::new(&loops(true)));
        let height_map = scene
            .terrain
            .as_ref()
            .map(|terrain| HeightMap::new(terrain, &scene.line, &scene.widths));
        let road = height_map.as_ref().filter(|_| !scene.line.is_empty());
        let corners = SpeedLimits::new(&line, &racing_line, &grounds, road);
        let jumps = road.map(|road| Jumps::new(&line, &racing_line, &corners, road));
        let has_loose_ground = grounds.iter().any(|ground| ground.is_loose());
        let has_firm_ground = grounds.iter().any(|ground| !ground.is_loose());
        let arena_radius =
            scene.exit_radius.map_or(start_radius(&scene) + ARENA_MARGIN, from_milli);
        Self {
            scene,
            line,
            width,
            walls,
            low_cover,
            height_map,
            jumps,
            racing_line,
            corners,
            grounds,
            has_loose_ground,
            has_firm_ground,
            arena_radius,
        }
    }

    pub(crate) fn is_circuit(&self) -> bool {
        !self.scene.line.is_empty()
    }

    /// The distance from a point of the centre line to either edge.
    pub(crate) fn half_width(&self, index: usize) -> f32 {
        half_width(&self.scene, self.width, index)
    }

    /// The stance of a car that has all its wheels on the ground.
    pub(crate) fn stance_of(&self, car: &Motion) -> Stance {
        self.height_map.as_ref().map(|map| Stance::on(map.at(car.at), car)).unwrap_or_default()
    }

    /// The ground under a car, and the height of any low cover that it is over.
    #[inline(always)]
    pub(crate) fn under(
        &self,
        map: &HeightMap,
        spot: Spot,
        body: Outline,
        stance: &Stance,
    ) -> (GroundPoint, f32) {
        let below = self.low_cover.as_ref().filter(|_| stance.lift >= LOW_COVER_HEIGHT);
        let is_over = below.is_some_and(|cover| cover.blocks.iter().any(|it| it.overlaps(&body)));
        (map.beside(spot, body.at), if is_over { LOW_COVER_HEIGHT } else { 0.0 })
    }

    /// The share of the way between two positions at which a car on the ground would first meet a wall.
    pub(crate) fn barrier_between(&self, from: Vector, to: Vector) -> Option<f32> {
        let low = self.low_cover.as_ref().and_then(|cover| cover.walls.met_between(from, to));
        self.walls.met_between(from, to).into_iter().chain(low).reduce(f32::min)
    }

    /// The ground at `at`, including any oil. `index` is the centre-line point beside it.
    pub(crate) fn ground(&self, index: usize, at: Vector, slicks: &[Vector]) -> Ground {
        let is_on = |slick: &Vector| {
            slick.distance_squared(at) < Hazard::SLICK_RADIUS * Hazard::SLICK_RADIUS
        };
        if slicks.iter().any(is_on) { self.grounds[index].oiled() } else { self.grounds[index] }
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
