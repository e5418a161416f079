//! The floor: what a turn of drift costs with one thread, and no store, login, acknowledgement or view.
//!
//! A client sends its match's number, and gets it back once it has the next seat.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{
    WebSocketStream, accept_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};
use turnpike_protocol::{TICKS, packed::Packed};

const PLAYERS: usize = 8;

type Socket = WebSocketStream<TcpStream>;

#[derive(Deserialize)]
struct Order {
    steer: f64,
    throttle: f64,
}

#[derive(Default)]
struct Car {
    x: f64,
    y: f64,
    heading: f64,
    speed: f64,
}

#[derive(Default, Serialize)]
struct Turn {
    turn: u32,
    frames: [[[f64; 3]; PLAYERS]; TICKS],
}

impl Car {
    fn tick(&mut self, order: &Order) -> [f64; 3] {
        self.heading += order.steer * 0.03;
        self.speed = (self.speed + order.throttle * 0.2) * 0.995;
        let (north, east) = self.heading.sin_cos();
        self.x += east * self.speed / TICKS as f64;
        self.y += north * self.speed / TICKS as f64;
        [self.x, self.y, self.heading].map(|value| (value * 1000.0 + 0.5).floor() / 1000.0)
    }
}

async fn receive(socket: &mut Socket) -> Result<String> {
    Ok(socket.next().await.context("a player has left")??.to_text()?.into())
}

async fn play(mut sockets: Vec<Socket>, is_packed: bool) -> Result<()> {
    let mut cars: [Car; PLAYERS] =
        std::array::from_fn(|seat| Car { y: 4.0 * seat as f64, ..Car::default() });
    let mut played = Turn::default();
    loop {
        for (seat, socket) in sockets.iter_mut().enumerate() {
            let order = serde_json::from_str(&receive(socket).await?)?;
            played.frames.iter_mut().for_each(|frame| frame[seat] = cars[seat].tick(&order));
        }
        let message = match is_packed {
            true => Message::binary(Packed::of(&played).packed_message("", "")),
            false => Message::text(serde_json::to_string(&played)?),
        };
        for socket in &mut sockets {
            socket.send(message.clone()).await?;
        }
        played.turn += 1;
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [_, port, encoding] = &Vec::from_iter(std::env::args())[..] else {
        bail!("usage: turnpike-floor PORT json|packed");
    };
    let listener = TcpListener::bind(("127.0.0.1", port.parse()?)).await?;
    let mut filling = HashMap::<String, Vec<Socket>>::new();
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        // The default buffer is 128 KiB, and is cleared before every read.
        let config = WebSocketConfig::default().read_buffer_size(1024);
        // The harness finds out that the port is open by connecting and hanging up.
        let Ok(mut socket) = accept_async_with_config(stream, Some(config)).await else { continue };
        let number = receive(&mut socket).await?;
        socket.send(Message::text(&number)).await?;
        let seated = filling.entry(number).or_default();
        seated.push(socket);
        if seated.len() == PLAYERS {
            tokio::spawn(play(std::mem::take(seated), encoding == "packed"));
        }
    }
}
