//! How fast a car can be going at each point of a circuit and still make the corners, or the jumps, ahead.

use turnpike_road_types::height_map::HeightMap;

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
pub(crate) const UNLIMITED: f32 = 100.0;
/// On a wider curve than this, in metres, a car can afford to go light over a crest.
const CREST_RADIUS_MAX: f32 = 150.0;
/// However steep the descent, a car is taken to brake with this many g.
const BRAKING_MIN: f32 = 0.1;

pub(crate) struct SpeedLimits {
    limits: Vec<Limit>,
    /// From each point to the next, how far a car can lower the square of its speed.
    braking: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) speed: f32,
    /// How far off the corner that sets the limit is.
    pub(crate) corner_distance: f32,
    pub(crate) corner_speed: f32,
}

/// The shape of the ground along the racing line, at one point.
#[derive(Clone, Copy, Default)]
struct Slopes {
    grade: f32,
    /// The fall for each metre towards the inside of the bend.
    bank: f32,
    /// The vertical curvature, positive in a dip.
    dip: f32,
}

impl Slopes {
    fn at(line: &Line, racing_line: &RacingLine, road: &HeightMap, index: usize) -> Self {
        let slopes = |steps: f32| {
            let along = line.wrap((index as f32 + steps) * line.spacing());
            let (spot, at) = racing_line.place(line, along);
            let (gradient, way) =
                (road.without_ramps(spot, at).gradient, racing_line.direction(line, along));
            (way.dot(gradient), way.perp_dot(gradient))
        };
        let [(before, _), (grade, left), (after, _)] = [-2.0, 0.0, 2.0].map(slopes);
        let bank = -left * racing_line.curvature(index).signum();
        Self { grade, bank, dip: (after - before) / (4.0 * racing_line.length_from(index)) }
    }

    /// The highest speed round a curve, for tyres that give `cornering` g on level ground.
    fn corner_speed(self, cornering: f32, radius: f32) -> f32 {
        let dip = if radius < CREST_RADIUS_MAX { self.dip.min(0.0) } else { 0.0 };
        // Speed presses a car into a bank, and lifts it off a crest.
        let demand = (1.0 - cornering * (self.bank + dip * radius)).max(0.01);
        ((cornering + self.bank).max(BRAKING_MIN) * GRAVITY * radius / demand).sqrt()
    }
}

impl SpeedLimits {
    /// `road` is absent on a level track.
    pub(crate) fn new(
        line: &Line,
        racing_line: &RacingLine,
        grounds: &[Ground],
        road: Option<&HeightMap>,
    ) -> Self {
        let point = |index: usize| {
            let slopes =
                road.map(|road| Slopes::at(line, racing_line, road, index)).unwrap_or_default();
            let radius = 1.0 / racing_line.curvature(index).abs().max(1e-5);
            // In a hairpin the racing line is short and tight, and a car may as well keep to the middle.
            let radius = radius
                .max((1.0 / line.curvature(index).abs().max(1e-5)).min(HAIRPIN_SLACK * radius));
            let slowing = (BRAKING_GRIP * grounds[index].grip + slopes.grade).max(BRAKING_MIN);
            let braking = 2.0 * slowing * GRAVITY * racing_line.length_from(index);
            (slopes.corner_speed(grounds[index].cornering(), radius).min(UNLIMITED), braking)
        };
        let (speeds, braking): (Vec<_>, _) = (0..line.count()).map(point).unzip();
        Self::braking_for(line, &speeds, braking)
    }

    /// The limits on the same road, for other highest speeds at its points.
    pub(crate) fn with_speeds(&self, line: &Line, speeds: &[f32]) -> Self {
        Self::braking_for(line, speeds, self.braking.clone())
    }

    fn braking_for(line: &Line, speeds: &[f32], braking: Vec<f32>) -> Self {
        let limit = |&speed| Limit { speed, corner_distance: 0.0, corner_speed: speed };
        let (mut limits, count) = (Vec::from_iter(speeds.iter().map(limit)), line.count());
        // Go round twice, so that braking for the first corner carries back over the finish line.
        for index in (0..count).rev().cycle().take(2 * count) {
            let ahead = limits[line.next(index)];
            let speed = (ahead.speed * ahead.speed + braking[index]).sqrt();
            let speed = speed.min(limits[index].speed);
            // While the limit is still falling, the corner to report is further on.
            if speed > ahead.speed {
                let corner_distance = ahead.corner_distance + line.spacing();
                limits[index] = Limit { speed, corner_distance, ..ahead };
            }
        }
        Self { limits, braking }
    }

    pub(crate) fn speed_at(&self, line: &Line, along: f32) -> f32 {
        let (index, share) = line.split(along);
        let (here, next) = (self.limits[index].speed, self.limits[line.next(index)].speed);
        here + (next - here) * share
    }

    /// The first limit that a car would break by holding its speed for some time.
    pub(crate) fn breach(&self, line: &Line, from: Spot, speed: f32, hold_s: f32) -> Option<Limit> {
        let steps = (speed * hold_s / line.spacing()) as usize;
        (0..=steps.min(line.count())).find_map(|step| {
            let limit = self.limits[(from.index + step) % line.count()];
            let corner_distance = limit.corner_distance + step as f32 * line.spacing();
            (speed > limit.speed).then_some(Limit { corner_distance, ..limit })
        })
    }
}
