//! What a host does and sees: commands, metrics, logs, and a game that panics.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    the_host_lists_and_ends_matches_bans_and_resets_passwords,
    old_replays_are_deleted_if_the_host_says_so,
    a_panic_ends_its_own_match_and_a_restart_does_not_repeat_it,
    after_many_matches_the_gauges_are_at_zero_and_memory_is_level,
);

async fn the_host_lists_and_ends_matches_bans_and_resets_passwords(database: Database) {
    let server = Server::on(database).await;
    let ann = server.register("Ann").await;
    let (id, mut socket) = server.solo(&ann, json!({"private": true})).await;
    socket.order(1, drive(0, 0.0, 1.0)).await;
    socket.until("prompt").await;
    let listed = server.command(&["matches"]).await.unwrap();
    let row: Vec<_> = listed.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row[1..5], ["road", "2", "Ann", "Ann"]);

    server.command(&["end", row[0]]).await.unwrap();
    assert_eq!(socket.until("over").await["outcome"]["reason"], "stopped");
    assert!(server.characters(&ann).await[0]["in_match"].is_null());
    let mut replay = server.verified_replay(&id).await;
    replay.remove(1);
    assert!(!Server::verify(&replay).await.status.success());
    assert!(server.command(&["end", &id]).await.unwrap_err().contains("over already"));
    assert!(server.command(&["ban", "Bo"]).await.unwrap_err().contains("nobody is called"));

    server.command(&["ban", "ANN"]).await.unwrap();
    socket.is_shut_out().await;
    server.call("GET account", Some(&ann)).await.refused(401, "unauthorized");
    server.log_in("Ann", Server::PASSWORD).await.refused(403, "forbidden");
    server.command(&["unban", "Ann"]).await.unwrap();
    let mut socket = socket.again(&server, 1).await;

    let told = server.command(&["reset-password", "Ann"]).await.unwrap();
    socket.is_shut_out().await;
    server.log_in("Ann", Server::PASSWORD).await.refused(401, "unauthorized");
    server.log_in("Ann", told.split_whitespace().last().unwrap()).await.user();
}

async fn old_replays_are_deleted_if_the_host_says_so(database: Database) {
    let mut server = Server::guarded(database, &["--keep-replays", "30days"]).await;
    let ann = server.guest().await;
    let mut ids = Vec::new();
    for _ in 0..2 {
        let (id, mut socket) = server.solo(&ann, json!({})).await;
        socket.resign().await;
        socket.until("over").await;
        ids.push(id);
        server
            .database
            .execute("UPDATE matches SET ended_ms = ended_ms - 16 * 86400 * CAST(1000 AS BIGINT)")
            .await;
    }
    let (running, _) = server.solo(&ann, json!({})).await;
    let (record, mut socket) = server.solo(&ann, json!({})).await;
    socket.resign().await;
    let newest = "(SELECT id FROM matches ORDER BY id DESC LIMIT 1)";
    let set_long_ago = format!(
        "UPDATE matches SET ended_ms = 1 WHERE id = {newest};
         INSERT INTO records SELECT game, 'oval', creator_id, 20000, 'ms', id, 1, rules_version FROM matches WHERE id = {newest}"
    );
    server.database.execute(&set_long_ago).await;
    server.crash_and_restart().await;
    eventually("the old match to go", async || {
        server.call(&format!("GET matches/{}", ids[0]), None).await.status == 404
    })
    .await;
    server.verified_replay(&ids[1]).await;
    server.verified_replay(&record).await;
    assert_eq!(server.info(&running).await["status"], "running");
    assert_eq!(server.characters(&ann).await[0]["matches_played"], 2);
    assert_eq!(
        server.column("history", Some(&ann), "results", "match").await,
        [json!(record), json!(ids[1]), json!(null)]
    );
}

async fn a_panic_ends_its_own_match_and_a_restart_does_not_repeat_it(database: Database) {
    let mut server = Server::of_tally(database).await;
    let settings = json!({"game": "tally", "options": 9});
    let ((id, [mut unlucky]), (_, [mut other])) =
        (server.race(settings.clone()).await, server.race(settings).await);
    let owner = unlucky.user.clone().unwrap();
    assert_eq!(server.characters(&owner).await[0]["in_match"], id);
    for turn in 1..=2 {
        unlucky.order(turn, json!(turn)).await;
        unlucky.until("prompt").await;
    }
    unlucky.send(json!({"type": "orders", "turn": 3, "orders": 13})).await;
    assert_eq!(unlucky.until("accepted|error").await["code"], "internal");
    assert_eq!(unlucky.until("over").await["outcome"]["reason"], "fault");
    let freed = &server.characters(&owner).await[0];
    assert_eq!(json!([freed["in_match"], freed["matches_played"]]), json!([null, 0]));
    other.order(1, json!(1)).await;
    other.until("resolved").await;
    other.send(json!({"type": "orders", "turn": 9, "orders": 1})).await;
    other.until("error").await;
    server.call("GET nowhere", None).await.refused(404, "not_found");
    for (name, value) in [
        ("turns_total", 3.0),
        ("resolve_seconds_count", 4.0),
        ("commit_seconds_count", 4.0),
        ("sockets", 2.0),
        ("matches", 2.0),
        (r#"refusals_total{code="stale_turn"}"#, 1.0),
        (r#"refusals_total{code="not_found"}"#, 1.0),
    ] {
        assert_eq!(server.metric(name).await, value, "{name}");
    }

    server.crash_and_restart().await;
    assert_eq!(unlucky.again(&server, 2).await.until("over").await, unlucky.last("over"));
    let lines: Vec<Value> =
        server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let panics: Vec<_> = lines.iter().filter(|line| line["message"] == "a panic").collect();
    assert_eq!(
        panics
            .iter()
            .map(|line| json!([line["span"]["match"], line["span"]["turn"]]))
            .collect::<Vec<_>>(),
        [json!([id, 3])]
    );
}

async fn after_many_matches_the_gauges_are_at_zero_and_memory_is_level(database: Database) {
    const PLAYERS: usize = 10;
    let server = Server::of_tally(database).await;
    let (users, mut memory_kib) = (server.guests::<PLAYERS>().await, Vec::new());
    let one = async |user: &User, kind: usize| {
        let settings = json!({"game": "tally", "seats": 1, "options": 9});
        match kind % 3 {
            0 => drop(server.create(user, settings).await),
            1 => server.solo(user, settings).await.1.resign().await,
            _ => {
                let id = server
                    .create(
                        user,
                        json!({"game": "tally", "seats": 1, "options": 9, "turn_ms": 100}),
                    )
                    .await;
                server.join(&id, user).await.ok();
            }
        }
    };
    for _ in 0..5 {
        join_all(users.iter().map(async |user| {
            for kind in 0..sized(30, 1000) / PLAYERS {
                one(user, kind).await;
            }
        }))
        .await;
        server
            .database
            .execute("UPDATE progress SET wake_ms = 1 WHERE state IS NULL AND wake_ms IS NOT NULL")
            .await;
        eventually("every match to end", async || {
            server.command(&["matches"]).await.unwrap().lines().count() == 1
        })
        .await;
        eventually("the gauges", async || {
            server.metric("matches").await + server.metric("sockets").await == 0.0
        })
        .await;
        memory_kib.push(server.memory_kib().await);
    }
    println!("KiB in memory after each fifth of the matches: {memory_kib:?}");
    // SQLite's caches alone take up to 10 MB.
    assert!(memory_kib[4] < memory_kib[2] + 10_000, "{memory_kib:?}");
}

#[tokio::test]
async fn a_second_server_on_one_file_is_refused() {
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    let Database::Sqlite(folder) = &server.database else { unreachable!() };
    std::os::unix::fs::symlink("turnpike.db", folder.path().join("alias.db")).unwrap();
    for name in ["turnpike.db", "alias.db"] {
        let url = server.database.url().replace("turnpike.db", name);
        let told =
            server.command(&["--listen", "127.0.0.1:0", "--database-url", &url]).await.unwrap_err();
        assert!(told.contains("another server is using it"), "{told}");
    }
    ann.order(1, drive(0, 0.0, 1.0)).await;
}

#[tokio::test]
async fn a_crowd_that_connects_at_once_waits_in_line() {
    let server = Server::on(Database::sqlite()).await;
    server.freeze().await;
    let crowd = (0..300).map(|_| tokio::net::TcpStream::connect(&server.address));
    let connected = in_time("room in the queue", futures_util::future::try_join_all(crowd)).await;
    assert_eq!(connected.unwrap().len(), 300);
}
