//! The bot scores each possible action in health points, minus the cost of what it uses up.

use std::collections::BTreeMap;

use turnpike_dungeon_types::{
    Action, Combatant, Condition, Initiative, Jolt, Orders, Phase, Reach, Room, Scene, Skill, Verb,
    View, Vote,
};
use turnpike_engine::Seat;

use crate::orders::{action_with, plain_action};

/// What a point of mana is worth, in percent of the hero's attack, outside the last fight.
const MANA_WORTH: i64 = 22;
/// The cost of using up an item, in health points.
const ITEM_WORTH: i64 = 30;

pub(crate) fn orders(scene: &Scene, view: &View, seat: Seat) -> Orders {
    if view.phase == Phase::Map {
        return Orders { vote: Some(vote(view)), actions: Vec::new() };
    }
    let mut items = view.companies[seat.index()].items.clone();
    let ready = view.ready.iter().map(|hero| &view.combatants[hero.index()]);
    let actions = ready.filter(|hero| hero.seat == Some(seat)).map(|hero| {
        let action = ActionScorer { scene, view, hero }.best(&items);
        // Use each kind of item once per turn, so that two heroes never both take the last one.
        items.retain(|item, _| Some(item) != action.item.as_ref());
        action
    });
    Orders { actions: actions.collect(), vote: None }
}

/// The party's health, as a percentage.
fn health(view: &View) -> u32 {
    let is_present = |seat: Seat| !view.companies[seat.index()].resigned;
    let heroes = || view.combatants.iter().filter(|each| each.seat.is_some_and(is_present));
    100 * heroes().map(|each| each.hp).sum::<u32>() / heroes().map(|each| each.max_hp).sum::<u32>()
}

fn is_at_the_lair(view: &View) -> bool {
    view.rooms.contains(&Room::Lair) && !view.rooms.contains(&Room::Unexplored)
}

fn vote(view: &View) -> Vote {
    match (health(view), is_at_the_lair(view), view.rests > 0) {
        (..55, _, true) | (..90, true, true) => Vote::Rest,
        (..45, _, false) | (..70, true, false) => Vote::Leave,
        _ => Vote::Explore,
    }
}

struct ActionScorer<'a> {
    scene: &'a Scene,
    view: &'a View,
    hero: &'a Combatant,
}

impl ActionScorer<'_> {
    fn side(&self, heroes: bool) -> impl Iterator<Item = &Combatant> {
        self.view.combatants.iter().filter(move |each| each.hp > 0 && each.seat.is_some() == heroes)
    }

    fn best(&self, items: &BTreeMap<String, u32>) -> Action {
        let actor = self.hero.id;
        if self.is_hopeless() {
            return plain_action(actor, Verb::Flee);
        }
        let choices = [(Verb::Attack, "attack")]
            .into_iter()
            .chain(self.hero.abilities.iter().map(|name| (Verb::Ability, name.as_str())))
            .chain(items.keys().map(|name| (Verb::Item, name.as_str())));
        let mut best = (i64::MIN, plain_action(actor, Verb::Defend));
        for (verb, name) in choices {
            let affordable = self.scene.skill(name).filter(|each| each.mana <= self.hero.mana);
            let Some(skill) = affordable else { continue };
            let (worth, target) = self.worth(skill);
            let score = worth - self.price(verb, skill);
            if score > best.0 {
                let target = target.map(|target| target.id);
                best = (score, Action { target, ..action_with(actor, verb, name) });
            }
        }
        best.1
    }

    /// Whether to flee. Only in a dungeon, where fleeing saves the loot.
    fn is_hopeless(&self) -> bool {
        let left: u32 = self.side(false).map(|each| each.hp).sum();
        let full: u32 = self.side(false).map(|each| each.max_hp).sum();
        self.scene.dungeon.is_some() && health(self.view) < 15 && left * 2 > full
    }

    fn price(&self, verb: Verb, skill: &Skill) -> i64 {
        let (attack, mana) = (i64::from(self.hero.attack), i64::from(skill.mana));
        let discount = if is_at_the_lair(self.view) { 3 } else { 1 };
        let time = match self.scene.initiative {
            Initiative::Turnpoints => attack * (i64::from(skill.cost) - 100) / 100,
            _ => 0,
        };
        time + (if verb == Verb::Item { ITEM_WORTH } else { mana * attack * MANA_WORTH / 100 })
            / discount
    }

    /// The skill's score, and its best target if it takes one.
    fn worth(&self, skill: &Skill) -> (i64, Option<&Combatant>) {
        let on = |target| self.worth_on(skill, target);
        let side = self.side(!skill.reach.is_hostile());
        match skill.reach {
            Reach::Enemies | Reach::Allies => (side.map(on).sum(), None),
            Reach::Actor => (on(self.hero), None),
            // On a tie, prefer the target with the highest damage rate for its remaining health.
            _ => (side.max_by_key(|each| (on(each), each.attack * each.dex * 100 / each.hp)))
                .map_or((0, None), |target| (on(target), Some(target))),
        }
    }

    fn worth_on(&self, skill: &Skill, target: &Combatant) -> i64 {
        let force = self.hero.attack * skill.power / 100 + skill.amount;
        let direct = if force == 0 {
            0
        } else if skill.reach.is_hostile() {
            let armour = if skill.pierces { 0 } else { target.armour };
            let damage = force.saturating_sub(armour).max(1) * skill.hits;
            if damage >= target.hp {
                return (target.hp + target.attack).into();
            }
            damage
        } else {
            let urgency = match target.hp * 100 / target.max_hp {
                ..35 => 200,
                35..60 => 100,
                _ => 30,
            };
            force.min(target.max_hp - target.hp) * urgency / 100
        };
        let mana = skill.restores_mana.min(target.max_mana - target.mana) * target.attack / 10;
        let jolt =
            skill.jolt.map_or(0, |jolt| target.attack / if jolt == Jolt::Stun { 2 } else { 4 });
        let condition = skill.condition.map_or(0, |each| self.worth_of(each, skill.turns, target));
        (direct + mana + jolt + condition).into()
    }

    /// A condition is only worth the turns that the fight is likely to last.
    fn worth_of(&self, condition: Condition, turns: u32, target: &Combatant) -> u32 {
        let party_attack = self.side(true).map(|each| each.attack).sum::<u32>().max(1);
        let turns = turns.min(self.side(false).map(|each| each.hp).sum::<u32>() / party_attack / 2);
        let blow = self.side(false).map(|each| each.attack).max().unwrap_or(0);
        let for_each_turn = match condition {
            _ if target.conditions.iter().any(|each| each.condition == condition) => 0,
            Condition::Haste | Condition::Might | Condition::Overclock => target.attack / 3,
            Condition::Slow | Condition::Overdrive => target.attack * 2 / 3,
            Condition::Ward => blow / 8,
            Condition::Taunt if target.hp * 100 / target.max_hp > health(self.view) + 15 => {
                blow / 2
            }
            _ => 0,
        };
        for_each_turn * turns
    }
}
