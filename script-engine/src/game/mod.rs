//! The one [`Game`] that stands for every script. Each method calls the script's function of that name.

mod homes;
mod optional;
mod shapes;
mod stored;

use std::{ops::RangeInclusive, sync::Arc, time::Duration};

use turnpike_engine::{host::Caller, *};

use self::shapes::{ScriptFeat, ScriptMove, ScriptSecret, ScriptStatus, drafts, duration};
use self::stored::Played;
pub(crate) use self::stored::{Options, Scene, State};
use crate::{
    call::{Call, has},
    data::Data,
    input::Input,
    load::Code,
};

pub(crate) struct ScriptGame;

/// A call about a position, if the script has the function.
fn optional<'a>(function: &'static str, scene: &'a Scene, state: &'a State) -> Option<Call<'a>> {
    Some(Call::to_optional(function)?.at(scene, state))
}

/// Replaces the state with what a function makes of it.
fn change(state: &mut State, play: impl FnOnce(&State) -> Option<Played>) -> Report {
    let Some((next, report)) = play(state) else { return Report::default() };
    *state = State::new(next);
    report
}

fn played(call: Call) -> Played {
    let mut returned = call.changing("state").run();
    (returned.first_changed(), returned.report)
}

/// Plays the orders as if they were the turn's only ones. If they turn out to be, they need no second playing.
fn try_playing(
    scene: &Scene,
    state: &State,
    Proposal { seat, orders, .. }: &Proposal<Input>,
) -> Result<(), Refusal> {
    let call = match ScriptGame::is_instant(scene, state, *seat, orders) {
        true => Call::to("resolveInstant").with("orders", orders),
        false => Call::to("resolve").with("moves", &[ScriptMove::trial(*seat, orders)]),
    };
    let call = call.at(scene, state).by(*seat).with("trial", &true).changing("state");
    let mut returned = call.run_on_input("these orders")?;
    if returned.is_certain {
        state.memo.keep_trial(*seat, orders, (returned.first_changed(), returned.report));
    }
    Ok(())
}

fn for_viewer(call: Call, viewer: Viewer) -> Call {
    let seat = if let Viewer::Seat(seat) = viewer { Some(seat) } else { None };
    call.with("seat", &seat).with("revealed", &(viewer == Viewer::Revealed))
}

fn for_proposal<'a>(call: Call<'a>, proposal: &Proposal<Input>) -> Call<'a> {
    call.by(proposal.seat)
        .with("orders", &proposal.orders)
        .with("drafts", &drafts(&proposal.drafts))
}

fn ask_bot<'a>(call: Call<'a>, bot: &'a mut Bot<Input>) -> Option<Input> {
    call.with("seat", &bot.seat)
        .with("drafts", &drafts(&bot.drafts))
        .rolling(&mut bot.dice)
        .run()
        .read()
}

/// `Rules::of_script` replaces the constants with what each script declares.
impl Game for ScriptGame {
    const NAME: &str = "this game";
    const SEATS: RangeInclusive<u16> = 0..=0;
    const RULES_VERSION: u32 = 0;
    const CLOCKS: Option<ClockRules<Self>> = Some(ClockRules::new());
    const INSTANT_ORDERS: Option<InstantOrderRules<Self>> = Some(InstantOrderRules::new());
    const UNDO: Option<UndoRules<Self>> = Some(UndoRules::new());
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    const SHARED_WORLD: Option<SharedWorldRules<Self>> = Some(SharedWorldRules::new());
    const PREVIEWS: Option<PreviewRules<Self>> = Some(PreviewRules::new());
    const QUESTIONS: Option<QuestionRules<Self>> = Some(QuestionRules::new());
    const PARTIES: Option<PartyRules<Self>> = Some(PartyRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const CHOICES: Option<ChoiceRules<Self>> = Some(ChoiceRules::new());
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    type Options = Options;
    type Scene = Scene;
    type State = State;
    type Orders = Input;
    type View = Json;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Scene, State), Refusal> {
        let with_the_seats = |function| {
            let call = Call::to(function).with("options", options).with("seats", &entrants.len());
            call.with("entrants", &Vec::from_iter(entrants.iter().map(shapes::ScriptEntrant::of)))
        };
        let scene = Scene::new(match has("scene") {
            true => with_the_seats("scene").rolling(dice).run_or_refuse()?.json(),
            false => Json::null(),
        });
        let returned = with_the_seats("setup").in_scene(&scene).rolling(dice).run_or_refuse()?;
        if !matches!(returned.value, Data::Object(_) | Data::Array(_)) {
            returned.fail("it must return the first state, as an object or an array");
        }
        Ok((scene, State::new(returned.json())))
    }

    fn check_clock(options: &Options, clock: Clock) -> Result<(), Refusal> {
        let Some(call) = Call::to_optional("checkClock") else { return Ok(()) };
        let [turn_ms, min_turn_ms] =
            [clock.turn, clock.min_turn].map(|time| time.map(|time| time.as_millis()));
        let call =
            call.with("options", options).with("turnMs", &turn_ms).with("minTurnMs", &min_turn_ms);
        call.run_or_refuse()?.unless_refused().map(drop)
    }

    fn keep_seats(options: &mut Options, kept: &[Seat]) -> Result<(), Refusal> {
        let Some(call) = Call::to_optional("keepSeats") else { return Ok(()) };
        let call = call.with("options", options).with("kept", &kept).changing("options");
        *options = call.run_or_refuse()?.first_changed().read()?;
        Ok(())
    }

    fn status(scene: &Scene, state: &State) -> Status {
        state.memo.status.for_this_turn(|| {
            let returned = Call::to("status").at(scene, state).run();
            returned.read::<ScriptStatus>().checked().unwrap_or_else(|why| returned.fail(&why))
        })
    }

    fn check(scene: &Scene, state: &State, proposal: &Proposal<Input>) -> Result<(), Refusal> {
        let call = for_proposal(Call::to("check").at(scene, state), proposal);
        call.run_on_input("these orders")?.unless_refused()?;
        match Code::of(Caller::current().script()).checks_by_playing {
            true => try_playing(scene, state, proposal),
            false => Ok(()),
        }
    }

    fn resolve(scene: &Scene, state: &mut State, moves: &[Move<Input>], dice: &mut Dice) -> Report {
        change(state, |state| {
            let tried = match moves {
                [only] if only.by == By::Player && only.thinking.is_zero() => {
                    only.orders().and_then(|orders| state.memo.take_trial(only.seat, orders))
                }
                _ => None,
            };
            let moves = || Vec::from_iter(moves.iter().map(ScriptMove::of));
            tried.or_else(|| {
                Some(played(
                    Call::to("resolve").at(scene, state).with("moves", &moves()).rolling(dice),
                ))
            })
        })
    }

    fn view(scene: &Scene, state: &State, viewer: Viewer) -> Json {
        let seats = Caller::current().seats().unwrap_or(0);
        let one = || for_viewer(Call::to("view").at(scene, state), viewer).run().json();
        let Some(all) = optional("views", scene, state).filter(|_| viewer != Viewer::Revealed)
        else {
            return one();
        };
        let views = state.memo.views.for_this_turn(|| {
            // One seat's failure is then that seat's alone, and does not end the match.
            let Some(returned) = all.run_if_it_can() else { return Arc::default() };
            match (&returned.views, &returned.value) {
                (None, Data::Null) => Arc::default(),
                (Some(views), _) if views.len() == seats + 1 => views[..].into(),
                _ => returned.fail("it must list a view for each seat, and then a spectator's"),
            }
        });
        views
            .get(if let Viewer::Seat(seat) = viewer { seat.index() } else { seats })
            .cloned()
            .unwrap_or_else(one)
    }

    fn secrets(scene: &Scene, state: &State) -> Vec<Secret> {
        let listed =
            optional("secrets", scene, state).map(|call| call.run().read::<Vec<ScriptSecret>>());
        listed.into_iter().flatten().map(Secret::from).collect()
    }

    fn scramble(scene: &Scene, state: &mut State, viewer: Viewer, dice: &mut Dice) {
        change(state, |state| {
            Some(played(for_viewer(optional("scramble", scene, state)?, viewer).rolling(dice)))
        });
    }

    fn turn_time(scene: &Scene, state: &State) -> Duration {
        let computed = || Call::to("turnMs").at(scene, state).run().read();
        duration(Code::of(Caller::current().script()).turn_ms.unwrap_or_else(computed))
    }

    fn merge(scene: &Scene, state: &State, arrival: Arrival<Input>) -> Option<Input> {
        let Some(call) = optional("merge", scene, state) else {
            return (arrival.turns_late == 0).then_some(arrival.orders);
        };
        let call = call.by(arrival.seat).with("orders", &arrival.orders);
        let call = call.with("turnsLate", &arrival.turns_late).with("earlier", &arrival.earlier);
        call.run_on_input("these orders").ok()?.read()
    }

    fn standings(scene: &Scene, state: &State) -> Option<Vec<Standing>> {
        let returned = optional("standings", scene, state)?.run();
        Some(
            shapes::standings(returned.read::<Option<_>>()?, None)
                .unwrap_or_else(|why| returned.fail(&why)),
        )
    }

    fn team(scene: &Scene, state: &State, seat: Seat) -> u16 {
        optional("team", scene, state).map_or(seat.0, |call| call.with("seat", &seat).run().read())
    }

    fn is_decided(scene: &Scene, state: &State, resigning: &[Seat], staying: &[Seat]) -> bool {
        state.memo.is_decided_by(resigning, || {
            if let Some(call) = optional("isDecided", scene, state) {
                return call
                    .with("resigning", &resigning)
                    .with("staying", &staying)
                    .run()
                    .is_true();
            }
            let teams = |seats: &[Seat]| {
                Vec::from_iter(seats.iter().map(|&seat| Self::team(scene, state, seat)))
            };
            let (resigning, staying) = (teams(resigning), teams(staying));
            staying.first().is_some_and(|left| {
                staying.iter().all(|team| team == left) && resigning.iter().any(|team| team != left)
            })
        })
    }

    fn has_played(scene: &Scene, state: &State, seat: Seat) -> bool {
        optional("hasPlayed", scene, state)
            .is_none_or(|call| call.with("seat", &seat).run().is_true())
    }

    fn is_ranked(scene: &Scene) -> bool {
        Call::to_optional("isRanked").is_none_or(|call| call.in_scene(scene).run().is_true())
    }

    fn feats(scene: &Scene, state: &State) -> Vec<Feat> {
        let listed =
            optional("feats", scene, state).map(|call| call.run().read::<Vec<ScriptFeat>>());
        listed.into_iter().flatten().map(Feat::from).collect()
    }

    fn shares(scene: &Scene, state: &State, seat: Seat, ally: Seat) -> bool {
        optional("shares", scene, state)
            .is_some_and(|call| call.with("seat", &seat).with("ally", &ally).run().is_true())
    }

    fn bot_with_state(scene: &Scene, state: &State, bot: &mut Bot<Input>) -> Option<Input> {
        if let Some(call) = optional("botWithState", scene, state) {
            return ask_bot(call, bot);
        }
        let call = Call::to_optional("bot")?.in_scene(scene);
        ask_bot(call.with("view", &Self::view(scene, state, bot.seat.into())), bot)
    }

    fn upgrade(part: Part, rules_version: u32, stored: Json) -> Json {
        let Some(call) = Call::to_optional("upgrade") else { return stored };
        let part = format!("{part:?}").to_lowercase();
        let returned =
            call.with("part", &part).with("version", &rules_version).with("stored", &stored).run();
        if let Data::Null = returned.value { stored } else { returned.json() }
    }
}
