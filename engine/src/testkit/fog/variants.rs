//! Plays a turn again with something hidden changed, to see what a viewer would have been sent then.

use std::collections::BTreeMap;

use serde_json::Value;
use turnpike_protocol::replay::Submission;

use crate::{
    Dice, Json, Seat, Viewer,
    host::{Fault, Position, Step},
    secret::tree,
};

/// How many other values are tried for one part of a state or of some orders.
const VALUES_TRIED: usize = 4;
const SCRAMBLES: u32 = 8;

/// For each JSON pointer, some other values that it could have.
pub(super) type Alternatives = BTreeMap<String, Vec<Value>>;

/// A turn that was played, and the position before it.
#[derive(Clone, Copy)]
pub(in crate::testkit) struct Played<'a> {
    pub(in crate::testkit) before: &'a Position,
    pub(in crate::testkit) step: &'a Step,
}

impl Played<'_> {
    /// `None` if the orders are illegal there, or if the game fails on it, as the state may be one that
    /// play could never reach.
    fn again(self, before: &Position, orders: Vec<Submission>) -> Option<Step> {
        for Submission { seat, orders, instant, .. } in &orders {
            let Some(orders) = orders else { continue };
            before
                .check(*seat, orders, &[])
                .ok()
                .filter(|_| before.is_instant(*seat, orders) == Ok(*instant))?;
        }
        before.resolve_timed(orders, &self.step.record.thinking_ms).ok()
    }

    /// The turn from states in which all that the viewer may not know is different.
    pub(in crate::testkit) fn scrambled(self, viewer: Viewer) -> impl Iterator<Item = Step> {
        scrambles(self.before, viewer)
            .filter_map(move |other| self.again(&other, self.step.record.orders.clone()))
    }

    /// The turn from a state that differs at one pointer.
    pub(super) fn with_state(self, pointer: &str, value: &Value) -> Option<Step> {
        let state = replaced(&self.before.erased().state(), pointer, value)?;
        let other = self.before.call::<_, Fault>(|| {
            Ok(self.before.with_erased(self.before.erased().with_state(&state)?))
        });
        self.again(&other.ok()?, self.step.record.orders.clone())
    }

    /// The turn with one part of a seat's orders changed to what its bot might have chosen, if
    /// `is_wanted` accepts that part's new value.
    pub(in crate::testkit) fn with_other_orders(
        self,
        is_wanted: fn(&Value) -> bool,
    ) -> Vec<(Seat, Step)> {
        let (all, mut variants) = (&self.step.record.orders, Vec::new());
        for (index, Submission { seat, orders, .. }) in all.iter().enumerate() {
            let Some(orders) = orders else { continue };
            for (pointer, values) in alternatives(&tree(orders), self.other_orders(*seat)) {
                let changed = values
                    .iter()
                    .filter(|value| is_wanted(value))
                    .filter_map(|value| replaced(orders, &pointer, value));
                for other in changed {
                    let mut all = all.clone();
                    all[index].orders = Some(other);
                    variants.extend(self.again(self.before, all).map(|step| (*seat, step)));
                }
            }
        }
        variants
    }

    /// Half come from scrambled states, as a bot that rolls no dice varies only with what it sees.
    fn other_orders(self, seat: Seat) -> impl Iterator<Item = Value> {
        let real = std::iter::repeat_n(self.before.clone(), VALUES_TRIED);
        let positions = real.chain(scrambles(self.before, Viewer::Spectator).take(VALUES_TRIED));
        positions.zip(0..).filter_map(move |(position, sample)| {
            let dice =
                Dice::new("other orders", position.turns_played(), &format!("{seat} {sample}"));
            Some(tree(&position.call(|| position.erased().bot(seat, &[], dice)).ok()??.orders?))
        })
    }
}

/// Empty if scrambling changes nothing, as in a game without `scramble`.
pub(in crate::testkit) fn scrambles(
    position: &Position,
    viewer: Viewer,
) -> impl Iterator<Item = Position> {
    let real = position.erased().state();
    (0..SCRAMBLES).filter_map(move |sample| {
        let mut dice = Dice::new("scramble", position.turns_played(), &sample.to_string());
        let other = position.erased().scrambled(viewer, &mut dice);
        (other.state() != real).then(|| position.with_erased(other))
    })
}

/// The parts of the state that `scramble` hides from the viewer.
pub(super) fn hidden(position: &Position, viewer: Viewer) -> Alternatives {
    let others = scrambles(position, viewer).map(|other| tree(&other.erased().state()));
    alternatives(&tree(&position.erased().state()), others)
}

fn alternatives(real: &Value, others: impl Iterator<Item = Value>) -> Alternatives {
    let mut found = Alternatives::new();
    others.for_each(|other| add_differences("", real, &other, &mut found));
    found
}

/// Goes as deep as the two values have the same shape.
fn add_differences(pointer: &str, real: &Value, other: &Value, found: &mut Alternatives) {
    match (real, other) {
        _ if real == other => {}
        (Value::Object(real), Value::Object(other)) if real.keys().eq(other.keys()) => {
            for ((key, real), other) in real.iter().zip(other.values()) {
                let key = key.replace('~', "~0").replace('/', "~1");
                add_differences(&format!("{pointer}/{key}"), real, other, found);
            }
        }
        (Value::Array(real), Value::Array(other)) if real.len() == other.len() => {
            for (index, (real, other)) in real.iter().zip(other).enumerate() {
                add_differences(&format!("{pointer}/{index}"), real, other, found);
            }
        }
        _ => {
            let values = found.entry(pointer.into()).or_default();
            if values.len() < VALUES_TRIED && !values.contains(other) {
                values.push(other.clone());
            }
        }
    }
}

fn replaced(json: &Json, pointer: &str, value: &Value) -> Option<Json> {
    let mut whole = tree(json);
    *whole.pointer_mut(pointer)? = value.clone();
    Some(Json::of(&whole))
}
