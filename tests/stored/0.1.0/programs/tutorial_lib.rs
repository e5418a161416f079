use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_engine::*;

const MOVES_IN_A_GO: u8 = 3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Suit {
    Coin,
    Mask,
    Lock,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Card {
    suit: Suit,
    rank: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Robbery {
    victim: Seat,
    rank: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    deck: Vec<Card>,
    hands: Vec<Vec<Card>>,
    vaults: Vec<Vec<u32>>,
    mover: Seat,
    moves_left: u8,
    /// While there is one, the game waits for its victim.
    robbery: Option<Robbery>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Orders {
    Draw {},
    Bank { rank: u32 },
    Rob { rank: u32, victim: Seat },
    Block { rank: u32 },
    Pass {},
}

#[derive(Serialize, JsonSchema)]
pub struct View {
    /// Empty for a spectator.
    hand: Vec<Card>,
    hand_sizes: Vec<usize>,
    deck_size: usize,
    vaults: Vec<Vec<u32>>,
    mover: Seat,
    moves_left: u8,
    robbery: Option<Robbery>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Event {
    Played { seat: Seat, orders: Orders },
    Drew { card: Card },
    Stole { seat: Seat, victim: Seat, coin: u32 },
}

impl Orders {
    fn card(self) -> Option<Card> {
        match self {
            Self::Bank { rank } => Some(Card { suit: Suit::Coin, rank }),
            Self::Rob { rank, .. } => Some(Card { suit: Suit::Mask, rank }),
            Self::Block { rank } => Some(Card { suit: Suit::Lock, rank }),
            Self::Draw {} | Self::Pass {} => None,
        }
    }
}

impl State {
    fn awaited(&self) -> Seat {
        self.robbery.map_or(self.mover, |robbery| robbery.victim)
    }

    fn play(&mut self, seat: Seat, orders: Orders, report: &mut Report) {
        report.tell(Audience::Everyone, &Event::Played { seat, orders });
        let hand = &mut self.hands[seat.index()];
        hand.retain(|&card| Some(card) != orders.card());
        match (orders, self.robbery.take()) {
            (Orders::Draw {}, _) => {
                let card = self.deck.pop().expect("the match ends with the deck");
                hand.push(card);
                report.tell(seat, &Event::Drew { card });
            }
            (Orders::Bank { rank }, _) => self.vaults[seat.index()].push(rank),
            (Orders::Rob { rank, victim }, _) => self.robbery = Some(Robbery { victim, rank }),
            (Orders::Block { .. }, _) => {}
            (Orders::Pass {}, Some(_)) => {
                let coin = self.vaults[seat.index()].pop().expect("`check` saw a coin");
                self.vaults[self.mover.index()].push(coin);
                let stole = Event::Stole { seat: self.mover, victim: seat, coin };
                report.tell(Audience::Everyone, &stole);
            }
            // It burns a card, so that a match of passes still ends.
            (Orders::Pass {}, None) => {
                self.deck.pop();
                self.moves_left = 1;
            }
        }
    }

    /// A robbery and its answer are one move.
    fn count_move(&mut self) {
        self.moves_left -= u8::from(self.robbery.is_none());
        if self.moves_left == 0 {
            self.mover = Seat((self.mover.0 + 1) % self.hands.len() as u16);
            self.moves_left = MOVES_IN_A_GO;
        }
    }
}

pub struct Heist;

impl Game for Heist {
    const NAME: &str = "heist";
    const SEATS: RangeInclusive<u16> = 2..=5;
    const RULES_VERSION: u32 = 1;
    type Options = NoOptions;
    type Scene = ();
    type State = State;
    type Orders = Orders;
    type View = View;

    fn setup(_: &NoOptions, entrants: &[Entrant], dice: &mut Dice) -> Result<((), State), Refusal> {
        let mut deck = Vec::new();
        for (suit, highest) in [(Suit::Coin, 20), (Suit::Mask, 10), (Suit::Lock, 10)] {
            deck.extend((1..=highest).map(|rank| Card { suit, rank }));
        }
        dice.shuffle(&mut deck);
        let hands = entrants.iter().map(|_| deck.split_off(deck.len() - 3)).collect();
        let (vaults, mover) = (vec![Vec::new(); entrants.len()], Seat(0));
        Ok(((), State { deck, hands, vaults, mover, moves_left: MOVES_IN_A_GO, robbery: None }))
    }

    fn status(_: &(), state: &State) -> Status {
        if state.deck.is_empty() {
            let scores = state.vaults.iter().map(|vault| vault.iter().sum::<u32>());
            return Status::Over(Outcome::by_score("deck_empty", scores));
        }
        Status::Waiting(vec![state.awaited()])
    }

    fn check(_: &(), state: &State, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        let Proposal { seat, orders, .. } = *proposal;
        let has_coins =
            |seat: Seat| state.vaults.get(seat.index()).is_some_and(|it| !it.is_empty());
        let is_held = orders.card().is_none_or(|card| state.hands[seat.index()].contains(&card));
        let why = match (orders, state.robbery) {
            _ if !is_held => "you do not hold that card",
            (Orders::Block { rank }, Some(robbery)) if rank < robbery.rank => {
                "that lock is lower than the mask"
            }
            (Orders::Block { .. }, Some(_)) | (Orders::Pass {}, _) => return Ok(()),
            (_, Some(_)) => "you are being robbed: block or pass",
            (Orders::Block { .. }, None) => "nobody is robbing you",
            (Orders::Rob { victim, .. }, None) if victim == seat || !has_coins(victim) => {
                "rob a rival who has a coin in their vault"
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(why))
    }

    fn resolve(_: &(), state: &mut State, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        let (seat, mut report) = (state.awaited(), Report::default());
        state.play(seat, orders_of(moves, seat).copied().unwrap_or(Orders::Pass {}), &mut report);
        state.count_move();
        report
    }

    fn view(_: &(), state: &State, viewer: Viewer) -> View {
        let own = Seat::all(state.hands.len()).filter(|&seat| viewer.sees(seat));
        View {
            hand: own.flat_map(|seat| state.hands[seat.index()].clone()).collect(),
            hand_sizes: state.hands.iter().map(Vec::len).collect(),
            deck_size: state.deck.len(),
            vaults: state.vaults.clone(),
            mover: state.mover,
            moves_left: state.moves_left,
            robbery: state.robbery,
        }
    }

    fn bot(_: &(), view: &View, bot: &mut Bot<Orders>) -> Option<Orders> {
        let ranks = |suit| view.hand.iter().filter(move |it| it.suit == suit).map(|it| it.rank);
        if let Some(robbery) = view.robbery {
            let lock = ranks(Suit::Lock).filter(|&rank| rank >= robbery.rank).min();
            return Some(lock.map_or(Orders::Pass {}, |rank| Orders::Block { rank }));
        }
        let top_coin = |rival: &Seat| view.vaults[rival.index()].last();
        let rivals =
            Seat::all(view.vaults.len()).filter(|it| *it != bot.seat && top_coin(it).is_some());
        Some(
            match (ranks(Suit::Mask).max(), rivals.max_by_key(top_coin), ranks(Suit::Coin).max()) {
                (Some(rank), Some(victim), _) => Orders::Rob { rank, victim },
                (_, _, Some(rank)) => Orders::Bank { rank },
                _ => Orders::Draw {},
            },
        )
    }

    fn secrets(_: &(), state: &State) -> Vec<Secret> {
        let mut secrets =
            Vec::from_iter(state.deck.iter().map(|card| Secret::new("the deck", card)));
        for (seat, hand) in Seat::all(state.hands.len()).zip(&state.hands) {
            secrets.extend(hand.iter().map(|card| Secret::new("a hand", card).known_to([seat])));
        }
        secrets
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Event>("event");
    }
}

#[test]
fn it_passes_the_test_kit() {
    testkit::check::<Heist>();
}
