//! The client without its screens.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::harness::*;

on_both_databases!(a_script_plays_through_a_crash);

async fn a_script_plays_through_a_crash(database: Database) {
    let mut server = Server::on(database).await;
    let home = Home::new(&server);
    let made = home.json("new road --seats 2 --bots 1 --turn 10m --track ICE --max-turns 6").await;
    assert_eq!(
        json!([made["options"], made["turn_ms"]]),
        json!([{"track": "ice", "max_turns": 6}, 600_000])
    );

    let mut client = home.spawn(&format!("--json join {}", made["link"].as_str().unwrap()));
    let (mut input, mut output) =
        (client.stdin.take().unwrap(), BufReader::new(client.stdout.take().unwrap()).lines());
    let (mut turns, mut has_crashed) = (Vec::new(), false);
    while let Some(line) = in_time("a line", output.next_line()).await.unwrap() {
        let message: Value = serde_json::from_str(&line).unwrap();
        match message["type"].as_str().unwrap() {
            "resolved" => turns.push(message["turn"].clone()),
            "prompt" if message["turn"] == 3 && !has_crashed => {
                server.crash_and_restart().await;
                has_crashed = true;
            }
            "prompt" => {
                let orders = json!({"type": "orders", "turn": message["turn"], "orders": drive(0, 0.0, 1.0)});
                input.write_all(format!("\r\n{orders}\r\n").as_bytes()).await.unwrap();
            }
            kind => assert_ne!(kind, "error", "{line}"),
        }
    }
    assert!(client.wait().await.unwrap().success());
    assert_eq!(json!(turns), json!([1, 2, 3, 4, 5, 6]));

    assert_eq!(
        home.succeeds("replay --save last.jsonl", "").await,
        "Saved 6 turns to last.jsonl.\n"
    );
    std::fs::write(home.folder.path().join("notes.txt"), "milk").unwrap();
    assert!(home.fails("replay --save notes.txt", "").await.contains("exists already"));
    let saved = home.succeeds("replay last.jsonl --json", "").await;
    let saved: Vec<Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(saved, server.verified_replay(made["id"].as_str().unwrap()).await);
    assert_eq!(home.json("characters").await["characters"][0]["matches_played"], 1);
}

#[tokio::test]
async fn a_spectator_is_told_a_bots_race_to_its_end() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let made = home.json("new road --seats 3 --bots 3 --min-turn 0s --laps 1").await;
    let told = home.succeeds(&format!("watch {} --json", made["code"].as_str().unwrap()), "").await;
    let last: Value = serde_json::from_str(told.lines().last().unwrap()).unwrap();
    assert_eq!(last["outcome"]["reason"], "finished");
    assert!(
        home.succeeds("matches", "")
            .await
            .contains("road, race, oval, 1 lap     over                  3 bots")
    );
}

#[tokio::test]
async fn a_login_is_kept_and_works_elsewhere() {
    let server = Server::on(Database::sqlite()).await;
    let (desk, laptop) = (Home::new(&server), Home::new(&server));
    desk.succeeds("play road --json --name Visitor", "{\"type\": \"resign\"}\n").await;
    let drivers = desk.json("characters").await;
    assert_eq!(drivers["characters"][0]["matches_played"], 1);

    assert!(desk.fails("register Ann", "short\n").await.contains("8 to 256 characters"));
    assert!(desk.succeeds("register Ann", "correct horse\n").await.starts_with("You are Ann on"));
    let guest = laptop.json("whoami").await;
    assert!(laptop.fails("login ann", "wrong horse\n").await.contains("password is wrong"));
    assert!(laptop.succeeds("login ann", "correct horse\r\n").await.contains("`turnpike logout`"));
    assert_eq!(laptop.json("characters").await, drivers);

    laptop.json("logout").await;
    assert_eq!(laptop.json("whoami").await, guest);
    desk.json("logout").await;
    assert_eq!(desk.json("whoami").await["guest"], true);

    use std::os::unix::fs::PermissionsExt;
    let login = laptop.folder.path().join("logins").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(
        login.path().join("guest.json").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[tokio::test]
async fn a_lapsed_guest_starts_afresh_but_an_account_is_asked_to_log_in() {
    let server = Server::on(Database::sqlite()).await;
    let (guest, member) = (Home::new(&server), Home::new(&server));
    guest.json("characters").await;
    member.succeeds("register Ann", "correct horse\n").await;
    server.database.execute("DELETE FROM tokens").await;
    guest.json("characters").await;
    assert!(member.fails("characters", "").await.contains("turnpike login \"Ann\""));
}

#[tokio::test]
async fn the_servers_reasons_are_passed_on() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    for (line, expected) in [
        (
            "new road --track moon",
            "there is no \"moon\", only oval, dirt, ice, ridge, speedway, yard, quarry, dunes, flats",
        ),
        ("new road --option colour=red", "unknown field `colour`"),
        ("new chess", "only road"),
        ("join ZZZZZZ --json", "no such match"),
        ("replay --json", "You have played no match"),
    ] {
        let told = home.fails(line, "").await;
        assert!(told.contains(expected), "{line}: {told}");
    }
}
