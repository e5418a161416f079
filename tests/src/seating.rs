//! The right people get the right seats, and hear when someone gives one up.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    dropping_empty_seats_keeps_everyone_on_their_side,
    a_rematch_holds_each_players_seat_and_tells_them,
    a_room_whose_creator_leaves_passes_on_or_is_called_off,
    heats_are_evened_out_and_the_moved_are_told,
);

async fn unseat(server: &Server, id: &str, seat: u16, user: &User) -> Answer {
    server.call(&format!("DELETE matches/{id}/seats/{seat}"), Some(user)).await
}

async fn dropping_empty_seats_keeps_everyone_on_their_side(database: Database) {
    let server = Server::on(database).await;
    let [ann, bo, cy] = server.guests().await;
    for (teams, kept) in [(json!([0, 0, 1, 1, 1]), Some([0, 1])), (json!(2), None)] {
        let id = server
            .create(&ann, json!({"seats": 5, "options": {"mode": "arena", "teams": teams}}))
            .await;
        for user in [&ann, &bo, &cy] {
            server.join(&id, user).await.ok();
        }
        unseat(&server, &id, 1, &bo).await.ok();
        let started =
            server.post(&format!("matches/{id}/start"), Some(&ann), json!({"empty": "drop"})).await;
        let Some(kept) = kept else {
            assert!(started.refused(400, "invalid_options").contains("one side"));
            continue;
        };
        assert_eq!(started.ok()["options"]["teams"], json!(kept));
        Socket::open(&server, &id, Some(&cy), None).await.resign().await;
        server.verified_replay(&id).await;
    }
}

async fn a_rematch_holds_each_players_seat_and_tells_them(database: Database) {
    let server = Server::on(database).await;
    let [ann, gone, bo, stranger] = server.guests().await;
    let id = server.create(&ann, json!({"seats": 4})).await;
    for user in [&ann, &gone, &bo] {
        server.join(&id, user).await.ok();
    }
    unseat(&server, &id, 1, &gone).await.ok();
    server.call(&format!("POST matches/{id}/start"), Some(&ann)).await.ok();
    for user in [&ann, &bo] {
        Socket::open(&server, &id, Some(user), None).await.resign().await;
    }
    let mut feed = Feed::open(&server, &ann, None).await;
    assert_eq!(feed.next().await, "ready");

    let next =
        server.call(&format!("POST matches/{id}/rematch"), Some(&bo)).await.ok()["id"].take();
    let next = next.as_str().unwrap();
    assert_eq!(feed.next().await, json!(["rematch", next, 0]));
    assert_eq!(
        server.column("matches?mine=true&status=open", Some(&ann), "matches", "id").await,
        [next]
    );
    assert!(server.join(next, &stranger).await.refused(409, "match_full").contains("reserved"));
    assert_eq!(server.join(next, &bo).await.ok()["seat"], 2);
    unseat(&server, next, 0, &stranger).await.refused(403, "forbidden");
    unseat(&server, next, 0, &ann).await.ok();
    assert_eq!(server.join(next, &stranger).await.ok()["seat"], 0);
    assert_eq!(
        server.column(&format!("matches/{next}"), None, "seats", "occupant").await,
        ["player", "bot", "player", "bot"]
    );
}

#[tokio::test]
async fn a_removed_player_stays_out_even_as_a_new_guest() {
    let server = Server::public(Database::sqlite(), "").await;
    let (ann, troll, sibling) =
        (server.guest_from(1).await, server.guest_from(2).await, server.guest_from(1).await);
    let id = server.create(&ann, json!({"seats": 4})).await;
    for removed in [&troll, &sibling] {
        server.join(&id, removed).await.ok();
        unseat(&server, &id, 0, &ann).await.ok();
        server.join(&id, removed).await.refused(403, "forbidden");
    }
    server.join(&id, &server.guest_from(2).await).await.refused(403, "forbidden");
    for host in [3, 3, 1] {
        server.join(&id, &server.guest_from(host).await).await.ok();
    }
    unseat(&server, &id, 0, &ann).await.ok();
    server.join(&id, &server.guest_from(3).await).await.refused(403, "forbidden");
}

async fn a_room_whose_creator_leaves_passes_on_or_is_called_off(database: Database) {
    let server = Server::on(database).await;
    let users = server.guests::<4>().await;
    let id = server.create(&users[0], json!({"seats": 5})).await;
    for user in &users {
        server.join(&id, user).await.ok();
    }
    assert_eq!(unseat(&server, &id, 0, &users[0]).await.ok()["creator"], users[1].account["id"]);
    server.call("DELETE account", Some(&users[1])).await.ok();
    server.command(&["ban", users[2].account["name"].as_str().unwrap()]).await.unwrap();
    assert_eq!(server.info(&id).await["creator"], users[3].account["id"]);
    assert_eq!(unseat(&server, &id, 3, &users[3]).await.ok()["outcome"]["reason"], "cancelled");
}

async fn heats_are_evened_out_and_the_moved_are_told(database: Database) {
    let config = "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'\nseats = 4\nfill = 1";
    let server = Server::configured(database, config).await;
    let (users, mut heats) = (server.guests::<5>().await, Vec::new());
    for user in &users {
        heats.push(server.enter("Cup", user).await);
    }
    let mut socket = Socket::open(&server, &heats[0], Some(&users[3]), None).await;
    server.start_events().await;
    for (heat, size) in [(&heats[0], 3), (&heats[4], 2)] {
        assert_eq!(
            server.column(&format!("matches/{heat}"), None, "seats", "occupant").await,
            vec!["player"; size]
        );
    }
    assert_eq!(
        socket.until("match").await["match"]["moved"][users[3].account["id"].as_str().unwrap()],
        heats[4]
    );
    assert_eq!(server.characters(&users[3]).await[0]["in_match"], heats[4]);
}

#[tokio::test]
async fn a_heat_whose_time_has_come_cannot_be_changed() {
    let config = "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'\nseats = 4";
    let server = Server::configured(Database::sqlite(), config).await;
    let [ann, troll] = server.guests().await;
    let heat = server.enter("Cup", &ann).await;
    server.database.execute("UPDATE matches SET event_ms = created_ms").await;
    server.join(&heat, &troll).await.refused(409, "already_started");
    unseat(&server, &heat, 0, &ann).await.refused(409, "already_started");
}

#[tokio::test]
async fn a_live_match_takes_its_players_out_of_the_queue_and_a_days_long_one_does_not() {
    let server = Server::configured(Database::sqlite(), "queues.road.wait = '1day'").await;
    let [ann, bo] = server.guests().await;
    server.queue("POST", "road", &ann).await;
    for (turn_ms, stays) in [(86_400_000, true), (30_000, false)] {
        server.among(&[&ann, &bo], json!({"game": "raid", "turn_ms": turn_ms})).await;
        assert_eq!(server.queue("GET", "road", &ann).await["queued"], stays);
    }
}

#[tokio::test]
async fn everyone_hears_of_a_resignation_at_once_and_the_last_one_left_wins() {
    for mode in ["race", "deathrace", "arena"] {
        let server = Server::on(Database::sqlite()).await;
        let (id, [mut ann, mut bo, mut cy]) = server.race(json!({"options": {"mode": mode}})).await;
        cy.resign().await;
        assert_eq!(ann.until("resigned").await["seat"], 2);
        let mut late = Socket::open(&server, &id, None, None).await;
        assert_eq!(late.until("prompt").await["resigned"], json!([2]));
        bo.resign().await;
        assert_eq!(
            ann.until("over").await["outcome"]["standings"][0],
            json!({"seat": 0, "place": 1, "won": true})
        );
        server.verified_replay(&id).await;
    }
}

#[tokio::test]
async fn a_forged_replay_cannot_make_a_resignation_decisive() {
    let server = Server::on(Database::sqlite()).await;
    let (id, [mut ann]) = server.race(json!({"bots": 2})).await;
    ann.resign().await;
    let mut replay: Vec<Value> = server.verified_replay(&id).await;
    replay[1]["orders"][0]["decisive"] = json!(true);
    assert!(
        String::from_utf8(Server::verify(&replay).await.stderr)
            .unwrap()
            .contains("does not decide the match")
    );
}
