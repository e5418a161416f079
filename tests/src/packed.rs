//! A client that asks for packed messages gets the same text in fewer bytes, and no other client does.

use serde_json::{Value, json};

use crate::harness::*;

async fn hello(server: &Server, id: &str, mut hello: Value) -> Socket {
    let mut socket = Socket::connect(server, id).await;
    hello["type"] = json!("hello");
    socket.send(hello).await;
    socket.until("prompt").await;
    socket
}

fn assert_same_text(plain: &Socket, packed: &Socket, count: usize) {
    let unpacked = Vec::from_iter(plain.bulky.iter().map(|(text, _)| (text.clone(), true)));
    assert!(plain.bulky.iter().all(|(_, is_packed)| !is_packed));
    assert_eq!((&packed.bulky, plain.bulky.len()), (&unpacked, count));
}

/// The first server runs the match, so in a cluster the others' sockets go through NATS.
async fn turns_are_the_same(servers: &[Server], id: &str, player: &mut Socket, orders: Value) {
    let mut watchers = Vec::new();
    for turn in 1..=4 {
        // Those who join later read the turns that they missed from the store.
        for server in servers {
            let plain = hello(server, id, json!({"after": 0})).await;
            watchers.push((plain, hello(server, id, json!({"after": 0, "packed": true})).await));
        }
        player.order(turn, orders.clone()).await;
        player.until("prompt").await;
        for (plain, packed) in &mut watchers {
            plain.until("prompt").await;
            packed.until("prompt").await;
            assert_same_text(plain, packed, turn as usize);
        }
    }
}

#[tokio::test]
async fn drifts_turns_are_the_same_packed() {
    let server = Server::of("turnpike-drift", Database::sqlite(), &[]).await;
    let (id, mut player) = server.solo(&server.guest().await, json!({"game": "drift"})).await;
    turns_are_the_same(&[server], &id, &mut player, json!({"steer": -0.7, "throttle": 1})).await;
}

#[tokio::test]
async fn roads_turns_and_previews_are_the_same_packed_on_any_server_of_a_cluster() {
    let fleet = Fleet::of(2).await;
    let (id, [mut player]) = fleet.race(0, [0], json!({})).await;
    turns_are_the_same(&fleet.servers, &id, &mut player, drive(0, 0.1, 1.0)).await;

    let token = &player.user.as_ref().unwrap().token;
    let ask = async |server, packed| {
        let mut socket = hello(server, &id, json!({"token": token, "packed": packed})).await;
        for grid in [false, true] {
            let orders = drive(0, 0.3, 0.5);
            let id = json!([null]);
            socket
                .send(
                    json!({"type": "preview", "turn": 5, "orders": orders, "grid": grid, "id": id}),
                )
                .await;
            assert_eq!(socket.until("preview").await["preview"].get("grid").is_some(), grid);
        }
        socket
    };
    for server in &fleet.servers {
        assert_same_text(&ask(server, false).await, &ask(server, true).await, 2);
    }
}
