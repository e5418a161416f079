//! Ratings, points and records come only from real play against someone else.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    second_accounts_gain_their_owner_nothing_by_any_road,
    the_banned_hold_no_place_on_a_record_board
);

const DUELS: &str = "ratings.rooms = true
    queues.road = { seats = 2, wait = '1day', options.max_turns = 2 }
    [[events]]\nname = 'Duel'\ngame = 'road'\nevery = '365days'\nseats = 2\noptions.max_turns = 2";

fn short() -> Value {
    json!({"options": {"max_turns": 2}})
}

async fn beat(server: &Server, id: &str, winner: &User, loser: &User) -> Value {
    tokio::join!(server.sprint(id, winner, 1.0), server.sprint(id, loser, 0.3));
    server.last_result(winner).await
}

async fn queued_duel(server: &Server, winner: &User, loser: &User) -> Value {
    for user in [winner, loser] {
        server.queue("POST", "road", user).await;
    }
    let (id, _) = tokio::join!(server.matched("road", winner), server.matched("road", loser));
    beat(server, &id, winner, loser).await
}

async fn second_accounts_gain_their_owner_nothing_by_any_road(database: Database) {
    let server = Server::public(database, DUELS).await;
    let puppets = join_all([1; 4].map(|host| server.guest_from(host))).await;
    // The owner plays from the puppets' address, and then from a phone.
    for owner in [server.guest_from(1).await, server.guest_from(2).await] {
        let room = server.among(&[&owner, &puppets[0]], short()).await;
        assert_eq!(beat(&server, &room, &owner, &puppets[0]).await["change"], Value::Null);
        assert_eq!(queued_duel(&server, &owner, &puppets[1]).await["change"], Value::Null);
        let (heat, _) =
            (server.enter("Duel", &owner).await, server.enter("Duel", &puppets[2]).await);
        server.start_events().await;
        let result = beat(&server, &heat, &owner, &puppets[2]).await;
        assert_eq!(
            json!([result["place"], result["change"], result["points"]]),
            json!([1, null, 0])
        );
    }
    let (ann, bo) = (server.guest_from(3).await, server.guest_from(4).await);
    assert_eq!(queued_duel(&server, &ann, &bo).await["change"], 69);
}

#[tokio::test]
async fn by_default_a_room_is_unrated_and_the_queue_is_rated_until_the_host_resets_it() {
    let server = Server::configured(Database::sqlite(), &DUELS.replace("true", "false")).await;
    let (ann, bo) = (server.register("Ann").await, server.guest().await);
    let room = server.among(&[&ann, &bo], short()).await;
    assert_eq!(server.info(&room).await["rated"], false);
    assert_eq!(beat(&server, &room, &ann, &bo).await["rating"], Value::Null);
    assert_eq!(queued_duel(&server, &ann, &bo).await["rating"], 1069);
    assert!(
        server
            .command(&["reset-rating", "ann", "raid"])
            .await
            .unwrap_err()
            .contains("no rating in raid")
    );
    server.command(&["reset-rating", "ann"]).await.unwrap();
    assert_eq!(server.column("games/road/leaderboard", None, "players", "rating").await, [963]);
}

#[tokio::test]
async fn nobody_gains_from_rivals_who_resign_at_once_stay_parked_or_never_come() {
    let server = Server::configured(Database::sqlite(), DUELS).await;
    let users = server.guests::<8>().await;
    let [owner, rival, ..] = &users;
    let arena = server.among(&users.each_ref(), json!({"options": {"mode": "arena"}})).await;
    let mut socket = Socket::open(&server, &arena, Some(owner), None).await;
    socket.order(1, drive(0, 0.0, 1.0)).await;
    for user in &users[1..] {
        Socket::open(&server, &arena, Some(user), None).await.resign().await;
    }
    socket.until("over").await;
    for throttle in [0.0, 1.0] {
        let id = server.among(&[owner, rival], short()).await;
        tokio::join!(server.sprint(&id, owner, throttle), server.sprint(&id, rival, 0.0));
    }
    let id =
        server.among(&[owner, rival], json!({"turn_ms": 300, "options": {"max_turns": 2}})).await;
    let mut socket = Socket::open(&server, &id, Some(owner), None).await;
    while let heard = socket.read().await
        && heard["type"] != "over"
    {
        if heard["type"] == "prompt" {
            socket
                .send(
                    json!({"type": "orders", "turn": heard["turn"], "orders": drive(0, 0.0, 1.0)}),
                )
                .await;
        }
    }
    assert_eq!(
        server.column("history", Some(owner), "results", "change").await,
        [const { Value::Null }; 4]
    );
}

#[tokio::test]
async fn second_accounts_cannot_leave_a_stranger_with_no_bot_to_race() {
    let config = "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'\nseats = 3";
    let (server, mut heat) = (Server::public(Database::sqlite(), config).await, String::new());
    for host in [1, 2, 2] {
        heat = server.enter("Cup", &server.guest_from(host).await).await;
    }
    server.start_events().await;
    let occupants = server.column(&format!("matches/{heat}"), None, "seats", "occupant").await;
    assert_eq!(occupants, ["player", "player", "player", "bot"]);
}

#[tokio::test]
async fn a_rival_at_ones_own_address_is_worth_no_prize() {
    let server = Server::public(Database::sqlite(), "").await;
    for (host, prize) in [(1, 20), (2, 24)] {
        let (ann, rival) = (server.guest_from(1).await, server.guest_from(host).await);
        let id = server.among(&[&ann, &rival], json!({"options": {"laps": 1}})).await;
        tokio::join!(
            cruise_until(&server, &id, &ann, 14.0, |_| false),
            cruise_until(&server, &id, &rival, 8.0, |_| false)
        );
        assert_eq!(server.get("games/road/home", Some(&ann)).await["results"][0]["prize"], prize);
    }
}

#[tokio::test]
async fn uneven_sides_are_unrated() {
    let server = Server::of_a_club(Database::sqlite()).await;
    let users = server.guests::<4>().await;
    let settings = json!({"bots": 2, "options": {"max_turns": 2, "teams": [0, 1, 1, 1, 0, 0]}});
    let id = server.among(&users.each_ref(), settings).await;
    join_all(
        users
            .iter()
            .zip([1.0, 0.3, 0.3, 0.3])
            .map(|(user, throttle)| server.sprint(&id, user, throttle)),
    )
    .await;
    assert_eq!(server.get("games/road/leaderboard", None).await["players"], json!([]));
}

/// The moves that win the tutorial, from the hints of a match that counts for nothing.
async fn solution(server: &Server) -> Vec<Value> {
    let (_, mut socket) =
        server.solo(&server.guest().await, json!({"game": "raid", "private": true})).await;
    for turn in 1.. {
        socket.send(json!({"type": "ask", "turn": turn, "question": "hint"})).await;
        let moves = socket.until("answer").await["answer"]["moves"].take();
        socket.order(turn, json!({"moves": moves})).await;
        if socket.until("prompt|over").await["type"] == "over" {
            break;
        }
    }
    socket.seen("answer").iter().map(|hint| json!({"moves": hint["answer"]["moves"]})).collect()
}

/// With no moves, the player's hero stands still and bots play the others.
async fn win_a_raid(server: &Server, user: &User, takes_a_hint: bool, moves: &[Value]) {
    let bots = if moves.is_empty() { 3 } else { 0 };
    let id = server.among(&[user], json!({"game": "raid", "bots": bots})).await;
    let mut socket = Socket::open(server, &id, Some(user), None).await;
    while let Some(turn) = socket.until("prompt|over").await["turn"].as_u64() {
        if takes_a_hint && turn == 1 {
            socket.send(json!({"type": "ask", "turn": 1, "question": "hint"})).await;
            socket.until("answer").await;
        }
        socket.order(turn, moves.get(turn as usize - 1).cloned().unwrap_or(json!({}))).await;
    }
    assert_eq!(socket.last("over")["outcome"]["reason"], "victory");
}

#[tokio::test]
async fn a_hint_or_a_bot_ally_sets_no_record() {
    let server = Server::on(Database::sqlite()).await;
    let (ann, moves) = (server.guest().await, solution(&server).await);
    for (takes_a_hint, moves, records) in
        [(true, &moves[..], 0), (false, &[], 0), (false, &moves, 1)]
    {
        win_a_raid(&server, &ann, takes_a_hint, moves).await;
        assert_eq!(
            server.column("games/raid/records", None, "records", "rank").await.len(),
            records
        );
    }
}

async fn the_banned_hold_no_place_on_a_record_board(database: Database) {
    let server = Server::on(database).await;
    let moves = solution(&server).await;
    for cheat in server.guests::<10>().await {
        win_a_raid(&server, &cheat, false, &moves).await;
    }
    assert_eq!(server.column("games/raid/records", None, "records", "rank").await, [1; 10]);
    server
        .database
        .execute("UPDATE records SET demerit = 1; UPDATE accounts SET standing = 'banned'")
        .await;
    win_a_raid(&server, &server.register("Ann").await, false, &moves).await;
    assert_eq!(server.column("games/raid/records", None, "records", "name").await, ["Ann"]);
    server.database.execute("UPDATE accounts SET standing = 'good'").await;
    assert_eq!(server.column("games/raid/records", None, "records", "score").await, [1; 10]);
}

#[tokio::test]
async fn spectators_of_a_rated_match_talk_among_themselves_until_it_ends() {
    let server = Server::of_a_club(Database::sqlite()).await;
    let (id, [mut ann, mut bo]) = server.race(json!({})).await;
    let mut coach = Socket::open(&server, &id, Some(&server.guest().await), None).await;
    let mut fan = Socket::open(&server, &id, None, None).await;
    for (speaker, text) in [(&mut coach, "brake now"), (&mut bo, "good luck")] {
        speaker.send(json!({"type": "chat", "text": text})).await;
        assert_eq!(fan.until("chat").await["text"], text);
    }
    assert_eq!(ann.until("chat").await["text"], "good luck");
    let log = format!("matches/{id}/chat");
    assert_eq!(server.column(&log, ann.user.as_ref(), "lines", "text").await, ["good luck"]);
    bo.resign().await;
    assert_eq!(server.column(&log, ann.user.as_ref(), "lines", "text").await.len(), 2);
}

#[tokio::test]
async fn equal_scores_share_a_rank_across_pages() {
    let server = Server::on(Database::sqlite()).await;
    server.guests::<3>().await;
    server.register("Last").await;
    let rate =
        "INSERT INTO ratings SELECT id, 'road', 0, 0, 1200 - (name = 'Last'), 1, 0 FROM accounts";
    server.database.execute(rate).await;
    let first = server.get("games/road/leaderboard?limit=2", None).await;
    let rest = format!("games/road/leaderboard?after={}", first["next"].as_str().unwrap());
    assert_eq!(first["players"][1]["rank"], 1);
    assert_eq!(server.column(&rest, None, "players", "rank").await, [1, 4]);
}
