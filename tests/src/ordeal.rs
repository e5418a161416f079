//! Matches played through `kill -9` at random moments and crashes of Postgres. All that any client
//! was told is then held against the replays. `scripts/ordeal` runs it at full size.

use std::{collections::BTreeMap, time::Duration};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until},
};
use turnpike_engine::Dice;

use crate::harness::*;

/// What the saboteur and the players share.
#[derive(Default)]
struct Progress {
    /// For each match, when orders were last acknowledged.
    acknowledged: BTreeMap<String, Instant>,
    is_ending: bool,
}

#[derive(Default)]
struct Told {
    accepted: BTreeMap<u64, Value>,
    resolved: Vec<Value>,
    outcome: Value,
}

fn some_ms(dice: &mut Dice, most: u32) -> Duration {
    Duration::from_millis(dice.below(most).into())
}

/// Sends orders on every connection at once, and makes each turn's final after some thought.
async fn play(
    address: &str,
    id: &str,
    user: &User,
    seat: u64,
    progress: &watch::Sender<Progress>,
) -> Told {
    let (mut told, mut dice) = (Told::default(), Dice::new(id, seat as u32, ""));
    loop {
        let Ok(mut socket) = Socket::attempt(address, id).await else {
            sleep(Duration::from_millis(50) + some_ms(&mut dice, 100)).await;
            continue;
        };
        socket
            .offer(json!({"type": "hello", "token": user.token, "after": told.resolved.len()}))
            .await;
        let mut plan: Option<(Instant, u64)> = None;
        let orders = |turn: u64| drive(seat, ((turn * 7 + seat) % 65) as f64 / 32.0 - 1.0, 0.5);
        loop {
            let (due, turn) = plan.unwrap_or((Instant::now(), 0));
            let message = tokio::select! {
                message = socket.read() => message,
                () = sleep_until(due), if plan.is_some() => {
                    plan = None;
                    let is_ending = progress.borrow().is_ending;
                    socket.offer(if is_ending { json!({"type": "resign", "id": "end"}) } else { json!({"type": "orders", "turn": turn, "orders": orders(turn)}) }).await;
                    continue;
                }
            };
            let is_first_prompt = socket.seen("prompt").len() == 1;
            socket.log.retain(|message| message["type"] == "prompt");
            let turn = message["turn"].as_u64().unwrap_or(0);
            match message["type"].as_str().unwrap() {
                "prompt" => {
                    plan = Some((Instant::now() + some_ms(&mut dice, 1500), turn));
                    if is_first_prompt && !progress.borrow().is_ending {
                        socket.offer(json!({"type": "orders", "turn": turn, "orders": orders(turn), "ready": false})).await;
                    }
                }
                "accepted" if message["id"] == "end" => {
                    drop(told.accepted.insert(turn, Value::Null))
                }
                "accepted" => {
                    told.accepted.insert(turn, orders(turn));
                    progress.send_modify(|progress| {
                        progress.acknowledged.insert(id.into(), Instant::now());
                    });
                }
                "resolved" => told.resolved.push(message),
                "over" => return Told { outcome: message["outcome"].clone(), ..told },
                "close" => break,
                _ => {}
            }
        }
    }
}

async fn sabotage(
    server: &mut Server,
    cluster: Option<&Cluster>,
    matches: usize,
    progress: &watch::Sender<Progress>,
) {
    let (kills, kills_between_crashes) = sized((8, 4), (200, 20));
    let (mut dice, mut watching, mut waits) =
        (Dice::new("sabotage", 0, ""), progress.subscribe(), Vec::new());
    let mut resumed_after = async |start: Instant| {
        let all_play = |progress: &Progress| {
            progress.acknowledged.values().filter(|at| **at > start).count() == matches
        };
        in_time("every match to go on", watching.wait_for(all_play)).await.unwrap();
        start.elapsed()
    };
    for kill in 1..=kills {
        server.kill().await;
        let start = Instant::now();
        server.start_again().await;
        // One in four dies while it is still taking its matches up.
        if kill % 4 != 1 {
            waits.push(resumed_after(start).await);
        }
        sleep(some_ms(&mut dice, if kill % 4 == 1 { 200 } else { 700 })).await;
        if let Some(cluster) = cluster.filter(|_| kill % kills_between_crashes == 0) {
            tokio::task::block_in_place(|| cluster.crash_and_restart());
            println!(
                "Postgres crashed, and play resumed {:.2?} after it was back",
                resumed_after(Instant::now()).await
            );
        }
    }
    waits.sort();
    println!(
        "{kills} kills. After {} starts, every match had gone on in {:.2?} (median), {:.2?} (worst)",
        waits.len(),
        waits[waits.len() / 2],
        waits[waits.len() - 1]
    );
    progress.send_modify(|progress| progress.is_ending = true);
}

async fn ordeal(cluster: Option<Cluster>) {
    let database = Database::sqlite();
    let url = cluster.as_ref().map_or(database.url(), Cluster::url);
    let mut server =
        Server::with(database, &["--database-url", &url, "--rate-limits", "off"]).await;
    let settings = json!({"options": {"laps": 100, "max_turns": 10_000}});
    let races = join_all((0..sized(5, 50)).map(|_| server.race::<2>(settings.clone()))).await;
    let seats: Vec<_> = races
        .iter()
        .flat_map(|(id, sockets)| {
            sockets.iter().map(move |each| (id, each.user.as_ref().unwrap(), each.seat()))
        })
        .collect();
    let home = Home::new(&server);
    let mut window = home.window(&format!("watch {}", races[0].0));
    window.shows("turn 1").await;

    let (address, progress) = (server.address.clone(), watch::Sender::default());
    let playing =
        join_all(seats.iter().map(|(id, user, seat)| play(&address, id, user, *seat, &progress)));
    let (all_told, ()) =
        tokio::join!(playing, sabotage(&mut server, cluster.as_ref(), races.len(), &progress));

    let (mut orders, mut turns) = (0, 0);
    for (pair, (id, sockets)) in all_told.chunks(2).zip(&races) {
        let replay = server.verified_replay(id).await;
        let [_, lines @ .., over] = &replay[..] else { unreachable!() };
        for (told, socket) in pair.iter().zip(sockets) {
            let gist = |turn: &Value| json!([turn["turn"], turn["frames"], turn["events"]]);
            assert!(told.resolved.iter().map(gist).eq(lines.iter().map(gist)), "{id}");
            for (&turn, accepted) in &told.accepted {
                let own = lines[turn as usize - 1]["orders"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|each| each["seat"] == socket.seat());
                let is_a_repeated_resignation = accepted.is_null() && own.is_none();
                assert!(
                    own.is_some_and(|own| own["orders"] == *accepted) || is_a_repeated_resignation,
                    "{id}, turn {turn}"
                );
            }
            assert_eq!(told.outcome, over["outcome"]);
            assert_eq!(
                server.characters(socket.user.as_ref().unwrap()).await[0]["matches_played"],
                1
            );
            orders += told.accepted.len();
        }
        turns += lines.len();
    }
    println!(
        "{} replays verify. They hold all {orders} acknowledged orders, and {turns} turns as they were told",
        races.len()
    );
    window.shows("Every player resigned").await;
    assert!(window.has_shown("Connection lost. Reconnecting"));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_on_postgres() {
    ordeal(Some(Cluster::start())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_on_sqlite() {
    ordeal(None).await;
}
