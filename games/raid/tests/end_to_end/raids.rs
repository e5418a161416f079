//! Raid, over sockets, in terminals and on the command line.

use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::*;

on_both_databases!(friends_pick_heroes_win_through_a_crash_and_keep_their_record);

fn moves(moves: Value) -> Value {
    json!({"moves": moves})
}

async fn friends_pick_heroes_win_through_a_crash_and_keep_their_record(database: Database) {
    let mut server = Server::on(database).await;
    let [ann, bo] = server.guests().await;
    let made = server
        .post("matches", Some(&ann), json!({"game": "raid", "seats": 3, "bots": 1}))
        .await
        .ok();
    let id = made["id"].as_str().unwrap();
    let seats = format!("matches/{id}/seats");
    let pick = |heroes| json!({"entry": {"heroes": heroes}});
    server.post(&seats, Some(&ann), pick(["mage"])).await.ok();
    let refusal =
        server.post(&seats, Some(&bo), pick(["mage"])).await.refused(400, "invalid_entry");
    assert_eq!(refusal, "another player has picked the Mage");
    server.post(&seats, Some(&bo), pick(["cleric"])).await.ok();

    let mut first = Socket::open(&server, id, Some(&ann), Some(0)).await;
    let mut second = Socket::open(&server, id, Some(&bo), Some(0)).await;
    first.send(json!({"type": "orders", "turn": 1, "ready": false, "orders": moves(json!({"mage": [4, 3]}))})).await;
    assert_eq!(second.until("draft").await["orders"], moves(json!({"mage": [4, 3]})));
    second
        .send(json!({"type": "orders", "turn": 1, "orders": moves(json!({"cleric": [4, 3]}))}))
        .await;
    assert_eq!(
        second.until("error").await["message"],
        "the Cleric cannot go to [4, 3]: the Mage is in the way"
    );
    server.crash_and_restart().await;

    let (mut first, mut second) = (first.again(&server, 0).await, second.again(&server, 0).await);
    assert_eq!(second.until("draft").await["seat"], 0);
    let mut message = first.until("prompt").await;
    while let Some(turn) = message["turn"].as_u64() {
        first.order(turn, json!({})).await;
        second.order(turn, json!({})).await;
        message = first.until("prompt|over").await;
    }
    assert_eq!(message["outcome"]["reason"], "victory");
    server.crash_and_restart().await;
    let home = server.call("GET games/raid/home", Some(&bo)).await.ok();
    assert_eq!(
        home["levels"][0],
        json!({"level": "tutorial", "name": "The Training Golem", "cleared": true, "best_rounds": message["view"]["round"]})
    );
    assert_eq!(home["levels"][1]["cleared"], false);
    server.verified_replay(id).await;
}

#[tokio::test]
async fn a_symbol_that_has_gone_off_is_known_in_later_matches_until_it_is_forgotten() {
    let server = Server::on(Database::sqlite()).await;
    let ann = server.guest().await;
    let mut explained = Vec::new();
    for forgets in [false, true, false] {
        let request = json!({"game": "raid", "seats": 1, "options": {"level": "ogre"}});
        let id = server.post("matches", Some(&ann), request).await.ok()["id"]
            .as_str()
            .unwrap()
            .to_owned();
        server.join(&id, &ann).await.ok();
        let mut socket = Socket::open(&server, &id, Some(&ann), None).await;
        explained.push(socket.until("prompt").await["view"]["marks"][0]["effect"].is_string());
        socket.resign().await;
        socket.until("over").await;
        if forgets {
            server.post("games/raid/home", Some(&ann), json!({"do": "forget_symbols"})).await.ok();
        }
    }
    assert_eq!(explained, [false, true, false]);
}

const LEVEL: &str = "\u{feff}Name = 'Drill'\r\nwidth = 3\r\nheight = 3\r\n\
    boss = { name = 'Post', hp = 2, at = [2, 0] }\r\nheroes = [{ class = 'Cleric', at = [0, 2] }]\r\n";

#[tokio::test]
async fn an_authors_level_is_solved_and_then_won_with_the_mouse() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let file = home.folder.path().join("drill.toml");
    for (text, status, told) in [
        (LEVEL.replace("width = 3", "width = 30"), 2, "level.width: must be from 3 to 12, not 30"),
        (LEVEL.replace("hp = 2", "hp = 99"), 1, "It cannot be won"),
        (LEVEL.into(), 0, "It can be won in round 1, and no sooner."),
    ] {
        std::fs::write(&file, text).unwrap();
        let output = Command::new(program("turnpike-server"))
            .arg("solve")
            .arg(&file)
            .output()
            .await
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && said.contains(told), "{said}");
    }

    let click = |column: u16, row: u16| format!("\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m");
    let mut window = home.window("play raid --level drill.toml");
    window.shows("Sun Ray 1").await;
    window.press(&click(14, 2)).shows("the boss is there").await;
    window.press(&click(9, 4)).shows("Banish 2").await;
    window.press(&click(5, 8)).shows("Victory! Post fell in round 1.").await;
    window.press("r").shows("REPLAY").await;
    window.shows("Cleric: Banish, 2").await;
    window.press("q").closes().await;
}

#[tokio::test]
async fn two_terminals_see_each_others_drafts_and_agree_to_restart() {
    let server = Server::on(Database::sqlite()).await;
    let homes = [Home::new(&server), Home::new(&server)];
    let mut ann = homes[0].window("new raid --level archmage --name Ann");
    let code = ann.shows("pick Rogue").await.split_whitespace().next().unwrap().to_owned();
    ann.press("3").shows("creator, Cleric").await;
    let mut bo = homes[1].window(&format!("join {code} --name Bo"));
    ann.shows("Your move").await;
    ann.press(&["3", Window::UP].concat());
    bo.shows("Banish 2").await;
    ann.press("\r");
    bo.press("\r");
    for window in [&mut ann, &mut bo] {
        window.shows("round 2 of 10").await;
        window.shows("Your move").await;
    }
    ann.press("ry");
    bo.shows("Ann asks to restart").await;
    bo.press("d");
    ann.shows("An ally wants to go on").await;
    bo.press("ry");
    ann.shows("Bo asks to restart").await;
    ann.press("ry");
    ann.shows("round 1 of 10 · attempt 2").await;
}
