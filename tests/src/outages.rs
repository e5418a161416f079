//! A Postgres that goes away, stalls, or loses an answer.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::harness::*;

async fn behind_a_relay() -> (Server, Relay) {
    let database = Database::postgres().await;
    let (relay, url) = Relay::to_postgres(&database).await;
    (Server::with(database, &["--database-url", &url]).await, relay)
}

#[tokio::test]
async fn play_waits_out_a_database_that_is_cut_off_or_stalls() {
    join_all([Trouble::Cut, Trouble::Stalled].map(async |trouble| {
        let (server, relay) = behind_a_relay().await;
        let (id, [mut ann]) = server.race(json!({"options": {"max_turns": 1}})).await;
        let orders = json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)});

        relay.make(trouble);
        ann.send(orders.clone()).await;
        server.call("GET /readyz", None).await.refused(503, "unavailable");
        server.call("GET /healthz", None).await.ok();
        assert_eq!(ann.until("accepted|error").await["code"], "unavailable");

        relay.make(Trouble::None);
        assert_eq!(ann.until("prompt").await["orders"], Value::Null);
        server.call("GET /readyz", None).await.ok();
        ann.send(orders).await;
        ann.until("over").await;
        assert_eq!(server.verified_replay(&id).await.len(), 3);
    }))
    .await;
}

#[tokio::test]
async fn play_goes_on_when_the_open_connections_fall_silent() {
    let (server, relay) = behind_a_relay().await;
    let (_, [mut ann, _]) = server.race(json!({"turn_ms": 600_000})).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
    relay.make(Trouble::Forgets);
    ann.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.5, 1.0)})).await;
    assert_eq!(ann.until("accepted|error").await["code"], "unavailable");
    ann.until("prompt").await;
    ann.order(1, drive(0, 0.5, 1.0)).await;
}

#[tokio::test]
async fn a_commit_whose_answer_is_lost_counts_once() {
    let (server, relay) = behind_a_relay().await;
    let (id, [mut ann]) = server.race(json!({"options": {"max_turns": 2}})).await;
    // Of the orders, of a turn, and of the last turn with its settling.
    for (turn, ready) in [(1, false), (1, true), (2, true)] {
        relay.make(Trouble::LosesACommit);
        let orders = drive(0, 0.0, 1.0);
        ann.send(json!({"type": "orders", "turn": turn, "orders": orders, "ready": ready})).await;
        assert_eq!(ann.until("accepted|error").await["code"], "unavailable");
        let next = ann.until("prompt|over").await;
        assert!(relay.is_calm() && (ready || !next["orders"].is_null()), "{next}");
    }
    assert_eq!((ann.turns_seen(), server.verified_replay(&id).await.len()), (vec![1, 2], 4));
    assert_eq!(server.characters(ann.user.as_ref().unwrap()).await[0]["matches_played"], 1);
}

#[tokio::test]
async fn clients_who_hang_up_leave_no_transaction_open() {
    let (server, relay) = behind_a_relay().await;
    relay.make(Trouble::Slow(Duration::from_millis(10)));
    join_all((0..40).map(async |client| {
        let mut stream = TcpStream::connect(&server.address).await.unwrap();
        stream.write_all(b"POST /api/v1/guests HTTP/1.1\r\nhost: a\r\n\r\n").await.unwrap();
        // Each hangs up at another point of its transaction.
        tokio::time::sleep(Duration::from_millis(50 + 15 * client)).await;
    }))
    .await;
    eventually("every request to be carried out", async || {
        server.database.execute("SELECT 1 FROM tokens").await == 40
    })
    .await;
    let open = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'";
    // The server's own tidying may be in one. Postgres would end a forgotten one after 15 s.
    let ended = eventually("none to be open", async || server.database.execute(open).await == 0);
    tokio::time::timeout(Duration::from_secs(10), ended).await.unwrap();
}

#[tokio::test]
async fn a_write_to_a_row_that_stays_locked_gives_its_connection_back() {
    use sqlx::Connection;
    let server = Server::on(Database::postgres().await).await;
    let (_, [mut stuck]) = server.race(json!({})).await;
    let mut orphan = sqlx::PgConnection::connect(&server.database.url()).await.unwrap();
    sqlx::raw_sql("BEGIN; UPDATE progress SET epoch = epoch").execute(&mut orphan).await.unwrap();
    let (_, [mut other]) = server.race(json!({})).await;

    stuck.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
    assert_eq!(stuck.until("accepted|error").await["code"], "unavailable");
    other.order(1, drive(0, 0.0, 1.0)).await;
    let left_waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
                        AND wait_event_type = 'Lock' AND query LIKE '%SET open_turn%'";
    assert_eq!(server.database.execute(left_waiting).await, 0);

    orphan.close().await.unwrap();
    stuck.until("prompt").await;
    stuck.order(1, drive(0, 0.0, 1.0)).await;
}
