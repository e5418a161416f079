//! Notifications about an account's matches, over a WebSocket.

use std::{collections::VecDeque, io::ErrorKind, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::Message;
use turnpike_protocol::{
    Json,
    world::{News, NewsMessage, NewsRequest},
};

use crate::{
    Client, Error,
    connection::{self, Disconnect, Socket},
};

/// The server pings every 15 s.
const SILENCE_MAX: Duration = Duration::from_secs(20);

impl Client {
    /// Subscribes to news of the account's matches. The feed first lists every turn that waits for
    /// the account and, given an earlier feed's [`position`](Newsfeed::position), the matches that
    /// have started or ended since.
    pub async fn news(&self, position: Option<String>) -> Result<Newsfeed, Error> {
        let refused = |disconnect| match disconnect {
            Disconnect::Lost(cause) => Error::Unreachable { server: self.server().into(), cause },
            Disconnect::Final(failure) => failure.into(),
        };
        let url = self.socket_url(&["account", "ws"]);
        let mut socket = connection::connect(&url).await.map_err(refused)?;
        let token = self.token.clone().unwrap_or_default();
        let hello = Json::of(&NewsRequest::Hello { token, position: position.clone() });
        socket.send(Message::text(hello.text())).await.map_err(|error| self.unreachable(&error))?;
        let (client, unread, received_at) = (self.clone(), VecDeque::new(), Instant::now());
        let mut feed =
            Newsfeed { client, socket, received_at, unread, position, position_after: None };
        feed.receive().await.map(|()| feed)
    }
}

/// A stream of news about an account's matches. A resumed feed may repeat some items.
pub struct Newsfeed {
    client: Client,
    socket: Socket,
    received_at: Instant,
    unread: VecDeque<News>,
    position: Option<String>,
    /// The position to resume from once `unread` is empty.
    position_after: Option<String>,
}

impl Newsfeed {
    /// Waits for the next item. It is cancel safe.
    ///
    /// # Errors
    /// When the socket has closed, as in a restart. Open another feed from this one's position.
    pub async fn next(&mut self) -> Result<News, Error> {
        loop {
            match self.unread.pop_front() {
                Some(news) => return Ok(news),
                None => self.receive().await?,
            }
        }
    }

    /// A cursor to pass to [`Client::news`], to resume after the items returned so far.
    pub fn position(&self) -> Option<String> {
        if self.unread.is_empty() { &self.position_after } else { &self.position }.clone()
    }

    /// Waits for the next `news` message.
    async fn receive(&mut self) -> Result<(), Error> {
        loop {
            let frame = timeout_at(self.received_at + SILENCE_MAX, self.socket.next()).await;
            let lost = |kind| self.client.unreachable(&std::io::Error::from(kind));
            let frame = frame.map_err(|_| lost(ErrorKind::TimedOut))?;
            let frame = frame.ok_or_else(|| lost(ErrorKind::UnexpectedEof))?;
            self.received_at = Instant::now();
            let frame = frame.map_err(|error| self.client.unreachable(&error))?;
            let Message::Text(text) = frame else { continue };
            match Json::parse(&text).map_err(|cause| self.client.garbled(cause))? {
                NewsMessage::News { news, position } => {
                    self.position = self.position_after.replace(position).or(self.position.take());
                    self.unread = news.into();
                    return Ok(());
                }
                NewsMessage::Error(failure) => return Err(failure.into()),
                _ => {}
            }
        }
    }
}
