//! A fight, a jump, a scout, the gang's home and the party picker.

use turnpike_road_types::Gang;

use crossterm::event::KeyCode;
use insta::assert_snapshot;
use ratatui::{Terminal, backend::TestBackend, style::Color};
use serde_json::{Value, json};

use super::{home::Home, party_picker::PartyPicker};
use crate::tui::{Action, Destination, games::GamePage, tests::*};

const FIGHT: &str = include_str!("fight.jsonl");
const JUMP: &str = include_str!("jump.jsonl");
const SCOUT: &str = include_str!("scout.jsonl");
const GANG: &str = include_str!("gang.jsonl");

fn recorded(kind: &str, turn: u64) -> Value {
    lines(FIGHT).into_iter().find(|each| each["type"] == kind && each["turn"] == turn).unwrap()
}

/// At the prompt of a turn in an arena, with two cars a side.
fn fighting(turn: u64) -> Viewer {
    let mut info = info("running");
    info["seats"].as_array_mut().unwrap().truncate(2);
    let mut viewer = Viewer::arriving(&info, ANN, Some(0));
    viewer.receive(&lines(FIGHT)[1]);
    for earlier in 1..turn {
        viewer.receive(&recorded("prompt", earlier));
        viewer.receive(&recorded("resolved", earlier));
        viewer.0.pass_time(SECOND);
    }
    viewer.receive(&recorded("prompt", turn));
    viewer.0.pass_time(SECOND);
    viewer
}

fn targets(viewer: &mut Viewer, keys: &str) -> Value {
    let last = sent(viewer.press(keys)).pop().unwrap();
    let of = |car: &Value| {
        car["guns"].as_array().unwrap().iter().map(|gun| gun["target"].clone()).collect::<Value>()
    };
    last["orders"]["vehicles"].as_array().unwrap().iter().map(of).collect()
}

#[test]
fn tab_goes_through_cars_and_guns_and_each_can_be_aimed() {
    let mut viewer = fighting(1);
    let near = targets(&mut viewer, "e")[0][0].as_u64().unwrap();
    let far = 5 - near;
    assert_eq!(targets(&mut viewer, "\t\te"), json!([[near, far, near], [null, null, null]]));
    assert_eq!(targets(&mut viewer, "\tz"), json!([[near, far, null], [null, null, null]]));
    assert!(targets(&mut viewer, "\t\te")[1][0].is_u64());
    assert_eq!(targets(&mut viewer, "nz")[0], json!([null, null, null]));
    assert!(!targets(&mut viewer, "v").to_string().contains("null"));
}

#[test]
fn unchanged_orders_cost_no_keys_and_a_beaten_target_is_dropped() {
    let mut viewer = fighting(1);
    let aimed = targets(&mut viewer, "gngv\n");
    viewer.receive(&recorded("resolved", 1));
    let mut prompt = recorded("prompt", 2);
    viewer.receive(&prompt);
    viewer.0.pass_time(SECOND);
    assert_eq!(targets(&mut viewer, "\n"), aimed);

    prompt["turn"] = json!(3);
    prompt["view"]["vehicles"][aimed[0][0].as_u64().unwrap() as usize]["status"] = json!("wrecked");
    viewer.receive(&prompt);
    assert_eq!(targets(&mut viewer, "\n")[0], json!([null, null, null]));
}

#[test]
fn a_gun_and_its_reasons_then_the_log() {
    let mut viewer = fighting(7);
    viewer.press("e\t");
    viewer.receive(&recorded("preview", 7));
    let aiming = viewer.screen() + &render(60, 16, |frame| viewer.0.draw(frame));
    viewer.press("l");
    assert_snapshot!(aiming + &viewer.screen());
    assert!(viewer.0.press(KeyCode::Esc.into()).is_empty() && !viewer.screen().contains("Log"));
    assert!(viewer.press("fff").is_empty() && !viewer.screen().contains("│#1 sedan"));
    viewer.press("←");
    assert!(viewer.screen().contains("│#1 sedan"), "steering brings the camera back");
}

#[test]
fn an_explosion_flashes_in_real_time_and_its_smoke_hangs_until_the_next_turn() {
    let after = |explodes: bool| {
        let mut viewer = fighting(1);
        let (mut resolved, next) = (recorded("resolved", 1), recorded("prompt", 2));
        let car = &next["view"]["vehicles"][0];
        let explosion = json!({"kind": "explosion", "tick": 31, "of": "rocket", "x": car["x"], "y": car["y"], "radius": 12_000});
        resolved["events"] = json!(Vec::from_iter(explodes.then_some(explosion)));
        viewer.receive(&resolved);
        viewer.receive(&next);
        viewer.0.pass_time(SECOND);
        viewer
    };
    let mut viewer = after(true);
    let mut maps = vec![viewer.map()];
    while viewer.0.is_moving() {
        viewer.0.pass_time(SECOND / 5);
        maps.push(viewer.map());
    }
    maps.dedup();
    assert_eq!(maps.len(), 4, "time stands still, and the flash burns on");
    viewer.0.pass_time(10 * SECOND);
    assert!(viewer.map() == maps[3] && maps[3] != after(false).map(), "the smoke should hang");
}

/// A gang that has just come back from a fight.
fn gang() -> Gang {
    let mut gang = lines(GANG).remove(0);
    let (name, car) = (gang["members"][0]["name"].clone(), &mut gang["cars"][0]);
    (car["hull"], car["guns"][0]["broken"], car["repair_price"]) =
        (json!(12), json!(true), json!(30));
    (gang["members"][0]["health"], gang["members"][0]["heals_in_ms"]) =
        (json!(35), json!(3_900_000));
    gang["results"] = json!([{"match": ANN, "mode": "arena", "place": 1, "won": true, "prize": 1350, "wounded": [name], "killed": ["Vik Ash"]}]);
    gang["results"][0]["changes"] = json!(["Vik Ash was killed.", "You earned $1350."]);
    typed(&gang)
}

fn press(home: &mut Home, keys: &str) -> Option<Action> {
    keys.chars().filter_map(|each| home.press(key(each))).last()
}

#[test]
fn every_tab_of_the_home_fits_a_small_terminal() {
    let mut home = Home::new(gang());
    let screens = ["1", "2↓", "3↓", "↓\n", "4", "5"].map(|keys| {
        assert!(press(&mut home, keys).is_none());
        render(80, 24, |frame| home.draw(frame))
    });
    assert_snapshot!(screens.concat());
}

#[test]
fn a_deed_at_home_waits_for_a_yes() {
    let mut home = Home::new(gang());
    assert!(press(&mut home, "3\nnxx").is_none());
    let Some(Action::AtHome("road", deed)) = press(&mut home, "\ny") else { panic!() };
    assert_eq!(deed.text(), r#"{"do":"repair","car":1}"#);
}

#[test]
fn after_a_win_a_hasty_enter_chooses_nothing_and_p_pushes_on() {
    let (messages, mut info) = (lines(SCOUT), info("running"));
    info["seats"].as_array_mut().unwrap().truncate(1);
    let mut viewer = Viewer::arriving(&info, ANN, Some(0));
    viewer.receive(&messages[1]);
    let mut prompt = messages.into_iter().find(|each| each["type"] == "prompt").unwrap();
    viewer.receive(&prompt);
    viewer.0.pass_time(SECOND);
    let fighting = viewer.screen();

    prompt["turn"] = json!(2);
    prompt["view"]["scout"]["phase"] = json!("choosing");
    prompt["view"]["scout"]["report"] = json!(["#1 gets $400 and pipe gun."]);
    viewer.receive(&prompt);
    viewer.0.pass_time(SECOND);
    assert!(viewer.press("\n").is_empty());
    assert_snapshot!(fighting + &viewer.screen());
    assert_eq!(sent(viewer.press("p"))[0]["orders"]["push_on"], true);
    assert!(viewer.screen().contains("You will push on."));
}

#[test]
fn nobody_joins_a_fight_before_seeing_the_stakes() {
    let mut info = info("open");
    let mut stock_only = gang();
    stock_only.cars.clear();
    assert!(
        PartyPicker::new(typed(&info), stock_only, Default::default(), true).is_none(),
        "a race has nothing to choose"
    );

    (info["options"], info["summary"]) = (json!({"mode": "arena"}), json!("arena, yard"));
    let mut picker =
        PartyPicker::new(typed(&info), gang(), typed(&json!({"vehicles": [{"car": 1}]})), true)
            .unwrap();
    picker.request_stakes();
    assert!(picker.press(key('\n')).is_none());
    picker.stakes_received(typed(&lines(GANG)[1]), 1);
    assert_snapshot!(render(80, 16, |frame| picker.draw(frame)));

    let Some(Action::FetchStakes(_, join, 2)) = picker.press(key('←')) else { panic!() };
    assert_eq!(join.entry.unwrap().text(), r#"{"vehicles":[{"stock":"banger"}]}"#);
    picker.stakes_received(typed(&lines(GANG)[1]), 1);
    assert!(picker.press(key('\n')).is_none(), "that was the answer for the other car");
    picker.stakes_received(typed(&lines(GANG)[1]), 2);
    assert!(matches!(picker.press(key('\n')), Some(Action::Go(Destination::Seat(..)))));
}

/// At the prompt of a turn in which a car goes up a hill, off a ramp and onto its roof, with its ghost.
fn jumping(turn: u64) -> Viewer {
    let (messages, mut info) = (lines(JUMP), info("running"));
    info["seats"].as_array_mut().unwrap().truncate(2);
    let mut viewer = Viewer::arriving(&info, ANN, Some(0));
    viewer.receive(&messages[1]);
    let is_due = |message: &&Value| match message["type"].as_str().unwrap() {
        "prompt" => message["turn"].as_u64() <= Some(turn),
        "resolved" => message["turn"].as_u64() < Some(turn),
        "preview" => message["turn"] == turn,
        _ => false,
    };
    for message in messages.iter().filter(is_due) {
        viewer.receive(message);
        viewer.0.pass_time(SECOND);
    }
    viewer
}

#[test]
fn a_jump_shows_its_gradient_flight_height_and_tilt() {
    assert_snapshot!([6, 7, 10].map(|turn| jumping(turn).screen()).concat());
}

#[test]
fn ground_that_rises_up_the_screen_is_lighter_than_ground_that_falls_and_a_level_track_has_no_shading()
 {
    let greys = |viewer: Viewer| {
        let mut terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let screen = terminal.draw(|frame| viewer.0.draw(frame)).unwrap();
        let grey = |row| match screen.buffer[(27, row)].bg {
            Color::Indexed(grey) => Some(grey),
            _ => None,
        };
        Vec::from_iter((0..24).filter_map(grey))
    };
    let [climbing, falling] = [3, 9].map(|turn| greys(jumping(turn)));
    assert!(climbing.len() > 15 && climbing[8] > falling[8], "{climbing:?} {falling:?}");
    assert!(greys(fighting(1)).is_empty());
}
