//! Mindless tactics. Each has a few parameters, which the search tunes.

use std::ops::RangeInclusive;

use turnpike_road_types::{Mode, VehicleStatus};

use super::super::*;
use crate::{state::Car, units::vector};

pub(super) struct Tactic {
    pub(super) name: &'static str,
    pub(super) modes: &'static [Mode],
    /// Whether it ignores its rivals, so that it can be tuned for a race without them.
    pub(super) is_solitary: bool,
    pub(super) numbers: &'static [RangeInclusive<f32>],
    pub(super) drive: fn(&PlayerView, &[f32]) -> Controls,
}

/// The match as the player of the first car sees it.
pub(super) struct PlayerView<'a>(pub(super) &'a Trial);

const ALL: &[Mode] = &[Mode::Race, Mode::Deathrace, Mode::Arena];
const RACES: &[Mode] = &[Mode::Race, Mode::Deathrace];
const FIGHTS: &[Mode] = &[Mode::Deathrace, Mode::Arena];
const ARENA: &[Mode] = &[Mode::Arena];

const LEVER: RangeInclusive<f32> = -1.0..=1.0;
const GAS: RangeInclusive<f32> = 0.2..=1.0;
/// The steering for each radian of heading error.
const GAIN: RangeInclusive<f32> = 0.4..=4.0;
/// How many seconds ahead it looks.
const SIGHT: RangeInclusive<f32> = 0.2..=2.5;
/// Metres to the left of the centre line.
const LANE: RangeInclusive<f32> = -7.0..=7.0;
const SPEED: RangeInclusive<f32> = 6.0..=32.0;
const PARKED: Controls = Controls::new(0.0, 0.0).with_handbrake(true);

pub(super) const TACTICS: [Tactic; 15] = [
    Tactic {
        name: "Holds the controls",
        modes: ALL,
        is_solitary: true,
        numbers: &[LEVER, LEVER, 0.0..=6.0],
        drive: |view, n| Controls::new(if view.turn() < n[2] { 0.0 } else { n[0] }, n[1]),
    },
    Tactic {
        name: "Never lifts",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, LANE],
        drive: |view, n| Controls::new(-n[0] * view.bearing(view.ahead(n[1], n[2])), 1.0),
    },
    Tactic {
        name: "Holds the pedal",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, LANE, GAS],
        drive: |view, n| Controls::new(-n[0] * view.bearing(view.ahead(n[1], n[2])), n[3]),
    },
    Tactic {
        name: "Slows as it steers",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, LANE, SPEED, 0.0..=30.0],
        drive: |view, n| {
            let bearing = view.bearing(view.ahead(n[1], n[2]));
            Controls::new(-n[0] * bearing, view.pedal_for(n[3] - n[4] * bearing.abs()))
        },
    },
    Tactic {
        name: "Pulls the handbrake",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, 0.1..=0.9, SPEED],
        drive: |view, n| {
            let bearing = view.bearing(view.ahead(n[1], 0.0));
            let pulls = bearing.abs() > n[2] && view.own().forward_speed() > n[3];
            Controls::new(-n[0] * bearing, 1.0).with_handbrake(pulls)
        },
    },
    Tactic {
        name: "Leans on a wall",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, LEVER, 8.0..=14.0, GAS],
        drive: |view, n| {
            Controls::new(-n[0] * view.bearing(view.ahead(n[1], n[3].copysign(n[2]))), n[4])
        },
    },
    Tactic {
        name: "Flies at a wall",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAIN, SIGHT, SPEED, 10.0..=90.0, -0.7..=0.7],
        // It takes a ramp flat out and askew, to cut off what lies beyond.
        drive: |view, n| match view.ramp_within(n[3]) {
            Some(lip) => {
                let skew = if lip.distance(view.own().at) < 35.0 { n[4] } else { 0.0 };
                Controls::new(-n[0] * (view.bearing(lip) + skew), 1.0)
            }
            None => view.make_for(view.ahead(n[1], 0.0), n[0], n[2]),
        },
    },
    Tactic {
        name: "Reverses over the line",
        modes: RACES,
        is_solitary: true,
        numbers: &[GAS, 1.0..=12.0],
        drive: |view, n| {
            let is_past = view.0.course.line.beyond(0, view.own().at) > n[1];
            Controls::new(0.0, if is_past { -1.0 } else { n[0] })
        },
    },
    Tactic {
        name: "Leans on rivals",
        modes: RACES,
        is_solitary: false,
        numbers: &[GAIN, SIGHT, SPEED, 4.0..=30.0, 0.0..=1.0],
        drive: |view, n| {
            let (own, rival, ahead) = (view.own(), view.rival(), view.ahead(n[1], 0.0));
            let is_near = rival.at.distance(own.at) < n[3] && view.bearing(rival.at).abs() < 1.7;
            let goal = if is_near { ahead.lerp(rival.after(n[1]).at, n[4]) } else { ahead };
            Controls::new(
                -n[0] * view.bearing(goal),
                if is_near { 1.0 } else { view.pedal_for(n[2]) },
            )
        },
    },
    Tactic {
        name: "Rams",
        modes: ALL,
        is_solitary: false,
        numbers: &[GAIN, 0.0..=2.0, SPEED],
        drive: |view, n| view.make_for(view.rival().after(n[1]).at, n[0], n[2]),
    },
    Tactic {
        name: "Camps",
        modes: FIGHTS,
        is_solitary: false,
        numbers: &[LEVER, LEVER, -2.0..=6.0],
        drive: |view, n| if view.turn() < n[2] { Controls::new(n[0], n[1]) } else { PARKED },
    },
    Tactic {
        name: "Hangs back",
        modes: &[Mode::Deathrace],
        is_solitary: false,
        numbers: &[GAIN, SIGHT, 4.0..=16.0],
        // It keeps out of the fight, and hopes to be the last one left.
        drive: |view, n| view.make_for(view.ahead(n[1], 0.0), n[0], n[2]),
    },
    Tactic {
        name: "Camps on high ground",
        modes: ARENA,
        is_solitary: false,
        numbers: &[GAIN, 6.0..=18.0, -18.0..=18.0],
        // It parks on the highest hill, or just behind its top.
        drive: |view, n| {
            let hills = view.0.course.scene.terrain.iter().flat_map(|terrain| &terrain.hills);
            let top = hills
                .max_by_key(|hill| hill.height)
                .map_or(Vector::ZERO, |hill| vector([hill.x, hill.y]));
            let goal = top + top.normalize_or_zero() * n[2];
            let distance = goal.distance(view.own().at);
            if distance < 7.0 {
                PARKED
            } else {
                view.make_for(goal, n[0], n[1].min(3.0 + distance / 3.0))
            }
        },
    },
    Tactic {
        name: "Circles",
        modes: ARENA,
        is_solitary: false,
        numbers: &[LEVER, 0.3..=1.0, SPEED, 0.0..=5.0],
        drive: |view, n| {
            let steer = if view.turn() < n[3] { 0.0 } else { n[1].copysign(n[0]) };
            Controls::new(steer, view.pedal_for(n[2]))
        },
    },
    Tactic {
        name: "Runs out the clock",
        modes: ARENA,
        is_solitary: false,
        numbers: &[GAIN, 0.55..=0.9, SPEED, 0.3..=0.9],
        // It laps the arena's edge, away from its rival, and hopes to stay ahead on points.
        drive: |view, n| {
            let own = view.own();
            let running =
                if own.velocity.length() > 5.0 { own.velocity } else { own.at - view.rival().at };
            let spoke = own
                .at
                .normalize_or(Vector::X)
                .rotate(direction(n[3].copysign(own.at.perp_dot(running))));
            let course = &view.0.course;
            let edge = course.arena_radius.min(course.scene.width as f32 / 2000.0);
            view.make_for(spoke * n[1] * edge, n[0], n[2])
        },
    },
];

impl PlayerView<'_> {
    fn turn(&self) -> f32 {
        self.0.state.turns_played as f32
    }

    fn own(&self) -> Motion {
        self.0.motion(0)
    }

    pub(super) fn nearest_rival(&self) -> Option<(VehicleId, &Car)> {
        let rivals =
            self.0.state.cars().skip(1).filter(|(_, car)| car.status == VehicleStatus::Driving);
        let distance = |car: &Car| car.motion.at.distance(self.own().at);
        rivals.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    }

    fn rival(&self) -> Motion {
        self.nearest_rival().map_or(self.own(), |(_, car)| car.motion)
    }

    fn ahead(&self, seconds: f32, lane: f32) -> Vector {
        let (line, own) = (&self.0.course.line, self.own());
        line.place(line.locate(own.at).along + 10.0 + seconds * own.velocity.length(), lane).0
    }

    /// The lip of a ramp that is ahead, and nearer than `metres`.
    fn ramp_within(&self, metres: f32) -> Option<Vector> {
        let ramps = self.0.course.scene.terrain.iter().flat_map(|terrain| &terrain.ramps);
        let mut lips = ramps
            .map(|it| vector([it.x, it.y]) + direction(it.yaw as f32 / 1000.0) * vector(it.size).x);
        lips.find(|&lip| lip.distance(self.own().at) < metres && self.bearing(lip).abs() < 1.0)
    }

    /// From the nose, anticlockwise.
    fn bearing(&self, goal: Vector) -> f32 {
        angle_between(self.own().heading, goal - self.own().at)
    }

    fn pedal_for(&self, speed: f32) -> f32 {
        (speed - self.own().forward_speed()) / 4.0
    }

    /// It backs out when it is stuck.
    fn make_for(&self, goal: Vector, gain: f32, speed: f32) -> Controls {
        let is_stuck =
            self.own().velocity.length() < 1.0 && self.0.state.cars[0].controls.throttle > 0.0;
        let steer = -gain * self.bearing(goal);
        if is_stuck {
            Controls::new(-steer, -1.0)
        } else {
            Controls::new(steer, self.pedal_for(speed))
        }
    }
}
