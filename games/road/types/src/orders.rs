//! The orders that a seat gives for a turn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GunId, Nullable, VehicleId};

/// A vehicle that is left out keeps its last orders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    pub vehicles: Vec<VehicleOrders>,
    /// After a scout has won a fight: look for another, instead of going home.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub push_on: bool,
}

impl FromIterator<VehicleOrders> for Orders {
    fn from_iter<I: IntoIterator<Item = VehicleOrders>>(vehicles: I) -> Self {
        Self { vehicles: vehicles.into_iter().collect(), push_on: false }
    }
}

/// A vehicle, its controls and its guns' targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VehicleOrders {
    pub id: VehicleId,
    /// From -1, full left, to 1, full right.
    #[schemars(range(min = -1, max = 1))]
    pub steer: f32,
    /// From -1, brake and then reverse, to 1.
    #[schemars(range(min = -1, max = 1))]
    pub throttle: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handbrake: bool,
    /// A gun that is left out keeps its target.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guns: Vec<GunOrders>,
    /// Who fires each of the vehicle's guns, in their order: an index into its crew, or null for
    /// anyone. If the list is left out, they stay as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gunners: Vec<Option<u8>>,
}

impl VehicleOrders {
    pub fn new(id: VehicleId, Controls { steer, throttle, handbrake }: Controls) -> Self {
        Self { id, steer, throttle, handbrake, guns: Vec::new(), gunners: Vec::new() }
    }

    #[must_use]
    pub fn with_guns(self, guns: impl IntoIterator<Item = (GunId, Option<VehicleId>)>) -> Self {
        Self {
            guns: guns.into_iter().map(|(id, target)| GunOrders { id, target }).collect(),
            ..self
        }
    }

    pub fn controls(&self) -> Controls {
        Controls { steer: self.steer, throttle: self.throttle, handbrake: self.handbrake }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GunOrders {
    pub id: GunId,
    /// The gun fires whenever it can, until this is set to null. The field is required.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schemars(with = "Nullable<VehicleId>")]
    pub target: Option<VehicleId>,
}

/// What a driver holds for a whole turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Controls {
    /// From -1, full left, to 1, full right.
    pub steer: f32,
    /// From -1, brake and then reverse, to 1.
    pub throttle: f32,
    pub handbrake: bool,
}

impl Controls {
    pub const fn new(steer: f32, throttle: f32) -> Self {
        Self { steer, throttle, handbrake: false }
    }

    pub const fn with_handbrake(self, handbrake: bool) -> Self {
        Self { handbrake, ..self }
    }
}
