//! Screens, fed messages that `scripts/record --screens` took from a real server.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use insta::assert_snapshot;
use ratatui::{Frame, Terminal, backend::TestBackend};
use serde_json::{Value, json};
use turnpike::protocol::{Json, Match, http::Account, socket::ServerMessage};

use super::{Action, Destination, RoomChange, lobby::Lobby, match_screen::MatchScreen};
use crate::recording::Recording;

const MESSAGES: &str = include_str!("messages.jsonl");
const REPLAY: &str = include_str!("replay.jsonl");
pub(super) const SECOND: Duration = Duration::from_secs(1);
pub(super) const ANN: &str = "00000000-0000-0000-0000-00000000000a";
const BO: &str = "00000000-0000-0000-0000-00000000000b";

fn messages() -> Vec<Value> {
    lines(MESSAGES)
}

pub(super) fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn message(kind: &str, turn: u64) -> Value {
    messages().into_iter().find(|each| each["type"] == kind && each["turn"] == turn).unwrap()
}

/// The recorded match, with fixed values for what differs between recordings, and Bo in seat 1.
pub(super) fn info(status: &str) -> Value {
    let mut info = messages()[0]["match"].take();
    (info["code"], info["link"]) = (json!("K7M2QX"), json!("http://127.0.0.1:7420/m/K7M2QX"));
    (info["status"], info["creator"], info["seats"][0]["account"]) =
        (json!(status), json!(ANN), json!(ANN));
    info["seats"][1] = json!({"seat": 1, "occupant": "player", "name": "Bo", "account": BO});
    info
}

pub(super) fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    Json::of(value).read().unwrap()
}

pub(super) fn render(columns: u16, rows: u16, draw: impl FnOnce(&mut Frame)) -> String {
    let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
    terminal.draw(draw).unwrap();
    let cells = terminal.backend().buffer().content.chunks(columns.into());
    let row = |cells: &[ratatui::buffer::Cell]| {
        cells.iter().map(|cell| cell.symbol()).collect::<String>()
    };
    cells.map(|cells| row(cells).trim_end().to_owned() + "\n").collect()
}

pub(super) struct Viewer(pub(super) MatchScreen);

impl Viewer {
    pub(super) fn arriving(info: &Value, account: &str, seat: Option<u16>) -> Self {
        let mut viewer = Self(MatchScreen::live(typed(info), account.parse().unwrap()));
        viewer.receive(&json!({"type": "welcome", "protocol": 1, "match": info, "seat": seat}));
        viewer
    }

    /// A viewer who has followed the race up to a turn's prompt, and watched each turn play.
    fn at_turn(turn: u64, seat: Option<u16>) -> Self {
        let mut viewer = Self::arriving(&info("running"), ANN, seat);
        viewer.receive(&messages()[1]);
        for earlier in 1..turn {
            viewer.receive(&message("prompt", earlier));
            viewer.receive(&message("resolved", earlier));
            viewer.0.pass_time(SECOND);
        }
        viewer.receive(&message("prompt", turn));
        viewer
    }

    fn driving(turn: u64) -> Self {
        let mut viewer = Self::at_turn(turn, Some(0));
        viewer.press("g");
        viewer.receive(&message("preview", turn));
        viewer
    }

    fn replaying() -> Self {
        let mut recording = Recording::parse(REPLAY).unwrap();
        recording.header.info = typed(&info("over"));
        Self(MatchScreen::replay(recording, None).unwrap())
    }

    pub(super) fn receive(&mut self, message: &Value) -> Vec<Value> {
        let envelope = ServerMessage::parse(&message.to_string()).unwrap();
        sent(self.0.receive(envelope.message, envelope.id.and_then(|id| id.as_u64())))
    }

    pub(super) fn press(&mut self, keys: &str) -> Vec<Action> {
        keys.chars().flat_map(|each| self.0.press(key(each))).collect()
    }

    pub(super) fn screen(&self) -> String {
        render(80, 24, |frame| self.0.draw(frame))
    }

    /// The map alone.
    pub(super) fn map(&self) -> String {
        self.screen().lines().skip(1).take(20).flat_map(|row| row.chars().take(55)).collect()
    }

    pub(super) fn status(&self) -> String {
        self.screen().lines().nth(22).unwrap().trim().into()
    }
}

/// `«` and `»` are the arrows with Shift.
pub(super) fn key(name: char) -> KeyEvent {
    let code = match name {
        '←' | '«' => KeyCode::Left,
        '→' | '»' => KeyCode::Right,
        '↑' => KeyCode::Up,
        '↓' => KeyCode::Down,
        '\n' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        letter => KeyCode::Char(letter),
    };
    KeyEvent::new(code, if "«»".contains(name) { KeyModifiers::SHIFT } else { KeyModifiers::NONE })
}

pub(super) fn sent(actions: Vec<Action>) -> Vec<Value> {
    let message = |action| match action {
        Action::Send(message, _) | Action::Submit { message, .. } => {
            serde_json::from_str(Json::of(&message).text()).unwrap()
        }
        other => panic!("{other:?} is not a message"),
    };
    actions.into_iter().map(message).collect()
}

fn orders(turn: u32, steer: f64, throttle: f64, ready: bool) -> Value {
    let vehicles = json!([{"id": 0, "steer": steer, "throttle": throttle}]);
    json!({"type": "orders", "turn": turn, "orders": {"vehicles": vehicles}, "ready": ready})
}

#[test]
fn the_grid() {
    assert_snapshot!(Viewer::at_turn(1, Some(0)).screen());
}

#[test]
fn a_ghost() {
    assert_snapshot!(Viewer::driving(4).screen());
}

#[test]
fn a_corner_that_cannot_be_made() {
    assert_snapshot!(Viewer::driving(6).screen());
}

#[test]
fn the_smallest_window() {
    let mut viewer = Viewer::driving(4);
    viewer.press(" ");
    let driving = render(60, 16, |frame| viewer.0.draw(frame));
    viewer.press("?");
    assert_snapshot!(driving + &render(60, 16, |frame| viewer.0.draw(frame)));
}

#[test]
fn a_spectator_with_chat() {
    let mut viewer = Viewer::at_turn(7, None);
    viewer
        .receive(&json!({"type": "chat", "name": "Bo", "seat": 1, "text": "brake, Ann! ".repeat(6), "account": BO, "line": BO, "sent_ms": 0}));
    assert_snapshot!(viewer.screen());
}

#[test]
fn a_slide_in_a_replay() {
    let mut viewer = Viewer::replaying();
    viewer.press(" 8................");
    assert_snapshot!(viewer.screen());
}

#[test]
fn the_result() {
    let mut viewer = Viewer::at_turn(8, Some(0));
    let mut over = messages().pop().unwrap();
    over["ending"] = json!("The race is over.");
    let standing = |seat: u16| json!({"seat": seat, "place": seat + 1, "won": seat == 0});
    over["outcome"] =
        json!({"reason": "finished", "standings": Vec::from_iter((0..4).map(standing))});
    for (vehicle, place) in over["view"]["vehicles"].as_array_mut().unwrap().iter_mut().zip(1..) {
        vehicle["place"] = json!(place);
        if place < 4 {
            let time = json!(40_000 + 1234 * place);
            (vehicle["status"], vehicle["finish_ms"], vehicle["best_lap_ms"]) =
                (json!("finished"), time.clone(), time);
        }
    }
    viewer.receive(&message("resolved", 8));
    viewer.receive(&over);
    assert!(!viewer.screen().contains("Result"), "the last turn plays first");
    viewer.0.pass_time(SECOND);
    assert_snapshot!(viewer.screen());
    assert!(matches!(
        viewer.press("rm")[..],
        [Action::Go(Destination::Replay(_)), Action::Go(Destination::Rematch(_))]
    ));
}

#[test]
fn the_waiting_room() {
    let mut info = info("open");
    info["seats"][2] = json!({"seat": 2, "occupant": "empty"});
    let mut creator = Viewer::arriving(&info, ANN, Some(0));
    creator.press("↓");
    assert_snapshot!(creator.screen());

    let changes = |viewer: &mut Viewer, keys| {
        let change =
            |action| if let Action::ChangeRoom(_, what) = action { what } else { panic!() };
        viewer.press(keys).into_iter().map(change).collect::<Vec<_>>()
    };
    let unseat_bo = || RoomChange::Unseat(turnpike::protocol::Seat(1));
    assert_eq!(changes(&mut creator, "knkyxnxy"), [unseat_bo(), RoomChange::Cancel]);
    assert_eq!(changes(&mut Viewer::arriving(&info, BO, Some(1)), "sdkxyl"), [unseat_bo()]);
}

#[test]
fn the_lobby() {
    let mut lobby = Lobby::new(
        typed::<Account>(&json!({"id": ANN, "name": "Ann", "guest": true})),
        "http://here",
    );
    lobby.set_matches(Ok(["running", "open", "over"]
        .map(|status| typed::<Match>(&info(status)))
        .into()));
    lobby.set_games(typed(&lines(include_str!("games.json"))[0]["games"]));
    let list = render(80, 16, |frame| lobby.draw(frame));
    "n↓→↓→↓→→".chars().for_each(|each| drop(lobby.press(key(each))));
    assert_snapshot!(list + &render(80, 16, |frame| lobby.draw(frame)));

    let Some(Action::Go(Destination::Create(request))) = lobby.press(key('\n')) else { panic!() };
    assert_eq!(
        request.options.unwrap().text(),
        r#"{"bot_level":"easy","laps":2,"mode":"deathrace","track":"dirt","vehicles":1}"#
    );
    assert!(render(80, 16, |frame| lobby.draw(frame)).contains("Deathrace"), "it may be refused");
}

#[test]
fn each_change_is_sent_as_a_draft_and_enter_commits() {
    let mut viewer = Viewer::at_turn(1, Some(0));
    let [draft, preview] = &sent(viewer.press("↑"))[..] else { panic!() };
    assert_eq!((draft, &preview["type"]), (&orders(1, 0.0, 0.25, false), &json!("preview")));
    assert_eq!(sent(viewer.press("←←←»\n")).pop(), Some(orders(1, -0.28, 0.25, true)));
    assert_eq!(viewer.status(), "Sending your orders…");
    viewer.receive(&json!({"type": "accepted", "turn": 1, "id": 6}));
    viewer.receive(&json!({"type": "waiting", "turn": 1, "waiting": [1]}));
    assert_eq!(viewer.status(), "Ready. Waiting for Bo.");
    assert_eq!(sent(viewer.press("c"))[0], orders(1, 0.0, 0.25, false));
    assert_eq!(viewer.status(), "You changed your orders. Press Enter again.");
}

#[test]
fn a_turn_plays_for_one_second_and_then_everything_hangs_still() {
    let mut viewer = Viewer::driving(6);
    viewer.receive(&message("resolved", 6));
    viewer.receive(&message("prompt", 7));
    let mut maps = Vec::new();
    for _ in 0..4 {
        assert!(viewer.0.is_moving());
        viewer.0.pass_time(SECOND / 4);
        maps.push(viewer.map());
    }
    maps.dedup();
    assert!(maps.len() == 4 && !viewer.0.is_moving());
    viewer.0.pass_time(5 * SECOND);
    assert_eq!(viewer.map(), maps[3]);
    assert!(viewer.screen().lines().next().unwrap().ends_with(" 9s left"));
}

#[test]
fn enter_skips_a_turn_that_is_playing_and_commits_nothing_unseen() {
    let mut viewer = Viewer::driving(2);
    viewer.receive(&message("resolved", 2));
    viewer.receive(&message("prompt", 3));
    assert!(viewer.press("\n").is_empty() && !viewer.0.is_moving());
    assert_eq!(sent(viewer.press("\n")), [orders(3, 0.0, 1.0, true)]);
}

#[test]
fn orders_given_while_offline_are_submitted_and_chat_waits() {
    let mut viewer = Viewer::driving(2);
    viewer.0.connection_lost("the server is restarting".into());
    let submitted = sent(viewer.press("→\ntis it down? quit\n"));
    assert!(viewer.0.exit_message().unwrap().starts_with("Your last orders were not sent."));
    assert_eq!(submitted, [orders(2, 0.1, 1.0, false), orders(2, 0.1, 1.0, true)]);
    viewer.receive(&json!({"type": "welcome", "protocol": 1, "match": info("running"), "seat": 0}));
    viewer.receive(&message("prompt", 2));
    assert!(viewer.0.exit_message().unwrap().starts_with("Your seat is kept."));
    assert_eq!(sent(viewer.press("\n")), [json!({"type": "chat", "text": "is it down? quit"})]);
}

#[test]
fn a_change_that_missed_its_turn_goes_into_the_next_uncommitted() {
    let mut viewer = Viewer::driving(2);
    viewer.press("→\n");
    viewer.receive(&message("resolved", 2));
    assert_eq!(viewer.receive(&message("prompt", 3))[0], orders(3, 0.1, 1.0, false));
}

#[test]
fn a_replay_pauses_steps_seeks_and_changes_speed() {
    let mut viewer = Viewer::replaying();
    for (keys, then, expected) in [
        ("", SECOND, "1.00 of 8 s"),
        ("↑", SECOND, "3.00 of 8 s"),
        ("↓↓", SECOND, "3.50 of 8 s"),
        (" ", SECOND, "3.50 of 8 s"),
        ("..,", SECOND, "3.53 of 8 s"),
        ("←←", SECOND, "2.00 of 8 s"),
        ("→", SECOND, "3.00 of 8 s"),
        ("5", SECOND, "4.00 of 8 s"),
        ("0,", SECOND, "0.00 of 8 s"),
        ("\n", SECOND, "8.00 of 8 s"),
    ] {
        viewer.press(keys);
        viewer.0.pass_time(then);
        assert!(viewer.status().ends_with(expected), "after {keys:?}: {}", viewer.status());
    }
}

#[test]
fn each_camera_key_changes_the_picture_and_sends_nothing() {
    let mut viewer = Viewer::driving(5);
    let home = viewer.map();
    for (there, back) in [("+", "-"), ("w", "f"), ("a", "d"), ("h", "h"), ("o", "o"), ("f", "\t")] {
        assert!(viewer.press(there).is_empty());
        assert_ne!(viewer.map(), home, "{there}");
        viewer.press(back);
        assert_eq!(viewer.map(), home, "{there} and {back}");
    }
}

#[test]
fn no_escape_from_a_server_or_a_file_reaches_the_terminal() {
    let nasty = "a\u{1b}[2J\u{9b}\u{7}";
    let mut info = info("running");
    (info["code"], info["seats"][0]["name"], info["seats"][1]["name"]) =
        (json!(nasty), json!(nasty), json!(nasty));
    let mut viewer = Viewer::driving(4);
    viewer.receive(&json!({"type": "match", "match": info, "seat": 0}));
    viewer.receive(&json!({"type": "chat", "name": nasty, "text": nasty, "account": BO, "line": BO, "sent_ms": 0}));
    viewer.receive(&json!({"type": "error", "code": "internal", "message": nasty}));
    viewer.receive(&json!({"type": "over", "outcome": {"reason": nasty, "standings": []}}));
    let screen = viewer.screen();
    assert!(screen.matches("[2J").count() >= 6, "{screen}");
    assert!(!screen.replace('\n', "").contains(char::is_control), "{screen:?}");
}

#[test]
fn a_replay_with_absurd_numbers_is_still_drawn() {
    let lines = lines(REPLAY)[..3].to_vec();
    let [most, least] = [json!(i32::MAX), json!(i32::MIN)];
    for (line, pointer, value) in [
        (0, "/scene/line", json!([])),
        (0, "/scene/line", json!([[0, 0], [0, 0], [0, 0]])),
        (0, "/scene/walls", json!([[], [[most, least], [least, most]]])),
        (0, "/scene/width", most.clone()),
        (0, "/view/vehicles", json!([])),
        (0, "/view/vehicles/0/size", json!([most, least])),
        (0, "/view/vehicles/0/id", json!(u16::MAX)),
        (0, "/view/vehicles/0/velocity", json!([most, most])),
        (0, "/match/seats", json!([])),
        (1, "/frames/vehicles/0/x", json!([most])),
        (1, "/frames", json!(null)),
        (
            1,
            "/events",
            json!([{"kind": "explosion", "tick": 0, "of": "?", "x": most, "y": 0, "radius": most, "vehicle": 77}]),
        ),
        (
            1,
            "/events",
            json!([{"kind": "critical", "tick": 0, "vehicle": 0, "part": "crew", "crew": 99, "health": 255}]),
        ),
        (
            1,
            "/events",
            json!([{"kind": "shot", "tick": 0, "vehicle": 0, "gun": 9, "weapon": "?", "target": 0, "hit": true}]),
        ),
        (1, "/events", json!([{"kind": "retired", "tick": u64::MAX, "vehicle": 77}])),
    ] {
        let mut lines = lines.clone();
        *lines[line].pointer_mut(pointer).unwrap() = value;
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let mut viewer =
            Viewer(MatchScreen::replay(Recording::parse(&text).unwrap(), None).unwrap());
        for keys in ["", "o", "fff", "+++++++++++.", "→", "l↑", "--------------------h", "\n"] {
            viewer.press(keys);
            assert!(viewer.screen().contains("REPLAY"), "{pointer}");
        }
    }
}
