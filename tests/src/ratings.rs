//! Ratings, records and histories.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    a_rating_changes_once_and_outlives_a_crash,
    quitting_is_a_loss_however_the_match_ends,
    matches_that_end_at_once_each_change_the_rating,
    a_leaderboard_comes_in_pages_without_the_banned_or_deleted,
);

fn short() -> Value {
    json!({"options": {"max_turns": 3}})
}

async fn a_rating_changes_once_and_outlives_a_crash(database: Database) {
    let mut server = Server::of_a_club(database).await;
    let (ann, bo) = (server.register("Ann").await, server.register("Bo").await);
    let id = server.among(&[&ann, &bo], short()).await;
    tokio::join!(server.sprint(&id, &ann, 0.3), server.sprint(&id, &bo, 1.0));
    server.crash_and_restart().await;
    Socket::open(&server, &id, Some(&ann), None).await.until("over").await;

    let line = |rank, user: &User, rating| json!({"rank": rank, "account": user.account["id"], "name": user.account["name"], "rating": rating, "played": 1, "won": 0});
    let board = server.get("games/road/leaderboard", None).await;
    assert_eq!(board, json!({"players": [line(1, &bo, 1069), line(2, &ann, 963)], "next": null}));
    let history = server.get("history?name=ANN", None).await;
    assert_eq!(history["ratings"], json!([{"game": "road", "rating": 963, "played": 1, "won": 0}]));
    let [result] = &history["results"].as_array().unwrap()[..] else { panic!("{history}") };
    assert_eq!(
        json!([result["match"], result["place"], result["change"], result["quit"]]),
        json!([id, 2, -37, false])
    );
}

#[tokio::test]
async fn an_ending_that_cannot_be_rated_is_not_stored_either() {
    let server = Server::of_a_club(Database::postgres().await).await;
    let [ann, bo] = server.guests().await;
    server.database.execute("ALTER TABLE results ADD CONSTRAINT shut CHECK (false)").await;
    let id = server.among(&[&ann, &bo], json!({})).await;
    let mut socket = Socket::open(&server, &id, Some(&bo), None).await;
    socket.send(json!({"type": "resign"})).await;
    assert_eq!(socket.until("error").await["code"], "unavailable");
    assert_eq!(server.get("games/road/leaderboard", None).await["players"], json!([]));

    server.database.execute("ALTER TABLE results DROP CONSTRAINT shut").await;
    socket.until("prompt").await;
    socket.resign().await;
    assert_eq!(server.column("games/road/leaderboard", None, "players", "played").await, [1]);
}

/// A rating is worked out before the transaction that stores it, so two endings can start from one old value.
async fn matches_that_end_at_once_each_change_the_rating(database: Database) {
    let server = Server::of_a_club(database).await;
    let (loser, rivals) = (server.guest().await, server.guests::<6>().await);
    let mut sockets = Vec::new();
    for rival in &rivals {
        let id = server.among(&[&loser, rival], json!({})).await;
        let mut socket = Socket::open(&server, &id, Some(&loser), None).await;
        socket.until("prompt").await;
        sockets.push(socket);
    }
    futures_util::future::join_all(sockets.iter_mut().map(Socket::resign)).await;

    let history = server.get("history", Some(&loser)).await;
    let number = |value: &Value| value.as_i64().unwrap();
    let step = |result: &Value| (number(&result["rating"]), number(&result["change"]));
    let mut steps = Vec::from_iter(history["results"].as_array().unwrap().iter().map(step));
    steps.sort();
    assert_eq!((steps.len(), steps[0].0), (6, number(&history["ratings"][0]["rating"])));
    assert!(steps.windows(2).all(|pair| pair[0].0 - pair[0].1 == pair[1].0), "{steps:?}");
}

async fn quitting_is_a_loss_however_the_match_ends(database: Database) {
    let server = Server::of_a_club(database).await;
    let [resigner, stayer, absent, idler, first, second] = server.guests().await;
    let id = server.among(&[&resigner, &stayer], short()).await;
    let resigning = async {
        let mut socket = Socket::open(&server, &id, Some(&resigner), None).await;
        socket.order(1, drive(0, 0.0, 1.0)).await;
        socket.until("resolved").await;
        socket.resign().await;
    };
    let staying = async {
        let mut socket = Socket::open(&server, &id, Some(&stayer), None).await;
        socket.order(1, drive(1, 0.0, 1.0)).await;
    };
    tokio::join!(resigning, staying);

    // The stand-in drives off and leads, and that is no win.
    let id = server
        .among(&[&absent, &idler], json!({"turn_ms": 100, "options": {"max_turns": 8}}))
        .await;
    let mut socket = Socket::open(&server, &id, Some(&idler), None).await;
    while let heard = socket.read().await
        && heard["type"] != "over"
    {
        if heard["type"] == "prompt" {
            socket.send(json!({"type": "back"})).await;
        }
    }
    assert_eq!(server.last_result(&absent).await["place"], 1);

    let id = server.among(&[&first, &second], json!({"turn_ms": 100})).await;
    assert_eq!(
        Socket::open(&server, &id, None, None).await.until("over").await["outcome"]["reason"],
        "abandoned"
    );

    for user in [&resigner, &absent, &first, &second] {
        let result = server.last_result(user).await;
        assert_eq!(
            json!([result["quit"], result["won"], result["change"]]),
            json!([true, false, -37]),
            "{result}"
        );
    }
    assert_eq!(server.last_result(&stayer).await["change"], 69);
}

#[tokio::test]
async fn only_a_fair_contest_between_players_is_rated() {
    let server = Server::of_a_club(Database::sqlite()).await;
    let [ann, bo] = server.guests().await;
    let own_track = json!({"mode": "arena", "track": {"field": {"size": 200}}});
    for (users, settings) in [
        (&[&ann, &bo][..], json!({"seed": "known"})),
        (&[&ann, &bo], json!({"options": own_track})),
        (&[&ann, &bo], json!({"options": {"mode": "practice"}})),
        (&[&ann], json!({"bots": 3})),
        (&[&ann, &bo], json!({"bots": 2, "options": {"teams": [0, 0, 1, 1]}})),
        (&[&ann, &bo], json!({"game": "raid"})),
    ] {
        let id = server.among(users, settings).await;
        for user in users {
            if server.info(&id).await["status"] != "over" {
                Socket::open(&server, &id, Some(user), None).await.resign().await;
            }
        }
        let result = server.last_result(&ann).await;
        assert_eq!(json!([result["match"], result["rating"]]), json!([id, null]));
    }
    assert_eq!(server.get("history", Some(&bo)).await["ratings"], json!([]));
    let next = server.get("history?limit=4", Some(&ann)).await["next"].take();
    let rest = server.get(&format!("history?after={}", next.as_str().unwrap()), Some(&ann)).await;
    assert_eq!((rest["results"].as_array().unwrap().len(), &rest["next"]), (2, &Value::Null));
}

#[tokio::test]
async fn team_mates_rise_together_and_a_private_match_stays_private() {
    let server = Server::of_a_club(Database::sqlite()).await;
    let [fast, carried, one, other] = server.guests().await;
    let settings = json!({"private": true, "options": {"max_turns": 4, "teams": [0, 0, 1, 1]}});
    let id = server.among(&[&fast, &carried, &one, &other], settings).await;
    let drivers = [(&fast, 1.0), (&carried, 0.1), (&one, 0.1), (&other, 0.1)];
    futures_util::future::join_all(
        drivers.map(|(user, throttle)| server.sprint(&id, user, throttle)),
    )
    .await;
    let own = server.last_result(&carried).await;
    assert!(own["change"].as_i64() > Some(0) && own["match"] == id, "{own}");
    let path = format!("history?name={}", carried.account["name"].as_str().unwrap());
    assert_eq!(server.column(&path, Some(&one), "results", "match").await, [Value::Null]);
}

async fn a_leaderboard_comes_in_pages_without_the_banned_or_deleted(database: Database) {
    let server = Server::of_a_club(database).await;
    let [leaver, ..] = server.guests::<7>().await;
    server.register("Cheat").await;
    server
        .database
        .execute("INSERT INTO ratings SELECT id, 'road', 0, 0, 1200, 1, 0 FROM accounts")
        .await;
    server.command(&["ban", "Cheat"]).await.unwrap();
    server.call("DELETE account", Some(&leaver)).await.ok();

    let first = server.get("games/road/leaderboard?limit=4", None).await;
    let rest = server
        .get(&format!("games/road/leaderboard?after={}", first["next"].as_str().unwrap()), None)
        .await;
    let paged = [&first, &rest].map(|page| page["players"].as_array().unwrap().clone()).concat();
    assert_eq!(json!(paged), server.get("games/road/leaderboard", None).await["players"]);
    assert_eq!((paged.len(), server.database.execute("DELETE FROM ratings").await), (6, 7));
    for wrong in [
        "games/road/leaderboard?after=1_2",
        "games/road/league?season=2027-13",
        "history?name=Cheat&after=x",
        "matches?before=x",
    ] {
        server.call(&format!("GET {wrong}"), None).await.refused(400, "bad_request");
    }
}
