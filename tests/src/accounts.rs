use serde_json::json;

use crate::harness::*;

on_both_databases!(
    a_guest_registers_and_keeps_their_characters,
    names_are_unique_whatever_their_case_or_encoding,
    neither_tokens_nor_passwords_are_stored,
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
