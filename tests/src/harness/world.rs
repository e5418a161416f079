//! The queue, results, and an account's stream.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{Database, Server, Socket, User, drive, eventually, in_time};

impl Server {
    pub(crate) async fn configured(database: Database, toml: &str) -> Self {
        let config = NamedTempFile::new().unwrap();
        std::fs::write(&config, toml).unwrap();
        let mut server =
            Self::of("turnpike-server", database, &["--config", config.path().to_str().unwrap()])
                .await;
        server.config = Some(config);
        server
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
