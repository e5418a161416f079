//! One WebSocket: a reader that feeds its match, and a writer that drains its outbox.

mod pass;
mod reader;

use std::{pin::pin, sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use futures_util::{SinkExt, StreamExt, stream::SplitSink};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tracing::Instrument;
use turnpike_protocol::{
    MatchId,
    socket::{Envelope, ServerMessage, close},
};

use self::reader::Reader;
use crate::{
    address::Address,
    app::App,
    hub::{self, Input},
    limits::PING_EVERY,
    metrics::Counted,
    outbox::{Outbox, Outgoing, Queue},
    pool::Bill,
    room::Event,
    store::{self, turns::PackedTurn},
};

/// How long a socket that is closing has to take its last messages.
const GOODBYE_WAIT: Duration = Duration::from_secs(2);

type Sink = SplitSink<WebSocket, Message>;

/// What is known of a socket before its `hello`.
pub(crate) struct Visitor {
    pub(crate) id: MatchId,
    pub(crate) address: Address,
    pub(crate) origin: Arc<str>,
}

pub(crate) async fn serve(app: Arc<App>, visitor: Visitor, socket: WebSocket) {
    let _counted = Counted::in_gauge(&app.metrics.sockets);
    let (mut sink, stream) = socket.split();
    let (outbox, queue) = Outbox::new();
    let mut reader = Reader::new(&app, &visitor, stream, &outbox);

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
        code = write(&app, &visitor, &mut sink, queue) => code.unwrap_or(close::TRY_AGAIN),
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
async fn write(app: &App, visitor: &Visitor, sink: &mut Sink, mut queue: Queue) -> Option<u16> {
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    let bill = Bill::answer(visitor.address, None);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = pings.tick() => sink.feed(Message::Ping(Default::default())).await.ok()?,
            outgoing = queue.next() => match outgoing? {
                Outgoing::Text(text) => sink.feed(Message::Text(text)).await.ok()?,
                Outgoing::Close(code) => return Some(code),
                Outgoing::History { turns, seat } => {
                    let span = hub::span(visitor.id, Some(*turns.start()));
                    let mut pages = pin!(app.store.history(visitor.id, turns));
                    while let Some(page) = pages.next().await {
                        let texts = app.rules_pool.run(bill, move || told(page, seat).inspect_err(|error| tracing::error!("{error}")));
                        for text in texts.instrument(span.clone()).await.ok()? {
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
