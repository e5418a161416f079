//! Actions, conditions and aggro, in skirmishes.

use super::*;

const SLOTH: [u32; 3] = [1000, 1, 1];

#[test]
fn a_turn_runs_from_one_choice_to_the_next() {
    let mut game = Match::fight("meter", &[[99, 1, 10]], &[[99, 1, 3], [99, 1, 6]]);
    assert_eq!(json!(game.view().upcoming[..8]), json!([0, 2, 0, 0, 2, 1, 0, 0]));
    game.act("attack", Some(1));
    assert_eq!((game.actors(), game.state.turn), (vec![0, 2], 2));

    for initiative in SYSTEMS {
        let mut game =
            Match::new(skirmish(initiative, &[[99, 1, 6]], &[[99, 1, 10]]), &players(1), 0);
        assert_eq!(Dungeon::status(&game.scene, &game.state), Status::Waiting(vec![]));
        game.play(&[]);
        let view = game.view();
        assert_eq!(
            (game.actors(), json!(view.ready), view.upcoming[0].0),
            (vec![1], json!([0]), 0)
        );
    }
}

#[test]
fn damage_is_attack_less_armour_and_never_nothing() {
    let mut game = Match::fight("meter", &[[99, 20, 100]], &[SLOTH, SLOTH]);
    (game.state.fighters[1].armour, game.state.fighters[2].armour) = (6, 50);
    game.act("attack", Some(1)).act("attack", Some(2)).act("heavy_blow", Some(1));
    game.act("flurry", Some(1)).act("smite", Some(2)).act("cleave", None);
    assert_eq!(game.values_of("hurt", "damage"), [14, 1, 34, 8, 8, 8, 28, 10, 1]);
    assert_eq!(game.state.fighters[0].mana, 9000 - 2 - 2 - 2 - 3);
}

#[test]
fn defending_halves_damage_until_the_next_action_and_an_idle_hero_defends() {
    for initiative in SYSTEMS {
        let mut game = Match::fight(initiative, &[[900, 1, 11]], &[[900, 10, 10]]);
        let mut blows_after = |skill: Option<&str>| {
            game.events.clear();
            for _ in 0..4 {
                match skill {
                    Some(skill) => drop(game.act(skill, None)),
                    None => game.play(&[]),
                }
            }
            let mut blows = game.values_of("hurt", "damage");
            blows.retain(|damage| *damage != 1);
            blows.dedup();
            blows
        };
        let blows = [Some("defend"), Some("attack"), None].map(&mut blows_after);
        assert_eq!(blows, [[5], [10], [5]], "{initiative}");
    }
}

#[test]
fn an_action_whose_target_has_fallen_finds_another() {
    let mut game = Match::fight("meter", &[[99, 10, 100]], &[[7, 1, 1], [9, 1, 1], [50, 1, 1]]);
    game.act("flurry", Some(1)).act("attack", Some(1));
    assert_eq!(game.values_of("hurt", "target"), [1, 2, 2, 3]);
}

#[test]
fn the_fallen_never_act_and_are_never_waited_for() {
    for initiative in SYSTEMS {
        let options = skirmish(initiative, &[[900, 50, 10], [1, 1, 9]], &[[900, 9, 11], [1, 1, 9]]);
        let mut game = Match::new(options, &players(2), 0);
        game.play_until_choice();
        while game.hp()[1] + game.hp()[3] > 0 {
            game.act("attack", Some(3));
            game.state.fighters[1].aggro = 9999;
        }
        game.events.clear();
        for _ in 0..5 {
            assert_eq!(game.state.awaited(), [Seat(0)]);
            assert!(game.view().upcoming.iter().all(|id| [0, 2].contains(&id.0)));
            game.act("attack", None);
        }
        assert!(game.actors().iter().all(|actor| [0, 2].contains(actor)), "{initiative}");
    }
}

#[test]
fn conditions_change_dex_for_a_number_of_actions() {
    for (skill, dex, actions) in [("haste", 150, 5), ("overdrive", 75, 3), ("overclock", 200, 5)] {
        let mut game = Match::fight("meter", &[[100, 10, 100]], &[SLOTH]);
        game.act(skill, Some(0));
        for _ in 0..actions {
            assert_eq!(game.view().combatants[0].dex, dex);
            game.act("attack", None);
        }
        assert_eq!(game.view().combatants[0].dex, 100);
        let left = match skill {
            "overdrive" => [100, 1000 - 3 * 20],
            "overclock" => [100 - 5 * 6, 1000 - 5 * 10],
            _ => [100, 1000 - 5 * 10],
        };
        assert_eq!(game.hp(), left);
    }
    let mut game = Match::fight("meter", &[[1, 10, 100]], &[[99, 1, 8]]);
    game.act("slow", Some(1)).act("overclock", None).act("attack", None);
    assert_eq!((game.view().combatants[1].dex, game.hp()[0]), (4, 1));
}

#[test]
fn interrupt_halves_and_stun_empties_in_every_system() {
    for initiative in SYSTEMS {
        let after = |skill| {
            let mut game = Match::fight(initiative, &[[99, 1, 40]], &[[99, 1, 8]]);
            game.act("attack", None).act(skill, Some(1)).view().combatants[1].initiative
        };
        // The enemy gains a fifth of a meter, or 8 points, for each of the hero's actions.
        let step = if initiative == "turnpoints" { 8 } else { 200 };
        assert_eq!(
            ["attack", "shield_bash", "trip"].map(after),
            [3 * step, 2 * step, step],
            "{initiative}"
        );
    }
}

#[test]
fn under_turnpoints_each_action_has_its_own_cost() {
    let points_after = |skill| {
        let mut game = Match::fight("turnpoints", &[[99, 1, 15]], &[SLOTH]);
        game.act(skill, None).view().combatants[0].initiative - 15
    };
    assert_eq!(["attack", "defend", "quick_stab", "heavy_blow"].map(points_after), [0, 3, 9, -8]);
}

/// The share of 400 blows that the first of two heroes takes, in percent.
fn attention(prepare: impl Fn(&mut State)) -> usize {
    let mut game = Match::fight("meter", &[[9000, 1, 1], [9000, 1, 1]], &[[9000, 1, 400]]);
    game.events.clear();
    prepare(&mut game.state);
    game.act("defend", None).act("defend", None);
    let targets = game.values_of("hurt", "target");
    100 * targets.iter().filter(|target| **target == 0).count() / targets.len()
}

#[test]
fn monsters_choose_by_aggro_unless_taunted() {
    use turnpike_dungeon_types::Condition::Taunt;
    assert!((42..58).contains(&attention(|_| {})));
    assert!((68..82).contains(&attention(|state| state.fighters[0].aggro = 60)));
    let taunt = |state: &mut State| {
        state.fighters[1].aggro = 9999;
        state.fighters[0].add_condition(Taunt, 9);
    };
    assert_eq!(attention(taunt), 100);
}

#[test]
fn damage_healing_and_equipment_build_aggro_and_hiding_clears_it() {
    let mut game = Match::fight("meter", &[[99, 10, 100]], &[SLOTH]);
    game.state.fighters[0].hp = 92;
    let mut aggro_after = |skill, clamour| {
        game.state.fighters[0].clamour = clamour;
        game.act(skill, None).view().combatants[0].aggro
    };
    let steps = [("attack", 0), ("heal", 0), ("defend", 8), ("hide", 8)];
    assert_eq!(steps.map(|(skill, clamour)| aggro_after(skill, clamour)), [30, 37, 45, 0]);
}

#[test]
fn a_faster_party_flees_more_often() {
    for (dex, chance) in [(1, 5), (5, 25), (10, 50), (15, 75), (99, 95)] {
        let escapes = (0..200).filter(|&seed| {
            let mut game =
                Match::new(skirmish("meter", &[[99, 1, dex]], &[[99, 1, 10]]), &players(1), seed);
            game.play_until_choice();
            assert_eq!(game.view().flee_chance, chance);
            game.act("flee", None).reason().is_some_and(|reason| reason == "fled")
        });
        assert!((escapes.count() as u32 / 2).abs_diff(chance) <= 8, "{dex}");
    }
}

#[test]
fn the_chance_to_flee_is_the_one_shown_even_as_haste_runs_out() {
    let escapes = (0..200).filter(|&seed| {
        let mut game =
            Match::new(skirmish("meter", &[[99, 1, 11]], &[[99, 1, 10]]), &players(1), seed);
        game.state.fighters[0].add_condition(turnpike_dungeon_types::Condition::Overclock, 1);
        assert_eq!(game.view().flee_chance, 95);
        game.act("flee", None).reason().is_some()
    });
    assert!(escapes.count() > 180);
}

#[test]
fn illegal_orders_are_refused_with_the_field_at_fault() {
    let options = skirmish("meter", &[[9, 1, 9], [9, 1, 2], [9, 1, 2]], &[SLOTH]);
    let mut game = Match::new(options, &players(2), 0);
    game.state.fighters[0].abilities = vec!["heal".into()];
    for (action, expected) in [
        (json!({"actor": 1, "do": "attack"}), "actor: that is not one of your heroes"),
        (json!({"actor": 99, "do": "attack"}), "actor: that is not one of your heroes"),
        (json!({"actor": 2, "do": "attack"}), "actor: x is not ready to act"),
        (json!({"actor": 0, "do": "attack", "target": 1}), "target: attack is for enemies"),
        (json!({"actor": 0, "do": "attack", "target": 4}), "target: nobody has the id 4"),
        (json!({"actor": 0, "do": "ability"}), "ability: is required with"),
        (json!({"actor": 0, "do": "attack", "item": "bomb"}), "item: is required with"),
        (json!({"actor": 0, "do": "ability", "ability": "zap"}), "ability: x has not learned"),
        (json!({"actor": 0, "do": "ability", "ability": "heal"}), "ability: it takes 3 mana"),
        (json!({"actor": 0, "do": "item", "item": "bomb"}), "item: you have no \"bomb\" left"),
    ] {
        let refusal = game.refusal(0, json!({"actions": [action]}));
        assert!(refusal.starts_with(&format!("actions[0].{expected}")), "{refusal}");
    }
    let twice = json!({"actions": vec![json!({"actor": 0, "do": "defend"}); 2]});
    assert_eq!(game.refusal(0, twice), "actions[1].actor: x is named twice");
    assert_eq!(game.refusal(0, json!({"vote": "leave"})), "vote: the party is in a fight");
}

#[test]
fn wrong_options_are_refused_with_the_field_at_fault() {
    let mut named = skirmish("atb", &[SLOTH], &[SLOTH]);
    named["skirmish"]["party"][0]["name"] = json!("\u{1b}[2J");
    let mut both = skirmish("atb", &[SLOTH], &[SLOTH]);
    both["dungeon"] = json!(0);
    for (options, seats, expected) in [
        (json!({"dungeon": 5}), 1, "dungeon: must be from 0 to 4"),
        (json!({"clock": "active"}), 1, "clock: it is only for the initiative atb"),
        (both, 1, "dungeon: a skirmish is not in a dungeon"),
        (named, 1, "skirmish.party[0].name: cannot hold the control character"),
        (skirmish("meter", &[SLOTH], &[]), 1, "skirmish.enemies: must list from 1 to 16"),
        (skirmish("meter", &[SLOTH], &[SLOTH, [9, 9, 0]]), 1, "skirmish.enemies[1].dex: must be"),
        (skirmish("meter", &[[10_001, 1, 1]], &[SLOTH]), 1, "skirmish.party[0].hp: must be"),
        (skirmish("meter", &[SLOTH], &[SLOTH]), 2, "seats: the party has fighters for 1, not 2"),
    ] {
        let made = Dungeon::setup(&typed(&options), &players(seats), &mut Dice::new("", 0, ""));
        let refusal = made.unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}
