use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use turnpike_engine::{By, Draft, Entrant, Move, Refusal, Seat, Standing};
use turnpike_raid_types::{Class, Event, Orders, Symbol};

use crate::{
    board::{Board, Moves},
    heroes,
    home::Party,
    round,
    script::{self, Script},
};

/// The match's state. It holds the boss's script too, because the scene is sent to everyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) script: Script,
    pub(crate) board: Board,
    /// The seat that controls each hero, in the level's order.
    pub(crate) owners: Vec<(Class, Seat)>,
    /// The seats that have not resigned.
    seats: Vec<(Seat, By)>,
    resigned: Vec<Seat>,
    /// The symbols that have gone off.
    pub(crate) known: BTreeSet<Symbol>,
    pub(crate) attempt: u32,
    pub(crate) turns_played: u32,
}

impl State {
    pub(crate) fn new(
        script: Script,
        classes: &[Class],
        entrants: &[Entrant],
    ) -> Result<Self, Refusal> {
        if entrants.len() > classes.len() {
            let why = format!("the level has heroes for {}, not {}", classes.len(), entrants.len());
            return Err(Refusal::at("seats", why));
        }
        let mut state = Self {
            board: script.start,
            script,
            owners: Vec::new(),
            seats: entrants.iter().map(|entrant| (entrant.seat, entrant.by)).collect(),
            resigned: Vec::new(),
            known: BTreeSet::new(),
            attempt: 1,
            turns_played: 0,
        };
        for entrant in entrants {
            let Some(party) = &entrant.party else { continue };
            let party: Party = party.read()?;
            state.owners.extend(party.heroes.iter().map(|&hero| (hero, entrant.seat)));
            state.known.extend(party.known);
        }
        state.deal(classes);
        Ok(state)
    }

    fn count(&self, seat: Seat) -> usize {
        self.owners.iter().filter(|(_, owner)| *owner == seat).count()
    }

    /// Gives each unowned hero to the first seat with the fewest. A seat that is left with none
    /// takes the last pick of the seat with the most.
    fn deal(&mut self, classes: &[Class]) {
        let seats: Vec<_> = self.seats.iter().map(|(seat, _)| *seat).collect();
        for &hero in classes {
            let poorest = seats.iter().min_by_key(|&&seat| self.count(seat));
            if let Some(&seat) = poorest.filter(|_| self.owner(hero).is_none()) {
                self.owners.push((hero, seat));
            }
        }
        for &seat in &seats {
            let spare =
                (0..self.owners.len()).max_by_key(|&index| self.count(self.owners[index].1));
            if let Some(index) = spare.filter(|_| self.count(seat) == 0) {
                self.owners[index].1 = seat;
            }
        }
        self.owners.sort_by_key(|(hero, _)| classes.iter().position(|each| each == hero));
    }

    pub(crate) fn owner(&self, hero: Class) -> Option<Seat> {
        self.owners.iter().find(|(each, _)| *each == hero).map(|(_, seat)| *seat)
    }

    /// The seats win or lose together, except that a resigned seat always loses.
    pub(crate) fn standings(&self) -> Vec<Standing> {
        let stayed =
            self.seats.iter().map(|(seat, _)| Standing::new(*seat, 1, self.board.is_won()));
        stayed.chain(self.resigned.iter().map(|seat| Standing::new(*seat, 2, false))).collect()
    }

    /// The seats that have a living hero.
    pub(crate) fn seats_in_play(&self) -> impl Iterator<Item = (Seat, By)> {
        let has_a_hero = |seat| self.board.living().any(|hero| self.owner(hero) == Some(seat));
        self.seats.iter().copied().filter(move |&(seat, _)| has_a_hero(seat))
    }

    /// Where the orders would put the heroes. Illegal moves are ignored: the server checks orders,
    /// but a forged replay could contain any.
    pub(crate) fn moves<'a>(&self, orders: impl Iterator<Item = (Seat, &'a Orders)>) -> Moves {
        let mut moves = self.board.standing_still();
        for (seat, orders) in orders {
            let own = orders.moves.iter().filter(|(hero, _)| self.owner(**hero) == Some(seat));
            for (&hero, &to) in own {
                let mut reach = heroes::reach(self.script.size, &self.board, hero);
                moves[hero as usize] =
                    reach.find(|spot| spot.tile() == to).unwrap_or(self.board[hero].at);
            }
        }
        moves
    }

    pub(crate) fn moves_with(
        &self,
        seat: Seat,
        orders: &Orders,
        drafts: &[Draft<Orders>],
    ) -> Moves {
        self.moves(drafts.iter().map(|draft| (draft.seat, &draft.orders)).chain([(seat, orders)]))
    }

    pub(crate) fn check(
        &self,
        seat: Seat,
        orders: &Orders,
        drafts: &[Draft<Orders>],
    ) -> Result<(), Refusal> {
        let (board, moves) = (&self.board, self.moves_with(seat, orders, drafts));
        for (&hero, &tile) in &orders.moves {
            let (from, range) = (board[hero].at, heroes::move_range(hero));
            let why = match (self.owner(hero), self.script.size.spot(tile)) {
                (None, _) => "is not in this level".into(),
                (Some(owner), _) if owner != seat => "is not yours".into(),
                // Standing still is always allowed, even if an ally has already chosen that tile.
                (_, Some(to)) if to == from => continue,
                _ if !board.is_alive(hero) => "has fallen".into(),
                (_, None) => format!("cannot go to {tile:?}, which is off the board"),
                (_, Some(to)) if to.distance(from) > range => {
                    format!("moves {range} at most, and {tile:?} is {} away", to.distance(from))
                }
                (_, Some(to)) if to == board.boss_at => {
                    format!("cannot go to {tile:?}: the boss is there")
                }
                _ => match board.in_the_way(&moves, hero) {
                    Some(other) => format!("cannot go to {tile:?}: the {other} is in the way"),
                    None => continue,
                },
            };
            return Err(Refusal::new(format!("the {hero} {why}")));
        }
        Ok(())
    }

    pub(crate) fn resolve(&mut self, turn: &[Move<Orders>]) -> Vec<Event> {
        self.turns_played += 1;
        let orders = || turn.iter().filter_map(|each| Some((each.seat, each.orders()?)));
        let moves = self.moves(orders());
        for each in turn.iter().filter(|each| each.orders().is_none()) {
            self.resign(each.seat);
        }
        let asks = |seat| orders().any(|(each, orders)| each == seat && orders.asks_to_restart());
        // A seat with no living hero is not waited for, so a restart does not need its vote.
        let is_agreed = self.seats_in_play().all(|(seat, by)| by == By::Bot || asks(seat));
        if is_agreed && orders().any(|(_, orders)| orders.asks_to_restart()) {
            (self.board, self.attempt) = (self.script.start, self.attempt + 1);
            return vec![Event::Restarted];
        }
        let mut events = Vec::new();
        self.board = round::play(&self.script, self.board, moves, &mut events);
        let symbols = events.iter().filter_map(|event| {
            if let Event::Attack { symbol, .. } = event { *symbol } else { None }
        });
        let new: Vec<_> = symbols.filter(|symbol| self.known.insert(*symbol)).collect();
        for symbol in new {
            events.push(Event::Learned { symbol, meaning: script::meaning(symbol).into() });
        }
        events
    }

    /// The others take over the seat's heroes.
    fn resign(&mut self, seat: Seat) {
        self.seats.retain(|(each, _)| *each != seat);
        self.resigned.push(seat);
        if !self.seats.is_empty() {
            let classes: Vec<_> = self.owners.iter().map(|(hero, _)| *hero).collect();
            self.owners.retain(|(_, owner)| *owner != seat);
            self.deal(&classes);
        }
    }
}
