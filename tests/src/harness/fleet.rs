//! A cluster: servers on one Postgres and one NATS.

use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{Database, Server, Socket, eventually, in_time, program, server::fresh_address};

pub(crate) struct Nats {
    pub(crate) address: String,
    config: NamedTempFile,
    process: Child,
}

impl Nats {
    pub(crate) async fn start(settings: &str) -> Self {
        let config = NamedTempFile::new().unwrap();
        std::fs::write(&config, settings).unwrap();
        let (process, address) = Self::launch(&fresh_address().replace(":0", ":-1"), &config).await;
        Self { address, config, process }
    }

    async fn launch(address: &str, config: &NamedTempFile) -> (Child, String) {
        let (host, port) = address.split_once(':').unwrap();
        let mut command = Command::new("nats-server");
        command.args(["--addr", host, "--port", port, "--config"]).arg(config.path());
        let started = command.stderr(Stdio::piped()).kill_on_drop(true).spawn();
        let mut process = started.expect("nats-server is not installed: run scripts/test");
        let mut log = BufReader::new(process.stderr.as_mut().unwrap()).lines();
        loop {
            let line = in_time("NATS", log.next_line()).await.unwrap().expect("NATS failed");
            if let Some((_, address)) = line.split_once("Listening for client connections on ") {
                return (process, address.into());
            }
        }
    }

    pub(crate) async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    pub(crate) async fn start_again(&mut self) {
        self.process = Self::launch(&self.address, &self.config).await.0;
    }
}

/// Each server is named by its place in the list.
pub(crate) struct Fleet {
    pub(crate) database: Database,
    pub(crate) nats: Nats,
    pub(crate) servers: Vec<Server>,
}

impl Fleet {
    pub(crate) async fn of(count: usize) -> Self {
        let mut fleet = Self::around(Nats::start("").await).await;
        for _ in 0..count {
            fleet.add(&[]).await;
        }
        fleet
    }

    pub(crate) async fn around(nats: Nats) -> Self {
        Self { database: Database::postgres().await, nats, servers: Vec::new() }
    }

    /// These flags take the place of the usual ones.
    pub(crate) async fn add(&mut self, flags: &[&str]) {
        self.add_program(&[program("turnpike-server").to_str().unwrap()], flags).await;
    }

    pub(crate) async fn add_program(&mut self, words: &[&str], flags: &[&str]) {
        let Database::Postgres { name } = &self.database else { unreachable!() };
        let (own_name, url) = (self.servers.len().to_string(), self.database.url());
        let usual = [
            ["--database-url", &url],
            ["--nats-url", &self.nats.address],
            ["--name", &own_name],
            ["--rate-limits", "off"],
        ];
        let kept = usual.into_iter().filter(|[flag, _]| !flags.contains(flag)).flatten();
        let words = Vec::from_iter(words.iter().copied().chain(kept).chain(flags.iter().copied()));
        self.servers.push(Server::run(Database::Postgres { name: name.clone() }, &words).await);
        self.settle().await;
    }

    /// Waits until every server hears every other.
    pub(crate) async fn settle(&self) {
        let count = self.servers.len() as f64;
        for server in &self.servers {
            eventually("the servers to meet", async || {
                server.metric("servers").await == count
                    && server.metric("servers_unheard").await == 0.0
                    && server.metric("lease_held").await == 1.0
            })
            .await;
        }
    }

    pub(crate) async fn matches_of(&self, server: usize) -> Vec<String> {
        let select = format!(
            "SELECT match_id::text FROM progress JOIN live_servers ON id = owner
             WHERE about::json ->> 'name' = '{server}'"
        );
        self.database.texts(&select).await
    }

    pub(crate) async fn total(&self, metric: &str) -> f64 {
        let each = self.servers.iter().map(|server| server.metric(metric));
        futures_util::future::join_all(each).await.into_iter().sum()
    }

    /// A race that one server runs, and its players' sockets on the servers given. Each has read its
    /// first prompt.
    pub(crate) async fn race<const N: usize>(
        &self,
        owner: usize,
        holders: [usize; N],
        mut settings: Value,
    ) -> (String, [Socket; N]) {
        let (lobby, users) = (&self.servers[0], self.servers[0].guests::<N>().await);
        settings["seats"] = json!(N as u64 + settings["bots"].as_u64().unwrap_or(0));
        settings["turn_ms"] = json!(settings["turn_ms"].as_u64().unwrap_or(600_000));
        let id = lobby.create(&users[0], settings).await;
        let place = format!(
            "UPDATE progress SET owner = id FROM live_servers
             WHERE match_id = '{id}' AND about::json ->> 'name' = '{owner}'"
        );
        assert_eq!(self.database.execute(&place).await, 1);
        let mut sockets = Vec::new();
        for (user, holder) in users.iter().zip(holders) {
            self.servers[holder].join(&id, user).await.ok();
            sockets.push(Socket::open(&self.servers[holder], &id, Some(user), Some(0)).await);
        }
        for socket in &mut sockets {
            socket.until("prompt").await;
        }
        (id, sockets.try_into().ok().unwrap())
    }
}
