//! What a party stands to win and lose, in sentences.

use turnpike_road_types::{
    Entered, Mode, Options, Party,
    words::{dollars, listed},
};

use super::{entry::FIT_FROM, prizes};
use crate::{build::worth, scout::WAGE_MAX, setup::is_for_keeps};

/// A car that needs more repairs than this, in dollars, is worth a warning before a scout.
const REPAIRS_WORTH_A_WARNING: u32 = 100;

fn own_cars(party: &Party) -> impl Iterator<Item = &Entered> {
    party.vehicles.iter().filter(|each| each.car.is_some())
}

pub(super) fn of(options: &Options, party: &Party) -> Vec<String> {
    let mode = options.mode.unwrap_or_default();
    if !is_for_keeps(options) {
        let what =
            if mode == Mode::Practice { "Practice" } else { "A match on a player's own track" };
        return vec![format!(
            "{what} puts nothing at stake: no wounds, no damage and no prizes go home."
        )];
    }
    let crew = party.vehicles.iter().flat_map(|each| &each.crew);
    let crew = listed(&Vec::from_iter(crew.map(|person| person.name.clone())));
    let cars = listed(&Vec::from_iter(own_cars(party).map(|each| each.rig.chassis.clone())));
    let mut stakes = match mode.is_armed() {
        true => {
            Vec::from_iter(crew.map(|crew| format!("{crew} may be wounded, or killed for good.")))
        }
        false => vec!["Nobody is hurt in a race, and nothing is damaged.".into()],
    };
    if mode == Mode::Scout {
        stakes.extend(of_a_scout(party, cars));
        stakes.extend(options.is_an_ambush().then(|| "If you resign, you turn back.".into()));
        stakes.extend(
            options
                .max_turns
                .map(|turns| format!("After {turns} turns it ends as if everyone had resigned.")),
        );
        return stakes;
    }
    stakes.extend(
        cars.filter(|_| mode.is_armed())
            .map(|cars| format!("Damage to your {cars} stays until you pay for repairs.")),
    );
    if own_cars(party).count() < party.vehicles.len() {
        stakes.push("A stock car costs you nothing, and its owner keeps half of its prize.".into());
    }
    stakes.push(prizes::in_words(options, party));
    stakes
}

fn of_a_scout(party: &Party, cars: Option<String>) -> Vec<String> {
    let Some(cars) = cars else {
        let wage = dollars(WAGE_MAX);
        return vec![format!(
            "A stock car costs you nothing. Its lender keeps the salvage, and pays you up to {wage} for each fight won."
        )];
    };
    let cargo = if own_cars(party).any(|each| !each.rig.cargo.is_empty()) {
        ", with the cargo"
    } else {
        ""
    };
    vec![
        format!("A car that is left behind is lost. If your {cars} is wrecked, or beaten in a fight that the squad does not win, it is gone for good{cargo}."),
        "To run, drive out of the ring. If you resign in a fight, your crew drops everything and runs, and can still be caught.".into(),
        "Each fight that you win pays a bounty and salvage, which you keep if you bring a car home.".into(),
    ]
}

pub(super) fn warning(options: &Options, party: &Party) -> Option<String> {
    let mut at_risk = own_cars(party).filter(|_| options.is_a_scout() && !options.is_an_ambush());
    at_risk.find_map(|Entered { rig, crew, .. }| {
        let trouble = match crew.iter().find(|person| person.health < FIT_FROM) {
            Some(person) => format!("{} is badly hurt", person.name),
            None if worth::of_repair(rig) > REPAIRS_WORTH_A_WARNING => {
                format!("Your {} needs repairs", rig.chassis)
            }
            None => return None,
        };
        Some(format!("{trouble}, and a car that is left behind is lost."))
    })
}
