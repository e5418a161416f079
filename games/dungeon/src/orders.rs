//! Which orders are legal, and which late ones still count.

use turnpike_dungeon_types::{Action, CombatantId, Orders, Skill, Verb, Vote};
use turnpike_engine::{Arrival, Refusal, Seat};
use turnpike_protocol::words::spelled;

use crate::{catalogue, fighter::Fighter, state::State};

/// An action that names no target, ability or item.
pub(crate) fn plain_action(actor: CombatantId, verb: Verb) -> Action {
    Action { actor, verb, target: None, ability: None, item: None }
}

/// An action that uses the skill called `name`, which only an ability or an item spells out.
pub(crate) fn action_with(actor: CombatantId, verb: Verb, name: &str) -> Action {
    let named = |wanted| (verb == wanted).then(|| name.to_owned());
    Action { actor, verb, target: None, ability: named(Verb::Ability), item: named(Verb::Item) }
}

/// The action must have passed [`check`].
pub(crate) fn skill_of(action: &Action) -> &'static Skill {
    let named = action.ability.as_deref().or(action.item.as_deref());
    catalogue::skill(named.unwrap_or(match action.verb {
        Verb::Attack => "attack",
        Verb::Flee => "flee",
        _ => "defend",
    }))
}

/// A late action counts if its hero has been ready since the turn that it named. After receiving an
/// action, a hero is next ready in a later turn, so a duplicate has no effect.
pub(crate) fn merge(state: &State, arrival: Arrival<Orders>) -> Option<Orders> {
    let Arrival { mut orders, turns_late, earlier, .. } = arrival;
    if turns_late > 0 {
        let named = state.turn - turns_late;
        let is_spent = |hero: &Fighter| hero.called_in.is_none_or(|turn| turn > named);
        orders.actions.retain(|each| !state.fighters.get(each.actor.index()).is_some_and(is_spent));
        if orders.actions.is_empty() {
            return None;
        }
    }
    let mut kept = earlier.unwrap_or_default().actions;
    kept.retain(|old| orders.actions.iter().all(|new| new.actor != old.actor));
    orders.actions.splice(..0, kept);
    Some(orders)
}

pub(crate) fn check(state: &State, seat: Seat, orders: &Orders) -> Result<(), Refusal> {
    if orders.vote.is_some() && state.pace.is_some() {
        return Err(Refusal::at("vote", "the party is in a fight"));
    }
    if orders.vote == Some(Vote::Rest) && state.trip.as_ref().is_some_and(|trip| trip.rests == 0) {
        return Err(Refusal::at("vote", "the party has no rest left on this trip"));
    }
    for (index, action) in orders.actions.iter().enumerate() {
        check_action(state, seat, action, &orders.actions[..index])
            .map_err(|refusal| refusal.inside(format!("actions[{index}].")))?;
    }
    Ok(())
}

fn check_action(
    state: &State,
    seat: Seat,
    action: &Action,
    before: &[Action],
) -> Result<(), Refusal> {
    let own = state.fighters.get(action.actor.index()).filter(|each| each.seat == Some(seat));
    let hero = own.ok_or_else(|| Refusal::at("actor", "that is not one of your heroes"))?;
    if !hero.is_ready() {
        return Err(Refusal::at("actor", format!("{} is not ready to act", hero.name)));
    }
    if before.iter().any(|earlier| earlier.actor == action.actor) {
        return Err(Refusal::at("actor", format!("{} is named twice", hero.name)));
    }
    let named = [("ability", Verb::Ability, &action.ability), ("item", Verb::Item, &action.item)];
    for (field, verb, name) in named {
        if name.is_some() != (action.verb == verb) {
            let why = format!("is required with \"do\": \"{field}\", and not allowed otherwise");
            return Err(Refusal::at(field, why));
        }
    }
    if let Some(ability) = &action.ability {
        check_ability(hero, ability).map_err(|why| Refusal::at("ability", why))?;
    }
    if let Some(item) = &action.item {
        let promised = before.iter().filter(|each| each.item == action.item).count() as u32;
        if state.spare_items(seat).get(item).is_none_or(|&count| count <= promised) {
            return Err(Refusal::at("item", format!("you have no {item:?} left")));
        }
    }
    check_target(state, action).map_err(|why| Refusal::at("target", why))
}

fn check_ability(hero: &Fighter, ability: &String) -> Result<(), String> {
    if !hero.abilities.contains(ability) {
        return Err(format!("{} has not learned {ability:?}", hero.name));
    }
    match catalogue::skill(ability).mana {
        mana if mana <= hero.mana => Ok(()),
        mana => Err(format!("it takes {mana} mana, and {} has {}", hero.name, hero.mana)),
    }
}

/// A fallen target is allowed, because on a clock the player may not have seen it fall.
fn check_target(state: &State, action: &Action) -> Result<(), String> {
    let Some(target) = action.target else { return Ok(()) };
    let skill = skill_of(action);
    let fighter = state.fighters.get(target.index());
    let fighter = fighter.ok_or_else(|| format!("nobody has the id {}", target.0))?;
    match (skill.reach.is_hostile(), fighter.is_hero()) {
        _ if !skill.reach.takes_a_target() => Ok(()),
        (true, true) => Err(format!("{} is for enemies", spelled(&skill.name))),
        (false, false) => Err(format!("{} is for allies", spelled(&skill.name))),
        _ => Ok(()),
    }
}
