//! Builds the course and the starting state from a match's options and entrants.

use turnpike_engine::{By, Dice, Entrant, Game, Refusal, within};
use turnpike_road_types::{Entered, Mode, Options, Party, Rig, Scene, TrackChoice};

use crate::{
    Road, build,
    catalogue::{Chassis, Class, DEFAULT_CHASSIS},
    course::Course,
    people, scout, start,
    state::{Car, State},
    teams,
    track::{self, Layout},
};

pub(crate) const LAPS_MAX: u32 = 100;
const TURNS_DEFAULT: u32 = 300;
/// Generous enough that the default turn limit never cuts a long race short.
const TURNS_FOR_A_LAP: u32 = 100;
const TURNS_FOR_A_SCOUT: u32 = 900;
const TURNS_MAX: u32 = 10_000;
const VEHICLES_FOR_A_SEAT_MAX: u32 = 4;
/// On the grid, the front row would be a sitting target.
const DEATHRACE_GUNS_FROM_TURN: u32 = 5;

pub(crate) fn setup(
    options: &Options,
    entrants: &[Entrant],
    dice: &mut Dice,
) -> Result<(Course, State), Refusal> {
    scout::check_options(options, entrants.len())?;
    let mut layout =
        if options.is_a_scout() { scout::ground(options, dice)? } else { track::layout(options)? };
    let props = std::mem::take(&mut layout.props);
    let mut course = Course::new(scene(options, layout)?);
    if course.is_circuit() {
        course.scene.arrows = course.racing_line.arrows(&course.line);
    }
    let (name, mode) = (&course.scene.track, course.scene.mode);
    if mode.is_a_race() && !course.is_circuit() {
        let why = "has no circuit, so it is for arena or practice";
        return Err(Refusal::new(format!("track: {name} {why}")));
    }
    if mode == Mode::Arena && course.is_circuit() {
        let why = "is a circuit, and an arena needs a field, such as yard or quarry";
        return Err(Refusal::new(format!("track: {name} {why}")));
    }

    let each =
        within("vehicles", options.vehicles.unwrap_or(1), 1..=VEHICLES_FOR_A_SEAT_MAX)? as usize;
    let teams = teams::of_seats(options, entrants.len())?;
    let car_teams: Vec<_> = teams.iter().flat_map(|&team| [team].repeat(each)).collect();
    let mut starts = start::places(&course, &car_teams, dice)?.into_iter();
    let mut cars = Vec::new();
    let mut stock = stock_cars(options, entrants, each)?;
    for (entrant, team) in entrants.iter().zip(teams) {
        let vehicles = vehicles(options, entrant, each, &mut stock, dice)?;
        let car = |(entered, motion)| Car {
            stance: course.stance_of(&motion),
            ..Car::new(entrant.seat, team, entered, motion)
        };
        cars.extend(vehicles.into_iter().zip(&mut starts).map(car));
    }
    let mut state = State {
        turns_played: 0,
        last_turn: course.scene.max_turns,
        last_stir: 0,
        cars,
        props,
        hazards: Vec::new(),
        rockets: Vec::new(),
        ordnance_made: 0,
        began_under: Road::RULES_VERSION,
        trip: None,
    };
    if options.is_a_scout() {
        scout::set_out(&course, &mut state, options, entrants, dice)?;
    }
    Ok((course, state))
}

/// Whether results affect the gang. A player's own track could be a trap, or rigged to pay.
pub(crate) fn is_for_keeps(options: &Options) -> bool {
    let is_a_players =
        matches!(&options.track, Some(TrackChoice::Own(own)) if own.hosted.is_none());
    options.mode != Some(Mode::Practice) && !is_a_players
}

fn scene(options: &Options, layout: Layout) -> Result<Scene, Refusal> {
    let laps = within("laps", options.laps.unwrap_or(layout.laps), 1..=LAPS_MAX)?;
    let needed = TURNS_DEFAULT.max(laps * TURNS_FOR_A_LAP).max(layout.lap_turns * laps);
    let max_turns = options.max_turns.unwrap_or(if options.is_a_scout() {
        TURNS_FOR_A_SCOUT
    } else {
        needed.min(TURNS_MAX)
    });
    let mode = options.mode.unwrap_or_default();
    let hosted = options.track.as_ref().and_then(TrackChoice::hosted);
    Ok(Scene {
        board: hosted.filter(|_| options.surface.is_none()).map(|hosted| hosted.board()),
        // Repaved, it has no board, and the `name` in its file could be a shipped track's.
        track: match hosted.filter(|_| options.surface.is_some()) {
            Some(hosted) => hosted.name.clone(),
            None => options.track_name().to_owned(),
        },
        mode,
        laps,
        max_turns: within("max_turns", max_turns, 1..=TURNS_MAX)?,
        bot_level: options.bot_level.unwrap_or_default(),
        line: layout.line,
        width: layout.width,
        widths: layout.widths,
        walls: layout.walls,
        low_walls: layout.low_walls,
        terrain: layout.terrain,
        surface: options.surface.unwrap_or(layout.surface),
        stretches: if options.surface.is_some() { Vec::new() } else { layout.stretches },
        checkpoints: layout.checkpoints,
        guns_from_turn: if mode == Mode::Deathrace { DEATHRACE_GUNS_FROM_TURN } else { 1 },
        for_keeps: is_for_keeps(options),
        arrows: Vec::new(),
        exit_radius: options.is_a_scout().then_some(scout::EXIT_RADIUS_MM),
    })
}

fn brought(entrant: &Entrant) -> Result<Vec<Entered>, Refusal> {
    let Some(party) = &entrant.party else { return Ok(Vec::new()) };
    Ok(party.read::<Party>()?.vehicles)
}

/// Chooses each vehicle that nobody brought. In a race, bots copy the players' cars in turn, or whoever
/// had the buggy or the best engine would win. In a fight, bots get a random chassis.
fn stock_cars(
    options: &Options,
    entrants: &[Entrant],
    each: usize,
) -> Result<impl FnMut(By, &mut Dice) -> Rig, Refusal> {
    let usual = Chassis::find("chassis", options.chassis.as_deref().unwrap_or(DEFAULT_CHASSIS))?;
    if usual.class == Class::Special && options.mode != Some(Mode::Practice) {
        return Err(Refusal::at(
            "chassis",
            format!("the {} is lent only for practice", usual.name),
        ));
    }
    let mut players = Vec::new();
    for entrant in entrants {
        players.extend(brought(entrant)?.iter().take(each).map(|it| build::repaired(&it.rig)));
    }
    let (mut players, mode) = (players.into_iter().cycle(), options.mode.unwrap_or_default());
    let is_chosen = options.chassis.is_some();
    Ok(move |by, dice: &mut Dice| match mode {
        _ if is_chosen || by != By::Bot => usual.stock(),
        Mode::Race => players.next().unwrap_or_else(|| usual.stock()),
        Mode::Deathrace | Mode::Arena | Mode::Scout => {
            dice.pick(&Chassis::of_bots()).unwrap_or(&usual).stock()
        }
        Mode::Practice => usual.stock(),
    })
}

/// What a seat brought, or else stock cars. Hired hands take the seats that are empty.
fn vehicles(
    options: &Options,
    entrant: &Entrant,
    count: usize,
    stock: &mut impl FnMut(By, &mut Dice) -> Rig,
    dice: &mut Dice,
) -> Result<Vec<Entered>, Refusal> {
    let mode = options.mode.unwrap_or_default();
    let mut brought = brought(entrant)?.into_iter();
    // A squad's players need not have the same number of cars.
    let count =
        if options.is_a_scout() && brought.len() > 0 { count.min(brought.len()) } else { count };
    let vehicle = |_| {
        let mut entered = brought.next().unwrap_or_else(|| Entered {
            rig: stock(entrant.by, dice),
            crew: Vec::new(),
            car: None,
            gunners: Vec::new(),
        });
        entered.rig.tuning = build::tuning(&entered.rig).filter(|_| options.allows_builds());
        if !mode.is_armed() {
            entered.rig.guns.clear();
        }
        let seats = crew_size(mode, Chassis::named(&entered.rig.chassis));
        people::fill_with_hands(&mut entered.crew, seats, dice);
        entered
    };
    Ok((0..count).map(vehicle).collect())
}

/// A race has no use for gunners.
pub(crate) fn crew_size(mode: Mode, chassis: &Chassis) -> usize {
    if mode.is_armed() { chassis.seats.into() } else { 1 }
}
