//! The host's own tracks and levels.

use serde_json::{Value, json};

use super::*;

on_both_databases!(a_track_of_the_host_pays_and_has_records_until_it_is_edited);

pub(super) const OVAL: &str = include_str!("../../../games/road/tracks/oval.toml");
const LEVEL: &str = include_str!("../../../games/raid/levels/ogre.toml");

async fn a_track_of_the_host_pays_and_has_records_until_it_is_edited(database: Database) {
    let files = Files::with("");
    files.write("road/Club.toml", OVAL);
    files.write("raid/cellar.toml", LEVEL);
    let club = Club::with(database, "open", files).await;
    let games = club.get("games", None).await.to_string();
    assert!(games.contains(r#""value":"club""#) && games.contains(r#""value":"cellar""#));
    club.solo(&club.guest().await, json!({"game": "raid", "options": {"level": "cellar"}})).await;

    let ann = club.member("Ann").await;
    let mistyped = json!({"game": "road", "seats": 1, "options": {"track": "clbu"}});
    let refusal = club.post("matches", Some(&ann), mistyped).await.refused(400, "invalid_options");
    assert!(refusal.ends_with("The host adds club"), "{refusal}");
    let race = async |options: Value| {
        let id = club.among(&[&ann], json!({"options": options, "bots": 1})).await;
        cruise_until(&club, &id, &ann, 14.0, |_| false).await;
        id
    };
    let boards = async || club.column("games/road/records", None, "records", "board").await;
    let money = async || club.get("games/road/home", Some(&ann)).await["money"].as_u64().unwrap();
    let before = money().await;
    let first = race(json!({"track": "club", "laps": 1})).await;
    let [board] = &boards().await[..] else { panic!("{:?}", boards().await) };
    assert!(board.as_str().unwrap().starts_with("club") && money().await > before, "{board}");

    club.edit("road/twin.toml", &format!("name = 'oval'\n{OVAL}")).await;
    race(json!({"track": "twin", "laps": 1, "surface": "asphalt"})).await;
    assert_eq!(boards().await.len(), 1, "it is not the shipped oval");

    // A player's own file cannot pass for the host's.
    let own = club.info(&first).await["options"]["track"].take();
    let mut forged = own.clone();
    forged["circuit"]["width"] = json!(30);
    let stored = async |track: &Value| {
        let id = club.create(&ann, json!({"seats": 1, "options": {"track": track}})).await;
        club.info(&id).await["options"]["track"].take()
    };
    assert_eq!(stored(&forged).await, own);
    forged["hosted"]["name"] = json!("other");
    assert_eq!(stored(&forged).await["hosted"], Value::Null);

    club.edit("road/Club.toml", &OVAL.replace("width = 18", "width = 20")).await;
    race(json!({"track": "club", "laps": 1})).await;
    let now = boards().await;
    assert!(now.iter().any(|new| new != board), "{now:?}");
    club.verified_replay(&first).await;
}

#[tokio::test]
async fn a_file_is_checked_and_drawn_and_a_wrong_one_names_its_cause() {
    let server = Server::on(Database::sqlite()).await;
    let files = Files::with("");
    for (name, text, verdict) in
        [("road/club.toml", OVAL, "good track for road"), ("x.toml", LEVEL, "good level for raid")]
    {
        files.write(name, text);
        let drawn = server.command(&["check", &files.path(name)]).await.unwrap();
        assert!(drawn.contains(verdict) && drawn.lines().count() > 8, "{drawn}");
    }
    files.write("config.toml", "[queues.road]\nwait = 'soon'");
    let refusal = server.command(&["check", &files.path("config.toml")]).await.unwrap_err();
    assert!(refusal.contains("As a config") && refusal.contains("wait"), "{refusal}");
    files.write("config.toml", "[queues.road]\nwait = '1m'");
    assert!(server.command(&["check", &files.path("config.toml")]).await.unwrap().contains("good"));
    files.write("road/club.toml", &OVAL.replace("width = 18", "width = 1"));
    let checked = server.command(&["check", &files.path("road/club.toml")]).await.unwrap_err();
    for refusal in [checked, refusal_to_start(&[&files.flags()[1]]).await] {
        assert!(refusal.contains("club.toml") && refusal.contains("width"), "{refusal}");
    }
}
