//! A turn of a scout: a second of a fight, or the choice between going home and pushing on.

use turnpike_engine::{Dice, Move, Seat, TICKS, orders_of};
use turnpike_road_types::{
    BotLevel, Event, Frames, Orders, Phase, VehicleId, VehicleOrders, VehiclePath, VehicleStatus,
};

use super::{
    FIGHTS_MAX, PIRATE_TEAM, SQUAD_TEAM, Trip, field,
    morale::{self, take_out},
    pirates, salvage, town,
};
use crate::{
    bot::{self, Autopilot},
    course::Course,
    standings::LULL_TURNS,
    state::{Car, State},
    turn::{self, PlayedTurn},
    view,
};

/// Crews that are left to themselves have got away after this many turns, if they can still move.
const UNATTENDED_TURNS_MAX: u32 = 30;
/// After a win, a dead engine is patched to this percentage.
const PATCHED_ENGINE: u8 = 30;

pub(crate) fn resolve(
    course: &Course,
    state: &mut State,
    moves: &[Move<Orders>],
    dice: &mut Dice,
) -> PlayedTurn {
    let mut trip = state.trip.clone().expect("only a scout is resolved here");
    let mut events = Vec::new();
    for resigned in moves.iter().filter(|each| each.orders().is_none()) {
        quit(state, &mut trip, resigned.seat, &mut events);
    }
    let played = match trip.phase {
        Phase::Choosing => choose(course, state, &mut trip, moves, dice),
        _ => {
            let mut orders = turn::players_orders(state, moves);
            orders.retain(|order| !state[order.id].is_fleeing);
            let mut played = fight(course, state, &mut trip, &orders, events, dice);
            if trip.phase == Phase::Fighting && must_end(state, &trip) {
                run_unattended(course, state, &mut trip, &mut played.events, dice);
            }
            played
        }
    };
    turn::forget_beaten_targets(state);
    state.trip = Some(trip);
    played
}

/// Whether every player has resigned, or the turn limit has come.
fn must_end(state: &State, trip: &Trip) -> bool {
    let mut players = trip.participants.iter().filter(|participant| !participant.is_bot).peekable();
    state.turns_played >= state.last_turn
        || players.peek().is_some() && players.all(|participant| participant.has_quit)
}

/// In a fight the seat's crews run for it, and can still be hit. So resigning saves no car that its
/// player could not have saved.
fn quit(state: &mut State, trip: &mut Trip, seat: Seat, events: &mut Vec<Event>) {
    let Some(participant) = trip.participants.get_mut(seat.index()) else { return };
    participant.has_quit = true;
    let has_got_away =
        state.cars.iter().any(|car| car.seat == seat && car.has_come_back() && !car.is_fleeing);
    let own = (0..).map(VehicleId).zip(&mut state.cars).filter(|(_, car)| car.seat == seat);
    for (vehicle, car) in
        own.filter(|(_, car)| trip.phase == Phase::Fighting && car.is_driving() && !car.is_fleeing)
    {
        car.is_fleeing = true;
        if !has_got_away {
            (participant.has_bolted, participant.haul) = (true, Default::default());
        }
        events.push(Event::Flees { tick: 0, vehicle });
    }
}

fn fight(
    course: &Course,
    state: &mut State,
    trip: &mut Trip,
    players_orders: &[&VehicleOrders],
    events: Vec<Event>,
    dice: &mut Dice,
) -> PlayedTurn {
    let own_orders = autopilots_orders(course, state, dice);
    turn::take_orders(state, own_orders.iter().chain(players_orders.iter().copied()));
    let mut played = turn::play(course, state, events, dice);
    let events = &mut played.events;
    morale::test_nerves(&town(course).band, state, trip, events, dice);
    let is_a_lull = state.turns_played >= state.last_stir + LULL_TURNS;
    let leaves =
        |car: &Car| car.motion.at.length() >= course.arena_radius || is_a_lull && car.is_a_pirate();
    take_out_all(state, leaves, VehicleStatus::Escaped, events);
    let is_left = |is_wanted: fn(&Car) -> bool| {
        state.cars.iter().any(|car| car.is_driving() && is_wanted(car))
    };
    match (is_left(|car| car.npc.is_none()), is_left(Car::is_a_pirate)) {
        (true, true) => {}
        (true, false) => win(course, state, trip, events, dice),
        (false, _) => {
            count_vehicles_beaten(state, trip);
            trip.phase = Phase::Over;
        }
    }
    played
}

/// Each side's autopilots see only their own team's view, from before the players' orders.
fn autopilots_orders(course: &Course, state: &State, dice: &mut Dice) -> Vec<VehicleOrders> {
    let mut orders = Vec::new();
    for team in [SQUAD_TEAM, PIRATE_TEAM] {
        let is_driven = |car: &Car| {
            car.team == team && car.is_driving() && (car.npc.is_some() || car.is_fleeing)
        };
        if !state.cars.iter().any(is_driven) {
            continue;
        }
        let view = view::showing_secrets(course, state, |car| car.team == team);
        for (car, vehicle) in
            state.cars.iter().zip(&view.vehicles).filter(|(car, _)| is_driven(car))
        {
            let who = match car.npc {
                _ if car.is_a_pirate() => Autopilot::Pirate(&town(course).band),
                Some(_) => Autopilot::Client,
                None => Autopilot::Crew(BotLevel::Medium),
            };
            orders.push(bot::autopilot(course, &view, vehicle, who, dice));
        }
    }
    orders
}

fn take_out_all(
    state: &mut State,
    is_chosen: impl Fn(&Car) -> bool,
    status: VehicleStatus,
    events: &mut Vec<Event>,
) {
    let chosen = state.cars().filter(|(_, car)| car.is_driving() && is_chosen(car));
    for vehicle in Vec::from_iter(chosen.map(|(id, _)| id)) {
        take_out(state, vehicle, status, events);
    }
}

/// The match must end in this turn, so the squad's flight is played out unseen. Only its results are
/// kept: the cars stay where the turn's frames left them.
fn run_unattended(
    course: &Course,
    state: &mut State,
    trip: &mut Trip,
    events: &mut Vec<Event>,
    dice: &mut Dice,
) {
    let mut later = state.clone();
    for seat in Seat::all(trip.participants.len()) {
        quit(&mut later, trip, seat, &mut Vec::new());
    }
    for _ in 0..UNATTENDED_TURNS_MAX {
        if trip.phase == Phase::Fighting {
            fight(course, &mut later, trip, &[], Vec::new(), dice);
        }
    }
    if std::mem::replace(&mut trip.phase, Phase::Over) == Phase::Fighting {
        let is_the_squads = |car: &Car| car.npc.is_none();
        take_out_all(
            &mut later,
            |car| is_the_squads(car) && car.rig.engine > 0,
            VehicleStatus::Escaped,
            &mut Vec::new(),
        );
        take_out_all(&mut later, is_the_squads, VehicleStatus::Surrendered, &mut Vec::new());
    }
    for ((vehicle, car), after) in (0..).map(VehicleId).zip(&mut state.cars).zip(later.cars) {
        if after.status != car.status {
            events.push(Event::Out { tick: TICKS - 1, vehicle, status: after.status, by: None });
        }
        let shots = Vec::from_iter(car.crew.iter().map(|rider| rider.shots_fired));
        *car = Car { motion: car.motion, stance: car.stance, ..after };
        // Nobody learns from turns that the player did not spend.
        car.crew.iter_mut().zip(shots).for_each(|(rider, shots)| rider.shots_fired = shots);
    }
}

fn count_vehicles_beaten(state: &State, trip: &mut Trip) {
    let beaten = state
        .cars
        .iter()
        .filter(|car| car.is_a_pirate() && !car.is_driving() && car.status.is_solid());
    for by in beaten.filter_map(|car| car.last_hurt_by) {
        trip.tallies[usize::from(by.0)].vehicles_beaten += 1;
    }
}

fn win(
    course: &Course,
    state: &mut State,
    trip: &mut Trip,
    events: &mut Vec<Event>,
    dice: &mut Dice,
) {
    events.push(Event::FightWon { tick: TICKS - 1, fight: trip.fight });
    count_vehicles_beaten(state, trip);
    (state.hazards, state.rockets, state.last_stir) = (Vec::new(), Vec::new(), state.turns_played);
    for (car, tally) in state.cars.iter_mut().zip(&mut trip.tallies) {
        match car.status {
            VehicleStatus::Wrecked => tally.is_recovered = true,
            VehicleStatus::Driving | VehicleStatus::Surrendered | VehicleStatus::Crewless => {
                (car.status, car.beaten_at, car.burning) = (VehicleStatus::Driving, None, 0);
                car.rig.engine = car.rig.engine.max(PATCHED_ENGINE);
                car.crew.iter_mut().for_each(|rider| rider.stress /= 2);
            }
            _ => {}
        }
    }
    salvage::share(course, state, trip, dice);
    let is_last = trip.fight == trip.fights_max() || must_end(state, trip);
    // A car with nobody left to drive it is towed home.
    take_out_all(
        state,
        |car| is_last || car.is_fleeing || car.driver().is_none(),
        VehicleStatus::Home,
        events,
    );
    trip.phase = if state.cars.iter().any(Car::is_driving) { Phase::Choosing } else { Phase::Over };
}

/// Each player chooses for themselves. Bots in seats go on if any player does.
fn choose(
    course: &Course,
    state: &mut State,
    trip: &mut Trip,
    moves: &[Move<Orders>],
    dice: &mut Dice,
) -> PlayedTurn {
    state.turns_played += 1;
    let has_chosen = |car: &Car| {
        car.is_driving() && orders_of(moves, car.seat).is_some_and(|orders| orders.push_on)
    };
    let goes_on = state.cars.iter().any(has_chosen) && !must_end(state, trip);
    let stays = |car: &Car| {
        goes_on
            && (has_chosen(car)
                || trip.participants.get(car.seat.index()).is_some_and(|it| it.is_bot))
    };
    let mut events = Vec::new();
    take_out_all(state, |car| !stays(car), VehicleStatus::Home, &mut events);
    if goes_on {
        begin_fight(course, state, trip, dice);
        events.push(Event::PushedOn { tick: TICKS - 1, fight: trip.fight });
    } else {
        trip.phase = Phase::Over;
    }
    let standing_still = |(id, car): (VehicleId, &Car)| {
        let mut path = VehiclePath::new(id);
        (0..TICKS).for_each(|_| turn::add_frame(course, &mut path, &car.motion, &car.stance));
        path
    };
    let vehicles = state.cars().map(standing_still).collect();
    PlayedTurn {
        frames: Frames { vehicles, ticks: TICKS, props: Vec::new(), rockets: Vec::new() },
        events,
    }
}

/// The chief leads the first fight of a hunt, and otherwise the last.
pub(super) fn begin_fight(course: &Course, state: &mut State, trip: &mut Trip, dice: &mut Dice) {
    let band = &town(course).band;
    (trip.phase, trip.fight, state.last_stir) =
        (Phase::Fighting, trip.fight + 1, state.turns_played);
    trip.has_chief = trip.fight == if trip.briefing.hunts { 1 } else { FIGHTS_MAX };
    trip.report.clear();
    state.cars.truncate(trip.tallies.len());
    for car in &mut state.cars {
        car.last_hurt_by = None;
        car.triggers
            .iter_mut()
            .for_each(|trigger| (trigger.target, trigger.reload, trigger.sustained) = (None, 0, 0));
    }
    for (seat, participant) in (0..).map(Seat).zip(&mut trip.participants) {
        participant.points_before =
            state.cars.iter().filter(|car| car.seat == seat).map(|car| car.points).sum();
    }
    let wanted = pirates::wanted_rating(band, state, trip);
    let driving = state.cars.iter().zip(&trip.tallies).filter(|(car, _)| car.is_driving());
    let pirates =
        pirates::generate(band, wanted, trip.has_chief.then_some(&trip.briefing.chief), dice);
    trip.squad_rating = driving.map(|(_, tally)| tally.rating).sum();
    trip.pirate_rating = pirates.iter().map(Car::rating).sum();
    state.cars.extend(pirates);
    field::place(course, &mut state.cars, trip.briefing.is_ambush || trip.fight > 1, dice);
}
