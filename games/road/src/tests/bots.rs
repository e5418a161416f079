//! How bots race, overtake and recover.

use super::*;

const LEVELS: [&str; 3] = ["easy", "medium", "hard"];

fn finish_times(trial: &Trial) -> Vec<Option<u32>> {
    trial.view(Viewer::Spectator).vehicles.iter().map(|vehicle| vehicle.finish_ms).collect()
}

#[test]
fn every_bot_laps_every_track_on_every_surface_and_only_an_easy_one_touches_a_wall() {
    for track in CIRCUITS {
        for surface in [json!(null), json!("asphalt"), json!("dirt"), json!("ice")] {
            let times = LEVELS.map(|level| {
                let options =
                    json!({"track": track, "surface": surface, "bot_level": level, "laps": 1});
                let mut trial = Trial::new(1, options.clone());
                while trial.state.cars[0].is_driving() && trial.state.turns_played < 100 {
                    assert!(
                        level == "easy" || !trial.crashes().contains(&Obstacle::Wall),
                        "{options}"
                    );
                    trial.let_bots_drive(1);
                }
                finish_times(&trial)[0].unwrap_or_else(|| panic!("{options} did not finish"))
            });
            assert!(times[0] > times[1] && times[1] > times[2], "{track} {surface}: {times:?}");
        }
    }
}

#[test]
fn a_default_race_takes_forty_to_sixty_turns_and_everyone_finishes() {
    for (track, level) in CIRCUITS.into_iter().flat_map(|track| LEVELS.map(|level| (track, level)))
    {
        let mut trial = Trial::new(6, json!({"track": track, "bot_level": level}));
        trial.race_to_the_end(6);
        let turns = trial.state.turns_played;
        assert!((40..=60).contains(&turns), "{level} bots take {turns} turns on {track}");
        assert!(finish_times(&trial).iter().all(Option::is_some), "{level} on {track}");
    }
}

#[test]
fn forty_bots_all_get_round() {
    let mut trial = Trial::new(40, json!({"bot_level": "mixed"}));
    trial.race_to_the_end(40);
    assert!(trial.all_on_the_track());
    assert!(trial.view(Viewer::Spectator).vehicles.iter().all(|vehicle| vehicle.laps_done >= 1));
}

/// Runs `check` for each bot level, on each circuit, at six places round it.
fn everywhere(seats: usize, mut check: impl FnMut(Trial, f32, String)) {
    for (track, level) in CIRCUITS.into_iter().flat_map(|track| LEVELS.map(|level| (track, level)))
    {
        for sixth in 0..6u8 {
            let mut trial = Trial::new(seats, json!({"track": track, "bot_level": level}));
            trial.state.turns_played = 1;
            let along = trial.course.line.length() * f32::from(sixth) / 6.0;
            check(trial, along, format!("{level} on {track} at {along:.0} m"));
        }
    }
}

/// Lets the first car's bot drive, and gives how far along the track it got.
fn headway(trial: &mut Trial, turns: u32) -> f32 {
    trial.headway(turns, |trial| drop(trial.let_bots_drive(1)))
}

#[test]
fn a_bot_gets_round_a_stopped_car_without_touching_it() {
    for side in [-1.0, 0.0, 1.0] {
        everywhere(2, |mut trial, along, case| {
            let across = side * (trial.course.width / 2.0 - 3.0).max(6.0);
            trial.put_on_line(0, [along, across], 0.0, 10.0);
            trial.put_on_line(1, [along + 35.0, across], 90.0, 0.0);
            let gained = headway(&mut trial, 8);
            assert!(gained > 45.0, "{case} got {gained} m");
            assert!(!trial.crashes().contains(&Obstacle::Vehicle(VehicleId(1))), "{case}");
        });
    }
}

#[test]
fn a_bot_backs_away_from_a_car_that_it_has_run_into() {
    everywhere(2, |mut trial, along, case| {
        trial.put_on_line(0, [along, 0.0], 0.0, 0.0);
        trial.put_on_line(1, [along + 3.2, 0.0], 90.0, 0.0);
        let gained = headway(&mut trial, 14);
        assert!(gained > 20.0, "{case} got {gained} m");
    });
}

#[test]
fn a_bot_backs_out_of_a_wall_or_turns_round() {
    for (side, turned) in [(1.0, 90.0), (-1.0, -90.0), (1.0, 140.0), (-1.0, -50.0), (0.0, 180.0)] {
        everywhere(1, |mut trial, along, case| {
            let across = side * (trial.course.width / 2.0 - 2.4);
            trial.put_on_line(0, [along, across], turned, 0.0);
            let gained = headway(&mut trial, 15);
            assert!(gained > 20.0, "{case}, turned {turned}°, got {gained} m");
        });
    }
}

#[test]
fn bots_keep_moving_on_open_ground() {
    let mut trial = Trial::new(16, json!({"mode": "practice", "max_turns": 120}));
    trial.race_to_the_end(16);
    assert!(trial.state.cars.iter().all(|car| car.motion.forward_speed() > 5.0));
    assert!(!trial.crashes().contains(&Obstacle::Wall));
}

#[test]
fn hard_bots_slide_on_loose_ground_and_not_on_asphalt() {
    for (track, shares) in [("oval", 0..10), ("dirt", 25..100), ("ice", 35..100)] {
        let mut trial = Trial::new(4, json!({"track": track, "bot_level": "hard"}));
        let mut slides = 0;
        for _ in 0..35 {
            trial.let_bots_drive(4);
            slides += (0..4).filter(|&car| trial.is_sliding(car)).count();
        }
        assert!(shares.contains(&(100 * slides / (4 * 35))), "{slides} slides on {track}");
    }
}

#[test]
fn a_hard_bot_overtakes_easy_ones() {
    for track in CIRCUITS {
        let mut trial = Trial::new(4, json!({"track": track}));
        for (car, place) in
            [[-45.0, 0.0], [-5.0, 0.0], [-18.0, -4.0], [-31.0, 4.0]].into_iter().enumerate()
        {
            trial.put_on_line(car, place, 0.0, 0.0);
        }
        while trial.state.cars.iter().all(|car| car.is_driving()) {
            trial.let_bots_of(&[BotLevel::Hard, BotLevel::Easy, BotLevel::Easy, BotLevel::Easy]);
        }
        assert!(!trial.state.cars[0].is_driving(), "on {track}: {:?}", trial.events);
    }
}

#[test]
fn a_hard_bot_moves_across_to_cover_a_rival_and_a_medium_one_does_not() {
    let lane_taken = |level, rivals_lane| {
        let mut trial = Trial::new(2, json!({}));
        trial.state.turns_played = 1;
        trial.put_on_line(0, [-55.0, -2.0], 0.0, 18.0);
        trial.put_on_line(1, [-67.0, rivals_lane], 0.0, 19.0);
        (0..2).for_each(|_| drop(trial.let_bots_of(&[level])));
        trial.course.line.locate(trial.motion(0).at).across
    };
    let moved = |level| lane_taken(level, 4.0) - lane_taken(level, -6.0);
    assert!(moved(BotLevel::Hard) > 3.0, "{}", moved(BotLevel::Hard));
    assert_eq!(moved(BotLevel::Medium), 0.0);
}

#[test]
fn a_bot_recovers_from_a_spin() {
    everywhere(1, |mut trial, along, case| {
        trial.put_on_line(0, [along, 0.0], 0.0, 14.0);
        let car = &mut trial.state.cars[0].motion;
        (car.heading, car.spin) = (car.heading.rotate(direction(1.9)), 2.5);
        let gained = headway(&mut trial, 18);
        assert!(gained > 45.0, "{case} got {gained} m");
    });
}

#[test]
fn only_easy_bots_make_mistakes() {
    let races = LEVELS.map(|level| {
        let time = |seed: u32| {
            let mut trial = Trial::seeded(1, &json!({"bot_level": level}), &seed.to_string());
            trial.race_to_the_end(1);
            finish_times(&trial)[0].unwrap()
        };
        (0..6).map(time).collect::<std::collections::BTreeSet<_>>().len()
    });
    assert_eq!(races, [6, 1, 1]);
}

#[test]
fn in_a_race_bots_drive_what_the_players_brought() {
    let entrant = |seat, chassis: Option<&str>| {
        let rig = chassis.map(|name| crate::catalogue::Chassis::named(name).stock());
        let party = rig.map(|rig| Json::of(&json!({"vehicles": [{"rig": rig, "crew": []}]})));
        let by = if party.is_some() { By::Player } else { By::Bot };
        Entrant::builder().seat(Seat(seat)).by(by).name("").maybe_party(party).build()
    };
    let entrants = [
        entrant(0, Some("buggy")),
        entrant(1, Some("van")),
        entrant(2, None),
        entrant(3, None),
        entrant(4, None),
    ];
    let (_, state) =
        setup::setup(&Default::default(), &entrants, &mut Dice::new("", 0, "")).unwrap();
    let chassis: Vec<_> = state.cars.iter().map(|car| car.rig.chassis.as_str()).collect();
    assert_eq!(chassis, ["buggy", "van", "buggy", "van", "buggy"]);
}
