//! Clocks, instant orders, undo, private frames, extensions and the development mode, through the
//! example that uses them all.

mod cluster;
mod development;
mod extension;
mod outside;

use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(a_duel_survives_a_crash_and_verifies);

const OFFER: &str = "offer_draw";

/// An order to stay put, which is always legal.
fn stay(player: &Socket) -> Value {
    json!({"do": "sail", "to": player.last("prompt")["view"]["boats"][player.seat() as usize]["at"]})
}

fn frames_seen(socket: &Socket) -> Vec<bool> {
    socket.seen("resolved").iter().map(|turn| turn["frames"].is_object()).collect()
}

async fn all_reach(sockets: &mut [Socket], turn: u64) {
    for socket in sockets {
        while socket.seen("prompt").last().is_none_or(|prompt| prompt["turn"] != turn) {
            socket.until("prompt").await;
        }
    }
}

async fn a_duel_survives_a_crash_and_verifies(database: Database) {
    duel(&mut Server::of("naval", database, &[]).await).await;
}

async fn duel(server: &mut Server) {
    let (id, [ann, bo]) =
        server.race(json!({"game": "naval", "options": {"clock": "8M + 1S"}})).await;
    let mut all = [ann, bo, Socket::open(server, &id, None, Some(0)).await];
    assert_eq!(server.info(&id).await["summary"], "8m+1s");
    all[1].order(1, json!({"do": OFFER})).await;
    // Ann names the turn that she was asked for.
    let orders = stay(&all[0]);
    all[0].send(json!({"type": "orders", "turn": 1, "orders": orders})).await;
    all_reach(&mut all, 3).await;

    server.crash_and_restart().await;
    for socket in &mut all {
        *socket = socket.again(server, 0).await;
    }
    all_reach(&mut all, 3).await;
    assert_eq!(
        all.each_ref().map(|each| each.last("prompt")["can_undo"] == true),
        [true, false, false]
    );
    all[0].send(json!({"type": "undo", "turn": 3})).await;
    all_reach(&mut all, 4).await;
    assert_eq!(all[2].last("resolved")["log"][0]["text"], "The last move is taken back.");
    assert_eq!(all[2].last("prompt")["clocks"][1], json!({"ms_left": 480_000, "running": false}));
    all[0].order(4, json!({"do": "fire", "at": {"x": 0, "y": 0}})).await;
    all_reach(&mut all, 5).await;
    all[0].send(json!({"type": "undo", "turn": 5})).await;
    assert_eq!(all[0].until("error").await["code"], "invalid_orders");
    assert_eq!(frames_seen(&all[0]), [false, true, false, true]);
    assert_eq!([&all[1], &all[2]].map(frames_seen), [[false, false, false, true]; 2]);
    assert_eq!(server.replay(&id).await[2]["frames"], Value::Null);

    all[1].order(5, json!({"do": OFFER})).await;
    all[0].order(6, json!({"do": OFFER})).await;
    assert_eq!(all[2].until("over").await["outcome"]["reason"], "draw_agreed");
    let replay = server.replay(&id).await;
    assert!(replay[2]["frames"].is_object() && replay[4]["thinking_ms"][0].as_u64() > Some(0));
    assert!(verify(server, &replay).await.unwrap().contains("its 6 turns"));
    for (turn, field, forged, flaw) in [
        (4, "/thinking_ms/0", json!(0), "time_left_ms"),
        (4, "/thinking_ms/1", json!(5), "thinking_ms"),
        (3, "/orders/0/seat", json!(1), "seat 1 has no move to undo"),
        (1, "/orders/0/orders", json!({"do": "fire", "at": {"x": 0, "y": 0}}), "marked as instant"),
    ] {
        let mut replay = replay.clone();
        *replay[turn].pointer_mut(field).unwrap() = forged;
        let refusal = verify(server, &replay).await.unwrap_err();
        assert!(refusal.contains(&format!("turn {turn}: ")) && refusal.contains(flaw), "{refusal}");
    }
}

async fn verify(server: &Server, replay: &[Value]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, String::from_iter(replay.iter().map(|line| format!("{line}\n"))))
        .unwrap();
    server.command(&["verify", file.path().to_str().unwrap()]).await
}

#[tokio::test]
async fn a_server_that_is_down_or_frozen_for_longer_than_a_bank_flags_nobody() {
    const BANK_MS: u64 = 4000;
    let mut server = Server::of("naval", Database::sqlite(), &[]).await;
    let (id, [ann, _]) =
        server.race(json!({"game": "naval", "options": {"clock": "4s+10s"}})).await;
    // The downtime is what is being tested, so there is no event to wait for.
    let downtime = || tokio::time::sleep(std::time::Duration::from_millis(BANK_MS + 500));
    server.kill().await;
    downtime().await;
    server.start_again().await;
    let mut ann = ann.again(&server, 0).await;
    assert_eq!(ann.until("prompt|over").await["turn"], 1);
    ann.order(1, stay(&ann)).await;
    ann.until("prompt").await;
    server.freeze().await;
    downtime().await;
    server.signal("CONT").await;
    assert_eq!(ann.until("prompt|over").await["clocks"][1]["running"], true);
    let over = ann.until("over").await;
    assert_eq!(
        json!([over["outcome"]["reason"], over["outcome"]["standings"][0]["seat"]]),
        json!(["out_of_time", 0])
    );
    assert_eq!(server.replay(&id).await[2]["thinking_ms"], json!([0, BANK_MS]));
}

#[tokio::test]
async fn a_bank_of_days_makes_a_match_by_correspondence_and_a_wrong_one_is_refused() {
    let server = Server::of("naval", Database::sqlite(), &[]).await;
    let ann = server.guest().await;
    let create = async |clock| {
        server
            .post(
                "matches",
                Some(&ann),
                json!({"game": "naval", "seats": 2, "options": {"clock": clock}}),
            )
            .await
    };
    let [quick, slow] = [create("1h").await.ok(), create("3d+1d").await.ok()];
    let room_days = |info: &Value| {
        (info["deadline_ms"].as_u64().unwrap() - info["created_ms"].as_u64().unwrap()) / 86_400_000
    };
    assert_eq!([&quick, &slow].map(room_days), [0, 14]);
    assert!(
        create("5+3").await.refused(400, "invalid_options").starts_with("clock: a clock is a time")
    );
}

#[tokio::test]
async fn the_terminal_shows_the_clocks_and_undoes() {
    let server = Server::of("naval", Database::sqlite(), &[]).await;
    let (home, bo) = (Home::new(&server), server.register("Bo").await);
    let id = server
        .create(
            &bo,
            json!({"game": "naval", "seats": 2, "seed": "s", "options": {"clock": "3d+1d"}}),
        )
        .await;
    server.join(&id, &bo).await.ok();
    let mut window = home.window(&format!("join {id}"));
    assert!(window.shows("You 3days").await.contains("▶ Bo "));
    let mut bo = Socket::open(&server, &id, Some(&bo), None).await;
    bo.until("prompt").await;
    bo.order(1, json!({"do": "fire", "at": {"x": 0, "y": 0}})).await;
    window.shows("▶ You").await;
    window.press("{\"do\": \"fire\", \"at\": {\"x\": 0, \"y\": 0}}\r").shows("Red fires").await;
    bo.until("prompt").await;
    bo.until("prompt").await;
    bo.order(3, stay(&bo)).await;
    let from = &bo.last("prompt")["view"]["boats"][1]["fired_from"];
    window.shows("Blue sails").await;
    window.press(&format!("{}\r", json!({"do": "sail", "to": from}))).shows("u undo").await;
    assert!(!window.press("u").shows("turn 6").await.contains("u undo"));
}
