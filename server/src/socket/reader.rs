//! Reads a socket's messages, and passes them to its match.

use std::{collections::VecDeque, pin::pin, sync::Arc};

use futures_util::{SinkExt, StreamExt, future::OptionFuture};
use tokio::time::{Instant, sleep};
use tokio_tungstenite::tungstenite::{self, Message};
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId,
    socket::{ClientMessage, Envelope, Hello, RequestId, ServerMessage, close},
};
use uuid::Uuid;

use super::{Socket, Visitor, mooring::Mooring};
use crate::{
    app::App,
    hub::{Inquiry, Topic},
    limits::{HELLO_WAIT, MESSAGE_BYTES_MAX, PING_EVERY, SILENCE_MAX},
    outbox::{Outbox, encode},
    pass::Pass,
    presence::Attendance,
    quotas::Shared,
    room::{Arrival, Deed, Said},
    store::{share, unavailable},
    text,
};

const CLOSE_NORMAL: u16 = 1000;
/// The messages that are read ahead during a preview or a question.
const READ_AHEAD_MAX: usize = 8;

/// `None` is the end of the stream.
type Frame = Option<tungstenite::Result<Message>>;

pub(super) struct Reader<'a> {
    app: &'a Arc<App>,
    id: MatchId,
    visitor: &'a Visitor,
    pub(super) socket: Socket,
    read_ahead: VecDeque<Frame>,
    outbox: &'a Outbox,
    /// Set by `hello`.
    pub(super) mooring: Option<Box<Mooring<'a>>>,
    pass: Option<Pass>,
    attendance: Option<Attendance<'a>>,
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

/// A socket cannot go on without its token or its match, but may do better another time.
fn shut_out(failure: Failure) -> Refusal {
    let for_good = failure.code == Code::Unauthorized;
    Refusal(failure, Some(if for_good { close::REFUSED } else { close::TRY_AGAIN }))
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        app: &'a Arc<App>,
        id: MatchId,
        visitor: &'a Visitor,
        socket: Socket,
        outbox: &'a Outbox,
    ) -> Self {
        let read_ahead = VecDeque::new();
        Self {
            app,
            id,
            visitor,
            socket,
            read_ahead,
            outbox,
            mooring: None,
            pass: None,
            attendance: None,
        }
    }

    /// Reads until the socket should close, and gives the close code.
    pub(super) async fn run(&mut self) -> u16 {
        // One timer serves for all, and no message has to move it.
        let mut alarm = pin!(sleep(HELLO_WAIT));
        let mut heard_at = Instant::now();
        loop {
            let takes_more = self.mooring.as_ref().is_none_or(|mooring| mooring.takes_more());
            let tending = self.mooring.as_deref_mut().map(Mooring::needs_tending);
            let (id, result) = tokio::select! {
                // Nothing that is sent after a logout may count.
                biased;
                Some(()) = OptionFuture::from(self.pass.as_mut().map(Pass::doubted)) => {
                    (None, self.check_pass().await)
                }
                Some(()) = OptionFuture::from(tending) => (None, self.tend().await),
                () = &mut alarm => {
                    if self.mooring.is_some() && heard_at.elapsed() >= SILENCE_MAX {
                        return close::TRY_AGAIN;
                    }
                    alarm.as_mut().reset((Instant::now() + PING_EVERY).min(heard_at + SILENCE_MAX));
                    (None, self.keep_alive().await)
                }
                frame = next_frame(&mut self.read_ahead, &mut self.socket), if takes_more => {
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
                    heard_at = Instant::now();
                    read
                }
            };
            if let Some(code) = result.err().and_then(|refusal| self.refuse(refusal, id)) {
                return code;
            }
        }
    }

    async fn keep_alive(&mut self) -> Result<(), Refusal> {
        if self.mooring.is_none() {
            let why = format!("Say hello within {} seconds.", HELLO_WAIT.as_secs());
            return Err(Refusal(bad_message(why), Some(close::REFUSED)));
        }
        self.socket.send(Message::Ping(Default::default())).await.ok();
        if self.pass.as_ref().is_some_and(Pass::is_due) { self.check_pass().await } else { Ok(()) }
    }

    async fn check_pass(&mut self) -> Result<(), Refusal> {
        let Some(pass) = &mut self.pass else { return Ok(()) };
        Box::pin(pass.check(self.app)).await.map_err(shut_out)
    }

    fn refuse(&self, Refusal(failure, close_code): Refusal, id: Option<RequestId>) -> Option<u16> {
        self.app.metrics.count_refusal(failure.code);
        self.outbox.send(encode(ServerMessage::Error(failure), id));
        close_code
    }

    fn account(&self) -> Option<AccountId> {
        self.pass.as_ref().map(|pass| pass.account.id)
    }

    fn admit(&self, rate: &Shared) -> Result<(), Failure> {
        rate.admit(self.account(), self.visitor.address)
    }

    async fn handle(
        &mut self,
        message: Result<ClientMessage, Failure>,
        id: Option<RequestId>,
    ) -> Result<(), Refusal> {
        let quotas = &self.app.quotas;
        self.admit(&quotas.messages)?;
        let said = match message? {
            ClientMessage::Hello(hello) if self.mooring.is_none() => {
                return Box::pin(self.hello(hello, id)).await;
            }
            ClientMessage::Ping => {
                self.outbox.send(encode(ServerMessage::Pong, id));
                return Ok(());
            }
            _ if self.mooring.is_none() => return Err(say_hello_first().into()),
            ClientMessage::Orders(orders) => Said::Deed(Deed::Orders(orders)),
            ClientMessage::Resign => Said::Deed(Deed::Resign),
            ClientMessage::Back => Said::Deed(Deed::Back),
            ClientMessage::Chat(say) => {
                self.admit(&quotas.chat)?;
                self.moored()?.route_is_open()?;
                Box::pin(self.store_chat(&say.text)).await?
            }
            ClientMessage::Preview(tried) => {
                self.admit(&quotas.previews)?;
                return Box::pin(self.inquire(tried.turn, id, Topic::Orders(tried.orders))).await;
            }
            ClientMessage::Ask(ask) => {
                self.admit(&quotas.questions)?;
                return Box::pin(self.inquire(ask.turn, id, Topic::Question(ask.question))).await;
            }
            _ => return Err(bad_message("You have said hello already.").into()),
        };
        Ok(self.moored()?.say(id, said).await?)
    }

    async fn hello(&mut self, hello: Hello, hello_id: Option<RequestId>) -> Result<(), Refusal> {
        if let Some(token) = hello.token {
            let pass = self.pass.insert(Pass::new(self.app, token).await.map_err(shut_out)?);
            self.attendance = Some(self.app.presence.attend(&pass.account));
        }
        let (account, origin) =
            (self.pass.as_ref().map(|pass| pass.account.clone()), self.visitor.origin.clone());
        let arrival =
            Arrival { account, after: hello.after, hello_id, origin, ..Arrival::default() };
        let mooring = Mooring::new(self.app, self.id, arrival, self.outbox.clone());
        self.mooring.insert(Box::new(mooring)).cast().await.map_err(shut_out)
    }

    async fn store_chat(&self, typed: &str) -> Result<Said, Failure> {
        let (text, store) = (text::chat(typed)?, &self.app.store);
        let nameless = || Failure::new(Code::Unauthorized, "To chat, say hello with a token.");
        let account = self.pass.as_ref().ok_or_else(nameless)?.account.clone();
        self.app.allowance.admit_chat(self.visitor.address, text.len())?;
        let deaf = store.muters_of(account.id).await?;
        let (app, id) = (self.app.clone(), self.id);
        // In a task of its own, as a socket may close in the middle of the transaction.
        let storing = self.app.tasks.spawn(share::carried(async move {
            let mut tx = app.store.begin().await?;
            tx.act_as(account.id).await?;
            let line = tx.add_chat(Some(id), &account, Uuid::now_v7(), text).await?;
            Ok::<_, Failure>(tx.commit().await.map(|()| line)?)
        }));
        Ok(Said::Chat { line: Box::new(storing.await.map_err(|_| unavailable())??), deaf })
    }

    /// Only a `ping` is answered meanwhile, so other answers keep their order and cannot pile up.
    async fn inquire(
        &mut self,
        turn: u32,
        id: Option<RequestId>,
        topic: Topic,
    ) -> Result<(), Refusal> {
        let (address, account) = (self.visitor.address, self.account());
        let mooring = self.mooring.as_deref().ok_or_else(say_hello_first)?;
        let mut answer = pin!(mooring.ask(Inquiry { id, turn, topic, address, account }));
        loop {
            let frame = tokio::select! {
                biased;
                answer = &mut answer => {
                    self.outbox.send(answer?);
                    return Ok(());
                }
                frame = self.socket.next(), if self.read_ahead.len() < READ_AHEAD_MAX => frame,
            };
            if let Some(Ok(Message::Text(text))) = &frame
                && let Envelope { message: Ok(ClientMessage::Ping), id, .. } =
                    ClientMessage::parse(text)
                && self.admit(&self.app.quotas.messages).is_ok()
            {
                self.outbox.send(encode(ServerMessage::Pong, id));
            } else {
                self.read_ahead.push_back(frame);
            }
        }
    }

    fn moored(&self) -> Result<&Mooring<'a>, Failure> {
        self.mooring.as_deref().ok_or_else(say_hello_first)
    }

    async fn tend(&mut self) -> Result<(), Refusal> {
        let Some(mooring) = &mut self.mooring else { return Ok(()) };
        Box::pin(mooring.tend()).await.map_err(shut_out)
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
