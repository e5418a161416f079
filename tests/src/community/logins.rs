//! Outside logins, through Discord's kind. The page's tests use a real provider of OpenID Connect.

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::{
    discord::{Discord, code_in},
    *,
};

on_both_databases!(
    a_guest_keeps_their_account_and_a_name_selects_none,
    a_first_outside_login_obeys_the_rule_for_signups,
);

async fn a_guest_keeps_their_account_and_a_name_selects_none(database: Database) {
    let discord = Discord::start().await;
    let club = Club::open(database, &discord.config()).await;
    let (ann, [guest, other_guest]) = (club.staff("Ann", "host").await, club.guests().await);
    let first = discord.log_in(&club, Some(&guest), ("1", "Bo")).await.user();
    assert_eq!(
        first.account,
        json!({"id": guest.id(), "name": "Bo", "guest": false, "outside": true})
    );
    club.call("GET account", Some(&guest)).await.refused(401, "unauthorized");
    club.command(&["log-out", "Bo"]).await.unwrap();
    eventually("the log-out", async || club.call("GET account", Some(&first)).await.status == 401)
        .await;
    let again = discord.log_in(&club, Some(&other_guest), ("1", "Renamed")).await.user();
    assert_eq!(again.account, first.account);
    assert_eq!(club.get("account", Some(&other_guest)).await["guest"], true);

    // The first has the id that the host's own system knows Ann by.
    for (id, name) in [("Ann", "Ann"), ("3", "ann@example.org"), ("4", "\u{202e}\u{1b}[2J")] {
        let user = discord.log_in(&club, Some(&ann), (id, name)).await.user();
        let given = user.account["name"].as_str().unwrap();
        assert!(user.id() != ann.id() && user.account["role"].is_null());
        assert!(given.starts_with("Ann ") || given.starts_with("Player "), "{given:?}");
    }
}

async fn a_first_outside_login_obeys_the_rule_for_signups(database: Database) {
    let discord = Discord::start().await;
    let mut club = Club::with(database, "invite", Files::with(&discord.config())).await;
    let mut proof = discord.proof([&*club; 2], "1", "Ann").await;
    club.post("logins/finish", None, proof.clone()).await.refused(403, "forbidden");
    proof["invitation"] = json!(club.invitation(json!({})).await);
    let ann = club.post("logins/finish", None, proof).await.user();

    let at = club.words.iter().position(|word| word == "invite").unwrap();
    club.words[at] = "closed".into();
    club.crash_and_restart().await;
    assert_eq!(discord.log_in(&club, None, ("1", "Ann")).await.user().id(), ann.id());
    discord.log_in(&club, None, ("2", "Bo")).await.refused(403, "forbidden");
    club.as_host("POST host/accounts/Ann/ban", json!({"reason": "Spam"})).await.ok();
    let refusal = discord.log_in(&club, None, ("1", "Ann")).await.refused(403, "forbidden");
    assert!(refusal.ends_with("Spam"), "{refusal}");
}

#[tokio::test]
async fn a_login_cannot_be_finished_twice_or_by_someone_who_has_only_half_of_it() {
    let discord = Discord::start().await;
    let club = Club::open(Database::sqlite(), &discord.config()).await;
    let victims = discord.proof([&*club; 2], "1", "Ann").await;
    let own = discord.proof([&*club; 2], "2", "Bo").await;
    for mixed in [
        json!({"secret": own["secret"], "code": victims["code"]}),
        json!({"secret": victims["secret"], "code": ""}),
    ] {
        club.post("logins/finish", None, mixed).await.refused(403, "forbidden");
    }
    club.post("logins/finish", None, victims.clone()).await.user();
    club.post("logins/finish", None, victims).await.refused(403, "forbidden");

    // A stolen grant is of no use in another login, as PKCE ties it to its own.
    let mut routes = Vec::new();
    for _ in 0..2 {
        let request = json!({"provider": "Discord", "shows_code": true});
        let url = club.post("logins", None, request).await.ok()["url"].take();
        routes.push(discord.agree(url.as_str().unwrap(), "1", "Ann"));
    }
    let [(grant, _), (_, state)] = [0, 1].map(|at| routes[at].split_once('&').unwrap());
    club.call(&format!("{grant}&state=00"), None).await.refused(403, "forbidden");
    let page = club.call(&format!("{grant}&{state}"), None).await.ok();
    assert!(page.as_str().unwrap().contains("failed"), "{page}");
}

#[tokio::test]
async fn the_terminal_logs_in_through_a_browser_and_keeps_its_guest() {
    let discord = Discord::start().await;
    let club = Club::open(Database::sqlite(), &discord.config()).await;
    let home = Home::new(&club);
    let guest = home.json("whoami").await;
    let mut client = home.spawn("login --with discord");
    let mut lines = BufReader::new(client.stderr.as_mut().unwrap()).lines();
    let url = loop {
        let line = in_time("the address", lines.next_line()).await.unwrap().unwrap();
        if line.starts_with("http") {
            break line;
        }
    };
    let code = code_in(club.call(&discord.agree(&url, "1", "Ann"), None).await);
    let typed = format!(" {}\n", code.to_lowercase());
    client.stdin.take().unwrap().write_all(typed.as_bytes()).await.unwrap();
    let output = in_time("the login", client.wait_with_output()).await.unwrap();
    assert!(output.status.success(), "{output:?}");
    let own = home.json("whoami").await;
    assert_eq!(json!([own["id"], own["name"], own["guest"]]), json!([guest["id"], "Ann", false]));
}
