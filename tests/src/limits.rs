//! The limits on counts, rates and time.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_tungstenite::tungstenite::Error;

use crate::harness::*;

fn status(refused: Result<Socket, Error>) -> u16 {
    let Err(Error::Http(response)) = refused else { panic!("it was not refused in HTTP") };
    assert!(response.headers().contains_key("retry-after"));
    response.status().as_u16()
}

#[tokio::test]
async fn sockets_are_counted_by_account_and_by_address() {
    let server = Server::guarded(Database::sqlite(), &[]).await;
    let ann = server.guest().await;
    let id = server.create(&ann, json!({"seats": 2})).await;
    let mut sockets =
        join_all((0..100).map(|_| Socket::open(&server, &id, Some(&ann), None))).await;
    let mut extra = Socket::connect(&server, &id).await;
    extra.send(json!({"type": "hello", "token": ann.token})).await;
    assert_eq!(
        [&extra.read().await["code"], &extra.read().await["code"]],
        [&json!("rate_limited"), &json!(1013)]
    );
    drop(extra);
    eventually("it to close", async || server.metric("sockets").await == 100.0).await;

    for _ in 100..500 {
        sockets.push(Socket::open(&server, &id, None, None).await);
    }
    assert_eq!(status(Socket::attempt(&server.address, &id).await), 429);
    sockets.clear();
    eventually("them to close", async || server.metric("sockets").await == 0.0).await;
    Socket::open(&server, &id, Some(&ann), None).await;
}

on_both_databases!(unfinished_matches_are_counted_by_account_and_by_address);

async fn unfinished_matches_are_counted_by_account_and_by_address(database: Database) {
    let mut server = Server::on(database).await;
    let (users, request) = (server.guests::<6>().await, json!({"game": "raid", "seats": 1}));
    let create = async |user| {
        let mut ids = Vec::new();
        for _ in 0..100 {
            ids.push(server.create(user, request.clone()).await);
        }
        ids
    };
    let ids = join_all(users[..5].iter().map(create)).await;
    *server.words.last_mut().unwrap() = "on".into();
    server.crash_and_restart().await;
    for (user, whose) in [(&users[0], "you have made"), (&users[5], "this address")] {
        assert!(
            server
                .post("matches", Some(user), request.clone())
                .await
                .refused(429, "rate_limited")
                .contains(whose)
        );
    }
    server.call(&format!("DELETE matches/{}", ids[0][0]), Some(&users[0])).await.ok();
    server.create(&users[0], request).await;
}

#[tokio::test]
async fn guesses_count_by_the_address_that_a_named_proxy_gives_and_by_no_other() {
    for (proxy, is_believed) in [("127.0.0.0/8", true), ("192.0.2.1", false)] {
        let server = Server::guarded(Database::sqlite(), &["--trusted-proxies", proxy]).await;
        server.register("Ann").await;
        let attempt = |password, from| {
            let request = server.request("POST sessions", None).header("x-forwarded-for", from);
            Answer::to(request.json(&json!({"name": "Ann", "password": password})))
        };
        let guesses = join_all((0..30).map(|_| attempt("a guess", "198.51.100.1"))).await;
        let refused: Vec<_> = guesses.iter().filter(|answer| answer.status == 429).collect();
        assert!((8..=10).contains(&refused.len()) && refused[0].body["retry_after_ms"].is_u64());
        let owner = join_all((0..5).map(|_| attempt(Server::PASSWORD, "198.51.100.2"))).await;
        assert_eq!(owner.iter().all(|answer| answer.status == 201), is_believed);
    }
}

#[tokio::test]
async fn a_new_socket_gets_no_new_allowance() {
    let server = Server::guarded(Database::sqlite(), &[]).await;
    let (_, [mut ann]) = server.race(json!({})).await;
    for (message, each_socket) in [
        (json!({"type": "chat", "text": "hi"}), 8),
        (json!({"type": "ask", "turn": 1, "question": 0}), 40),
    ] {
        let mut refusals = 0;
        for _ in 0..5 {
            ann = ann.again(&server, 0).await;
            for _ in 0..each_socket {
                ann.send(message.clone()).await;
                refusals += u32::from(ann.until("chat|error").await["code"] == "rate_limited");
            }
        }
        assert!(refusals > 0, "{message}");
    }
}

#[tokio::test]
async fn json_that_is_nested_too_deeply_is_refused() {
    let server = Server::on(Database::sqlite()).await;
    let (ann, deep) =
        (server.guest().await, format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)));
    for (route, body) in [
        (
            "matches",
            format!(
                r#"{{"game": "road", "seats": 1, "options": {{"track": {{"points": {deep}}}}}}}"#
            ),
        ),
        (
            "matches",
            format!(
                r#"{{"game": "raid", "seats": 1, "options": {{"level": {{"attacks": [{{"tiles": {deep}}}]}}}}}}"#
            ),
        ),
        ("games/road/home", format!(r#"{{"car": {deep}, "do": "sell"}}"#)),
    ] {
        assert_eq!(
            Answer::to(server.request(&format!("POST {route}"), Some(&ann)).body(body))
                .await
                .status,
            400
        );
    }
}

#[tokio::test]
async fn the_server_raises_its_file_limit_and_plays_on_when_that_is_reached() {
    let (database, path) = (Database::sqlite(), program("turnpike-server"));
    let (script, url) =
        (r#"ulimit -Sn 70; ulimit -Hn 128; exec "$0" --database-url "$1""#, database.url());
    let server =
        Server::run(database, &["/bin/sh", "-c", script, path.to_str().unwrap(), &url]).await;
    let (id, [mut ann]) = server.race(json!({})).await;
    let mut crowd = Vec::new();
    let refused = loop {
        match Socket::attempt(&server.address, &id).await {
            Ok(socket) => crowd.push(socket),
            refused => break refused,
        }
    };
    assert_eq!(status(refused), 503);
    assert!((50..64).contains(&crowd.len()), "{}", crowd.len());
    let idlers = join_all((0..100).map(|_| TcpStream::connect(&server.address))).await;
    ann.order(1, drive(0, 0.0, 1.0)).await;
    ann.until("resolved").await;
    drop((crowd, idlers));
    eventually("room", async || Socket::attempt(&server.address, &id).await.is_ok()).await;
}

/// All in one test, as each is a long wait.
#[tokio::test]
async fn the_slow_and_the_silent_are_let_go_and_the_merely_quiet_are_not() {
    let (database, program) = (Database::sqlite(), program("turnpike-server"));
    let shortened = ["/usr/bin/env", "TURNPIKE_TIMEOUT_DIVISOR=3", program.to_str().unwrap()];
    let url = database.url();
    let flags = ["--database-url", &url, "--rate-limits", "off"];
    let server = Server::run(database, &[&shortened[..], &flags].concat()).await;
    let (id, _) = server.race::<1>(json!({})).await;
    let unfinished = async |request: &str| {
        let (mut stream, mut answer) =
            (TcpStream::connect(&server.address).await.unwrap(), String::new());
        stream.write_all(request.as_bytes()).await.unwrap();
        in_time("the server to hang up", stream.read_to_string(&mut answer)).await.unwrap();
        answer
    };
    let never_reads = async {
        let mut stream = TcpStream::connect(&server.address).await.unwrap();
        let asking = async {
            while stream.write_all(b"GET /web/base.css HTTP/1.1\r\n\r\n").await.is_ok() {}
        };
        in_time("the server to stop writing", asking).await;
    };
    let no_hello = async { Socket::connect(&server, &id).await.until("error").await };
    let watch_through = async |trouble| {
        let relay = Relay::to(&server.address).await;
        let home = Home { server: relay.address.clone(), ..Home::new(&server) };
        let mut window = home.window(&format!("watch {id}"));
        window.shows("turn 1").await;
        relay.make(trouble);
        (relay, home, window)
    };
    let (_proxy, _home, mut quiet) =
        watch_through(Trouble::IdleLimit(Duration::from_secs(12))).await;
    let mut chatter = Socket::open(&server, &id, Some(&server.guest().await), None).await;
    let (_black_hole, _home, mut swallowed) = watch_through(Trouble::Stalled).await;
    let both_ends_notice = async {
        swallowed.shows("the server fell silent").await;
        eventually("the server to notice", async || server.metric("sockets").await == 2.0).await;
    };
    let waits = async {
        tokio::join!(
            unfinished("GET / HTTP/1.1\r\n"),
            unfinished("POST /api/v1/guests HTTP/1.1\r\ncontent-length: 9\r\n\r\n{"),
            no_hello,
            both_ends_notice,
            never_reads
        )
    };
    let (_, body, hello, (), ()) = tokio::select! {
        answers = waits => answers,
        closed = chatter.until("close") => panic!("{closed}"),
    };
    assert!(body.starts_with("HTTP/1.1 408") && body.contains("too_slow"), "{body}");
    assert!(hello["message"].as_str().unwrap().contains("3 seconds"));
    chatter.send(json!({"type": "chat", "text": "still there"})).await;
    quiet.shows("still there").await;
    assert!(!quiet.has_shown("Connection lost"));
}
