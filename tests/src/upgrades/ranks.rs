//! Road's ratings and lap records, and a race and a fight that were half over, in a release's `ranks` folder.

use std::{f64::consts::TAU, path::Path};

use serde_json::{Value, json};

use super::{back_up, backup_file, kept_or, restore, stored};
use crate::harness::*;

on_both_databases!(a_backup_keeps_ratings_and_records);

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
async fn play(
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

async fn ranks(server: &Server) -> Value {
    json!({
        "records": server.get("games/road/records", None).await["records"],
        "ratings": server.get("games/road/leaderboard", None).await["players"],
    })
}

/// Ann beats Bo over a lap. Cy then drives a faster first lap of two, and Di starts a duel.
async fn populate(server: &Server) {
    let mut users = Vec::new();
    for name in ["Ann", "Bo", "Cy", "Di"] {
        users.push(server.register(name).await);
    }
    let [ann, bo, cy, di] = &users[..] else { unreachable!() };
    let id = server.among(&[ann, bo], json!({"turn_ms": 86_400_000, "options": {"laps": 1}})).await;
    tokio::join!(play(server, &id, ann, 14.0, |_| false), play(server, &id, bo, 12.0, |_| false));
    let id = server.among(&[cy], json!({"options": {"laps": 2}})).await;
    play(server, &id, cy, 16.0, |view| view["vehicles"][0]["laps_done"] == 1).await;
    let id = server.among(&[di], json!({"bots": 1, "options": {"mode": "arena"}})).await;
    play(server, &id, di, 10.0, |view| {
        view["vehicles"][0]["points"] != 0 || view["vehicles"][1]["points"] != 0
    })
    .await;
}

/// `board` is where the backup's laps of the oval now belong.
async fn play_on(backup: &Path, board: &str) {
    let server = Server::on(restore(backup).await).await;
    let written = std::fs::read_to_string(backup.with_added_extension("json")).unwrap();
    let mut expected: Value = serde_json::from_str(&written).unwrap();
    assert_eq!(["records", "ratings"].map(|list| expected[list].as_array().unwrap().len()), [2, 2]);
    for record in expected["records"].as_array_mut().unwrap() {
        record["board"] = json!(board);
        assert!(server.replay(record["match"].as_str().unwrap()).await.len() > 30);
    }
    assert_eq!(ranks(&server).await, expected);

    for name in ["Cy", "Di"] {
        let user = server.log_in(name, Server::PASSWORD).await.user();
        let id = server.column("matches?mine=true", Some(&user), "matches", "id").await.remove(0);
        play(&server, id.as_str().unwrap(), &user, 13.0, |_| false).await;
    }
    // A lap that is slower than every stored one, by a player with no record yet.
    let ed = server.register("Ed").await;
    let id = server.among(&[&ed], json!({"options": {"laps": 1}})).await;
    play(&server, &id, &ed, 10.0, |_| false).await;

    let records = ranks(&server).await["records"].take();
    let line = |name| {
        let record = records.as_array().unwrap().iter().find(|each| each["name"] == name).unwrap();
        json!([record["board"], record["rank"]])
    };
    assert_eq!(["Cy", "Ann", "Bo"].map(line), [1, 2, 3].map(|rank| json!([board, rank])));
    assert_eq!(line("Ed"), json!(["oval", if board == "oval" { 4 } else { 1 }]));
}

async fn a_backup_keeps_ratings_and_records(database: Database) {
    let (server, folder) = (Server::on(database).await, tempfile::tempdir().unwrap());
    populate(&server).await;
    let backup = backup_file(&server, &kept_or(folder.path()).join("ranks"));
    back_up(&server, &backup).await;
    let written = format!("{:#}\n", ranks(&server).await);
    std::fs::write(backup.with_added_extension("json"), written).unwrap();
    play_on(&backup, "oval").await;
}

#[tokio::test]
async fn the_first_releases_ratings_are_kept_and_its_laps_have_boards_of_their_own() {
    for backup in ["sqlite.db", "postgres.dump"] {
        play_on(&stored().join("0.1.0/ranks").join(backup), "oval (rules 1)").await;
    }
}
