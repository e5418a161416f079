//! Searches everything that each seat and spectator is sent for the game's secrets.

use std::collections::BTreeMap;

use super::Failure;
use crate::{
    Dice, Json, Refusal, Seat, Secret, Status, Viewer,
    host::{Error, Position, Step, catch_panic, compare::compare},
    secret::tree,
};

/// For each secret's name, whether it was found where it is allowed. That proves the search works.
#[derive(Default)]
pub(super) struct LeakCheck(BTreeMap<&'static str, bool>);

/// The JSON that one viewer is sent, each piece with a label for failure messages.
type Sent = Vec<(&'static str, Json)>;

impl LeakCheck {
    pub(super) fn search(&mut self, steps: &[Step]) -> Result<(), Failure> {
        for (index, step) in steps.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &steps[before].position);
            catch_panic(|| {
                self.search_step(step, steps.get(index + 1))?;
                Ok(before.map_or(Ok(()), |before| compare_logs(before, step))?)
            })
            .map_err(|error: Error| (step.record.turn(), error.to_string()))?;
        }
        Ok(())
    }

    fn search_step(&mut self, step: &Step, next: Option<&Step>) -> Result<(), Error> {
        let mut secrets = step.position.erased().secrets();
        secrets.retain(|secret| !secret.is_blank());
        let state = tree(&step.game_state());
        for secret in &secrets {
            let was_found = self.0.entry(secret.name).or_default();
            *was_found = *was_found || secret.holders.is_empty() && secret.is_in_tree(&state);
        }
        for seat in Seat::all(step.position.entrants().len()).map(Some).chain([None]) {
            self.read(seat, &sent_to(seat, step, next)?, &secrets)?;
            scramble(&step.position, seat)?;
        }
        Ok(())
    }

    fn read(&mut self, seat: Option<Seat>, sent: &Sent, secrets: &[Secret]) -> Result<(), Refusal> {
        let sent = sent.iter().filter(|_| !secrets.is_empty());
        let sent: Vec<_> = sent.map(|(place, json)| (place, tree(json))).collect();
        let is_held = |secret: &Secret| seat.is_some_and(|seat| secret.holders.contains(&seat));
        for secret @ Secret { name, pattern, .. } in secrets {
            let Some((place, _)) = sent.iter().find(|(_, tree)| secret.is_in_tree(tree)) else {
                continue;
            };
            if is_held(secret) {
                self.0.insert(name, true);
            // Two seats may hold equal cards.
            } else if !secrets.iter().any(|twin| twin.pattern == *pattern && is_held(twin)) {
                let who = name_of(seat);
                return Err(Refusal::new(format!(
                    "{who} is sent a secret in {place}: {name}, {pattern}"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), String> {
        match self.0.into_iter().find(|(_, was_found)| !was_found) {
            Some((name, _)) => Err(format!(
                "the secret {name:?} is not found even where it belongs, so a leak would not be found \
                 either. List it as its holders are sent it or, if it has none, as the state has it"
            )),
            None => Ok(()),
        }
    }
}

/// A private event is narrated from the revealed views, so its sentence must use nothing in them that
/// its reader's own views lack.
fn compare_logs(before: &Position, step: &Step) -> Result<(), Refusal> {
    let (after, report) = (&step.position, &step.record.report);
    for seat in Seat::all(after.entrants().len()).filter(|_| after.rules().reveals_replay()) {
        let (mut events, received) =
            (report.events_by_audience(true), report.events_for(Viewer::Seat(seat)));
        events.retain(|(_, event)| received.contains(event));
        let log = |viewer| {
            after.rules().log(&events, [&|| before.view(viewer).ok(), &|| after.view(viewer).ok()])
        };
        let own = log(Viewer::Seat(seat));
        if let Some(leak) = log(Viewer::Revealed).iter().find(|each| !own.contains(each)) {
            let text = &leak.text;
            return Err(Refusal::new(format!(
                "seat {seat} reads in its log what its view hides: {text}"
            )));
        }
    }
    Ok(())
}

fn name_of(seat: Option<Seat>) -> String {
    seat.map_or("a spectator".into(), |seat| format!("seat {seat}"))
}

fn scramble(position: &Position, seat: Option<Seat>) -> Result<(), Refusal> {
    let (real, viewer) = (position.erased(), Viewer::from(seat));
    let other = real.scrambled(viewer, &mut Dice::new("scramble", position.turns_played(), ""));
    let waits = match (other.status(), real.status()) {
        // A finished match may reveal what was hidden.
        (_, Status::Over(_)) => Ok(()),
        (other, real) if other == real => Ok(()),
        (other, real) => Err(format!("the status is {other:?}, and not {real:?}")),
    };
    compare("view", &other.view(viewer), &real.view(viewer)).and(waits).map_err(|difference| {
        let who = name_of(seat);
        Refusal::new(format!("{who} can tell that the state was scrambled: {difference}"))
    })
}

/// Everything that a viewer is sent about a step's turn, and during the turn after it.
fn sent_to(seat: Option<Seat>, step: &Step, next: Option<&Step>) -> Result<Sent, Error> {
    let (position, resolved) = (&step.position, step.record.resolved(seat));
    let mut sent =
        vec![("the scene", position.scene().clone()), ("its view", position.view(seat.into())?)];
    if let Some(seat) = seat {
        sent.push(("its choices", Json::of(&position.choices(seat)?)));
    }
    sent.extend(resolved.frames.map(|frames| ("the frames", frames)));
    sent.extend(resolved.events.into_iter().map(|event| ("an event", event)));
    for each in next.iter().flat_map(|next| &next.record.orders) {
        let Some((seat, orders)) = seat.zip(each.orders.as_ref()) else { continue };
        if each.seat == seat {
            for with_grid in [false, true] {
                match position.preview(seat, orders, &[], with_grid) {
                    Ok(preview) => sent.push(("a preview", preview.to_json())),
                    Err(Error::Refused(_)) => {}
                    Err(fault) => return Err(fault),
                }
            }
        } else if position.shares(each.seat, seat)? {
            sent.push(("an ally's draft", orders.clone()));
        }
    }
    Ok(sent)
}
