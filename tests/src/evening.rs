//! An evening on a server: 200 players of known strength queue, race and come back, through a crash.

use std::{cell::Cell, time::Duration};

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

const PLAYERS: usize = 200;
/// A sprint from the grid, which the heaviest foot wins unless the others are in its way.
const CONFIG: &str = "[queues.road]\nwait = '3s'\nturn = '10m'\noptions.max_turns = 5";

/// A client that outlasts its server, at an address that stays.
struct Player<'a> {
    address: &'a str,
    http: &'a reqwest::Client,
    user: User,
    /// From 0 to 1.
    strength: f64,
}

impl Player<'_> {
    async fn queue(&self, method: &str) -> Option<Value> {
        let url = format!("http://{}/api/v1/games/road/queue", self.address);
        let request = self.http.request(method.parse().unwrap(), url).bearer_auth(&self.user.token);
        let answer: Value = request.send().await.ok()?.json().await.ok()?;
        assert!(answer["code"].is_null() || answer["code"] == "unavailable", "{answer}");
        Some(answer)
    }

    async fn find_a_match(&self) -> String {
        // As often as the page and the terminal ask.
        let (mut asking, mut has_joined) =
            (tokio::time::interval(Duration::from_millis(500)), false);
        asking.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            asking.tick().await;
            let answer =
                self.queue(if has_joined { "GET" } else { "POST" }).await.unwrap_or_default();
            match answer["match"].as_str() {
                Some(id) => return id.into(),
                None => has_joined |= answer["queued"] == true,
            }
        }
    }

    /// `None` if the connection was lost.
    async fn race(&self, id: &str, throttle: f64) -> Option<()> {
        let mut socket = Socket::attempt(self.address, id).await.ok()?;
        socket.offer(json!({"type": "hello", "token": self.user.token})).await;
        loop {
            let heard = socket.read().await;
            match heard["type"].as_str().unwrap() {
                "prompt" => {
                    let orders = drive(socket.seat(), 0.0, throttle);
                    socket
                        .offer(json!({"type": "orders", "turn": heard["turn"], "orders": orders}))
                        .await;
                }
                "over" => return Some(()),
                "close" => return None,
                _ => {}
            }
        }
    }

    async fn spend_the_evening(&self, rounds: usize, races_run: &Cell<usize>) {
        for round in 0..rounds {
            let id = in_time("a match", self.find_a_match()).await;
            // Good and bad days.
            let form = (1000.0 * self.strength + round as f64 * 2.4).sin() / 10.0;
            let throttle = (0.1 + 0.8 * self.strength + form).clamp(0.0, 1.0);
            while self.race(&id, throttle).await.is_none() {
                eventually("the server", async || Socket::attempt(self.address, &id).await.is_ok())
                    .await;
            }
            races_run.update(|count| count + 1);
        }
    }
}

#[tokio::test]
async fn the_leaderboard_puts_the_strong_above_the_weak() {
    let mut server = Server::configured(Database::postgres().await, CONFIG).await;
    let (rounds, races_run) = (sized(4, 12), Cell::new(0));
    let (address, http) = (server.address.clone(), server.request("GET /", None).build_split().0);
    // Shuffled, so that neither the order of accounts nor that of arrival tells of strength.
    let strengths = (0..PLAYERS).map(|index| (index * 77 % PLAYERS) as f64 / PLAYERS as f64);
    let players = server.guests::<PLAYERS>().await.into_iter().zip(strengths);
    let players: Vec<_> = players
        .map(|(user, strength)| Player { address: &address, http: &http, user, strength })
        .collect();

    let crash = async {
        for share in 1..=rounds {
            eventually("more races", async || races_run.get() >= share * PLAYERS / 2).await;
        }
        server.crash_and_restart().await;
    };
    tokio::join!(
        crash,
        join_all(players.iter().map(|player| player.spend_the_evening(rounds, &races_run)))
    );

    let board = server.get("games/road/leaderboard?limit=200", None).await["players"].take();
    let mut strengths = Vec::new();
    for line in board.as_array().unwrap() {
        let player =
            players.iter().find(|player| player.user.account["id"] == line["account"]).unwrap();
        let changes = server.column("history", Some(&player.user), "results", "change").await;
        let rated: Vec<_> = changes.iter().filter_map(Value::as_i64).collect();
        assert_eq!(
            json!([changes.len(), rated.len(), 1000 + rated.iter().sum::<i64>()]),
            json!([rounds, line["played"], line["rating"]])
        );
        strengths.push(player.strength);
    }
    assert_eq!(strengths.len(), PLAYERS);
    let pairs =
        (0..PLAYERS).flat_map(|higher| (higher + 1..PLAYERS).map(move |lower| (higher, lower)));
    let in_order =
        pairs.clone().filter(|&(higher, lower)| strengths[higher] > strengths[lower]).count()
            as f64
            / pairs.count() as f64;
    let quarters: Vec<f64> = strengths
        .chunks(PLAYERS / 4)
        .map(|quarter| quarter.iter().sum::<f64>() / quarter.len() as f64)
        .collect();
    println!(
        "After {rounds} races each, {in_order:.3} of pairs are in order. Mean strength by quarter: {quarters:.2?}"
    );
    assert!(
        in_order > 0.7 && quarters.is_sorted_by(|higher, lower| higher > lower),
        "{in_order} {quarters:?}"
    );
}
