//! The rules. Players take turns removing one to three sticks, and whoever takes the last wins.

use std::ops::RangeInclusive;

use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_engine::*;

const STICKS: u32 = 15;
const TAKEN_MAX: u32 = 3;

/// The server stores this after each turn, and sends it to nobody.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    sticks: u32,
    mover: Seat,
}

/// What a player sends.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    take: u32,
}

/// What players and spectators are sent.
#[derive(Serialize, JsonSchema)]
pub struct View {
    sticks: u32,
}

pub struct Rules;

impl Game for Rules {
    const NAME: &str = "starter";
    const SEATS: RangeInclusive<u16> = 2..=2;
    const RULES_VERSION: u32 = 1;
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    type Options = NoOptions;
    type Scene = ();
    type State = State;
    type Orders = Orders;
    type View = View;

    fn setup(_: &NoOptions, _: &[Entrant], _: &mut Dice) -> Result<((), State), Refusal> {
        Ok(((), State { sticks: STICKS, mover: Seat(0) }))
    }

    fn status(_: &(), state: &State) -> Status {
        let took_the_last = Seat::all(2).map(|seat| seat != state.mover);
        match state.sticks {
            0 => Status::Over(Outcome::by_score("last_stick_taken", took_the_last)),
            _ => Status::Waiting(vec![state.mover]),
        }
    }

    fn check(_: &(), state: &State, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        within("take", proposal.orders.take, 1..=state.sticks.min(TAKEN_MAX)).map(drop)
    }

    /// A player who has missed the deadline takes one.
    fn resolve(_: &(), state: &mut State, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        state.sticks -= orders_of(moves, state.mover).map_or(1, |orders| orders.take);
        state.mover = Seat(1 - state.mover.0);
        Report::default()
    }

    fn view(_: &(), state: &State, _: Viewer) -> View {
        View { sticks: state.sticks }
    }

    fn bot(_: &(), view: &View, bot: &mut Bot<Orders>) -> Option<Orders> {
        Some(Orders { take: 1 + bot.dice.below(view.sticks.min(TAKEN_MAX)) })
    }
}

impl Presentation for Rules {
    const ABOUT: &str = "Take one to three sticks. Whoever takes the last wins.";
    const PAGE: Option<Dir<'static>> = Some(include_dir!("$CARGO_MANIFEST_DIR/web"));
}
