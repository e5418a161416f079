//! Which moves can be taken back, and the turn that takes one back.

use serde::{Deserialize, Serialize};
use serde_json::json;
use turnpike_protocol::replay::Submission;

use super::{Fault, Position, Step, erased::Resolved, position::Saved};
use crate::{
    Audience, Json, Report, Seat, Status, Viewer,
    secret::{disclosed, tree},
};

/// The state before a move that its player may still take back. It is stored with the state after it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct UndoPoint {
    pub(super) seat: Seat,
    uncounted_turns: u32,
    game: Json,
}

impl Position {
    /// For a turn that rolled no dice.
    pub(super) fn undo_point(&self, orders: &[Submission], next: &Resolved) -> Option<UndoPoint> {
        let &Submission { seat, instant, .. } = orders.first().filter(|_| next.may_undo)?;
        let Status::Waiting(awaited) = next.erased.status() else { return None };
        // Otherwise the undo would also reopen another seat's wait.
        let is_unaffected = |other| other == seat || instant && awaited.contains(&other);
        let is_allowed = !self.is_on_clock()
            && self.seats_to_act().all(is_unaffected)
            && !self.discloses_a_secret(next);
        is_allowed.then(|| UndoPoint {
            seat,
            uncounted_turns: self.uncounted_turns(),
            game: self.erased().state(),
        })
    }

    fn discloses_a_secret(&self, next: &Resolved) -> bool {
        let secrets = self.erased().secrets();
        let mut seats = Seat::all(self.entrants().len()).map(Some).chain([None]);
        !secrets.is_empty()
            && seats.any(|seat| {
                let viewer = Viewer::from(seat);
                let sent = (
                    next.erased.view(viewer),
                    next.report.events_for(viewer),
                    next.report.frames_for(viewer),
                );
                disclosed(&secrets, seat, &tree(&Json::of(&sent))).next().is_some()
            })
    }

    pub(super) fn undo(&self, undo: Submission) -> Result<Step, Fault> {
        let point = self.undo_target().filter(|point| point.seat == undo.seat);
        let point =
            point.ok_or_else(|| Fault(format!("seat {} has no move to undo", undo.seat)))?;
        let mut report = Report::default();
        report.tell(Audience::Everyone, &json!({"kind": "undone", "seat": undo.seat}));
        let saved = Saved {
            turns_played: self.turns_played() + 1,
            resigned: self.resigned().to_vec(),
            // Neither the move nor its undo counts.
            uncounted_turns: point.uncounted_turns + 2,
            ..Saved::at_the_start(point.game.clone())
        };
        let erased = self.erased().with_state(&point.game)?;
        let next = Resolved { erased, state: point.game.clone(), report, may_undo: false };
        Ok(self.step_to(next, &saved, vec![undo], Vec::new()))
    }
}
