//! Previews a player's orders as a ghost of each car, with an error that depends on its driver.

use std::f32::consts::TAU;

use rapier2d::math::Vector;
use turnpike_engine::{Dice, Seat, TICKS};
use turnpike_road_types::{
    self as road, Controls, Frames, Grid, GridPaths, Orders, Person, Preview, VehicleId,
    VehicleOrders, VehiclePath,
};

use crate::{
    advice,
    car::Motion,
    combat::prospects::ShotForecast,
    course::Course,
    foresight::Foresight,
    ghost::Ghost,
    handling::Handling,
    orders::with_orders,
    stance::Stance,
    state::State,
    turn::add_frame,
    units::{TICK_S, direction, milli, point, yaw},
};

/// The most that a ghost is off by at speed, in metres: with the best of drivers in full health, and
/// with the worst.
const ERROR_LEAST: f32 = 0.04;
const ERROR_MOST: f32 = 3.6;
/// Below this speed, in m/s, the error is less in proportion.
const AT_SPEED: f32 = 17.0;
/// The actual error is at least this share of the maximum, or a poor driver would often be lucky.
const ERROR_SHARE_MIN: f32 = 0.6;

/// The settings of the grid, in hundredths.
const GRID_STEERS: [i8; 7] = [-100, -60, -30, 0, 30, 60, 100];
const GRID_THROTTLES: [i8; 5] = [-100, -50, 0, 50, 100];
/// Straight lines between this many poses stay within a few centimetres of the path.
const GRID_POSES: usize = 8;
/// Half as many steps as a turn has ticks. That errs by a centimetre or two, and by 25 in a slide.
const GRID_STEPS: usize = 2 * GRID_POSES;

/// A car at the start of a turn, and how its driver misjudges where the turn will take it.
pub(crate) struct DriverEstimate<'a> {
    pub(crate) start: Ghost<'a>,
    /// In metres, the most that the ghost could be off by.
    pub(crate) error: f32,
    /// The vector from the true end position to the one that the player is shown.
    pub(crate) offset: Vector,
}

impl<'a> DriverEstimate<'a> {
    /// `unit_error` is a random vector of length 1 at most.
    fn new(start: Ghost<'a>, driver: &Person, unit_error: Vector) -> Self {
        let fitness = f32::from(driver.health.saturating_sub(Person::DOWN_AT))
            / f32::from(100 - Person::DOWN_AT);
        let competence = f32::from(driver.driving) / 100.0 * fitness * fitness.sqrt();
        let error_share = (1.0 - competence * competence) * (1.0 - competence * competence);
        let pace = (start.motion.velocity.length() / AT_SPEED).min(1.0);
        let error = pace * (ERROR_LEAST + (ERROR_MOST - ERROR_LEAST) * error_share);
        Self { start, error, offset: unit_error * error }
    }

    /// The part of `offset` to add in one step. It eases in and out, so that the ghost starts at
    /// the car and ends with the true speed and direction.
    pub(crate) fn drift(&self, step: usize, steps: usize) -> Vector {
        let so_far = |step: usize| {
            let share = step as f32 / steps as f32;
            share * share * (3.0 - 2.0 * share)
        };
        self.offset * (so_far(step + 1) - so_far(step))
    }

    fn grid(&self, id: VehicleId, handbrake: bool) -> GridPaths {
        fn filled<T: Clone>(cell: T) -> Vec<Vec<T>> {
            vec![vec![cell; GRID_THROTTLES.len()]; GRID_STEERS.len()]
        }
        let paths = || filled(vec![0; GRID_POSES]);
        let (speed, hits_wall) = (filled(0), filled(0));
        let lift = self.start.course.height_map.as_ref().map(|_| paths()).unwrap_or_default();
        let mut grid =
            GridPaths { id, x: paths(), y: paths(), yaw: paths(), lift, speed, hits_wall };
        let [x, y] = point(self.start.motion.at);
        for (across, steer) in GRID_STEERS.into_iter().enumerate() {
            // Side by side, so that the processor can overlap their arithmetic.
            let mut ghosts = GRID_THROTTLES.map(|throttle| {
                let controls = Controls::new(f32::from(steer) / 100.0, f32::from(throttle) / 100.0);
                (self.start, controls.with_handbrake(handbrake))
            });
            for step in 0..GRID_STEPS {
                let (drift, pose) = (self.drift(step, GRID_STEPS), step * GRID_POSES / GRID_STEPS);
                for (down, (ghost, controls)) in ghosts.iter_mut().enumerate() {
                    ghost.motion.at += drift;
                    let impact = ghost.step(*controls, 1.0 / GRID_STEPS as f32).impact;
                    grid.hits_wall[across][down] |= u8::from(impact.is_some());
                    if (step + 1) % (GRID_STEPS / GRID_POSES) == 0 {
                        grid.x[across][down][pose] = milli(ghost.motion.at.x) - x;
                        grid.y[across][down][pose] = milli(ghost.motion.at.y) - y;
                        grid.yaw[across][down][pose] = yaw(ghost.motion.heading);
                        if let Some(lifts) = grid.lift.get_mut(across) {
                            lifts[down][pose] = milli(ghost.stance.lift);
                        }
                    }
                }
            }
            grid.speed[across] =
                ghosts.map(|(ghost, _)| milli(ghost.motion.forward_speed())).into();
        }
        if grid.lift.iter().flatten().flatten().all(|&lift| lift == 0) {
            grid.lift.clear();
        }
        grid
    }

    /// Drives the ghost through the turn.
    fn drive(
        &self,
        order: &VehicleOrders,
    ) -> ([(Motion, Stance); TICKS], VehiclePath, road::Ghost) {
        let (mut ghost, course) = (self.start, self.start.course);
        let mut path = VehiclePath::new(order.id);
        let (mut struck, mut foresight) = (None, Foresight::of(&ghost));
        let motions = std::array::from_fn(|tick| {
            ghost.motion.at += self.drift(tick, TICKS);
            let stepped = ghost.step(order.controls(), TICK_S);
            if stepped.impact.is_some() {
                struck.get_or_insert(ghost.side_of_the_nearer_wall());
            }
            path.skid |= u32::from(stepped.slid) << tick;
            foresight.note(&ghost, &stepped);
            add_frame(course, &mut path, &ghost.motion, &ghost.stance);
            (ghost.motion, ghost.stance)
        });
        foresight.follow_until_settled(ghost, TICK_S);
        let mut too_fast_for = ghost.too_fast_for(0.0);
        if let Some(corner) = &mut too_fast_for {
            corner.distance +=
                milli(course.line.gap(self.start.spot.along, ghost.spot.along).max(0.0));
        }
        let wall_side = course
            .is_circuit()
            .then(|| struck.or(foresight.wall_side).or_else(|| Some(ghost.wall_ahead()?.0)));
        let mut summary = road::Ghost {
            id: order.id,
            speed: milli(ghost.motion.forward_speed()),
            hits_wall: struck.is_some(),
            wall_side: wall_side.flatten(),
            too_fast_for,
            error: milli(self.error),
            slide: milli(ghost.motion.slide()),
            lift: match motions.iter().any(|(_, stance)| stance.lift > 0.0) {
                true => motions.iter().map(|(_, stance)| milli(stance.lift)).collect(),
                false => Vec::new(),
            },
            flight: foresight.flight,
            landing: foresight.landing,
            overturns: foresight.overturns,
            advice: None,
        };
        summary.advice = advice::advise(self, order.controls(), &ghost, &summary);
        (motions, path, summary)
    }
}

pub(crate) fn preview(
    course: &Course,
    state: &State,
    seat: Seat,
    orders: &Orders,
    with_grid: bool,
    dice: &mut Dice,
) -> Preview {
    // Draw for all of the seat's cars, so that no error depends on which cars are previewed.
    let own = state.cars().filter(|(_, car)| car.seat == seat);
    let mut unit_error = || direction(dice.between(0.0, TAU)) * dice.between(ERROR_SHARE_MIN, 1.0);
    let errors: Vec<_> = own.map(|(id, _)| (id, unit_error())).collect();
    let slicks = state.slicks();
    let (mut vehicles, mut ghosts, mut shots) = (Vec::new(), Vec::new(), Vec::new());
    let mut grid = with_grid.then(|| Grid {
        steers: GRID_STEERS.into(),
        throttles: GRID_THROTTLES.into(),
        vehicles: Vec::new(),
    });
    for order in &orders.vehicles {
        let drawn = errors.iter().find(|(id, _)| *id == order.id);
        let Some(&(id, unit_error)) = drawn else { continue };
        let car = with_orders(state, &state[id], order);
        let Some(driver) = car.driver().filter(|_| car.is_driving()) else { continue };
        let handling = Handling::of(&car.rig);
        let start = Ghost::new(course, &slicks, &handling, (car.motion, car.stance));
        let estimate = DriverEstimate::new(start, &car.crew[driver].person, unit_error);
        let (motions, path, summary) = estimate.drive(order);
        if let Some(grid) = &mut grid {
            grid.vehicles.push(estimate.grid(id, order.handbrake));
        }
        let forecast = ShotForecast { course, state, vehicle: id, car: &car, path: &motions };
        shots.extend(forecast.prospects());
        vehicles.push(path);
        ghosts.push(summary);
    }
    let frames = Frames { vehicles, ticks: TICKS, props: Vec::new(), rockets: Vec::new() };
    Preview { frames, ghosts, shots, grid }
}
