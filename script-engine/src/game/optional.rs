//! The optional traits that concern one match.

use std::time::Duration;

use serde::Deserialize;
use turnpike_engine::{host::Caller, *};

use super::{Scene, ScriptGame, State, change, for_proposal, optional, played, shapes::duration};
use crate::{call::Call, data::Data, input::Input, load::Code};

impl Clocks for ScriptGame {
    fn time_left(scene: &Scene, state: &State) -> Vec<Duration> {
        let Some(returned) = optional("timeLeft", scene, state).map(Call::run) else {
            return Vec::new();
        };
        let times = returned.read::<Option<Vec<f64>>>().unwrap_or_default();
        if !times.is_empty() && Some(times.len()) != Caller::current().seats() {
            returned.fail("it must list a time for each seat, or none");
        }
        times.into_iter().map(duration).collect()
    }

    fn charge(scene: &Scene, state: &mut State, seat: Seat, thinking: Duration) {
        change(state, |state| {
            Some(played(
                optional("charge", scene, state)?
                    .by(seat)
                    .with("thinkingMs", &thinking.as_millis()),
            ))
        });
    }
}

impl InstantOrders for ScriptGame {
    fn is_instant(scene: &Scene, state: &State, seat: Seat, orders: &Input) -> bool {
        let Some(call) = optional("isInstant", scene, state) else { return false };
        // `check` refuses such a seat's orders for a while, and this answer must not outlast that.
        if scene.has_timed_out_too_often(seat) {
            return false;
        }
        state.memo.is_instant(seat, orders, || {
            let (Status::Waiting(waiting) | Status::OnClock(waiting)) = Self::status(scene, state)
            else {
                return false;
            };
            let call = call.by(seat).with("orders", orders).with("waiting", &waiting);
            call.run_on_input("these orders").is_ok_and(|returned| returned.is_true())
        })
    }

    fn resolve_instant(
        scene: &Scene,
        state: &mut State,
        seat: Seat,
        orders: &Input,
        dice: &mut Dice,
    ) -> Report {
        change(state, |state| {
            let call = Call::to("resolveInstant").at(scene, state).by(seat).with("orders", orders);
            state.memo.take_trial(seat, orders).or_else(|| Some(played(call.rolling(dice))))
        })
    }
}

impl Undo for ScriptGame {
    fn may_undo(scene: &Scene, before: &State, after: &State, seat: Seat, orders: &Input) -> bool {
        Call::to_optional("mayUndo").is_some_and(|call| {
            let call = call.in_scene(scene).with("before", before).with("after", after);
            call.with("seat", &seat).with("orders", orders).run().is_true()
        })
    }
}

fn preview(
    scene: &Scene,
    state: &State,
    proposal: &Proposal<Input>,
    dice: &mut Dice,
    grid: bool,
) -> Result<Data, Refusal> {
    let call = optional("preview", scene, state)
        .ok_or_else(|| Refusal::new("this game has no previews"))?;
    let returned =
        for_proposal(call, proposal).with("grid", &grid).rolling(dice).run_or_refuse()?;
    Ok(returned.value.with_uniform_arrays())
}

impl Previews for ScriptGame {
    type Preview = Data;

    fn preview(
        scene: &Scene,
        state: &State,
        proposal: &Proposal<Input>,
        dice: &mut Dice,
    ) -> Result<Data, Refusal> {
        preview(scene, state, proposal, dice, false)
    }

    fn preview_with_grid(
        scene: &Scene,
        state: &State,
        proposal: &Proposal<Input>,
        dice: &mut Dice,
    ) -> Result<Data, Refusal> {
        preview(scene, state, proposal, dice, true)
    }
}

impl Questions for ScriptGame {
    type Question = Input;
    type Answer = Data;

    fn answer(scene: &Scene, state: &State, seat: Seat, question: Input) -> Result<Data, Refusal> {
        let call = optional("answer", scene, state)
            .ok_or_else(|| Refusal::new("this game answers no questions"))?;
        Ok(call.by(seat).with("question", &question).run_on_input("that question")?.value)
    }
}

impl Choices for ScriptGame {
    fn choices(scene: &Scene, state: &State, seat: Seat) -> Vec<Choice> {
        let listed = optional("choices", scene, state).map(|call| call.with("seat", &seat).run());
        listed.and_then(|returned| returned.read()).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptSentence {
    text: String,
    tone: Option<Tone>,
    #[serde(default)]
    subjects: Vec<u16>,
    #[serde(default)]
    detail: bool,
    #[serde(default)]
    highlight: bool,
    #[serde(default)]
    continues: bool,
}

impl Narration for ScriptGame {
    type Event = Json;

    fn narrate(event: &Json, before: &Lazy<Json>, after: &Lazy<Json>) -> Option<Sentence> {
        let call = Call::to_optional("narrate")?.with("event", event);
        let returned = call.with("before", &before.get()).with("after", &after.get()).run();
        if let Data::Text(text) = &returned.value {
            return Some(Sentence::new(text));
        }
        let own: ScriptSentence = returned.is_true().then(|| returned.read())?;
        let mut sentence = Sentence::new(own.text).about(own.subjects);
        (sentence.tone, sentence.detail) = (own.tone, own.detail);
        (sentence.highlight, sentence.continues) = (own.highlight, own.continues);
        Some(sentence)
    }

    fn ending(reason: &str, scene: &Lazy<Scene>, last_view: &Lazy<Json>) -> Option<String> {
        let call = Call::to_optional("ending")?.in_scene(scene.get()?);
        let returned = call.with("reason", &reason).with("view", &last_view.get()).run();
        returned.is_true().then(|| returned.read())
    }
}

impl Presentation for ScriptGame {
    const ABOUT: &str = "";

    fn fields() -> Vec<Field> {
        Code::of(Caller::current().script()).fields.clone()
    }

    fn quick_match() -> Option<QuickMatch> {
        Code::of(Caller::current().script()).quick_match.clone()
    }
}
