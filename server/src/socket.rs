//! One WebSocket: a reader that feeds its match, and a writer that drains its outbox.

use std::{error::Error, pin::pin, sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::{
    sync::oneshot,
    time::{Instant, MissedTickBehavior, interval_at, timeout},
};
use tokio_tungstenite::tungstenite;
use turnpike_protocol::{
    Code, Failure, MatchId,
    socket::{ClientMessage, Envelope, Hello, RequestId, ServerMessage, close},
};

use crate::{
    app::App,
    hub::{self, Input, Mailbox},
    limits::{self, HELLO_WAIT, MESSAGE_BYTES_MAX, PING_EVERY, SILENCE_MAX},
    outbox::{Outbox, Outgoing, Queue, encode},
    room::{Arrival, Event, LinkId, Query, Said},
    store::{self, turns::PackedTurn},
    text,
};

/// How long a socket that is closing has to take its last messages.
const GOODBYE_WAIT: Duration = Duration::from_secs(2);
const CLOSE_NORMAL: u16 = 1000;

type Sink = SplitSink<WebSocket, Message>;

pub(crate) async fn serve(app: Arc<App>, id: MatchId, origin: Arc<str>, socket: WebSocket) {
    let (mut sink, stream) = socket.split();
    let (outbox, queue) = Outbox::new();
    let (messages, chat) = (app.rates.socket_messages(), app.rates.socket_chat());
    let mut reader =
        Reader { app: &app, id, origin, stream, outbox: &outbox, joined: None, messages, chat };

    let reading = async {
        let code = reader.run().await;
        // Through the queue, so that the error which explains it goes first.
        outbox.push(Outgoing::Close(code));
        tokio::time::sleep(GOODBYE_WAIT).await;
        code
    };
    let code = tokio::select! {
        biased;
        () = app.stopping.cancelled() => close::RESTARTING,
        () = outbox.overflowed() => close::TRY_AGAIN,
        code = write(&app, id, &mut sink, queue) => code.unwrap_or(close::TRY_AGAIN),
        code = reading => code,
    };
    if let Some((link, mailbox)) = reader.joined.take() {
        mailbox.send(Input::Event(Event::Left(link))).await.ok();
    }
    let goodbye = async {
        sink.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await.ok();
        // Hanging up on unread input would reset the connection, and could lose what was sent.
        while let Some(Ok(_)) = reader.stream.next().await {}
    };
    timeout(GOODBYE_WAIT, goodbye).await.ok();
}

/// Gives the close code, unless the socket or the store failed.
async fn write(app: &App, id: MatchId, sink: &mut Sink, mut queue: Queue) -> Option<u16> {
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = pings.tick() => sink.feed(Message::Ping(Default::default())).await.ok()?,
            outgoing = queue.next() => match outgoing? {
                Outgoing::Text(text) => sink.feed(Message::Text(text)).await.ok()?,
                Outgoing::Close(code) => return Some(code),
                Outgoing::History { turns, seat } => {
                    let mut pages = pin!(app.store.history(id, turns));
                    while let Some(page) = pages.next().await {
                        let texts = app.rules_pool.run(move || told(page, seat)).await;
                        for text in texts.inspect_err(|error| tracing::error!("{error}")).ok()? {
                            sink.feed(Message::Text(text.into())).await.ok()?;
                        }
                    }
                }
            },
        }
        // A turn's messages then leave in one write.
        if queue.is_empty() {
            sink.flush().await.ok()?;
        }
    }
}

fn told(
    page: store::Result<Vec<PackedTurn>>,
    seat: Option<turnpike_protocol::Seat>,
) -> store::Result<Vec<String>> {
    let text = |packed: &PackedTurn| {
        Ok(Envelope::new(ServerMessage::Resolved(packed.unpack()?.resolved(seat)), None).encode())
    };
    page?.iter().map(text).collect()
}

struct Reader<'a> {
    app: &'a Arc<App>,
    id: MatchId,
    origin: Arc<str>,
    stream: SplitStream<WebSocket>,
    outbox: &'a Outbox,
    /// Set by `hello`.
    joined: Option<(LinkId, Mailbox)>,
    messages: limits::Single,
    chat: limits::Single,
}

/// A message that was not carried out, and the close code if that ends the socket.
struct Refusal(Failure, Option<u16>);

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(failure, None)
    }
}

fn bad_message(why: impl Into<String>) -> Failure {
    Failure::new(Code::BadMessage, why)
}

impl Reader<'_> {
    /// Reads until the socket should close, and gives the close code.
    async fn run(&mut self) -> u16 {
        let hello_by = Instant::now() + HELLO_WAIT;
        loop {
            let deadline =
                if self.joined.is_some() { Instant::now() + SILENCE_MAX } else { hello_by };
            let (id, result) = match tokio::time::timeout_at(deadline, self.stream.next()).await {
                Ok(Some(Ok(Message::Text(text)))) => {
                    let Envelope { message, id, .. } = ClientMessage::parse(&text);
                    let message = message.map_err(|cause| bad_message(cause.to_string()));
                    (id.clone(), self.handle(message, id).await)
                }
                Ok(Some(Ok(Message::Binary(_)))) => {
                    (None, Err(bad_message("Send JSON as text, not binary.").into()))
                }
                Ok(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => continue,
                Ok(Some(Err(error))) if is_too_large(&error) => {
                    let why = format!("A message has at most {MESSAGE_BYTES_MAX} bytes.");
                    (None, Err(Refusal(Failure::new(Code::TooLarge, why), Some(close::TOO_LARGE))))
                }
                Ok(_) => return CLOSE_NORMAL,
                Err(_) if self.joined.is_some() => return close::TRY_AGAIN,
                Err(_) => {
                    let why = format!("Say hello within {} seconds.", HELLO_WAIT.as_secs());
                    (None, Err(Refusal(bad_message(why), Some(close::REFUSED))))
                }
            };
            if let Err(Refusal(failure, close_code)) = result {
                self.outbox.push(encode(ServerMessage::Error(failure), id));
                if let Some(code) = close_code {
                    return code;
                }
            }
        }
    }

    async fn handle(
        &mut self,
        message: Result<ClientMessage, Failure>,
        id: Option<RequestId>,
    ) -> Result<(), Refusal> {
        self.messages.admit()?;
        let said = match message? {
            ClientMessage::Hello(hello) if self.joined.is_none() => {
                return self.hello(hello, id).await;
            }
            _ if self.joined.is_none() => return Err(bad_message("Say hello first.").into()),
            ClientMessage::Orders(orders) => Said::Orders(orders),
            ClientMessage::Resign => Said::Resign,
            ClientMessage::Chat(say) => {
                self.chat.admit()?;
                Said::Chat(text::chat(&say.text)?)
            }
            ClientMessage::Preview(tried) => {
                return self.query(tried.turn, id, move |query| query.preview(&tried.orders)).await;
            }
            ClientMessage::Ask(ask) => {
                return self.query(ask.turn, id, move |query| query.answer(&ask.question)).await;
            }
            _ => return Err(bad_message("You have said hello already.").into()),
        };
        self.post(|link| Input::Event(Event::Said(link, id, said))).await
    }

    async fn hello(&mut self, hello: Hello, hello_id: Option<RequestId>) -> Result<(), Refusal> {
        let account = match hello.token {
            Some(token) => {
                Some(crate::http::authenticate(self.app, &token).await.map_err(|failure| {
                    let for_good = failure.code == Code::Unauthorized;
                    Refusal(failure, Some(if for_good { close::REFUSED } else { close::TRY_AGAIN }))
                })?)
            }
            None => None,
        };
        let arrival =
            Arrival { account, after: hello.after, hello_id, origin: self.origin.clone() };
        self.joined = Some((self.app.hub.new_link(), hub::wake(self.app, self.id)));
        self.post(|link| Input::Arrived(link, arrival, self.outbox.clone())).await
    }

    /// Nothing more is read meanwhile, so answers keep their order and cannot pile up.
    async fn query(
        &self,
        turn: u32,
        id: Option<RequestId>,
        answer: impl FnOnce(Query) -> Result<ServerMessage, Failure> + Send + 'static,
    ) -> Result<(), Refusal> {
        let (reply, replied) = oneshot::channel();
        self.post(|link| Input::Query { link, turn, reply }).await?;
        let query = replied.await.map_err(|_| match_is_gone())??;
        self.outbox.push(encode(self.app.rules_pool.run(|| answer(query)).await?, id));
        Ok(())
    }

    async fn post(&self, input: impl FnOnce(LinkId) -> Input) -> Result<(), Refusal> {
        let (link, mailbox) = self.joined.as_ref().ok_or_else(match_is_gone)?;
        mailbox.send(input(*link)).await.map_err(|_| match_is_gone())
    }
}

fn match_is_gone() -> Refusal {
    let failure = Failure::new(Code::Unavailable, "The match has stopped here. Connect again.");
    Refusal(failure, Some(close::TRY_AGAIN))
}

fn is_too_large(error: &axum::Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(tungstenite::Error::Capacity(_)))
}
