//! Checks any game in one call, with no server: put [`check`] in a test.
//!
//! | Check | It finds |
//! |---|---|
//! | Bots play to the end | A panic, a bot's illegal orders, a match that is stuck, a seat that does not exist, an outcome that leaves a seat out, an event with no `kind`, views that differ despite [`HAS_ONE_VIEW`](Game::HAS_ONE_VIEW) |
//! | The replay verifies | Anything that depends on a clock, a global or the order of a `HashMap` |
//! | Each state survives storage | A field that is skipped, or a number that is not finite |
//! | [Secrets](crate::Game::secrets) are kept | One in the scene, or in a view, event, frame, choice, shared draft or preview that someone else gets |
//! | Sentences show no more than a view | One that depends on a revealed view, in a seat's log |
//! | [Scrambling](crate::Game::scramble) shows nothing | A view or a status that depends on what the viewer may not know |
//!
//! Every check is repeated with players who miss turns and resign. The kit uses only the bot's
//! orders, so [`Game::check`] needs its own tests. It does not search refusals or answers.

mod leaks;
mod play;
mod replay;
mod storage;

use std::marker::PhantomData;

use serde::Serialize;

use self::{leaks::LeakCheck, play::Scenario};
use crate::{Game, Json, host::Rules};

/// Keeps the default check fast.
const DEFAULT_SEATS_MAX: u16 = 8;

/// Runs the default [`Trial`].
///
/// # Panics
/// With the first problem found.
#[track_caller]
pub fn check<G: Game>() {
    if let Err(finding) = Trial::<G>::new().run() {
        panic!("{finding}");
    }
}

/// The checks of [`check`], with custom options, seat counts or number of matches.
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

/// A problem that a trial found, with the seat count, seed and turn that reproduce it.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Finding(String);

/// Prints the plain message, because a test that returns an error prints it with `Debug`.
impl std::fmt::Debug for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The turn in which a check failed, and why.
type Failure = (u32, String);

impl<G: Game> Default for Trial<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Trial<G> {
    /// Three matches with the default options, for each number of seats up to eight.
    pub fn new() -> Self {
        let (fewest, most) = G::SEATS.into_inner();
        let seats = (fewest..=most.min(DEFAULT_SEATS_MAX).max(fewest)).collect();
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

    /// Plays the matches, and stops at the first problem.
    pub fn run(self) -> Result<(), Finding> {
        if self.seats.is_empty() || self.matches == 0 {
            return Err(Finding("the trial has no matches, so it would check nothing".into()));
        }
        let mut leaks = LeakCheck::default();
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

    fn try_match(&self, seats: u16, seed: &str, leaks: &mut LeakCheck) -> Result<(), Failure> {
        let mut usual_length = 0;
        for scenario in [Scenario::Bots, Scenario::OneResignsAtOnce, Scenario::AllResign] {
            let mut try_scenario = || {
                let (rules, by) = (Rules::of::<G>(), scenario.by());
                let first = (rules.start_alike(&self.options, by, seats, seed))
                    .map_err(|why| (0, format!("the match cannot be set up: {why}")))?;
                let steps = scenario.play(first, seed, usual_length)?;
                usual_length = steps.len();
                replay::verify(&self.options, seed, &steps)?;
                storage::compare::<G>(&self.options, seed, &steps)?;
                leaks.search(&steps)
            };
            try_scenario()
                .map_err(|(turn, cause)| (turn, format!("{}{cause}", scenario.preface())))?;
        }
        Ok(())
    }
}
