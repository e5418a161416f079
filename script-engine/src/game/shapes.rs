//! The shapes of what a script's functions take and return, where they differ from Rust's.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use turnpike_engine::{
    By, Draft, Entrant, Feat, Json, Move, Outcome, Seat, Secret, Standing, Status,
    host::{Caller, Fault},
};

use crate::input::Input;

/// A negative time is none, and the server cuts a long one to 14 days.
pub(super) fn duration(ms: f64) -> Duration {
    Duration::from_millis(ms.ceil() as u64)
}

/// For the few names that Rust's games give as constants.
fn interned(name: String) -> &'static str {
    const NAMES_MAX: usize = 10_000;
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name.as_str()).copied().unwrap_or_else(|| {
        if names.len() == NAMES_MAX || name.len() > 100 {
            Fault::raise("a secret's `name` and a feat's `unit` must be short, fixed texts".into());
        }
        let name = &*name.leak();
        names.insert(name);
        name
    })
}

#[derive(Serialize)]
pub(super) struct ScriptEntrant<'a> {
    seat: Seat,
    by: By,
    name: &'a str,
    party: Option<&'a Json>,
}

impl<'a> ScriptEntrant<'a> {
    pub(super) fn of(Entrant { seat, by, name, party, .. }: &'a Entrant) -> Self {
        Self { seat: *seat, by: *by, name, party: party.as_ref() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScriptMove<'a> {
    seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    orders: Option<&'a Input>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    resigned: bool,
    by: By,
    thinking_ms: u128,
}

impl<'a> ScriptMove<'a> {
    pub(super) fn of(each: &'a Move<Input>) -> Self {
        let (seat, orders, thinking_ms) = (each.seat, each.orders(), each.thinking.as_millis());
        Self { seat, orders, resigned: orders.is_none(), by: each.by, thinking_ms }
    }

    pub(super) fn trial(seat: Seat, orders: &'a Input) -> Self {
        Self { seat, orders: Some(orders), resigned: false, by: By::Player, thinking_ms: 0 }
    }
}

#[derive(Serialize)]
pub(super) struct ScriptDraft<'a> {
    seat: Seat,
    orders: &'a Input,
}

pub(super) fn drafts(all: &[Draft<Input>]) -> Vec<ScriptDraft<'_>> {
    all.iter().map(|Draft { seat, orders, .. }| ScriptDraft { seat: *seat, orders }).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "{ waiting } or { scores }")]
pub(super) struct ScriptStatus {
    waiting: Option<Vec<Seat>>,
    on_clock: Option<Vec<Seat>>,
    scores: Option<Vec<f64>>,
    winners: Option<Vec<Seat>>,
    reason: Option<String>,
}

impl ScriptStatus {
    pub(super) fn checked(self) -> Result<Status, String> {
        const REASON_BYTES_MAX: usize = 100;
        let reason = self.reason.unwrap_or_else(|| "finished".into());
        match (self.waiting, self.on_clock, self.scores) {
            (Some(seats), None, None) => Ok(Status::Waiting(distinct(seats)?)),
            (None, Some(seats), None) => Ok(Status::OnClock(distinct(seats)?)),
            (None, None, Some(_)) if reason.len() > REASON_BYTES_MAX => {
                Err(format!("`reason` must be at most {REASON_BYTES_MAX} bytes"))
            }
            (None, None, Some(scores)) => {
                Ok(Status::Over(Outcome::new(reason, standings(scores, self.winners)?)))
            }
            _ => Err("it must have one of `waiting`, `onClock` and `scores`".into()),
        }
    }
}

fn distinct(mut seats: Vec<Seat>) -> Result<Vec<Seat>, String> {
    let (count, mut seen) = (Caller::current().seats().unwrap_or(0), BTreeSet::new());
    seats.retain(|&seat| seen.insert(seat));
    match seen.last().filter(|last| last.index() >= count) {
        Some(seat) => Err(format!("there is no seat {seat}")),
        None => Ok(seats),
    }
}

pub(super) fn standings(
    scores: Vec<f64>,
    winners: Option<Vec<Seat>>,
) -> Result<Vec<Standing>, String> {
    let seats = Caller::current().seats().unwrap_or(0);
    if scores.len() != seats {
        return Err(format!("it has {} scores for {seats} seats", scores.len()));
    }
    let mut standings = Standing::by_score(scores);
    if let Some(winners) = winners {
        standings.iter_mut().for_each(|each| each.won = winners.contains(&each.seat));
    }
    Ok(standings)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ScriptSecret {
    name: String,
    value: Json,
    #[serde(default)]
    known_to: Vec<Seat>,
}

impl From<ScriptSecret> for Secret {
    fn from(ScriptSecret { name, value, known_to }: ScriptSecret) -> Self {
        Self::new(interned(name), &value).known_to(known_to)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ScriptFeat {
    seat: Seat,
    board: String,
    score: u32,
    unit: String,
    #[serde(default)]
    higher_is_better: bool,
}

impl From<ScriptFeat> for Feat {
    fn from(ScriptFeat { seat, board, score, unit, higher_is_better }: ScriptFeat) -> Self {
        (if higher_is_better { Self::most } else { Self::fewest })(
            seat,
            board,
            score,
            interned(unit),
        )
    }
}
