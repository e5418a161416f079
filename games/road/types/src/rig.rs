//! A vehicle and its crew, as used both in a match and in the garage.

use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use turnpike_protocol::CharacterId;

/// One of a vehicle's six sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    Front,
    Rear,
    Left,
    Right,
    Top,
    Bottom,
}

impl Face {
    pub const ALL: [Self; 6] =
        [Self::Front, Self::Rear, Self::Left, Self::Right, Self::Top, Self::Bottom];
}

/// Something for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Faces<T> {
    pub front: T,
    pub rear: T,
    pub left: T,
    pub right: T,
    pub top: T,
    pub bottom: T,
}

impl<T> Faces<T> {
    pub fn from_fn(of: impl FnMut(Face) -> T) -> Self {
        let [front, rear, left, right, top, bottom] = Face::ALL.map(of);
        Self { front, rear, left, right, top, bottom }
    }
}

impl<T> Index<Face> for Faces<T> {
    type Output = T;

    fn index(&self, face: Face) -> &T {
        [&self.front, &self.rear, &self.left, &self.right, &self.top, &self.bottom][face as usize]
    }
}

impl<T> IndexMut<Face> for Faces<T> {
    fn index_mut(&mut self, face: Face) -> &mut T {
        match face {
            Face::Front => &mut self.front,
            Face::Rear => &mut self.rear,
            Face::Left => &mut self.left,
            Face::Right => &mut self.right,
            Face::Top => &mut self.top,
            Face::Bottom => &mut self.bottom,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wheel {
    FrontLeft,
    FrontRight,
    RearLeft,
    RearRight,
}

/// A mount on a chassis, and the gun in it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct GunId(pub u8);

/// A chassis, its guns, and the state that they are in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rig {
    pub chassis: String,
    pub armour: Faces<u16>,
    /// What is left under the armour. At 0 the vehicle is a wreck.
    pub hull: u16,
    /// In percent.
    pub engine: u8,
    /// The blown tyres.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flats: Vec<Wheel>,
    /// In order of id.
    #[serde(default)]
    pub guns: Vec<Fitting>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fitting {
    pub id: GunId,
    pub weapon: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub broken: bool,
}

/// Someone who can crew a vehicle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Person {
    /// Absent for a hired hand, who belongs to no gang.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<CharacterId>,
    pub name: String,
    /// Up to 100. At 25 or less they can do nothing, and at 0 they are dead.
    pub health: u8,
    /// From 1 to 10. Faster people fire earlier in a turn.
    pub speed: u8,
    /// Up to 100. A better driver's ghost is more accurate.
    pub driving: u8,
    /// Up to 100.
    pub gunnery: u8,
}

impl Person {
    pub const DOWN_AT: u8 = 25;

    pub fn is_able(&self) -> bool {
        self.health > Self::DOWN_AT
    }
}
