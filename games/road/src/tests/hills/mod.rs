//! Tracks that are not level, and the fixtures that their tests share.

mod bots;
mod fighting;
mod files;
mod flying;
mod properties;
mod rolling_over;
mod slopes;

use super::{range::*, *};
use crate::{
    stance::Stance,
    state::{Altitude, Rocket},
};

const COASTING: Controls = Controls::new(0.0, 0.0);
const CHASSIS: [&str; 5] = ["sedan", "buggy", "muscle", "pickup", "van"];

impl Trial {
    /// Practice on a large field with these `parts`. The cars are parked far from its middle.
    fn on(surface: &str, seats: usize, mut parts: Value) -> Self {
        parts["size"] = json!(1400);
        let track = json!({"surface": surface, "field": parts});
        let mut trial = Self::new(seats, json!({"mode": "practice", "track": track}));
        (0..seats).for_each(|car| trial.put(car, [650.0, 600.0 + 9.0 * car as f32], 0.0, 0.0));
        trial
    }

    /// Ground that is level in the middle, on a track where cars can leave it.
    fn on_a_plain(surface: &str, seats: usize) -> Self {
        Self::on(
            surface,
            seats,
            json!({"hills": [{"at": [-650, -650], "size": [20, 20], "height": 1}]}),
        )
    }

    /// A long hillside that rises to the north, with this gradient at the origin.
    fn on_a_hillside(surface: &str, gradient: f32) -> Self {
        // A hill is steepest 58% of the way out from its top.
        let hill = json!({"at": [0, 23.1], "size": [1000, 80], "height": gradient * 40.0 / 1.54});
        Self::on(surface, 1, json!({"hills": [hill]}))
    }

    /// A ramp that faces east, with its lip at the origin.
    fn with_a_ramp(seats: usize, height: f32) -> Self {
        Self::on(
            "dirt",
            seats,
            json!({"ramps": [{"at": [-12, 0], "size": [12, 10], "height": height}]}),
        )
    }

    fn stance(&self, car: usize) -> Stance {
        self.state.cars[car].stance
    }

    fn speed(&self, car: usize) -> f32 {
        self.motion(car).velocity.length()
    }

    fn hold(&mut self, controls: Controls, turns: u32) -> Vec<Value> {
        self.state.cars[0].controls = controls;
        self.wait(turns)
    }

    fn has_overturned(&self, car: u16) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Event::Overturned { vehicle, .. } if vehicle.0 == car))
    }

    /// It flies east along the x axis, and follows the target.
    fn launch_a_rocket_from(&mut self, x: f32) {
        self.state.rockets.push(Rocket {
            id: 1,
            at: Vector::new(x, 0.0),
            heading: Vector::X,
            weapon: "rocket".into(),
            by: SHOOTER,
            locked_on: Some(TARGET),
            metres_left: 200.0,
            altitude: Some(Altitude { z: 1.2, gradient: 0.0 }),
        });
    }

    fn put_on_its_roof(&mut self, car: usize) {
        self.state.cars[car].stance.set_tip(std::f32::consts::PI);
    }
}
