//! The raid screen, on a lone player's win over the Archmage.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::tui::{Action, Destination, tests::*};

const RAID: &str = include_str!("raid.jsonl");

fn recorded(kind: &str, turn: u64) -> Value {
    lines(RAID).into_iter().find(|each| each["type"] == kind && each["turn"] == turn).unwrap()
}

fn raiding(turn: u64) -> Viewer {
    let mut info = lines(RAID)[0]["match"].take();
    (info["code"], info["seats"][0]["account"]) = (json!("K7M2QX"), json!(ANN));
    let mut viewer = Viewer::arriving(&info, ANN, Some(0));
    viewer.receive(&lines(RAID)[1]);
    for earlier in 1..turn {
        viewer.receive(&recorded("prompt", earlier));
        viewer.receive(&recorded("resolved", earlier));
    }
    viewer.receive(&recorded("prompt", turn));
    viewer.0.pass_time(60 * SECOND);
    viewer
}

fn moves(viewer: &mut Viewer, keys: &str) -> Value {
    sent(viewer.press(keys)).pop().map_or(Value::Null, |mut last| last["orders"]["moves"].take())
}

#[test]
fn a_hint_with_its_forecast_among_overlapping_areas() {
    let mut viewer = raiding(3);
    viewer.receive(&recorded("answer", 3));
    viewer.receive(&recorded("preview", 3));
    assert_snapshot!(viewer.screen() + &render(60, 16, |frame| viewer.0.draw(frame)));
}

#[test]
fn arrows_place_a_hero_within_reach_and_pass_over_allies_and_the_boss() {
    let mut viewer = raiding(1);
    assert_eq!(moves(&mut viewer, "←←←"), json!({"rogue": [0, 5]}));
    assert_eq!(moves(&mut viewer, "4↑↑"), json!({"rogue": [0, 5], "mage": [3, 5]}));
    assert_eq!(moves(&mut viewer, "↑→"), json!({"rogue": [0, 5], "mage": [4, 4]}));
    assert_eq!(moves(&mut viewer, "\t\t↑"), Value::Null, "the Paladin's cursor is on the boss");
    assert_eq!(moves(&mut viewer, "←")["paladin"], json!([2, 3]));
}

#[test]
fn a_refused_move_goes_back_to_what_the_server_has() {
    let mut viewer = raiding(1);
    viewer.press("←←");
    viewer.receive(&json!({"type": "accepted", "turn": 1, "id": 1}));
    let again = viewer.receive(
        &json!({"type": "error", "code": "invalid_orders", "message": "in the way", "id": 2}),
    );
    assert_eq!(
        (&again[0]["orders"]["moves"], viewer.status().as_str()),
        (&json!({"rogue": [1, 5]}), "in the way")
    );
}

#[test]
fn a_round_plays_step_by_step_and_a_key_skips_it_without_moving_anyone() {
    let mut viewer = raiding(2);
    viewer.receive(&recorded("resolved", 2));
    viewer.receive(&recorded("prompt", 3));
    let mut screens = Vec::new();
    for _ in 0..4 {
        viewer.0.pass_time(SECOND / 2);
        screens.push(viewer.screen());
    }
    screens.dedup();
    assert!(screens.len() == 4 && screens[3].contains("round 2 of 10"));
    assert!(viewer.press("\n").is_empty() && viewer.screen().contains("round 3 of 10"));
}

#[test]
fn a_win_offers_the_next_level() {
    let over = lines(RAID).pop().unwrap();
    let turn = over["view"]["round"].as_u64().unwrap();
    let mut viewer = raiding(turn);
    viewer.receive(&recorded("resolved", turn));
    viewer.receive(&over);
    assert!(viewer.press("\n").is_empty() && viewer.screen().contains("Victory!"));
    let [Action::Go(Destination::Create(next))] = &viewer.press("n")[..] else { panic!() };
    assert_eq!(next.options.as_ref().unwrap().text(), r#"{"level":"ogre"}"#);
}

#[test]
fn a_symbol_is_explained_as_soon_as_it_has_gone_off() {
    assert!(!raiding(4).screen().contains("A fire explodes"));
    assert!(raiding(5).screen().contains("▲ A fire explodes on its bearer"));
}

#[test]
fn a_hero_gives_way_when_an_ally_stays_after_all() {
    let mut viewer = raiding(1);
    let mut prompt = recorded("prompt", 1);
    prompt["view"]["heroes"][1]["seat"] = json!(1);
    viewer.receive(&prompt);
    let draft = |moves| json!({"type": "draft", "turn": 1, "seat": 1, "ready": false, "orders": {"moves": moves}});
    viewer.receive(&draft(json!({"paladin": [4, 4]})));
    assert_eq!(moves(&mut viewer, "↑→"), json!({"rogue": [3, 4]}));
    let last = viewer.receive(&draft(json!({}))).pop().unwrap();
    assert_eq!(last["orders"]["moves"], json!({"rogue": [2, 5]}));
    assert_eq!(viewer.status(), "An ally is in the Rogue's way after all. Place them again.");
}
