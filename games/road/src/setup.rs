//! From options to a course and a starting grid.

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Refusal, Seat};
use turnpike_protocol::road::{Controls, Mode, Options, Scene, Surface, VehicleStatus};

use crate::{
    car::Motion,
    course::Course,
    laps::Progress,
    state::{Car, State},
    track::{Layout, Track},
};

const LAPS_MAX: u32 = 100;
const TURNS_DEFAULT: u32 = 300;
/// Slow enough that the default number of turns never cuts a long race short.
const TURNS_FOR_A_LAP: u32 = 100;
const TURNS_MAX: u32 = 10_000;
const VEHICLES_FOR_A_SEAT_MAX: u32 = 4;
const VEHICLES_ON_A_CIRCUIT_MAX: usize = 40;
const VEHICLES_ON_A_FIELD_MAX: usize = 256;

const GRID_ROW_GAP: f32 = 8.0;
const FIELD_GAP: f32 = 30.0;

pub(crate) fn setup(
    options: &Options,
    seats: usize,
    dice: &mut Dice,
) -> Result<(Course, State), Refusal> {
    let mode = options.mode.unwrap_or_default();
    let name =
        options.track.as_deref().unwrap_or(if mode == Mode::Race { "oval" } else { "flats" });
    let track = Track::shipped(name)?;
    let mut layout = track.layout()?;
    let props = std::mem::take(&mut layout.props);
    let course = Course::new(scene(options, name, track.surface, layout)?);
    if mode == Mode::Race && !course.is_circuit() {
        return Err(Refusal::new(format!("track: {name} has no circuit, so it is for practice")));
    }

    let each = within("vehicles", options.vehicles.unwrap_or(1), VEHICLES_FOR_A_SEAT_MAX)? as usize;
    let count = seats * each;
    let room =
        if course.is_circuit() { VEHICLES_ON_A_CIRCUIT_MAX } else { VEHICLES_ON_A_FIELD_MAX };
    if count > room {
        return Err(Refusal::new(format!("{name} has room for {room} vehicles, not {count}")));
    }
    let mut starts: Vec<_> = (0..count).map(|slot| start(&course, slot, count)).collect();
    dice.shuffle(&mut starts);
    let car = |(index, motion): (usize, Motion)| Car {
        seat: Seat((index / each) as u16),
        status: VehicleStatus::Driving,
        motion,
        controls: Controls::default(),
        progress: Progress::default(),
    };
    let state = State {
        turns_played: 0,
        last_turn: course.scene.max_turns,
        cars: starts.into_iter().enumerate().map(car).collect(),
        props,
    };
    Ok((course, state))
}

fn scene(
    options: &Options,
    name: &str,
    surface: Surface,
    layout: Layout,
) -> Result<Scene, Refusal> {
    let laps = within("laps", options.laps.unwrap_or(layout.laps), LAPS_MAX)?;
    let max_turns = options.max_turns.unwrap_or(TURNS_DEFAULT.max(laps * TURNS_FOR_A_LAP));
    Ok(Scene::builder()
        .track(name.to_owned())
        .mode(options.mode.unwrap_or_default())
        .laps(laps)
        .max_turns(within("max_turns", max_turns, TURNS_MAX)?)
        .bot_level(options.bot_level.unwrap_or_default())
        .line(layout.line)
        .width(layout.width)
        .walls(layout.walls)
        .surface(options.surface.unwrap_or(surface))
        .stretches(if options.surface.is_some() { Vec::new() } else { layout.stretches })
        .checkpoints(layout.checkpoints)
        .build())
}

fn within(field: &str, value: u32, most: u32) -> Result<u32, Refusal> {
    match (1..=most).contains(&value) {
        true => Ok(value),
        false => Err(Refusal::new(format!("{field}: must be from 1 to {most}, not {value}"))),
    }
}

/// On a circuit, rows behind the finish line. On a field, a square about its middle.
fn start(course: &Course, slot: usize, count: usize) -> Motion {
    let columns = if course.is_circuit() { count.min(4) } else { (count - 1).isqrt() + 1 };
    let off_centre = |index: usize| index as f32 - (columns - 1) as f32 / 2.0;
    let (row, column) = (slot / columns, off_centre(slot % columns));
    if course.is_circuit() {
        let along = -GRID_ROW_GAP * (row as f32 + 0.5);
        let (at, heading) = course.line.place(along, column * course.width / 5.0);
        Motion::at_rest(at, heading)
    } else {
        Motion::at_rest(Vector::new(-off_centre(row), column) * FIELD_GAP, Vector::X)
    }
}
