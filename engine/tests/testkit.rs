//! A game that is broken in one way at a time, to show that each of the kit's checks can fail.

use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicU32, Ordering},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::{testkit::Trial, *};

/// Each seat has a password, and says it for three rounds. The option is what is wrong with it.
struct Broken;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Flaw {
    None,
    Panics,
    BotCheats,
    Stalls,
    RanksNobody,
    EventHasNoKind,
    CountsOnOrders,
    CountsOtherMatches,
    SkipsAField,
    Overflows,
    LeaksInTheScene,
    LeaksToSpectators,
    LeaksToRivals,
    LeaksInAnEvent,
    LeaksInFrames,
    LeaksInADraft,
    LeaksInAPreview,
    ListsTheWrongSecret,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Scene {
    flaw: Flaw,
    motto: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    round: u32,
    noise: f32,
    passwords: Vec<String>,
    #[serde(skip)]
    rounds_remembered: u32,
}

impl Game for Broken {
    const NAME: &str = "broken";
    const SEATS: RangeInclusive<u16> = 2..=3;
    const RULES_VERSION: u32 = 1;
    type Options = Flaw;
    type Scene = Scene;
    type State = State;
    type Orders = String;
    type View = Value;

    fn setup(
        &flaw: &Flaw,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Scene, State), Refusal> {
        let passwords: Vec<_> =
            entrants.iter().map(|_| format!("#{}#", dice.below(1 << 30))).collect();
        let motto = (flaw == Flaw::LeaksInTheScene).then(|| passwords[0].clone());
        Ok((Scene { flaw, motto }, State { round: 0, noise: 0.0, passwords, rounds_remembered: 0 }))
    }

    fn status(scene: &Scene, state: &State) -> Status {
        let seats = Seat::all(state.passwords.len());
        match (state.round, scene.flaw) {
            (..3, _) => Status::Waiting(seats.collect()),
            (_, Flaw::RanksNobody) => Status::Over(Outcome::new("done", Vec::new())),
            _ => Status::Over(Outcome::by_score("done", seats)),
        }
    }

    fn check(_: &Scene, state: &State, proposal: &Proposal<String>) -> Result<(), Refusal> {
        let is_right = proposal.orders == state.passwords[proposal.seat.index()];
        is_right.then_some(()).ok_or(Refusal::new("wrong password"))
    }

    fn resolve(scene: &Scene, state: &mut State, moves: &[Move<String>], _: &mut Dice) -> Report {
        static TURNS_EVER: AtomicU32 = AtomicU32::new(0);
        let mut report = Report::default();
        let said = json!({"kind": "said", "text": format!("It is {}.", state.passwords[0])});
        state.round += u32::from(scene.flaw != Flaw::Stalls);
        state.rounds_remembered += 1;
        match scene.flaw {
            Flaw::Panics => assert!(state.round < 2, "on purpose"),
            Flaw::EventHasNoKind => report.tell(Audience::Everyone, &"hello"),
            Flaw::CountsOnOrders => assert!(!moves.is_empty()),
            Flaw::CountsOtherMatches => {
                state.noise = TURNS_EVER.fetch_add(1, Ordering::Relaxed) as f32
            }
            Flaw::SkipsAField => state.noise = state.rounds_remembered as f32,
            Flaw::Overflows => state.noise = f32::INFINITY,
            Flaw::LeaksInAnEvent => report.tell(Seat(1), &said),
            Flaw::LeaksInFrames => report.show(&[said]),
            _ => report.tell(Seat(0), &said),
        }
        report
    }

    fn view(scene: &Scene, state: &State, viewer: Viewer) -> Value {
        let shown = |seat: Seat| match (scene.flaw, viewer) {
            (Flaw::LeaksToSpectators, Viewer::Spectator)
            | (Flaw::LeaksToRivals, Viewer::Seat(_)) => true,
            _ => viewer.sees(seat),
        };
        let seats = Seat::all(state.passwords.len()).zip(&state.passwords);
        seats.map(|(seat, password)| json!(shown(seat).then_some(password))).collect()
    }

    fn shares(scene: &Scene, _: &State, _: Seat, _: Seat) -> bool {
        scene.flaw == Flaw::LeaksInADraft
    }

    fn preview(
        scene: &Scene,
        state: &State,
        _: &Proposal<String>,
        _: &mut Dice,
    ) -> Result<Json, Refusal> {
        Ok(Json::of(&(scene.flaw == Flaw::LeaksInAPreview).then_some(&state.passwords)))
    }

    fn bot(
        scene: &Scene,
        view: &Value,
        seat: Seat,
        _: &[Draft<String>],
        _: &mut Dice,
    ) -> Option<String> {
        let password = view[seat.index()].as_str()?;
        Some(if scene.flaw == Flaw::BotCheats { "sesame" } else { password }.into())
    }

    fn secrets(scene: &Scene, state: &State) -> Vec<Secret> {
        let secret = |(seat, password)| match scene.flaw {
            Flaw::ListsTheWrongSecret => {
                Secret::new("a password", &json!({"password": password})).known_to([seat])
            }
            _ => Secret::new("a password", password).known_to([seat]),
        };
        Seat::all(state.passwords.len()).zip(&state.passwords).map(secret).collect()
    }
}

#[test]
fn the_kit_names_each_flaw() {
    Trial::<Broken>::new().options(&Flaw::None).run().unwrap();
    for (flaw, finding) in [
        (Flaw::Panics, r#"broken, 2 seats, seed "0", turn 2: the game panicked: on purpose"#),
        (Flaw::BotCheats, "turn 1: the bot in seat 0 gave illegal orders: wrong password"),
        (Flaw::Stalls, "turn 100: the match does not end"),
        (Flaw::RanksNobody, "turn 3: the outcome does not rank each seat once"),
        (Flaw::EventHasNoKind, r#"turn 1: the event "hello" is not an object"#),
        (Flaw::CountsOnOrders, "turn 1: when players miss turns and resign, the game panicked"),
        (Flaw::CountsOtherMatches, "turn 1: the replay does not verify"),
        (Flaw::SkipsAField, "turn 2: the state does not survive storage: state.noise is 1.0"),
        (Flaw::Overflows, "turn 1: the state cannot be read: noise"),
        (Flaw::LeaksInTheScene, "turn 0: seat 1 is sent a secret in the scene: a password"),
        (Flaw::LeaksToSpectators, "turn 0: a spectator is sent a secret in its view"),
        (Flaw::LeaksToRivals, "turn 0: seat 0 is sent a secret in its view"),
        (Flaw::LeaksInAnEvent, "turn 1: seat 1 is sent a secret in an event"),
        (Flaw::LeaksInFrames, "turn 1: seat 1 is sent a secret in the frames"),
        (Flaw::LeaksInADraft, "turn 0: seat 0 is sent a secret in an ally's draft"),
        (Flaw::LeaksInAPreview, "turn 0: seat 0 is sent a secret in a preview"),
        (Flaw::ListsTheWrongSecret, "is not found even in what its holders are sent"),
    ] {
        let found = Trial::<Broken>::new().options(&flaw).run().unwrap_err().to_string();
        assert!(found.contains(finding), "{flaw:?}: {found}");
    }
}

#[test]
fn a_trial_that_would_check_nothing_fails() {
    let trial = || Trial::<Broken>::new().options(&Flaw::None);
    assert!(trial().matches(0).run().is_err() && trial().seats([]).run().is_err());
    assert!(trial().seats([4]).run().unwrap_err().to_string().ends_with("from 2 to 3, not 4"));
}

#[test]
#[should_panic = "the match cannot be set up"]
fn the_one_call_panics_with_its_finding() {
    testkit::check::<Broken>();
}
