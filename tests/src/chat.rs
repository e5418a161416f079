//! The lobby's chat, who is online, and muting.

use serde_json::json;

use crate::harness::*;

on_both_databases!(chat_is_kept_and_a_muted_player_is_heard_nowhere);

async fn chat_is_kept_and_a_muted_player_is_heard_nowhere(database: Database) {
    let mut server = Server::on(database).await;
    let (ann, bore, cy) =
        (server.register("Ann").await, server.register("Bore").await, server.register("Cy").await);
    for (user, text) in [(&bore, "first"), (&cy, "second")] {
        server.post("chat", Some(user), json!({"text": text})).await.ok();
    }
    server.post("chat", Some(&cy), json!({"text": "\u{1b}[2J"})).await.refused(400, "bad_message");
    server
        .post("account/mutes", Some(&ann), json!({"name": "ann"}))
        .await
        .refused(400, "bad_request");
    server
        .post("account/mutes", Some(&ann), json!({"name": "Nobody"}))
        .await
        .refused(404, "not_found");
    server.post("account/mutes", Some(&ann), json!({"name": "BORE"})).await.ok();
    server.crash_and_restart().await;
    assert_eq!(server.column("chat", None, "lines", "text").await, ["first", "second"]);
    assert_eq!(server.column("chat", Some(&ann), "lines", "text").await, ["second"]);

    let id = server.among(&[&ann, &bore], json!({})).await;
    let mut hearer = Socket::open(&server, &id, Some(&ann), None).await;
    for user in [&bore, &cy] {
        let mut socket = Socket::open(&server, &id, Some(user), None).await;
        socket.send(json!({"type": "chat", "text": "hello"})).await;
        socket.until("chat").await;
    }
    let (heard, log) = (hearer.until("chat").await, format!("matches/{id}/chat"));
    assert_eq!(heard["name"], "Cy");
    assert_eq!(server.column(&log, Some(&ann), "lines", "line").await, [heard["line"].clone()]);
    server
        .call(&format!("DELETE account/mutes/{}", bore.account["id"].as_str().unwrap()), Some(&ann))
        .await
        .ok();
    assert_eq!(server.column(&log, Some(&ann), "lines", "seat").await, [json!(1), json!(null)]);

    server.command(&["ban", "Bore"]).await.unwrap();
    for line in 0..200 {
        server.post("chat", Some(&cy), json!({"text": line.to_string()})).await.ok();
    }
    assert_eq!(server.column("chat?limit=2", None, "lines", "text").await, ["198", "199"]);
    assert_eq!(server.column(&log, None, "lines", "name").await, ["Cy"]);
    assert_eq!(server.database.execute("DELETE FROM chat").await, 200 + 2);
}

#[tokio::test]
async fn two_terminals_see_each_other_talk_and_mute() {
    let server = Server::on(Database::sqlite()).await;
    let (ann, bo) = (Home::new(&server), Home::new(&server));
    let (_, socket) = server.solo(&server.register("Cy").await, json!({})).await;
    let online = server.get("online", None).await;
    assert_eq!(
        json!([online["count"], online["players"][0]["name"], online["players"][0]["in_match"]]),
        json!([1, "Cy", true])
    );
    drop(socket);
    eventually("Cy to go", async || server.get("online", None).await["count"] == 0).await;

    let mut window = ann.window("--name Ann");
    window.shows("1 online").await;
    window.press("thello all\r").shows("Ann: hello all").await;
    assert!(bo.succeeds("chat hi Ann --name Bo", "").await.contains("Ann: hello all"));
    window.shows("Bo: hi Ann").await;
    assert!(bo.succeeds("online", "").await.contains("Ann"));
    window.press("t/mute bo\r");
    eventually("the mute", async || ann.succeeds("mute", "").await.contains("Bo")).await;
    assert!(!ann.succeeds("chat", "").await.contains("hi Ann"));
    assert!(ann.succeeds("unmute BO", "").await.contains("Nobody"));
}
