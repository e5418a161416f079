//! Road's tests, and the `Trial` fixture that they share.

mod account;
mod advice;
mod bots;
mod brawling;
mod cheap_wins;
mod contact;
mod damage;
mod driving;
mod economy;
mod endings;
mod erring;
mod fastest_lap;
mod gang;
mod ghosts;
mod guns;
mod hills;
mod properties;
mod racing;
mod range;
mod secrets;
mod sliding;
mod tracks;
mod wasteland;

use rapier2d::math::Vector;
use rayon::prelude::*;
use serde_json::{Value, json};
use turnpike_engine::{Action, By, Dice, Entrant, Json, Move, Seat, Viewer};
use turnpike_road_types::{
    BotLevel, Controls, Event, Obstacle, Orders, Preview, VehicleId, VehicleOrders, View,
};

use crate::{
    bot,
    car::Motion,
    course::Course,
    preview, setup, standings,
    state::State,
    turn::{self, PlayedTurn},
    units::{angle_between, direction},
    view,
};

const CIRCUITS: [&str; 5] = ["oval", "dirt", "ice", "ridge", "speedway"];
const ARENAS: [&str; 3] = ["yard", "quarry", "dunes"];

/// `scripts/road-search` runs the searches at their full size.
fn sized<T>(usual: T, full: T) -> T {
    if std::env::var_os("TURNPIKE_FULL_SIZE").is_some() { full } else { usual }
}

/// Those that `scripts/road-search` has been asked for, or else all.
fn chosen(tracks: &[&'static str]) -> Vec<&'static str> {
    let names = sized(None, std::env::var("TURNPIKE_TRACKS").ok());
    let is_chosen = |track: &&str| names.as_ref().is_none_or(|names| names.contains(track));
    tracks.iter().copied().filter(is_chosen).collect()
}

fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(usize, &T) -> U + Sync) -> Vec<U> {
    items.par_iter().enumerate().map(|(index, item)| work(index, item)).collect()
}

fn moves(controls: &[Controls]) -> Vec<Move<Orders>> {
    let order = |(car, controls): (u16, &Controls)| {
        Move::new(
            Seat(car),
            Action::Orders([VehicleOrders::new(VehicleId(car), *controls)].into_iter().collect()),
        )
    };
    (0..).zip(controls).map(order).collect()
}

fn entrants(seats: usize) -> Vec<Entrant> {
    let entrant = |seat| Entrant::builder().seat(Seat(seat)).by(By::Player).name("").build();
    (0..seats as u16).map(entrant).collect()
}

/// A match whose cars a test can put where it likes. Seat and vehicle numbers are the same.
struct Trial {
    course: Course,
    state: State,
    seed: String,
    events: Vec<Event>,
}

impl Trial {
    fn new(seats: usize, options: Value) -> Self {
        Self::seeded(seats, &options, "seed")
    }

    fn seeded(seats: usize, options: &Value, seed: &str) -> Self {
        let options = Json::of(options).read().unwrap();
        let (course, state) =
            setup::setup(&options, &entrants(seats), &mut Dice::new(seed, 0, "setup")).unwrap();
        Self { course, state, seed: seed.into(), events: Vec::new() }
    }

    fn flats(seats: usize, surface: &str) -> Self {
        Self::new(seats, json!({"mode": "practice", "surface": surface}))
    }

    fn put(&mut self, car: usize, at: impl Into<Vector>, yaw_degrees: f32, speed: f32) {
        let heading = direction(yaw_degrees.to_radians());
        self.state.cars[car].motion =
            Motion { at: at.into(), heading, velocity: heading * speed, spin: 0.0, stalled_s: 0.0 };
        self.state.cars[car].stance = self.course.stance_of(&self.motion(car));
    }

    /// Puts a car on the circuit, turned from the direction of travel by some degrees.
    fn put_on_line(&mut self, car: usize, [along, across]: [f32; 2], turned: f32, speed: f32) {
        let (at, tangent) = self.course.line.place(along, across);
        self.put(car, at, angle_between(Vector::X, tangent).to_degrees() + turned, speed);
    }

    fn motion(&self, car: usize) -> Motion {
        self.state.cars[car].motion
    }

    /// The angle between where a car points and where it is going.
    fn slip_degrees(&self, car: usize) -> f32 {
        angle_between(self.motion(car).heading, self.motion(car).velocity).to_degrees()
    }

    fn is_sliding(&self, car: usize) -> bool {
        self.motion(car).velocity.length() > 6.0 && self.slip_degrees(car).abs() > 15.0
    }

    fn view(&self, viewer: Viewer) -> View {
        view::view(&self.course, &self.state, viewer)
    }

    /// What the first seat is shown of some of its cars, this turn.
    fn preview(&self, cars: &[u16], controls: Controls) -> Preview {
        let orders = cars.iter().map(|&id| VehicleOrders::new(VehicleId(id), controls)).collect();
        let mut dice = Dice::new(&self.seed, self.state.turns_played, "preview");
        preview::preview(&self.course, &self.state, Seat(0), &orders, false, &mut dice)
    }

    fn resolve(&mut self, moves: &[Move<Orders>]) -> PlayedTurn {
        let mut dice = Dice::new(&self.seed, self.state.turns_played, "resolve");
        let played = turn::resolve(&self.course, &mut self.state, moves, &mut dice);
        self.events.extend(played.events.iter().cloned());
        played
    }

    /// Plays a turn, with controls for the first cars.
    fn drive(&mut self, controls: &[Controls]) -> PlayedTurn {
        self.resolve(&moves(controls))
    }

    /// Plays a turn with bots in the first seats. The others give no orders.
    fn let_bots_drive(&mut self, bots: u16) -> PlayedTurn {
        self.let_bots_of(&vec![self.course.scene.bot_level; bots.into()])
    }

    fn let_bots_of(&mut self, levels: &[BotLevel]) -> PlayedTurn {
        let moves = (0..).map(Seat).zip(levels).map(|(seat, &level)| self.bots_move(seat, level));
        self.resolve(&moves.collect::<Vec<_>>())
    }

    /// Plays a turn with a player in the first seat, and bots in the others.
    fn play_against_bots(&mut self, order: VehicleOrders) -> PlayedTurn {
        let own = Move::new(Seat(0), Action::Orders([order].into_iter().collect()));
        let seats = (1..self.state.cars.len() as u16).map(Seat);
        let bots = seats.map(|seat| self.bots_move(seat, self.course.scene.bot_level));
        self.resolve(&bots.chain([own]).collect::<Vec<_>>())
    }

    fn bots_move(&self, seat: Seat, level: BotLevel) -> Move<Orders> {
        let mut dice = Dice::new(&self.seed, self.state.turns_played, &format!("bot {seat}"));
        let view = self.view(Viewer::Seat(seat));
        Move::new(seat, Action::Orders(bot::orders(&self.course, &view, seat, level, &mut dice)))
    }

    fn race_to_the_end(&mut self, bots: u16) {
        while standings::outcome(&self.course, &self.state).is_none() {
            self.let_bots_drive(bots);
        }
    }

    /// Plays some turns, and gives how far along the track the first car got.
    fn headway(&mut self, turns: u32, mut play_a_turn: impl FnMut(&mut Self)) -> f32 {
        let along = |trial: &Self| trial.course.line.locate(trial.motion(0).at).along;
        let one_turn = |_| {
            let before = along(self);
            play_a_turn(self);
            self.course.line.gap(before, along(self))
        };
        (0..turns).map(one_turn).sum()
    }

    fn distance(&self, car: usize) -> f32 {
        self.state.cars[car].progress.distance(&self.course, self.motion(car).at)
    }

    fn all_on_the_track(&self) -> bool {
        let cars = self.state.cars.iter().map(|car| car.motion.at);
        let mut all = cars.chain(self.state.props.iter().map(|prop| prop.at));
        let within = |at| {
            let spot = self.course.line.locate(at);
            spot.across.abs() < self.course.half_width(spot.index)
        };
        let within_field =
            |at: Vector| at.abs().max_element() < self.course.scene.width as f32 / 2000.0;
        if self.course.is_circuit() { all.all(within) } else { all.all(within_field) }
    }

    fn crashes(&self) -> Vec<Obstacle> {
        let crash = |event: &Event| match event {
            Event::Crash { into, .. } => Some(*into),
            _ => None,
        };
        self.events.iter().filter_map(crash).collect()
    }
}
