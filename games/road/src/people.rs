//! Generates characters: recruits, rookies, hired hands and pirates.

use turnpike_engine::Dice;
use turnpike_road_types::{Injury, Person};

const GIVEN: [&str; 24] = [
    "Ada", "Boone", "Cass", "Dex", "Edie", "Flint", "Greta", "Hank", "Ines", "Juno", "Kofi",
    "Lena", "Milo", "Noor", "Otis", "Pia", "Quin", "Rhea", "Silas", "Tess", "Uma", "Vik", "Wren",
    "Zeke",
];
const FAMILY: [&str; 16] = [
    "Ash", "Brandt", "Cole", "Diaz", "Ember", "Frost", "Gale", "Holt", "Ito", "Kane", "Lund",
    "Marsh", "Novak", "Okoro", "Quill", "Rusk",
];

const EPITHETS: [&str; 16] = [
    "Axle", "Black", "Crooked", "Deaf", "Dry", "Gravel", "Grinning", "Iron", "Lucky", "Mad",
    "One-Eyed", "Quiet", "Red", "Rusty", "Smoking", "Tall",
];

/// What each injury takes from gunnery, from driving and from speed, and the stress that it starts with.
pub(crate) const BAD_EYE: u8 = 12;
pub(crate) const BAD_HAND: u8 = 15;
pub(crate) const BAD_LEG: u8 = 3;
pub(crate) const BAD_NERVES: u8 = 30;

/// Every hired hand has this much of both skills, so that no seat is given a better crew.
pub(crate) const HAND_SKILL: u8 = 35;

/// A person in full health, whose given name is not in `taken` if possible.
pub(crate) fn person(taken: &[&str], [driving, gunnery]: [u8; 2], dice: &mut Dice) -> Person {
    let is_free = |given: &&str| !taken.iter().any(|name| name.split(' ').next() == Some(given));
    let free: Vec<_> = GIVEN.into_iter().filter(is_free).collect();
    let given = dice.pick(if free.is_empty() { &GIVEN } else { &free }).unwrap_or(&GIVEN[0]);
    let name = format!("{given} {}", dice.pick(&FAMILY).unwrap_or(&FAMILY[0]));
    let speed = 2 + dice.below(8) as u8;
    Person {
        name,
        health: 100,
        speed,
        driving,
        gunnery,
        id: None,
        specialisms: Vec::new(),
        injuries: Vec::new(),
    }
}

pub(crate) fn fill_with_hands(crew: &mut Vec<Person>, seats: usize, dice: &mut Dice) {
    for _ in crew.len()..seats {
        let taken: Vec<_> = crew.iter().map(|each| each.name.as_str()).collect();
        let hand = person(&taken, [HAND_SKILL; 2], dice);
        crew.push(hand);
    }
}

pub(crate) fn pirate_name(taken: &[&str], dice: &mut Dice) -> String {
    let free = GIVEN.into_iter().filter(|given| !taken.iter().any(|name| name.ends_with(given)));
    let given = *dice.pick(&Vec::from_iter(free)).unwrap_or(&GIVEN[0]);
    format!("{} {given}", dice.pick(&EPITHETS).unwrap_or(&EPITHETS[0]))
}

/// Someone as they are in a match, and the stress that they start it with.
pub(crate) fn with_injuries(mut person: Person) -> (Person, u8) {
    let mut stress = 0;
    for injury in &person.injuries {
        match injury {
            Injury::BadEye => person.gunnery = person.gunnery.saturating_sub(BAD_EYE),
            Injury::BadHand => person.driving = person.driving.saturating_sub(BAD_HAND),
            Injury::BadLeg => person.speed = person.speed.saturating_sub(BAD_LEG).max(1),
            Injury::BadNerves => stress = BAD_NERVES,
            Injury::Unknown => {}
        }
    }
    (person, stress)
}
