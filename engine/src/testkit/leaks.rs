//! Searches everything that each seat and spectator is sent for the game's secrets.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    Failure,
    fog::{Played, Sent, scrambles},
};
use crate::{
    Dice, Json, Refusal, Seat, Secret, Status, Viewer,
    host::{Error, Position, Step, compare::compare},
    secret::{disclosed, tree},
};

/// For each secret's name, whether it was found where it is allowed. That proves the search works.
#[derive(Default)]
pub(super) struct LeakCheck(BTreeMap<&'static str, bool>);

/// The JSON that one viewer is sent, each piece with a label for failure messages.
type Pieces = Vec<(&'static str, Json)>;

impl LeakCheck {
    pub(super) fn search(&mut self, steps: &[Step]) -> Result<(), Failure> {
        for (index, step) in steps.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &steps[before].position);
            step.position
                .call(|| {
                    self.search_step(step, steps.get(index + 1))?;
                    let Some(played) = before.map(|before| Played { before, step }) else {
                        return Ok(());
                    };
                    self.search_report(played)?;
                    check_undo(played)?;
                    Ok(compare_logs(played.before, step)?)
                })
                .map_err(|error: Error| (step.record.turn(), error.to_string()))?;
        }
        Ok(())
    }

    fn search_step(&mut self, step: &Step, next: Option<&Step>) -> Result<(), Error> {
        let secrets = step.position.erased().secrets();
        let state = tree(&step.game_state());
        for secret in &secrets {
            let was_found = self.0.entry(secret.name).or_default();
            *was_found = *was_found || secret.holders.is_empty() && secret.is_in_tree(&state);
        }
        for seat in Seat::all(step.position.entrants().len()).map(Some).chain([None]) {
            for (place, json) in sent_to(seat, step, next)?.iter().filter(|_| !secrets.is_empty()) {
                self.read(seat, place, json, &secrets, |_| false)?;
            }
            scramble(&step.position, seat)?;
        }
        Ok(())
    }

    /// Events and frames tell of the whole turn, so they may hold what the viewer knew as it began.
    fn search_report(&mut self, played: Played) -> Result<(), Error> {
        let (secrets, report) =
            (played.step.position.erased().secrets(), &played.step.record.report);
        let seats = Seat::all(played.before.entrants().len()).map(Some).chain([None]);
        for seat in seats.filter(|_| !secrets.is_empty()) {
            let viewer = Viewer::from(seat);
            let is_revelation = |index: &usize| report.revelations.contains(index);
            let revelations =
                report.indexed_events(viewer).filter(|(index, ..)| is_revelation(index));
            let revelations = Json::of(&Vec::from_iter(revelations.map(|(.., event)| event)));
            let events = report
                .indexed_events(viewer)
                .map(|(_, is_public, event)| ("an event", is_public, event.clone()));
            let is_public = report.private_frames_for(viewer).is_none();
            let frames = report.frames_for(viewer).map(|frames| ("the frames", is_public, frames));
            for (place, is_public, json) in frames.into_iter().chain(events) {
                self.read(seat, place, &json, &secrets, |secret| {
                    secret.is_in(&revelations)
                        || was_known(played.before, seat, secret)
                        || !is_public && is_a_glimpse(played, secret)
                })
                .map_err(|leak| {
                    Refusal::new(format!(
                        "{leak}. If the turn is meant to show it, use `Report::reveal`"
                    ))
                })?;
            }
        }
        Ok(())
    }

    fn read(
        &mut self,
        seat: Option<Seat>,
        place: &str,
        json: &Json,
        secrets: &[Secret],
        is_allowed: impl Fn(&Secret) -> bool,
    ) -> Result<(), Refusal> {
        let sent = tree(json);
        let held =
            secrets.iter().filter(|secret| secret.is_held_by(seat) && secret.is_in_tree(&sent));
        self.0.extend(held.map(|secret| (secret.name, true)));
        match disclosed(secrets, seat, &sent).find(|secret| !is_allowed(secret)) {
            Some(Secret { name, pattern, .. }) => Err(Refusal::new(format!(
                "{} is sent a secret in {place}: {name}, {pattern}",
                name_of(seat)
            ))),
            None => Ok(()),
        }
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

/// Whether the viewer held the value before the turn, or it was on show and no secret then.
fn was_known(before: &Position, seat: Option<Seat>, secret: &Secret) -> bool {
    let secrets = before.erased().secrets();
    if secrets.iter().any(|earlier| earlier.pattern == secret.pattern) {
        return !secret.is_kept_from(seat, &secrets);
    }
    // Others may be shown it in another form than its owner is, in which case `scramble` leaves it alone.
    let is_in_a_view = |position: &Position| {
        Seat::all(position.entrants().len())
            .any(|any| secret.is_in(&position.erased().view(any.into())))
    };
    let has_fog = scrambles(before, Viewer::Spectator).next().is_some();
    secret.is_in(&before.erased().view(seat.into()))
        || has_fog
            && is_in_a_view(before)
            && scrambles(before, seat.into()).all(|other| is_in_a_view(&other))
}

/// Whether, in a game with fog, such a secret is sent only from some positions, as when a ship passes in sight.
fn is_a_glimpse(played: Played, secret: &Secret) -> bool {
    let is_kept = |Step { position, record, .. }: Step| {
        let secrets = position.erased().secrets();
        let is_sent_to = |seat: Seat| {
            let sent =
                (record.report.events_for(seat.into()), record.report.frames_for(seat.into()));
            disclosed(&secrets, Some(seat), &tree(&Json::of(&sent)))
                .any(|other| other.name == secret.name)
        };
        // A variant in which all who were sent it may now know it shows nothing.
        let is_as_secret =
            |other: &Secret| other.name == secret.name && other.holders == secret.holders;
        secrets.iter().any(is_as_secret) && !Seat::all(position.entrants().len()).any(is_sent_to)
    };
    scrambles(played.before, Viewer::Spectator).next().is_some()
        && (played.scrambled(Viewer::Spectator).any(is_kept)
            || played
                .with_other_orders(Value::is_number)
                .into_iter()
                .any(|(_, step)| is_kept(step)))
}

/// A move that can be taken back must look the same to its player whatever is hidden from them.
fn check_undo(played: Played) -> Result<(), Refusal> {
    let Some(seat) = played.step.position.undoable_by() else { return Ok(()) };
    let (real, orders) =
        (Sent::to(seat.into(), played.step), Json::of(&played.step.record.orders[0].orders));
    let orders = orders.text();
    match played.scrambled(seat.into()).any(|other| Sent::to(seat.into(), &other) != real) {
        true => Err(Refusal::new(format!(
            "seat {seat} may undo a move that told it something hidden: its view, events or frames after {orders} \
             change with `scramble`. If they should, `may_undo` must refuse such a move. If not, they leak"
        ))),
        false => Ok(()),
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

pub(super) fn name_of(seat: Option<Seat>) -> String {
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
    let choices =
        seat.map_or(Ok(()), |seat| compare("choices", &other.choices(seat), &real.choices(seat)));
    let clocks = compare("time_left", &other.time_left(), &real.time_left());
    compare("view", &other.view(viewer), &real.view(viewer))
        .and(waits)
        .and(choices)
        .and(clocks)
        .map_err(|difference| {
            let who = name_of(seat);
            Refusal::new(format!("{who} can tell that the state was scrambled: {difference}"))
        })
}

/// Everything that a viewer is sent between a step's turn and the next.
fn sent_to(seat: Option<Seat>, step: &Step, next: Option<&Step>) -> Result<Pieces, Error> {
    let position = &step.position;
    let mut sent =
        vec![("the scene", position.scene().clone()), ("its view", position.view(seat.into())?)];
    if let Some(seat) = seat {
        sent.push(("its choices", Json::of(&position.choices(seat)?)));
    }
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
        } else if !each.instant && position.shares(each.seat, seat)? {
            sent.push(("an ally's draft", orders.clone()));
        }
    }
    Ok(sent)
}
