//! Validates a shipped track or a player's own, and turns it into a centre line and walls.

mod circuit;
pub(crate) mod drawing;
mod field;
mod landforms;
mod profile;

use std::ops::RangeInclusive;

use rapier2d::math::Vector;
use turnpike_engine::{Refusal, check_name, one_of, within};
use turnpike_road_types::{
    Options, Point, PropKind, Stretch, Surface, Terrain, Track, TrackChoice,
};

use crate::state::Prop;

pub(crate) const SHIPPED: [(&str, &str); 9] = [
    ("oval", include_str!("../../tracks/oval.toml")),
    ("dirt", include_str!("../../tracks/dirt.toml")),
    ("ice", include_str!("../../tracks/ice.toml")),
    ("ridge", include_str!("../../tracks/ridge.toml")),
    ("speedway", include_str!("../../tracks/speedway.toml")),
    ("yard", include_str!("../../tracks/yard.toml")),
    ("quarry", include_str!("../../tracks/quarry.toml")),
    ("dunes", include_str!("../../tracks/dunes.toml")),
    ("flats", include_str!("../../tracks/flats.toml")),
];

const NAME_CHARS_MAX: usize = 32;
/// Each prop can add a rigid body to every tick.
const PROPS_MAX: usize = 100;
/// Further out, an f32 no longer holds a millimetre with room to spare.
const COORDINATES: RangeInclusive<f32> = -2000.0..=2000.0;

/// A validated track, in the form that `Scene` uses.
pub(crate) struct Layout {
    pub(crate) surface: Surface,
    pub(crate) laps: u32,
    /// More than a slow car needs for a lap.
    pub(crate) lap_turns: u32,
    pub(crate) line: Vec<Point>,
    pub(crate) width: i32,
    pub(crate) widths: Vec<i32>,
    pub(crate) walls: Vec<Vec<Point>>,
    pub(crate) low_walls: Vec<usize>,
    pub(crate) terrain: Option<Terrain>,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) checkpoints: Vec<usize>,
    pub(crate) props: Vec<Prop>,
}

/// A refusal gives its field's path relative to the part being checked, as in `.corners[2]`.
type Checked<T> = Result<T, Refusal>;

pub(crate) fn layout(options: &Options) -> Result<Layout, Refusal> {
    let checked = match &options.track {
        Some(TrackChoice::Own(track)) => lay_out(track),
        _ => lay_out(&shipped(options.track_name())?),
    };
    checked.map_err(|refusal| refusal.inside("track"))
}

fn shipped(name: &str) -> Result<Track, Refusal> {
    let (_, text) = one_of("track", name, &SHIPPED, |(name, _)| name)?;
    toml::from_str(text).map_err(|cause| Refusal::new(format!("track: {cause}")))
}

pub(crate) fn lay_out(track: &Track) -> Checked<Layout> {
    if let Some(name) = &track.name {
        check_name(name, NAME_CHARS_MAX).map_err(|why| Refusal::at(".name", why))?;
    }
    let surface = track.surface.unwrap_or(Surface::Asphalt);
    let inside = |part: &'static str| move |refusal: Refusal| refusal.inside(part);
    match (&track.circuit, &track.field) {
        (Some(circuit), None) => circuit::layout(circuit, surface).map_err(inside(".circuit")),
        (None, Some(field)) => field::layout(field, surface).map_err(inside(".field")),
        _ => Err(Refusal::at("", "it needs either a circuit or a field")),
    }
}

fn position(field: &str, [x, y]: [f32; 2]) -> Checked<Vector> {
    Ok(Vector::new(within(field, x, COORDINATES)?, within(field, y, COORDINATES)?))
}

fn at_most<'a, T>(field: &str, items: &'a [T], most: usize) -> Checked<&'a [T]> {
    if items.len() > most {
        let why = format!("there may be {most} at most, not {}", items.len());
        return Err(Refusal::at(field, why));
    }
    Ok(items)
}

fn add_prop(props: &mut Vec<Prop>, kind: PropKind, at: Vector) -> Checked<()> {
    let prop = Prop { kind, at, velocity: Vector::ZERO };
    let overlaps = |other: &Prop| other.at.distance(at) < other.radius() + prop.radius();
    if let Some(other) = props.iter().position(overlaps) {
        let field = format!(".props[{}]", props.len());
        return Err(Refusal::at(field, format!("it overlaps props[{other}]")));
    }
    props.push(prop);
    Ok(())
}

pub(crate) fn is_a_circuit(shipped_name: &str) -> bool {
    shipped(shipped_name).is_ok_and(|track| track.circuit.is_some())
}
