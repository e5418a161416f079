//! Nobody passes for another player, or for the server.

use serde_json::json;

use crate::harness::*;

on_both_databases!(a_name_that_looks_like_another_is_refused_and_older_ones_still_log_in);

async fn a_name_that_looks_like_another_is_refused_and_older_ones_still_log_in(database: Database) {
    let mut server = Server::on(database).await;
    let older = ["Host", "Norbert\u{34f}", "N\u{43e}rbert"];
    server.register("Norbert").await;
    // As the first release stored them.
    for name in older {
        server.register("Placeholder").await;
        let key = name.to_lowercase();
        let rename = format!(
            "UPDATE accounts SET name = '{name}', name_key = '{key}', login = '{name}', login_key = '{key}'
             WHERE name = 'Placeholder'"
        );
        server.database.execute(&format!("{rename}; UPDATE accounts SET skeleton = NULL")).await;
    }
    server.crash_and_restart().await;
    for name in older.into_iter().chain(["Norbert"]) {
        assert_eq!(server.log_in(name, Server::PASSWORD).await.user().account["name"], name);
    }
    let guest = server.guest().await;
    for (name, status, code) in [
        ("Norb\u{435}rt", 409, "name_taken"),
        ("Bot 2", 400, "invalid_name"),
        ("\u{3164}", 400, "invalid_name"),
    ] {
        server.post("guests", None, json!({"name": name})).await.refused(status, code);
        let credentials = json!({"name": name, "password": Server::PASSWORD});
        server.post("accounts", Some(&guest), credentials).await.refused(status, code);
    }
}

#[tokio::test]
async fn only_a_key_that_cannot_be_guessed_returns_a_guest() {
    let server = Server::on(Database::sqlite()).await;
    for (key, repeats) in [
        ("1", false),
        ("", false),
        ("my-first-guest-request-key", false),
        (&uuid::Uuid::new_v4().to_string(), true),
    ] {
        let ask = async || {
            Answer::to(server.request("POST guests", None).header("Idempotency-Key", key))
                .await
                .user()
        };
        assert_eq!(ask().await.account == ask().await.account, repeats, "{key}");
    }
}

#[tokio::test]
async fn a_strangers_guesses_do_not_lock_out_a_device_that_has_logged_in_before() {
    let server = Server::guarded(Database::sqlite(), &[]).await;
    let home = Home::new(&server);
    home.succeeds("register Ann", Server::PASSWORD).await;
    home.succeeds("logout", "").await;
    let guess = json!({"name": "Ann", "password": "a wrong guess", "device": "made up"});
    while server.post("sessions", None, guess.clone()).await.status == 401 {}
    home.succeeds("login ann", Server::PASSWORD).await;
}

#[tokio::test]
async fn only_the_port_for_proxies_believes_a_forwarded_address_and_the_other_warns_once() {
    let for_proxies = fresh_address().replace(":0", ":7421");
    let mut server = Server::guarded(Database::sqlite(), &["--proxy-listen", &for_proxies]).await;
    for host in [1, 2] {
        server.guest_from(host).await;
    }
    server.address = for_proxies;
    server.guest_from(3).await;
    let forwarded = "UPDATE accounts SET name = name WHERE signup_address LIKE '%192.0.2.%'";
    assert_eq!(server.database.execute(forwarded).await, 1);
    assert_eq!(server.log().matches("--trusted-proxies").count(), 1);
}
