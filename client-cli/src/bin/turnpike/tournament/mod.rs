//! `turnpike tournament`: a round robin of duels between bot programs.

mod duel;
mod standings;

use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::{Map, Value};
use turnpike::{
    Client, Error,
    protocol::{
        Code, Json,
        http::{NewGuest, NewMatch},
    },
};

use self::{duel::Bot, standings::Standings};
use crate::{
    options::{GameName, deadline, named_value},
    text::printable,
};

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    named: GameName,
    /// A bot's command line, such as "python bot.py". Give two or more
    #[arg(long = "bot", value_name = "COMMAND", required = true)]
    commands: Vec<String>,
    /// In a round, every pair plays twice, once from each seat
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The deadline of each turn. A bot that misses two in a row forfeits
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = deadline)]
    turn: Duration,
    /// Any of the game's options. VALUE is JSON, or else text
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = named_value)]
    options: Vec<(String, Value)>,
}

pub(crate) async fn run(
    plan: Plan,
    client: Client,
    invitation: Option<String>,
) -> anyhow::Result<Standings> {
    ensure!(plan.commands.len() >= 2, "A tournament needs --bot twice or more");
    let games = client.games().await?.games;
    let is_cooperative = games.iter().any(|game| game.name == plan.named.game && game.cooperative);
    ensure!(
        !is_cooperative,
        "The players of {} are allies, so no bot can beat another",
        plan.named.game
    );
    // The matches have a creator of their own, as a bot that had made one could start or cancel it.
    let newcomer = NewGuest { name: None, invitation };
    let sign_up = async || {
        let token = client.sign_up_as_a_guest(&newcomer).await?.token;
        let account = client.with_token(Some(token.clone())).mark_as_a_bot().await?.id;
        anyhow::Ok((token, account))
    };
    let (organiser, mut bots) = (client.with_token(Some(sign_up().await?.0)), Vec::new());
    for command in &plan.commands {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words.with_context(|| format!("{command:?} is not a command line"))?;
        let (token, account) = sign_up().await?;
        bots.push(Bot { words, token, account });
    }

    let options = Json::of(&Map::from_iter(plan.options));
    let all = || 0..bots.len();
    let pairs = all()
        .flat_map(|one| all().filter(move |&other| other != one).map(move |other| [one, other]));
    let (pairs, mut standings) = (Vec::from_iter(pairs), Standings::new(&plan.commands));
    let count = pairs.len() * usize::from(plan.rounds);
    for (&pair, number) in pairs.iter().cycle().zip(1..=count) {
        // With a chosen seed both have stock characters, so no result carries over to the next match.
        let request = NewMatch::builder()
            .game(&plan.named.game)
            .seats(2)
            .private(true)
            .options(options.clone());
        let request = request
            .turn_ms(plan.turn.as_millis() as u64)
            .seed(uuid::Uuid::new_v4().to_string())
            .build();
        let info = loop {
            match organiser.create(&request).await {
                Err(Error::Refused(it)) if matches!(it.code, Code::RateLimited | Code::Busy) => {
                    tokio::time::sleep(Duration::from_millis(it.retry_after_ms.unwrap_or(1000)))
                        .await
                }
                created => break created?,
            }
        };
        let result = duel::play(&organiser, &info, pair.map(|at| &bots[at])).await?;
        let verdict = standings.add(pair, result);
        eprintln!("{}", printable(&format!("{number}/{count}  {}  {verdict}", info.code)));
    }
    Ok(standings.ranked())
}
