//! A troll, and those who deal with them.

use serde_json::{Value, json};

use super::*;

on_both_databases!(
    a_reported_line_is_deleted_everywhere_and_its_speaker_silenced,
    a_renamed_player_keeps_their_login_and_cannot_change_the_name_back,
    a_removed_player_resigns_and_cannot_come_back,
    a_player_who_is_removed_before_an_event_cannot_chat_there_or_enter_another_heat,
    a_ban_tells_its_reason_and_ends_by_itself,
    a_moderator_cannot_act_on_a_host,
    a_moderator_cannot_undo_what_a_host_did,
    an_announcement_reaches_sockets_old_and_new_and_drain_gives_one,
);

async fn a_reported_line_is_deleted_everywhere_and_its_speaker_silenced(database: Database) {
    let club = Club::open(database, "").await;
    let (ann, troll) = (club.member("Ann").await, club.member("Troll").await);
    let mo = club.staff("Mo", "moderator").await;
    let (id, [mut hers, mut his]) = club.duel([&ann, &troll], json!({"private": true})).await;
    his.send(json!({"type": "chat", "text": "<b>rude</b>"})).await;
    let line = hers.until("chat").await["line"].take();
    for _ in 0..2 {
        club.post("reports", Some(&ann), json!({"line": line, "reason": "rude"})).await.ok();
    }
    let reports = club.get("host/reports", Some(&mo)).await["reports"].take();
    assert_eq!(reports.as_array().unwrap().len(), 1);
    let told = ["text", "reporter", "reason", "match"].map(|field| reports[0][field].clone());
    assert_eq!(json!(told), json!(["<b>rude</b>", "Ann", "rude", club.info(&id).await["code"]]));

    let route = format!("DELETE host/chat/{}", line.as_str().unwrap());
    club.call(&route, Some(&mo)).await.ok();
    assert_eq!(hers.until("chat_deleted").await["line"], line);
    assert_eq!(club.get(&format!("matches/{id}/chat"), Some(&ann)).await["lines"], json!([]));
    assert_eq!(club.column("host/reports", Some(&mo), "reports", "is_gone").await, [true]);
    club.command(&["close-report", reports[0]["id"].as_str().unwrap()]).await.unwrap();
    assert_eq!(club.get("host/reports", Some(&mo)).await["reports"], json!([]));

    club.post("host/accounts/troll/silence", Some(&mo), json!({"reason": "Be kind"})).await.ok();
    his.send(json!({"type": "chat", "text": "again"})).await;
    let refusal = his.until("error").await["message"].take();
    assert_eq!(refusal, "A moderator has silenced you for 1h. Reason: Be kind");
    club.post("chat", Some(&troll), json!({"text": "again"})).await.refused(403, "forbidden");
    club.post("account/name", Some(&troll), json!({"name": "Rude"}))
        .await
        .refused(403, "forbidden");
    club.call("DELETE account", Some(&troll)).await.refused(403, "forbidden");
    let track = club.post("toml", Some(&troll), json!({"text": content::OVAL})).await.ok();
    let request = json!({"game": "road", "seats": 2, "options": {"track": track}});
    club.post("matches", Some(&troll), request).await.refused(403, "forbidden");
    his.order(1, drive(1, 0.0, 1.0)).await;
    club.command(&["unsilence", "Troll"]).await.unwrap();
    club.post("chat", Some(&troll), json!({"text": "sorry"})).await.ok();

    assert_eq!(
        club.audited().await,
        ["role", "delete-line", "close-report", "silence", "unsilence"]
    );
    let path = format!("host/audit?account={}&without_key=true", troll.id());
    let sources = club.column(&path, Some(&mo), "entries", "source").await;
    assert_eq!(sources, ["command", "account", "command", "account"]);
}

async fn a_renamed_player_keeps_their_login_and_cannot_change_the_name_back(database: Database) {
    let club = Club::open(database, "").await;
    let (ann, troll) = (club.register("Ann").await, club.register("Rude").await);
    let rename =
        async |user, name| club.post("account/name", Some(user), json!({"name": name})).await;
    let (id, [mut hers, _his]) = club.duel([&ann, &troll], json!({})).await;
    club.post("chat", Some(&troll), json!({"text": "hello"})).await.ok();
    club.post("reports", Some(&ann), json!({"name": "rude"})).await.ok();
    assert!(club.command(&["reports"]).await.unwrap().contains("Rude"));
    club.command(&["rename", "Rude", "Polite"]).await.unwrap();
    assert_eq!(hers.until("match").await["match"]["seats"][1]["name"], "Polite");
    assert_eq!(club.info(&id).await["seats"][1]["name"], "Polite");
    assert_eq!(club.column("chat", None, "lines", "name").await, ["Polite"]);
    rename(&troll, "Ruder").await.refused(403, "forbidden");
    assert_eq!(club.log_in("Rude", Server::PASSWORD).await.user().account["name"], "Polite");
    club.log_in("Polite", Server::PASSWORD).await.refused(401, "unauthorized");

    rename(&ann, "POLITE").await.refused(409, "name_taken");
    assert_eq!(rename(&ann, "Annie").await.ok()["login"], "Ann");
    let impostor = json!({"name": "Ann", "password": "another password"});
    club.post("accounts", None, impostor).await.refused(409, "name_taken");
    assert_eq!(club.log_in("ann", Server::PASSWORD).await.user().id(), ann.id());
}

async fn a_removed_player_resigns_and_cannot_come_back(database: Database) {
    let mut club = Club::open(database, "").await;
    let (ann, troll) = (club.member("Ann").await, club.member("Troll").await);
    let (id, [mut hers, _his]) = club.duel([&ann, &troll], json!({"bots": 1})).await;
    hers.order(1, drive(0, 0.0, 1.0)).await;
    let mut live = Value::Null;
    eventually("the orders to be stored", async || {
        live = club.get("host/matches", Some(&key())).await["matches"][0].take();
        live["waiting"] == json!([1])
    })
    .await;
    assert_eq!(live["connected"], json!([0, 1]));
    assert!(live["waiting_since_ms"].as_u64() >= live["created_ms"].as_u64());
    let code = live["code"].as_str().unwrap();
    let listing = club.command(&["matches"]).await.unwrap();
    assert!(listing.contains(code) && listing.contains("Troll"), "{listing}");

    club.command(&["remove", code, "troll"]).await.unwrap();
    assert_eq!(hers.until("resigned").await["seat"], 1);
    assert_eq!(hers.until("prompt").await["turn"], 2);
    club.crash_and_restart().await;
    let mut his = Socket::open(&club, &id, Some(&troll), None).await;
    assert_eq!(his.log[0]["match"]["seats"][1]["removed"], true);
    let orders = json!({"type": "orders", "turn": 2, "orders": drive(1, 0.0, 1.0)});
    for request in [orders, json!({"type": "chat", "text": "rude"})] {
        his.send(request).await;
        assert_eq!(his.until("error|accepted|chat").await["type"], "error");
    }
    club.sprint(&id, &ann, 1.0).await;
    club.verified_replay(&id).await;
    assert_eq!(club.last_result(&troll).await["quit"], true);
    club.call(&format!("POST matches/{id}/rematch"), Some(&troll)).await.refused(403, "forbidden");
    let rematch = club.call(&format!("POST matches/{id}/rematch"), Some(&ann)).await.ok();
    assert_eq!(rematch["seats"][1]["reserved_for"], Value::Null);
}

#[tokio::test]
async fn a_moderator_gains_no_rating_by_removing_or_banning_their_rival() {
    let club = Club::open(Database::sqlite(), "ratings.rooms = true").await;
    let (mo, ann) = (club.staff("Mo", "moderator").await, club.member("Ann").await);
    for route in ["DELETE host/matches/ID/players/Ann", "POST host/accounts/Ann/ban"] {
        let (id, mut sockets) = club.duel([&mo, &ann], json!({})).await;
        play_turn(&mut sockets, 1).await;
        club.call(&route.replace("ID", &id), Some(&mo)).await.ok();
        sockets[0].until("over").await;
        let result = club.last_result(&mo).await;
        assert_eq!(json!([result["match"], result["rating"]]), json!([id, null]));
    }
}

async fn a_player_who_is_removed_before_an_event_cannot_chat_there_or_enter_another_heat(
    database: Database,
) {
    let config = "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'\nseats = 2";
    let club = Club::open(database, config).await;
    let ([ann, bo], troll) = (club.guests().await, club.member("Troll").await);
    let heat = club.enter("Cup", &troll).await;
    let mut his = Socket::open(&club, &heat, Some(&troll), None).await;
    let removal = format!("DELETE host/matches/{heat}/players/Troll");
    club.as_host(&removal, Value::Null).await.ok();
    his.send(json!({"type": "chat", "text": "rude"})).await;
    assert_eq!(his.until("error|chat").await["code"], "forbidden");
    for user in [&ann, &bo] {
        club.enter("Cup", user).await;
    }
    club.as_host(&removal, Value::Null).await.refused(404, "not_found");
    let other = club.call("POST schedule/Cup/match", Some(&troll)).await.ok()["id"].take();
    club.join(other.as_str().unwrap(), &troll).await.refused(403, "forbidden");
}

async fn a_ban_tells_its_reason_and_ends_by_itself(database: Database) {
    let club = Club::open(database, "").await;
    let troll = club.register("Troll").await;
    let (_, mut socket) = club.solo(&troll, json!({})).await;
    club.command(&["ban", "Troll", "--for", "3days", "--reason", "Spam"]).await.unwrap();
    let told = "The host has banned this account for 3 days. Reason: Spam";
    assert_eq!(socket.until("error").await["message"], told);
    assert_eq!(club.call("GET account", Some(&troll)).await.refused(401, "unauthorized"), told);
    assert_eq!(club.log_in("Troll", Server::PASSWORD).await.refused(403, "forbidden"), told);
    let banned = club.column("host/accounts?only=banned", Some(&key()), "accounts", "name").await;
    assert_eq!(banned, ["Troll"]);

    club.as_host("POST host/accounts/Troll/ban", json!({"duration_ms": 1000})).await.ok();
    eventually("the ban's end", async || {
        club.call("GET account", Some(&troll)).await.status == 200
    })
    .await;
    club.solo(&troll, json!({})).await;
}

async fn a_moderator_cannot_act_on_a_host(database: Database) {
    let club = Club::open(database, "").await;
    let (host, mo) = (club.staff("Hal", "host").await, club.staff("Mo", "moderator").await);
    let (id, _sockets) = club.duel([&host, &mo], json!({})).await;
    let said = club.post("chat", Some(&host), json!({"text": "hello"})).await.ok();
    let line = said["lines"][0]["line"].as_str().unwrap();
    club.post("reports", Some(&host), json!({"name": "Mo"})).await.ok();
    assert_eq!(said["lines"][0]["role"], "host");
    assert_eq!(club.get("host/reports", Some(&mo)).await["reports"], json!([]));
    let report = club.get("host/reports", Some(&host)).await["reports"][0]["id"].take();
    for (route, body) in [
        ("POST host/accounts/Hal/ban".into(), json!({})),
        ("POST host/accounts/Hal/silence".into(), json!({})),
        ("POST host/accounts/Hal/name".into(), json!({"name": "Fool"})),
        ("POST host/accounts/Hal/password".into(), Value::Null),
        ("POST host/accounts/Mo/role".into(), json!({"role": "host"})),
        ("DELETE host/accounts/Mo/silence".into(), Value::Null),
        ("POST host/sessions".into(), json!({"external_id": "Hal"})),
        (format!("DELETE host/chat/{line}"), Value::Null),
        (format!("DELETE host/reports/{}", report.as_str().unwrap()), Value::Null),
        (format!("DELETE host/matches/{id}"), Value::Null),
        (format!("DELETE host/matches/{id}/players/Hal"), Value::Null),
    ] {
        club.as_user(&mo, &route, body).await.refused(403, "forbidden");
    }
    assert_eq!(club.audited().await, ["role", "role"]);
    club.post("host/accounts/Hal/role", Some(&host), json!({"role": "player"}))
        .await
        .refused(403, "forbidden");
    club.post("host/accounts/Mo/role", Some(&host), json!({"role": "player"})).await.ok();
    club.call("GET host/status", Some(&mo)).await.refused(403, "forbidden");
}

async fn a_moderator_cannot_undo_what_a_host_did(database: Database) {
    let club = Club::open(database, "").await;
    let (host, mo) = (club.staff("Hal", "host").await, club.staff("Mo", "moderator").await);
    club.member("Troll").await;
    for (path, body) in [
        ("host/accounts/Troll/silence", json!({})),
        ("host/accounts/Troll/ban", json!({})),
        ("host/announcement", json!({"text": "Race at eight"})),
    ] {
        let lift = format!("DELETE {path}");
        club.post(path, Some(&mo), body.clone()).await.ok();
        club.call(&lift, Some(&mo)).await.ok();
        club.post(path, Some(&mo), body.clone()).await.ok();
        club.post(path, Some(&host), body.clone()).await.ok();
        club.call(&lift, Some(&mo)).await.refused(403, "forbidden");
        club.post(path, Some(&mo), body.clone()).await.refused(403, "forbidden");
        club.call(&lift, Some(&host)).await.ok();
        club.post(path, Some(&mo), body).await.ok();
    }
}

async fn an_announcement_reaches_sockets_old_and_new_and_drain_gives_one(database: Database) {
    let mut club = Club::open(database, "").await;
    let (id, mut socket) = club.solo(&club.guest().await, json!({"turn_ms": 600_000})).await;
    let next = async |socket: &mut Socket| {
        socket.until("announcement").await["announcement"]["text"].take()
    };
    club.command(&["announce", "Race", "at", "eight"]).await.unwrap();
    assert_eq!(next(&mut socket).await, "Race at eight");
    club.crash_and_restart().await;
    let mut socket = Socket::open(&club, &id, None, None).await;
    assert_eq!(next(&mut socket).await, "Race at eight");
    club.as_host("DELETE host/announcement", Value::Null).await.ok();
    assert_eq!(next(&mut socket).await, Value::Null);

    club.command(&["drain"]).await.unwrap();
    let text = next(&mut socket).await;
    assert!(text.as_str().unwrap().contains("restart"), "{text}");
    let mo = club.staff("Mo", "moderator").await;
    club.call("DELETE host/announcement", Some(&mo)).await.refused(403, "forbidden");
    club.as_host("POST host/announcement", json!({"text": "Hi", "duration_ms": 1000})).await.ok();
    while next(&mut socket).await != text {}
    club.crash_and_restart().await;
    assert_eq!(club.get("announcement", None).await["announcement"], Value::Null);
}

#[tokio::test]
async fn a_mute_holds_for_someone_who_only_watches() {
    let club = Club::open(Database::sqlite(), "").await;
    let (ann, troll) = (club.member("Ann").await, club.member("Troll").await);
    let (id, [mut hers, mut his]) = club.duel([&ann, &troll], json!({})).await;
    club.post("account/mutes", Some(&ann), json!({"name": "Troll"})).await.ok();
    let mut watcher = Socket::connect(&club, &id).await;
    watcher.send(json!({"type": "hello", "token": ann.token, "watch": true})).await;
    watcher.until("prompt").await;
    for (socket, text) in [(&mut his, "rude"), (&mut hers, "hello")] {
        socket.send(json!({"type": "chat", "text": text})).await;
        socket.until("chat").await;
    }
    assert_eq!(watcher.until("chat").await["text"], "hello");
}

#[tokio::test]
async fn the_terminal_shows_announcements_and_drops_a_deleted_line() {
    let club = Club::open(Database::sqlite(), "").await;
    let (home, troll) = (Home::new(&club), club.member("Troll").await);
    club.post("chat", Some(&troll), json!({"text": "rude"})).await.ok();
    home.succeeds("report Troll too much", "").await;
    let report = club.get("host/reports", Some(&key())).await["reports"][0].take();
    assert_eq!(json!([report["text"], report["reason"]]), json!(["rude", "too much"]));

    let (id, mut his) = club.solo(&troll, json!({"turn_ms": 600_000})).await;
    his.send(json!({"type": "chat", "text": "very rude"})).await;
    let line = his.until("chat").await["line"].take();
    let (mut lobby, mut watcher) = (home.window(""), home.window(&format!("watch {id}")));
    watcher.shows("very rude").await;
    club.command(&["delete-line", line.as_str().unwrap()]).await.unwrap();
    his.until("chat_deleted").await;
    club.command(&["announce", "Race at eight"]).await.unwrap();
    for window in [&mut lobby, &mut watcher] {
        let screen = window.shows("Race at eight").await;
        assert!(screen.contains("host") && !screen.contains("very rude"), "{screen}");
    }
}
