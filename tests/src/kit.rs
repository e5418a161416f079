//! What another crate's game gets from the server and the client: the two examples, as built.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(cards_stay_private_live_on_resuming_and_in_replays);

/// Every card that is named anywhere in some messages.
fn cards<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    let within = |value: &Value| match value {
        Value::Object(card) if card.contains_key("suit") => [value.to_string()].into(),
        Value::Object(fields) => cards(fields.values()),
        Value::Array(items) => cards(items),
        _ => BTreeSet::new(),
    };
    values.into_iter().flat_map(within).collect()
}

async fn cards_stay_private_live_on_resuming_and_in_replays(database: Database) {
    let mut server = Server::of("heist", database, &[]).await;
    let (id, mut players) = server.race::<2>(json!({"game": "heist"})).await;
    let mut spectator = Socket::open(&server, &id, None, Some(0)).await;
    for turn in 1..=6 {
        players[(turn as usize - 1) / 3].order(turn, json!({"do": "draw"})).await;
        for player in &mut players {
            player.until("prompt").await;
        }
    }
    let hands = players.each_ref().map(|player| cards([&player.last("prompt")["view"]["hand"]]));
    let draws = players.each_ref().map(|player| cards(player.seen("resolved")));
    assert!(hands[0].is_disjoint(&hands[1]));
    assert_eq!([&hands, &draws].map(|both| both.each_ref().map(BTreeSet::len)), [[6, 6], [3, 3]]);

    server.crash_and_restart().await;
    for (seat, player) in players.iter_mut().enumerate() {
        assert_eq!(cards(&player.log), hands[seat]);
        *player = player.again(&server, 0).await;
        player.until("prompt").await;
        assert_eq!(
            [cards(&player.log), cards(player.seen("resolved"))],
            [&hands[seat], &draws[seat]].map(Clone::clone)
        );
        assert_eq!(cards(&server.replay_for(&id, player.user.as_ref()).await), BTreeSet::new());
    }
    players[1].resign().await;
    players[0].until("over").await;
    spectator.until("close").await;
    let mut late = spectator.again(&server, 0).await;
    late.until("over").await;
    let public = server.replay_for(&id, Some(&server.guest().await)).await;
    assert_eq!(cards(spectator.log.iter().chain(&late.log).chain(&public)), BTreeSet::new());
    for (player, drawn) in players.iter().zip(draws) {
        let own = server.replay_for(&id, player.user.as_ref()).await;
        assert_eq!(
            (cards(&own), &own[0]["seed"], &own[1]["hash"]),
            (drawn, &Value::Null, &Value::Null)
        );
    }

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("whole.jsonl");
    let file = file.to_str().unwrap();
    server.command(&["export", &id, file]).await.unwrap();
    assert!(server.command(&["verify", file]).await.unwrap().contains("true: its 7 turns"));
    assert!(server.command(&["export", &id, file]).await.unwrap_err().contains("cannot create"));
}

#[tokio::test]
async fn a_game_gets_its_seats_and_turns_checked_and_a_victim_answers_out_of_turn() {
    let server = Server::of("heist", Database::sqlite(), &[]).await;
    let (ann, mut listed) = (server.guest().await, server.call("GET games", None).await.ok());
    assert_eq!(
        listed["games"][0].as_object_mut().unwrap().remove("form").unwrap()["quick"]["bots"],
        1
    );
    assert_eq!(
        listed["games"],
        json!([{"name": "heist", "rules_version": 1, "min_seats": 2, "max_seats": 5, "cooperative": false, "page": null}])
    );
    for seats in [1, 6] {
        let answer =
            server.post("matches", Some(&ann), json!({"game": "heist", "seats": seats})).await;
        assert!(answer.refused(400, "invalid_options").contains("from 2 to 5"));
    }

    let (_, [mut ann, mut bo]) = server.race(json!({"game": "heist", "seed": "SEED"})).await;
    bo.send(json!({"type": "orders", "turn": 1, "orders": {"do": "draw"}})).await;
    assert_eq!(bo.until("error").await["message"], "it is not your turn");
    let rank = |player: &Socket, suit: &str| {
        let prompt = player.last("prompt");
        let mut hand = prompt["view"]["hand"].as_array().unwrap().iter();
        hand.find(|card| card["suit"] == suit).unwrap()["rank"].clone()
    };
    let (coin, mask) = (rank(&ann, "coin"), rank(&bo, "mask"));
    ann.order(1, json!({"do": "bank", "rank": coin})).await;
    ann.until("prompt").await;
    ann.order(2, json!({"do": "pass"})).await;
    ann.until("prompt").await;
    bo.order(3, json!({"do": "rob", "rank": mask, "victim": 0})).await;
    assert_eq!(ann.until("prompt").await["waiting"], json!([0]));
    ann.send(json!({"type": "orders", "turn": 4, "orders": {"do": "draw"}})).await;
    assert_eq!(ann.until("error").await["message"], "you are being robbed: block or pass");
    ann.order(4, json!({"do": "pass"})).await;
    let Value::Object(prompt) = ann.until("prompt").await else { unreachable!() };
    assert_eq!(
        json!([prompt["waiting"], prompt["view"]["vaults"], prompt["view"]["moves_left"]]),
        json!([[1], [[], [coin]], 2])
    );
}

#[tokio::test]
async fn drift_has_the_frames_that_its_rules_state() {
    let server = Server::of("turnpike-drift", Database::sqlite(), &[]).await;
    let (_, [mut ann, mut bo]) = server.race(json!({"game": "drift"})).await;
    bo.send(json!({"type": "orders", "turn": 1, "orders": {"steer": 7, "throttle": 0}})).await;
    assert_eq!(bo.until("error").await["code"], "invalid_orders");
    ann.order(1, json!({"steer": 0, "throttle": 1})).await;
    bo.order(1, json!({"steer": -0.5, "throttle": 0.75})).await;
    let frames = &ann.until("resolved").await["frames"];
    assert_eq!(frames.as_array().unwrap().len(), 32);
    assert_eq!(frames[31], json!([[3.12, 0.0, 0.0], [2.204, 3.262, -0.48]]));
}

#[tokio::test]
async fn the_terminal_plays_and_replays_a_game_that_it_has_no_screen_for() {
    let server = Server::of("heist", Database::sqlite(), &[]).await;
    let home = Home::new(&server);
    let mut window = home.window("play heist");
    window.shows("deck_size: 34").await;
    window.press("{quit\r").shows("That is not JSON").await;
    window
        .press("\x15{\"do\": \"block\", \"rank\": 99}\r")
        .shows("you do not hold that card")
        .await;
    window.press("{\"do\": \"x\"}\r").shows("`pass`").await;
    let keys = format!("\r{0}{0}\x7fdraw\r", Window::LEFT);
    assert!(window.press(&keys).shows("deck_size: 33").await.contains("Your move"));
    assert!(window.press("\r\r").shows("deck_size: 32").await.contains(r#"2 {"kind":"drew""#));
    window.press("xy").shows("Over: The match ended by resignation.").await;
    window.press("r").shows("after turn 0 of 3").await;
    assert!(window.press(Window::RIGHT).shows("after turn 1 of 3").await.contains("drew"));
    window.press("\x1b").shows("find rivals").await;
    window.press("n").shows("New match").await;
    window.shows(&format!("‹ {:^16} ›", "heist")).await;
    window.press("\r").shows("The code is").await;
    window.press("s").shows("deck_size: 34").await;
}

#[tokio::test]
async fn simulate_counts_by_seat_and_gives_the_same_results_again() {
    let server = Server::of("heist", Database::sqlite(), &[]).await;
    let simulate = async |flags: &str| {
        server
            .command(&Vec::from_iter(format!("simulate --matches 30 {flags}").split_whitespace()))
            .await
    };
    let told = simulate("--seats 3 --json").await.unwrap();
    assert_eq!(simulate("HEIST --seats 3 --json").await.unwrap(), told);
    assert_ne!(simulate("--seats 3 --json --seed other").await.unwrap(), told);
    let results: Value = serde_json::from_str(&told).unwrap();
    assert_eq!(results["endings"], json!({"deck_empty": 30}));
    let table = simulate("--seats 3").await.unwrap();
    for (seat, row) in table.lines().skip(3).enumerate() {
        let (wins, places) = (&results["seats"][seat]["wins"], &results["seats"][seat]["places"]);
        assert_eq!(places.as_object().unwrap().values().flat_map(Value::as_u64).sum::<u64>(), 30);
        assert_eq!(row.split_whitespace().nth(1).unwrap(), wins.to_string());
    }
    assert_eq!(table.lines().count(), 6);
    for (flags, cause) in [
        ("--seats 9", "from 2 to 5"),
        ("chess", "only heist"),
        (r#"--options {"x":1}"#, "field `x`"),
    ] {
        assert!(simulate(flags).await.unwrap_err().contains(cause), "{flags}");
    }
}

#[tokio::test]
async fn a_web_folder_is_served_without_what_is_hidden_or_outside_it() {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("site");
    std::fs::create_dir_all(site.join("web-fonts")).unwrap();
    for name in ["index.html", "page.js", "web-fonts/a.txt", ".env", "../outside"] {
        std::fs::write(site.join(name), name).unwrap();
    }
    let server = Server::guarded(Database::sqlite(), &["--web-dir", site.to_str().unwrap()]).await;
    for (path, file) in [("/", "index.html"), ("/page.js", "page.js"), ("/m/ABC", "index.html")] {
        assert_eq!(server.call(&format!("GET {path}"), None).await.ok(), file);
    }
    assert_eq!(server.call("GET /web-fonts/a.txt", None).await.ok(), "web-fonts/a.txt");
    for path in ["/.env", "/%2eenv", "//", "/..%2foutside", "/none", "/api/v1/none"] {
        server.call(&format!("GET {path}"), None).await.refused(404, "not_found");
    }
    server.call("GET /web/turnpike.d.ts", None).await.ok();
    let refusal =
        server.command(&["--web-dir", folder.path().to_str().unwrap()]).await.unwrap_err();
    assert!(refusal.contains("index.html"), "{refusal}");
    let inside = format!("sqlite://{}/data", site.display());
    let flags =
        ["--web-dir", site.to_str().unwrap(), "--database-url", &inside, "--listen", "127.0.0.1:0"];
    assert!(server.command(&flags).await.unwrap_err().contains("inside --web-dir"));
}

#[tokio::test]
async fn only_the_sites_that_the_host_names_are_allowed() {
    let (near, far) = ("https://near.example", "https://far.example");
    for (flags, allowed) in [
        (&[][..], [None, None]),
        (
            &["--allow-origin", "capacitor://localhost, HTTPS://Near.example:443/"],
            [Some(near), None],
        ),
        (&["--allow-origin", "*"], [Some("*"), Some("*")]),
    ] {
        let server = Server::guarded(Database::sqlite(), flags).await;
        for (origin, allowed) in [near, far].into_iter().zip(allowed) {
            for route in ["OPTIONS matches", "GET nowhere", "GET /web/turnpike.js"] {
                let answer =
                    server.request(route, None).header("origin", origin).send().await.unwrap();
                let told = answer.headers().get("access-control-allow-origin");
                assert_eq!(told.map(|told| told.to_str().unwrap()), allowed, "{route}");
            }
        }
    }
}

/// `turnpike-drift` is a server with no default features. The shipped server shows that each mark can be found.
#[test]
fn a_server_of_other_games_holds_nothing_of_the_shipped_ones() {
    let marks = "turnpike_road turnpike_raid turnpike_dungeon games/road games/raid games/dungeon \
                 deathrace chassis handbrake archmage paladin rapier2d";
    let [own, shipped] = ["turnpike-drift", "turnpike-server"].map(program);
    for mark in marks.split(' ') {
        let holds = |program| {
            let mut grep = std::process::Command::new("grep");
            grep.args(["-aqiF", mark]).arg(program).status().unwrap().success()
        };
        assert_eq!((holds(&own), holds(&shipped)), (false, true), "{mark}");
    }
}
