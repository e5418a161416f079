//! When a turn closes.

use turnpike_engine::host::{Conduct, Position};
use turnpike_protocol::{MatchId, Seat};

use super::absence;
use crate::{
    model::{FinalState, Misses, Next, OpenTurn, Outage, Settings},
    support::limits::{DAY_MS, IDLE_MS_MAX, SEATS, TURN_MS},
};

/// When only bots play, turns are held to real time so that people can watch.
const BOTS_ONLY_TURN_MS: u64 = 1000;
/// After downtime, a turn has at least this long left, or its own length if that is shorter. A turn
/// with no deadline has a day.
const GRACE_MS_MAX: u64 = 60_000;
/// After a hand-over a turn has at least this long left, so that clients can resend orders.
pub(super) const HAND_OVER_GRACE_MS: u64 = 500;

/// What follows a position that has just been set up.
pub(crate) fn first(settings: &Settings, position: &Position, now_ms: u64) -> Next {
    let conduct = Conduct { silent: position.humans().collect(), ..Conduct::default() };
    next(settings, position, Misses::new(), conduct, now_ms)
}

/// What follows a position that has just been reached.
pub(super) fn next(
    settings: &Settings,
    position: &Position,
    misses: Misses,
    mut conduct: Conduct,
    now_ms: u64,
) -> Next {
    if let Some(outcome) = position.outcome() {
        let away = absence::over_miss_limit(&misses).collect();
        return Next::Over(
            outcome.clone(),
            Some(FinalState { position: position.clone(), away, conduct }),
        );
    }
    conduct.clock_changed |=
        runs_on_clock(position) && longest_ms(settings, position) != Some(game_turn_ms(position));
    let turn = OpenTurn {
        pending: Vec::new(),
        not_before_ms: now_ms + shortest_ms(settings, position),
        deadline_ms: longest_ms(settings, position).map(|length| now_ms + length),
        idle_deadline_ms: None,
        misses,
        credited_ms: None,
        conduct,
    };
    open(position, turn)
}

pub(super) fn open(position: &Position, turn: OpenTurn) -> Next {
    Next::Open { wake_ms: closes_ms(position, &turn), waiting: waiting(position, &turn), turn }
}

fn shortest_ms(settings: &Settings, position: &Position) -> u64 {
    let bots_only = position.humans().next().is_none();
    settings.min_turn_ms.unwrap_or(if bots_only { BOTS_ONLY_TURN_MS } else { 0 })
}

/// Whether the turn runs on a clock. With only bots it does not, and [`shortest_ms`] paces it.
fn runs_on_clock(position: &Position) -> bool {
    position.is_on_clock() && position.humans().next().is_some()
}

fn game_turn_ms(position: &Position) -> u64 {
    position.turn_time().as_millis().clamp((*TURN_MS.start()).into(), (*TURN_MS.end()).into())
        as u64
}

fn longest_ms(settings: &Settings, position: &Position) -> Option<u64> {
    let has_several_humans = position.humans().nth(1).is_some();
    let games_own = game_turn_ms(position);
    let length = match settings.turn_ms {
        chosen if runs_on_clock(position) => games_own.min(chosen.unwrap_or(games_own)),
        chosen => chosen.or(has_several_humans.then_some(games_own))?,
    };
    Some(length.max(shortest_ms(settings, position)))
}

/// The humans who are still thinking.
pub(super) fn waiting(position: &Position, turn: &OpenTurn) -> Vec<Seat> {
    thinking(position, turn).collect()
}

fn thinking(position: &Position, turn: &OpenTurn) -> impl Iterator<Item = Seat> {
    let ready = turn.pending.iter().filter(|each| each.ready).map(|each| each.submission.seat);
    let mut is_done = [false; *SEATS.end() as usize];
    ready.chain(absence::excused(position, turn)).for_each(|seat| is_done[seat.index()] = true);
    position.awaited().filter(move |seat| !is_done[seat.index()])
}

/// When the turn closes if nothing more arrives.
pub(super) fn closes_ms(position: &Position, turn: &OpenTurn) -> u64 {
    settled_ms(position, turn).unwrap_or(end_ms(turn))
}

pub(super) fn resigning(turn: &OpenTurn) -> Vec<Seat> {
    turn.pending
        .iter()
        .filter(|each| each.submission.resign)
        .map(|each| each.submission.seat)
        .collect()
}

/// Whether resignations close the turn at once.
pub(super) fn is_cut_short(position: &Position, turn: &OpenTurn) -> bool {
    let resigning = resigning(turn);
    let is_gone = |seat| position.has_resigned(seat) || resigning.contains(&seat);
    !resigning.is_empty() && (position.humans().all(is_gone) || position.is_decided_by(&resigning))
}

/// When the turn closes, if it waits for nobody.
pub(super) fn settled_ms(position: &Position, turn: &OpenTurn) -> Option<u64> {
    if is_cut_short(position, turn) {
        Some(0)
    } else if !runs_on_clock(position) && thinking(position, turn).next().is_none() {
        let has_only_stand_ins = turn.pending.is_empty() && position.awaited().next().is_some();
        let paced_ms = turn.not_before_ms + if has_only_stand_ins { BOTS_ONLY_TURN_MS } else { 0 };
        Some(paced_ms.min(turn.deadline_ms.unwrap_or(paced_ms)))
    } else {
        None
    }
}

/// When the turn stops waiting for players.
fn end_ms(turn: &OpenTurn) -> u64 {
    turn.deadline_ms.or(turn.idle_deadline_ms).unwrap_or(turn.not_before_ms + IDLE_MS_MAX)
}

pub(super) fn opened_ms(settings: &Settings, position: &Position, turn: &OpenTurn) -> u64 {
    turn.not_before_ms.saturating_sub(shortest_ms(settings, position))
}

/// A new deadline for a turn that was given time by a clock that has since been set back.
pub(super) fn deadline_after_clock_set_back(
    settings: &Settings,
    position: &Position,
    turn: &OpenTurn,
    now_ms: u64,
) -> Option<u64> {
    let (deadline_ms, length) = turn.deadline_ms.zip(longest_ms(settings, position))?;
    (deadline_ms > now_ms + 2 * length + GRACE_MS_MAX).then_some(now_ms + length)
}

/// A turn's deadline with the time that outages took given back, if they took any.
pub(super) fn deadline_after_outages(
    outages: &[Outage],
    settings: &Settings,
    position: &Position,
    turn: &OpenTurn,
) -> Option<u64> {
    let (first_ms, length) = turn.deadline_ms.zip(longest_ms(settings, position))?;
    let credited_ms = turn.credited_ms.unwrap_or(opened_ms(settings, position, turn));
    let deadline_ms = outages.iter().fold(first_ms, |deadline_ms, outage| {
        let from_ms = outage.from_ms.max(credited_ms);
        let left_ms = deadline_ms.saturating_sub(from_ms).min(length);
        if left_ms > 0 && from_ms < outage.until_ms {
            deadline_ms.max(outage.until_ms + left_ms)
        } else {
            deadline_ms
        }
    });
    (deadline_ms > first_ms).then_some(deadline_ms)
}

/// The new end of a turn that nobody could play until `up_since_ms`, if it must be extended.
pub(super) fn end_after_downtime(
    id: MatchId,
    settings: &Settings,
    position: &Position,
    turn: &OpenTurn,
    up_since_ms: u64,
) -> Option<u64> {
    // A match that no server could run is overdue although the heartbeat shows no outage.
    let lost_ms = up_since_ms.saturating_sub(end_ms(turn)).max(GRACE_MS_MAX);
    let grace_ms = longest_ms(settings, position).map_or(DAY_MS, |length| length.min(lost_ms));
    // Up to a tenth more, so that a server's matches do not all close together.
    let jitter_ms = id.0.as_u64_pair().1 % (grace_ms / 10 + 1);
    (end_ms(turn) < up_since_ms + grace_ms).then_some(up_since_ms + grace_ms + jitter_ms)
}
