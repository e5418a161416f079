//! What one account can do to another's things, and see of them.

use serde_json::json;

use crate::harness::*;

on_both_databases!(
    no_route_touches_another_accounts_things,
    a_private_match_is_found_by_its_link_alone
);

async fn no_route_touches_another_accounts_things(database: Database) {
    let server = Server::on(database).await;
    let (ann, [bo, stranger]) = (server.register("Ann").await, server.guests().await);
    let (over, mut socket) = server.solo(&ann, json!({})).await;
    socket.resign().await;
    socket.until("over").await;
    let open = server.create(&ann, json!({"seats": 3})).await;
    server.join(&open, &bo).await.ok();
    server.post("games/road/home", Some(&ann), json!({"do": "buy", "chassis": "buggy"})).await.ok();
    let gang = server.call("GET games/road/home", Some(&ann)).await.ok();
    let (car, member) = (&gang["cars"][0]["id"], &gang["members"][0]["id"]);
    let before = server.info(&open).await;

    for user in [&bo, &stranger] {
        for route in [
            format!("DELETE matches/{open}"),
            format!("POST matches/{open}/start"),
            format!("POST matches/{over}/rematch"),
        ] {
            server.call(&route, Some(user)).await.refused(403, "forbidden");
        }
    }
    server
        .call(&format!("DELETE matches/{open}/seats/0"), Some(&stranger))
        .await
        .refused(403, "forbidden");
    for vehicle in [json!({"car": car}), json!({"crew": [member]})] {
        for route in ["seats", "stakes"] {
            let entry = json!({"entry": {"vehicles": [vehicle]}});
            server
                .post(&format!("matches/{open}/{route}"), Some(&stranger), entry)
                .await
                .refused(400, "invalid_entry");
        }
    }
    for deed in [json!({"do": "sell", "car": car}), json!({"do": "dismiss", "member": member})] {
        server.post("games/road/home", Some(&stranger), deed).await.refused(400, "invalid_deed");
    }
    assert!(server.characters(&stranger).await.is_empty());
    assert_eq!(
        server.call("GET matches?mine=true", Some(&stranger)).await.ok()["matches"],
        json!([])
    );

    let keyed = |user| {
        Answer::to(
            server
                .request("POST matches", Some(user))
                .header("idempotency-key", "k")
                .json(&json!({"game": "raid", "seats": 1})),
        )
    };
    assert_ne!(keyed(&ann).await.ok()["id"], keyed(&stranger).await.ok()["id"]);
    let taken = json!({"name": "Ann", "password": "another horse"});
    server.post("accounts", Some(&stranger), taken).await.refused(409, "name_taken");
    let change = json!({"password": Server::PASSWORD, "new_password": "another horse"});
    server.post("account/password", Some(&stranger), change).await.refused(403, "forbidden");
    server.call("DELETE account", Some(&stranger)).await.ok();
    server.call("DELETE sessions", Some(&bo)).await.ok();

    let after = server.call("GET games/road/home", Some(&ann)).await.ok();
    assert_eq!(
        [&after["cars"], &after["members"], &server.info(&open).await],
        [&gang["cars"], &gang["members"], &before]
    );
}

async fn a_private_match_is_found_by_its_link_alone(database: Database) {
    let server = Server::on(database).await;
    let [ann, stranger] = server.guests().await;
    let (id, mut socket) = server.solo(&ann, json!({"private": true})).await;
    socket.resign().await;
    socket.until("over").await;
    let rematch = server.call(&format!("POST matches/{id}/rematch"), Some(&ann)).await.ok();
    assert_eq!(rematch["private"], true);

    for query in ["", "status=over", "status=open", "game=road", "mine=true"] {
        let listed = server.call(&format!("GET matches?{query}"), Some(&stranger)).await.ok();
        assert_eq!(listed, json!({"matches": [], "next": null}), "{query}");
    }
    let own = server.call("GET matches?mine=true", Some(&ann)).await.ok();
    let code = own["matches"][0]["code"].as_str().unwrap();
    assert_eq!((code.len(), server.replay(&code.to_lowercase()).await.len()), (16, 3));
    server
        .call(&format!("GET matches/{}/replay", &code[..6]), None)
        .await
        .refused(404, "not_found");
    let other = server
        .post("matches", Some(&ann), json!({"game": "road", "seats": 2, "private": true}))
        .await
        .ok();
    server.join(other["code"].as_str().unwrap(), &stranger).await.ok();
}

#[tokio::test]
async fn the_client_lists_a_private_match_with_its_whole_code() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let made = home.json("new road --private").await;
    let code = made["code"].as_str().unwrap();
    let mut script = home.spawn(&format!("join {code} --json"));
    eventually("a seat", async || home.succeeds("matches --mine", "").await.contains(code)).await;
    script.kill().await.unwrap();
    assert!(!home.succeeds("matches", "").await.contains(code));
}
