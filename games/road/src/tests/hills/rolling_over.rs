//! What overturns a car, and what puts it back on its wheels.

use turnpike_road_types::{AdviceKind, Face, Hold, VehicleStatus};

use super::*;

/// The chassis that roll over when each is put in the second seat, and `upset` in some way.
fn overturned(upset: impl Fn(&str) -> Trial) -> Vec<&'static str> {
    let rolls = |chassis: &&str| {
        let trial = upset(chassis);
        trial.has_overturned(trial.state.cars.len() as u16 - 1)
    };
    CHASSIS.into_iter().filter(rolls).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn steering_on_level_asphalt_and_a_good_slide_overturn_nothing() {
    for (surface, speed) in [("asphalt", 40.0), ("dirt", 22.0)] {
        let swerve = |chassis: &str| {
            let mut trial = Trial::on_a_plain(surface, 1);
            trial.refit(SHOOTER, chassis);
            trial.put(0, [0.0, 0.0], 0.0, speed);
            for steer in [1.0, 1.0, -1.0, -1.0, 1.0] {
                trial.hold(Controls::new(steer, 0.5), 1);
            }
            trial
        };
        assert_eq!(overturned(swerve), NONE, "{surface}");
    }
}

#[test]
fn a_side_slope_tips_the_tall_cars_first() {
    let on = |gradient: f32| {
        overturned(|chassis| {
            let mut trial = Trial::on_a_hillside("asphalt", gradient);
            trial.refit(SHOOTER, chassis);
            trial.put(0, [-30.0, -4.0], 0.0, 14.0);
            trial.hold(Controls::new(-0.5, 0.3), 2);
            trial
        })
    };
    assert_eq!(on(0.15), NONE);
    assert_eq!(on(0.5), ["pickup", "van"]);
}

#[test]
fn a_car_that_goes_sideways_at_speed_on_dirt_trips() {
    let sideways = |surface: &str, speed: f32| {
        overturned(|chassis| {
            let mut trial = Trial::on_a_plain(surface, 1);
            trial.refit(SHOOTER, chassis);
            trial.put(0, [0.0, 0.0], 0.0, speed);
            trial.state.cars[0].motion.heading = Vector::Y;
            trial.hold(PARKED, 3);
            trial
        })
    };
    assert_eq!((sideways("dirt", 14.0), sideways("dirt", 30.0)), (NONE.into(), CHASSIS.into()));
    assert_eq!(sideways("dirt", 20.0), ["van"]);
}

#[test]
fn a_landing_from_the_edge_of_a_ramp_overturns_and_the_ghost_says_so() {
    let mut trial = Trial::with_a_ramp(1, 2.0);
    trial.put(0, [-22.0, 5.6], 0.0, 30.0);
    trial.state.cars[0].crew[0].person.driving = 100;
    let ghost = trial.preview(&[0], COASTING).ghosts.remove(0);
    let advice = ghost.advice.unwrap();
    assert!(
        ghost.overturns && advice.kind == AdviceKind::RollOver && advice.steer.is_some(),
        "{advice:?}"
    );
    trial.hold(COASTING, 4);
    assert!(trial.has_overturned(0));
}

/// A pickup drives into the side of a car that stands facing north.
fn ram(mut trial: Trial, speed: f32) -> Trial {
    trial.refit(SHOOTER, "pickup");
    trial.put(0, [-5.0, 0.0], 0.0, speed);
    trial.hold(PARKED, 2);
    trial
}

#[test]
fn a_hard_ram_in_the_side_overturns() {
    let at = |speed: f32| {
        overturned(|chassis| {
            let mut trial = Trial::on_a_plain("dirt", 2);
            trial.refit(TARGET, chassis);
            trial.put(1, [0.0, 0.0], 90.0, 0.0);
            ram(trial, speed)
        })
    };
    assert_eq!((at(8.0), at(22.0)), (NONE.into(), CHASSIS.into()));
}

#[test]
fn a_rocket_in_the_side_blows_a_tall_car_over() {
    let facing = |yaw: f32| {
        overturned(|chassis| {
            let mut trial = Trial::on_a_plain("dirt", 2);
            trial.refit(TARGET, chassis);
            trial.put(1, [0.0, 0.0], yaw, 0.0);
            trial.launch_a_rocket_from(-20.0);
            trial.wait(3);
            trial
        })
    };
    assert_eq!(facing(90.0), ["buggy", "pickup", "van"]);
    assert_eq!(facing(0.0), NONE);
}

#[test]
fn a_car_on_its_roof_shows_its_bottom_armour_and_can_neither_drive_nor_fire() {
    let mut trial = Trial::on_a_plain("dirt", 2);
    trial.put(0, [-15.0, 0.0], 0.0, 0.0);
    trial.put(1, [0.0, 0.0], 180.0, 0.0);
    trial.put_on_its_roof(1);
    trial.arm(SHOOTER, [Some("machine_gun"), Some("machine_gun"), None], TARGET);
    trial.arm(TARGET, [Some("machine_gun"), None, None], SHOOTER);
    trial.state.cars[1].controls = Controls::new(0.0, 1.0);
    assert_eq!(trial.prospects()[0].side, Some(Face::Bottom));
    let events = trial.wait(2);
    let sides = pluck(&events, "damaged", "side");
    assert!(!sides.is_empty() && sides.iter().all(|side| side == "bottom"), "{sides:?}");
    assert!(
        !pluck(&events, "shot", "vehicle").contains(&json!(1))
            && trial.motion(1).at == Vector::ZERO
    );

    trial.put_on_its_roof(0);
    assert_eq!(trial.prospects()[0].held, Some(Hold::Overturned));
}

#[test]
fn the_crew_rights_a_car_in_the_time_that_they_are_told_and_a_wreck_stays_over() {
    for (chassis, turns) in [("buggy", 2), ("sedan", 3), ("van", 4)] {
        let mut trial = Trial::on_a_hillside("dirt", 0.3);
        trial.refit(SHOOTER, chassis);
        trial.put(0, [0.0, 0.0], 0.0, 0.0);
        trial.put_on_its_roof(0);
        assert_eq!(trial.view(Viewer::Spectator).vehicles[0].righting_ms, Some(turns * 1000));
        let advice = trial.preview(&[0], COASTING).ghosts.remove(0).advice.unwrap();
        assert_eq!(advice.text, format!("Your crew needs {turns} s at rest to right the car."));
        assert_eq!(trial.hold(COASTING, turns), [] as [Value; 0]);
        assert_eq!(pluck(&trial.wait(2), "righted", "vehicle"), [0]);
        assert_eq!(
            (trial.stance(0).tip, trial.view(Viewer::Spectator).vehicles[0].righting_ms),
            (0.0, None)
        );
    }
    let mut trial = Trial::on_a_plain("dirt", 2);
    trial.put_on_its_roof(1);
    trial.state.cars[1].status = VehicleStatus::Wrecked;
    trial.wait(6);
    assert!(trial.stance(1).is_overturned());
}

#[test]
fn a_ram_knocks_a_car_back_onto_its_wheels() {
    let mut trial = Trial::on_a_plain("dirt", 2);
    trial.put(1, [0.0, 0.0], 90.0, 0.0);
    trial.put_on_its_roof(1);
    assert!(ram(trial, 13.0).stance(1).is_on_its_wheels());
}

#[test]
fn pushing_a_car_does_not_keep_it_on_its_roof() {
    for chassis in CHASSIS {
        let mut trial = Trial::on_a_plain("asphalt", 2);
        trial.refit(SHOOTER, "pickup");
        trial.refit(TARGET, chassis);
        trial.put(0, [-5.3, 0.0], 0.0, 1.0);
        trial.put(1, [0.0, 0.0], 0.0, 0.0);
        trial.put_on_its_roof(1);
        let turns = trial.state.cars[1].chassis().righting_s as u32 + 1;
        assert_eq!(
            pluck(&trial.hold(Controls::new(0.0, 1.0), turns), "righted", "vehicle"),
            [1],
            "{chassis}"
        );
    }
}

#[test]
fn a_car_that_is_righted_on_the_steepest_bank_drives_off_on_its_wheels() {
    for chassis in CHASSIS {
        let mut trial = Trial::on_a_hillside("asphalt", 0.7);
        trial.refit(SHOOTER, chassis);
        trial.put(0, [0.0, 0.0], 0.0, 2.0);
        trial.put_on_its_roof(0);
        let events = trial.hold(Controls::new(0.0, 0.1), 9);
        assert_eq!(
            (pluck(&events, "righted", "vehicle").len(), trial.has_overturned(0)),
            (1, false),
            "{chassis}"
        );
    }
}
