//! Matches whose turns take days.

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    a_stream_tells_of_starts_turns_and_ends_and_resumes_after_a_crash,
    a_player_keeps_many_matches_and_those_that_wait_come_first,
);

fn slow(game: &str) -> Value {
    json!({"game": game, "turn_ms": 86_400_000})
}

async fn play(server: &Server, id: &str, user: &User) {
    let mut socket = Socket::open(server, id, Some(user), None).await;
    let turn = socket.until("prompt").await["turn"].as_u64().unwrap();
    socket.order(turn, drive(socket.seat(), 0.0, 1.0)).await;
}

async fn a_stream_tells_of_starts_turns_and_ends_and_resumes_after_a_crash(database: Database) {
    let mut server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let mut feed = Feed::open(&server, &ann, None).await;
    assert_eq!(feed.next().await, "ready");
    let id = server.among(&[&ann, &bo], slow("road")).await;
    assert_eq!(
        [feed.next().await, feed.next().await],
        [json!(["started", id, 1]), json!(["turn", id, 1])]
    );
    play(&server, &id, &ann).await;
    play(&server, &id, &bo).await;
    assert_eq!(feed.next().await, json!(["turn", id, 2]));
    let mut fresh = Feed::open(&server, &ann, None).await;
    assert_eq!([fresh.next().await, fresh.next().await], [json!(["turn", id, 2]), json!("ready")]);

    server.crash_and_restart().await;
    Socket::open(&server, &id, Some(&ann), None).await.resign().await;
    let mut feed = Feed::open(&server, &ann, fresh.last_id).await;
    assert_eq!([feed.next().await, feed.next().await], [json!(["over", id, 2]), json!("ready")]);

    let stopped = server.among(&[&ann, &bo], slow("road")).await;
    while feed.next().await[0] != "turn" {}
    server.command(&["end", &stopped]).await.unwrap();
    assert_eq!(feed.next().await, json!(["over", stopped, 0]));
    server.call("DELETE sessions", Some(&ann)).await.ok();
    assert_eq!(feed.next().await, Value::Null, "a revoked token's stream ends");
}

async fn a_player_keeps_many_matches_and_those_that_wait_come_first(database: Database) {
    let server = Server::guarded(database, &[]).await;
    let [ann, bo] = server.guests().await;
    let mut ids = Vec::new();
    for _ in 0..5 {
        ids.push(server.among(&[&ann, &bo], slow("road")).await);
    }
    for answered in [1, 3, 4] {
        play(&server, &ids[answered], &ann).await;
    }
    for limit in 1..=5 {
        let (mut listed, mut query) = (Vec::new(), Some(String::new()));
        while let Some(before) = query {
            let page =
                server.get(&format!("matches?mine=true&limit={limit}{before}"), Some(&ann)).await;
            listed
                .extend(page["matches"].as_array().unwrap().iter().map(|each| each["id"].clone()));
            query = page["next"].as_str().map(|next| format!("&before={next}"));
        }
        assert_eq!(listed, [2, 0, 4, 3, 1].map(|index| ids[index].as_str()), "by {limit}");
    }
    for game in ["road", "raid", "dungeon"].repeat(15) {
        server.among(&[&ann, &bo], slow(game)).await;
    }
    eventually("the matches to leave memory", async || server.metric("matches").await == 0.0).await;
}

#[tokio::test]
async fn wait_tells_each_thing_once_even_between_runs() {
    let mut server = Server::on(Database::sqlite()).await;
    let (home, bo) = (Home::new(&server), server.guest().await);
    home.succeeds("register Ann", Server::PASSWORD).await;
    let ann = server.log_in("Ann", Server::PASSWORD).await.user();
    let next = async || {
        let news = home.json("wait").await;
        json!([news["type"], news["turn"]])
    };
    let id = server.among(&[&ann, &bo], slow("road")).await;
    assert!(home.succeeds("wait", "").await.starts_with("Turn 1 of road is waiting for you: http"));
    let others_play = async {
        play(&server, &id, &ann).await;
        play(&server, &id, &bo).await;
    };
    assert_eq!(tokio::join!(next(), others_play).0, json!(["turn", 2]));

    server.crash_and_restart().await;
    server.command(&["end", &id]).await.unwrap();
    server.among(&[&ann, &bo], slow("road")).await;
    assert_eq!(
        [next().await, next().await, next().await],
        [json!(["over", 1]), json!(["started", 1]), json!(["turn", 1])]
    );
}

#[tokio::test]
async fn coming_back_plays_the_turns_and_shows_the_chat_that_were_missed() {
    let mut server = Server::on(Database::sqlite()).await;
    let (home, bo) = (Home::new(&server), server.register("Bo").await);
    home.succeeds("register Ann", Server::PASSWORD).await;
    let ann = server.log_in("Ann", Server::PASSWORD).await.user();
    let id = server.among(&[&ann, &bo], slow("road")).await;
    for user in [&ann, &bo].repeat(3) {
        play(&server, &id, user).await;
    }
    let mut socket = Socket::open(&server, &id, Some(&bo), None).await;
    socket.send(json!({"type": "chat", "text": "see you tomorrow"})).await;
    socket.until("chat").await;
    let bookmark = format!("matches/{id}/bookmark");
    server.post(&bookmark, Some(&ann), json!({"seen": 4})).await.refused(400, "bad_request");
    server.post(&bookmark, Some(&ann), json!({"seen": 1})).await.ok();
    assert_eq!(server.post(&bookmark, Some(&ann), json!({"seen": 0})).await.ok()["seen"], 1);
    server.crash_and_restart().await;

    assert!(home.succeeds("matches", "").await.contains("your turn, "));
    let mut window = home.window(&format!("join {id}"));
    window.shows("WHILE YOU WERE AWAY").await;
    assert!(window.shows("Bo: see you tomorrow").await.contains("turn 4"));
    assert_eq!(server.get(&bookmark, Some(&ann)).await["seen"], 3);
}
