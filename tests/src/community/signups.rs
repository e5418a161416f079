//! Invitations, and what a stranger can do where sign-ups are not open.

use futures_util::future::join_all;
use serde_json::json;

use super::*;

on_both_databases!(
    an_invitation_has_so_many_uses_and_can_expire_or_be_revoked,
    a_banned_player_cannot_come_back_with_the_same_invitation,
    a_closed_server_has_only_the_accounts_that_its_host_makes,
);

async fn an_invitation_has_so_many_uses_and_can_expire_or_be_revoked(database: Database) {
    let club = Club::with(database, "invite", Files::with("")).await;
    let join = async |code: &str| club.post("guests", None, json!({"invitation": code})).await;
    club.call("POST guests", None).await.refused(403, "forbidden");
    join("ABCDEFGH").await.refused(403, "forbidden");

    let code = club.invitation(json!({"uses": 3})).await;
    let ann = json!({"name": "Ann", "password": Server::PASSWORD, "invitation": code});
    club.post("accounts", None, ann.clone()).await.user();
    club.post("accounts", None, ann).await.refused(409, "name_taken");
    let rush = join_all((0..10).map(|_| join(&code))).await;
    let guests = Vec::from_iter(rush.into_iter().filter(|it| it.status == 201).map(Answer::user));
    assert_eq!(guests.len(), 2, "the refused name used nothing up");
    let bo = json!({"name": "Bo", "password": Server::PASSWORD});
    club.post("accounts", None, bo.clone()).await.refused(403, "forbidden");
    assert_eq!(club.post("accounts", Some(&guests[0]), bo).await.user().id(), guests[0].id());
    let invited = format!("host/accounts?search={code}");
    assert_eq!(club.column(&invited, Some(&key()), "accounts", "id").await.len(), 3);

    let link = club.as_host("POST host/invitations", json!({"uses": 9})).await.ok()["link"].take();
    let (link, code) = link.as_str().map(|it| (it, it.split_once('=').unwrap().1)).unwrap();
    join(link).await.user();
    join(&format!(" {} ", code.to_lowercase())).await.user();
    club.command(&["revoke", code]).await.unwrap();
    join(code).await.refused(403, "forbidden");

    let code = club.invitation(json!({})).await;
    assert!(club.command(&["invitations"]).await.unwrap().contains(&code));
    club.database.execute("UPDATE invitations SET expires_ms = 1").await;
    join(&code).await.refused(403, "forbidden");
}

async fn a_banned_player_cannot_come_back_with_the_same_invitation(database: Database) {
    let club = Club::with(database, "invite", Files::with("")).await;
    let join = async |name: &str, code: &str| {
        club.post("guests", None, json!({"name": name, "invitation": code})).await
    };
    let (shared, other) =
        (club.invitation(json!({"uses": 9})).await, club.invitation(json!({})).await);
    let ann = join("Ann", &shared).await.user();
    join("Troll", &shared).await.user();
    let told = club.command(&["ban", "Troll"]).await.unwrap();
    assert!(told.contains(&format!("{shared}, so it is revoked")), "{told}");
    join("Ogre", &shared).await.refused(403, "forbidden");
    club.get("account", Some(&ann)).await;
    join("Bo", &other).await.user();
    assert_eq!(club.command(&["ban", "Bo"]).await.unwrap(), "Bo is banned.\n", "his is used up");
    assert_eq!(club.audited().await, ["invite", "invite", "revoke", "ban", "ban"]);
}

async fn a_closed_server_has_only_the_accounts_that_its_host_makes(database: Database) {
    let club = Club::with(database, "closed", Files::with("")).await;
    let invited = json!({"invitation": club.invitation(json!({})).await});
    club.post("guests", None, invited).await.refused(403, "forbidden");
    let issued = club.as_host("POST host/accounts", json!({"name": "Ann"})).await.ok();
    let ann = club.log_in("Ann", issued["password"].as_str().unwrap()).await.user();
    let id = club.among(&[&ann], json!({"bots": 1})).await;

    for (name, token) in [&id, "ZZZZZZ"].into_iter().flat_map(|it| [(it, None), (it, Some("x"))]) {
        let mut stranger = Socket::connect(&club, name).await;
        stranger.send(json!({"type": "hello", "token": token})).await;
        assert_eq!(stranger.read().await["code"], "unauthorized");
        club.call(&format!("GET matches/{name}/ws"), None).await.refused(400, "bad_request");
    }
    let mut lost = Socket::connect(&club, "ZZZZZZ").await;
    lost.send(json!({"type": "hello", "token": ann.token})).await;
    assert_eq!(lost.read().await["code"], "not_found");
    assert_eq!(lost.until("close").await["code"], 1008);
    let mut own = Socket::open(&club, &id, Some(&ann), None).await;
    let mut watcher = Socket::connect(&club, &id).await;
    watcher.send(json!({"type": "hello", "token": ann.token, "watch": true})).await;
    assert_eq!(watcher.until("welcome").await["seat"], json!(null));
    own.order(1, drive(0, 0.0, 1.0)).await;

    club.as_host("POST host/accounts/Ann/ban", json!({})).await.ok();
    watcher.is_shut_out().await;
    club.call(&format!("GET matches/{id}/replay"), Some(&ann)).await.refused(401, "unauthorized");
    let page = club.call(&format!("GET /m/{id}"), None).await.ok();
    assert!(!page.as_str().unwrap().contains("Ann"), "{page}");
}

#[tokio::test]
async fn the_terminal_joins_by_invitation_and_reads_with_its_login() {
    let club = Club::with(Database::sqlite(), "invite", Files::with("")).await;
    let (home, ann) = (Home::new(&club), club.member("Ann").await);
    let id = club.among(&[&ann], json!({"bots": 1, "options": {"max_turns": 1}})).await;
    club.sprint(&id, &ann, 1.0).await;
    for line in ["whoami", "leaderboard"] {
        let refusal = home.fails(line, "").await;
        assert!(refusal.contains("--invitation"), "{line}: {refusal}");
    }
    let code = club.invitation(json!({})).await;
    home.succeeds(&format!("register Bo --invitation {code}"), "correct horse\n").await;
    for line in ["leaderboard", "league", "records", "events", "matches", "history Ann", "chat"] {
        home.succeeds(line, "").await;
    }
    home.window(&format!("replay {id}")).shows("Ann").await;
}
