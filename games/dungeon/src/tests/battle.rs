//! Actions, conditions and aggro, in skirmishes.

use super::*;

const SLOTH: [u32; 3] = [1000, 1, 1];

#[test]
fn a_turn_runs_from_one_choice_to_the_next() {
    let mut trial = Trial::fight("meter", &[[99, 1, 10]], &[[99, 1, 3], [99, 1, 6]]);
    assert_eq!(json!(trial.view().upcoming[..8]), json!([0, 2, 0, 0, 2, 1, 0, 0]));
    trial.act("attack", Some(1));
    assert_eq!((trial.actors(), trial.state.turn), (vec![0, 2], 2));

    for initiative in SYSTEMS {
        let mut trial =
            Trial::new(skirmish(initiative, &[[99, 1, 6]], &[[99, 1, 10]]), &players(1), 0);
        assert_eq!(Dungeon::status(&trial.scene, &trial.state), Status::Waiting(vec![]));
        trial.play(&[]);
        let view = trial.view();
        assert_eq!(
            (trial.actors(), json!(view.ready), view.upcoming[0].0),
            (vec![1], json!([0]), 0)
        );
    }
}

#[test]
fn damage_is_attack_less_armour_and_never_nothing() {
    let mut trial = Trial::fight("meter", &[[99, 20, 100]], &[SLOTH, SLOTH]);
    (trial.state.fighters[1].armour, trial.state.fighters[2].armour) = (6, 50);
    trial.act("attack", Some(1)).act("attack", Some(2)).act("heavy_blow", Some(1));
    trial.act("flurry", Some(1)).act("smite", Some(2)).act("cleave", None);
    assert_eq!(trial.told("hurt", "damage"), [14, 1, 34, 8, 8, 8, 28, 10, 1]);
    assert_eq!(trial.state.fighters[0].mana, 9000 - 2 - 2 - 2 - 3);
}

#[test]
fn defending_halves_damage_until_the_next_action_and_an_idle_hero_defends() {
    for initiative in SYSTEMS {
        let mut trial = Trial::fight(initiative, &[[900, 1, 11]], &[[900, 10, 10]]);
        let mut blows_after = |skill: Option<&str>| {
            trial.events.clear();
            for _ in 0..4 {
                match skill {
                    Some(skill) => drop(trial.act(skill, None)),
                    None => trial.play(&[]),
                }
            }
            let mut blows = trial.told("hurt", "damage");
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
    let mut trial = Trial::fight("meter", &[[99, 10, 100]], &[[7, 1, 1], [9, 1, 1], [50, 1, 1]]);
    trial.act("flurry", Some(1)).act("attack", Some(1));
    assert_eq!(trial.told("hurt", "target"), [1, 2, 2, 3]);
}

#[test]
fn the_fallen_never_act_and_are_never_waited_for() {
    for initiative in SYSTEMS {
        let options = skirmish(initiative, &[[900, 50, 10], [1, 1, 9]], &[[900, 9, 11], [1, 1, 9]]);
        let mut trial = Trial::new(options, &players(2), 0);
        trial.go_on();
        while trial.hp()[1] + trial.hp()[3] > 0 {
            trial.act("attack", Some(3));
            trial.state.fighters[1].aggro = 9999;
        }
        trial.events.clear();
        for _ in 0..5 {
            assert_eq!(trial.state.awaited(), [Seat(0)]);
            assert!(trial.view().upcoming.iter().all(|id| [0, 2].contains(&id.0)));
            trial.act("attack", None);
        }
        assert!(trial.actors().iter().all(|actor| [0, 2].contains(actor)), "{initiative}");
    }
}

#[test]
fn conditions_change_dex_for_a_number_of_actions() {
    for (skill, dex, actions) in [("haste", 150, 5), ("overdrive", 75, 3), ("overclock", 200, 5)] {
        let mut trial = Trial::fight("meter", &[[100, 10, 100]], &[SLOTH]);
        trial.act(skill, Some(0));
        for _ in 0..actions {
            assert_eq!(trial.view().combatants[0].dex, dex);
            trial.act("attack", None);
        }
        assert_eq!(trial.view().combatants[0].dex, 100);
        let left = match skill {
            "overdrive" => [100, 1000 - 3 * 20],
            "overclock" => [100 - 5 * 6, 1000 - 5 * 10],
            _ => [100, 1000 - 5 * 10],
        };
        assert_eq!(trial.hp(), left);
    }
    let mut trial = Trial::fight("meter", &[[1, 10, 100]], &[[99, 1, 8]]);
    trial.act("slow", Some(1)).act("overclock", None).act("attack", None);
    assert_eq!((trial.view().combatants[1].dex, trial.hp()[0]), (4, 1));
}

#[test]
fn interrupt_halves_and_stun_empties_in_every_system() {
    for initiative in SYSTEMS {
        let after = |skill| {
            let mut trial = Trial::fight(initiative, &[[99, 1, 40]], &[[99, 1, 8]]);
            trial.act("attack", None).act(skill, Some(1)).view().combatants[1].initiative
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
        let mut trial = Trial::fight("turnpoints", &[[99, 1, 15]], &[SLOTH]);
        trial.act(skill, None).view().combatants[0].initiative - 15
    };
    assert_eq!(["attack", "defend", "quick_stab", "heavy_blow"].map(points_after), [0, 3, 9, -8]);
}

/// The share of 400 blows that the first of two heroes takes, in percent.
fn attention(prepare: impl Fn(&mut State)) -> usize {
    let mut trial = Trial::fight("meter", &[[9000, 1, 1], [9000, 1, 1]], &[[9000, 1, 400]]);
    trial.events.clear();
    prepare(&mut trial.state);
    trial.act("defend", None).act("defend", None);
    let targets = trial.told("hurt", "target");
    100 * targets.iter().filter(|target| **target == 0).count() / targets.len()
}

#[test]
fn monsters_choose_by_aggro_unless_taunted() {
    use turnpike_dungeon_types::Condition::Taunt;
    assert!((42..58).contains(&attention(|_| {})));
    assert!((68..82).contains(&attention(|state| state.fighters[0].aggro = 60)));
    let taunt = |state: &mut State| {
        state.fighters[1].aggro = 9999;
        state.fighters[0].take_on(Taunt, 9);
    };
    assert_eq!(attention(taunt), 100);
}

#[test]
fn damage_healing_and_equipment_build_aggro_and_hiding_clears_it() {
    let mut trial = Trial::fight("meter", &[[99, 10, 100]], &[SLOTH]);
    trial.state.fighters[0].hp = 92;
    let mut aggro_after = |skill, clamour| {
        trial.state.fighters[0].clamour = clamour;
        trial.act(skill, None).view().combatants[0].aggro
    };
    let steps = [("attack", 0), ("heal", 0), ("defend", 8), ("hide", 8)];
    assert_eq!(steps.map(|(skill, clamour)| aggro_after(skill, clamour)), [30, 37, 45, 0]);
}

#[test]
fn a_faster_party_flees_more_often() {
    for (dex, chance) in [(1, 5), (5, 25), (10, 50), (15, 75), (99, 95)] {
        let escapes = (0..200).filter(|&seed| {
            let mut trial =
                Trial::new(skirmish("meter", &[[99, 1, dex]], &[[99, 1, 10]]), &players(1), seed);
            trial.go_on();
            assert_eq!(trial.view().flee_chance, chance);
            trial.act("flee", None).reason().is_some_and(|reason| reason == "fled")
        });
        assert!((escapes.count() as u32 / 2).abs_diff(chance) <= 8, "{dex}");
    }
}

#[test]
fn the_chance_to_flee_is_the_one_shown_even_as_haste_runs_out() {
    let escapes = (0..200).filter(|&seed| {
        let mut trial =
            Trial::new(skirmish("meter", &[[99, 1, 11]], &[[99, 1, 10]]), &players(1), seed);
        trial.state.fighters[0].take_on(turnpike_dungeon_types::Condition::Overclock, 1);
        assert_eq!(trial.view().flee_chance, 95);
        trial.act("flee", None).reason().is_some()
    });
    assert!(escapes.count() > 180);
}

#[test]
fn illegal_orders_are_refused_with_the_field_at_fault() {
    let options = skirmish("meter", &[[9, 1, 9], [9, 1, 2], [9, 1, 2]], &[SLOTH]);
    let mut trial = Trial::new(options, &players(2), 0);
    trial.state.fighters[0].abilities = vec!["heal".into()];
    for (action, expected) in [
        (json!({"actor": 1, "do": "attack"}), "actor: that is not one of your heroes"),
        (json!({"actor": 99, "do": "attack"}), "actor: that is not one of your heroes"),
        (json!({"actor": 2, "do": "attack"}), "actor: x is not ready to act"),
        (json!({"actor": 0, "do": "attack", "target": 1}), "target: attack is for enemies"),
        (json!({"actor": 0, "do": "attack", "target": 4}), "target: nobody has the id 4"),
        (json!({"actor": 0, "do": "ability"}), "ability: it goes with"),
        (json!({"actor": 0, "do": "attack", "item": "bomb"}), "item: it goes with"),
        (json!({"actor": 0, "do": "ability", "ability": "zap"}), "ability: x has not learned"),
        (json!({"actor": 0, "do": "ability", "ability": "heal"}), "ability: it takes 3 mana"),
        (json!({"actor": 0, "do": "item", "item": "bomb"}), "item: you have no \"bomb\" left"),
    ] {
        let refusal = trial.refusal(0, json!({"actions": [action]}));
        assert!(refusal.starts_with(&format!("actions[0].{expected}")), "{refusal}");
    }
    let twice = json!({"actions": vec![json!({"actor": 0, "do": "defend"}); 2]});
    assert_eq!(trial.refusal(0, twice), "actions[1].actor: x is named twice");
    assert_eq!(trial.refusal(0, json!({"vote": "leave"})), "vote: the party is in a fight");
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
