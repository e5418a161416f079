//! Plays a finished replay again from its seed and orders, and compares everything else in it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use turnpike_protocol::replay::{Header, Line, Submission, Turn};

use super::{MISSES_FOR_A_STAND_IN, Position, Rules};
use crate::{By, Json, Outcome, Seat};

/// The first thing wrong with a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("turn {turn}: {cause}")]
#[non_exhaustive]
pub struct Flaw {
    /// 0 for the header.
    pub turn: u32,
    pub cause: String,
}

/// Takes a replay one line at a time, so that its length does not matter.
pub struct Verifier<'a> {
    games: &'a [Rules],
    position: Option<Position>,
    /// The last turn in which each player gave orders.
    last_heard: BTreeMap<Seat, u32>,
    /// How the header says that the match was cut short, and after which turn.
    cut_short: Option<(Outcome, u32)>,
    ended: bool,
}

impl<'a> Verifier<'a> {
    pub fn new(games: &'a [Rules]) -> Self {
        Self { games, position: None, last_heard: BTreeMap::new(), cut_short: None, ended: false }
    }

    pub fn feed(&mut self, text: &str) -> Result<(), Flaw> {
        let next_turn = self.next_turn();
        let flaw = |cause| Flaw { turn: next_turn, cause };
        let line =
            Line::parse(text).map_err(|why| flaw(format!("its line is unreadable: {why}")))?;
        match (line, &self.position) {
            (None, _) => {}
            (Some(_), _) if self.ended => return Err(flaw("a line follows the outcome".into())),
            (Some(Line::Header(header)), None) => {
                self.cut_short = header
                    .info
                    .outcome
                    .clone()
                    .filter(is_no_result)
                    .map(|outcome| (outcome, header.info.turn));
                self.position = Some(self.start(*header).map_err(flaw)?);
            }
            (Some(_), None) => return Err(flaw("the header is missing".into())),
            (Some(Line::Turn(turn)), Some(position)) => {
                self.position = Some(play(position, turn, &mut self.last_heard).map_err(flaw)?);
            }
            (Some(Line::Over(over)), Some(position)) => {
                if self.cut_short != Some((over.outcome.clone(), position.turns_played())) {
                    compare_outcome(position, &over.outcome)?;
                }
                self.ended = true;
            }
            (Some(_), Some(_)) => return Err(flaw("there is a second header".into())),
        }
        Ok(())
    }

    /// The reason that the replay gives for ending where the rules would play on.
    pub fn cut_short_by(&self) -> Option<&str> {
        self.cut_short.as_ref().map(|(outcome, _)| outcome.reason.as_str())
    }

    /// Checks that nothing is missing at the end, and gives the number of turns.
    pub fn finish(self) -> Result<u32, Flaw> {
        let (turn, cause) = match &self.position {
            Some(position) if self.ended => return Ok(position.turns_played()),
            Some(position) if position.outcome().is_some() => {
                (position.turns_played(), "the outcome should follow it, and is missing")
            }
            Some(_) => (self.next_turn(), "it is missing"),
            None => (0, "the header is missing"),
        };
        Err(Flaw { turn, cause: cause.into() })
    }

    fn next_turn(&self) -> u32 {
        self.position.as_ref().map_or(0, |position| position.turns_played() + 1)
    }

    fn start(&self, header: Header) -> Result<Position, String> {
        let game = &header.info.game;
        let rules = (self.games.iter().find(|rules| rules.name() == game))
            .ok_or_else(|| format!("this program has no game called {game:?}"))?;
        if header.rules_version != rules.version() {
            let (needed, known) = (header.rules_version, rules.version());
            return Err(format!("it needs {game} rules version {needed}, and these are {known}"));
        }
        let seed = (header.seed).ok_or(
            "the seed is withheld: the match was not over, or its game keeps its secrets. \
                    The server's `export` command gives its host the whole replay",
        )?;
        if !header.entrants.iter().enumerate().all(|(index, each)| each.seat.index() == index) {
            return Err("the entrants are not in seat order".into());
        }
        let step = (rules.start(&header.options, header.entrants, &seed))
            .map_err(|why| format!("the match cannot be set up: {why}"))?;
        compare("scene", &header.scene, step.position.scene())?;
        compare("view", &header.view, &step.record.revealed_line().view)?;
        Ok(step.position)
    }
}

/// No rule leads to these endings. They rank nobody, so there is nothing to gain by forging one.
fn is_no_result(outcome: &Outcome) -> bool {
    [Outcome::STOPPED, Outcome::FAULT].contains(&outcome.reason.as_str())
        && outcome.standings.is_empty()
}

fn play(
    position: &Position,
    told: Turn,
    last_heard: &mut BTreeMap<Seat, u32>,
) -> Result<Position, String> {
    if position.outcome().is_some() {
        return Err("it was played after the match had ended".into());
    }
    if told.turn != position.turns_played() + 1 {
        return Err(format!("it is missing, and turn {} stands in its place", told.turn));
    }
    let orders = told.orders.ok_or("its orders are missing")?;
    check_senders(position, &orders, last_heard)?;
    last_heard.extend(
        orders.iter().filter(|each| each.by == By::Player).map(|each| (each.seat, told.turn)),
    );
    let step = position.resolve(orders).map_err(|fault| fault.to_string())?;
    let truth = step.record.revealed_line();
    compare("frames", &told.frames, &truth.frames)?;
    compare("events", &told.events, &truth.events)?;
    compare("view", &told.view, &truth.view)?;
    compare("hash", &told.hash, &truth.hash)?;
    Ok(step.position)
}

/// The game's `check` is not asked again: its answer hung on allies' drafts, which are not kept.
fn check_senders(
    position: &Position,
    orders: &[Submission],
    last_heard: &BTreeMap<Seat, u32>,
) -> Result<(), String> {
    let is_abandoned = position.humans().all(|seat| {
        position.has_resigned(seat) || orders.iter().any(|each| each.seat == seat && each.resign)
    });
    for (index, each) in orders.iter().enumerate() {
        let entrant = position.entrants().get(each.seat.index());
        let silence = position.turns_played() - last_heard.get(&each.seat).unwrap_or(&0);
        let may_give = |holder| match (holder, each.by, each.resign) {
            (By::Player, By::Bot, false) => silence >= MISSES_FOR_A_STAND_IN,
            (By::Player, By::Bot, true) => is_abandoned,
            (holder, by, _) => holder == by,
        };
        let complaint = if entrant.is_none_or(|entrant| !may_give(entrant.by)) {
            "is not held by whoever gave its orders"
        } else if position.has_resigned(each.seat) {
            "had resigned"
        } else if each.resign == each.orders.is_some() {
            "must either give orders or resign"
        } else if orders[..index].iter().any(|earlier| earlier.seat == each.seat) {
            "has two sets of orders"
        } else {
            continue;
        };
        return Err(format!("seat {} {complaint}", each.seat));
    }
    Ok(())
}

fn compare_outcome(position: &Position, told: &Outcome) -> Result<(), Flaw> {
    let turn = position.turns_played();
    match position.outcome() {
        Some(truth) => compare("outcome", told, truth).map_err(|cause| Flaw { turn, cause }),
        None => Err(Flaw {
            turn: turn + 1,
            cause: format!("it is missing: the rules play on where it says {:?}", told.reason),
        }),
    }
}

pub(crate) fn compare(
    name: &str,
    told: &impl Serialize,
    truth: &impl Serialize,
) -> Result<(), String> {
    let (told, truth) = (Json::of(told), Json::of(truth));
    if told == truth {
        return Ok(());
    }
    // The file may have been through another program, which spaced it or wrote 1.0 as 1.
    let tree = |json: &Json| json.read::<Value>().map_err(|why| format!("{name}: {why}"));
    match first_difference(&tree(&told)?, &tree(&truth)?) {
        None => Ok(()),
        Some(difference) => Err(format!("{name}{difference}")),
    }
}

fn first_difference(told: &Value, truth: &Value) -> Option<String> {
    match (told, truth) {
        (Value::Object(told), Value::Object(truth)) => {
            truth.keys().chain(told.keys()).find_map(|key| {
                let difference = match (told.get(key), truth.get(key)) {
                    (Some(told), Some(truth)) => first_difference(told, truth)?,
                    (None, _) => " is missing".into(),
                    (_, None) => " should not be there".into(),
                };
                Some(format!(".{}{difference}", key.escape_debug()))
            })
        }
        (Value::Array(told), Value::Array(truth)) if told.len() == truth.len() => {
            told.iter().zip(truth).enumerate().find_map(|(index, (told, truth))| {
                Some(format!("[{index}]{}", first_difference(told, truth)?))
            })
        }
        (Value::Array(told), Value::Array(truth)) => {
            Some(format!(" has {} items, but the rules give {}", told.len(), truth.len()))
        }
        (Value::Number(a), Value::Number(b))
            if a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64() =>
        {
            None
        }
        _ if told == truth => None,
        (Value::Null, _) => Some(" is missing".into()),
        (_, Value::Object(_) | Value::Array(_)) => Some(" has the wrong shape".into()),
        _ => Some(format!(" is {told}, but the rules give {truth}")),
    }
}
