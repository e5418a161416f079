//! Where a bot expects the cars near it to be over the next few seconds.

use rapier2d::math::Vector;
use turnpike_engine::TICKS;
use turnpike_road_types::{Controls, PropKind, Vehicle, VehicleId, VehicleStatus, View};

use super::motion_of;
use crate::{
    car::{GRAVITY, Motion},
    course::{Course, LOW_COVER_HEIGHT},
    ghost::Ghost,
    line::{Line, Spot},
    units::{direction, vector},
};

pub(super) const SAMPLES_PER_SECOND: usize = 8;
pub(super) const SECONDS_MAX: usize = 6;
const SAMPLES: usize = SAMPLES_PER_SECOND * SECONDS_MAX;
/// Only the nearest cars are considered, so a bot's CPU time does not grow with the crowd.
const WATCHED_MAX: usize = 8;
/// The length of a typical car, in metres.
const LENGTH: f32 = 4.4;
/// A car is modelled as two discs, front and rear. Discs this close count as touching.
const TOUCHING: f32 = 0.3;
/// How much of its turning a car in an arena is expected to keep from one sample to the next:
/// while its order holds, and afterwards.
const TURN_KEPT: [f32; 2] = [0.97, 0.9];
/// How much further apart they must be for the cars' corners to clear as well.
const CORNERS: f32 = 0.5;
/// The room to leave a car that is moving, as it may not do what is expected.
const MOVING_ROOM: f32 = 1.6;
/// The same in a race, where bots that are too polite hold each other up: beside a car that has the
/// right of way, and beside one that must give way.
const RACING_ROOM: [f32; 2] = [1.2, 0.4];
const STANDING_ROOM: f32 = 1.7;
/// After this many samples, a car that must give way is assumed to have done so.
const RIGHT_OF_WAY_SAMPLES: usize = 6;
/// The cost of nearing each kind of obstacle, where a moving car costs 1.
const STANDING_WEIGHT: f32 = 4.0;
const BARREL_WEIGHT: f32 = 0.6;
const HAZARD_WEIGHT: f32 = 2.0;
/// The share of the grip that a racing car is expected to speed up with.
const ACCELERATING_GRIP: f32 = 0.35;
/// The share of its distance from the racing line that it is expected to close in a second.
const CLOSING_ON_THE_LINE: f32 = 0.4;

/// Slower than this, a car is something to drive round.
const STANDING: f32 = 2.0;
/// The distance between centres when passing a stopped car, which may be sideways.
const CLEARANCE: f32 = 4.6;

pub(super) type Path = [Motion; SAMPLES];

struct Other {
    path: Path,
    size: Vector,
    /// True if it is moving and its centre is behind the bot's.
    must_give_way: bool,
}

pub(super) struct Traffic {
    others: Vec<Other>,
    standing: Vec<Spot>,
    /// The positions and weights of barrels, mines and oil.
    debris: Vec<(Vector, f32)>,
}

/// The cost of coming too near to other cars.
#[derive(Default)]
pub(super) struct Clash {
    pub(super) cost: f32,
    /// The car runs into one that has almost stopped, and would get no further.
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
        let other = |other: &Vehicle| {
            let (path, now) = (path(other), motion_of(other));
            // Of two that are level, the one on the left goes first.
            let lead = (now.at - here.at).dot(start.tangent() + 0.05 * start.tangent().perp());
            let must_give_way = lead < 0.0 && path[SAMPLES - 1].velocity.length() >= STANDING;
            Other { path, size: vector(other.size), must_give_way }
        };
        let others: Vec<_> = others.take(WATCHED_MAX).map(other).collect();
        let standing = others.iter().map(|other| other.path[SAMPLES - 1]);
        let standing = standing.filter(|other| other.velocity.length() < STANDING);
        let barrels = view.props.iter().filter(|prop| prop.kind == PropKind::Barrel);
        let barrels = barrels.map(|prop| (vector([prop.x, prop.y]), BARREL_WEIGHT));
        let hazards =
            view.hazards.iter().map(|hazard| (vector([hazard.x, hazard.y]), HAZARD_WEIGHT));
        let is_ahead =
            |at: Vector| at.distance(ahead) < reach && (at - here.at).dot(here.heading) > 0.0;
        let mut debris: Vec<_> = barrels.chain(hazards).filter(|(at, _)| is_ahead(*at)).collect();
        debris.sort_by(|a, b| a.0.distance_squared(ahead).total_cmp(&b.0.distance_squared(ahead)));
        debris.truncate(WATCHED_MAX);
        let standing = standing.map(|other| course.line.locate(other.at)).collect();
        Self { standing, others, debris }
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
            ahead.clone().filter(move |(_, across)| (across - lane).abs() < CLEARANCE - 0.01)
        };
        let gap = in_the_way(from.across).map(|(gap, _)| gap).min_by(f32::total_cmp)?;
        let lanes = ahead.clone().flat_map(|(_, across)| [across - CLEARANCE, across + CLEARANCE]);
        let open = lanes.filter(|lane| lane.abs() <= room && in_the_way(*lane).next().is_none());
        let detour = |lane: &f32| (lane - from.across).abs();
        Some((gap, open.min_by(|a, b| detour(a).total_cmp(&detour(b)))?))
    }

    pub(super) fn is_blocking(&self, start: &Ghost) -> bool {
        let gap = |other: &Spot| start.course.line.gap(start.spot.along, other.along);
        let in_the_way = |other: &Spot| (other.across - start.spot.across).abs() < CLEARANCE;
        let is_near = |other: &Spot| (-LENGTH / 2.0..3.0 * LENGTH).contains(&gap(other));
        self.standing.iter().any(|other| is_near(other) && in_the_way(other))
    }

    pub(super) fn has_standing(&self) -> bool {
        !self.standing.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.others.is_empty() && self.debris.is_empty()
    }

    /// How many metres too near a car is to whatever is nearest, `sample + 1` samples from now.
    pub(super) fn crowding(&self, sample: usize, ghost: &Ghost) -> f32 {
        const CLEAR: f32 = -8.0;
        let (car, size) = (&ghost.motion, ghost.handling.size());
        let is_near = |at: Vector| at.distance_squared(car.at) < 9.0 * 9.0;
        let matters = |other: &&Other| {
            is_near(other.path[sample].at)
                && (!other.must_give_way || sample < RIGHT_OF_WAY_SAMPLES)
        };
        let mut worst = CLEAR;
        for other in self.others.iter().filter(matters) {
            let motion = &other.path[sample];
            // A car that is standing will surely be there, and would stop this one dead.
            let (room, weight) = match motion.velocity.length_squared() < STANDING * STANDING {
                true => (STANDING_ROOM, STANDING_WEIGHT),
                false => (RACING_ROOM[usize::from(other.must_give_way)], 1.0),
            };
            let gap = gap_between(car, motion, [size, other.size]).length();
            worst = worst.max(weight * ((size.y + other.size.y) / 2.0 + room - gap));
        }
        if ghost.stance.lift >= LOW_COVER_HEIGHT {
            return worst;
        }
        // Stretch each obstacle along the car's path, so that it cannot fall between two samples.
        for &(at, weight) in self.debris.iter().filter(|(at, _)| is_near(*at)) {
            let way = car.velocity.normalize_or(car.heading);
            let ahead = (way.dot(at - car.at).abs() - size.x / 2.0).max(0.0);
            let gap = Vector::new(ahead, way.perp_dot(at - car.at)).length();
            worst = worst.max(weight * (size.y + 0.5 - gap));
        }
        worst
    }

    /// The clash with other cars, `sample + 1` samples from now, of a car that began at `start`.
    pub(super) fn clash(&self, sample: usize, start: &Ghost, car: &Motion) -> Clash {
        let mut clash = Clash::default();
        for Other { path, size, .. } in &self.others {
            let (other, sizes) = (&path[sample], [start.handling.size(), *size]);
            let reach = (sizes[0] + sizes[1]) / 2.0 + TOUCHING;
            if other.at.distance(car.at) > reach.x + MOVING_ROOM {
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
            clash.cost += wariness * (MOVING_ROOM - room).max(0.0);
        }
        clash
    }
}

/// The shortest vector from the centre of one of `car`'s discs to one of `other`'s.
fn gap_between(car: &Motion, other: &Motion, sizes: [Vector; 2]) -> Vector {
    let front = |of: &Motion, size: Vector| of.heading * (0.5 * (size.x - size.y));
    let (ours, theirs) = (front(car, sizes[0]), front(other, sizes[1]));
    let mut shortest = Vector::splat(1e3);
    for theirs in [other.at - theirs, other.at + theirs] {
        for gap in [theirs - (car.at - ours), theirs - (car.at + ours)] {
            if gap.length_squared() < shortest.length_squared() {
                shortest = gap;
            }
        }
    }
    shortest
}

/// Assumes that a racing car joins the racing line and brakes for corners, and that others carry on.
pub(super) fn predict(course: &Course, mut car: Motion, launching: bool) -> Path {
    let dt = 1.0 / SAMPLES_PER_SECOND as f32;
    let (line, racing_line) = (&course.line, &course.racing_line);
    let spot = line.locate(car.at);
    let (mut along, mut speed) = (spot.along, car.velocity.dot(line.tangent(spot.index)));
    let racing = course.is_circuit() && (launching || speed > STANDING);
    let (mut across, mut drift) = (spot.across, line.tangent(spot.index).perp_dot(car.velocity));
    std::array::from_fn(|sample| {
        if racing {
            let index = line.split(along).0;
            let grip = course.grounds[index].grip * GRAVITY;
            speed = (speed + ACCELERATING_GRIP * grip * dt)
                .min((course.corners.speed_at(line, along) * 0.95).max(speed - grip * dt));
            let wanted = CLOSING_ON_THE_LINE
                * (racing_line.offset(line, along + speed) - across)
                * (speed / 15.0).min(1.0);
            drift += (wanted - drift) * dt;
            let room = course.half_width(index) - 1.0;
            across = (across + drift * dt).clamp(-room, room);
            // An inside lane covers the centre line faster than the car moves.
            along += speed * dt / (1.0 - line.curvature(index) * across).max(0.3);
            (car.at, car.heading) = line.place(along, across);
            car.velocity = car.heading * speed;
        } else {
            let turn = direction(car.spin * dt);
            (car.heading, car.velocity) = (car.heading.rotate(turn), car.velocity.rotate(turn));
            car.spin *= if sample < SAMPLES_PER_SECOND { TURN_KEPT[0] } else { TURN_KEPT[1] };
            car.at += car.velocity * dt;
        }
        car
    })
}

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
    /// Advances one sample, and returns the hardest wall impact. Only the first second, which will
    /// really be played, needs to be `exact` to the tick.
    pub(super) fn advance(&mut self, order: Controls, exact: bool) -> Option<f32> {
        let steps = TICKS / SAMPLES_PER_SECOND / if exact { 1 } else { 2 };
        let dt = 1.0 / (steps * SAMPLES_PER_SECOND) as f32;
        (0..steps).filter_map(|_| self.step(order, dt).impact).max_by(f32::total_cmp)
    }
}
