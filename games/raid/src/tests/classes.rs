//! One test for each rule in the table of hero classes.

use super::*;

fn peaceful(drawing: &str, extras: Value) -> Fight {
    Fight::drawn(drawing, extras, json!([]))
}

#[test]
fn each_class_has_its_own_stride_and_first_rp() {
    let fight = peaceful(
        "R....B
         P.....
         C.....
         M.....",
        json!({}),
    );
    assert_eq!([fight.each("rp"), fight.each("hp")], [[0, 3, 0, 0], [3; 4]]);
    for (y, (class, stride)) in
        [("rogue", 3), ("paladin", 1), ("cleric", 2), ("mage", 2)].into_iter().enumerate()
    {
        let check =
            |x| fight.position.check(Seat(0), &Json::of(&json!({"moves": {class: [x, y]}})), &[]);
        assert!(check(stride).is_ok() && check(stride + 1).is_err(), "{class}");
    }
}

#[test]
fn the_rogue_gains_by_moving_and_pays_for_each_blow() {
    let mut fight = peaceful("R.... ...B. .....", json!({}));
    assert_eq!(fight.go("..R.. ...B. .....").used("rogue"), "nothing", "the RP comes next round");
    assert_eq!(fight.each("rp"), [1]);
    assert_eq!(fight.stay().used("rogue"), "quick_daggers 1");
    assert_eq!((fight.each("rp"), fight.stay().used("rogue")), (vec![json!(0)], "nothing".into()));
    for drawing in ["R.... ...B. .....", ".R... ...B. ....."].repeat(2) {
        fight.go(drawing);
    }
    assert_eq!((fight.each("rp"), fight.used("rogue")), (vec![json!(3)], "nothing".into()));
}

#[test]
fn the_rogue_flanks_with_a_living_hero_directly_opposite() {
    let charged = || json!({"rogue": {"rp": 2}, "mage": {"hp": 1}});
    for (drawing, expected) in [
        (".... RBM. ....", "flank 2"),
        ("R... .B.. ..M.", "flank 2"),
        ("R... .BM. ....", "quick_daggers 1"),
        (".... RB.M ....", "quick_daggers 1"),
        (".... R.BM ....", "nothing"),
    ] {
        assert_eq!(peaceful(drawing, charged()).stay().used("rogue"), expected, "{drawing}");
    }
    let mut fight =
        Fight::drawn("... RBM ...", charged(), json!([{"kind": "area", "tiles": [[2, 1]]}]));
    assert_eq!([(); 2].map(|()| fight.stay().used("rogue")), ["flank 2", "quick_daggers 1"]);
}

#[test]
fn the_paladin_spends_three_blades_and_is_refilled_when_another_is_hurt() {
    let blow = |round, x| json!({"round": round, "kind": "area", "tiles": [[x, 1]]});
    let mut fight = Fight::drawn(".... BP.R ....", json!({}), json!([blow(3, 1), blow(4, 3)]));
    let rounds =
        [(); 6].map(|()| (fight.stay().used("paladin"), fight.each("rp")[1].as_u64().unwrap()));
    let expected = [
        ("holy_blade 1", 2),
        ("holy_blade 1", 1),
        ("holy_blade 1", 0),
        ("nothing", 3),
        ("vengeful_smite 3", 3),
        ("holy_blade 1", 2),
    ];
    assert_eq!(rounds, expected.map(|(used, rp)| (used.to_owned(), rp)));
}

#[test]
fn the_paladin_smites_within_three_and_even_for_the_fallen() {
    for (drawing, expected) in
        [("R.... B..P. .....", "vengeful_smite 3"), ("R.... B...P .....", "nothing")]
    {
        let mut fight =
            Fight::drawn(drawing, json!({}), json!([{"kind": "area", "rows": [0], "damage": 3}]));
        assert_eq!(fight.stay().stay().used("paladin"), expected);
    }
}

#[test]
fn the_cleric_banishes_in_melee_for_rp_and_else_casts_sun_ray() {
    let mut fight = peaceful("C....B ...... ......", json!({"cleric": {"hp": 2}}));
    assert_eq!(fight.go("..C..B ...... ......").used("cleric"), "sun_ray 1");
    assert_eq!(fight.each("rp"), [0]);
    assert_eq!(fight.go(".....B ....C. ......").used("cleric"), "banish 2");
    assert_eq!(fight.stay().used("cleric"), "heal 0");
    assert_eq!([fight.each("hp"), fight.each("rp")], [[3], [0]]);
}

#[test]
fn the_cleric_heals_everyone_hurt_within_one_for_one_rp() {
    let hurt = json!({"rogue": {"hp": 1}, "cleric": {"hp": 2, "rp": 2}, "mage": {"hp": 1}});
    let mut fight = peaceful(
        "RP..
         .CB.
         ...M",
        hurt,
    );
    assert_eq!(fight.stay().used("cleric"), "heal 0");
    assert_eq!([fight.each("hp"), fight.each("rp")], [[2, 3, 3, 1], [0, 2, 1, 1]]);
    assert_eq!(fight.go("RP.. ..BC ...M").each("hp"), [2, 3, 3, 2]);
}

#[test]
fn the_mage_builds_up_by_standing_still_and_the_storm_strikes_twice() {
    let mut fight = peaceful("M..B .... ....", json!({}));
    let rounds = [(); 5].map(|()| (fight.stay().used("mage"), fight.events_of("storm").len()));
    let expected = [
        ("nothing", 0),
        ("call_lightning 1", 0),
        ("arcane_ray 2", 1),
        ("obliteration 3", 1),
        ("obliteration 3", 0),
    ];
    assert_eq!(rounds, expected.map(|(used, storm)| (used.to_owned(), storm)));
    assert_eq!(fight.view()["boss"]["hp"], 100 - 11);
}

#[test]
fn the_mage_still_casts_in_the_round_of_moving_and_only_within_three() {
    let mut fight = peaceful("M...B ..... .....", json!({"mage": {"rp": 2}}));
    assert_eq!(fight.go("M...B ..... .....").used("mage"), "nothing");
    assert_eq!(fight.go("....B .M... .....").used("mage"), "obliteration 3");
    assert_eq!(fight.each("rp"), [0]);
}

#[test]
fn a_storm_never_strikes_twice_in_a_round_and_outlives_the_mage() {
    let mut fight = Fight::drawn(
        "M.B ... ..P",
        json!({"mage": {"rp": 1}}),
        json!([{"round": 3, "kind": "area", "rows": [0], "damage": 3}]),
    );
    fight.go(".MB ... ..P");
    assert_eq!([(); 5].map(|()| fight.stay().events_of("storm").len()), [1, 1, 1, 1, 0]);
    assert_eq!(fight.each("hp"), [3, 0]);
}
