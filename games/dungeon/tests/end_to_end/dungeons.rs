//! `dungeon`: its clock, its town and its screens.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

on_both_databases!(
    an_order_on_the_clock_acts_once_however_late_and_often_it_is_sent,
    a_trip_is_settled_once_and_nothing_is_spent_twice,
);

const HOME: &str = "games/dungeon/home";

fn attack(actor: &Value) -> Value {
    json!({"actions": [{"actor": actor, "do": "attack"}]})
}

fn events(socket: &Socket) -> impl Iterator<Item = &Value> {
    socket.seen("resolved").into_iter().flat_map(|turn| turn["events"].as_array().unwrap())
}

async fn an_order_on_the_clock_acts_once_however_late_and_often_it_is_sent(database: Database) {
    let mut server = Server::on(database).await;
    let fighter = |name| json!([{"name": name, "hp": 10_000, "str": 1, "dex": 60}]);
    let skirmish = json!({"party": fighter("Ann"), "enemies": fighter("Orc")});
    let options = json!({"initiative": "atb", "clock": "active", "skirmish": skirmish});
    let settings = json!({"game": "dungeon", "turn_ms": 100, "options": options});
    let (id, [mut ann]) = server.race(settings).await;
    let acts = |socket: &Socket, actor: u64| {
        events(socket).filter(|each| each["kind"] == "acted" && each["actor"] == actor).count()
    };
    while acts(&ann, 1) < 3 {
        ann.until("prompt").await;
    }
    let prompts = ann.seen("prompt");
    let called = prompts.iter().find(|each| each["view"]["ready"] == json!([0])).unwrap();
    let order = json!({"type": "orders", "turn": called["turn"], "orders": attack(&json!(0))});
    ann.send(order.clone()).await;
    let accepted_for = ann.until("accepted").await["turn"].as_u64().unwrap();
    assert!(accepted_for > order["turn"].as_u64().unwrap());

    server.crash_and_restart().await;
    let mut ann = ann.again(&server, 0).await;
    let mut answers = Vec::new();
    while answers.iter().filter(|code| *code == "stale_turn").count() < 4 {
        ann.until("prompt").await;
        ann.send(order.clone()).await;
        answers.push(ann.until("accepted|error").await["code"].take());
    }
    ann.resign().await;
    ann.until("over").await;
    assert!(acts(&ann, 0) == 1 && ann.last("prompt")["view"]["ready"] == json!([0]), "{answers:?}");
    server.verified_replay(&id).await;
}

async fn a_trip_is_settled_once_and_nothing_is_spent_twice(database: Database) {
    let mut server = Server::on(database).await;
    let ann = server.guest().await;
    let craft = |item| server.post(HOME, Some(&ann), json!({"do": "craft", "item": item}));
    craft("potion").await.ok();
    let made = join_all((0..8).map(|_| craft("leather"))).await;
    assert_eq!(made.iter().filter(|answer| answer.status == 200).count(), 1);

    let ids =
        join_all((0..4).map(|_| server.create(&ann, json!({"game": "dungeon", "seats": 1})))).await;
    join_all(ids.iter().map(|id| async { server.join(id, &ann).await.ok() })).await;
    let town = server.call(&format!("GET {HOME}"), Some(&ann)).await.ok();
    let (hero, mut seen) = (&town["adventurers"][0], Vec::new());
    for id in &ids {
        let view = Socket::open(&server, id, None, None).await.until("prompt").await["view"].take();
        let has_potion = view["companies"][0]["items"] == json!({"potion": 1});
        seen.push((view["combatants"][0]["name"] == hero["name"], has_potion));
    }
    seen.sort();
    assert_eq!(seen, [(false, false), (false, false), (false, false), (true, true)]);

    let id = hero["in_match"].as_str().unwrap();
    let mut socket = Socket::open(&server, id, Some(&ann), Some(0)).await;
    while let prompt = socket.until("prompt|over").await
        && let Some(turn) = prompt["turn"].as_u64()
    {
        match (prompt["view"]["phase"].as_str(), prompt["view"]["ready"].get(0)) {
            (Some("map"), _) => socket.order(turn, json!({"vote": "explore"})).await,
            (_, Some(actor)) => socket.order(turn, attack(actor)).await,
            _ => {}
        }
    }
    let over = socket.last("over");
    server.crash_and_restart().await;
    socket.again(&server, 0).await.until("over").await;
    let after = server.call(&format!("GET {HOME}"), Some(&ann)).await.ok();
    let loot = over["view"]["companies"][0]["loot"]["gold"].as_u64().unwrap();
    assert_eq!(
        (&over["outcome"]["reason"], &after["purse"]["gold"]),
        (&json!("cleared"), &json!(25 + loot))
    );
    assert_eq!(
        (&after["dungeons"][1]["open"], &after["adventurers"][0]["in_match"]),
        (&json!(true), &Value::Null)
    );
    assert_eq!(server.characters(&ann).await[0]["matches_won"], 1);
    server.verified_replay(id).await;
}

#[tokio::test]
async fn a_terminal_goes_from_the_town_to_the_cave_and_back() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    assert!(home.succeeds("town", "").await.contains("You have 60 gold and 4 materials."));
    let refusal = home.fails("--json play dungeon --dungeon 2", "").await;
    assert!(refusal.contains("all of the Goblin Warren"), "{refusal}");
    assert_eq!(home.json("matches").await["matches"][0]["outcome"]["reason"], "cancelled");
    let mut window = home.window("town");
    window.shows("Mossy Cave").await;
    window.press(&Window::RIGHT.repeat(3)).press("\ry").shows("Made: dagger.").await;
    window.press(&Window::LEFT.repeat(2)).press("w\r").shows("has the dagger.").await;
    window.press(Window::LEFT).press("\r").shows("Where to?").await;
    window.press("\x1b").shows("d town").await;
    window.press("d").shows("Return to your trip").await;
    window.press("\r").shows("Where to?").await;
    window.press(Window::UP).press("\r\r").shows("The party has gone home.").await;
    window.press("g").shows("You brought no loot home.").await;
    window.press("q").closes().await;
}

#[tokio::test]
async fn a_terminal_fights_on_the_clock_through_a_crash() {
    let mut server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let skirmish = json!({
        "party": [{"name": "Ann", "hp": 9000, "str": 10, "dex": 50}],
        "enemies": [{"name": "Orc", "hp": 20, "str": 1, "dex": 30}],
    });
    let flags = "--initiative atb --clock active --turn 200ms";
    let mut window = home.window(&format!("play dungeon {flags} --option skirmish={skirmish}"));
    window.shows("Orc attacks.").await;
    window.press("\r").shows("It takes 31 dex to outspeed it").await;
    server.kill().await;
    window.shows("Reconnecting").await;
    window.press("\r");
    server.start_again().await;
    window.shows("10/20").await;
    window.shows("Ann is ready.").await;
    window.press("\r\r").shows("Victory!").await;
}
