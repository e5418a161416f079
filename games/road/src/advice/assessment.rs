//! Measures how badly a ghost ends a turn on a circuit. Each measure is 0 when all is well.

use rapier2d::math::Vector;
use turnpike_road_types::{Controls, SPIN_FROM};

use super::CRAWL;
use crate::{
    ghost::Ghost,
    line::Spot,
    preview::DriverEstimate,
    racing_line::ARROW_SHARE,
    units::{angle_between, from_milli},
};

/// Simulation steps for a turn. A coarse simulation is enough to compare two orders.
const STEPS: usize = 12;
const FLIGHT_STEPS_MAX: usize = 3 * STEPS;
/// The clearance that the coarse simulation must leave to a wall, in metres.
const WALL_MARGIN: f32 = 0.4;
/// The drift from the path to the arrows that is tolerated on asphalt, in m/s.
const VEERING_MAX: f32 = 1.0;
/// Below this share of the corner speed limit, the player is advised to go faster.
const PACE_LEAST: f32 = 0.81;
/// For each metre of driver error, the advised path moves this many metres towards the centre line.
const ROOM_FOR_ERROR: f32 = 0.35;
/// The advised path joins the arrows this far ahead (metres plus seconds of travel), at 45° at most.
const MEETING_METRES: f32 = 7.0;
const MEETING_S: f32 = 0.8;
/// A car goes on turning after the wheel is centred: for so many seconds at its present rate, and by
/// this share of the angle of its slide.
const SWING_S: f32 = 0.17;
const SWING_OF_A_SLIDE: f32 = 0.3;

pub(super) struct Assessment {
    /// The deepest intrusion into the wall margin, in metres.
    in_the_wall: f32,
    /// The excess speed for steering clear of the walls ahead, in m/s.
    too_fast_to_swerve: f32,
    /// The excess speed for the corners ahead on any line, in m/s.
    pub(super) too_fast: f32,
    /// The slide angle beyond what is safe, in radians.
    pub(super) spin: f32,
    /// The excess drift from the path to the arrows, in m/s.
    pub(super) off_line: f32,
    /// The shortfall from a good pace, in m/s.
    pub(super) too_slow: f32,
    pub(super) is_crawling: bool,
}

impl Assessment {
    pub(super) fn after(estimate: &DriverEstimate, order: Controls) -> Self {
        let (mut ghost, mut in_the_wall) = (estimate.start, 0.0f32);
        for step in 0..STEPS {
            ghost.roll(order, ghost.ground(), 1.0 / STEPS as f32);
            ghost.motion.at += estimate.drift(step, STEPS);
            if step % 3 == 2 {
                ghost.update_spot();
                in_the_wall = in_the_wall.max(WALL_MARGIN - ghost.clearance());
            }
        }
        // Nothing can be corrected until it lands.
        let mut flying = ghost;
        for _ in 0..FLIGHT_STEPS_MAX {
            if !flying.stance.is_in_the_air() {
                break;
            }
            flying.roll(order, flying.ground(), 1.0 / STEPS as f32);
            in_the_wall = in_the_wall.max(WALL_MARGIN - flying.clearance());
        }
        Self { in_the_wall, ..Self::at(&ghost, estimate) }
    }

    pub(super) fn at(end: &Ghost, estimate: &DriverEstimate) -> Self {
        let (course, motion) = (end.course, &end.motion);
        let limit = course.corners.speed_at(&course.line, end.spot.along) * end.safe_share();
        let limit = limit.min(end.jump_limit(end.spot.along));
        Self {
            in_the_wall: 0.0,
            too_fast_to_swerve: end.wall_ahead().map_or(0.0, |(_, excess)| excess),
            too_fast: (motion.velocity.length() - limit).max(0.0),
            spin: (motion.slide().abs() - 0.8 * from_milli(SPIN_FROM)).max(0.0),
            off_line: (veering(end, estimate) - VEERING_MAX * end.grip().sqrt()).max(0.0),
            too_slow: (PACE_LEAST * limit - motion.velocity.dot(end.tangent())).max(0.0),
            is_crawling: motion.forward_speed() < CRAWL,
        }
    }

    /// The wall, speed and spin measures as one cost, in m/s of excess speed.
    pub(super) fn danger(&self) -> f32 {
        2.0 * self.in_the_wall + self.too_fast_to_swerve + 0.8 * self.too_fast + 10.0 * self.spin
    }
}

/// A car's sideways speed relative to the path that would lead it onto the arrows.
fn veering(end: &Ghost, estimate: &DriverEstimate) -> f32 {
    let (course, motion, speed) = (end.course, &end.motion, end.motion.velocity.length());
    let (line, racing_line) = (&course.line, &course.racing_line);
    // Use the true position. Steering an erring ghost onto the arrows would make the car weave.
    let Spot { along, across, index } = line.follow(end.spot.index, motion.at - estimate.offset);
    let share = (ARROW_SHARE - ROOM_FOR_ERROR * estimate.error / course.half_width(index)).max(0.0);
    let to_arrows =
        (share * racing_line.offset(line, along) - across).clamp(-MEETING_METRES, MEETING_METRES);
    // From the grid there is no hurry to get across.
    let to_arrows = to_arrows * (speed / 12.0).min(1.0);
    // The less grip there is, the earlier a car must turn in.
    let turning_in = speed * (0.13 + 0.07 / end.grip());
    let towards = Vector::new(MEETING_METRES + MEETING_S * speed, to_arrows);
    let wanted = racing_line.direction(line, along + turning_in).rotate(towards);
    let swing = SWING_S * motion.spin - SWING_OF_A_SLIDE * motion.slide();
    // At low speed, the heading predicts the path better than the velocity does.
    let going = motion.velocity + motion.heading * (8.0 - speed).max(0.0);
    (angle_between(wanted, going) + swing).abs() * going.length()
}
