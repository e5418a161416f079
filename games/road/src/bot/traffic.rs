//! Where a bot expects the cars near it to be over the next few seconds.

use rapier2d::math::Vector;
use turnpike_engine::TICKS;
use turnpike_protocol::road::{Controls, Vehicle, VehicleId, VehicleStatus, View};

use super::motion_of;
use crate::{
    car::Motion,
    course::Course,
    ghost::Ghost,
    line::{Line, Spot},
    units::{direction, vector},
};

pub(super) const SAMPLES_PER_SECOND: usize = 8;
pub(super) const SECONDS_MAX: usize = 6;
const SAMPLES: usize = SAMPLES_PER_SECOND * SECONDS_MAX;
/// Only the nearest are watched, so that a bot costs the same in any crowd.
const WATCHED_MAX: usize = 8;
/// Of a usual car.
const LENGTH: f32 = 4.4;
/// A car is taken as two discs, fore and aft. This far apart, they are as good as touching.
const TOUCHING: f32 = 0.3;
/// How much of its turning a car in an arena is expected to keep from one sample to the next.
const TURN_KEPT: f32 = 0.88;
/// How much further apart they must be for the cars' corners to clear as well.
const CORNERS: f32 = 0.5;
/// The room to leave a car that is moving, as it may not do what is expected.
const ELBOW_ROOM: f32 = 1.6;
const LAUNCH_ACCELERATION: f32 = 3.0;

/// Slower than this, a car is something to drive round.
const STANDING: f32 = 2.0;
/// Between centres, when passing a standing car that may be sideways.
const BERTH: f32 = 4.6;

pub(super) type Path = [Motion; SAMPLES];

pub(super) struct Traffic {
    /// With each car's size.
    paths: Vec<(Path, Vector)>,
    standing: Vec<Spot>,
}

/// Coming too near to other cars.
#[derive(Default)]
pub(super) struct Clash {
    pub(super) cost: f32,
    /// It runs into one that is hardly moving, and would get no further.
    pub(super) blocked: bool,
}

impl Traffic {
    pub(super) fn around(course: &Course, view: &View, own: VehicleId, start: &Ghost) -> Self {
        let here = start.motion;
        let ahead = here.at + here.velocity;
        let reach = 25.0 + 4.0 * here.velocity.length();
        let mut near: Vec<_> = (view.vehicles.iter())
            .filter(|other| other.id != own && other.status.is_solid())
            .map(|other| (vector([other.x, other.y]).distance(ahead), other))
            .filter(|(distance, _)| *distance < reach)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        // On the grid everyone is still, and about to go.
        let launching = view.turns_left == course.scene.max_turns;
        // A car well behind has to look out for itself.
        let matters = |other: &Motion| {
            other.velocity.length() < 3.0 || (other.at - here.at).dot(here.heading) > -LENGTH
        };
        let others =
            near.into_iter().map(|(_, other)| other).filter(|other| matters(&motion_of(other)));
        let path = |other: &Vehicle| match other.status {
            VehicleStatus::Driving => predict(course, motion_of(other), launching),
            _ => stopping(motion_of(other)),
        };
        let paths: Vec<_> =
            others.take(WATCHED_MAX).map(|other| (path(other), vector(other.size))).collect();
        let standing = paths.iter().map(|(path, _)| path[SAMPLES - 1]);
        let standing = standing.filter(|other| other.velocity.length() < STANDING);
        Self { standing: standing.map(|other| course.line.locate(other.at)).collect(), paths }
    }

    /// If a car stands in a lane within `reach` ahead: how far ahead, and the nearest lane past it
    /// that is within `room` of the centre line.
    pub(super) fn way_round(
        &self,
        line: &Line,
        from: Spot,
        reach: f32,
        room: f32,
    ) -> Option<(f32, f32)> {
        let ahead =
            self.standing.iter().map(|other| (line.gap(from.along, other.along), other.across));
        let ahead = ahead.filter(|(gap, _)| (-LENGTH / 2.0..reach).contains(gap));
        let in_the_way = |lane: f32| {
            ahead.clone().filter(move |(_, across)| (across - lane).abs() < BERTH - 0.01)
        };
        let gap = in_the_way(from.across).map(|(gap, _)| gap).min_by(f32::total_cmp)?;
        let lanes = ahead.clone().flat_map(|(_, across)| [across - BERTH, across + BERTH]);
        let open = lanes.filter(|lane| lane.abs() <= room && in_the_way(*lane).next().is_none());
        let detour = |lane: &f32| (lane - from.across).abs();
        Some((gap, open.min_by(|a, b| detour(a).total_cmp(&detour(b)))?))
    }

    /// How a car that set out from `start` fares against the others, `sample + 1` samples from now.
    pub(super) fn clash(&self, sample: usize, start: &Ghost, car: &Motion) -> Clash {
        let mut clash = Clash::default();
        for (path, size) in &self.paths {
            let (other, sizes) = (&path[sample], [start.handling.size(), *size]);
            let reach = (sizes[0] + sizes[1]) / 2.0 + TOUCHING;
            if other.at.distance(car.at) > reach.x + ELBOW_ROOM {
                continue;
            }
            let gap = gap_between(car, other, sizes);
            let room = gap.length() - reach.y;
            let closing_speed = (car.velocity - other.velocity).dot(gap.normalize_or_zero());
            if room < 0.0 && closing_speed > 0.0 {
                clash.cost += 2.0 + 1.5 * closing_speed;
            }
            // A car that starts too near may stay as near while it backs away.
            clash.blocked |= other.velocity.length() < STANDING
                && room < CORNERS
                && gap.length() < gap_between(&start.motion, other, sizes).length() - 0.1;
            let wariness = (car.velocity.length() / 10.0).min(1.0);
            clash.cost += wariness * (ELBOW_ROOM - room).max(0.0);
        }
        clash
    }
}

/// From one car's disc to the other's, for the nearest two.
fn gap_between(car: &Motion, other: &Motion, sizes: [Vector; 2]) -> Vector {
    let discs = |of: &Motion, size: Vector| {
        [-0.5, 0.5].map(|way| of.at + of.heading * (way * (size.x - size.y)))
    };
    let shorter =
        |a: Vector, b: Vector| if b.length_squared() < a.length_squared() { b } else { a };
    let gaps = discs(other, sizes[1]).map(|theirs| discs(car, sizes[0]).map(|ours| theirs - ours));
    gaps.into_iter().flatten().fold(Vector::splat(1e3), shorter)
}

/// A car that is racing keeps its lane and brakes for corners. Any other goes on as it is going.
pub(super) fn predict(course: &Course, mut car: Motion, launching: bool) -> Path {
    let dt = 1.0 / SAMPLES_PER_SECOND as f32;
    let line = &course.line;
    let spot = line.locate(car.at);
    let (mut along, mut speed) = (spot.along, car.velocity.dot(line.tangent(spot.index)));
    let racing = course.is_circuit() && (launching || speed > STANDING);
    std::array::from_fn(|_| {
        if racing {
            speed += if launching { LAUNCH_ACCELERATION * dt } else { 0.0 };
            speed = speed.min(course.corners.speed_at(line, along) * 0.9);
            // An inside lane covers the centre line faster than the car moves.
            let (further, _) = line.place(along + 1.0, spot.across);
            along += speed * dt / further.distance(line.place(along, spot.across).0).max(0.3);
            (car.at, car.heading) = line.place(along, spot.across);
            car.velocity = car.heading * speed;
        } else {
            let turn = direction(car.spin * dt);
            (car.heading, car.velocity) = (car.heading.rotate(turn), car.velocity.rotate(turn));
            car.spin *= TURN_KEPT;
            car.at += car.velocity * dt;
        }
        car
    })
}

/// A car that is out slides to a halt.
fn stopping(mut car: Motion) -> Path {
    const BRAKING: f32 = 6.0;
    let dt = 1.0 / SAMPLES_PER_SECOND as f32;
    std::array::from_fn(|_| {
        car.velocity -= car.velocity.clamp_length_max(BRAKING * dt);
        car.at += car.velocity * dt;
        car
    })
}

impl Ghost<'_> {
    /// Moves on by one sample, and gives its hardest blow against a wall. Only the second that will
    /// really be played needs every tick.
    pub(super) fn advance(&mut self, order: Controls, exact: bool) -> Option<f32> {
        let steps = TICKS / SAMPLES_PER_SECOND / if exact { 1 } else { 2 };
        let dt = 1.0 / (steps * SAMPLES_PER_SECOND) as f32;
        (0..steps).filter_map(|_| self.step(order, dt).impact).max_by(f32::total_cmp)
    }
}
