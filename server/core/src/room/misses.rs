//! What a closed turn adds to the counts of missed deadlines, and when those end the match.

use turnpike_engine::host::{Conduct, Position};
use turnpike_protocol::replay::Submission;

use super::{
    absence::{self, excused, is_silent, remaining},
    schedule,
};
use crate::{
    model::{Misses, OpenTurn},
    support::limits::MISSES_TO_ABANDON,
};

/// An eliminated player is no longer awaited, so never reaches `MISSES_TO_ABANDON`. This count ends
/// such a match instead. A count only rises this far while every player is away.
const MISSES_WHEN_THE_REST_ARE_OUT: u32 = 3 * MISSES_TO_ABANDON;

/// The miss counts for the next turn. Sending nothing is not a miss in a turn on a clock, nor in
/// one that a resignation has cut short.
pub(super) fn misses_after(position: &Position, turn: &OpenTurn) -> Misses {
    let mut misses = turn.misses.clone();
    let most = if excused(position, turn).is_empty() { u32::MAX } else { MISSES_TO_ABANDON };
    let had_time = !position.is_on_clock() && !schedule::is_cut_short(position, turn);
    for seat in position.awaited().filter(|_| had_time) {
        let count = misses.entry(seat).or_default();
        *count = most.min(*count + 1);
    }
    misses.retain(|&seat, _| is_silent(turn, seat));
    misses
}

/// How the players have taken part, once a turn that has closed is counted.
pub(super) fn conduct_after(position: &Position, turn: &OpenTurn) -> Conduct {
    let mut conduct = turn.conduct.clone();
    for each in turn.pending.iter().filter(|each| !each.submission.resign) {
        conduct.silent.remove(&each.submission.seat);
    }
    let away = absence::away(position, turn);
    conduct.stood_in.extend(position.awaited().filter(|seat| away.contains(seat)));
    conduct
}

/// The resignations that end a turn which has closed, if its match has been abandoned.
pub(super) fn abandonment(position: &Position, turn: &OpenTurn) -> Option<Vec<Submission>> {
    let misses = misses_after(position, turn);
    let all_have_left = remaining(position).next().is_some()
        && remaining(position).all(|seat| misses.get(&seat) >= Some(&MISSES_TO_ABANDON));
    let the_rest_are_out = misses.values().any(|&count| count >= MISSES_WHEN_THE_REST_ARE_OUT);
    // A draft was acknowledged, so it is played however old it is.
    let lay_idle = turn.deadline_ms.is_none()
        && turn.thinking_since_ms.is_empty()
        && turn.pending.is_empty()
        && !schedule::waiting(position, turn).is_empty();
    (all_have_left || the_rest_are_out || lay_idle)
        .then(|| remaining(position).map(Submission::abandonment).collect())
}
