//! The orders that a player has given and that have not played yet.

use turnpike::protocol::{
    Json, Malformed,
    socket::{self, ClientMessage, Prompt},
};
use turnpike_dungeon_types::{CombatantId, Orders, Vote};

use crate::tui::Action;

#[derive(Default)]
pub(super) struct GivenOrders {
    /// The turn of the latest prompt.
    turn: u32,
    sent: Vec<Sent>,
    ids_used: u64,
}

struct Sent {
    id: u64,
    /// The turn that the orders were sent for.
    turn: u32,
    orders: Orders,
    is_stored: bool,
}

impl GivenOrders {
    pub(super) fn send(&mut self, orders: Orders, on_clock: bool) -> Action {
        self.ids_used += 1;
        // New orders replace any earlier vote.
        self.sent.retain(|sent| sent.orders.vote.is_none());
        let message = socket::Orders::builder().turn(self.turn).orders(Json::of(&orders)).build();
        self.sent.push(Sent { id: self.ids_used, turn: self.turn, orders, is_stored: false });
        let message = ClientMessage::Orders(message);
        Action::Submit { message, id: self.ids_used, adds: on_clock }
    }

    pub(super) fn prompt(&mut self, prompt: &Prompt, on_clock: bool) -> Result<(), Malformed> {
        self.turn = prompt.turn;
        self.sent.retain(|sent| !sent.is_stored && (on_clock || sent.turn == prompt.turn));
        if let Some(orders) = prompt.orders.as_ref().map(Json::read).transpose()? {
            self.sent.insert(0, Sent { id: 0, turn: prompt.turn, orders, is_stored: true });
        }
        Ok(())
    }

    pub(super) fn accepted(&mut self, id: u64) {
        self.sent.iter_mut().filter(|sent| sent.id == id).for_each(|sent| sent.is_stored = true);
    }

    pub(super) fn withdraw(&mut self, id: u64) {
        self.sent.retain(|sent| sent.id != id || sent.is_stored);
    }

    pub(super) fn has_action_for(&self, hero: CombatantId) -> bool {
        self.sent.iter().flat_map(|sent| &sent.orders.actions).any(|action| action.actor == hero)
    }

    pub(super) fn vote(&self) -> Option<Vote> {
        self.sent.iter().rev().find_map(|sent| sent.orders.vote)
    }
}
