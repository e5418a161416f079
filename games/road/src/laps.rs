//! Counts laps. Checkpoints count only in order and forwards, so cutting or reversing gains nothing.

use rapier2d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::course::Course;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Leaving the grid over the finish line is not counted.
    pub(crate) checkpoints_passed: usize,
    /// When the last lap ended, in game time.
    pub(crate) lap_ended_ms: u32,
    pub(crate) best_lap_ms: Option<u32>,
}

impl Progress {
    pub(crate) fn laps_done(&self, course: &Course) -> u32 {
        self.checkpoints_passed.checked_div(course.scene.checkpoints.len()).unwrap_or(0) as u32
    }

    pub(crate) fn next_checkpoint(&self, course: &Course) -> usize {
        (self.checkpoints_passed + 1).checked_rem(course.scene.checkpoints.len()).unwrap_or(0)
    }

    /// Records a car's move, and returns the lap time if it ended a lap. `clock_ms` gives the game
    /// time at a share of the way through the move.
    pub(crate) fn advance(
        &mut self,
        course: &Course,
        [from, to]: [Vector; 2],
        clock_ms: impl Fn(f32) -> u32,
    ) -> Option<u32> {
        let checkpoint = self.next_checkpoint(course);
        let gate = *course.scene.checkpoints.get(checkpoint)?;
        let (before, after) = (course.line.beyond(gate, from), course.line.beyond(gate, to));
        if before >= 0.0 || after < 0.0 {
            return None;
        }
        let share = before / (before - after);
        if (from + (to - from) * share).distance(course.line.point(gate)) > course.half_width(gate)
        {
            return None;
        }
        self.checkpoints_passed += 1;
        (checkpoint == 0).then(|| {
            let lap_ms = clock_ms(share) - self.lap_ended_ms;
            self.lap_ended_ms += lap_ms;
            self.best_lap_ms = Some(self.best_lap_ms.map_or(lap_ms, |best| best.min(lap_ms)));
            lap_ms
        })
    }

    /// The metres of the race that a car has covered. Negative on the grid.
    pub(crate) fn distance(&self, course: &Course, at: Vector) -> f32 {
        let (line, checkpoints) = (&course.line, &course.scene.checkpoints);
        let Some(&gate) = checkpoints.get(self.next_checkpoint(course)) else { return 0.0 };
        let gate_along = gate as f32 * line.spacing();
        let laps = (self.checkpoints_passed + 1) / checkpoints.len();
        laps as f32 * line.length() + gate_along - line.wrap(gate_along - line.locate(at).along)
    }
}
