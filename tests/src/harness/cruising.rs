//! A driver who gets round a circuit.

use std::f64::consts::TAU;

use serde_json::{Value, json};

use super::*;

/// Follows the centre line at a speed in m/s, and aims every gun at the last vehicle.
fn cruise(socket: &Socket, prompt: &Value, speed: f64) -> Value {
    let vehicles = prompt["view"]["vehicles"].as_array().unwrap();
    let car = &vehicles[socket.seat() as usize];
    let number = |field: &str| car[field].as_f64().unwrap() / 1000.0;
    let line: Vec<[f64; 2]> =
        serde_json::from_value(socket.last("scene")["scene"]["line"].take()).unwrap();
    let offset = |[x, y]: [f64; 2]| (x / 1000.0 - number("x"), y / 1000.0 - number("y"));
    let distance = |index: &usize| offset(line[*index]).0.hypot(offset(line[*index]).1) as u64;
    let steer = (0..line.len()).min_by_key(distance).map_or(0.3, |nearest| {
        let (east, north) = offset(line[(nearest + 7) % line.len()]);
        let bearing = north.atan2(east) - number("yaw");
        -(bearing - TAU * (bearing / TAU).round())
    });
    let throttle = (speed - number("speed")) / 5.0;
    let mut orders = drive(socket.seat(), steer.clamp(-1.0, 1.0), throttle.clamp(-1.0, 1.0));
    let aim = |gun: &Value| json!({"id": gun["id"], "target": vehicles.len() - 1});
    orders["vehicles"][0]["guns"] = car["guns"].as_array().unwrap().iter().map(aim).collect();
    orders
}

/// Plays until the match is over, or its view passes `stops`. Gives the last view.
pub(crate) async fn cruise_until(
    server: &Server,
    id: &str,
    user: &User,
    speed: f64,
    stops: fn(&Value) -> bool,
) -> Value {
    let mut socket = Socket::open(server, id, Some(user), None).await;
    loop {
        let mut prompt = socket.until("prompt|over").await;
        if prompt["type"] == "over" || stops(&prompt["view"]) {
            return prompt["view"].take();
        }
        if prompt["waiting"].as_array().unwrap().contains(&json!(socket.seat())) {
            socket.order(prompt["turn"].as_u64().unwrap(), cruise(&socket, &prompt, speed)).await;
        }
    }
}
