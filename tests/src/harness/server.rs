use std::{
    process::{ExitStatus, Output, Stdio},
    sync::atomic::{AtomicU32, Ordering},
};

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{Database, Socket, eventually, in_time, program};

pub(crate) struct Server {
    pub(crate) database: Database,
    pub(crate) address: String,
    /// Its command line.
    pub(crate) words: Vec<String>,
    log: NamedTempFile,
    pub(super) config: Option<NamedTempFile>,
    process: Child,
    pub(crate) http: reqwest::Client,
}

#[derive(Clone)]
pub(crate) struct User {
    pub(crate) token: String,
    pub(crate) account: Value,
    /// Where a proxy says that their requests come from.
    pub(crate) address: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) body: Value,
}

impl Answer {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        let response = in_time("an answer", request.send()).await.unwrap();
        let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
        Self { status, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) }
    }

    #[track_caller]
    pub(crate) fn ok(self) -> Value {
        assert!(matches!(self.status, 200 | 201), "{self:?}");
        self.body
    }

    /// Gives the message.
    #[track_caller]
    pub(crate) fn refused(self, status: u16, code: &str) -> String {
        assert_eq!((self.status, &self.body["code"]), (status, &json!(code)), "{self:?}");
        self.body["message"].as_str().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn user(self) -> User {
        assert_eq!(self.status, 201, "{self:?}");
        User {
            token: self.body["token"].as_str().unwrap().into(),
            account: self.body["account"].clone(),
            address: None,
        }
    }
}

/// Each server has a loopback address of its own where the system has many, so that no other test
/// can take its port while it restarts.
pub(crate) fn fresh_address() -> String {
    static SERVERS: AtomicU32 = AtomicU32::new(0);
    let nth = SERVERS.fetch_add(1, Ordering::Relaxed);
    if cfg!(target_os = "linux") {
        format!("127.1.{}.{}:0", nth / 250, nth % 250 + 1)
    } else {
        "127.0.0.1:0".into()
    }
}

async fn launch(address: &str, words: &[String], log: &NamedTempFile) -> (Child, String) {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env_clear().env("TURNPIKE_LISTEN", address);
    command
        .env("RUST_LOG", "info,sqlx=error,turnpike_server=debug")
        .env("TURNPIKE_LOG_FORMAT", "json");
    // Tests share their cores, and none may depend on how quickly it is served.
    command.env("TURNPIKE_WAIT_MAX", "forever");
    command.stderr(std::fs::File::options().append(true).open(log).unwrap());
    let mut process = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut greeting = BufReader::new(process.stdout.as_mut().unwrap()).lines();
    let line = in_time("the server", greeting.next_line()).await.unwrap();
    let line =
        line.unwrap_or_else(|| panic!("the server failed: {:?}", std::fs::read_to_string(log)));
    let address = line.split_once("http://").unwrap().1.split_once(',').unwrap().0.to_owned();
    (process, address)
}

impl Server {
    pub(crate) const PASSWORD: &str = "correct horse";

    pub(crate) async fn on(database: Database) -> Self {
        let url = database.url();
        Self::with(database, &["--database-url", &url, "--rate-limits", "off"]).await
    }

    /// With its limits on.
    pub(crate) async fn guarded(database: Database, flags: &[&str]) -> Self {
        let url = database.url();
        Self::with(database, &[&["--database-url", &url], flags].concat()).await
    }

    /// The server of the game `tally`.
    pub(crate) async fn of_tally(database: Database) -> Self {
        Self::of("examples/tally-server", database, &[]).await
    }

    /// Another game's server.
    pub(crate) async fn of(name: &str, database: Database, flags: &[&str]) -> Self {
        let (path, url) = (program(name), database.url());
        let words = [path.to_str().unwrap(), "--database-url", &url, "--rate-limits", "off"];
        Self::run(database, &[&words, flags].concat()).await
    }

    pub(crate) async fn with(database: Database, flags: &[&str]) -> Self {
        Self::run(database, &[&[program("turnpike-server").to_str().unwrap()], flags].concat())
            .await
    }

    pub(crate) async fn run(database: Database, words: &[&str]) -> Self {
        let (words, log) = (
            words.iter().map(|word| word.to_string()).collect::<Vec<_>>(),
            NamedTempFile::new().unwrap(),
        );
        let (process, address) = launch(&fresh_address(), &words, &log).await;
        #[expect(deprecated, reason = "reqwest wants a TLS set-up, although these tests use none")]
        let no_tls =
            rustls::ClientConfig::builder().with_root_certificates(rustls::RootCertStore::empty());
        let http =
            reqwest::Client::builder().tls_backend_preconfigured(no_tls.with_no_client_auth());
        let http = http.no_proxy().pool_max_idle_per_host(0).build().unwrap();
        Self { database, address, words, log, config: None, process, http }
    }

    /// Runs one of the host's commands beside it, and gives what that printed.
    pub(crate) async fn command(&self, words: &[&str]) -> Result<String, String> {
        let mut command = Command::new(&self.words[0]);
        command.args(words).env("DATABASE_URL", self.database.url()).kill_on_drop(true);
        let Output { status, stdout, stderr } =
            in_time("a command", command.output()).await.unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if status.success() { Ok(stdout) } else { Err(stderr) }
    }

    pub(crate) fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub(crate) async fn metric(&self, name: &str) -> f64 {
        let (text, start) =
            (self.call("GET /metrics", None).await.ok(), format!("turnpike_{name} "));
        let value = text.as_str().unwrap().lines().find_map(|line| line.strip_prefix(&start));
        value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    }

    pub(crate) async fn memory_kib(&self) -> u64 {
        let id = self.process.id().unwrap().to_string();
        let told =
            Command::new("ps").args(["-o", "rss=", "-p", &id]).output().await.unwrap().stdout;
        String::from_utf8(told).unwrap().trim().parse().unwrap()
    }

    pub(crate) async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    /// Stops the process with SIGSTOP. `kill` returns before the process has taken the signal, and on a
    /// busy machine its other threads can play a whole turn meanwhile, so this waits until it has.
    pub(crate) async fn freeze(&self) {
        self.signal("STOP").await;
        let id = self.process.id().unwrap().to_string();
        eventually("the server to freeze", async || {
            let state = Command::new("ps").args(["-o", "state=", "-p", &id]).output().await;
            state.unwrap().stdout.trim_ascii().starts_with(b"T")
        })
        .await;
    }

    pub(crate) async fn signal(&self, name: &str) {
        let id = self.process.id().unwrap().to_string();
        let sent = Command::new("sh").args(["-c", "kill -$0 $1", name, &id]).status().await;
        assert!(sent.unwrap().success());
    }

    pub(crate) async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM").await;
        self.exit().await
    }

    pub(crate) async fn exit(&mut self) -> ExitStatus {
        in_time("the server to stop", self.process.wait()).await.unwrap()
    }

    pub(crate) async fn start_again(&mut self) {
        self.process = launch(&self.address, &self.words, &self.log).await.0;
    }

    pub(crate) async fn crash_and_restart(&mut self) {
        self.kill().await;
        self.start_again().await;
    }

    /// `route` is a method and a path, which is under `/api/v1` unless it starts with a slash.
    pub(crate) fn request(&self, route: &str, user: Option<&User>) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        let prefix = if path.starts_with('/') { "" } else { "/api/v1/" };
        let request = self
            .http
            .request(method.parse().unwrap(), format!("http://{}{prefix}{path}", self.address));
        let address = user.and_then(|user| user.address.as_ref());
        let request = address
            .into_iter()
            .fold(request, |request, address| request.header("X-Forwarded-For", address));
        user.into_iter().fold(request, |request, user| request.bearer_auth(&user.token))
    }

    pub(crate) async fn call(&self, route: &str, user: Option<&User>) -> Answer {
        Answer::to(self.request(route, user)).await
    }

    pub(crate) async fn post(&self, path: &str, user: Option<&User>, body: Value) -> Answer {
        Answer::to(self.request(&format!("POST {path}"), user).json(&body)).await
    }

    pub(crate) async fn guest(&self) -> User {
        self.call("POST guests", None).await.user()
    }

    /// From 192.0.2.N, on a server that [trusts a proxy](Self::public).
    pub(crate) async fn guest_from(&self, host: u8) -> User {
        let address = format!("192.0.2.{host}");
        let guest =
            Answer::to(self.request("POST guests", None).header("X-Forwarded-For", &address)).await;
        User { address: Some(address), ..guest.user() }
    }

    /// Its password is [`Self::PASSWORD`].
    pub(crate) async fn register(&self, name: &str) -> User {
        self.post("accounts", None, json!({"name": name, "password": Self::PASSWORD})).await.user()
    }

    pub(crate) async fn log_in(&self, name: &str, password: &str) -> Answer {
        self.post("sessions", None, json!({"name": name, "password": password})).await
    }

    /// A running match of one human, and their socket, which has read its first prompt.
    pub(crate) async fn solo(&self, user: &User, mut settings: Value) -> (String, Socket) {
        settings["seats"] = json!(1);
        let id = self.create(user, settings).await;
        self.join(&id, user).await.ok();
        let mut socket = Socket::open(self, &id, Some(user), Some(0)).await;
        socket.until("prompt").await;
        (id, socket)
    }

    pub(crate) async fn guests<const N: usize>(&self) -> [User; N] {
        let guests = futures_util::future::join_all((0..N).map(|_| self.guest())).await;
        guests.try_into().ok().unwrap()
    }

    /// A match, of road unless it names a game, and its id.
    pub(crate) async fn create(&self, creator: &User, mut settings: Value) -> String {
        settings["game"] = json!(settings["game"].as_str().unwrap_or("road"));
        self.post("matches", Some(creator), settings).await.ok()["id"].as_str().unwrap().into()
    }

    pub(crate) async fn join(&self, id: &str, user: &User) -> Answer {
        self.call(&format!("POST matches/{id}/seats"), Some(user)).await
    }

    pub(crate) async fn info(&self, id: &str) -> Value {
        self.call(&format!("GET matches/{id}"), None).await.ok()
    }

    pub(crate) async fn characters(&self, user: &User) -> Vec<Value> {
        self.call("GET characters", Some(user)).await.ok()["characters"].as_array().unwrap().clone()
    }

    /// A running match with a deadline too far off to matter, and a socket for each human, which
    /// has read its first prompt.
    pub(crate) async fn race<const N: usize>(&self, mut settings: Value) -> (String, [Socket; N]) {
        let users: [User; N] = self.guests().await;
        settings["seats"] = json!(N as u64 + settings["bots"].as_u64().unwrap_or(0));
        settings["turn_ms"] = json!(settings["turn_ms"].as_u64().unwrap_or(600_000));
        let id = self.create(&users[0], settings).await;
        for user in &users {
            self.join(&id, user).await.ok();
        }
        let mut sockets = Vec::new();
        for user in &users {
            let mut socket = Socket::open(self, &id, Some(user), Some(0)).await;
            socket.until("prompt").await;
            sockets.push(socket);
        }
        (id, sockets.try_into().ok().unwrap())
    }

    pub(crate) async fn replay(&self, id: &str) -> Vec<Value> {
        self.replay_for(id, None).await
    }

    pub(crate) async fn replay_for(&self, id: &str, user: Option<&User>) -> Vec<Value> {
        let response =
            self.request(&format!("GET matches/{id}/replay"), user).send().await.unwrap();
        let text = response.error_for_status().unwrap().text().await.unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) async fn verify(replay: &[Value]) -> Output {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, replay.iter().map(|line| format!("{line}\n")).collect::<String>())
            .unwrap();
        Command::new(program("turnpike-server"))
            .arg("verify")
            .arg(file.path())
            .output()
            .await
            .unwrap()
    }

    /// The replay of a finished match, which must verify.
    pub(crate) async fn verified_replay(&self, id: &str) -> Vec<Value> {
        let replay = self.replay(id).await;
        let verdict = Self::verify(&replay).await;
        assert!(verdict.status.success(), "{verdict:?}");
        replay
    }
}
