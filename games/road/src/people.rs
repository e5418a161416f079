//! Generates characters: recruits, rookies and hired hands.

use turnpike_engine::Dice;
use turnpike_road_types::Person;

const GIVEN: [&str; 24] = [
    "Ada", "Boone", "Cass", "Dex", "Edie", "Flint", "Greta", "Hank", "Ines", "Juno", "Kofi",
    "Lena", "Milo", "Noor", "Otis", "Pia", "Quin", "Rhea", "Silas", "Tess", "Uma", "Vik", "Wren",
    "Zeke",
];
const FAMILY: [&str; 16] = [
    "Ash", "Brandt", "Cole", "Diaz", "Ember", "Frost", "Gale", "Holt", "Ito", "Kane", "Lund",
    "Marsh", "Novak", "Okoro", "Quill", "Rusk",
];

/// Every hired hand has this much of both skills, so that no seat is given a better crew.
const HAND_SKILL: u8 = 35;

/// A person in full health, whose given name is not in `taken` if possible.
pub(crate) fn person(taken: &[&str], [driving, gunnery]: [u8; 2], dice: &mut Dice) -> Person {
    let is_free = |given: &&str| !taken.iter().any(|name| name.split(' ').next() == Some(given));
    let free: Vec<_> = GIVEN.into_iter().filter(is_free).collect();
    let given = dice.pick(if free.is_empty() { &GIVEN } else { &free }).unwrap_or(&GIVEN[0]);
    let name = format!("{given} {}", dice.pick(&FAMILY).unwrap_or(&FAMILY[0]));
    let speed = 2 + dice.below(8) as u8;
    Person { name, health: 100, speed, driving, gunnery, id: None }
}

pub(crate) fn fill_with_hands(crew: &mut Vec<Person>, seats: usize, dice: &mut Dice) {
    for _ in crew.len()..seats {
        let taken: Vec<_> = crew.iter().map(|each| each.name.as_str()).collect();
        let hand = person(&taken, [HAND_SKILL; 2], dice);
        crew.push(hand);
    }
}
