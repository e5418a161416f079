//! New characters.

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

/// Someone in full health, whose given name none of the `company` has, if that can be.
pub(crate) fn person(company: &[&str], [driving, gunnery]: [u8; 2], dice: &mut Dice) -> Person {
    let is_free = |given: &&str| !company.iter().any(|name| name.split(' ').next() == Some(given));
    let free: Vec<_> = GIVEN.into_iter().filter(is_free).collect();
    let given = dice.pick(if free.is_empty() { &GIVEN } else { &free }).unwrap_or(&GIVEN[0]);
    let name = format!("{given} {}", dice.pick(&FAMILY).unwrap_or(&FAMILY[0]));
    let speed = 2 + dice.below(8) as u8;
    Person { name, health: 100, speed, driving, gunnery, id: None }
}

/// Adds hired hands until there are as many as `seats`.
pub(crate) fn fill_with_hands(crew: &mut Vec<Person>, seats: usize, dice: &mut Dice) {
    for _ in crew.len()..seats {
        let company: Vec<_> = crew.iter().map(|each| each.name.as_str()).collect();
        let hand = person(&company, [HAND_SKILL; 2], dice);
        crew.push(hand);
    }
}
