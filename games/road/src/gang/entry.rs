//! Picks the cars and crew that go to a match, and describes what is at stake.

use std::cmp::Reverse;

use turnpike_engine::{CharacterId, Refusal};
use turnpike_road_types::{Entered, Entry, Mode, Options, Party, Person, VehicleEntry};

use super::{MEMBERS_MAX, StoredGang, Visit, prices};
use crate::{
    catalogue::{Chassis, DEFAULT_CHASSIS},
    setup::{crew_size, is_for_keeps},
};

/// Nobody with less health is sent unless the player names them.
const FIT_FROM: u8 = 60;
/// The range of a rookie's skills, which starts at a hired hand's.
const ROOKIE_SKILLS: [u8; 2] = [35, 40];

pub(super) fn enter(
    gang: &mut StoredGang,
    options: &Options,
    entry: Entry,
    visit: &mut Visit,
) -> Result<Party, Refusal> {
    let (mode, count) = (options.mode.unwrap_or_default(), options.vehicles.unwrap_or(1) as usize);
    let mut requests = entry.vehicles;
    if requests.len() > count {
        let why = format!("the match has {count} for each seat, not {}", requests.len());
        return Err(Refusal::at("vehicles", why));
    }
    requests.resize_with(count, VehicleEntry::default);

    let mut party = Party { vehicles: Vec::new() };
    for (index, request) in requests.iter().enumerate() {
        let entered = look_up(gang, options, request, &party, visit)
            .map_err(|why| Refusal::at(format!("vehicles[{index}]"), why))?;
        party.vehicles.push(entered);
    }
    // Every car gets its driver before any gets a gunner.
    let unnamed = || (0..count).filter(|&index| requests[index].crew.is_none());
    for index in unnamed() {
        let driver =
            best_free(gang, &party, visit, |person| person.driving).or_else(|| rookie(gang, visit));
        party.vehicles[index].crew.extend(driver);
    }
    for index in unnamed() {
        for _ in 1..crew_size(mode, Chassis::named(&party.vehicles[index].rig.chassis)) {
            let gunner = best_free(gang, &party, visit, |person| person.gunnery);
            party.vehicles[index].crew.extend(gunner);
        }
    }
    Ok(party)
}

/// The gang's most valuable cars that can go, as a stock car earns only half of its prize.
pub(super) fn own_cars(gang: &StoredGang, options: &Options, visit: &Visit) -> Option<Entry> {
    let free = gang.cars.iter().filter(|car| car.current_match(visit).is_none());
    let mut cars = Vec::from_iter(free.filter(|car| car.rig.hull > 0 && car.rig.engine > 0));
    cars.sort_by_key(|car| Reverse(prices::for_car(&car.rig)));
    let vehicles = cars.iter().map(|car| VehicleEntry { car: Some(car.id), ..Default::default() });
    let vehicles = Vec::from_iter(vehicles.take(options.vehicles.unwrap_or(1) as usize));
    (options.chassis.is_none() && !vehicles.is_empty()).then_some(Entry { vehicles })
}

pub(super) fn is_aboard(party: &Party, id: Option<CharacterId>) -> bool {
    party.vehicles.iter().flat_map(|each| &each.crew).any(|person| person.id == id)
}

/// Checks and looks up the vehicle and crew that a player has named.
fn look_up(
    gang: &StoredGang,
    options: &Options,
    request: &VehicleEntry,
    party: &Party,
    visit: &Visit,
) -> Result<Entered, Refusal> {
    let refuse = |why: String| Err(Refusal::new(why));
    let rig = match (request.car, &request.stock, &options.chassis) {
        (Some(_), Some(_), _) => return refuse("name either a car or a stock chassis".into()),
        (car, stock, Some(only)) if car.is_some() || stock.iter().any(|stock| stock != only) => {
            return refuse(format!("everyone in this match has a stock {only}"));
        }
        (Some(id), ..) if party.vehicles.iter().any(|earlier| earlier.car == Some(id)) => {
            return refuse(format!("car {} is named twice", id.0));
        }
        (Some(id), ..) => gang.cars[gang.free_car(id, visit)?].rig.clone(),
        (None, stock, only) => {
            Chassis::find("stock", stock.as_deref().or(only.as_deref()).unwrap_or(DEFAULT_CHASSIS))?
                .stock()
        }
    };
    if rig.hull == 0 || rig.engine == 0 {
        return refuse(format!("your {} cannot move until it is repaired", rig.chassis));
    }
    let seats = crew_size(options.mode.unwrap_or_default(), Chassis::named(&rig.chassis));
    let named = request.crew.as_deref().unwrap_or_default();
    if named.len() > seats {
        let (chassis, count) = (&rig.chassis, named.len());
        return refuse(format!("a {chassis} takes a crew of {seats} in this match, not {count}"));
    }
    let mut crew: Vec<Person> = Vec::new();
    for &id in named {
        let person = gang.members[gang.free_member(id, visit)?].person_at(visit.now_ms);
        if is_aboard(party, person.id) || crew.iter().any(|other| other.id == person.id) {
            return refuse(format!("{} is named twice", person.name));
        }
        if !person.is_able() {
            return refuse(format!("{} is too badly hurt to go", person.name));
        }
        crew.push(person);
    }
    Ok(Entered { car: request.car, rig, crew })
}

fn best_free(
    gang: &StoredGang,
    party: &Party,
    visit: &Visit,
    skill: fn(&Person) -> u8,
) -> Option<Person> {
    let at_home = gang.members.iter().filter(|member| member.current_match(visit).is_none());
    let people = at_home.map(|member| member.person_at(visit.now_ms));
    let fit = people.filter(|person| person.health >= FIT_FROM && !is_aboard(party, person.id));
    fit.min_by_key(|person| Reverse(skill(person)))
}

/// Adds a free rookie to the gang. Returns `None` if it is full, and a hired hand then drives.
fn rookie(gang: &mut StoredGang, visit: &mut Visit) -> Option<Person> {
    let rookie =
        (gang.members.len() < MEMBERS_MAX).then(|| gang.new_person(ROOKIE_SKILLS, visit))?;
    gang.add_member(rookie.clone());
    Some(rookie)
}

pub(super) fn stakes(options: &Options, party: &Party) -> Vec<String> {
    let mode = options.mode.unwrap_or_default();
    if !is_for_keeps(options) {
        let what =
            if mode == Mode::Practice { "Practice" } else { "A match on a player's own track" };
        let why = "no wounds, no damage and no prizes go home";
        return vec![format!("{what} puts nothing at stake: {why}.")];
    }
    let crew = party.vehicles.iter().flat_map(|each| &each.crew);
    let crew: Vec<_> = crew.map(|person| person.name.clone()).collect();
    let own = party.vehicles.iter().filter(|each| each.car.is_some());
    let cars: Vec<_> = own.map(|each| each.rig.chassis.clone()).collect();
    let mut stakes = Vec::new();
    if mode.is_armed() {
        if let Some(crew) = listed(&crew) {
            stakes.push(format!("{crew} may be wounded, or killed for good."));
        }
        if let Some(cars) = listed(&cars) {
            stakes.push(format!("Damage to your {cars} stays until you pay for repairs."));
        }
    } else {
        stakes.push("Nobody is hurt in a race, and nothing is damaged.".into());
    }
    if cars.len() < party.vehicles.len() {
        stakes.push("A stock car costs you nothing, and its owner keeps half of its prize.".into());
    }
    let (start, each, most) =
        (prices::STARTING_MONEY, prices::for_a_rival(mode, party), prices::RIVALS_PAID_FOR_MAX);
    let payee = if options.teams.is_some() { "your team shares " } else { "" };
    stakes.push(match options.max_turns.filter(|&turns| turns < prices::TURNS_THAT_PAY) {
        Some(turns) => format!("The match may end after {turns} turns, and then pays nothing."),
        None => format!("If it has a winner, you get ${start}, and {payee}${each} for each rival vehicle beaten, up to {most}."),
    });
    stakes
}

fn listed(names: &[String]) -> Option<String> {
    match names.split_last()? {
        (only, []) => Some(only.clone()),
        (last, others) => Some(format!("{} and {last}", others.join(", "))),
    }
}
