use bon::Builder;
use serde::{Deserialize, Serialize};

use super::{Corner, PropId, VehicleId};

/// Where everything was at the end of each tick. The last pose is the one in the next view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Frames {
    #[builder(skip = crate::TICKS)]
    pub ticks: usize,
    pub vehicles: Vec<VehiclePath>,
    /// Only those that moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[builder(default)]
    pub props: Vec<PropPath>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VehiclePath {
    pub id: VehicleId,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    pub yaw: Vec<i32>,
    /// Bit `n` is set when the tyres slid in tick `n`.
    pub skid: u32,
}

impl VehiclePath {
    pub fn new(id: VehicleId) -> Self {
        let channel = || Vec::with_capacity(crate::TICKS);
        Self { id, x: channel(), y: channel(), yaw: channel(), skid: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PropPath {
    pub id: PropId,
    pub x: Vec<i32>,
    pub y: Vec<i32>,
}

impl PropPath {
    pub fn new(id: PropId) -> Self {
        Self { id, x: Vec::new(), y: Vec::new() }
    }
}

/// Where orders would put the ordered vehicles, if nothing but the ground and the walls met them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Preview {
    pub frames: Frames,
    pub ghosts: Vec<Ghost>,
}

/// How a vehicle would end the turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Ghost {
    pub id: VehicleId,
    pub speed: i32,
    pub hits_wall: bool,
    /// On a circuit, where the wall is that it hits, or could not keep off in the turn after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_side: Option<Side>,
    /// A corner that it could no longer make.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_fast_for: Option<Corner>,
}

/// As the driver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}

/// Something that happened. `tick` is an index into the frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    Lap {
        tick: usize,
        vehicle: VehicleId,
        lap: u32,
        lap_ms: u32,
    },
    Finished {
        tick: usize,
        vehicle: VehicleId,
        place: u16,
        finish_ms: u32,
    },
    /// `impact` is how much the blow changed the vehicle's velocity.
    Crash {
        tick: usize,
        vehicle: VehicleId,
        into: Obstacle,
        impact: i32,
    },
    Retired {
        tick: usize,
        vehicle: VehicleId,
    },
    /// A kind from a newer server.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    Wall,
    Vehicle(VehicleId),
    Prop(PropId),
}
