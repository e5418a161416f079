use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    a_waiting_room_fills_and_the_match_begins,
    fifty_join_at_once_and_four_get_in,
    the_creator_starts_without_a_no_show,
    a_cancelled_or_expired_match_frees_its_characters,
    a_character_is_in_one_match_at_a_time,
    matches_are_listed_in_pages,
    everyone_gets_the_same_rematch,
    a_match_tells_whom_it_waits_for,
);

fn occupants(info: &Value) -> Vec<&str> {
    info["seats"]
        .as_array()
        .unwrap()
        .iter()
        .map(|seat| seat["occupant"].as_str().unwrap())
        .collect()
}

async fn a_waiting_room_fills_and_the_match_begins(database: Database) {
    let server = Server::on(database).await;
    let [host, ann, bo] = server.guests().await;
    let id = server.create(&host, json!({"seats": 3, "bots": 1})).await;
    let info = server.info(&id).await;
    assert_eq!(
        (&info["status"], &info["turn"], &info["seed_chosen"]),
        (&json!("open"), &json!(0), &json!(false))
    );
    assert_eq!(occupants(&info), ["empty", "empty", "bot"]);

    let code = info["code"].as_str().unwrap().to_lowercase();
    let mut socket = Socket::open(&server, &code, Some(&ann), None).await;
    for _ in 0..2 {
        assert_eq!(server.join(&code, &ann).await.ok(), json!({"seat": 0}));
    }
    assert_eq!(socket.until("match").await["seat"], 0);

    server.call(&format!("DELETE matches/{id}/seats/0"), Some(&bo)).await.refused(403, "forbidden");
    server.call(&format!("DELETE matches/{id}/seats/0"), Some(&ann)).await.ok();
    assert_eq!(socket.until("match").await["seat"], json!(null));
    server.join(&id, &ann).await.ok();
    assert_eq!(socket.until("match").await["seat"], 0);
    assert_eq!(server.characters(&ann).await.len(), 1, "leaving frees the rookie to come back");

    assert_eq!(server.join(&id, &bo).await.ok(), json!({"seat": 1}));
    assert_eq!(socket.read().await["match"]["status"], "running");
    assert_eq!(socket.read().await["type"], "scene");
    let prompt = socket.read().await;
    assert_eq!((&prompt["turn"], &prompt["waiting"]), (&json!(1), &json!([0, 1])));
    assert!((1..=15_000).contains(&prompt["ms_left"].as_u64().unwrap()));

    server.join(&id, &host).await.refused(409, "match_full");
    assert_eq!(server.join(&id, &bo).await.ok(), json!({"seat": 1}));
    server
        .call(&format!("DELETE matches/{id}/seats/0"), Some(&ann))
        .await
        .refused(409, "already_started");
    server.call(&format!("DELETE matches/{id}"), Some(&host)).await.refused(409, "already_started");
}

async fn fifty_join_at_once_and_four_get_in(database: Database) {
    let server = Server::on(database).await;
    let users: [User; 50] = server.guests().await;
    let id = server.create(&users[0], json!({"seats": 4})).await;
    let answers = join_all(users.iter().map(|user| server.join(&id, user))).await;
    let mut seats: Vec<_> =
        answers.iter().filter_map(|answer| answer.body["seat"].as_u64()).collect();
    seats.sort_unstable();
    assert_eq!(seats, [0, 1, 2, 3]);
    assert_eq!(answers.iter().filter(|answer| answer.status == 409).count(), 46);
}

async fn the_creator_starts_without_a_no_show(database: Database) {
    let server = Server::on(database).await;
    let [host, ann, bo] = server.guests().await;
    for (empty, expected, seat) in
        [("bots", &["bot", "player", "bot", "bot"][..], 1), ("drop", &["player", "bot"], 0)]
    {
        let id = server.create(&host, json!({"seats": 4, "bots": 1})).await;
        server.join(&id, &ann).await.ok();
        server.join(&id, &bo).await.ok();
        server.call(&format!("DELETE matches/{id}/seats/0"), Some(&host)).await.ok();
        let mut socket = Socket::open(&server, &id, Some(&bo), None).await;

        let (path, body) = (format!("matches/{id}/start"), json!({"empty": empty}));
        server.post(&path, Some(&bo), body.clone()).await.refused(403, "forbidden");
        assert_eq!(occupants(&server.post(&path, Some(&host), body).await.ok()), expected);
        assert_eq!(socket.until("match").await["seat"], seat);
        let prompt = socket.until("prompt").await;
        assert_eq!((&prompt["waiting"], &prompt["ms_left"]), (&json!([seat]), &json!(null)));
        socket.order(1, drive(seat, 0.0, 1.0)).await;
    }
    let deserted = server.create(&host, json!({"seats": 2})).await;
    let path = format!("matches/{deserted}/start");
    server.post(&path, Some(&host), json!({"empty": "drop"})).await.refused(400, "bad_request");
}

async fn a_cancelled_or_expired_match_frees_its_characters(database: Database) {
    let server = Server::on(database).await;
    let [host, ann] = server.guests().await;
    for reason in ["cancelled", "expired"] {
        let id = server.create(&host, json!({"seats": 2})).await;
        server.join(&id, &ann).await.ok();
        let mut socket = Socket::open(&server, &id, Some(&ann), None).await;
        if reason == "cancelled" {
            server
                .call(&format!("DELETE matches/{id}"), Some(&ann))
                .await
                .refused(403, "forbidden");
            server.call(&format!("DELETE matches/{id}"), Some(&host)).await.ok();
        } else {
            server.database.execute("UPDATE progress SET wake_ms = wake_ms - 3600000").await;
        }
        assert_eq!(
            socket.until("over").await["outcome"],
            json!({"reason": reason, "standings": []})
        );
        let [rookie] = &server.characters(&ann).await[..] else { panic!("not one character") };
        assert_eq!((&rookie["in_match"], &rookie["matches_played"]), (&json!(null), &json!(0)));
        server.join(&id, &host).await.refused(409, "match_full");
    }
}

async fn a_character_is_in_one_match_at_a_time(database: Database) {
    let server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let ids = join_all((0..8).map(|_| server.create(&bo, json!({"seats": 2})))).await;
    server.join(&ids[0], &ann).await.ok();
    let entry =
        json!({"entry": {"vehicles": [{"crew": [server.characters(&ann).await[0]["id"]]}]}});
    let bring = |id: &str, user| {
        let request = server.request(&format!("POST matches/{id}/seats"), Some(user));
        Answer::to(request.json(&entry))
    };
    bring(&ids[1], &ann).await.refused(400, "invalid_entry");
    server.call(&format!("DELETE matches/{}/seats/0", ids[0]), Some(&ann)).await.ok();
    bring(&ids[1], &bo).await.refused(400, "invalid_entry");

    let answers = join_all(ids.iter().map(|id| bring(id, &ann))).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 200).count(), 1, "{answers:?}");
    join_all(ids.iter().map(|id| server.join(id, &ann))).await;
    assert_eq!(server.characters(&ann).await.len(), ids.len());

    for id in &ids {
        server.call(&format!("DELETE matches/{id}/seats/0"), Some(&ann)).await.ok();
    }
    join_all(ids.iter().map(|id| server.join(id, &ann))).await;
    assert_eq!(server.characters(&ann).await.len(), ids.len(), "a rookie while one was free");
}

async fn matches_are_listed_in_pages(database: Database) {
    let server = Server::on(database).await;
    let ann = server.guest().await;
    let mut ids = Vec::new();
    for seats in [1, 2, 2, 2, 2] {
        ids.insert(0, server.create(&ann, json!({"seats": seats})).await);
    }
    server.join(&ids[4], &ann).await.ok();
    server.join(&ids[1], &ann).await.ok();
    let page = async |query: &str| {
        let page = server.call(&format!("GET matches?{query}"), Some(&ann)).await.ok();
        let position = |info: &Value| ids.iter().position(|id| info["id"] == *id).unwrap();
        (
            page["matches"].as_array().unwrap().iter().map(position).collect::<Vec<_>>(),
            page["next"].clone(),
        )
    };
    assert_eq!(page("limit=3").await, (vec![0, 1, 2], json!(ids[2])));
    assert_eq!(page(&format!("limit=2&before={}", ids[2])).await, (vec![3, 4], json!(null)));
    assert_eq!(page("status=open&game=road").await.0, [0, 1, 2, 3]);
    assert_eq!(page("mine=true").await.0, [4, 1]);
    assert_eq!(page("mine=true&status=running").await.0, [4]);
}

async fn everyone_gets_the_same_rematch(database: Database) {
    let server = Server::on(database).await;
    let (id, mut sockets) = server.race::<2>(json!({"bots": 1, "options": {"track": "ice"}})).await;
    let (route, users) =
        (format!("POST matches/{id}/rematch"), [0, 1].map(|seat| sockets[seat].user.clone()));
    server.call(&route, users[0].as_ref()).await.refused(409, "not_over");
    for socket in &mut sockets {
        socket.resign().await;
    }
    sockets[0].until("over").await;

    server.call(&route, Some(&server.guest().await)).await.refused(403, "forbidden");
    let answers = join_all(users.iter().map(|user| server.call(&route, user.as_ref()))).await;
    let rematch = &answers[0].body;
    assert_eq!(sockets[0].read().await["match"]["rematch"], rematch["id"]);
    sockets[0].send(json!({"type": "chat", "text": "again"})).await;
    assert_eq!(sockets[0].read().await["type"], "chat", "`over` comes once");
    assert!(rematch["id"] != id && rematch["id"] == answers[1].body["id"], "{answers:?}");
    assert_eq!(
        (occupants(rematch), &rematch["options"]),
        (vec!["empty", "empty", "bot"], &json!({"track": "ice"}))
    );
}

async fn a_match_tells_whom_it_waits_for(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann, mut bo]) = server.race(json!({"seats": 3, "bots": 1})).await;
    let waiting = async || server.info(&id).await["waiting"].clone();
    assert_eq!(waiting().await, json!([0, 1]));
    ann.order(1, drive(0, 0.0, 1.0)).await;
    assert_eq!(waiting().await, json!([1]));
    bo.order(1, drive(1, 0.0, 1.0)).await;
    bo.until("resolved").await;
    assert_eq!(waiting().await, json!([0, 1]));
    ann.resign().await;
    assert_eq!(waiting().await, json!([1]));
    bo.resign().await;
    bo.until("over").await;
    assert_eq!(waiting().await, json!([]));
}
