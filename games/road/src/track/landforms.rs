//! Validates a track's hills and ramps, and makes a field's random hills.

use std::{
    f32::consts::{PI, TAU},
    ops::RangeInclusive,
};

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Refusal, within};
use turnpike_road_types::{
    Circuit, CircuitLandform, Field, FieldLandform, Landform, Point, RandomHills, Terrain,
    height_map::HeightMap,
};

use super::{Checked, at_most, position};
use crate::{
    line::{Line, Spot},
    units::{direction, from_milli, milli, point, vector, yaw},
};

/// Of each kind. Every tick of every car works through those that overlap where it is.
const LISTED_MAX: usize = 40;
const HILL_SIZE: RangeInclusive<f32> = 8.0..=1000.0;
const HILL_HEIGHT_MAX: f32 = 50.0;
const RAMP_SIZE: RangeInclusive<f32> = 4.0..=60.0;
const RAMP_HEIGHT: RangeInclusive<f32> = 0.1..=5.0;
/// The greatest height for each metre of a hill's shorter side, or of a ramp's length.
const HEIGHT_FOR_SIZE: f32 = 0.25;
/// The steepest that hills may be where they add up: 45°.
const GRADIENT_MAX: f32 = 1.0;
/// That is checked in lanes this many metres apart, and on a field in so many rows and columns.
const SLOPE_SAMPLE_GAP: f32 = 2.0;
const FIELD_SAMPLES: u16 = 80;
/// Random hills stand in at most this many rows and columns.
const RANDOM_ROWS_MAX: f32 = 20.0;
const RANDOM_SPACING: RangeInclusive<f32> = 20.0..=500.0;
/// The greatest height of random hills for each metre of their spacing.
const HEIGHT_FOR_SPACING: f32 = 0.16;

#[derive(Clone, Copy)]
enum Kind {
    Hill,
    Ramp,
}

impl Kind {
    fn list(self) -> &'static str {
        match self {
            Self::Hill => ".hills",
            Self::Ramp => ".ramps",
        }
    }

    /// `name` is the landform's path, as in `.hills[2]`. Its `angle` is measured from `facing`.
    fn checked(
        self,
        name: &str,
        (at, facing): (Vector, Vector),
        size: [f32; 2],
        angle: f32,
        height: f32,
    ) -> Checked<Landform> {
        let angle = within(format!("{name}.angle"), angle, -360.0..=360.0)?;
        let facing = facing.rotate(direction(angle.to_radians()));
        let sizes = if matches!(self, Self::Hill) { HILL_SIZE } else { RAMP_SIZE };
        let [length, width] = size.map(|side| within(format!("{name}.size"), side, sizes.clone()));
        let size = Vector::new(length?, width?);
        let (heights, fitting, side) = match self {
            Self::Hill => (-HILL_HEIGHT_MAX..=HILL_HEIGHT_MAX, size.min_element(), "shorter side"),
            Self::Ramp => (RAMP_HEIGHT, size.x, "length"),
        };
        let (field, most) = (format!("{name}.height"), HEIGHT_FOR_SIZE * fitting);
        if within(&field, height, heights)?.abs() > most {
            return Err(Refusal::at(
                field,
                format!("{height} is too steep: a quarter of its {side}, {most}, is the most"),
            ));
        }
        let [x, y] = point(at);
        Ok(Landform { x, y, yaw: yaw(facing), size: point(size), height: milli(height) })
    }

    fn all<T>(
        self,
        listed: &[T],
        check: impl Fn(&str, &T) -> Checked<Landform>,
    ) -> Checked<Vec<Landform>> {
        let listed = at_most(self.list(), listed, LISTED_MAX)?.iter().enumerate();
        listed.map(|(index, each)| check(&format!("{}[{index}]", self.list()), each)).collect()
    }
}

/// Adds a circuit's hills and ramps to its `road`. `None` if it is all level.
pub(super) fn of_a_circuit(
    circuit: &Circuit,
    road: Terrain,
    line: &Line,
    (points, widths): (&[Point], &[i32]),
) -> Checked<Option<Terrain>> {
    let half_width = |index: usize| from_milli(widths[index]) / 2.0;
    let placed = |kind: Kind, listed| {
        kind.all(listed, |name, &CircuitLandform { along, across, size, angle, height }| {
            let along = within(format!("{name}.along"), along, 0.0..=line.length().floor())?;
            let room = half_width(line.split(along).0).ceil();
            let across = within(format!("{name}.across"), across, -room..=room)?;
            kind.checked(name, line.place(along, across), size, angle, height)
        })
    };
    let terrain = Terrain {
        hills: placed(Kind::Hill, &circuit.hills)?,
        ramps: placed(Kind::Ramp, &circuit.ramps)?,
        ..road
    };
    let map = HeightMap::new(&terrain, points, widths);
    let lanes = (0..line.count()).flat_map(|index| {
        let count = (half_width(index) / SLOPE_SAMPLE_GAP) as i8;
        let across = move |lane: i8| f32::from(lane) * SLOPE_SAMPLE_GAP;
        (-count..=count).map(move |lane| Spot {
            index,
            along: index as f32 * line.spacing(),
            across: across(lane),
        })
    });
    check_slopes(
        &map,
        &terrain.hills,
        lanes.map(|spot| (spot, line.place(spot.along, spot.across).0)),
    )?;
    Ok(unless_level(terrain))
}

/// `None` if the field is level.
pub(super) fn of_a_field(field: &Field) -> Checked<Option<Terrain>> {
    let is_inside = |at: Vector| at.abs().max_element() <= field.size / 2.0;
    let placed = |kind: Kind, listed| {
        kind.all(listed, |name, &FieldLandform { at, size, angle, height }| {
            let at = position(&format!("{name}.at"), at)?;
            if !is_inside(at) {
                return Err(Refusal::at(format!("{name}.at"), "it is outside the field"));
            }
            kind.checked(name, (at, Vector::X), size, angle, height)
        })
    };
    let mut hills = placed(Kind::Hill, &field.hills)?;
    if let Some(numbers) = &field.random_hills {
        hills.extend(random_hills(numbers, field.size)?);
    }
    let terrain = Terrain { hills, ramps: placed(Kind::Ramp, &field.ramps)?, ..Terrain::default() };
    let listed = &terrain.hills[..field.hills.len()];
    let place = |nth: u16| Vector::new((nth % FIELD_SAMPLES).into(), (nth / FIELD_SAMPLES).into());
    let grid = (0..FIELD_SAMPLES * FIELD_SAMPLES)
        .map(|nth| (place(nth) / f32::from(FIELD_SAMPLES - 1) - 0.5) * field.size);
    // On a large field a small hill can lie between the points of the grid.
    let places = grid.chain(listed.iter().flat_map(flanks).filter(|&at| is_inside(at)));
    check_slopes(
        &HeightMap::new(&terrain, &[], &[]),
        listed,
        places.map(|at| (Spot::default(), at)),
    )?;
    Ok(unless_level(terrain))
}

fn random_hills(
    &RandomHills { height, spacing, seed }: &RandomHills,
    field_size: f32,
) -> Checked<Vec<Landform>> {
    let least = (field_size / RANDOM_ROWS_MAX).ceil().max(*RANDOM_SPACING.start());
    let spacing = within(".random_hills.spacing", spacing, least..=*RANDOM_SPACING.end())?;
    let most = ((HEIGHT_FOR_SPACING * spacing * 10.0).round() / 10.0).min(HILL_HEIGHT_MAX);
    if !(0.0..=most).contains(&height) {
        let why = format!("must be from 0 to {most} for a spacing of {spacing}, not {height}");
        return Err(Refusal::at(".random_hills.height", why));
    }
    let (rows, mut dice) =
        ((field_size / spacing).ceil() as u16, Dice::new(&seed.to_string(), 0, "hills"));
    let hill = |index: u16| {
        let cell =
            Vector::new((index % rows).into(), (index / rows).into()) - f32::from(rows - 1) / 2.0;
        let [x, y] =
            point((cell + Vector::new(dice.between(-0.3, 0.3), dice.between(-0.3, 0.3))) * spacing);
        let size = Vector::new(dice.between(1.6, 2.3), dice.between(1.1, 1.5)) * spacing;
        // One in four is a hollow.
        let share =
            if dice.below(4) == 0 { dice.between(-0.5, -0.2) } else { dice.between(0.4, 1.0) };
        Landform {
            x,
            y,
            yaw: milli(dice.between(0.0, PI)),
            size: point(size),
            height: milli(height * share),
        }
    };
    Ok((0..rows * rows).map(hill).collect())
}

/// Points all round a hill, where it is steepest and a little above and below.
fn flanks(hill: &Landform) -> impl Iterator<Item = Vector> {
    const DIRECTIONS: u8 = 16;
    let (facing, top) = (direction(from_milli(hill.yaw)), vector([hill.x, hill.y]));
    let ways = (0..DIRECTIONS).map(|nth| direction(TAU * f32::from(nth) / f32::from(DIRECTIONS)));
    let spokes = ways.map(move |way| facing.rotate(way * vector(hill.size) / 2.0));
    spokes.flat_map(move |spoke| [0.3, 0.58, 0.85].map(|share| top + spoke * share))
}

/// Refuses the last of the `listed` hills that covers a place where the ground is too steep. Roads
/// and random hills have limits of their own.
fn check_slopes(
    map: &HeightMap,
    listed: &[Landform],
    places: impl Iterator<Item = (Spot, Vector)>,
) -> Checked<()> {
    if listed.is_empty() {
        return Ok(());
    }
    for (_, at) in
        places.filter(|&(spot, at)| map.without_ramps(spot, at).gradient.length() > GRADIENT_MAX)
    {
        let covers = |hill: &Landform| {
            let offset = direction(-from_milli(hill.yaw)).rotate(at - vector([hill.x, hill.y]));
            (offset / vector(hill.size)).length() < 0.5
        };
        if let Some(index) = listed.iter().rposition(covers) {
            let Vector { x, y } = at;
            let why = format!(
                "with the ground that it stands on, it is steeper than 45° near [{x:.0}, {y:.0}]"
            );
            return Err(Refusal::at(format!(".hills[{index}].height"), why));
        }
    }
    Ok(())
}

fn unless_level(mut terrain: Terrain) -> Option<Terrain> {
    terrain.hills.retain(|hill| hill.height != 0);
    let is_level = terrain
        .heights
        .iter()
        .chain(&terrain.banks)
        .chain(&terrain.dishes)
        .all(|&value| value == 0)
        && terrain.hills.is_empty()
        && terrain.ramps.is_empty();
    (!is_level).then_some(terrain)
}
