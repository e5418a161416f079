//! Property tests on the roughest ground that a track file allows.

use proptest::{prelude::*, test_runner::RngSeed};
use turnpike_road_types::height_map::HeightMap;

use super::{super::properties::controls, *};
use crate::{
    car::GRAVITY, ghost::Ghost, handling::Handling, outline::Outline, state::Car, units::TICK_S,
};

const CARS: usize = 6;

/// A small field or circuit, crowded with steep hills and ramps that face any way.
fn rough_track() -> impl Strategy<Value = Value> {
    let landform = || (0.0f32..1.0, -1.0f32..1.0, 8.0f32..30.0, -180.0f32..180.0, 0.3f32..1.0);
    let landforms = || prop::collection::vec(landform(), 0..6);
    let surface = prop::sample::select(&["asphalt", "dirt", "ice"][..]);
    let track = (any::<bool>(), landforms(), landforms(), any::<u32>(), surface);
    let track = track.prop_map(|(is_a_field, hills, ramps, seed, surface)| {
        let placed = |&(along, across, size, angle, share): &(f32, f32, f32, f32, f32)| {
            let mut shape = json!({"size": [size, size], "angle": angle, "height": (share * size / 4.0).min(5.0)});
            match is_a_field {
                true => shape["at"] = json!([90.0 * along - 45.0, 45.0 * across]),
                false => (shape["along"], shape["across"]) = (json!(300.0 * along), json!(10.0 * across)),
            }
            shape
        };
        let [hills, ramps] = [hills, ramps].map(|each| Value::from_iter(each.iter().map(placed)));
        let corner = |(at, height): ([i32; 2], u32)| json!({"at": at, "height": height, "bank": seed % 20, "outer_bank": seed % 33});
        let corners = [([70, 0], 0), ([70, 70], seed % 5), ([-70, 70], 6), ([-70, 0], 1)].map(corner);
        let cover = [json!({"at": [0, 0], "size": [20, 4], "low": true})];
        let random = json!({"height": 3.2, "spacing": 20, "seed": seed});
        match is_a_field {
            true => json!({"surface": surface, "field": {"size": 100, "hills": hills, "ramps": ramps, "cover": cover, "random_hills": random}}),
            false => json!({"surface": surface, "circuit": {"width": 20, "corners": corners, "hills": hills, "ramps": ramps}}),
        }
    });
    track.prop_filter("too steep", |track| {
        super::super::tracks::set_up("practice", track, CARS).is_ok()
    })
}

/// Every car has another chassis, and is launched in its own direction.
fn launched(track: &Value, speed: f32) -> Trial {
    let mut trial = Trial::new(CARS, json!({"mode": "practice", "track": track}));
    for (index, chassis) in CHASSIS.into_iter().cycle().take(CARS).enumerate() {
        trial.refit(VehicleId(index as u16), chassis);
        let Motion { at, heading, .. } = trial.motion(index);
        trial.put(index, at, heading.to_angle().to_degrees() + 7.0 * index as f32, speed);
    }
    trial
}

/// In joules for each kilogram.
fn energy(motion: &Motion, stance: &Stance, handling: &Handling) -> f32 {
    let spin = handling.inertia() / handling.mass * motion.spin * motion.spin;
    (motion.velocity.length_squared() + stance.climb * stance.climb + spin) / 2.0
        + GRAVITY * stance.z
}

fn joules(car: &Car) -> f32 {
    car.chassis().mass * energy(&car.motion, &car.stance, &Handling::of(&car.rig))
}

fn has_overlap(trial: &Trial) -> bool {
    let outlines = Vec::from_iter(trial.state.cars.iter().map(Car::outline));
    let overlaps =
        |(index, one): (usize, &Outline)| outlines[..index].iter().any(|other| one.overlaps(other));
    outlines.iter().enumerate().any(overlaps)
}

fn ground(trial: &Trial) -> &HeightMap {
    trial.course.height_map.as_ref().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: sized(48, 3000),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn no_car_is_under_the_ground_or_outside_the_walls_and_every_number_is_finite(
        track in rough_track(),
        speed in 0.0f32..60.0,
        turns in prop::collection::vec(prop::collection::vec(controls(), CARS), 12),
    ) {
        let mut trial = launched(&track, speed);
        for car in 0..CARS as u16 {
            trial.arm(VehicleId(car), [Some("rocket"), None, Some("mine_dropper")], VehicleId((car + 1) % CARS as u16));
        }
        for controls in &turns {
            trial.preview(&[0], controls[0]);
            for path in trial.drive(controls).frames.vehicles {
                for ((&x, &y), &z) in path.x.iter().zip(&path.y).zip(&path.z) {
                    let lift = z as f32 / 1000.0 - ground(&trial).at(crate::units::vector([x, y])).z;
                    prop_assert!(lift > -0.005, "{lift}");
                }
            }
            prop_assert!(trial.all_on_the_track());
            // A number that is not finite is stored as null, which cannot be read back.
            prop_assert_eq!(&Json::of(&trial.state).read::<State>().unwrap(), &trial.state);
        }
    }

    #[test]
    fn cars_that_give_no_gas_never_gain_energy(
        track in rough_track(),
        speed in 0.0f32..60.0,
        steers in prop::collection::vec(-1.0f32..1.0, CARS),
    ) {
        let mut trial = launched(&track, speed);
        let controls = Vec::from_iter(steers.into_iter().map(|steer| Controls::new(steer, 0.0)));
        let total = |trial: &Trial| trial.state.cars.iter().map(joules).sum::<f32>();
        for _ in 0..12 {
            let before = total(&trial);
            let was_overlapping = has_overlap(&trial);
            trial.drive(&controls);
            // These would lift a van by 30 cm and by 1.5 cm. A car that has come down on another is pushed
            // clear of it, which can be uphill.
            let slack = if was_overlapping || has_overlap(&trial) { 8000.0 } else { 400.0 };
            prop_assert!(total(&trial) < before + slack, "from {before} J to {}", total(&trial));
        }
    }

    #[test]
    fn no_tick_gives_a_coasting_car_energy(track in rough_track(), speed in 0.0f32..60.0, steer in -1.0f32..1.0) {
        let trial = launched(&track, speed);
        for car in &trial.state.cars {
            let handling = Handling::of(&car.rig);
            let mut ghost = Ghost::new(&trial.course, &[], &handling, (car.motion, car.stance));
            let mut has_touched = false;
            for _ in 0..200 {
                let before = energy(&ghost.motion, &ghost.stance, &handling);
                // A wall moves a ghost out of itself, and the ghost's height follows in the next tick.
                let touches = ghost.step(Controls::new(steer, 0.0), TICK_S).impact.is_some();
                if !std::mem::replace(&mut has_touched, touches) && !touches {
                    let after = energy(&ghost.motion, &ghost.stance, &handling);
                    // The tick in which it runs out of speed on a slope can end a centimetre or so too high.
                    let slack = if ghost.motion.velocity == Vector::ZERO { 0.15 } else { 0.002 };
                    prop_assert!(after < before + slack, "from {before} J/kg to {after}");
                }
            }
        }
    }
}
