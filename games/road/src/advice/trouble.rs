//! How badly a ghost is placed on a circuit at the end of a turn. Each measure is 0 when all is well.

use rapier2d::math::Vector;
use turnpike_road_types::{Controls, SPIN_FROM};

use super::CRAWL;
use crate::{
    ghost::Ghost,
    line::Spot,
    preview::Imagined,
    racing_line::ARROW_SHARE,
    units::{angle_between, from_milli},
};

/// A rough ghost is enough to tell which of two orders is the better.
const STEPS: usize = 12;
/// The room that a rough ghost must leave to a wall, in metres.
const WALL_MARGIN: f32 = 0.4;
/// On asphalt, how fast a car may be veering from its way to the arrows before it is told, in m/s.
const VEERING_MAX: f32 = 1.0;
/// Below this share of what the corners allow, it is told that it could go faster.
const PACE_LEAST: f32 = 0.81;
/// For each metre of its driver's error, a car is led this much nearer to the middle of the road.
const ROOM_FOR_ERROR: f32 = 0.35;
/// It is led to meet the arrows so many metres and seconds ahead, and no more steeply than at 45°.
const MEETING_METRES: f32 = 7.0;
const MEETING_S: f32 = 0.8;
/// A car goes on turning after the wheel is centred: for so many seconds at its present rate, and by
/// this share of the angle of its slide.
const SWING_S: f32 = 0.17;
const SWING_OF_A_SLIDE: f32 = 0.3;

pub(super) struct Trouble {
    /// In metres, at the deepest.
    in_the_wall: f32,
    /// In m/s, to steer clear of the walls ahead.
    too_fast_to_swerve: f32,
    /// In m/s, for the corners ahead on any line.
    pub(super) too_fast: f32,
    /// In radians.
    pub(super) spin: f32,
    /// In m/s sideways.
    pub(super) off_line: f32,
    /// In m/s.
    pub(super) too_slow: f32,
    pub(super) is_crawling: bool,
}

impl Trouble {
    pub(super) fn after(imagined: &Imagined, order: Controls) -> Self {
        let (mut ghost, mut in_the_wall) = (imagined.start, 0.0f32);
        for step in 0..STEPS {
            ghost.roll(order, ghost.ground(), 1.0 / STEPS as f32);
            ghost.motion.at += imagined.drift(step, STEPS);
            if step % 3 == 2 {
                ghost.update_spot();
                in_the_wall = in_the_wall.max(WALL_MARGIN - ghost.clearance());
            }
        }
        Self { in_the_wall, ..Self::at(&ghost, imagined) }
    }

    pub(super) fn at(end: &Ghost, imagined: &Imagined) -> Self {
        let (course, motion) = (end.course, &end.motion);
        let limit = course.corners.speed_at(&course.line, end.spot.along) * end.safe_share();
        Self {
            in_the_wall: 0.0,
            too_fast_to_swerve: end.wall_ahead().map_or(0.0, |(_, excess)| excess),
            too_fast: (motion.velocity.length() - limit).max(0.0),
            spin: (motion.slide().abs() - 0.8 * from_milli(SPIN_FROM)).max(0.0),
            off_line: (veering(end, imagined) - VEERING_MAX * end.grip().sqrt()).max(0.0),
            too_slow: (PACE_LEAST * limit - motion.velocity.dot(end.tangent())).max(0.0),
            is_crawling: motion.forward_speed() < CRAWL,
        }
    }

    /// As if it were all so many m/s too fast.
    pub(super) fn danger(&self) -> f32 {
        2.0 * self.in_the_wall + self.too_fast_to_swerve + 0.8 * self.too_fast + 10.0 * self.spin
    }
}

/// How fast a car is going sideways from the way that would lead it onto the arrows.
fn veering(end: &Ghost, imagined: &Imagined) -> f32 {
    let (course, motion, speed) = (end.course, &end.motion, end.motion.velocity.length());
    let (line, racing_line) = (&course.line, &course.racing_line);
    // This goes by where the car will really be. To steer a misplaced ghost onto the arrows is to weave.
    let Spot { along, across, index } = line.follow(end.spot.index, motion.at - imagined.offset);
    let share = (ARROW_SHARE - ROOM_FOR_ERROR * imagined.error / course.half_width(index)).max(0.0);
    let astray =
        (share * racing_line.offset(line, along) - across).clamp(-MEETING_METRES, MEETING_METRES);
    // From the grid there is no hurry to get across.
    let astray = astray * (speed / 12.0).min(1.0);
    // The less grip there is, the earlier a car must turn in.
    let turning_in = speed * (0.13 + 0.07 / end.grip());
    let towards = Vector::new(MEETING_METRES + MEETING_S * speed, astray);
    let wanted = racing_line.direction(line, along + turning_in).rotate(towards);
    let swing = SWING_S * motion.spin - SWING_OF_A_SLIDE * motion.slide();
    // At a crawl, the way that it points says more than the way that it rolls.
    let going = motion.velocity + motion.heading * (8.0 - speed).max(0.0);
    (angle_between(wanted, going) + swing).abs() * going.length()
}
