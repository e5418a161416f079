//! Damaged data, a full disk and dead connections are noticed.

use serde_json::json;
use tokio::process::Command;

use crate::harness::*;

#[tokio::test]
async fn a_flipped_bit_is_never_served_or_played_on() {
    let mut server = Server::on(Database::postgres().await).await;
    let (id, [mut ann]) = server.race(json!({})).await;
    for turn in [1, 2] {
        ann.order(turn, drive(0, 0.0, 1.0)).await;
    }
    let flip = "UPDATE turns SET record = set_bit(record, 8 * length(record) - 100, 1 - get_bit(record, 8 * length(record) - 100)) WHERE turn = 1";
    server.database.execute(flip).await;
    let download = async {
        server
            .request(&format!("GET matches/{id}/replay"), None)
            .send()
            .await?
            .error_for_status()?
            .text()
            .await
    };
    assert!(download.await.is_err());

    server.kill().await;
    server
        .database
        .execute("UPDATE progress SET state = replace(state, '\"points\":0', '\"points\":1')")
        .await;
    server.start_again().await;
    let mut socket = Socket::connect(&server, &id).await;
    socket.send(json!({"type": "hello"})).await;
    assert_eq!(socket.until("error").await["code"], "internal");
    assert!(server.log().contains("its state is damaged"));
}

/// A limit on the size of files, in blocks of 512 bytes, stands in for a full disk.
const LIMITED: &str = "trap '' XFSZ; ulimit -f $0; exec \"$@\"";

#[tokio::test]
async fn a_full_disk_is_named_and_leaves_no_part_of_a_backup() {
    let (database, path) = (Database::sqlite(), program("turnpike-server"));
    let (url, path) = (database.url(), path.to_str().unwrap());
    let server = Server::run(
        database,
        &["/bin/sh", "-c", LIMITED, "2000", path, "--database-url", &url, "--rate-limits", "off"],
    )
    .await;
    let folder = tempfile::tempdir().unwrap();
    let mut backup = Command::new("sh");
    backup
        .args(["-c", LIMITED, "100", path, "--database-url", &url, "backup", "copy"])
        .current_dir(&folder);
    assert!(
        String::from_utf8(backup.output().await.unwrap().stderr)
            .unwrap()
            .contains("cannot write copy")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let refused = loop {
        let answer = server.call("POST guests", None).await;
        if answer.status != 201 {
            break answer;
        }
    };
    for answer in [refused, server.call("GET /readyz", None).await] {
        assert!(answer.refused(503, "unavailable").contains("disk is full"));
    }
}

#[tokio::test]
async fn verify_answers_a_forged_or_endless_file_in_one_line() {
    let server = Server::on(Database::sqlite()).await;
    let (id, [mut ann]) = server.race(json!({})).await;
    ann.resign().await;
    let mut replay = server.replay(&id).await;
    replay[0]["entrants"][0]["party"]["vehicles"][0]["rig"]["chassis"] =
        json!("tank".repeat(50_000));
    let forged = String::from_utf8(Server::verify(&replay).await.stderr).unwrap();
    let endless = server.command(&["verify", "/dev/zero"]).await.unwrap_err();
    for (told, cause) in [(forged, "turn 0"), (endless, "64 MiB")] {
        assert!(told.contains(cause) && told.lines().count() == 1 && told.len() < 1000, "{told}");
    }
}

#[tokio::test]
async fn the_terminal_replaces_a_connection_that_has_died_without_closing() {
    let server = Server::on(Database::sqlite()).await;
    let (relay, address) = Relay::to(&server.address).await.with_address();
    let home = Home { server: address, ..Home::new(&server) };
    let mut window = home.window("play road --max-turns 1 --bots 1");
    window.shows("Press ↑ for gas").await;
    relay.make(Trouble::Forgets);
    window.press("g\r").shows("the server fell silent").await;
    eventually("the orders", async || {
        server.get("matches", None).await["matches"][0]["status"] == "over"
    })
    .await;
}
