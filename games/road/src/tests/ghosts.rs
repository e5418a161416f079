//! The ghost, and the warning of a corner.

use turnpike_road_types::{Preview, Side};

use super::*;
use crate::{ghost::Ghost, handling::Handling, units::vector};

/// The preview with a driver of the highest skill.
pub(super) fn preview(trial: &Trial, controls: Controls) -> Preview {
    let mut state = trial.state.clone();
    state.cars[0].crew[0].person.driving = 100;
    let orders = [VehicleOrders::new(VehicleId(0), controls)].into_iter().collect();
    crate::preview::preview(
        &trial.course,
        &state,
        Seat(0),
        &orders,
        false,
        &mut Dice::new("", 0, ""),
    )
}

/// Plays the turn, and gives how many metres the ghost's last pose was from the car's.
fn miss(trial: &mut Trial, controls: Controls) -> f32 {
    let path = preview(trial, controls).frames.vehicles.remove(0);
    trial.drive(&[controls]);
    vector([path.x[31], path.y[31]]).distance(trial.motion(0).at)
}

#[test]
fn in_the_open_the_best_drivers_ghost_is_near_where_the_car_will_be() {
    let mut dice = Dice::new("ghost", 0, "");
    for surface in ["asphalt", "dirt", "ice"] {
        let mut trial = Trial::flats(1, surface);
        for _ in 0..100 {
            let controls = Controls::new(dice.between(-1.0, 1.0), dice.between(-0.5, 1.0));
            let miss = miss(&mut trial, controls.with_handbrake(dice.below(6) == 0));
            assert!(miss < 0.25, "{miss} m out on {surface}");
        }
    }
}

#[test]
fn the_ghost_knows_the_walls() {
    for (along, turned) in
        [0.0, 60.0, 100.0].into_iter().flat_map(|at| [-90.0, -50.0, -25.0, 60.0].map(|by| (at, by)))
    {
        let mut trial = Trial::new(1, json!({}));
        trial.state.props.clear();
        trial.put_on_line(0, [along, 0.0], turned, 22.0);
        assert!(preview(&trial, Controls::default()).ghosts[0].hits_wall);
        let miss = miss(&mut trial, Controls::default());
        assert!(miss < 2.5, "{miss} m out at {along} m and {turned}°");
    }
    let mut trial = Trial::flats(1, "asphalt");
    trial.put(0, [1985.0, 0.0], 0.0, 30.0);
    assert!(miss(&mut trial, Controls::default()) < 2.5);
}

#[test]
fn the_ghost_shows_only_the_ordered_vehicles_and_knows_nothing_of_others() {
    let mut trial = Trial::flats(2, "asphalt");
    trial.put(0, [0.0, 0.0], 0.0, 20.0);
    let alone = preview(&trial, Controls::default());
    trial.put(1, [10.0, 0.0], 90.0, 0.0);
    assert_eq!(preview(&trial, Controls::default()), alone);
    assert_eq!(alone.frames.vehicles.len(), 1);
}

#[test]
fn flat_out_the_warning_comes_before_the_wall() {
    for track in CIRCUITS {
        let mut trial = Trial::new(1, json!({"track": track}));
        trial.state.props.clear();
        trial.put_on_line(0, [-45.0, 0.0], 0.0, 18.0);
        let warning = |trial: &Trial| trial.view(Viewer::Seat(Seat(0))).vehicles[0].too_fast_for;
        assert_eq!(warning(&trial), None);
        while warning(&trial).is_none() {
            trial.drive(&[Controls::new(0.0, 1.0)]);
        }
        let corner = warning(&trial).unwrap();
        assert!(corner.speed < trial.view(Viewer::Spectator).vehicles[0].speed);
        assert!(preview(&trial, Controls::new(0.0, 1.0)).ghosts[0].too_fast_for.is_some());
        assert_eq!(trial.crashes(), [], "on {track}");
    }
}

#[test]
fn the_limit_behind_the_warning_is_near_the_true_one() {
    for track in CIRCUITS {
        let crashes_at = |share_of_limit: f32| {
            let crashes = (0..20u8).filter(|&place| {
                let mut trial = Trial::new(1, json!({"track": track, "bot_level": "hard"}));
                let along = trial.course.line.length() * f32::from(place) / 20.0;
                trial.put_on_line(0, [along, 0.0], 0.0, 0.0);
                let (car, course) = (&trial.state.cars[0], &trial.course);
                let handling = Handling::of(&car.rig);
                let ghost = Ghost::new(course, &[], &handling, (car.motion, car.stance));
                let limit = ghost.safe_share() * course.corners.speed_at(&course.line, along);
                let limit = limit.min(ghost.jump_limit(along));
                trial.put_on_line(0, [along, 0.0], 0.0, limit * share_of_limit);
                // In the S bends of `ridge`, the middle of the road is far from the racing line, and has its own warning.
                let car = (trial.motion(0), trial.state.cars[0].stance);
                let is_warned = trial.course.height_map.is_some()
                    && Ghost::new(&trial.course, &[], &handling, car).wall_ahead().is_some();
                (0..6).for_each(|_| drop(trial.let_bots_drive(1)));
                trial.crashes().contains(&Obstacle::Wall) && (share_of_limit > 1.0 || !is_warned)
            });
            crashes.count()
        };
        assert_eq!(crashes_at(0.9), 0, "on {track}");
        assert!(crashes_at(1.45) > 10, "on {track}");
    }
}

#[test]
fn the_ghost_says_when_it_would_be_too_late_to_keep_off_a_wall() {
    let (mut doomed, mut safe) = (0, 0);
    for (turned, speed) in
        (-20..=20i8).flat_map(|turned| [10.0, 16.0, 22.0].map(|speed| (turned, speed)))
    {
        let mut trial = Trial::new(1, json!({"bot_level": "hard"}));
        trial.state.props.clear();
        trial.put_on_line(0, [-65.0, 0.0], f32::from(turned) * 1.5, speed);
        let ghost = preview(&trial, Controls::default()).ghosts.remove(0);
        trial.drive(&[]);
        (0..2).for_each(|_| drop(trial.let_bots_drive(1)));
        let (case, crashed) = (format!("{turned} at {speed} m/s"), !trial.crashes().is_empty());
        match ghost.wall_side {
            Some(side) => {
                assert_eq!(side, if turned > 0 { Side::Left } else { Side::Right }, "{case}")
            }
            None => assert!(!crashed, "no warning for {case}"),
        }
        doomed += u32::from(ghost.wall_side.is_some() && !ghost.hits_wall);
        safe += u32::from(ghost.wall_side.is_none());
    }
    assert!(doomed > 5 && safe > 60, "{doomed} warnings ahead of time, and {safe} all clear");
}

#[test]
fn each_path_of_the_grid_is_close_to_the_ghost_of_its_own_orders() {
    let mut misses = Vec::new();
    for (track, handbrake) in [("oval", false), ("oval", true), ("dirt", false), ("ice", false)] {
        let mut trial = Trial::new(1, json!({"track": track}));
        (0..3).for_each(|_| _ = trial.drive(&[Controls::new(0.0, 1.0)]));
        let ask = |controls: Controls, with_grid| {
            let order = VehicleOrders::new(VehicleId(0), controls.with_handbrake(handbrake));
            let (orders, mut dice) = ([order].into_iter().collect(), Dice::new("", 0, ""));
            crate::preview::preview(
                &trial.course,
                &trial.state,
                Seat(0),
                &orders,
                with_grid,
                &mut dice,
            )
        };
        let grid = ask(Controls::default(), true).grid.unwrap();
        let own = &grid.vehicles[0];
        for (across, &steer) in grid.steers.iter().enumerate() {
            for (down, &throttle) in grid.throttles.iter().enumerate() {
                let exact = ask(
                    Controls::new(f32::from(steer) / 100.0, f32::from(throttle) / 100.0),
                    false,
                );
                let path = &exact.frames.vehicles[0];
                let miss = |pose: usize| {
                    let from_the_car =
                        vector([own.x[across][down][pose], own.y[across][down][pose]]);
                    let tick = 4 * pose + 3;
                    vector([path.x[tick], path.y[tick]]).distance(trial.motion(0).at + from_the_car)
                };
                misses.push((0..8).map(miss).fold(0.0, f32::max));
            }
        }
    }
    misses.sort_by(f32::total_cmp);
    assert!(misses[misses.len() / 2] < 0.03 && misses[misses.len() - 1] < 0.3, "{misses:?}");
}
