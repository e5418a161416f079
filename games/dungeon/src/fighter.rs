//! A hero or a monster, and what conditions do to one.

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{Action, Affliction, Condition, Skill, Stats};
use turnpike_engine::Seat;

use crate::{
    catalogue::{Class, Monster, Ware},
    words,
};

/// Overclock's cost per action, as a percentage of full health. It never takes the last point.
pub(crate) const OVERCLOCK_PRICE: u32 = 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) level: u32,
    /// Absent for a monster.
    pub(crate) seat: Option<Seat>,
    pub(crate) hp: u32,
    pub(crate) max_hp: u32,
    /// Health at the start of the trip. Older wounds heal only with time, in town.
    pub(crate) first_hp: u32,
    pub(crate) mana: u32,
    pub(crate) max_mana: u32,
    attack: u32,
    pub(crate) armour: u32,
    dex: u32,
    pub(crate) aggro: u32,
    /// The aggro that their equipment builds with each action.
    pub(crate) clamour: u32,
    pub(crate) abilities: Vec<String>,
    pub(crate) conditions: Vec<Affliction>,
    /// Experience gained on this trip.
    pub(crate) experience: u32,
    /// Defeating this monster wins the fight.
    pub(crate) leads: bool,
    /// Their player has resigned.
    pub(crate) gone: bool,
    /// The turn in which the hero became ready. Cleared when they are given an action.
    pub(crate) called_in: Option<u32>,
    /// The action that the hero has been given but has not yet performed.
    pub(crate) intent: Option<Action>,
}

/// A condition's multipliers for dex, attack and damage taken, in percent.
pub(crate) fn percentages(condition: Condition) -> [u32; 3] {
    match condition {
        Condition::Defending => [100, 100, 50],
        Condition::Haste => [150, 100, 100],
        Condition::Slow => [50, 100, 100],
        Condition::Overdrive => [75, 200, 100],
        Condition::Overclock => [200, 100, 100],
        Condition::Might => [100, 140, 100],
        Condition::Ward => [100, 100, 65],
        _ => [100; 3],
    }
}

impl Fighter {
    pub(crate) fn hero(name: &str, class: &Class, level: u32, gear: &[&Ware]) -> Self {
        let learned = class.abilities.iter().filter(|(_, from)| *from <= level);
        let total = |part: fn(&Ware) -> u32| gear.iter().copied().map(part).sum::<u32>();
        let dex = class.dex.at(level).saturating_add_signed(gear.iter().map(|each| each.dex).sum());
        let attack = class.strength.at(level) + total(|ware| ware.attack);
        Self {
            level,
            mana: class.mana.at(level),
            max_mana: class.mana.at(level),
            armour: total(|ware| ware.armour),
            clamour: total(|ware| ware.aggro),
            abilities: learned.map(|(ability, _)| ability.clone()).collect(),
            ..Self::plain(name, &class.name, [class.hp.at(level), attack, dex])
        }
    }

    pub(crate) fn monster(monster: &Monster) -> Self {
        let Monster { name, hp, attack, armour, dex, abilities, .. } = monster;
        let plain = Self::plain(&words::capitalised(name), name, [*hp, *attack, *dex]);
        Self { armour: *armour, abilities: abilities.clone(), leads: monster.leads, ..plain }
    }

    pub(crate) fn skirmisher(stats: &Stats) -> Self {
        Self::plain(&stats.name, "fighter", [stats.hp, stats.strength, stats.dex])
    }

    fn plain(name: &str, kind: &str, [hp, attack, dex]: [u32; 3]) -> Self {
        let (name, kind) = (name.into(), kind.into());
        Self { name, kind, level: 1, hp, max_hp: hp, attack, dex, ..Self::default() }
    }

    pub(crate) fn seated(self, seat: Seat) -> Self {
        Self { seat: Some(seat), first_hp: self.hp, ..self }
    }

    pub(crate) fn is_hero(&self) -> bool {
        self.seat.is_some()
    }

    pub(crate) fn is_up(&self) -> bool {
        self.hp > 0 && !self.gone
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.is_up() && self.called_in.is_some()
    }

    pub(crate) fn has(&self, condition: Condition) -> bool {
        self.conditions.iter().any(|each| each.condition == condition)
    }

    /// Applies the conditions that will still be active after `actions` more actions, rounding up.
    fn under_conditions(&self, value: u32, actions: u32, part: fn([u32; 3]) -> u32) -> u32 {
        let lasting = self.conditions.iter().filter(|each| each.turns > actions);
        let parts = lasting.map(|each| u128::from(part(percentages(each.condition))));
        let (over, under) =
            parts.fold((u128::from(value), 1), |(over, under), part| (over * part, under * 100));
        over.div_ceil(under) as u32
    }

    pub(crate) fn dex_after(&self, actions: u32) -> u32 {
        self.under_conditions(self.dex, actions, |[dex, ..]| dex)
    }

    pub(crate) fn speed_after(&self, actions: u32) -> u32 {
        if self.is_up() { self.dex_after(actions) } else { 0 }
    }

    pub(crate) fn attack(&self) -> u32 {
        self.under_conditions(self.attack, 0, |[_, attack, _]| attack)
    }

    /// Every hit deals something, so every fight can end.
    pub(crate) fn damage_from(&self, force: u32, skill: &Skill) -> u32 {
        let through = force.saturating_sub(if skill.pierces { 0 } else { self.armour }).max(1);
        self.under_conditions(through, 0, |[.., damage]| damage)
    }

    /// Adds a condition, or restarts it if the fighter already has it.
    pub(crate) fn add_condition(&mut self, condition: Condition, turns: u32) {
        self.conditions.retain(|each| each.condition != condition);
        self.conditions.push(Affliction { condition, turns });
    }

    pub(crate) fn count_down_conditions(&mut self) {
        self.conditions.iter_mut().for_each(|each| each.turns -= 1);
        self.conditions.retain(|each| each.turns > 0);
    }

    /// Called when the fighter falls, and at the end of a fight.
    pub(crate) fn leave_combat(&mut self) {
        (self.aggro, self.called_in, self.intent) = (0, None, None);
        self.conditions.clear();
    }
}
