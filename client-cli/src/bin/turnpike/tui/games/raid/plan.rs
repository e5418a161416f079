//! The player's moves for the open round. Every change goes to the server at once, as a draft that
//! allies see and that counts at the deadline.

use std::collections::BTreeMap;

use turnpike::protocol::{
    Json, Malformed, Seat,
    socket::{self, Ask, ClientMessage, Prompt},
};
use turnpike_raid_types::{Class, Hero, Orders, Preview, Question, Tile};

use crate::tui::Action;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Intent {
    pub(super) orders: Orders,
    pub(super) ready: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) own: Intent,
    /// What the server has stored, to go back to after a refusal.
    stored: Intent,
    /// The orders that await a reply, by request id.
    sent: BTreeMap<u64, Intent>,
    last_id: u64,
    pub(super) allies: BTreeMap<Seat, Intent>,
    turn: u32,
    pub(super) is_open: bool,
    pub(super) forecast: Option<Preview>,
}

impl Plan {
    /// Starts a new turn, or resumes the same one after a reconnect.
    pub(super) fn prompt(&mut self, prompt: &Prompt, seat: Seat) -> Result<Vec<Action>, Malformed> {
        let orders: Option<Orders> = prompt.orders.as_ref().map(Json::read).transpose()?;
        let ready = orders.is_some() && !prompt.waiting.contains(&seat);
        self.stored = Intent { orders: orders.unwrap_or_default(), ready };
        if prompt.turn != self.turn {
            self.sent.clear();
        }
        if self.sent.is_empty() {
            self.own = self.stored.clone();
        }
        (self.turn, self.is_open) = (prompt.turn, true);
        Ok(self.ask_for_forecast())
    }

    pub(super) fn turn_closed(&mut self) {
        *self = Self { turn: self.turn, last_id: self.last_id, ..Self::default() };
    }

    pub(super) fn accepted(&mut self, id: u64) {
        if let Some(intent) = self.sent.remove(&id) {
            self.stored = intent;
            self.sent.retain(|&later, _| later > id);
        }
    }

    pub(super) fn refused(&mut self, id: u64) -> Vec<Action> {
        if self.sent.remove(&id).is_none() || id != self.last_id {
            return Vec::new();
        }
        self.sent.clear();
        self.own = self.stored.clone();
        self.ask_for_forecast()
    }

    pub(super) fn is_stored(&self) -> bool {
        self.sent.is_empty()
    }

    pub(super) fn draft(&mut self, draft: &socket::Draft) -> Result<Vec<Action>, Malformed> {
        let orders = draft.orders.as_ref().map(Json::read).transpose()?.unwrap_or_default();
        self.allies.insert(draft.seat, Intent { orders, ready: draft.ready });
        Ok(self.ask_for_forecast())
    }

    pub(super) fn preview(&mut self, preview: &socket::Preview) -> Result<(), Malformed> {
        if self.is_open && preview.turn == self.turn {
            self.forecast = Some(preview.preview.read()?);
        }
        Ok(())
    }

    /// Where a hero means to stand, by the player's orders or an ally's.
    pub(super) fn target(&self, hero: &Hero) -> Tile {
        let mut all = self.allies.values().chain([&self.own]);
        all.find_map(|intent| intent.orders.moves.get(&hero.class).copied()).unwrap_or(hero.at)
    }

    pub(super) fn place(&mut self, moves: impl IntoIterator<Item = (Class, Tile)>) -> Vec<Action> {
        self.change(|own| {
            own.orders.moves.extend(moves);
            (own.orders.restart, own.ready) = (own.orders.restart.filter(|asks| !asks), false);
        })
    }

    /// Ends movement.
    pub(super) fn commit(&mut self) -> Vec<Action> {
        self.change(|own| own.ready = true)
    }

    /// The request stays a draft until the others agree, so that it cannot waste a round.
    pub(super) fn set_restart(&mut self, restart: bool, others: &[Seat]) -> Vec<Action> {
        let ready = restart && self.all_ask_to_restart(others);
        self.change(|own| (own.orders.restart, own.ready) = (restart.then_some(true), ready))
    }

    pub(super) fn set_declines(&mut self, declines: bool) -> Vec<Action> {
        self.change(|own| own.orders.restart = declines.then_some(false))
    }

    /// The first ally whose orders satisfy the predicate.
    pub(super) fn ally_who(&self, is_it: fn(&Orders) -> bool) -> Option<Seat> {
        self.allies.iter().find(|(_, ally)| is_it(&ally.orders)).map(|(&seat, _)| seat)
    }

    /// The ally whose request to restart awaits the player's answer.
    pub(super) fn restart_asker(&self) -> Option<Seat> {
        self.ally_who(Orders::asks_to_restart).filter(|_| self.own.orders.restart.is_none())
    }

    pub(super) fn all_ask_to_restart(&self, others: &[Seat]) -> bool {
        others
            .iter()
            .all(|seat| self.allies.get(seat).is_some_and(|ally| ally.orders.asks_to_restart()))
    }

    fn change(&mut self, change: impl FnOnce(&mut Intent)) -> Vec<Action> {
        let before = self.own.clone();
        if self.is_open {
            change(&mut self.own);
        }
        if self.own == before { Vec::new() } else { self.send() }
    }

    pub(super) fn ask_for_hint(&self, question: &Question) -> Action {
        let ask = Ask::builder().turn(self.turn).question(Json::of(question)).build();
        Action::Send(ClientMessage::Ask(ask), None)
    }

    fn send(&mut self) -> Vec<Action> {
        self.last_id += 1;
        self.sent.insert(self.last_id, self.own.clone());
        let orders = socket::Orders::builder().turn(self.turn).orders(Json::of(&self.own.orders));
        let message = ClientMessage::Orders(orders.ready(self.own.ready).build());
        let order = Action::Submit { message, id: self.last_id, adds: false };
        [order].into_iter().chain(self.ask_for_forecast()).collect()
    }

    fn ask_for_forecast(&self) -> Vec<Action> {
        Vec::from_iter(self.is_open.then(|| Action::preview(self.turn, Json::of(&self.own.orders))))
    }
}
