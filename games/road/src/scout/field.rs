//! A scout's ground, made from the seed, and where each side starts on it.

use std::f32::consts::{PI, TAU};

use turnpike_engine::{Dice, Refusal};
use turnpike_road_types::{Block, Controls, Field, Options, RandomHills, Surface, Track};

use crate::{
    car::Motion,
    course::Course,
    state::Car,
    track::{self, Layout},
    units::{direction, vector},
    wasteland::atlas::Town,
};

pub(crate) const EXIT_RADIUS_MM: i32 = 250_000;
/// The fence is far enough beyond the exit radius for a car to stop. All lengths are metres.
const SIZE: f32 = 680.0;
const HILL_SPACING: f32 = 68.0;
/// Old containers, which give cover. They stand one to a sector, so that none touches another.
const CONTAINERS: u8 = 7;
const CONTAINER_DISTANCE: [f32; 2] = [45.0, 150.0];
/// No car starts this near to a corner of one, or to another car.
const CLEARANCE: f32 = 9.0;
const CAR_GAP: f32 = 12.0;
/// The squad starts this far from the middle, facing it.
const SQUAD_DISTANCE: f32 = 60.0;
/// How far from the squad the pirates start: when it has found them, and when they have found it.
const SIGHTED_AT: [f32; 2] = [170.0, 200.0];
const SURPRISED_AT: [f32; 2] = [75.0, 100.0];
/// In m/s.
const AMBUSH_SPEED: f32 = 9.0;

pub(crate) fn ground(options: &Options, dice: &mut Dice) -> Result<Layout, Refusal> {
    let town = Town::find("town", options.track_name())?;
    let container = |nth: u8| {
        let angle = TAU * (f32::from(nth) + dice.between(0.0, 0.5)) / f32::from(CONTAINERS);
        let at = direction(angle) * dice.between(CONTAINER_DISTANCE[0], CONTAINER_DISTANCE[1]);
        Block { at: at.into(), size: [12.0, 3.0], angle: dice.between(0.0, 180.0), low: false }
    };
    let cover = (0..CONTAINERS).map(container).collect();
    let hills =
        RandomHills { height: town.hill_height, spacing: HILL_SPACING, seed: dice.below(u32::MAX) };
    let (props, ramps) = (Vec::new(), Vec::new());
    let field =
        Field { size: SIZE, cover, props, random_hills: Some(hills), hills: Vec::new(), ramps };
    track::lay_out(&Track {
        hosted: None,
        name: None,
        surface: Some(Surface::Dirt),
        circuit: None,
        field: Some(field),
    })
}

/// Places every car that is driving. Pirates who have `surprised` the squad come from three sides.
pub(super) fn place(course: &Course, cars: &mut [Car], surprised: bool, dice: &mut Dice) {
    let bearing = dice.between(0.0, TAU);
    let (ahead, start) = (direction(bearing), direction(bearing + PI) * SQUAD_DISTANCE);
    let mut taken =
        Vec::from_iter(cars.iter().filter(|car| !car.is_driving()).map(|car| car.motion.at));
    taken.extend(course.scene.walls.iter().skip(1).flatten().copied().map(vector));
    let (mut squad, mut pirates) = (0u8, 0u8);
    for car in cars.iter_mut().filter(|car| car.is_driving()) {
        let mut motion = match car.is_a_pirate() {
            false => Motion::at_rest(start + ahead.perp() * abreast(&mut squad), ahead),
            true if surprised => {
                let way = direction(
                    bearing + TAU * f32::from(pirates % 3) / 3.0 + dice.between(-0.5, 0.5),
                );
                pirates += 1;
                let at = start + way * dice.between(SURPRISED_AT[0], SURPRISED_AT[1]);
                Motion { velocity: -way * AMBUSH_SPEED, ..Motion::at_rest(at, -way) }
            }
            true => {
                let at = start + ahead * dice.between(SIGHTED_AT[0], SIGHTED_AT[1]);
                Motion::at_rest(at + ahead.perp() * 1.5 * abreast(&mut pirates), -ahead)
            }
        };
        while taken.iter().any(|other| other.distance(motion.at) < CLEARANCE) {
            motion.at -= motion.heading * 2.0;
        }
        taken.push(motion.at);
        (car.motion, car.stance) = (motion, course.stance_of(&motion));
        (car.controls, car.slide) = (Controls::default(), None);
    }
}

/// How far to the left the next car of a row stands: in the middle first, and then to each side in turn.
fn abreast(placed: &mut u8) -> f32 {
    let nth = std::mem::replace(placed, *placed + 1);
    f32::from(nth.div_ceil(2)) * if nth % 2 == 1 { CAR_GAP } else { -CAR_GAP }
}
