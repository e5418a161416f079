use serde_json::json;

use crate::harness::*;

on_both_databases!(
    a_guest_registers_and_keeps_their_characters,
    names_are_unique_whatever_their_case_or_encoding,
    neither_tokens_nor_passwords_are_stored,
    logging_out_or_changing_the_password_revokes_tokens_and_closes_their_sockets,
    a_deleted_account_is_gone_and_the_others_play_on,
    what_is_not_used_expires_unless_it_holds_a_seat,
);

async fn a_guest_registers_and_keeps_their_characters(database: Database) {
    let server = Server::on(database).await;
    let guest = server.guest().await;
    server.join(&server.create(&guest, json!({"seats": 2})).await, &guest).await.ok();
    let rookies = server.characters(&guest).await;
    assert_eq!(rookies.len(), 1);

    let credentials = json!({"name": "Zoë", "password": "crème brûlée"});
    let registered = server.post("accounts", Some(&guest), credentials).await.user();
    assert_eq!(
        registered.account,
        json!({"id": guest.account["id"], "name": "Zoë", "guest": false})
    );

    let retyped = json!({"name": "ZOE\u{308}", "password": "cre\u{300}me brûlée"});
    let elsewhere = server.post("sessions", None, retyped).await.user();
    assert_eq!(server.characters(&elsewhere).await, rookies);
    assert_eq!(server.call("GET account", Some(&guest)).await.ok(), registered.account);

    for name in ["Zoë", "Nobody", server.guest().await.account["name"].as_str().unwrap()] {
        let wrong = json!({"name": name, "password": "creme brulee"});
        server.post("sessions", None, wrong).await.refused(401, "unauthorized");
    }
}

async fn names_are_unique_whatever_their_case_or_encoding(database: Database) {
    let server = Server::on(database).await;
    let guest = server.post("guests", None, json!({"name": "李明"})).await.user();
    assert_eq!(guest.account["name"], "李明");
    server.post("guests", None, json!({"name": "Zoë"})).await.user();

    let credentials = |name: &str| json!({"name": name, "password": "long enough"});
    server.post("guests", None, json!({"name": "ZOË"})).await.refused(409, "name_taken");
    server.post("accounts", None, credentials("zoe\u{308}")).await.refused(409, "name_taken");
    server.post("accounts", Some(&guest), credentials("ZOË")).await.refused(409, "name_taken");
    server.post("accounts", Some(&guest), credentials("李明")).await.user();

    for name in ["", "a\0b", "\u{1b}[31m", &"x".repeat(33)] {
        server.post("guests", None, json!({"name": name})).await.refused(400, "invalid_name");
        server.post("sessions", None, credentials(name)).await.refused(400, "invalid_name");
    }
    let short = json!({"name": "Ann", "password": "short"});
    server.post("accounts", None, short).await.refused(400, "invalid_password");
}

async fn neither_tokens_nor_passwords_are_stored(database: Database) {
    let server = Server::on(database).await;
    server.post("accounts", None, json!({"name": "Ann", "password": "hunter2!"})).await.user();
    let hashed = "UPDATE accounts SET name = name WHERE password_hash LIKE '$argon2id$%'";
    assert_eq!(server.database.execute(hashed).await, 1);
    // A token is 64 characters.
    assert_eq!(
        server.database.execute("UPDATE tokens SET hash = hash WHERE length(hash) = 32").await,
        1
    );
}

async fn logging_out_or_changing_the_password_revokes_tokens_and_closes_their_sockets(
    database: Database,
) {
    let server = Server::on(database).await;
    let (desk, phone) =
        (server.register("Ann").await, server.log_in("Ann", Server::PASSWORD).await.user());
    let ((_, mut at_desk), (_, mut on_phone)) =
        (server.solo(&desk, json!({})).await, server.solo(&phone, json!({})).await);

    server.call("DELETE sessions", Some(&phone)).await.ok();
    on_phone.offer(json!({"type": "resign"})).await;
    on_phone.is_shut_out().await;
    server.call("GET account", Some(&phone)).await.refused(401, "unauthorized");
    at_desk.order(1, drive(0, 0.0, 1.0)).await;

    let change = |old, new| {
        server.post("account/password", Some(&desk), json!({"password": old, "new_password": new}))
    };
    change("wrong horse", "battery staple").await.refused(403, "forbidden");
    change(Server::PASSWORD, "short").await.refused(400, "invalid_password");
    let fresh = change(Server::PASSWORD, "battery staple").await.user();
    at_desk.is_shut_out().await;
    server.call("GET account", Some(&desk)).await.refused(401, "unauthorized");
    server.call("GET account", Some(&fresh)).await.ok();
    server.log_in("Ann", Server::PASSWORD).await.refused(401, "unauthorized");
    server.log_in("Ann", "battery staple").await.user();
    for secret in ["horse", "staple", &desk.token, &fresh.token] {
        assert!(!server.log().contains(secret));
    }
}

async fn a_deleted_account_is_gone_and_the_others_play_on(database: Database) {
    let server = Server::on(database).await;
    let (ann, bo) = (server.register("Ann").await, server.guest().await);
    let settings = json!({"seats": 3, "bots": 1, "turn_ms": 600_000, "options": {"max_turns": 1}});
    let (running, open) =
        (server.create(&ann, settings.clone()).await, server.create(&bo, settings).await);
    for (id, user) in [(&running, &ann), (&running, &bo), (&open, &ann)] {
        server.join(id, user).await.ok();
    }
    let mut socket = Socket::open(&server, &running, Some(&ann), None).await;
    socket.order(1, drive(0, 0.0, 1.0)).await;

    server.call("DELETE account", Some(&ann)).await.refused(403, "forbidden");
    Answer::to(
        server.request("DELETE account", Some(&ann)).json(&json!({"password": Server::PASSWORD})),
    )
    .await
    .ok();
    socket.is_shut_out().await;
    server.log_in("Ann", Server::PASSWORD).await.refused(401, "unauthorized");
    assert_eq!(server.info(&open).await["seats"][0]["occupant"], "empty");
    assert_eq!(server.info(&running).await["seats"][0]["name"], "Deleted player");

    let mut socket = Socket::open(&server, &running, Some(&bo), None).await;
    socket.order(1, drive(1, 0.0, 1.0)).await;
    socket.until("over").await;
    server.verified_replay(&running).await;
    assert_eq!(server.database.execute("UPDATE homes SET seed = seed").await, 1);
    assert!(server.characters(&server.register("Ann").await).await.is_empty());
}

async fn what_is_not_used_expires_unless_it_holds_a_seat(database: Database) {
    let mut server = Server::on(database).await;
    let ([idle, seated, regular], ann) = (server.guests().await, server.register("Ann").await);
    server.solo(&seated, json!({})).await;
    let age = |days: u64| {
        let ms = days * 24 * 3_600_000;
        format!(
            "UPDATE accounts SET seen_ms = seen_ms - {ms}; UPDATE tokens SET expires_ms = expires_ms - {ms}"
        )
    };
    server.database.execute(&age(89)).await;
    server.call("GET account", Some(&regular)).await.ok();
    server.database.execute(&age(2)).await;
    for user in [&idle, &ann] {
        server.call("GET account", Some(user)).await.refused(401, "unauthorized");
    }

    server.crash_and_restart().await;
    eventually("the guest to be cleared", async || {
        server.database.execute("UPDATE accounts SET name = name").await == 3
    })
    .await;
    server.call("GET account", Some(&regular)).await.ok();
    server.log_in("Ann", Server::PASSWORD).await.user();
    server.post("guests", None, json!({"name": idle.account["name"]})).await.user();
    server
        .post("guests", None, json!({"name": seated.account["name"]}))
        .await
        .refused(409, "name_taken");
}

#[tokio::test]
async fn the_client_changes_a_password_and_deletes_an_account() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    home.succeeds("register Ann", "first horse\n").await;
    home.succeeds("password", "first horse\r\nsecond horse\r\n").await;
    home.succeeds("logout", "").await;
    assert_eq!(server.database.execute("UPDATE tokens SET hash = hash").await, 0);
    home.succeeds("login ann", "second horse\n").await;
    assert!(
        home.fails("delete-account Bo", "second horse\n").await.contains("Nothing was deleted")
    );
    home.succeeds("delete-account ann", "second horse\n").await;
    assert_eq!(home.json("whoami").await["guest"], true);
    server.register("Ann").await;
}
