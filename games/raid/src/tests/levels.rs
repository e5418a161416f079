//! The shipped levels, players' own, and the solver.

use proptest::{prelude::*, test_runner::RngSeed};
use turnpike_engine::Dice;

use super::*;
use crate::{levels::SHIPPED, shipped_level, solve};

#[test]
fn every_shipped_level_has_a_winning_line_and_standing_still_wins_only_the_tutorial() {
    let lines: Value = serde_json::from_str(include_str!("winning_lines.json")).unwrap();
    for (name, _) in SHIPPED {
        let mut fight = Fight::on(json!(name));
        for moves in lines[name].as_array().unwrap() {
            fight.order(json!({"moves": moves}));
        }
        assert_eq!(fight.reason(), Some("victory"), "{name}");

        let mut fight = Fight::on(json!(name));
        while fight.stay().reason().is_none() {}
        assert_eq!(fight.reason() == Some("victory"), name == "tutorial", "{name}");
    }
}

impl Fight {
    fn hint(&self, question: Value) -> Value {
        self.position.answer(Seat(0), &Json::of(&question)).unwrap().read().unwrap()
    }
}

#[test]
fn hints_keep_to_the_round_that_they_promised_after_a_players_own_move() {
    let mut fight = Fight::on(json!("archmage"));
    let mut hint = fight.stay().hint(json!("hint"));
    let promised = hint["wins_in_round"].as_u64().unwrap();
    while fight.order(json!({"moves": hint["moves"]})).reason().is_none() {
        hint = fight.hint(json!({"hint_along": hint["later"]}));
        assert_eq!(hint["wins_in_round"], promised);
    }
    assert_eq!((fight.reason(), fight.position.turns_played()), (Some("victory"), promised as u32));
}

#[test]
fn a_hint_never_waits_for_a_bots_hero_or_trusts_a_false_plan() {
    for (name, _) in SHIPPED {
        let fight = Fight::among(json!(name), entrants(&[By::Player, By::Bot])).unwrap();
        let (hint, view) = (fight.hint(json!("hint")), fight.view());
        let own = view["heroes"].as_array().unwrap().iter().filter(|hero| hero["seat"] == 0);
        let classes = own.map(|hero| hero["class"].as_str().unwrap());
        let moves = Value::from_iter(classes.map(|class| (class, hint["moves"][class].clone())));
        fight.position.check(Seat(0), &Json::of(&json!({"moves": moves})), &[]).expect(name);
    }
    let fight = Fight::on(json!("tutorial"));
    let far_off = json!({"rogue": [99, 99], "paladin": [0, 0], "cleric": [0, 0], "mage": [0, 0]});
    assert_eq!(fight.hint(json!({"hint_along": [far_off]})), fight.hint(json!("hint")));
}

#[test]
fn following_hints_wins_every_shipped_level_in_the_promised_round_and_so_do_bots() {
    for (name, _) in SHIPPED {
        let mut fight = Fight::on(json!(name));
        let promised = fight.hint(json!("hint"))["wins_in_round"].take();
        while fight.reason().is_none() {
            let hint = fight.hint(json!("hint"));
            assert_eq!(hint["wins_in_round"], promised, "{name}");
            fight.order(json!({"moves": hint["moves"]}));
        }
        assert_eq!(fight.reason(), Some("victory"), "hints on {name}");

        let mut fight = Fight::among(json!(name), entrants(&[By::Bot; 2])).unwrap();
        while fight.stay().reason().is_none() {}
        assert_eq!(fight.reason(), Some("victory"), "bots on {name}");
    }
}

#[test]
fn the_solver_says_whether_a_level_can_be_won_and_how_soon() {
    let verdict = |boss_hp: u32, attacks| {
        let mut level = level("C.B ... ...", json!({}), attacks);
        level["boss"]["hp"] = json!(boss_hp);
        solve(&Json::of(&level).read().unwrap())
            .unwrap()
            .to_string()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(verdict(6, json!([])), "It can be won in round 3, and no sooner.");
    assert!(verdict(21, json!([])).starts_with("It cannot be won"));
    assert!(
        verdict(6, json!([{"kind": "area", "rows": [0, 1, 2], "damage": 3}]))
            .starts_with("No win was found")
    );
    let guarded = verdict(6, json!([{"kind": "area", "columns": [1, 2], "damage": 3}]));
    assert_eq!(
        guarded,
        "It can be won in round 4. No sooner win was found, and none can come before round 3."
    );
}

#[test]
fn a_wrong_level_is_refused_with_the_field_and_the_cause() {
    let area = json!({"round": 1, "name": "x", "kind": "area", "rows": [0]});
    let attack = |more: Value| {
        let mut attack = json!({"round": 1, "name": "x"});
        attack.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!([attack])
    };
    for (field, value, expected) in [
        ("name", json!("a\u{0}"), "level.name: cannot hold the control character U+0000"),
        ("width", json!(13), "level.width: must be from 3 to 12, not 13"),
        ("rounds", json!(0), "level.rounds: must be from 1 to 30, not 0"),
        ("hieght", json!(5), "level.hieght: unknown field `hieght`"),
        (
            "boss",
            json!({"name": "B", "hp": 9, "at": [3, 0]}),
            "level.boss.at: [3, 0] is off the board, which runs from [0, 0] to [2, 2]",
        ),
        ("heroes", json!([]), "level.heroes: there must be at least one"),
        (
            "heroes",
            json!([{"class": "bard", "at": [0, 0]}]),
            "level.heroes[0].class: unknown variant `bard`",
        ),
        (
            "heroes",
            json!([{"class": "mage", "at": [2, 0]}]),
            "level.heroes[0].at: the boss stands there",
        ),
        (
            "heroes",
            json!([{"class": "mage", "at": [0, 0], "rp": 4}]),
            "level.heroes[0].rp: must be from 0 to 3, not 4",
        ),
        (
            "heroes",
            json!([{"class": "mage", "at": [0, 0]}, {"class": "mage", "at": [0, 1]}]),
            "level.heroes[1].class: there is a Mage already",
        ),
        (
            "attacks",
            json!(vec![area.clone(); 201]),
            "level.attacks: there may be 200 at most, not 201",
        ),
        (
            "attacks",
            json!(vec![area.clone(); 13]),
            "level.attacks[12].round: 12 attacks go off in round 1 already",
        ),
        (
            "attacks",
            attack(json!({"kind": "area", "round": 11, "rows": [0]})),
            "level.attacks[0].round: must be from 1 to 10, not 11",
        ),
        ("attacks", attack(json!({"kind": "area"})), "level.attacks[0].tiles: this kind needs it"),
        (
            "attacks",
            attack(json!({"kind": "area", "tiles": [[0, 0], [0, 259]]})),
            "level.attacks[0].tiles[1]: [0, 259] is off the board",
        ),
        (
            "attacks",
            attack(json!({"kind": "fire", "tiles": []})),
            "level.attacks[0].tiles: this kind takes only on, fuse and damage",
        ),
        (
            "attacks",
            attack(json!({"kind": "fire", "on": ["mage"]})),
            "level.attacks[0].on: the level has no Mage",
        ),
        (
            "attacks",
            attack(json!({"kind": "tether", "on": ["rogue"]})),
            "level.attacks[0].on: a tether joins 2 heroes, not 1",
        ),
    ] {
        let mut level = level("R.B ... ...", json!({}), json!([]));
        level[field] = value;
        let refusal = Fight::among(level, entrants(&[By::Player])).err().unwrap_or_default();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    assert!(
        shipped_level("lich")
            .unwrap_err()
            .to_string()
            .starts_with("level: there is no \"lich\", only tutorial, archmage")
    );
}

#[test]
fn the_level_in_the_docs_can_be_won() {
    let docs = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/players/raid-levels.md"
    ))
    .unwrap();
    let level =
        toml::from_str(docs.split("```toml").nth(1).unwrap().split("```").next().unwrap()).unwrap();
    assert!(docs.contains(&solve(&level).unwrap().to_string()), "{}", solve(&level).unwrap());
}

fn random_level(dice: &mut Dice) -> Value {
    let attack = |_| {
        let tile = [dice.below(4), dice.below(4)];
        let mut on = LETTERS.map(|(_, class)| class);
        dice.shuffle(&mut on);
        let mut attack = match *dice
            .pick(&["area", "tower", "fire", "share", "tether", "knockback", "leap"])
            .unwrap()
        {
            kind @ ("area" | "tower") => json!({"kind": kind, "tiles": [tile]}),
            kind @ ("knockback" | "leap") => json!({"kind": kind, "at": tile}),
            kind => json!({"kind": kind, "on": on[..2]}),
        };
        (attack["round"], attack["damage"]) = (json!(1 + dice.below(4)), json!(dice.below(2)));
        attack
    };
    let mut level = level("RP.. CM.. ..B. ....", json!({}), (0..10).map(attack).collect());
    (level["rounds"], level["boss"]["hp"]) = (json!(4), json!(15 + dice.below(20)));
    level
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// The human's orders are unchecked, so they can clash or be illegal, as in a forged replay.
    #[test]
    fn on_any_level_bots_give_legal_orders_nobody_shares_a_tile_and_no_win_beats_the_bound(seed: u64) {
        let mut dice = Dice::new(&seed.to_string(), 0, "");
        let level = random_level(&mut dice);
        let script = crate::levels::script(&Json::of(&level).read().unwrap()).unwrap();
        let mut fight = Fight::among(level, entrants(&[By::Player, By::Bot, By::Bot])).unwrap();
        while fight.reason().is_none() {
            let [rogue, mage] = [(); 2].map(|()| [dice.below(5), dice.below(5)]);
            fight.turn(vec![submission(0, json!({"moves": {"rogue": rogue, "mage": mage}}))]);
            let living = fight.each("hp").iter().filter(|hp| **hp != 0).count();
            prop_assert_eq!(fight.picture().matches(char::is_alphabetic).count(), living + 1);
        }
        let soonest = crate::solver::fewest_rounds_bound(&script).map_or(99, u64::from);
        prop_assert!(fight.reason() == Some("defeat") || fight.view()["round"].as_u64().unwrap() >= soonest);
    }
}
