//! What is done on one server of a cluster holds on the others.

use serde_json::{Value, json};

use super::{discord::Discord, receiver::Receiver, *};

async fn fleet_of_two(files: &Files, signups: &str) -> Fleet {
    let (mut fleet, [config, content, key]) = (Fleet::of(0).await, files.flags());
    for _ in 0..2 {
        fleet.add(&[&config, &content, &key, "--signups", signups]).await;
    }
    fleet
}

#[tokio::test]
async fn moderation_on_one_server_reaches_the_sockets_of_another() {
    let files = Files::with("");
    let fleet = fleet_of_two(&files, "open").await;
    let (id, [mut hers, mut his, _third]) = fleet.race(0, [1, 1, 0], json!({})).await;
    let (console, troll) = (&fleet.servers[0], his.user.clone().unwrap());
    eventually("the console to see them", async || {
        console.get("host/matches", Some(&key())).await["matches"][0]["connected"]
            == json!([0, 1, 2])
    })
    .await;
    assert_eq!(console.column("host/status", Some(&key()), "servers", "name").await, ["0", "1"]);

    his.send(json!({"type": "chat", "text": "rude"})).await;
    let line = hers.until("chat").await["line"].take();
    console
        .as_host(&format!("DELETE host/chat/{}", line.as_str().unwrap()), Value::Null)
        .await
        .ok();
    assert_eq!(hers.until("chat_deleted").await["line"], line);
    console.as_host("POST host/announcement", json!({"text": "Be kind"})).await.ok();
    assert_eq!(hers.until("announcement").await["announcement"]["text"], "Be kind");
    console.as_host(&format!("POST host/accounts/{}/silence", troll.id()), json!({})).await.ok();
    his.send(json!({"type": "chat", "text": "rude"})).await;
    assert_eq!(his.until("error").await["code"], "forbidden");
    fleet.servers[1]
        .as_host(&format!("DELETE host/matches/{id}/players/{}", troll.id()), Value::Null)
        .await
        .ok();
    assert_eq!(hers.until("resigned").await["seat"], 1);
    console.as_host(&format!("POST host/accounts/{}/ban", troll.id()), json!({})).await.ok();
    his.is_shut_out().await;
}

#[tokio::test]
async fn a_league_night_on_the_track_of_the_host_spans_servers_that_read_the_config_again() {
    let files = Files::with("events = []");
    let fleet = fleet_of_two(&files, "open").await;
    let [one, other] = [&fleet.servers[0], &fleet.servers[1]];
    files.write("road/harbour.toml", content::OVAL);
    files.write(
        "config.toml",
        "[[events]]\nname = 'Night'\ngame = 'road'\nevery = '365days'\nseats = 2\nleague = 'Cup'
         options = {track = 'harbour', max_turns = 2}",
    );
    for server in [one, other] {
        eventually("the new config", async || {
            server.column("schedule", None, "events", "name").await == ["Night"]
        })
        .await;
    }
    let (ann, bo) = (one.member("Ann").await, other.member("Bo").await);
    let heat = one.enter("Night", &ann).await;
    assert_eq!(other.enter("Night", &bo).await, heat);
    other.start_events().await;
    tokio::join!(one.sprint(&heat, &ann, 1.0), other.sprint(&heat, &bo, 0.1));
    assert_eq!(other.info(&heat).await["options"]["track"]["hosted"]["name"], "harbour");
    let table = async |query: &str| {
        other.column(&format!("games/road/league?league=Cup{query}"), None, "players", "name").await
    };
    assert_eq!(table("").await, ["Ann", "Bo"]);
    one.as_host("POST host/accounts/Ann/bot", Value::Null).await.ok();
    assert_eq!([table("").await, table("&bots=true").await], [["Bo"], ["Ann"]]);
    assert_eq!(one.column("host/endings", Some(&key()), "matches", "id").await, [json!(heat)]);
}

#[tokio::test]
async fn an_outside_login_may_meet_a_different_server_at_each_step() {
    let discord = Discord::start().await;
    let files = Files::with(&discord.config());
    let fleet = fleet_of_two(&files, "invite").await;
    let [one, other] = [&fleet.servers[0], &fleet.servers[1]];
    let mut proof = discord.proof([one, other], "1", "Ann").await;
    proof["invitation"] = json!(other.invitation(json!({})).await);
    let ann = one.post("logins/finish", None, proof).await.user();
    other.get("matches", Some(&ann)).await;
    other.call("GET matches", None).await.refused(401, "unauthorized");
}

#[tokio::test]
async fn a_webhook_whose_sender_dies_is_sent_by_another_server() {
    let mut receiver = Receiver::start().await;
    let files = Files::with(&receiver.config(""));
    let (mut fleet, [config, ..]) = (Fleet::of(0).await, files.flags());
    fleet.add(&[&config]).await;
    let (id, _socket) = fleet.race(0, [0], json!({})).await;
    let unanswered = receiver.next().await;
    fleet.add(&[&config]).await;
    fleet.servers[0].kill().await;
    fleet.servers[1].command(&["end", &id]).await.unwrap();

    let mut told = Vec::new();
    for _ in 0..2 {
        let delivery = receiver.next().await;
        let is_a_repeat = delivery.id() == unanswered.id();
        told.push((delivery.answer(200)["type"].to_string(), is_a_repeat));
    }
    told.sort();
    assert_eq!(told, [(r#""match.over""#.into(), false), (r#""match.started""#.into(), true)]);
}
