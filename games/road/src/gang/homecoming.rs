//! What a scout or an ambush brings a gang, and what it leaves behind.

use std::cmp::Reverse;

use turnpike_engine::Ending;
use turnpike_protocol::words::spelled;
use turnpike_road_types::{
    Rig, VehicleStatus,
    words::{dollars, listed},
};

use super::{
    CARS_MAX, StoredGang, Visit,
    jobs::{self, Showing},
    travel,
};
use crate::{
    Road,
    build::{self, worth},
    scout::{self, Trip},
    wasteland::atlas::{ATLAS, Town},
};

pub(super) fn headline(ending: &Ending<Road>, trip: &Trip) -> String {
    let (participant, mut cars) =
        (&trip.participants[ending.seat.index()], trip.cars_of(ending.state, ending.seat));
    let end = match cars.clone().any(|(car, _)| car.status == VehicleStatus::Home)
        && !participant.has_bolted
    {
        true => None,
        false if cars.any(|(car, _)| car.has_come_back()) => Some("ran"),
        false => Some("was beaten"),
    };
    let wins = match participant.fights_won {
        0 => None,
        1 => Some("won a fight".into()),
        count => Some(format!("won {count} fights")),
    };
    let how = listed(&Vec::from_iter(wins.into_iter().chain(end.map(String::from))))
        .unwrap_or("went home".into());
    let what = if trip.briefing.is_ambush { "Ambush" } else { "Scout" };
    format!("{what} near {}: {how}", scout::town(ending.scene).title())
}

/// Sets `prize` to the money won, and returns what happened in sentences.
pub(super) fn settle(
    gang: &mut StoredGang,
    ending: &Ending<Road>,
    trip: &Trip,
    prize: &mut u32,
    visit: &mut Visit,
) -> Vec<String> {
    let (participant, town) = (&trip.participants[ending.seat.index()], scout::town(ending.scene));
    let cars_before = gang.cars.len();
    let mut sentences = leave_behind(gang, ending, trip);
    let cars_lost = cars_before - gang.cars.len();
    let is_back = !participant.has_bolted
        && trip.cars_of(ending.state, ending.seat).any(|(car, _)| car.has_come_back());
    if is_back {
        *prize = participant.haul.money;
        sentences.extend(bring_haul(gang, ending, trip));
    } else if participant.fights_won > 0 {
        sentences.push("Your haul is lost.".into());
    }
    let world = visit.world::<Road>();
    let beats_the_chief =
        participant.has_beaten_the_chief && world.chief(town) == trip.briefing.chief;
    if participant.rating_beaten > 0 || cars_lost > 0 {
        visit.world_mut::<Road>().record_fights(town, participant.rating_beaten, cars_lost);
    }
    if beats_the_chief {
        let driver = ending.party.vehicles.iter().flat_map(|each| &each.crew).next();
        let successor = crate::people::pirate_name(&[&trip.briefing.chief], &mut visit.dice);
        visit.world_mut::<Road>().replace_chief(
            town,
            successor,
            driver.map_or("A hired hand", |it| &it.name),
        );
    }
    let is_hunting = ending.party.briefing.as_ref().is_some_and(|briefing| briefing.hunts);
    let showing = Showing {
        fights_won: participant.fights_won,
        is_hunt_over: is_hunting && trip.participants.iter().any(|each| each.has_beaten_the_chief),
        chief_of: (is_back && participant.has_own_car && participant.has_beaten_the_chief)
            .then_some(town),
        client: trip.briefing.escorts.then(|| is_back && trip.is_client_safe(ending.state)),
    };
    sentences.extend(jobs::after_a_scout(gang, &showing));
    match gang.ambush.take_if(|_| trip.briefing.is_ambush) {
        Some(ambush) if is_back => {
            let to = Town::named(&ambush.to);
            sentences.push(format!("You have reached {}.", to.title()));
            sentences.extend(travel::arrive(gang, to, visit));
        }
        Some(_) => {
            let why = if participant.has_bolted { "Your crew turned round. " } else { "" };
            sentences.push(format!("{why}You are back in {}.", gang.town().title()));
        }
        None => {}
    }
    sentences
}

/// Removes the cars that did not come back, and the cargo that was dropped.
fn leave_behind(gang: &mut StoredGang, ending: &Ending<Road>, trip: &Trip) -> Vec<String> {
    let mut sentences = Vec::new();
    for (entered, (car, tally)) in
        ending.party.vehicles.iter().zip(trip.cars_of(ending.state, ending.seat))
    {
        let Some(own) = gang.car_mut(entered.car) else { continue };
        let (name, had_cargo) = (own.name(), !own.rig.cargo.is_empty());
        if car.has_come_back() {
            if had_cargo && car.is_fleeing {
                own.rig.cargo.clear();
                sentences.push(format!("The crew of your {name} dropped its cargo."));
            }
            continue;
        }
        gang.cars.retain(|own| Some(own.id) != entered.car);
        sentences.push(format!(
            "Your {name} was left behind, and is lost{}.",
            if had_cargo { " with its cargo" } else { "" }
        ));
        let is_a_find =
            |part: &&String| ATLAS.towns.iter().any(|town| town.finds.contains_key(*part));
        let saved = Vec::from_iter(
            build::parts(&working(&car.rig))
                .filter(|part| tally.is_recovered && is_a_find(part))
                .cloned(),
        );
        saved.iter().for_each(|part| gang.add_spare(part));
        sentences.extend(in_words(&saved).map(|parts| format!("The squad saved its {parts}.")));
    }
    sentences
}

fn working(rig: &Rig) -> Rig {
    Rig { guns: rig.guns.iter().filter(|gun| !gun.broken).cloned().collect(), ..rig.clone() }
}

fn in_words(parts: &[String]) -> Option<String> {
    listed(&Vec::from_iter(parts.iter().map(spelled)))
}

fn bring_haul(gang: &mut StoredGang, ending: &Ending<Road>, trip: &Trip) -> Vec<String> {
    let haul = &trip.participants[ending.seat.index()].haul;
    let (mut parts, mut sentences) = (haul.parts.clone(), Vec::new());
    let has_run =
        trip.cars_of(ending.state, ending.seat).all(|(car, _)| car.status != VehicleStatus::Home);
    let mut captured = Vec::from_iter(&haul.cars);
    captured.sort_by_key(|rig| Reverse(worth::car_sale(rig)));
    for (nth, rig) in captured.into_iter().enumerate() {
        let (chassis, stripped) =
            (&rig.chassis, Vec::from_iter(build::parts(&working(rig)).cloned()));
        sentences.push(if has_run {
            format!("The captured {chassis} was left behind as you ran.")
        } else if nth >= trip.spare_drivers(ending.state, ending.seat) {
            parts.extend(stripped);
            format!(
                "The captured {chassis} was stripped, as nobody of your gang was spare to drive it."
            )
        } else if gang.cars.len() >= CARS_MAX {
            gang.earn(worth::car_sale(rig));
            format!(
                "The captured {chassis} was sold for {}, as your garage is full.",
                dollars(worth::car_sale(rig))
            )
        } else {
            gang.add_car(rig.clone());
            format!("The captured {chassis} is in your garage.")
        });
    }
    gang.earn(haul.money);
    parts.iter().for_each(|part| gang.add_spare(part));
    let money = if haul.money > 0 {
        format!("You earned {}.", dollars(haul.money))
    } else {
        "You earned nothing.".into()
    };
    let spares = in_words(&parts).map(|parts| format!("New among your spare parts: {parts}."));
    [money].into_iter().chain(sentences).chain(spares).collect()
}
