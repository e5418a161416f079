//! Driving on the ground.

use super::*;
use crate::racing_line::RacingLine;

#[test]
fn a_slope_pulls_as_gravity_would() {
    let gain = |mut trial: Trial, yaw: f32| {
        trial.put(0, direction(yaw.to_radians()) * -3.0, yaw, 6.0);
        trial.hold(COASTING, 1);
        trial.speed(0) - 6.0
    };
    let level = gain(Trial::on_a_plain("asphalt", 1), 90.0);
    // On a gradient of 20%, the level part of the pull is g sin θ cos θ.
    for (yaw, expected) in [(90.0, -1.89), (-90.0, 1.89)] {
        let pull = gain(Trial::on_a_hillside("asphalt", 0.2), yaw) - level;
        assert!((pull - expected).abs() < 0.1, "{pull} at {yaw}°");
    }
}

#[test]
fn level_ground_drives_alike_whether_or_not_the_track_has_hills() {
    let [flats, plain] =
        [Trial::flats(1, "dirt"), Trial::on_a_plain("dirt", 1)].map(|mut trial| {
            trial.put(0, [0.0, 0.0], 0.0, 15.0);
            trial.hold(Controls::new(0.7, 0.8), 4);
            trial.motion(0).at
        });
    assert!(flats.distance(plain) < 0.05, "{flats} {plain}");
}

#[test]
fn a_crest_unloads_the_tyres_and_a_dip_loads_them() {
    let turn = |height: f32| {
        let mut trial = Trial::on(
            "asphalt",
            1,
            json!({"hills": [{"at": [0, 0], "size": [120, 1000], "height": height}]}),
        );
        trial.put(0, [-12.0, 0.0], 0.0, 24.0);
        trial.hold(Controls::new(-1.0, 0.0), 1);
        (trial.stance(0).load, angle_between(Vector::X, trial.motion(0).velocity))
    };
    let [crest, level, dip] = [10.0, 0.01, -10.0].map(turn);
    assert!(
        crest.0 < 0.6 && (level.0 - 1.0).abs() < 0.01 && dip.0 > 1.2,
        "{crest:?} {level:?} {dip:?}"
    );
    assert!(crest.1 < 0.6 * level.1 && dip.1 > 1.15 * level.1, "{crest:?} {level:?} {dip:?}");
}

#[test]
fn a_bank_holds_a_car_through_a_bend_that_it_could_not_take_on_the_level() {
    let crashes = |bank: f32| {
        let corners = [[50, -50], [50, 50], [-50, 50], [-50, -50]]
            .map(|at| json!({"at": at, "radius": 49, "bank": bank}));
        let mut trial = Trial::new(
            1,
            json!({"laps": 9, "track": {"circuit": {"width": 16, "corners": corners}}}),
        );
        trial.put_on_line(0, [0.0, 0.0], 0.0, 26.0);
        for _ in 0..8 {
            let (line, car) = (&trial.course.line, trial.motion(0));
            let goal = line.place(line.locate(car.at).along + 30.0, 0.0).0;
            let steer = -2.0 * angle_between(car.velocity, goal - car.at);
            trial.hold(Controls::new(steer.max(-1.0), 0.3 + (26.0 - trial.speed(0)) / 8.0), 1);
        }
        trial.crashes().len()
    };
    assert_eq!([25.0, 0.0].map(|bank| crashes(bank) > 0), [false, true]);
}

#[test]
fn a_parked_car_stays_parked_on_any_slope() {
    for (surface, chassis) in
        ["asphalt", "dirt", "ice"].into_iter().flat_map(|it| CHASSIS.map(|chassis| (it, chassis)))
    {
        for (yaw, controls) in [(0.0, COASTING), (90.0, PARKED), (-50.0, COASTING)] {
            let mut trial = Trial::on_a_hillside(surface, 0.6);
            trial.refit(SHOOTER, chassis);
            trial.put(0, [0.0, 0.0], yaw, 0.0);
            trial.hold(controls, 10);
            assert_eq!(
                (trial.motion(0).at, trial.stance(0).tip),
                (Vector::ZERO, 0.0),
                "{chassis} on {surface}"
            );
        }
    }
}

#[test]
fn a_car_that_coasts_up_a_hill_stops_there_and_any_can_start_up_the_steepest_road() {
    for chassis in CHASSIS {
        let mut trial = Trial::on_a_hillside("ice", 0.25);
        trial.refit(SHOOTER, chassis);
        trial.put(0, [0.0, -3.0], 90.0, 4.0);
        trial.hold(COASTING, 3);
        let stopped = trial.motion(0);
        assert!(stopped.velocity == Vector::ZERO && stopped.at.y > -1.0, "{chassis}: {stopped:?}");
        trial.hold(Controls::new(0.0, 1.0), 5);
        assert!(trial.motion(0).at.y > stopped.at.y + 2.0, "{chassis}: {:?}", trial.motion(0));
    }
}

#[test]
fn any_car_can_drive_or_reverse_up_the_back_of_a_ramp_from_rest() {
    for (chassis, (yaw, throttle)) in
        CHASSIS.into_iter().flat_map(|it| [(180.0, 1.0), (0.0, -1.0)].map(|way| (it, way)))
    {
        let mut trial = Trial::with_a_ramp(1, 3.0);
        trial.refit(SHOOTER, chassis);
        trial.put(0, [4.0, 0.0], yaw, 0.0);
        trial.hold(Controls::new(0.0, throttle), 4);
        assert!(trial.motion(0).at.x < 0.0, "{chassis} at {throttle}: {:?}", trial.motion(0));
    }
}

#[test]
fn the_top_of_the_speedway_is_about_as_quick_as_the_bottom() {
    let [low, high] = [None, Some(-8.5)].map(|lane| {
        let mut trial = Trial::new(1, json!({"track": "speedway", "bot_level": "hard"}));
        if let (Some(lane), course) = (lane, &mut trial.course) {
            course.racing_line = RacingLine::in_lane(&course.line, lane);
            let road = course.height_map.as_ref();
            course.corners = crate::speed_limits::SpeedLimits::new(
                &course.line,
                &course.racing_line,
                &course.grounds,
                road,
            );
            course.jumps = None;
        }
        trial.race_to_the_end(1);
        trial.state.cars[0].progress.lap_ended_ms as f32
    });
    assert!((high / low - 1.0).abs() < 0.04, "{low} ms along the bottom, and {high} along the top");
}

#[test]
fn a_car_at_the_edge_of_a_wide_road_keeps_its_height_beside_a_narrow_road_that_is_higher() {
    let corners = json!([
        {"at": [300, 0], "width": 40}, {"at": [380, 60], "height": 6}, {"at": [300, 130], "height": 12},
        {"at": [200, 30], "height": 12}, {"at": [-200, 30], "height": 12},
        {"at": [-300, 130], "height": 12}, {"at": [-380, 60], "height": 6}, {"at": [-300, 0], "width": 40},
    ]);
    let mut trial = Trial::new(1, json!({"track": {"circuit": {"width": 10, "corners": corners}}}));
    trial.put(0, [0.0, 18.0], 0.0, 10.0);
    let shown = trial.preview(&[0], COASTING).frames;
    for frames in [shown, trial.drive(&[COASTING]).frames] {
        assert_eq!(frames.vehicles[0].z, [0; 32]);
    }
}
