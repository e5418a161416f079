//! A player's own track. It is written by hand, so it uses metres and degrees.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use turnpike_protocol::Hosted;

use super::{PropKind, Surface};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum TrackChoice {
    Shipped(String),
    Own(Box<Track>),
}

// A derived `Deserialize` would not say which field of a track is wrong.
impl<'de> Deserialize<'de> for TrackChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a track's name, or a track")
            .string(|name| Ok(name.into()))
            .map(|track| track.deserialize().map(Self::Own))
            .deserialize(deserializer)
    }
}

impl From<&str> for TrackChoice {
    fn from(name: &str) -> Self {
        Self::Shipped(name.into())
    }
}

impl TrackChoice {
    pub fn name(&self) -> &str {
        match self {
            Self::Shipped(name) => name,
            Self::Own(track) => track.name.as_deref().unwrap_or("own track"),
        }
    }

    pub fn hosted(&self) -> Option<&Hosted> {
        let Self::Own(track) = self else { return None };
        track.hosted.as_ref()
    }
}

/// A track has either a circuit or a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub name: Option<String>,
    /// Asphalt, unless given.
    pub surface: Option<Surface>,
    pub circuit: Option<Circuit>,
    pub field: Option<Field>,
    /// Set by the server on one of its host's own files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hosted: Option<Hosted>,
}

/// The centre line runs from the finish through each corner and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Circuit {
    pub laps: Option<u32>,
    pub width: f32,
    /// On the straight from the last corner to the first. Halfway along it, unless given.
    pub finish: Option<[f32; 2]>,
    pub corners: Vec<Bend>,
    #[serde(default)]
    pub stretches: Vec<Paving>,
    #[serde(default)]
    pub props: Vec<CircuitProp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hills: Vec<CircuitLandform>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ramps: Vec<CircuitLandform>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bend {
    pub at: [f32; 2],
    /// As large as fits, unless given.
    pub radius: Option<f32>,
    /// The circuit's own, unless given.
    pub width: Option<f32>,
    /// Of the centre line, halfway round the corner. 0, unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
    /// How far the road leans towards the inside of the corner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank: Option<f32>,
    /// The bank at the outer wall. If it is given, `bank` is that at the inner wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outer_bank: Option<f32>,
}

/// A hill or a ramp on a circuit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CircuitLandform {
    /// The distance from the finish to a hill's top, or to a ramp's foot.
    pub along: f32,
    /// To the left of the centre line.
    #[serde(default)]
    pub across: f32,
    /// Length and width.
    pub size: [f32; 2],
    /// The direction of its length, anticlockwise from that of the road.
    #[serde(default)]
    pub angle: f32,
    pub height: f32,
}

/// A different surface, between two distances along the centre line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paving {
    pub from: f32,
    pub to: f32,
    pub surface: Surface,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CircuitProp {
    pub kind: PropKind,
    /// The distance along the centre line from the finish.
    pub along: f32,
    /// To the left of the centre line.
    #[serde(default)]
    pub across: f32,
}

/// A walled square centred on `[0, 0]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub size: f32,
    #[serde(default)]
    pub cover: Vec<Block>,
    #[serde(default)]
    pub props: Vec<FieldProp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random_hills: Option<RandomHills>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hills: Vec<FieldLandform>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ramps: Vec<FieldLandform>,
}

/// Hills and hollows all over a field. The same numbers always give the same ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RandomHills {
    /// Of the highest.
    pub height: f32,
    /// The usual distance from one to the next.
    pub spacing: f32,
    #[serde(default)]
    pub seed: u32,
}

/// A hill or a ramp on a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldLandform {
    /// A hill's top, or the middle of a ramp's foot.
    pub at: [f32; 2],
    /// Length and width.
    pub size: [f32; 2],
    /// The direction of its length, anticlockwise from east.
    #[serde(default)]
    pub angle: f32,
    pub height: f32,
}

/// A block of cover, which stops cars and shots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub at: [f32; 2],
    pub size: [f32; 2],
    /// Anticlockwise.
    #[serde(default)]
    pub angle: f32,
    /// Shots pass over a low block, and so does a car in the air.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub low: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldProp {
    pub kind: PropKind,
    pub at: [f32; 2],
}
