//! Losing a server, or the way between them. `scripts/ordeal` times these.

use serde_json::{Value, json};

use crate::harness::*;

const MINUTE_MS: u64 = 60_000;

/// Past any word that the match is held up.
async fn next(socket: &mut Socket, kinds: &str) -> Value {
    loop {
        let message = socket.until(&format!("{kinds}|error")).await;
        if message["code"] != "unavailable" {
            return message;
        }
    }
}

fn draft(seat: u64, throttle: f64) -> Value {
    let orders = drive(seat, 0.0, throttle);
    json!({"type": "orders", "id": "draft", "turn": 1, "orders": orders, "ready": false})
}

fn throttle(orders: &Value) -> f64 {
    orders["vehicles"][0]["throttle"].as_f64().unwrap()
}

/// Leaves the open turn half a minute. The match has to be loaded again to see that.
async fn shorten_the_turn(fleet: &Fleet) {
    let deadline =
        "jsonb_build_object('deadline_ms', (extract(epoch FROM now()) * 1000)::bigint + 30000)";
    fleet
        .database
        .execute(&format!("UPDATE progress SET open_turn = open_turn::jsonb || {deadline}"))
        .await;
}

#[tokio::test]
async fn a_killed_servers_match_goes_on_with_its_orders_its_other_sockets_and_fresh_time() {
    let mut fleet = Fleet::of(3).await;
    let (id, [mut ann, mut bo]) = fleet.race(0, [0, 1], json!({"options": {"max_turns": 1}})).await;
    let mut watching = Socket::open(&fleet.servers[2], &id, None, None).await;
    ann.order(1, drive(0, 0.0, 0.5)).await;
    shorten_the_turn(&fleet).await;
    fleet.servers[0].kill().await;

    bo.send(draft(1, 0.25)).await;
    assert_eq!(bo.until("error").await["code"], "unavailable");
    let prompt = next(&mut bo, "prompt").await;
    assert!(prompt["ms_left"].as_u64().unwrap() > MINUTE_MS * 3 / 4, "{prompt}");
    assert_eq!((&prompt["waiting"], &prompt["orders"]), (&json!([1]), &Value::Null));
    assert_eq!(bo.seen("error").iter().filter(|error| error["id"] == "draft").count(), 1);
    bo.order(1, drive(1, 0.0, 1.0)).await;
    next(&mut watching, "over").await;
    assert_eq!((watching.turns_seen(), watching.seen("scene").len()), (vec![1], 1));
    let replay = fleet.servers[2].verified_replay(&id).await;
    assert_eq!(throttle(&replay[1]["orders"][0]["orders"]), 0.5);
    fleet.servers.remove(0);
    assert_eq!(fleet.total("takeovers_total").await, 1.0);
}

#[tokio::test]
async fn a_stopped_server_hands_its_match_over_with_the_clock_as_it_was() {
    let mut fleet = Fleet::of(2).await;
    let (_, [mut ann, mut bo]) = fleet.race(0, [0, 1], json!({})).await;
    let long_up =
        "UPDATE progress SET open_turn = open_turn::jsonb || jsonb_build_object('deadline_ms',
                       (SELECT max((about::json ->> 'up_since_ms')::bigint) FROM servers) + 60000)";
    ann.order(1, drive(0, 0.0, 0.5)).await;
    fleet.database.execute(long_up).await;
    assert!(fleet.servers[0].terminate().await.success());
    assert_eq!(ann.until("close").await["code"], 1012);
    assert_eq!(fleet.database.execute("SELECT 1 FROM servers").await, 1, "its lease is given up");
    assert!(next(&mut bo, "prompt").await["ms_left"].as_u64().unwrap() < MINUTE_MS);
    assert_eq!(fleet.servers[1].metric("hand_overs_total").await, 1.0);
    bo.order(1, drive(1, 0.0, 1.0)).await;
    bo.until("resolved").await;
}

#[tokio::test]
async fn deadlines_that_nobody_is_there_for_fire_once_through_a_kill() {
    let mut fleet = Fleet::of(3).await;
    let settings = json!({"turn_ms": 1000, "options": {"max_turns": 3}});
    let (id, _) = fleet.race(0, [0, 0], settings).await;
    fleet.servers[0].kill().await;
    eventually("the end", async || fleet.servers[1].info(&id).await["status"] == "over").await;
    assert_eq!(fleet.servers[1].verified_replay(&id).await.len(), 5);
    assert_eq!(fleet.database.execute("SELECT 1 FROM results").await, 2);
}

#[tokio::test]
async fn a_frozen_server_wakes_to_acknowledge_nothing_and_tell_only_what_was_stored() {
    let fleet = Fleet::of(2).await;
    let (id, [mut stale, mut bo]) = fleet.race(0, [0, 1], json!({})).await;
    let mut watching = Socket::open(&fleet.servers[0], &id, None, None).await;
    bo.order(1, drive(1, 0.0, 1.0)).await;
    fleet.servers[0].freeze().await;
    // With this, the frozen server has all that it needs to close the turn.
    stale.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 0.25)})).await;

    next(&mut bo, "prompt").await;
    let mut ann = stale.again(&fleet.servers[1], 0).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
    let played = ann.until("resolved").await;
    fleet.servers[0].signal("CONT").await;
    assert_eq!(next(&mut stale, "accepted|resolved").await["code"], "replaced");
    assert_eq!(next(&mut watching, "resolved").await["frames"], played["frames"]);
    fleet.settle().await;
    assert_eq!(fleet.servers[0].metric("leases_lost_total").await, 1.0);
    assert_eq!(fleet.servers[0].metric("turns_total").await, 0.0);
}

#[tokio::test]
async fn a_server_that_is_cut_off_gives_up_its_matches_and_its_sockets_and_returns() {
    for flag in ["--database-url", "--nats-url"] {
        let mut fleet = Fleet::of(1).await;
        let (relay, url) = match flag {
            "--database-url" => Relay::to_postgres(&fleet.database).await,
            _ => Relay::to(&fleet.nats.address).await.with_address(),
        };
        fleet.add(&[flag, &url]).await;
        let (_, [mut ann, mut bo]) = fleet.race(1, [1, 0], json!({})).await;
        relay.make(Trouble::Stalled);
        next(&mut bo, "prompt").await;
        ann.send(draft(0, 1.0)).await;
        assert_eq!(next(&mut ann, "accepted|close").await["code"], 1013, "{flag}");
        fleet.servers[1].call("GET /readyz", None).await.refused(503, "unavailable");
        bo.order(1, drive(1, 0.0, 1.0)).await;

        relay.make(Trouble::None);
        fleet.settle().await;
        let mut ann = ann.again(&fleet.servers[1], 0).await;
        ann.order(1, drive(0, 0.0, 1.0)).await;
        bo.until("resolved").await;
    }
}

#[tokio::test]
async fn without_nats_deadlines_wait_and_players_are_told_until_it_is_back() {
    let mut fleet = Fleet::of(2).await;
    let (id, mut sockets) = fleet.race(0, [0, 1], json!({"turn_ms": 4000})).await;
    let home = Home::new(&fleet.servers[1]);
    let mut window = home.window(&format!("watch {id}"));
    window.shows("s left").await;
    fleet.nats.kill().await;
    for socket in &mut sockets {
        let told = socket.until("error").await;
        assert!(told["message"].as_str().unwrap().contains("held up"), "{told}");
    }
    window.shows("Play resumes by itself").await;
    let overdue = "SELECT 1 FROM progress WHERE wake_ms < extract(epoch FROM now()) * 1000 - 1500";
    eventually("the deadline to pass", async || fleet.database.execute(overdue).await == 1).await;
    let turn = fleet.servers[1].info(&id).await["turn"].as_u64().unwrap();
    fleet.servers[1].call("GET /readyz", None).await.ok();

    fleet.nats.start_again().await;
    for socket in &mut sockets {
        while next(socket, "prompt").await["ms_left"].is_null() {}
        assert_eq!(socket.last("prompt")["turn"], turn);
        socket
            .send(json!({"type": "orders", "turn": turn, "orders": drive(socket.seat(), 0.0, 1.0)}))
            .await;
    }
    for socket in &mut sockets {
        assert_eq!(next(socket, "accepted").await["turn"], turn);
        assert_eq!(next(socket, "resolved").await["turn"], turn);
    }
    window.shows("s left").await;
}

#[tokio::test]
async fn an_order_that_nats_brings_late_does_not_undo_a_newer_one() {
    let mut fleet = Fleet::of(1).await;
    let (relay, url) = Relay::to(&fleet.nats.address).await.with_address();
    fleet.add(&["--nats-url", &url]).await;
    let (id, [mut old, mut bo]) = fleet.race(0, [1, 1], json!({})).await;
    relay.make(Trouble::Stalled);
    old.send(draft(0, 0.25)).await;
    // This one's hello is late as well.
    let mut older = Socket::connect(&fleet.servers[1], &id).await;
    older.send(json!({"type": "hello", "token": old.user.as_ref().unwrap().token})).await;
    eventually("its hello", async || fleet.servers[1].metric("sockets_adrift").await > 0.0).await;
    let mut new = old.again(&fleet.servers[0], 0).await;
    new.order(1, drive(0, 0.0, 1.0)).await;
    older.send(draft(0, 0.5)).await;

    relay.make(Trouble::None);
    for socket in [&mut old, &mut older] {
        while socket.read().await["type"] != "close" {}
        assert!(socket.seen("accepted").is_empty());
    }
    fleet.settle().await;
    bo = bo.again(&fleet.servers[0], 0).await;
    bo.order(1, drive(1, 0.0, 1.0)).await;
    next(&mut new, "resolved").await;
    new.resign().await;
    bo.until("over").await;
    let replay = fleet.servers[0].verified_replay(&id).await;
    assert_eq!(throttle(&replay[1]["orders"][0]["orders"]), 1.0);
}

#[tokio::test]
async fn a_start_that_its_server_died_before_telling_of_is_found_in_the_store() {
    let mut fleet = Fleet::of(1).await;
    let [ann, bo] = fleet.servers[0].guests().await;
    let id = fleet.servers[0].create(&ann, json!({"seats": 2, "turn_ms": 600_000})).await;
    fleet.servers[0].join(&id, &ann).await.ok();
    let mut waiting = Socket::open(&fleet.servers[0], &id, Some(&ann), None).await;
    let (relay, url) = Relay::to(&fleet.nats.address).await.with_address();
    fleet.add(&["--nats-url", &url]).await;
    relay.make(Trouble::Stalled);
    fleet.servers[1].join(&id, &bo).await.ok();
    fleet.servers[1].kill().await;
    next(&mut waiting, "prompt").await;
}

#[tokio::test]
async fn an_event_starts_without_nats() {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'").unwrap();
    let mut fleet = Fleet::of(0).await;
    for _ in 0..2 {
        fleet.add(&["--config", config.path().to_str().unwrap()]).await;
    }
    let (server, ann) = (&fleet.servers[0], fleet.servers[0].guest().await);
    let heat = server.call("POST schedule/cup/match", Some(&ann)).await.ok();
    let id = heat["id"].as_str().unwrap();
    server.join(id, &ann).await.ok();
    fleet.nats.kill().await;
    eventually("the loss", async || fleet.total("nats_connected").await == 0.0).await;
    fleet.database.execute("UPDATE progress SET wake_ms = 0").await;
    eventually("the start", async || fleet.servers[0].info(id).await["status"] == "running").await;
}
