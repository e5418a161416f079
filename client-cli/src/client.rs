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
    form::{Form, FormChoices},
    http::{
        Account, Characters, Credentials, EmptySeats, Farewell, Games, Join, Login, MatchQuery,
        Matches, NewGuest, NewMatch, NewName, NewPassword, Seated, Stakes, Start,
    },
    log::{LogQuery, MatchLog},
    logins::{FinishLogin, LoginOptions, NewLogin, StartedLogin},
};
use url::Url;
use uuid::Uuid;

use turnpike_protocol::socket::Hello;

use crate::{Connection, Error, connection, error::root_cause, retry, tls};

const CONNECT_WAIT_MAX: Duration = Duration::from_secs(5);
const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// The delays between this many retries add up to longer than a server restart.
const RETRIES: usize = 4;
/// A `Date` header has only whole seconds, so a smaller offset may just be rounding.
const CLOCK_ERROR_MS_MIN: i64 = 3000;

/// A client for a server's HTTP API, logged in or anonymous. It is cheap to clone.
#[derive(Clone)]
pub struct Client {
    server: Url,
    pub(crate) token: Option<String>,
    http: reqwest::Client,
    clock_offset_ms: Arc<AtomicI64>,
}

impl Client {
    /// Makes an anonymous client. `server` is a URL, and its scheme defaults to `http`.
    pub fn new(server: &str) -> Result<Self, Error> {
        let typed = server.trim().trim_end_matches('/').trim_end_matches("/api/v1");
        let address = if typed.contains("://") { typed.into() } else { format!("http://{typed}") };
        let url = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::BadAddress(server.into()))?;
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured((**tls::CONFIG).clone())
            // WebSockets do not use a proxy, so proxying HTTP would only hide that they fail.
            .no_proxy()
            .connect_timeout(CONNECT_WAIT_MAX)
            .read_timeout(READ_TIMEOUT)
            .build()
            .map_err(|error| Error::Unreachable {
                server: typed.into(),
                cause: root_cause(&error),
            })?;
        Ok(Self { server: url, token: None, http, clock_offset_ms: Arc::default() })
    }

    /// A client for the same server that uses `token`, or is anonymous with `None`.
    #[must_use]
    pub fn with_token(&self, token: Option<String>) -> Self {
        Self { token, ..self.clone() }
    }

    /// The server's URL, with no slash at the end.
    pub fn server(&self) -> &str {
        self.server.as_str().trim_end_matches('/')
    }

    /// How far the server's clock was ahead of this machine's at the last response.
    pub fn clock_offset_ms(&self) -> i64 {
        self.clock_offset_ms.load(Ordering::Relaxed)
    }

    /// Succeeds if the server responds and its database accepts writes.
    pub async fn ready(&self) -> Result<(), Error> {
        self.send_once(self.http.get(self.url(&["readyz"]))).await.map(drop)
    }

    /// Makes a guest account. Without a name, the server picks one.
    pub async fn guest(&self, name: Option<String>) -> Result<Login, Error> {
        self.sign_up_as_a_guest(&NewGuest { name, invitation: None }).await
    }

    /// Like [`guest`](Self::guest), for a server that may need an invitation.
    pub async fn sign_up_as_a_guest(&self, request: &NewGuest) -> Result<Login, Error> {
        self.post(&["guests"], request).await
    }

    /// Who may sign up, and the outside login providers.
    pub async fn login_options(&self) -> Result<LoginOptions, Error> {
        self.json(self.request(Method::GET, &["logins"])).await
    }

    /// Starts logging in through an outside provider, whose page the player then opens in a browser.
    pub async fn start_login(&self, request: &NewLogin) -> Result<StartedLogin, Error> {
        self.post(&["logins"], request).await
    }

    /// Finishes that login. If this client is logged in as a guest, the guest becomes the account.
    pub async fn finish_login(&self, request: &FinishLogin) -> Result<Login, Error> {
        self.post(&["logins", "finish"], request).await
    }

    /// Marks the account as a bot's, which puts it in the bots' tables. Only the host can undo that.
    pub async fn mark_as_a_bot(&self) -> Result<Account, Error> {
        self.post(&["account", "bot"], &Json::empty_object()).await
    }

    /// Makes an account. If this client is logged in as a guest, the guest becomes the account.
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

    /// Changes the password, revokes all of the account's tokens, and returns a new token.
    pub async fn change_password(&self, request: &NewPassword) -> Result<Login, Error> {
        self.post(&["account", "password"], request).await
    }

    /// Changes the name that others see. The login stays as it is.
    pub async fn rename(&self, name: &str) -> Result<Account, Error> {
        self.post(&["account", "name"], &NewName { name: name.into() }).await
    }

    /// Permanently deletes the account and its homes.
    pub async fn delete_account(&self, request: &Farewell) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["account"]).json(request)).await.map(drop)
    }

    /// The account that the token belongs to.
    pub async fn account(&self) -> Result<Account, Error> {
        self.json(self.request(Method::GET, &["account"])).await
    }

    /// The games that the server has.
    pub async fn games(&self) -> Result<Games, Error> {
        self.json(self.request(Method::GET, &["games"])).await
    }

    /// A game's form, with only the values that the server would accept after these choices.
    pub async fn form(&self, game: &str, chosen: &FormChoices) -> Result<Form, Error> {
        self.post(&["games", game, "form"], chosen).await
    }

    /// The account's characters, in every game.
    pub async fn characters(&self) -> Result<Characters, Error> {
        self.json(self.request(Method::GET, &["characters"])).await
    }

    /// The account's home: what it keeps between matches of a game. `T` is the game's home type.
    pub async fn home<T: DeserializeOwned>(&self, game: &str) -> Result<T, Error> {
        self.json(self.request(Method::GET, &["games", game, "home"])).await
    }

    /// Performs a deed (an action on the home, such as a purchase) and returns the updated home.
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

    /// Looks up a match by its id or its short code.
    pub async fn find(&self, id_or_code: &str) -> Result<Match, Error> {
        self.json(self.request(Method::GET, &["matches", id_or_code])).await
    }

    /// Creates a match. The creator has no seat until they [`join`](Self::join).
    pub async fn create(&self, request: &NewMatch) -> Result<Match, Error> {
        self.post(&["matches"], request).await
    }

    /// Previews the party that joining would bring, and what it would risk. It changes nothing.
    pub async fn stakes(&self, id: MatchId, request: &Join) -> Result<Stakes, Error> {
        self.post(&["matches", &id.to_string(), "stakes"], request).await
    }

    /// The entry to offer the player, such as their own car, with its stakes. It changes nothing.
    pub async fn suggest_entry(&self, id: MatchId) -> Result<Stakes, Error> {
        self.json(self.request(Method::GET, &["matches", &id.to_string(), "stakes"])).await
    }

    /// Takes a seat, or returns the one that the account already has.
    pub async fn join(&self, id: MatchId, request: &Join) -> Result<Seat, Error> {
        Ok(self.post::<Seated>(&["matches", &id.to_string(), "seats"], request).await?.seat)
    }

    /// Frees a seat before the start: your own, or any seat if you created the match.
    pub async fn unseat(&self, id: MatchId, seat: Seat) -> Result<Match, Error> {
        let route = ["matches", &id.to_string(), "seats", &seat.to_string()];
        self.json(self.request(Method::DELETE, &route)).await
    }

    /// Starts a match that still has empty seats. Only its creator may.
    pub async fn start(&self, id: MatchId, empty: EmptySeats) -> Result<Match, Error> {
        self.post(&["matches", &id.to_string(), "start"], &Start { empty }).await
    }

    /// Cancels a match that has not started. Only its creator may.
    pub async fn cancel(&self, id: MatchId) -> Result<Match, Error> {
        self.json(self.request(Method::DELETE, &["matches", &id.to_string()])).await
    }

    /// The rematch of a finished match. Every player who asks gets the same one.
    pub async fn rematch(&self, id: MatchId) -> Result<Match, Error> {
        self.post(&["matches", &id.to_string(), "rematch"], &serde_json::Map::new()).await
    }

    /// Downloads a replay as JSON Lines. If the game has hidden information, a finished match's
    /// replay includes what the token's seat could see.
    pub async fn replay(&self, id: MatchId) -> Result<String, Error> {
        self.send(self.request(Method::GET, &["matches", &id.to_string(), "replay"])).await
    }

    /// A page of a match's events in words. The first page has its latest turns.
    pub async fn log(&self, id: MatchId, query: &LogQuery) -> Result<MatchLog, Error> {
        let request = self.request(Method::GET, &["matches", &id.to_string(), "log"]);
        self.json(request.query(query)).await
    }

    /// Connects to a match: as a player if the account has a seat, or else as a spectator. Every
    /// turn after `after` is delivered first. Call it within a tokio runtime.
    pub fn follow(&self, id: MatchId, after: Option<u32>) -> Connection {
        Connection::open(self.match_socket_url(id), self.hello(after, false))
    }

    /// Like [`follow`](Self::follow), and the server also sends `news` of the account's other matches.
    pub fn follow_with_news(&self, id: MatchId, after: Option<u32>) -> Connection {
        Connection::open(self.match_socket_url(id), self.hello(after, true))
    }

    /// Like [`follow`](Self::follow), as a spectator even if the account has a seat.
    pub fn watch(&self, id: MatchId, after: Option<u32>, with_news: bool) -> Connection {
        Connection::open(
            self.match_socket_url(id),
            Hello { watch: true, ..self.hello(after, with_news) },
        )
    }

    fn hello(&self, after: Option<u32>, news: bool) -> Hello {
        Hello { token: self.token.clone(), after, packed: true, news, watch: false }
    }

    fn match_socket_url(&self, id: MatchId) -> String {
        self.socket_url(&["matches", &id.to_string(), "ws"])
    }

    /// A match's socket that has said hello, for the load generator. The error is the cause.
    #[doc(hidden)]
    pub async fn bare_socket(
        &self,
        id: MatchId,
        after: Option<u32>,
    ) -> Result<connection::Socket, String> {
        let (url, hello) = (self.match_socket_url(id), self.hello(after, true));
        connection::say_hello(&url, hello).await.map_err(|disconnect| match disconnect {
            connection::Disconnect::Lost(cause) => cause,
            connection::Disconnect::Final(failure) => failure.message,
        })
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

    /// Retries on `unavailable`. That is safe because every POST has an idempotency key.
    async fn send(&self, request: RequestBuilder) -> Result<String, Error> {
        for wait in retry::delays(200, 1600).take(RETRIES) {
            let Some(again) = request.try_clone() else { break };
            match self.send_once(again).await {
                Err(error) if error.code() == Some(Code::Unavailable) => {
                    tokio::time::sleep(wait).await
                }
                result => return result,
            }
        }
        self.send_once(request).await
    }

    async fn send_once(&self, request: RequestBuilder) -> Result<String, Error> {
        self.open(request).await?.text().await.map_err(|error| self.unreachable(&error))
    }

    /// Sends a request, and returns a successful response with its body unread.
    async fn open(&self, request: RequestBuilder) -> Result<Response, Error> {
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        self.record_clock_offset(&response);
        if status.is_success() {
            return Ok(response);
        }
        let text = response.text().await.map_err(|error| self.unreachable(&error))?;
        Err(match Json::parse::<Failure>(&text) {
            Ok(failure) => failure.into(),
            // A reverse proxy returns these while the server is down.
            Err(_) if matches!(status.as_u16(), 502..=504) => {
                Failure::new(Code::Unavailable, format!("{} answers {status}.", self.server()))
                    .into()
            }
            Err(_) => self.garbled(status),
        })
    }

    fn record_clock_offset(&self, response: &Response) {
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
