//! Which hidden values a viewer can work out from one turn's events and frames.
//!
//! A value is disclosed if, among variants of the turn that leave the viewer the same view, each
//! different value goes with different events or frames. So a hit, a miss or a distance discloses
//! nothing, as many positions give the same one, but a position does, however it is encoded.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::variants::{Alternatives, Played, hidden};
use crate::{Json, Seat, Viewer, host::Step, secret::tree};

/// Of more hidden values than this, an even sample is changed one at a time.
const POINTERS_TRIED: usize = 48;

/// What a turn sends one viewer.
#[derive(PartialEq)]
pub(in crate::testkit) struct Sent {
    /// Its view, and the events that the game marks as revealing.
    intended: Json,
    /// The other events, and the frames.
    report: Json,
}

impl Sent {
    pub(in crate::testkit) fn to(viewer: Viewer, step: &Step) -> Self {
        let report = &step.record.report;
        let (revelations, events): (Vec<_>, Vec<_>) = report
            .indexed_events(viewer)
            .partition(|(index, ..)| report.revelations.contains(index));
        let texts =
            |events: Vec<(_, _, &Json)>| Vec::from_iter(events.iter().map(|each| each.2.clone()));
        Self {
            intended: Json::of(&(step.position.view(viewer).ok(), texts(revelations))),
            report: Json::of(&(texts(events), report.frames_for(viewer))),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Disclosed,
    Kept,
    /// No variant had another value there.
    Untested,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// The real turn, or one from a wholly scrambled state. These can only show that a value is kept.
    Other,
    State,
    Orders,
}

struct Variant {
    change: Change,
    report: Json,
    state: Value,
}

/// A verdict for each value that is hidden after the turn, and the number of variants played.
pub(super) fn judge(
    played: Played,
    viewer: Viewer,
    other_orders: &[(Seat, Step)],
) -> (BTreeMap<String, Verdict>, usize) {
    let (real, hidden_after) =
        (Sent::to(viewer, played.step), hidden(&played.step.position, viewer));
    let all_kept = || hidden_after.keys().map(|pointer| (pointer.clone(), Verdict::Kept)).collect();
    // What everyone is sent is judged once, for the spectator.
    if viewer != Viewer::Spectator && real.report == Sent::to(Viewer::Spectator, played.step).report
    {
        return (all_kept(), 0);
    }
    let scrambled = Vec::from_iter(played.scrambled(viewer));
    let of_rivals = other_orders.iter().filter(|(seat, _)| !viewer.sees(*seat));
    let mut steps = Vec::from_iter(of_rivals.map(|(_, step)| (Change::Orders, step)));
    steps.extend(scrambled.iter().chain([played.step]).map(|step| (Change::Other, step)));
    if steps.iter().all(|(_, step)| Sent::to(viewer, step).report == real.report) {
        return (all_kept(), scrambled.len());
    }

    let (tried, untried) = sample(hidden(played.before, viewer));
    let changes =
        tried.iter().flat_map(|(pointer, values)| values.iter().map(move |value| (pointer, value)));
    let changed =
        Vec::from_iter(changes.filter_map(|(pointer, value)| played.with_state(pointer, value)));
    steps.extend(changed.iter().map(|step| (Change::State, step)));
    let comparable = |&(change, step): &(Change, &Step)| {
        let Sent { intended, report } = Sent::to(viewer, step);
        (intended == real.intended).then(|| Variant {
            change,
            report,
            state: tree(&step.game_state()),
        })
    };
    let (variants, state) =
        (Vec::from_iter(steps.iter().filter_map(comparable)), tree(&played.step.game_state()));
    let verdicts =
        hidden_after.into_keys().filter(|pointer| !untried.contains_key(pointer)).map(|pointer| {
            let verdict = verdict(&pointer, &state, &variants);
            (pointer, verdict)
        });
    (verdicts.collect(), steps.len())
}

fn sample(all: Alternatives) -> (Alternatives, Alternatives) {
    let (stride, mut index) = (all.len().div_ceil(POINTERS_TRIED), 0..);
    all.into_iter().partition(|_| index.next().is_some_and(|index| index % stride == 0))
}

fn verdict(pointer: &str, state: &Value, variants: &[Variant]) -> Verdict {
    let mut by_report = BTreeMap::new();
    for Variant { report, state, .. } in variants {
        if *by_report.entry(report.text()).or_insert(state.pointer(pointer))
            != state.pointer(pointer)
        {
            return Verdict::Kept;
        }
    }
    let other_values = |change| {
        let values = variants
            .iter()
            .filter(|each| each.change == change)
            .map(|each| each.state.pointer(pointer));
        BTreeSet::from_iter(
            values
                .filter(|value| *value != state.pointer(pointer))
                .map(|value| value.map(Value::to_string)),
        )
        .len()
    };
    // One other order may be of another kind, which everyone is rightly told.
    match other_values(Change::State) >= 1 || other_values(Change::Orders) >= 2 {
        true => Verdict::Disclosed,
        false => Verdict::Untested,
    }
}
