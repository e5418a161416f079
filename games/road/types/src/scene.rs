//! The parts of a match that never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BotLevel, Mode, Point};

/// The track, and the settings of the match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    pub track: String,
    pub mode: Mode,
    pub laps: u32,
    pub max_turns: u32,
    pub bot_level: BotLevel,
    /// A circuit's closed centre line in driving order, from the finish line. Empty on open ground.
    pub line: Vec<Point>,
    /// The width from wall to wall, at the narrowest.
    pub width: i32,
    /// The width at each point of `line`. Empty if they are all `width`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub widths: Vec<i32>,
    /// Closed loops, cover included. The ground to drive on lies to the right of each.
    pub walls: Vec<Vec<Point>>,
    /// Indices into `walls` of the low cover, which stops neither shots nor a vehicle that flies over it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub low_walls: Vec<usize>,
    /// The shape of the ground. Absent if the whole track is level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<Terrain>,
    /// The ground wherever no stretch says otherwise.
    pub surface: Surface,
    pub stretches: Vec<Stretch>,
    /// Indices into `line`, to be passed in order. The first is the finish line.
    pub checkpoints: Vec<usize>,
    /// Arrows that mark a fast line round a circuit, each as `[x, y, yaw]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrows: Vec<[i32; 3]>,
    /// The first turn in which guns may fire.
    pub guns_from_turn: u32,
    /// Whether wounds, damage and prizes are applied to the players' gangs after the match.
    pub for_keeps: bool,
    /// On one of the host's tracks, the record board for its laps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// On a scout, a vehicle that ends a turn this far from the middle has left the fight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_radius: Option<i32>,
}

impl Scene {
    /// The ground from `line[index]` to the next point.
    pub fn surface_at(&self, index: usize) -> Surface {
        let stretch = self.stretches.iter().find(|each| (each.from..each.to).contains(&index));
        stretch.map_or(self.surface, |each| each.surface)
    }
}

/// The ground's height is the road's, plus that of every hill, plus that of the highest ramp.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Terrain {
    /// The road's height at each point of `line`. Empty on a field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<i32>,
    /// At each point of `line`, how far the road rises for each metre to the left of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub banks: Vec<i32>,
    /// At each point of `line`, how much `banks` grows over 100 m to the left. Empty if they are all 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dishes: Vec<i32>,
    /// Ellipses, each with `x` and `y` at its top.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hills: Vec<Landform>,
    /// Rectangles, each with `x` and `y` at the middle of its foot. A ramp rises towards its `yaw`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ramps: Vec<Landform>,
}

/// A hill or a ramp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Landform {
    pub x: i32,
    pub y: i32,
    pub yaw: i32,
    /// Length and width.
    pub size: [i32; 2],
    /// Negative for a hollow.
    pub height: i32,
}

/// The whole width of the track from `line[from]` up to `line[to]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stretch {
    pub from: usize,
    pub to: usize,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Asphalt,
    Dirt,
    Ice,
}
