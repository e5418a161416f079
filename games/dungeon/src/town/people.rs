//! Adventurers at home: their levels, equipment and wounds.

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::Slot;
use turnpike_engine::{CharacterId, Dice, MatchId};

use super::Visit;
use crate::{
    catalogue::{self, CATALOGUE, Class},
    fighter::Fighter,
};

const LEVEL_MAX: u32 = 13;
/// The time to heal from no health to full.
pub(crate) const HEALING_MS: u64 = 5 * 60 * 1000;

const NAMES: [&str; 24] = [
    "Aldo", "Brynn", "Corvin", "Dagny", "Elric", "Fenna", "Garrick", "Hild", "Ivo", "Jorun",
    "Kael", "Liora", "Maud", "Nestor", "Odile", "Perrin", "Runa", "Soren", "Thora", "Ulric",
    "Vesna", "Wystan", "Yara", "Zofia",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Person {
    pub(super) id: CharacterId,
    pub(super) name: String,
    pub(super) class: String,
    pub(crate) experience: u32,
    pub(super) weapon: Option<String>,
    pub(super) wears: Option<String>,
    pub(super) active: bool,
    /// When their wounds will have healed.
    pub(super) whole_at_ms: u64,
    pub(super) trips: u32,
    pub(super) wins: u32,
}

pub(crate) fn fresh_name<'a>(
    taken: impl Iterator<Item = &'a str>,
    dice: &mut Dice,
) -> &'static str {
    let taken: Vec<_> = taken.collect();
    let free: Vec<_> = NAMES.into_iter().filter(|name| !taken.contains(name)).collect();
    dice.pick(&free).unwrap_or(&NAMES[0])
}

/// The class that occurs least in `theirs`. Ties go to the first in the catalogue.
pub(crate) fn scarcest_class<'a>(theirs: impl Iterator<Item = &'a str>) -> &'static Class {
    let theirs: Vec<_> = theirs.collect();
    let count = |class: &&Class| theirs.iter().filter(|each| **each == class.name).count();
    CATALOGUE.classes.iter().min_by_key(count).expect("there are classes")
}

/// The total experience needed for a level. Going from level n to n + 1 takes 6n².
fn experience_for(level: u32) -> u32 {
    (level - 1) * level * (2 * level - 1)
}

impl Person {
    pub(super) fn new(id: CharacterId, name: &str, class: &Class, level: u32) -> Self {
        Self {
            id,
            name: name.into(),
            class: class.name.clone(),
            experience: experience_for(level),
            weapon: None,
            wears: None,
            active: false,
            whole_at_ms: 0,
            trips: 0,
            wins: 0,
        }
    }

    pub(super) fn level(&self) -> u32 {
        (1..=LEVEL_MAX).take_while(|&level| experience_for(level) <= self.experience).count() as u32
    }

    pub(super) fn next_level_at(&self) -> Option<u32> {
        (self.level() < LEVEL_MAX).then(|| experience_for(self.level() + 1))
    }

    /// The price to hire, in gold.
    pub(super) fn price(&self) -> u32 {
        20 + 10 * self.level().pow(2)
    }

    pub(super) fn slot(&mut self, slot: Slot) -> &mut Option<String> {
        if slot == Slot::Weapon { &mut self.weapon } else { &mut self.wears }
    }

    /// Capped at a full healing time, in case the server's clock was set back.
    pub(super) fn heals_in_ms(&self, now_ms: u64) -> u64 {
        self.whole_at_ms.saturating_sub(now_ms).min(HEALING_MS)
    }

    pub(super) fn fighter(&self, now_ms: u64) -> Fighter {
        let worn = [&self.weapon, &self.wears].into_iter().flatten();
        let gear: Vec<_> = worn.filter_map(|name| catalogue::ware(name).ok()).collect();
        let mut fighter =
            Fighter::hero(&self.name, catalogue::class(&self.class), self.level(), &gear);
        let missing = (self.heals_in_ms(now_ms) * u64::from(fighter.max_hp)).div_ceil(HEALING_MS);
        fighter.hp = (fighter.max_hp - missing as u32).max(1);
        fighter
    }

    /// The fallen come home with one point of health, as `fighter` gives no less.
    pub(super) fn record_wounds(&mut self, returned: &Fighter, now_ms: u64) {
        let missing = u64::from(returned.max_hp - returned.hp.min(returned.first_hp));
        self.whole_at_ms = now_ms + missing * HEALING_MS / u64::from(returned.max_hp);
    }

    /// The match that this adventurer is in, and their fighter as it left town.
    pub(super) fn away<'a>(&self, visit: &'a Visit) -> Option<(MatchId, &'a Fighter)> {
        visit.away.iter().find_map(|away| {
            let (_, fighter) = away.party.heroes.iter().find(|(id, _)| *id == Some(self.id))?;
            Some((away.match_id, fighter))
        })
    }

    pub(super) fn away_in(&self, visit: &Visit) -> Option<MatchId> {
        self.away(visit).map(|(match_id, _)| match_id)
    }
}
