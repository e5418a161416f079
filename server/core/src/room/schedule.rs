//! When a turn closes.

use turnpike_engine::host::{Conduct, Position};
use turnpike_protocol::Seat;

use super::{absence, clocks};
use crate::{
    model::{FinalState, Misses, Next, OpenTurn, Settings},
    support::limits::{IDLE_MS_MAX, SEATS, TURN_MS},
};

/// When only bots play, turns are held to real time so that people can watch.
const BOTS_ONLY_TURN_MS: u64 = 1000;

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
        let finish = FinalState { position: position.clone(), away, conduct };
        return Next::Over(outcome.clone(), Some(finish));
    }
    conduct.clock_changed |=
        runs_on_clock(position) && longest_ms(settings, position) != Some(game_turn_ms(position));
    let mut turn = OpenTurn {
        not_before_ms: now_ms + shortest_ms(settings, position),
        deadline_ms: longest_ms(settings, position).map(|length| now_ms + length),
        misses,
        conduct,
        ..OpenTurn::default()
    };
    clocks::start(position, &mut turn, now_ms);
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

pub(super) fn longest_ms(settings: &Settings, position: &Position) -> Option<u64> {
    let has_several_humans = position.humans().nth(1).is_some();
    let games_own = game_turn_ms(position);
    let length = match settings.turn_ms {
        chosen if runs_on_clock(position) => games_own.min(chosen.unwrap_or(games_own)),
        chosen if !position.time_left_ms().is_empty() => chosen?,
        chosen => chosen.or(has_several_humans.then_some(games_own))?,
    };
    Some(length.max(shortest_ms(settings, position)))
}

/// The humans who are still thinking.
pub(super) fn waiting(position: &Position, turn: &OpenTurn) -> Vec<Seat> {
    thinking(position, turn).collect()
}

pub(super) fn thinking(position: &Position, turn: &OpenTurn) -> impl Iterator<Item = Seat> {
    let ready = turn.pending.iter().filter(|each| each.ready).map(|each| each.submission.seat);
    let mut is_done = [false; *SEATS.end() as usize];
    ready.chain(absence::excused(position, turn)).for_each(|seat| is_done[seat.index()] = true);
    position.awaited().filter(move |seat| !is_done[seat.index()])
}

/// When the turn closes if nothing more arrives.
pub(super) fn closes_ms(position: &Position, turn: &OpenTurn) -> u64 {
    settled_ms(position, turn).unwrap_or_else(|| match last_runs_out_ms(position, turn) {
        Some(out_ms) => out_ms.max(turn.not_before_ms).min(turn.deadline_ms.unwrap_or(u64::MAX)),
        None => end_ms(turn),
    })
}

/// When the last player who is still thinking runs out of time.
pub(super) fn last_runs_out_ms(position: &Position, turn: &OpenTurn) -> Option<u64> {
    turn.thinking_since_ms.first_key_value()?;
    thinking(position, turn).filter_map(|seat| clocks::runs_out_ms(position, turn, seat)).max()
}

pub(super) fn resigning(turn: &OpenTurn) -> Vec<Seat> {
    let resignations = turn.pending.iter().filter(|each| each.submission.resign);
    resignations.map(|each| each.submission.seat).collect()
}

/// Whether resignations close the turn at once.
pub(super) fn is_cut_short(position: &Position, turn: &OpenTurn) -> bool {
    if turn.pending.iter().all(|each| !each.submission.resign) {
        return false;
    }
    let resigning = resigning(turn);
    let is_gone = |seat| position.has_resigned(seat) || resigning.contains(&seat);
    position.humans().all(is_gone) || position.is_decided_by(&resigning)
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
pub(super) fn end_ms(turn: &OpenTurn) -> u64 {
    turn.deadline_ms.or(turn.idle_deadline_ms).unwrap_or(turn.not_before_ms + IDLE_MS_MAX)
}

pub(super) fn opened_ms(settings: &Settings, position: &Position, turn: &OpenTurn) -> u64 {
    turn.not_before_ms.saturating_sub(shortest_ms(settings, position))
}
