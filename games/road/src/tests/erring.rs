//! How the ghost's error depends on the driver's skill and health.

use super::*;
use crate::units::vector;

/// A rookie has 35 to 40.
const SKILLS: [u8; 5] = [0, 40, 60, 80, 100];
const HEALTHS: [u8; 3] = [100, 75, 50];
const SAMPLES: u32 = 300;

fn end(preview: &Preview, index: usize) -> Vector {
    let path = &preview.frames.vehicles[index];
    vector([path.x[31], path.y[31]])
}

/// Plays a fixed series of turns. Returns the car's end positions and the ghost's mean error.
fn survey(driving: u8, health: u8) -> (Vec<Vector>, f32) {
    let (mut trial, mut dice) = (Trial::flats(1, "asphalt"), Dice::new("survey", 0, ""));
    let driver = &mut trial.state.cars[0].crew[0].person;
    (driver.driving, driver.health) = (driving, health);
    let turn = |_| {
        trial.put(0, [0.0, 0.0], 0.0, dice.between(10.0, 30.0));
        let controls = Controls::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0));
        let preview = trial.preview(&[0], controls);
        trial.drive(&[controls]);
        let miss = end(&preview, 0).distance(trial.motion(0).at);
        assert!(
            miss < preview.ghosts[0].error as f32 / 1000.0 + 0.01,
            "it is further off than it says"
        );
        (trial.motion(0).at, miss)
    };
    let (ends, errors): (Vec<_>, Vec<_>) = (0..SAMPLES).map(turn).unzip();
    (ends, errors.iter().sum::<f32>() / SAMPLES as f32)
}

#[test]
fn errors_grow_as_skill_and_health_fall_as_the_docs_say_and_never_touch_the_car() {
    let surveys = HEALTHS.map(|health| SKILLS.map(|skill| survey(skill, health)));
    assert!(surveys.iter().flatten().all(|(ends, _)| *ends == surveys[0][0].0));
    let errors = surveys.map(|row| row.map(|(_, error)| error));
    assert!(errors.iter().all(|row| row.is_sorted_by(|a, b| a > b)), "{errors:?}");
    // With no skill at all, wounds have nothing left to take.
    assert!((1..SKILLS.len()).all(|skill| errors.is_sorted_by(|a, b| a[skill] < b[skill])));

    const CAR_WIDTH: f32 = 1.8;
    assert!(
        errors[0][1] >= CAR_WIDTH && errors[2][4] >= CAR_WIDTH && errors[0][4] < 0.05,
        "{errors:?}"
    );

    let row = |(health, row): (u8, [f32; 5])| {
        format!("| {health} | {} |\n", row.map(|error| format!("{error:.2} m")).join(" | "))
    };
    let table: String = HEALTHS.into_iter().zip(errors).map(row).collect();
    let docs = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/players/combat.md"
    ));
    assert!(docs.unwrap().contains(&table), "docs/players/combat.md should have\n{table}");
}

#[test]
fn a_drivers_error_is_fixed_for_a_turn_however_the_ghost_is_asked_for() {
    let mut trial = Trial::new(1, json!({"mode": "practice", "vehicles": 2}));
    let (controls, start) = (Controls::new(0.5, 0.5), trial.motion(1).at);
    trial.put(1, start, 0.0, 20.0);
    let alone = end(&trial.preview(&[1], controls), 0);
    assert_eq!(
        [end(&trial.preview(&[0, 1], controls), 1), end(&trial.preview(&[1, 0], controls), 0)],
        [alone; 2]
    );
    // Nearly the same order gives nearly the same ghost, so averaging many gains nothing.
    for nudge in [-0.002, -0.001, 0.001, 0.002] {
        assert!(
            end(&trial.preview(&[1], Controls::new(0.5 + nudge, 0.5)), 0).distance(alone) < 0.02
        );
    }
    trial.state.turns_played += 1;
    assert!(end(&trial.preview(&[1], controls), 0).distance(alone) > 0.05);
}

#[test]
fn the_ghost_knows_cover_from_every_side_and_on_its_corners() {
    for step in 0..36u8 {
        let (mut trial, angle) = (Trial::new(2, json!({"mode": "arena"})), f32::from(step) * 10.0);
        trial.state.props.clear();
        trial.put(0, direction(angle.to_radians()) * -16.0, angle, 15.0);
        let preview = ghosts::preview(&trial, Controls::default());
        trial.drive(&[Controls::default()]);
        assert!(
            preview.ghosts[0].hits_wall && trial.crashes().contains(&Obstacle::Wall),
            "at {angle}°"
        );
        let miss = end(&preview, 0).distance(trial.motion(0).at);
        assert!(miss < 2.5 && trial.motion(0).at.length() > 5.0, "{miss} m out at {angle}°");
    }
}
