//! Every type that travels between servers. A message is JSON, followed by any texts for sockets.
//!
//! Two releases run side by side during an upgrade. So a new field needs a default, a new kind of
//! message must be one that an older server can do without, and nothing is renamed. The `remote`
//! definitions fix the JSON of other layers' types here, and the test below pins it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::RangeInclusive,
    sync::Arc,
};

use bytes::Bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use turnpike_protocol::{
    AccountId, Failure, Json, MatchId, Seat,
    http::Account,
    socket::{Chat, Orders, RequestId, Undo},
};

use crate::{
    matches::{Delivery, TurnQuery},
    model::{Address, Encoding, MissedTurns, Outgoing, ServerId},
    players::{notifier::Notified, presence::PresenceReport},
    room::{ClientHello, ClientInput, PlayerAction, SyncState, jobs::Query},
};

/// A message that is too large for NATS goes in several packets.
#[derive(Serialize, Deserialize)]
pub(super) struct PacketHeader {
    pub(super) from: ServerId,
    pub(super) number: u64,
    /// How often its sender has found the link broken.
    pub(super) breaks: u64,
    pub(super) part: usize,
    pub(super) is_last: bool,
}

/// A subscriber's id on the server that holds its socket.
pub(super) type SocketId = u64;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PeerMessage {
    Heartbeat {
        notified: Notified,
        online: Option<WirePresence>,
    },
    /// The sender has given up its lease.
    Leaving,
    /// There are new notices in the store.
    Notices,
    Changed {
        id: MatchId,
        has_started: bool,
    },

    // To the server that runs a match.
    Subscribe(SocketId, MatchId, #[serde(with = "ClientHelloDef")] ClientHello),
    Request(SocketId, SocketRequest),

    // From that server.
    Deliveries {
        text_lengths: Vec<usize>,
        groups: Vec<(Vec<SocketId>, WireDelivery)>,
    },
    /// The answer to a query. Without a failure, its text follows.
    Reply(SocketId, Option<Failure>),
    /// The match does not run here, or no longer.
    Unsubscribed(SocketId),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SocketRequest {
    Input(Option<RequestId>, #[serde(with = "ClientInputDef")] ClientInput),
    Query(#[serde(with = "TurnQueryDef")] TurnQuery),
    Unsubscribe,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct WireDelivery {
    messages: Vec<WireOutgoing>,
    answered: Vec<Option<RequestId>>,
    sync_state: Option<WireSyncState>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WireOutgoing {
    /// By its index among the texts that follow.
    Text(usize),
    Missed(RangeInclusive<u32>, Option<Seat>, #[serde(with = "EncodingDef")] Encoding),
    Close(u16),
}

#[derive(PartialEq, Serialize, Deserialize)]
struct WireSyncState(#[serde(with = "SyncStateDef")] SyncState);

#[derive(Serialize, Deserialize)]
pub(super) struct WirePresence(#[serde(with = "PresenceReportDef")] pub(super) PresenceReport);

#[derive(Serialize, Deserialize)]
#[serde(remote = "PresenceReport")]
struct PresenceReportDef {
    looked: BTreeMap<AccountId, String>,
    playing: BTreeMap<AccountId, String>,
    unnamed: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ClientHello")]
struct ClientHelloDef {
    account: Option<Account>,
    only_watches: bool,
    after: Option<u32>,
    #[serde(with = "EncodingDef")]
    encoding: Encoding,
    hello_id: Option<RequestId>,
    origin: Arc<str>,
    #[serde(with = "SyncStateDef")]
    sync_state: SyncState,
    hello_us: Option<u64>,
    epoch: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SyncState", rename_all = "snake_case")]
enum SyncStateDef {
    New,
    Welcomed,
    Following { seen: u32 },
    Done,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ClientInput", rename_all = "snake_case")]
enum ClientInputDef {
    Action(#[serde(with = "PlayerActionDef")] PlayerAction),
    Chat { line: Box<Chat>, muted_by: HashSet<AccountId> },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PlayerAction", rename_all = "snake_case")]
enum PlayerActionDef {
    Orders(Orders),
    Undo(Undo),
    Resign,
    Back,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TurnQuery")]
struct TurnQueryDef {
    id: Option<RequestId>,
    turn: u32,
    #[serde(with = "QueryDef")]
    query: Query,
    address: Address,
    account: Option<AccountId>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Query", rename_all = "snake_case")]
enum QueryDef {
    Preview { orders: Json, with_grid: bool },
    Question(Json),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Encoding", rename_all = "snake_case")]
enum EncodingDef {
    Json,
    Packed,
}

pub(super) fn join<'a>(head: &impl Serialize, rest: impl IntoIterator<Item = &'a [u8]>) -> Bytes {
    let mut bytes = serde_json::to_vec(head).expect("these types are all JSON");
    rest.into_iter().for_each(|more| bytes.extend_from_slice(more));
    bytes.into()
}

pub(super) fn split<T: DeserializeOwned>(bytes: &Bytes) -> serde_json::Result<(T, Bytes)> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    // A client's id may be at the nesting limit already, and is too short to go much deeper.
    reader.disable_recursion_limit();
    let mut values = reader.into_iter();
    let head = values.next().unwrap_or_else(|| Err(serde::de::Error::custom("it is empty")))?;
    Ok((head, bytes.slice(values.byte_offset()..)))
}

/// A text that many sockets share, as they do a turn, goes in once.
pub(super) fn pack(deliveries: Vec<(SocketId, Delivery)>) -> Bytes {
    let (mut texts, mut indices) = (Vec::<Bytes>::new(), HashMap::new());
    let mut groups = Vec::<(Vec<_>, _)>::new();
    for (socket, Delivery { messages, answered, sync_state }) in deliveries {
        let on_the_wire = |outgoing| match outgoing {
            Outgoing::Message(text) => {
                WireOutgoing::Text(*indices.entry(text.as_ptr()).or_insert_with(|| {
                    texts.push(text);
                    texts.len() - 1
                }))
            }
            Outgoing::Missed(MissedTurns { turns, seat, encoding }) => {
                WireOutgoing::Missed(turns, seat, encoding)
            }
            Outgoing::Close(code) => WireOutgoing::Close(code),
        };
        let messages = messages.into_iter().map(on_the_wire).collect();
        let delivery =
            WireDelivery { messages, answered, sync_state: sync_state.map(WireSyncState) };
        match groups.last_mut().filter(|(_, last)| *last == delivery) {
            Some((sockets, _)) => sockets.push(socket),
            None => groups.push((vec![socket], delivery)),
        }
    }
    let text_lengths = texts.iter().map(Bytes::len).collect();
    join(&PeerMessage::Deliveries { text_lengths, groups }, texts.iter().map(|each| &each[..]))
}

/// `None` if the message does not hold the texts that it names.
pub(super) fn unpack(
    text_lengths: &[usize],
    groups: Vec<(Vec<SocketId>, WireDelivery)>,
    mut rest: &[u8],
) -> Option<Vec<(SocketId, Delivery)>> {
    // Copied, or a slow reader's few bytes would keep the whole message in memory.
    let text = |&length| rest.split_off(..length).map(Bytes::copy_from_slice);
    let texts: Vec<_> = text_lengths.iter().map(text).collect::<Option<_>>()?;
    let mut deliveries = Vec::new();
    for (sockets, WireDelivery { messages, answered, sync_state }) in groups {
        let outgoing = |message| match message {
            WireOutgoing::Text(index) => texts.get::<usize>(index).cloned().map(Outgoing::Message),
            WireOutgoing::Missed(turns, seat, encoding) => {
                Some(Outgoing::Missed(MissedTurns { turns, seat, encoding }))
            }
            WireOutgoing::Close(code) => Some(Outgoing::Close(code)),
        };
        let messages = messages.into_iter().map(outgoing).collect::<Option<_>>()?;
        let delivery = Delivery { messages, answered, sync_state: sync_state.map(|state| state.0) };
        deliveries.extend(sockets.into_iter().map(|socket| (socket, delivery.clone())));
    }
    Some(deliveries)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Add a line for each new variant or field, and never edit one.
    const PINNED: &str = r#"{"heartbeat":{"notified":{"ID":["ID"]},"online":{"looked":{"ID":"Ann"},"playing":{},"unnamed":1}}}
"leaving"
"notices"
{"changed":{"id":"ID","has_started":true}}
{"subscribe":[1,"ID",{"account":{"id":"ID","name":"Ann","guest":true},"only_watches":false,"after":2,"encoding":"packed","hello_id":3,"origin":"","sync_state":"new","hello_us":4,"epoch":5}]}
{"request":[1,{"input":[null,{"action":{"orders":{"turn":1,"orders":{},"ready":true}}}]}]}
{"request":[1,{"input":[null,{"action":"resign"}]}]}
{"request":[1,{"input":["a",{"action":"back"}]}]}
{"request":[1,{"input":[null,{"chat":{"line":{"name":"Ann","text":"Hi","seat":0,"account":"ID","line":"ID","sent_ms":1},"muted_by":["ID"]}}]}]}
{"request":[1,{"query":{"id":1,"turn":2,"query":{"question":"hint"},"address":"192.0.2.1","account":"ID"}}]}
{"request":[1,{"query":{"id":1,"turn":2,"query":{"preview":{"orders":{},"with_grid":true}},"address":"192.0.2.1","account":null}}]}
{"request":[1,"unsubscribe"]}
{"deliveries":{"text_lengths":[2],"groups":[[[1,2],{"messages":[{"text":0},{"missed":[{"start":1,"end":2},0,"json"]}],"answered":[7],"sync_state":{"following":{"seen":2}}}]]}}
{"deliveries":{"text_lengths":[],"groups":[[[1],{"messages":[{"close":1013}],"answered":[],"sync_state":"welcomed"}],[[2],{"messages":[],"answered":[],"sync_state":"done"}]]}}
{"reply":[1,{"code":"stale_turn","message":"No."}]}
{"unsubscribed":1}"#;

    #[test]
    fn every_released_message_is_read_and_written_the_same() {
        let with_ids = |text: &str| text.replace("ID", "00000000-0000-0000-0000-000000000001");
        for line in with_ids(PINNED).lines() {
            assert_eq!(Json::of(&Json::parse::<PeerMessage>(line).unwrap()).text(), line);
        }
        let header = with_ids(r#"{"from":"ID","number":1,"breaks":2,"part":0,"is_last":true}"#);
        assert_eq!(Json::of(&Json::parse::<PacketHeader>(&header).unwrap()).text(), header);
    }
}
