//! The forms, choices and sentences that the server sends, so that no client has its own copy.

use serde_json::{Map, Value, json};

use crate::harness::*;

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The values of a form's fields when one field has the given value, and the rest have their defaults.
fn filled_in(fields: &[Value], changed: &Value, value: &Value) -> Map<String, Value> {
    let mut values = Map::new();
    for field in fields {
        let conditions = field["when"].as_object().cloned().unwrap_or_default();
        let holds = |(key, wanted): (&String, &Value)| {
            items(wanted).contains(values.get(key).unwrap_or(&Value::Null))
        };
        if !conditions.iter().all(holds) {
            continue;
        }
        let key = field["key"].as_str().unwrap();
        let default = &field["values"][field["default"].as_u64().unwrap() as usize]["value"];
        let needed = items(&changed["when"][key]).first();
        let chosen = if field == changed { value } else { needed.unwrap_or(default) };
        values.extend((!chosen.is_null()).then(|| (key.into(), chosen.clone())));
    }
    values
}

#[tokio::test]
async fn every_option_that_a_form_offers_makes_a_match() {
    let server = Server::on(Database::sqlite()).await;
    let mut tried = 0;
    for game in items(&server.get("games", None).await["games"]) {
        let fields = items(&game["form"]["options"]);
        for field in fields {
            for value in items(&field["values"]) {
                let options = filled_in(fields, field, &value["value"]);
                let key = field["key"].as_str().unwrap();
                assert_eq!(options.get(key).unwrap_or(&Value::Null), &value["value"], "{field}");
                let request = json!({"game": game["name"], "seats": 2, "options": options});
                let made = server.post("matches", Some(&server.guest().await), request).await.ok();
                assert!(made["summary"].as_str().is_some_and(|text| !text.is_empty()), "{made}");
                tried += 1;
            }
        }
    }
    assert!(tried > 40, "only {tried} values");
}

/// Bots fight until the turns run out, while the player sits still.
async fn watched_fight(server: &Server) -> (String, Socket) {
    let options = json!({"mode": "arena", "bot_level": "hard", "max_turns": 40});
    let settings = json!({"bots": 3, "seed": "log", "min_turn_ms": 0, "options": options});
    let (id, [mut player]) = server.race::<1>(settings).await;
    let mut prompt = player.last("prompt");
    while let Some(turn) = prompt["turn"].as_u64() {
        if items(&prompt["waiting"]).contains(&json!(0)) {
            player.order(turn, drive(0, 0.0, 0.0)).await;
        }
        prompt = player.until("prompt|over").await;
    }
    (id, player)
}

fn logs<'a>(turns: impl IntoIterator<Item = &'a Value>) -> Vec<&'a [Value]> {
    turns.into_iter().map(|turn| items(&turn["log"])).collect()
}

#[tokio::test]
async fn the_log_is_the_same_on_catching_up_and_only_the_finished_replay_has_more() {
    let server = Server::on(Database::sqlite()).await;
    let (id, player) = watched_fight(&server).await;
    let live = logs(player.seen("resolved"));
    let ending = &player.last("over")["ending"];
    assert!(live.concat().len() > 20 && ending.is_string(), "{live:?}");

    let mut late = player.again(&server, 0).await;
    assert_eq!(&late.until("over").await["ending"], ending);
    assert_eq!(logs(late.seen("resolved")), live);

    let mut replay = server.replay_for(&id, player.user.as_ref()).await;
    let is_turn = |line: &&Value| line["type"] == "turn";
    let revealed = logs(replay.iter().filter(is_turn));
    for (live, revealed) in live.iter().zip(&revealed) {
        assert!(live.iter().all(|own| revealed.iter().any(|each| each["text"] == own["text"])));
    }
    assert!(revealed.concat().len() > live.concat().len(), "rivals' private events have sentences");

    // This is how a page gets the words for a replay that was saved without them.
    let turns = replay.iter().filter(is_turn);
    let turns = turns.map(|turn| json!({"events": turn["events"], "view": turn["view"]}));
    let request = json!({"view": replay[0]["view"], "turns": Vec::from_iter(turns)});
    assert_eq!(server.post("games/road/log", None, request).await.ok()["logs"], json!(revealed));

    for line in &mut replay {
        line.as_object_mut().unwrap().remove("log");
    }
    assert!(Server::verify(&replay).await.status.success(), "the log is not verified");
}

/// The orders of every choice that is not barred.
fn orders_of(choices: &Value) -> Vec<Value> {
    let within = |choice: &Value| match choice.get("orders") {
        Some(orders) => vec![orders.clone()],
        None => orders_of(&choice["choices"]),
    };
    items(choices).iter().filter(|choice| choice["barred"].is_null()).flat_map(within).collect()
}

#[tokio::test]
async fn every_choice_that_dungeon_offers_is_accepted() {
    let server = Server::on(Database::sqlite()).await;
    let settings = json!({"game": "dungeon", "seed": "choices", "min_turn_ms": 0});
    let (id, mut player) = server.solo(&server.guest().await, settings).await;
    let (mut prompt, mut tried) = (player.last("prompt"), 0);
    while let Some(turn) = prompt["turn"].as_u64().filter(|&turn| turn <= 12) {
        let offered = orders_of(&prompt["choices"]);
        for orders in &offered {
            player
                .send(json!({"type": "orders", "turn": turn, "orders": orders, "ready": false}))
                .await;
            player.until("accepted").await;
            tried += 1;
        }
        if let Some(first) = offered.first() {
            player.order(turn, first.clone()).await;
        }
        prompt = player.until("prompt|over").await;
    }
    assert!(tried > 30, "only {tried} choices");
    let mut spectator = Socket::open(&server, &id, None, None).await;
    assert_eq!(spectator.until("prompt").await.get("choices"), None);
}

#[tokio::test]
async fn a_replay_saved_by_the_first_release_has_a_log_with_no_server() {
    let home = Home { folder: tempfile::tempdir().unwrap(), server: "127.0.0.1:1".into() };
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/stored/0.1.0/sqlite.db.raid.jsonl");
    std::fs::copy(file, home.folder.path().join("old.jsonl")).unwrap();
    home.window("replay old.jsonl").shows("The Cleric takes 1.").await;
}

#[tokio::test]
async fn a_small_request_cannot_make_a_huge_log() {
    let server = Server::on(Database::sqlite()).await;
    let (_, player) = server.solo(&server.guest().await, json!({"game": "dungeon"})).await;
    let narrate = async |name_bytes| {
        let mut view = player.last("prompt")["view"].take();
        view["combatants"][0]["name"] = json!("x".repeat(name_bytes));
        let events = vec![json!({"kind": "resigned", "seat": 0}); 100];
        let request = json!({"view": view, "turns": [{"events": events, "view": view}]});
        server.post("games/dungeon/log", None, request).await
    };
    assert_eq!(narrate(512).await.ok()["logs"][0][99]["text"], "x".repeat(400));
    assert!(narrate(513).await.refused(400, "bad_request").contains("512 bytes"));
}
