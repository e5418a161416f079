//! How fast a car can be going at each point of a circuit and still make the corners ahead.

use crate::{
    car::GRAVITY,
    ground::Ground,
    line::{Line, Spot},
    racing_line::RacingLine,
};

/// The share of the grip left for braking while the car is also being steered.
const BRAKING_GRIP: f32 = 0.8;
/// The most that a corner's radius may exceed the racing line's, as a factor.
const HAIRPIN_SLACK: f32 = 1.18;
/// The limit where no corner sets one. It is above any car's top speed.
const UNLIMITED: f32 = 100.0;

pub(crate) struct Corners(Vec<Limit>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) speed: f32,
    /// How far off the corner that sets the limit is.
    pub(crate) corner_distance: f32,
    pub(crate) corner_speed: f32,
}

impl Corners {
    pub(crate) fn new(line: &Line, racing_line: &RacingLine, grounds: &[Ground]) -> Self {
        let count = line.count();
        let in_corner = |index: usize| {
            let radius = 1.0 / racing_line.curvature(index).abs().max(1e-5);
            // In a hairpin the racing line is short and tight, and a car may as well keep to the middle.
            let radius = radius
                .max((1.0 / line.curvature(index).abs().max(1e-5)).min(HAIRPIN_SLACK * radius));
            let speed = (grounds[index].cornering() * GRAVITY * radius).sqrt().min(UNLIMITED);
            Limit { speed, corner_distance: 0.0, corner_speed: speed }
        };
        let mut limits: Vec<_> = (0..count).map(in_corner).collect();
        // Go round twice, so that braking for the first corner carries back over the finish line.
        for index in (0..count).rev().cycle().take(2 * count) {
            let ahead = limits[line.next(index)];
            let braking =
                2.0 * BRAKING_GRIP * grounds[index].grip * GRAVITY * racing_line.length_from(index);
            let speed = (ahead.speed * ahead.speed + braking).sqrt();
            let speed = speed.min(limits[index].speed);
            // While the limit is still falling, the corner to report is further on.
            if speed > ahead.speed {
                let corner_distance = ahead.corner_distance + line.spacing();
                limits[index] = Limit { speed, corner_distance, ..ahead };
            }
        }
        Self(limits)
    }

    pub(crate) fn speed_at(&self, line: &Line, along: f32) -> f32 {
        let (index, share) = line.split(along);
        let (here, next) = (self.0[index].speed, self.0[line.next(index)].speed);
        here + (next - here) * share
    }

    /// The first limit that a car would break by holding its speed for some time.
    pub(crate) fn breach(&self, line: &Line, from: Spot, speed: f32, hold_s: f32) -> Option<Limit> {
        let steps = (speed * hold_s / line.spacing()) as usize;
        (0..=steps.min(line.count())).find_map(|step| {
            let limit = self.0[(from.index + step) % line.count()];
            let corner_distance = limit.corner_distance + step as f32 * line.spacing();
            (speed > limit.speed).then_some(Limit { corner_distance, ..limit })
        })
    }
}
