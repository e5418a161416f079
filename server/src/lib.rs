//! An authoritative server for turn-based games. It stores every order before it acknowledges it,
//! and every turn before anyone sees it.
//!
//! The library names no game. A program lists the ones that it serves:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     turnpike_server::Server::new().game::<turnpike_road::Road>().run()
//! }
//! ```

mod address;
mod admin;
mod app;
mod cli;
mod clock;
mod homes;
mod http;
mod hub;
mod limits;
mod listen;
mod lobby;
mod metrics;
mod outbox;
mod passwords;
mod pool;
mod quotas;
mod random;
mod room;
mod serve;
mod socket;
mod store;
mod text;
mod verify;

use std::process::ExitCode;

use turnpike_engine::{Game, host::Rules};

/// The games to serve.
#[derive(Default)]
#[must_use]
pub struct Server {
    games: Vec<Rules>,
}

impl Server {
    pub fn new() -> Self {
        Self::default()
    }

    /// # Panics
    /// If another game has the same name.
    pub fn game<G: Game>(mut self) -> Self {
        let taken = self.games.iter().any(|game| game.name() == G::NAME);
        assert!(!taken, "two games are called {}", G::NAME);
        self.games.push(Rules::of::<G>());
        self
    }

    /// Reads the command line, and serves until stopped or runs the command given.
    pub fn run(self) -> ExitCode {
        cli::run(self.games)
    }
}
