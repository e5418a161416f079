//! An account's news over a WebSocket. A browser allows few event streams at once, and some
//! tunnels carry none.

use std::{convert::Infallible, pin::pin, sync::Arc};

use futures_util::{SinkExt, StreamExt, stream};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        protocol::{CloseFrame, Role},
    },
};
use turnpike_protocol::{
    Code, Failure, Json, Malformed,
    socket::close,
    world::{NewsMessage, NewsRequest},
};

use super::{CLOSE_WAIT, SocketClient, config};
use crate::{
    net::Services,
    players::{news::NewsFeed, sessions::Session},
    support::{
        bad_message,
        limits::{HELLO_WAIT, PING_EVERY, SILENCE_MAX},
    },
};

type Socket = WebSocketStream<TcpStream>;
/// `Err(None)` closes the socket with no error message.
type Result<T> = std::result::Result<T, Option<Failure>>;

pub(crate) async fn serve(
    services: &Arc<Services>,
    client: &SocketClient,
    stream: TcpStream,
    read_ahead: Vec<u8>,
) {
    let mut socket =
        Socket::from_partially_read(stream, read_ahead, Role::Server, Some(config())).await;
    let is_final = |why: &Failure| matches!(why.code, Code::Unauthorized | Code::BadMessage);
    let following = follow(services, client, &mut socket);
    let (failure, code) = match services.shutdown.token.run_until_cancelled(following).await {
        None => (None, close::RESTARTING),
        Some(Err(Some(failure))) if is_final(&failure) => (Some(failure), close::REFUSED),
        Some(Err(failure)) => (failure, close::TRY_AGAIN),
    };
    let closing = async {
        if let Some(failure) = failure {
            send(&mut socket, &NewsMessage::Error(failure)).await.ok();
        }
        socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await.ok();
        while let Some(Ok(_)) = socket.next().await {}
    };
    timeout(CLOSE_WAIT, closing).await.ok();
}

async fn follow(
    services: &Arc<Services>,
    client: &SocketClient,
    socket: &mut Socket,
) -> Result<Infallible> {
    let first = timeout(HELLO_WAIT.get(), socket.next()).await.ok().flatten();
    let hello = first.and_then(|frame| frame.ok()).map(request).transpose()?.flatten();
    let Some(NewsRequest::Hello { token, position }) = hello else {
        return Err(bad_message("Say hello first.").into());
    };
    let position = position.map(|position| position.parse()).transpose();
    let position =
        position.map_err(|_| bad_message("position: must be that of a `news` message"))?;
    let session = Session::new(&services.players, token).await?;
    let account = session.account.id;
    let (players, shutdown) = (services.players.clone(), services.shutdown.clone());
    let mut feed = NewsFeed::new(players, shutdown, session, client.origin.clone(), position);
    let news = feed.read().await?;
    send(socket, &NewsMessage::News { news, position: feed.floor_ms().to_string() }).await?;

    // As a stream, so that a read of the store is not cut short by what the client sends.
    let mut later = pin!(stream::unfold(feed, |mut feed| async {
        Some(((feed.next().await?, feed.floor_ms()), feed))
    }));
    let (mut pings, mut received_at) =
        (tokio::time::interval(PING_EVERY.get()), std::time::Instant::now());
    loop {
        tokio::select! {
            next = later.next() => match next.ok_or(None)? {
                (news, _) if news.is_empty() => {}
                (news, floor_ms) => send(socket, &NewsMessage::News { news, position: floor_ms.to_string() }).await?,
            },
            _ = pings.tick() => match received_at.elapsed() < SILENCE_MAX.get() {
                true => send_frame(socket, Message::Ping(Default::default())).await?,
                false => return Err(None),
            },
            frame = socket.next() => {
                received_at = std::time::Instant::now();
                services.admission.limits.messages.check(Some(account), client.address)?;
                match request(frame.ok_or(None)?.map_err(|_| None)?)? {
                    Some(NewsRequest::Ping) => send(socket, &NewsMessage::Pong).await?,
                    Some(_) => return Err(bad_message("You have said hello already.").into()),
                    None => {}
                }
            }
        }
    }
}

fn request(frame: Message) -> Result<Option<NewsRequest>> {
    let malformed = |cause: Malformed| Some(bad_message(cause.to_string()));
    match frame {
        Message::Text(text) => Json::parse(&text).map(Some).map_err(malformed),
        Message::Close(_) => Err(None),
        _ => Ok(None),
    }
}

async fn send(socket: &mut Socket, message: &NewsMessage) -> Result<()> {
    send_frame(socket, Message::text(Json::of(message).text())).await
}

async fn send_frame(socket: &mut Socket, frame: Message) -> Result<()> {
    timeout(SILENCE_MAX.get(), socket.send(frame)).await.ok().and_then(|sent| sent.ok()).ok_or(None)
}
