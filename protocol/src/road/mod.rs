//! The shapes of `road`, the car game.
//!
//! Lengths are whole millimetres, angles whole milliradians and speeds millimetres a second.
//! x is east and y is north. Yaw 0 faces east, grows anticlockwise and wraps at ±π.

mod options;
mod orders;
mod report;
mod scene;
mod view;

use std::fmt;

pub use options::{BotLevel, Mode, Options};
pub use orders::{Controls, Orders, VehicleOrders};
pub use report::{Event, Frames, Ghost, Obstacle, Preview, PropPath, Side, VehiclePath};
pub use scene::{Scene, Stretch, Surface};
use serde::{Deserialize, Serialize};
pub use view::{Corner, Prop, PropKind, Vehicle, VehicleStatus, View};

/// `[x, y]`
pub type Point = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VehicleId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PropId(pub u16);

impl fmt::Display for VehicleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
