//! The terminal client.

mod cli;
mod commands;
mod content;
mod load;
mod logins;
mod options;
mod recording;
mod script;
mod session;
mod tables;
mod text;
mod tournament;
mod tui;
mod word_parser;

use std::{io, process::ExitCode};

use clap::Parser;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Err(error) = commands::run(cli::Cli::parse()).await else { return ExitCode::SUCCESS };
    // The reader closed the pipe, as `head` does, which is not a failure.
    if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", text::printable(&format!("{error:#}")));
    if let Some(turnpike::Error::Unreachable { .. }) = error.downcast_ref() {
        eprintln!(
            "\nTo start one, run `turnpike-server` in another terminal, or `cargo run` \
             in Turnpike's source folder.\nTo use one elsewhere, pass --server URL."
        );
    }
    ExitCode::FAILURE
}
