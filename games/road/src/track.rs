//! Track files, and how one becomes a centre line and walls.

use rapier2d::math::Vector;
use serde::Deserialize;
use turnpike_engine::Refusal;
use turnpike_protocol::road::{Point, PropKind, Stretch, Surface};

use crate::{
    line::Line,
    state::Prop,
    units::{angle_between, direction, milli, point},
};

pub(crate) const SHIPPED: [(&str, &str); 4] = [
    ("oval", include_str!("../tracks/oval.toml")),
    ("dirt", include_str!("../tracks/dirt.toml")),
    ("ice", include_str!("../tracks/ice.toml")),
    ("flats", include_str!("../tracks/flats.toml")),
];

/// Close enough that a wall's facets turn a car that scrapes along it by only a few degrees.
const POINT_SPACING: f32 = 4.0;
const CHECKPOINTS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Track {
    pub(crate) surface: Surface,
    circuit: Option<Circuit>,
    field: Option<Field>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PropSpot {
    kind: PropKind,
    along: f32,
    across: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Circuit {
    /// How many make a race of 40 to 60 turns.
    laps: u32,
    width: f32,
    finish: [f32; 2],
    corners: Vec<Bend>,
    #[serde(default)]
    stretches: Vec<Paving>,
    #[serde(default)]
    props: Vec<PropSpot>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bend {
    at: [f32; 2],
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paving {
    from: f32,
    to: f32,
    surface: Surface,
}

/// A walled square.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    size: f32,
}

/// A track in the scene's terms.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) laps: u32,
    pub(crate) line: Vec<Point>,
    pub(crate) width: i32,
    pub(crate) walls: Vec<Vec<Point>>,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) checkpoints: Vec<usize>,
    pub(crate) props: Vec<Prop>,
}

impl Track {
    pub(crate) fn shipped(name: &str) -> Result<Self, Refusal> {
        let Some((_, text)) = SHIPPED.iter().find(|(each, _)| *each == name) else {
            let known = SHIPPED.map(|(name, _)| name).join(", ");
            return Err(Refusal::new(format!("track: there is no {name:?}, only {known}")));
        };
        toml::from_str(text).map_err(|cause| Refusal::new(format!("track: {cause}")))
    }

    pub(crate) fn layout(&self) -> Result<Layout, Refusal> {
        match (&self.circuit, &self.field) {
            (Some(circuit), None) => circuit.layout(),
            (None, Some(field)) => Ok(field.layout()),
            _ => Err(Refusal::new("track: it needs either a circuit or a field")),
        }
    }
}

impl Field {
    fn layout(&self) -> Layout {
        let half = milli(self.size / 2.0);
        let clockwise = vec![[-half, -half], [-half, half], [half, half], [half, -half]];
        Layout { laps: 1, width: milli(self.size), walls: vec![clockwise], ..Layout::default() }
    }
}

impl Circuit {
    fn layout(&self) -> Result<Layout, Refusal> {
        let line = Line::new(evenly_spaced(&self.outline()?));
        let count = line.count();
        let edge = |across: f32| {
            let line = &line;
            (0..count).map(move |at| point(line.point(at) + line.tangent(at).perp() * across))
        };
        let index = |along: f32| ((along / line.spacing()).round() as usize).min(count);
        let stretch = |each: &Paving| {
            Stretch::builder()
                .from(index(each.from))
                .to(index(each.to))
                .surface(each.surface)
                .build()
        };
        let prop = |spot: &PropSpot| {
            let (at, _) = line.place(spot.along, spot.across);
            Prop { kind: spot.kind, at, velocity: Vector::ZERO }
        };
        Ok(Layout {
            laps: self.laps,
            props: self.props.iter().map(prop).collect(),
            line: edge(0.0).collect(),
            width: milli(self.width),
            walls: vec![edge(self.width / 2.0).collect(), edge(-self.width / 2.0).rev().collect()],
            stretches: self.stretches.iter().map(stretch).collect(),
            checkpoints: (0..CHECKPOINTS).map(|nth| nth * count / CHECKPOINTS).collect(),
        })
    }

    /// The centre line from the finish back to the finish, with its corners rounded.
    fn outline(&self) -> Result<Vec<Vector>, Refusal> {
        const ARC_STEPS: u16 = 32;
        let finish = Vector::from(self.finish);
        let mut outline = vec![finish];
        let mut from = finish;
        for (index, bend) in self.corners.iter().enumerate() {
            let refuse = |why| Err(Refusal::new(format!("track: corners[{index}]: {why}")));
            let at = Vector::from(bend.at);
            let to = self.corners.get(index + 1).map_or(finish, |next| next.at.into());
            let (entry, exit) = ((at - from).normalize(), (to - at).normalize());
            let turn = angle_between(entry, exit);
            let cut = bend.radius * libm::tanf(turn.abs() / 2.0);
            if bend.radius <= self.width / 2.0 {
                return refuse("its radius leaves no room for the inner wall");
            }
            if cut > at.distance(from).min(at.distance(to)) + 0.01 {
                return refuse("its radius is too large to fit between its neighbours");
            }
            let spoke = entry.perp() * -bend.radius.copysign(turn);
            let centre = at - entry * cut - spoke;
            let swept = |step| direction(turn * f32::from(step) / f32::from(ARC_STEPS));
            outline.extend((0..=ARC_STEPS).map(|step| centre + swept(step).rotate(spoke)));
            from = at + exit * cut;
        }
        outline.push(finish);
        Ok(outline)
    }
}

fn evenly_spaced(outline: &[Vector]) -> Vec<Vector> {
    let length: f32 = outline.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let count = (length / POINT_SPACING).round() as usize;
    let mut points = Vec::with_capacity(count);
    let mut covered = 0.0;
    for leg in outline.windows(2) {
        let (way, leg_length) = (leg[1] - leg[0]).normalize_and_length();
        for index in points.len()..count {
            let into_leg = index as f32 * length / count as f32 - covered;
            if into_leg >= leg_length {
                break;
            }
            points.push(leg[0] + way * into_leg);
        }
        covered += leg_length;
    }
    points
}
