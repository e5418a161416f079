//! One player's turns, while others take all the time that they can get.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

const GLUTTONS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flood {
    Nothing,
    Previews,
    Hints,
    Levels,
    CatchUps,
    Practices,
    BotMatches,
}

fn largest_practice(bots: u32, turns: u32) -> Value {
    let options = json!({"mode": "practice", "vehicles": 4, "max_turns": turns});
    json!({"seats": 64, "bots": bots, "min_turn_ms": 0, "options": options})
}

/// Does one thing over and over, and counts each time.
async fn glutton(server: &Server, flood: Flood, served: &Cell<usize>) {
    let user = server.guest().await;
    let settings = match flood {
        Flood::Nothing => return std::future::pending().await,
        Flood::Previews => json!({"seats": 1}),
        Flood::Hints | Flood::Levels => {
            json!({"game": "raid", "seats": 1, "options": {"level": "archmage"}})
        }
        Flood::CatchUps => largest_practice(64, sized(2, 10)),
        Flood::Practices => largest_practice(63, 10_000),
        Flood::BotMatches => largest_practice(64, 10_000),
    };
    let id = server.create(&user, settings).await;
    server.join(&id, &user).await;
    let mut socket = Socket::open(server, &id, Some(&user), None).await;
    socket.until(if flood == Flood::CatchUps { "over" } else { "prompt" }).await;
    for turn in 1.. {
        match flood {
            Flood::Previews => {
                let orders = drive(0, 1.0, 1.0);
                socket.send(json!({"type": "preview", "turn": 1, "orders": orders})).await;
            }
            Flood::Hints => {
                socket.send(json!({"type": "ask", "turn": 1, "question": "hint"})).await;
            }
            Flood::Levels => {
                let level = json!({"game": "raid", "seats": 1, "options": {"level": long_level()}});
                server.create(&user, level).await;
                socket.send(json!({"type": "chat", "text": "another"})).await;
            }
            Flood::CatchUps => socket = socket.again(server, 0).await,
            Flood::Practices => socket.order(turn, drive(0, 0.0, 1.0)).await,
            Flood::Nothing | Flood::BotMatches => {}
        }
        socket.skim("preview|answer|chat|prompt|over").await;
        served.set(served.get() + 1);
    }
}

pub(crate) fn long_level() -> Value {
    let tiles: Vec<_> = (0..49).map(|tile| [tile % 7, tile / 7]).collect();
    let attack =
        |round| json!({"round": round, "name": "All", "kind": "area", "tiles": tiles, "damage": 1});
    json!({
        "name": "Long", "width": 7, "height": 7, "rounds": 30,
        "boss": {"name": "Ogre", "hp": 99, "at": [3, 3]},
        "heroes": [{"class": "rogue", "at": [2, 3]}],
        "attacks": (1..=30).map(attack).collect::<Vec<_>>(),
    })
}

/// The times are printed for `scripts/ordeal`, and not judged.
#[tokio::test]
async fn a_race_goes_on_through_every_kind_of_flood() {
    use Flood::*;
    for flood in [Nothing, Previews, Hints, Levels, CatchUps, Practices, BotMatches] {
        let (server, served) = (Server::on(Database::sqlite()).await, Cell::new(0));
        let options = json!({"mode": "practice", "max_turns": 10_000});
        let (_, [mut ann]) = server.race(json!({"options": options})).await;
        let gluttons = sized(2, GLUTTONS);
        let gluttons = join_all((0..gluttons).map(|_| glutton(&server, flood, &served)));
        let racing = async {
            eventually("the flood", async || flood == Nothing || served.get() > 0).await;
            time_turns(&mut ann).await
        };
        let times = tokio::select! {
            times = racing => times,
            _ = gluttons => unreachable!("the flood ended"),
        };
        println!("{flood:?}, {} served: {times}", served.get());
    }
}

/// From order to `resolved`, ten times a second.
async fn time_turns(socket: &mut Socket) -> String {
    let (mut waits, mut thinking) = (Vec::new(), tokio::time::interval(Duration::from_millis(100)));
    for turn in 1..=sized(3, 100) {
        thinking.tick().await;
        let start = Instant::now();
        socket.order(turn, drive(0, 0.0, 1.0)).await;
        assert_eq!(socket.until("resolved").await["turn"], turn);
        waits.push(start.elapsed());
    }
    waits.sort();
    let (median, worst) = (waits[waits.len() / 2], waits[waits.len() - 1]);
    format!("a turn takes {median:.0?}, and {worst:.0?} at worst")
}

/// With limits on. The times are printed for `scripts/ordeal`, and not judged.
#[tokio::test]
async fn a_race_and_a_newcomer_are_served_beside_a_greedy_address() {
    for (name, level, bots) in [("stalker", json!("stalker"), 3), ("long", long_level(), 0)] {
        let server = Server::public(Database::sqlite(), "").await;
        let (ann, glutton) = (server.guest_from(1).await, server.guest_from(2).await);
        let practice = json!({"options": {"mode": "practice", "max_turns": 10_000}});
        let (_, mut own) = server.solo(&ann, practice.clone()).await;
        let (raid, mut raids) =
            (json!({"game": "raid", "bots": bots, "options": {"level": level}}), Vec::new());
        for _ in 0..sized(2, 58) {
            let id = server.among(&[&glutton], raid.clone()).await;
            raids.push(Socket::open(&server, &id, Some(&glutton), None).await);
        }
        let flooding = async {
            let mut rounds = tokio::time::interval(Duration::from_secs(3));
            for turn in 1.. {
                rounds.tick().await;
                for socket in &mut raids {
                    socket.send(json!({"type": "ask", "turn": turn, "question": "hint"})).await;
                    socket.send(json!({"type": "orders", "turn": turn, "orders": {}})).await;
                }
            }
        };
        let racing = async {
            let times = time_turns(&mut own).await;
            server.solo(&server.guest_from(3).await, practice).await;
            times
        };
        tokio::select! {
            times = racing => println!("Raids of {name}: {times}"),
            () = flooding => unreachable!("the flood ended"),
        }
    }
}

/// It counts turns and not time: in order of arrival, each of Ann's would wait for all of the bots'.
#[tokio::test]
async fn a_players_turns_go_before_those_of_bots_who_play_alone() {
    const TURNS: u64 = 20;
    let server = Server::on(Database::sqlite()).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    let (glutton, options) =
        (server.guest().await, json!({"mode": "practice", "max_turns": 10_000}));
    let crowd = json!({"seats": 64, "bots": 64, "min_turn_ms": 0, "options": options});
    join_all((0..12).map(|_| server.create(&glutton, crowd.clone()))).await;
    let before = server.metric("turns_total").await;
    for turn in 1..=TURNS {
        ann.order(turn, drive(0, 0.0, 1.0)).await;
        ann.until("prompt").await;
    }
    let theirs = (server.metric("turns_total").await - before) as u64 - TURNS;
    assert!(theirs < 4 * TURNS, "the bots played {theirs} turns meanwhile");
}
