//! Options, orders, laps, places and the end of a race.

use std::time::Duration;

use turnpike_engine::{Game, Standing, Status};
use turnpike_road_types::VehicleStatus;

use super::*;
use crate::{Road, orders, standings::TURNS_AFTER_WINNER};

/// Rolls a car through each checkpoint but the finish line.
fn nearly_lap(trial: &mut Trial, car: usize) {
    for &gate in &trial.course.scene.checkpoints.clone()[1..] {
        trial.put_on_line(car, [gate as f32 * trial.course.line.spacing() - 2.0, 0.0], 0.0, 5.0);
        trial.drive(&[]);
    }
    trial.put_on_line(car, [100.0 + 10.0 * car as f32, 0.0], 0.0, 0.0);
}

fn laps_done(trial: &Trial) -> u32 {
    trial.view(Viewer::Spectator).vehicles[0].laps_done
}

fn cross_the_line(trial: &mut Trial, car: usize) {
    trial.put_on_line(car, [-2.0, 0.0], 0.0, 5.0);
    trial.drive(&[]);
}

fn outcome(trial: &Trial) -> Option<(String, Vec<Standing>)> {
    standings::outcome(&trial.course, &trial.state).map(|over| (over.reason, over.standings))
}

#[test]
fn wrong_options_are_refused_by_name() {
    for (seats, options, expected) in [
        (1, json!({"laps": 0}), "laps: must be from 1 to 100, not 0"),
        (1, json!({"max_turns": 10_001}), "max_turns: must be from 1 to 10000, not 10001"),
        (1, json!({"vehicles": 5}), "vehicles: must be from 1 to 4, not 5"),
        (
            1,
            json!({"track": "moon"}),
            "track: there is no \"moon\", only oval, dirt, ice, ridge, speedway, yard, quarry, dunes, flats",
        ),
        (
            1,
            json!({"track": "flats"}),
            "track: flats has no circuit, so it is for arena or practice",
        ),
        (
            1,
            json!({"chassis": "tank"}),
            "chassis: there is no \"tank\", only sedan, buggy, muscle, pickup, van, banger, hauler, enforcer, interceptor",
        ),
        (3, json!({"teams": [0, 1]}), "teams: it lists 2 seats, and there are 3"),
        (3, json!({"teams": 1}), "teams: there must be at least 2"),
        (41, json!({"mode": "arena"}), "yard has room for 40 vehicles, not 41"),
        (41, json!({}), "oval has room for 40 vehicles, not 41"),
        (11, json!({"vehicles": 4}), "oval has room for 40 vehicles, not 44"),
        (257, json!({"mode": "practice"}), "flats has room for 256 vehicles, not 257"),
    ] {
        let options = Json::of(&options).read().unwrap();
        let refusal =
            setup::setup(&options, &entrants(seats), &mut Dice::new("", 0, "")).err().unwrap();
        assert_eq!(refusal.to_string(), expected);
    }
}

#[test]
fn every_track_has_room_for_a_full_grid_at_rest() {
    let full = CIRCUITS.map(|track| (40, json!({"track": track, "chassis": "van"})));
    let arenas = ["yard", "quarry"]
        .map(|track| (40, json!({"mode": "arena", "track": track, "chassis": "van"})));
    for (seats, options) in
        full.into_iter().chain(arenas).chain([(256, json!({"mode": "practice"}))])
    {
        let mut trial = Trial::new(seats, options.clone());
        let before = trial.view(Viewer::Spectator);
        trial.drive(&[]);
        let after = trial.view(Viewer::Spectator);
        assert_eq!((before.vehicles, before.props), (after.vehicles, after.props), "{options}");
        assert!(trial.all_on_the_track());
    }
}

#[test]
fn a_centre_line_has_a_point_every_ten_metres_or_less() {
    for track in CIRCUITS {
        let line = Trial::new(1, json!({"track": track})).course.line;
        let gap = |index| line.point(index).distance(line.point(line.next(index)));
        assert!((0..line.count()).map(gap).all(|gap| (3.0..10.0).contains(&gap)), "{track}");
    }
}

#[test]
fn the_seed_draws_the_grid() {
    let pole = |seed: u32| {
        let trial = Trial::seeded(4, &json!({}), &seed.to_string());
        (0..4).max_by_key(|&car| (trial.motion(car).at.y * 10.0) as i32).unwrap()
    };
    let drawn: std::collections::BTreeSet<_> = (0..30).map(pole).collect();
    assert_eq!(drawn.len(), 4);
}

#[test]
fn wrong_orders_are_refused_with_the_reason() {
    let trial = Trial::new(2, json!({"vehicles": 2}));
    let check = |vehicles: &str| {
        let orders = Json::parse(&format!(r#"{{"vehicles": [{vehicles}]}}"#)).unwrap();
        orders::check(&trial.state, Seat(0), &orders).map_err(|refusal| refusal.to_string())
    };
    let order =
        |id: u16, steer: &str| format!(r#"{{"id": {id}, "steer": {steer}, "throttle": 0}}"#);
    assert_eq!(check(&format!("{}, {}", order(0, "-1"), order(1, "1"))), Ok(()));
    for (vehicles, expected) in [
        (order(2, "0"), "vehicle 2 is not yours"),
        (order(4, "0"), "vehicle 4 does not exist"),
        (order(0, "7"), "vehicle 0 needs a steer from -1 to 1, not 7"),
        (format!("{0}, {0}", order(1, "0")), "vehicle 1 is named twice"),
    ] {
        assert_eq!(check(&vehicles), Err(expected.into()));
    }
}

#[test]
fn a_lap_needs_every_checkpoint() {
    let mut trial = Trial::new(1, json!({}));
    cross_the_line(&mut trial, 0);
    assert_eq!(laps_done(&trial), 0, "leaving the grid");
    trial.put_on_line(0, [trial.course.line.length() / 2.0 - 6.0, 0.0], 0.0, 10.0);
    trial.drive(&[]);
    cross_the_line(&mut trial, 0);
    assert_eq!(laps_done(&trial), 0, "cutting across");
    nearly_lap(&mut trial, 0);
    cross_the_line(&mut trial, 0);
    assert_eq!(laps_done(&trial), 1);
}

#[test]
fn shuttling_over_the_line_gains_nothing() {
    let mut trial = Trial::new(1, json!({"laps": 3}));
    nearly_lap(&mut trial, 0);
    for _ in 0..3 {
        cross_the_line(&mut trial, 0);
        trial.put_on_line(0, [2.0, 0.0], 0.0, -5.0);
        trial.drive(&[]);
    }
    assert_eq!(laps_done(&trial), 1);
    assert!(trial.distance(0) < trial.course.line.length());
}

#[test]
fn a_lap_driven_backwards_gains_nothing() {
    let mut trial = Trial::new(1, json!({}));
    for &gate in trial.course.scene.checkpoints.clone().iter().rev().cycle().take(17) {
        trial.put_on_line(0, [gate as f32 * trial.course.line.spacing() + 2.0, 0.0], 180.0, 5.0);
        trial.drive(&[]);
    }
    assert_eq!(trial.view(Viewer::Spectator).vehicles[0].next_checkpoint, 1);
}

fn photo_finish(behind: [f32; 2]) -> Trial {
    let mut trial = Trial::new(2, json!({"laps": 1}));
    (0..2).for_each(|car| nearly_lap(&mut trial, car));
    trial.put_on_line(0, [-behind[0], 3.0], 0.0, 20.0);
    trial.put_on_line(1, [-behind[1], -3.0], 0.0, 20.0);
    trial.drive(&[]);
    trial
}

#[test]
fn finishers_are_ranked_by_when_they_crossed_even_within_a_tick() {
    for (behind, ticks) in [([10.0, 5.2], [8, 16]), ([5.4, 5.2], [8, 8])] {
        let trial = photo_finish(behind);
        let finishes = trial.events.iter().filter_map(|event| match *event {
            Event::Finished { tick, vehicle, place, .. } => Some((tick, vehicle.0, place)),
            _ => None,
        });
        assert_eq!(finishes.collect::<Vec<_>>(), [(ticks[0], 1, 1), (ticks[1], 0, 2)]);
        let standings = vec![Standing::new(Seat(1), 1, true), Standing::new(Seat(0), 2, false)];
        assert_eq!(outcome(&trial), Some(("finished".into(), standings)));
    }
}

#[test]
fn a_dead_heat_is_shared() {
    let (_, standings) = outcome(&photo_finish([5.2, 5.2])).unwrap();
    assert_eq!(standings, [0, 1].map(|seat| Standing::new(Seat(seat), 1, true)));
}

#[test]
fn the_race_ends_a_fixed_number_of_turns_after_its_winner() {
    let mut trial = Trial::new(3, json!({"laps": 1}));
    nearly_lap(&mut trial, 0);
    trial.put_on_line(1, [10.0, 5.0], 0.0, 0.0);
    trial.put_on_line(2, [20.0, 5.0], 0.0, 0.0);
    cross_the_line(&mut trial, 0);
    assert_eq!(Road::status(&trial.course, &trial.state), Status::Waiting(vec![Seat(1), Seat(2)]));
    for left in (1..=TURNS_AFTER_WINNER).rev() {
        assert_eq!((outcome(&trial), trial.view(Viewer::Spectator).turns_left), (None, left));
        trial.drive(&[]);
    }
    let (_, standings) = outcome(&trial).unwrap();
    assert_eq!(standings.iter().map(|each| each.seat.0).collect::<Vec<_>>(), [0, 2, 1]);
}

#[test]
fn nobody_wins_a_race_that_runs_out_of_turns_or_a_practice() {
    for mode in ["race", "practice"] {
        let mut trial = Trial::new(2, json!({"mode": mode, "max_turns": 2}));
        (0..2).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 1.0)])));
        let (reason, standings) = outcome(&trial).unwrap();
        assert_eq!(reason, "max_turns");
        assert!(standings.iter().all(|each| !each.won));
    }
}

#[test]
fn a_resigned_car_pulls_up_ranks_last_and_blocks_nobody() {
    let mut trial = Trial::new(2, json!({}));
    trial.put_on_line(0, [-40.0, 0.0], 0.0, 10.0);
    trial.put_on_line(1, [-60.0, 0.0], 0.0, 12.0);
    trial.resolve(&[Move::new(Seat(0), Action::Resign)]);
    assert_eq!(trial.view(Viewer::Spectator).vehicles[0].place, 2);
    (0..4).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 1.0), Controls::new(0.0, 0.0)])));
    let resigned = &trial.view(Viewer::Spectator).vehicles[0];
    assert_eq!((resigned.status, resigned.speed), (VehicleStatus::Retired, 0));
    assert!(trial.distance(1) > trial.distance(0) + 10.0);
    assert_eq!(trial.events, [Event::Retired { tick: 0, vehicle: VehicleId(0) }]);
}

#[test]
fn each_further_vehicle_adds_five_seconds() {
    for (vehicles, seconds) in [(1, 15), (2, 20), (4, 30)] {
        let trial = Trial::new(2, json!({"vehicles": vehicles}));
        assert_eq!(Road::turn_time(&trial.course, &trial.state), Duration::from_secs(seconds));
    }
}

#[test]
fn only_a_seat_sees_its_own_controls() {
    let mut trial = Trial::new(2, json!({}));
    trial.drive(&[Controls::new(0.25, 1.0)]);
    let seen = |viewer| trial.view(viewer).vehicles[0].controls;
    assert_eq!(seen(Viewer::Seat(Seat(0))), Some(Controls::new(0.25, 1.0)));
    assert_eq!(seen(Viewer::Revealed), Some(Controls::new(0.25, 1.0)));
    assert_eq!((seen(Viewer::Seat(Seat(1))), seen(Viewer::Spectator)), (None, None));
}
