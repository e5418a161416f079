//! Each seat's own clock, in a game that has them.

use turnpike_engine::host::Position;
use turnpike_protocol::{Seat, socket::SeatClock};

use super::absence;
use crate::model::OpenTurn;

/// Starts the clocks of the players whom a new turn waits for.
pub(super) fn start(position: &Position, turn: &mut OpenTurn, now_ms: u64) {
    if !position.time_left_ms().is_empty() {
        turn.thinking_since_ms = position.awaited().map(|seat| (seat, now_ms)).collect();
        turn.reachable_ms = Some(now_ms);
    }
}

/// When a seat's time runs out, if the turn waits for it.
pub(super) fn runs_out_ms(position: &Position, turn: &OpenTurn, seat: Seat) -> Option<u64> {
    Some(turn.thinking_since_ms.get(&seat)? + position.time_left_ms().get(seat.index())?)
}

pub(super) fn elapsed_ms(turn: &OpenTurn, seat: Seat, now_ms: u64) -> Option<u64> {
    Some(now_ms.saturating_sub(*turn.thinking_since_ms.get(&seat)?))
}

/// How long each seat has thought, in seat order. Only final orders stop a clock, and changing them
/// counts the time in between, or a player could send any orders first and then think for free.
pub(super) fn thinking_ms(position: &Position, turn: &OpenTurn, now_ms: u64) -> Vec<u64> {
    let of_seat = |seat| {
        let own = turn.pending.iter().find(|each| each.submission.seat == seat);
        match own.filter(|own| own.ready) {
            Some(own) => own.thinking_ms,
            None if absence::excused(position, turn).contains(&seat) => None,
            None => elapsed_ms(turn, seat, now_ms),
        }
    };
    Seat::all(position.time_left_ms().len()).map(|seat| of_seat(seat).unwrap_or(0)).collect()
}

/// The clocks as clients show them.
pub(super) fn shown(
    position: &Position,
    turn: &OpenTurn,
    running: &[Seat],
    now_ms: u64,
) -> Vec<SeatClock> {
    let times = position.time_left_ms().iter().zip(thinking_ms(position, turn, now_ms));
    let clock = |(seat, (left_ms, used_ms)): (Seat, (&u64, u64))| SeatClock {
        ms_left: left_ms.saturating_sub(used_ms),
        running: running.contains(&seat),
    };
    Seat::all(position.entrants().len()).zip(times).map(clock).collect()
}
