//! What a viewer sees of a match between turns.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Armament, Controls, Crew, Damage, Faces, Gun, Hazard, PropId, Rocket, Scout, Tuning, VehicleId,
};
use turnpike_protocol::Seat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct View {
    pub vehicles: Vec<Vehicle>,
    pub props: Vec<Prop>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hazards: Vec<Hazard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rockets: Vec<Rocket>,
    /// The turns until the match ends, if nothing changes. It drops when the winner finishes, and
    /// rises when a hit or a checkpoint ends a lull.
    pub turns_left: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scout: Option<Scout>,
}

impl View {
    pub fn vehicle(&self, id: VehicleId) -> Option<&Vehicle> {
        self.vehicles.iter().find(|vehicle| vehicle.id == id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vehicle {
    pub id: VehicleId,
    pub seat: Seat,
    pub team: u16,
    /// Who drives it, if its seat is no player's: a pirate, or an escort's client.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// It leads the pirates.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_leader: bool,
    /// It takes no orders, and is making for the edge.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fleeing: bool,
    pub chassis: String,
    pub x: i32,
    pub y: i32,
    pub yaw: i32,
    /// Forward speed, negative in reverse.
    pub speed: i32,
    /// Eastward and northward. In a slide it differs from where the vehicle points.
    pub velocity: [i32; 2],
    /// Milliradians a second, anticlockwise.
    pub yaw_rate: i32,
    /// The height of its lowest point. It, `pitch`, `roll` and `climb` are absent on a level track.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<i32>,
    /// Positive with the nose up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<i32>,
    /// Positive with the left side up. It wraps at ±π, which is upside down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<i32>,
    /// Upward speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub climb: Option<i32>,
    /// Milliradians a second, while it is tipping or rolling over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll_rate: Option<i32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_air: bool,
    /// Present while it is overturned: how long its crew still needs to right it, once it has slowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub righting_ms: Option<u32>,
    /// How long the pedal must be held, at half or more, to restart an engine that a wall has stalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalled_ms: Option<u32>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<Armament>,
    /// Absent while no damage is visible.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
    /// The sum of the mean damage of its hits on rivals. It breaks ties when an arena times out.
    pub points: u32,
    /// The last orders, which hold until new ones come. Only its own team is shown these, `too_fast_for`,
    /// `guns`, `armour`, `hull`, `engine`, `tuning` and `crew`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls: Option<Controls>,
    /// A corner or a jump that cannot be made unless the vehicle slows now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_fast_for: Option<Corner>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guns: Option<Vec<Gun>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armour: Option<Faces<u16>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hull: Option<u16>,
    /// In percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    /// The first member who can still act is the driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crew: Option<Vec<Crew>>,
}

/// Only a vehicle that is driving takes orders, and can be shot at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VehicleStatus {
    Driving,
    Finished,
    /// Its player resigned.
    Retired,
    Wrecked,
    Surrendered,
    /// Nobody aboard is able to drive. It coasts.
    Crewless,
    /// It has run from a scout's fight, and got away.
    Escaped,
    /// It has gone home after a scout's fight was won.
    Home,
    /// A status from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl VehicleStatus {
    /// Whether it stops cars and shots. Those that have left the match do not.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Finished | Self::Retired | Self::Escaped | Self::Home)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Corner {
    /// Along the track, from where the vehicle is now.
    pub distance: i32,
    /// The highest speed that the vehicle's grip allows there, or from which it lands well.
    pub speed: i32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_jump: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Prop {
    pub id: PropId,
    pub kind: PropKind,
    pub x: i32,
    pub y: i32,
    pub radius: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PropKind {
    Barrel,
    Tyre,
}
