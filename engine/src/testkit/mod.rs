//! Checks any game in one call, with no server: put [`check`] in a test.
//!
//! | Check | It finds |
//! |---|---|
//! | Bots play to the end | A panic, a bot's illegal orders, a match that is stuck, a seat that does not exist, an outcome that leaves a seat out, an event with no `kind`, views that differ despite [`HAS_ONE_VIEW`](Game::HAS_ONE_VIEW) |
//! | The replay verifies | Anything that depends on a clock, a global or the order of a `HashMap` |
//! | Each state survives storage | A field that is skipped, or a number that is not finite |
//! | [Secrets](crate::Game::secrets) are kept | One in the scene, or in a view, event, frame, choice, shared draft or preview that someone else gets |
//! | Sentences show no more than a view | One that depends on a revealed view, in a seat's log |
//! | [Scrambling](crate::Game::scramble) shows nothing | A view, a status, choices or clocks that depend on what the viewer may not know |
//! | Events and frames keep the fog | A value that `scramble` hides, but that they give away so often that it is not really hidden |
//! | An [undo](crate::Undo) takes back no discovery | A move that may be undone although it told its player something |
//!
//! The checks are repeated with players who miss turns, undo, resign and run out of time, all but the
//! one on fog. A finding saves its match as a replay, which the page opens. The kit uses only the bot's
//! orders, so [`Game::check`] needs its own tests. It does not search refusals or answers.

mod fog;
mod leaks;
mod play;
mod replay;
mod storage;

use std::{
    marker::PhantomData,
    path::{Path, PathBuf},
};

use serde::Serialize;

use self::{leaks::LeakCheck, play::Scenario};
use crate::{
    Game, Json,
    host::{Error, Rules, Step},
};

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
    rules: Rules,
    options: Json,
    seats: Vec<u16>,
    matches: u32,
    is_strict: bool,
    game: PhantomData<G>,
}

/// A problem that a trial found, with the seat count, seed and turn that reproduce it.
#[derive(Clone)]
pub struct Finding {
    message: String,
    replay: Option<PathBuf>,
}

impl Finding {
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), replay: None }
    }

    /// The saved replay of the match in which it was found, if it was found in one.
    pub fn replay(&self) -> Option<&Path> {
        self.replay.as_deref()
    }
}

impl std::error::Error for Finding {}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        let Some(file) = &self.replay else { return Ok(()) };
        write!(f, "\nTo watch the match, drop this file on the game's page: {}", file.display())
    }
}

/// Prints the plain message, because a test that returns an error prints it with `Debug`.
impl std::fmt::Debug for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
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
        Self::of_rules(Rules::of::<G>())
    }

    /// For a script, whose rules are not its type's.
    #[doc(hidden)]
    pub fn of_rules(rules: Rules) -> Self {
        let (fewest, most) = rules.seats().into_inner();
        let seats = (fewest..=most.min(DEFAULT_SEATS_MAX).max(fewest)).collect();
        Self {
            rules,
            options: Json::empty_object(),
            seats,
            matches: 3,
            is_strict: false,
            game: PhantomData,
        }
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

    /// Also fails if events or frames give a hidden value away only now and then, unless
    /// [`Report::reveal`](crate::Report::reveal) says that they are meant to.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Plays the matches, and stops at the first problem.
    pub fn run(self) -> Result<(), Finding> {
        if self.seats.is_empty() || self.matches == 0 {
            return Err(Finding::new("the trial has no matches, so it would check nothing"));
        }
        let mut leaks = LeakCheck::default();
        for &seats in &self.seats {
            let mut likely_leaks = 0;
            for seed in (0..self.matches).map(|seed| seed.to_string()) {
                self.try_match(seats, &seed, &mut leaks, &mut likely_leaks)?;
            }
        }
        leaks.finish().map_err(|cause| Finding::new(format!("{}: {cause}", self.rules.name())))
    }

    fn try_match(
        &self,
        seats: u16,
        seed: &str,
        leaks: &mut LeakCheck,
        likely_leaks: &mut u32,
    ) -> Result<(), Finding> {
        let (rules, mut usual_length) = (self.rules, 0);
        let on_clocks = rules.has_clocks.then_some(Scenario::RunOutOfTime);
        for scenario in [Scenario::Bots, Scenario::OneResignsAtOnce, Scenario::AllResign]
            .into_iter()
            .chain(on_clocks)
        {
            let mut steps = Vec::new();
            let mut try_scenario = || {
                let first = rules.start_alike(&self.options, scenario.by(), seats, seed);
                steps.push(first.map_err(|why| (0, format!("the match cannot be set up: {why}")))?);
                scenario.play(&mut steps, seed, usual_length)?;
                usual_length = steps.len();
                replay::verify(&self.options, seed, &steps)?;
                storage::compare::<G>(&self.options, seed, &steps)?;
                leaks.search(&steps)?;
                if scenario == Scenario::Bots {
                    self.search_fog(&steps, likely_leaks)
                } else {
                    Ok(())
                }
            };
            if let Err((turn, cause)) = try_scenario() {
                let place = format!("{}, {seats} seats, seed {seed:?}, turn {turn}", rules.name());
                let message = format!("{place}: {}{cause}", scenario.preface());
                return Err(self.finding(message, seed, &steps, (turn, cause)));
            }
        }
        Ok(())
    }

    fn search_fog(&self, steps: &[Step], likely_leaks: &mut u32) -> Result<(), Failure> {
        let leak = steps[0]
            .position
            .call(|| Ok(fog::search(steps, self.is_strict)))
            .map_err(|error: Error| (0, error.to_string()))?;
        *likely_leaks += u32::from(leak.is_some());
        leak.filter(|_| self.is_strict || 2 * *likely_leaks > self.matches).map_or(Ok(()), Err)
    }

    fn finding(&self, message: String, seed: &str, steps: &[Step], failure: Failure) -> Finding {
        match (!steps.is_empty())
            .then(|| replay::save(&self.options, seed, steps, failure))
            .transpose()
        {
            Ok(replay) => Finding { message, replay },
            Err(cause) => Finding::new(format!("{message}\nThe match could not be saved: {cause}")),
        }
    }
}
