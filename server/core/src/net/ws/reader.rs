//! Reads a socket's messages, and passes them to its match.

use std::{collections::VecDeque, pin::pin, sync::Arc};

use futures_util::{SinkExt, StreamExt, future::OptionFuture};
use tokio::time::{Instant, sleep};
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::task::AbortOnDropHandle;
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId,
    logins::Signups,
    socket::{ClientMessage, Envelope, Hello, RequestId, ServerMessage, close},
};

use super::{Followed, Socket, SocketClient, send_queue::SendQueue};
use crate::{
    admission::AccountRate,
    lobby::no_such_match,
    matches::{MatchConnection, TurnQuery},
    model::{Encoding, encode},
    net::Services,
    players::{chat, news, presence::PresenceGuard, sessions::Session, signups::members_only},
    room::{ClientHello, ClientInput, PlayerAction, jobs::Query},
    store::fair_share,
    support::{
        bad_message, database_unavailable,
        limits::{HELLO_WAIT, MESSAGE_BYTES_MAX, PING_EVERY, SILENCE_MAX},
    },
};

const CLOSE_NORMAL: u16 = 1000;
/// The messages that are read ahead during a preview or a question.
const READ_AHEAD_MAX: usize = 8;

/// `None` is the end of the stream.
type Frame = Option<tungstenite::Result<Message>>;

pub(super) struct Reader<'a> {
    services: &'a Arc<Services>,
    id: MatchId,
    client: &'a SocketClient,
    pub(super) socket: Socket,
    read_ahead: VecDeque<Frame>,
    send_queue: &'a Arc<SendQueue>,
    /// Set by `hello`.
    pub(super) connection: Option<Box<dyn MatchConnection>>,
    session: Option<Session>,
    presence: Option<PresenceGuard<'a>>,
    news: Option<AbortOnDropHandle<()>>,
}

/// A message that was not carried out, and the close code if that ends the socket.
struct Refusal(Failure, Option<u16>);

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(failure, None)
    }
}

/// A token or match failure closes the socket. The client may retry, unless it is unauthorised.
fn fatal(failure: Failure) -> Refusal {
    let for_good = failure.code == Code::Unauthorized;
    Refusal(failure, Some(if for_good { close::REFUSED } else { close::TRY_AGAIN }))
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        services: &'a Arc<Services>,
        id: MatchId,
        client: &'a SocketClient,
        socket: Socket,
        send_queue: &'a Arc<SendQueue>,
    ) -> Self {
        let (read_ahead, connection, session, presence, news) = Default::default();
        Self {
            services,
            id,
            client,
            socket,
            read_ahead,
            send_queue,
            connection,
            session,
            presence,
            news,
        }
    }

    /// Reads until the socket should close, and gives the close code.
    pub(super) async fn run(&mut self) -> u16 {
        // One timer covers hello, pings and silence, and is not reset for each message.
        let mut timer = pin!(sleep(HELLO_WAIT.get()));
        let mut received_at = Instant::now();
        // Subscribed before `hello` reads the announcement, so that none falls between the two.
        let mut bulletins = self.services.players.bulletins.subscribe();
        loop {
            let can_take_a_message =
                self.connection.as_ref().is_none_or(|connection| connection.can_take_a_message());
            let has_said_hello = self.connection.is_some();
            let maintenance =
                self.connection.as_mut().map(|connection| connection.needs_maintenance());
            let (id, result) = tokio::select! {
                // Nothing that is sent after a logout may count.
                biased;
                Some(()) = OptionFuture::from(self.session.as_mut().map(Session::maybe_revoked)) => {
                    (None, self.check_session().await)
                }
                Some(()) = OptionFuture::from(maintenance) => (None, self.maintain().await),
                Ok((place, message)) = bulletins.recv(), if has_said_hello => {
                    if place.is_none_or(|place| place == self.id) {
                        self.send_queue.send_after_welcome(message);
                    }
                    (None, Ok(()))
                }
                () = &mut timer => {
                    if self.connection.is_some() && received_at.elapsed() >= SILENCE_MAX.get() {
                        return close::TRY_AGAIN;
                    }
                    timer.as_mut().reset((Instant::now() + PING_EVERY.get()).min(received_at + SILENCE_MAX.get()));
                    (None, self.keep_alive().await)
                }
                frame = next_frame(&mut self.read_ahead, &mut self.socket), if can_take_a_message => {
                    let read = match frame {
                        Some(Ok(Message::Text(text))) => {
                            let Envelope { message, id, .. } = ClientMessage::parse(&text);
                            let message = message.map_err(|cause| bad_message(cause.to_string()));
                            (id.clone(), self.handle(message, id).await)
                        }
                        Some(Ok(Message::Binary(_))) => {
                            (None, Err(bad_message("Send JSON as text, not binary.").into()))
                        }
                        Some(Ok(Message::Ping(_) | Message::Pong(_))) => (None, Ok(())),
                        Some(Err(tungstenite::Error::Capacity(_))) => (None, Err(too_large())),
                        _ => return CLOSE_NORMAL,
                    };
                    received_at = Instant::now();
                    read
                }
            };
            if let Some(code) = result.err().and_then(|refusal| self.refuse(refusal, id)) {
                return code;
            }
        }
    }

    async fn keep_alive(&mut self) -> Result<(), Refusal> {
        if self.connection.is_none() {
            let why = format!("Say hello within {} seconds.", HELLO_WAIT.get().as_secs());
            return Err(Refusal(bad_message(why), Some(close::REFUSED)));
        }
        self.socket.send(Message::Ping(Default::default())).await.ok();
        if self.session.as_ref().is_some_and(Session::is_due) {
            self.check_session().await?;
        }
        Ok(())
    }

    async fn check_session(&mut self) -> Result<(), Refusal> {
        let Some(session) = &mut self.session else { return Ok(()) };
        Box::pin(session.check(&self.services.players)).await.map_err(fatal)
    }

    fn refuse(&self, Refusal(failure, close_code): Refusal, id: Option<RequestId>) -> Option<u16> {
        self.services.metrics.count_refusal(failure.code);
        self.send_queue.send(encode(ServerMessage::Error(failure), id));
        close_code
    }

    fn account(&self) -> Option<AccountId> {
        self.session.as_ref().map(|session| session.account.id)
    }

    fn check_rate(&self, rate: &AccountRate) -> Result<(), Failure> {
        rate.check(self.account(), self.client.address)
    }

    async fn handle(
        &mut self,
        message: Result<ClientMessage, Failure>,
        id: Option<RequestId>,
    ) -> Result<(), Refusal> {
        let limits = &self.services.admission.limits;
        self.check_rate(&limits.messages)?;
        let input = match message? {
            ClientMessage::Hello(hello) if self.connection.is_none() => {
                return Box::pin(self.hello(hello, id)).await;
            }
            ClientMessage::Ping => {
                self.send_queue.send(encode(ServerMessage::Pong, id));
                return Ok(());
            }
            _ if self.connection.is_none() => return Err(say_hello_first().into()),
            ClientMessage::Orders(orders) => ClientInput::Action(PlayerAction::Orders(orders)),
            ClientMessage::Undo(undo) => ClientInput::Action(PlayerAction::Undo(undo)),
            ClientMessage::Resign => ClientInput::Action(PlayerAction::Resign),
            ClientMessage::Back => ClientInput::Action(PlayerAction::Back),
            ClientMessage::Chat(say) => {
                self.check_rate(&limits.chat)?;
                self.connection()?.check_reachable()?;
                Box::pin(self.store_chat(say.text)).await?
            }
            ClientMessage::Preview(tried) => {
                self.check_rate(if tried.grid { &limits.grids } else { &limits.previews })?;
                let query = Query::Preview { orders: tried.orders, with_grid: tried.grid };
                return Box::pin(self.query(tried.turn, id, query)).await;
            }
            ClientMessage::Ask(ask) => {
                self.check_rate(&limits.questions)?;
                return Box::pin(self.query(ask.turn, id, Query::Question(ask.question))).await;
            }
            _ => return Err(bad_message("You have said hello already.").into()),
        };
        Ok(self.connection()?.send(id, input).await?)
    }

    /// In a task of its own, as a read that waited for this loop would hold its share of the database.
    fn send_news(&self, account: AccountId) -> AbortOnDropHandle<()> {
        let (players, origin) = (self.services.players.clone(), self.client.origin.clone());
        let send_queue = self.send_queue.clone();
        let send = move |news| send_queue.send(encode(ServerMessage::News(news), None));
        let following = news::follow_other_matches(players, account, origin, self.id, send);
        AbortOnDropHandle::new(tokio::spawn(fair_share::inherited(following)))
    }

    async fn hello(&mut self, hello: Hello, hello_id: Option<RequestId>) -> Result<(), Refusal> {
        if let Some(token) = hello.token {
            let session = Session::new(&self.services.players, token).await.map_err(fatal)?;
            let session = self.session.insert(session);
            self.presence = Some(self.services.players.presence.enter_match(&session.account));
        } else if self.services.players.signups != Signups::Open {
            return Err(fatal(members_only()));
        }
        if self.id == Followed::UNKNOWN.id {
            return Err(Refusal(no_such_match(), Some(close::REFUSED)));
        }
        let account = self.session.as_ref().map(|session| session.account.clone());
        let origin = self.client.origin.clone();
        self.news = self.account().filter(|_| hello.news).map(|account| self.send_news(account));
        let encoding = if hello.packed { Encoding::Packed } else { Encoding::Json };
        let client_hello = ClientHello {
            account,
            only_watches: hello.watch,
            after: hello.after,
            encoding,
            hello_id,
            origin,
            ..ClientHello::default()
        };
        let announced = self.services.players.bulletins.announced();
        if announced.announcement.is_some() {
            self.send_queue
                .send_after_welcome(encode(ServerMessage::Announcement(announced), None));
        }
        let connecting =
            self.services.router.connect(self.id, client_hello, self.send_queue.clone());
        self.connection = Some(connecting.await.map_err(fatal)?);
        Ok(())
    }

    async fn store_chat(&self, text: String) -> Result<ClientInput, Failure> {
        let nameless = || Failure::new(Code::Unauthorized, "To chat, say hello with a token.");
        let account = self.session.as_ref().ok_or_else(nameless)?.account.clone();
        let muted_by = self.services.store.muters_of(account.id).await?;
        let (players, id, address) = (self.services.players.clone(), self.id, self.client.address);
        // In a task of its own, as a socket may close in the middle of the transaction.
        let storing = self.services.shutdown.tasks.spawn(fair_share::inherited(async move {
            chat::say_in_match(&players, id, &account, address, &text).await
        }));
        let line = Box::new(storing.await.map_err(|_| database_unavailable())??);
        Ok(ClientInput::Chat { line, muted_by })
    }

    /// Only a `ping` is answered meanwhile, so other answers keep their order and cannot pile up.
    async fn query(
        &mut self,
        turn: u32,
        id: Option<RequestId>,
        query: Query,
    ) -> Result<(), Refusal> {
        let (address, account) = (self.client.address, self.account());
        let connection = self.connection.as_deref().ok_or_else(say_hello_first)?;
        let mut answer = connection.query(TurnQuery { id, turn, query, address, account });
        loop {
            let frame = tokio::select! {
                biased;
                answer = &mut answer => {
                    self.send_queue.send(answer?);
                    return Ok(());
                }
                frame = self.socket.next(), if self.read_ahead.len() < READ_AHEAD_MAX => frame,
            };
            if let Some(Ok(Message::Text(text))) = &frame
                && let Envelope { message: Ok(ClientMessage::Ping), id, .. } =
                    ClientMessage::parse(text)
                && self.check_rate(&self.services.admission.limits.messages).is_ok()
            {
                self.send_queue.send(encode(ServerMessage::Pong, id));
            } else {
                self.read_ahead.push_back(frame);
            }
        }
    }

    fn connection(&self) -> Result<&dyn MatchConnection, Failure> {
        self.connection.as_deref().ok_or_else(say_hello_first)
    }

    async fn maintain(&mut self) -> Result<(), Refusal> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        connection.maintain().await.map_err(fatal)
    }
}

async fn next_frame(read_ahead: &mut VecDeque<Frame>, socket: &mut Socket) -> Frame {
    match read_ahead.pop_front() {
        Some(frame) => frame,
        None => socket.next().await,
    }
}

fn say_hello_first() -> Failure {
    bad_message("Say hello first.")
}

fn too_large() -> Refusal {
    let why = format!("A message has at most {MESSAGE_BYTES_MAX} bytes.");
    Refusal(Failure::new(Code::TooLarge, why), Some(close::TOO_LARGE))
}
