//! Plays many matches of bots, with no sockets or database.

use std::{
    collections::BTreeMap,
    io::Write,
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use anyhow::{anyhow, bail};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use turnpike_engine::{
    By, Json, Outcome,
    host::{Error, Rules},
};

use super::games::Games;

const USUAL_SEATS: u16 = 4;

#[derive(Args)]
pub(crate) struct Simulation {
    /// The game to play [default: the first that this server has]
    game: Option<String>,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    matches: u32,
    /// How many bots play in each [default: 4, or the nearest that the game takes]
    #[arg(long, value_name = "N")]
    seats: Option<u16>,
    /// The game's options, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}", value_parser = |text: &str| Json::parse::<Json>(text))]
    options: Json,
    /// The matches get the seeds TEXT-1, TEXT-2 and so on
    #[arg(long, value_name = "TEXT", default_value = "simulated")]
    seed: String,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

/// Whole numbers, so that the order in which threads finish changes nothing.
#[derive(Default, Serialize)]
struct Results {
    matches: u64,
    turns: u64,
    endings: BTreeMap<String, u64>,
    seats: Vec<SeatResults>,
}

#[derive(Clone, Default, Serialize)]
struct SeatResults {
    wins: u64,
    /// How often it came in each place.
    places: BTreeMap<u16, u64>,
}

impl Simulation {
    pub(crate) fn run(&self, games: &Games) -> anyhow::Result<()> {
        let rules = games.called(self.game.as_deref())?;
        let (fewest, most) = rules.seats().into_inner();
        let start = Instant::now();
        let results =
            self.play_all(rules, self.seats.unwrap_or(USUAL_SEATS.clamp(fewest, most)))?;
        let output = match self.json {
            true => Json::of(&results).text().to_owned(),
            false => results.table(rules.name(), start.elapsed().as_secs_f64()),
        };
        // The reader may close the pipe early, as `head` does.
        writeln!(std::io::stdout(), "{output}").ok();
        Ok(())
    }

    fn play_all(&self, rules: Rules, seats: u16) -> anyhow::Result<Results> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches in {elapsed}")?;
        let bar = ProgressBar::new(self.matches.into()).with_style(style);
        bar.enable_steady_tick(Duration::from_secs(1));
        let mut results =
            Results { seats: vec![SeatResults::default(); seats.into()], ..Results::default() };
        let (next, (sender, finished)) = (&AtomicU32::new(1), std::sync::mpsc::channel());
        let played = std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism()?.get() {
                let sender = sender.clone();
                scope.spawn(move || {
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    (numbers.take_while(|&number| number <= self.matches))
                        .try_for_each(|number| sender.send(self.play(rules, seats, number)))
                });
            }
            drop(sender);
            bar.wrap_iter(finished.into_iter())
                .try_for_each(|played| played.map(|(turns, outcome)| results.add(turns, outcome)))
        });
        bar.finish_and_clear();
        played.map(|()| results)
    }

    fn play(&self, rules: Rules, seats: u16, number: u32) -> anyhow::Result<(u32, Outcome)> {
        let seed = format!("{}-{number}", self.seed);
        let mut position = match rules.start_alike(&self.options, By::Bot, seats, &seed) {
            Ok(step) => step.position,
            Err(Error::Refused(refusal)) => bail!("the match cannot be set up: {refusal}"),
            Err(fault) => bail!("seed {seed:?}: {fault}"),
        };
        loop {
            let turns = position.turns_played();
            if let Some(outcome) = position.outcome() {
                return Ok((turns, outcome.clone()));
            }
            let failed = |fault| anyhow!("seed {seed:?}, turn {}: {fault}", turns + 1);
            position = position.play(Vec::new()).map_err(failed)?.position;
        }
    }
}

impl Results {
    fn add(&mut self, turns: u32, outcome: Outcome) {
        self.matches += 1;
        self.turns += u64::from(turns);
        *self.endings.entry(outcome.reason).or_default() += 1;
        for standing in outcome.standings {
            if let Some(seat) = self.seats.get_mut(standing.seat.index()) {
                seat.wins += u64::from(standing.won);
                *seat.places.entry(standing.place).or_default() += 1;
            }
        }
    }

    fn table(&self, game: &str, seconds: f64) -> String {
        let matches = self.matches as f64;
        let endings: Vec<_> =
            self.endings.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
        let (turns, endings) = (self.turns as f64 / matches, endings.join(", "));
        let summary = format!(
            "{game}: {matches} played in {seconds:.1} s, of {turns:.1} turns on average. Endings: {endings}.\n"
        );
        let mut lines = vec![summary, "SEAT     WINS   SHARE  MEAN PLACE".into()];
        lines.extend(self.seats.iter().enumerate().map(|(seat, SeatResults { wins, places })| {
            let sum: u64 = places.iter().map(|(&place, count)| u64::from(place) * count).sum();
            let mean = sum as f64 / places.values().sum::<u64>().max(1) as f64;
            format!("{seat:>4}  {wins:>7}  {:>5.1}%  {mean:>10.2}", 100.0 * *wins as f64 / matches)
        }));
        lines.join("\n")
    }
}
