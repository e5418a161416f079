//! Plays one turn from a position: the seats' orders together, or one seat's instant orders or undo.

use std::time::Duration;

use turnpike_protocol::replay::{RulesChange, Submission};

use super::{
    Fault, Position, Step,
    erased::{Resolved, Thinking},
    position::Saved,
};
use crate::{By, Seat, Status};

impl Position {
    /// Adds the bots' orders to the players', and plays the turn. A bot's error is a fault.
    pub fn play(&self, orders: Vec<Submission>) -> Result<Step, Fault> {
        let (orders, faults) = self.ask_bots(&[], orders);
        faults.into_iter().next().map_or_else(|| self.resolve(orders), Err)
    }

    /// The seats for which a bot gives the next orders, including those of the `away` players.
    pub fn bots_to_act(&self, away: &[Seat]) -> impl Iterator<Item = Seat> {
        let is_bot = |seat: Seat| self.entrants()[seat.index()].by == By::Bot;
        self.seats_to_act().filter(move |&seat| is_bot(seat) || away.contains(&seat))
    }

    /// Adds the orders of the bots, including stand-ins for the `away` players, up to the first that
    /// are instant. A bot that panics or breaks the rules adds no orders, and its fault is returned in
    /// the second list.
    pub fn ask_bots(
        &self,
        away: &[Seat],
        mut orders: Vec<Submission>,
    ) -> (Vec<Submission>, Vec<Fault>) {
        let mut faults = Vec::new();
        for seat in self.bots_to_act(away) {
            let dice = self.dice(&format!("bot {seat}"));
            match self.call(|| self.erased().bot(seat, &orders, dice)) {
                Ok(chosen) => orders.extend(chosen),
                Err(fault) => faults.push(fault),
            }
            if orders.last().is_some_and(|last| last.instant) {
                break;
            }
        }
        (orders, faults)
    }

    /// Plays the turn with these orders, which took no time.
    pub fn resolve(&self, orders: Vec<Submission>) -> Result<Step, Fault> {
        self.resolve_timed(orders, &[])
    }

    /// Plays the turn. If one of the orders is instant or an undo, the others are left for a later turn.
    /// `thinking_ms` is in seat order.
    pub fn resolve_timed(
        &self,
        mut orders: Vec<Submission>,
        thinking_ms: &[u64],
    ) -> Result<Step, Fault> {
        self.call(|| {
            if let Some(undo) = orders.iter().find(|each| each.undo) {
                return self.undo(undo.clone());
            }
            let thinking_ms = self.within_clocks(thinking_ms);
            let thinking = self.thinking(&thinking_ms);
            let (mut dice, instant) =
                (self.resolve_dice(), orders.iter().find(|each| each.instant));
            let next = match instant.cloned() {
                None => self.erased().resolve(&orders, &thinking, &mut dice)?,
                Some(instant) => {
                    let next = self.erased().resolve(
                        std::slice::from_ref(&instant),
                        &thinking,
                        &mut dice,
                    )?;
                    // A resignation that has been acknowledged must count, and there is no later turn.
                    let is_last = instant.by == By::Bot
                        && self.turns_played() + 1 - self.uncounted_turns()
                            >= self.rules().turns_max;
                    let is_over = || is_last || matches!(next.erased.status(), Status::Over(_));
                    orders.retain(|each| each.resign && is_over());
                    orders.insert(0, instant);
                    next
                }
            };
            let saved = self.saved_after(&orders, &next, dice.has_rolled());
            Ok(self.step_to(next, &saved, orders, thinking_ms))
        })
    }

    pub(crate) fn thinking(&self, thinking_ms: &[u64]) -> Thinking {
        let timed =
            |seat: Seat| Some((seat, Duration::from_millis(*thinking_ms.get(seat.index())?)));
        self.seats_to_act().filter_map(timed).collect()
    }

    /// A time for every seat, which is 0 unless its clock was running. Empty if no clocks were.
    fn within_clocks(&self, thinking_ms: &[u64]) -> Vec<u64> {
        let used_ms = |(seat, &left_ms): (Seat, &u64)| {
            let was_running = self.awaited().any(|each| each == seat);
            thinking_ms.get(seat.index()).filter(|_| was_running).map_or(0, |&ms| ms.min(left_ms))
        };
        Seat::all(self.entrants().len()).zip(self.time_left_ms()).map(used_ms).collect()
    }

    fn saved_after(&self, orders: &[Submission], next: &Resolved, has_rolled: bool) -> Saved {
        let mut resigned = self.resigned().to_vec();
        resigned.extend(orders.iter().filter(|each| each.resign).map(|each| each.seat));
        let is_uncounted = orders.iter().any(|each| each.instant && each.by == By::Player);
        Saved {
            turns_played: self.turns_played() + 1,
            resigned,
            abandoned: orders.iter().any(|each| each.resign && each.by == By::Bot),
            conceded: orders.iter().any(|each| each.decisive),
            uncounted_turns: self.uncounted_turns() + u32::from(is_uncounted),
            undo: (!has_rolled).then(|| self.undo_point(orders, next)).flatten(),
            game: next.state.clone(),
        }
    }

    pub(super) fn step_to(
        &self,
        next: Resolved,
        saved: &Saved,
        orders: Vec<Submission>,
        thinking_ms: Vec<u64>,
    ) -> Step {
        let mut step = self.followed_by(next.erased, saved).into_step(saved, orders, next.report);
        step.record.thinking_ms = thinking_ms;
        step.record.rules_change = self.older_state().map(|state| RulesChange {
            rules_version: self.rules().version(),
            state: Some(state.text().into()),
        });
        step
    }

    /// The seats whose orders, which were pending before instant orders or an undo, are still good after it.
    pub fn still_good(&self, pending: Vec<Submission>) -> Vec<Seat> {
        let mut kept: Vec<Submission> = Vec::new();
        for each in pending {
            let is_good = each.orders.as_ref().is_none_or(|orders| {
                self.check(each.seat, orders, &kept).is_ok()
                    && self.is_instant(each.seat, orders) == Ok(false)
            });
            kept.extend(is_good.then_some(each));
        }
        kept.iter().map(|each| each.seat).collect()
    }
}
