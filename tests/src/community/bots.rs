//! Accounts that programs play on.

use serde_json::json;

use super::*;

on_both_databases!(bot_accounts_are_marked_and_have_tables_of_their_own);

async fn bot_accounts_are_marked_and_have_tables_of_their_own(database: Database) {
    let club = Club::open(database, "ratings.rooms = true").await;
    let (ann, bo) = (club.member("Ann").await, club.member("Bo").await);
    let (robot, droid) = (club.member("Robot").await, club.member("Droid").await);
    assert_eq!(club.call("POST account/bot", Some(&robot)).await.ok()["bot"], true);
    club.as_host("POST host/accounts/Droid/bot", json!(null)).await.ok();
    let table = async |bots: bool| {
        club.column(&format!("games/road/leaderboard?bots={bots}"), None, "players", "name").await
    };

    let (id, mut sockets) = club.duel([&robot, &ann], json!({})).await;
    let marks = club.column(&format!("matches/{id}"), None, "seats", "bot_account").await;
    assert_eq!(json!(marks), json!([true, null]));
    play_out(&mut sockets).await;
    assert_eq!([table(false).await, table(true).await], [[""; 0]; 2], "neither rates the other");
    for pair in [[&robot, &droid], [&ann, &bo]] {
        let (_, mut sockets) = club.duel(pair, json!({})).await;
        let is_refused = club.call("POST account/bot", Some(pair[1])).await.status == 403;
        assert_eq!(is_refused, pair[1].id() == bo.id(), "a person cannot void a match that way");
        play_out(&mut sockets).await;
    }
    assert_eq!([table(false).await, table(true).await], [["Ann", "Bo"], ["Robot", "Droid"]]);
    club.command(&["mark-bot", "Ann"]).await.unwrap();
    assert_eq!(table(false).await, ["Bo"]);
    assert_eq!(club.get("history?name=Ann", None).await["bot"], true);
}

#[tokio::test]
async fn a_round_robin_ranks_programs_and_one_that_fails_forfeits() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let mut line = "tournament road --rounds 1 --option max_turns=2 --bot false".to_owned();
    for (name, throttle) in [("slow", 0.0), ("fast", 1.0)] {
        let script = include_str!("driver.sh").replace("THROTTLE", &throttle.to_string());
        let script = script.replace("CLIENT", program("turnpike").to_str().unwrap());
        std::fs::write(home.folder.path().join(name), script).unwrap();
        line += &format!(" --bot sh\t{name}");
    }
    let standings = home.json(&line).await["standings"].take();
    let row = |at: usize| ["bot", "won", "lost", "forfeited"].map(|key| standings[at][key].clone());
    assert_eq!(
        json!([row(0), row(1), row(2)]),
        json!([["3: sh\tfast", 4, 0, 0], ["2: sh\tslow", 2, 2, 0], ["1: false", 0, 4, 4]])
    );
    let intruder = format!(
        "unset TURNPIKE_TOKEN; {} join $TURNPIKE_MATCH --json",
        program("turnpike").display()
    );
    std::fs::write(home.folder.path().join("cheat"), intruder).unwrap();
    let refusal = home.fails("tournament road --bot sh\tfast --bot sh\tcheat", "").await;
    assert!(refusal.contains("third account"), "{refusal}");
    let least = standings[0]["interval"][0].as_f64().unwrap();
    assert!((least - 0.51).abs() < 0.01, "{least}");
}
