//! The wasteland's ledger: all money, goods and parts add up, whatever is repeated, dropped or killed.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    every_crate_is_paid_for_once_through_repeats_and_a_crash,
    a_squads_salvage_comes_home_once_through_a_leaver_and_a_crash,
    an_ambush_is_played_once_and_cannot_be_dodged,
);

const HOME: &str = "games/road/home";
const CRATES_EACH: usize = 12;

async fn home(server: &Server, user: &User) -> Value {
    server.get(HOME, Some(user)).await
}

async fn tollgate(server: &Server) -> Value {
    server.get("games/road/world", None).await["towns"][0].clone()
}

/// Changes a gang in the database.
async fn edit_gang(server: &Server, user: &User, edit: impl FnOnce(&mut Value)) {
    let recruit = home(server, user).await["recruits"][0]["id"].as_str().unwrap().to_owned();
    let own = format!("home LIKE '%{recruit}%'");
    let stored = server.database.texts(&format!("SELECT home FROM homes WHERE {own}")).await;
    let mut gang = serde_json::from_str(&stored[0]).unwrap();
    edit(&mut gang);
    assert_eq!(
        server.database.execute(&format!("UPDATE homes SET home = '{gang}' WHERE {own}")).await,
        1
    );
}

/// A world whose clock is ahead does not drift, so its figures can be checked exactly.
async fn stop_the_drift(server: &Server) {
    let world = json!({"minute": u32::MAX, "regions": {}, "news": []});
    let insert = format!(
        "INSERT INTO worlds (game, format, rules_version, world) VALUES ('road', 2, 2, '{world}')"
    );
    server.database.execute(&insert).await;
}

async fn world_changes(server: &Server) -> Vec<String> {
    server.database.texts("SELECT CAST(changes AS TEXT) FROM worlds").await
}

async fn traders(server: &Server) -> [User; 4] {
    stop_the_drift(server).await;
    let users = server.guests().await;
    for user in &users {
        edit_gang(server, user, |gang| gang["money"] = json!(15_900)).await;
        server.post(HOME, Some(user), json!({"do": "buy", "chassis": "van"})).await.ok();
    }
    users
}

/// Each trader's requests for one crate each, which have the same keys whenever they are made.
fn purchases(server: &Server, users: &[User]) -> Vec<reqwest::RequestBuilder> {
    let crate_of_water = json!({"do": "buy_goods", "car": 1, "good": "water", "crates": 1});
    let purchase = |user, nth: usize| {
        server
            .request(&format!("POST {HOME}"), Some(user))
            .header("Idempotency-Key", nth)
            .json(&crate_of_water)
    };
    (0..CRATES_EACH).flat_map(|nth| users.iter().map(move |user| purchase(user, nth))).collect()
}

/// The traders together have paid what one buyer would for all the crates in a row.
async fn check_the_ledger(server: &Server, users: &[User]) {
    let price = |earlier: usize| (60.0 * 0.85 * (1.0 + 0.008 * earlier as f64)).round() as u64;
    let (crates, mut paid) = (CRATES_EACH * users.len(), 0);
    for user in users {
        let gang = home(server, user).await;
        assert_eq!(gang["cars"][0]["cargo"], json!({"water": CRATES_EACH}));
        paid += 10_000 - gang["money"].as_u64().unwrap();
    }
    assert_eq!(paid, (0..crates).map(price).sum::<u64>());
    assert_eq!(tollgate(server).await["prices"][0]["buy"], price(crates));
    assert_eq!(world_changes(server).await, [crates.to_string()]);
}

async fn send_all(requests: impl IntoIterator<Item = reqwest::RequestBuilder>) {
    for answer in join_all(requests.into_iter().map(Answer::to)).await {
        answer.ok();
    }
}

async fn every_crate_is_paid_for_once_through_repeats_and_a_crash(database: Database) {
    let mut server = Server::on(database).await;
    let users = traders(&server).await;
    let two_tabs = purchases(&server, &users).into_iter().chain(purchases(&server, &users));
    let mut under_way = tokio::task::JoinSet::from_iter(two_tabs.map(|request| request.send()));
    for _ in 0..CRATES_EACH {
        under_way.join_next().await;
    }
    server.crash_and_restart().await;
    under_way.join_all().await;
    send_all(purchases(&server, &users).into_iter().chain(purchases(&server, &users))).await;
    check_the_ledger(&server, &users).await;

    let before = home(&server, &users[0]).await;
    let too_dear = json!({"do": "buy_goods", "car": 1, "good": "water", "crates": 1, "limit": 51});
    let why = server.post(HOME, Some(&users[0]), too_dear).await.refused(400, "invalid_deed");
    assert_eq!(
        (why.as_str(), home(&server, &users[0]).await),
        ("the price has moved to $71 for the lot", before)
    );
    server.call("GET games/raid/world", None).await.refused(404, "not_found");
}

#[tokio::test]
async fn every_crate_is_paid_for_once_across_a_cluster() {
    let fleet = Fleet::of(3).await;
    let users = traders(&fleet.servers[0]).await;
    send_all(fleet.servers.iter().flat_map(|server| purchases(server, &users))).await;
    check_the_ledger(&fleet.servers[1], &users).await;
}

/// Stands still, with both turrets aimed at the nearest pirate. After a win, these orders go home.
fn hold_ground(view: &Value, own: usize) -> Value {
    let vehicles = view["vehicles"].as_array().unwrap();
    let apart =
        |other: &Value, axis| other[axis].as_i64().unwrap() - vehicles[own][axis].as_i64().unwrap();
    let pirates = vehicles.iter().filter(|it| it["team"] == 1 && it["status"] == "driving");
    let target =
        pirates.min_by_key(|it| apart(it, "x").pow(2) + apart(it, "y").pow(2)).map(|it| &it["id"]);
    json!({"vehicles": [{"id": own, "steer": 0, "throttle": 0, "guns": [{"id": 0, "target": target}, {"id": 1, "target": target}]}]})
}

/// An interceptor that no Gleaner can beat.
async fn give_a_fort(server: &Server, user: &User) {
    let armour =
        json!({"front": 999, "rear": 999, "left": 999, "right": 999, "top": 999, "bottom": 999});
    let guns = [0, 1].map(|id| json!({"id": id, "weapon": "machine_gun", "spare_magazines": 2}));
    let rig = json!({"chassis": "interceptor", "armour": armour, "hull": 110, "engine": 100, "guns": guns});
    edit_gang(server, user, |gang| {
        (gang["cars"], gang["cars_bought"]) = (json!([{"id": 1, "rig": rig}]), json!(1))
    })
    .await;
}

fn spares(gang: &Value) -> BTreeMap<String, u64> {
    let all = gang["spares"].as_array().unwrap().iter();
    all.map(|spare| (spare["part"].as_str().unwrap().into(), spare["count"].as_u64().unwrap()))
        .collect()
}

async fn a_squads_salvage_comes_home_once_through_a_leaver_and_a_crash(database: Database) {
    let mut server = Server::on(database).await;
    stop_the_drift(&server).await;
    let users: [User; 3] = server.guests().await;
    let id = server
        .create(&users[0], json!({"seats": 3, "turn_ms": 600_000, "options": {"mode": "scout"}}))
        .await;
    // A few random fights are lost, so the seed is made empty. One in the request would remove the stakes.
    assert_eq!(server.database.execute("UPDATE matches SET seed = substr(seed, 1, 0)").await, 1);
    let mut sockets = Vec::new();
    for user in &users {
        give_a_fort(&server, user).await;
        server
            .post(
                &format!("matches/{id}/seats"),
                Some(user),
                json!({"entry": {"vehicles": [{"car": 1}]}}),
            )
            .await
            .ok();
        sockets.push(Socket::open(&server, &id, Some(user), Some(0)).await);
    }
    let mut leaver = sockets.pop().unwrap();
    leaver.until("prompt").await;
    leaver.resign().await;
    let mut has_crashed = false;
    loop {
        let prompts = join_all(sockets.iter_mut().map(|socket| socket.until("prompt|over"))).await;
        let (Some(turn), view) = (prompts[0]["turn"].as_u64(), &prompts[0]["view"]) else { break };
        for (own, socket) in sockets.iter_mut().enumerate() {
            // The turn may close without a seat whose car is beaten, or whose orders outlived the crash.
            if prompts[own]["waiting"].as_array().unwrap().contains(&json!(own)) {
                let orders = hold_ground(view, own);
                socket.send(json!({"type": "orders", "turn": turn, "orders": orders})).await;
            }
        }
        // The last turn and its settlement are being stored now, or are about to be.
        if view["scout"]["phase"] == "choosing" && !std::mem::replace(&mut has_crashed, true) {
            server.crash_and_restart().await;
            sockets = join_all(sockets.iter().map(|socket| socket.again(&server, turn - 1))).await;
        }
    }
    let over = sockets[0].last("over");
    assert!(has_crashed && over["outcome"]["reason"] == "went_home", "{over}");
    server.crash_and_restart().await;

    let hauls = over["view"]["scout"]["hauls"].as_array().unwrap();
    assert!(
        hauls[0]["money"].as_u64().unwrap() + hauls[1]["money"].as_u64().unwrap() > 0
            && hauls[2]["money"] == 0
    );
    for (user, haul) in users.iter().zip(hauls) {
        let (gang, mut won) = (home(&server, user).await, BTreeMap::new());
        for part in haul["parts"].as_array().unwrap() {
            *won.entry(part.as_str().unwrap().to_owned()).or_default() += 1;
        }
        assert_eq!(gang["money"].as_u64().unwrap(), 4000 + haul["money"].as_u64().unwrap());
        // With no spare driver, a captured car is stripped of its one or two guns.
        let stripped = spares(&gang).values().sum::<u64>() - won.values().sum::<u64>();
        assert!(stripped <= 2 * haul["cars"].as_array().unwrap().len() as u64, "{gang}");
        assert!(won.iter().all(|(part, count)| spares(&gang)[part] >= *count));
        let counts = ["cars", "results"].map(|list| gang[list].as_array().unwrap().len());
        assert_eq!((counts, &gang["cars"][0]["in_match"]), ([1, 1], &json!(null)));
    }
    assert!(tollgate(&server).await["pirates"]["piracy"].as_u64() < Some(100));
    assert_eq!(world_changes(&server).await, ["1"]);
    server.verified_replay(&id).await;
}

async fn an_ambush_is_played_once_and_cannot_be_dodged(database: Database) {
    let server = Server::on(database).await;
    let ann = server.guest().await;
    give_a_fort(&server, &ann).await;
    let act = async |deed: Value| server.post(HOME, Some(&ann), deed).await;
    act(json!({"do": "buy_goods", "car": 1, "good": "water", "crates": 5})).await.ok();
    let escort = home(&server, &ann).await["jobs"][1].clone();
    act(escort["offer"]["deed"].clone()).await.ok();
    let options =
        act(json!({"do": "travel", "to": escort["town"]})).await.ok()["ambush"]["options"].clone();
    let why = act(json!({"do": "sell_goods", "car": 1, "good": "water", "crates": 5}))
        .await
        .refused(400, "invalid_deed");
    assert!(why.starts_with("you are ambushed on the road to"), "{why}");

    let seeded =
        server.create(&ann, json!({"seats": 1, "seed": "known", "options": options})).await;
    server.join(&seeded, &ann).await.ok();
    server
        .resign_all(&seeded, &mut [Socket::open(&server, &seeded, Some(&ann), Some(0)).await])
        .await;
    assert_eq!(home(&server, &ann).await["ambush"]["options"], options);

    let tabs =
        join_all((0..4).map(|_| server.create(&ann, json!({"seats": 1, "options": options}))))
            .await;
    let joins = join_all(tabs.iter().map(|id| server.join(id, &ann))).await;
    let seated = Vec::from_iter(tabs.iter().zip(&joins).filter(|(_, answer)| answer.status == 200));
    let [(id, _)] = seated[..] else { panic!("{} ambushes began", seated.len()) };
    server.resign_all(id, &mut [Socket::open(&server, id, Some(&ann), Some(0)).await]).await;
    let gang = home(&server, &ann).await;
    assert_eq!(
        (&gang["town"], gang.get("ambush"), gang["cars"][0].get("cargo")),
        (&json!("tollgate"), None, None)
    );
    server.verified_replay(id).await;
}

#[tokio::test]
async fn an_empty_entry_starts_a_scout_whose_pirates_hold_no_seats() {
    let server = Server::on(Database::sqlite()).await;
    let (_, mut socket) =
        server.solo(&server.guest().await, json!({"options": {"mode": "scout"}})).await;
    let view = socket.last("prompt")["view"].clone();
    let (own, pirates) = view["vehicles"].as_array().unwrap().split_first().unwrap();
    assert!(
        pirates.len() >= 2
            && pirates.iter().all(|it| it["seat"] != own["seat"] && it["team"] != own["team"])
    );
    socket.order(1, drive(0, 0.0, 1.0)).await;
    assert!(socket.until("resolved").await["frames"]["vehicles"][1]["z"].is_array());
}
