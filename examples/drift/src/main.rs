//! The smallest game, and its server: cars on an endless plain. Whoever gets furthest east wins.

use std::{ops::RangeInclusive, process::ExitCode};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_engine::*;

struct Drift;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Car {
    x: f64,
    y: f64,
    heading: f64,
    speed: f64,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Orders {
    steer: f64,
    throttle: f64,
}

impl Car {
    /// Moves on by one tick, and gives its pose to three decimals.
    fn tick(&mut self, orders: &Orders) -> [f64; 3] {
        self.heading += orders.steer * 0.03;
        self.speed = (self.speed + orders.throttle * 0.2) * 0.995;
        // The platform's own sine differs between systems, and a replay must verify on all of them.
        let (north, east) = libm::sincos(self.heading);
        self.x += east * self.speed / TICKS as f64;
        self.y += north * self.speed / TICKS as f64;
        [self.x, self.y, self.heading].map(|value| (value * 1000.0 + 0.5).floor() / 1000.0)
    }
}

impl Game for Drift {
    const NAME: &str = "drift";
    const SEATS: RangeInclusive<u16> = 1..=8;
    const RULES_VERSION: u32 = 1;
    const REVEALS_REPLAY: bool = true;
    const HAS_ONE_VIEW: bool = true;
    const HAS_BOUNDED_TURNS: bool = true;
    const TURNS_MAX: u32 = 10_000;
    type Options = NoOptions;
    type Scene = ();
    type State = Vec<Car>;
    type Orders = Orders;
    type View = Vec<Car>;

    fn setup(_: &NoOptions, all: &[Entrant], _: &mut Dice) -> Result<((), Vec<Car>), Refusal> {
        let on_the_grid =
            |each: &Entrant| Car { y: 4.0 * f64::from(each.seat.0), ..Car::default() };
        Ok(((), all.iter().map(on_the_grid).collect()))
    }

    fn status(_: &(), cars: &Vec<Car>) -> Status {
        Status::Waiting(Seat::all(cars.len()).collect())
    }

    fn check(_: &(), _: &Vec<Car>, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        within("steer", proposal.orders.steer, -1.0..=1.0)?;
        within("throttle", proposal.orders.throttle, -1.0..=1.0).map(drop)
    }

    fn resolve(_: &(), cars: &mut Vec<Car>, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        let (mut frames, coast) = ([8; TICKS].map(Vec::with_capacity), Orders::default());
        for (seat, car) in Seat::all(cars.len()).zip(cars) {
            let orders = orders_of(moves, seat).unwrap_or(&coast);
            frames.iter_mut().for_each(|frame| frame.push(car.tick(orders)));
        }
        let mut report = Report::default();
        report.show(&frames);
        report
    }

    fn view(_: &(), cars: &Vec<Car>, _: Viewer) -> Vec<Car> {
        cars.clone()
    }

    fn standings(_: &(), cars: &Vec<Car>) -> Option<Vec<Standing>> {
        Some(Standing::by_score(cars.iter().map(|car| car.x)))
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Vec<Vec<[f64; 3]>>>("frames");
    }

    fn bot(_: &(), cars: &Vec<Car>, bot: &mut Bot<Orders>) -> Option<Orders> {
        let steer = f64::from(bot.dice.between(-0.3, 0.3)) - cars[bot.seat.index()].heading;
        Some(Orders { steer: steer.clamp(-1.0, 1.0), throttle: 1.0 })
    }
}

fn main() -> ExitCode {
    turnpike_server::Server::new().game::<Drift>().run()
}
