//! A search for cheap wins: it tunes each thoughtless tactic for a track, and then plays it against bots
//! on fresh seeds. `scripts/road-search` runs it at full size, for the table in `docs/contributors/balance.md`.

mod tactics;

use turnpike_road_types::{Mode, VehicleStatus};

use self::tactics::{PlayerView, TACTICS, Tactic};
use super::*;
use crate::catalogue::Chassis;

/// A tactic that has not won by now is taken to have lost a race.
const RACE_TURNS_MAX: u32 = 90;

#[derive(Clone, Copy)]
struct Contest {
    mode: Mode,
    track: &'static str,
    bots: u16,
}

/// A tactic's parameters, and the chassis that everyone drives.
#[derive(Clone)]
struct Setting {
    numbers: Vec<f32>,
    chassis: &'static str,
}

struct Attempt {
    won: bool,
    /// Higher is nearer to a win.
    merit: f32,
}

fn play(
    tactic: &Tactic,
    setting: &Setting,
    contest: Contest,
    level: BotLevel,
    seed: &str,
) -> Attempt {
    let options = json!({"mode": contest.mode, "track": contest.track, "chassis": setting.chassis, "bot_level": level});
    let mut trial = Trial::seeded(usize::from(contest.bots) + 1, &options, seed);
    let outcome = loop {
        let outcome = standings::outcome(&trial.course, &trial.state);
        let is_lost = contest.mode == Mode::Race && trial.state.turns_played == RACE_TURNS_MAX
            || trial.state.cars[1..].iter().any(|car| car.status == VehicleStatus::Finished);
        if outcome.is_some() || is_lost || !trial.state.cars[0].is_driving() {
            break outcome;
        }
        let view = PlayerView(&trial);
        let target = view.nearest_rival().map(|(id, _)| id);
        let guns = trial.state.cars[0].rig.guns.iter().map(|gun| (gun.id, target));
        let order = VehicleOrders::new(VehicleId(0), (tactic.drive)(&view, &setting.numbers));
        trial.play_against_bots(order.with_guns(guns));
    };
    let own = &trial.state.cars[0];
    // The merit is the share of the points in an arena. In a race it is the mean speed.
    let standings = outcome
        .map_or_else(|| standings::of_seats(&trial.course, &trial.state, false), |it| it.standings);
    let won = standings.iter().any(|each| each.seat == Seat(0) && each.won);
    let merit = match contest.mode {
        Mode::Arena => {
            let theirs = trial.state.cars[1..].iter().map(|car| car.points).max().unwrap_or(0);
            own.points as f32 / (own.points + theirs + 1) as f32
        }
        _ => match trial.view(Viewer::Spectator).vehicles[0].finish_ms {
            Some(ms) => {
                trial.course.line.length() * trial.course.scene.laps as f32 / ms as f32 * 40.0
            }
            None => trial.distance(0) / trial.state.turns_played.max(30) as f32 / 25.0,
        },
    };
    Attempt { won, merit: merit + if won && contest.bots > 0 { 0.5 } else { 0.0 } }
}

/// Random settings for the first half of its `tries`, and then smaller and smaller changes to the best.
fn tune(tactic: &Tactic, contest: Contest, chassis: &'static str, tries: u32) -> Setting {
    let is_alone = tactic.is_solitary && contest.mode != Mode::Arena;
    let (contest, seeds, tries) = match is_alone {
        true => (Contest { mode: Mode::Race, bots: 0, ..contest }, 1, 8 * tries),
        false => (contest, sized(1, 2), tries),
    };
    let tries = if tactic.numbers.is_empty() { 0 } else { tries };
    let mut dice = Dice::new(tactic.name, 0, contest.track);
    let mut best = (f32::MIN, Setting { numbers: vec![0.0; tactic.numbers.len()], chassis });
    for nth in 0..tries {
        let draw = |(range, known): (&std::ops::RangeInclusive<f32>, &f32)| {
            let (low, high) = (*range.start(), *range.end());
            let reach = (high - low) * 0.4 * (1.0 - nth as f32 / tries as f32);
            match 2 * nth < tries {
                true => dice.between(low, high),
                false => (known + dice.between(-reach, reach)).clamp(low, high),
            }
        };
        let setting = Setting {
            numbers: tactic.numbers.iter().zip(&best.1.numbers).map(draw).collect(),
            chassis,
        };
        let merit =
            |seed| play(tactic, &setting, contest, BotLevel::Medium, &format!("tune {seed}")).merit;
        let merit: f32 = (0..seeds).map(merit).sum();
        if merit > best.0 {
            best = (merit, setting);
        }
    }
    best.1
}

/// Its wins against medium bots and against hard ones, in each chassis.
fn wins(
    tactic: &Tactic,
    contest: Contest,
    chassis: &[&'static str],
    matches: usize,
) -> Vec<[usize; 2]> {
    let in_chassis = |&chassis| {
        let setting = tune(tactic, contest, chassis, sized(4, 10));
        [BotLevel::Medium, BotLevel::Hard].map(|level| {
            (0..matches)
                .filter(|seed| {
                    play(tactic, &setting, contest, level, &format!("{chassis} {seed}")).won
                })
                .count()
        })
    };
    chassis.iter().map(in_chassis).collect()
}

/// Prints a table, and gives the tactics that win too often.
fn search(tactics: &[Tactic], mode: Mode, tracks: &[&'static str], bots: u16) -> Vec<&'static str> {
    let all: Vec<_> = Chassis::of_bots().into_iter().map(|chassis| chassis.name.as_str()).collect();
    // Two lucky wins of a brawl in four are too likely.
    let matches = sized(if mode == Mode::Arena && bots > 1 { 3 } else { 2 }, 6);
    let tracks = chosen(tracks);
    let tactics: Vec<_> = tactics.iter().filter(|tactic| tactic.modes.contains(&mode)).collect();
    let rows = in_parallel(&tactics, |nth, tactic| {
        let on_track = |(index, &track)| {
            // The quick search gives each track another chassis.
            let chassis = sized(&all[(nth + index) % all.len()..][..1], &all[..]);
            wins(tactic, Contest { mode, track, bots }, chassis, matches)
        };
        tracks.iter().enumerate().map(on_track).collect::<Vec<_>>()
    });
    // Against medium bots, against hard ones, and against both in the chassis that suits it best.
    let percents = |wins: &Vec<[usize; 2]>| {
        let against = |level: usize| {
            100 * wins.iter().map(|it| it[level]).sum::<usize>() / (wins.len() * matches)
        };
        let best = wins.iter().map(|[medium, hard]| 50 * (medium + hard) / matches).max();
        [against(0), against(1), best.unwrap_or(0)]
    };
    println!(
        "\n| {mode:?} against {bots} | {} |\n|{}",
        tracks.join(" | "),
        "---|".repeat(tracks.len() + 1)
    );
    let (fair, mut too_good) = (100 / (usize::from(bots) + 1), Vec::new());
    for (tactic, row) in tactics.iter().zip(&rows) {
        let cells: Vec<_> = row.iter().map(percents).collect();
        let written: Vec<_> =
            cells.iter().map(|[medium, hard, best]| format!("{medium}, {hard} ({best})")).collect();
        println!("| {} | {} |", tactic.name, written.join(" | "));
        // A bot in its place would win its fair share. One chassis has few matches, so luck is allowed for.
        let is_too_good = |&[medium, hard, best]: &[usize; 3]| {
            best >= fair + 25 || sized(false, medium.max(hard) >= fair)
        };
        too_good.extend(cells.iter().any(is_too_good).then_some(tactic.name));
    }
    too_good
}

const NONE: [&str; 0] = [];

#[test]
fn no_cheap_win_in_a_race() {
    assert_eq!(search(&TACTICS, Mode::Race, &CIRCUITS, 3), NONE);
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn no_cheap_win_in_a_deathrace() {
    assert_eq!(search(&TACTICS, Mode::Deathrace, &CIRCUITS, 3), NONE);
}

#[test]
fn no_cheap_win_in_a_duel() {
    assert_eq!(search(&TACTICS, Mode::Arena, &["yard", "quarry", "dunes", "flats"], 1), NONE);
}

#[test]
fn no_cheap_win_in_a_brawl() {
    assert_eq!(search(&TACTICS, Mode::Arena, &ARENAS, 3), NONE);
}

#[test]
fn the_search_finds_a_planted_winner() {
    let planted = Tactic {
        name: "Asks a hard bot",
        modes: &[Mode::Race],
        is_solitary: true,
        numbers: &[],
        drive: |view, _| {
            view.0.bots_move(Seat(0), BotLevel::Hard).orders().unwrap().vehicles[0].controls()
        },
    };
    assert_eq!(search(&[planted], Mode::Race, &CIRCUITS, 3), ["Asks a hard bot"]);
}
