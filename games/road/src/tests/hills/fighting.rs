//! Ridges, mines and low cover.

use turnpike_road_types::{HazardKind, Hold, Pedal};

use super::*;
use crate::state::Hazard;

/// The cars face each other across a ridge, or a valley if `height` is negative.
fn across(height: f32, seats: usize) -> Trial {
    let mut trial = Trial::on(
        "dirt",
        seats,
        json!({"hills": [{"at": [0, 0], "size": [30, 200], "height": height}]}),
    );
    trial.put(0, [-25.0, 0.0], 0.0, 0.0);
    trial.put(1, [25.0, 0.0], 180.0, 0.0);
    trial.arm(SHOOTER, [Some("machine_gun"), None, None], TARGET);
    trial
}

fn fires(trial: &mut Trial) -> bool {
    !pluck(&trial.wait(1), "shot", "gun").is_empty()
}

#[test]
fn a_ridge_blocks_fire_and_the_preview_says_so() {
    let mut trial = across(2.0, 2);
    assert_eq!(trial.prospects()[0].held, Some(Hold::Ridge));
    assert!(!fires(&mut trial));
    trial.put(0, [-2.0, 0.0], 0.0, 0.0);
    assert!(trial.prospects()[0].held.is_none() && fires(&mut trial), "from its top");
    assert!(fires(&mut across(0.9, 2)), "over a low one");
}

#[test]
fn shots_pass_over_a_car_in_a_valley() {
    for (depth, is_clear) in [(-0.1, false), (-3.0, true)] {
        let mut trial = across(depth, 3);
        trial.put(2, [0.0, 0.0], 90.0, 0.0);
        assert_eq!((trial.prospects()[0].held.is_none(), fires(&mut trial)), (is_clear, is_clear));
    }
}

#[test]
fn a_rocket_bursts_on_the_ridge_that_its_target_has_gone_behind() {
    let mut trial = across(4.0, 2);
    trial.launch_a_rocket_from(-22.0);
    let events = trial.wait(1);
    let x = pluck(&events, "explosion", "x")[0].as_i64().unwrap();
    assert!(
        (-11_000..-7000).contains(&x) && pluck(&events, "damaged", "vehicle").is_empty(),
        "{events:?}"
    );
}

#[test]
fn a_car_in_the_air_clears_mines_and_other_cars() {
    for (y, is_hurt) in [(0.0, false), (20.0, true)] {
        let mut trial = Trial::with_a_ramp(2, 1.6);
        trial.refit(SHOOTER, "buggy");
        trial.put(0, [-16.0, y], 0.0, 25.0);
        trial.put(1, [11.0, y], 90.0, 0.0);
        let at = Vector::new(4.0, y);
        trial.state.turns_played = 1;
        let mine = Hazard {
            id: 1,
            kind: HazardKind::Mine,
            at,
            weapon: "mine_dropper".into(),
            by: TARGET,
            dropped_at: 0,
        };
        trial.state.hazards.push(mine);
        trial.hold(COASTING, 3);
        assert_eq!([trial.state.hazards.is_empty(), !trial.crashes().is_empty()], [is_hurt; 2]);
    }
}

fn behind_a_block(low: bool, length: f32) -> Trial {
    let cover = json!({"at": [6.0 + length / 2.0, 0], "size": [length, 80], "low": low});
    Trial::on(
        "dirt",
        2,
        json!({"ramps": [{"at": [-12, 0], "size": [12, 10], "height": 1.4}], "cover": [cover]}),
    )
}

#[test]
fn a_car_in_the_air_clears_low_cover_and_no_other_as_its_ghost_shows() {
    for (low, y, passes) in [(true, 0.0, true), (true, 20.0, false), (false, 0.0, false)] {
        let mut trial = behind_a_block(low, 3.0);
        trial.put(0, [-13.0, y], 0.0, 24.0);
        assert_eq!(trial.preview(&[0], COASTING).ghosts[0].hits_wall, !passes);
        trial.hold(COASTING, 2);
        assert_eq!([trial.motion(0).at.x > 9.0, trial.crashes().is_empty()], [passes; 2]);
    }
}

#[test]
fn a_car_that_lands_on_low_cover_drives_along_it_and_off_it() {
    let mut trial = behind_a_block(true, 40.0);
    trial.put(0, [-13.0, 0.0], 0.0, 20.0);
    trial.hold(COASTING, 2);
    assert!(trial.stance(0).z == 0.8 && !trial.stance(0).is_in_the_air(), "{:?}", trial.stance(0));
    trial.hold(COASTING, 3);
    assert!(trial.stance(0).z == 0.0 && trial.motion(0).at.x > 50.0 && trial.crashes().is_empty());
}

#[test]
fn shots_pass_over_low_cover() {
    for low in [true, false] {
        let mut trial = behind_a_block(low, 3.0);
        trial.put(0, [-10.0, 20.0], 0.0, 0.0);
        trial.put(1, [25.0, 20.0], 0.0, 0.0);
        trial.arm(SHOOTER, [Some("machine_gun"), None, None], TARGET);
        assert_eq!(fires(&mut trial), low);
    }
}

#[test]
fn the_advice_on_a_ramp_before_low_cover_is_to_jump_it() {
    let pedal = |y: f32, speed: f32| {
        let mut trial = behind_a_block(true, 3.0);
        trial.put(0, [-3.0 - speed, y], 0.0, speed);
        trial
            .preview(&[0], Controls::new(0.0, 0.25))
            .ghosts
            .remove(0)
            .advice
            .and_then(|advice| advice.pedal)
    };
    assert_eq!(
        [pedal(0.0, 8.0), pedal(0.0, 16.0), pedal(20.0, 16.0)],
        [Some(Pedal::Up), None, Some(Pedal::Down)]
    );
}
