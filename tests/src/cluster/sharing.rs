//! What holds on one server holds across them.

use futures_util::{StreamExt, future::join_all};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::harness::*;

#[tokio::test]
async fn players_on_three_servers_share_a_match_even_if_no_turn_fits_in_a_message() {
    let mut fleet = Fleet::around(Nats::start("max_payload: 1024").await).await;
    for _ in 0..3 {
        fleet.add(&[]).await;
    }
    let (id, mut sockets) = fleet.race(0, [0, 1, 2], json!({"options": {"max_turns": 3}})).await;
    let tried = json!({"type": "preview", "id": 7, "turn": 1, "orders": drive(1, 0.5, 1.0)});
    sockets[1].send(tried).await;
    assert_eq!(sockets[1].until("preview").await["id"], 7);
    sockets[2]
        .send(json!({"type": "preview", "id": 8, "turn": 1, "orders": drive(1, 0.5, 1.0)}))
        .await;
    assert_eq!(sockets[2].until("error").await["code"], "invalid_orders");
    let deep = (0..124).fold(json!(1), |inner, _| json!([inner]));
    sockets[1].send(json!({"type": "chat", "id": deep, "text": "hello"})).await;
    for socket in &mut sockets {
        assert_eq!(socket.until("chat").await["seat"], 1);
    }
    for turn in 1..=3 {
        join_all(sockets.iter_mut().map(async |socket| {
            socket.order(turn, drive(socket.seat(), 0.0, 1.0)).await;
            socket.until("prompt|over").await;
        }))
        .await;
    }
    let mut late = Socket::open(&fleet.servers[2], &id, None, Some(1)).await;
    late.until("over").await;
    assert_eq!(late.turns_seen(), [2, 3]);
    let replay = fleet.servers[1].verified_replay(&id).await;
    for socket in &sockets {
        assert_eq!(socket.turns_seen(), [1, 2, 3]);
        assert_eq!(socket.last("resolved")["frames"], replay[3]["frames"]);
    }

    let rematch = format!("POST matches/{id}/rematch");
    let next = fleet.servers[1].call(&rematch, sockets[1].user.as_ref()).await.ok();
    assert_eq!(late.until("match").await["match"]["rematch"], next["id"]);
}

#[tokio::test]
async fn a_flood_of_orders_from_another_server_is_answered_in_full_and_the_last_counts() {
    let fleet = Fleet::of(2).await;
    let (_, [mut ann, _bo]) = fleet.race(0, [1, 0], json!({})).await;
    for number in 0..=200 {
        let orders = drive(0, 0.0, f64::from(number / 100) / 2.0);
        ann.send(json!({"type": "orders", "id": number, "turn": 1, "orders": orders})).await;
    }
    for number in 0..=200 {
        assert_eq!(ann.until("accepted").await["id"], number);
    }
    let prompt = ann.again(&fleet.servers[1], 0).await.until("prompt").await;
    assert_eq!(prompt["orders"]["vehicles"][0]["throttle"], 1.0);
}

#[tokio::test]
async fn a_turn_goes_once_to_each_server_with_listeners_and_a_view_only_to_its_seats() {
    let fleet = Fleet::of(4).await;
    let (id, [mut ann, mut bo]) = fleet.race(0, [0, 1], json!({})).await;
    let mut crowd = join_all((0..20).map(async |nth| {
        let mut socket = Socket::open(&fleet.servers[1 + nth % 2], &id, None, None).await;
        socket.until("prompt").await;
        socket
    }))
    .await;
    let wire = async_nats::connect(&fleet.nats.address).await.unwrap();
    let mut overheard = wire.subscribe("turnpike.>").await.unwrap();
    in_time("a pulse", overheard.next()).await;

    tokio::join!(ann.order(1, drive(0, 0.0, 1.0)), bo.order(1, drive(1, 0.0, 1.0)));
    join_all(crowd.iter_mut().chain([&mut ann, &mut bo]).map(|each| each.until("prompt"))).await;
    wire.publish("turnpike.end", "".into()).await.unwrap();
    let names =
        "SELECT 'turnpike.peer.' || replace(id::text, '-', '') FROM live_servers ORDER BY about";
    let (subjects, mut counts) = (fleet.database.texts(names).await, [[0; 2]; 4]);
    while let Some(message) = overheard.next().await.filter(|each| &*each.subject != "turnpike.end")
    {
        let Some(to) = subjects.iter().position(|each| *each == *message.subject) else { continue };
        for (count, kind) in counts[to].iter_mut().zip(["resolved", "prompt"]) {
            let text = String::from_utf8_lossy(&message.payload);
            *count += text.matches(&format!("\"type\":\"{kind}\"")).count();
        }
    }
    // A prompt holds a view: the spectators', and on one server Bo's too.
    assert_eq!(counts, [[0, 0], [1, 2], [1, 1], [0, 0]]);
}

#[tokio::test]
async fn a_seat_has_one_socket_and_a_character_one_match() {
    let fleet = Fleet::of(3).await;
    let (id, [mut socket]) = fleet.race(0, [1], json!({})).await;
    for server in [2, 0, 1] {
        let next = socket.again(&fleet.servers[server], 0).await;
        assert_eq!(socket.until("error").await["code"], "replaced");
        assert_eq!(socket.until("close").await["code"], 4000);
        socket = next;
    }
    let ann = socket.user.clone().unwrap();
    let driver = fleet.servers[2].characters(&ann).await.remove(0);
    assert_eq!(driver["in_match"], id);
    socket.resign().await;
    socket.until("over").await;

    let entry = json!({"entry": {"vehicles": [{"crew": [driver["id"]]}]}});
    let joins = join_all(fleet.servers.iter().map(async |server| {
        let id = server.create(&ann, json!({"seats": 2})).await;
        server.post(&format!("matches/{id}/seats"), Some(&ann), entry.clone()).await.status
    }));
    assert_eq!(joins.await.into_iter().filter(|&status| status < 300).count(), 1);
}

#[tokio::test]
async fn a_ban_a_logout_and_the_hosts_end_reach_every_server() {
    let fleet = Fleet::of(3).await;
    let (id, [mut ann, mut bo, mut cy]) = fleet.race(0, [1, 2, 1], json!({})).await;
    let mut watching = Socket::open(
        &fleet.servers[2],
        &fleet.race(1, [0], json!({})).await.0,
        ann.user.as_ref(),
        None,
    )
    .await;
    let host = &fleet.servers[0];
    host.command(&["ban", ann.user.as_ref().unwrap().account["name"].as_str().unwrap()])
        .await
        .unwrap();
    host.call("DELETE sessions", bo.user.as_ref()).await;
    tokio::join!(ann.is_shut_out(), watching.is_shut_out(), bo.is_shut_out());
    host.command(&["end", &id]).await.unwrap();
    assert_eq!(cy.until("over").await["outcome"]["reason"], "stopped");
}

#[tokio::test]
async fn the_queue_an_event_news_and_who_is_online_span_the_servers() {
    let config = NamedTempFile::new().unwrap();
    let event = "[[events]]\nname = 'Cup'\ngame = 'road'\nevery = '365days'\nseats = 4";
    std::fs::write(&config, format!("[queues.road]\nseats = 2\nwait = '1day'\n{event}")).unwrap();
    let mut fleet = Fleet::of(0).await;
    for _ in 0..3 {
        fleet.add(&["--config", config.path().to_str().unwrap()]).await;
    }
    let (servers, users) = (&fleet.servers, fleet.servers[0].guests::<12>().await);
    let mut feed = Feed::open(&servers[2], &users[0], None).await;
    assert_eq!(feed.next().await, "ready");
    let found = join_all(users.iter().zip(0..).map(async |(user, nth)| {
        servers[nth % 3].queue("POST", "road", user).await;
        servers[(nth + 1) % 3].matched("road", user).await
    }))
    .await;
    assert!(found.iter().all(|id| found.iter().filter(|other| *other == id).count() == 2));
    assert_eq!(fleet.database.execute("SELECT 1 FROM matches").await, 6);
    assert_eq!(feed.next().await, json!(["started", found[0], 1]));

    let _playing = Socket::open(&servers[0], &found[0], Some(&users[0]), None).await;
    let idler = servers[0].guest().await;
    join_all(servers[..2].iter().map(|server| server.get("online", Some(&idler)))).await;
    eventually("both to be seen once", async || {
        let online = servers[2].get("online", None).await;
        let states = |user: &User| {
            let all = online["players"].as_array().unwrap().iter();
            Value::from_iter(
                all.filter(|each| each["name"] == user.account["name"])
                    .map(|each| each["in_match"].clone()),
            )
        };
        json!([states(&idler), states(&users[0])]) == json!([[false], [true]])
    })
    .await;

    let entrants: [User; 3] = servers[0].guests().await;
    let heats = join_all(servers.iter().zip(&entrants).map(async |(server, user)| {
        let heat = server.call("POST schedule/cup/match", Some(user)).await.ok()["id"].take();
        server.join(heat.as_str().unwrap(), user).await.ok();
        heat
    }))
    .await;
    assert_eq!(heats, vec![heats[0].clone(); 3]);
    let id = heats[0].as_str().unwrap();
    let mut socket = Socket::open(&servers[1], id, Some(&entrants[0]), None).await;
    fleet
        .database
        .execute(&format!("UPDATE progress SET wake_ms = 0 WHERE match_id = '{id}'"))
        .await;
    assert_eq!(socket.until("prompt").await["waiting"], Value::from([0, 1, 2]));
}
