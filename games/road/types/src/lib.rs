//! The shapes of `road`, the car game.
//!
//! Lengths are whole millimetres, angles whole milliradians and speeds millimetres a second.
//! x is east, y is north and z is up. Yaw 0 faces east, grows anticlockwise and wraps at ±π.

mod combat;
mod deed;
mod event;
mod gang;
pub mod height_map;
pub mod line;
mod options;
mod orders;
mod party;
mod person;
mod report;
mod rig;
mod scene;
mod scout;
mod track;
mod view;
mod wasteland;
pub mod words;

use std::fmt;

pub use combat::{
    Armament, Cause, Crew, Damage, Gun, Hazard, HazardKind, Hold, Prospect, Reason, Rocket, Wear,
};
pub use deed::{Deed, Offer};
pub use event::{Blast, Event, Obstacle, Part};
pub use gang::{
    CarId, ChassisOffer, Epitaph, FightRecord, Figures, Gang, Job, JobId, JobKind, MatchResult,
    Member, Mount, Outing, OwnCar, Recruit, Slot, Spare, StockCar, WeaponOffer,
};
pub use options::{BotLevel, FIRST_TOWN, Mode, Options, Teams};
pub use orders::{Controls, GunOrders, Orders, VehicleOrders};
pub use party::{Announced, Announcement, Entered, Entry, Party, VehicleEntry};
pub use person::{Injury, Person, Specialism};
pub use report::{
    Advice, AdviceKind, Frames, Ghost, Grid, GridPaths, Landing, Pedal, Preview, PropPath,
    RocketPath, Side, VehiclePath,
};
pub use rig::{Build, Face, Faces, Fitting, GunId, Rig, Tuning, Wheel};
pub use scene::{Landform, Scene, Stretch, Surface, Terrain};
use schemars::JsonSchema;
pub use scout::{Briefing, Haul, Phase, Scout};
use serde::{Deserialize, Serialize};
pub use track::{
    Bend, Block, Circuit, CircuitLandform, CircuitProp, Field, FieldLandform, FieldProp, Paving,
    RandomHills, Track, TrackChoice,
};
pub use view::{Corner, Prop, PropKind, Vehicle, VehicleStatus, View};
pub use wasteland::{Band, Highway, Price, Town, Wasteland};

/// A vehicle is sliding when its heading is this far from its direction of travel: 15°.
pub const SLIDE_FROM: i32 = 262;
/// The angle from which a slide is becoming a spin: 50°.
pub const SPIN_FROM: i32 = 873;

/// Whether a vehicle with these forward and leftward speeds, in m/s, is fast enough to count as
/// sliding. Speed in reverse does not count.
pub fn can_slide(ahead: f32, left: f32) -> bool {
    const SPEED_MIN: f32 = 6.0;
    ahead.max(0.0) * ahead.max(0.0) + left * left >= SPEED_MIN * SPEED_MIN
}

/// `[x, y]`
pub type Point = [i32; 2];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct VehicleId(pub u16);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct PropId(pub u16);

impl fmt::Display for VehicleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(
    dead_code,
    reason = "it is the schema of a field that may be null, and may not be left out"
)]
enum Nullable<T> {
    Some(T),
    Null,
}
