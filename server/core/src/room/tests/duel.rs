//! A game with clocks, instant orders and undo, whose view is all that it has been told.

use std::{ops::RangeInclusive, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::*;
use turnpike_protocol::socket;

use super::rig::Rig;
use crate::room::{ClientInput, Event, PlayerAction, SubscriberId};

pub(super) const MOVES_MAX: u32 = 30;
/// Orders below this are moves, and the others are instant.
pub(super) const OFFER: u32 = 1000;
pub(super) const MOVE_THAT_ROLLS: u32 = 6;
pub(super) const MOVE_THAT_SHOWS_A_SECRET: u32 = 7;
pub(super) const MOVE_THAT_IS_FINAL: u32 = 8;
pub(super) const MOVE_THAT_CAN_BE_BANNED: u32 = 9;
pub(super) const INSTANT_THAT_BANS: u32 = 1_000_001;
/// The match stops waiting for its seat or, if that was the last, waits for all again.
pub(super) const INSTANT_MOVE: u32 = 1_000_002;
pub(super) const INSTANT_THAT_ENDS: u32 = 1_000_003;

pub(super) struct Duel;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Rules {
    clock: Option<TimeControl>,
    is_simultaneous: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct State {
    seats: usize,
    awaited: Vec<Seat>,
    bank: Option<TimeBank>,
    /// Each seat's orders, and for a move its thinking time.
    played: Vec<(Seat, u32, u64)>,
}

impl State {
    fn has_played(&self, orders: u32) -> bool {
        self.played.iter().any(|each| each.1 == orders)
    }
}

impl Game for Duel {
    const NAME: &str = "duel";
    const SEATS: RangeInclusive<u16> = 1..=3;
    const RULES_VERSION: u32 = 1;
    const TURNS_MAX: u32 = MOVES_MAX;
    const CLOCKS: Option<ClockRules<Self>> = Some(ClockRules::new());
    const INSTANT_ORDERS: Option<InstantOrderRules<Self>> = Some(InstantOrderRules::new());
    const UNDO: Option<UndoRules<Self>> = Some(UndoRules::new());
    type Options = Rules;
    type Scene = Rules;
    type State = State;
    type Orders = u32;
    type View = State;

    fn setup(rules: &Rules, all: &[Entrant], _: &mut Dice) -> Result<(Rules, State), Refusal> {
        let awaited = Seat::all(if rules.is_simultaneous { all.len() } else { 1 }).collect();
        let bank = rules.clock.map(|control| TimeBank::new(control, all.len()));
        Ok((rules.clone(), State { seats: all.len(), awaited, bank, played: Vec::new() }))
    }

    fn status(_: &Rules, state: &State) -> Status {
        let has_time = |seat| state.bank.as_ref().is_none_or(|bank| !bank.has_run_out(seat));
        // Of three, the others play on.
        let are_enough =
            Seat::all(state.seats).filter(|&seat| has_time(seat)).count() >= state.seats.min(2);
        match are_enough && !state.has_played(INSTANT_THAT_ENDS) {
            true => Status::Waiting(state.awaited.clone()),
            false => Status::Over(Outcome::by_score("done", Seat::all(state.seats).map(has_time))),
        }
    }

    fn check(_: &Rules, state: &State, proposal: &Proposal<u32>) -> Result<(), Refusal> {
        let is_banned =
            proposal.orders == MOVE_THAT_CAN_BE_BANNED && state.has_played(INSTANT_THAT_BANS);
        if is_banned { Err(Refusal::new("banned")) } else { Ok(()) }
    }

    fn resolve(rules: &Rules, state: &mut State, moves: &[Move<u32>], dice: &mut Dice) -> Report {
        let mut report = Report::default();
        for each in moves {
            match each.orders() {
                Some(&MOVE_THAT_ROLLS) => drop(dice.below(6)),
                Some(&MOVE_THAT_SHOWS_A_SECRET) => report.tell(Seat(1), &"the password"),
                _ => {}
            }
            state.played.extend(
                each.orders().map(|&orders| (each.seat, orders, each.thinking.as_millis() as u64)),
            );
        }
        state.awaited = match rules.is_simultaneous {
            true => Seat::all(state.seats).collect(),
            false => vec![Seat((state.awaited[0].0 + 1) % state.seats as u16)],
        };
        report
    }

    fn view(_: &Rules, state: &State, _: Viewer) -> State {
        state.clone()
    }

    fn secrets(_: &Rules, _: &State) -> Vec<Secret> {
        vec![Secret::new("the password", &"the password")]
    }

    fn bot(_: &Rules, view: &State, _: &mut Bot<u32>) -> Option<u32> {
        Some(if view.has_played(OFFER) { 1 } else { OFFER })
    }
}

impl Clocks for Duel {
    fn time_left(_: &Rules, state: &State) -> Vec<Duration> {
        state.bank.as_ref().map(TimeBank::time_left).unwrap_or_default()
    }

    fn charge(_: &Rules, state: &mut State, seat: Seat, thinking: Duration) {
        state.bank.iter_mut().for_each(|bank| bank.charge(seat, thinking));
    }
}

impl InstantOrders for Duel {
    fn is_instant(_: &Rules, _: &State, _: Seat, &orders: &u32) -> bool {
        orders >= OFFER
    }

    fn resolve_instant(
        _: &Rules,
        state: &mut State,
        seat: Seat,
        &orders: &u32,
        _: &mut Dice,
    ) -> Report {
        // Only the latest few, as one test sends a thousand.
        state.played.drain(..state.played.len().saturating_sub(200));
        state.played.push((seat, orders, 0));
        state.awaited.retain(|&each| each != seat || orders != INSTANT_MOVE);
        if state.awaited.is_empty() {
            state.awaited = Seat::all(state.seats).collect();
        }
        Report::default()
    }
}

impl Undo for Duel {
    fn may_undo(_: &Rules, _: &State, _: &State, _: Seat, &orders: &u32) -> bool {
        orders != MOVE_THAT_IS_FINAL && orders != OFFER
    }
}

impl Rig {
    /// With a clock, the match has no other deadline.
    pub(super) fn duel<const N: usize>(
        clock: Option<&str>,
        is_simultaneous: bool,
    ) -> (Self, [SubscriberId; N]) {
        Self::new(N as u16, |settings| {
            settings.game = Duel::NAME.into();
            settings.options =
                Json::of(&json!({"clock": clock, "is_simultaneous": is_simultaneous}));
            settings.turn_ms = settings.turn_ms.filter(|_| clock.is_none());
        })
        .with_sockets()
    }

    /// Sends final orders, and lets the room do all that follows.
    pub(super) fn play(&mut self, subscriber: SubscriberId, turn: u32, orders: u32) {
        self.order(subscriber, turn, orders, true);
        self.settle();
    }

    pub(super) fn act(&mut self, subscriber: SubscriberId, action: PlayerAction) {
        self.handle(Event::Input(subscriber, None, ClientInput::Action(action)));
        self.settle();
    }

    pub(super) fn undo(&mut self, subscriber: SubscriberId, turn: u32) {
        self.act(subscriber, PlayerAction::Undo(socket::Undo::builder().turn(turn).build()));
    }

    /// The last message that a socket was sent.
    pub(super) fn last(&mut self, subscriber: SubscriberId) -> Value {
        self.recv(subscriber).pop().unwrap()
    }

    /// The `prompt` or `over` that a new spectator gets.
    pub(super) fn watch(&mut self) -> Value {
        let subscriber = self.connect(None, None);
        self.settle();
        self.last(subscriber)
    }

    /// Each seat's time left, to the nearest second.
    pub(super) fn seconds_left(&mut self) -> Vec<u64> {
        let prompt = self.watch();
        let clocks = prompt["clocks"].as_array().unwrap().iter();
        clocks.map(|clock| (clock["ms_left"].as_u64().unwrap() + 500) / 1000).collect()
    }
}
