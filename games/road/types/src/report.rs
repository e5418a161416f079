//! A turn's animation frames, and the preview of a seat's orders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Corner, PropId, Prospect, VehicleId};

/// Where everything was at the end of each tick. The last pose is the one in the next view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Frames {
    pub ticks: usize,
    pub vehicles: Vec<VehiclePath>,
    /// Only those that moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<PropPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rockets: Vec<RocketPath>,
}

/// It has a position for each tick from `from` until it bursts or the turn ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RocketPath {
    pub id: u32,
    pub from: usize,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    /// Absent on a level track.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub z: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct VehiclePath {
    pub id: VehicleId,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    pub yaw: Vec<i32>,
    /// Bit `n` is set when the tyres slid in tick `n`.
    pub skid: u32,
    /// The height of its lowest point. It, `pitch` and `roll` are absent on a level track.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub z: Vec<i32>,
    /// Positive with the nose up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pitch: Vec<i32>,
    /// Positive with the left side up. It wraps at ±π, which is upside down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roll: Vec<i32>,
}

impl VehiclePath {
    pub fn new(id: VehicleId) -> Self {
        let channel = || Vec::with_capacity(turnpike_protocol::TICKS);
        let (z, pitch, roll) = Default::default();
        Self { id, x: channel(), y: channel(), yaw: channel(), skid: 0, z, pitch, roll }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PropPath {
    pub id: PropId,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
}

/// Where each driver expects the orders to take the vehicle, allowing only for the ground and the
/// walls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub frames: Frames,
    pub ghosts: Vec<Ghost>,
    /// One for each of their guns that has a target.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shots: Vec<Prospect>,
    /// Only if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
}

/// The ghosts of other settings of the wheel and the pedal, with the same handbrakes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Grid {
    /// In hundredths, rising.
    pub steers: Vec<i8>,
    /// In hundredths, rising.
    pub throttles: Vec<i8>,
    pub vehicles: Vec<GridPaths>,
}

/// One vehicle's ghosts. Each list is indexed by steer and then throttle, and a path has poses at
/// even intervals up to the end of the turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GridPaths {
    pub id: VehicleId,
    /// From where the vehicle is now.
    pub x: Vec<Vec<Vec<i32>>>,
    /// From where the vehicle is now.
    pub y: Vec<Vec<Vec<i32>>>,
    pub yaw: Vec<Vec<Vec<i32>>>,
    /// The height above the ground. Absent if none of these ghosts leaves the ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lift: Vec<Vec<Vec<i32>>>,
    pub speed: Vec<Vec<i32>>,
    /// 1 if the ghost hits a wall, or else 0.
    pub hits_wall: Vec<Vec<u8>>,
}

/// How a vehicle would end the turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ghost {
    pub id: VehicleId,
    pub speed: i32,
    pub hits_wall: bool,
    /// On a circuit, the side of the wall that it hits, or could not avoid in the next turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_side: Option<Side>,
    /// A corner that it could no longer make.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_fast_for: Option<Corner>,
    /// The furthest that the vehicle may end from the ghost, because of its driver's error.
    #[serde(default)]
    pub error: i32,
    /// The angle of its slide: how far to the right of its path the nose points. 0 at a crawl.
    #[serde(default)]
    pub slide: i32,
    /// Its height above the ground at each tick. Absent if it stays on the ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lift: Vec<i32>,
    /// If it ends the turn in the air: `[x, y, lift]` for every fourth tick from then until it lands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flight: Vec<[i32; 3]>,
    /// Its hardest landing, in this turn or at the end of `flight`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Landing>,
    /// It rolls over in this turn, or as it lands or tips further afterwards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overturns: bool,
    /// How to improve the orders. Absent if they will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Landing {
    pub x: i32,
    pub y: i32,
    /// The speed at which it meets the ground.
    pub impact: i32,
    /// From its impact and its angle, in percent of what the chassis can take. Over 100 is a hard landing.
    pub strain: u32,
}

/// What is wrong with some orders, and which way to move each control.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    pub kind: AdviceKind,
    /// A word or two in capitals, if it is a warning. Without one it is only a tip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// A sentence for the player.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steer: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pedal: Option<Pedal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AdviceKind {
    /// Its engine will take the whole turn to restart.
    Stalled,
    /// Its nose is against a wall.
    Stuck,
    WrongWay,
    /// It is about to leave a scout's fight.
    Leaving,
    /// It hits a wall in this turn.
    Wall,
    /// It could not keep off a wall afterwards.
    WallAhead,
    TooFast,
    Spin,
    /// It lands harder than its chassis can take.
    HardLanding,
    /// It ends up on its roof.
    RollOver,
    /// It is on its roof, and its crew has yet to right it.
    Overturned,
    /// It is in the air for the whole turn, so the controls do nothing.
    InTheAir,
    /// It is leaving the racing line.
    Line,
    /// It could go faster.
    Pace,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Which way to move the throttle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pedal {
    /// Towards full gas.
    Up,
    /// Towards the brake, and reverse.
    Down,
}

/// As the driver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}
