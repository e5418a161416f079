//! The development mode, and who is kept out of it.

use serde_json::json;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::{all_reach, stay, verify};
use crate::harness::*;

/// Its `address` has the secret in it. The database in its environment is one that it must not open.
async fn development_server(untouched: &str) -> Server {
    let (url, naval) = (format!("DATABASE_URL=sqlite://{untouched}"), program("naval"));
    let words = [
        "/usr/bin/env",
        &url,
        "TURNPIKE_ALLOW_ORIGIN=*",
        "TURNPIKE_RATE_LIMITS=wrong",
        naval.to_str().unwrap(),
        "dev",
        "--listen",
        &fresh_address(),
    ];
    Server::run(Database::sqlite(), &words).await
}

#[tokio::test]
async fn a_match_is_shown_whole_and_played_on_from_an_earlier_turn() {
    let folder = tempfile::tempdir().unwrap();
    let untouched = folder.path().join("real.db");
    let mut server = development_server(untouched.to_str().unwrap()).await;
    let (id, mut players) = server.race::<2>(json!({"game": "naval"})).await;
    for turn in 1..=3 {
        let mover = &mut players[(turn as usize - 1) % 2];
        mover.order(turn, stay(mover)).await;
        all_reach(&mut players, turn + 1).await;
    }
    let turns =
        server.call(&format!("GET dev/matches/{id}/turns?from=2"), None).await.ok()["turns"].take();
    let [state, sent] = [&turns[1]["state"], &turns[1]["sent"]];
    for (seat, player) in players.iter().enumerate() {
        assert_eq!(sent[seat]["view"], player.last("prompt")["view"]);
        assert_eq!(state["boats"][seat]["at"], stay(player)["to"]);
    }

    let fork = async |turn| {
        server.post(&format!("dev/matches/{id}/forks"), None, json!({"turn": turn})).await
    };
    assert!(fork(4).await.refused(400, "bad_request").contains("only 3"));
    let copy = fork(1).await.ok()["id"].as_str().unwrap().to_owned();
    let mut bo = Socket::open(&server, &copy, players[1].user.as_ref(), Some(0)).await;
    assert_eq!(bo.until("prompt").await["view"], players[1].seen("prompt")[1]["view"]);
    bo.resign().await;
    bo.until("over").await;
    let (replay, checker) =
        (server.replay(&copy).await, Server::of("naval", Database::sqlite(), &[]).await);
    assert!(verify(&checker, &replay).await.unwrap().contains("its 2 turns"));
    assert_eq!(server.info(&id).await["turn"], 4);
    assert!(server.terminate().await.success() && !untouched.exists());
}

#[tokio::test]
async fn only_its_link_opens_it_and_an_ordinary_server_has_none_of_it() {
    let mut server = development_server("/nowhere/real.db").await;
    let (id, _) = server.race::<2>(json!({"game": "naval"})).await;
    let (host, secret) =
        server.address.split_once('/').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let routes = [
        "GET /dev",
        "GET /web/dev-web/main.js",
        &format!("GET dev/matches/{id}/turns"),
        "GET games",
        "GET /metrics",
    ];
    for route in routes {
        let with = async |name, value: &str| {
            Answer::to(server.request(route, None).header(name, value)).await
        };
        with("origin", &format!("http://{host}")).await.ok();
        for (name, value) in [
            ("host", "rebound.example"),
            ("host", "localhost:1"),
            ("origin", "https://other.example"),
            ("origin", "http://localhost:1"),
            ("origin", "null"),
            ("forwarded", "for=192.0.2.1"),
            ("x-forwarded-for", "127.0.0.1"),
            ("x-forwarded-host", &host),
            ("x-real-ip", "192.0.2.1"),
            ("via", "1.1 proxy"),
            ("cf-connecting-ip", "192.0.2.1"),
        ] {
            with(name, value).await.refused(403, "forbidden");
        }
    }
    let lobby = server
        .request("GET /", None)
        .build()
        .unwrap()
        .url()
        .as_str()
        .trim_end_matches('/')
        .to_owned();
    assert!(server.http.get(lobby).send().await.unwrap().url().path().ends_with('/'));
    let mut upgrade =
        format!("ws://{}/api/v1/matches/{id}/ws", server.address).into_client_request().unwrap();
    upgrade.headers_mut().insert("origin", "https://other.example".parse().unwrap());
    assert!(tokio_tungstenite::connect_async(upgrade).await.is_err());
    for wrong in [host.clone(), format!("{host}/{}", &secret[1..]), format!("{host}/{secret}0")] {
        server.address = wrong;
        for route in routes.into_iter().chain(["GET /"]) {
            assert!(!server.call(route, None).await.refused(403, "forbidden").contains(&secret));
        }
    }
    server.terminate().await;

    let ordinary = Server::of("naval", Database::sqlite(), &[]).await;
    let (id, _) = ordinary.race::<2>(json!({"game": "naval"})).await;
    for route in [
        routes[0],
        routes[1],
        &format!("GET dev/matches/{id}/turns"),
        &format!("POST dev/matches/{id}/forks"),
    ] {
        ordinary.call(route, None).await.refused(404, "not_found");
    }
    for (words, cause) in [
        (&["dev", "--listen", "0.0.0.0:0"][..], "loopback"),
        (&["dev", "--database-url", "sqlite://real.db"], "a database of its own"),
        (&["--allow-origin", "*", "dev"], "a database of its own"),
    ] {
        assert!(ordinary.command(words).await.unwrap_err().contains(cause), "{words:?}");
    }
}
