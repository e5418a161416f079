//! What one action does.

use turnpike_dungeon_types::{Action, Condition, Event, Reach, Skill, Verb};

use crate::{
    fighter::OVERCLOCK_PRICE,
    orders::skill_of,
    state::{End, id},
    turn::Turn,
};

/// A monster with abilities uses one with a chance of 1 in this number.
const ABILITY_ONE_IN: u32 = 3;

impl Turn<'_> {
    pub(crate) fn monsters_choice(&mut self, actor: usize) -> Action {
        let abilities = &self.state.fighters[actor].abilities;
        let ability =
            self.dice.pick(abilities).cloned().filter(|_| self.dice.below(ABILITY_ONE_IN) == 0);
        let verb = if ability.is_some() { Verb::Ability } else { Verb::Attack };
        Action { actor: id(actor), verb, ability, target: None, item: None }
    }

    pub(crate) fn perform(&mut self, action: &Action) {
        let (actor, skill) = (action.actor.index(), skill_of(action));
        let force = self.state.fighters[actor].attack() * skill.power / 100 + skill.amount;
        let mut targets = self.targets(actor, skill, action.target.map(|target| target.index()));
        self.tell(Event::Acted {
            actor: action.actor,
            verb: action.verb,
            skill: skill.name.clone(),
            targets: targets.iter().copied().map(id).collect(),
        });
        let flee_chance = self.state.flee_chance();
        // Pay first: that counts conditions down, and must not shorten one that this action grants.
        self.pay(action, skill);
        if action.verb == Verb::Flee {
            return self.flee(flee_chance);
        }
        for hit in 0..skill.hits {
            if hit > 0 {
                targets = self.targets(actor, skill, targets.first().copied());
            }
            targets.iter().for_each(|&target| self.apply_hit(actor, skill, force, target));
        }
    }

    fn pay(&mut self, action: &Action, skill: &Skill) {
        let (actor, state) = (action.actor.index(), &mut *self.state);
        state.pace.iter_mut().for_each(|pace| pace.spend(actor, skill));
        let fighter = &mut state.fighters[actor];
        if let Some((seat, item)) = fighter.seat.zip(action.item.as_ref()) {
            let items = &mut state.members[seat.index()].items;
            items.entry(item.clone()).and_modify(|count| *count -= 1);
            items.retain(|_, count| *count > 0);
        }
        fighter.mana -= skill.mana;
        fighter.aggro = if skill.hides { 0 } else { fighter.aggro.saturating_add(fighter.clamour) };
        let overclock_damage = match fighter.has(Condition::Overclock) {
            true => (fighter.max_hp * OVERCLOCK_PRICE).div_ceil(100).min(fighter.hp - 1),
            false => 0,
        };
        fighter.count_down_conditions();
        if overclock_damage > 0 {
            self.hurt(actor, overclock_damage);
        }
    }

    fn targets(&mut self, actor: usize, skill: &Skill, wanted: Option<usize>) -> Vec<usize> {
        let is_hero = self.state.fighters[actor].is_hero();
        let side = self.state.side(is_hero != skill.reach.is_hostile());
        let wanted = wanted.filter(|&wanted| self.state.fighters[wanted].is_up());
        let one = match skill.reach {
            Reach::Enemies | Reach::Allies => return side.map(|(index, _)| index).collect(),
            Reach::Enemy | Reach::Ally if wanted.is_some() => wanted,
            Reach::Enemy if is_hero => side.min_by_key(|(_, each)| each.hp).map(|(index, _)| index),
            Reach::Ally => {
                side.min_by_key(|(_, each)| each.hp * 1000 / each.max_hp).map(|(index, _)| index)
            }
            Reach::Enemy => {
                drop(side);
                self.pick_by_aggro()
            }
            Reach::Actor => Some(actor),
        };
        one.into_iter().collect()
    }

    /// Picks a hero at random, weighted by aggro. If any hero is taunting, only those can be picked.
    fn pick_by_aggro(&mut self) -> Option<usize> {
        let is_taunted = self.state.side(true).any(|(_, hero)| hero.has(Condition::Taunt));
        let weights: Vec<_> = (self.state.side(true))
            .filter(|(_, hero)| !is_taunted || hero.has(Condition::Taunt))
            .map(|(index, hero)| (index, hero.aggro.clamp(1, 1 << 24)))
            .collect();
        let mut roll = self.dice.below(weights.iter().map(|(_, weight)| weight).sum());
        let is_drawn =
            |&(_, weight): &(_, u32)| roll.checked_sub(weight).map(|rest| roll = rest).is_none();
        weights.into_iter().find(is_drawn).map(|(index, _)| index)
    }

    fn apply_hit(&mut self, actor: usize, skill: &Skill, force: u32, target: usize) {
        let effect = match skill.reach.is_hostile() {
            _ if skill.power + skill.amount == 0 => 0,
            true => self.hurt(target, self.state.fighters[target].damage_from(force, skill)),
            false => self.heal(target, force),
        };
        let doer = &mut self.state.fighters[actor];
        doer.aggro = doer.aggro.saturating_add(effect);
        let fighter = &mut self.state.fighters[target];
        if !fighter.is_up() {
            return;
        }
        fighter.mana = (fighter.mana + skill.restores_mana).min(fighter.max_mana);
        if let Some(condition) = skill.condition {
            fighter.add_condition(condition, skill.turns);
            self.tell(Event::Affected { target: id(target), condition });
        }
        if let Some(jolt) = skill.jolt {
            self.state.pace.iter_mut().for_each(|pace| pace.jolt(target, jolt));
            self.tell(Event::Jolted { target: id(target), jolt });
        }
    }

    /// Returns the health lost.
    fn hurt(&mut self, target: usize, damage: u32) -> u32 {
        let fighter = &mut self.state.fighters[target];
        let lost = damage.min(fighter.hp);
        fighter.hp -= lost;
        let hp = fighter.hp;
        if hp == 0 {
            fighter.leave_combat();
        }
        self.tell(Event::Hurt { target: id(target), damage, hp });
        lost
    }

    /// Returns the health gained.
    pub(crate) fn heal(&mut self, target: usize, most: u32) -> u32 {
        let fighter = &mut self.state.fighters[target];
        let amount = most.min(fighter.max_hp - fighter.hp);
        fighter.hp += amount;
        let hp = fighter.hp;
        self.tell(Event::Healed { target: id(target), amount, hp });
        amount
    }

    fn flee(&mut self, chance: u32) {
        let escaped = self.dice.below(100) < chance;
        self.tell(Event::Ran { escaped });
        if escaped {
            self.leave_fight(End::Fled);
        }
    }
}
