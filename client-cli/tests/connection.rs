//! The library's connection, against a socket that the test controls.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{WebSocketStream, accept_async, tungstenite::Message};
use turnpike::{Client, Connection, Update, protocol::MatchId};

async fn follow() -> (TcpListener, Connection) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(&listener.local_addr().unwrap().to_string()).unwrap();
    (listener, client.follow(MatchId(uuid::Uuid::nil()), Some(3)))
}

/// Returns the next socket, and its `hello`.
async fn accept(listener: &TcpListener) -> (WebSocketStream<TcpStream>, Value) {
    let mut socket = accept_async(listener.accept().await.unwrap().0).await.unwrap();
    let hello = socket.next().await.unwrap().unwrap().into_data();
    (socket, serde_json::from_slice(&hello).unwrap())
}

#[tokio::test]
async fn after_damage_the_caller_is_told_and_a_new_socket_asks_for_the_lost_turn_as_json() {
    let (listener, mut connection) = follow().await;
    let (mut socket, hello) = accept(&listener).await;
    assert_eq!(hello, json!({"type": "hello", "after": 3, "packed": true}));
    socket.send(Message::binary(vec![255, 8, 49])).await.unwrap();
    let Ok(Update::Lost(why)) = connection.next().await else { panic!("it was not noticed") };
    assert_eq!(why, "a packed message is damaged: it is cut short");
    assert_eq!(accept(&listener).await.1, json!({"type": "hello", "after": 3}));
}
