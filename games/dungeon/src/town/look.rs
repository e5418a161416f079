//! The town as its owner sees it.

use turnpike_dungeon_types::{Adventurer, Gate, Recipe, Recruit, Town};

use super::{Person, StoredTown, Visit, trips};
use crate::{
    catalogue::{CATALOGUE, Place, Ware},
    words,
};

pub(super) fn look(town: &StoredTown, visit: &Visit) -> Town {
    let recruit =
        |person: &Person| Recruit { adventurer: adventurer(person, visit), price: person.price() };
    let recipe = |ware: &Ware| Recipe {
        name: ware.name.clone(),
        about: words::about_ware(ware),
        slot: ware.slot,
        price: ware.price(),
        spare: town.spare(&ware.name, visit),
    };
    let gate = |(index, place): (usize, &Place)| Gate {
        name: place.name.clone(),
        about: place.about.clone(),
        danger: place.danger,
        level: place.level,
        explored: place.percent(town.progress_in(index).rooms),
        open: index <= town.cleared(),
    };
    let places = || CATALOGUE.dungeons.iter().enumerate();
    let clues = places().flat_map(|(index, place)| {
        place.clues.iter().take(town.progress_in(index).clues as usize).cloned()
    });
    Town {
        purse: town.purse,
        reputation: town.reputation(),
        adventurers: town.people.iter().map(|person| adventurer(person, visit)).collect(),
        recruits: town.recruits.iter().map(recruit).collect(),
        recipes: CATALOGUE.workshop.wares.iter().map(recipe).collect(),
        farm: town.farm.look(visit.now_ms),
        dungeons: places().map(gate).collect(),
        clues: clues.collect(),
        last_trip: town.last_trip.clone().map(trips::in_words),
        earlier_trips: town.earlier_trips.iter().cloned().map(trips::in_words).collect(),
    }
}

/// An adventurer on a trip is shown as they left, because wounds heal over time only in town.
fn adventurer(person: &Person, visit: &Visit) -> Adventurer {
    let away = person.away(visit);
    let fighter = away.map_or_else(|| person.fighter(visit.now_ms), |(_, left)| left.clone());
    Adventurer {
        id: person.id,
        name: person.name.clone(),
        class: person.class.clone(),
        level: fighter.level,
        experience: person.experience,
        next_level_at: person.next_level_at(),
        hp: fighter.hp,
        max_hp: fighter.max_hp,
        mana: fighter.max_mana,
        attack: fighter.attack(),
        armour: fighter.armour,
        dex: fighter.dex_after(0),
        weapon: person.weapon.clone(),
        wears: person.wears.clone(),
        abilities: fighter.abilities,
        active: person.active,
        heals_in_ms: if away.is_some() { 0 } else { person.heals_in_ms(visit.now_ms) },
        in_match: away.map(|(match_id, _)| match_id),
    }
}
