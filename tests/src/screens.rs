//! What the server tells a screen, so that every tab and device agrees.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    the_log_has_what_a_seat_was_sent_in_pages,
    a_result_tells_only_its_player_what_changed_at_home,
    the_suggested_entry_is_the_last_one_or_else_the_players_own_car,
    a_match_socket_hears_of_other_matches_and_never_of_its_own,
    a_guest_takes_a_free_name_and_stays_muted,
);

async fn the_log_has_what_a_seat_was_sent_in_pages(database: Database) {
    let (server, options) = (
        Server::on(database).await,
        json!({"mode": "practice", "track": "yard", "max_turns": 205}),
    );
    let ann = server.guest().await;
    let (id, mut socket) = server.solo(&ann, json!({"options": options, "seed": "log"})).await;
    for turn in 1..=205 {
        // Back and forth between the walls, so that there are crashes to tell of.
        socket.order(turn, drive(0, 0.3, if turn % 20 < 10 { 1.0 } else { -1.0 })).await;
        socket.until("prompt|over").await;
    }
    let told = socket.seen("resolved").into_iter().filter(|each| each["log"][0].is_object());
    let told = Vec::from_iter(told.map(|each| json!({"turn": each["turn"], "log": each["log"]})));
    assert!(told.len() > 5, "{told:?}");

    let latest = server.get(&format!("matches/{id}/log"), Some(&ann)).await;
    let earliest = server.get(&format!("matches/{id}/log?before=6"), Some(&ann)).await;
    assert_eq!([&latest["next"], &earliest["next"]], [&json!(6), &Value::Null]);
    let pages = [earliest, latest].map(|page| page["turns"].as_array().unwrap().clone());
    assert_eq!(pages.concat(), told);
    assert_eq!(server.get(&format!("matches/{id}/log?before=0"), None).await["turns"], json!([]));
}

async fn a_result_tells_only_its_player_what_changed_at_home(database: Database) {
    let server = Server::on(database).await;
    let (ann, mut ids) = (server.register("Ann").await, Vec::new());
    for game in ["dungeon", "raid"] {
        let (id, mut socket) = server.solo(&ann, json!({"game": game})).await;
        socket.resign().await;
        socket.until("over").await;
        ids.push(id);
    }
    let path = format!("history?name=Ann&match={}", ids[0]);
    let own = server.column(&path, Some(&ann), "results", "at_home").await;
    assert_eq!(own, [json!(["You brought no loot home."])]);
    assert_eq!(server.column(&path, None, "results", "at_home").await, [Value::Null]);
}

async fn the_suggested_entry_is_the_last_one_or_else_the_players_own_car(database: Database) {
    let server = Server::on(database).await;
    let ann = server.guest().await;
    let suggested = async |id: &str| {
        server.get(&format!("matches/{id}/stakes"), Some(&ann)).await["entry"].take()
    };
    let id = server.create(&ann, json!({"seats": 2, "bots": 1})).await;
    assert_eq!(suggested(&id).await, Value::Null);
    server.post("games/road/home", Some(&ann), json!({"do": "buy", "chassis": "buggy"})).await.ok();
    assert_eq!(suggested(&id).await["vehicles"][0]["car"], 1);
    assert_eq!(
        server.get("games/road/queue/stakes", Some(&ann)).await["entry"],
        suggested(&id).await
    );

    let rematch_after = async |id: &str, entry: &Value| {
        server.post(&format!("matches/{id}/seats"), Some(&ann), json!({"entry": entry})).await.ok();
        let mut socket = Socket::open(&server, id, Some(&ann), None).await;
        socket.until("prompt").await;
        socket.resign().await;
        socket.until("over").await;
        let rematch = server.call(&format!("POST matches/{id}/rematch"), Some(&ann)).await.ok();
        rematch["id"].as_str().unwrap().to_owned()
    };
    let van = json!({"vehicles": [{"stock": "van"}]});
    let id = rematch_after(&id, &van).await;
    assert_eq!(suggested(&id).await, van);
    let id = rematch_after(&id, &json!({"vehicles": [{"car": 1}]})).await;
    server.post("games/road/home", Some(&ann), json!({"do": "sell", "car": 1})).await.ok();
    assert_eq!(suggested(&id).await, Value::Null);
}

async fn a_match_socket_hears_of_other_matches_and_never_of_its_own(database: Database) {
    let server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let own = server.among(&[&ann], json!({"bots": 1})).await;
    let mut socket = Socket::connect(&server, &own).await;
    socket.send(json!({"type": "hello", "token": ann.token, "news": true})).await;
    assert_eq!(socket.until("news").await["news"], json!([]));

    let room = server.create(&bo, json!({"seats": 3})).await;
    assert!(server.info(&room).await["deadline_ms"].is_u64());
    server.join(&room, &ann).await.ok();
    server.call(&format!("DELETE matches/{room}/seats/0"), Some(&bo)).await.ok();
    let news = socket.until("news").await["news"].take();
    assert_eq!(json!([news[0]["type"], news[0]["match"], news[1]]), json!(["removed", room, null]));
    server.call(&format!("GET matches/{room}/stakes"), Some(&ann)).await.refused(403, "forbidden");

    socket.order(1, drive(0, 0.0, 1.0)).await;
    let other = server.among(&[&ann, &bo], json!({})).await;
    let news = socket.until("news").await["news"].take();
    assert_eq!(news[0]["type"], "started");
    assert!(news.as_array().unwrap().iter().all(|each| each["match"] == other), "{news}");
}

async fn a_guest_takes_a_free_name_and_stays_muted(database: Database) {
    let server = Server::on(database).await;
    let (ann, guest) = (server.register("Ann").await, server.guest().await);
    let rename = |user, name| server.post("account/name", Some(user), json!({"name": name}));
    rename(&guest, "ann").await.refused(409, "name_taken");
    rename(&guest, " ").await.refused(400, "invalid_name");
    assert_eq!(rename(&guest, "Bo").await.ok()["guest"], true);

    let mute = format!("POST account/mutes/{}", guest.account["id"].as_str().unwrap());
    assert_eq!(server.call(&mute, Some(&ann)).await.ok()["players"][0]["name"], "Bo");
    server.call(&mute, Some(&guest)).await.refused(400, "bad_request");
}

#[tokio::test]
async fn a_narrowed_form_offers_just_the_counts_of_seats_that_are_accepted() {
    let server = Server::on(Database::sqlite()).await;
    for (game, options) in [
        ("road", json!({"mode": "arena", "vehicles": 4})),
        ("road", json!({"vehicles": 3})),
        ("raid", json!({})),
        ("dungeon", json!({"dungeon": 0})),
    ] {
        let chosen = json!({"options": options, "players": 2});
        let form = server.post(&format!("games/{game}/form"), None, chosen).await.ok();
        let bots = form["settings"].as_array().unwrap().iter().find(|it| it["key"] == "bots");
        let most =
            bots.unwrap()["values"].as_array().unwrap().last().unwrap()["value"].as_u64().unwrap();
        for (bots, status) in [(most, 200), (most + 1, 400)] {
            let request =
                json!({"game": game, "seats": 2 + bots, "bots": bots, "options": options});
            let answer = server.post("matches", Some(&server.guest().await), request).await;
            assert_eq!(answer.status / 100, status / 100, "{game} {options}, {bots} bots");
        }
    }
}

#[tokio::test]
async fn the_terminal_hears_news_in_a_home_and_keeps_a_matchs_log() {
    let server = Server::on(Database::sqlite()).await;
    let (home, bo) = (Home::new(&server), server.guest().await);
    let id = server.create(&bo, json!({"game": "dungeon", "seats": 2, "turn_ms": 600_000})).await;
    let mut window = home.window(&format!("join {id}"));
    window.shows("it expires in").await;
    window.press("\x1b").shows("n new").await;
    window.press("g").shows("$4,000").await;
    server.join(&id, &bo).await.ok();
    window.shows("Ctrl-G go").await;
    window.press("\x07").shows("Explore").await;
    window.press("\r");
    let mut socket = Socket::open(&server, &id, Some(&bo), None).await;
    socket.until("prompt").await;
    socket.order(1, json!({"vote": "explore"})).await;
    socket.until("resolved").await;
    window.press("\x03").closes().await;

    let mut window = home.window(&format!("join {id}"));
    window.shows("PgUp log").await;
    window.press("\x1b[5~").shows("1  The party goes on.").await;
}

#[tokio::test]
async fn a_creator_who_is_still_choosing_a_party_is_taken_into_the_match() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let mut window = home.window("new road --mode arena --turn 10m");
    window.shows("may be wounded").await;
    let id = server.get("matches", None).await["matches"][0]["id"].take();
    server.join(id.as_str().unwrap(), &server.guest().await).await.ok();
    window.shows("turn 1").await;
}

#[tokio::test]
async fn a_form_refuses_wild_options_before_any_home_code_sees_them() {
    let server = Server::on(Database::sqlite()).await;
    for (game, options) in [
        ("road", json!({"vehicles": 4_000_000_000_u32})),
        ("road", json!({"mode": [], "laps": -1})),
        ("dungeon", json!({"dungeon": 4_000_000_000_u32})),
    ] {
        let (path, chosen) = (format!("games/{game}/form"), json!({"options": options}));
        server.post(&path, None, chosen).await.refused(400, "invalid_options");
    }
}
