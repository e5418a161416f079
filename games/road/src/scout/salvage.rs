//! What a fight that is won yields, and how the squad shares it.
//!
//! A seat's share is that of the pirates whom it drew. A share that its seat does not get goes to
//! nobody else, so a second account adds nothing to the first one's haul.

use std::cmp::Reverse;

use turnpike_engine::{Dice, Seat};
use turnpike_protocol::words::spelled;
use turnpike_road_types::{
    Rig, Specialism, VehicleId, VehicleStatus,
    words::{dollars, listed, plate},
};

use super::{Role, Trip, town};
use crate::{
    build::{self, worth},
    course::Course,
    state::State,
    wasteland::atlas::Town,
};

/// In percent: the chance that each working part of a wreck is stripped, and with a scavenger.
const STRIP_CHANCE: u32 = 40;
const SCAVENGERS_STRIP_CHANCE: u32 = 65;
/// A pirate who was hit and got away is worth this many times less bounty.
const DRIVEN_OFF_DIVISOR: u32 = 3;
/// A chief's fight has this many times the chance of a find.
const CHIEFS_FINDS: u32 = 3;
/// A seat with only stock cars is paid a wage for each fight: its share divided by this, up to the most.
const WAGE_DIVISOR: u32 = 4;
pub(crate) const WAGE_MAX: u32 = 150;

#[derive(Default)]
struct Salvage {
    bounty: u32,
    parts: Vec<String>,
    /// Each of these is too valuable to divide, and goes to one seat by lot.
    cars: Vec<Rig>,
    finds: Vec<String>,
    rating_beaten: u32,
}

/// One seat's part in a fight.
struct Share {
    seat: Seat,
    /// Its first car's number.
    name: String,
    claim: u32,
    /// The percentage of its claim that it has earned.
    earned: u32,
    takes_goods: bool,
    /// The dollars' worth that it has yet to be given.
    owed: u32,
    parts: Vec<String>,
}

pub(super) fn share(course: &Course, state: &State, trip: &mut Trip, dice: &mut Dice) {
    let mut salvage = gather(town(course), state, trip, dice);
    let whole =
        salvage.bounty + salvage.parts.iter().map(|part| worth::part_sale(part)).sum::<u32>();
    let mut shares = shares(state, trip, whole);
    let claims: u32 = shares.iter().map(|share| share.claim).sum();
    // A part goes to whoever is owed most. If that is less than it is worth, it is sold and the money shared.
    salvage.parts.sort_by_key(|part| Reverse(worth::part_sale(part)));
    for part in salvage.parts {
        let takers = shares
            .iter_mut()
            .filter(|share| share.takes_goods && share.owed >= worth::part_sale(&part));
        if let Some(taker) = takers.min_by_key(|share| Reverse(share.owed)) {
            taker.owed -= worth::part_sale(&part);
            taker.parts.push(part);
        }
    }
    let mut report =
        vec![format!("The bounty and the stripped parts are worth {}.", dollars(whole))];
    let is_chief_beaten = trip.has_chief
        && state.cars.iter().any(|car| {
            car.npc.as_ref().is_some_and(|it| it.role == Role::Leader) && car.status.is_solid()
        });
    for share in &mut shares {
        let participant = &mut trip.participants[share.seat.index()];
        if !participant.has_own_car {
            share.owed = (share.owed / WAGE_DIVISOR).min(WAGE_MAX);
        }
        report.push(share.in_words(claims, participant.has_own_car));
        if share.earned > 0 {
            participant.fights_won += 1;
            participant.rating_beaten += salvage.rating_beaten * share.claim / claims;
            participant.has_beaten_the_chief |= is_chief_beaten;
        }
        participant.haul.money += share.owed;
        participant.haul.parts.append(&mut share.parts);
    }
    let by_lot = if shares.len() > 1 { "By lot, " } else { "" };
    for part in salvage.finds {
        let winner = draw(&shares, claims, dice);
        report.push(lot_in_words(by_lot, winner, &format!("a rare find: {}", spelled(&part))));
        winner.inspect(|share| trip.participants[share.seat.index()].haul.parts.push(part.clone()));
    }
    for rig in salvage.cars {
        let winner = draw(&shares, claims, dice);
        report.push(lot_in_words(by_lot, winner, &format!("a captured {}", rig.chassis)));
        winner.inspect(|share| trip.participants[share.seat.index()].haul.cars.push(rig.clone()));
    }
    trip.report = report;
}

fn gather(town: &Town, state: &State, trip: &Trip, dice: &mut Dice) -> Salvage {
    let has_scavenger =
        state.cars.iter().any(|car| car.is_driving() && car.has_aboard(Specialism::Scavenger));
    let strip_chance = if has_scavenger { SCAVENGERS_STRIP_CHANCE } else { STRIP_CHANCE };
    let mut salvage = Salvage::default();
    for car in state.cars.iter().filter(|car| car.is_a_pirate()) {
        let (rating, mut rig) = (car.npc.as_ref().map_or(0, |npc| npc.rating), car.rig.clone());
        if car.status == VehicleStatus::Escaped {
            salvage.rating_beaten += car.last_hurt_by.map_or(0, |_| rating / DRIVEN_OFF_DIVISOR);
            continue;
        }
        salvage.rating_beaten += rating;
        if rig.can_move() {
            salvage.cars.push(Rig { tuning: None, ..rig });
        } else {
            rig.guns.retain(|gun| !gun.broken);
            salvage
                .parts
                .extend(build::parts(&rig).filter(|_| dice.below(100) < strip_chance).cloned());
        }
    }
    salvage.bounty = salvage.rating_beaten * town.band.bounty;
    // The chance is for each seat, so that a squad finds as much as its players would alone.
    let seats = trip.participants.iter().filter(|participant| participant.claim > 0).count() as u32;
    let percent =
        salvage.rating_beaten * u32::from(trip.briefing.piracy) / trip.pirate_rating.max(1);
    let luck = seats * percent * if trip.has_chief { CHIEFS_FINDS } else { 1 };
    let finds = town.finds.iter().filter(|(_, chance)| dice.below(100_000) < *chance * luck);
    salvage.finds = finds.map(|(part, _)| part.clone()).collect();
    salvage
}

/// A seat earns its whole share by doing half of that share of the damage, and still having a car there.
fn shares(state: &State, trip: &Trip, whole: u32) -> Vec<Share> {
    let members =
        || (0..).map(Seat).zip(&trip.participants).filter(|(_, participant)| participant.claim > 0);
    let dealt = |seat: Seat| {
        trip.cars_of(state, seat).map(|(car, _)| car.points).sum::<u32>()
            - trip.participants[seat.index()].points_before
    };
    let claims: u32 = members().map(|(_, participant)| participant.claim).sum();
    let all_dealt: u32 = members().map(|(seat, _)| dealt(seat)).sum();
    let share = |(seat, participant): (Seat, &super::Participant)| {
        let is_there =
            !participant.has_bolted && trip.cars_of(state, seat).any(|(car, _)| car.is_driving());
        let effort = 200 * u64::from(dealt(seat)) * u64::from(claims)
            / u64::from(all_dealt.max(1) * participant.claim);
        let earned = if is_there { effort.min(100) as u32 } else { 0 };
        let first_car = state.cars.iter().position(|car| car.seat == seat).unwrap_or(0);
        Share {
            seat,
            name: plate(VehicleId(first_car as u16)),
            claim: participant.claim,
            earned,
            takes_goods: participant.has_own_car,
            owed: (u64::from(whole) * u64::from(participant.claim * earned)
                / u64::from(100 * claims)) as u32,
            parts: Vec::new(),
        }
    };
    members().map(share).collect()
}

/// Each seat's chance is the share that it has earned. `None` if the lot falls on a share that nobody has.
fn draw<'a>(shares: &'a [Share], claims: u32, dice: &mut Dice) -> Option<&'a Share> {
    let mut roll = dice.below(claims);
    let drawn = shares
        .iter()
        .find(|share| roll.checked_sub(share.claim).inspect(|rest| roll = *rest).is_none())?;
    (drawn.takes_goods && dice.below(100) < drawn.earned).then_some(drawn)
}

fn lot_in_words(by_lot: &str, winner: Option<&Share>, what: &str) -> String {
    match winner {
        Some(share) => format!("{by_lot}{} takes {what}.", share.name),
        None => format!(
            "{by_lot}{} {what}, as stock cars and unearned shares get no salvage.",
            if by_lot.is_empty() { "Nobody takes" } else { "nobody takes" }
        ),
    }
}

impl Share {
    fn in_words(&self, claims: u32, has_own_car: bool) -> String {
        let (name, percent) = (&self.name, (100 * self.claim + claims / 2) / claims);
        let drew = if percent < 100 {
            format!("{name} drew {percent}% of the pirates, and")
        } else {
            name.clone()
        };
        let goods =
            Vec::from_iter([dollars(self.owed)].into_iter().chain(self.parts.iter().map(spelled)));
        let goods = listed(&goods).unwrap_or_default();
        let cut = match self.earned {
            0 => {
                return format!(
                    "{drew} gets nothing, as it did no damage or was not there at the end."
                );
            }
            100 => String::new(),
            earned => format!(" That is {earned}% of its share, as it did little of the damage."),
        };
        let wage = if has_own_car { "" } else { " The lender of its stock car keeps the rest." };
        format!("{drew} gets {goods}.{cut}{wage}")
    }
}
