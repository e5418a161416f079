//! Players who leave, or are knocked out.

use serde_json::json;

use crate::harness::*;

on_both_databases!(a_bot_stands_in_and_a_match_that_all_have_left_is_abandoned);

async fn a_bot_stands_in_and_a_match_that_all_have_left_is_abandoned(database: Database) {
    let server = Server::on(database).await;
    // On the map a silent party would go home at once.
    let fighter = |name, dex| json!({"name": name, "hp": 999, "str": 1, "dex": dex});
    let fight = json!({"skirmish": {"party": [fighter("A", 9), fighter("B", 8)], "enemies": [fighter("C", 1)]}});
    for (game, options, least_turns) in
        [("road", json!({}), 5), ("raid", json!({}), 3), ("dungeon", fight, 10)]
    {
        let users: [User; 2] = server.guests().await;
        let id = server
            .create(
                &users[0],
                json!({"game": game, "seats": 2, "turn_ms": 100, "options": options}),
            )
            .await;
        for user in &users {
            server.join(&id, user).await.ok();
        }
        let mut watcher = Socket::open(&server, &id, None, None).await;
        let outcome = watcher.until("over").await["outcome"].clone();
        let replay = server.verified_replay(&id).await;
        assert!(replay.len() - 2 >= least_turns, "{game}");
        let mut orders = replay.iter().filter_map(|line| line["orders"].as_array()).flatten();
        assert!(orders.any(|each| each["by"] == "bot" && each["orders"].is_object()), "{game}");
        // Raid's bots may end it sooner.
        assert!(outcome["reason"] == "abandoned" || game == "raid", "{game}: {outcome}");
        assert!(server.characters(&users[0]).await.iter().all(|each| each["in_match"].is_null()));
    }
}

#[tokio::test]
async fn a_terminal_says_that_a_bot_stands_in_and_takes_over_at_a_key() {
    let server = Server::on(Database::sqlite()).await;
    let (ann, home) = (server.guest().await, Home::new(&server));
    let id = server.create(&ann, json!({"seats": 2, "turn_ms": 1500, "seed": "s"})).await;
    server.join(&id, &ann).await.ok();
    let mut ann = Socket::open(&server, &id, Some(&ann), Some(0)).await;
    let mut window = home.window(&format!("join {id}"));
    loop {
        let prompt = ann.until("prompt").await;
        if prompt["away"] == json!([1]) {
            break;
        }
        ann.send(json!({"type": "back"})).await;
    }
    window.shows("A bot is standing in").await;
    window.press("?");
    while ann.until("prompt").await["waiting"] != json!([0, 1]) {}
}

#[tokio::test]
async fn a_player_who_is_knocked_out_is_not_waited_for_and_still_watches() {
    let server = Server::on(Database::sqlite()).await;
    let hero = |class, x, hp| json!({"class": class, "at": [x, 0], "hp": hp});
    let level = json!({"name": "Drill", "width": 5, "height": 5, "rounds": 2, "boss": {"name": "B", "hp": 40, "at": [3, 3]},
        "heroes": [hero("rogue", 0, 1), hero("mage", 4, 3)],
        "attacks": [{"round": 1, "name": "Scorch", "kind": "area", "tiles": [[0, 0]], "damage": 1}]});
    let (_, [mut ann, mut bo]) =
        server.race(json!({"game": "raid", "options": {"level": level}})).await;
    ann.order(1, json!({})).await;
    bo.order(1, json!({})).await;
    assert_eq!(ann.until("prompt").await["waiting"], json!([1]));
    bo.until("prompt").await;
    bo.order(2, json!({})).await;
    ann.until("over").await;
    assert_eq!(ann.turns_seen(), [1, 2]);

    let mut nul = json!({"game": "raid", "seats": 1, "options": {"level": level}});
    nul["options"]["level"]["name"] = json!("a\0");
    server.post("matches", ann.user.as_ref(), nul).await.refused(400, "invalid_options");
}
