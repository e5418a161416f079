use std::{io::Write, process::ExitCode};

use anyhow::Context;
use clap::Parser;
use turnpike_dungeon::Dungeon;
use turnpike_protocol::{Json, is_a_path};
use turnpike_raid::Raid;
use turnpike_road::Road;
use turnpike_server::Server;

/// Searches a level of raid for its quickest win. Exits 0 if it finds one, and 1 if not.
#[derive(Parser)]
#[command(bin_name = "turnpike-server solve")]
struct Solve {
    /// A TOML file, or the name of a shipped level
    level: String,
}

fn main() -> ExitCode {
    // The library names no game, so a game's own command is taken here.
    if std::env::args_os().nth(1).is_none_or(|command| command != "solve") {
        let server = Server::new().game::<Road>().game::<Raid>().game::<Dungeon>();
        #[cfg(feature = "scripts")]
        let server = server.scripts(turnpike_server::JAVASCRIPT);
        return server.default_config(include_str!("../schedule.toml")).run();
    }
    solve(&Solve::parse_from(std::env::args_os().skip(1)).level).unwrap_or_else(|error| {
        eprintln!("error: {}", format!("{error:#}").replace(char::is_control, " "));
        ExitCode::from(2)
    })
}

fn solve(named: &str) -> anyhow::Result<ExitCode> {
    let read = || anyhow::Ok(Json::from_toml(std::fs::File::open(named)?)?.read()?);
    let level = match is_a_path(named) {
        true => read().with_context(|| format!("Cannot read {named}"))?,
        false => turnpike_raid::shipped_level(&named.to_lowercase())?,
    };
    let solution = turnpike_raid::solve(&level)?;
    // The reader may close the pipe after the verdict, as `head` does.
    write!(std::io::stdout(), "{solution}").ok();
    Ok(if solution.wins { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
