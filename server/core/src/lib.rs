//! The library of `turnpike-server`, which is the crate to depend on.
//! It is a crate of its own so that a change to a game does not compile it again.
#![warn(missing_docs)]

// docs/contributors/architecture.md says which of these layers may import which.
mod administration;
mod admission;
mod cli;
mod cluster;
mod lobby;
mod maintenance;
mod matches;
mod model;
mod net;
mod players;
mod room;
mod store;
mod support;

use std::process::ExitCode;

use turnpike_engine::{
    Game,
    host::{Rules, ScriptEngine},
};

use self::cli::program::{ExtensionSetup, Program};
pub use self::net::extension::{ApiError, Backend, BoxError, Caller, Extension};

pub use {axum, clap, turnpike_protocol as protocol};

/// The flags of an [extension](Server::extension) that has none.
#[derive(clap::Args)]
pub struct NoFlags {}

/// The games to serve.
#[derive(Default)]
#[must_use]
pub struct Server {
    games: Vec<Rules>,
    program: Program,
}

impl Server {
    /// A server with no games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. The first is the one that the server suggests.
    ///
    /// # Panics
    /// If another game has the same name, or its [`NAME`](Game::NAME) or [`SEATS`](Game::SEATS) is not
    /// allowed.
    pub fn game<G: Game>(mut self) -> Self {
        model::check_game(Rules::of::<G>(), &self.games).unwrap_or_else(|why| panic!("{why}"));
        self.games.push(Rules::of::<G>());
        self
    }

    /// Lets `--games` serve scripts too. Pass `turnpike_server::JAVASCRIPT`, from the feature `scripts`.
    pub fn scripts(mut self, engine: ScriptEngine) -> Self {
        self.program.script_engine = Some(engine);
        self
    }

    /// Sets the queues and events to use where the host's `--config` file gives none, in the same
    /// TOML. Without any, each game has a queue of four and an event every hour.
    pub fn default_config(mut self, toml: &'static str) -> Self {
        self.program.default_config = toml;
        self
    }

    /// Sets the version that `--version` gives after the program's name, as `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.program.version = Some(version);
        self
    }

    /// Adds the program's own flags, routes and hooks. `start` is called with the flags once the database
    /// is open, and an error from it stops the server. Other commands, such as `dev`, do not call it.
    ///
    /// # Panics
    /// If it is called twice.
    pub fn extension<F: clap::Args + 'static>(
        mut self,
        start: impl AsyncFnOnce(F, Backend) -> Result<Extension, BoxError> + 'static,
    ) -> Self {
        let earlier = self.program.extension.replace(ExtensionSetup::new(start));
        assert!(earlier.is_none(), "a server has one extension, so merge the two");
        self
    }

    /// Reads the command line, and serves until stopped or runs the command given.
    pub fn run(self) -> ExitCode {
        cli::run(self.games, self.program)
    }
}
