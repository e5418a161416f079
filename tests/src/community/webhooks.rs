use serde_json::json;

use super::{receiver::Receiver, *};

on_both_databases!(
    a_private_match_is_told_of_in_signed_messages_while_another_receiver_hangs,
    a_failed_delivery_is_listed_and_comes_again_after_a_crash,
);

async fn a_private_match_is_told_of_in_signed_messages_while_another_receiver_hangs(
    database: Database,
) {
    let (mut quick, mut hanging) = (Receiver::start().await, Receiver::start().await);
    let all = "events = ['match.started', 'match.turn', 'match.over']";
    let club = Club::open(database, &(hanging.config(all) + &quick.config(all))).await;
    let (ann, bo) = (club.member("Ann").await, club.guest().await);
    let (id, mut sockets) = club.duel([&ann, &bo], json!({"private": true})).await;
    let _unanswered = hanging.next().await;
    play_out(&mut sockets).await;

    let mut told = Vec::new();
    for _ in 0..4 {
        let body = quick.accept().await;
        let data = &body["data"];
        assert_eq!(json!([data["id"], data["external_ids"]]), json!([id, {ann.id(): "Ann"}]));
        body["timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
        let winner = &data["outcome"]["standings"][0]["seat"];
        told.push(format!("{} {} {} {winner}", body["type"], data["turn"], data["waiting"]));
    }
    told.sort();
    let expected = [
        r#""match.over" 2 [] 0"#,
        r#""match.started" 1 [0,1] null"#,
        r#""match.turn" 1 [0,1] null"#,
        r#""match.turn" 2 [0,1] null"#,
    ];
    assert_eq!(told, expected);
}

async fn a_failed_delivery_is_listed_and_comes_again_after_a_crash(database: Database) {
    let mut receiver = Receiver::start().await;
    let mut club = Club::open(database, &receiver.config("events = ['match.over']")).await;
    let [ann, bo] = club.guests().await;
    let (id, mut sockets) = club.duel([&ann, &bo], json!({})).await;
    play_out(&mut sockets).await;
    let first = receiver.next().await;
    let (first_id, body) = (first.id(), first.answer(500));
    assert_eq!(body["data"]["id"], id);
    let unanswered = receiver.next().await;
    let failed = club.get("host/webhooks", Some(&key())).await["deliveries"][0].take();
    assert_eq!(failed["error"], "it answered 500 Internal Server Error");
    let shown = [failed.to_string(), club.command(&["webhooks"]).await.unwrap(), club.log()];
    for text in shown {
        assert!(text.contains(body["data"]["code"].as_str().unwrap()), "{text}");
        assert!(!text.contains("private-path"), "an address may be a secret: {text}");
    }

    // The back-off has grown to hours.
    club.kill().await;
    club.database.execute("UPDATE deliveries SET due_ms = due_ms + 7200000").await;
    drop(unanswered);
    club.start_again().await;
    let again = receiver.next().await;
    assert_eq!((again.id(), again.answer(200)), (first_id, body));
    eventually("the list to empty", async || {
        club.get("host/webhooks", Some(&key())).await["count"] == 0
    })
    .await;
}

#[tokio::test]
async fn discord_is_told_of_public_matches_and_no_name_can_mention_anyone() {
    let mut receiver = Receiver::start().await;
    let club = Club::open(Database::sqlite(), &receiver.config("format = 'discord'")).await;
    let (ann, bo) = (club.member("` @everyone `").await, club.member("<@&123>").await);
    play_out(&mut club.duel([&ann, &bo], json!({"private": true})).await.1).await;
    let (id, mut sockets) = club.duel([&ann, &bo], json!({})).await;
    let started = receiver.accept().await;
    sockets[1].resign().await;
    club.sprint(&id, &ann, 1.0).await;
    let code = club.info(&id).await["code"].take();
    for (body, words) in [(started, "has started"), (receiver.accept().await, "was won by")] {
        assert_eq!(body["allowed_mentions"], json!({"parse": []}));
        let text = body["content"].as_str().unwrap();
        assert!(text.contains(words) && text.ends_with(code.as_str().unwrap()), "{text}");
        assert!(text.contains("`' ＠everyone '`") && !text.contains(['@', '<']), "{text}");
    }
}

#[tokio::test]
async fn a_wrong_webhook_stops_the_start_with_its_cause() {
    for (entry, cause) in [
        ("url = 'example.org'", "url: must start"),
        ("url = 'http://127.0.0.1:1'", "secret: must be given"),
        ("url = 'http://127.0.0.1:1'\nsecret = 'whsec_c2hvcnQ='", "16 bytes"),
        ("url = 'http://127.0.0.1:1'\nformat = 'discord'\nevents = ['over']", "match.over"),
    ] {
        let files = Files::with(&format!("[[webhooks]]\n{entry}"));
        let refusal = refusal_to_start(&[&files.flags()[0]]).await;
        assert!(refusal.contains(cause), "{refusal}");
    }
}
