//! Measures the CPU time of road's rules, on positions taken from bots' matches.

use std::{hint::black_box, iter::successors};

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};
use turnpike_engine::{
    Action, Bot, By, Dice, Entrant, Game, Json, Move, Seat, Viewer,
    host::{Position, Rules},
};
use turnpike_protocol::replay::Submission;
use turnpike_road::Road;
use turnpike_road_types::{Orders, VehicleStatus, View};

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

/// Whole turns of four bots in built pickups against twelve pirates, while all sixteen are driving.
fn scout(criterion: &mut Criterion) {
    let armour = json!({"front": 60, "rear": 50, "left": 50, "right": 50, "top": 20, "bottom": 30});
    let guns = [0, 1, 2].map(|id| json!({"id": id, "weapon": "heavy_gun"}));
    let rig =
        json!({"chassis": "pickup", "armour": armour, "hull": 64, "engine": 100, "guns": guns});
    let briefing =
        json!({"piracy": 400, "chief": "", "is_ambush": false, "hunts": false, "escorts": false});
    let party =
        Json::of(&json!({"vehicles": [{"car": 1, "rig": rig, "crew": []}], "briefing": briefing}));
    let entrant = |seat| {
        Entrant::builder().seat(Seat(seat)).by(By::Bot).name("").party(party.clone()).build()
    };
    let options = Json::of(&json!({"mode": "scout", "town": "saltpan"}));
    let start =
        Rules::of::<Road>().start(&options, (0..4).map(entrant).collect(), "bench").unwrap();
    let all_drive = |position: &Position| {
        let view: View = position.view(Viewer::Spectator).unwrap().read().unwrap();
        view.vehicles.iter().filter(|car| car.status == VehicleStatus::Driving).count() == 16
    };
    let next = |position: &Position| Some(position.play(Vec::new()).unwrap().position);
    let positions = Vec::from_iter(successors(Some(start.position), next).take_while(all_drive));
    assert!(positions.len() >= 5, "only {} turns have sixteen cars", positions.len());
    let mut positions = positions.iter().cycle();
    criterion.bench_function("bots and turn/scout/16", |bencher| {
        bencher.iter(|| black_box(positions.next().unwrap().play(Vec::new())).is_ok())
    });
}

criterion_group!(benches, turns, scout);
criterion_main!(benches);
