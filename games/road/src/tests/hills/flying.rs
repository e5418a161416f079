//! Jumps, landings, and the ghost of both.

use turnpike_road_types::{self as road, AdviceKind, Pedal};

use super::*;

/// Coasts off a ramp, and returns the trial at the end of the turn in which it lands.
fn jump(chassis: &str, height: f32, speed: f32) -> Trial {
    let mut trial = Trial::with_a_ramp(1, height);
    trial.refit(SHOOTER, chassis);
    trial.put(0, [-14.0, 0.0], 0.0, speed);
    while landing(&trial).is_none() {
        trial.hold(COASTING, 1);
    }
    trial
}

/// Its strain in percent, and its time in the air.
fn landing(trial: &Trial) -> Option<(u32, u32)> {
    trial.events.iter().find_map(|event| match *event {
        Event::Landed { strain, air_ms: air_ms @ 1.., .. } => Some((strain, air_ms)),
        _ => None,
    })
}

/// The ghost of a faultless driver.
fn ghost(trial: &mut Trial, controls: Controls) -> road::Ghost {
    trial.state.cars[0].crew[0].person.driving = 100;
    trial.preview(&[0], controls).ghosts.remove(0)
}

#[test]
fn a_flight_is_a_parabola() {
    // It leaves a gradient of 13.3% at 1.2 m and 28.9 m/s, so at 3.85 m/s upwards.
    let (_, air_ms) = landing(&jump("sedan", 1.2, 30.0)).unwrap();
    assert!(air_ms.abs_diff(1025) < 50, "{air_ms} ms");
}

#[test]
fn a_car_in_the_air_can_neither_steer_nor_brake() {
    let ends = [COASTING, Controls::new(1.0, 1.0), Controls::new(-1.0, -1.0).with_handbrake(true)]
        .map(|controls| {
            let mut trial = Trial::with_a_ramp(1, 3.0);
            trial.put(0, [-26.0, 0.0], 0.0, 30.0);
            trial.hold(COASTING, 1);
            let advice = ghost(&mut trial, controls).advice.unwrap();
            assert_eq!(
                (&*advice.text, advice.steer, advice.pedal),
                ("The controls do nothing until you land.", None, None)
            );
            let frames = trial.drive(&[controls]).frames;
            assert!(trial.stance(0).lift > 1.0 && trial.view(Viewer::Spectator).vehicles[0].in_air);
            frames
        });
    assert!(ends[0] == ends[1] && ends[0] == ends[2] && ends[0].vehicles[0].skid == 0);
}

#[test]
fn a_landing_costs_by_its_force_and_a_buggy_lands_best() {
    let strain = |chassis, height| landing(&jump(chassis, height, 28.0)).unwrap().0;
    let [sedan, buggy, muscle, pickup, van] = CHASSIS.map(|chassis| strain(chassis, 1.2));
    assert!(buggy < pickup && pickup < sedan && sedan < muscle && muscle < van && sedan < 100);

    let [soft, hard] = [1.0, 2.2].map(|height| jump("sedan", height, 28.0));
    let armour = |trial: &Trial| trial.state.cars[0].rig.armour.bottom;
    assert!(landing(&hard).unwrap().0 > 100 && strain("buggy", 2.0) <= 100);
    assert!(soft.speed(0) > 24.0 && armour(&soft) == 20, "{}", soft.speed(0));
    assert!(hard.speed(0) < 21.0 && armour(&hard) < 20, "{}", hard.speed(0));
}

#[test]
fn a_landing_costs_by_its_angle() {
    let dropped = |change: fn(&mut crate::state::Car)| {
        let mut trial = Trial::on_a_plain("dirt", 1);
        trial.put(0, [0.0, 0.0], 0.0, 20.0);
        let car = &mut trial.state.cars[0];
        (car.stance.z, car.stance.air_s, car.stance.pitch) = (1.5, 0.5, 0.12);
        change(car);
        trial.hold(COASTING, 1);
        landing(&trial).unwrap().0
    };
    let square = dropped(|_| {});
    let askew = [
        dropped(|car| car.stance.pitch = -0.4),
        dropped(|car| car.stance.lean = 0.4),
        dropped(|car| car.motion.heading = Vector::Y),
    ];
    assert!(square < 70 && askew.iter().all(|&strain| strain > 100), "{square} {askew:?}");
}

#[test]
fn the_ghost_shows_the_whole_flight_and_its_landing() {
    let mut trial = Trial::with_a_ramp(1, 1.2);
    trial.put(0, [-20.0, 0.0], 0.0, 28.0);
    let foreseen = ghost(&mut trial, COASTING);
    let shown = trial.preview(&[0], COASTING).frames.vehicles.remove(0);
    let played = trial.drive(&[COASTING]).frames.vehicles.remove(0);
    for (shown, played) in [(&shown.z, &played.z), (&shown.pitch, &played.pitch)] {
        assert!(
            shown.iter().zip(played).all(|(one, other)| one.abs_diff(*other) < 30),
            "{shown:?} {played:?}"
        );
    }
    assert!(foreseen.lift[31] > 1000 && foreseen.lift[0] == 0);
    let next = trial.drive(&[COASTING]);
    let [Event::Landed { tick, strain, .. }] = next.events[..] else { panic!("{:?}", next.events) };
    let (spot, end) = (foreseen.landing.unwrap(), foreseen.flight.last().unwrap());
    assert!(
        spot.strain.abs_diff(strain) <= 3
            && spot.x.abs_diff(next.frames.vehicles[0].x[tick]) < 1000
    );
    assert_eq!((*end, foreseen.advice), ([spot.x, spot.y, 0], None));
}

#[test]
fn the_ghost_warns_of_a_bad_landing_while_the_driver_can_still_brake() {
    let mut trial = Trial::with_a_ramp(1, 1.6);
    trial.put(0, [-28.0, 0.0], 0.0, 28.0);
    let advice = ghost(&mut trial, Controls::new(0.0, 1.0)).advice.unwrap();
    assert_eq!(
        (advice.kind, advice.warning.as_deref()),
        (AdviceKind::HardLanding, Some("HARD LANDING"))
    );
    assert_eq!(advice.pedal, Some(Pedal::Down));
}

#[test]
fn a_driver_is_told_the_speed_for_a_jump_in_time_and_lands_well_at_it() {
    for chassis in CHASSIS {
        let mut trial = Trial::new(1, json!({"track": "ridge", "chassis": chassis}));
        trial.put_on_line(0, [345.0, 0.0], 0.0, 36.0);
        let limit = trial.view(Viewer::Seat(Seat(0))).vehicles[0].too_fast_for.unwrap();
        assert!(
            limit.is_jump && (50_000..70_000).contains(&limit.distance),
            "{chassis}: {limit:?}"
        );
        trial.put_on_line(0, [388.0, 0.0], 0.0, limit.speed as f32 / 1000.0);
        trial.hold(COASTING, 3);
        let (strain, air_ms) = landing(&trial).unwrap();
        assert!(strain <= 100 && air_ms > 800, "{chassis}: {strain}% after {air_ms} ms");
    }
}

#[test]
fn no_flight_clears_a_wall_and_a_checkpoint_counts_from_the_air() {
    let corners = [[200, 0], [200, 60], [-200, 60], [-200, 0]].map(|at| json!({"at": at}));
    let ramps = [
        json!({"along": 20, "size": [16, 16], "angle": 40, "height": 4}),
        json!({"along": 85, "size": [16, 30], "height": 4}),
    ];
    let options = json!({"track": {"circuit": {"width": 30, "corners": corners, "ramps": ramps}}});
    let mut trial = Trial::new(1, options.clone());
    trial.put_on_line(0, [14.0, -5.0], 40.0, 45.0);
    let path = trial.drive(&[COASTING]).frames.vehicles.remove(0);
    assert!(
        path.z[31] > 4000 && trial.crashes().contains(&Obstacle::Wall) && trial.all_on_the_track()
    );

    let mut trial = Trial::new(1, options);
    trial.put_on_line(0, [82.0, 0.0], 0.0, 40.0);
    trial.hold(COASTING, 1);
    assert!(trial.stance(0).lift > 4.0 && trial.state.cars[0].progress.checkpoints_passed == 1);
}
