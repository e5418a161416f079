//! Crashes and restarts.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::*;

on_both_databases!(
    a_kill_loses_no_order_turn_or_outcome,
    a_pile_up_is_the_same_with_a_restart_after_every_turn,
    downtime_leaves_the_same_turn_open_with_fresh_time,
    a_stopping_server_says_so_and_the_match_resumes,
    a_match_from_newer_rules_is_left_untouched,
    one_bad_write_fails_no_other_match,
    an_order_sent_again_after_a_lost_link_applies_once,
    fifty_matches_end_at_once,
);

async fn a_kill_loses_no_order_turn_or_outcome(database: Database) {
    let mut server = Server::on(database).await;
    let (id, [mut ann, bo]) = server.race(json!({"options": {"max_turns": 2}})).await;
    ann.order(1, drive(0, 0.25, 1.0)).await;
    server.crash_and_restart().await;

    let (mut ann, mut bo) = (ann.again(&server, 0).await, bo.again(&server, 0).await);
    let prompt = ann.until("prompt").await;
    assert_eq!(
        json!([prompt["turn"], prompt["waiting"], prompt["orders"]]),
        json!([1, [1], drive(0, 0.25, 1.0)])
    );
    bo.order(1, drive(1, 0.0, 1.0)).await;
    let resolved = ann.until("resolved").await;
    server.crash_and_restart().await;

    let (mut ann, mut bo) = (ann.again(&server, 0).await, bo.again(&server, 1).await);
    assert_eq!(ann.until("resolved").await, resolved);
    ann.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.25, 1.0)})).await;
    assert_eq!(ann.until("error").await["code"], "stale_turn");
    ann.order(2, drive(0, 0.0, 1.0)).await;
    bo.resign().await;
    let over = ann.until("over").await;
    server.crash_and_restart().await;

    assert_eq!(ann.again(&server, 2).await.until("resolved|over").await, over);
    assert_eq!(server.characters(ann.user.as_ref().unwrap()).await[0]["matches_played"], 1);
    assert_eq!(server.verified_replay(&id).await.len(), 4);
}

async fn a_pile_up_is_the_same_with_a_restart_after_every_turn(database: Database) {
    const TURNS: u64 = 8;
    let mut server = Server::on(database).await;
    let mut replays = Vec::new();
    for restarting in [false, true] {
        let (id, [mut ann]) =
            server.race(json!({"bots": 19, "seed": "pile", "options": {"max_turns": TURNS}})).await;
        for turn in 1..=TURNS {
            ann.order(turn, drive(0, if turn % 2 == 0 { 1.0 } else { -1.0 }, 1.0)).await;
            ann.until("prompt|over").await;
            if restarting {
                server.crash_and_restart().await;
                ann = ann.again(&server, turn).await;
            }
        }
        replays.push(server.verified_replay(&id).await.split_off(1));
    }
    assert!(json!(replays[0]).to_string().contains(r#""kind":"vehicle""#), "no cars touched");
    assert_eq!(replays[0], replays[1]);
}

async fn downtime_leaves_the_same_turn_open_with_fresh_time(database: Database) {
    let mut server = Server::on(database).await;
    let (_, [ann, _]) = server.race(json!({"turn_ms": 3_600_000})).await;
    server.kill().await;
    let long_overdue = r#"UPDATE progress SET wake_ms = 1,
        open_turn = '{"pending": [], "not_before_ms": 0, "deadline_ms": 1}'"#;
    assert_eq!(server.database.execute(long_overdue).await, 1);
    server.start_again().await;
    let prompt = ann.again(&server, 0).await.until("prompt|resolved").await;
    assert_eq!(json!([prompt["type"], prompt["turn"]]), json!(["prompt", 1]));
    assert!(
        (30_000..=66_000).contains(&prompt["ms_left"].as_u64().unwrap()),
        "{}",
        prompt["ms_left"]
    );
}

/// The rows are those that a server leaves when it runs for a while with its clock an hour fast.
#[tokio::test]
async fn a_clock_that_was_fast_lengthens_no_turn() {
    let mut server = Server::on(Database::sqlite()).await;
    let (_, [ann, _]) = server.race(json!({"turn_ms": 60_000})).await;
    server.kill().await;
    let fast = "INSERT INTO outages SELECT alive_ms, alive_ms + 3600000 FROM heartbeat;
        UPDATE progress SET open_turn = json_set(open_turn, '$.deadline_ms', wake_ms + 3600000)";
    server.database.execute(fast).await;
    server.start_again().await;
    let (_, [new, _]) = server.race(json!({"turn_ms": 60_000})).await;
    for prompt in [ann.again(&server, 0).await.until("prompt").await, new.last("prompt")] {
        assert!(prompt["ms_left"].as_u64().unwrap() <= 66_000, "{}", prompt["ms_left"]);
    }
}

#[tokio::test]
async fn a_turn_is_not_played_while_its_server_is_frozen() {
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann, _bo]) = server.race(json!({"turn_ms": 2000})).await;
    server.freeze().await;
    // The freeze has to outlast the deadline, and a frozen server gives no event to wait on.
    tokio::time::sleep(std::time::Duration::from_millis(2500)).await;
    server.signal("CONT").await;
    assert_eq!(ann.until("prompt|resolved").await["type"], "prompt");
}

#[tokio::test]
async fn a_view_that_panics_for_one_seat_ends_nothing_and_a_game_can_refuse_a_clock() {
    let server = Server::of_tally(Database::sqlite()).await;
    let (id, [mut ann, mut bo]) = server.race(json!({"game": "tally", "options": 2})).await;
    ann.order(1, json!(70)).await;
    bo.order(1, json!(7)).await;
    assert_eq!(bo.until("prompt").await["view"], 77);
    assert_eq!(server.info(&id).await["status"], "running");

    let request = json!({"game": "tally", "seats": 1, "options": 2, "min_turn_ms": 13_000});
    let refusal = server.post("matches", bo.user.as_ref(), request).await;
    assert!(refusal.refused(400, "invalid_options").contains("an unlucky clock"));
}

async fn a_stopping_server_says_so_and_the_match_resumes(database: Database) {
    let mut server = Server::on(database).await;
    let (_, [mut ann, mut bo]) = server.race(json!({})).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
    let (status, close) = tokio::join!(server.terminate(), bo.until("close"));
    assert_eq!((status.code(), &close["code"]), (Some(0), &json!(1012)));
    server.start_again().await;
    assert_eq!(bo.again(&server, 0).await.until("prompt").await["waiting"], json!([1]));
}

async fn a_match_from_newer_rules_is_left_untouched(database: Database) {
    let mut server = Server::on(database).await;
    let (id, [ann]) = server.race(json!({})).await;
    server.kill().await;
    server.database.execute("UPDATE progress SET rules_version = rules_version + 1").await;
    server.start_again().await;
    let mut socket = Socket::connect(&server, &id).await;
    socket.send(json!({"type": "hello"})).await;
    assert_eq!(socket.read().await["code"], "internal");
    assert_eq!(socket.until("close").await["code"], 1013, "so that clients try again");

    server.kill().await;
    server.database.execute("UPDATE progress SET rules_version = rules_version - 1").await;
    server.start_again().await;
    ann.again(&server, 0).await.order(1, drive(0, 0.0, 1.0)).await;
}

async fn one_bad_write_fails_no_other_match(database: Database) {
    let server = Server::on(database).await;
    let (_, [mut cursed]) = server.race(json!({})).await;
    // Its turn 1 can now never be stored.
    server
        .database
        .execute("INSERT INTO turns SELECT match_id, 1, format, rules_version, record FROM turns")
        .await;
    let mut others =
        join_all((0..20).map(|_| server.race::<1>(json!({"options": {"max_turns": 20}})))).await;
    let failing = async {
        for _ in 0..3 {
            cursed.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
            assert_eq!(cursed.until("accepted|error").await["code"], "unavailable");
            assert_eq!(cursed.until("resolved|prompt").await["turn"], 1);
        }
    };
    let playing = join_all(others.iter_mut().map(async |(_, [player])| {
        for turn in 1..=20 {
            player.order(turn, drive(0, 0.0, 1.0)).await;
            assert_eq!(player.until("resolved|prompt").await["type"], "resolved");
            player.until("prompt|over").await;
        }
    }));
    tokio::join!(failing, playing);
    assert_eq!(cursed.turns_seen(), [] as [u64; 0]);
}

async fn an_order_sent_again_after_a_lost_link_applies_once(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann]) = server.race(json!({"options": {"max_turns": 10}})).await;
    for turn in 1..=10 {
        let orders =
            json!({"type": "orders", "turn": turn, "orders": drive(0, turn as f64 / 16.0, 1.0)});
        ann.send(orders.clone()).await;
        ann = ann.again(&server, turn - 1).await;
        ann.send(orders).await;
        let answer = ann.until("accepted|error").await;
        assert!(answer["turn"] == turn || answer["code"] == "stale_turn", "{answer}");
        if ann.turns_seen().is_empty() {
            ann.until("resolved").await;
        }
    }
    for (turn, line) in (1..=10).zip(&server.verified_replay(&id).await[1..]) {
        assert_eq!(
            line["orders"],
            json!([{"seat": 0, "by": "player", "orders": drive(0, f64::from(turn) / 16.0, 1.0)}])
        );
    }
}

async fn fifty_matches_end_at_once(database: Database) {
    let server = Server::on(database).await;
    let mut races =
        join_all((0..50).map(|_| server.race::<1>(json!({"options": {"max_turns": 1}})))).await;
    join_all(races.iter_mut().map(async |(_, [player])| {
        player.order(1, drive(0, 0.0, 1.0)).await;
        player.until("over").await;
        assert_eq!(server.characters(player.user.as_ref().unwrap()).await[0]["matches_played"], 1);
    }))
    .await;
    assert_eq!(server.metric("failed_writes_total").await, 0.0);
}
