//! The view, which is the same for everyone. Only the seed that breaks initiative ties is hidden.

use turnpike_dungeon_types::{Combatant, Company, Phase, Room, Scene, View};

use crate::{
    state::{Member, State, id},
    trip::Trip,
};

pub(crate) fn view(scene: &Scene, state: &State) -> View {
    let (trip, going_on) = (state.trip.as_ref(), state.end.is_none());
    let ready = state.side(true).filter(|(_, hero)| going_on && hero.is_ready());
    let pace = state.pace.as_ref().filter(|_| going_on);
    let mut ready = Vec::from_iter(ready.map(|(index, _)| index));
    ready.sort_by_key(|&hero| pace.and_then(|pace| pace.ready_order(hero)));
    let upcoming = pace.map(|pace| pace.upcoming(scene.clock, &state.fighters)).unwrap_or_default();
    let company = |member: &Member| Company {
        seat: member.seat,
        items: state.spare_items(member.seat),
        loot: member.loot,
        resigned: member.resigned,
    };
    View {
        phase: if state.pace.is_some() { Phase::Battle } else { Phase::Map },
        combatants: combatants(state).collect(),
        ready: ready.into_iter().map(id).collect(),
        upcoming: upcoming.into_iter().map(id).collect(),
        flee_chance: state.flee_chance(),
        rooms: trip.map(rooms).unwrap_or_default(),
        explored: trip.map_or(0, |trip| trip.place().percent(trip.depth())),
        rests: trip.map_or(0, |trip| trip.rests),
        companies: state.members.iter().map(company).collect(),
    }
}

pub(crate) fn combatants(state: &State) -> impl Iterator<Item = Combatant> {
    state.fighters.iter().enumerate().map(|(index, fighter)| Combatant {
        id: id(index),
        name: fighter.name.clone(),
        seat: fighter.seat,
        kind: fighter.kind.clone(),
        level: fighter.level,
        hp: if fighter.gone { 0 } else { fighter.hp },
        max_hp: fighter.max_hp,
        mana: fighter.mana,
        max_mana: fighter.max_mana,
        attack: fighter.attack(),
        armour: fighter.armour,
        dex: fighter.dex_after(0),
        aggro: if fighter.is_hero() { fighter.aggro } else { 0 },
        abilities: fighter.abilities.clone(),
        conditions: fighter.conditions.clone(),
        initiative: state.pace.as_ref().map_or(0, |pace| pace.initiative_value(index)),
    })
}

fn rooms(trip: &Trip) -> Vec<Room> {
    let ahead = |room| if trip.is_lair(room) { Room::Lair } else { Room::Unexplored };
    trip.rooms.iter().copied().chain((trip.depth()..trip.place().rooms).map(ahead)).collect()
}
