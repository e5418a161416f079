//! A studio's backend, with the host's key.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::*;

on_both_databases!(
    one_external_id_is_one_account_and_a_name_selects_none,
    a_match_with_named_seats_starts_at_once_and_its_end_is_listed_once,
    a_home_is_replaced_only_as_it_was_read,
);

async fn one_external_id_is_one_account_and_a_name_selects_none(database: Database) {
    let club = Club::open(database, "").await;
    let ann = club.register("Ann").await;
    let mint = async |id: &str, name: &str| {
        club.as_host("POST host/sessions", json!({"external_id": id, "name": name})).await
    };
    let all = join_all((0..8).map(|_| mint("user/1", "Ann"))).await;
    let all = Vec::from_iter(all.into_iter().map(Answer::user));
    assert!(all.iter().all(|each| each.account == all[0].account));
    assert_ne!(all[0].id(), ann.id());
    assert!(all[0].account["name"].as_str().unwrap().starts_with("Ann "));
    assert_eq!(mint("user/1", "Other").await.user().account, all[0].account);
    assert_ne!(mint("USER/1", "Other").await.user().id(), all[0].id());
    assert_eq!(club.get("account", Some(&all[7])).await, all[0].account);
    for (id, name) in [("", "Cy"), ("a\0", "Cy"), ("2", "C\u{1b}[2Jy"), ("2", &"y".repeat(99))] {
        mint(id, name).await.refused(400, if id == "2" { "invalid_name" } else { "bad_request" });
    }
    let name = all[0].account["name"].as_str().unwrap();
    club.log_in(name, "").await.refused(401, "unauthorized");
    club.as_host(&format!("POST host/accounts/{name}/ban"), json!({})).await.ok();
    mint("user/1", "Ann").await.refused(403, "forbidden");
}

async fn a_match_with_named_seats_starts_at_once_and_its_end_is_listed_once(database: Database) {
    let mut club = Club::open(database, "").await;
    let (ann, bo) = (club.member("Ann").await, club.guest().await);
    let request = |seats: Value| {
        json!({"game": "road", "seats": seats, "private": true, "rated": true,
            "options": {"max_turns": 2}, "turn_ms": 600_000})
    };
    let (first, second) = (json!({"external_id": "Ann"}), json!({"account": bo.id()}));
    let twice = club.as_host("POST host/matches", request(json!([first, first]))).await;
    assert!(twice.refused(400, "bad_request").starts_with("seats[1]"));
    let unknown = request(json!([first, {"external_id": "Cy"}]));
    club.as_host("POST host/matches", unknown).await.refused(404, "not_found");

    let mut cursor = club.get("host/endings", Some(&key())).await["next"].take();
    for _ in 0..2 {
        let made =
            club.as_host("POST host/matches", request(json!([first, second, {}]))).await.ok();
        assert_eq!(made["status"], "running");
        assert_eq!(made["external_ids"], json!({ann.id(): "Ann"}));
        let id = made["id"].as_str().unwrap();
        let occupants = club.column(&format!("matches/{id}"), None, "seats", "occupant").await;
        assert_eq!(occupants, ["player", "player", "bot"]);
        tokio::join!(club.sprint(id, &ann, 1.0), club.sprint(id, &bo, 0.2));
        club.crash_and_restart().await;
        let mut page = Value::Null;
        eventually("the ending", async || {
            let path = format!("host/endings?after={}", cursor.as_str().unwrap());
            page = club.get(&path, Some(&key())).await;
            page["matches"] != json!([])
        })
        .await;
        assert_eq!(page["matches"].as_array().unwrap().len(), 1);
        assert_eq!(page["matches"][0]["id"], id);
        assert_eq!(page["matches"][0]["outcome"], club.info(id).await["outcome"]);
        cursor = page["next"].take();
    }
    assert!(club.last_result(&ann).await["rating"].is_number());
    club.as_host("GET host/endings?after=x", Value::Null).await.refused(400, "bad_request");
}

async fn a_home_is_replaced_only_as_it_was_read(database: Database) {
    let club = Club::open(database, "").await;
    let (ann, path) = (club.member("Ann").await, "host/accounts/Ann/homes/road");
    let mut stored = club.get(path, Some(&key())).await;
    let broken = json!({"revision": stored["revision"], "home": {"money": "lots"}});
    club.post(path, Some(&key()), broken).await.refused(400, "bad_request");
    let mut mistyped = stored.clone();
    mistyped["home"]["mony"] = json!(5);
    assert!(
        club.post(path, Some(&key()), mistyped).await.refused(400, "bad_request").contains("mony")
    );
    assert!(stored["home"]["money"].is_number(), "{stored}");
    stored["home"]["money"] = json!(123_456);
    club.post(path, Some(&key()), stored.clone()).await.ok();
    assert_eq!(club.get("games/road/home", Some(&ann)).await["money"], 123_456);
    club.post(path, Some(&key()), stored).await.refused(409, "outdated");
    assert_eq!(club.audited().await, ["change-home"]);
}
