//! The three initiative systems, each by example and all by the same properties.

use proptest::{prelude::*, test_runner::RngSeed};
use turnpike_engine::{
    Dice,
    initiative::{Atb, Meter, TurnPoints},
};

fn dice(seed: u32) -> Dice {
    Dice::new("initiative", seed, "")
}

enum System {
    Meter(Meter),
    Points(TurnPoints),
    /// The second field is the length of an action in ticks.
    Atb(Atb, u32),
}

impl System {
    fn all(actors: usize, seed: u32, ticks: u32) -> [Self; 4] {
        let atb = |pauses| Self::Atb(Atb::new(actors, pauses, &mut dice(seed)), ticks);
        let meter = Self::Meter(Meter::new(actors, &mut dice(seed)));
        [meter, Self::Points(TurnPoints::new(actors, &mut dice(seed))), atb(true), atb(false)]
    }

    /// Plays one plain action.
    fn act(&mut self, speeds: &[u32]) -> usize {
        match self {
            Self::Meter(meter) => meter.due(speeds).inspect(|&actor| meter.spend(actor)).unwrap(),
            Self::Points(points) => {
                points.due(speeds).inspect(|&actor| points.spend(actor, 100)).unwrap()
            }
            Self::Atb(atb, ticks) => loop {
                atb.choosing().to_vec().into_iter().for_each(|actor| atb.enqueue(actor));
                match atb.due(speeds) {
                    Some(actor) => break (actor, atb.spend(actor, *ticks)).0,
                    None => atb.tick(speeds),
                }
            },
        }
    }

    fn set_back(&mut self, actor: usize, keeps: u8) {
        match self {
            Self::Meter(meter) => meter.set_back(actor, keeps),
            Self::Points(points) => points.set_back(actor, keeps),
            Self::Atb(atb, _) => atb.set_back(actor, keeps),
        }
    }

    fn upcoming(&self, count: usize, speed_after: impl Fn(usize, u32) -> u32) -> Vec<usize> {
        match self {
            Self::Meter(meter) => meter.upcoming(count, speed_after),
            Self::Points(points) => points.upcoming(count, speed_after),
            Self::Atb(atb, ticks) => atb.upcoming(count, *ticks, speed_after),
        }
    }

    fn order(&mut self, speeds: &[u32], actions: usize) -> String {
        (0..actions).map(|_| char::from(b"HABC"[self.act(speeds)])).collect()
    }
}

/// Includes small speeds, to produce ties.
fn speeds() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(prop_oneof![1..6u32, 1..40u32, 1..1000u32], 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// This holds after every action, not only in the long run.
    #[test]
    fn the_faster_never_have_had_fewer_turns(speeds in speeds(), seed: u32, ticks in 1..40u32) {
        for (index, mut system) in System::all(speeds.len(), seed, ticks).into_iter().enumerate() {
            let mut turns = vec![0; speeds.len()];
            for _ in 0..200 {
                let actor = system.act(&speeds);
                turns[actor] += 1;
                let overtaken = (0..speeds.len()).find(|&other| speeds[other] > speeds[actor] && turns[other] < turns[actor]);
                prop_assert_eq!(overtaken, None, "system {}, turns {:?}", index, &turns);
            }
        }
    }

    /// Predictions hold after setbacks, after an actor falls, and while haste runs out.
    #[test]
    fn upcoming_comes_true(
        mut speeds in speeds(),
        seed: u32,
        ticks in 1..40u32,
        history in prop::collection::vec((0..8usize, prop::sample::select(&[0u8, 50, 100][..])), 0..20),
        hasted_for in prop::collection::vec(0..4u32, 8),
        fallen in 1..8usize,
    ) {
        let mut systems = System::all(speeds.len(), seed, ticks);
        for system in &mut systems {
            for &(target, keeps) in &history {
                system.act(&speeds);
                system.set_back(target % speeds.len(), keeps);
            }
        }
        speeds.get_mut(fallen).into_iter().for_each(|speed| *speed = 0);
        let speed_after = |actor: usize, actions| speeds[actor] * if actions < hasted_for[actor] { 2 } else { 1 };
        for mut system in systems {
            let (foretold, mut actions) = (system.upcoming(12, speed_after), vec![0; speeds.len()]);
            prop_assert!(foretold.len() == 12 && !foretold.contains(&fallen));
            for expected in foretold {
                let now: Vec<_> = (0..speeds.len()).map(|actor| speed_after(actor, actions[actor])).collect();
                prop_assert_eq!(system.act(&now), expected);
                actions[expected] += 1;
            }
        }
    }
}

#[test]
fn equals_are_drawn_again_each_time_and_fairly() {
    // The other two systems make tied actors alternate, so only their first draw is random.
    let [mut meter, ..] = System::all(2, 0, 1);
    let firsts = (0..400).filter(|_| meter.order(&[7, 7], 2) == "HA").count();
    assert!((160..240).contains(&firsts), "{firsts}");
    for index in 1..4 {
        let firsts =
            (0..400).filter(|&seed| System::all(2, seed, 1)[index].act(&[7, 7]) == 0).count();
        assert!((160..240).contains(&firsts), "{firsts}");
    }
}

#[test]
fn with_nobody_standing_nobody_is_upcoming() {
    assert!(System::all(2, 0, 8).iter().all(|system| system.upcoming(8, |_, _| 0).is_empty()));
}

#[test]
fn a_meter_is_as_long_as_the_highest_speed_and_keeps_the_rest() {
    let [mut meter, ..] = System::all(3, 0, 0);
    assert_eq!(meter.order(&[10, 3, 6], 9), ["H", "BH", "H", "BAH", "HB"].concat());
    // A has 5 of 10. With B hasted to 12, the bar is 12 long.
    assert_eq!(meter.order(&[10, 3, 12], 6), ["B", "HB", "HAB"].concat());
}

#[test]
fn a_setback_can_cost_a_place_in_the_cycle() {
    let [mut meter, ..] = System::all(3, 0, 0);
    assert_eq!(meter.order(&[10, 3, 6], 5), "HBHHB");
    meter.set_back(1, 50);
    assert_eq!(meter.order(&[10, 3, 6], 3), "HHB");
}

#[test]
fn an_action_costs_a_share_of_the_points_rounded_down() {
    for (cost, left, halved) in [(100, 0, 0), (80, 2, 1), (40, 7, 3), (150, -7, -7)] {
        let mut points = TurnPoints::new(2, &mut dice(0));
        assert_eq!((points.due(&[13, 5]), points.due(&[13, 5])), (Some(0), Some(0)));
        points.spend(0, cost);
        assert_eq!([0, 1].map(|actor| points.points(actor)), [left, 5]);
        points.set_back(0, 50);
        points.set_back(1, 0);
        assert_eq!([0, 1].map(|actor| points.points(actor)), [halved, 0]);
    }
    let [_, mut points, ..] = System::all(2, 0, 0);
    assert_eq!(points.order(&[10, 5], 6), "HHAHHA", "10 ties with 10, and the faster wins");
}

#[test]
fn atb_plays_one_action_at_a_time_in_order_of_arrival() {
    for (pauses, slow_fill) in [(true, 100), (false, 110)] {
        let (mut atb, speeds) = (Atb::new(3, pauses, &mut dice(0)), [10, 10, 1]);
        let pass = |atb: &mut Atb, ticks| (0..ticks).for_each(|_| atb.tick(&speeds));
        pass(&mut atb, 95);
        assert!(atb.choosing().is_empty());
        pass(&mut atb, 1);
        assert_eq!((atb.choosing().len(), atb.due(&speeds)), (2, None));
        [2, 1, 0, 1].into_iter().for_each(|actor| atb.enqueue(actor));
        assert_eq!(atb.due(&speeds), Some(1));
        atb.spend(1, 10);
        pass(&mut atb, 9);
        assert_eq!((atb.due(&speeds), atb.fill(1)), (None, 1000));
        pass(&mut atb, 1);
        assert_eq!((atb.due(&speeds), atb.fill(1), atb.fill(2)), (Some(0), 0, slow_fill));
        atb.set_back(0, 50);
        assert_eq!((atb.due(&speeds), atb.fill(0)), (None, 500));
    }
}
