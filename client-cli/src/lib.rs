//! Connects to a Turnpike server, and follows a match through lost connections and restarts.
//!
//! ```no_run
//! use turnpike::{Client, Update, protocol::{http::NewMatch, socket::ServerMessage}};
//!
//! # async fn watch_bots() -> Result<(), turnpike::Error> {
//! let client = Client::new("127.0.0.1:7420")?;
//! let client = client.with_token(Some(client.guest(None).await?.token));
//! let race = client.create(&NewMatch::builder().game("road").seats(4).bots(4).build()).await?;
//!
//! let mut connection = client.follow(race.id, Some(0));
//! loop {
//!     if let Update::Message(received) = connection.next().await? {
//!         println!("{}", received.text);
//!         if let ServerMessage::Over(_) = received.message {
//!             return Ok(());
//!         }
//!     }
//! }
//! # }
//! ```
#![warn(missing_docs)]

mod client;
mod connection;
mod error;
mod news;
mod outbox;
mod retry;
mod tls;
mod world;

pub use client::Client;
pub use connection::{Connection, Received, Update};
pub use error::Error;
pub use news::Newsfeed;
pub use turnpike_protocol as protocol;
