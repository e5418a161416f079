//! A socket that reads only what a simulated player acts on. Real players unpack and parse all the
//! rest on their own machines, but here that would take a core from the server under test.

use anyhow::{Context, anyhow};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};
use turnpike::{
    Client,
    protocol::{
        Code, MatchId, Seat,
        socket::{ClientMessage, Envelope},
    },
};
use turnpike_road_types::{Point, VehicleId};

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Scene,
    Prompt,
    Preview,
    Accepted,
    Resolved,
    Over,
    Error,
    #[serde(other)]
    Other,
}

/// Some fields of any message.
#[derive(Deserialize)]
pub(super) struct Skimmed {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    /// Absent from a packed message, where it comes last.
    pub(super) id: Option<u64>,
    #[serde(default)]
    pub(super) turn: u32,
    pub(super) ms_left: Option<u64>,
    #[serde(default)]
    pub(super) waiting: Vec<Seat>,
    pub(super) scene: Option<Track>,
    pub(super) view: Option<Cars>,
    pub(super) code: Option<Code>,
}

#[derive(Deserialize)]
pub(super) struct Track {
    pub(super) line: Vec<Point>,
}

#[derive(Deserialize)]
pub(super) struct Cars {
    pub(super) vehicles: Vec<Car>,
}

#[derive(Deserialize)]
pub(super) struct Car {
    pub(super) id: VehicleId,
    pub(super) seat: Seat,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) yaw: i32,
    pub(super) speed: i32,
}

pub(super) struct SkimmingSocket {
    client: Client,
    id: MatchId,
    /// The last turn received.
    after: u32,
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
}

impl SkimmingSocket {
    pub(super) async fn open(client: Client, id: MatchId, after: u32) -> anyhow::Result<Self> {
        let stream = client.bare_socket(id, Some(after)).await;
        let stream = stream.map_err(|cause| anyhow!("A socket cannot connect: {cause}"))?;
        Ok(Self { client, id, after, stream })
    }

    pub(super) async fn reopen(&mut self) -> anyhow::Result<()> {
        *self = Self::open(self.client.clone(), self.id, self.after).await?;
        Ok(())
    }

    /// A failure shows in [`next`](Self::next).
    pub(super) async fn send(&mut self, message: ClientMessage, id: Option<u64>) {
        let text = Envelope::new(message, id.map(Into::into)).encode();
        self.stream.send(Message::text(text)).await.ok();
    }

    /// `None` if the connection is lost. It is cancel safe.
    pub(super) async fn next(&mut self) -> anyhow::Result<Option<Skimmed>> {
        let skimmed: Skimmed = loop {
            match self.stream.next().await {
                Some(Ok(Message::Text(text))) => break serde_json::from_str(&text)?,
                Some(Ok(Message::Binary(packed))) => break head_of(&packed)?,
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return Ok(None),
            }
        };
        if skimmed.kind == Kind::Resolved {
            self.after = skimmed.turn;
        }
        Ok(Some(skimmed))
    }
}

/// Our server's first part is a short text, with the type, the turn and the name of the packed field.
fn head_of(packed: &[u8]) -> anyhow::Result<Skimmed> {
    let head = packed.get(1).and_then(|header| packed.get(2..2 + usize::from(header / 2)));
    let head = head.context("A packed message is cut short")?;
    Ok(serde_json::from_slice(&[head, b"null}"].concat())?)
}
