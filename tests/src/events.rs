//! Scheduled events, and the host's file that lists them.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    an_event_starts_once_on_time_in_as_many_heats_as_it_takes_and_gives_points,
    an_event_that_was_missed_or_is_empty_is_not_held,
);

/// The tests bring its start forward.
const YEARLY: &str = "[[events]]\nname = 'Grand Prix'\ngame = 'road'\nevery = '365days'\nseats = 3\nfill = 2\noptions.max_turns = 4";

async fn enter(server: &Server, user: &User) -> String {
    let room = server.call("POST schedule/grand prix/match", Some(user)).await.ok();
    let id = room["id"].as_str().unwrap();
    server.join(id, user).await.ok();
    id.into()
}

async fn an_event_starts_once_on_time_in_as_many_heats_as_it_takes_and_gives_points(
    database: Database,
) {
    let mut server = Server::configured(database, YEARLY).await;
    let [fast, slow, quitter, late] = server.guests().await;
    assert_eq!(server.get("matches", None).await["matches"], json!([]), "nobody has entered");
    let (first, same) = tokio::join!(enter(&server, &fast), enter(&server, &slow));
    server.crash_and_restart().await;
    assert_eq!(
        [enter(&server, &quitter).await, enter(&server, &fast).await, same],
        [first.as_str(); 3]
    );
    assert_eq!(server.info(&first).await["status"], "open", "although it is full");
    let second = enter(&server, &late).await;
    server.join(&second, &fast).await.refused(403, "forbidden");
    server.call(&format!("DELETE matches/{first}"), Some(&fast)).await.refused(403, "forbidden");
    let listed = server.get("schedule", Some(&late)).await["events"][0].take();
    assert_eq!(json!([listed["entrants"], listed["match"]]), json!([4, second]));

    server.database.execute("UPDATE progress SET wake_ms = 0").await;
    eventually("the start", async || server.info(&first).await["status"] == "running").await;
    assert_eq!(
        server.info(&first).await["moved"][quitter.account["id"].as_str().unwrap()],
        json!(second)
    );
    tokio::join!(server.sprint(&first, &fast, 1.0), server.sprint(&first, &slow, 0.3));
    let mut sockets = Vec::new();
    for user in [&late, &quitter] {
        let mut socket = Socket::open(&server, &second, Some(user), None).await;
        socket.order(1, drive(socket.seat(), 0.0, 1.0)).await;
        sockets.push(socket);
    }
    sockets[1].resign().await;
    assert_eq!(
        server.column(&format!("matches/{second}"), None, "seats", "occupant").await,
        ["player"; 2]
    );

    let year_ms = 365 * 86_400_000_u64;
    assert_eq!(listed["starts_ms"].as_u64().unwrap() % year_ms, 0);
    let start = std::time::UNIX_EPOCH
        + std::time::Duration::from_millis(listed["starts_ms"].as_u64().unwrap());
    let season =
        format!("games/road/league?season={}", &humantime::format_rfc3339(start).to_string()[..7]);
    assert_eq!(server.column(&season, None, "players", "points").await, [10, 10, 8, 0]);
    assert_eq!(server.get("games/road/league?season=2020-01", None).await["players"], json!([]));
    assert_eq!(server.last_result(&fast).await["event"], "Grand Prix");
}

async fn an_event_that_was_missed_or_is_empty_is_not_held(database: Database) {
    let mut server = Server::configured(database, YEARLY).await;
    let ann = server.guest().await;
    let missed = enter(&server, &ann).await;
    server.kill().await;
    server
        .database
        .execute(
            "UPDATE matches SET event_ms = created_ms - 60000; UPDATE progress SET wake_ms = 0",
        )
        .await;
    server.start_again().await;
    let empty = server.call("POST schedule/Grand Prix/match", Some(&ann)).await.ok()["id"].take();
    server.database.execute("UPDATE progress SET wake_ms = 0 WHERE wake_ms > 0").await;
    for id in [&missed, empty.as_str().unwrap()] {
        assert_eq!(
            Socket::open(&server, id, None, None).await.until("over").await["outcome"]["reason"],
            "expired"
        );
    }
    assert_eq!(server.characters(&ann).await, [Value::Null; 0], "nobody left home");
    server.call("POST schedule/Nothing/match", Some(&ann)).await.refused(404, "not_found");
}

#[tokio::test]
async fn every_event_of_a_fresh_server_can_be_held() {
    let server = Server::on(Database::sqlite()).await;
    let ann = server.guest().await;
    let events = server.get("schedule", None).await["events"].take();
    let events = events.as_array().unwrap();
    assert!(events.iter().any(|each| each["name"] == "Deathrace" && each["every_ms"] == 900_000));
    for event in events {
        let room = server
            .call(&format!("POST schedule/{}/match", event["name"].as_str().unwrap()), Some(&ann))
            .await
            .ok();
        let id = room["id"].as_str().unwrap();
        // It may have come due just now.
        if server.join(id, &ann).await.status != 409 {
            server
                .database
                .execute("UPDATE progress SET wake_ms = 0 WHERE state IS NULL AND wake_ms > 0")
                .await;
            assert_eq!(
                Socket::open(&server, id, None, None).await.until("prompt|over").await["type"],
                "prompt"
            );
        }
    }
}

#[tokio::test]
async fn a_config_as_people_write_it_works_and_a_wrong_one_names_its_fault() {
    let typed = "\u{feff}[[Events]]\r\n\r\nName = 'Night'\r\nGAME = 'Road'\r\nevery = '1Week'\r\nfrom = 2127-01-05T00:30:00+05:30\r\n";
    let server = Server::configured(Database::sqlite(), typed).await;
    let [start] = &server.column("schedule", None, "events", "starts_ms").await[..] else {
        panic!()
    };
    assert_eq!(
        start.as_u64().unwrap() / 3_600_000 % (7 * 24),
        2 * 24 + 19,
        "a Saturday, as 1970 began on a Thursday"
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    for (toml, fault) in [
        ("\n[queues", "line 2"),
        ("[queue.road]", "unknown field `queue`"),
        ("[queues.chess]", "no game \"chess\""),
        ("queues.road.wait = 'soon'", "queues.road: wait: must be a time"),
        ("queues.raid.seats = 9", "queues.raid: seats"),
        (&YEARLY.replace("365days", "0s"), "every: must be a second or more"),
        (&YEARLY.replace("fill = 2", "fill = 4"), "fill: must be at most its 3 seats"),
        (&format!("{YEARLY}\noptions.track = 'moon'"), "\"Grand Prix\": track"),
        (&format!("{YEARLY}\n{}", YEARLY.replace("Grand", "GRAND")), "listed twice"),
    ] {
        std::fs::write(&file, toml).unwrap();
        let told = server.command(&["--config", file.path().to_str().unwrap()]).await.unwrap_err();
        assert!(told.contains(fault) && told.lines().count() == 1, "{told}");
    }
}

#[tokio::test]
async fn the_terminal_enters_an_event() {
    let server = Server::configured(Database::sqlite(), YEARLY).await;
    let home = Home::new(&server);
    assert!(home.succeeds("enter grand prix", "").await.contains("You have a seat"));
    assert!(home.succeeds("events", "").await.contains("1, with you"));
    let mut window = home.window("");
    window.shows("e Grand Prix in").await;
    window.press("e").shows("with you").await;
    window.press("\r").shows("The event starts in").await;
    server.database.execute("UPDATE progress SET wake_ms = 0").await;
    window.shows("Press ↑ for gas").await;
}
