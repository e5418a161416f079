//! When guns fire, and how often they hit.

use turnpike_road_types::{Cause, Face, GunId, Hold, VehicleStatus};

use super::{range::*, *};
use crate::{catalogue::Weapon, orders};

const MG: Option<&str> = Some("machine_gun");
const RIFLE: Option<&str> = Some("rifle");

fn armed(weapons: [Option<&str>; 3], distance: f32, seed: u32) -> Trial {
    let mut trial = Trial::range(3, distance, seed);
    trial.arm(SHOOTER, weapons, TARGET);
    trial
}

fn aim(gun: u8, target: Option<VehicleId>) -> Orders {
    [VehicleOrders::new(SHOOTER, PARKED).with_guns([(GunId(gun), target)])].into_iter().collect()
}

#[test]
fn a_gun_keeps_firing_until_it_is_told_to_stop_or_runs_dry() {
    let mut trial = Trial::range(2, 30.0, 0);
    let give =
        |trial: &mut Trial, orders| trial.resolve(&[Move::new(Seat(0), Action::Orders(orders))]);
    assert_eq!(trial.wait(1), [] as [Value; 0]);
    give(&mut trial, aim(0, Some(TARGET)));
    trial.drive(&[PARKED]);
    assert_eq!(pluck(&trial.wait(2), "shot", "gun"), [0, 0]);
    assert_eq!(trial.state[SHOOTER].triggers[0].ammo, Weapon::named("machine_gun").ammo - 4);
    give(&mut trial, aim(0, None));
    assert_eq!(trial.wait(2), [] as [Value; 0]);

    trial.state[SHOOTER].triggers[0].ammo = 2;
    give(&mut trial, aim(0, Some(TARGET)));
    assert_eq!(pluck(&trial.wait(3), "shot", "gun"), [0]);
    assert_eq!(trial.prospects()[0].held, Some(Hold::Empty));
}

#[test]
fn each_gun_has_its_own_target_and_reload_time() {
    let mut trial = armed([MG, RIFLE, None], 60.0, 0);
    trial.put(2, [0.0, 60.0], 0.0, 0.0);
    trial.state[SHOOTER].triggers[1].target = Some(VehicleId(2));
    for turn in 0..6 {
        let mut targets = pluck(&trial.wait(1), "shot", "target");
        targets.sort_by_key(Value::as_u64);
        assert_eq!(targets, &[1, 2][..2 - turn % 2]);
    }
}

#[test]
fn each_of_the_crew_fires_one_gun_and_the_faster_fires_first() {
    for (speeds, expected) in [([9, 3], [(0, 4), (1, 16)]), ([3, 9], [(1, 4), (0, 16)])] {
        let mut trial = armed([MG, MG, None], 30.0, 0);
        for (rider, speed) in trial.state[SHOOTER].crew.iter_mut().zip(speeds) {
            rider.person.speed = speed;
        }
        let mut foreseen: Vec<_> = trial
            .prospects()
            .iter()
            .map(|each| (each.gunner.unwrap(), each.tick.unwrap()))
            .collect();
        foreseen.sort_by_key(|&(_, tick)| tick);
        assert_eq!(foreseen, expected);
        assert_eq!(pluck(&trial.wait(1), "shot", "tick"), [4, 16]);

        trial.state[SHOOTER].crew[1].person.health = 10;
        assert_eq!(trial.prospects()[1].held, Some(Hold::NoGunner));
        assert_eq!(pluck(&trial.wait(1), "shot", "gun"), [0]);
    }
}

#[test]
fn a_fast_driver_leaves_a_lone_gun_to_the_gunner_and_a_gun_that_cannot_bear_takes_nobody() {
    let mut trial = armed([MG, RIFLE, None], -30.0, 0);
    trial.state[SHOOTER].crew[0].person.speed = 10;
    trial.state[SHOOTER].crew[1].person.speed = 1;
    let [bonnet, roof] = &trial.prospects()[..] else { panic!() };
    assert_eq!((bonnet.held, roof.gunner), (Some(Hold::OutOfArc), Some(1)));
    trial.state[SHOOTER].crew[1].person.health = 0;
    assert_eq!(pluck(&trial.wait(1), "shot", "gun"), [1]);
}

#[test]
fn a_shot_needs_range_arc_and_a_line_of_sight() {
    type Change = fn(&mut Trial);
    let cases: [(Change, _); 7] = [
        (|_| (), None),
        (|trial| trial.put(1, [81.0, 0.0], 0.0, 0.0), Some(Hold::OutOfRange)),
        (|trial| trial.put(1, [30.0, 29.0], 0.0, 0.0), None),
        (|trial| trial.put(1, [30.0, -31.0], 0.0, 0.0), Some(Hold::OutOfArc)),
        (|trial| trial.put(2, [15.0, 2.0], 90.0, 0.0), Some(Hold::NoSight)),
        (|trial| trial.put(2, [15.0, 2.0], 0.0, 0.0), None),
        (
            |trial| {
                trial.put(2, [15.0, 0.0], 0.0, 0.0);
                trial.state.cars[2].status = VehicleStatus::Wrecked;
            },
            Some(Hold::NoSight),
        ),
    ];
    for (index, (change, held)) in cases.into_iter().enumerate() {
        let mut trial = armed([MG, None, None], 30.0, 0);
        change(&mut trial);
        assert_eq!(trial.prospects()[0].held, held, "case {index}");
        assert_eq!(
            pluck(&trial.wait(1), "shot", "gun").len(),
            usize::from(held.is_none()),
            "case {index}"
        );
    }
    let mut trial = Trial::new(2, json!({"mode": "arena", "track": "yard"}));
    trial.put(0, [-15.0, 0.0], 0.0, 0.0);
    trial.put(1, [15.0, 0.0], 0.0, 0.0);
    trial.arm(SHOOTER, [MG, None, None], TARGET);
    assert_eq!(trial.prospects()[0].held, Some(Hold::NoSight));
    assert_eq!(trial.wait(1), [] as [Value; 0]);
}

#[test]
fn a_shot_waits_for_the_tick_at_which_the_target_comes_into_the_arc() {
    let mut trial = armed([MG, None, None], 0.0, 0);
    trial.put(1, [20.0, 36.0], -90.0, 20.0);
    trial.state[TARGET].controls = Controls::default();
    let foreseen = trial.prospects()[0].tick;
    assert_eq!((foreseen, pluck(&trial.wait(1), "shot", "tick")), (Some(25), vec![json!(25)]));
}

#[test]
fn each_cause_moves_the_chance_and_the_reasons_add_up() {
    type Change = fn(&mut Trial);
    let cases: [(Cause, Change, bool); 9] = [
        (Cause::Range, |trial| trial.put(1, [70.0, 0.0], 0.0, 0.0), false),
        (Cause::OwnMotion, |trial| trial.put(0, [0.0, 0.0], 0.0, -15.0), false),
        (Cause::TargetMotion, |trial| trial.put(1, [60.0, -4.0], 90.0, 12.0), false),
        (Cause::TargetSize, |trial| trial.refit(TARGET, "van"), true),
        (Cause::Skill, |trial| trial.state[SHOOTER].crew[1].person.gunnery = 80, true),
        (Cause::Wounds, |trial| trial.state[SHOOTER].crew[1].person.health = 50, false),
        (Cause::Stress, |trial| trial.state[SHOOTER].crew[1].stress = 80, false),
        (Cause::Driving, |trial| trial.state[SHOOTER].crew[0].person.health = 0, false),
        (Cause::SustainedFire, |trial| drop(trial.wait(2)), true),
    ];
    let plain = armed([MG, None, None], 60.0, 0).prospects().remove(0);
    assert_eq!((plain.chance, plain.side), (68, Some(Face::Rear)));
    for (cause, change, helps) in cases {
        let mut trial = armed([MG, None, None], 60.0, 0);
        change(&mut trial);
        let prospect = trial.prospects().remove(0);
        assert!(prospect.reasons.iter().any(|each| each.cause == cause), "{cause:?}");
        assert!(
            prospect.chance != plain.chance && (prospect.chance > plain.chance) == helps,
            "{cause:?}"
        );
        assert_eq!(
            prospect.reasons.iter().map(|each| each.points).sum::<i32>(),
            i32::from(prospect.chance)
        );
    }
}

#[test]
fn shots_hit_as_often_as_the_preview_says() {
    for distance in [10.0, 75.0] {
        let chance = armed([MG, None, None], distance, 0).prospects()[0].chance;
        let hits = (0..500).filter(|&seed| {
            pluck(&armed([MG, None, None], distance, seed).wait(1), "shot", "hit") == [true]
        });
        let percent = hits.count() / 5;
        assert!(
            percent.abs_diff(chance.into()) <= 5,
            "{percent}% hit, and {chance}% were foreseen"
        );
    }
}

#[test]
fn a_new_target_ends_sustained_fire() {
    let mut trial = armed([MG, None, None], 40.0, 0);
    trial.wait(2);
    let sustained = |target| {
        orders::with_orders(&trial.state, &trial.state[SHOOTER], &aim(0, Some(target)).vehicles[0])
            .triggers[0]
            .sustained
    };
    assert_eq!([TARGET, VehicleId(2)].map(sustained), [2, 0]);
}

#[test]
fn a_rocket_flies_over_ticks_and_turns_then_splashes_and_shoves() {
    let fire = |seed| {
        let mut trial = armed([Some("rocket"), None, None], 100.0, seed);
        trial.put(1, [100.0, 0.0], 90.0, 0.0);
        trial.put(2, [101.0, 6.0], 90.0, 0.0);
        let played = trial.drive(&[]);
        matches!(played.events[..], [Event::Shot { hit: true, .. }]).then_some((trial, played))
    };
    let (mut trial, played) = (0..20).find_map(fire).unwrap();
    let [path] = &played.frames.rockets[..] else { panic!() };
    assert_eq!((Some(path.from), path.from + path.x.len()), (played.events[0].tick(), 32));
    assert_eq!(trial.view(Viewer::Spectator).rockets[0].x, path.x[path.x.len() - 1]);

    let events = trial.wait(2);
    assert_eq!(pluck(&events, "explosion", "vehicle"), [1]);
    assert_eq!(pluck(&events, "damaged", "side"), ["left", "top"]);
    assert_eq!(pluck(&events, "damaged", "vehicle"), [1, 2]);
    assert!(trial.motion(1).at.x > 100.1, "it was not shoved");
    assert_eq!(trial.state.rockets, []);
}

#[test]
fn a_mine_waits_for_whoever_drives_over_it_and_strikes_from_below() {
    let mut trial = armed([None, None, Some("mine_dropper")], -30.0, 0);
    assert_eq!(pluck(&trial.wait(1), "dropped", "hazard")[0]["kind"], "mine");
    trial.state[SHOOTER].triggers[0].target = None;
    assert_eq!(trial.wait(3), [] as [Value; 0], "it went off under the car that laid it");
    trial.put(0, [0.0, 100.0], 0.0, 0.0);
    trial.put(1, [-30.0, 0.0], 0.0, 45.0);
    let events = trial.wait(1);
    assert_eq!(
        (pluck(&events, "explosion", "of"), pluck(&events, "damaged", "side")),
        (vec![json!("mine")], vec![json!("bottom")])
    );
    assert_eq!(trial.view(Viewer::Spectator).hazards, []);
}

#[test]
fn oil_takes_the_grip_from_the_car_and_its_ghost_until_it_dries() {
    let braking_over = |turns| {
        let mut trial = armed([None, None, Some("oil_dropper")], -30.0, 0);
        trial.wait(1);
        trial.state[SHOOTER].triggers[0].target = None;
        trial.put(1, [0.0, 100.0], 0.0, 0.0);
        trial.wait(turns);
        trial.put(0, [-10.0, 0.0], 0.0, 12.0);
        let brake = Controls::new(0.0, -1.0);
        let foreseen = ghosts::preview(&trial, brake).ghosts[0].speed as f32 / 1000.0;
        trial.drive(&[brake]);
        assert!((foreseen - trial.motion(0).forward_speed()).abs() < 0.5);
        foreseen
    };
    assert!(braking_over(1) > braking_over(31) + 3.0);
}

#[test]
fn a_flame_is_short_and_can_set_whole_armour_alight() {
    let flamer = [Some("flamethrower"), None, None];
    assert_eq!(armed(flamer, 30.0, 0).prospects()[0].held, Some(Hold::OutOfRange));
    let fires = (0..100)
        .filter(|&seed| pluck(&armed(flamer, 10.0, seed).wait(1), "critical", "part") == ["fuel"]);
    assert!((2..20).contains(&fires.count()));
}

#[test]
fn a_deathrace_begins_with_a_ceasefire_and_a_race_has_no_guns() {
    let mut trial = Trial::new(2, json!({"mode": "deathrace"}));
    trial.arm(SHOOTER, [None, MG, None], TARGET);
    assert_eq!(trial.prospects()[0].held, Some(Hold::Ceasefire));
    assert_eq!([4, 1].map(|turns| pluck(&trial.wait(turns), "shot", "gun").len()), [0, 1]);
    assert_eq!(Trial::new(2, json!({})).view(Viewer::Revealed).vehicles[0].guns, Some(Vec::new()));
}

#[test]
fn wrong_gun_orders_are_refused_with_the_reason() {
    let trial = Trial::new(3, json!({"mode": "arena", "teams": [0, 1, 0]}));
    let check = |guns: Value| {
        let orders =
            Json::of(&json!({"vehicles": [{"id": 0, "steer": 0, "throttle": 0, "guns": guns}]}));
        let orders = orders.read().map_err(|why| why.to_string())?;
        orders::check(&trial.state, Seat(0), &orders).map_err(|why| why.to_string())
    };
    assert_eq!(check(json!([{"id": 0, "target": 1}, {"id": 1, "target": null}])), Ok(()));
    for (guns, expected) in [
        (json!([{"id": 3, "target": 1}]), "vehicle 0 has no gun 3"),
        (
            json!([{"id": 0, "target": 1}, {"id": 0, "target": 1}]),
            "vehicle 0 has gun 0 named twice",
        ),
        (
            json!([{"id": 0, "target": 9}]),
            "vehicle 0 cannot aim gun 0 at vehicle 9, which does not exist",
        ),
        (
            json!([{"id": 0, "target": 0}]),
            "vehicle 0 cannot aim gun 0 at vehicle 0, which is on your own side",
        ),
        (
            json!([{"id": 0, "target": 2}]),
            "vehicle 0 cannot aim gun 0 at vehicle 2, which is on your own side",
        ),
        (json!([{"id": 0}]), "vehicles[0].guns[0]: missing field `target`"),
    ] {
        assert_eq!(check(guns), Err(expected.into()));
    }
}
