//! Checks any game in one call, with no server: put [`check`] in a test.
//!
//! | Check | It finds |
//! |---|---|
//! | Bots play to the end | A panic, a bot's illegal orders, a match that is stuck, an outcome that leaves a seat out, an event with no `kind` |
//! | The replay verifies | Anything that depends on a clock, a global or the order of a `HashMap` |
//! | Each state survives storage | A field that is skipped, or a number that is not finite |
//! | [Secrets](crate::Game::secrets) are kept | One in the scene, or in a view, event, frame, shared draft or preview that someone else gets |
//! | Players miss turns and resign | A `resolve` that counts on having orders |
//!
//! It knows only the orders that the game's bot gives, and does not read refusals or answers.

mod leaks;
mod replay;
mod storage;

use std::marker::PhantomData;

use serde::Serialize;
use turnpike_protocol::replay::Submission;

use self::leaks::Leaks;
use crate::{
    By, Dice, Game, Json, Seat, Viewer,
    game::USUAL_TURNS_MAX,
    host::{Position, Rules, Step},
    secret::tree,
};

/// More seats only make the default check slower.
const USUAL_SEATS_MAX: u16 = 8;
/// A game that changes nothing for so many turns will not end by itself.
const IDLE_TURNS_MAX: usize = 100;
const CARELESS_TURNS_MAX: usize = 200;

/// Runs the default [`Trial`].
///
/// # Panics
/// With the first thing that is wrong.
#[track_caller]
pub fn check<G: Game>() {
    if let Err(finding) = Trial::<G>::new().run() {
        panic!("{finding}");
    }
}

/// The checks, with other options, seats or more matches.
///
/// ```
/// # use turnpike_engine::{Game, testkit::{Finding, Trial}};
/// fn check_the_long_game<G: Game>() -> Result<(), Finding> {
///     Trial::<G>::new().options(&serde_json::json!({"rounds": 50})).seats([3, 4]).matches(20).run()
/// }
/// ```
#[must_use]
pub struct Trial<G> {
    options: Json,
    seats: Vec<u16>,
    matches: u32,
    game: PhantomData<G>,
}

/// What is wrong, with the seats, the seed and the turn that show it.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Finding(String);

/// As a test that returns it prints it.
impl std::fmt::Debug for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// A cause, and the turn in which it showed.
type Failure = (u32, String);

impl<G: Game> Default for Trial<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Trial<G> {
    /// Three matches with the default options, for the fewest seats and for the most, up to eight.
    pub fn new() -> Self {
        let (fewest, most) = G::SEATS.into_inner();
        let mut seats = vec![fewest, most.min(USUAL_SEATS_MAX).max(fewest)];
        seats.dedup();
        Self { options: Json::empty_object(), seats, matches: 3, game: PhantomData }
    }

    /// The options of every match.
    pub fn options(self, options: &impl Serialize) -> Self {
        Self { options: Json::of(options), ..self }
    }

    /// The numbers of seats to try.
    pub fn seats(self, seats: impl IntoIterator<Item = u16>) -> Self {
        Self { seats: seats.into_iter().collect(), ..self }
    }

    /// How many matches to play for each number of seats. Their seeds are `"0"`, `"1"` and so on.
    pub fn matches(self, matches: u32) -> Self {
        Self { matches, ..self }
    }

    /// Plays the matches, and stops at the first thing that is wrong.
    pub fn run(self) -> Result<(), Finding> {
        if self.seats.is_empty() || self.matches == 0 {
            return Err(Finding("the trial has no matches, so it would check nothing".into()));
        }
        let mut leaks = Leaks::default();
        for &seats in &self.seats {
            for seed in (0..self.matches).map(|seed| seed.to_string()) {
                self.try_match(seats, &seed, &mut leaks).map_err(|(turn, cause)| {
                    Finding(format!(
                        "{}, {seats} seats, seed {seed:?}, turn {turn}: {cause}",
                        G::NAME
                    ))
                })?;
            }
        }
        leaks.finish().map_err(|cause| Finding(format!("{}: {cause}", G::NAME)))
    }

    fn try_match(&self, seats: u16, seed: &str, leaks: &mut Leaks) -> Result<(), Failure> {
        let start = |by| {
            let started = Rules::of::<G>().start_alike(&self.options, by, seats, seed);
            started.map_err(|why| (0, format!("the match cannot be set up: {why}")))
        };
        let steps = play_to_the_end(start(By::Bot)?)?;
        replay::verify(&self.options, seed, &steps)?;
        storage::compare::<G>(&self.options, seed, &steps)?;
        leaks.search(&steps)?;
        leaks.search(&play_carelessly(start(By::Player)?, seed, steps.len())?)
    }
}

fn play_to_the_end(first: Step) -> Result<Vec<Step>, Failure> {
    let (mut position, mut idle_turns) = (first.position.clone(), 0);
    let mut steps = vec![first];
    while position.outcome().is_none() && idle_turns < IDLE_TURNS_MAX {
        let turn = position.turns_played() + 1;
        let step = position.play(Vec::new()).map_err(|fault| (turn, fault.to_string()))?;
        check_events(&step).map_err(|cause| (turn, cause))?;
        let is_idle = steps.last().is_some_and(|last| last.game_state() == step.game_state());
        (position, idle_turns) = (step.position.clone(), if is_idle { idle_turns + 1 } else { 0 });
        steps.push(step);
    }
    check_ending(&position).map_err(|cause| (position.turns_played(), cause.into()))?;
    Ok(steps)
}

fn check_events(step: &Step) -> Result<(), String> {
    let events = step.record.report.events_for(Viewer::Revealed);
    match events.iter().find(|event| !tree(event)["kind"].is_string()) {
        Some(event) => Err(format!("the event {event:?} is not an object with a `kind`")),
        None => Ok(()),
    }
}

fn check_ending(position: &Position) -> Result<(), &'static str> {
    let ran_out = position.turns_played() == USUAL_TURNS_MAX;
    let outcome = position.outcome().filter(|_| !ran_out).ok_or(
        "the match does not end. Either `bot` must give orders, or `resolve` must move on without them",
    )?;
    let mut ranked: Vec<_> = outcome.standings.iter().map(|each| each.seat).collect();
    ranked.sort();
    match ranked.into_iter().eq(Seat::all(position.entrants().len())) {
        true => Ok(()),
        false => Err("the outcome does not rank each seat once"),
    }
}

/// Nobody orders in the first turn, a quarter of orders are missed after that, and the seats resign
/// one by one.
fn play_carelessly(first: Step, seed: &str, usual_length: usize) -> Result<Vec<Step>, Failure> {
    let (mut position, mut dice) = (first.position.clone(), Dice::new(seed, 0, "careless"));
    let length = usual_length.min(CARELESS_TURNS_MAX) as u32;
    let last_turns: Vec<_> = position.humans().map(|_| 2 + dice.below(length)).collect();
    let mut steps = vec![first];
    while position.outcome().is_none() {
        let turn = position.turns_played() + 1;
        let (leaving, mut present): (Vec<_>, Vec<_>) =
            position.humans().partition(|seat| last_turns[seat.index()] == turn);
        present.retain(|_| turn > 1 && dice.below(4) > 0);
        let resignations = leaving.into_iter().map(Submission::resignation).collect();
        let step = position
            .play_without(&present, resignations)
            .map_err(|fault| (turn, format!("when players miss turns and resign, {fault}")))?;
        position = step.position.clone();
        steps.push(step);
    }
    Ok(steps)
}
