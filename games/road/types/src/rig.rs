//! A vehicle, as used both in a match and in the garage.

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub build: Build,
    /// The crates aboard, by the name of what is in them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cargo: BTreeMap<String, u8>,
    /// Set when a match begins, unless the vehicle drives as a stock one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
}

impl Rig {
    pub fn can_move(&self) -> bool {
        self.hull > 0 && self.engine > 0
    }
}

/// How a vehicle differs from a stock one, besides its guns. What is absent is standard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tyres: Option<String>,
    /// Each side's armour when it is undamaged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub armour: Option<Faces<u16>>,
}

/// What a vehicle's parts and load do to its physics. The percentages are of a stock vehicle's figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tuning {
    pub extra_kg: i32,
    pub power_percent: u16,
    /// On asphalt.
    pub grip_percent: u16,
    /// On dirt and ice.
    pub loose_grip_percent: u16,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fitting {
    pub id: GunId,
    pub weapon: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub broken: bool,
    /// Each holds as much ammunition as the gun itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spare_magazines: u8,
}

impl Fitting {
    pub fn new(id: GunId, weapon: impl Into<String>) -> Self {
        Self { id, weapon: weapon.into(), broken: false, spare_magazines: 0 }
    }
}
