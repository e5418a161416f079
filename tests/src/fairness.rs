//! What one address costs is charged to it, and not to everyone.

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::harness::*;

on_both_databases!(
    a_list_does_not_grow_with_what_strangers_upload,
    an_address_has_a_days_storage_which_a_restart_does_not_renew
);

/// It counts turns and not time. Judged by match alone, all of the greedy turns would go first.
#[tokio::test]
async fn a_turn_goes_before_the_many_of_a_greedy_address() {
    const MATCHES: usize = 24;
    let server = Server::public(Database::sqlite(), "").await;
    let (ann, glutton) = (server.guest_from(1).await, server.guest_from(2).await);
    let (_, mut own) = server.solo(&ann, json!({})).await;
    let mut greedy = Vec::new();
    for _ in 0..MATCHES {
        let crowd = json!({"bots": 39, "seed": "none from home", "options": {"bot_level": "hard"}});
        let id = server.among(&[&glutton], crowd).await;
        greedy.push(Socket::open(&server, &id, Some(&glutton), None).await);
    }
    for socket in &mut greedy {
        socket.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
    }
    for turn in 1..=3 {
        own.order(turn, drive(0, 0.0, 1.0)).await;
    }
    let theirs = server.metric("turns_total").await as usize - 3;
    assert!(theirs < MATCHES * 2 / 3, "{theirs} greedy turns went first");
}

async fn a_list_does_not_grow_with_what_strangers_upload(database: Database) {
    let server = Server::on(database).await;
    let troll = server.guest().await;
    let teams = json!({"game": "road", "seats": 2, "options": {"teams": vec![0; 100_000]}});
    server.post("matches", Some(&troll), teams).await.refused(400, "invalid_options");
    let raid = server
        .create(
            &troll,
            json!({"game": "raid", "seats": 1, "options": {"level": crate::floods::long_level()}}),
        )
        .await;
    assert_eq!(
        server.column("matches", None, "matches", "options").await,
        [json!({"level": {"name": "Long"}})]
    );
    assert_eq!(server.info(&raid).await["options"]["level"]["rounds"], 30);

    for _ in 0..15 {
        server.create(&troll, json!({"seats": 256, "options": {"mode": "practice"}})).await;
    }
    let (mut path, mut listed) = ("matches".to_owned(), 0);
    while let page = server.get(&path, None).await
        && {
            listed += page["matches"].as_array().unwrap().len();
            page["next"] != Value::Null
        }
    {
        assert!(page.to_string().len() < 256 * 1024);
        path = format!("matches?before={}", page["next"].as_str().unwrap());
    }
    assert!(listed == 16 && path != "matches");
}

async fn an_address_has_a_days_storage_which_a_restart_does_not_renew(database: Database) {
    let flags = ["--storage-per-address", "40kb", "--trusted-proxies", "127.0.0.0/8"];
    let mut server = Server::guarded(database, &flags).await;
    let (glutton, ann) = (server.guest_from(1).await, server.guest_from(2).await);
    let endless = json!({"game": "road", "seats": 4, "bots": 4, "min_turn_ms": 0, "options": {"mode": "practice", "max_turns": 10_000}});
    let id = server.create(&glutton, endless.clone()).await;
    let put_off = "UPDATE progress SET epoch = epoch WHERE wake_ms % 86400000 = 0 AND wake_ms > 0";
    eventually("the match to wait", async || server.database.execute(put_off).await == 1).await;
    let saved = "UPDATE storage_use SET day = day WHERE bytes >= 40000";
    eventually("the use to be saved", async || server.database.execute(saved).await == 1).await;
    let turn = server.info(&id).await["turn"].take();

    server.crash_and_restart().await;
    assert!(
        server
            .post("matches", Some(&glutton), endless)
            .await
            .refused(429, "rate_limited")
            .contains("40.0 kB")
    );
    server.solo(&ann, json!({})).await;
    assert_eq!(Socket::open(&server, &id, None, None).await.until("resolved").await["turn"], turn);
}

#[tokio::test]
async fn chat_counts_as_storage() {
    let server = Server::guarded(Database::sqlite(), &["--storage-per-address", "20kb"]).await;
    let users = server.guests::<8>().await;
    let id = server.create(&users[0], json!({"seats": 2})).await;
    let mut answers = Vec::new();
    for user in &users {
        let mut socket = Socket::open(&server, &id, Some(user), None).await;
        for _ in 0..2 {
            socket.send(json!({"type": "chat", "text": "𝐍".repeat(500)})).await;
            answers.push(socket.until("chat|error").await);
        }
    }
    assert!(
        answers
            .iter()
            .any(|answer| answer["message"].as_str().is_some_and(|why| why.contains("storage")))
    );
}

#[tokio::test]
async fn unfinished_seats_are_capped() {
    let server = Server::guarded(Database::sqlite(), &[]).await;
    let [hoarder, creators @ ..] = server.guests::<7>().await;
    let mut seats = 0;
    let refusal = loop {
        let id = server
            .create(&creators[seats % 6], json!({"seats": 2, "seed": "none from home"}))
            .await;
        let mut joined = server.join(&id, &hoarder).await;
        while joined.body.to_string().contains("a second") {
            joined = server.join(&id, &hoarder).await;
        }
        if joined.status != 200 {
            break joined.refused(429, "rate_limited");
        }
        seats += 1;
    };
    assert!(seats == 300 && refusal.contains("unfinished matches"), "{seats}: {refusal}");
}

#[tokio::test]
async fn replays_that_are_not_read_take_little_memory() {
    let server = Server::public(Database::sqlite(), "").await;
    let ann = server.guest_from(1).await;
    let options = json!({"mode": "practice", "vehicles": 4, "max_turns": 32});
    let id = server
        .create(&ann, json!({"seats": 64, "bots": 64, "min_turn_ms": 0, "options": options}))
        .await;
    eventually("the end", async || server.info(&id).await["status"] == "over").await;
    let before = server.memory_kib().await;
    let request = format!("GET /api/v1/matches/{id}/replay HTTP/1.1\r\nhost: a\r\n\r\n");
    let _unread = join_all((0..100).map(async |_| {
        let mut stream = TcpStream::connect(&server.address).await.unwrap();
        stream.write_all(request.as_bytes()).await.unwrap();
        stream.readable().await.unwrap();
        stream
    }))
    .await;
    assert_eq!(server.replay_for(&id, Some(&ann)).await.len(), 34);
    let grown = server.memory_kib().await.saturating_sub(before);
    assert!(grown < 100 * 1024, "{grown} KiB");
}
