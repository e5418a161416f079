use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use turnpike_engine::Dice;

use crate::harness::*;

on_both_databases!(
    a_refused_message_gets_one_error_and_changes_nothing,
    only_the_right_token_gives_the_seat,
    five_hundred_missed_turns_are_served,
    spectators_who_come_late_see_every_turn_once,
    an_order_near_the_deadline_counts_or_is_refused
);

async fn a_refused_message_gets_one_error_and_changes_nothing(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann, mut bo]) = server.race(json!({"options": {"max_turns": 1}})).await;
    let good = drive(0, 0.5, 0.5);
    ann.order(1, good.clone()).await;
    let steering = |steer| {
        format!(
            r#""type": "orders", "turn": 1, "orders": {{"vehicles": [{{"id": 0, "steer": {steer}, "throttle": 0}}]}}"#
        )
    };
    let orders =
        |turn: u32, orders| format!(r#""type": "orders", "turn": {turn}, "orders": {orders}"#);
    let mut cases: Vec<_> = ["7", "1e39", "1e999", "null", "\"NaN\""]
        .map(|steer| (steering(steer), "invalid_orders"))
        .into();
    cases.extend([
        (orders(1, drive(1, 0.0, 0.0)), "invalid_orders"),
        (orders(1, json!({"vehicles": [], "boost": true})), "invalid_orders"),
        (orders(2, good.clone()), "stale_turn"),
        (orders(0, good.clone()), "stale_turn"),
        (orders(1, drive(1, 0.0, 0.0)).replace("\"orders\",", "\"preview\","), "invalid_orders"),
        (
            format!(
                r#""type": "orders", "turn": 1, "orders": {}{}"#,
                "[".repeat(9000),
                "]".repeat(9000)
            ),
            "invalid_orders",
        ),
        (r#""type": "ask", "turn": 1, "question": "why""#.into(), "invalid_question"),
        (r#""type": "resign", "why": "bored""#.into(), "bad_message"),
        (r#""type": "hello""#.into(), "bad_message"),
        (r#""type": "chat", "text": "\u001b[2J""#.into(), "bad_message"),
        (r#""type": "chat", "text": "a\u0000""#.into(), "bad_message"),
    ]);
    for (number, (fields, code)) in cases.iter().enumerate() {
        ann.send_frame(format!(r#"{{"id": {number}, {fields}}}"#)).await;
        let error = ann.until("error|accepted").await;
        assert_eq!((&error["code"], &error["id"]), (&json!(code), &json!(number)), "{error}");
    }
    ann.send_frame("{").await;
    ann.send_frame(vec![1, 2, 3]).await;
    for _ in 0..2 {
        assert_eq!(ann.until("error").await["code"], "bad_message");
    }

    bo.order(1, drive(1, 0.0, 0.0)).await;
    ann.until("over").await;
    assert_eq!(server.verified_replay(&id).await[1]["orders"][0]["orders"], good);
    ann.send(json!({"type": "orders", "turn": 2, "orders": good})).await;
    assert_eq!(ann.read().await["code"], "stale_turn");
}

async fn only_the_right_token_gives_the_seat(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut old]) = server.race(json!({})).await;
    let ann = old.user.clone().unwrap();
    for token in [&ann.account["id"], &json!(""), &json!("0".repeat(64))] {
        let mut socket = Socket::connect(&server, &id).await;
        socket.send(json!({"type": "resign"})).await;
        assert_eq!(socket.read().await["code"], "bad_message");
        socket.send(json!({"type": "hello", "token": token})).await;
        assert_eq!(socket.read().await["code"], "unauthorized");
        assert_eq!(socket.read().await, json!({"type": "close", "code": 1008}));
    }
    let mut stranger = Socket::open(&server, &id, Some(&server.guest().await), None).await;
    stranger.send(json!({"type": "orders", "turn": 1, "orders": drive(0, 0.0, 1.0)})).await;
    assert_eq!(stranger.until("error").await["code"], "not_seated");

    let mut new = old.again(&server, 0).await;
    assert_eq!(old.read().await["code"], "replaced");
    assert_eq!(old.read().await, json!({"type": "close", "code": 4000}));
    drop(old);
    new.order(1, drive(0, 0.0, 1.0)).await;
}

#[tokio::test]
async fn previews_are_answered_in_order_and_change_nothing() {
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    for number in 0..30 {
        let orders = drive(0, f64::from(number) / 20.0, 1.0);
        ann.send(json!({"type": "preview", "turn": 1, "orders": orders, "id": number})).await;
    }
    for number in 0..30 {
        let answer = ann.read().await;
        assert_eq!(
            json!([answer["id"], answer["type"]]),
            json!([number, if number > 20 { "error" } else { "preview" }])
        );
    }
    let prompt = ann.again(&server, 0).await.until("prompt").await;
    assert_eq!(json!([prompt["turn"], prompt["orders"]]), json!([1, null]));
}

#[tokio::test]
async fn chat_reaches_everyone_and_needs_a_name() {
    let server = Server::on(Database::sqlite()).await;
    let (id, [mut ann]) = server.race(json!({})).await;
    let fan = server.post("guests", None, json!({"name": "Fan"})).await.user();
    let mut fan = Socket::open(&server, &id, Some(&fan), None).await;
    let mut nobody = Socket::open(&server, &id, None, None).await;
    fan.send(json!({"type": "chat", "text": "<b>go</b> 李明", "id": 1})).await;
    for (socket, id) in [(&mut fan, json!(1)), (&mut ann, json!(null)), (&mut nobody, json!(null))]
    {
        let chat = socket.until("chat").await;
        assert_eq!(
            json!([chat["name"], chat["text"], chat["id"]]),
            json!(["Fan", "<b>go</b> 李明", id])
        );
    }
    nobody.send(json!({"type": "chat", "text": "hi"})).await;
    assert_eq!(nobody.read().await["code"], "unauthorized");
}

#[tokio::test]
async fn an_oversized_message_closes_its_own_socket_alone() {
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann, mut bo]) = server.race(json!({})).await;
    ann.send_frame(" ".repeat(64 * 1024 + 1)).await;
    assert_eq!(ann.read().await["code"], "too_large");
    assert_eq!(ann.read().await, json!({"type": "close", "code": 1009}));
    bo.order(1, drive(1, 0.0, 1.0)).await;
}

#[tokio::test]
async fn pongs_that_are_not_read_do_not_pile_up() {
    // 25 MB, which is more than the server's buffer and the kernel's hold.
    const PINGS: usize = 200_000;
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    let ping = || Message::Ping([0; 125][..].into());
    ann.send_frame(ping()).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
    // The server may hang up before the last.
    for _ in 0..PINGS {
        ann.offer_frame(ping()).await;
    }
    ann.offer(json!({"type": "chat", "text": "still here"})).await;
    ann.until("chat|close").await;
    assert!((1..PINGS * 3 / 4).contains(&ann.pongs), "{} pongs", ann.pongs);
}

#[tokio::test]
async fn a_reader_that_stops_is_dropped_and_slows_nobody() {
    // Some 25 MB in all, which is more than the outbox and the kernel's buffers hold.
    const TURNS: u64 = 110;
    let server = Server::on(Database::sqlite()).await;
    let options = json!({"mode": "practice", "vehicles": 4, "max_turns": TURNS});
    let (id, players) = server.race::<64>(json!({"options": options})).await;
    let mut asleep = Socket::open(&server, &id, None, Some(0)).await;
    let [mut ann, others @ ..] = players;
    for mut other in others {
        other.resign().await;
    }
    for turn in 1..=TURNS {
        ann.order(turn, drive(0, 0.0, 0.0)).await;
        ann.until("prompt|over").await;
        ann.log.truncate(1);
    }

    asleep.until("close").await;
    let seen = asleep.turns_seen().len() as u64;
    assert!(seen < TURNS);
    let mut awake = asleep.again(&server, seen).await;
    awake.until("over").await;
    assert_eq!([asleep.turns_seen(), awake.turns_seen()].concat(), Vec::from_iter(1..=TURNS));
}

async fn spectators_who_come_late_see_every_turn_once(database: Database) {
    const TURNS: u64 = 150;
    let server = Server::on(database).await;
    let options = json!({"mode": "practice", "max_turns": TURNS});
    let id = server
        .create(
            &server.guest().await,
            json!({"seats": 1, "bots": 1, "min_turn_ms": 0, "options": options}),
        )
        .await;
    // Each one comes when the one before has seen ten more turns.
    let mut watchers: Vec<Socket> = Vec::new();
    for number in 0..12 {
        let mut watcher = Socket::open(&server, &id, None, (number % 2 == 0).then_some(0)).await;
        let mut live_turns = 0;
        while live_turns < 10 && watcher.until("prompt|over").await["type"] == "prompt" {
            live_turns += 1;
        }
        watchers.push(watcher);
    }
    for (number, watcher) in watchers.iter_mut().enumerate() {
        if watcher.seen("over").is_empty() {
            watcher.until("over").await;
        }
        let first_prompt = watcher
            .seen("prompt")
            .first()
            .map_or(TURNS + 1, |prompt| prompt["turn"].as_u64().unwrap());
        let first = if number % 2 == 0 { 1 } else { first_prompt };
        assert_eq!(watcher.turns_seen(), Vec::from_iter(first..=TURNS));
        assert_eq!(
            watcher.seen("prompt").len() as u64,
            TURNS + 1 - first_prompt,
            "every turn has a prompt"
        );
    }
}

async fn an_order_near_the_deadline_counts_or_is_refused(database: Database) {
    const TURNS: u64 = 30;
    let server = Server::on(database).await;
    let (id, mut sockets) = server
        .race::<2>(json!({"turn_ms": 100, "options": {"mode": "practice", "max_turns": TURNS}}))
        .await;
    // Never ready, each sends draft after draft right through the deadlines.
    let accepted = join_all(sockets.iter_mut().map(async |socket| {
        let mut accepted = std::collections::BTreeMap::new();
        let mut turn = socket.last("prompt")["turn"].as_u64().unwrap();
        for number in 0u32.. {
            let orders = drive(socket.seat(), f64::from(number % 64) / 64.0, 0.0);
            socket
                .send(json!({"type": "orders", "turn": turn, "orders": orders, "ready": false}))
                .await;
            match socket.until("accepted|error").await {
                answer if answer["type"] == "accepted" => drop(accepted.insert(turn, orders)),
                error => assert_eq!(error["code"], "stale_turn"),
            }
            turn = socket.last("prompt")["turn"].as_u64().unwrap();
            if !socket.seen("over").is_empty() {
                break;
            }
            socket
                .log
                .retain(|message| matches!(message["type"].as_str(), Some("welcome" | "prompt")));
        }
        accepted
    }))
    .await;
    for (turn, line) in (1..=TURNS)
        .zip(server.verified_replay(&id).await.iter().filter(|line| line["type"] == "turn"))
    {
        for (seat, accepted) in accepted.iter().enumerate() {
            let counted = line["orders"]
                .as_array()
                .unwrap()
                .iter()
                .find(|each| each["seat"] == seat && each["by"] == "player");
            assert_eq!(counted.map(|each| &each["orders"]), accepted.get(&turn), "turn {turn}");
        }
    }
    assert!(accepted.iter().all(|accepted| !accepted.is_empty()));
}

async fn five_hundred_missed_turns_are_served(database: Database) {
    let server = Server::of_tally(database).await;
    let bots = json!({"game": "tally", "seats": 1, "bots": 1, "min_turn_ms": 0, "options": 500});
    let id = server.create(&server.guest().await, bots).await;
    Socket::open(&server, &id, None, None).await.until("over").await;
    let mut late = Socket::open(&server, &id, None, Some(0)).await;
    late.until("over").await;
    assert_eq!(late.turns_seen(), Vec::from_iter(1..=500));
}

/// Any JSON, which leans towards the protocol's own words and towards awkward numbers.
fn arbitrary(dice: &mut Dice, depth: u32) -> String {
    const ATOMS: &str = r#"0 1 2 -1 0.5 -0 1e39 1e999 1e-999 4294967296 65535 null true "" "\u0000" "\ud800" "hint" "attack" "explore" [] {}"#;
    const KEYS: &str = "vehicles id steer throttle guns target moves rogue restart actions actor do vote ready turn type";
    let word = |dice: &mut Dice, words: &str| {
        dice.pick(&words.split(' ').collect::<Vec<_>>()).unwrap().to_string()
    };
    let several = 0..dice.below(4);
    match dice.below(3) {
        0 if depth > 0 => format!(
            "[{}]",
            several.map(|_| arbitrary(dice, depth - 1)).collect::<Vec<_>>().join(",")
        ),
        1 if depth > 0 => format!(
            "{{{}}}",
            several
                .map(|_| format!("{:?}:{}", word(dice, KEYS), arbitrary(dice, depth - 1)))
                .collect::<Vec<_>>()
                .join(",")
        ),
        _ => word(dice, ATOMS),
    }
}

/// A good value, with some of its parts replaced.
fn damaged(dice: &mut Dice, good: &Value) -> String {
    match good {
        _ if dice.below(12) == 0 => arbitrary(dice, 3),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(|item| damaged(dice, item)).collect::<Vec<_>>().join(",")
        ),
        Value::Object(fields) => format!(
            "{{{}}}",
            fields
                .iter()
                .map(|(key, value)| format!("{key:?}:{}", damaged(dice, value)))
                .collect::<Vec<_>>()
                .join(",")
        ),
        _ => good.to_string(),
    }
}

#[tokio::test]
async fn arbitrary_messages_are_each_answered_and_break_nothing() {
    let server = Server::on(Database::sqlite()).await;
    let skirmish = json!({"party": [{"name": "A", "hp": 9999, "str": 1, "dex": 9}], "enemies": [{"name": "B", "hp": 9999, "str": 1, "dex": 1}]});
    for (game, options, orders) in [
        (
            "road",
            json!({"mode": "arena"}),
            json!({"vehicles": [{"id": 0, "steer": 0.5, "throttle": 1, "guns": [{"id": 0, "target": 1}]}]}),
        ),
        ("raid", json!({}), json!({"moves": {"rogue": [1, 3]}, "restart": false})),
        (
            "dungeon",
            json!({"skirmish": skirmish}),
            json!({"actions": [{"actor": 0, "do": "attack", "target": 1}]}),
        ),
    ] {
        let bots = u8::from(game == "road");
        let (id, [mut ann]) =
            server.race(json!({"game": game, "bots": bots, "options": options})).await;
        let mut dice = Dice::new(game, 0, "");
        for _ in 0..1000 {
            let turn = ann.last("prompt")["turn"].clone();
            let good = match dice.below(10) {
                0 => json!({"type": "chat", "text": "hello"}),
                1 => json!({"type": "ask", "turn": turn, "question": "why"}),
                2..6 => json!({"type": "preview", "turn": turn, "orders": orders}),
                _ => {
                    json!({"type": "orders", "turn": turn, "orders": orders, "ready": dice.below(30) == 0})
                }
            };
            let sent = damaged(&mut dice, &good);
            ann.send_frame(sent.clone()).await;
            let answer = ann.until("chat|answer|preview|accepted|error").await;
            assert_ne!(answer["code"], "internal", "{sent}");
            // JSON has null for a number that is not finite.
            assert!(!answer["preview"]["frames"].to_string().contains("null,"), "{sent}");
        }
        assert!(ann.seen("accepted").len() > 5 && ann.seen("error").len() > 100, "{game}");
        ann.send(json!({"type": "resign"})).await;
        eventually("the end", async || server.info(&id).await["status"] == "over").await;
        server.verified_replay(&id).await;
    }
    assert!(!server.log().contains("ERROR"), "{}", server.log());
}
