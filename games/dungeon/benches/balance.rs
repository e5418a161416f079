//! Plays whole campaigns under each initiative system, and prints the table in `docs/contributors/balance.md`.
//! It fails if a target is missed. An argument sets the number of campaigns.

#[path = "../src/tests/steward.rs"]
mod steward;

use std::process::ExitCode;

use steward::Campaign;
use turnpike_dungeon::Dungeon;
use turnpike_engine::{Json, host::Rules};

const CAMPAIGNS: usize = 100;
const TRIPS_MAX: u32 = 60;
const SYSTEMS: [(&str, &str); 5] = [
    ("`meter`", r#"{"initiative": "meter"}"#),
    ("`turnpoints`", r#"{"initiative": "turnpoints"}"#),
    ("`atb`", r#"{"initiative": "atb"}"#),
    ("`atb`, active", r#"{"initiative": "atb", "clock": "active"}"#),
    ("`atb`, no pause", r#"{"initiative": "atb", "pause_meters": false}"#),
];

fn mean(values: impl Iterator<Item = u32>) -> f64 {
    let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + value, count + 1));
    f64::from(sum) / f64::from(count)
}

fn main() -> ExitCode {
    let count = std::env::args().find_map(|each| each.parse().ok()).unwrap_or(CAMPAIGNS);
    println!(
        "| Initiative | Cave alone, first trip | Campaign won | Trips for each dungeon | Wipes | Last level \
         | Turns | Miser clears Warren | Miser clears Crypt |\n|---|---|---|---|---|---|---|---|---|"
    );
    let mut all_met = true;
    for (name, options) in SYSTEMS {
        let options = Json::parse(options).unwrap();
        let run = |is_a_miser| -> Vec<Campaign> {
            let rules = Rules::of::<Dungeon>();
            let one =
                |seed| steward::play(rules, &options, &format!("{seed}"), is_a_miser, TRIPS_MAX);
            (0..count).map(one).collect()
        };
        let (spenders, misers) = std::thread::scope(|scope| {
            let misers = scope.spawn(|| run(true));
            (run(false), misers.join().unwrap())
        });
        let clear = |all: &[Campaign], dungeon| {
            all.iter().filter(|each| each.trips.len() > dungeon).count()
        };
        let cave = misers.iter().filter(|each| each.trips.first() == Some(&1)).count();
        let (won, warren, crypt) = (clear(&spenders, 4), clear(&misers, 1), clear(&misers, 2));
        let trips = [0, 1, 2, 3, 4].map(|dungeon| {
            format!(
                "{:.1}",
                mean(spenders.iter().filter_map(|each| each.trips.get(dungeon).copied()))
            )
        });
        println!(
            "| {name} | {cave} | {won} | {} | {:.1} | {:.1} | {:.0} | {warren} | {crypt} |",
            trips.join(", "),
            mean(spenders.iter().map(|each| each.wipes)),
            mean(spenders.iter().map(|each| each.level)),
            mean(spenders.iter().map(|each| each.turns)),
        );
        all_met &= cave == count && won == count && crypt == 0;
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
