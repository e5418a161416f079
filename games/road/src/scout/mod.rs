//! A scout: up to three fights of a squad against pirates, or one if it is an ambush. The pirates hold
//! no seats, so the rules drive them.

mod field;
mod morale;
mod pirates;
mod report;
mod salvage;
mod stages;

use serde::{Deserialize, Serialize};
use turnpike_engine::{By, Dice, Entrant, Refusal, Seat};
use turnpike_road_types::{Briefing, Options, Party, Phase, Rig, VehicleStatus};

pub(crate) use self::{
    field::{EXIT_RADIUS_MM, ground},
    report::{outcome, standings, view},
    salvage::WAGE_MAX,
    stages::resolve,
};
use crate::{
    course::Course,
    state::{Car, State},
    wasteland::atlas::Town,
};

pub(crate) const SQUAD_TEAM: u16 = 0;
const PIRATE_TEAM: u16 = 1;
/// No player has these seats.
const PIRATE_SEAT: Seat = Seat(100);
const CLIENT_SEAT: Seat = Seat(101);
const SEATS_MAX: usize = 4;
/// Twelve pirates are no match for more.
const VEHICLES_MAX: usize = 8;
pub(crate) const FIGHTS_MAX: u8 = 3;

/// What a scout adds to a match's state. The squad's cars come first in the state, and stay for the
/// whole match. The pirates after them are replaced for each fight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub(crate) phase: Phase,
    /// From 1.
    pub(crate) fight: u8,
    pub(crate) briefing: Briefing,
    /// By seat.
    pub(crate) participants: Vec<Participant>,
    /// One for each of the squad's cars.
    pub(crate) tallies: Vec<Tally>,
    /// Each side's combat rating as this fight began.
    squad_rating: u32,
    pirate_rating: u32,
    has_chief: bool,
    /// How the last fight's salvage was shared.
    pub(crate) report: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Participant {
    is_bot: bool,
    /// A seat has either its own cars or stock ones, or it could let the stock ones take the risk.
    pub(crate) has_own_car: bool,
    /// It has resigned, or the turn limit has come.
    has_quit: bool,
    /// It quit during a fight before any of its cars had got away, and so its haul was dropped.
    pub(crate) has_bolted: bool,
    /// The combat rating of the pirates that it has drawn to this fight, which is its claim on the salvage.
    claim: u32,
    /// Its cars' points when this fight began.
    points_before: u32,
    pub(crate) fights_won: u8,
    /// Its share of the combat rating that the squad has beaten.
    pub(crate) rating_beaten: u32,
    pub(crate) has_beaten_the_chief: bool,
    pub(crate) haul: StoredHaul,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredHaul {
    pub(crate) money: u32,
    pub(crate) parts: Vec<String>,
    pub(crate) cars: Vec<Rig>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// As it left town. Pirates are sized by this, however worn it becomes.
    rating: u32,
    pub(crate) vehicles_beaten: u32,
    /// It was wrecked in a fight that the squad won, so its crew and its found parts were saved.
    pub(crate) is_recovered: bool,
}

/// The driver of a car whose seat is no player's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Npc {
    pub(crate) name: String,
    pub(crate) role: Role,
    rating: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Pirate,
    Leader,
    Client,
}

pub(crate) fn check_options(options: &Options, seats: usize) -> Result<(), Refusal> {
    let vehicles = seats * options.vehicles.unwrap_or(1) as usize;
    let (field, why) = match options {
        Options { town: Some(_), .. } if !options.is_a_scout() => {
            ("town", "it is only for a scout".into())
        }
        Options { ambush: Some(true), .. } if !options.is_a_scout() => {
            ("ambush", "it is only for a scout".into())
        }
        _ if !options.is_a_scout() => return Ok(()),
        Options { track: Some(_), .. } => ("track", "a scout makes its own ground".into()),
        Options { surface: Some(_), .. } => ("surface", "a scout makes its own ground".into()),
        _ if options.is_an_ambush() && seats > 1 => {
            ("seats", format!("an ambush has 1, not {seats}"))
        }
        _ if seats > SEATS_MAX => ("seats", format!("a scout has 1 to {SEATS_MAX}, not {seats}")),
        _ if vehicles > VEHICLES_MAX => {
            ("vehicles", format!("a squad has {VEHICLES_MAX} at most, not {vehicles}"))
        }
        _ => return Ok(()),
    };
    Err(Refusal::at(field, why))
}

/// Turns a state that holds only the players' cars into the start of a scout.
pub(crate) fn set_out(
    course: &Course,
    state: &mut State,
    options: &Options,
    entrants: &[Entrant],
    dice: &mut Dice,
) -> Result<(), Refusal> {
    let (mut participants, mut tallies, mut briefings) = (Vec::new(), Vec::new(), Vec::new());
    for entrant in entrants {
        let party: Option<Party> = entrant.party.as_ref().map(|party| party.read()).transpose()?;
        let has_own_car =
            party.iter().flat_map(|party| &party.vehicles).any(|each| each.car.is_some());
        let cars = state.cars.iter().filter(|car| car.seat == entrant.seat);
        tallies.extend(cars.map(|car| Tally { rating: car.rating(), ..Tally::default() }));
        participants.push(Participant {
            is_bot: entrant.by == By::Bot,
            has_own_car,
            ..Participant::default()
        });
        briefings.extend(party.and_then(|party| party.briefing));
    }
    let usual = || Briefing {
        piracy: 100,
        chief: town(course).band.chief.clone(),
        is_ambush: options.is_an_ambush(),
        hunts: false,
        escorts: false,
    };
    let hunter = briefings.iter().find(|briefing| briefing.hunts);
    let briefing = hunter.or(briefings.first()).cloned().unwrap_or_else(usual);
    if briefing.escorts {
        state.cars.push(pirates::client(dice));
        tallies.push(Tally::default());
    }
    let mut trip = Trip {
        phase: Phase::Fighting,
        fight: 0,
        briefing,
        participants,
        tallies,
        squad_rating: 0,
        pirate_rating: 0,
        has_chief: false,
        report: Vec::new(),
    };
    stages::begin_fight(course, state, &mut trip, dice);
    state.trip = Some(trip);
    Ok(())
}

pub(crate) fn town(course: &Course) -> &'static Town {
    Town::named(&course.scene.track)
}

impl Trip {
    fn fights_max(&self) -> u8 {
        if self.briefing.is_ambush { 1 } else { FIGHTS_MAX }
    }

    /// A seat's cars, each with its tally.
    pub(crate) fn cars_of<'a>(
        &'a self,
        state: &'a State,
        seat: Seat,
    ) -> impl Iterator<Item = (&'a Car, &'a Tally)> + Clone {
        state.cars.iter().zip(&self.tallies).filter(move |(car, _)| car.seat == seat)
    }

    /// The seat's able gang members, beyond one for each of its cars that is left. Hired hands are not
    /// trusted with a car.
    pub(crate) fn spare_drivers(&self, state: &State, seat: Seat) -> usize {
        let is_left =
            |car: &Car| matches!(car.status, VehicleStatus::Driving | VehicleStatus::Home);
        let cars = self.cars_of(state, seat);
        let present = cars.clone().filter(|(car, tally)| is_left(car) || tally.is_recovered);
        let crew = present.flat_map(|(car, _)| &car.crew);
        let able = crew.filter(|rider| rider.person.id.is_some() && rider.person.is_able()).count();
        able.saturating_sub(cars.filter(|(car, _)| is_left(car)).count())
    }

    pub(crate) fn is_client_safe(&self, state: &State) -> bool {
        state.cars.iter().any(|car| car.seat == CLIENT_SEAT && car.status == VehicleStatus::Home)
    }
}

impl Car {
    fn rating(&self) -> u32 {
        let crew = Vec::from_iter(self.crew.iter().map(|rider| rider.person.clone()));
        crate::build::rating::of(&self.rig, &crew)
    }

    fn is_a_pirate(&self) -> bool {
        self.team == PIRATE_TEAM
    }

    pub(crate) fn has_come_back(&self) -> bool {
        matches!(self.status, VehicleStatus::Home | VehicleStatus::Escaped)
    }
}
