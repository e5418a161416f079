//! What holds whatever the orders.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const CARS: usize = 8;

fn controls() -> impl Strategy<Value = Controls> {
    let lever = || prop_oneof![Just(1.0f32), Just(-1.0f32), -1.0f32..=1.0];
    (lever(), prop_oneof![Just(1.0f32), lever()], prop::bool::weighted(0.1)).prop_map(
        |(steer, throttle, handbrake)| Controls::new(steer, throttle).with_handbrake(handbrake),
    )
}

fn turns() -> impl Strategy<Value = Vec<Vec<Controls>>> {
    prop::collection::vec(prop::collection::vec(controls(), CARS), 25)
}

fn circuit() -> impl Strategy<Value = Value> {
    prop::sample::select(&CIRCUITS[..]).prop_map(|track| json!({"track": track}))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn everything_stays_on_the_track_and_frame_32_is_the_view(options in circuit(), turns in turns()) {
        let mut trial = Trial::new(CARS, options);
        for controls in &turns {
            let frames = trial.drive(controls).frames;
            prop_assert!(trial.all_on_the_track());
            for (path, vehicle) in frames.vehicles.iter().zip(trial.view(Viewer::Spectator).vehicles) {
                prop_assert_eq!([path.x.len(), path.y.len(), path.yaw.len()], [32; 3]);
                prop_assert_eq!([path.x[31], path.y[31], path.yaw[31]], [vehicle.x, vehicle.y, vehicle.yaw]);
                prop_assert!(path.yaw.iter().all(|yaw| yaw.abs() <= 3141));
            }
        }
    }

    #[test]
    fn a_restart_after_every_turn_changes_nothing(options in circuit(), turns in turns()) {
        let (mut steady, mut restarted) = (Trial::new(CARS, options.clone()), Trial::new(CARS, options));
        for controls in &turns {
            restarted.course = Json::of(&restarted.course).read().unwrap();
            restarted.state = Json::of(&restarted.state).read().unwrap();
            prop_assert_eq!(steady.drive(controls).frames, restarted.drive(controls).frames);
            prop_assert_eq!(&steady.state, &restarted.state);
        }
    }

    #[test]
    fn the_order_of_arrival_changes_nothing(options in circuit(), turns in turns()) {
        let (mut forward, mut backward) = (Trial::new(CARS, options.clone()), Trial::new(CARS, options));
        for controls in &turns {
            let mut moves = moves(controls);
            forward.resolve(&moves);
            moves.reverse();
            backward.resolve(&moves);
        }
        prop_assert_eq!(forward.state, backward.state);
        prop_assert_eq!(forward.events, backward.events);
    }
}
