//! Road's ratings and lap records, and a race and a fight that were half over, in a release's `ranks` folder.

use std::path::Path;

use serde_json::{Value, json};

use super::{back_up, backup_file, kept_or, restore, stored};
use crate::harness::*;

on_both_databases!(a_backup_keeps_ratings_and_records);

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
    tokio::join!(
        cruise_until(server, &id, ann, 14.0, |_| false),
        cruise_until(server, &id, bo, 12.0, |_| false)
    );
    let id = server.among(&[cy], json!({"options": {"laps": 2}})).await;
    cruise_until(server, &id, cy, 16.0, |view| view["vehicles"][0]["laps_done"] == 1).await;
    let id = server.among(&[di], json!({"bots": 1, "options": {"mode": "arena"}})).await;
    cruise_until(server, &id, di, 10.0, |view| {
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
        cruise_until(&server, id.as_str().unwrap(), &user, 13.0, |_| false).await;
    }
    // A lap that is slower than every stored one, by a player with no record yet.
    let ed = server.register("Ed").await;
    let id = server.among(&[&ed], json!({"options": {"laps": 1}})).await;
    cruise_until(&server, &id, &ed, 10.0, |_| false).await;

    let records = ranks(&server).await["records"].take();
    let line = |name| {
        let record = records.as_array().unwrap().iter().find(|each| each["name"] == name).unwrap();
        json!([record["board"], record["rank"]])
    };
    assert_eq!(["Cy", "Ann", "Bo"].map(line), [1, 2, 3].map(|rank| json!([board, rank])));
    assert_eq!(line("Ed"), json!(["oval", if board == "oval" { 4 } else { 1 }]));
}

async fn a_backup_keeps_ratings_and_records(database: Database) {
    let (server, folder) = (Server::of_a_club(database).await, tempfile::tempdir().unwrap());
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
