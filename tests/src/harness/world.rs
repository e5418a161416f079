//! The queue, results, and an account's stream.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{Database, Server, Socket, User, drive, eventually, in_time};

impl Server {
    pub(crate) async fn configured(database: Database, toml: &str) -> Self {
        Self::with_config(database, toml, ["--rate-limits", "off"]).await
    }

    /// It rates players' own rooms.
    pub(crate) async fn of_a_club(database: Database) -> Self {
        Self::configured(database, "ratings.rooms = true").await
    }

    /// With its limits on, and behind a proxy, so that users can come from many addresses.
    pub(crate) async fn public(database: Database, toml: &str) -> Self {
        Self::with_config(database, toml, ["--trusted-proxies", "127.0.0.0/8"]).await
    }

    async fn with_config(database: Database, toml: &str, flags: [&str; 2]) -> Self {
        let config = NamedTempFile::new().unwrap();
        std::fs::write(&config, toml).unwrap();
        let flags = [flags, ["--config", config.path().to_str().unwrap()]].concat();
        let mut server = Self::guarded(database, &flags).await;
        server.config = Some(config);
        server
    }

    /// Enters an event, and gives the heat.
    pub(crate) async fn enter(&self, event: &str, user: &User) -> String {
        let room = self.call(&format!("POST schedule/{event}/match"), Some(user)).await.ok();
        let id = room["id"].as_str().unwrap();
        self.join(id, user).await.ok();
        id.into()
    }

    /// Brings the time of every waiting room forward to now.
    pub(crate) async fn start_events(&self) {
        self.database
            .execute("UPDATE progress SET wake_ms = 0 WHERE state IS NULL AND wake_ms > 0")
            .await;
        eventually("the events", async || {
            self.get("matches?status=open", None).await["matches"] == json!([])
        })
        .await;
    }

    pub(crate) async fn outcome(&self, id: &str) -> Value {
        Socket::open(self, id, None, None).await.until("over").await["outcome"].take()
    }

    pub(crate) async fn get(&self, path: &str, user: Option<&User>) -> Value {
        self.call(&format!("GET {path}"), user).await.ok()
    }

    /// One field of each item of a list in an answer.
    pub(crate) async fn column(
        &self,
        path: &str,
        user: Option<&User>,
        list: &str,
        field: &str,
    ) -> Vec<Value> {
        self.get(path, user).await[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each[field].clone())
            .collect()
    }

    pub(crate) async fn queue(&self, method: &str, game: &str, user: &User) -> Value {
        self.call(&format!("{method} games/{game}/queue"), Some(user)).await.ok()
    }

    pub(crate) async fn matched(&self, game: &str, user: &User) -> String {
        eventually("a match", async || self.queue("GET", game, user).await["match"].is_string())
            .await;
        self.queue("GET", game, user).await["match"].as_str().unwrap().into()
    }

    /// A running match of these players, in this order.
    pub(crate) async fn among(&self, users: &[&User], mut settings: Value) -> String {
        settings["seats"] = json!(users.len() as u64 + settings["bots"].as_u64().unwrap_or(0));
        let id = self.create(users[0], settings).await;
        for user in users {
            self.join(&id, user).await.ok();
        }
        id
    }

    /// Drives straight on until the race is over.
    pub(crate) async fn sprint(&self, id: &str, user: &User, throttle: f64) {
        let mut socket = Socket::open(self, id, Some(user), None).await;
        while let Some(turn) = socket.until("prompt|over").await["turn"].as_u64() {
            socket.order(turn, drive(socket.seat(), 0.0, throttle)).await;
        }
    }

    /// One after another, until the match is over.
    pub(crate) async fn resign_all(&self, id: &str, sockets: &mut [Socket]) {
        for socket in sockets {
            socket.resign().await;
            if self.info(id).await["status"] == "over" {
                return;
            }
        }
        panic!("the match has not ended");
    }

    pub(crate) async fn last_result(&self, user: &User) -> Value {
        self.get("history", Some(user)).await["results"][0].take()
    }
}

pub(crate) struct Feed {
    response: reqwest::Response,
    unread: String,
    pub(crate) last_id: Option<String>,
}

impl Feed {
    pub(crate) async fn open(server: &Server, user: &User, last_id: Option<String>) -> Self {
        let request = server.request("GET account/events", Some(user));
        let request =
            last_id.iter().fold(request, |request, id| request.header("Last-Event-ID", id));
        let response = request.send().await.unwrap().error_for_status().unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self { response, unread: String::new(), last_id }
    }

    /// The next event's type, match and turn. It is `"ready"` for that one, and null at the end.
    pub(crate) async fn next(&mut self) -> Value {
        loop {
            let Some(end) = self.unread.find("\n\n") else {
                let Ok(Some(chunk)) = in_time("an event", self.response.chunk()).await else {
                    return Value::Null;
                };
                self.unread += str::from_utf8(&chunk).unwrap();
                continue;
            };
            let event: String = self.unread.drain(..end + 2).collect();
            let field = |name| event.lines().find_map(|line| line.strip_prefix(name));
            let Some(data) = field("data: ") else { continue };
            self.last_id = field("id: ").map(String::from);
            let news: Value = serde_json::from_str(data).unwrap();
            return field("event: ")
                .map_or(json!([news["type"], news["match"], news["turn"]]), Value::from);
        }
    }
}
