//! `dungeon`: a party explores, fights and goes home to its town. Who acts next is decided by one of
//! [`turnpike_engine::initiative`]'s systems. Its wire types are in [`turnpike_dungeon_types`].

mod action;
mod bot;
mod catalogue;
mod encounter;
mod fight;
mod fighter;
mod menus;
mod orders;
mod pace;
mod presentation;
mod setup;
mod state;
#[cfg(test)]
mod tests;
mod town;
mod trip;
mod turn;
mod view;
mod words;

use std::{ops::RangeInclusive, time::Duration};

use turnpike_dungeon_types::{Announcement, Clock, Entry, Frames, Options, Orders, Scene, View};
use turnpike_engine::{
    Arrival, Bot, ChoiceRules, Dice, Entrant, Feat, Game, HomeRules, Move, NarrationRules, Parties,
    PartyRules, PresentationRules, Proposal, Refusal, Report, Schemas, Seat, Status, Viewer,
};

use self::{fighter::Fighter, state::State};

/// The game, to be listed in a server.
pub struct Dungeon;

/// The time to choose an action, in a match with several players.
const DEADLINE_S: u32 = 30;

fn is_on_clock(scene: &Scene, state: &State) -> bool {
    scene.clock == Clock::Active && state.pace.is_some()
}

impl Game for Dungeon {
    const NAME: &str = "dungeon";
    const SEATS: RangeInclusive<u16> = 1..=4;
    const RULES_VERSION: u32 = 2;
    const REVEALS_REPLAY: bool = true;
    const TAKES_ORDERS_OUT_OF_TURN: bool = true;
    const RANKS_RESIGNED_LAST: bool = false;
    const IS_COOPERATIVE: bool = true;
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    const CHOICES: Option<ChoiceRules<Self>> = Some(ChoiceRules::new());
    const PARTIES: Option<PartyRules<Self>> = Some(PartyRules::new());

    type Options = Options;
    type Scene = Scene;
    type State = State;
    type Orders = Orders;
    type View = View;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Scene, State), Refusal> {
        setup::setup(options, entrants, dice)
    }

    fn status(scene: &Scene, state: &State) -> Status {
        match state.outcome() {
            Some(outcome) => Status::Over(outcome),
            None if is_on_clock(scene, state) => Status::OnClock(state.awaited()),
            None => Status::Waiting(state.awaited()),
        }
    }

    fn check(_: &Scene, state: &State, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        orders::check(state, proposal.seat, &proposal.orders)
    }

    fn merge(_: &Scene, state: &State, arrival: Arrival<Orders>) -> Option<Orders> {
        orders::merge(state, arrival)
    }

    fn resolve(
        scene: &Scene,
        state: &mut State,
        moves: &[Move<Orders>],
        dice: &mut Dice,
    ) -> Report {
        turn::play(scene, state, moves, dice)
    }

    fn view(scene: &Scene, state: &State, _: Viewer) -> View {
        view::view(scene, state)
    }

    fn turn_time(scene: &Scene, state: &State) -> Duration {
        Duration::from_secs(if is_on_clock(scene, state) { 1 } else { DEADLINE_S.into() })
    }

    fn is_ranked(scene: &Scene) -> bool {
        scene.dungeon.is_some()
    }

    /// Each seat's gold from a trip that cleared the dungeon.
    fn feats(scene: &Scene, state: &State) -> Vec<Feat> {
        let has_cleared = state.end == Some(state::End::Cleared);
        let members = state.members.iter().filter(|member| has_cleared && !member.resigned);
        members.map(|each| Feat::most(each.seat, &scene.name, each.loot.gold, "gold")).collect()
    }

    /// Orders are shared, so that players see each other's votes.
    fn shares(_: &Scene, _: &State, _: Seat, _: Seat) -> bool {
        true
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Frames>("frames");
    }

    fn bot(scene: &Scene, view: &View, bot: &mut Bot<Orders>) -> Option<Orders> {
        Some(bot::orders(scene, view, bot.seat))
    }
}

impl Parties for Dungeon {
    type Entry = Entry;
    type Party = town::Party;
    type Announcement = Announcement;

    fn announce(party: &town::Party) -> Announcement {
        let told =
            |(_, hero): &(_, Fighter)| format!("{} ({} {})", hero.name, hero.kind, hero.level);
        Announcement { adventurers: party.heroes.iter().map(told).collect() }
    }

    fn party_text(announcement: &Announcement) -> String {
        announcement.adventurers.join(", ")
    }
}
