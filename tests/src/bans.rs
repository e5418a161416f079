//! A ban or a deletion takes effect everywhere, at once.

use serde_json::json;

use crate::harness::*;

on_both_databases!(
    the_banned_and_the_deleted_resign_at_once_even_while_the_server_is_down,
    a_deleted_player_leaves_no_rows_and_no_name
);

async fn the_banned_and_the_deleted_resign_at_once_even_while_the_server_is_down(
    database: Database,
) {
    let mut server = Server::on(database).await;
    let ann = server.guest().await;
    for way in ["ban", "ban while down", "delete"] {
        let rival = server.post("guests", None, json!({"name": way})).await.user();
        let id = server.among(&[&ann, &rival], json!({"turn_ms": 172_800_000})).await;
        let heat = server.enter("Arena", &rival).await;
        server.queue("POST", "raid", &rival).await;
        match way {
            "ban" => drop(server.command(&["ban", way]).await.unwrap()),
            "delete" => drop(server.call("DELETE account", Some(&rival)).await.ok()),
            _ => {
                server.kill().await;
                server.command(&["ban", way]).await.unwrap();
                server.start_again().await;
            }
        }
        eventually("the end", async || server.info(&id).await["status"] == "over").await;
        assert_eq!(server.last_result(&ann).await["won"], true);
        assert_eq!(server.info(&heat).await["seats"][0]["occupant"], "empty");
        assert_eq!(server.queue("GET", "raid", &ann).await["players"], 0);
    }
}

async fn a_deleted_player_leaves_no_rows_and_no_name(database: Database) {
    let server = Server::of_a_club(database).await;
    let (ann, leaver) = (
        server.guest().await,
        server.post("guests", None, json!({"name": "Norbert"})).await.user(),
    );
    let id = server.among(&[&ann, &leaver], json!({})).await;
    server.call("DELETE account", Some(&leaver)).await.ok();
    server.outcome(&id).await;
    for table in ["results", "ratings", "homes"] {
        let theirs = format!(
            "DELETE FROM {table} WHERE account_id IN (SELECT id FROM accounts WHERE standing = 'deleted')"
        );
        assert_eq!(server.database.execute(&theirs).await, 0, "{table}");
    }
    assert!(!json!(server.verified_replay(&id).await).to_string().contains("Norbert"));
}

#[tokio::test]
async fn deleting_an_account_as_it_joins_never_fails_or_leaves_a_seat() {
    let server = Server::on(Database::postgres().await).await;
    let id = server.create(&server.guest().await, json!({"seats": 40})).await;
    for user in server.guests::<25>().await {
        let (joined, deleted) =
            tokio::join!(server.join(&id, &user), server.call("DELETE account", Some(&user)));
        assert!(
            matches!(joined.status, 200 | 401) && deleted.status == 200,
            "{joined:?} {deleted:?}"
        );
    }
    assert_eq!(
        server.database.execute("SELECT 1 FROM seats UNION ALL SELECT 1 FROM homes").await,
        0
    );
}

#[tokio::test]
async fn a_banned_guests_terminal_says_so_and_makes_no_other() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    home.succeeds("whoami --name Troll", "").await;
    server.command(&["ban", "Troll"]).await.unwrap();
    assert!(home.fails("chat hello again", "").await.contains("banned"));
    assert_eq!(server.database.execute("UPDATE accounts SET name = name").await, 1);
}
