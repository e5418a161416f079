//! A deep search for the fastest way round each circuit, which shows what the rules reward.
//! `scripts/road-search` runs it at full size, for the table in `docs/contributors/balance.md`.
//!
//! It is a beam search over real turns. Most of the beam tries orders near those that a bot's planner
//! suggests. That planner keeps off walls, so the rest of the beam tries orders at random, handbrake
//! and all, and keeps whatever has gone furthest and fastest, however it got there.

use std::collections::BTreeSet;

use turnpike_engine::TICKS;

use super::*;
use crate::{ghost::Ghost, handling::Handling, units::TICK_S};

/// How far each try may be from the planner's order.
const VARIATIONS: [f32; 4] = [0.0, 0.03, 0.1, 0.3];
const RANDOM_ORDERS: usize = 24;
/// The widest angle of a search that may not slide, in radians.
const GRIPPING: f32 = 0.17;

#[derive(Clone)]
struct Position {
    state: State,
    orders: Vec<Controls>,
    suggestion: Controls,
    /// How far into the race the planner expects to be in five seconds.
    outlook: f32,
}

/// How a race with no rivals went.
struct Run {
    finish_ms: u32,
    best_lap_ms: u32,
    wall_touches: usize,
    /// In percent of its turns, those that ended in a slide.
    sliding: u32,
}

impl Run {
    fn of(options: Value, mut play_a_turn: impl FnMut(&mut Trial)) -> Self {
        let (mut trial, mut slides) = (Trial::new(1, options), 0);
        while trial.state.cars[0].is_driving() {
            assert!(trial.state.turns_played < 150, "it does not finish");
            play_a_turn(&mut trial);
            slides += u32::from(trial.is_sliding(0));
        }
        let progress = &trial.state.cars[0].progress;
        Self {
            finish_ms: progress.lap_ended_ms,
            best_lap_ms: progress.best_lap_ms.unwrap(),
            wall_touches: trial.crashes().iter().filter(|into| **into == Obstacle::Wall).count(),
            sliding: 100 * slides / trial.state.turns_played,
        }
    }
}

/// Positions in one grid cell are nearly the same, so the beam keeps only one of them.
fn cell(car: &Motion, scale: f32) -> [i32; 5] {
    let (at, velocity) = (car.at / scale, car.velocity / scale);
    [at.x, at.y, velocity.x, velocity.y, 5.0 * car.slide() / scale].map(|it| it.floor() as i32)
}

struct Search {
    course: Course,
    may_slide: bool,
}

impl Search {
    fn after(&self, from: &Position, order: Controls) -> Position {
        let mut state = from.state.clone();
        turn::resolve(&self.course, &mut state, &moves(&[order]), &mut Dice::new("", 0, ""));
        let view = view::view(&self.course, &state, Viewer::Revealed);
        let (suggestion, gain) = bot::appraise(&self.course, &view, self.may_slide);
        let outlook = state.cars[0].progress.distance(&self.course, state.cars[0].motion.at) + gain;
        Position { state, orders: [&from.orders[..], &[order]].concat(), suggestion, outlook }
    }

    /// Random orders, each with where its ghost ends and how far that would get in another second.
    fn explore(&self, from: &Position, dice: &mut Dice) -> Vec<(Controls, Motion, f32)> {
        let car = &from.state.cars[0];
        let handling = Handling::of(&car.rig);
        let start = Ghost::new(&self.course, &[], &handling, (car.motion, car.stance));
        let behind = car.progress.distance(&self.course, car.motion.at);
        let random = |_| {
            let order = Controls::new(dice.between(-1.0, 1.0), dice.between(-1.0, 2.0).min(1.0));
            let (order, mut ghost) = (order.with_handbrake(dice.below(8) == 0), start);
            for _ in 0..TICKS {
                ghost.step(order, TICK_S);
            }
            let gain = self.course.line.gap(start.spot.along, ghost.spot.along);
            (order, ghost.motion, behind + gain + ghost.motion.velocity.dot(ghost.tangent()))
        };
        (0..RANDOM_ORDERS).map(random).collect()
    }

    /// `beam` is best first. Tries the first `width` suggestions, and twice as many random orders.
    fn next_turn(&self, beam: &[Position], width: usize) -> Vec<Position> {
        let dice =
            |nth: usize, purpose| Dice::new(&nth.to_string(), beam[0].state.turns_played, purpose);
        let mut tries = Vec::new();
        for (nth, from) in beam.iter().enumerate().take(width) {
            let mut dice = dice(nth, "vary");
            let mut vary = |value: f32, by: f32| (value + dice.between(-by, by)).clamp(-1.0, 1.0);
            let Controls { steer, throttle, .. } = from.suggestion;
            tries.extend(
                VARIATIONS
                    .map(|by| (from, Controls::new(vary(steer, by), vary(throttle, 2.0 * by)))),
            );
        }
        let randoms = in_parallel(beam, |nth, from| self.explore(from, &mut dice(nth, "gamble")));
        let mut randoms: Vec<_> = beam
            .iter()
            .zip(randoms)
            .flat_map(|(from, all)| all.into_iter().map(move |it| (from, it)))
            .collect();
        randoms.sort_by(|(_, a), (_, b)| b.2.total_cmp(&a.2));
        let mut cells = BTreeSet::new();
        randoms.retain(|(_, (_, end, _))| cells.insert(cell(end, 1.5)));
        tries.extend(randoms.into_iter().take(2 * width).map(|(from, (order, ..))| (from, order)));

        let mut next = in_parallel(&tries, |_, (from, order)| self.after(from, *order));
        next.retain(|position| {
            self.may_slide || position.state.cars[0].motion.slide().abs() < GRIPPING
        });
        next.sort_by(|a, b| b.outlook.total_cmp(&a.outlook));
        let mut cells = BTreeSet::new();
        next.retain(|it| {
            cells.insert(cell(&it.state.cars[0].motion, 0.3)) || !it.state.cars[0].is_driving()
        });
        next
    }
}

fn search(track: &str, width: usize, may_slide: bool) -> Run {
    let options = json!({"track": track});
    let Trial { course, state, .. } = Trial::new(1, options.clone());
    let search = Search { course, may_slide };
    let mut beam = vec![Position {
        state,
        orders: Vec::new(),
        suggestion: Controls::new(0.0, 1.0),
        outlook: 0.0,
    }];
    loop {
        beam = search.next_turn(&beam, width);
        assert!(beam[0].orders.len() < 150, "it does not finish");
        let finished = beam.iter().filter(|position| !position.state.cars[0].is_driving());
        if let Some(winner) = finished.min_by_key(|it| it.state.cars[0].progress.lap_ended_ms) {
            let mut orders = winner.orders.iter();
            return Run::of(options, |trial| drop(trial.drive(&[*orders.next().unwrap()])));
        }
    }
}

#[test]
fn the_fastest_lap_touches_no_wall_and_slides_on_loose_ground() {
    let width = sized(8, 200);
    let seconds = |ms: u32| format!("{:.2} s", ms as f32 / 1000.0);
    let percent_slower = |ms: u32, than: u32| 100.0 * (ms as f32 / than as f32 - 1.0);
    let mut missed = Vec::new();
    println!(
        "\n| Track | Race | Best lap | Wall touches | Turns in a slide | Gain from twice the width | With no slide | Hard bot's race | Its best lap |\n|{}",
        "---|".repeat(9)
    );
    for track in chosen(&CIRCUITS) {
        let bot = Run::of(json!({"track": track, "bot_level": "hard"}), |trial| {
            drop(trial.let_bots_drive(1))
        });
        let [half, best, gripping] = [(width / 2, true), (width, true), (width / 2, false)]
            .map(|(width, may_slide)| search(track, width, may_slide));
        let [gain, by_grip, by_bot] =
            [&half, &gripping, &bot].map(|run| percent_slower(run.finish_ms, best.finish_ms));
        let lap_by_bot = percent_slower(bot.best_lap_ms, best.best_lap_ms);
        println!(
            "| `{track}` | {} | {} | {} | {}% | {gain:.2}% | {by_grip:+.1}% | {by_bot:+.1}% | {lap_by_bot:+.1}% |",
            seconds(best.finish_ms),
            seconds(best.best_lap_ms),
            best.wall_touches,
            best.sliding,
        );
        let targets = [
            ("no wall", best.wall_touches == 0),
            (
                "slides only on loose ground",
                if ["oval", "speedway"].contains(&track) {
                    best.sliding < 15
                } else {
                    best.sliding >= 25 && by_grip > 2.0
                },
            ),
            ("converges", gain < sized(1.5, 0.5)),
            ("just beats the hard bot", by_bot > 0.0 && by_bot.max(lap_by_bot) < 5.0),
        ];
        missed.extend(
            targets.into_iter().filter(|(_, is_met)| !is_met).map(|(target, _)| (track, target)),
        );
    }
    assert_eq!(missed, []);
}
