use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{Error, Message},
};
use turnpike_protocol::packed::unpack_message;

use super::{Server, User, in_time};

/// Orders for one vehicle.
pub(crate) fn drive(vehicle: u64, steer: f64, throttle: f64) -> Value {
    json!({"vehicles": [{"id": vehicle, "steer": steer, "throttle": throttle}]})
}

pub(crate) struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub(crate) user: Option<User>,
    /// Every message read so far. Closing is one too, of the type `close`.
    pub(crate) log: Vec<Value>,
    pub(crate) pongs: usize,
    /// The text of each `resolved` and `preview`, and whether it came packed.
    pub(crate) bulky: Vec<(String, bool)>,
}

impl Socket {
    /// Connects, and says nothing.
    pub(crate) async fn connect(server: &Server, id: &str) -> Self {
        Self::attempt(&server.address, id).await.unwrap()
    }

    pub(crate) async fn attempt(address: &str, id: &str) -> Result<Self, Error> {
        let url = format!("ws://{address}/api/v1/matches/{id}/ws");
        let (stream, _) = tokio_tungstenite::connect_async_with_config(url, None, true).await?;
        Ok(Self { stream, user: None, log: Vec::new(), pongs: 0, bulky: Vec::new() })
    }

    /// To a server that may have gone.
    pub(crate) async fn offer(&mut self, message: Value) {
        self.offer_frame(message.to_string()).await;
    }

    pub(crate) async fn offer_frame(&mut self, frame: impl Into<Message>) {
        self.stream.send(frame.into()).await.ok();
    }

    /// Connects, says hello, and reads the welcome.
    pub(crate) async fn open(
        server: &Server,
        id: &str,
        user: Option<&User>,
        after: Option<u64>,
    ) -> Self {
        let mut socket = Self { user: user.cloned(), ..Self::connect(server, id).await };
        socket
            .send(json!({"type": "hello", "token": user.map(|user| &user.token), "after": after}))
            .await;
        assert_eq!(socket.read().await["type"], "welcome");
        socket
    }

    /// Another socket for the same user.
    pub(crate) async fn again(&self, server: &Server, after: u64) -> Self {
        Self::open(
            server,
            self.log[0]["match"]["id"].as_str().unwrap(),
            self.user.as_ref(),
            Some(after),
        )
        .await
    }

    pub(crate) fn seat(&self) -> u64 {
        self.log[0]["seat"].as_u64().unwrap()
    }

    pub(crate) async fn send(&mut self, message: Value) {
        self.send_frame(message.to_string()).await;
    }

    pub(crate) async fn send_frame(&mut self, frame: impl Into<Message>) {
        self.stream.send(frame.into()).await.unwrap();
    }

    fn parse(&mut self, text: String, is_packed: bool) -> Value {
        let message: Value = serde_json::from_str(&text).unwrap();
        if message["type"] == "resolved" || message["type"] == "preview" {
            self.bulky.push((text, is_packed));
        }
        message
    }

    pub(crate) async fn read(&mut self) -> Value {
        let message = loop {
            match in_time("a message", self.stream.next()).await {
                Some(Ok(Message::Text(text))) => break self.parse(text.as_str().into(), false),
                Some(Ok(Message::Binary(bytes))) => {
                    break self.parse(unpack_message(&bytes).unwrap(), true);
                }
                Some(Ok(Message::Close(frame))) => {
                    break json!({"type": "close", "code": frame.map(|frame| u16::from(frame.code))});
                }
                Some(Ok(Message::Pong(_))) => self.pongs += 1,
                Some(Ok(_)) => {}
                _ => break json!({"type": "close", "code": null}),
            }
        };
        self.log.push(message.clone());
        message
    }

    /// The next message of one of some types, as in `"prompt|over"`. An error or a close that is
    /// not asked for fails the test.
    pub(crate) async fn until(&mut self, kinds: &str) -> Value {
        loop {
            let message = self.read().await;
            let kind = message["type"].as_str().unwrap();
            if kinds.split('|').any(|wanted| wanted == kind) {
                return message;
            }
            assert!(!matches!(kind, "error" | "close"), "wanted {kinds}, got {message}");
        }
    }

    /// As [`Self::until`], but it parses and keeps nothing, so that it keeps up with a flood.
    pub(crate) async fn skim(&mut self, kinds: &str) {
        loop {
            let message = in_time("a message", self.stream.next()).await.unwrap().unwrap();
            let Message::Text(text) = message else { continue };
            let kind = text.split('"').nth(3).unwrap();
            assert_ne!(kind, "error", "{text}");
            if kinds.split('|').any(|wanted| wanted == kind) {
                return;
            }
        }
    }

    pub(crate) async fn order(&mut self, turn: u64, orders: Value) {
        self.send(json!({"type": "orders", "turn": turn, "orders": orders})).await;
        assert_eq!(self.until("accepted").await["turn"], turn);
    }

    pub(crate) async fn resign(&mut self) {
        self.send(json!({"type": "resign"})).await;
        self.until("accepted").await;
    }

    pub(crate) async fn is_shut_out(&mut self) {
        assert_eq!(self.until("error|accepted").await["code"], "unauthorized");
        assert_eq!(self.until("close").await["code"], 1008);
    }

    pub(crate) fn seen(&self, kind: &str) -> Vec<&Value> {
        self.log.iter().filter(|message| message["type"] == kind).collect()
    }

    pub(crate) fn last(&self, kind: &str) -> Value {
        self.seen(kind).pop().unwrap().clone()
    }

    pub(crate) fn turns_seen(&self) -> Vec<u64> {
        self.seen("resolved").iter().map(|resolved| resolved["turn"].as_u64().unwrap()).collect()
    }
}
