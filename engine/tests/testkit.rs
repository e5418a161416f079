//! A game that is broken in one way at a time, to show that each of the kit's checks can fail.

use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicU32, Ordering},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::{Lazy, Narration, NarrationRules, Sentence, host::Rules, testkit::Trial, *};
use turnpike_protocol::replay::Submission;

/// Each seat has a password, and says it for three rounds. The option selects the game's bug.
struct Broken;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Flaw {
    None,
    Panics,
    BotCheats,
    BotIsImpure,
    Stalls,
    WaitsForTheResigned,
    WaitsForNobodyThere,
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
    LeaksInTheLog,
    LeaksInAKey,
    LeaksALength,
    LeaksInTheWait,
    PreviewPanics,
    ListsTheWrongSecret,
    ListsTheWrongDeck,
    /// This variant and the next are harmless, and must pass.
    HasEqualSecrets,
    HasBlankSecrets,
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

static CALLS: AtomicU32 = AtomicU32::new(0);

impl Game for Broken {
    const NAME: &str = "broken";
    const SEATS: RangeInclusive<u16> = 2..=3;
    const RULES_VERSION: u32 = 1;
    const PREVIEWS: Option<PreviewRules<Self>> = Some(PreviewRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const REVEALS_REPLAY: bool = true;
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
        let passwords: Vec<_> = entrants
            .iter()
            .map(|_| {
                format!("#{}#", dice.below(if flaw == Flaw::HasEqualSecrets { 1 } else { 1 << 30 }))
            })
            .collect();
        let motto = (flaw == Flaw::LeaksInTheScene).then(|| passwords[0].clone());
        Ok((Scene { flaw, motto }, State { round: 0, noise: 0.0, passwords, rounds_remembered: 0 }))
    }

    fn status(scene: &Scene, state: &State) -> Status {
        let seats = Seat::all(state.passwords.len());
        match (state.round, scene.flaw) {
            (_, Flaw::WaitsForNobodyThere) => Status::Waiting(vec![Seat(9)]),
            (..3, Flaw::LeaksInTheWait) => Status::Waiting(
                seats.max_by_key(|seat| &state.passwords[seat.index()]).into_iter().collect(),
            ),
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
        let mut report = Report::default();
        let said = json!({"kind": "said", "text": format!("It is {}.", state.passwords[0])});
        let waits = scene.flaw == Flaw::WaitsForTheResigned && orders_of(moves, Seat(0)).is_none();
        state.round += u32::from(scene.flaw != Flaw::Stalls && !waits);
        state.rounds_remembered += 1;
        match scene.flaw {
            Flaw::Panics => assert!(state.round < 2, "on purpose"),
            Flaw::EventHasNoKind => report.tell(Audience::Everyone, &"hello"),
            Flaw::CountsOnOrders => assert!(!moves.is_empty()),
            Flaw::CountsOtherMatches => state.noise = CALLS.fetch_add(1, Ordering::Relaxed) as f32,
            Flaw::SkipsAField => state.noise = state.rounds_remembered as f32,
            Flaw::Overflows => state.noise = f32::INFINITY,
            Flaw::LeaksInAnEvent => report.tell(Seat(1), &said),
            Flaw::LeaksInAKey => report.show(&json!({&state.passwords[0]: 1})),
            Flaw::LeaksInTheLog => report.tell(Seat(1), &json!({"kind": "overheard"})),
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
        let length = (scene.flaw == Flaw::LeaksALength).then(|| json!(state.passwords[0].len()));
        let seats = Seat::all(state.passwords.len()).zip(&state.passwords);
        seats.map(|(seat, password)| json!(shown(seat).then_some(password))).chain(length).collect()
    }

    fn scramble(_: &Scene, state: &mut State, viewer: Viewer, dice: &mut Dice) {
        for seat in Seat::all(state.passwords.len()).filter(|&seat| !viewer.sees(seat)) {
            state.passwords[seat.index()] = format!("#{}", dice.below(10));
        }
    }

    fn shares(scene: &Scene, _: &State, _: Seat, _: Seat) -> bool {
        scene.flaw == Flaw::LeaksInADraft
    }

    fn bot(scene: &Scene, view: &Value, bot: &mut Bot<String>) -> Option<String> {
        let password = view[bot.seat.index()].as_str()?;
        if scene.flaw == Flaw::BotIsImpure
            && CALLS.fetch_add(1, Ordering::Relaxed).is_multiple_of(3)
        {
            return None;
        }
        Some(if scene.flaw == Flaw::BotCheats { "sesame" } else { password }.into())
    }

    fn secrets(scene: &Scene, state: &State) -> Vec<Secret> {
        let secret = |(seat, password)| match scene.flaw {
            Flaw::ListsTheWrongSecret => {
                Secret::new("a password", &json!({"password": password})).known_to([seat])
            }
            Flaw::ListsTheWrongDeck => Secret::new("the deck", &json!({"password": password})),
            Flaw::HasBlankSecrets => Secret::new("nothing", &()),
            _ => Secret::new("a password", password).known_to([seat]),
        };
        Seat::all(state.passwords.len()).zip(&state.passwords).map(secret).collect()
    }
}

impl Narration for Broken {
    type Event = Value;

    fn narrate(_: &Value, _: &Lazy<Value>, after: &Lazy<Value>) -> Option<Sentence> {
        Some(Sentence::new(format!("The first password is {}.", after.get()?[0])))
    }
}

impl Previews for Broken {
    type Preview = Option<Vec<String>>;

    fn preview(
        scene: &Scene,
        state: &State,
        _: &Proposal<String>,
        _: &mut Dice,
    ) -> Result<Option<Vec<String>>, Refusal> {
        assert_ne!(scene.flaw, Flaw::PreviewPanics);
        Ok((scene.flaw == Flaw::LeaksInAPreview).then(|| state.passwords.clone()))
    }
}

#[test]
fn the_kit_names_each_flaw() {
    for harmless in [Flaw::None, Flaw::HasEqualSecrets, Flaw::HasBlankSecrets] {
        Trial::<Broken>::new().options(&harmless).run().unwrap();
    }
    for (flaw, finding) in [
        (Flaw::Panics, r#"broken, 2 seats, seed "0", turn 2: the game panicked: on purpose"#),
        (Flaw::BotCheats, "turn 1: the bot in seat 0 gave illegal orders: wrong password"),
        (Flaw::Stalls, "turn 100: the match does not end"),
        (Flaw::RanksNobody, "turn 3: the outcome does not rank each seat once"),
        (Flaw::EventHasNoKind, r#"turn 1: the event "hello" is not an object"#),
        (
            Flaw::CountsOnOrders,
            "turn 2: when seat 0 resigns and the rest miss turns, the game panicked",
        ),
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
        (Flaw::LeaksInTheLog, "turn 1: seat 1 reads in its log what its view hides: The first"),
        (Flaw::ListsTheWrongSecret, "is not found even where it belongs"),
        (Flaw::ListsTheWrongDeck, "is not found even where it belongs"),
        (Flaw::BotIsImpure, "turn 1: a bot gives other orders when it is asked again"),
        (Flaw::WaitsForTheResigned, "the rest miss turns, the match does not end"),
        (Flaw::WaitsForNobodyThere, "turn 1: it waits for seat 9, which does not exist"),
        (Flaw::LeaksInAKey, "turn 1: seat 1 is sent a secret in the frames"),
        (Flaw::LeaksALength, "turn 0: seat 1 can tell that the state was scrambled: view[2] is 2"),
        (Flaw::LeaksInTheWait, "can tell that the state was scrambled: the status is Waiting"),
        (Flaw::PreviewPanics, "turn 0: the game panicked"),
    ] {
        let found = Trial::<Broken>::new().options(&flaw).run().unwrap_err().to_string();
        assert!(found.contains(finding), "{flaw:?}: {found}");
    }
}

/// It claims to have one view, but shows each seat whether it is a spectator.
struct TwoFaced;

impl Game for TwoFaced {
    const NAME: &str = "two-faced";
    const SEATS: RangeInclusive<u16> = 1..=1;
    const RULES_VERSION: u32 = 1;
    const HAS_ONE_VIEW: bool = true;
    type Options = NoOptions;
    type Scene = ();
    type State = ();
    type Orders = bool;
    type View = bool;

    fn setup(_: &NoOptions, _: &[Entrant], _: &mut Dice) -> Result<((), ()), Refusal> {
        Ok(((), ()))
    }

    fn status(_: &(), _: &()) -> Status {
        Status::Waiting(vec![Seat(0)])
    }

    fn check(_: &(), _: &(), _: &Proposal<bool>) -> Result<(), Refusal> {
        Ok(())
    }

    fn resolve(_: &(), _: &mut (), _: &[Move<bool>], _: &mut Dice) -> Report {
        Report::default()
    }

    fn view(_: &(), _: &(), viewer: Viewer) -> bool {
        viewer == Viewer::Spectator
    }
}

#[test]
fn a_false_claim_of_one_view_is_found() {
    let finding = Trial::<TwoFaced>::new().run().unwrap_err().to_string();
    assert!(finding.contains("turn 1: `HAS_ONE_VIEW` is true, but the views differ"), "{finding}");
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

#[test]
fn a_resigned_seat_is_ranked_last_and_a_bots_fault_costs_only_its_orders() {
    let start =
        |flaw, by| Rules::of::<Broken>().start_alike(&Json::of(&flaw), by, 3, "").unwrap().position;
    let mut position = start(Flaw::None, By::Player);
    for orders in [vec![Submission::resignation(Seat(2))], vec![], vec![]] {
        position = position.play(orders).unwrap().position;
    }
    let ranked = [(1, 1, true), (0, 2, false), (2, 3, false)];
    assert_eq!(
        position.outcome().unwrap().standings,
        ranked.map(|(seat, place, won)| Standing::new(Seat(seat), place, won))
    );

    let (orders, faults) = start(Flaw::BotCheats, By::Bot).ask_bots(&[], Vec::new());
    assert_eq!((orders.len(), faults.len()), (0, 3));
}
