//! `turnpike load`: plays many matches of road as people would, and reports how the server kept up.

mod autopilot;
mod report;
mod simulated_client;
mod simulated_match;
mod skimming_socket;
mod turn_script;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use tokio::{
    sync::{Semaphore, watch},
    task::JoinSet,
    time::{Instant, interval, sleep_until},
};
use turnpike::Client;

pub(crate) use self::report::Report;
use self::{report::Metrics, turn_script::TurnScript};

/// How long the default ramp allows for each match. Signing its players up and seating them costs as
/// much as ten of its turns.
const START_GAP: Duration = Duration::from_millis(200);
const STARTING_MAX: usize = 16;
/// A closed turn counts as missed if it has not reached everyone this long after the run ends.
const LAST_TURNS_WAIT: Duration = Duration::from_secs(10);
const BATCHED_SOCKETS_MIN: u64 = 2000;
/// File descriptors needed besides the WebSockets: HTTP requests, standard streams and so on.
const FILES_SPARE: u64 = 64;

#[derive(Args)]
pub(crate) struct Plan {
    /// How many matches to keep going
    #[arg(long, default_value = "100", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    matches: u32,
    /// The players in each, with a car and a socket each
    #[arg(long, default_value = "8", value_parser = clap::value_parser!(u16).range(1..=256))]
    seats: u16,
    /// Further sockets that watch each match
    #[arg(long, default_value = "0")]
    spectators: u16,
    /// How long a match's slowest player takes. With 0s, everyone answers at once
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = up_to_a_day)]
    turn: Duration,
    /// Each player asks for this many ghosts in a turn, instead of sending what the page does
    #[arg(long)]
    ghosts: Option<u8>,
    /// Practise on the flats, which hold 256 cars, instead of racing on the oval, which holds 40
    #[arg(long)]
    flats: bool,
    /// The time over which the matches start [default: whole turns, at 5 matches a second or fewer]
    #[arg(long, value_name = "TIME", value_parser = up_to_a_day)]
    ramp: Option<Duration>,
    /// How long to measure, once every match has started
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = up_to_a_day)]
    duration: Duration,
}

fn up_to_a_day(typed: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(typed).map_err(|cause| cause.to_string())?;
    if time <= Duration::from_hours(24) { Ok(time) } else { Err("it must be a day or less".into()) }
}

impl Plan {
    /// The default is a whole number of turns, so that the matches' turns close evenly spread.
    fn ramp(&self) -> Duration {
        let least = START_GAP * (self.matches - 1);
        self.ramp.unwrap_or_else(|| match self.turn.is_zero() {
            true => least,
            false => self.turn.mul_f64(least.div_duration_f64(self.turn).ceil()),
        })
    }

    fn sockets_per_match(&self) -> u32 {
        u32::from(self.seats) + u32::from(self.spectators)
    }
}

/// What every match of a run shares.
struct Run {
    plan: Plan,
    script: TurnScript,
    client: Client,
    metrics: Metrics,
    starting: Semaphore,
    /// Once it is true, everyone resigns.
    is_over: watch::Sender<bool>,
}

pub(crate) async fn run(plan: Plan, client: Client) -> anyhow::Result<Report> {
    let files = u64::from(plan.matches) * u64::from(plan.sockets_per_match()) + FILES_SPARE;
    let allowed = rlimit::increase_nofile_limit(files)?;
    anyhow::ensure!(
        allowed >= files,
        "That takes {files} open files, and `ulimit -n` allows {allowed}"
    );
    client.ready().await?;

    let (starting, is_over) = (Semaphore::new(STARTING_MAX), watch::Sender::new(false));
    let of_ghosts = |ghosts| TurnScript::of_ghosts(ghosts, plan.turn);
    let script = plan.ghosts.map_or_else(TurnScript::of_the_page, of_ghosts);
    let run =
        Arc::new(Run { plan, script, client, metrics: Metrics::default(), starting, is_over });
    let (mut matches, began) = (JoinSet::new(), Instant::now());
    for index in 0..run.plan.matches {
        let (run, at) = (run.clone(), began + run.plan.ramp() * index / run.plan.matches);
        matches.spawn(async move {
            sleep_until(at).await;
            simulated_match::keep_playing(&run, index).await
        });
    }

    if files >= BATCHED_SOCKETS_MIN {
        matches.spawn(read_in_batches(run.clone()));
    }

    let bar = ProgressBar::new(0).with_style(ProgressStyle::with_template("{wide_bar} {msg}")?);
    let measured = tokio::select! {
        () = measure(&run, &bar) => Ok(()),
        failed = first_failure(&mut matches) => Err(failed),
        _ = tokio::signal::ctrl_c() => Ok(()),
    };
    let report = run.metrics.report(&run.plan);
    bar.set_message("resigning");
    run.is_over.send_replace(true);
    tokio::time::timeout(LAST_TURNS_WAIT, matches.join_all()).await.ok();
    bar.finish_and_clear();
    measured.map(|()| report)
}

/// On loopback, waking this process for each message is charged to the server, which distant players
/// do not do. So the thread sleeps between rounds instead of waiting. That adds up to 1 ms to each time.
async fn read_in_batches(run: Arc<Run>) -> anyhow::Result<()> {
    while !*run.is_over.borrow() {
        std::thread::sleep(Duration::from_millis(1));
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn first_failure(matches: &mut JoinSet<anyhow::Result<()>>) -> anyhow::Error {
    while let Some(ended) = matches.join_next().await {
        if let Err(failure) = ended.context("A match's task failed").flatten() {
            return failure;
        }
    }
    std::future::pending().await
}

async fn measure(run: &Run, bar: &ProgressBar) {
    let (Run { plan, metrics, .. }, mut ticks) = (run, interval(Duration::from_millis(100)));
    bar.set_length(plan.matches.into());
    while metrics.attempted() < plan.matches {
        bar.set_position(metrics.attempted().into());
        bar.set_message(format!("starting match {} of {}", metrics.attempted() + 1, plan.matches));
        ticks.tick().await;
    }

    let began = metrics.begin();
    bar.set_length(plan.duration.as_millis() as u64);
    while began.elapsed() < plan.duration {
        bar.set_position(began.elapsed().as_millis() as u64);
        bar.set_message(metrics.progress_text());
        ticks.tick().await;
    }

    let ended = metrics.end();
    while metrics.has_outstanding() && ended.elapsed() < LAST_TURNS_WAIT {
        ticks.tick().await;
    }
}
