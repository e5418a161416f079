//! One game-second: take the orders, then for each tick drive, collide and count laps.

use rapier2d::math::Vector;
use turnpike_engine::{Action, Audience, Move, Report, TICKS};
use turnpike_protocol::road::{
    Controls, Event, Frames, Mode, Obstacle, Orders, PropPath, VehicleId, VehiclePath,
    VehicleStatus,
};

use crate::{
    car::{GRAVITY, Motion},
    course::Course,
    standings::{self, TURNS_AFTER_WINNER},
    state::State,
    units::{TICK_S, milli, point, yaw},
    world::World,
};

/// A smaller change of velocity than this, in m/s, is a nudge and makes no event.
const CRASH_IMPACT_MIN: f32 = 1.0;
/// A crash lasts several ticks, and is told once.
const CRASH_TICKS: usize = 8;
/// The share of the ground's grip that slows a sliding prop.
const PROP_GRIP: f32 = 0.9;

pub(crate) struct Played {
    pub(crate) frames: Frames,
    pub(crate) events: Vec<Event>,
}

impl Played {
    pub(crate) fn into_report(self) -> Report {
        let mut report = Report::default();
        report.show(&self.frames);
        for event in &self.events {
            report.tell(Audience::Everyone, event);
        }
        report
    }
}

pub(crate) fn resolve(course: &Course, state: &mut State, moves: &[Move<Orders>]) -> Played {
    let events = take_orders(state, moves);
    let mut turn = Turn::new(course, state, events);
    for tick in 0..TICKS {
        turn.drive(tick);
        turn.slow_props();
        turn.collide(tick);
        turn.count_laps(tick);
        turn.record();
    }
    turn.finish()
}

fn take_orders(state: &mut State, moves: &[Move<Orders>]) -> Vec<Event> {
    let mut events = Vec::new();
    for each in moves {
        let own = (0..).map(VehicleId).zip(&mut state.cars);
        for (vehicle, car) in own.filter(|(_, car)| car.seat == each.seat && car.is_driving()) {
            match &each.action {
                Action::Orders(orders) => {
                    if let Some(order) = orders.vehicles.iter().find(|order| order.id == vehicle) {
                        // The server has checked them, but a forged replay has not.
                        let limit = |value: f32| value.clamp(-1.0, 1.0);
                        car.controls = Controls::new(limit(order.steer), limit(order.throttle))
                            .with_handbrake(order.handbrake);
                    }
                }
                _ => {
                    car.status = VehicleStatus::Retired;
                    events.push(Event::Retired { tick: 0, vehicle });
                }
            }
        }
    }
    events
}

/// A car that is out of the race pulls up in a straight line, and stays there.
fn pulling_up(motion: &Motion) -> Controls {
    Controls::new(0.0, -1.0).with_handbrake(motion.forward_speed() < 2.0)
}

pub(crate) fn add_frame(path: &mut VehiclePath, motion: &Motion) {
    path.x.push(milli(motion.at.x));
    path.y.push(milli(motion.at.y));
    path.yaw.push(yaw(motion.heading));
}

struct Turn<'a> {
    course: &'a Course,
    state: &'a mut State,
    world: World,
    cars: Vec<CarLog>,
    props: Vec<PropLog>,
    events: Vec<Event>,
}

struct CarLog {
    path: VehiclePath,
    line_index: usize,
    /// As the tyres left it, before any contact.
    driven: Motion,
    last_crash: Option<(usize, Obstacle)>,
}

struct PropLog {
    path: PropPath,
    start: Vector,
}

impl<'a> Turn<'a> {
    fn new(course: &'a Course, state: &'a mut State, events: Vec<Event>) -> Self {
        let cars = state.cars().map(|(id, car)| CarLog {
            path: VehiclePath::new(id),
            line_index: course.line.locate(car.motion.at).index,
            driven: car.motion,
            last_crash: None,
        });
        let props =
            state.props().map(|(id, prop)| PropLog { path: PropPath::new(id), start: prop.at });
        let (cars, props) = (cars.collect(), props.collect());
        Self { course, world: World::new(course, state), state, cars, props, events }
    }

    fn drive(&mut self, tick: usize) {
        for (car, log) in self.state.cars.iter_mut().zip(&mut self.cars) {
            log.line_index = self.course.line.follow(log.line_index, car.motion.at).index;
            let controls = if car.is_driving() { car.controls } else { pulling_up(&car.motion) };
            let slid = car.motion.drive(controls, self.course.grips[log.line_index], TICK_S);
            log.path.skid |= u32::from(slid) << tick;
            log.driven = car.motion;
        }
    }

    fn slow_props(&mut self) {
        for prop in self.state.props.iter_mut().filter(|prop| prop.velocity != Vector::ZERO) {
            let grip = self.course.grips[self.course.line.locate(prop.at).index];
            prop.velocity -= prop.velocity.clamp_length_max(PROP_GRIP * grip * GRAVITY * TICK_S);
        }
    }

    fn collide(&mut self, tick: usize) {
        self.world.step(self.state);
        for (index, (car, log)) in self.state.cars.iter().zip(&mut self.cars).enumerate() {
            let impact = car.motion.velocity.distance(log.driven.velocity);
            if impact < CRASH_IMPACT_MIN {
                continue;
            }
            let (vehicle, into) = (log.path.id, self.world.struck_by(index));
            if log.last_crash.is_none_or(|(at, last)| last != into || tick >= at + CRASH_TICKS) {
                log.last_crash = Some((tick, into));
                self.events.push(Event::Crash { tick, vehicle, into, impact: milli(impact) });
            }
        }
    }

    fn count_laps(&mut self, tick: usize) {
        let (course, turns_played) = (self.course, self.state.turns_played);
        let clock_ms = |share| turns_played * 1000 + milli((tick as f32 + share) * TICK_S) as u32;
        let mut finishers = Vec::new();
        for (index, (car, log)) in self.state.cars.iter_mut().zip(&self.cars).enumerate() {
            let moved = [log.driven.at, car.motion.at];
            if car.is_driving()
                && let Some(lap_ms) = car.progress.advance(course, moved, clock_ms)
            {
                let lap = car.progress.laps_done(course);
                self.events.push(Event::Lap { tick, vehicle: log.path.id, lap, lap_ms });
                if course.scene.mode == Mode::Race && lap == course.scene.laps {
                    car.status = VehicleStatus::Finished;
                    finishers.push(index);
                }
            }
        }
        if !finishers.is_empty() {
            self.flag(tick, finishers);
        }
    }

    /// Places are read after all of a tick's finishers are known, so the one that crossed first
    /// within the tick is ahead.
    fn flag(&mut self, tick: usize, mut finishers: Vec<usize>) {
        let places = standings::of_vehicles(self.course, self.state);
        finishers.sort_by_key(|&index| places[index]);
        for index in finishers {
            self.world.withdraw(index);
            let (vehicle, place) = (self.cars[index].path.id, places[index]);
            let finish_ms = self.state.cars[index].progress.lap_ended_ms;
            self.events.push(Event::Finished { tick, vehicle, place, finish_ms });
        }
        let this_turn = self.state.turns_played + 1;
        self.state.last_turn = self.state.last_turn.min(this_turn + TURNS_AFTER_WINNER);
    }

    fn record(&mut self) {
        for (car, log) in self.state.cars.iter().zip(&mut self.cars) {
            add_frame(&mut log.path, &car.motion);
        }
        for (prop, log) in self.state.props.iter().zip(&mut self.props) {
            log.path.x.push(milli(prop.at.x));
            log.path.y.push(milli(prop.at.y));
        }
    }

    fn finish(self) -> Played {
        self.state.turns_played += 1;
        let moved = |log: &PropLog| {
            log.path.x.iter().zip(&log.path.y).any(|(&x, &y)| [x, y] != point(log.start))
        };
        let frames = Frames::builder()
            .vehicles(self.cars.into_iter().map(|log| log.path).collect())
            .props(self.props.into_iter().filter(moved).map(|log| log.path).collect())
            .build();
        Played { frames, events: self.events }
    }
}
