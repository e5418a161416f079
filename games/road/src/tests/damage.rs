//! Armour, critical hits, crews and ramming.

use std::collections::BTreeSet;

use turnpike_road_types::{Face, Faces, VehicleStatus, Wheel};

use super::{range::*, *};
use crate::catalogue::CATALOGUE;

/// Under a rifle and a machine gun that all but never miss.
fn under_fire(yaw: f32, seed: u32) -> Trial {
    let mut trial = Trial::range(2, 10.0, seed);
    trial.put(1, [10.0, 0.0], yaw, 0.0);
    trial.arm(SHOOTER, [Some("machine_gun"), Some("rifle"), None], TARGET);
    trial.state[SHOOTER].crew.iter_mut().for_each(|rider| rider.person.gunnery = 100);
    trial
}

fn stripped(yaw: f32, seed: u32) -> Trial {
    let mut trial = under_fire(yaw, seed);
    trial.state[TARGET].rig.armour = Faces::default();
    trial
}

#[test]
fn damage_strikes_the_side_that_faces_the_shot_and_the_armour_goes_first() {
    for (yaw, face) in
        [(180.0, Face::Front), (30.0, Face::Rear), (90.0, Face::Left), (-60.0, Face::Right)]
    {
        let mut trial = under_fire(yaw, 0);
        let whole = trial.state[TARGET].rig.clone();
        while trial.state[TARGET].rig.hull == whole.hull {
            assert!(!trial.events.iter().any(|event| matches!(event, Event::Critical { .. })));
            trial.wait(1);
        }
        let mut expected = whole.armour;
        expected[face] = 0;
        assert_eq!(trial.state[TARGET].rig.armour, expected);
    }
}

#[test]
fn past_the_armour_come_critical_hits_on_what_lies_behind_that_side() {
    for (yaw, expected) in
        [(180.0, ["crew", "engine", "gun", "tyre"]), (0.0, ["crew", "fuel", "gun", "tyre"])]
    {
        let parts =
            (0..40).flat_map(|seed| pluck(&stripped(yaw, seed).wait(2), "critical", "part"));
        let parts: BTreeSet<_> = parts.map(|part| part.as_str().unwrap().to_owned()).collect();
        assert_eq!(Vec::from_iter(parts), expected);
    }
}

fn after_three_seconds(change: impl Fn(&mut Trial)) -> Motion {
    let mut trial = Trial::flats(1, "asphalt");
    trial.put(0, [0.0, 0.0], 0.0, 10.0);
    change(&mut trial);
    (0..3).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 0.8)])));
    trial.motion(0)
}

#[test]
fn a_blown_tyre_pulls_towards_its_side_and_a_hurt_engine_loses_power() {
    for (wheel, side) in [
        (Wheel::FrontLeft, 1.0),
        (Wheel::RearLeft, 1.0),
        (Wheel::FrontRight, -1.0),
        (Wheel::RearRight, -1.0),
    ] {
        let aside = after_three_seconds(|trial| trial.state.cars[0].rig.flats.push(wheel)).at.y;
        assert!(aside * side > 2.0, "{wheel:?} pulls {aside} m to the left");
    }
    let speeds = [100, 65, 30, 0].map(|engine| {
        after_three_seconds(|trial| trial.state.cars[0].rig.engine = engine).forward_speed()
    });
    assert!(speeds.is_sorted_by(|a, b| a > &(b + 1.5)) && speeds[3] < 10.0, "{speeds:?}");
}

#[test]
fn a_fire_burns_for_four_turns_and_may_explode() {
    let mut explosions = 0;
    for seed in 0..60 {
        let mut trial = Trial::range(2, 6.0, seed);
        trial.state[TARGET].burning = 4;
        assert!(trial.view(Viewer::Spectator).vehicles[1].damage.as_ref().unwrap().burning);
        let events = trial.wait(6);
        if pluck(&events, "explosion", "of") == ["fuel"] {
            explosions += 1;
            assert_eq!(trial.state[TARGET].status, VehicleStatus::Wrecked);
            assert_eq!(pluck(&events, "damaged", "vehicle"), [0], "its neighbour is splashed");
        } else {
            assert_eq!(pluck(&events, "burned", "hull"), [3; 4]);
        }
        assert_eq!(pluck(&events, "fire_out", "vehicle"), [1]);
    }
    assert!((5..25).contains(&explosions), "{explosions}");
}

#[test]
fn when_the_driver_falls_another_takes_the_wheel_and_then_the_car_coasts() {
    let felled = |seed, crew: usize| {
        let mut trial = stripped(90.0, seed);
        trial.state[TARGET].crew.truncate(crew);
        trial.state[TARGET].crew[0].person.health = 26;
        let events = trial.wait(1);
        (!trial.state[TARGET].crew[0].person.is_able()).then_some((trial, events))
    };
    let (trial, events) = (0..100).find_map(|seed| felled(seed, 2)).unwrap();
    assert_eq!(
        (pluck(&events, "new_driver", "crew"), trial.state[TARGET].status),
        (vec![json!(1)], VehicleStatus::Driving)
    );

    let (mut trial, events) = (0..100).find_map(|seed| felled(seed, 1)).unwrap();
    assert_eq!(pluck(&events, "out", "status"), ["crewless"]);
    trial.put(1, [10.0, 0.0], 0.0, 20.0);
    trial.drive(&[PARKED, Controls::new(0.0, -1.0)]);
    assert!((18.0..20.0).contains(&trial.motion(1).forward_speed()));
}

#[test]
fn stress_builds_under_fire_fades_in_peace_and_breaks_a_crew() {
    let mut trial = under_fire(0.0, 0);
    let stress = |trial: &Trial| trial.state[TARGET].crew[0].stress;
    trial.wait(2);
    let shaken = stress(&trial);
    trial.put(1, [500.0, 0.0], 0.0, 0.0);
    trial.wait(1);
    assert_eq!(stress(&trial), shaken - 2);

    trial.put(1, [10.0, 0.0], 180.0, 0.0);
    trial.state[TARGET].crew.iter_mut().for_each(|rider| rider.stress = 99);
    assert_eq!(pluck(&trial.wait(1), "out", "status"), ["surrendered"]);
    let beaten = trial.state[TARGET].clone();
    assert_eq!(trial.wait(2), [] as [Value; 0], "nobody shoots at those who gave up");
    assert_eq!(
        (&trial.state[TARGET].rig, trial.state[SHOOTER].triggers[0].target),
        (&beaten.rig, None)
    );
}

/// What the rammer's front and the left side of a sedan lose.
fn ram(mode: &str, chassis: &str, speed: f32) -> [u16; 2] {
    let mut trial = Trial::new(2, json!({"mode": mode}));
    trial.state.props.clear();
    trial.refit(SHOOTER, chassis);
    trial.put(0, [-6.0, 0.0], 0.0, speed);
    trial.put(1, [0.0, 0.0], 90.0, 0.0);
    let strength = |trial: &Trial| {
        [(SHOOTER, Face::Front), (TARGET, Face::Left)]
            .map(|(id, face)| trial.state[id].rig.armour[face] + trial.state[id].rig.hull)
    };
    let before = strength(&trial);
    trial.wait(1);
    [0, 1].map(|car| before[car] - strength(&trial)[car])
}

#[test]
fn ramming_does_damage_by_closing_speed_and_mass_but_not_in_a_race() {
    assert_eq!(ram("practice", "sedan", 3.5), [0, 0]);
    let [slow, fast] = [10.0, 25.0].map(|speed| ram("practice", "sedan", speed));
    assert!(slow[1] > 3 && fast[1] > 2 * slow[1] && fast[0] < fast[1], "{slow:?} {fast:?}");
    let [light, heavy] = ["buggy", "van"].map(|chassis| ram("practice", chassis, 25.0));
    assert!(light[1] < fast[1] && fast[1] < heavy[1] && light[0] > heavy[0], "{light:?} {heavy:?}");
    assert_eq!(ram("race", "van", 25.0), [0, 0]);
}

#[test]
fn a_wreck_stays_as_an_obstacle() {
    let mut trial = stripped(0.0, 0);
    trial.state[TARGET].rig.hull = 1;
    assert_eq!(pluck(&trial.wait(2), "out", "by"), [0]);
    trial.put(0, [0.0, 0.0], 0.0, 15.0);
    trial.drive(&[Controls::default()]);
    assert!(
        trial.crashes().contains(&Obstacle::Vehicle(TARGET))
            && trial.motion(0).at.x < trial.motion(1).at.x
    );
    let wreck = &trial.view(Viewer::Spectator).vehicles[1];
    assert_eq!((wreck.status, wreck.points), (VehicleStatus::Wrecked, 0));
}

#[test]
fn the_chassis_drive_differently() {
    let figures = |name: &str| {
        let run = |speed, controls, turns| {
            let mut trial = Trial::flats(1, "asphalt");
            trial.refit(SHOOTER, name);
            trial.put(0, [0.0, 0.0], 0.0, speed);
            (0..turns).for_each(|_| drop(trial.drive(&[controls])));
            trial.motion(0)
        };
        let circle = run(15.0, Controls::new(-0.8, 0.2), 2);
        [
            run(0.0, Controls::new(0.0, 1.0), 3).forward_speed(),
            run(0.0, Controls::new(0.0, 1.0), 25).forward_speed(),
            circle.spin,
        ]
    };
    let all: Vec<_> =
        CATALOGUE.chassis.iter().map(|chassis| (&chassis.name, figures(&chassis.name))).collect();
    assert!(all.len() >= 5);
    for (index, (name, own)) in all.iter().enumerate() {
        for (other, theirs) in &all[..index] {
            let differs = own.iter().zip(theirs).any(|(a, b)| (a / b).max(b / a) > 1.12);
            assert!(differs, "{name} {own:?} drives like {other} {theirs:?}");
        }
    }
}
