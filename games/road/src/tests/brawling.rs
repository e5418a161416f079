//! How a hard bot fights. It has the second seat.

use turnpike_road_types::Face;

use super::{range::PARKED, *};
use crate::{catalogue::Chassis, outline::Outline};

const BOT: VehicleId = VehicleId(1);

fn duel(track: &str, chassis: &str, seed: u32) -> Trial {
    let options = json!({"mode": "arena", "track": track, "chassis": chassis, "bot_level": "hard"});
    Trial::seeded(2, &options, &seed.to_string())
}

/// Plays a turn in which the player aims every gun at the bot.
fn fight(trial: &mut Trial, controls: Controls) {
    let guns = trial.state.cars[0].rig.guns.iter().map(|gun| (gun.id, Some(BOT)));
    trial.play_against_bots(VehicleOrders::new(VehicleId(0), controls).with_guns(guns));
}

/// Plays `turns` against a parked player, undoing all damage, and counts those that end with `holds`.
fn count(
    trial: &mut Trial,
    turns: u32,
    mut before: impl FnMut(&mut Trial),
    holds: impl Fn(&Trial) -> bool,
) -> usize {
    let whole = trial.state.cars.clone();
    let turn = |_: &u32| {
        for (car, whole) in trial.state.cars.iter_mut().zip(&whole) {
            (car.rig, car.crew, car.burning) = (whole.rig.clone(), whole.crew.clone(), 0);
        }
        before(trial);
        fight(trial, PARKED);
        holds(trial)
    };
    (0..turns).filter(turn).count()
}

fn face_towards(trial: &Trial, car: usize, other: usize) -> Face {
    Outline::of(&trial.motion(car), Vector::ONE).face_towards(trial.motion(other).at)
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn a_parked_or_circling_car_loses_in_every_chassis() {
    let seeds: Vec<u32> = (0..sized(4, 100)).collect();
    println!("\n| Wins against a hard bot | Parked | Circling |\n|---|---|---|");
    for chassis in Chassis::of_bots() {
        let [parked, circling] = [PARKED, Controls::new(-0.8, 0.5)].map(|controls| {
            let wins = in_parallel(&seeds, |nth, &seed| {
                let mut trial = duel(ARENAS[nth % 2], &chassis.name, seed);
                loop {
                    if let Some(outcome) = standings::outcome(&trial.course, &trial.state) {
                        return outcome.standings.iter().any(|it| it.seat == Seat(0) && it.won);
                    }
                    fight(&mut trial, controls);
                }
            });
            100 * wins.into_iter().filter(|&won| won).count() / seeds.len()
        });
        println!("| `{}` | {parked}% | {circling}% |", chassis.name);
        assert!(parked.max(circling) <= sized(25, 15), "a {}", chassis.name);
    }
}

#[test]
fn a_bot_flanks_a_car_whose_guns_are_in_front() {
    for seed in 0..3 {
        let mut trial = duel("flats", "muscle", seed);
        trial.put(0, [0.0, 0.0], 0.0, 0.0);
        trial.put(1, [50.0, 0.0], 180.0, 12.0);
        let in_front =
            count(&mut trial, 24, |_| {}, |trial| face_towards(trial, 0, 1) == Face::Front);
        assert!(
            in_front <= 4 && trial.state[BOT].points > 2 * trial.state.cars[0].points,
            "{in_front} turns in front"
        );
    }
}

#[test]
fn a_bot_turns_a_stripped_side_away() {
    let shown = |stripped: Face| -> usize {
        let turns = (0..3).map(|seed| {
            let mut trial = duel("flats", "buggy", seed);
            let strip = |trial: &mut Trial| trial.state[BOT].rig.armour[stripped] = 0;
            count(&mut trial, 25, strip, |trial| face_towards(trial, 1, 0) == Face::Left)
        });
        turns.sum()
    };
    let [when_stripped, when_whole] = [Face::Left, Face::Right].map(shown);
    assert!(
        3 * when_stripped < when_whole,
        "its left showed in {when_stripped} turns, against {when_whole}"
    );
}

#[test]
fn a_bot_takes_cover_while_its_guns_reload() {
    let hidden = |reload: u8| -> usize {
        let turns = (0..4).map(|seed| {
            let mut trial = duel("quarry", "pickup", seed);
            trial.put(0, [0.0, 0.0], 0.0, 0.0);
            trial.state.props.clear();
            let unload = |trial: &mut Trial| {
                trial.state[BOT].triggers.iter_mut().for_each(|it| it.reload = reload)
            };
            count(&mut trial, 25, unload, |trial| {
                trial.course.walls.met_between(trial.motion(0).at, trial.motion(1).at).is_some()
            })
        });
        turns.sum()
    };
    let [reloading, loaded] = [5, 0].map(hidden);
    assert!(2 * reloading > 3 * loaded, "it hid in {reloading} turns, against {loaded}");
}

/// The bot's positions, and its distances from a player who holds the controls and whom nothing harms.
fn shadowing(chassis: &str, controls: Controls) -> Vec<(Vector, f32)> {
    let mut trial = duel("flats", chassis, 0);
    let whole = trial.state.cars.clone();
    let turn = |_| {
        for (car, whole) in trial.state.cars.iter_mut().zip(&whole) {
            (car.rig, car.crew, car.burning) = (whole.rig.clone(), whole.crew.clone(), 0);
        }
        fight(&mut trial, controls);
        (trial.motion(1).at, trial.motion(1).at.distance(trial.motion(0).at))
    };
    (0..40).map(turn).collect()
}

#[test]
fn a_bot_cuts_across_the_circle_of_a_car_that_it_cannot_catch() {
    let turns = shadowing("buggy", Controls::new(-0.5, 0.7));
    let nearest = turns[14..32].iter().map(|(_, distance)| *distance).fold(f32::MAX, f32::min);
    assert!(nearest < 30.0, "it came no nearer than {nearest} m");
}

#[test]
fn a_bot_does_not_follow_a_car_out_of_the_arena() {
    let turns = shadowing("muscle", Controls::new(0.0, 1.0));
    let furthest = turns.iter().map(|(at, _)| at.length()).fold(0.0, f32::max);
    assert!(furthest < duel("flats", "muscle", 0).course.arena_radius, "it went {furthest} m out");
}

#[test]
fn a_bot_finds_a_car_that_hides_across_crossed_walls() {
    let wall = |angle| json!({"at": [0, 0], "size": [100, 4], "angle": angle});
    let track = json!({"field": {"size": 200, "cover": [wall(0), wall(90)]}});
    let options = json!({"mode": "arena", "track": track, "chassis": "sedan", "bot_level": "hard"});
    let mut trial = Trial::seeded(2, &options, "0");
    trial.put(0, [40.0, -40.0], 0.0, 0.0);
    trial.put(1, [-15.0, 15.0], -45.0, 0.0);
    for _ in 0..30 {
        fight(&mut trial, PARKED);
        if trial.state[BOT].points > 0 {
            return;
        }
    }
    panic!("it is at {}, and has landed no blow", trial.motion(1).at);
}
