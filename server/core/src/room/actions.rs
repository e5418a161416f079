//! Takes a player's orders, undo or resignation into the open turn, or refuses them.

use turnpike_protocol::{By, Code, Failure, replay::Submission, socket::Orders};

use super::{
    absence, clocks, lone_actions,
    running::RunningMatch,
    write_buffer::{ActionRequest, PlayerAction, check_backlog},
};
use crate::{model::Pending, support::game_refusal};

impl RunningMatch {
    pub(super) fn take(
        &mut self,
        request: ActionRequest,
        action: PlayerAction,
    ) -> Result<(), Failure> {
        let is_late = matches!(&action, PlayerAction::Orders(sent) if sent.turn < self.number() || !self.is_open());
        // Late orders still count as a return, as turns may close too fast for an away player.
        if is_late && absence::away(&self.position, self.buffer.latest()).contains(&request.seat) {
            self.returned.insert(request.seat);
        }
        // On a clock nobody can know when a turn closes, and nobody expects another's instant orders.
        let keeps_orders = self.position.is_on_clock()
            || self.lone_action.as_ref().is_some_and(|(_, action)| action.instant);
        match action {
            PlayerAction::Orders(sent) if self.is_open() => self.order(request, &sent),
            PlayerAction::Undo(undo) => self.undo(request, undo.turn),
            PlayerAction::Resign if self.is_open() => self.resign(request),
            PlayerAction::Back if self.is_open() => self.buffer.add(request, None),
            PlayerAction::Orders(sent) if !keeps_orders || sent.turn > self.number() => {
                Err(self.stale(sent.turn))
            }
            _ => {
                check_backlog(self.deferred.iter().map(|(request, _)| request), request.seat)?;
                self.deferred.push((request, action));
                Ok(())
            }
        }
    }

    pub(super) fn stale(&self, turn: u32) -> Failure {
        let why = match self.is_open() {
            true => format!("Turn {turn} is not open. Turn {} is.", self.number()),
            false => format!("Turn {turn} is not open. Wait for the next prompt."),
        };
        Failure::new(Code::StaleTurn, why)
    }

    /// The turn that a message means, as its sender may not know yet of the instant turns since.
    pub(super) fn meant_turn(&self, named: u32) -> u32 {
        match self.buffer.latest().first_turn {
            Some(first) if (1..self.number()).contains(&named) => {
                self.number() - first.saturating_sub(named)
            }
            _ => named,
        }
    }

    fn order(&mut self, request: ActionRequest, sent: &Orders) -> Result<(), Failure> {
        let (seat, pending, turn) =
            (request.seat, self.buffer.submissions(), self.meant_turn(sent.turn));
        let invalid = |error| game_refusal(Code::InvalidOrders, error);
        // Orders that cannot be read are refused below, unless they are stale too.
        let instant = self.position.is_instant(seat, &sent.orders) == Ok(true);
        let merged = match instant {
            true => (turn == self.number()).then(|| sent.orders.clone()),
            false => self.position.merge(seat, turn, &sent.orders, &pending).map_err(invalid)?,
        };
        let merged = merged.ok_or_else(|| self.stale(sent.turn))?;
        self.check_in_time(&request, instant)?;
        if instant {
            lone_actions::check_instant(self.buffer.latest(), seat, sent.turn)?;
        }
        let orders = self.position.check(seat, &merged, &pending).map_err(invalid)?;
        let submission = Submission { instant, ..Submission::orders(seat, By::Player, orders) };
        match (instant, sent.ready) {
            (true, true) => self.play_alone(request, submission, sent.turn),
            (true, false) => {
                let why = "These orders act at once, so they cannot be sent as a draft.";
                Err(Failure::new(Code::InvalidOrders, why))
            }
            (false, ready) => {
                let pending = self.pending(&request, submission, ready);
                self.buffer.add(request, Some(pending))
            }
        }
    }

    /// The turn may still be open for other seats, or the orders may have waited for an instant turn.
    fn check_in_time(&self, request: &ActionRequest, is_instant: bool) -> Result<(), Failure> {
        let turn = self.buffer.latest();
        let deadline_ms =
            turn.deadline_ms.filter(|_| self.paused_ms.is_none() && !self.position.is_on_clock());
        // Only new orders for the turn would start a stopped clock again.
        let is_stopped = is_instant
            && turn.pending.iter().any(|each| each.ready && each.submission.seat == request.seat);
        let clock_ms =
            clocks::runs_out_ms(&self.position, turn, request.seat).filter(|_| !is_stopped);
        let mut ends = clock_ms.into_iter().chain(deadline_ms);
        match ends.any(|end_ms| end_ms <= self.clock_ms(request.at_ms)) {
            true => Err(Failure::new(Code::StaleTurn, "Your time for this turn has run out.")),
            false => Ok(()),
        }
    }

    fn pending(&self, request: &ActionRequest, submission: Submission, ready: bool) -> Pending {
        let at_ms = self.clock_ms(request.at_ms);
        let thinking_ms = clocks::elapsed_ms(self.buffer.latest(), request.seat, at_ms);
        Pending { submission, ready, hello_us: request.hello_us, thinking_ms }
    }

    fn undo(&mut self, request: ActionRequest, turn: u32) -> Result<(), Failure> {
        if !self.is_open() || turn != self.number() {
            return Err(self.stale(turn));
        }
        let (seat, at_ms) = (request.seat, self.clock_ms(request.at_ms));
        lone_actions::check_undo(&self.position, self.buffer.latest(), seat, at_ms)
            .map_err(|why| Failure::new(Code::InvalidOrders, why))?;
        self.play_alone(request, Submission::undo(seat), turn)
    }

    fn resign(&mut self, request: ActionRequest) -> Result<(), Failure> {
        // A resignation that is sent again is acknowledged again.
        let pending = self.pending(&request, Submission::resignation(request.seat), true);
        let is_new = !self.position.has_resigned(request.seat);
        self.buffer.add(request, is_new.then_some(pending))
    }
}
