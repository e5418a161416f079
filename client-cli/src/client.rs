use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{Method, RequestBuilder, Response, header};
use serde::{Serialize, de::DeserializeOwned};
use turnpike_protocol::{
    Code, Failure, Json, Match, MatchId, Seat,
    http::{
        Account, Characters, Credentials, EmptySeats, Farewell, Games, Join, Login, MatchQuery,
        Matches, NewGuest, NewMatch, NewPassword, Seated, Stakes, Start,
    },
};
use url::Url;
use uuid::Uuid;

use crate::{Connection, Error, error::root_cause, retry, tls};

const CONNECT_WAIT_MAX: Duration = Duration::from_secs(5);
const SILENCE_MAX: Duration = Duration::from_secs(20);
/// Their waits together outlast a server's restart.
const RETRIES: usize = 4;
/// A `Date` header has whole seconds, so a smaller difference is not the clock's.
const CLOCK_ERROR_MS_MIN: i64 = 3000;

/// A server's HTTP API, as one account or as nobody. It is cheap to clone.
#[derive(Clone)]
pub struct Client {
    server: Url,
    pub(crate) token: Option<String>,
    http: reqwest::Client,
    clock_offset_ms: Arc<AtomicI64>,
}

impl Client {
    /// `server` is a URL. Without a scheme it is taken as `http`.
    pub fn new(server: &str) -> Result<Self, Error> {
        let typed = server.trim().trim_end_matches('/').trim_end_matches("/api/v1");
        let url = Url::parse(&if typed.contains("://") {
            typed.into()
        } else {
            format!("http://{typed}")
        });
        let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::BadAddress(server.into()))?;
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured((**tls::CONFIG).clone())
            // Sockets go direct, so a proxy for the rest would only hide that they cannot.
            .no_proxy()
            .connect_timeout(CONNECT_WAIT_MAX)
            .read_timeout(SILENCE_MAX)
            .build()
            .map_err(|error| Error::Unreachable {
                server: typed.into(),
                cause: root_cause(&error),
            })?;
        Ok(Self { server: url, token: None, http, clock_offset_ms: Arc::default() })
    }

    /// The same server, as the owner of a token or as nobody.
    #[must_use]
    pub fn with_token(&self, token: Option<String>) -> Self {
        Self { token, ..self.clone() }
    }

    /// The server's URL, with no slash at the end.
    pub fn server(&self) -> &str {
        self.server.as_str().trim_end_matches('/')
    }

    /// How far the server's clock was ahead of this machine's at the last answer.
    pub fn clock_offset_ms(&self) -> i64 {
        self.clock_offset_ms.load(Ordering::Relaxed)
    }

    /// Succeeds while the server answers, and its database takes writes.
    pub async fn ready(&self) -> Result<(), Error> {
        self.send_once(self.http.get(self.url(&["readyz"]))).await.map(drop)
    }

    /// Makes a guest account. Without a name, the server picks one.
    pub async fn guest(&self, name: Option<String>) -> Result<Login, Error> {
        self.post(&["guests"], &NewGuest { name }).await
    }

    /// Makes an account. If this client is a guest, that guest becomes the account.
    pub async fn register(&self, credentials: &Credentials) -> Result<Login, Error> {
        self.post(&["accounts"], credentials).await
    }

    /// Gets a new token for an account that has a password.
    pub async fn log_in(&self, credentials: &Credentials) -> Result<Login, Error> {
        self.post(&["sessions"], credentials).await
    }

    /// Revokes the token, and closes its sockets.
    pub async fn log_out(&self) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["sessions"])).await.map(drop)
    }

    /// Revokes all of the account's tokens, and gives a new one.
    pub async fn change_password(&self, request: &NewPassword) -> Result<Login, Error> {
        self.post(&["account", "password"], request).await
    }

    /// Deletes the account and its homes for good.
    pub async fn delete_account(&self, request: &Farewell) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["account"]).json(request)).await.map(drop)
    }

    /// The token's owner.
    pub async fn account(&self) -> Result<Account, Error> {
        self.json(self.request(Method::GET, &["account"])).await
    }

    /// The games that the server has.
    pub async fn games(&self) -> Result<Games, Error> {
        self.json(self.request(Method::GET, &["games"])).await
    }

    /// The account's characters, in every game.
    pub async fn characters(&self) -> Result<Characters, Error> {
        self.json(self.request(Method::GET, &["characters"])).await
    }

    /// The account's home in a game, in that game's shape.
    pub async fn home<T: DeserializeOwned>(&self, game: &str) -> Result<T, Error> {
        self.json(self.request(Method::GET, &["games", game, "home"])).await
    }

    /// Does a deed, and gives the home as it then is.
    pub async fn act_at_home<T: DeserializeOwned>(
        &self,
        game: &str,
        deed: &impl Serialize,
    ) -> Result<T, Error> {
        self.post(&["games", game, "home"], deed).await
    }

    /// A page of matches, newest first.
    pub async fn matches(&self, query: &MatchQuery) -> Result<Matches, Error> {
        self.json(self.request(Method::GET, &["matches"]).query(query)).await
    }

    /// One match.
    pub async fn find(&self, id_or_code: &str) -> Result<Match, Error> {
        self.json(self.request(Method::GET, &["matches", id_or_code])).await
    }

    /// Makes a match. It does not seat its creator.
    pub async fn create(&self, request: &NewMatch) -> Result<Match, Error> {
        self.post(&["matches"], request).await
    }

    /// What joining would bring and risk. It changes nothing.
    pub async fn stakes(&self, id: MatchId, request: &Join) -> Result<Stakes, Error> {
        self.post(&["matches", &id.to_string(), "stakes"], request).await
    }

    /// Takes a seat, or gives the one already held.
    pub async fn join(&self, id: MatchId, request: &Join) -> Result<Seat, Error> {
        Ok(self.post::<Seated>(&["matches", &id.to_string(), "seats"], request).await?.seat)
    }

    /// Before the start: leaves one's own seat or, as the creator, empties another.
    pub async fn unseat(&self, id: MatchId, seat: Seat) -> Result<Match, Error> {
        self.json(
            self.request(Method::DELETE, &["matches", &id.to_string(), "seats", &seat.to_string()]),
        )
        .await
    }

    /// As its creator, starts a match that still has empty seats.
    pub async fn start(&self, id: MatchId, empty: EmptySeats) -> Result<Match, Error> {
        self.post(&["matches", &id.to_string(), "start"], &Start { empty }).await
    }

    /// As its creator, calls a match off before the start.
    pub async fn cancel(&self, id: MatchId) -> Result<Match, Error> {
        self.json(self.request(Method::DELETE, &["matches", &id.to_string()])).await
    }

    /// The match that follows a finished one. All of its players get the same one.
    pub async fn rematch(&self, id: MatchId) -> Result<Match, Error> {
        self.post(&["matches", &id.to_string(), "rematch"], &serde_json::Map::new()).await
    }

    /// A replay, as JSON Lines. If its game keeps secrets, a finished one has those of the token's seat.
    pub async fn replay(&self, id: MatchId) -> Result<String, Error> {
        self.send(self.request(Method::GET, &["matches", &id.to_string(), "replay"])).await
    }

    /// Connects to a match, as its player if the token has a seat. Every turn after `after` is
    /// delivered first. It must be called within a tokio runtime.
    pub fn follow(&self, id: MatchId, after: Option<u32>) -> Connection {
        Connection::open(
            self.socket_url(&["matches", &id.to_string(), "ws"]),
            self.token.clone(),
            after,
        )
    }

    pub(crate) fn socket_url(&self, route: &[&str]) -> String {
        self.url(&[&["api", "v1"], route].concat()).as_str().replacen("http", "ws", 1)
    }

    fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.server.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    pub(crate) fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let request = self.http.request(method, self.url(&[&["api", "v1"], route].concat()));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        route: &[&str],
        body: &impl Serialize,
    ) -> Result<T, Error> {
        let request = self.request(Method::POST, route).json(body);
        self.json(request.header("Idempotency-Key", Uuid::new_v4().to_string())).await
    }

    pub(crate) async fn json<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
    ) -> Result<T, Error> {
        Json::parse(&self.send(request).await?).map_err(|cause| self.garbled(cause))
    }

    /// Sending again is safe, as every POST has its key.
    async fn send(&self, request: RequestBuilder) -> Result<String, Error> {
        for wait in retry::delays(200, 1600).take(RETRIES) {
            let Some(again) = request.try_clone() else { break };
            match self.send_once(again).await {
                Err(error) if error.code() == Some(Code::Unavailable) => {
                    tokio::time::sleep(wait).await
                }
                settled => return settled,
            }
        }
        self.send_once(request).await
    }

    async fn send_once(&self, request: RequestBuilder) -> Result<String, Error> {
        self.open(request).await?.text().await.map_err(|error| self.unreachable(&error))
    }

    /// An answer that is a success, with its body still to be read.
    async fn open(&self, request: RequestBuilder) -> Result<Response, Error> {
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        self.note_the_time(&response);
        if status.is_success() {
            return Ok(response);
        }
        let text = response.text().await.map_err(|error| self.unreachable(&error))?;
        Err(match Json::parse::<Failure>(&text) {
            Ok(failure) => failure.into(),
            // A proxy says these while the server is away.
            Err(_) if matches!(status.as_u16(), 502..=504) => {
                Failure::new(Code::Unavailable, format!("{} answers {status}.", self.server()))
                    .into()
            }
            Err(_) => self.garbled(status),
        })
    }

    fn note_the_time(&self, response: &Response) {
        let date = response.headers().get(header::DATE).and_then(|date| date.to_str().ok());
        let parse = |date| DateTimeParser::new().parse_timestamp(date).ok();
        let Some(server_time) = date.and_then(parse) else { return };
        let offset_ms = server_time.as_millisecond() - Timestamp::now().as_millisecond();
        let offset_ms = Some(offset_ms).filter(|ms| ms.abs() >= CLOCK_ERROR_MS_MIN);
        self.clock_offset_ms.store(offset_ms.unwrap_or(0), Ordering::Relaxed);
    }

    pub(crate) fn unreachable(&self, error: &(dyn std::error::Error + 'static)) -> Error {
        Error::Unreachable { server: self.server().into(), cause: root_cause(error) }
    }

    pub(crate) fn garbled(&self, cause: impl ToString) -> Error {
        Error::Garbled { server: self.server().into(), cause: cause.to_string() }
    }
}
