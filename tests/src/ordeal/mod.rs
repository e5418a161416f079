//! Matches played through failures at random moments. All that any client was told is then held
//! against the replays. `scripts/ordeal` runs it at full size.

mod alone;
mod together;

use std::{collections::BTreeMap, time::Duration};

use futures_util::{StreamExt, future::join_all, stream};
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until, timeout},
};
use turnpike_engine::Dice;

use crate::harness::*;

/// What the saboteur and the players share.
#[derive(Default)]
struct Progress {
    /// For each match, when orders were last acknowledged.
    acknowledged: BTreeMap<String, Instant>,
    /// The same, for those that are sent at once whenever a player has found the match again.
    found_again: BTreeMap<String, Instant>,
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

/// Sends orders as soon as it finds its match, and makes each turn's final after some thought.
async fn play(
    addresses: &[String],
    id: &str,
    user: &User,
    seat: u64,
    progress: &watch::Sender<Progress>,
) -> Told {
    let thought_ms = if addresses.len() > 1 { sized(1500, 8000) } else { 1500 };
    let (mut told, mut dice) = (Told::default(), Dice::new(id, seat as u32, ""));
    loop {
        let address = &addresses[dice.below(addresses.len() as u32) as usize];
        let Ok(Ok(mut socket)) =
            timeout(Duration::from_secs(5), Socket::attempt(address, id)).await
        else {
            sleep((Duration::from_millis(50) + some_ms(&mut dice, 100)) / addresses.len() as u32)
                .await;
            continue;
        };
        socket
            .offer(json!({"type": "hello", "token": user.token, "after": told.resolved.len()}))
            .await;
        let mut plan: Option<(Instant, u64)> = None;
        let mut is_first_prompt = true;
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
            socket.log.clear();
            let turn = message["turn"].as_u64().unwrap_or(0);
            // Its orders are refused only if the turn has closed already.
            if message["id"] == "again" && message["code"] != "unavailable" {
                progress.send_modify(|progress| {
                    progress.found_again.insert(id.into(), Instant::now());
                });
            }
            match message["type"].as_str().unwrap() {
                "match" => is_first_prompt = true,
                "prompt" => {
                    plan = Some((Instant::now() + some_ms(&mut dice, thought_ms), turn));
                    if std::mem::take(&mut is_first_prompt) && !progress.borrow().is_ending {
                        socket.offer(json!({"type": "orders", "id": "again", "turn": turn, "orders": orders(turn), "ready": false})).await;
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

type Race = (String, [Socket; 2]);

async fn races(server: &Server, count: usize) -> Vec<Race> {
    let settings = json!({"options": {"laps": 100, "max_turns": 10_000}});
    stream::iter(0..count).map(|_| server.race(settings.clone())).buffered(20).collect().await
}

async fn play_all(
    addresses: &[String],
    races: &[Race],
    progress: &watch::Sender<Progress>,
) -> Vec<Told> {
    let seats = races.iter().flat_map(|(id, sockets)| sockets.iter().map(move |each| (id, each)));
    join_all(
        seats.map(|(id, each)| {
            play(addresses, id, each.user.as_ref().unwrap(), each.seat(), progress)
        }),
    )
    .await
}

/// How long it takes until each of these matches has acknowledged something later than `start`.
async fn resumed_after(
    start: Instant,
    ids: impl IntoIterator<Item = &String>,
    progress: &watch::Sender<Progress>,
    times: fn(&Progress) -> &BTreeMap<String, Instant>,
) -> Duration {
    let (mut watching, mut last) = (progress.subscribe(), start);
    let mut left = Vec::from_iter(ids);
    let all_play = |progress: &Progress| {
        left.retain(|id| {
            times(progress)
                .get(*id)
                .filter(|at| **at > start)
                .inspect(|at| last = last.max(**at))
                .is_none()
        });
        left.is_empty()
    };
    in_time("every match to go on", watching.wait_for(all_play)).await.unwrap();
    last - start
}

fn median_and_worst(mut times: Vec<Duration>) -> String {
    times.sort();
    let (count, median, worst) = (times.len(), times[times.len() / 2], times[times.len() - 1]);
    format!("{median:.2?} (median of {count}), {worst:.2?} (worst)")
}

async fn check(server: &Server, races: &[Race], all_told: &[Told]) {
    let (mut orders, mut turns) = (0, 0);
    for (pair, (id, sockets)) in all_told.chunks(2).zip(races) {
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
}
