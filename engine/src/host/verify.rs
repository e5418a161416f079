//! Plays a finished replay again from its seed and orders, and compares everything else in it.

use std::collections::BTreeMap;

use turnpike_protocol::replay::{Header, Line, Submission, Turn};

use super::{
    MISSES_FOR_A_STAND_IN, Position, Rules, Versioned, compare::compare, position::hash_of,
};
use crate::{By, Json, Outcome, Seat};

/// The first thing wrong with a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("turn {turn}: {cause}")]
pub struct Flaw {
    /// 0 for the header.
    pub turn: u32,
    pub cause: String,
}

/// A replay in which nothing was found wrong.
#[derive(Debug)]
pub struct Checked {
    pub turns: u32,
    /// The turns that only another version of the rules can check.
    pub unchecked: Vec<Span>,
    /// The replay's stated reason for ending early, if the match was stopped or the game failed.
    pub cut_short_by: Option<String>,
}

/// Turns that were played under one version of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub rules_version: u32,
    pub first: u32,
    pub last: u32,
}

/// Verifies a replay one line at a time, so that a long one need not fit in memory.
pub struct Verifier<'a> {
    games: &'a [Rules],
    replay: Option<Replay>,
}

struct Replay {
    rules: Rules,
    header: Header,
    seed: String,
    /// In order of play.
    spans: Vec<Span>,
    /// `None` while reading turns that were played under another rules version.
    position: Option<Position>,
    last_hash: Option<String>,
    /// The last turn in which each player gave orders.
    last_order: BTreeMap<Seat, u32>,
    ended: bool,
}

impl<'a> Verifier<'a> {
    pub fn new(games: &'a [Rules]) -> Self {
        Self { games, replay: None }
    }

    pub fn feed(&mut self, text: &str) -> Result<(), Flaw> {
        let turn = self.replay.as_ref().map_or(0, |replay| replay.span().last + 1);
        let flaw = |cause| Flaw { turn, cause };
        let line =
            Line::parse(text).map_err(|why| flaw(format!("its line is unreadable: {why}")))?;
        match (line, &mut self.replay) {
            (None, _) => Ok(()),
            (Some(Line::Header(header)), None) => {
                self.replay = Some(Replay::start(self.games, *header).map_err(flaw)?);
                Ok(())
            }
            (_, None) => Err(flaw("the header is missing".into())),
            (_, Some(replay)) if replay.ended => Err(flaw("a line follows the outcome".into())),
            (Some(Line::Turn(turn)), Some(replay)) => replay.take(turn).map_err(flaw),
            (Some(Line::Over(over)), Some(replay)) => replay.end(&over.outcome),
            _ => Err(flaw("there is a second header".into())),
        }
    }

    /// Checks that nothing is missing at the end.
    pub fn finish(self) -> Result<Checked, Flaw> {
        let flaw = |turn, cause: &str| Err(Flaw { turn, cause: cause.into() });
        let Some(replay) = self.replay else { return flaw(0, "the header is missing") };
        let (known, turns) = (replay.rules.version(), replay.span().last);
        let (checked, unchecked): (Vec<Span>, _) =
            replay.spans.iter().partition(|span| span.rules_version == known);
        if !unchecked.is_empty() && checked.iter().all(|span| span.last < span.first) {
            let needed =
                Vec::from_iter(unchecked.iter().map(|span| span.rules_version.to_string()));
            let (game, needed) = (replay.rules.name(), needed.join(" or "));
            let why = format!("it needs {game} rules version {needed}, and these are {known}");
            return flaw(0, &why);
        }
        match replay.position.as_ref().and_then(Position::outcome) {
            _ if replay.ended => {
                let cut_short_by = replay.cut_short().map(|outcome| outcome.reason.clone());
                Ok(Checked { turns, unchecked, cut_short_by })
            }
            Some(_) => flaw(turns, "the outcome should follow it, and is missing"),
            None => flaw(turns + 1, "it is missing"),
        }
    }
}

impl Replay {
    fn start(games: &[Rules], header: Header) -> Result<Self, String> {
        let game = &header.info.game;
        let rules = *(games.iter().find(|rules| rules.name() == game))
            .ok_or_else(|| format!("this program has no game called {game:?}"))?;
        if header.script.as_ref() != rules.script().map(|script| &script.hash) {
            return Err(format!("it was played on other rules than this program's {game:?}"));
        }
        if header.redacted {
            return Err("the replay was redacted: the game used the name of a player who has \
                        since deleted their account"
                .into());
        }
        let seed = header.seed.clone().ok_or(
            "the seed is withheld: the match was not over, or its game keeps its secrets. \
                    The server's `export` command gives its host the whole replay",
        )?;
        if !header.entrants.iter().enumerate().all(|(index, each)| each.seat.index() == index) {
            return Err("the entrants are not in seat order".into());
        }
        let mut position = None;
        if header.rules_version == rules.version() {
            let step = (rules.start(&header.options, header.entrants.clone(), &seed))
                .map_err(|why| format!("the match cannot be set up: {why}"))?;
            compare("scene", &header.scene, step.position.scene())?;
            compare("time_left_ms", &header.time_left_ms, &step.position.time_left_ms())?;
            compare("view", &header.view, &step.record.revealed_line().view)?;
            position = Some(step.position);
        }
        let spans = vec![Span { rules_version: header.rules_version, first: 1, last: 0 }];
        let last_order = BTreeMap::new();
        Ok(Self { rules, header, seed, spans, position, last_hash: None, last_order, ended: false })
    }

    fn span(&self) -> Span {
        self.spans[self.spans.len() - 1]
    }

    fn cut_short(&self) -> Option<&Outcome> {
        self.header.info.outcome.as_ref().filter(|outcome| is_server_ending(outcome))
    }

    fn take(&mut self, claimed: Turn) -> Result<(), String> {
        if self.position.as_ref().is_some_and(|position| position.outcome().is_some()) {
            return Err("it was played after the match had ended".into());
        }
        if claimed.turn != self.span().last + 1 {
            return Err(format!("it is missing, and turn {} stands in its place", claimed.turn));
        }
        if let Some(change) = &claimed.rules_change {
            if change.rules_version <= self.span().rules_version {
                return Err("its rules change is not to a newer version".into());
            }
            let is_ours = change.rules_version == self.rules.version();
            self.position = is_ours.then(|| self.resume(change.state.as_deref())).transpose()?;
            let rules_version = change.rules_version;
            self.spans.push(Span { rules_version, first: claimed.turn, last: 0 });
        }
        let orders = claimed.orders.as_ref().ok_or("its orders are missing")?;
        if let Some(position) = &self.position {
            check_senders(position, orders, &self.last_order)?;
            self.position = Some(play(position, orders.clone(), &claimed)?);
        }
        let players = orders.iter().filter(|each| each.by == By::Player);
        self.last_order.extend(players.map(|each| (each.seat, claimed.turn)));
        self.spans.last_mut().into_iter().for_each(|span| span.last = claimed.turn);
        self.last_hash = claimed.hash;
        Ok(())
    }

    /// Loads the state that an older rules version left.
    fn resume(&self, state: Option<&str>) -> Result<Position, String> {
        let json: Json = Json::parse(state.ok_or("the state before it is missing")?)
            .map_err(|why| format!("the state before it is unreadable: {why}"))?;
        if self.last_hash.as_ref().is_some_and(|hash| *hash != hash_of(&json)) {
            return Err("the state before it does not fit the last turn's hash".into());
        }
        let Header { scene, rules_version, entrants, .. } = self.header.clone();
        let state = Versioned { json, rules_version: self.span().rules_version };
        let loaded =
            self.rules.load(Versioned { json: scene, rules_version }, state, entrants, &self.seed);
        let position = loaded.map_err(|fault| fault.to_string())?;
        match position.turns_played() == self.span().last {
            true => Ok(position),
            false => Err("the state before it is that of another turn".into()),
        }
    }

    fn end(&mut self, claimed: &Outcome) -> Result<(), Flaw> {
        self.ended = true;
        let is_cut_short =
            self.cut_short() == Some(claimed) && self.header.info.turn == self.span().last;
        match &self.position {
            Some(position) if !is_cut_short => compare_outcome(position, claimed),
            _ => Ok(()),
        }
    }
}

/// The server causes these endings, not the rules. They rank nobody, so forging one gains nothing.
fn is_server_ending(outcome: &Outcome) -> bool {
    [Outcome::STOPPED, Outcome::FAULT].contains(&outcome.reason.as_str())
        && outcome.standings.is_empty()
}

fn play(position: &Position, orders: Vec<Submission>, claimed: &Turn) -> Result<Position, String> {
    let step =
        position.resolve_timed(orders, &claimed.thinking_ms).map_err(|fault| fault.to_string())?;
    let actual = step.record.revealed_line();
    if claimed.orders != actual.orders {
        return Err("it has other orders beside an undo or instant orders".into());
    }
    compare("thinking_ms", &claimed.thinking_ms, &actual.thinking_ms)?;
    compare("time_left_ms", &claimed.time_left_ms, &actual.time_left_ms)?;
    compare("frames", &claimed.frames, &actual.frames)?;
    compare("events", &claimed.events, &actual.events)?;
    compare("view", &claimed.view, &actual.view)?;
    compare("hash", &claimed.hash, &actual.hash)?;
    Ok(step.position)
}

/// The game's `check` is not run again, because it depends on allies' drafts, which are not stored.
fn check_senders(
    position: &Position,
    orders: &[Submission],
    last_order: &BTreeMap<Seat, u32>,
) -> Result<(), String> {
    let is_abandoned = position.humans().all(|seat| {
        position.has_resigned(seat) || orders.iter().any(|each| each.seat == seat && each.resign)
    });
    let resigning = Vec::from_iter(orders.iter().filter(|each| each.resign).map(|each| each.seat));
    for (index, each) in orders.iter().enumerate() {
        let entrant = position.entrants().get(each.seat.index());
        let turns_missed = position.turns_played() - last_order.get(&each.seat).unwrap_or(&0);
        let may_give = |holder| match (holder, each.by, each.resign) {
            (By::Player, By::Bot, false) => turns_missed >= MISSES_FOR_A_STAND_IN,
            (By::Player, By::Bot, true) => is_abandoned,
            (holder, by, _) => holder == by,
        };
        let complaint = if entrant.is_none_or(|entrant| !may_give(entrant.by)) {
            "is not held by whoever gave its orders"
        } else if position.has_resigned(each.seat) {
            "had resigned"
        } else if u8::from(each.resign) + u8::from(each.undo) + u8::from(each.orders.is_some()) != 1
        {
            "must either give orders, undo or resign"
        } else if each.instant
            && each
                .orders
                .as_ref()
                .is_none_or(|orders| position.is_instant(each.seat, orders) != Ok(true))
        {
            "has orders that are marked as instant, but are not"
        } else if orders[..index].iter().any(|earlier| earlier.seat == each.seat) {
            "has two sets of orders"
        } else if each.decisive && !(each.resign && position.is_decided_by(&resigning)) {
            "does not decide the match by resigning"
        } else {
            continue;
        };
        return Err(format!("seat {} {complaint}", each.seat));
    }
    Ok(())
}

fn compare_outcome(position: &Position, claimed: &Outcome) -> Result<(), Flaw> {
    let turn = position.turns_played();
    match position.outcome() {
        Some(actual) => compare("outcome", claimed, actual).map_err(|cause| Flaw { turn, cause }),
        None => Err(Flaw {
            turn: turn + 1,
            cause: format!("it is missing: the rules do not end here with {:?}", claimed.reason),
        }),
    }
}
