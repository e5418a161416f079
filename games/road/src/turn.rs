//! One game-second: take the orders, then for each tick drive, collide, follow the ground, count slides and laps, and fight.

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Move, Report, TICKS, orders_of};
use turnpike_road_types::{
    Controls, Event, Face, Frames, Obstacle, Orders, PropPath, VehicleId, VehicleOrders,
    VehiclePath, VehicleStatus,
};

use crate::{
    car::{GRAVITY, Motion},
    combat::{Collision, CombatTick, Fall, Fight},
    course::Course,
    handling::Handling,
    orders,
    physics::Physics,
    scout, slides,
    stance::Stance,
    standings::{self, TURNS_AFTER_WINNER},
    state::{Car, State},
    units::{TICK_S, milli, milli_angle, point, yaw},
    view, walls,
};

/// A smaller change of velocity than this, in m/s, is a nudge and makes no event.
const CRASH_IMPACT_MIN: f32 = 1.0;
/// Above this speed, in m/s, any touch of a wall counts as a crash.
const SCRAPE_EVENT_MIN: f32 = 6.0;
/// A stall shorter than this, in seconds, makes no event.
const STALL_EVENT_MIN: f32 = 0.75;
/// A crash lasts several ticks, so repeats within this many make no new event.
const CRASH_TICKS: usize = 8;
/// Slower than this, in m/s, a driver learns nothing.
const PRACTICE_FROM: f32 = 5.0;
/// The damage to the roof of a car that rolls over.
const ROLL_OVER_DAMAGE: f32 = 6.0;
/// The share of the ground's grip that slows a sliding prop.
const PROP_GRIP: f32 = 0.9;

pub(crate) struct PlayedTurn {
    pub(crate) frames: Frames,
    pub(crate) events: Vec<Event>,
}

impl PlayedTurn {
    pub(crate) fn into_report(self, state: &State) -> Report {
        let mut report = Report::default();
        report.show(&self.frames);
        for event in &self.events {
            report.tell(view::audience(state, event), event);
        }
        report
    }
}

pub(crate) fn resolve(
    course: &Course,
    state: &mut State,
    moves: &[Move<Orders>],
    dice: &mut Dice,
) -> PlayedTurn {
    if state.trip.is_some() {
        return scout::resolve(course, state, moves, dice);
    }
    let events = retire_resigned(state, moves);
    let orders = players_orders(state, moves);
    take_orders(state, orders);
    play(course, state, events, dice)
}

/// Plays the ticks, with the orders that the cars hold. `events` are those that came before the first.
pub(crate) fn play(
    course: &Course,
    state: &mut State,
    events: Vec<Event>,
    dice: &mut Dice,
) -> PlayedTurn {
    let mut turn = Turn::new(course, state, events);
    for tick in 0..TICKS {
        turn.drive(tick);
        turn.slow_props();
        let collisions = turn.collide(tick);
        let falls = turn.follow_ground(tick);
        turn.count_slides(tick, &collisions);
        turn.count_laps(tick);
        turn.fight(tick, &collisions, &falls, dice);
        turn.record();
    }
    turn.finish()
}

fn retire_resigned(state: &mut State, moves: &[Move<Orders>]) -> Vec<Event> {
    let mut events = Vec::new();
    for (vehicle, car) in (0..).map(VehicleId).zip(&mut state.cars) {
        if car.is_driving()
            && moves.iter().any(|each| each.seat == car.seat && each.orders().is_none())
        {
            car.status = VehicleStatus::Retired;
            events.push(Event::Retired { tick: 0, vehicle });
        }
    }
    events
}

/// Each seat's orders for its own cars. A forged replay skips `check`, and could name others.
pub(crate) fn players_orders<'a>(
    state: &State,
    moves: &'a [Move<Orders>],
) -> Vec<&'a VehicleOrders> {
    let own = |(id, car): (VehicleId, &Car)| {
        orders_of(moves, car.seat)?.vehicles.iter().find(|order| order.id == id)
    };
    state.cars().filter_map(own).collect()
}

pub(crate) fn take_orders<'a>(
    state: &mut State,
    orders: impl IntoIterator<Item = &'a VehicleOrders>,
) {
    for order in orders {
        let Some(car) = state.car(order.id).filter(|car| car.is_driving()) else { continue };
        state[order.id] = orders::with_orders(state, car, order);
        let car = &mut state[order.id];
        car.is_parked &= car.controls.throttle == 0.0;
    }
}

/// A car that is out pulls up in a straight line and stays there, unless nobody is left to stop it.
fn controls_of(car: &Car) -> Controls {
    match car.status {
        VehicleStatus::Driving => car.controls,
        VehicleStatus::Crewless => Controls::default(),
        _ => Controls::new(0.0, -1.0).with_handbrake(car.motion.forward_speed() < 2.0),
    }
}

fn note_practice(state: &mut State) {
    let moving = state.cars.iter_mut().filter(|car| car.motion.velocity.length() > PRACTICE_FROM);
    // A crew that runs by itself learns nothing, or resigning would train it.
    for car in moving.filter(|car| car.is_driving() && !car.is_fleeing) {
        if let Some(driver) = car.driver() {
            car.crew[driver].turns_driven += 1;
        }
    }
}

pub(crate) fn forget_beaten_targets(state: &mut State) {
    let driving: Vec<_> = state.cars.iter().map(Car::is_driving).collect();
    for (car, &can_shoot) in state.cars.iter_mut().zip(&driving) {
        for trigger in &mut car.triggers {
            trigger.target.take_if(|target| !can_shoot || !driving[usize::from(target.0)]);
        }
    }
}

pub(crate) fn add_frame(course: &Course, path: &mut VehiclePath, motion: &Motion, stance: &Stance) {
    path.x.push(milli(motion.at.x));
    path.y.push(milli(motion.at.y));
    path.yaw.push(yaw(motion.heading));
    if course.height_map.is_some() {
        path.z.push(milli(stance.z));
        path.pitch.push(milli(stance.pitch));
        path.roll.push(milli_angle(stance.whole_roll()));
    }
}

struct Turn<'a> {
    course: &'a Course,
    state: &'a mut State,
    physics: Physics,
    /// Absent in a race.
    fight: Option<Fight>,
    cars: Vec<CarLog>,
    props: Vec<PropLog>,
    events: Vec<Event>,
}

struct CarLog {
    path: VehiclePath,
    line_index: usize,
    /// The motion after this tick's tyre forces, before any collision.
    driven: Motion,
    last_crash: Option<(usize, Obstacle)>,
    was_overturned: bool,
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
            was_overturned: car.stance.is_overturned(),
        });
        let props = state.props().map(|(id, prop)| PropLog {
            path: PropPath { id, x: Vec::new(), y: Vec::new() },
            start: prop.at,
        });
        let (cars, props) = (cars.collect(), props.collect());
        let fight = course.scene.mode.is_armed().then(|| Fight::new(course, state));
        Self { course, fight, physics: Physics::new(course, state), state, cars, props, events }
    }

    fn drive(&mut self, tick: usize) {
        let slicks = self.state.slicks();
        for (car, log) in self.state.cars.iter_mut().zip(&mut self.cars) {
            log.line_index = self.course.line.follow(log.line_index, car.motion.at).index;
            let (controls, handling) = (controls_of(car), Handling::of(&car.rig));
            let ground = handling.on(self.course.ground(log.line_index, car.motion.at, &slicks));
            let slid = match self.course.height_map {
                None => car.motion.drive(&handling, controls, ground, TICK_S),
                Some(_) => car.stance.drive(&mut car.motion, &handling, controls, ground, TICK_S),
            };
            if car.stance.tip != 0.0 && car.is_driving() {
                car.stance.work_at_righting(&car.motion, handling.chassis, TICK_S);
            }
            log.path.skid |= u32::from(slid) << tick;
            log.driven = car.motion;
        }
    }

    fn slow_props(&mut self) {
        for prop in self.state.props.iter_mut().filter(|prop| prop.velocity != Vector::ZERO) {
            let grip = self.course.grounds[self.course.line.locate(prop.at).index].grip;
            prop.velocity -= prop.velocity.clamp_length_max(PROP_GRIP * grip * GRAVITY * TICK_S);
        }
    }

    fn collide(&mut self, tick: usize) -> Vec<Collision> {
        let mut collisions = Vec::new();
        self.physics.step(self.state);
        for (index, (car, log)) in self.state.cars.iter_mut().zip(&mut self.cars).enumerate() {
            let change_of_velocity = car.motion.velocity - log.driven.velocity;
            if change_of_velocity == Vector::ZERO {
                continue;
            }
            let pushed = self.physics.wall_impulse(index) / Handling::of(&car.rig).mass;
            if pushed > 0.0 {
                walls::scrape(&mut car.motion, pushed, TICK_S);
            }
            if self.course.height_map.is_some() {
                car.stance.collide(&car.motion, log.driven.velocity);
            }
            let impact = car.motion.velocity.distance(log.driven.velocity);
            // Always report a scrape at speed, so that the player knows why the car slowed.
            let is_a_scrape = pushed > 0.0 && log.driven.velocity.length() > SCRAPE_EVENT_MIN;
            if impact < CRASH_IMPACT_MIN && !is_a_scrape || !car.status.is_solid() {
                continue;
            }
            let (vehicle, into) = (log.path.id, self.physics.struck_by(index));
            collisions.push(Collision { vehicle, into, change_of_velocity });
            let stalls =
                log.driven.stalled_s < STALL_EVENT_MIN && car.motion.stalled_s >= STALL_EVENT_MIN;
            if log.last_crash.is_none_or(|(at, last)| last != into || tick >= at + CRASH_TICKS) {
                log.last_crash = Some((tick, into));
                self.events.push(Event::Crash { tick, vehicle, into, impact: milli(impact) });
            }
            self.events.extend(stalls.then_some(Event::Stalled { tick, vehicle }));
        }
        collisions
    }

    fn follow_ground(&mut self, tick: usize) -> Vec<Fall> {
        let (course, mut falls) = (self.course, Vec::new());
        let Some(map) = &course.height_map else { return falls };
        for (index, (car, log)) in self.state.cars.iter_mut().zip(&mut self.cars).enumerate() {
            let (spot, vehicle) = (course.line.follow(log.line_index, car.motion.at), log.path.id);
            let (under, handling) =
                (course.under(map, spot, car.outline(), &car.stance), Handling::of(&car.rig));
            let is_powered = controls_of(car).throttle != 0.0;
            let landing =
                car.stance.follow_ground(&mut car.motion, &handling, under, is_powered, TICK_S);
            self.physics.update_groups(index, car);
            if !car.status.is_solid() {
                continue;
            }
            if let Some(landing) = landing {
                let (impact, air_ms) = (milli(landing.impact), milli(landing.air_s) as u32);
                let strain = landing.strain_percent();
                self.events.push(Event::Landed { tick, vehicle, impact, strain, air_ms });
                falls.push(Fall { vehicle, face: landing.face, damage: landing.damage() });
            }
            match (log.was_overturned, car.stance.is_overturned()) {
                (false, true) => {
                    self.events.push(Event::Overturned { tick, vehicle });
                    falls.push(Fall { vehicle, face: Face::Top, damage: ROLL_OVER_DAMAGE });
                }
                (true, false) => self.events.push(Event::Righted { tick, vehicle }),
                _ => {}
            }
            log.was_overturned = car.stance.is_overturned();
        }
        falls
    }

    fn fight(&mut self, tick: usize, collisions: &[Collision], falls: &[Fall], dice: &mut Dice) {
        let Self { course, state, events, fight: Some(fight), .. } = self else { return };
        CombatTick { course, state, dice, events, fight, tick }.play(collisions, falls);
    }

    fn count_slides(&mut self, tick: usize, collisions: &[Collision]) {
        let course = self.course;
        let cars = self.state.cars.iter_mut().zip(&self.cars);
        for (car, log) in cars.filter(|(car, _)| car.is_driving()) {
            let (vehicle, index) = (log.path.id, log.line_index);
            let upset = collisions.iter().any(|each| each.vehicle == vehicle)
                || !car.stance.is_on_its_wheels()
                || course.is_circuit() && car.motion.velocity.dot(course.line.tangent(index)) < 0.0;
            let caught = slides::follow(&mut car.slide, &car.motion, course.grounds[index], upset);
            let Some(slide) = caught else { continue };
            let slide_ms = slide.ticks * 1000 / TICKS as u32;
            self.events.push(Event::Slide { tick, vehicle, slide_ms, angle: slide.widest });
        }
    }

    fn count_laps(&mut self, tick: usize) {
        let (course, turns_played) = (self.course, self.state.turns_played);
        let clock_ms = |share| turns_played * 1000 + milli((tick as f32 + share) * TICK_S) as u32;
        let mut finishers = Vec::new();
        for (index, (car, log)) in self.state.cars.iter_mut().zip(&self.cars).enumerate() {
            let (moved, passed) = ([log.driven.at, car.motion.at], car.progress.checkpoints_passed);
            if car.is_driving()
                && let Some(lap_ms) = car.progress.advance(course, moved, clock_ms)
            {
                let lap = car.progress.laps_done(course);
                self.events.push(Event::Lap { tick, vehicle: log.path.id, lap, lap_ms });
                if course.scene.mode.is_a_race() && lap == course.scene.laps {
                    car.status = VehicleStatus::Finished;
                    finishers.push(index);
                }
            }
            if car.progress.checkpoints_passed > passed {
                self.state.last_stir = turns_played + 1;
            }
        }
        if !finishers.is_empty() {
            self.record_finishers(tick, finishers);
        }
    }

    /// Places are read after all of a tick's finishers are known, so the one that crossed first
    /// within the tick is ahead.
    fn record_finishers(&mut self, tick: usize, mut finishers: Vec<usize>) {
        let places = standings::of_vehicles(self.course, self.state);
        finishers.sort_by_key(|&index| places[index]);
        for index in finishers {
            self.physics.update_groups(index, &self.state.cars[index]);
            let (vehicle, place) = (self.cars[index].path.id, places[index]);
            let finish_ms = self.state.cars[index].progress.lap_ended_ms;
            self.events.push(Event::Finished { tick, vehicle, place, finish_ms });
        }
        let this_turn = self.state.turns_played + 1;
        self.state.last_turn = self.state.last_turn.min(this_turn + TURNS_AFTER_WINNER);
    }

    fn record(&mut self) {
        for (car, log) in self.state.cars.iter().zip(&mut self.cars) {
            add_frame(self.course, &mut log.path, &car.motion, &car.stance);
        }
        for (prop, log) in self.state.props.iter().zip(&mut self.props) {
            log.path.x.push(milli(prop.at.x));
            log.path.y.push(milli(prop.at.y));
        }
    }

    fn finish(self) -> PlayedTurn {
        self.state.turns_played += 1;
        note_practice(self.state);
        standings::count_turns_outside(self.course, self.state);
        forget_beaten_targets(self.state);
        let moved = |log: &PropLog| {
            log.path.x.iter().zip(&log.path.y).any(|(&x, &y)| [x, y] != point(log.start))
        };
        let frames = Frames {
            vehicles: self.cars.into_iter().map(|log| log.path).collect(),
            props: self.props.into_iter().filter(moved).map(|log| log.path).collect(),
            rockets: self.fight.map(|fight| fight.rocket_paths).unwrap_or_default(),
            ticks: TICKS,
        };
        PlayedTurn { frames, events: self.events }
    }
}
