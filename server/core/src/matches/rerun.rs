//! Plays a stored match again from its seed and orders, to get the states that the store no longer has.

use futures_util::TryStreamExt;
use turnpike_engine::host::{Rules, Step};
use turnpike_protocol::{Code, Entrant, Failure};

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
        let failed = |why: String| {
            Failure::new(Code::Internal, format!("The match cannot be played again: {why}"))
        };
        let first =
            self.rules.start(&self.row.settings.options, self.entrants, &self.row.settings.seed);
        let mut steps = vec![first.map_err(|error| failed(error.to_string()))?];
        for stored in &self.turns {
            let (record, last) =
                (stored.decompress().map_err(store::Error::from)?, &steps[steps.len() - 1]);
            let line = record.clone().revealed_line();
            let step =
                last.position.resolve_timed(line.orders.unwrap_or_default(), &line.thinking_ms);
            let mut step = step.map_err(|fault| failed(fault.to_string()))?;
            if !record.led_to(&step.state) {
                return Err(failed(format!(
                    "turn {} gives another state, so the rules are not pure.",
                    line.turn
                )));
            }
            self.rules.narrate(&mut step.record, |is_revealed| {
                Some(last.record.stored_view(is_revealed).clone())
            });
            steps.push(step);
        }
        Ok(steps)
    }
}
