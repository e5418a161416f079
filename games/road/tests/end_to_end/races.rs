//! Whole races, and their replays.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    a_player_follows_the_ghost_to_the_finish,
    eight_players_order_at_the_same_instant,
    a_chosen_seed_repeats_the_race_and_counts_on_no_record,
    a_live_replay_gives_nothing_away,
    deadlines_pass_with_nobody_connected,
);

fn point(x: &Value, y: &Value) -> (f64, f64) {
    (x.as_f64().unwrap(), y.as_f64().unwrap())
}

/// Takes the steering whose ghost ends up heading along the centre line, at about 14 m/s.
async fn follow_the_line(socket: &mut Socket, prompt: &Value) -> Value {
    let distance = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1);
    let scene = socket.last("scene");
    let line: Vec<_> =
        scene["scene"]["line"].as_array().unwrap().iter().map(|at| point(&at[0], &at[1])).collect();
    let car = &prompt["view"]["vehicles"][socket.seat() as usize];
    let from_car = |index: &usize| distance(line[*index], point(&car["x"], &car["y"])) as u64;
    let goal = line[((0..line.len()).min_by_key(from_car).unwrap() + 7) % line.len()];
    let throttle = if car["speed"].as_i64().unwrap() < 14_000 { 0.7 } else { 0.0 };

    let mut tried = Vec::new();
    for steer in [0.0, -0.1, 0.1, -0.3, 0.3, -0.6, 0.6] {
        let orders = drive(socket.seat(), steer, throttle);
        socket.send(json!({"type": "preview", "turn": prompt["turn"], "orders": orders})).await;
        let path = &socket.until("preview").await["preview"]["frames"]["vehicles"][0];
        let ((x, y), yaw) =
            (point(&path["x"][31], &path["y"][31]), path["yaw"][31].as_f64().unwrap() / 1000.0);
        tried.push((
            distance(goal, (x + 14_000.0 * yaw.cos(), y + 14_000.0 * yaw.sin())) as u64,
            orders,
        ));
    }
    tried.into_iter().min_by_key(|(miss, _)| *miss).unwrap().1
}

async fn a_player_follows_the_ghost_to_the_finish(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann, mut quitter, idler]) =
        server.race(json!({"options": {"laps": 1, "max_turns": 120}})).await;
    let mut watcher = Socket::open(&server, &id, None, None).await;
    quitter.resign().await;
    let driving = async {
        let mut prompt = ann.last("prompt");
        while prompt["type"] == "prompt" {
            if prompt["waiting"].as_array().unwrap().contains(&json!(0)) {
                let orders = follow_the_line(&mut ann, &prompt).await;
                ann.order(prompt["turn"].as_u64().unwrap(), orders).await;
            }
            prompt = ann.until("prompt|over").await;
        }
        prompt
    };
    let (prompt, ()) = tokio::join!(driving, server.sprint(&id, idler.user.as_ref().unwrap(), 0.0));
    let standings = json!([
        {"seat": 0, "place": 1, "won": true},
        {"seat": 2, "place": 2, "won": false},
        {"seat": 1, "place": 3, "won": false},
    ]);
    assert_eq!(prompt["outcome"], json!({"reason": "finished", "standings": standings}));
    let records = server.get("games/road/records", None).await["records"].take();
    let [record] = &records.as_array().unwrap()[..] else { panic!("{records}") };
    assert_eq!(
        json!([record["board"], record["score"], record["unit"], record["match"]]),
        json!(["oval", prompt["view"]["vehicles"][0]["best_lap_ms"], "ms", id])
    );

    for other in [&mut watcher, &mut quitter] {
        other.until("over").await;
        assert_eq!(other.seen("resolved"), ann.seen("resolved"));
    }
    let mut replay = server.verified_replay(&id).await;
    let frames =
        |lines: Vec<&Value>| lines.iter().map(|line| line["frames"].clone()).collect::<Vec<_>>();
    assert_eq!(frames(replay[1..replay.len() - 1].iter().collect()), frames(ann.seen("resolved")));
    assert_eq!(replay[1]["orders"][0], json!({"seat": 1, "by": "player", "resign": true}));
    assert_eq!(replay[0]["seed"].as_str().unwrap().len(), 64);

    for (socket, wins) in [(&ann, 1), (&quitter, 0)] {
        let driver = &server.characters(socket.user.as_ref().unwrap()).await[0];
        assert_eq!(
            json!([driver["matches_played"], driver["matches_won"], driver["in_match"]]),
            json!([1, wins, null])
        );
    }

    let own = replay[7]["orders"].as_array_mut().unwrap().iter_mut().find(|each| each["seat"] == 0);
    own.unwrap()["orders"]["vehicles"][0]["throttle"] = json!(-1);
    let verdict = Server::verify(&replay).await;
    assert_eq!(verdict.status.code(), Some(1));
    assert!(verdict.stderr.starts_with(b"error: turn 7: frames.vehicles[0]"), "{verdict:?}");
}

async fn eight_players_order_at_the_same_instant(database: Database) {
    const TURNS: u64 = 200;
    let server = Server::on(database).await;
    let (id, mut sockets) =
        server.race::<8>(json!({"options": {"mode": "practice", "max_turns": TURNS}})).await;
    let steer = |seat: u64, turn: u64| (seat + turn) as f64 / 256.0;
    join_all(sockets.iter_mut().map(async |socket| {
        for turn in 1..=TURNS {
            socket.order(turn, drive(socket.seat(), steer(socket.seat(), turn), 0.5)).await;
            socket.until("prompt|over").await;
        }
        assert_eq!(socket.turns_seen(), Vec::from_iter(1..=TURNS));
    }))
    .await;
    for (turn, line) in (1..=TURNS).zip(&server.verified_replay(&id).await[1..]) {
        let orders = line["orders"].as_array().unwrap();
        assert_eq!(orders.len(), 8);
        for each in orders {
            let seat = each["seat"].as_u64().unwrap();
            assert_eq!(each["orders"], drive(seat, steer(seat, turn), 0.5));
        }
    }
}

async fn a_chosen_seed_repeats_the_race_and_counts_on_no_record(database: Database) {
    let server = Server::on(database).await;
    let race = async |seed: &str| {
        let (id, [mut ann]) =
            server.race(json!({"bots": 5, "seed": seed, "options": {"max_turns": 4}})).await;
        for turn in 1..=4 {
            ann.order(turn, drive(0, 0.1, 1.0)).await;
            ann.until("prompt|over").await;
        }
        assert_eq!(server.characters(ann.user.as_ref().unwrap()).await, [] as [Value; 0]);
        let replay = server.verified_replay(&id).await;
        assert_eq!(replay[0]["seed"], seed);
        assert_eq!(replay[1]["orders"][5]["by"], "bot");
        replay[1..].to_vec()
    };
    let first = race("any \0 text").await;
    assert_eq!(race("any \0 text").await, first);
    assert_ne!(race("other text").await, first);
}

async fn a_live_replay_gives_nothing_away(database: Database) {
    let server = Server::on(database).await;
    let (id, [mut ann, mut rival]) = server.race(json!({"seed": "s3cret"})).await;
    let mut watcher = Socket::open(&server, &id, None, Some(0)).await;
    ann.order(1, drive(0, 0.123_25, 1.0)).await;
    rival.order(1, drive(1, 0.0, 1.0)).await;
    for socket in [&mut ann, &mut rival, &mut watcher] {
        socket.until("resolved").await;
        socket.until("prompt").await;
    }
    ann.order(2, drive(0, 0.123_75, 1.0)).await;
    let mut returning = rival.again(&server, 0).await;
    returning.until("prompt").await;

    let replay = server.replay(&id).await;
    assert_eq!((replay.len(), &replay[0]["seed"]), (2, &json!(null)));
    assert!(replay[1].get("orders").is_none() && replay[1].get("hash").is_none());
    assert!(json!(ann.log).to_string().contains("0.12325"));
    let all_others_see = json!([
        replay,
        rival.log,
        returning.log,
        watcher.log,
        server.info(&id).await,
        server.log()
    ])
    .to_string();
    for secret in ["0.123", "s3cret", &ann.user.unwrap().token] {
        assert!(!all_others_see.contains(secret), "{secret} leaked");
    }
    assert!(
        String::from_utf8(Server::verify(&replay).await.stderr)
            .unwrap()
            .contains("seed is withheld")
    );
}

async fn deadlines_pass_with_nobody_connected(database: Database) {
    let server = Server::on(database).await;
    let ann = server.guest().await;
    // Long enough for the match to leave memory, and need waking.
    let id = server
        .create(&ann, json!({"seats": 1, "turn_ms": 3000, "options": {"max_turns": 1}}))
        .await;
    server.join(&id, &ann).await.ok();
    // A socket would keep it in memory, so there is nothing to do but ask.
    eventually("the deadline", async || server.info(&id).await["status"] == "over").await;
    assert_eq!(server.verified_replay(&id).await[1]["orders"], json!([]));
}
