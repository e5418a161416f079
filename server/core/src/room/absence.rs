//! Players who are away. That depends on missed turns, not on whether they are connected.

use turnpike_engine::host::{MISSES_FOR_A_STAND_IN, Position};
use turnpike_protocol::Seat;

use crate::model::{Misses, OpenTurn};

pub(super) fn remaining(position: &Position) -> impl Iterator<Item = Seat> {
    position.humans().filter(|&seat| !position.has_resigned(seat))
}

pub(super) fn is_silent(turn: &OpenTurn, seat: Seat) -> bool {
    turn.pending.iter().all(|each| each.submission.seat != seat)
}

pub(super) fn over_miss_limit(misses: &Misses) -> impl Iterator<Item = Seat> {
    misses.iter().filter(|(_, count)| **count >= MISSES_FOR_A_STAND_IN).map(|(&seat, _)| seat)
}

/// The players for whom a bot will stand in, unless they send something this turn.
pub(super) fn away(position: &Position, turn: &OpenTurn) -> Vec<Seat> {
    over_miss_limit(&turn.misses)
        .filter(|&seat| is_silent(turn, seat) && !position.has_resigned(seat))
        .collect()
}

/// The away players, whom the turn does not wait for. If all are away, it waits for them all.
pub(super) fn excused(position: &Position, turn: &OpenTurn) -> Vec<Seat> {
    if turn.misses.is_empty() {
        return Vec::new();
    }
    let away = away(position, turn);
    if away.len() == remaining(position).count() { Vec::new() } else { away }
}
