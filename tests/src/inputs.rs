//! Links, files and messages as people and engines really send them.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use crate::harness::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[tokio::test]
async fn an_invitation_opens_with_what_a_sentence_adds_and_any_other_path_gives_a_page() {
    let server = Server::on(Database::sqlite()).await;
    let id = server
        .create(
            &server.guest().await,
            json!({"seats": 1, "bots": 1, "min_turn_ms": 0, "options": {"max_turns": 1}}),
        )
        .await;
    let info = server.info(&id).await;
    for tail in [".", "/", ").", "!"] {
        let link = format!("{}{tail}", info["link"].as_str().unwrap());
        Home::new(&server).succeeds(&format!("watch {link} --json"), "").await;
        let page = server
            .call(&format!("GET /m/{}{tail}", info["code"].as_str().unwrap()), None)
            .await
            .ok();
        assert!(page.as_str().unwrap().contains("main.js"));
    }
    assert_eq!(server.info(&format!("{}.", info["code"].as_str().unwrap())).await["id"], id);
    let lost =
        Answer::to(server.request("GET /no/such/page", None).header("Accept", "text/html,*/*"))
            .await;
    assert!(
        lost.status == 404 && lost.body.as_str().unwrap().contains(r#"<base href="./../../""#),
        "{lost:?}"
    );
}

#[tokio::test]
async fn files_that_powershell_saved_are_read_and_none_is_overwritten() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let file = |name| home.folder.path().join(name);
    std::fs::write(file("track.toml"), utf16("name = 'Café'\r\n[field]\r\nsize = 90.0\r\n"))
        .unwrap();
    let made = home.json("new road --mode arena --track track.toml --seats 2 --bots 2 --max-turns 1 --min-turn 0s").await;
    let id = made["id"].as_str().unwrap();
    assert_eq!(made["options"]["track"]["name"], "Café");
    server.outcome(id).await;

    let save = format!("replay {id} --save race.jsonl");
    home.succeeds(&save, "").await;
    assert!(home.fails(&save, "").await.contains("exists already"));
    let saved = std::fs::read_to_string(file("race.jsonl")).unwrap();
    std::fs::write(file("race.jsonl"), utf16(&saved.replace('\n', "\r\n"))).unwrap();
    assert_eq!(home.succeeds("replay race.jsonl --json", "").await, saved);
    server.command(&["verify", file("race.jsonl").to_str().unwrap()]).await.unwrap();

    for (every, fault) in
        [("1month", "every: months"), ("1M", "every: M could be"), ("1 Year", "every: months")]
    {
        std::fs::write(
            file("config.toml"),
            utf16(&format!("[[events]]\nname = 'A'\ngame = 'road'\nevery = '{every}'")),
        )
        .unwrap();
        assert!(
            server
                .command(&["--config", file("config.toml").to_str().unwrap()])
                .await
                .unwrap_err()
                .contains(fault)
        );
    }
}

#[tokio::test]
async fn whole_floats_are_whole_numbers_and_a_ping_is_no_refusal() {
    let server = Server::on(Database::sqlite()).await;
    let ann = server.guest().await;
    let id =
        server.create(&ann, json!({"seats": 1.0, "turn_ms": 6e5, "options": {"laps": 2.0}})).await;
    server.join(&id, &ann).await.ok();
    let mut socket = Socket::open(&server, &id, Some(&ann), None).await;
    socket.send(json!({"type": "orders", "turn": 1.0, "orders": {"vehicles": [{"id": 0.0, "steer": 0.0, "throttle": 1.0}]}})).await;
    socket.until("accepted").await;
    socket.send(json!({"type": "ping", "id": 7})).await;
    assert_eq!(socket.until("pong").await, json!({"type": "pong", "id": 7}));

    for wrong in [json!({"laps": 2.5}), json!({"track": "x".repeat(200_000)})] {
        let request = json!({"game": "road", "seats": 1, "options": wrong});
        assert!(
            server.post("matches", Some(&ann), request).await.refused(400, "invalid_options").len()
                < 700
        );
    }
}

#[tokio::test]
async fn a_ping_does_not_wait_for_a_slow_hint_and_other_messages_do() {
    let server = Server::on(Database::sqlite()).await;
    let settings = json!({"game": "raid", "options": {"level": "stalker"}});
    let (_, mut socket) = server.solo(&server.guest().await, settings).await;
    socket.send(json!({"type": "ask", "turn": 1, "question": "hint"})).await;
    socket.send(json!({"type": "resign"})).await;
    socket.send(json!({"type": "ping"})).await;
    for kind in ["pong", "answer", "accepted"] {
        assert_eq!(socket.until("pong|answer|accepted").await["type"], kind);
    }
}

#[tokio::test]
async fn an_accounts_news_comes_on_a_socket_until_its_token_is_revoked() {
    let server = Server::on(Database::sqlite()).await;
    let ann = server.register("Ann").await;
    let (mut socket, _) =
        tokio_tungstenite::connect_async(format!("ws://{}/api/v1/account/ws", server.address))
            .await
            .unwrap();
    socket.send(json!({"type": "hello", "token": ann.token}).to_string().into()).await.unwrap();
    let mut next = async || loop {
        let frame = in_time("news", socket.next()).await.unwrap().unwrap();
        if !frame.is_ping() {
            break serde_json::from_slice(&frame.into_data()).unwrap_or(Value::Null);
        }
    };
    assert_eq!(next().await["news"], json!([]));
    let id = server.among(&[&ann], json!({})).await;
    let news = next().await["news"].take();
    assert_eq!(
        json!([news[0]["type"], news[1]["type"], news[1]["match"]]),
        json!(["started", "turn", id])
    );
    server.call("DELETE sessions", Some(&ann)).await.ok();
    assert_eq!(next().await, Value::Null, "it closes");
}

/// A proxy that fails its first two requests, and whose server's clock is 20 minutes ahead.
async fn restarting_proxy(server: &Server) -> String {
    let (listener, target) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), server.address.clone());
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        for nth in 0.. {
            let (mut near, mut request) =
                (listener.accept().await.unwrap().0, Vec::with_capacity(4096));
            near.read_buf(&mut request).await.unwrap();
            let mut answer =
                format!("HTTP/1.1 {} Away\r\nconnection: close\r\n\r\n<html>", 502 + nth);
            if nth >= 2 {
                let mut far = TcpStream::connect(&target).await.unwrap();
                let request = String::from_utf8(request).unwrap().replacen(
                    "\r\n",
                    "\r\nconnection: close\r\n",
                    1,
                );
                far.write_all(request.as_bytes()).await.unwrap();
                answer.clear();
                far.read_to_string(&mut answer).await.unwrap();
                let later = httpdate::fmt_http_date(
                    std::time::SystemTime::now() + std::time::Duration::from_mins(20),
                );
                answer = answer.replacen("date: ", &format!("date: {later}\r\nx-date: "), 1);
            }
            near.write_all(answer.as_bytes()).await.unwrap();
        }
    });
    address
}

#[tokio::test]
async fn the_terminal_rides_out_a_proxys_errors_and_counts_down_by_the_servers_clock() {
    let start = std::time::SystemTime::now() + std::time::Duration::from_mins(20 + 15);
    let from = humantime::format_rfc3339_seconds(start);
    let config = format!("[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '1week'\nfrom = {from}");
    let server = Server::configured(Database::sqlite(), &config).await;
    let home = Home { server: restarting_proxy(&server).await, ..Home::new(&server) };
    let listed = home.succeeds("events", "").await;
    assert!([" 13m", " 14m", " 15m"].iter().any(|left| listed.contains(left)), "{listed}");
}
