//! One step of Gauss-Newton for a small problem: gain the most, less the square of each fault.

use rapier2d::na::{SMatrix, SVector};

pub(super) const UNKNOWNS: usize = 10;
pub(super) type Unknowns = SVector<f32, UNKNOWNS>;
const PASSES_MAX: usize = 4;
const SAVING_MIN: f32 = 0.05;
/// The curvature of an unknown that is held at the end of its room.
const IMMOVABLE: f32 = 1e12;

/// A number that costs its square while it is above zero, and how each unknown changes it.
pub(super) struct Fault {
    pub(super) value: f32,
    pub(super) slope: Unknowns,
}

impl Fault {
    fn after(&self, step: &Unknowns) -> f32 {
        self.value + self.slope.dot(step)
    }
}

/// The best change to the unknowns within the least and the most of `room`, if `gain` and the faults are
/// linear in them. A change also costs its square times `damping`, which keeps it to where that is
/// nearly true. The search starts from `guess`.
pub(super) fn step(
    gain: &Unknowns,
    faults: &[Fault],
    [least, most]: &[Unknowns; 2],
    damping: f32,
    guess: Unknowns,
) -> Unknowns {
    let cost = |step: &Unknowns| {
        let squares = faults.iter().map(|fault| fault.after(step).max(0.0)).map(|it| it * it);
        squares.sum::<f32>() + damping * step.norm_squared() - gain.dot(step)
    };
    let mut best = guess.sup(least).inf(most);
    let mut lowest = cost(&best);
    // Each pass is a step of Newton's method on the faults that the last one left above zero.
    for _ in 0..PASSES_MAX {
        let mut curvature = SMatrix::<f32, UNKNOWNS, UNKNOWNS>::from_diagonal_element(damping);
        let mut pull = gain / 2.0 - best * damping;
        for fault in faults {
            let value = fault.after(&best);
            if value > 0.0 {
                curvature += fault.slope * fault.slope.transpose();
                pull -= fault.slope * value;
            }
        }
        for index in 0..UNKNOWNS {
            let is_held = if pull[index] > 0.0 {
                best[index] >= most[index]
            } else {
                best[index] <= least[index]
            };
            if is_held {
                curvature[(index, index)] = IMMOVABLE;
            }
        }
        let Some(way) = curvature.cholesky().map(|factors| factors.solve(&pull)) else { break };
        let tries = [1.0, 0.4, 0.15, 0.05]
            .into_iter()
            .map(|share| (best + way * share).sup(least).inf(most));
        let Some((step, cost)) = tries.map(|step| (step, cost(&step))).find(|it| it.1 < lowest)
        else {
            break;
        };
        let saved = lowest - cost;
        (best, lowest) = (step, cost);
        if saved < SAVING_MIN {
            break;
        }
    }
    best
}
