//! Measures the CPU time of road's rules, on positions taken from bots' matches.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};
use turnpike_engine::{
    Action, Bot, By, Dice, Entrant, Game, Json, Move, Seat, Viewer,
    host::{Position, Rules},
};
use turnpike_protocol::replay::Submission;
use turnpike_road::Road;
use turnpike_road_types::Orders;

type Course = <Road as Game>::Scene;
type State = <Road as Game>::State;

/// The first turns are skipped, as no cars have collided yet.
const TURNS: std::ops::Range<usize> = 5..35;

/// One turn of a match, ready to be played again.
struct Sample {
    state: State,
    moves: Vec<Move<Orders>>,
    position: Position,
    submissions: Vec<Submission>,
}

fn samples(cars: u16, options: &Value) -> (Course, Vec<Sample>) {
    let entrant = |seat| Entrant::builder().seat(Seat(seat)).by(By::Bot).name("").build();
    let (options, entrants) = (Json::of(options), (0..cars).map(entrant).collect::<Vec<_>>());
    let mut dice = Dice::new("bench", 0, "setup");
    let (course, mut state) = Road::setup(&options.read().unwrap(), &entrants, &mut dice).unwrap();
    let mut position = Rules::of::<Road>().start(&options, entrants, "bench").unwrap().position;
    let mut samples = Vec::new();
    for _ in 0..TURNS.end {
        let step = position.play(Vec::new()).unwrap();
        let submissions = step.record.revealed_line().orders.unwrap();
        let as_move = |each: &Submission| {
            Move::new(each.seat, Action::Orders(each.orders.as_ref().unwrap().read().unwrap()))
        };
        let (moves, before): (Vec<_>, _) =
            (submissions.iter().map(as_move).collect(), state.clone());
        Road::resolve(&course, &mut state, &moves, &mut dice);
        samples.push(Sample { state: before, moves, position, submissions });
        position = step.position;
    }
    (course, samples.split_off(TURNS.start))
}

fn turns(criterion: &mut Criterion) {
    let (race, practice) = (json!({}), json!({"mode": "practice"}));
    let circuit = [4, 8, 40].map(|cars| ("oval", cars, &race));
    let (deathrace, arena) = (json!({"mode": "deathrace"}), json!({"mode": "arena"}));
    let armed = [("deathrace", 8, &deathrace), ("arena", 8, &arena)];
    let (dirt, ice) = (json!({"track": "dirt"}), json!({"track": "ice"}));
    let loose = [("dirt", 8, &dirt), ("ice", 8, &ice)];
    let (ridge, speedway) = (json!({"track": "ridge"}), json!({"track": "speedway"}));
    let (quarry, dunes) =
        ["quarry", "dunes"].map(|track| json!({"mode": "arena", "track": track})).into();
    let hills = [
        ("ridge", 8, &ridge),
        ("speedway", 8, &speedway),
        ("quarry", 8, &quarry),
        ("dunes", 8, &dunes),
    ];
    let field = [8, 25, 80, 256].map(|cars| ("flats", cars, &practice));
    let mut dice = Dice::new("bench", 0, "");
    for (track, cars, options) in
        circuit.into_iter().chain(loose).chain(armed).chain(hills).chain(field)
    {
        let (course, samples) = samples(cars, options);
        let mut time = |what: &str, work: &mut dyn FnMut(&Sample)| {
            let mut samples = samples.iter().cycle();
            let id = BenchmarkId::new(track, cars);
            criterion
                .benchmark_group(what)
                .bench_function(id, |bencher| bencher.iter(|| work(samples.next().unwrap())));
        };
        time("resolve", &mut |sample| {
            black_box(Road::resolve(&course, &mut sample.state.clone(), &sample.moves, &mut dice));
        });
        time("hosted", &mut |sample| {
            drop(black_box(sample.position.resolve(sample.submissions.clone())))
        });
        if cars != 8 || track == "flats" {
            continue;
        }
        for (what, with_grid) in [("ghost", false), ("grid", true)] {
            time(what, &mut |sample| {
                let Submission { seat, orders, .. } = &sample.submissions[0];
                let orders = orders.as_ref().unwrap();
                black_box(sample.position.preview(*seat, orders, &[], with_grid).unwrap());
            });
        }
        let mut bot = Bot::new(Seat(0), Dice::new("bench", 0, "bot"));
        for (what, level) in [("bot", "medium"), ("hard bot", "hard")] {
            let mut scene: Value = Json::of(&course).read().unwrap();
            scene["bot_level"] = json!(level);
            let course: Course = Json::of(&scene).read().unwrap();
            time(what, &mut |sample| {
                let view = Road::view(&course, &sample.state, Viewer::Seat(Seat(0)));
                black_box(Road::bot(&course, &view, &mut bot));
            });
        }
    }
}

criterion_group!(benches, turns);
criterion_main!(benches);
