mod bots;
mod contact;
mod damage;
mod driving;
mod endings;
mod erring;
mod gang;
mod ghosts;
mod guns;
mod properties;
mod racing;
mod range;
mod secrets;
mod tracks;

use rapier2d::math::Vector;
use serde_json::{Value, json};
use turnpike_engine::{Action, By, Dice, Entrant, Json, Move, Seat, Viewer};
use turnpike_protocol::road::{
    BotLevel, Controls, Event, Obstacle, Orders, VehicleId, VehicleOrders, View,
};

use crate::{
    bot,
    car::Motion,
    course::Course,
    setup, standings,
    state::State,
    turn::{self, Played},
    units::{angle_between, direction},
    view,
};

const CIRCUITS: [&str; 3] = ["oval", "dirt", "ice"];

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
            Motion { at: at.into(), heading, velocity: heading * speed, spin: 0.0 };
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

    fn view(&self, viewer: Viewer) -> View {
        view::view(&self.course, &self.state, viewer)
    }

    fn resolve(&mut self, moves: &[Move<Orders>]) -> Played {
        let mut dice = Dice::new(&self.seed, self.state.turns_played, "resolve");
        let played = turn::resolve(&self.course, &mut self.state, moves, &mut dice);
        self.events.extend(played.events.iter().cloned());
        played
    }

    /// Plays a turn, with controls for the first cars.
    fn drive(&mut self, controls: &[Controls]) -> Played {
        self.resolve(&moves(controls))
    }

    /// Plays a turn with bots in the first seats. The others give no orders.
    fn let_bots_drive(&mut self, bots: u16) -> Played {
        self.let_bots_of(&vec![self.course.scene.bot_level; bots.into()])
    }

    fn let_bots_of(&mut self, levels: &[BotLevel]) -> Played {
        let order = |(seat, &level)| {
            let mut dice = Dice::new(&self.seed, self.state.turns_played, &format!("bot {seat}"));
            let orders =
                bot::orders(&self.course, &self.view(Viewer::Seat(seat)), seat, level, &mut dice);
            Move::new(seat, Action::Orders(orders))
        };
        self.resolve(&(0..).map(Seat).zip(levels).map(order).collect::<Vec<_>>())
    }

    fn race_to_the_end(&mut self, bots: u16) {
        while standings::outcome(&self.course, &self.state).is_none() {
            self.let_bots_drive(bots);
        }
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
