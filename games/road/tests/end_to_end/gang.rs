//! The gang at home, and on its way to and from matches.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    wounds_and_winnings_come_home_once_through_a_crash,
    money_and_cars_cannot_be_used_twice_at_once,
    the_stakes_are_told_beforehand_and_change_nothing,
    a_home_that_cannot_be_read_keeps_no_match_from_ending,
);

const HOME: &str = "games/road/home";

async fn home(server: &Server, user: &User) -> Value {
    server.call(&format!("GET {HOME}"), Some(user)).await.ok()
}

fn buy(chassis: &str) -> Value {
    json!({"do": "buy", "chassis": chassis})
}

/// Creeps up on vehicle 1 from the far side of an arena, with every gun aimed at it.
fn attack(prompt: &Value) -> Value {
    let [own, rival] = [0, 1].map(|id| &prompt["view"]["vehicles"][id]);
    let apart = |axis: &str| rival[axis].as_f64().unwrap() - own[axis].as_f64().unwrap();
    let is_near = apart("x").hypot(apart("y")) < 30_000.0;
    let guns = [0, 1].map(|id| json!({"id": id, "target": 1}));
    let throttle = if is_near || own["speed"].as_i64().unwrap() > 9000 { 0 } else { 1 };
    json!({"vehicles": [{"id": 0, "steer": 0, "throttle": throttle, "handbrake": is_near, "guns": guns}]})
}

async fn wounds_and_winnings_come_home_once_through_a_crash(database: Database) {
    let mut server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let options = json!({"mode": "arena", "track": "flats"});
    let id = server.create(&ann, json!({"seats": 2, "turn_ms": 600_000, "options": options})).await;
    server.post(HOME, Some(&bo), buy("buggy")).await.ok();
    server.join(&id, &ann).await.ok();
    server
        .post(
            &format!("matches/{id}/seats"),
            Some(&bo),
            json!({"entry": {"vehicles": [{"car": 1}]}}),
        )
        .await
        .ok();
    let mut watcher = Socket::open(&server, &id, None, Some(0)).await;
    let mut attacker = Socket::open(&server, &id, Some(&ann), Some(0)).await;
    let mut victim = Socket::open(&server, &id, Some(&bo), Some(0)).await;
    let mut running_replay = Vec::new();
    while let prompt = attacker.until("prompt|over").await
        && let Some(turn) = prompt["turn"].as_u64()
    {
        running_replay = server.replay(&id).await;
        attacker.order(turn, attack(&prompt)).await;
        victim.order(turn, drive(1, 0.0, if turn == 1 { 0.01 } else { 0.0 })).await;
    }
    let over = victim.until("over").await;
    watcher.until("over").await;
    server.crash_and_restart().await;

    let beaten = &over["view"]["vehicles"][1];
    let driver = &beaten["crew"][0];
    let (winner, loser) = (home(&server, &ann).await, home(&server, &bo).await);
    assert_eq!(
        (&winner["money"], &loser["money"]),
        (&json!(4000), &json!(4000 - 3100)),
        "a rival who never fights back is worth no prize"
    );
    assert_eq!(
        (&loser["cars"][0]["armour"], &loser["cars"][0]["in_match"]),
        (&beaten["armour"], &json!(null))
    );
    match driver["health"].as_u64().unwrap() {
        0 => assert_eq!(
            (&loser["members"], &loser["results"][0]["killed"][0]),
            (&json!([]), &driver["name"])
        ),
        health => assert_eq!(loser["members"][0]["health"], health),
    }
    assert_eq!(
        attacker.again(&server, 0).await.until("over").await["outcome"]["reason"],
        "last_standing"
    );
    assert_eq!(home(&server, &ann).await, winner);
    assert_eq!(server.characters(&ann).await[0]["matches_won"], 1);
    server.verified_replay(&id).await;

    let has = |log: &[Value], text: &str| log.iter().any(|line| line.to_string().contains(text));
    assert!(has(&victim.log, "\"damaged\"") && has(&watcher.log, "\"shot\""));
    assert!(!has(&attacker.log, "\"damaged\""));
    for secret in ["\"damaged\"", "armour", "ammo", "health", "stress", "throttle"] {
        assert!(!has(&watcher.log, secret) && !has(&running_replay, secret), "{secret}");
    }
}

async fn money_and_cars_cannot_be_used_twice_at_once(database: Database) {
    let server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let succeeded =
        |answers: Vec<Answer>| answers.iter().filter(|answer| answer.status == 200).count();
    assert_eq!(
        succeeded(join_all((0..8).map(|_| server.post(HOME, Some(&ann), buy("buggy")))).await),
        1
    );
    assert_eq!(home(&server, &ann).await["money"], 900);

    let ids = join_all((0..8).map(|_| server.create(&ann, json!({"seats": 2})))).await;
    let mut requests: Vec<_> = ids
        .iter()
        .map(|id| (format!("matches/{id}/seats"), json!({"entry": {"vehicles": [{"car": 1}]}})))
        .collect();
    requests.insert(4, (HOME.into(), json!({"do": "sell", "car": 1})));
    let answers =
        join_all(requests.iter().map(|(path, body)| server.post(path, Some(&ann), body.clone())))
            .await;
    assert_eq!(succeeded(answers), 1);

    let recruit = home(&server, &bo).await["recruits"][0].clone();
    let hire = || {
        let request =
            server.request(&format!("POST {HOME}"), Some(&bo)).header("Idempotency-Key", "once");
        Answer::to(request.json(&json!({"do": "hire", "recruit": recruit["id"]})))
    };
    assert_eq!(succeeded(join_all([hire(), hire(), hire()]).await), 3);
    assert_eq!(home(&server, &bo).await["money"], 4000 - recruit["price"].as_u64().unwrap());

    server
        .post(HOME, Some(&bo), json!({"do": "sell", "car": 1}))
        .await
        .refused(400, "invalid_deed");
    server.post(HOME, Some(&bo), json!({"do": "\u{0}"})).await.refused(400, "invalid_deed");
    server.call(&format!("GET {HOME}"), None).await.refused(401, "unauthorized");
    server.call("GET games/chess/home", Some(&bo)).await.refused(404, "not_found");
}

async fn the_stakes_are_told_beforehand_and_change_nothing(database: Database) {
    let server = Server::on(database).await;
    let ann = server.guest().await;
    let id = server.create(&ann, json!({"seats": 2, "options": {"mode": "deathrace"}})).await;
    let (stakes, seats) = (format!("matches/{id}/stakes"), format!("matches/{id}/seats"));
    let told = server.post(&stakes, Some(&ann), json!({})).await.ok();
    let rookie = &told["party"]["vehicles"][0]["crew"][0]["name"];
    assert_eq!(
        told["stakes"][0],
        format!("{} may be wounded, or killed for good.", rookie.as_str().unwrap())
    );
    assert_eq!(
        (server.characters(&ann).await.len(), &server.info(&id).await["seats"][0]["occupant"]),
        (0, &json!("empty"))
    );

    server.join(&id, &ann).await.ok();
    let entry = |stock| json!({"entry": {"vehicles": [{"stock": stock}]}});
    server.post(&seats, Some(&ann), entry("van")).await.ok();
    server.post(&seats, Some(&ann), entry("tank")).await.refused(400, "invalid_entry");
    server.post(&stakes, Some(&ann), entry("buggy")).await.ok();
    assert_eq!(
        server.info(&id).await["seats"][0]["party"],
        json!({"vehicles": [{"chassis": "van", "driver": rookie}]})
    );

    let seeded = server.create(&ann, json!({"seats": 2, "seed": "s"})).await;
    assert_eq!(
        server.post(&format!("matches/{seeded}/stakes"), Some(&ann), json!({})).await.ok()["party"],
        json!(null)
    );
    server
        .post(&format!("matches/{seeded}/seats"), Some(&ann), entry("van"))
        .await
        .refused(400, "invalid_entry");
}

async fn a_home_that_cannot_be_read_keeps_no_match_from_ending(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann]) = server.race(json!({})).await;
    server.database.execute("UPDATE homes SET rules_version = rules_version + 1").await;
    ann.resign().await;
    ann.until("over").await;
    let user = ann.user.as_ref().unwrap();
    server.call(&format!("GET {HOME}"), Some(user)).await.refused(500, "internal");
    server.database.execute("UPDATE homes SET rules_version = rules_version - 1").await;
    assert_eq!(server.characters(user).await[0]["in_match"], json!(null));
    server.verified_replay(&id).await;
}

#[tokio::test]
async fn team_mates_see_each_others_orders_and_rivals_do_not() {
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann, mut bo, mut cy]) =
        server.race(json!({"options": {"mode": "arena", "teams": 2}})).await;
    let orders = json!({"vehicles": [{"id": 0, "steer": 0.5, "throttle": 1.0, "guns": [{"id": 1, "target": 1}]}]});
    ann.order(1, orders.clone()).await;
    assert_eq!(cy.until("draft").await["orders"], orders);
    cy.order(1, drive(2, 0.0, 0.0)).await;
    bo.order(1, drive(1, 0.0, 0.0)).await;
    assert_eq!(cy.until("prompt").await["view"]["vehicles"][0]["guns"][1]["target"], 1);
    assert_eq!(bo.until("prompt").await["view"]["vehicles"][0].get("guns"), None);
    assert!(bo.seen("draft").is_empty());
}
