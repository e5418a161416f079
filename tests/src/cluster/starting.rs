//! Which servers may share a database, and which of them runs a match.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::*;

async fn refusal(beside: &Server, flags: &[&str]) -> String {
    beside.command(&[&["--listen", "127.0.0.1:0"], flags].concat()).await.unwrap_err()
}

#[tokio::test]
async fn servers_share_a_postgres_only_if_all_have_nats() {
    let (fleet, mut lone) = (Fleet::of(1).await, Server::on(Database::postgres().await).await);
    let with_nats = ["--nats-url", &fleet.nats.address];
    for running in [&lone, &fleet.servers[0]] {
        let told = refusal(running, &[]).await;
        assert!(
            told.contains("another server is using it") && told.contains("--nats-url"),
            "{told}"
        );
    }
    assert!(refusal(&lone, &with_nats).await.contains("a server without NATS is using it"));
    let on_sqlite = Server::on(Database::sqlite()).await;
    assert!(refusal(&on_sqlite, &with_nats).await.contains("needs a Postgres"));
    lone.crash_and_restart().await;
    lone.guest().await;
}

#[tokio::test]
async fn a_lone_server_that_wakes_to_find_another_in_its_place_stops() {
    let mut frozen = Server::on(Database::postgres().await).await;
    frozen.freeze().await;
    let successor =
        Server::with(Database::sqlite(), &["--database-url", &frozen.database.url()]).await;
    frozen.signal("CONT").await;
    assert!(!frozen.exit().await.success());
    assert!(frozen.log().contains("another server is using it"));
    successor.guest().await;
}

#[tokio::test]
async fn nats_is_given_the_password_in_its_url_and_no_message_is() {
    let nats = Nats::start("authorization { user: ann, password: \"open sesame\" }").await;
    let (mut fleet, url) = (Fleet::around(nats).await, |login, at| format!("nats://{login}@{at}"));
    let address = fleet.nats.address.clone();
    fleet.add(&["--nats-url", &url("ann:open%20sesame", &address)]).await;
    let told = refusal(&fleet.servers[0], &["--nats-url", &url("ann:hunter2", &address)]).await;
    assert!(told.contains(&format!("cannot reach NATS at {address}: authorization")), "{told}");
    let malformed = refusal(&fleet.servers[0], &["--nats-url", "http://ann:hunter2@here"]).await;
    assert!(malformed.contains("cannot read --nats-url"), "{malformed}");
    assert!(!(told + &malformed).contains("hunter2"));
}

#[tokio::test]
async fn new_matches_spread_over_every_server_that_is_not_draining() {
    let mut fleet = Fleet::of(2).await;
    let ann = fleet.servers[0].guest().await;
    let mut before = vec![0; 3];
    let mut takers = async |fleet: &Fleet| {
        let settings = json!({"seats": 1, "bots": 1, "min_turn_ms": 600_000});
        join_all((0..40).map(|_| fleet.servers[0].create(&ann, settings.clone()))).await;
        let unowned = "SELECT 1 FROM progress WHERE owner IS NULL";
        eventually("owners", async || fleet.database.execute(unowned).await == 0).await;
        let counts =
            join_all((0..3).map(async |server| fleet.matches_of(server).await.len())).await;
        let earlier = std::mem::replace(&mut before, counts);
        Vec::from_iter((0..3).filter(|&server| before[server] > earlier[server]))
    };
    assert_eq!(takers(&fleet).await, [0, 1]);
    fleet.add(&[]).await;
    assert_eq!(takers(&fleet).await, [0, 1, 2]);

    let host = &fleet.servers[1];
    assert!(host.command(&["drain", "3"]).await.unwrap_err().contains("called \"3\""));
    host.command(&["drain", "0"]).await.unwrap();
    eventually("the drain", async || {
        host.command(&["servers"]).await.unwrap().contains("draining")
    })
    .await;
    assert_eq!(takers(&fleet).await, [1, 2]);
}

on_both_databases!(a_drained_server_plays_on_and_takes_no_new_match_until_it_restarts);

async fn a_drained_server_plays_on_and_takes_no_new_match_until_it_restarts(database: Database) {
    let mut server = Server::on(database).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    let (user, settings) = (server.guest().await, json!({"game": "road", "seats": 2}));
    for (command, is_draining) in [("drain", 1.0), ("undrain", 0.0), ("drain", 1.0)] {
        server.command(&[command]).await.unwrap();
        eventually(command, async || server.metric("draining").await == is_draining).await;
    }
    server.post("matches", Some(&user), settings.clone()).await.refused(503, "busy");
    ann.order(1, drive(0, 0.0, 1.0)).await;
    server.crash_and_restart().await;
    // A logout has the server read its notices.
    server.call("DELETE sessions", Some(&server.guest().await)).await;
    server.create(&user, settings).await;
}

#[tokio::test]
async fn no_server_takes_a_match_that_a_newer_version_stored() {
    let mut fleet = Fleet::of(2).await;
    for column in ["format", "orders_version"] {
        let (id, [mut ann]) = fleet.race(0, [1], json!({})).await;
        let change =
            |by| format!("UPDATE progress SET {column} = {column} + {by} WHERE match_id = '{id}'");
        let row = format!("SELECT concat(epoch, owner) FROM progress WHERE match_id = '{id}'");
        fleet.database.execute(&change(1)).await;
        let stored = fleet.database.texts(&row).await;
        fleet.servers[0].terminate().await;
        assert_eq!(ann.until("error|prompt").await["code"], "unavailable");
        assert_eq!(fleet.database.texts(&row).await, stored);

        fleet.database.execute(&change(-1)).await;
        ann.until("prompt").await;
        fleet.servers[0].start_again().await;
        fleet.settle().await;
    }
}

#[tokio::test]
async fn renewing_a_lease_writes_to_no_match() {
    let fleet = Fleet::of(1).await;
    let _playing = fleet.race(0, [0], json!({})).await;
    let versions =
        async |table| fleet.database.texts(&format!("SELECT xmin::text FROM {table}")).await;
    let stored = versions("progress").await;
    for _ in 0..3 {
        let lease = versions("servers").await;
        eventually("a renewal", async || versions("servers").await != lease).await;
    }
    assert_eq!(versions("progress").await, stored);
}

#[tokio::test]
async fn a_waiting_room_moves_on_when_a_newer_server_starts_its_match() {
    let (mut fleet, tally) = (Fleet::of(0).await, program("examples/tally-server"));
    for rules in ["TALLY_RULES=1", "TALLY_RULES=2"] {
        fleet.add_program(&["/usr/bin/env", rules, tally.to_str().unwrap()], &[]).await;
    }
    let (_, sockets) = fleet.race(0, [0, 1], json!({"game": "tally", "options": 2})).await;
    assert!(sockets.iter().all(|socket| socket.seen("prompt").len() == 1));
    assert_eq!(fleet.matches_of(1).await.len(), 1);
}

#[tokio::test]
async fn a_server_does_not_join_or_migrate_under_servers_of_the_first_release() {
    let (nats, database) =
        (Nats::start("").await, crate::upgrades::restored("0.1.0/postgres.dump").await);
    let old = r#"INSERT INTO servers VALUES (gen_random_uuid(), now() + interval '1 hour', '{"name":"old1","version":"0.1.0"}')"#;
    database.execute(old).await;
    let flags = ["--database-url", &database.url(), "--nats-url", &nats.address];
    let told = refusal(&Server::on(Database::sqlite()).await, &flags).await;
    assert!(
        told.contains("version 0.1.0 are using it (old1)") && told.contains("Stop them all"),
        "{told}"
    );
    assert_eq!(database.execute("SELECT 1 FROM _sqlx_migrations").await, 1);

    database.execute("DELETE FROM servers").await;
    Server::with(Database::sqlite(), &flags).await.guest().await;
}
