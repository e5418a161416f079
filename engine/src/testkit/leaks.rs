//! Looks for a game's secrets in all that each audience is sent.

use std::collections::BTreeMap;

use super::Failure;
use crate::{
    Json, Seat, Secret,
    host::{Fault, Step},
    secret::tree,
};

/// Whether each kind of secret that has holders has been seen to reach one.
#[derive(Default)]
pub(super) struct Leaks(BTreeMap<&'static str, bool>);

/// What something is, and its JSON.
type Sent = Vec<(&'static str, Json)>;

impl Leaks {
    pub(super) fn search(&mut self, steps: &[Step]) -> Result<(), Failure> {
        for (index, step) in steps.iter().enumerate() {
            let (turn, position) = (step.record.turn(), &step.position);
            let failed = |fault: Fault| (turn, fault.to_string());
            let secrets = position.secrets().map_err(failed)?;
            let audiences = Seat::all(position.entrants().len()).map(Some).chain([None]);
            for seat in audiences.filter(|_| !secrets.is_empty()) {
                let sent = sent_to(seat, step, steps.get(index + 1)).map_err(failed)?;
                self.read(seat, &sent, &secrets).map_err(|cause| (turn, cause))?;
            }
        }
        Ok(())
    }

    fn read(&mut self, seat: Option<Seat>, sent: &Sent, secrets: &[Secret]) -> Result<(), String> {
        let sent: Vec<_> = sent.iter().map(|(place, json)| (place, tree(json))).collect();
        for secret @ Secret { name, pattern, holders } in secrets {
            let found = sent.iter().find(|(_, tree)| secret.is_in_tree(tree));
            if seat.is_some_and(|seat| holders.contains(&seat)) {
                *self.0.entry(name).or_default() |= found.is_some();
            } else if let Some((place, _)) = found {
                let who = seat.map_or("a spectator".into(), |seat| format!("seat {seat}"));
                return Err(format!("{who} is sent a secret in {place}: {name}, {pattern}"));
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), String> {
        match self.0.into_iter().find(|(_, was_found)| !was_found) {
            Some((name, _)) => Err(format!(
                "the secret {name:?} is not found even in what its holders are sent, so a leak would \
                 not be found either. List it in the shape that they get"
            )),
            None => Ok(()),
        }
    }
}

/// The turn that led to a step, and the turn that is then open.
fn sent_to(seat: Option<Seat>, step: &Step, next: Option<&Step>) -> Result<Sent, Fault> {
    let (position, resolved) = (&step.position, step.record.resolved(seat));
    let mut sent =
        vec![("the scene", position.scene().clone()), ("its view", position.view(seat.into())?)];
    sent.extend(resolved.frames.map(|frames| ("the frames", frames)));
    sent.extend(resolved.events.into_iter().map(|event| ("an event", event)));
    for each in next.iter().flat_map(|next| &next.record.orders) {
        let Some((seat, orders)) = seat.zip(each.orders.as_ref()) else { continue };
        if each.seat == seat {
            sent.extend(
                position.preview(seat, orders, &[]).ok().map(|preview| ("a preview", preview)),
            );
        } else if position.shares(each.seat, seat)? {
            sent.push(("an ally's draft", orders.clone()));
        }
    }
    Ok(sent)
}
