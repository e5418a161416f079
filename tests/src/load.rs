//! `turnpike load`, a server that has too much to do, and what turns take up.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(the_generator_counts_what_the_server_stored);

async fn the_generator_counts_what_the_server_stored(database: Database) {
    let server = Server::on(database).await;
    let plan = "load --matches 3 --seats 2 --spectators 1 --turn 0s --ghosts 2 --duration 3s";
    let output = Home::new(&server).run(&format!("{plan} --json"), "").await;
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let sizes =
        ["matches", "players", "spectators", "matches_refused", "connections_lost", "unanswered"];
    assert_eq!(json!(sizes.map(|field| &report[field])), json!([3, 6, 3, 0, 0, 0]));
    assert_eq!(output.status.success(), report["turns_missed"] == 0);

    let count = |what: &str| report[what]["count"].as_f64().unwrap();
    assert!(count("turns") > 0.0 && count("ghosts") > 0.0, "{report}");
    assert!(count("turns") <= server.metric("turns_total").await);
    assert!(report["turns"]["p50_ms"].as_f64() <= report["turns"]["max_ms"].as_f64());
    // It leaves no match running.
    assert_eq!(server.database.execute(&counting("status = 'over'")).await, 3);
}

/// A statement that counts some matches, by changing nothing in them.
fn counting(condition: &str) -> String {
    format!("UPDATE matches SET seats = seats WHERE {condition}")
}

#[tokio::test]
async fn the_generator_reports_the_turns_that_a_dead_server_owes() {
    let mut server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let generator = home.spawn("load --matches 1 --seats 2 --turn 0s --ghosts 0 --duration 10s");
    eventually("some turns", async || server.metric("turns_total").await > 50.0).await;
    server.kill().await;
    let output = in_time("the report", generator.wait_with_output()).await.unwrap();
    let told = String::from_utf8_lossy(&output.stdout);
    assert!(!output.status.success() && !told.contains("Turns missed: 0"), "{output:?}");
}

#[tokio::test]
async fn the_generator_names_the_flag_that_it_needs() {
    let server = Server::guarded(Database::sqlite(), &[]).await;
    let told = Home::new(&server).fails("load --matches 1 --seats 256 --flats", "").await;
    assert!(told.contains("--rate-limits off"), "{told}");
}

#[tokio::test]
async fn a_strained_server_makes_no_more_matches_and_plays_those_that_it_has() {
    // With no wait allowed, any is too long.
    let server = Server::of("turnpike-server", Database::sqlite(), &["--wait-max", "0s"]).await;
    let [ann, bo] = server.guests().await;
    let waiting = server.create(&ann, json!({"seats": 1})).await;
    let (_, mut socket) = server.solo(&ann, json!({"options": {"mode": "practice"}})).await;
    let refusal = loop {
        for _ in 0..20 {
            socket.send(json!({"type": "preview", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
            socket.until("preview").await;
        }
        let request =
            server.request("POST matches", Some(&bo)).json(&json!({"game": "road", "seats": 2}));
        let answer = request.send().await.unwrap();
        if answer.status() != 201 || socket.seen("preview").len() > 100 {
            break answer;
        }
    };
    assert_eq!(refusal.status(), 503);
    assert_eq!(refusal.headers()["retry-after"], "5");
    assert_eq!(refusal.json::<Value>().await.unwrap()["code"], "busy");

    socket.order(1, drive(0, 0.0, 1.0)).await;
    socket.until("resolved").await;
    server.join(&waiting, &bo).await.ok();
    let create =
        async || server.post("matches", Some(&bo), json!({"game": "road", "seats": 2})).await;
    eventually("the strain to pass", async || create().await.status == 201).await;
}

#[tokio::test]
async fn each_turn_of_a_race_of_eight_is_stored_in_3_kb() {
    let server = Server::on(Database::sqlite()).await;
    let options = json!({"max_turns": 20, "bot_level": "easy"});
    let settings =
        json!({"seats": 8, "bots": 8, "min_turn_ms": 0, "seed": "1", "options": options});
    let id = server.create(&server.guest().await, settings).await;
    Socket::open(&server, &id, None, None).await.skim("over").await;
    let small = "UPDATE turns SET turn = turn WHERE turn > 0 AND length(record) <= 3000";
    assert_eq!(server.database.execute(small).await, 20);
}

#[tokio::test]
async fn a_long_replay_takes_the_server_little_memory() {
    let server = Server::on(Database::postgres().await).await;
    let options = json!({"mode": "practice", "max_turns": 1});
    let settings = json!({"seats": 8, "bots": 8, "min_turn_ms": 0, "options": options});
    let id = server.create(&server.guest().await, settings).await;
    Socket::open(&server, &id, None, None).await.skim("over").await;
    server.replay(&id).await;
    let lengthen = "UPDATE progress SET turns_played = 5000;
                    INSERT INTO turns SELECT match_id, generate_series(2, 5000), format, rules_version, record
                    FROM turns WHERE turn = 1";
    server.database.execute(lengthen).await;

    let (before_kib, mut most_kib, mut read_kib) = (server.memory_kib().await, 0, 0);
    let route = format!("GET matches/{id}/replay");
    let mut replay = server.request(&route, None).send().await.unwrap();
    while let Some(chunk) = replay.chunk().await.unwrap() {
        let was_kib = read_kib;
        read_kib += chunk.len() as u64 / 1024;
        if was_kib / 4096 != read_kib / 4096 {
            most_kib = most_kib.max(server.memory_kib().await);
        }
    }
    let grown_kib = most_kib.saturating_sub(before_kib);
    println!("A replay of {read_kib} KiB made the server grow by {grown_kib} KiB.");
    assert!(read_kib > 30_000 && grown_kib < 6000, "{grown_kib} KiB for {read_kib}");
}
