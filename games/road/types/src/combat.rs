//! What a view and a preview show of a fight.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Face, Faces, GunId, Person, VehicleId, Wheel};

/// A gun as anyone can see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Armament {
    pub id: GunId,
    pub weapon: String,
    /// The middle of its arc, anticlockwise from the vehicle's nose.
    pub facing: i32,
    /// The whole width of the arc.
    pub arc: i32,
    pub range: i32,
}

/// A gun as its own team knows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Gun {
    #[serde(flatten)]
    pub armament: Armament,
    pub ammo: u16,
    /// The turns until it has reloaded.
    pub reload: u8,
    pub broken: bool,
    pub target: Option<VehicleId>,
    /// The index in the crew of the one who has been told to fire it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gunner: Option<u8>,
}

/// Someone aboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Crew {
    #[serde(flatten)]
    pub person: Person,
    /// Up to 100. The crew surrenders when everyone who can still act reaches 100.
    pub stress: u8,
}

/// The damage that anyone can see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Damage {
    pub sides: Faces<Wear>,
    pub body: Wear,
    pub smoking: bool,
    pub burning: bool,
    pub flats: Vec<Wheel>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Wear {
    /// More than two thirds are left.
    #[default]
    Sound,
    /// More than a third is left.
    Dented,
    Battered,
    /// Nothing is left.
    Gone,
}

/// Something dropped on the ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hazard {
    pub id: u32,
    pub kind: HazardKind,
    pub x: i32,
    pub y: i32,
    pub radius: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HazardKind {
    Mine,
    Oil,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// A rocket that is in the air between turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rocket {
    pub id: u32,
    pub x: i32,
    pub y: i32,
    pub velocity: [i32; 2],
}

/// What a gun that has a target would do, if the others held their speed and course.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Prospect {
    pub vehicle: VehicleId,
    pub gun: GunId,
    pub target: VehicleId,
    /// In percent. 0 if it would not fire.
    pub chance: u8,
    /// The terms that add up to the chance, before it is clamped to between 5 and 95.
    pub reasons: Vec<Reason>,
    /// Why it would not fire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<Hold>,
    /// An index into the crew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gunner: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<usize>,
    /// The side of the target that it would strike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    pub cause: Cause,
    /// Percentage points.
    pub points: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Weapon,
    Range,
    OwnMotion,
    TargetMotion,
    TargetSize,
    Skill,
    Wounds,
    Stress,
    Driving,
    SustainedFire,
    Specialism,
    /// The target's driver is a dodger.
    Dodging,
    /// A cause from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The reason that a gun does not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// A deathrace has only just begun.
    Ceasefire,
    Broken,
    Empty,
    Reloading,
    /// Nobody aboard is free to fire it.
    NoGunner,
    OutOfRange,
    OutOfArc,
    NoSight,
    /// The ground rises between the gun and its target.
    Ridge,
    /// The gun's own vehicle is overturned.
    Overturned,
    /// A reason from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
