//! Dungeon's screens, on the start of a stock party's trip in active `atb`, and a newcomer's town.

use crossterm::event::KeyCode;
use insta::assert_snapshot;
use serde_json::{Value, json};
use turnpike::protocol::Json;

use super::town::TownScreen;
use crate::tui::{Action, Destination, games::GamePage, tests::*};

const TRIP: &str = include_str!("dungeon.jsonl");

fn recorded(kind: &str, turn: usize) -> Value {
    lines(TRIP).into_iter().find(|each| each["type"] == kind && each["turn"] == turn).unwrap()
}

fn prompt(turn: usize) -> Value {
    let mut prompt = recorded("prompt", turn);
    prompt["ms_left"] = Value::Null;
    prompt
}

fn arriving(turn: usize) -> Viewer {
    let mut info = lines(TRIP)[0]["match"].take();
    info["code"] = json!("K7M2QX");
    let mut viewer = Viewer::arriving(&info, ANN, Some(0));
    viewer.receive(&lines(TRIP)[1]);
    viewer.receive(&prompt(turn));
    viewer
}

/// The first turn in which a hero is ready.
fn first_choice() -> usize {
    (1..).find(|&turn| prompt(turn)["view"]["ready"] != json!([])).unwrap()
}

fn escape(viewer: &mut Viewer) -> Vec<Action> {
    viewer.0.press(KeyCode::Esc.into())
}

#[test]
fn the_map_and_a_battle() {
    let mut viewer = arriving(first_choice());
    viewer.press("\n");
    let small = render(60, 16, |frame| viewer.0.draw(frame));
    assert_snapshot!(arriving(1).screen() + &viewer.screen() + &small);
}

#[test]
fn the_ability_menu_shows_five_rows_and_scrolls() {
    let mut viewer = arriving(first_choice());
    let view = &prompt(first_choice())["view"];
    let hero = &view["combatants"][view["ready"][0].as_u64().unwrap() as usize];
    let abilities: Vec<_> = hero["abilities"]
        .as_array()
        .unwrap()
        .iter()
        .map(turnpike::protocol::words::title)
        .collect();
    viewer.press("↓\n");
    let mut after = |key| {
        viewer.press(key);
        let rows: Vec<_> = viewer.screen().lines().skip(16).take(5).map(String::from).collect();
        let first = abilities.iter().position(|name| rows[0].contains(name)).unwrap();
        (first + 1, rows.iter().position(|row| row.contains('›')).unwrap() + 1)
    };
    assert_eq!(["↓"; 7].map(&mut after), [(1, 2), (1, 3), (1, 4), (2, 4), (3, 4), (3, 5), (1, 1)]);
    assert_eq!(after("↑"), (3, 5));
}

#[test]
fn every_menu_can_be_backed_out_of_and_the_last_escape_stays_in_a_running_fight() {
    let mut viewer = arriving(first_choice());
    let verbs = viewer.screen();
    for (keys, depth) in [("\n", 1), ("↓\n\n", 2), ("↓↓\n\n", 2), ("l", 1)] {
        assert!(viewer.press(keys).is_empty() && viewer.screen() != verbs);
        assert!((0..=depth).all(|_| escape(&mut viewer).is_empty()));
        viewer.press(&"↑".repeat(keys.matches('↓').count()));
        assert_eq!(viewer.screen(), verbs, "{keys}");
    }
    assert!(matches!(escape(&mut arriving(1))[..], [Action::Go(Destination::Lobby)]));
}

#[test]
fn an_open_menu_outlasts_a_turn_and_an_order_stands_until_it_is_refused() {
    let turn = first_choice();
    let mut viewer = arriving(turn);
    let later = |turn_later: usize| {
        let mut later = prompt(turn);
        later["turn"] = json!(turn_later);
        // With one hero ready, the menu can only be theirs.
        later["view"]["ready"].as_array_mut().unwrap().truncate(1);
        later["choices"].as_array_mut().unwrap().truncate(1);
        later
    };
    viewer.press("\n");
    viewer.receive(&json!({"type": "resolved", "turn": turn, "events": []}));
    viewer.receive(&later(turn + 1));
    let ready = viewer.status();
    let order = sent(viewer.press("\n"));
    assert_eq!(
        (&order[0]["turn"], &order[0]["orders"]["actions"][0]["do"]),
        (&json!(turn + 1), &json!("attack"))
    );
    assert!(viewer.receive(&later(turn + 5)).is_empty() && viewer.status() != ready);
    viewer.receive(&json!({"type": "error", "code": "stale_turn", "message": "", "id": 1}));
    assert!(viewer.receive(&later(turn + 6)).is_empty() && viewer.status() == ready);
}

#[test]
fn meters_move_with_each_tick_and_the_strip_scrolls_as_actors_act() {
    let turn = first_choice();
    let mut viewer = arriving(turn - 1);
    let mut screens = Vec::new();
    for turn in turn - 1..turn + 2 {
        viewer.receive(&recorded("resolved", turn));
        viewer.receive(&prompt(turn + 1));
        for _ in 0..8 {
            screens.push(viewer.screen());
            viewer.0.pass_time(SECOND / 8);
        }
    }
    let distinct = |columns: std::ops::Range<usize>, rows| {
        let part = |screen: &String| -> String {
            let rows = screen.lines().take(rows);
            rows.flat_map(|row| row.chars().take(columns.end).skip(columns.start)).collect()
        };
        screens.iter().map(part).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert!(distinct(40..47, 10) >= 6 && distinct(62..80, 21) >= 4);
}

fn town() -> TownScreen {
    TownScreen::new(Json::parse(include_str!("town.json")).unwrap())
}

fn in_town(town: &mut TownScreen, keys: &str) -> Value {
    match keys.chars().filter_map(|each| town.press(key(each))).last() {
        Some(Action::AtHome("dungeon", deed)) => json!(deed),
        Some(Action::Go(Destination::Create(request))) => json!(request),
        _ => Value::Null,
    }
}

#[test]
fn the_town_offers_what_the_purse_and_the_gates_allow() {
    assert_eq!(in_town(&mut town(), "↓\n"), Value::Null, "the second dungeon is shut");
    let options =
        json!({"initiative": "atb", "clock": "active", "pause_meters": true, "dungeon": 0});
    assert_eq!(in_town(&mut town(), "↑↑\n\n\n↓↓↓\n")["options"], options);
    assert_eq!(in_town(&mut town(), "→w\n")["item"], "dagger");
    assert_eq!(in_town(&mut town(), "→xn"), Value::Null);
    assert_eq!(in_town(&mut town(), "→→→\ny"), json!({"do": "craft", "item": "dagger"}));
    let mut town = town();
    assert_eq!(in_town(&mut town, "→→→↓\ny↓\n"), Value::Null);
    assert_snapshot!(render(80, 24, |frame| town.draw(frame)));
}
