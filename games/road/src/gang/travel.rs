//! Journeys between towns. One takes no time, unless pirates ambush it.

use serde::{Deserialize, Serialize};
use turnpike_engine::Refusal;
use turnpike_road_types::{CarId, Deed, Mode, Offer, Options, Outing, words::listed};

use super::{StoredCar, StoredGang, Visit, entry, jobs};
use crate::{Road, wasteland::atlas::Town};

/// A match that the gang must play before it is in a town again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ambush {
    pub(super) to: String,
    /// The cars that must take part. With none, the player chooses.
    pub(super) convoy: Vec<CarId>,
}

/// The cars that an ambush would catch: those with cargo, or else an escort's best.
fn convoy<'a>(
    gang: &'a StoredGang,
    to: &Town,
    visit: &Visit,
) -> Result<Vec<&'a StoredCar>, Refusal> {
    let refuse = |why: String| Err(Refusal::new(why));
    let from = gang.town();
    if from.name == to.name {
        return refuse(format!("you are in {} already", to.title()));
    }
    if from.neighbours().iter().all(|town| town.name != to.name) {
        let towns = listed(&Vec::from_iter(from.neighbours().into_iter().map(Town::title)))
            .unwrap_or_default();
        return refuse(format!("the roads from {} lead only to {towns}", from.title()));
    }
    let is_scouting = |party: &super::Party| {
        party.briefing.is_some() && party.vehicles.iter().any(|each| each.car.is_some())
    };
    if visit.match_of(is_scouting).is_some() {
        return refuse("your cars are out on a scout".into());
    }
    let laden = Vec::from_iter(gang.cars.iter().filter(|car| !car.rig.cargo.is_empty()));
    if let Some(car) =
        laden.iter().find(|car| car.current_match(visit).is_some() || !car.rig.can_move())
    {
        let state = if car.rig.can_move() { "is in a match" } else { "cannot move" };
        return refuse(format!("your {} has cargo aboard, and {state}", car.name()));
    }
    if !laden.is_empty() || !gang.jobs.escorts_to(to) {
        return Ok(laden);
    }
    match entry::best_cars(gang, visit).first() {
        Some(&car) => Ok(vec![car]),
        None => refuse("an escort needs a car of your own that can go".into()),
    }
}

fn ambush_chance(gang: &StoredGang, to: &'static Town, visit: &Visit) -> u8 {
    if gang.jobs.escorts_to(to) {
        100
    } else {
        visit.world::<Road>().ambush_chance(Town::worse_of(gang.town(), to))
    }
}

pub(super) fn set_out(
    gang: &mut StoredGang,
    to: &'static Town,
    visit: &mut Visit,
) -> Result<(), Refusal> {
    let convoy = convoy(gang, to, visit)?.iter().map(|car| car.id).collect();
    if visit.dice.below(100) < ambush_chance(gang, to, visit).into() {
        gang.ambush = Some(Ambush { to: to.name.clone(), convoy });
    } else {
        arrive(gang, to, visit);
    }
    Ok(())
}

/// Returns what happened to the gang's jobs, in sentences.
pub(super) fn arrive(gang: &mut StoredGang, town: &Town, visit: &mut Visit) -> Vec<String> {
    gang.town = town.name.clone();
    gang.recruits.clear();
    gang.find_recruits(visit);
    jobs::on_arrival(gang)
}

pub(super) fn offers(gang: &StoredGang, visit: &Visit) -> Vec<Offer> {
    let offer = |to: &'static Town| {
        let (worse, convoy) = (Town::worse_of(gang.town(), to), convoy(gang, to, visit));
        let risk = match listed(&Vec::from_iter(convoy.iter().flatten().map(|car| car.name()))) {
            Some(cars) => format!(
                "Your {cars} would have to fight or run. A car that is left behind is lost, with its cargo."
            ),
            None => "With no cargo, you could face it in a stock car.".into(),
        };
        let (chance, band) = (ambush_chance(gang, to, visit), &worse.band.name);
        let client = if gang.jobs.escort_goes_elsewhere(to) {
            " Your client will find another escort."
        } else {
            ""
        };
        let effect = format!(
            "Danger {} of 5: a {chance}% chance of an ambush by the {band}. {risk}{client}",
            worse.danger
        );
        gang.offer(
            format!("Drive to {}", to.title()),
            effect,
            0,
            Deed::Travel { to: to.name.clone() },
            convoy.map(drop),
        )
    };
    gang.town().neighbours().into_iter().map(offer).collect()
}

impl Ambush {
    pub(super) fn options(&self, from: &'static Town) -> Options {
        Options {
            mode: Some(Mode::Scout),
            town: Some(Town::worse_of(from, Town::named(&self.to)).name.clone()),
            ambush: Some(true),
            vehicles: (self.convoy.len() > 1).then_some(self.convoy.len() as u32),
            ..Options::default()
        }
    }

    pub(super) fn outing(&self, from: &'static Town) -> Outing {
        let to = Town::named(&self.to);
        let (band, to, from_name) = (&Town::worse_of(from, to).band.name, to.title(), from.title());
        Outing {
            label: format!("Ambush on the road to {to}"),
            about: format!(
                "The {band} have found you. Beat them or get away, and you reach {to}. Otherwise you are back in {from_name}."
            ),
            options: self.options(from),
            bots: 0,
        }
    }
}
