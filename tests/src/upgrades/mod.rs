//! What an earlier release stored. Each folder in `tests/stored` has its backups, a client's login
//! for each, saved replays, tracks and a level, all of which every later version has to open.
//! `TURNPIKE_KEEP_STORED=NAME scripts/test a_backup` writes this version's, but for the TOML.

mod ranks;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::*;

on_both_databases!(
    a_backup_of_a_running_server_is_restored_and_plays_on,
    a_database_from_a_newer_server_is_refused,
    after_a_change_of_rules_matches_go_on_and_replays_still_play,
);

const GAMES: [&str; 3] = ["road", "raid", "dungeon"];

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored")
}

/// Where a test writes its backups.
fn kept_or(scratch: &Path) -> PathBuf {
    std::env::var("TURNPIKE_KEEP_STORED").map_or(scratch.into(), |name| stored().join(name))
}

fn idle_orders(game: &str, seat: u64, view: &Value) -> Value {
    match (game, view["ready"].get(0)) {
        ("road", _) => drive(seat, 0.0, 1.0),
        ("raid", _) => json!({}),
        (_, Some(hero)) => json!({"actions": [{"actor": hero, "do": "defend"}]}),
        _ => json!({"vote": "explore"}),
    }
}

/// For each game Ann and Bo have a home, a finished match, and a live one in which Ann has ordered.
async fn populate(server: &Server) {
    let users = [server.register("Ann").await, server.register("Bo").await];
    for (game, is_live) in GAMES.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        let id = server
            .create(&users[0], json!({"game": game, "seats": 2, "turn_ms": 86_400_000}))
            .await;
        let mut sockets = Vec::new();
        for user in &users {
            server.join(&id, user).await.ok();
            sockets.push(Socket::open(server, &id, Some(user), Some(0)).await);
        }
        for socket in &mut sockets {
            let view = socket.until("prompt").await["view"].clone();
            if socket.seat() == 0 || !is_live {
                socket.order(1, idle_orders(game, socket.seat(), &view)).await;
            }
        }
        if !is_live {
            sockets[0].until("resolved").await;
            server.resign_all(&id, &mut sockets).await;
        }
    }
    for (user, text) in users.iter().zip(["heard", "muted"]) {
        server.post("chat", Some(user), json!({"text": text})).await.ok();
    }
    server.post("account/mutes", Some(&users[0]), json!({"name": "Bo"})).await.ok();
}

fn login_file(home: &Home) -> PathBuf {
    let server = format!("http://{}", home.server);
    let name = String::from_iter(url::form_urlencoded::byte_serialize(server.as_bytes()));
    home.folder.path().join("logins").join(name).join("account.json")
}

/// Saves Ann's login, and the replays of her finished matches.
async fn keep_client_files(server: &Server, backup: &Path) {
    let home = Home::new(server);
    home.succeeds("login Ann", Server::PASSWORD).await;
    std::fs::copy(login_file(&home), backup.with_added_extension("login")).unwrap();
    for each in server.get("matches?status=over", None).await["matches"].as_array().unwrap() {
        let [id, game] = ["id", "game"].map(|field| each[field].as_str().unwrap());
        home.succeeds(&format!("replay {id} --save {game}"), "").await;
        let kept = backup.with_added_extension(format!("{game}.jsonl"));
        std::fs::copy(home.folder.path().join(game), kept).unwrap();
    }
}

async fn open_client_files(server: &Server, backup: &Path) {
    let home = Home::new(server);
    std::fs::create_dir_all(login_file(&home).parent().unwrap()).unwrap();
    std::fs::copy(backup.with_added_extension("login"), login_file(&home)).unwrap();
    let history = home.json("history").await;
    assert_eq!(json!([history["name"], history["ratings"][0]["played"]]), json!(["Ann", 1]));
    assert_eq!(history["results"].as_array().unwrap().len(), GAMES.len());
    let chat = home.succeeds("chat", "").await;
    assert!(chat.contains("heard") && !chat.contains("muted"), "{chat}");
    for game in GAMES {
        let kept = backup.with_added_extension(format!("{game}.jsonl"));
        std::fs::copy(kept, home.folder.path().join("saved.jsonl")).unwrap();
        home.window("replay saved.jsonl").shows("REPLAY").await;
    }
}

async fn play_on(backup: &Path) {
    let database = restore(backup).await;
    // The backup may be older than a token lasts.
    database.execute("UPDATE tokens SET expires_ms = 9000000000000").await;
    let server = Server::on(database).await;
    open_client_files(&server, backup).await;
    let (ann, bo) = (
        server.log_in("Ann", Server::PASSWORD).await.user(),
        server.log_in("Bo", Server::PASSWORD).await.user(),
    );
    for game in GAMES {
        let own = server.call(&format!("GET matches?mine=true&game={game}"), Some(&ann)).await.ok();
        let [live, over] = [0, 1].map(|index| own["matches"][index]["id"].as_str().unwrap());
        let replay = server.replay(over).await;
        let verdict = Server::verify(&replay).await;
        assert!(
            replay.len() > 3
                && (verdict.status.success()
                    || String::from_utf8_lossy(&verdict.stderr).contains("rules version"))
        );

        let mut socket = Socket::open(&server, live, Some(&bo), Some(0)).await;
        let prompt = socket.until("prompt").await;
        assert_eq!(json!([prompt["turn"], prompt["waiting"]]), json!([1, [1]]), "{game}");
        socket.order(1, idle_orders(game, 1, &prompt["view"])).await;
        socket.until("resolved").await;
        server
            .resign_all(live, &mut [Socket::open(&server, live, Some(&ann), None).await, socket])
            .await;
        assert_eq!(server.replay(live).await[1]["orders"].as_array().unwrap().len(), 2);
        server.call(&format!("GET games/{game}/home"), Some(&ann)).await.ok();
    }
    let gang = server.call("GET games/road/home", Some(&ann)).await.ok();
    assert_eq!(json!([gang["town"], gang["money"]]), json!(["tollgate", 4000]));
    let characters = server.characters(&ann).await;
    assert!(
        characters.len() == 2
            && characters
                .iter()
                .all(|each| each["matches_played"] == 2 && each["in_match"].is_null()),
        "{characters:?}"
    );
}

fn backup_file(server: &Server, folder: &Path) -> PathBuf {
    std::fs::create_dir_all(folder).unwrap();
    let is_sqlite = matches!(server.database, Database::Sqlite(_));
    folder.join(if is_sqlite { "sqlite.db" } else { "postgres.dump" })
}

/// This and `restore` are the steps that the manual gives.
async fn back_up(server: &Server, file: &Path) {
    if matches!(server.database, Database::Sqlite(_)) {
        server.command(&["backup", file.to_str().unwrap()]).await.unwrap();
    } else {
        let mut dump = Command::new("pg_dump");
        assert!(
            dump.args(["--format=custom", &server.database.url(), "--file"])
                .arg(file)
                .status()
                .await
                .unwrap()
                .success()
        );
    }
}

pub(crate) async fn restored(backup: &str) -> Database {
    restore(&stored().join(backup)).await
}

async fn restore(file: &Path) -> Database {
    if file.extension().unwrap() == "db" {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(file, folder.path().join("turnpike.db")).unwrap();
        return Database::Sqlite(folder);
    }
    let (database, mut restore) = (Database::postgres().await, Command::new("pg_restore"));
    assert!(
        restore
            .args(["--no-owner", "--dbname", &database.url()])
            .arg(file)
            .status()
            .await
            .unwrap()
            .success()
    );
    database
}

async fn a_backup_of_a_running_server_is_restored_and_plays_on(database: Database) {
    let (server, folder) = (Server::of_a_club(database).await, tempfile::tempdir().unwrap());
    populate(&server).await;
    let backup = backup_file(&server, &kept_or(folder.path()));
    keep_client_files(&server, &backup).await;
    back_up(&server, &backup).await;
    play_on(&backup).await;
}

#[tokio::test]
async fn all_that_each_release_stored_opens_and_plays_on() {
    let releases = Vec::from_iter(stored().read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(!releases.is_empty());
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    for release in releases {
        for backup in ["sqlite.db", "postgres.dump"] {
            play_on(&release.join(backup)).await;
        }
        for (file, words) in [
            ("circuit.toml", "road --track"),
            ("arena.toml", "road --mode arena --track"),
            ("level.toml", "raid --level"),
        ] {
            std::fs::copy(release.join(file), home.folder.path().join(file)).unwrap();
            home.json(&format!("new {words} {file} --seats 2")).await;
        }
    }
}

async fn a_database_from_a_newer_server_is_refused(database: Database) {
    let mut server = Server::on(database).await;
    server.kill().await;
    let newer = "INSERT INTO _sqlx_migrations SELECT 9999, description, installed_on, success, checksum, execution_time FROM _sqlx_migrations LIMIT 1";
    server.database.execute(newer).await;
    for words in [&["--listen", "127.0.0.1:0"][..], &["matches"]] {
        assert!(
            server
                .command(words)
                .await
                .unwrap_err()
                .contains("a newer version of the server has used it")
        );
    }
}

async fn after_a_change_of_rules_matches_go_on_and_replays_still_play(database: Database) {
    let mut server = Server::of_tally(database).await;
    let (id, [mut ann, mut bo]) = server.race(json!({"game": "tally", "options": 2})).await;
    ann.order(1, json!(1)).await;
    bo.order(1, json!(2)).await;
    ann.until("prompt").await;
    ann.order(2, json!(4)).await;
    let before = server.replay(&id).await;

    server.words.splice(..0, ["/usr/bin/env".into(), "TALLY_RULES=2".into()]);
    server.crash_and_restart().await;
    let mut bo = bo.again(&server, 1).await;
    assert_eq!(bo.until("prompt").await["view"], 30);
    bo.order(2, json!(1)).await;
    assert_eq!(bo.until("over").await["view"], 80);

    let (replay, file) = (server.replay(&id).await, tempfile::NamedTempFile::new().unwrap());
    assert_eq!([&replay[1]["view"], &replay[2]["view"]], [&before[1]["view"], &json!(80)]);
    std::fs::write(&file, replay.iter().map(|line| format!("{line}\n")).collect::<String>())
        .unwrap();
    assert_eq!(
        verified_under("2", file.path()).await.unwrap(),
        "The rules changed during the match. The turns under these rules agree with them. Not checked: turns 1 to 1 need rules version 1.\n"
    );
    assert!(
        verified_under("1", file.path())
            .await
            .unwrap()
            .contains("turns 2 to 2 need rules version 2")
    );

    let mut forged = replay.clone();
    forged[2]["view"] = json!(81);
    std::fs::write(&file, forged.iter().map(|line| format!("{line}\n")).collect::<String>())
        .unwrap();
    assert!(verified_under("2", file.path()).await.unwrap_err().contains("turn 2"));
}

async fn verified_under(rules: &str, file: &Path) -> Result<String, String> {
    let mut verify = Command::new(program("examples/tally-server"));
    let told = verify.env("TALLY_RULES", rules).arg("verify").arg(file).output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if told.status.success() { Ok(text(told.stdout)) } else { Err(text(told.stderr)) }
}
