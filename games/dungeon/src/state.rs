use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{CombatantId, Goods, Scene};
use turnpike_engine::{By, Dice, Outcome, Seat, Standing};

use crate::{fighter::Fighter, pace::Pace, trip::Trip};

/// A hero's aggro at the start of a fight, before equipment is added.
const STARTING_AGGRO: u32 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// The open turn.
    pub(crate) turn: u32,
    /// The heroes, then any monsters. A fighter's index is its `CombatantId`.
    pub(crate) fighters: Vec<Fighter>,
    /// Present during a fight.
    pub(crate) pace: Option<Pace>,
    /// Absent in a skirmish.
    pub(crate) trip: Option<Trip>,
    /// In order of seat.
    pub(crate) members: Vec<Member>,
    pub(crate) end: Option<End>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) seat: Seat,
    pub(crate) by: By,
    pub(crate) items: BTreeMap<String, u32>,
    pub(crate) loot: Goods,
    /// Stops advancing when the player resigns.
    pub(crate) progress: Progress,
    pub(crate) resigned: bool,
}

/// How far a player has got in one dungeon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) rooms: u32,
    pub(crate) clues: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    Victory,
    Cleared,
    Left,
    Fled,
    Defeat,
    MaxTurns,
}

pub(crate) fn id(index: usize) -> CombatantId {
    CombatantId(index as u16)
}

impl State {
    /// The standing heroes if `heroes`, or else the standing monsters, with their indices.
    pub(crate) fn side(&self, heroes: bool) -> impl Iterator<Item = (usize, &Fighter)> {
        let is_on_it = move |(_, each): &(_, &Fighter)| each.is_up() && each.is_hero() == heroes;
        self.fighters.iter().enumerate().filter(is_on_it)
    }

    pub(crate) fn present(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().filter(|member| !member.resigned)
    }

    pub(crate) fn humans(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.by == By::Player)
    }

    /// A seat's items, less those that its heroes have been told to use.
    pub(crate) fn spare_items(&self, seat: Seat) -> BTreeMap<String, u32> {
        let mut items = self.members[seat.index()].items.clone();
        let own = self.fighters.iter().filter(|each| each.seat == Some(seat));
        for item in own.filter_map(|hero| hero.intent.as_ref()?.item.clone()) {
            items.entry(item).and_modify(|count| *count -= 1);
        }
        items.retain(|_, count| *count > 0);
        items
    }

    pub(crate) fn begin_fight(&mut self, scene: &Scene, monsters: Vec<Fighter>, dice: &mut Dice) {
        self.fighters.iter_mut().for_each(|hero| hero.aggro = STARTING_AGGRO + hero.clamour);
        self.fighters.extend(monsters);
        let pace = self.pace.insert(Pace::new(scene, self.fighters.len(), dice));
        if let Some(first) = pace.due(&self.fighters).filter(|&at| self.fighters[at].is_hero()) {
            self.fighters[first].called_in = Some(self.turn);
        }
    }

    /// A percentage from 5 to 95. It is 50 when both sides have the same mean dex.
    pub(crate) fn flee_chance(&self) -> u32 {
        let total = |heroes| {
            let add = |(dex, count), (_, each): (_, &Fighter)| (dex + each.dex_after(0), count + 1);
            self.side(heroes).fold((0, 0), add)
        };
        let ((ours, heroes), (theirs, monsters)) = (total(true), total(false));
        (50 * ours * monsters).checked_div(theirs * heroes).map_or(0, |chance| chance.clamp(5, 95))
    }

    /// The seats that have a choice to make.
    pub(crate) fn awaited(&self) -> Vec<Seat> {
        let has_a_choice = |hero: &Fighter| self.pace.is_none() || hero.is_ready();
        let choosers = self.side(true).filter(|(_, hero)| has_a_choice(hero));
        let mut seats: Vec<_> = choosers.filter_map(|(_, hero)| hero.seat).collect();
        seats.sort();
        seats.dedup();
        seats
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let (reason, won) = match self.end? {
            End::Victory => ("victory", true),
            End::Cleared => ("cleared", true),
            End::Left => ("left", false),
            End::Fled => ("fled", false),
            End::Defeat => ("defeat", false),
            End::MaxTurns => ("max_turns", false),
        };
        let standing = |member: &Member| {
            Standing::new(member.seat, 1 + u16::from(member.resigned), won && !member.resigned)
        };
        let mut standings: Vec<_> = self.members.iter().map(standing).collect();
        standings.sort_by_key(|each| each.place);
        Some(Outcome::new(reason, standings))
    }
}
