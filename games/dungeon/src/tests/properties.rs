//! Properties of whole fights and trips, for any fighters and orders.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn systems() -> impl Strategy<Value = (&'static str, bool)> {
    prop::sample::select(
        &[("meter", true), ("turnpoints", true), ("atb", true), ("atb", false)][..],
    )
}

fn side() -> impl Strategy<Value = Vec<[u32; 3]>> {
    prop::collection::vec(prop_oneof![4..8u32, 1..60u32].prop_map(|dex| [10_000, 1, dex]), 1..4)
}

fn fight((initiative, pauses): (&str, bool), party: &[[u32; 3]], enemies: &[[u32; 3]]) -> Match {
    let mut game = Match::fight(initiative, party, enemies);
    if !pauses {
        game.scene.pause_meters = false;
        let monsters = game.state.fighters.split_off(party.len());
        game.state.fighters.iter_mut().for_each(|hero| hero.leave_combat());
        game.state.begin_fight(&game.scene, monsters, &mut game.dice);
        game.events.clear();
        game.play_until_choice();
    }
    game
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn over_a_long_battle_a_higher_dex_never_gets_fewer_turns(system in systems(), party in side(), enemies in side()) {
        let mut game = fight(system, &party, &enemies);
        while game.events.len() < 400 {
            game.act("attack", None);
        }
        let actors = game.actors();
        let turns = |(id, [.., dex]): (u64, &[u32; 3])| (*dex, actors.iter().filter(|actor| **actor == id).count());
        let mut turns: Vec<_> = (0..).zip(party.iter().chain(&enemies)).map(turns).collect();
        turns.sort();
        prop_assert!(turns.is_sorted_by_key(|(_, turns)| *turns), "{turns:?}");
    }

    /// Checks forecasts during plain attacks, while the opening abilities' effects expire.
    #[test]
    fn upcoming_comes_true(
        system in systems(),
        party in side(),
        enemies in side(),
        opening in prop::collection::vec(prop::sample::select(&["haste", "slow", "overdrive", "overclock", "trip", "time_slip", "crush", "defend"][..]), 0..6),
    ) {
        let mut game = fight(system, &party, &enemies);
        opening.into_iter().for_each(|skill| _ = game.act(skill, None));
        let mut forecasts = Vec::new();
        for _ in 0..20 {
            let view = game.view();
            prop_assert!(view.upcoming.len() >= 8 && view.ready == view.upcoming[..1]);
            forecasts.push((game.actors().len(), view.upcoming));
            game.act("attack", None);
        }
        let actors = game.actors();
        for (from, foretold) in &forecasts[..8] {
            prop_assert_eq!(json!(foretold), json!(actors[*from..][..foretold.len()]));
        }
    }

    /// Each turn takes whichever of some random orders is legal.
    #[test]
    fn no_legal_orders_break_a_trip(dungeon in 0..5u32, system in 0..4usize, seats in 1..5u16, seed: u32) {
        let mut options = json!({"dungeon": dungeon, "initiative": SYSTEMS[system.min(2)]});
        if system == 3 {
            options["clock"] = json!("active");
        }
        let (mut game, mut dice) = (Match::new(options, &players(seats), seed), Dice::new("orders", seed, ""));
        game.state.members.iter_mut().for_each(|member| member.items.insert("bomb".into(), 1).map_or((), drop));
        while game.reason().is_none() && game.state.turn < 120 {
            let view = game.view();
            let mut orders = Vec::new();
            for seat in game.state.awaited() {
                let tries = (0..20).map(|_| {
                    let Some(actor) = dice.pick(&view.ready) else { return json!({"vote": dice.pick(&["explore", "explore", "rest"])}) };
                    let mut action = json!({"actor": actor, "do": dice.pick(&["attack", "ability", "ability", "ability", "item", "defend", "flee"]), "target": dice.below(9)});
                    match action["do"].as_str() {
                        Some("ability") => action["ability"] = json!(dice.pick(&view.combatants[actor.index()].abilities)),
                        Some("item") => action["item"] = json!(dice.pick(&["bomb", "potion"])),
                        _ => {}
                    }
                    json!({"actions": [action]})
                });
                let legal = tries.collect::<Vec<_>>().into_iter().find(|each| orders::check(&game.state, seat, &typed(each)).is_ok());
                let resigns = seat.0 > 0 && dice.below(60) == 0;
                orders.extend(if resigns { Some(json!("resign")) } else { legal }.map(|each| (seat.0, each)));
            }
            game.play(&orders);
            let view = game.view();
            prop_assert!(view.combatants.iter().all(|each| each.hp <= each.max_hp && each.mana <= each.max_mana));
            prop_assert!(view.ready.iter().chain(&view.upcoming).all(|id| view.combatants[id.index()].hp > 0));
        }
    }
}

#[test]
fn each_initiative_passes_the_test_kit() {
    for initiative in ["meter", "turnpoints", "atb"] {
        let trial = turnpike_engine::testkit::Trial::<crate::Dungeon>::new();
        trial.options(&serde_json::json!({"initiative": initiative})).matches(1).run().unwrap();
    }
}
