use bon::Builder;
use serde::{Deserialize, Serialize};

use super::{Controls, PropId, VehicleId};
use crate::Seat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct View {
    pub vehicles: Vec<Vehicle>,
    pub props: Vec<Prop>,
    /// The most turns that may still be played. It drops when the winner finishes.
    pub turns_left: u32,
}

impl View {
    pub fn vehicle(&self, id: VehicleId) -> Option<&Vehicle> {
        self.vehicles.iter().find(|vehicle| vehicle.id == id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Vehicle {
    pub id: VehicleId,
    pub seat: Seat,
    pub x: i32,
    pub y: i32,
    pub yaw: i32,
    /// Forward speed, negative in reverse.
    pub speed: i32,
    /// Eastward and northward. In a slide it differs from where the vehicle points.
    pub velocity: [i32; 2],
    /// Milliradians a second, anticlockwise.
    pub yaw_rate: i32,
    /// Length and width.
    pub size: [i32; 2],
    pub status: VehicleStatus,
    pub laps_done: u32,
    /// An index into the scene's checkpoints.
    pub next_checkpoint: usize,
    /// From 1.
    pub place: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_lap_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish_ms: Option<u32>,
    /// The last orders, which hold until new ones come. Shown to the vehicle's own seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls: Option<Controls>,
    /// A corner that cannot be made unless the vehicle slows now. Shown to its own seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_fast_for: Option<Corner>,
}

/// Only a vehicle that is driving takes orders and touches other things than walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VehicleStatus {
    Driving,
    Finished,
    /// Its player resigned.
    Retired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Corner {
    /// Along the track, from where the vehicle is now.
    pub distance: i32,
    /// The most that its grip allows.
    pub speed: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Builder)]
#[non_exhaustive]
pub struct Prop {
    pub id: PropId,
    pub kind: PropKind,
    pub x: i32,
    pub y: i32,
    pub radius: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PropKind {
    Barrel,
    Tyre,
}
