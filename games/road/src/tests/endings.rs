//! Teams, and how armed matches end.

use turnpike_road_types::{Face, Faces, VehicleStatus};

use super::{range::*, *};
use crate::{outline::Outline, standings::LULL_TURNS};

/// The reason, and each seat's place and whether it won.
fn ending(trial: &Trial) -> Option<(String, Vec<(u16, bool)>)> {
    let mut outcome = standings::outcome(&trial.course, &trial.state)?;
    outcome.standings.sort_by_key(|each| each.seat);
    Some((outcome.reason, outcome.standings.iter().map(|each| (each.place, each.won)).collect()))
}

fn wreck(trial: &mut Trial, car: usize) {
    trial.state.cars[car].rig.hull = 0;
    trial.wait(1);
}

#[test]
fn the_last_team_standing_wins_with_its_fallen_and_without_those_who_resigned() {
    let mut trial = Trial::new(6, json!({"mode": "arena", "teams": [0, 0, 0, 1, 1, 2]}));
    trial.resolve(&[Move::new(Seat(2), Action::Resign)]);
    for car in [5, 0, 3] {
        wreck(&mut trial, car);
        assert_eq!(ending(&trial), None);
    }
    assert_eq!(trial.state.driving_by_seat().into_keys().collect::<Vec<_>>(), [Seat(1), Seat(4)]);
    wreck(&mut trial, 4);
    let places = vec![(1, true), (1, true), (4, false), (2, false), (2, false), (3, false)];
    assert_eq!(ending(&trial), Some(("last_standing".into(), places)));
}

#[test]
fn two_cars_that_destroy_each_other_in_one_tick_draw_and_a_tick_sooner_wins() {
    for (speeds, places) in [
        ([5, 5], [(1, false); 2]),
        ([6, 5], [(1, true), (2, false)]),
        ([5, 6], [(2, false), (1, true)]),
    ] {
        let mut trial = Trial::new(2, json!({"mode": "arena", "track": "flats"}));
        for (car, speed) in speeds.into_iter().enumerate() {
            trial.put(car, [10.0 * car as f32, 0.0], 0.0, 0.0);
            trial.arm(
                VehicleId(car as u16),
                [None, Some("rifle"), None],
                VehicleId(1 - car as u16),
            );
            let car = &mut trial.state.cars[car];
            (car.rig.armour, car.rig.hull) = (Faces::default(), 1);
            (car.crew[1].person.speed, car.crew[1].person.gunnery) = (speed, 100);
        }
        trial.wait(1);
        assert_eq!(ending(&trial), Some(("last_standing".into(), places.into())));
    }
}

#[test]
fn an_arena_in_which_everyone_hides_ends_on_points() {
    let mut trial = Trial::new(2, json!({"mode": "arena"}));
    trial.wait(LULL_TURNS);
    assert_eq!(ending(&trial), Some(("stalemate".into(), vec![(1, false); 2])));

    let mut trial = Trial::new(2, json!({"mode": "arena", "track": "flats"}));
    trial.wait(LULL_TURNS - 10);
    trial.put(0, [0.0, 0.0], 0.0, 0.0);
    trial.put(1, [10.0, 0.0], 0.0, 0.0);
    trial.arm(TARGET, [None, Some("machine_gun"), None], SHOOTER);
    while trial.state[TARGET].points == 0 {
        trial.wait(1);
    }
    trial.state[TARGET].triggers[0].target = None;
    trial.wait(LULL_TURNS - 1);
    assert_eq!((ending(&trial), trial.view(Viewer::Spectator).turns_left), (None, 1));
    trial.wait(1);
    assert_eq!(ending(&trial), Some(("stalemate".into(), vec![(2, false), (1, true)])));
}

#[test]
fn a_car_that_cannot_move_is_out_of_a_deathrace_and_out_of_an_arena_once_it_cannot_shoot() {
    for (mode, with_guns) in
        [("deathrace", VehicleStatus::Surrendered), ("arena", VehicleStatus::Driving)]
    {
        let mut trial = Trial::new(3, json!({"mode": mode}));
        (trial.state.cars[0].rig.engine, trial.state.cars[1].rig.engine) = (0, 0);
        trial.state.cars[1].triggers.iter_mut().for_each(|trigger| trigger.ammo = 0);
        trial.wait(1);
        assert_eq!(
            [0, 1].map(|car| trial.state.cars[car].status),
            [with_guns, VehicleStatus::Surrendered]
        );
    }
}

#[test]
fn a_deathrace_ends_when_one_team_is_left_or_nobody_gets_anywhere() {
    let mut trial = Trial::new(2, json!({"mode": "deathrace"}));
    wreck(&mut trial, 0);
    assert_eq!(ending(&trial), Some(("last_standing".into(), vec![(2, false), (1, true)])));

    let mut trial = Trial::new(2, json!({"mode": "deathrace"}));
    trial.wait(LULL_TURNS);
    let (reason, places) = ending(&trial).unwrap();
    assert!(reason == "stalemate" && places.iter().all(|(_, won)| !won));
}

#[test]
fn teams_are_dealt_round_or_listed_and_start_together() {
    for (teams, expected) in [(json!(2), [0, 1, 0, 1]), (json!([7, 7, 3, 3, 9]), [7, 7, 3, 3])] {
        let trial = Trial::new(4, json!({"mode": "arena", "teams": teams}));
        assert_eq!(trial.state.cars.iter().map(|car| car.team).collect::<Vec<_>>(), expected);
        for (one, other) in [(0, 1), (0, 2), (1, 3), (2, 3)] {
            let apart = trial.motion(one).at.distance(trial.motion(other).at);
            assert!(if expected[one] == expected[other] { apart < 9.0 } else { apart > 100.0 });
        }
    }
}

#[test]
fn bots_of_every_strength_fight_to_a_finish_in_every_armed_mode() {
    for level in ["easy", "medium", "hard"] {
        for (mode, track) in [("arena", "yard"), ("arena", "quarry"), ("deathrace", "oval")] {
            let options = json!({"mode": mode, "track": track, "bot_level": level, "vehicles": 2});
            let mut trial = Trial::new(2, options.clone());
            trial.race_to_the_end(2);
            let (reason, places) = ending(&trial).unwrap();
            assert!(
                ["last_standing", "finished"].contains(&reason.as_str()),
                "{options}: {reason}"
            );
            assert_eq!(places.iter().filter(|(_, won)| *won).count(), 1, "{options}");
            assert!(trial.state.cars.iter().all(|car| car.points > 0), "{options}");
        }
    }
}

#[test]
fn a_car_that_has_fled_does_not_win_on_points() {
    for (distances, winners) in
        [([150.0, 0.0], vec![0]), ([170.0, 0.0], vec![1]), ([900.0, 800.0], vec![])]
    {
        let mut trial = Trial::new(2, json!({"mode": "arena", "track": "flats", "max_turns": 1}));
        distances.into_iter().enumerate().for_each(|(car, x)| trial.put(car, [x, 0.0], 0.0, 0.0));
        trial.state.cars[0].points = 7;
        trial.drive(&[]);
        let standings = standings::outcome(&trial.course, &trial.state).unwrap().standings;
        let won: Vec<_> = standings.iter().filter(|it| it.won).map(|it| it.seat.0).collect();
        assert_eq!(won, winners, "at {distances:?}");
    }
}

#[test]
fn hiding_outside_with_a_lead_and_coming_back_for_the_last_turn_does_not_win() {
    for (turns, winner) in
        [(standings::TURNS_OUTSIDE_MAX, 0), (standings::TURNS_OUTSIDE_MAX + 1, 1)]
    {
        let mut trial =
            Trial::new(2, json!({"mode": "arena", "track": "flats", "max_turns": turns + 1}));
        trial.state.cars[0].points = 7;
        trial.put(0, [400.0, 0.0], 0.0, 0.0);
        (0..turns).for_each(|_| _ = trial.drive(&[]));
        trial.put(0, [150.0, 0.0], 0.0, 0.0);
        trial.drive(&[]);
        let best = standings::outcome(&trial.course, &trial.state).unwrap().standings[0];
        assert_eq!((best.seat.0, best.won), (winner, true));
    }
}

/// In fifteen turns against a parked turret: the shots taken, and the turns ended facing it.
fn stalk(level: &str, weapons: [Option<&str>; 3], front_armour: u16, seed: u32) -> [usize; 2] {
    let options = json!({"mode": "arena", "track": "flats", "bot_level": level});
    let mut trial = Trial::seeded(2, &options, &seed.to_string());
    trial.put(0, [-40.0, 0.0], 45.0 * seed as f32, 8.0);
    trial.put(1, [0.0, 0.0], 0.0, 0.0);
    trial.arm(SHOOTER, weapons, TARGET);
    trial.arm(TARGET, [None, Some("machine_gun"), None], SHOOTER);
    trial.state[TARGET].triggers[0].target = None;
    trial.state[SHOOTER].rig.armour.front = front_armour;
    let facing = (0..15).filter(|_| {
        trial.state[TARGET].rig.armour = Faces::from_fn(|_| 40);
        trial.let_bots_drive(1);
        Outline::of(&trial.motion(0), Vector::ONE).face_towards(trial.motion(1).at) == Face::Front
    });
    let facing = facing.count();
    [trial.events.iter().filter(|event| matches!(event, Event::Shot { .. })).count(), facing]
}

#[test]
fn bots_keep_a_target_in_arc_and_turn_a_bare_side_away() {
    let (bonnet, roof) = ([Some("machine_gun"), None, None], [None, Some("machine_gun"), None]);
    for level in ["easy", "medium", "hard"] {
        let total = |weapons, armour, figure: usize| {
            (0..8).map(|seed| stalk(level, weapons, armour, seed)[figure]).sum::<usize>()
        };
        let (shots, whole, bare) = (total(bonnet, 44, 0), total(roof, 44, 1), total(roof, 0, 1));
        // A hard bot keeps its nose from a turret whatever its armour. `brawling` tests its sides.
        assert!(
            shots > 30 && (whole > 2 * bare || level == "hard" && whole + bare < 4),
            "{level}: {shots} shots, {whole} whole, {bare} bare"
        );
    }
}

/// `benches/balance.rs` measures this properly. Here it is only kept from going badly wrong.
#[test]
fn hard_bots_beat_easy_ones() {
    use turnpike_road_types::BotLevel::{Easy, Hard};
    let hard_wins = (0..20).filter(|seed: &usize| {
        let mut trial = Trial::seeded(2, &json!({"mode": "arena"}), &seed.to_string());
        while ending(&trial).is_none() {
            trial.let_bots_of(if seed.is_multiple_of(2) { &[Hard, Easy] } else { &[Easy, Hard] });
        }
        ending(&trial).unwrap().1[seed % 2].1
    });
    assert!(hard_wins.count() >= 16);
}
