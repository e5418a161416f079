use std::{pin::pin, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::TcpStream,
    sync::mpsc,
    task::{JoinError, JoinHandle},
    time::{Instant, sleep, timeout},
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
    tungstenite::{self, Message, http::StatusCode, protocol::WebSocketConfig},
};
use turnpike_protocol::{
    Code, Failure, Malformed, packed,
    socket::{ClientMessage, Envelope, Hello, RequestId, ServerMessage, close},
};

use crate::{Error, error::root_cause, outbox::Outbox, retry, tls};

const CONNECT_WAIT_MAX: Duration = Duration::from_secs(10);
const SEND_WAIT_MAX: Duration = Duration::from_secs(10);
/// After this long without a message, the connection is tested with a ping.
const QUIET_MAX: Duration = Duration::from_secs(5);
/// The shorter wait before a ping when a reply or a turn's result is due.
const OVERDUE_MAX: Duration = Duration::from_millis(1500);
/// A connection that does not answer the ping is replaced.
const PONG_WAIT_MAX: Duration = Duration::from_secs(3);
const PING_ID: &str = "keep-alive";
const QUEUE_MAX: usize = 256;
/// The default is 128 KiB, and it is cleared before every read.
const READ_BUFFER_BYTES: usize = 4096;

/// A WebSocket connection to a match. It reconnects automatically and misses no turn.
///
/// A message passed to [`send`](Self::send) just before a disconnect may be lost. Either answer
/// every `prompt` that waits for your seat, or use [`submit`](Self::submit), which resends.
pub struct Connection {
    outgoing: mpsc::Sender<String>,
    updates: mpsc::Receiver<Update>,
    task: JoinHandle<Failure>,
    ended: Option<Failure>,
    outbox: Outbox,
}

/// An event on a [`Connection`].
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
    /// The parsed message.
    pub message: ServerMessage,
    /// The id of the request that this replies to, if any.
    pub id: Option<RequestId>,
    /// The message's JSON, unpacked if it came packed.
    pub text: String,
}

impl Received {
    fn parse(text: String) -> Result<Self, Malformed> {
        let Envelope { message, id, .. } = ServerMessage::parse(&text)?;
        Ok(Self { message, id, text })
    }
}

impl Connection {
    pub(crate) fn open(url: String, hello: Hello) -> Self {
        let (outgoing, to_send) = mpsc::channel(QUEUE_MAX);
        let (received, updates) = mpsc::channel(QUEUE_MAX);
        let task_state = SocketTask { url, hello, to_send, received, welcomed: false };
        let task = tokio::spawn(task_state.run());
        Self { outgoing, updates, task, ended: None, outbox: Outbox::default() }
    }

    /// Waits for the next update. It is cancel safe.
    ///
    /// # Errors
    /// When reconnecting would not help: the token was refused, or another socket took the seat.
    pub async fn next(&mut self) -> Result<Update, Error> {
        if let Some(update) = self.updates.recv().await {
            match &update {
                Update::Lost(_) => self.outbox.socket_lost(),
                Update::Message(received) => {
                    let again = self.outbox.receive(&received.message, received.id.as_ref());
                    self.send_submissions(again);
                }
            }
            return Ok(update);
        }
        let crashed = |cause: JoinError| Failure::new(Code::Internal, cause.to_string());
        let failure = match self.ended.take() {
            Some(failure) => failure,
            None => (&mut self.task).await.unwrap_or_else(crashed),
        };
        Err(self.ended.insert(failure).clone().into())
    }

    /// Queues a message. Returns false, and drops the message, if the queue is full.
    pub fn send(&self, message: ClientMessage, id: Option<RequestId>) -> bool {
        self.send_text(Envelope::new(message, id).encode())
    }

    /// Sends orders or a resignation until the server accepts or refuses them. After a disconnect
    /// or an `unavailable` error, they are resent when the next `prompt` arrives.
    ///
    /// New orders replace unanswered ones, which may then get no reply. Set `adds` to keep both, in
    /// a turn that runs on a clock, where the game merges a seat's orders.
    pub fn submit(&mut self, message: ClientMessage, id: RequestId, adds: bool) {
        let text = self.outbox.add(message, id, adds);
        self.send_submissions(text);
    }

    fn send_submissions(&mut self, texts: impl IntoIterator<Item = String>) {
        // If the queue is full, they go after the next prompt.
        if !texts.into_iter().all(|text| self.send_text(text)) {
            self.outbox.socket_lost();
        }
    }

    /// Like [`send`](Self::send), for a message that is JSON already.
    pub fn send_text(&self, text: String) -> bool {
        self.outgoing.try_send(text).is_ok()
    }

    /// Whether the send queue has room for another message.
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
    /// `packed` turns false once a packed message has arrived damaged, as something on the way may
    /// spoil them all.
    hello: Hello,
    to_send: mpsc::Receiver<String>,
    received: mpsc::Sender<Update>,
    /// The current socket has received `welcome`.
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
        let mut socket = say_hello(&self.url, self.hello.clone()).await?;

        let mut last_error = None;
        let (mut watchdog, mut timer) = (Watchdog::new(), pin!(sleep(CONNECT_WAIT_MAX)));
        loop {
            // Firing early is harmless, and cheaper than resetting the timer for every message.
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
                    if watchdog.should_ping()? {
                        let ping = Envelope::new(ClientMessage::Ping, Some(PING_ID.into()));
                        timeout(SEND_WAIT_MAX, socket.send(Message::text(ping.encode()))).await??;
                    }
                    continue;
                }
            };
            let received = match frame {
                Message::Text(text) => Some(Received::parse(text.as_str().into())?),
                Message::Binary(bytes) => {
                    let received = packed::unpack_message(&bytes).and_then(Received::parse);
                    self.hello.packed = received.is_ok();
                    Some(received?)
                }
                Message::Close(frame) => {
                    let cause = match (frame.map(|frame| frame.code.into()), last_error) {
                        (Some(close::REFUSED | close::REPLACED), Some(failure)) => {
                            return Err(Disconnect::Final(failure));
                        }
                        (Some(close::RESTARTING), _) => "the server is restarting",
                        _ => "the server hung up",
                    };
                    return Err(Disconnect::Lost(cause.into()));
                }
                _ => None,
            };
            if let Some(received) =
                received.filter(|each| each.id.as_ref().is_none_or(|id| id != PING_ID))
            {
                self.track_progress(&received.message, &mut last_error);
                if let ServerMessage::Prompt(prompt) = &received.message {
                    let left = prompt.ms_left.map(Duration::from_millis);
                    watchdog.deadline = left.and_then(|left| Instant::now().checked_add(left));
                }
                self.received.send(Update::Message(Box::new(received))).await.ok();
            }
            watchdog.record_message();
        }
    }

    fn track_progress(&mut self, message: &ServerMessage, last_error: &mut Option<Failure>) {
        match message {
            ServerMessage::Welcome(welcome) => {
                self.welcomed = true;
                // A client that connects before the start must get every turn from the first.
                self.hello.after = self.hello.after.or((welcome.info.turn == 0).then_some(0));
            }
            ServerMessage::Prompt(prompt) => self.hello.after = Some(prompt.turn.saturating_sub(1)),
            ServerMessage::Resolved(resolved) => self.hello.after = Some(resolved.turn),
            ServerMessage::Error(failure) => *last_error = Some(failure.clone()),
            _ => {}
        }
    }
}

/// Notices a connection that has died without closing, as on a change of Wi-Fi.
struct Watchdog {
    acts_at: Instant,
    /// If true, silence until `acts_at` ends the connection. If false, it triggers a ping.
    is_waiting: bool,
    /// The open turn's deadline.
    deadline: Option<Instant>,
}

impl Watchdog {
    fn new() -> Self {
        Self { acts_at: Instant::now() + CONNECT_WAIT_MAX, is_waiting: true, deadline: None }
    }

    fn record_message(&mut self) {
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

    fn should_ping(&mut self) -> Result<bool, Disconnect> {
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
    Ok(timeout(CONNECT_WAIT_MAX, connecting).await?.map_err(handshake_error)?.0)
}

pub(crate) async fn say_hello(url: &str, hello: Hello) -> Result<Socket, Disconnect> {
    let mut socket = connect(url).await?;
    socket.send(Message::text(Envelope::new(ClientMessage::Hello(hello), None).encode())).await?;
    Ok(socket)
}

fn handshake_error(error: tungstenite::Error) -> Disconnect {
    // A proxy may return 404 while the server is down, so only a `Failure` body is final.
    if let tungstenite::Error::Http(response) = &error
        && response.status() == StatusCode::NOT_FOUND
        && let Some(Ok(failure)) = response.body().as_deref().map(serde_json::from_slice)
    {
        return Disconnect::Final(failure);
    }
    error.into()
}
