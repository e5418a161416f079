//! Plays a stored match again from its seed and orders, to get the states that the store no longer has.

use futures_util::TryStreamExt;
use turnpike_engine::host::{Position, Rules, Step};
use turnpike_protocol::{Code, Entrant, Failure, replay::Turn};

use crate::{
    model::{CompressedTurn, MatchRow},
    store::{self, Store},
};

pub(crate) struct Rerun {
    rules: Rules,
    row: MatchRow,
    entrants: Vec<Entrant>,
    turns: Vec<CompressedTurn>,
}

impl Rerun {
    pub(crate) async fn up_to(
        turn: u32,
        store: &Store,
        rules: Rules,
        row: MatchRow,
    ) -> Result<Self, Failure> {
        let not_started = || Failure::new(Code::NotStarted, "The match has not started.");
        let entrants = store.setup(row.id).await?.ok_or_else(not_started)?.entrants;
        if turn > row.turns_played {
            return Err(Failure::new(
                Code::BadRequest,
                format!("turn: only {} have been played", row.turns_played),
            ));
        }
        let turns = store.history(row.id, 1..=turn).try_concat().await?;
        Ok(Self { rules, row, entrants, turns })
    }

    /// Runs the game's code. The first step is the match's start.
    pub(crate) fn steps(self) -> Result<Vec<Step>, Failure> {
        let mut steps = vec![self.start()?];
        for stored in &self.turns {
            let record = stored.decompress().map_err(store::Error::from)?;
            let step =
                next(&steps[steps.len() - 1], record.clone().revealed_line()).map_err(failed)?;
            if !record.led_to(&step.state) {
                let turn = stored.turn;
                return Err(failed(format!(
                    "turn {turn} gives another state, so the rules are not pure."
                )));
            }
            steps.push(step);
        }
        Ok(steps)
    }

    /// For rules that have changed. Returns the steps for as long as the match stays open under them, and
    /// if that leaves turns out, why.
    pub(crate) fn steps_while_open(self) -> Result<(Vec<Step>, Option<String>), Failure> {
        let mut steps = vec![self.start()?];
        for stored in &self.turns {
            let line = stored.decompress().map_err(store::Error::from)?.revealed_line();
            let last = &steps[steps.len() - 1];
            let why = match check_orders(&last.position, &line).and_then(|()| next(last, line)) {
                Ok(step) if step.position.outcome().is_none() => {
                    steps.push(step);
                    continue;
                }
                Ok(_) => "it ends the match".into(),
                Err(why) => why,
            };
            return Ok((
                steps,
                Some(format!("The replay stopped before turn {}, as {why}", stored.turn)),
            ));
        }
        Ok((steps, None))
    }

    fn start(&self) -> Result<Step, Failure> {
        let first = self.rules.start(
            &self.row.settings.options,
            self.entrants.clone(),
            &self.row.settings.seed,
        );
        first.map_err(|error| failed(error.to_string()))
    }
}

fn failed(why: String) -> Failure {
    Failure::new(Code::Internal, format!("The match cannot be played again: {why}"))
}

fn check_orders(position: &Position, line: &Turn) -> Result<(), String> {
    line.orders.iter().flatten().try_for_each(|each| {
        let checked = each.orders.as_ref().map(|orders| position.check(each.seat, orders, &[]));
        checked
            .transpose()
            .map(drop)
            .map_err(|why| format!("the orders of seat {} are refused: {why}", each.seat))
    })
}

fn next(last: &Step, line: Turn) -> Result<Step, String> {
    let step = last.position.resolve_timed(line.orders.unwrap_or_default(), &line.thinking_ms);
    let mut step = step.map_err(|fault| fault.to_string())?;
    let before = |is_revealed| Some(last.record.stored_view(is_revealed).clone());
    last.position.rules().narrate(&mut step.record, before);
    Ok(step)
}
