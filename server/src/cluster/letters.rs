//! What servers tell each other: JSON, and then any frames as they go to the sockets.
//!
//! Two versions run side by side in an upgrade. So a new field needs a default, and a new kind of
//! letter must be one that an older server can do without.

use std::collections::HashMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use turnpike_protocol::{AccountId, Failure, MatchId, socket::RequestId};

use crate::{
    hub::{Delivery, Inquiry},
    outbox::{History, Outgoing},
    presence::Report,
    room::{Arrival, LinkId, Said, Stage},
};

/// A link is always named as the server that holds its socket knows it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Letter {
    Pulse {
        rung: Vec<AccountId>,
        online: Option<Report>,
    },
    /// The sender has given up its lease.
    Farewell,
    /// There are new notices in the store.
    Notices,
    Changed {
        id: MatchId,
        wake: bool,
    },

    // To the server that runs a match.
    Arrived {
        link: LinkId,
        id: MatchId,
        arrival: Arrival,
    },
    Errand(LinkId, Errand),

    // From it.
    Deliveries {
        frame_lengths: Vec<usize>,
        parcels: Vec<Parcel>,
    },
    /// Without a failure, the answer's frame follows.
    Reply(LinkId, Option<Failure>),
    /// The match is not here, or no longer.
    Cut(LinkId),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Errand {
    Said(Option<RequestId>, Said),
    Asked(Inquiry),
    Left,
}

/// A [`Delivery`] for all the sockets that get the same.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parcel {
    links: Vec<LinkId>,
    contents: Contents,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Contents {
    items: Vec<Item>,
    answered: Vec<Option<RequestId>>,
    stage: Option<Stage>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Item {
    /// By their place among the letter's.
    Frames(usize),
    History(History),
    Close(u16),
}

pub(super) fn join<'a>(head: &impl Serialize, rest: impl IntoIterator<Item = &'a [u8]>) -> Bytes {
    let mut bytes = serde_json::to_vec(head).expect("these types are all JSON");
    rest.into_iter().for_each(|more| bytes.extend_from_slice(more));
    bytes.into()
}

pub(super) fn split<T: DeserializeOwned>(bytes: &Bytes) -> serde_json::Result<(T, Bytes)> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    // A client's id may be at the limit already, and is too short to go much further.
    reader.disable_recursion_limit();
    let mut values = reader.into_iter();
    let head = values.next().unwrap_or_else(|| Err(serde::de::Error::custom("it is empty")))?;
    Ok((head, bytes.slice(values.byte_offset()..)))
}

/// Frames that many sockets share, as they do a turn, go in once.
pub(super) fn pack(deliveries: Vec<(LinkId, Delivery)>) -> Bytes {
    let (mut frames, mut places) = (Vec::<Bytes>::new(), HashMap::new());
    let mut parcels = Vec::<Parcel>::new();
    for (link, Delivery { posts, answered, stage }) in deliveries {
        let item = |outgoing| match outgoing {
            Outgoing::Frames(shared) => {
                Item::Frames(*places.entry(shared.as_ptr()).or_insert_with(|| {
                    frames.push(shared);
                    frames.len() - 1
                }))
            }
            Outgoing::History(history) => Item::History(history),
            Outgoing::Close(code) => Item::Close(code),
        };
        let contents = Contents { items: posts.into_iter().map(item).collect(), answered, stage };
        match parcels.last_mut().filter(|last| last.contents == contents) {
            Some(last) => last.links.push(link),
            None => parcels.push(Parcel { links: vec![link], contents }),
        }
    }
    let frame_lengths = frames.iter().map(Bytes::len).collect();
    join(&Letter::Deliveries { frame_lengths, parcels }, frames.iter().map(|each| &each[..]))
}

/// `None` if the letter does not hold the frames that it names.
pub(super) fn unpack(
    frame_lengths: &[usize],
    parcels: Vec<Parcel>,
    mut rest: &[u8],
) -> Option<Vec<(LinkId, Delivery)>> {
    // Copied, or a slow reader's few bytes would keep the whole letter in memory.
    let frame = |&length| rest.split_off(..length).map(Bytes::copy_from_slice);
    let frames: Vec<_> = frame_lengths.iter().map(frame).collect::<Option<_>>()?;
    let mut deliveries = Vec::new();
    for Parcel { links, contents: Contents { items, answered, stage } } in parcels {
        let outgoing = |item| match item {
            Item::Frames(place) => frames.get::<usize>(place).cloned().map(Outgoing::Frames),
            Item::History(history) => Some(Outgoing::History(history)),
            Item::Close(code) => Some(Outgoing::Close(code)),
        };
        let posts = items.into_iter().map(outgoing).collect::<Option<_>>()?;
        let delivery = Delivery { posts, answered, stage };
        deliveries.extend(links.into_iter().map(|link| (link, delivery.clone())));
    }
    Some(deliveries)
}
