//! The `test` command, which runs the test kit on scripts.

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use turnpike_engine::{Json, host::TestPlan};

use super::games::Games;

#[derive(Args)]
pub(crate) struct Test {
    /// The game to test [default: every script in --games]
    game: Option<String>,
    /// How many matches to play for each number of seats
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    matches: u32,
    /// The numbers of seats to try, such as 2,4 [default: each up to 8]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    seats: Vec<u16>,
    /// The game's options, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}", value_parser = |text: &str| Json::parse::<Json>(text))]
    options: Json,
    /// Also fail if events or frames give a hidden value away only now and then
    #[arg(long)]
    strict: bool,
}

impl Test {
    pub(crate) fn run(self, games: &Games) -> Result<()> {
        let Self { game, matches, seats, options, strict } = self;
        let mut chosen = match game {
            Some(name) => vec![games.called(Some(&name))?],
            None => games.registry.served().all.clone(),
        };
        chosen.retain(|rules| rules.script().is_some());
        let why = "there is no script to test. Name their folder with --games, or test a Rust game with `cargo test`";
        let engine = games.registry.engine.filter(|_| !chosen.is_empty()).context(why)?;
        let (plan, mut failures) = (TestPlan { options, seats, matches, is_strict: strict }, 0);
        for &rules in &chosen {
            match (engine.test)(rules, &plan) {
                Ok(()) => println!("{} passes.", rules.name()),
                Err(finding) => {
                    failures += 1;
                    println!("{finding}");
                }
            }
        }
        ensure!(failures == 0, "{failures} of {} games failed", chosen.len());
        Ok(())
    }
}
