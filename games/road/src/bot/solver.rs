//! A damped Gauss-Newton step that maximises a gain minus the sum of squared penalties.

use rapier2d::na::{SMatrix, SVector};

pub(super) const UNKNOWNS: usize = 10;
pub(super) type Unknowns = SVector<f32, UNKNOWNS>;
const PASSES_MAX: usize = 4;
const SAVING_MIN: f32 = 0.05;
/// The Hessian entry that pins an unknown at its bound.
const IMMOVABLE: f32 = 1e12;

/// A value that costs its square while it is positive, with its gradient.
pub(super) struct Penalty {
    pub(super) value: f32,
    pub(super) slope: Unknowns,
}

impl Penalty {
    fn after(&self, step: &Unknowns) -> f32 {
        self.value + self.slope.dot(step)
    }
}

/// The best change to the unknowns within the bounds, assuming that `gain` and the penalties are
/// linear. A change also costs its square times `damping`, which keeps it small enough for that
/// assumption. The search starts from `guess`.
pub(super) fn step(
    gain: &Unknowns,
    penalties: &[Penalty],
    [least, most]: &[Unknowns; 2],
    damping: f32,
    guess: Unknowns,
) -> Unknowns {
    // Most penalties cannot become positive within the bounds.
    let can_cost = |it: &&Penalty| {
        it.value + it.slope.component_mul(least).sup(&it.slope.component_mul(most)).sum() > 0.0
    };
    let penalties = Vec::from_iter(penalties.iter().filter(can_cost));
    let cost = |step: &Unknowns| {
        let squares = penalties.iter().map(|it| it.after(step).max(0.0)).map(|it| it * it);
        squares.sum::<f32>() + damping * step.norm_squared() - gain.dot(step)
    };
    let mut best = guess.sup(least).inf(most);
    let mut lowest = cost(&best);
    // Each pass is a Newton step on the penalties that are still positive.
    for _ in 0..PASSES_MAX {
        let mut hessian = SMatrix::<f32, UNKNOWNS, UNKNOWNS>::from_diagonal_element(damping);
        let mut descent = gain / 2.0 - best * damping;
        for penalty in &penalties {
            let value = penalty.after(&best);
            if value > 0.0 {
                hessian += penalty.slope * penalty.slope.transpose();
                descent -= penalty.slope * value;
            }
        }
        for index in 0..UNKNOWNS {
            let (at, is_rising) = (best[index], descent[index] > 0.0);
            let is_held = if is_rising { at >= most[index] } else { at <= least[index] };
            if is_held {
                hessian[(index, index)] = IMMOVABLE;
            }
        }
        let Some(factors) = hessian.cholesky() else { break };
        let way = factors.solve(&descent);
        let step_by = |share: f32| (best + way * share).sup(least).inf(most);
        let mut tries = [1.0, 0.4, 0.15, 0.05].into_iter().map(step_by).map(|it| (it, cost(&it)));
        let Some((step, cost)) = tries.find(|it| it.1 < lowest) else { break };
        let saved = lowest - cost;
        (best, lowest) = (step, cost);
        if saved < SAVING_MIN {
            break;
        }
    }
    best
}
