//! How long the solver takes. It fails if a shipped level takes 5 s or more.

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use turnpike_engine::{By, Entrant, Json, Seat, host::Rules};
use turnpike_raid::{Raid, shipped_level, solve};

const LIMIT: Duration = Duration::from_secs(5);

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn first_hint(level: Value) -> Duration {
    let entrant = Entrant::builder().seat(Seat(0)).by(By::Player).name("").build();
    let step =
        Rules::of::<Raid>().start(&Json::of(&json!({"level": level})), vec![entrant], "").unwrap();
    timed(|| step.position.answer(Seat(0), &Json::of("hint")).unwrap()).1
}

/// The solver's worst case: the largest board, with the most attacks per round, all harmless.
fn costliest() -> Value {
    let classes = ["rogue", "paladin", "cleric", "mage"];
    let heroes = [0, 1, 2, 3].map(|index| json!({"class": classes[index], "at": [4 + index, 4]}));
    let fire = |index| json!({"round": index / 12 + 1, "name": "x", "kind": "share", "on": classes, "damage": 0});
    let boss = json!({"name": "x", "hp": 1000, "at": [6, 6]});
    json!({"name": "x", "width": 12, "height": 12, "rounds": 16, "boss": boss, "heroes": heroes, "attacks": (0..192).map(fire).collect::<Value>()})
}

fn main() -> ExitCode {
    println!(
        "| Level | Boss | Won in round | None before | `solve` | A hint |\n|---|---|---|---|---|---|"
    );
    let mut all_met = true;
    for name in turnpike_raid::shipped_levels() {
        let level = shipped_level(name).unwrap();
        let (solution, took) = timed(|| solve(&level).unwrap());
        let (rounds, fewest) = (solution.rounds.len(), solution.fewest_conceivable.unwrap_or(0));
        let (hp, hint_ms) = (level.boss.hp, first_hint(json!(name)).as_millis());
        println!(
            "| `{name}` | {hp} | {rounds} | {fewest} | {:.1} s | {hint_ms} ms |",
            took.as_secs_f32()
        );
        all_met &= solution.wins && took < LIMIT;
    }
    println!("\nA hint on the costliest level takes {} ms.", first_hint(costliest()).as_millis());
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
