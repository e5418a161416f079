//! Databases as hosts really have them: set up otherwise, older, someone else's, or read-only.

use std::os::unix::fs::PermissionsExt;

use futures_util::future::join_all;
use serde_json::json;
use tokio::process::Command;

use crate::harness::*;

on_both_databases!(only_serving_migrates_and_never_another_programs_database);

/// What the program says as it fails.
async fn refusal(url: &str, words: &[&str]) -> String {
    let mut command = Command::new(program("turnpike-server"));
    command.args(["--database-url", url, "--listen", "127.0.0.1:0"]).args(words).kill_on_drop(true);
    let output = in_time("a refusal", command.output()).await.unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

async fn alter(database: &Database, setting: &str) {
    let Database::Postgres { name } = database else { unreachable!() };
    database.execute(&format!("BEGIN READ WRITE; ALTER DATABASE {name} {setting}; COMMIT")).await;
}

async fn only_serving_migrates_and_never_another_programs_database(database: Database) {
    let url = database.url();
    if let Database::Sqlite(folder) = &database {
        std::fs::write(folder.path().join("turnpike.db"), "").unwrap();
    }
    database.execute("CREATE TABLE invoices (id INTEGER)").await;
    for words in [&[][..], &["matches"]] {
        assert!(refusal(&url, words).await.contains("another program's tables"));
    }
    database.execute("DROP TABLE invoices").await;
    assert!(refusal(&url, &["matches"]).await.contains("no server has used it"));

    let mut server = Server::on(database).await;
    server.crash_and_restart().await;
    assert_eq!(server.log().matches("made a new, empty database").count(), 1);
    server.kill().await;
    server.database.execute("DELETE FROM _sqlx_migrations WHERE version > 1").await;
    assert!(refusal(&url, &["matches"]).await.contains("older version"));
    if let Database::Sqlite(folder) = &server.database {
        server.command(&["backup", folder.path().join("copy").to_str().unwrap()]).await.unwrap();
        for file in ["copy", "turnpike.db"] {
            assert_eq!(
                folder.path().join(file).metadata().unwrap().permissions().mode() & 0o777,
                0o600
            );
        }
    }
    assert_eq!(server.database.execute("DELETE FROM _sqlx_migrations").await, 1);
}

#[tokio::test]
async fn a_setting_that_would_be_ignored_or_an_encoding_that_loses_names_is_refused() {
    let database = Database::postgres().await;
    for setting in ["ssl=true", "channel_binding=require", "sslmod=require"] {
        let name = setting.split('=').next().unwrap();
        assert!(
            refusal(&format!("{}&{setting}", database.url()), &[])
                .await
                .contains(&format!("{name:?}"))
        );
    }
    let name = format!("latin_{}", uuid::Uuid::new_v4().simple());
    database
        .execute(&format!("CREATE DATABASE {name} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0"))
        .await;
    assert!(refusal(&Database::Postgres { name }.url(), &[]).await.contains("LATIN1"));
}

#[tokio::test]
async fn the_server_overrides_defaults_that_would_fail_joins_or_lose_turns() {
    let database = Database::postgres().await;
    alter(&database, "SET default_transaction_isolation = 'serializable'").await;
    alter(&database, "SET synchronous_commit = off").await;
    let server = Server::on(database).await;
    let needs = "CHECK (current_setting('synchronous_commit') = 'on' AND current_setting('transaction_isolation') = 'read committed')";
    server
        .database
        .execute(&format!("ALTER TABLE turns ADD {needs}; ALTER TABLE seats ADD {needs}"))
        .await;
    let (_, [mut ann]) = server.race(json!({})).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
}

#[tokio::test]
async fn a_read_only_database_is_not_ready_and_its_connections_are_not_kept() {
    let server = Server::on(Database::postgres().await).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    alter(&server.database, "SET default_transaction_read_only = on").await;
    let others =
        "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    server.database.execute(&format!("SELECT pg_terminate_backend(pid) {others}")).await;
    eventually("the cause", async || {
        server.call("GET /readyz", None).await.body.to_string().contains("read-only")
    })
    .await;
    assert!(refusal(&server.database.url(), &[]).await.contains("read-only"));
    ann.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
    assert_eq!(ann.until("error").await["code"], "unavailable");

    alter(&server.database, "RESET default_transaction_read_only").await;
    eventually("readiness", async || server.call("GET /readyz", None).await.status == 200).await;
    let mut ann = ann.again(&server, 0).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
}

#[tokio::test]
async fn play_resumes_after_a_fail_over_that_finds_every_connection_busy() {
    let database = Database::postgres().await;
    let (relay, url) = Relay::to_postgres(&database).await;
    let server = Server::with(database, &["--database-url", &url, "--rate-limits", "off"]).await;
    let (_, [ann]) = server.race(json!({})).await;
    let rush = || join_all((0..60).map(|_| server.call("GET matches", None)));
    rush().await;
    relay.make(Trouble::Stalled);
    tokio::join!(rush(), async {
        server.call("GET /readyz", None).await.refused(503, "unavailable");
        relay.make(Trouble::Forgets);
    });
    eventually("readiness", async || server.call("GET /readyz", None).await.status == 200).await;
    let mut ann = ann.again(&server, 0).await;
    while ann.until("prompt|accepted|error").await["type"] != "accepted" {
        if ann.log.last().unwrap()["type"] == "prompt" {
            ann.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
        }
    }
}

#[tokio::test]
async fn a_long_turn_gets_back_the_time_that_the_server_was_down() {
    const DAY_MS: u64 = 86_400_000;
    let mut server = Server::on(Database::postgres().await).await;
    let (_, [ann, _]) = server.race(json!({"turn_ms": 2 * DAY_MS})).await;
    server.kill().await;
    // The turn opened four days ago, and the server stopped a day later.
    let earlier =
        |field| format!("'{field}', (open_turn::jsonb->'{field}')::bigint - {}", 4 * DAY_MS);
    let times =
        format!("jsonb_build_object({}, {})", earlier("not_before_ms"), earlier("deadline_ms"));
    let back = format!(
        "UPDATE progress SET open_turn = open_turn::jsonb || {times}, wake_ms = 0;
         UPDATE heartbeat SET alive_ms = alive_ms - {}; DELETE FROM outages",
        3 * DAY_MS
    );
    server.database.execute(&back).await;
    server.start_again().await;
    let left = ann.again(&server, 0).await.until("prompt").await["ms_left"].as_u64().unwrap();
    assert!(left.abs_diff(DAY_MS) < DAY_MS / 100, "{left}");
}
