//! Games in JavaScript, on the stock server.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const MARKET: &str = include_str!("market.js");

/// Each turn adds STEP to a count, unless the orders are code to run.
const COUNT: &str = "export default {
  name: 'count', seats: 1, revealsReplay: true,
  setup: () => ({ count: 0 }),
  status: ({ state, turn }) => (turn > 3 ? { scores: [state.count] } : { waiting: [0] }),
  check({ orders }) { if (orders.check) eval(orders.check); },
  resolve({ state, moves }) { eval(moves[0].orders.resolve); state.count += STEP; state.roll = Math.random(); },
  view: ({ state }) => state,
};";

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, source: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.save(name, source);
        folder
    }

    fn counting_by(step: u32) -> Self {
        Self::with("count.js", &COUNT.replace("STEP", &step.to_string()))
    }

    fn save(&self, name: &str, source: &str) {
        std::fs::write(self.0.path().join(name), source).unwrap();
    }

    fn flags(&self) -> [&str; 2] {
        ["--games", self.0.path().to_str().unwrap()]
    }
}

async fn new_count(server: &Server) -> (String, Socket) {
    server.solo(&server.guest().await, json!({"game": "count", "seats": 1})).await
}

/// Plays a turn, and returns the count after it.
async fn count(socket: &mut Socket, turn: u64) -> Value {
    socket.order(turn, json!({})).await;
    socket.until("resolved").await;
    socket.until("prompt|over").await["view"]["count"].take()
}

async fn run(words: &[&str]) -> (bool, String) {
    let output =
        tokio::process::Command::new(program("turnpike-server")).args(words).env_clear().output();
    let output = in_time("the command's end", output).await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

on_both_databases!(
    a_match_ends_on_the_script_that_it_began_with,
    every_optional_part_of_a_game_works_in_a_script,
    players_meet_by_an_alias_and_choose_their_seats,
);

async fn a_match_ends_on_the_script_that_it_began_with(database: Database) {
    let folder = Folder::counting_by(1);
    let mut server = Server::of("turnpike-server", database, &folder.flags()).await;
    let (id, mut old) = new_count(&server).await;
    assert_eq!(count(&mut old, 1).await, 1);

    folder.save("count.js", "export default {\n oops oops");
    eventually("the error", async || server.log().contains("count.js:2")).await;
    assert_eq!(count(&mut new_count(&server).await.1, 1).await, 1);
    folder.save("count.js", &COUNT.replace("STEP", "10"));
    eventually("the reload", async || server.log().contains("take a new script")).await;
    assert_eq!(count(&mut new_count(&server).await.1, 1).await, 10);
    assert_eq!(count(&mut old, 2).await, 2);

    std::fs::remove_file(folder.0.path().join("count.js")).unwrap();
    server.crash_and_restart().await;
    assert_eq!(count(&mut old.again(&server, 2).await, 3).await, 3);

    let replay = server.replay(&id).await;
    assert!(replay[0]["script"].as_str().unwrap().len() == 64);
    let text = server.call(&format!("GET matches/{id}/replay"), None).await.ok();
    assert!(!text.as_str().unwrap().contains("Math.random"));
    folder.save("replay.jsonl", text.as_str().unwrap());
    let file = folder.0.path().join("replay.jsonl");
    let verify = ["verify", file.to_str().unwrap()];
    assert!(server.command(&verify).await.unwrap().contains("The replay is true"));
    let with = async |games: Folder| {
        run(&[&verify[..], &games.flags(), &["--database-url", "sqlite:///nowhere/none.db"]]
            .concat())
        .await
    };
    assert!(with(Folder::counting_by(1)).await.0);
    let (passed, why) = with(Folder::counting_by(10)).await;
    assert!(!passed && why.contains(replay[0]["script"].as_str().unwrap()), "{why}");
    folder.save("replay.jsonl", &text.as_str().unwrap().replace("\"count\":2", "\"count\":9"));
    assert!(server.command(&verify).await.unwrap_err().contains("turn 2"));
}

#[tokio::test]
async fn a_server_that_never_had_the_script_takes_its_match_over() {
    let (folder, mut fleet) = (Folder::counting_by(1), Fleet::of(0).await);
    fleet.add(&folder.flags()).await;
    let (id, mut socket) = new_count(&fleet.servers[0]).await;
    assert_eq!(count(&mut socket, 1).await, 1);
    fleet.add(&[]).await;
    fleet.settle().await;
    let mut socket = Socket::open(&fleet.servers[1], &id, socket.user.as_ref(), Some(1)).await;
    socket.until("prompt").await;
    fleet.servers[0].kill().await;
    while socket.until("prompt|error").await["type"] == "error" {}
    assert_eq!(count(&mut socket, 2).await, 2);
}

#[tokio::test]
async fn a_fault_ends_its_own_match_and_one_in_check_only_refuses() {
    let folder = Folder::counting_by(1);
    let server = Server::of("turnpike-server", Database::sqlite(), &folder.flags()).await;
    let (_, mut bystander) = new_count(&server).await;
    for code in [
        "for (;;);",
        "for (const all = []; ; ) all.push('x'.repeat(1e6) + 1)",
        "(function f() { f() })()",
        "state.count = NaN",
    ] {
        let (_, mut socket) = new_count(&server).await;
        socket.send(json!({"type": "orders", "turn": 1, "orders": {"check": code}})).await;
        assert_eq!(socket.until("error").await["code"], "invalid_orders");
        socket.send(json!({"type": "orders", "turn": 1, "orders": {"resolve": code}})).await;
        assert_eq!(socket.until("error").await["code"], "internal");
        assert_eq!(socket.until("over").await["outcome"]["reason"], "fault");
    }
    let log = server.log();
    assert_eq!(
        [
            log.matches("`check` (count.js:5)").count(),
            log.matches("`resolve` (count.js:6)").count()
        ],
        [4, 4],
        "{log}"
    );
    assert_eq!(count(&mut bystander, 1).await, 1);
}

#[tokio::test]
async fn sockets_are_served_while_a_check_loops() {
    let folder = Folder::counting_by(1);
    let server = Server::of(
        "turnpike-server",
        Database::sqlite(),
        &[&folder.flags()[..], &["--io-threads", "1"]].concat(),
    )
    .await;
    let ((_, mut looping), (_, mut bystander)) =
        (new_count(&server).await, new_count(&server).await);
    for _ in 0..3 {
        looping.send(json!({"type": "orders", "turn": 1, "orders": {"check": "for (;;);"}})).await;
    }
    looping.until("error").await;
    for turn in 1..=3 {
        assert_eq!(count(&mut bystander, turn).await, turn);
    }
    assert!(server.log().matches("ran for more than").count() < 3);
}

#[tokio::test]
async fn calls_that_cannot_be_interrupted_end_their_matches_and_spare_the_server() {
    let folder = Folder::counting_by(1);
    let server = Server::of("turnpike-server", Database::sqlite(), &folder.flags()).await;
    let (stuck, deep) = (
        "'a'.repeat(4e6).indexOf('a'.repeat(2e6) + 'b')",
        "let i = [1].values(); for (let n = 1e5; n--; ) i = i.drop(0); i.next(); throw 1",
    );
    let mut ids = Vec::new();
    for orders in [json!({"resolve": deep}), json!({"resolve": stuck}), json!({"check": stuck})] {
        let (id, mut socket) = new_count(&server).await;
        socket.send(json!({"type": "orders", "turn": 1, "orders": orders})).await;
        ids.push((id, socket));
    }
    for ((id, _), reason) in ids.iter().zip(["fault", "fault", "stopped"]) {
        eventually("the end", async || server.info(id).await["outcome"]["reason"] == reason).await;
    }
    assert!(server.log().contains("`check` (count.js:5) is stuck"));
    assert_eq!(count(&mut new_count(&server).await.1, 1).await, 1);
}

#[tokio::test]
async fn a_stream_of_slow_orders_does_not_hold_back_an_acknowledgement() {
    let folder = Folder::counting_by(1);
    let server = Server::of("turnpike-server", Database::sqlite(), &folder.flags()).await;
    let (_, mut socket) = new_count(&server).await;
    socket.send(json!({"type": "orders", "turn": 1, "orders": {}, "ready": false})).await;
    for _ in 0..150 {
        socket.send(json!({"type": "orders", "turn": 1, "orders": {"check": "for (let n = 1e6; n--; ); throw 1"}})).await;
    }
    while socket.until("accepted|error").await["type"] == "error" {}
    assert!(socket.seen("error").len() < 100);
}

#[tokio::test]
async fn a_script_that_cannot_be_served_stops_the_start() {
    let good = COUNT.replace("STEP", "1");
    for (source, cause) in [
        ("\n\nexport default {".into(), "other.js:3"),
        (good.clone(), "two games are called count"),
        (good.replace("'count'", "'road'"), "two games are called road"),
        (good.replace("'count'", "'My Game'"), "small letters"),
        (good.replace("'count', seats: 1", "'other', seats: [3, 2]"), "seats of other"),
    ] {
        let folder = Folder::with("count.js", &good);
        folder.save("other.js", &source);
        let (started, why) = run(&folder.flags()).await;
        assert!(!started && why.contains("other.js does not load") && why.contains(cause), "{why}");
    }
    assert!(
        run(&["--games", "/no/such/folder"])
            .await
            .1
            .contains("cannot read the folder /no/such/folder")
    );
}

#[tokio::test]
async fn the_commands_simulate_and_test_take_scripts() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/scripts");
    let simulate =
        async || run(&["simulate", "bids", "--games", folder, "--matches", "20", "--json"]).await;
    let (first, second) = (simulate().await, simulate().await);
    assert!(first.0 && first == second && first.1.contains(r#""finished":20"#), "{first:?}");
    assert_eq!(
        run(&["test", "--games", folder, "--seats", "2"]).await,
        (true, "bids passes.\n".into())
    );
    assert!(run(&["test"]).await.1.contains("no script to test"));
}

async fn every_optional_part_of_a_game_works_in_a_script(database: Database) {
    let folder = Folder::with("market.js", MARKET);
    let server = Server::of("turnpike-server", database, &folder.flags()).await;
    let [ann, bo] = server.guests().await;
    let buy = async |user, hat: &str| {
        server.post("games/market/home", Some(user), json!({"do": "buy", "hat": hat})).await
    };
    assert_eq!(buy(&ann, "felt").await.ok()["coins"], 3);
    assert_eq!(buy(&ann, "silk").await.refused(400, "invalid_deed"), "you cannot buy that");
    assert_eq!(server.call("GET games/market/world", None).await.ok()["price"], 8);
    assert_eq!(
        server.characters(&ann).await.iter().filter(|each| each["name"] == "Trader").count(),
        1
    );
    assert_eq!(
        server.call("GET games/market/schemas/orders", None).await.ok(),
        json!({"type": "object"})
    );

    let id = server.create(&ann, json!({"game": "market", "seats": 2})).await;
    assert_eq!(
        server.post(&format!("matches/{id}/stakes"), Some(&ann), json!({})).await.ok()["stakes"],
        json!(["You wear felt."])
    );
    server.join(&id, &ann).await.ok();
    let [twin] = server.guests().await;
    buy(&twin, "felt").await.ok();
    assert_eq!(server.join(&id, &twin).await.refused(400, "invalid_entry"), "someone wears that");
    server.join(&id, &bo).await.ok();
    let info = server.info(&id).await;
    assert_eq!([&info["summary"], &info["seats"][0]["party_text"]], ["5", "in felt"]);

    let mut first = Socket::open(&server, &id, Some(&ann), None).await;
    let mut second = Socket::open(&server, &id, Some(&bo), None).await;
    let prompt = first.until("prompt").await;
    assert_eq!(
        (&prompt["view"]["hats"], &prompt["choices"][0]["label"]),
        (&json!(["felt", "none"]), &json!("One"))
    );
    assert_eq!(prompt["clocks"][1], json!({"ms_left": 60_000, "running": false}));
    first.send(json!({"type": "preview", "turn": 1, "orders": {"add": 2}})).await;
    assert_eq!(first.until("preview").await["preview"], json!({"pot": 2}));
    first.send(json!({"type": "ask", "turn": 1, "question": "left"})).await;
    assert_eq!(first.until("answer").await["answer"], 5);
    second.order(1, json!({"wave": true})).await;
    assert_eq!(first.until("prompt").await["view"]["waves"], 1);
    first.order(2, json!({"add": 1})).await;
    let resolved = first.until("resolved").await;
    assert_eq!(
        (&resolved["frames"], &resolved["log"][0]["text"]),
        (&json!([0, 1]), &json!("The pot is 1."))
    );
    assert_eq!(first.until("prompt").await["can_undo"], true);
    first.send(json!({"type": "undo", "turn": 3})).await;
    assert_eq!(first.until("prompt").await["view"]["pot"], 0);
    first.order(4, json!({"add": 3})).await;
    first.until("prompt").await;

    // The match goes on under version 1, but its homes are settled by version 2.
    let upgrade = "version: 2, upgrade: ({ part, stored }) => (part === 'state' ? { ...stored, pot: 100 * stored.pot } : stored),";
    folder.save("market.js", &MARKET.replace("version: 1,", upgrade));
    eventually("the reload", async || server.log().contains("take a new script")).await;
    buy(&bo, "wool").await.ok();
    second.order(5, json!({"add": 2})).await;
    let over = second.until("over").await;
    assert_eq!((&over["ending"], &over["view"]["pot"]), (&json!("It reached 5."), &json!(5)));
    let home = server.call("GET games/market/home", Some(&bo)).await.ok();
    assert_eq!([&home["coins"], &home["away"]], [501, 0]);
    assert!(server.call("GET games/market/records", None).await.ok().to_string().contains("coins"));
}

async fn players_meet_by_an_alias_and_choose_their_seats(database: Database) {
    let server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let make = async |user| {
        server.create(user, json!({"game": "road", "seats": 2, "alias": "friday"})).await
    };
    let (id, same) = tokio::join!(make(&ann), make(&bo));
    assert_eq!(id, same);
    let sit = async |user, seat| {
        server.post(&format!("matches/{id}/seats"), Some(user), json!({"seat": seat})).await
    };
    assert_eq!(sit(&ann, 1).await.ok()["seat"], 1);
    assert_eq!(sit(&ann, 0).await.ok()["seat"], 1);
    for taken in [1, 2] {
        sit(&bo, taken).await.refused(409, "match_full");
    }
    assert_eq!(sit(&bo, 0).await.ok()["seat"], 0);
    assert_eq!(make(&bo).await, id);
    let seeded = json!({"game": "road", "seats": 2, "alias": "other", "seed": "known"});
    server.post("matches", Some(&ann), seeded).await.refused(400, "bad_request");
    server.command(&["end", &id]).await.unwrap();
    assert_ne!(make(&bo).await, id);
}
