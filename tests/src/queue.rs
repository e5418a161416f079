//! Matchmaking.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    equals_meet_each_other_and_keep_their_places_through_a_crash,
    bots_fill_up_every_game_after_the_wait,
    nobody_is_matched_with_one_who_has_left_or_vanished,
    leaving_as_a_match_is_made_either_leaves_or_tells_of_it,
);

const PAIRS: &str = "[queues.road]\nseats = 2\nwait = '1day'";

async fn equals_meet_each_other_and_keep_their_places_through_a_crash(database: Database) {
    let mut server = Server::configured(database, PAIRS).await;
    let [strong, equal, weak, newcomer] = server.guests().await;
    server
        .database
        .execute("INSERT INTO ratings SELECT id, 'road', 0, 0, 2000, 9, 9 FROM accounts")
        .await;
    for user in [&weak, &newcomer] {
        let name = user.account["name"].as_str().unwrap();
        let forget = format!(
            "DELETE FROM ratings WHERE account_id IN (SELECT id FROM accounts WHERE name = '{name}')"
        );
        assert_eq!(server.database.execute(&forget).await, 1);
    }
    server.queue("POST", "road", &strong).await;
    let place = server.queue("POST", "road", &weak).await;
    assert_eq!(json!([place["match"], place["queued"]]), json!([null, true]));
    server.queue("GET", "road", &weak).await;
    assert_eq!(server.get("online", None).await["count"], 1);

    server.crash_and_restart().await;
    for (waiting, arriving) in [(&weak, &newcomer), (&strong, &equal)] {
        server.queue("POST", "road", arriving).await;
        let (id, same) =
            tokio::join!(server.matched("road", waiting), server.matched("road", arriving));
        let info = server.info(&id).await;
        assert_eq!(json!([id, info["status"], info["creator"]]), json!([same, "running", null]));
        assert_eq!(server.characters(waiting).await[0]["in_match"], id);
    }
    assert_eq!(
        server.queue("POST", "road", &weak).await["queued"],
        true,
        "a told match is not given again"
    );
}

async fn bots_fill_up_every_game_after_the_wait(database: Database) {
    let server = Server::configured(
        database,
        "[queues]\nroad.wait = '0s'\nraid.wait = '0s'\ndungeon.wait = '300ms'",
    )
    .await;
    let ann = server.guest().await;
    for game in ["road", "raid", "dungeon"] {
        server.queue("POST", game, &ann).await;
        let id = server.matched(game, &ann).await;
        assert_eq!(
            server.column(&format!("matches/{id}"), None, "seats", "occupant").await,
            ["player", "bot", "bot", "bot"]
        );
        Socket::open(&server, &id, Some(&ann), None).await.until("prompt").await;
    }
}

async fn nobody_is_matched_with_one_who_has_left_or_vanished(database: Database) {
    let server = Server::configured(database, PAIRS).await;
    let [left, vanished, ann, bo] = server.guests().await;
    server.queue("POST", "road", &left).await;
    assert_eq!(server.queue("DELETE", "road", &left).await["queued"], false);
    server.queue("POST", "road", &vanished).await;
    server.database.execute("UPDATE queue SET seen_ms = seen_ms - 10000").await;

    assert_eq!(server.queue("POST", "road", &ann).await["players"], 1);
    server.queue("POST", "road", &bo).await;
    let (one, other) = tokio::join!(server.matched("road", &ann), server.matched("road", &bo));
    assert_eq!(one, other);
    assert_eq!(server.characters(&left).await, [] as [Value; 0], "queueing takes nobody from home");
    let back = server.queue("GET", "road", &vanished).await;
    assert_eq!(json!([back["match"], back["queued"], back["players"]]), json!([null, true, 1]));
}

async fn leaving_as_a_match_is_made_either_leaves_or_tells_of_it(database: Database) {
    let server = Server::configured(database, "[queues.raid]\nwait = '0s'").await;
    for user in server.guests::<20>().await {
        server.queue("POST", "raid", &user).await;
        let told = server.queue("DELETE", "raid", &user).await["match"].take();
        assert_eq!(server.get("matches?mine=true", Some(&user)).await["matches"][0]["id"], told);
    }
}

#[tokio::test]
async fn the_wait_is_twenty_seconds_and_what_cannot_be_seated_is_refused_at_once() {
    let server = Server::on(Database::sqlite()).await;
    let ann = server.guest().await;
    server
        .post("games/road/queue", Some(&ann), json!({"entry": {"vehicles": 3}}))
        .await
        .refused(400, "invalid_entry");
    assert_eq!(server.queue("GET", "road", &ann).await["queued"], false);
    server.call("POST games/chess/queue", Some(&ann)).await.refused(404, "not_found");
    server.call("POST games/road/queue", None).await.refused(401, "unauthorized");
    server.queue("POST", "road", &ann).await;
    server.database.execute("UPDATE queue SET joined_ms = joined_ms - 20000").await;
    server.matched("road", &ann).await;
    assert!(server.queue("POST", "raid", &ann).await["bots_in_ms"].as_u64().unwrap() <= 20_000);
}

#[tokio::test]
async fn someone_elses_game_has_a_queue_an_event_and_ratings() {
    let server = Server::of("turnpike-drift", Database::sqlite(), &[]).await;
    assert_eq!(server.column("schedule", None, "events", "name").await, ["drift"]);
    let users = server.guests::<4>().await;
    for user in &users {
        server.queue("POST", "drift", user).await;
    }
    let id = server.matched("drift", &users[0]).await;
    for user in &users[1..] {
        Socket::open(&server, &id, Some(user), None).await.resign().await;
    }
    let ratings = server.column("games/drift/leaderboard", None, "players", "rating").await;
    assert!(
        ratings.len() == 3 && ratings.iter().all(|rating| rating.as_i64() < Some(1000)),
        "{ratings:?}"
    );
}

#[tokio::test]
async fn two_terminals_find_each_other() {
    let server =
        Server::configured(Database::sqlite(), &format!("{PAIRS}\noptions.max_turns = 1")).await;
    let homes = [Home::new(&server), Home::new(&server)];
    let mut ann = homes[0].window("queue road --name Ann");
    ann.shows("Nobody else is waiting yet").await;
    ann.press("\x1b").shows("1 online").await;
    ann.press("f").shows("› road").await;
    ann.press("\r").shows("Bots take the empty seats in").await;
    let mut bo = homes[1].window("queue --name Bo");
    for window in [&mut ann, &mut bo] {
        window.shows("Press ↑ for gas").await;
        window.press("g\r");
    }
    ann.shows("rating ").await;
    ann.press("\x1b").shows("find rivals").await;
    assert!(ann.press("r").shows("Ratings in road").await.contains("Bo"));
    ann.press("\r").shows("ENDED  GAME").await;
}

#[tokio::test]
async fn closing_the_terminal_leaves_the_queue() {
    let server = Server::configured(Database::sqlite(), "queues.road.wait = '1day'").await;
    let home = Home::new(&server);
    let mut window = home.window("queue road");
    window.shows("leave the queue").await;
    // Its terminal is closed with SIGHUP.
    drop(window);
    let waiting = "UPDATE queue SET told = told";
    eventually("the place to go", async || server.database.execute(waiting).await == 0).await;
}
