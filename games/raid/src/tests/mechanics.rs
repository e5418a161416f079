//! The boss's attacks, and the order of a round.

use super::*;

fn under(drawing: &str, attacks: Value) -> Fight {
    Fight::drawn(drawing, json!({}), attacks)
}

#[test]
fn areas_overlap_and_each_one_hits() {
    let mut fight = under(
        "RP.. C... ..MB",
        json!([{"kind": "area", "rows": [0], "tiles": [[0, 0]]}, {"kind": "area", "columns": [0]}]),
    );
    assert_eq!(fight.view()["danger"][0], json!({"at": [0, 0], "areas": 2, "damage": 2}));
    assert_eq!(fight.stay().each("hp"), [1, 2, 2, 3]);
    assert_eq!(fight.view()["danger"], json!([]));
}

#[test]
fn a_fire_follows_its_bearer_and_explodes_when_its_fuse_has_run_out() {
    let mut fight = under(
        "R.... .P... ...MB",
        json!([{"round": 2, "kind": "fire", "on": ["rogue"], "fuse": 2}]),
    );
    assert_eq!(
        [(); 3].map(|()| fight.stay().view()["marks"][0]["fuse"].as_u64()),
        [Some(2), Some(1), Some(0)]
    );
    assert_eq!(fight.go("..... .P.R. ...MB").each("hp"), [1, 3, 1]);
}

#[test]
fn fires_go_off_together_unless_an_area_felled_the_bearer_first() {
    let fires =
        [json!({"kind": "fire", "on": ["rogue"]}), json!({"kind": "fire", "on": ["paladin"]})];
    let weak = || json!({"paladin": {"hp": 1}});
    assert_eq!(
        Fight::drawn("RPM.. ..... ...CB", weak(), json!(fires)).stay().each("hp"),
        [0, 0, 3, 1]
    );
    let attacks = json!([fires[0], fires[1], {"kind": "area", "tiles": [[1, 0]]}]);
    let mut fight = Fight::drawn("RPM.. ..... ...CB", weak(), attacks);
    assert_eq!(fight.stay().each("hp"), [1, 0, 3, 3]);
    assert_eq!(
        fight.go(".RM.. ..... ...CB").picture(),
        ".RM.. ..... ...CB",
        "the fallen leave the board"
    );
}

#[test]
fn victory_comes_before_the_bosss_blow_and_the_ultimate_after_the_last_round() {
    for (boss_hp, reason, hp) in [(2, "victory", 3), (3, "defeat", 0)] {
        let mut level = level("C.B ... ...", json!({}), json!([]));
        (level["boss"]["hp"], level["rounds"]) = (json!(boss_hp), json!(2));
        let mut fight = Fight::on(level);
        assert_eq!(fight.stay().view()["boss"]["casting"], json!(["Ultimate"]));
        fight.stay();
        assert_eq!((fight.reason(), &fight.each("hp")[0]), (Some(reason), &json!(hp)));
    }
    let mut level = level(
        "M.B ... ...",
        json!({"mage": {"rp": 1}}),
        json!([{"round": 2, "kind": "area", "rows": [0], "damage": 9}]),
    );
    level["boss"]["hp"] = json!(4);
    assert_eq!(Fight::on(level.clone()).stay().stay().reason(), Some("victory"), "by the storm");
    level["boss"]["hp"] = json!(5);
    assert_eq!(Fight::on(level).stay().stay().reason(), Some("defeat"));
}

#[test]
fn a_shared_blow_is_split_among_those_who_stand_together() {
    for (drawing, hp) in [
        ("R.P. .... C.MB", [0, 3, 3, 3]),
        ("RP.. .... C.MB", [1, 1, 3, 3]),
        ("RP.. CM.. ...B", [2; 4]),
    ] {
        assert_eq!(
            under(drawing, json!([{"kind": "share", "on": ["rogue"]}])).stay().each("hp"),
            hp
        );
    }
}

#[test]
fn each_empty_tower_hurts_everyone() {
    for (drawing, hp) in [("R.M .B. ...", 3), ("RM. .B. ...", 2), ("... RBM ...", 1)] {
        assert_eq!(
            under(drawing, json!([{"kind": "tower", "tiles": [[0, 0], [2, 0]]}])).stay().each("hp"),
            [hp; 2]
        );
    }
}

#[test]
fn a_knockback_pushes_into_areas_and_edges_and_is_no_move() {
    let attacks = json!([{"kind": "area", "tiles": [[3, 3]]}, {"kind": "knockback", "at": [0, 0]}]);
    let mut fight = under(
        "B.RP.
         .M...
         C....
         .....
         .....",
        attacks,
    );
    assert_eq!(fight.stay().picture(), "B..RP ..... ..... ...M. C....");
    assert_eq!([fight.each("hp"), fight.each("rp")], [[3, 2, 3, 2], [0, 3, 0, 1]]);
}

#[test]
fn a_tether_hurts_both_unless_they_are_far_enough_apart() {
    for (drawing, hp) in [("R..M. ..B.. .....", 1), ("R...M ..B.. .....", 3)] {
        assert_eq!(
            under(drawing, json!([{"kind": "tether", "on": ["rogue", "mage"]}])).stay().each("hp"),
            [hp; 2]
        );
    }
}

#[test]
fn the_boss_leaps_hurts_those_near_and_shares_no_tile() {
    let mut fight = under("B..R ..P. M...", json!([{"kind": "leap", "at": [3, 0]}]));
    assert_eq!(
        (fight.stay().picture().as_str(), fight.each("hp") == [1, 1, 3]),
        ("R..B ..P. M...", true)
    );
}

#[test]
fn a_symbol_is_explained_and_forecast_only_once_it_has_gone_off() {
    let fire = |round| json!({"round": round, "kind": "fire", "on": ["rogue"], "damage": 1});
    let mut fight = under("R.B ... ...", json!([fire(1), fire(2), {"kind": "area", "rows": [0]}]));
    let forecast = |fight: &Fight| {
        let preview: Value = fight
            .position
            .preview(Seat(0), &Json::empty_object(), &[], false)
            .unwrap()
            .to_json()
            .read()
            .unwrap();
        (preview["heroes"][0]["hp"].clone(), preview["unknown"].clone())
    };
    let told = |fight: &Fight| format!("{} {}", fight.view(), fight.position.scene().text());
    assert_eq!(
        fight.view()["marks"],
        json!([{"name": "Blow", "symbol": "triangle", "on": ["rogue"], "tiles": [], "fuse": 0}])
    );
    assert_eq!(forecast(&fight), (json!(2), json!(["triangle"])));
    assert!(!told(&fight).contains("fire") && !told(&fight).contains("explodes"));

    assert_eq!(fight.stay().events_of("learned").len(), 1);
    assert_eq!(forecast(&fight), (json!(0), json!([])));
    fight.order(json!({"restart": true}));
    assert_eq!((forecast(&fight).0, told(&fight).contains("explodes")), (json!(1), true));
}
