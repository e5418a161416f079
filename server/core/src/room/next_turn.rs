//! What carries over into the next turn. An instant order or an undo is a turn of its own, across which
//! the players' time runs on.

use turnpike_engine::host::Position;
use turnpike_protocol::{By, Seat};

use super::{clocks, jobs::Resolution, misses, running::RunningMatch, schedule};
use crate::{
    model::{InstantsSent, Next, OpenTurn, UndoWindow},
    support::limits::IDLE_MS_MAX,
};

impl RunningMatch {
    /// What follows the turn that has just been resolved.
    pub(super) fn next_after(&self, resolution: &Resolution, now_ms: u64) -> Next {
        let (before, closed) = (&self.position, self.buffer.latest());
        let (after, lone) = (&resolution.step.position, resolution.step.record.lone_action());
        let mut conduct = misses::conduct_after(before, closed);
        let mut misses =
            lone.map_or_else(|| misses::misses_after(before, closed), |_| closed.misses.clone());
        if let Some(action) = lone.filter(|action| action.by == By::Player) {
            misses.remove(&action.seat);
            conduct.silent.remove(&action.seat);
        }
        let next = schedule::next(&self.row.settings, after, misses, conduct, now_ms);
        let is_usual = lone.is_none() && after.undoable_by().is_none() && self.paused_ms.is_none();
        let mut turn = match next {
            Next::Open { turn, .. } if !is_usual => turn,
            next => return next,
        };
        let clock_ms = self.clock_ms(now_ms);
        clocks::start(after, &mut turn, clock_ms);
        if let Some(action) = lone {
            for (seat, since_ms) in &mut turn.thinking_since_ms {
                *since_ms = closed.thinking_since_ms.get(seat).copied().unwrap_or(*since_ms);
            }
            self.keep_pending(resolution, &mut turn, clock_ms);
            match closed.undo.as_ref().filter(|_| action.undo) {
                Some(window) => reopen(window, action.seat, &mut turn),
                None => self.continue_wait(after, action.seat, &mut turn, now_ms),
            }
        }
        // An undo would not bring back a rival's orders that the move has made illegal.
        let spoilt_none = |&seat: &Seat| {
            let mut seats = closed.pending.iter().map(|each| each.submission.seat);
            seats.all(|other| other == seat || resolution.still_pending.contains(&other))
        };
        if let Some(seat) = after.undoable_by().filter(spoilt_none) {
            let ends = [closed.deadline_ms, clocks::runs_out_ms(before, closed, seat)];
            turn.reachable_ms = Some(clock_ms);
            turn.undo = Some(Box::new(UndoWindow {
                deadline_ms: closed.deadline_ms,
                thinking_since_ms: closed.thinking_since_ms.get(&seat).copied(),
                until_ms: ends.into_iter().flatten().min(),
                undos: closed.undos,
            }));
        }
        schedule::open(after, turn)
    }

    fn keep_pending(&self, resolution: &Resolution, turn: &mut OpenTurn, clock_ms: u64) {
        for each in &self.buffer.latest().pending {
            let seat = each.submission.seat;
            if resolution.still_pending.contains(&seat) {
                turn.pending.push(each.clone());
            } else if let (true, Some(used_ms), Some(since_ms)) =
                (each.ready, each.thinking_ms, turn.thinking_since_ms.get_mut(&seat))
            {
                // The player was not thinking while these orders stood.
                *since_ms = clock_ms.saturating_sub(used_ms);
            }
        }
    }

    /// After a seat's instant orders, the deadline stands unless the match now waits for someone new.
    fn continue_wait(&self, after: &Position, seat: Seat, turn: &mut OpenTurn, now_ms: u64) {
        let (before, closed) = (&self.position, self.buffer.latest());
        let is_the_same_wait = before.humans().next().is_some()
            && before.is_on_clock() == after.is_on_clock()
            && after.awaited().all(|seat| before.awaited().any(|earlier| earlier == seat));
        if !is_the_same_wait {
            return;
        }
        (turn.not_before_ms, turn.deadline_ms) = (closed.not_before_ms, closed.deadline_ms);
        (turn.credited_ms, turn.undos) = (closed.credited_ms, closed.undos);
        turn.idle_deadline_ms = closed.deadline_ms.is_none().then_some(now_ms + IDLE_MS_MAX);
        turn.first_turn = closed.first_turn.or(Some(after.turns_played()));
        turn.instants.clone_from(&closed.instants);
        let sent = turn.instants.entry(seat).or_default();
        *sent = InstantsSent { last_turn: after.turns_played(), count: sent.count + 1 };
    }
}

/// The player's time is as if they had never moved, so that an undo gains them none.
fn reopen(window: &UndoWindow, seat: Seat, turn: &mut OpenTurn) {
    (turn.deadline_ms, turn.undos) = (window.deadline_ms, window.undos + 1);
    turn.thinking_since_ms.extend(window.thinking_since_ms.map(|since_ms| (seat, since_ms)));
}
