//! Runs a small dice game through the host and the verifier.

use std::sync::atomic::{AtomicU32, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::{
    host::{Error, Position, Rules, Step, Verifier, Versioned},
    *,
};
use turnpike_protocol::replay::{Line, Submission};

/// Three rounds of adding a stake and a secret roll to one's score. Seats 0 and 1 are allies.
struct Stakes<const VERSION: u32 = 1>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Options {
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Flaw {
    Panics,
    Overflows,
    RemembersOtherMatches,
}

#[derive(Clone, Serialize, Deserialize)]
struct Scores {
    round: u32,
    scores: Vec<f32>,
}

impl<const VERSION: u32> Game for Stakes<VERSION> {
    const NAME: &str = "stakes";
    const SEATS: std::ops::RangeInclusive<u16> = 1..=4;
    const RULES_VERSION: u32 = VERSION;
    const REVEALS_REPLAY: bool = true;
    type Options = Options;
    type Scene = Option<Flaw>;
    type State = Scores;
    type Orders = f32;
    type View = Vec<Option<f32>>;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        _: &mut Dice,
    ) -> Result<(Option<Flaw>, Scores), Refusal> {
        Ok((options.flaw, Scores { round: 0, scores: vec![0.0; entrants.len()] }))
    }

    fn status(_: &Option<Flaw>, state: &Scores) -> Status {
        match state.round {
            3 => Status::Over(Outcome::new("done", vec![])),
            _ => Status::Waiting((0..state.scores.len() as u16).map(Seat).collect()),
        }
    }

    fn check(_: &Option<Flaw>, _: &Scores, proposal: &Proposal<f32>) -> Result<(), Refusal> {
        match proposal.drafts.iter().find(|draft| draft.orders == proposal.orders) {
            Some(draft) => Err(Refusal::new(format!("seat {} staked that", draft.seat))),
            None => Ok(()),
        }
    }

    fn resolve(
        flaw: &Option<Flaw>,
        state: &mut Scores,
        moves: &[Move<f32>],
        dice: &mut Dice,
    ) -> Report {
        static TURNS_EVER: AtomicU32 = AtomicU32::new(0);
        let mut report = Report::default();
        state.round += 1;
        for each in moves {
            let roll = dice.below(1000);
            state.scores[each.seat.index()] += each.orders().unwrap_or(&0.0) + roll as f32;
            report.tell(Audience::Seats(vec![each.seat]), &json!({"kind": "roll", "roll": roll}));
        }
        match flaw {
            Some(Flaw::Panics) => panic!("on purpose"),
            Some(Flaw::Overflows) => state.scores[0] = f32::NAN,
            Some(Flaw::RemembersOtherMatches) if state.round == 2 => {
                state.scores[0] += TURNS_EVER.fetch_add(1, Ordering::Relaxed) as f32;
            }
            _ => {}
        }
        report.show(&[state.round]);
        report
    }

    fn view(_: &Option<Flaw>, state: &Scores, viewer: Viewer) -> Self::View {
        let sees = |seat| viewer == Viewer::Revealed || viewer == Viewer::Seat(Seat(seat));
        (0..).zip(&state.scores).map(|(seat, score)| sees(seat).then_some(*score)).collect()
    }

    fn shares(_: &Option<Flaw>, _: &Scores, seat: Seat, ally: Seat) -> bool {
        seat.0 < 2 && ally.0 < 2
    }

    fn bot(_: &Option<Flaw>, _: &Self::View, _: &mut Bot<f32>) -> Option<f32> {
        Some(7.0)
    }

    fn upgrade(part: Part, _: u32, stored: Json) -> Json {
        match part {
            Part::State => Json::of(&Scores { scores: vec![9.0; 4], ..stored.read().unwrap() }),
            _ => stored,
        }
    }
}

/// Three players and a bot.
fn entrants() -> Vec<Entrant> {
    let by = |seat| if seat < 3 { By::Player } else { By::Bot };
    (0..4).map(|seat| Entrant::builder().seat(Seat(seat)).by(by(seat)).name("n").build()).collect()
}

fn start(options: &Value) -> Step {
    Rules::of::<Stakes>().start(&Json::of(options), entrants(), "seed").unwrap()
}

fn fresh() -> Position {
    start(&json!({})).position
}

fn stake(seat: u16, amount: f32) -> Submission {
    Submission::orders(Seat(seat), By::Player, Json::of(&amount))
}

fn replay(options: Value) -> Vec<Value> {
    let mut step = start(&options);
    let info = json!({
        "id": "00000000-0000-0000-0000-000000000000", "creator": "00000000-0000-0000-0000-000000000000",
        "code": "", "link": "", "game": "stakes", "status": "over", "turn": 3, "seed_chosen": true,
        "seats": [], "options": options, "created_ms": 0,
    });
    let mut lines = vec![json!({
        "type": "header", "format": 1, "match": info, "rules_version": 1, "options": options,
        "entrants": entrants(), "scene": step.position.scene(), "seed": "seed",
        "view": step.record.clone().revealed_line().view,
    })];
    while step.position.outcome().is_none() {
        step = step.position.play(vec![stake(1, 2.0), stake(0, 1.0)]).unwrap();
        lines.push(json!(Line::Turn(step.record.clone().revealed_line())));
    }
    lines.push(json!({"type": "over", "outcome": step.position.outcome()}));
    lines
}

fn verify_text(text: &str) -> Result<u32, String> {
    let games = [Rules::of::<Stakes>()];
    let mut verifier = Verifier::new(&games);
    let fed = text.lines().try_for_each(|line| verifier.feed(line));
    fed.and_then(|()| verifier.finish())
        .map(|checked| checked.turns)
        .map_err(|flaw| flaw.to_string())
}

fn verify(lines: &[Value]) -> Result<u32, String> {
    verify_text(&lines.iter().map(|line| format!("{line}\n")).collect::<String>())
}

#[test]
fn a_true_replay_verifies_however_it_was_saved() {
    let lines = replay(json!({}));
    assert_eq!(verify(&lines), Ok(3));
    let saved: String = lines.iter().map(|line| format!("{line}\r\n\r\n")).collect();
    assert_eq!(verify_text(&format!("\u{feff}{}", saved.replace(".0,", ", "))), Ok(3));
}

#[test]
fn any_change_to_a_replay_names_the_first_turn_at_fault() {
    type Change = fn(&mut Vec<Value>);
    let changes: &[(Change, &str)] = &[
        (|r| r[2]["frames"][0] = json!(5), "turn 2: frames[0] is 5, but the rules give 2"),
        (|r| r[2]["frames"] = Value::Null, "turn 2: frames is missing"),
        (|r| r[1]["events"][0]["roll"] = json!(-1), "turn 1: events[0].roll is -1"),
        (|r| r[1]["events"] = json!([]), "turn 1: events has 0 items"),
        (|r| r[3]["view"][0] = json!(0.5), "turn 3: view[0] is 0.5"),
        (|r| r[3]["hash"] = json!("00"), "turn 3: hash is \"00\""),
        (|r| r[3]["hash"] = Value::Null, "turn 3: hash is missing"),
        (|r| r[2]["orders"][0]["orders"] = json!(3), "turn 2: view[1]"),
        (|r| r[2]["orders"] = Value::Null, "turn 2: its orders are missing"),
        (|r| r[2]["orders"][0]["seat"] = json!(0), "turn 2: seat 0 has two sets"),
        (|r| r[2]["orders"][0]["seat"] = json!(9), "turn 2: seat 9 is not held"),
        (|r| r[2]["orders"][0]["by"] = json!("bot"), "turn 2: seat 1 is not held"),
        (|r| r[2]["orders"][0]["resign"] = json!(true), "turn 2: seat 1 must either"),
        (|r| drop(r.remove(2)), "turn 2: it is missing"),
        (|r| drop(r.remove(3)), "turn 3: it is missing"),
        (|r| r.truncate(2), "turn 2: it is missing"),
        (|r| r.truncate(4), "turn 3: the outcome should follow"),
        (|r| r.insert(4, r[3].clone()), "turn 4: it was played after"),
        (|r| r.push(r[4].clone()), "turn 4: a line follows the outcome"),
        (|r| r[4]["outcome"]["reason"] = json!("luck"), "turn 3: outcome.reason is \"luck\""),
        (|r| r[0]["seed"] = json!("other"), "turn 1: events[0].roll"),
        (|r| r[0]["seed"] = Value::Null, "turn 0: the seed is withheld"),
        (|r| r[0]["scene"] = json!("panics"), "turn 0: scene is \"panics\""),
        (|r| r[0]["view"][0] = json!(1), "turn 0: view[0]"),
        (|r| r[0]["rules_version"] = json!(7), "turn 0: it needs stakes rules version 7"),
        (|r| r[0]["match"]["game"] = json!("go"), "turn 0: this program has no game"),
        (|r| drop(r.remove(0)), "turn 0: the header is missing"),
        (|r| r.clear(), "turn 0: the header is missing"),
    ];
    for (change, expected) in changes {
        let mut lines = replay(json!({}));
        change(&mut lines);
        let complaint = verify(&lines).unwrap_err();
        assert!(complaint.starts_with(expected), "expected {expected}, got {complaint}");
    }
}

#[test]
fn a_game_that_is_not_pure_fails_verification() {
    let complaint = verify(&replay(json!({"flaw": "remembers_other_matches"}))).unwrap_err();
    assert!(complaint.starts_with("turn 2: view[0]"), "{complaint}");
}

#[test]
fn a_panic_or_an_unreadable_state_is_a_fault() {
    let fault = |flaw| start(&json!({"flaw": flaw})).position.play(vec![]).err().unwrap();
    assert_eq!(fault("panics").to_string(), "the game panicked: on purpose");
    assert!(fault("overflows").to_string().starts_with("the state cannot be read: scores[0]"));
}

#[test]
fn orders_that_could_not_be_read_back_are_refused() {
    let checked = fresh().check(Seat(0), &Json::parse("1e39").unwrap(), &[]);
    assert!(matches!(checked, Err(Error::Refused(_))), "{checked:?}");
}

#[test]
fn check_sees_only_the_drafts_that_are_shared() {
    let check = |seat| fresh().check(Seat(seat), &Json::of(&5.0), &[stake(0, 5.0)]);
    assert_eq!(check(1).unwrap_err().to_string(), "seat 0 staked that");
    assert!(check(0).is_ok() && check(2).is_ok());
}

#[test]
fn an_event_reaches_its_audience_alone() {
    let record = fresh().play(vec![stake(0, 1.0)]).unwrap().record;
    let heard = |seat: Option<u16>| record.resolved(seat.map(Seat)).events.len();
    assert_eq!([heard(Some(0)), heard(Some(1)), heard(None)], [1, 0, 0]);
    assert!(record.has_secret_for(Seat(0)) && !record.has_secret_for(Seat(1)));
    assert_eq!(
        json!(record.line_for(None)),
        json!({"turn": 1, "frames": [1], "events": [], "view": [null, null, null, null]})
    );
}

#[test]
fn the_match_ends_when_the_last_human_resigns() {
    let resign = |seat| Submission::resignation(Seat(seat));
    let position = fresh().play(vec![resign(0), resign(2)]).unwrap().position;
    assert_eq!(position.awaited().collect::<Vec<_>>(), [Seat(1)]);
    assert!(position.check(Seat(0), &Json::of(&1), &[]).is_err());
    let position = position.play(vec![resign(1)]).unwrap().position;
    let outcome = position.outcome().unwrap();
    assert_eq!(outcome.reason, "resigned");
    assert_eq!(outcome.standings[0], Standing::new(Seat(3), 1, false));
}

#[test]
fn older_states_are_upgraded_and_newer_ones_refused() {
    let step = start(&json!({}));
    let load = |rules: Rules, rules_version| {
        let stored = |json: &Json| Versioned { json: json.clone(), rules_version };
        rules.load(stored(step.position.scene()), stored(&step.state), entrants(), "seed")
    };
    let score = |position: Position| position.view(Viewer::Seat(Seat(0))).unwrap();
    assert_eq!(score(load(Rules::of::<Stakes>(), 1).unwrap()).text(), "[0.0,null,null,null]");
    assert_eq!(score(load(Rules::of::<Stakes<2>>(), 1).unwrap()).text(), "[9.0,null,null,null]");
    let refused = load(Rules::of::<Stakes>(), 2).err().unwrap();
    assert!(refused.to_string().contains("rules version 2"), "{refused}");
}
