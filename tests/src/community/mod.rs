//! What a host runs a community with.

mod access;
mod bots;
mod cluster;
mod content;
mod discord;
mod host_api;
mod leagues;
mod logins;
mod moderation;
mod receiver;
mod signups;
mod webhooks;

use std::ops::{Deref, DerefMut};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const KEY: &str = "a-key-of-the-host-for-tests";

/// The host's key, in the place of a user's token.
fn key() -> User {
    User { token: KEY.into(), account: Value::Null, address: None }
}

/// A host's config and content, which a test can change while servers read them.
struct Files(TempDir);

impl Files {
    fn with(config: &str) -> Self {
        let files = Self(tempfile::tempdir().unwrap());
        files.write("config.toml", config);
        files
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn flags(&self) -> [String; 3] {
        [
            format!("--config={}", self.path("config.toml")),
            format!("--content={}", self.path("")),
            format!("--host-key={KEY}"),
        ]
    }
}

/// A server that has the host's key and its own files.
struct Club {
    server: Server,
    files: Files,
}

impl Deref for Club {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl DerefMut for Club {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.server
    }
}

impl Club {
    async fn open(database: Database, config: &str) -> Self {
        Self::with(database, "open", Files::with(config)).await
    }

    async fn with(database: Database, signups: &str, files: Files) -> Self {
        let [config, content, key] = files.flags();
        let flags = [&config, &content, &key, "--signups", signups, "--rate-limits", "off"];
        Self { server: Server::guarded(database, &flags).await, files }
    }

    /// Rewrites a file, and waits until the server has taken or refused it.
    async fn edit(&self, name: &str, text: &str) {
        let readings = || {
            let log = self.log();
            ["read the config again", "the config stays"].map(|line| log.matches(line).count())
        };
        let before = readings();
        self.files.write(name, text);
        eventually("the server to read its files", async || readings() != before).await;
    }
}

impl Server {
    /// A request with the host's key. A null body is not sent.
    async fn as_host(&self, route: &str, body: Value) -> Answer {
        self.as_user(&key(), route, body).await
    }

    async fn as_user(&self, user: &User, route: &str, body: Value) -> Answer {
        let request = self.request(route, Some(user));
        Answer::to(if body.is_null() { request } else { request.json(&body) }).await
    }

    /// A user of the host's own system, whose id there is their name.
    async fn member(&self, name: &str) -> User {
        self.as_host("POST host/sessions", json!({"external_id": name, "name": name})).await.user()
    }

    async fn staff(&self, name: &str, role: &str) -> User {
        let user = self.member(name).await;
        let route = format!("POST host/accounts/{}/role", user.id());
        self.as_host(&route, json!({"role": role})).await.ok();
        user
    }

    async fn invitation(&self, request: Value) -> String {
        self.as_host("POST host/invitations", request).await.ok()["code"].as_str().unwrap().into()
    }

    /// The audit log's actions, oldest first, without the sessions that were minted.
    async fn audited(&self) -> Vec<Value> {
        let mut actions = self.column("host/audit", Some(&key()), "entries", "action").await;
        actions.retain(|action| action != "session");
        actions.reverse();
        actions
    }

    /// A running race of two turns, and the sockets of its players, each at the first prompt.
    async fn duel(&self, users: [&User; 2], mut settings: Value) -> (String, [Socket; 2]) {
        settings["options"] = json!({"max_turns": 2});
        settings["turn_ms"] = json!(settings["turn_ms"].as_u64().unwrap_or(600_000));
        let id = self.among(&users, settings).await;
        let mut sockets = Vec::new();
        for user in users {
            sockets.push(Socket::open(self, &id, Some(user), None).await);
            sockets.last_mut().unwrap().until("prompt").await;
        }
        (id, sockets.try_into().ok().unwrap())
    }
}

impl User {
    fn id(&self) -> &str {
        self.account["id"].as_str().unwrap()
    }
}

/// The first seat is the faster.
async fn play_turn(sockets: &mut [Socket; 2], turn: u64) {
    for (socket, throttle) in sockets.iter_mut().zip([1.0, 0.2]) {
        socket.order(turn, drive(socket.seat(), 0.0, throttle)).await;
    }
    for socket in sockets {
        socket.until("prompt|over").await;
    }
}

async fn play_out(sockets: &mut [Socket; 2]) {
    for turn in [1, 2] {
        play_turn(sockets, turn).await;
    }
}

/// What a server that refuses to start prints.
async fn refusal_to_start(flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command = tokio::process::Command::new(program("turnpike-server"));
    command.args(flags).args(["--listen", "127.0.0.1:0"]).env_clear().current_dir(&folder);
    let output = in_time("a refusal", command.kill_on_drop(true).output()).await.unwrap();
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}
