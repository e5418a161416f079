//! One WebSocket: a reader that feeds its match, and a writer for what its outbox cannot send at once.

mod mooring;
pub(crate) mod news;
mod reader;

use std::{pin::pin, sync::Arc, time::Duration};

use futures_util::StreamExt;
use tokio::{
    io::Join,
    net::{TcpStream, tcp::OwnedReadHalf},
    time::timeout,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::protocol::{CloseFrame, Role, WebSocketConfig},
};
use tracing::Instrument;
use turnpike_protocol::{
    MatchId,
    socket::{ServerMessage, close},
};

use self::reader::Reader;
use crate::{
    address::Address,
    app::App,
    hub,
    limits::MESSAGE_BYTES_MAX,
    metrics::Counted,
    outbox::{Chore, History, Outbox, Outgoing, encode},
    pool::Bill,
    quotas::Held,
    store::{self, turns::PackedTurn},
};

/// How long a socket that is closing has to take its last messages.
const GOODBYE_WAIT: Duration = Duration::from_secs(2);
/// Clients' messages are small, and the default is 128 KiB for every socket.
const READ_BUFFER_BYTES: usize = 1024;

type Socket = WebSocketStream<Join<OwnedReadHalf, Outbox>>;

/// What a socket follows.
pub(crate) enum Target {
    Match(MatchId),
    News,
}

/// What is known of a socket before its `hello`.
pub(crate) struct Visitor {
    pub(crate) address: Address,
    pub(crate) origin: Arc<str>,
    pub(crate) _counted: Held<Address>,
}

fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(MESSAGE_BYTES_MAX))
        .max_message_size(Some(MESSAGE_BYTES_MAX))
}

/// `early` is what came right behind the request.
pub(crate) async fn serve(
    app: &Arc<App>,
    id: MatchId,
    visitor: &Visitor,
    stream: TcpStream,
    early: Vec<u8>,
) {
    let _counted = Counted::in_gauge(&app.metrics.sockets);
    let (incoming, outgoing) = stream.into_split();
    let outbox = Outbox::new(outgoing, app.quotas.unsent_bytes(visitor.address));
    let halves = tokio::io::join(incoming, outbox.clone());
    let socket = Socket::from_partially_read(halves, early, Role::Server, Some(config())).await;
    let mut reader = Reader::new(app, id, visitor, socket, &outbox);

    let reading = async {
        let code = reader.run().await;
        // Through the queue, so that the error which explains it goes first.
        outbox.send(Outgoing::Close(code));
        tokio::time::sleep(GOODBYE_WAIT).await;
        code
    };
    let code = tokio::select! {
        biased;
        () = app.stopping.cancelled() => close::RESTARTING,
        code = write(app, id, visitor, &outbox) => code,
        code = reading => code,
    };
    if let Some(mut mooring) = reader.mooring.take() {
        mooring.leave().await;
    }
    Box::pin(timeout(GOODBYE_WAIT, say_goodbye(&mut reader.socket, &outbox, code))).await.ok();
}

/// Gives the close code.
async fn write(app: &App, id: MatchId, visitor: &Visitor, outbox: &Outbox) -> u16 {
    loop {
        match outbox.drain().await {
            Chore::Close(code) => return code,
            // What is rare is boxed, here and in the reader, or every socket would keep room for it.
            Chore::Fetch(history) => match Box::pin(first_page(app, id, visitor, history)).await {
                Some(turns) => outbox.fetched(turns),
                None => return close::TRY_AGAIN,
            },
        }
    }
}

async fn first_page(
    app: &App,
    id: MatchId,
    visitor: &Visitor,
    History { turns, seat }: History,
) -> Option<Vec<Outgoing>> {
    let span = hub::span(id, Some(*turns.start()));
    let page = pin!(app.store.history(id, turns)).next().await?;
    let told = move |packed: &PackedTurn| {
        Ok(encode(ServerMessage::Resolved(packed.unpack()?.resolved(seat)), None))
    };
    let tell_all = move || {
        let turns: store::Result<_> = page.and_then(|page| page.iter().map(told).collect());
        turns.inspect_err(|error| tracing::error!("{error}")).ok()
    };
    app.rules_pool.run(Bill::answer(visitor.address, None), tell_all).instrument(span).await
}

async fn say_goodbye(socket: &mut Socket, outbox: &Outbox, code: u16) {
    outbox.clear_for_closing();
    socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await.ok();
    tokio::select! {
        _ = outbox.drain() => {}
        // Hanging up on unread input would reset the connection, and could lose what was sent.
        () = async { while let Some(Ok(_)) = socket.next().await {} } => {}
    }
}
