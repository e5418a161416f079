//! Which monsters a room holds.

use turnpike_engine::Dice;

use crate::{
    catalogue::{self, CATALOGUE, Monster, Place},
    fighter::Fighter,
};

/// Dungeons are balanced for this many heroes. Encounters scale up for more, but not down for fewer.
const PARTY: u32 = 4;
const MONSTERS_MAX: u32 = 8;
/// A dungeon has no monster whose threat is under its danger divided by this.
const WEAKEST_SHARE: u32 = 6;

pub(crate) fn for_party(amount: u32, heroes: u32) -> u32 {
    amount * heroes.max(PARTY) / PARTY
}

pub(crate) fn for_each_hero(amount: u32, heroes: u32) -> u32 {
    (amount * PARTY).div_ceil(heroes.max(PARTY))
}

/// Draws a room's monsters. Their threat budget grows from 70% of the danger to about 130% with depth.
pub(crate) fn draw(place: &Place, depth: u32, heroes: u32, dice: &mut Dice) -> Vec<Fighter> {
    let natives = CATALOGUE.bestiary.monsters.iter();
    let natives = natives.filter(|each| each.threat * WEAKEST_SHARE >= place.danger);
    let mut budget = for_party(place.danger * (70 + 60 * depth / place.rooms), heroes) / 100;
    let mut drawn = Vec::new();
    for _ in 0..for_party(PARTY, heroes).min(MONSTERS_MAX) {
        let within = natives.clone().filter(|each| each.threat <= budget.min(place.danger));
        let Some(&monster) = dice.pick(&within.collect::<Vec<_>>()) else { break };
        budget -= monster.threat;
        drawn.push(monster);
    }
    lettered(&drawn)
}

pub(crate) fn lair(place: &Place, heroes: u32) -> Vec<Fighter> {
    let guards: Vec<_> = place.lair.iter().map(|name| catalogue::monster(name)).collect();
    let mut guards = lettered(&guards);
    for guard in &mut guards {
        guard.max_hp = for_party(guard.max_hp, heroes);
        guard.hp = guard.max_hp;
    }
    guards
}

/// Creates the fighters, adding A, B and so on to duplicate names.
fn lettered(monsters: &[&Monster]) -> Vec<Fighter> {
    let named = |(index, monster): (usize, &&Monster)| {
        let alike =
            |among: &[&Monster]| among.iter().filter(|each| each.name == monster.name).count();
        let mut fighter = Fighter::monster(monster);
        if alike(monsters) > 1 {
            fighter.name.extend([' ', char::from(b'A' + alike(&monsters[..index]) as u8)]);
        }
        fighter
    };
    monsters.iter().enumerate().map(named).collect()
}
