//! Picks the cars and crew that go to a match.

use std::cmp::Reverse;

use turnpike_engine::{CharacterId, Refusal};
use turnpike_road_types::{
    Briefing, Entered, Entry, Mode, Options, Party, Person, Rig, VehicleEntry,
};

use super::{MEMBERS_MAX, StoredCar, StoredGang, Visit, workshop};
use crate::{
    Road,
    build::{self, rating, worth},
    catalogue::{Chassis, Class, DEFAULT_CHASSIS},
    setup::crew_size,
    wasteland::atlas::Town,
};

/// Nobody with less health is sent unless the player names them.
pub(super) const FIT_FROM: u8 = 60;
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
    if options.is_an_ambush() {
        add_convoy(gang, options, &mut requests, visit)?;
    }
    if !options.is_a_scout() || requests.iter().all(|request| request.car.is_none()) {
        requests.resize_with(count, VehicleEntry::default);
    } else {
        requests.retain(|request| *request != VehicleEntry::default());
        if requests.iter().any(|request| request.car.is_none()) {
            return Err(Refusal::at(
                "vehicles",
                "a scout takes either your own cars or stock ones",
            ));
        }
    }

    let is_local =
        !options.is_a_scout() && gang.town().tracks.iter().any(|it| it == options.track_name());
    let mut party = Party { vehicles: Vec::new(), briefing: None, is_local };
    for (index, request) in requests.iter().enumerate() {
        let entered = look_up(gang, options, request, &party, visit)
            .map_err(|why| Refusal::at(format!("vehicles[{index}]"), why))?;
        party.vehicles.push(entered);
    }
    // Every car gets its driver before any gets a gunner.
    let unnamed = || (0..requests.len()).filter(|&index| requests[index].crew.is_none());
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
    for entered in &mut party.vehicles {
        entered.gunners = usual_gunners(gang, entered);
    }
    party.briefing =
        options.is_a_scout().then(|| briefing(gang, options, &party, visit)).transpose()?;
    Ok(party)
}

/// Checks that this is the gang's own ambush, and puts in the cars that it has caught.
fn add_convoy(
    gang: &StoredGang,
    options: &Options,
    requests: &mut Vec<VehicleEntry>,
    visit: &Visit,
) -> Result<(), Refusal> {
    let ambush =
        gang.ambush.as_ref().ok_or_else(|| Refusal::new("your gang is not in an ambush"))?;
    let own = ambush.options(gang.town());
    if (&own.town, own.vehicles.unwrap_or(1), &own.chassis)
        != (&options.town, options.vehicles.unwrap_or(1), &options.chassis)
    {
        return Err(Refusal::new("that is not your gang's ambush, whose options are in your home"));
    }
    if visit.match_of(|party| party.briefing.as_ref().is_some_and(|it| it.is_ambush)).is_some() {
        return Err(Refusal::new("your ambush is being played in another match"));
    }
    if ambush.convoy.is_empty() {
        return Ok(());
    }
    requests.resize_with(ambush.convoy.len(), VehicleEntry::default);
    let unnamed =
        ambush.convoy.iter().filter(|&&id| requests.iter().all(|request| request.car != Some(id)));
    let mut unnamed = Vec::from_iter(unnamed.copied()).into_iter();
    for request in
        requests.iter_mut().filter(|request| request.car.is_none() && request.stock.is_none())
    {
        request.car = unnamed.next();
    }
    match unnamed.next() {
        Some(id) => Err(Refusal::at(
            "vehicles",
            format!("the ambush has caught car {}, so it must take part", id.0),
        )),
        None => Ok(()),
    }
}

fn briefing(
    gang: &StoredGang,
    options: &Options,
    party: &Party,
    visit: &Visit,
) -> Result<Briefing, Refusal> {
    let (town, world) = (Town::find("town", options.track_name())?, visit.world::<Road>());
    let (has_own_car, is_ambush) =
        (party.vehicles.iter().any(|each| each.car.is_some()), options.is_an_ambush());
    let destination =
        gang.ambush.as_ref().filter(|_| is_ambush).map(|ambush| Town::named(&ambush.to));
    Ok(Briefing {
        piracy: world.piracy_percent(town),
        chief: world.chief(town),
        is_ambush,
        hunts: has_own_car
            && !is_ambush
            && gang.jobs.hunts_near(town)
            && !super::jobs::is_out_hunting(visit),
        escorts: destination.is_some_and(|to| gang.jobs.escorts_to(to)),
    })
}

/// Whoever fired each gun in the car's last fight, if they are aboard.
fn usual_gunners(gang: &StoredGang, Entered { car, rig, crew, .. }: &Entered) -> Vec<Option<u8>> {
    let Some(car) = gang.cars.iter().find(|own| Some(own.id) == *car && !own.gunners.is_empty())
    else {
        return Vec::new();
    };
    let gunner = |gun: &turnpike_road_types::Fitting| {
        let (_, member) = car.gunners.iter().find(|(mount, _)| *mount == gun.id)?;
        Some(crew.iter().position(|person| person.id == Some(*member))? as u8)
    };
    rig.guns.iter().map(gunner).collect()
}

/// The cars that are at home and can move, the strongest first.
pub(super) fn best_cars<'a>(gang: &'a StoredGang, visit: &Visit) -> Vec<&'a StoredCar> {
    let free =
        gang.cars.iter().filter(|car| car.current_match(visit).is_none() && car.rig.can_move());
    let mut cars = Vec::from_iter(free);
    cars.sort_by_key(|car| Reverse(rating::of(&car.rig, &[])));
    cars
}

/// The gang's best cars that may enter, as a stock car earns less. An ambush needs no suggestion, as
/// it has its convoy, and is safest in a stock car without one.
pub(super) fn own_cars(gang: &StoredGang, options: &Options, visit: &Visit) -> Option<Entry> {
    let mut cars = best_cars(gang, visit);
    cars.retain(|car| check_may_enter(gang, options, car).is_ok());
    if !options.is_a_scout() {
        cars.sort_by_key(|car| Reverse(worth::car_sale(&car.rig)));
    }
    let vehicles = cars.iter().map(|car| VehicleEntry { car: Some(car.id), ..Default::default() });
    let vehicles = Vec::from_iter(vehicles.take(options.vehicles.unwrap_or(1) as usize));
    (options.chassis.is_none() && !options.is_an_ambush() && !vehicles.is_empty())
        .then_some(Entry { vehicles })
}

fn check_may_enter(gang: &StoredGang, options: &Options, car: &StoredCar) -> Result<(), Refusal> {
    let why = match &gang.ambush {
        _ if options.is_an_ambush() => return Ok(()),
        Some(ambush) if options.is_a_scout() || ambush.convoy.contains(&car.id) => {
            "is held up in an ambush".into()
        }
        _ if options.is_a_scout() && options.track_name() != gang.town => {
            format!("is in {}, and this scout is elsewhere", gang.town().title())
        }
        _ if !options.allows_builds() && !build::is_standard(&car.rig) => {
            "is not standard, and this match is only for cars that are".into()
        }
        _ => return Ok(()),
    };
    Err(Refusal::new(format!("your {} {why}. A stock car can go", car.name())))
}

/// One of the gang's cars as it would enter. Only a scout and a test drive take cargo along.
fn own_rig(
    gang: &StoredGang,
    options: &Options,
    car: &StoredCar,
    request: &VehicleEntry,
) -> Result<Rig, Refusal> {
    check_may_enter(gang, options, car)?;
    let mut rig = car.rig.clone();
    for deed in request.trial.iter().flatten() {
        rig = workshop::alter(&rig, deed)?.rig;
    }
    build::check_load(&car.rig, &rig)?;
    if !matches!(options.mode, Some(Mode::Scout | Mode::Practice)) {
        rig.cargo.clear();
    }
    Ok(rig)
}

/// In practice any chassis can be borrowed, as a test drive.
fn stock_rig(options: &Options, name: &str) -> Result<Rig, Refusal> {
    let chassis = Chassis::find("stock", name)?;
    if chassis.class == Class::Special && options.mode != Some(Mode::Practice) {
        return Err(Refusal::new(format!("the {name} is lent only for practice")));
    }
    Ok(chassis.stock())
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
        (car, ..)
            if request.trial.is_some()
                && (car.is_none() || options.mode != Some(Mode::Practice)) =>
        {
            return refuse("a trial is only for your own car, in practice".into());
        }
        (car, stock, Some(only)) if car.is_some() || stock.iter().any(|stock| stock != only) => {
            return refuse(format!("everyone in this match has a stock {only}"));
        }
        (Some(id), ..) if party.vehicles.iter().any(|earlier| earlier.car == Some(id)) => {
            return refuse(format!("car {} is named twice", id.0));
        }
        (Some(id), ..) => own_rig(gang, options, &gang.cars[gang.free_car(id, visit)?], request)?,
        (None, stock, only) => {
            stock_rig(options, stock.as_deref().or(only.as_deref()).unwrap_or(DEFAULT_CHASSIS))?
        }
    };
    if !rig.can_move() {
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
    Ok(Entered {
        car: request.car.filter(|_| request.trial.is_none()),
        rig,
        crew,
        gunners: Vec::new(),
    })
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
        (gang.members.len() < MEMBERS_MAX).then(|| gang.new_person([ROOKIE_SKILLS; 2], visit))?;
    gang.add_member(rookie.clone());
    Some(rookie)
}
