//! Between fights: the party's vote, and what the next room holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{Event, Goods, Orders, Room, Vote};
use turnpike_engine::{By, Move};

use crate::{
    catalogue::{self, CATALOGUE, Place},
    encounter,
    fighter::Fighter,
    state::{End, Progress, State},
    turn::Turn,
    view,
};

const RESTS: u32 = 2;
/// These two are percentages of full health and of full mana.
const REST_HEALS: u32 = 60;
const WIN_RESTORES_MANA: u32 = 15;
const GOLD_PER_THREAT: u32 = 4;
const THREAT_PER_MATERIAL: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub(crate) dungeon: usize,
    /// The rooms that the party has passed.
    pub(crate) rooms: Vec<Room>,
    pub(crate) rests: u32,
    clues: u32,
}

impl Trip {
    pub(crate) fn new(dungeon: usize, Progress { rooms, clues }: Progress) -> Self {
        Self { dungeon, rooms: vec![Room::Known; rooms as usize], rests: RESTS, clues }
    }

    pub(crate) fn place(&self) -> &'static Place {
        &CATALOGUE.dungeons[self.dungeon]
    }

    pub(crate) fn depth(&self) -> u32 {
        self.rooms.len() as u32
    }

    pub(crate) fn is_lair(&self, room: u32) -> bool {
        room + 1 == self.place().rooms && !self.place().lair.is_empty()
    }
}

impl Turn<'_> {
    fn trip(&mut self) -> &mut Trip {
        self.state.trip.as_mut().expect("only a trip has a map")
    }

    pub(crate) fn travel(&mut self, moves: &[Move<Orders>]) {
        let vote = self.count_votes(moves).unwrap_or_else(|| {
            self.tell(Event::TimedOut);
            Vote::Leave
        });
        self.tell(Event::Decided { vote });
        match vote {
            Vote::Explore => self.explore(),
            Vote::Rest => self.rest(),
            Vote::Leave => self.state.end = Some(End::Left),
        }
    }

    /// The most votes win, and a tie goes to the more careful choice. Bots and stand-ins count only
    /// when no player has a hero standing. `None` if nobody has voted.
    fn count_votes(&self, moves: &[Move<Orders>]) -> Option<Vote> {
        let by = |seat: turnpike_engine::Seat| self.state.members[seat.index()].by;
        let awaited = self.state.awaited();
        let players_decide = awaited.iter().any(|&seat| by(seat) == By::Player);
        let voters = moves.iter().filter(|each| !players_decide || each.by == By::Player);
        let mut counts = BTreeMap::new();
        for vote in voters.filter_map(|each| each.orders()?.vote) {
            *counts.entry(vote).or_insert(0) += 1;
        }
        let most = counts.into_iter().max_by_key(|&(vote, count)| (count, vote));
        if awaited.is_empty() { Some(Vote::Leave) } else { most.map(|(vote, _)| vote) }
    }

    fn rest(&mut self) {
        self.trip().rests -= 1;
        for hero in self.standing() {
            let fighter = &mut self.state.fighters[hero];
            fighter.mana = fighter.max_mana;
            let lost = fighter.first_hp.saturating_sub(fighter.hp);
            let amount = lost.min(fighter.max_hp * REST_HEALS / 100);
            self.heal(hero, amount);
        }
    }

    fn standing(&self) -> Vec<usize> {
        self.state.side(true).map(|(index, _)| index).collect()
    }

    /// Includes fallen heroes, so that losing one does not make fights easier.
    fn headcount(&self) -> u32 {
        self.state.fighters.iter().filter(|each| each.is_hero() && !each.gone).count() as u32
    }

    fn explore(&mut self) {
        let (heroes, trip) = (self.headcount(), self.trip().clone());
        let place = trip.place();
        if trip.is_lair(trip.depth()) {
            return self.start_fight(encounter::lair(place, heroes));
        }
        if self.dice.below(4) < 3 {
            let monsters = encounter::draw(place, trip.depth(), heroes, self.dice);
            return self.start_fight(monsters);
        }
        if (trip.clues as usize) + 1 < place.clues.len() && self.dice.below(2) == 0 {
            self.find_clue();
            return self.complete_room(Room::Clue);
        }
        let worth = place.danger + self.dice.below(place.danger + 1);
        let loot = self.share_out(encounter::for_party(worth, heroes));
        self.tell(Event::Treasure { loot });
        self.complete_room(Room::Treasure);
    }

    fn start_fight(&mut self, monsters: Vec<Fighter>) {
        let first = self.state.fighters.len();
        self.state.begin_fight(self.scene, monsters, self.dice);
        let monsters = view::combatants(self.state).skip(first).collect();
        self.tell(Event::Fight { monsters });
    }

    /// Awards experience, mana and loot for a won fight.
    pub(crate) fn award_victory(&mut self, beaten: &[Fighter]) {
        let Some(trip) = &self.state.trip else { return };
        let (heroes, outgrown_at) = (self.headcount(), trip.place().outgrown_at());
        let mut threat = beaten.iter().map(|each| catalogue::monster(&each.kind).threat).sum();
        if trip.is_lair(trip.depth()) {
            threat = encounter::for_party(threat, heroes);
        }
        let experience = 1 + encounter::for_each_hero(threat, heroes);
        for hero in self.state.fighters.iter_mut().filter(|each| each.is_up()) {
            hero.experience += if hero.level < outgrown_at { experience } else { 0 };
            let restored = (hero.max_mana * WIN_RESTORES_MANA).div_ceil(100);
            hero.mana = (hero.mana + restored).min(hero.max_mana);
        }
        let loot = self.share_out(threat);
        self.tell(Event::Won { loot, experience });
        self.complete_room(Room::Fight);
    }

    /// Each seat gets a share for each hero that it brought.
    fn share_out(&mut self, threat: u32) -> Goods {
        let loot = Goods::new(threat * GOLD_PER_THREAT, threat.div_ceil(THREAT_PER_MATERIAL));
        let State { members, fighters, .. } = &mut *self.state;
        let heroes = |seat| fighters.iter().filter(|each| each.seat == Some(seat)).count() as u32;
        let present = members.iter_mut().filter(|member| !member.resigned);
        let mut purses =
            Vec::from_iter(present.map(|member| (heroes(member.seat), &mut member.loot)));
        distribute(loot.gold, purses.iter_mut().map(|(heroes, goods)| (*heroes, &mut goods.gold)));
        let materials = purses.iter_mut().map(|(heroes, goods)| (*heroes, &mut goods.materials));
        distribute(loot.materials, materials);
        loot
    }

    fn find_clue(&mut self) {
        let trip = self.trip();
        let text = trip.place().clues[trip.clues as usize].clone();
        trip.clues += 1;
        self.tell(Event::Clue { text });
    }

    /// Marks the current room as passed. The last room holds every clue that was missed.
    fn complete_room(&mut self, room: Room) {
        let trip = self.trip();
        trip.rooms.push(room);
        let (place, rooms) = (trip.place(), trip.depth());
        if rooms == place.rooms {
            let is_last = trip.dungeon + 1 == CATALOGUE.dungeons.len();
            (trip.clues as usize..place.clues.len()).for_each(|_| self.find_clue());
            self.state.end = Some(if is_last { End::Victory } else { End::Cleared });
        }
        let progress = Progress { rooms, clues: self.trip().clues };
        self.state.present().for_each(|member| member.progress = progress);
    }
}

/// Gives each unit to the seat with the least per hero, so rounding evens out over the trip.
fn distribute<'a>(units: u32, shares: impl Iterator<Item = (u32, &'a mut u32)>) {
    let mut shares = Vec::from_iter(shares.filter(|(heroes, _)| *heroes > 0));
    for _ in 0..units {
        let poorest = shares.iter_mut().min_by(|(heroes, held), (other_heroes, other_held)| {
            ((2 * **held + 1) * other_heroes).cmp(&((2 * **other_held + 1) * heroes))
        });
        poorest.into_iter().for_each(|(_, held)| **held += 1);
    }
}
