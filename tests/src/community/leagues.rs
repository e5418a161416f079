//! Leagues, time zones, and a config that changes while the server runs.

use jiff::{Timestamp, ToSpan};
use serde_json::json;

use super::*;

on_both_databases!(
    a_league_has_its_own_table_and_entering_locks_nobody,
    the_config_is_read_again_and_a_wrong_one_changes_nothing,
);

fn event(name: &str, more: &str) -> String {
    let usual = "game = 'road'\nevery = '7days'\nseats = 2\noptions.max_turns = 2";
    format!("[[events]]\nname = '{name}'\n{usual}\n{more}\n")
}

fn in_hours(hours: i32) -> String {
    format!("from = '{:.0}'", Timestamp::now() + hours.hours())
}

async fn a_league_has_its_own_table_and_entering_locks_nobody(database: Database) {
    let rounds = "rounds = [{track = 'oval'}, {track = 'ice'}, {track = 'dirt'}]";
    let cup = format!("league = 'Winter Cup'\n{rounds}\n{}", in_hours(-1));
    let config = event("Cup", &cup) + &event("Sprint", "league = 'Sprints'");
    let club = Club::open(database, &config).await;
    let (ann, bo) = (club.member("Ann").await, club.member("Bo").await);
    let listed = club.get("schedule", None).await["events"].take();
    let listed = listed.as_array().unwrap().iter().find(|it| it["name"] == "Cup").unwrap();
    assert_eq!(json!([listed["league"], listed["round"]]), json!(["Winter Cup", 2]));

    let recruit = club.get("games/road/home", Some(&ann)).await["recruits"][0]["id"].take();
    club.post("games/road/home", Some(&ann), json!({"do": "hire", "recruit": recruit})).await.ok();
    let heat = club.enter("Cup", &ann).await;
    club.enter("Cup", &bo).await;
    assert_eq!(club.info(&heat).await["options"]["track"], "ice");
    let is_anyone_away = async || {
        club.characters(&ann).await.iter().any(|character| !character["in_match"].is_null())
    };
    assert!(!is_anyone_away().await);
    let practice = club.among(&[&ann], json!({"options": {"max_turns": 1}})).await;
    assert!(is_anyone_away().await);
    club.sprint(&practice, &ann, 1.0).await;
    club.start_events().await;
    assert!(is_anyone_away().await);
    tokio::join!(club.sprint(&heat, &ann, 1.0), club.sprint(&heat, &bo, 0.1));

    let table = async |league: &str| {
        club.column(&format!("games/road/league?league={league}"), None, "players", "name").await
    };
    assert_eq!(table("winter cup").await, ["Ann", "Bo"]);
    assert_eq!(table("Sprints").await, [""; 0]);
    assert_eq!(
        club.get("games/road/league", None).await["leagues"],
        json!(["Winter Cup", "Sprints"])
    );

    club.edit("config.toml", &event("Next", "league = 'WINTER cup'")).await;
    let heat = club.enter("Next", &ann).await;
    club.enter("Next", &bo).await;
    club.start_events().await;
    tokio::join!(club.sprint(&heat, &ann, 1.0), club.sprint(&heat, &bo, 0.1));
    let cup = club.get("games/road/league?league=Winter Cup", None).await;
    assert_eq!(json!([cup["leagues"], cup["players"][0]["points"]]), json!([["WINTER cup"], 20]));
    club.edit("config.toml", &config).await;
    let shown = Home::new(&club).succeeds("league --league=sprints", "").await;
    assert!(!shown.contains("Ann"), "{shown}");
}

async fn the_config_is_read_again_and_a_wrong_one_changes_nothing(database: Database) {
    let club = Club::open(database, &event("Cup", &in_hours(1))).await;
    let ann = club.member("Ann").await;
    let heat = club.enter("Cup", &ann).await;
    let before = club.get("schedule", Some(&ann)).await;
    let wrong = event("Other", "") + &event("Cup", "zone = 'Mars/Olympus'");
    club.edit("config.toml", &wrong).await;
    assert_eq!(club.get("schedule", Some(&ann)).await, before);
    eventually("the status", async || {
        club.command(&["status"]).await.unwrap().contains("zone: must be")
    })
    .await;

    club.edit("config.toml", &event("Cup", &format!("options.track = 'ice'\n{}", in_hours(2))))
        .await;
    eventually("the heat to follow", async || club.info(&heat).await["options"]["track"] == "ice")
        .await;
    let after = club.get("schedule", Some(&ann)).await["events"][0].take();
    assert!(after["starts_ms"].as_u64() > before["events"][0]["starts_ms"].as_u64());
    assert_eq!(json!([after["entrants"], after["match"]]), json!([1, heat]));
    assert_eq!(club.info(&heat).await["event"]["starts_ms"], after["starts_ms"]);

    let ended = "from = 2021-01-02T19:00:00\nuntil = 2021-01-09T19:00:00";
    club.edit("config.toml", &event("Cup", ended)).await;
    club.start_events().await;
    assert_eq!(club.outcome(&heat).await["reason"], "expired");
}

#[tokio::test]
async fn nobody_goes_in_the_place_of_an_entered_character_who_is_away() {
    let club = Club::open(Database::sqlite(), &event("Cup", "")).await;
    let (ann, mut hired) = (club.member("Ann").await, Vec::new());
    for _ in 0..2 {
        let recruit = club.get("games/road/home", Some(&ann)).await["recruits"][0]["id"].take();
        let deed = json!({"do": "hire", "recruit": recruit});
        club.post("games/road/home", Some(&ann), deed).await.ok();
        hired.push(recruit);
    }
    let heat = club.call("POST schedule/Cup/match", Some(&ann)).await.ok()["id"].take();
    let (heat, other) = (heat.as_str().unwrap(), club.create(&ann, json!({"seats": 1})).await);
    for id in [heat, &other] {
        let entry = json!({"entry": {"vehicles": [{"crew": [hired[0]]}]}});
        club.post(&format!("matches/{id}/seats"), Some(&ann), entry).await.ok();
    }
    club.start_events().await;
    assert_eq!(club.info(heat).await["status"], "running");
    let places = club.column("characters", Some(&ann), "characters", "in_match").await;
    assert!(places.contains(&json!(other)) && !places.contains(&json!(heat)), "{places:?}");
}

#[tokio::test]
async fn a_weekly_night_keeps_its_local_time_in_summer_and_in_winter() {
    let night = |name, day| event(name, &format!("zone = 'Europe/Berlin'\nfrom = {day}T19:00:00"));
    let club =
        Club::open(Database::sqlite(), &(night("A", "2021-01-02") + &night("B", "2021-07-03")))
            .await;
    let starts = club.column("schedule", None, "events", "starts_ms").await;
    assert_eq!(starts.len(), 2);
    for start in starts {
        let local = Timestamp::from_millisecond(start.as_i64().unwrap()).unwrap();
        let local = local.in_tz("Europe/Berlin").unwrap();
        assert_eq!(local.strftime("%A %H:%M").to_string(), "Saturday 19:00");
    }
}
