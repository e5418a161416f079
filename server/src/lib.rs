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
//!
//! That program has the flags and the commands of `turnpike-server`. Depend on this crate with
//! `default-features = false`, which leaves out the shipped games and their physics.
#![warn(missing_docs)]

mod address;
mod admin;
mod allowance;
mod app;
mod cli;
mod clock;
mod cluster;
mod config;
mod durations;
mod heartbeat;
mod homes;
mod http;
mod hub;
mod limits;
mod listen;
mod lobby;
mod locks;
mod metrics;
mod names;
mod news;
mod outbox;
mod pass;
mod passwords;
mod per_key;
mod pool;
mod presence;
mod quotas;
mod random;
mod ratings;
mod redaction;
mod replay;
mod room;
mod seasons;
mod serve;
mod simulate;
mod socket;
mod store;
mod strain;
mod text;
mod verify;

use std::process::ExitCode;

use turnpike_engine::{Game, host::Rules};

/// The games to serve.
///
/// ```
/// use turnpike_server::Server;
///
/// let server = Server::new().game::<turnpike_raid::Raid>().game::<turnpike_dungeon::Dungeon>();
/// ```
#[derive(Default)]
#[must_use]
pub struct Server {
    games: Vec<Rules>,
    default_config: &'static str,
}

impl Server {
    /// With no games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. The first is the one that the server suggests.
    ///
    /// # Panics
    /// If another game has the same name, or its [`NAME`](Game::NAME) or [`SEATS`](Game::SEATS) is not
    /// allowed.
    pub fn game<G: Game>(mut self) -> Self {
        let is_plain = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
        assert!(
            !G::NAME.is_empty() && G::NAME.chars().all(is_plain),
            "a game's NAME has small letters, digits, - and _, unlike {:?}",
            G::NAME
        );
        let (fewest, most) = G::SEATS.into_inner();
        assert!(
            fewest <= most && [fewest, most].iter().all(|&end| limits::SEATS.contains(&end.into())),
            "the SEATS of {} must be a range within {:?}",
            G::NAME,
            limits::SEATS
        );
        let taken = self.games.iter().any(|game| game.name() == G::NAME);
        assert!(!taken, "two games are called {}", G::NAME);
        self.games.push(Rules::of::<G>());
        self
    }

    /// The queues and events that hold where the host's `--config` file is silent, in the same TOML.
    /// Without any, each game has a queue of four and an event every hour.
    pub fn default_config(self, toml: &'static str) -> Self {
        Self { default_config: toml, ..self }
    }

    /// Reads the command line, and serves until stopped or runs the command given.
    pub fn run(self) -> ExitCode {
        cli::run(self.games, self.default_config)
    }
}
