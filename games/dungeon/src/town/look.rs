//! The town as its owner sees it.

use turnpike_protocol::dungeon::{Adventurer, Gate, Recipe, Recruit, Town};

use super::{Estate, Person, Visit};
use crate::{
    catalogue::{CATALOGUE, Place, Ware},
    words,
};

pub(super) fn look(estate: &Estate, visit: &Visit) -> Town {
    let recruit = |person: &Person| {
        Recruit::builder().adventurer(adventurer(person, visit)).price(person.price()).build()
    };
    let recipe = |ware: &Ware| {
        let recipe = Recipe::builder().name(ware.name.clone()).about(words::about_ware(ware));
        let recipe = recipe.maybe_slot(ware.slot).price(ware.price());
        recipe.spare(estate.spare(&ware.name, visit)).build()
    };
    let gate = |(index, place): (usize, &Place)| {
        Gate::builder()
            .name(place.name.clone())
            .about(place.about.clone())
            .danger(place.danger)
            .level(place.level)
            .explored(place.percent(estate.progress_in(index).rooms))
            .open(index <= estate.cleared())
            .build()
    };
    let places = || CATALOGUE.dungeons.iter().enumerate();
    let clues = places().flat_map(|(index, place)| {
        place.clues.iter().take(estate.progress_in(index).clues as usize).cloned()
    });
    Town::builder()
        .purse(estate.purse)
        .reputation(estate.reputation())
        .adventurers(estate.people.iter().map(|person| adventurer(person, visit)).collect())
        .recruits(estate.recruits.iter().map(recruit).collect())
        .recipes(CATALOGUE.workshop.wares.iter().map(recipe).collect())
        .farm(estate.farm.look(visit.now_ms))
        .dungeons(places().map(gate).collect())
        .clues(clues.collect())
        .maybe_last_trip(estate.last_trip.clone())
        .build()
}

/// One who is away is shown as they set out, for time heals nobody on a trip.
fn adventurer(person: &Person, visit: &Visit) -> Adventurer {
    let away = person.away(visit);
    let fighter = away.map_or_else(|| person.fighter(visit.now_ms), |(_, left)| left.clone());
    Adventurer::builder()
        .id(person.id)
        .name(person.name.clone())
        .class(person.class.clone())
        .level(fighter.level)
        .experience(person.experience)
        .maybe_next_level_at(person.next_level_at())
        .hp(fighter.hp)
        .max_hp(fighter.max_hp)
        .mana(fighter.max_mana)
        .attack(fighter.attack())
        .armour(fighter.armour)
        .dex(fighter.dex_after(0))
        .maybe_weapon(person.weapon.clone())
        .maybe_wears(person.wears.clone())
        .abilities(fighter.abilities)
        .active(person.active)
        .heals_in_ms(if away.is_some() { 0 } else { person.heals_in_ms(visit.now_ms) })
        .maybe_in_match(away.map(|(match_id, _)| match_id))
        .build()
}
