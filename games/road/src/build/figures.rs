//! The figures that the garage shows of a car. Its speeds come from the driving model itself.

use rapier2d::math::Vector;
use turnpike_road_types::{Controls, Figures, Rig, Surface, words};

use super::{Load, rating, repaired, tuning};
use crate::{
    car::{GRAVITY, Motion},
    ground::Ground,
    handling::Handling,
};

const SPRINT_SPEED: f32 = 100.0 / 3.6;
const STEP_S: f32 = 0.25;
/// No car that can be built is slower to 100 km/h than this many steps.
const STEPS_MAX: u16 = 400;

/// As the car would be after repairs.
pub(crate) fn of(rig: &Rig) -> Figures {
    let rig = Rig { tuning: tuning(rig), ..repaired(rig) };
    let (load, handling) = (Load::of(&rig), Handling::of(&rig));
    let grip = |surface| {
        let ground = Ground::of(surface);
        (100.0 * handling.grip() * handling.on(ground).grip / ground.grip + 0.5) as u32
    };
    Figures {
        combat_rating: rating::of(&rig, &[]),
        mass_kg: handling.mass as u32,
        mass_max_kg: (handling.chassis.mass as i32 + load.extra_kg_max) as u32,
        room_used: load.room_used,
        room: load.room,
        sprint_ms: (sprint_s(&handling) * 10.0 + 0.5) as u32 * 100,
        top_speed_kmh: (top_speed(&handling) * 3.6 + 0.5) as u32,
        grip: grip(Surface::Asphalt),
        loose_grip: grip(Surface::Dirt),
    }
}

fn sprint_s(handling: &Handling) -> f32 {
    let mut car = Motion::at_rest(Vector::ZERO, Vector::X);
    for step in 0..STEPS_MAX {
        let before = car.velocity.x;
        car.drive(handling, Controls::new(0.0, 1.0), Ground::of(Surface::Asphalt), STEP_S);
        if car.velocity.x >= SPRINT_SPEED {
            return (f32::from(step) + (SPRINT_SPEED - before) / (car.velocity.x - before))
                * STEP_S;
        }
    }
    f32::from(STEPS_MAX) * STEP_S
}

/// The speed at which the air and the tyres take all of the engine's power.
fn top_speed(handling: &Handling) -> f32 {
    let rolling = handling.rolling_resistance * handling.mass * GRAVITY;
    let (power, drag) = (handling.power * handling.chassis.power, handling.chassis.drag);
    let improve = |speed: f32, _| {
        (2.0 * drag * speed * speed * speed + power) / (3.0 * drag * speed * speed + rolling)
    };
    (0..6).fold(60.0, improve)
}

/// The figures that differ, as in `Weight 1200 → 1260 of 1620 kg, top speed 240 → 255 km/h.`
pub(crate) fn changes(before: &Figures, after: &Figures) -> String {
    let pairs = words::figures(before).into_iter().zip(words::figures(after));
    let changed = pairs.filter(|(was, is)| was != is);
    let changed =
        changed.map(|((name, was, _), (_, is, unit))| format!("{name} {was} → {is}{unit}"));
    let mut text = Vec::from_iter(changed).join(", ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
        text.push('.');
    }
    text
}
