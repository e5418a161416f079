//! Where the cars stand before the first turn.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Refusal};
use turnpike_road_types::Mode;

use crate::{
    car::Motion,
    course::{Course, is_plain, start_radius},
    units::direction,
};

const CIRCUIT_ROOM_MAX: usize = 40;
const RING_ROOM_MAX: usize = 40;
const PLAIN_ROOM: usize = 256;

const GRID_ROW_GAP: f32 = 8.0;
const GRID_COLUMNS_MAX: usize = 4;
const GRID_COLUMN_WIDTH: f32 = 4.0;
const RING_GAP: f32 = 8.0;
const PLAIN_GAP: f32 = 30.0;

/// A starting position for each car, given each car's team.
pub(crate) fn places(
    course: &Course,
    teams: &[u16],
    dice: &mut Dice,
) -> Result<Vec<Motion>, Refusal> {
    let count = teams.len();
    if course.scene.mode == Mode::Scout {
        // A scout places its cars anew for each fight.
        return Ok(vec![Motion::at_rest(Vector::ZERO, Vector::X); count]);
    }
    let on_the_plain = is_plain(&course.scene) && course.scene.mode == Mode::Practice;
    let room = match on_the_plain {
        _ if course.is_circuit() => grid_room(course),
        true => PLAIN_ROOM,
        false => ((TAU * start_radius(&course.scene) / RING_GAP) as usize).min(RING_ROOM_MAX),
    };
    if count > room {
        let name = &course.scene.track;
        let mode = if is_plain(&course.scene) && !on_the_plain { " in an arena" } else { "" };
        let why = format!("{name} has room for {room} vehicles{mode}, not {count}");
        return Err(Refusal::new(why));
    }
    if !course.is_circuit() && !on_the_plain {
        return Ok(ring(start_radius(&course.scene), teams, dice));
    }
    let place = |slot| if on_the_plain { square(slot, count) } else { grid(course, slot, count) };
    let mut places: Vec<_> = (0..count).map(place).collect();
    dice.shuffle(&mut places);
    Ok(places)
}

fn grid_columns(course: &Course) -> usize {
    ((course.width / GRID_COLUMN_WIDTH) as usize).min(GRID_COLUMNS_MAX)
}

/// The grid takes half a lap at most.
fn grid_room(course: &Course) -> usize {
    let rows = (course.line.length() / 2.0 / GRID_ROW_GAP) as usize;
    (rows * grid_columns(course)).min(CIRCUIT_ROOM_MAX)
}

fn off_centre(index: usize, count: usize) -> f32 {
    index as f32 - (count - 1) as f32 / 2.0
}

/// In rows behind the finish line.
fn grid(course: &Course, slot: usize, count: usize) -> Motion {
    let (lanes, columns) = (grid_columns(course), count.min(grid_columns(course)));
    let along = -GRID_ROW_GAP * ((slot / columns) as f32 + 0.5);
    let across = off_centre(slot % columns, columns) * course.width / (lanes + 1) as f32;
    let (at, heading) = course.line.place(along, across);
    Motion::at_rest(at, heading)
}

/// In a square at the centre of the plain, all facing east.
fn square(slot: usize, count: usize) -> Motion {
    let columns = (count - 1).isqrt() + 1;
    let at = Vector::new(-off_centre(slot / columns, columns), off_centre(slot % columns, columns));
    Motion::at_rest(at * PLAIN_GAP, Vector::X)
}

/// Facing the middle, with team-mates side by side and equal gaps between the teams.
fn ring(radius: f32, teams: &[u16], dice: &mut Dice) -> Vec<Motion> {
    let mut order = teams.to_vec();
    order.sort_unstable();
    order.dedup();
    dice.shuffle(&mut order);
    let step = RING_GAP / radius;
    let between_teams = (TAU - step * teams.len() as f32) / order.len() as f32;
    let mut angle = dice.between(0.0, TAU);
    let mut places = vec![Motion::at_rest(Vector::ZERO, Vector::X); teams.len()];
    for team in order {
        for (place, _) in places.iter_mut().zip(teams).filter(|(_, each)| **each == team) {
            *place = Motion::at_rest(direction(angle) * radius, -direction(angle));
            angle += step;
        }
        angle += between_teams;
    }
    places
}
