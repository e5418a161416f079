//! Property tests under random orders.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const CARS: usize = 8;

pub(super) fn controls() -> impl Strategy<Value = Controls> {
    let lever = || prop_oneof![Just(1.0f32), Just(-1.0f32), -1.0f32..=1.0];
    (lever(), prop_oneof![Just(1.0f32), lever()], prop::bool::weighted(0.1)).prop_map(
        |(steer, throttle, handbrake)| Controls::new(steer, throttle).with_handbrake(handbrake),
    )
}

fn turns() -> impl Strategy<Value = Vec<Vec<Controls>>> {
    prop::collection::vec(prop::collection::vec(controls(), CARS), 25)
}

fn options() -> impl Strategy<Value = Value> {
    let modes = CIRCUITS.into_iter().flat_map(|track| [("race", track), ("deathrace", track)]);
    let modes: Vec<_> = modes.chain(ARENAS.map(|track| ("arena", track))).collect();
    let chassis = prop::sample::select(&["sedan", "buggy", "muscle", "pickup", "van"][..]);
    (prop::sample::select(modes), chassis).prop_map(
        |((mode, track), chassis)| json!({"mode": mode, "track": track, "chassis": chassis}),
    )
}

/// Every gun is aimed at the next car.
fn at_war(options: Value) -> Trial {
    let mut trial = Trial::new(CARS, options);
    for (index, car) in trial.state.cars.iter_mut().enumerate() {
        let next = VehicleId(((index + 1) % CARS) as u16);
        car.triggers.iter_mut().for_each(|trigger| trigger.target = Some(next));
    }
    trial
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 36,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn everything_stays_on_the_track_and_frame_32_is_the_view(options in options(), turns in turns()) {
        let mut trial = at_war(options);
        for controls in &turns {
            let frames = trial.drive(controls).frames;
            prop_assert!(trial.all_on_the_track());
            for (path, vehicle) in frames.vehicles.iter().zip(trial.view(Viewer::Spectator).vehicles) {
                prop_assert_eq!([path.x.len(), path.y.len(), path.yaw.len()], [32; 3]);
                prop_assert_eq!([path.x[31], path.y[31], path.yaw[31]], [vehicle.x, vehicle.y, vehicle.yaw]);
                let last = [&path.z, &path.pitch, &path.roll].map(|channel| channel.get(31).copied());
                prop_assert_eq!(last, [vehicle.z, vehicle.pitch, vehicle.roll]);
                prop_assert_eq!(vehicle.z.is_some(), trial.course.scene.terrain.is_some());
                prop_assert!(path.yaw.iter().all(|yaw| yaw.abs() <= 3141));
            }
        }
    }

    #[test]
    fn a_restart_after_every_turn_changes_nothing(options in options(), turns in turns()) {
        let (mut steady, mut restarted) = (at_war(options.clone()), at_war(options));
        for controls in &turns {
            restarted.course = Json::of(&restarted.course).read().unwrap();
            restarted.state = Json::of(&restarted.state).read().unwrap();
            prop_assert_eq!(steady.drive(controls).frames, restarted.drive(controls).frames);
            prop_assert_eq!(&steady.state, &restarted.state);
        }
    }

    #[test]
    fn the_order_of_arrival_changes_nothing(options in options(), turns in turns()) {
        let (mut forward, mut backward) = (at_war(options.clone()), at_war(options));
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
