//! The events of a turn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Face, GunId, Hazard, PropId, VehicleId, VehicleStatus, Wheel};

/// Something that happened. `tick` is an index into the frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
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
    /// A hard hit against a wall has stalled its engine.
    Stalled {
        tick: usize,
        vehicle: VehicleId,
    },
    /// It has caught a good slide: one held on loose ground, with no spin and no crash. `angle` is
    /// the widest that it got.
    Slide {
        tick: usize,
        vehicle: VehicleId,
        slide_ms: u32,
        angle: i32,
    },
    /// It has come down from a flight, or struck a steep slope. `impact` is the speed at which it met
    /// the ground. `strain` is in percent of what its chassis can take, and over 100 is a hard landing.
    Landed {
        tick: usize,
        vehicle: VehicleId,
        impact: i32,
        strain: u32,
        air_ms: u32,
    },
    /// It has rolled past its side, towards its roof.
    Overturned {
        tick: usize,
        vehicle: VehicleId,
    },
    /// It has rolled back towards its wheels.
    Righted {
        tick: usize,
        vehicle: VehicleId,
    },
    Retired {
        tick: usize,
        vehicle: VehicleId,
    },
    /// A rocket with `hit` follows its target, and strikes later unless something is in the way.
    Shot {
        tick: usize,
        vehicle: VehicleId,
        gun: GunId,
        weapon: String,
        target: VehicleId,
        hit: bool,
    },
    Dropped {
        tick: usize,
        vehicle: VehicleId,
        gun: GunId,
        hazard: Hazard,
    },
    /// `hazard` is the mine that went off, and `vehicle` the one that was hit directly or exploded.
    Explosion {
        tick: usize,
        of: Blast,
        x: i32,
        y: i32,
        /// Absent on a level track.
        #[serde(skip_serializing_if = "Option::is_none")]
        z: Option<i32>,
        radius: i32,
        #[serde(skip_serializing_if = "Option::is_none")]
        vehicle: Option<VehicleId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        hazard: Option<u32>,
    },
    /// What a blow took off the armour and the hull. Only the vehicle's team is told.
    Damaged {
        tick: usize,
        vehicle: VehicleId,
        side: Face,
        armour: u16,
        hull: u16,
        by: Option<VehicleId>,
    },
    /// A critical hit. Only the vehicle's team is told of hits on a gun or the crew.
    Critical {
        tick: usize,
        vehicle: VehicleId,
        #[serde(flatten)]
        part: Part,
    },
    /// Someone else has taken the wheel. Only the vehicle's team is told.
    NewDriver {
        tick: usize,
        vehicle: VehicleId,
        crew: usize,
    },
    /// What a fire took off the hull. Only the vehicle's team is told.
    Burned {
        tick: usize,
        vehicle: VehicleId,
        hull: u16,
    },
    FireOut {
        tick: usize,
        vehicle: VehicleId,
    },
    /// The vehicle is beaten, or has left a scout. `by` is the last rival to have hurt it.
    Out {
        tick: usize,
        vehicle: VehicleId,
        status: VehicleStatus,
        by: Option<VehicleId>,
    },
    /// On a scout, it has begun to run from the fight.
    Flees {
        tick: usize,
        vehicle: VehicleId,
    },
    /// A scout's pirates are all beaten or gone.
    FightWon {
        tick: usize,
        fight: u8,
    },
    /// The squad has driven on to another fight. The frames and the next view have it in a new place, with new pirates.
    PushedOn {
        tick: usize,
        fight: u8,
    },
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Event {
    /// `None` for an unknown kind.
    pub fn tick(&self) -> Option<usize> {
        match *self {
            Self::Lap { tick, .. }
            | Self::Finished { tick, .. }
            | Self::Crash { tick, .. }
            | Self::Stalled { tick, .. }
            | Self::Slide { tick, .. }
            | Self::Landed { tick, .. }
            | Self::Overturned { tick, .. }
            | Self::Righted { tick, .. }
            | Self::Retired { tick, .. }
            | Self::Shot { tick, .. }
            | Self::Dropped { tick, .. }
            | Self::Explosion { tick, .. }
            | Self::Damaged { tick, .. }
            | Self::Critical { tick, .. }
            | Self::NewDriver { tick, .. }
            | Self::Burned { tick, .. }
            | Self::FireOut { tick, .. }
            | Self::Flees { tick, .. }
            | Self::FightWon { tick, .. }
            | Self::PushedOn { tick, .. }
            | Self::Out { tick, .. } => Some(tick),
            Self::Unknown => None,
        }
    }
}

/// What a critical hit struck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "part", rename_all = "snake_case")]
pub enum Part {
    Engine,
    Tyre {
        wheel: Wheel,
    },
    /// The vehicle is on fire.
    Fuel,
    Gun {
        gun: GunId,
    },
    /// `crew` is an index into the vehicle's crew, and `health` is that person's remaining health.
    Crew {
        crew: usize,
        health: u8,
    },
    /// A part from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blast {
    Rocket,
    Mine,
    Fuel,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub enum Obstacle {
    Wall,
    Vehicle(VehicleId),
    Prop(PropId),
}

#[cfg(test)]
mod tests {
    use turnpike_protocol::Json;

    #[test]
    fn a_kind_from_a_newer_server_is_read_as_unknown() {
        assert_eq!(Json::parse(r#"{"kind": "hail", "tick": 3}"#), Ok(super::Event::Unknown));
    }
}
