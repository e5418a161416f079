//! When a seat may give instant orders, or take a move back.

use turnpike_engine::host::Position;
use turnpike_protocol::{Code, Failure, Seat};

use crate::{
    model::{InstantsSent, OpenTurn},
    support::limits::{INSTANT_ORDERS_MAX, UNDOS_AMONG_RIVALS_MAX, UNDOS_MAX},
};

/// Refuses instant orders that name `named`, if they could be a repeat or are one too many.
pub(super) fn check_instant(turn: &OpenTurn, seat: Seat, named: u32) -> Result<(), Failure> {
    let InstantsSent { last_turn, count } = turn.instants.get(&seat).copied().unwrap_or_default();
    if named <= last_turn {
        let why =
            format!("Your instant orders were played as turn {last_turn}. Name a later turn.");
        return Err(Failure::new(Code::StaleTurn, why));
    }
    let why = || format!("A seat may give {INSTANT_ORDERS_MAX} instant orders between two moves.");
    (count < INSTANT_ORDERS_MAX).then_some(()).ok_or_else(|| Failure::new(Code::RateLimited, why()))
}

pub(super) fn check_undo(
    position: &Position,
    turn: &OpenTurn,
    seat: Seat,
    now_ms: u64,
) -> Result<(), &'static str> {
    let window = turn.undo.as_ref().filter(|_| position.undoable_by() == Some(seat));
    let window = window.ok_or("You have no move that can be taken back.")?;
    let undos_max =
        if position.humans().nth(1).is_some() { UNDOS_AMONG_RIVALS_MAX } else { UNDOS_MAX };
    // A rival's draft is no move, and a refusal would reveal it.
    if turn
        .pending
        .iter()
        .any(|each| each.ready && each.submission.seat != seat || each.submission.resign)
    {
        Err("Another player has acted since your move.")
    } else if window.until_ms.is_some_and(|until_ms| until_ms <= now_ms) {
        Err("The time that you had for that move is up.")
    } else if window.undos >= undos_max {
        Err("You have taken this move back too often.")
    } else {
        Ok(())
    }
}
