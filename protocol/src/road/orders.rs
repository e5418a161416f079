use serde::{Deserialize, Serialize};

use super::VehicleId;

/// A vehicle that is left out keeps its last orders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Orders {
    pub vehicles: Vec<VehicleOrders>,
}

impl FromIterator<(VehicleId, Controls)> for Orders {
    fn from_iter<I: IntoIterator<Item = (VehicleId, Controls)>>(vehicles: I) -> Self {
        let order = |(id, Controls { steer, throttle, handbrake })| VehicleOrders {
            id,
            steer,
            throttle,
            handbrake,
        };
        Self { vehicles: vehicles.into_iter().map(order).collect() }
    }
}

/// A vehicle and its [`Controls`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct VehicleOrders {
    pub id: VehicleId,
    pub steer: f32,
    pub throttle: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handbrake: bool,
}

impl VehicleOrders {
    pub fn controls(&self) -> Controls {
        Controls { steer: self.steer, throttle: self.throttle, handbrake: self.handbrake }
    }
}

/// What a driver holds for a whole turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
