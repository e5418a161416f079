//! Plays duels between bots for the tables of `docs/contributors/balance.md`. It fails if a target is missed.

use std::{process::ExitCode, thread};

use serde_json::json;
use turnpike_engine::{
    Action, Bot, By, Dice, Entrant, Game, Home, Json, Move, Seat, Status, Viewer, Visit,
};
use turnpike_road::Road;
use turnpike_road_types::{ChassisOffer, Entered, Fitting, Gang, Party, Rig};

const DUELS: usize = 200;
const DUELS_FOR_A_PAIR: usize = 100;
const TRACKS: [&str; 2] = ["yard", "quarry"];

#[derive(Clone)]
struct Side {
    level: &'static str,
    /// Drawn by the seed, unless given.
    rig: Option<Rig>,
}

struct Duel {
    /// An index into the two sides.
    winner: Option<usize>,
    turns: usize,
    reason: String,
}

fn duel(sides: [&Side; 2], track: &str, seed: &str) -> Duel {
    let entrants = [0, 1].map(|seat| {
        let entered = sides[seat].rig.clone().map(|rig| Entered {
            rig,
            crew: Vec::new(),
            car: None,
            gunners: Vec::new(),
        });
        let party = entered.map(|entered| {
            Json::of(&Party { vehicles: vec![entered], briefing: None, is_local: false })
        });
        Entrant::builder().seat(Seat(seat as u16)).by(By::Bot).name("").maybe_party(party).build()
    });
    // The two differ only in the strength of bot that the scene names.
    let [(course, mut state), (other_course, _)] = sides.map(|side| {
        let options = Json::of(&json!({"mode": "arena", "track": track, "bot_level": side.level}));
        Road::setup(&options.read().unwrap(), &entrants, &mut Dice::new(seed, 0, "setup")).unwrap()
    });
    for turns in 0.. {
        if let Status::Over(outcome) = Road::status(&course, &state) {
            let winner =
                outcome.standings.iter().find(|each| each.won).map(|each| each.seat.index());
            return Duel { winner, turns, reason: outcome.reason };
        }
        let mut bot = Bot::new(Seat(0), Dice::new(seed, turns as u32 + 1, ""));
        let moves = [(Seat(0), &course), (Seat(1), &other_course)].map(|(seat, course)| {
            let view = Road::view(course, &state, Viewer::Seat(seat));
            bot.seat = seat;
            Move::new(seat, Action::Orders(Road::bot(course, &view, &mut bot).unwrap()))
        });
        Road::resolve(&course, &mut state, &moves, &mut bot.dice);
    }
    unreachable!()
}

/// Plays `count` duels, half in each arena.
fn series(sides: [&Side; 2], count: usize, name: &str) -> Vec<Duel> {
    thread::scope(|scope| {
        let halves = TRACKS.map(|track| {
            scope.spawn(move || {
                (0..count / 2)
                    .map(|nth| duel(sides, track, &format!("{name} {track} {nth}")))
                    .collect::<Vec<_>>()
            })
        });
        halves.into_iter().flat_map(|half| half.join().unwrap()).collect()
    })
}

fn percent(duels: &[Duel], counts: impl Fn(&Duel) -> bool) -> f64 {
    100.0 * duels.iter().filter(|duel| counts(duel)).count() as f64 / duels.len() as f64
}

fn levels(missed: &mut Vec<String>) {
    println!(
        "| Seat 0 | Seat 1 | Seat 0 wins | Seat 1 wins | Median turns | In 20 to 60 turns | Fought to a finish |"
    );
    println!("|---|---|---|---|---|---|---|");
    let pairs = [
        ["easy"; 2],
        ["medium"; 2],
        ["hard"; 2],
        ["medium", "easy"],
        ["hard", "medium"],
        ["hard", "easy"],
    ];
    for [one, other] in pairs {
        let [first, second] = [one, other].map(|level| Side { level, rig: None });
        let mut duels = series([&first, &second], DUELS, &format!("{one} {other}"));
        duels.sort_by_key(|duel| duel.turns);
        let wins = [0, 1].map(|side| percent(&duels, |duel| duel.winner == Some(side)));
        let usual = percent(&duels, |duel| (20..=60).contains(&duel.turns));
        let finished = percent(&duels, |duel| duel.reason == "last_standing");
        let median = duels[DUELS / 2].turns;
        println!(
            "| {one} | {other} | {}% | {}% | {median} | {usual}% | {finished}% |",
            wins[0], wins[1]
        );
        let is_missed = usual <= 50.0
            || one == other && wins[0].max(wins[1]) > 60.0
            || [one, other] == ["hard", "easy"] && wins[0] < 80.0;
        missed.extend(is_missed.then(|| format!("{one} against {other}")));
    }
}

/// Every entry against every other, with hard bots. One dominates if it wins over 60% against the
/// others among the first `rivals`.
fn round_robin(entries: &[(&str, Rig)], rivals: usize, missed: &mut Vec<String>) {
    let sides: Vec<_> =
        entries.iter().map(|(_, rig)| Side { level: "hard", rig: Some(rig.clone()) }).collect();
    let mut wins = vec![vec![0.0; sides.len()]; sides.len()];
    for (one, other) in (0..sides.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let name = format!("{} {}", entries[one].0, entries[other].0);
        let duels = series([&sides[one], &sides[other]], DUELS_FOR_A_PAIR, &name);
        wins[one][other] = percent(&duels, |duel| duel.winner == Some(0));
        wins[other][one] = percent(&duels, |duel| duel.winner == Some(1));
    }
    let names: Vec<_> = entries.iter().map(|(name, _)| *name).collect();
    println!(
        "\n| Wins against | {} | Mean |\n|{}",
        names.join(" | "),
        "---|".repeat(names.len() + 2)
    );
    for (index, (name, row)) in names.iter().zip(wins).enumerate() {
        let overall =
            row[..rivals].iter().sum::<f64>() / (rivals - usize::from(index < rivals)) as f64;
        let cell = |(other, wins): (usize, &f64)| {
            if other == index { String::new() } else { format!("{wins}%") }
        };
        let cells: Vec<_> = row.iter().enumerate().map(cell).collect();
        println!("| {name} | {} | {overall:.0}% |", cells.join(" | "));
        missed.extend((overall > 60.0).then(|| format!("{name} dominates")));
    }
}

fn rig(chassis: &ChassisOffer, weapons: &[Option<&str>]) -> Rig {
    let fitted = chassis
        .mounts
        .iter()
        .zip(weapons)
        .filter_map(|(mount, weapon)| Some(Fitting::new(mount.id, (*weapon)?)));
    Rig {
        chassis: chassis.name.clone(),
        armour: chassis.armour,
        hull: chassis.hull,
        build: Default::default(),
        cargo: Default::default(),
        tuning: None,
        engine: 100,
        guns: fitted.collect(),
        flats: Vec::new(),
    }
}

fn main() -> ExitCode {
    let mut visit = Visit::new(0, Vec::new(), Dice::new("", 0, ""));
    let Gang { chassis, weapons, .. } = Road::look(&Road::found(&mut visit), &visit);
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |table: &str| chosen.is_empty() || chosen.iter().any(|word| word == table);
    let mut missed = Vec::new();
    if wants("levels") {
        levels(&mut missed);
    }
    if wants("chassis") {
        let stock = |each: &ChassisOffer| {
            rig(each, &each.mounts.iter().map(|mount| mount.weapon.as_deref()).collect::<Vec<_>>())
        };
        round_robin(
            &chassis.iter().map(|each| (each.name.as_str(), stock(each))).collect::<Vec<_>>(),
            chassis.len(),
            &mut missed,
        );
    }
    if wants("weapons") {
        // A sedan with a machine gun on the roof, and the weapon on the bonnet or else in the boot.
        // Droppers are no match for a second gun, so the mean leaves them out as rivals.
        let sedan = &chassis[0];
        let with = |weapon: &str| match sedan.mounts[0].takes.iter().any(|taken| taken == weapon) {
            true => rig(sedan, &[Some(weapon), Some("machine_gun")]),
            false => rig(sedan, &[None, Some("machine_gun"), Some(weapon)]),
        };
        let aimed = &sedan.mounts[0].takes;
        let mut rigs = Vec::from_iter(weapons.iter().map(|each| (&*each.name, with(&each.name))));
        rigs.sort_by_key(|(name, _)| !aimed.iter().any(|each| each == name));
        round_robin(&rigs, aimed.len(), &mut missed);
    }
    missed.iter().for_each(|target| eprintln!("missed: {target}"));
    if missed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
