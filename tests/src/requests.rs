//! What holds for every route: errors, limits and repeats.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    a_request_repeated_with_its_key_takes_effect_once,
    a_wrong_match_is_refused_and_nothing_is_made
);

async fn a_request_repeated_with_its_key_takes_effect_once(database: Database) {
    const KEY: &str = "6f1c2d9e-84b7-4a35-9c60-e2d57b1a8f43";
    let server = Server::on(database).await;
    let keyed = |path: &str, user: Option<&User>, body: &Value| {
        Answer::to(
            server.request(&format!("POST {path}"), user).header("Idempotency-Key", KEY).json(body),
        )
    };
    let named = json!({"name": "Ann"});
    let (ann, again) =
        (keyed("guests", None, &named).await.user(), keyed("guests", None, &named).await.user());
    assert_eq!(ann.account, again.account);

    let posing = server.request("POST guests", None).header("Idempotency-Key", KEY).json(&named);
    Answer::to(posing.header("Authorization", "address 127.0.0.1"))
        .await
        .refused(409, "name_taken");

    let race = json!({"game": "road", "seats": 3});
    let made = join_all((0..8).map(|_| keyed("matches", Some(&ann), &race))).await;
    assert!(
        made.iter().all(|each| each.status == 201 && each.body["id"] == made[0].body["id"]),
        "{made:?}"
    );
    keyed("matches", Some(&ann), &json!({"game": "road", "seats": 2}))
        .await
        .refused(422, "key_reused");
    let bo = server.guest().await;
    assert_ne!(keyed("matches", Some(&bo), &race).await.ok()["id"], made[0].body["id"]);
    assert_eq!(server.call("GET matches", None).await.ok()["matches"].as_array().unwrap().len(), 2);

    let path = format!("matches/{}", made[0].body["id"].as_str().unwrap());
    keyed(&format!("{path}/seats"), Some(&bo), &json!({})).await.ok();
    server.call(&format!("DELETE {path}/seats/0"), Some(&bo)).await.ok();
    keyed(&format!("{path}/seats"), Some(&bo), &json!({})).await.refused(422, "key_reused");
    for _ in 0..2 {
        assert_eq!(
            keyed(&format!("{path}/start"), Some(&ann), &json!({})).await.ok()["status"],
            "running"
        );
    }

    let credentials = json!({"name": "Cy", "password": "long enough"});
    let cy = keyed("accounts", None, &credentials).await.user();
    assert_eq!(keyed("accounts", None, &credentials).await.user().account, cy.account);
    let guessed = json!({"name": "Cy", "password": "not the same"});
    keyed("accounts", None, &guessed).await.refused(401, "unauthorized");
}

async fn a_wrong_match_is_refused_and_nothing_is_made(database: Database) {
    let server = Server::on(database).await;
    let user = server.guest().await;
    for (fields, code, expected) in [
        (json!({"game": "chess"}), "unknown_game", "only road"),
        (json!({"seats": 0}), "bad_request", "seats: must be from 1 to 256"),
        (json!({"seats": 1_000_000_000}), "bad_request", "seats: must be from 1 to 256"),
        (json!({"seats": "two"}), "bad_request", "seats: invalid type"),
        (json!({"seats": 41}), "invalid_options", "room for 40 vehicles"),
        (json!({"bots": 3}), "bad_request", "bots: must be from 0 to 2"),
        (json!({"turn_ms": 99}), "bad_request", "turn_ms: must be from 100"),
        (
            json!({"turn_ms": 500, "min_turn_ms": 501}),
            "bad_request",
            "min_turn_ms: must be from 0 to 500",
        ),
        (json!({"seed": "x".repeat(1025)}), "bad_request", "seed: must be at most"),
        (json!({"colour": "red"}), "bad_request", "unknown field `colour`"),
        (json!({"options": {"lapz": 1}}), "invalid_options", "unknown field `lapz`"),
        (json!({"options": {"laps": 0}}), "invalid_options", "laps: must be from 1"),
        (json!({"options": {"mode": "tag"}}), "invalid_options", "mode: unknown variant `tag`"),
        (json!({"options": {"track": "a\0"}}), "invalid_options", "track: there is no"),
    ] {
        let mut body = json!({"game": "road", "seats": 2});
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let message = server.post("matches", Some(&user), body).await.refused(400, code);
        assert!(message.contains(expected), "{fields}: {message}");
    }
    assert_eq!(server.call("GET matches", None).await.ok()["matches"], json!([]));
}

#[tokio::test]
async fn every_failure_has_a_code_and_a_message() {
    let server = Server::on(Database::sqlite()).await;
    let user = server.guest().await;
    let id = server.create(&user, json!({"seats": 2})).await;
    for (route, status, code) in [
        ("GET /nowhere", 404, "not_found"),
        ("PUT matches", 405, "method_not_allowed"),
        ("GET matches/ZZZZZZ", 404, "not_found"),
        ("GET matches/%00%FF", 404, "not_found"),
        ("GET matches/00000000-0000-0000-0000-000000000000/ws", 404, "not_found"),
        ("GET matches?status=asleep", 400, "bad_request"),
        ("GET matches?limit=0", 400, "bad_request"),
        ("GET matches?game=%00", 400, "unknown_game"),
        (&format!("GET matches/{id}/ws"), 400, "bad_request"),
        (&format!("GET matches/{id}/replay"), 409, "not_started"),
        (&format!("DELETE matches/{id}/seats/first"), 400, "bad_request"),
    ] {
        assert_ne!(server.call(route, Some(&user)).await.refused(status, code), "", "{route}");
    }
    let stranger = User { token: id.clone(), ..user.clone() };
    for route in
        ["POST matches", "GET characters", "GET matches?mine=true", &format!("DELETE matches/{id}")]
    {
        server.call(route, None).await.refused(401, "unauthorized");
        server.call(route, Some(&stranger)).await.refused(401, "unauthorized");
    }
    let with_body = |body: Vec<u8>| Answer::to(server.request("POST guests", None).body(body));
    with_body(b"{".into()).await.refused(400, "bad_request");
    with_body(b"\xff".into()).await.refused(400, "bad_request");
    with_body(vec![b' '; 256 * 1024 + 1]).await.refused(413, "too_large");
}

#[tokio::test]
async fn rates_are_limited_unless_the_host_says_not() {
    for (switch, is_limited) in [("on", true), ("off", false)] {
        let database = Database::sqlite();
        let url = database.url();
        let server =
            Server::with(database, &["--database-url", &url, "--rate-limits", switch]).await;
        let (_, [mut ann]) = server.race(json!({})).await;
        for line in 0..100 {
            ann.send(json!({"type": "chat", "text": "hi", "id": line})).await;
            ann.until("chat|error").await;
        }
        assert!(ann.seen("chat").len() >= 10);
        assert_eq!(
            ann.seen("error").iter().any(|error| error["code"] == "rate_limited"),
            is_limited
        );

        let nobody = json!({"name": "Nobody", "password": ""});
        let mut refusals = 0;
        for _ in 0..300 {
            let response =
                server.request("POST sessions", None).json(&nobody).send().await.unwrap();
            refusals += u32::from(
                response.status() == 429 && response.headers().contains_key("retry-after"),
            );
        }
        assert_eq!(refusals > 0, is_limited);
    }
}

#[tokio::test]
async fn invitations_use_the_public_url_or_else_the_address_asked() {
    let database = Database::sqlite();
    let flags = ["--database-url", &database.url(), "--public-url", "https://games.example/road/"];
    let public = Server::with(database, &flags).await;
    let plain = Server::on(Database::sqlite()).await;
    for (server, origin) in
        [(&public, "https://games.example/road"), (&plain, &format!("http://{}", plain.address))]
    {
        let info =
            server.info(&server.create(&server.guest().await, json!({"seats": 2})).await).await;
        let code = info["code"].as_str().unwrap();
        assert_eq!(info["link"], format!("{origin}/m/{code}"));
        let proxied = server.request(&format!("GET matches/{code}"), None);
        let info = Answer::to(proxied.header("x-forwarded-proto", "https")).await.ok();
        assert_eq!(info["link"], format!("{}/m/{code}", origin.replace("http:", "https:")));
    }
}

#[tokio::test]
async fn the_page_has_a_strict_policy_and_is_sent_again_only_if_it_changed() {
    let server = Server::on(Database::sqlite()).await;
    for route in ["GET /", "GET /m/K7M2QX", "GET /web/icon.svg", "GET /web/not-found.html"] {
        let first = server.request(route, None).send().await.unwrap();
        assert_eq!(first.status(), 200, "{route}");
        let policy = first.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self';"), "{policy}");
        assert!(!policy.contains("unsafe"), "{policy}");
        for (tag, status) in [(first.headers()["etag"].to_str().unwrap(), 304), ("\"old\"", 200)] {
            let again = server.request(route, None).header("if-none-match", tag);
            assert_eq!(Answer::to(again).await.status, status, "{route}");
        }
    }
    for (accepted, is_gzipped) in [("br, gzip", true), ("GZIP;q=0.5", true), ("gzip;q=0", false)] {
        let module =
            server.request("GET /web/turnpike.js", None).header("accept-encoding", accepted);
        let module = module.send().await.unwrap();
        assert_eq!(module.headers().contains_key("content-encoding"), is_gzipped, "{accepted}");
    }
    let page = server.request("GET /", None).send().await.unwrap().text().await.unwrap();
    let versioned = page.split('"').find(|part| part.ends_with("/main.js")).unwrap();
    for (path, caching) in [
        (versioned, "max-age=31536000, immutable"),
        ("web-0ld/main.js", "no-cache"),
        ("web/main.js", "no-cache"),
    ] {
        let module = server.request(&format!("GET /{path}"), None).send().await.unwrap();
        assert_eq!(module.headers()["cache-control"], caching, "{path}");
    }
    for route in ["GET /web/missing.js", "GET /web/games/road", "GET /web/..%2Fweb%2Fmain.js"] {
        assert_eq!(server.call(route, None).await.status, 404, "{route}");
    }
}
