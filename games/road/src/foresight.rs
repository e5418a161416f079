//! How a ghost's flights and tips end. A car in the air takes no orders, so this looks past the end of the turn.

use turnpike_road_types::{Controls, Landing, Side};

use crate::{
    ghost::{Ghost, StepResult},
    units::{milli, point},
};

/// No flight from a ramp of the allowed size lasts much longer.
const SECONDS_MAX: f32 = 6.0;
/// The steps between two points of `flight`.
const FLIGHT_STRIDE: usize = 4;

pub(crate) struct Foresight {
    /// The hardest.
    pub(crate) landing: Option<Landing>,
    pub(crate) overturns: bool,
    /// The side of a wall that it flies into after the turn.
    pub(crate) wall_side: Option<Side>,
    /// The part that comes after the turn.
    pub(crate) flight: Vec<[i32; 3]>,
    was_overturned: bool,
}

impl Foresight {
    pub(crate) fn of(start: &Ghost) -> Self {
        let was_overturned = start.stance.is_overturned();
        Self {
            landing: None,
            overturns: false,
            wall_side: None,
            flight: Vec::new(),
            was_overturned,
        }
    }

    /// Call it after each step of the ghost.
    #[inline]
    pub(crate) fn note(&mut self, ghost: &Ghost, step: &StepResult) {
        self.overturns |= ghost.stance.is_overturned() && !self.was_overturned;
        let Some(landing) = step.landing else { return };
        let ([x, y], strain) = (point(ghost.motion.at), landing.strain_percent());
        if self.landing.is_none_or(|hardest| strain > hardest.strain) {
            self.landing = Some(Landing { x, y, impact: milli(landing.impact), strain });
        }
    }

    /// Goes on from the end of the turn, with the controls centred, until the ghost is on its wheels or its roof.
    pub(crate) fn follow_until_settled(&mut self, mut ghost: Ghost, dt: f32) {
        let mut is_flying = ghost.stance.is_in_the_air();
        for step in 1..(SECONDS_MAX / dt) as usize {
            if ghost.stance.is_settled() || !is_flying && (self.overturns || self.was_overturned) {
                break;
            }
            let stepped = ghost.step(Controls::default(), dt);
            self.note(&ghost, &stepped);
            if is_flying && stepped.impact.is_some() {
                self.wall_side.get_or_insert(ghost.side_of_the_nearer_wall());
            }
            if is_flying && (step % FLIGHT_STRIDE == 0 || !ghost.stance.is_in_the_air()) {
                let [x, y] = point(ghost.motion.at);
                self.flight.push([x, y, milli(ghost.stance.lift)]);
            }
            is_flying &= ghost.stance.is_in_the_air();
        }
    }
}
