//! One WebSocket: a reader that feeds its match, and a writer for what its send queue cannot send at once.

pub(crate) mod news;
mod reader;
mod send_queue;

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
use turnpike_engine::host::Rules;
use turnpike_protocol::{MatchId, socket::close};
use uuid::Uuid;

use self::{
    reader::Reader,
    send_queue::{ControlFrames, Interruption, SendQueue},
};
use super::Services;
use crate::{
    admission::{ConcurrencyPermit, JobOwner},
    matches::{match_span, narrator::Narrator},
    model::{Address, CompressedTurn, MissedTurns, Outgoing, encode_turn},
    store,
    support::{GaugeGuard, limits::MESSAGE_BYTES_MAX},
};

/// How long a socket that is closing has to take its last messages.
const CLOSE_WAIT: Duration = Duration::from_secs(2);
/// Clients' messages are small, and the default is 128 KiB for every socket.
const READ_BUFFER_BYTES: usize = 1024;

/// Missed turns are encoded until they pass this, as frames take far more as JSON than in the store.
const FETCHED_BYTES_MAX: usize = 128 * 1024;

type Socket = WebSocketStream<Join<OwnedReadHalf, ControlFrames>>;

/// What a socket follows.
pub(crate) enum Target {
    Match(Box<Followed>),
    News,
}

pub(crate) struct Followed {
    pub(crate) id: MatchId,
    pub(crate) code: String,
    pub(crate) rules: Option<Rules>,
}

impl Followed {
    /// Stands for a match that does not exist, where only members may learn that.
    pub(crate) const UNKNOWN: Self =
        Self { id: MatchId(Uuid::nil()), code: String::new(), rules: None };
}

/// What is known of a socket before its `hello`.
pub(crate) struct SocketClient {
    pub(crate) address: Address,
    pub(crate) origin: Arc<str>,
    pub(crate) _counted: ConcurrencyPermit<Address>,
}

fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(MESSAGE_BYTES_MAX))
        .max_message_size(Some(MESSAGE_BYTES_MAX))
}

/// `read_ahead` holds the bytes that arrived right after the upgrade request.
pub(crate) async fn serve(
    services: &Arc<Services>,
    followed: &Followed,
    client: &SocketClient,
    stream: TcpStream,
    read_ahead: Vec<u8>,
) {
    let _counted = GaugeGuard::in_gauge(&services.metrics.sockets);
    let (incoming, outgoing) = stream.into_split();
    let send_queue =
        SendQueue::new(outgoing, services.admission.limits.unsent_bytes(client.address));
    let halves = tokio::io::join(incoming, ControlFrames(send_queue.clone()));
    let socket =
        Socket::from_partially_read(halves, read_ahead, Role::Server, Some(config())).await;
    let mut reader = Reader::new(services, followed.id, client, socket, &send_queue);

    let reading = async {
        let code = reader.run().await;
        // Through the queue, so that the error which explains it goes first.
        send_queue.send(Outgoing::Close(code));
        tokio::time::sleep(CLOSE_WAIT).await;
        code
    };
    let code = tokio::select! {
        biased;
        () = services.shutdown.token.cancelled() => close::RESTARTING,
        code = write(services, followed, client, &send_queue) => code,
        code = reading => code,
    };
    if let Some(mut connection) = reader.connection.take() {
        connection.unsubscribe().await;
    }
    Box::pin(timeout(CLOSE_WAIT, close_gracefully(&mut reader.socket, &send_queue, code)))
        .await
        .ok();
}

/// Drains the send queue, fetching missed turns as needed. Returns the close code.
async fn write(
    services: &Services,
    of: &Followed,
    client: &SocketClient,
    send_queue: &SendQueue,
) -> u16 {
    loop {
        match send_queue.drain().await {
            Interruption::Close(code) => return code,
            // Rare paths are boxed, here and in the reader, to keep every socket's future small.
            Interruption::Fetch(history) => {
                match Box::pin(first_page(services, of, client, history)).await {
                    Some(turns) => send_queue.fetched(turns),
                    None => return close::TRY_AGAIN,
                }
            }
        }
    }
}

async fn first_page(
    services: &Services,
    &Followed { id, ref code, rules }: &Followed,
    client: &SocketClient,
    MissedTurns { turns, seat, encoding }: MissedTurns,
) -> Option<Vec<Outgoing>> {
    let span = match_span(id, Some(code), Some(*turns.start()));
    let mut narrator = Narrator::after(&services.store, rules, id, turns.start() - 1).await.ok()?;
    let page = pin!(services.store.history(id, turns)).next().await?;
    let mut encode_page = move |page: Vec<CompressedTurn>| {
        let (mut turns, mut bytes) = (Vec::new(), 0);
        for stored in &page {
            let turn = encode_turn(&narrator.read(stored)?, seat, encoding);
            if let Outgoing::Message(message) = &turn {
                bytes += message.len();
            }
            turns.push(turn);
            if bytes >= FETCHED_BYTES_MAX {
                break;
            }
        }
        store::Result::Ok(turns)
    };
    let job = move || {
        page.and_then(&mut encode_page).inspect_err(|error| tracing::error!("{error}")).ok()
    };
    let owner = JobOwner::answer(client.address, None);
    services.admission.rules_pool.run(owner, job).instrument(span).await
}

async fn close_gracefully(socket: &mut Socket, send_queue: &SendQueue, code: u16) {
    send_queue.clear_for_closing();
    socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await.ok();
    tokio::select! {
        _ = send_queue.drain() => {}
        // Closing with unread input would reset the connection, and could lose what was sent.
        () = async { while let Some(Ok(_)) = socket.next().await {} } => {}
    }
}
