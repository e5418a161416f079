//! One car on open ground.

use super::*;

const SURFACES: [&str; 3] = ["asphalt", "dirt", "ice"];

fn rolling(surface: &str, speed: f32) -> Trial {
    let mut trial = Trial::flats(1, surface);
    trial.put(0, [0.0, 0.0], 0.0, speed);
    trial
}

#[test]
fn steer_one_turns_right_and_minus_one_mirrors_it() {
    let after = |steer| {
        let mut trial = rolling("asphalt", 10.0);
        trial.drive(&[Controls::new(steer, 0.2)]);
        trial.motion(0).at
    };
    assert!(after(1.0).y < -2.0);
    assert!(after(1.0).distance(after(-1.0) * Vector::new(1.0, -1.0)) < 0.001);
}

#[test]
fn a_car_keeps_its_last_orders() {
    let mut trial = rolling("asphalt", 0.0);
    trial.drive(&[Controls::new(0.0, 1.0)]);
    for _ in 0..5 {
        trial.drive(&[]);
    }
    assert!((27.0..29.0).contains(&trial.motion(0).forward_speed()), "100 km/h takes about 6 s");
}

#[test]
fn braking_follows_the_grip() {
    for (surface, grip) in SURFACES.into_iter().zip([1.0, 0.6, 0.3]) {
        let mut trial = rolling(surface, 20.0);
        trial.drive(&[Controls::new(0.0, -1.0)]);
        let share = (20.0 - trial.motion(0).forward_speed()) / (grip * 9.81);
        assert!((0.8..1.1).contains(&share), "{surface} brakes with {share} of its grip");
    }
}

#[test]
fn grip_changes_along_one_track() {
    let slowed_by = |along| {
        let mut trial = Trial::new(1, json!({"track": "dirt"}));
        trial.put_on_line(0, [along, 0.0], 0.0, 12.0);
        trial.drive(&[Controls::new(0.0, -1.0)]);
        12.0 - trial.motion(0).velocity.length()
    };
    let (paved, loose) = (slowed_by(10.0), slowed_by(135.0));
    assert!(paved > 1.5 * loose, "{paved} against {loose}");
}

#[test]
fn the_brake_stops_the_car_and_then_reverses_it() {
    let mut trial = rolling("asphalt", 8.0);
    for _ in 0..20 {
        trial.drive(&[Controls::new(0.0, -1.0)]);
    }
    let speed = trial.view(Viewer::Spectator).vehicles[0].speed;
    assert!((-10_000..-8_000).contains(&speed), "{speed}");
}

#[test]
fn a_parked_car_does_not_creep() {
    let parked = [Controls::new(1.0, 0.0), Controls::new(0.5, -1.0).with_handbrake(true)];
    for (surface, controls) in SURFACES.into_iter().flat_map(|each| parked.map(|how| (each, how))) {
        let mut trial = rolling(surface, 0.0);
        trial.put(0, [1500.0, -700.0], 33.0, 0.3);
        (0..5).for_each(|_| drop(trial.drive(&[controls])));
        let resting = trial.view(Viewer::Spectator).vehicles;
        (0..100).for_each(|_| drop(trial.drive(&[controls])));
        assert_eq!(trial.view(Viewer::Spectator).vehicles, resting, "on {surface}");
    }
}

#[test]
fn a_powerslide_can_be_started_held_and_recovered() {
    for surface in ["dirt", "ice"] {
        let mut trial = rolling(surface, 18.0);
        trial.drive(&[Controls::new(1.0, 1.0)]);
        for held in 1..=4 {
            let skid = trial.drive(&[]).frames.vehicles[0].skid;
            let slip = trial.slip_degrees(0);
            assert!((15.0..45.0).contains(&slip), "{slip}° after {held} s on {surface}");
            assert_eq!(skid, u32::MAX);
        }
        (0..6).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 0.1)])));
        assert!(trial.slip_degrees(0).abs() < 3.0, "still sliding on {surface}");
        assert!(trial.motion(0).forward_speed() > 15.0);
    }
}

#[test]
fn the_handbrake_swings_the_tail_out_even_on_asphalt() {
    let slip = |handbrake| {
        let mut trial = rolling("asphalt", 18.0);
        trial.drive(&[Controls::new(1.0, 0.0).with_handbrake(handbrake)]);
        trial.slip_degrees(0)
    };
    assert!(slip(false) < 10.0 && slip(true) > 25.0, "{} and {}", slip(false), slip(true));
}

#[test]
fn gentle_driving_does_not_skid() {
    for surface in SURFACES {
        let played = rolling(surface, 10.0).drive(&[Controls::new(0.1, 0.2)]);
        assert_eq!(played.frames.vehicles[0].skid, 0, "on {surface}");
    }
}
