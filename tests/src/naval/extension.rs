//! A game's own flags, routes and hook.

use std::path::Path;

use serde_json::json;

use crate::harness::*;

on_both_databases!(
    a_voucher_is_granted_once_and_to_one_account,
    an_ending_is_reported_across_a_crash
);

async fn a_voucher_is_granted_once_and_to_one_account(database: Database) {
    let mut server = Server::of("naval", database, &["--vouchers", "one,two"]).await;
    let [ann, bo] = server.guests().await;
    let (fly, one) = (json!({"do": "fly", "pennant": "golden"}), json!({"code": "one"}));
    server.post("games/naval/home", Some(&ann), fly.clone()).await.refused(400, "invalid_deed");
    let stranger = User { token: "none".into(), ..ann.clone() };
    for caller in [None, Some(&stranger)] {
        server.post("ext/vouchers", caller, one.clone()).await.refused(401, "unauthorized");
    }
    server.post("ext/vouchers", Some(&ann), json!({"code": "x"})).await.refused(403, "forbidden");
    server
        .post("ext/vouchers", Some(&ann), json!({"code": "x".repeat(300_000)}))
        .await
        .refused(413, "too_large");
    let unread =
        server.post("ext/vouchers", Some(&ann), json!({})).await.refused(422, "bad_request");
    assert!(unread.contains("`code`"), "{unread}");
    server.call("GET ext/vouchers", Some(&ann)).await.refused(405, "method_not_allowed");
    server.call("GET ext/none", Some(&ann)).await.refused(404, "not_found");

    let tries = (0..8).map(|_| server.post("ext/vouchers", Some(&ann), one.clone()));
    let answers = futures_util::future::join_all(tries).await.into_iter().map(Answer::ok);
    assert_eq!(answers.filter(|is_new| *is_new == true).count(), 1);
    server.crash_and_restart().await;
    server.post("ext/vouchers", Some(&bo), one).await.refused(422, "key_reused");
    assert_eq!(server.call("GET games/naval/home", Some(&bo)).await.ok()["pennants"], json!([]));
    server.post("games/naval/home", Some(&ann), fly).await.ok();
    let id = server.create(&ann, json!({"game": "naval", "seats": 2, "bots": 1})).await;
    server.join(&id, &ann).await.ok();
    assert_eq!(server.replay(&id).await[0]["view"]["boats"][0]["pennant"], "golden");
}

pub(super) async fn lines_of(file: &Path, count: usize) -> Vec<String> {
    let read = || {
        Vec::from_iter(std::fs::read_to_string(file).unwrap_or_default().lines().map(String::from))
    };
    eventually("the results", async || read().len() >= count).await;
    let mut lines = read();
    lines.sort();
    lines
}

async fn an_ending_is_reported_across_a_crash(database: Database) {
    // The hook fails until the file's folder exists.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("later/results");
    let mut server = Server::of("naval", database, &["--results", file.to_str().unwrap()]).await;
    let (resigned, [mut ann, _]) = server.race(json!({"game": "naval"})).await;
    let (stopped, _) = server.race::<2>(json!({"game": "naval"})).await;
    let user = ann.user.clone().unwrap();
    let unplayed = server.create(&user, json!({"game": "naval", "seats": 2})).await;
    server.call(&format!("DELETE matches/{unplayed}"), Some(&user)).await.ok();
    ann.resign().await;
    eventually("a second try", async || server.log().contains(r#""tries":2"#)).await;

    server.kill().await;
    server.command(&["end", &stopped]).await.unwrap();
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    server.start_again().await;
    assert_eq!(
        lines_of(&file, 2).await,
        [format!("{resigned} resigned"), format!("{stopped} stopped")]
    );
    eventually("an empty queue", async || {
        server.database.texts("SELECT 'queued' FROM endings").await.is_empty()
    })
    .await;
}

#[tokio::test]
async fn a_program_has_its_own_name_version_and_flags() {
    let version = env!("CARGO_PKG_VERSION");
    let naval = Server::of("naval", Database::sqlite(), &[]).await;
    assert_eq!(
        naval.command(&["--version"]).await.unwrap(),
        format!("naval {version} (Turnpike {version})\n")
    );
    let help = naval.command(&["--help"]).await.unwrap();
    assert!(help.starts_with("Serves turn-based") && help.contains("--vouchers <LIST>"), "{help}");
    for (name, told) in
        [("heist", "heist (Turnpike {})\n"), ("turnpike-server", "turnpike-server {}\n")]
    {
        let output = std::process::Command::new(program(name)).arg("--version").output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), told.replace("{}", version));
    }
}
