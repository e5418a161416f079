//! The development mode: a server for one developer, which shows every secret and keeps nothing.

use std::{net::SocketAddr, time::Duration};

use anyhow::Context;
use clap::Args;
use turnpike_engine::host::Rules;

use super::{
    Flags, LogFormat, Switch,
    serve::{self, Mode},
};
use crate::lobby::config::Config;

#[derive(Args)]
pub(crate) struct Development {
    /// The address to serve on, which must be a loopback one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7430", value_parser = loopback)]
    listen: SocketAddr,
}

impl Development {
    /// It takes nothing from the server's flags or their variables, which may name a real database.
    pub(crate) fn run(self, games: Vec<Rules>, default_config: &str) -> anyhow::Result<()> {
        let folder = tempfile::tempdir().context("cannot make a folder for the database")?;
        let flags = Flags {
            listen: self.listen.to_string(),
            database_url: format!("sqlite://{}", folder.path().join("development.db").display()),
            nats_url: None,
            name: None,
            public_url: None,
            config: None,
            rate_limits: Switch::Off,
            wait_max: Duration::MAX,
            io_threads: None,
            trusted_proxies: Vec::new(),
            proxy_listen: None,
            storage_per_address: None,
            web_dir: None,
            allow_origin: Vec::new(),
            keep_replays: Duration::MAX,
            log_format: LogFormat::Text,
        };
        let config = Config::read(&games, default_config, None)?;
        serve::until_stopped(games, config, flags, Mode::Development)
    }
}

fn loopback(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.replace("localhost", "127.0.0.1").parse().ok();
    address
        .filter(|address: &SocketAddr| address.ip().is_loopback())
        .ok_or("it must be a loopback address and a port, such as 127.0.0.1:7430")
}
