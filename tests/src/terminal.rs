//! The client's screens, in a real terminal.

use serde_json::json;

use crate::harness::*;

on_both_databases!(two_friends_race_through_a_crash_and_ask_for_a_rematch);

async fn two_friends_race_through_a_crash_and_ask_for_a_rematch(database: Database) {
    let mut server = Server::on(database).await;
    let homes = [Home::new(&server), Home::new(&server)];
    let mut ann =
        homes[0].window("new road --seats 3 --bots 1 --turn 10m --max-turns 2 --name Ann");
    let code = ann
        .shows("starts when every seat is taken")
        .await
        .split_whitespace()
        .next()
        .unwrap()
        .to_owned();
    let mut bo = homes[1].window(&format!("join {code} --name Bo"));
    bo.shows("Press ↑ for gas").await;
    ann.shows("Press ↑ for gas").await;

    ann.press("g\r").shows("Ready. Waiting for Bo.").await;
    ann.press("thurry up\r");
    bo.shows("Ann: hurry up").await;
    server.kill().await;
    bo.shows("Connection lost. Reconnecting").await;
    bo.press(&[Window::UP, Window::UP, Window::LEFT, "\r"].concat());
    server.start_again().await;

    for window in [&mut ann, &mut bo] {
        window.shows("turn 2 ·").await;
        window.shows("Your move").await;
        window.press("\r");
    }
    for window in [&mut ann, &mut bo] {
        window.shows("The match reached its last turn.").await;
    }
    let replay = server.verified_replay(&code).await;
    let orders = &replay[1]["orders"];
    assert_eq!(
        json!([orders[0]["orders"], orders[1]["orders"]]),
        json!([drive(0, 0.0, 1.0), drive(1, -0.1, 0.5)])
    );

    ann.press("r").shows("REPLAY").await;
    ann.shows("playing").await;
    ann.shows("2.00 of 2 s").await;
    ann.press(",").shows("1.97 of 2 s").await;
    ann.press("\r").shows("m rematch").await;
    ann.press("m").shows("starts when every seat is taken").await;
    bo.press("m").shows("turn 1 ·").await;
    ann.shows("turn 1 ·").await;
    assert!(ann.press("q").closes().await.contains("Your seat is kept. To return: turnpike join"));
}

#[tokio::test]
async fn controls_left_uncommitted_count_at_the_deadline() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let mut window = home.window("play road --mode practice --bots 0 --turn 300ms");
    let code = window.shows("km/h").await.split_whitespace().next().unwrap().to_owned();
    window.press(&[Window::RIGHT, "g"].concat());
    let mut watcher = Socket::open(&server, &code, None, None).await;
    while watcher.until("prompt").await["view"]["vehicles"][0]["yaw"].as_i64().unwrap() >= 0 {}
}

#[tokio::test]
async fn the_lobby_leads_to_a_race_that_follows_resizes() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let mut window = home.window("");
    window.shows("No matches yet").await;
    window.press("p").shows("Bot 4").await;
    window.resize(40, 10).shows("Make the window at least").await;
    let wide = window.resize(120, 40).shows("? keys").await;
    assert_eq!(wide.lines().count(), 40);

    window.press("xy").shows("ended by resignation.").await;
    window.press("\x1b").shows("over                  you, 3 bots").await;
    window
        .press(&["n", Window::DOWN, Window::DOWN, Window::RIGHT, "\r"].concat())
        .shows("road, race, dirt")
        .await;
    window.shows("s start with bots").await;
    window.press("s").shows("dirt · turn 1").await;
    window.press("\x03").closes().await;
}

#[tokio::test]
async fn a_saved_replay_plays_with_no_server() {
    let mut server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let made = home.json("new road --seats 2 --bots 2 --min-turn 0s --laps 1").await;
    let code = made["code"].as_str().unwrap();
    home.succeeds(&format!("watch {code} --json"), "").await;
    home.succeeds(&format!("replay {code} --save race.jsonl"), "").await;
    server.kill().await;

    let mut window = home.window("replay race.jsonl");
    window.shows("playing").await;
    window.press("\r").shows("The race is over.").await;
    window.press("q").closes().await;
}

#[tokio::test]
async fn a_car_is_bought_fitted_and_taken_into_a_fight_on_a_players_own_track() {
    let server = Server::on(Database::sqlite()).await;
    let home = Home::new(&server);
    let mut window = home.window("garage");
    window.shows("$4,000").await;
    window.press(&["3", Window::DOWN, "\r"].concat()).shows("Buy the buggy? You pay $3,100.").await;
    window.press("y").shows("You paid $3,100").await;
    window
        .press(&[&Window::DOWN.repeat(3), "\r"].concat())
        .shows("Nose gun, 120°: Flamethrower")
        .await;
    window.press("\ry").shows("You paid $300").await;
    window.press("q").closes().await;

    let track = home.folder.path().join("pit.toml");
    std::fs::write(&track, "\u{feff}Name = 'Pit'\r\n[Field]\r\nsize = 9\r\n").unwrap();
    let play = "play road --mode arena --track pit.toml";
    assert!(
        home.fails(&format!("{play} --json"), "")
            .await
            .contains("track.field.size: must be from 60 to 4000, not 9")
    );
    std::fs::write(&track, "\u{feff}Name = 'Pit'\r\n[Field]\r\nsize = 70\r\n").unwrap();
    let mut window = home.window(play);
    assert!(
        window
            .shows("puts nothing at stake")
            .await
            .contains("machine gun, machine gun, oil dropper")
    );
    window.press("\r").shows("Pit · turn 1").await;
    window.press("e\t").shows("at #2's front: ").await;
    window.press("\r").shows("#1's machine gun").await;
    window.press("xy").shows("g wasteland").await;
    window.press("g").shows("There was no prize.").await;
    assert!(home.succeeds("garage", "").await.contains("You have $600, and are in Tollgate."));
}

#[tokio::test]
async fn no_color_takes_away_the_colours_and_nothing_else() {
    let server = Server::on(Database::sqlite()).await;
    let mut counts = Vec::new();
    for value in ["", "1"] {
        let home = Home::new(&server);
        let mut window = home.window_with_no_color("play raid --seed 1", value);
        window.shows("round 1").await;
        counts.push(window.styled_cells());
    }
    assert!(counts[0].iter().all(|&count| count > 0), "{counts:?}");
    assert_eq!(counts[1], [0, counts[0][1]]);
}

#[tokio::test]
async fn long_chat_lines_leave_the_track_in_sight() {
    let server = Server::on(Database::sqlite()).await;
    let (id, [mut ann, _bo]) = server.race(json!({})).await;
    let home = Home::new(&server);
    let mut window = home.window(&format!("watch {id}"));
    window.shows("turn 1").await;
    for letter in ["x", "z"] {
        ann.send(json!({"type": "chat", "text": letter.repeat(500)})).await;
    }
    let screen = window.shows("zzzz").await;
    let rows = screen.lines().filter(|row| row.contains("xxxx") || row.contains("zzzz")).count();
    assert!(rows <= 3 && screen.contains("↳zzzz"), "{screen}");
}
