use super::*;

const LEVELS: [&str; 3] = ["easy", "medium", "hard"];

fn finish_times(trial: &Trial) -> Vec<Option<u32>> {
    trial.view(Viewer::Spectator).vehicles.iter().map(|vehicle| vehicle.finish_ms).collect()
}

#[test]
fn every_bot_laps_every_track_on_every_surface_without_touching_a_wall() {
    for track in CIRCUITS {
        for surface in [json!(null), json!("asphalt"), json!("dirt"), json!("ice")] {
            let times = LEVELS.map(|level| {
                let options =
                    json!({"track": track, "surface": surface, "bot_level": level, "laps": 1});
                let mut trial = Trial::new(1, options.clone());
                while trial.state.cars[0].is_driving() && trial.state.turns_played < 100 {
                    assert!(!trial.crashes().contains(&Obstacle::Wall), "{options}");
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

/// Bots of each strength, on each circuit, at six places round it.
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
    let along = |trial: &Trial| trial.course.line.locate(trial.motion(0).at).along;
    let one_turn = |_| {
        let before = along(trial);
        trial.let_bots_drive(1);
        trial.course.line.gap(before, along(trial))
    };
    (0..turns).map(one_turn).sum()
}

#[test]
fn a_bot_gets_round_a_stopped_car_without_touching_it() {
    for across in [-6.0, 0.0, 6.0] {
        everywhere(2, |mut trial, along, case| {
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
