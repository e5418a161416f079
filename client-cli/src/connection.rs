use std::{pin::pin, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::TcpStream,
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
    tungstenite::{self, Message, http::StatusCode, protocol::WebSocketConfig},
};
use turnpike_protocol::{
    Code, Failure,
    socket::{ClientMessage, Envelope, Hello, RequestId, ServerMessage, close},
};

use crate::{Error, error::root_cause, outbox::Outbox, retry, tls};

const CONNECT_WAIT_MAX: Duration = Duration::from_secs(10);
const SEND_WAIT_MAX: Duration = Duration::from_secs(10);
/// After this much quiet the connection is tested with a ping.
const QUIET_MAX: Duration = Duration::from_secs(5);
/// And after this much, when an answer or a turn is due.
const OVERDUE_MAX: Duration = Duration::from_millis(1500);
/// A connection that does not answer the ping is replaced.
const PONG_WAIT_MAX: Duration = Duration::from_secs(3);
const PING_ID: &str = "keep-alive";
const QUEUE_MAX: usize = 256;
/// The default is 128 KiB, and it is cleared before every read.
const READ_BUFFER_BYTES: usize = 4096;

/// A match's socket, which connects again by itself and misses no turn.
///
/// What was [sent](Self::send) just before a loss may not have arrived. So either answer every `prompt`
/// that waits for you, or use [`submit`](Self::submit), which sends again by itself.
pub struct Connection {
    outgoing: mpsc::Sender<String>,
    updates: mpsc::Receiver<Update>,
    task: JoinHandle<Failure>,
    ended: Option<Failure>,
    outbox: Outbox,
}

/// What a [`Connection`] has to tell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update {
    /// The server sent something.
    Message(Box<Received>),
    /// The connection is down, for the reason given, until the next `welcome`.
    Lost(String),
}

/// A message from the server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Received {
    /// What it says.
    pub message: ServerMessage,
    /// The id of the message that it answers.
    pub id: Option<RequestId>,
    /// The message as it came.
    pub text: String,
}

impl Connection {
    pub(crate) fn open(url: String, token: Option<String>, after: Option<u32>) -> Self {
        let (outgoing, to_send) = mpsc::channel(QUEUE_MAX);
        let (received, updates) = mpsc::channel(QUEUE_MAX);
        let task_state = SocketTask { url, token, after, to_send, received, welcomed: false };
        Self {
            outgoing,
            updates,
            task: tokio::spawn(task_state.run()),
            ended: None,
            outbox: Outbox::default(),
        }
    }

    /// The next thing to happen. It can be cancelled without losing anything.
    ///
    /// # Errors
    /// When connecting again would not help: the token was refused, or another socket took the seat.
    pub async fn next(&mut self) -> Result<Update, Error> {
        if let Some(update) = self.updates.recv().await {
            match &update {
                Update::Lost(_) => self.outbox.socket_lost(),
                Update::Message(received) => {
                    let again = self.outbox.receive(&received.message, received.id.as_ref());
                    again.into_iter().for_each(|text| _ = self.send_text(text));
                }
            }
            return Ok(update);
        }
        let failure = match self.ended.take() {
            Some(failure) => failure,
            None => (&mut self.task)
                .await
                .unwrap_or_else(|cause| Failure::new(Code::Internal, cause.to_string())),
        };
        Err(self.ended.insert(failure).clone().into())
    }

    /// Queues a message. False if it was dropped because too many are waiting already.
    pub fn send(&self, message: ClientMessage, id: Option<RequestId>) -> bool {
        self.send_text(Envelope::new(message, id).encode())
    }

    /// Sends orders or a resignation until the server accepts or refuses them. After a lost socket, or
    /// the error `unavailable`, they go again with the next `prompt`.
    ///
    /// New orders take the place of unanswered ones, which may then never be answered. Set `adds` in a
    /// turn on a clock, where the game merges a seat's orders.
    pub fn submit(&mut self, message: ClientMessage, id: RequestId, adds: bool) {
        self.outbox.add(message, id, adds).map(|text| self.send_text(text));
    }

    /// Like [`send`](Self::send), for a message that is JSON already.
    pub fn send_text(&self, text: String) -> bool {
        self.outgoing.try_send(text).is_ok()
    }

    /// Whether [`send`](Self::send) would take another message.
    pub fn has_room(&self) -> bool {
        self.outgoing.capacity() > 0
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct SocketTask {
    url: String,
    token: Option<String>,
    after: Option<u32>,
    to_send: mpsc::Receiver<String>,
    received: mpsc::Sender<Update>,
    /// On the present socket.
    welcomed: bool,
}

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(crate) enum Disconnect {
    Lost(String),
    Final(Failure),
}

impl<E: std::error::Error + 'static> From<E> for Disconnect {
    fn from(error: E) -> Self {
        Self::Lost(root_cause(&error))
    }
}

impl SocketTask {
    async fn run(mut self) -> Failure {
        let new_delays = || retry::delays(50, 500);
        let mut delays = new_delays();
        loop {
            let Err(disconnect) = self.follow().await;
            match disconnect {
                Disconnect::Final(failure) => return failure,
                Disconnect::Lost(cause) => self.received.send(Update::Lost(cause)).await.ok(),
            };
            if std::mem::take(&mut self.welcomed) {
                delays = new_delays();
            }
            sleep(delays.next().unwrap_or_default()).await;
        }
    }

    async fn follow(&mut self) -> Result<std::convert::Infallible, Disconnect> {
        let mut socket = connect(&self.url).await?;
        let hello = Hello { token: self.token.clone(), after: self.after };
        socket
            .send(Message::text(Envelope::new(ClientMessage::Hello(hello), None).encode()))
            .await?;

        let mut last_error = None;
        let (mut watchdog, mut timer) = (Watchdog::new(), pin!(sleep(CONNECT_WAIT_MAX)));
        loop {
            // Firing early does no harm, and is cheaper than moving it after every message.
            if timer.is_elapsed() || watchdog.acts_at < timer.deadline() {
                timer.as_mut().reset(watchdog.acts_at);
            }
            let frame = tokio::select! {
                biased;
                Some(text) = self.to_send.recv(), if self.welcomed => {
                    timeout(SEND_WAIT_MAX, socket.send(Message::text(text))).await??;
                    watchdog.expect_message_by(Instant::now());
                    continue;
                }
                frame = socket.next() => frame.ok_or(tungstenite::Error::ConnectionClosed)??,
                () = &mut timer => {
                    if watchdog.wants_a_ping()? {
                        let ping = Envelope::new(ClientMessage::Ping, Some(PING_ID.into()));
                        timeout(SEND_WAIT_MAX, socket.send(Message::text(ping.encode()))).await??;
                    }
                    continue;
                }
            };
            match frame {
                Message::Text(text) => {
                    let Envelope { message, id, .. } = ServerMessage::parse(&text)?;
                    self.note(&message, &mut last_error);
                    if let ServerMessage::Prompt(prompt) = &message {
                        watchdog.deadline = prompt
                            .ms_left
                            .and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms)));
                    }
                    if id.as_ref().is_none_or(|id| id != PING_ID) {
                        let received = Received { message, id, text: text.as_str().into() };
                        self.received.send(Update::Message(Box::new(received))).await.ok();
                    }
                }
                Message::Close(frame) => {
                    return Err(match (frame.map(|frame| frame.code.into()), last_error) {
                        (Some(close::REFUSED | close::REPLACED), Some(failure)) => {
                            Disconnect::Final(failure)
                        }
                        (Some(close::RESTARTING), _) => {
                            Disconnect::Lost("the server is restarting".into())
                        }
                        _ => Disconnect::Lost("the server hung up".into()),
                    });
                }
                _ => {}
            }
            watchdog.note_message();
        }
    }

    fn note(&mut self, message: &ServerMessage, last_error: &mut Option<Failure>) {
        match message {
            ServerMessage::Welcome(welcome) => {
                self.welcomed = true;
                // Someone in the waiting room wants the match from its first turn.
                self.after = self.after.or((welcome.info.turn == 0).then_some(0));
            }
            ServerMessage::Prompt(prompt) => self.after = Some(prompt.turn.saturating_sub(1)),
            ServerMessage::Resolved(resolved) => self.after = Some(resolved.turn),
            ServerMessage::Error(failure) => *last_error = Some(failure.clone()),
            _ => {}
        }
    }
}

/// Notices a connection that has died without closing, as on a change of Wi-Fi.
struct Watchdog {
    acts_at: Instant,
    /// If so, silence until then ends the connection. Otherwise it calls for a ping.
    is_waiting: bool,
    /// The open turn's.
    deadline: Option<Instant>,
}

impl Watchdog {
    fn new() -> Self {
        Self { acts_at: Instant::now() + CONNECT_WAIT_MAX, is_waiting: true, deadline: None }
    }

    fn note_message(&mut self) {
        let now = Instant::now();
        (self.acts_at, self.is_waiting) = (now + QUIET_MAX, false);
        if let Some(deadline) = self.deadline.filter(|&deadline| deadline > now) {
            self.expect_message_by(deadline);
        }
    }

    fn expect_message_by(&mut self, due: Instant) {
        if !self.is_waiting {
            self.acts_at = self.acts_at.min(due + OVERDUE_MAX);
        }
    }

    fn wants_a_ping(&mut self) -> Result<bool, Disconnect> {
        let now = Instant::now();
        if now < self.acts_at {
            return Ok(false);
        }
        if self.is_waiting {
            return Err(Disconnect::Lost("the server fell silent".into()));
        }
        (self.acts_at, self.is_waiting) = (now + PONG_WAIT_MAX, true);
        Ok(true)
    }
}

pub(crate) async fn connect(url: &str) -> Result<Socket, Disconnect> {
    let tls = Some(Connector::Rustls(tls::CONFIG.clone()));
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    let connecting = connect_async_tls_with_config(url, Some(config), true, tls);
    Ok(timeout(CONNECT_WAIT_MAX, connecting).await?.map_err(refusal)?.0)
}

fn refusal(error: tungstenite::Error) -> Disconnect {
    // A proxy may say 404 while the server is away, but not in the server's own words.
    if let tungstenite::Error::Http(response) = &error
        && response.status() == StatusCode::NOT_FOUND
        && let Some(Ok(failure)) = response.body().as_deref().map(serde_json::from_slice)
    {
        return Disconnect::Final(failure);
    }
    error.into()
}
