//! One match between two bot programs.

use std::{cmp::Ordering, process::Stdio, time::Duration};

use anyhow::{Context, bail, ensure};
use tokio::{
    process::{Child, Command},
    time::{Instant, interval},
};
use turnpike::{
    Client, Update,
    protocol::{
        AccountId, Match, MatchStatus, Outcome, Seat,
        socket::{ClientMessage, ServerMessage},
    },
};

/// Enough for a program to load a model.
const SEATING_TIME_MAX: Duration = Duration::from_secs(60);
const SEATING_POLL_EVERY: Duration = Duration::from_millis(50);

pub(super) struct Bot {
    pub(super) words: Vec<String>,
    pub(super) token: String,
    pub(super) account: AccountId,
}

/// A side is an index into the pair.
#[derive(Clone, Copy)]
pub(super) enum DuelResult {
    WonBy(usize),
    Drawn,
    Forfeited { by: usize, why: &'static str },
}

impl Bot {
    fn start(&self, server: &str, info: &Match) -> anyhow::Result<Child> {
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .kill_on_drop(true);
        command.env("TURNPIKE_SERVER", server).env("TURNPIKE_TOKEN", &self.token);
        command.env("TURNPIKE_MATCH", info.id.to_string());
        command.spawn().with_context(|| format!("Cannot run {}", self.words[0]))
    }
}

pub(super) async fn play(
    organiser: &Client,
    info: &Match,
    bots: [&Bot; 2],
) -> anyhow::Result<DuelResult> {
    let mut programs = Vec::new();
    // One after the other, so that each gets the seat that is its turn.
    for (side, bot) in bots.iter().enumerate() {
        programs.push(bot.start(organiser.server(), info)?);
        if !takes_a_seat(organiser, info, (bots, side), &mut programs[side]).await? {
            organiser.cancel(info.id).await.ok();
            return Ok(DuelResult::Forfeited { by: side, why: "took no seat" });
        }
    }
    let seated = organiser.find(&info.code).await?;
    let seats = bots.map(|bot| seated.seat_of(bot.account));
    let side_of = |seat: &Seat| seats.iter().position(|own| *own == Some(*seat));
    let mut connection = organiser.follow(info.id, None);
    // The game's own bot would play on for a program that has stopped, so that is a forfeit.
    let absent = loop {
        let Update::Message(received) = connection.next().await? else { continue };
        match received.message {
            ServerMessage::Over(over) => return by_standings(&over.outcome, seats),
            ServerMessage::Prompt(prompt) if !prompt.away.is_empty() => {
                break Vec::from_iter(prompt.away.iter().filter_map(side_of));
            }
            _ => {}
        }
    };
    drop(programs);
    for &side in &absent {
        resign(&organiser.with_token(Some(bots[side].token.clone())), info).await?;
    }
    Ok(match absent[..] {
        [by] => DuelResult::Forfeited { by, why: "stopped playing" },
        _ => DuelResult::Drawn,
    })
}

async fn takes_a_seat(
    organiser: &Client,
    info: &Match,
    (pair, side): ([&Bot; 2], usize),
    program: &mut Child,
) -> anyhow::Result<bool> {
    let (began, mut polls) = (Instant::now(), interval(SEATING_POLL_EVERY));
    loop {
        polls.tick().await;
        let is_too_late = program.try_wait()?.is_some() || began.elapsed() > SEATING_TIME_MAX;
        let now = organiser.find(&info.code).await?;
        let mut seated = now.seats.iter().filter_map(|seat| seat.account);
        // Either could have done it, to make the other forfeit.
        ensure!(
            seated.all(|account| pair.iter().any(|bot| bot.account == account)),
            "`{}` or `{}` has seated a third account in {}, so the results cannot be trusted",
            pair[0].words.join(" "),
            pair[1].words.join(" "),
            info.code
        );
        if now.seat_of(pair[side].account).is_some() {
            return Ok(true);
        } else if is_too_late || now.status != MatchStatus::Open {
            return Ok(false);
        }
    }
}

async fn resign(client: &Client, info: &Match) -> anyhow::Result<()> {
    let mut connection = client.follow(info.id, None);
    loop {
        let Update::Message(received) = connection.next().await? else { continue };
        match received.message {
            ServerMessage::Welcome(_) => connection.submit(ClientMessage::Resign, 0.into(), false),
            ServerMessage::Accepted(_) | ServerMessage::Over(_) | ServerMessage::Error(_) => {
                return Ok(());
            }
            _ => {}
        }
    }
}

fn by_standings(outcome: &Outcome, seats: [Option<Seat>; 2]) -> anyhow::Result<DuelResult> {
    if [Outcome::FAULT, Outcome::STOPPED].contains(&outcome.reason.as_str()) {
        bail!("A match has no result. {}", Outcome::in_words(&outcome.reason));
    }
    let place = |seat| {
        outcome.standings.iter().find(|it| Some(it.seat) == seat).map_or(u16::MAX, |it| it.place)
    };
    Ok(match place(seats[0]).cmp(&place(seats[1])) {
        Ordering::Less => DuelResult::WonBy(0),
        Ordering::Greater => DuelResult::WonBy(1),
        Ordering::Equal => DuelResult::Drawn,
    })
}
