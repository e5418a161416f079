//! How many pirates a squad draws, and what they drive.

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Seat};
use turnpike_road_types::{Entered, Faces, Fitting, Person, Rig};

use super::{CLIENT_SEAT, Npc, PIRATE_SEAT, PIRATE_TEAM, Role, SQUAD_TEAM, Trip};
use crate::{
    build::{self, rating},
    car::Motion,
    catalogue::Chassis,
    people,
    state::{Car, State},
    wasteland::atlas::{Band, PirateCar},
};

const COUNT_MAX: usize = 12;
/// In percent: the pirates' rating for each point of the squad's, besides the band's floor.
const FOR_RATING: u32 = 33;
/// In percent: how much stronger each fight is than the first, and a chief's fight than another.
const FOR_EACH_FIGHT: u32 = 10;
const FOR_A_CHIEF: u32 = 20;
/// A leader has the best car within this share of the pirates' rating, in percent.
const LEADERS_SHARE: u32 = 55;
/// The gunnery that a leader has above the band's.
const LEADERS_SKILL: u8 = 10;
/// Pirates' armour is scaled within these percentages, to come nearer to the rating that is wanted.
const ARMOUR_PERCENTS: std::ops::RangeInclusive<u16> = 50..=160;

/// Sets each seat's claim, and returns the rating that the pirates should have. A player with only
/// stock cars adds the band's floor once less, unless nobody else adds it. So a newcomer brings a squad
/// more strength than pirates, and a bot does not.
pub(super) fn wanted_rating(band: &Band, state: &State, trip: &mut Trip) -> u32 {
    let mut floors = 0;
    for seat in Seat::all(trip.participants.len()) {
        let driving = trip.cars_of(state, seat).filter(|(car, _)| car.is_driving());
        let (cars, rating) =
            (driving.clone().count() as u32, driving.map(|(_, tally)| tally.rating).sum::<u32>());
        let participant = &mut trip.participants[seat.index()];
        let own_floors =
            cars.saturating_sub((!participant.is_bot && !participant.has_own_car).into());
        participant.claim = rating * FOR_RATING / 100 + own_floors * band.floor;
        floors += own_floors;
    }
    let claims: u32 = trip.participants.iter().map(|participant| participant.claim).sum();
    let percent = 100
        + FOR_EACH_FIGHT * u32::from(trip.fight - 1)
        + if trip.has_chief { FOR_A_CHIEF } else { 0 };
    (claims + if floors == 0 { band.floor } else { 0 }) * percent / 100
        * (100 + u32::from(trip.briefing.piracy))
        / 200
}

/// A leader and at least one follower. The leader is the `chief`, if one is named.
pub(super) fn generate(band: &Band, wanted: u32, chief: Option<&str>, dice: &mut Dice) -> Vec<Car> {
    let rigs = Vec::from_iter(band.cars.iter().map(rig_of));
    let rated = |rig: &Rig| rating::of(rig, &[]);
    let leaders =
        rigs.iter().rfind(|rig| rated(rig) * 100 <= wanted * LEADERS_SHARE).unwrap_or(&rigs[0]);
    let (mut chosen, mut left) = (vec![leaders], wanted.saturating_sub(rated(leaders)));
    while chosen.len() < 2 || chosen.len() < COUNT_MAX && left > rated(&rigs[0]) / 2 {
        let least = (left / (COUNT_MAX - chosen.len()) as u32).min(rated(leaders));
        let fitting =
            rigs.iter().filter(|rig| (least..=left.min(rated(leaders))).contains(&rated(rig)));
        let rig = dice.pick(&Vec::from_iter(fitting)).copied().unwrap_or(&rigs[0]);
        left = left.saturating_sub(rated(rig));
        chosen.push(rig);
    }
    let mut pirates: Vec<Car> = Vec::new();
    for rig in chosen {
        let is_leader = pirates.is_empty();
        let taken =
            Vec::from_iter(pirates.iter().filter_map(|car| Some(car.npc.as_ref()?.name.as_str())));
        let name = chief
            .filter(|_| is_leader)
            .map_or_else(|| people::pirate_name(&taken, dice), String::from);
        let (role, extra) =
            if is_leader { (Role::Leader, LEADERS_SKILL) } else { (Role::Pirate, 0) };
        pirates.push(crewed(
            rig.clone(),
            Npc { name, role, rating: 0 },
            band.gunnery + extra,
            dice,
        ));
    }
    let miss = |&percent: &u16| {
        pirates.iter_mut().map(|car| plate(car, percent)).sum::<u32>().abs_diff(wanted)
    };
    let percent = ARMOUR_PERCENTS.step_by(10).min_by_key(miss).unwrap_or(100);
    for car in &mut pirates {
        plate(car, percent);
    }
    pirates
}

/// Gives a pirate this percentage of its chassis's armour, and returns its rating.
fn plate(car: &mut Car, percent: u16) -> u32 {
    let stock = car.chassis().armour;
    car.rig.armour = Faces::from_fn(|side| stock[side] * percent / 100);
    car.rig.build.armour = (percent != 100).then_some(car.rig.armour);
    car.rig.tuning = build::tuning(&car.rig);
    let rating = car.rating();
    car.npc.iter_mut().for_each(|npc| npc.rating = rating);
    rating
}

fn rig_of(PirateCar { chassis, guns, engine, tyres }: &PirateCar) -> Rig {
    let chassis = Chassis::named(chassis);
    let mut rig = chassis.stock();
    rig.guns =
        chassis.mounts().zip(guns).map(|((id, _), weapon)| Fitting::new(id, weapon)).collect();
    (rig.build.engine, rig.build.tyres) = (engine.clone(), tyres.clone());
    rig
}

/// The unarmed van that an escort must bring through.
pub(super) fn client(dice: &mut Dice) -> Car {
    let rig = Rig { guns: Vec::new(), ..Chassis::named("van").stock() };
    let name = format!("{} (client)", people::person(&[], [0; 2], dice).name);
    crewed(rig, Npc { name, role: Role::Client, rating: 0 }, people::HAND_SKILL, dice)
}

fn crewed(rig: Rig, npc: Npc, skill: u8, dice: &mut Dice) -> Car {
    let seats = Chassis::named(&rig.chassis).seats;
    let mut crew: Vec<Person> = (0..seats).map(|_| people::person(&[], [skill; 2], dice)).collect();
    crew[0].name = npc.name.clone();
    let (seat, team) = if npc.role == Role::Client {
        (CLIENT_SEAT, SQUAD_TEAM)
    } else {
        (PIRATE_SEAT, PIRATE_TEAM)
    };
    let entered = Entered { car: None, rig, crew, gunners: Vec::new() };
    Car {
        npc: Some(npc),
        ..Car::new(seat, team, entered, Motion::at_rest(Vector::ZERO, Vector::X))
    }
}
