//! How fast each chassis can take a circuit's ramps and crests, and still land well and make the next corner.

use turnpike_road_types::height_map::HeightMap;

use crate::{
    car::GRAVITY,
    catalogue::{CATALOGUE, Chassis},
    line::Line,
    racing_line::RacingLine,
    speed_limits::{SpeedLimits, UNLIMITED},
    stance::{slope_angle, strain},
};

/// The ground is sampled this many times between two points of the centre line.
const SAMPLES_PER_POINT: usize = 4;
/// The speeds that are tried, in m/s. No car gets much faster on a circuit.
const SPEEDS: std::ops::RangeInclusive<u8> = 10..=55;
/// The strain that a landing on the racing line may have, which leaves room for a little slide.
const STRAIN_MAX: f32 = 0.9;
/// A car may land at this share of the limit for the corners ahead, as it needs a moment to settle.
const LANDING_PACE: f32 = 0.9;
/// A shorter flight than this, in seconds, costs too little braking to matter.
const LONG_FLIGHT_S: f32 = 0.3;

/// The limits for each chassis, in the catalogue's order.
pub(crate) struct Jumps(Vec<SpeedLimits>);

/// The ground under the racing line.
#[derive(Clone, Copy)]
struct Sample {
    z: f32,
    grade: f32,
    /// The distance from the sample before.
    metres: f32,
}

struct Flight {
    /// The samples at which it leaves the ground and lands. They count on past the end of the lap.
    from: usize,
    to: usize,
    seconds: f32,
    impact: f32,
    /// The pitch at take-off, less that of the ground where it lands.
    pitch: f32,
}

/// The flight of a car that passes a sample at a speed, if it leaves the ground there.
fn flight(samples: &[Sample], from: usize, speed: f32) -> Option<Flight> {
    let (start, mut seconds) = (samples[from], 0.0);
    let run = speed / (1.0 + start.grade * start.grade).sqrt();
    for to in from + 1..from + samples.len() {
        let ground = samples[to % samples.len()];
        seconds += ground.metres / run;
        let climb = start.grade * run - GRAVITY * seconds;
        let z = start.z + (climb + GRAVITY * seconds / 2.0) * seconds;
        let closing = ground.grade * run - climb;
        if to == from + 1 && closing > 0.0 {
            return None;
        }
        if z <= ground.z {
            let impact = closing / (1.0 + ground.grade * ground.grade).sqrt();
            let pitch = slope_angle(start.grade) - slope_angle(ground.grade);
            return Some(Flight { from, to, seconds, impact, pitch });
        }
    }
    None
}

impl Jumps {
    pub(crate) fn new(
        line: &Line,
        racing_line: &RacingLine,
        corners: &SpeedLimits,
        road: &HeightMap,
    ) -> Self {
        let along =
            |sample: usize| line.wrap(sample as f32 * line.spacing() / SAMPLES_PER_POINT as f32);
        let sample = |index: usize| {
            let (spot, at) = racing_line.place(line, along(index));
            let ground = road.beside(spot, at);
            let grade = ground.gradient.dot(racing_line.direction(line, spot.along));
            Sample {
                z: ground.z,
                grade,
                metres: racing_line.length_from(spot.index) / SAMPLES_PER_POINT as f32,
            }
        };
        let samples = Vec::from_iter((0..line.count() * SAMPLES_PER_POINT).map(sample));
        let mut limits = vec![vec![UNLIMITED; line.count()]; CATALOGUE.chassis.len()];
        for speed in SPEEDS.map(f32::from) {
            let mut next = 0;
            while next < samples.len() {
                let flight = flight(&samples, next, speed);
                next = flight.as_ref().map_or(next + 1, |flight| flight.to);
                let Some(flight) = flight.filter(|it| it.seconds >= LONG_FLIGHT_S) else {
                    continue;
                };
                let corner_limit = LANDING_PACE * corners.speed_at(line, along(flight.to));
                for (chassis, limits) in CATALOGUE.chassis.iter().zip(&mut limits) {
                    let pitch = flight.pitch - chassis.nose_drop.to_radians() * flight.seconds;
                    if strain(chassis, flight.impact, [pitch, 0.0, 0.0]) > STRAIN_MAX
                        || speed > corner_limit * chassis.grip.sqrt()
                    {
                        let take_off = flight.from / SAMPLES_PER_POINT;
                        for index in [take_off, line.next(take_off)] {
                            limits[index] = limits[index].min(speed - 1.0);
                        }
                    }
                }
            }
        }
        Self(limits.iter().map(|speeds| corners.with_speeds(line, speeds)).collect())
    }

    pub(crate) fn of(&self, chassis: &Chassis) -> &SpeedLimits {
        let index = CATALOGUE.chassis.iter().position(|each| std::ptr::eq(each, chassis));
        &self.0[index.expect("every chassis is in the catalogue")]
    }
}
