//! Tests the advice with a driver who does exactly what it says.

use turnpike_road_types::{self as road, AdviceKind, Pedal, Side};

use super::*;
use crate::catalogue::Chassis;

const PRESSES_MAX: usize = 40;
const ROOKIE: u8 = 37;
const VETERAN: u8 = 95;

fn ghost(trial: &Trial, controls: Controls) -> road::Ghost {
    trial.preview(&[0], controls).ghosts.remove(0)
}

/// Presses the keys that the advice names, until it names none or leads back to where it has been.
fn follow(trial: &Trial) -> Controls {
    let mut tried = vec![trial.state.cars[0].controls];
    while tried.len() < PRESSES_MAX {
        let last = tried[tried.len() - 1];
        let Some(advice) = ghost(trial, last).advice else { break };
        let press = |value: f32, by: f32| ((value + by).clamp(-1.0, 1.0) * 100.0).round() / 100.0;
        let next = Controls::new(
            press(
                last.steer,
                advice.steer.map_or(0.0, |side| if side == Side::Left { -0.1 } else { 0.1 }),
            ),
            press(
                last.throttle,
                advice.pedal.map_or(0.0, |way| if way == Pedal::Up { 0.25 } else { -0.25 }),
            ),
        );
        if tried.contains(&next) {
            break;
        }
        tried.push(next);
    }
    tried[tried.len() - 1]
}

fn race_by_advice(trial: &mut Trial) {
    while trial.state.cars[0].is_driving()
        && standings::outcome(&trial.course, &trial.state).is_none()
    {
        trial.play_against_bots(VehicleOrders::new(VehicleId(0), follow(trial)));
    }
}

#[test]
fn a_rookie_who_only_follows_the_advice_finishes_and_beats_easy_bots_more_often_than_not() {
    let seeds: Vec<u32> = (0..sized(6, 100)).collect();
    println!(
        "\n| Track | A rookie beats three easy bots | Three medium ones | A rookie's race, alone | A veteran's |\n|{}",
        "---|".repeat(5)
    );
    for track in CIRCUITS {
        let races = |bots: usize, level: &str, driving: u8| {
            in_parallel(&seeds, |_, seed| {
                let options = json!({"track": track, "bot_level": level});
                let mut trial = Trial::seeded(1 + bots, &options, &seed.to_string());
                trial.state.cars[0].crew[0].person.driving = driving;
                race_by_advice(&mut trial);
                trial.view(Viewer::Spectator).vehicles.remove(0)
            })
        };
        let [easy, medium] = ["easy", "medium"].map(|level| {
            100 * races(3, level, ROOKIE).iter().filter(|car| car.place == 1).count() / seeds.len()
        });
        let [rookie, veteran] = [ROOKIE, VETERAN].map(|driving| {
            let times = races(0, "easy", driving)
                .into_iter()
                .map(|car| car.finish_ms.expect("it finishes"));
            times.sum::<u32>() as f32 / seeds.len() as f32 / 1000.0
        });
        println!("| `{track}` | {easy}% | {medium}% | {rookie:.1} s | {veteran:.1} s |");
        assert!(easy > 50 && medium <= 25 && veteran < rookie, "on {track}");
    }
}

#[test]
fn the_advice_gets_every_chassis_round_every_circuit() {
    for (track, chassis) in CIRCUITS
        .into_iter()
        .flat_map(|track| Chassis::lent().into_iter().map(move |it| (track, &it.name)))
    {
        let mut trial = Trial::new(1, json!({"track": track, "chassis": chassis, "max_turns": 70}));
        race_by_advice(&mut trial);
        assert!(!trial.state.cars[0].is_driving(), "a {chassis} on {track}");
    }
}

#[test]
fn the_advice_gets_a_car_out_of_a_wall_and_turns_it_round() {
    let places = [
        (1.0, 90.0),
        (-1.0, -90.0),
        (1.0, 140.0),
        (-1.0, -40.0),
        (0.0, 180.0),
        (1.0, 180.0),
        (-1.0, 90.0),
    ];
    for (track, (side, turned)) in
        CIRCUITS.into_iter().flat_map(|track| places.map(|it| (track, it)))
    {
        for (eighth, speed) in (0..8u8).zip([0.0, 8.0].into_iter().cycle()) {
            let mut trial = Trial::new(1, json!({"track": track}));
            let along = trial.course.line.length() * f32::from(eighth) / 8.0;
            trial.put_on_line(0, [along, side * (trial.course.width / 2.0 - 2.4)], turned, speed);
            let gained = trial.headway(20, |trial| drop(trial.drive(&[follow(trial)])));
            assert!(
                gained > 30.0,
                "{gained} m from {along} m on {track}, turned {turned}° at {speed} m/s"
            );
        }
    }
}

#[test]
fn the_advice_names_the_trouble_and_the_remedy() {
    let advice_at = |[along, across]: [f32; 2], turned, speed, controls| {
        let mut trial = Trial::new(1, json!({}));
        trial.state.cars[0].crew[0].person.driving = 100;
        trial.put_on_line(0, [along, across], turned, speed);
        let advice = ghost(&trial, controls).advice?;
        Some(format!("{}: {}", advice.warning.as_deref().unwrap_or("tip"), advice.text))
    };
    let (gas, coast) = (Controls::new(0.0, 1.0), Controls::default());
    let all = [
        advice_at([-40.0, -4.9], 0.0, 15.0, gas),
        advice_at([-40.0, -4.9], 0.0, 15.0, coast),
        advice_at([-40.0, 5.0], 0.0, 15.0, gas),
        advice_at([-40.0, 0.0], 180.0, 12.0, gas),
        advice_at([-40.0, 6.7], 90.0, 0.0, gas),
        advice_at([-40.0, -6.0], -10.0, 20.0, coast),
        advice_at([30.0, -3.0], 5.0, 28.0, gas),
        advice_at([-40.0, -7.95], -2.0, 3.0, gas),
        advice_at([-40.0, 0.0], 0.0, 0.0, gas.with_handbrake(true)),
    ];
    let expected = [
        None,
        Some("tip: There is speed to spare: add gas."),
        Some("tip: To follow the arrows, steer right."),
        Some("WRONG WAY: To turn round, steer right and ease off."),
        Some("STUCK: Hold the brake to reverse, with the wheel full left."),
        Some("WALL: Steer left and brake."),
        Some("TOO FAST: Steer left and ease off, for 57 km/h in 65 m."),
        Some("WALL: Steer left and ease off."),
        Some("tip: Let the handbrake off to move."),
    ];
    assert_eq!(all.each_ref().map(Option::as_deref), expected);
}

#[test]
fn reversing_is_no_slide_and_a_dead_engine_is_not_to_be_restarted() {
    let mut trial = Trial::new(2, json!({"mode": "arena"}));
    trial.put(0, [-68.0, 0.0], 0.0, -8.0);
    let backing = ghost(&trial, Controls::default());
    assert_eq!(backing.advice.unwrap().kind, AdviceKind::Wall);
    trial.put(0, [-50.0, 0.0], 0.0, -8.0);
    assert_eq!(ghost(&trial, Controls::new(0.0, -1.0)).slide, 0);

    trial.put(0, [-50.0, 0.0], 0.0, 0.0);
    trial.state.cars[0].motion.stalled_s = 2.0;
    assert_eq!(ghost(&trial, Controls::default()).advice.unwrap().kind, AdviceKind::Stalled);
    trial.state.cars[0].rig.engine = 0;
    assert_eq!(ghost(&trial, Controls::default()).advice, None);
}

#[test]
fn in_an_arena_the_warning_of_a_wall_comes_in_time() {
    for (track, yaw) in
        ARENAS.into_iter().flat_map(|track| [-30.0, 0.0, 20.0].map(|yaw| (track, yaw)))
    {
        let mut trial = Trial::new(2, json!({"mode": "arena", "track": track}));
        trial.state.cars[0].crew[0].person.driving = 100;
        trial.put(1, [-60.0, 60.0], 0.0, 0.0);
        trial.put(0, [0.0, -55.0], yaw, 18.0);
        for _ in 0..6 {
            trial.state.cars[0].controls = Controls::new(0.0, 1.0);
            trial.drive(&[follow(&trial)]);
        }
        assert!(
            trial.events.iter().all(|it| !matches!(it, Event::Stalled { .. })),
            "at {yaw}° in {track}"
        );
    }
}

#[test]
fn a_car_that_has_left_the_arena_is_told_so_and_led_back() {
    let mut trial = Trial::seeded(2, &json!({"mode": "arena", "track": "flats"}), "0");
    trial.put(0, [200.0, 0.0], 10.0, 15.0);
    let advice = ghost(&trial, Controls::default()).advice.unwrap();
    assert_eq!(advice.text, "Leaving the arena can cost you the win: steer left.");
    for _ in 0..20 {
        if trial.motion(0).at.length() < trial.course.arena_radius {
            return;
        }
        trial.play_against_bots(VehicleOrders::new(VehicleId(0), follow(&trial)));
    }
    panic!("it is still {} m out", trial.motion(0).at.length());
}

#[test]
fn a_car_with_its_nose_in_cover_is_told_to_reverse() {
    let mut trial = Trial::new(2, json!({"mode": "arena"}));
    trial.put(0, [72.6, 0.0], 0.0, 0.0);
    let advice = ghost(&trial, Controls::new(0.0, 1.0)).advice.unwrap();
    assert_eq!((advice.kind, advice.pedal), (AdviceKind::Stuck, Some(Pedal::Down)));
    assert_eq!(ghost(&trial, Controls::new(0.0, -1.0)).advice, None);
}

/// How far a driver gets who steers for the centre line, whatever the screen says of the wheel.
fn chasing_the_line(track: &str, [gain, sight_s]: [f32; 2], brakes_when_told: bool) -> f32 {
    Trial::new(1, json!({"track": track, "laps": 5})).headway(45, |trial| {
        let (line, car) = (&trial.course.line, trial.motion(0));
        let goal =
            line.place(line.locate(car.at).along + 12.0 + sight_s * car.velocity.length(), 0.0).0;
        let steer = (-gain * angle_between(car.heading, goal - car.at)).clamp(-1.0, 1.0);
        let is_allowed =
            |order: &Controls| !brakes_when_told || ghost(trial, *order).too_fast_for.is_none();
        let mut orders =
            [1.0, 0.5, 0.0, -0.5].map(|throttle| Controls::new(steer, throttle)).into_iter();
        let order = orders.find(is_allowed).unwrap_or(Controls::new(steer, -1.0));
        trial.drive(&[order]);
    })
}

#[test]
fn braking_when_told_too_fast_beats_never_lifting() {
    let styles =
        [1.2, 1.6, 2.2].map(|gain| [0.8, 1.15, 1.5].map(|sight_s| [gain, sight_s])).concat();
    for track in CIRCUITS {
        let [heeding, ignoring]: [f32; 2] = [true, false]
            .map(|brakes| styles.iter().map(|&style| chasing_the_line(track, style, brakes)).sum());
        assert!(heeding > 1.05 * ignoring, "{heeding} m against {ignoring} m on {track}");
    }
}
