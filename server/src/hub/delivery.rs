//! Takes what a room has told its sockets to each of them, or to the server that holds it.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use turnpike_protocol::socket::{RequestId, ServerMessage};

use super::{Delivery, Grip, Sink};
use crate::{
    cluster::Term,
    outbox::{Outgoing, encode},
    room::{LinkId, Room},
};

const THREAD_HELD_MAX: Duration = Duration::from_millis(1);

pub(super) enum Post {
    Encoded(Outgoing),
    Plain(Box<ServerMessage>),
    Answered(Option<RequestId>),
}

/// With thousands of sockets, or very large turns, other matches get the thread in between.
pub(super) async fn deliver(
    room: &mut Room,
    sinks: &BTreeMap<LinkId, Sink>,
    term: Option<&Term>,
    mut posts: Vec<(LinkId, Post)>,
) {
    posts.sort_by_key(|&(link, _)| link);
    let (mut posts, mut since) = (posts.into_iter().peekable(), Instant::now());
    let mut elsewhere = BTreeMap::<_, Vec<_>>::new();
    while let Some(&(link, _)) = posts.peek() {
        let mut delivery = Delivery { stage: room.stage_of(link), ..Delivery::default() };
        while let Some((_, post)) = posts.next_if(|&(next, _)| next == link) {
            match post {
                Post::Encoded(outgoing) => delivery.posts.push(outgoing),
                Post::Plain(message) => delivery.posts.push(encode(*message, None)),
                Post::Answered(id) => delivery.answered.push(id),
            }
        }
        match sinks.get(&link) {
            Some(Sink::Here(Grip(tether, _))) if term.is_none_or(Term::is_held) => {
                tether.deliver(link, delivery);
                tether.outbox.flush();
            }
            Some(&Sink::Elsewhere(server, link)) => {
                elsewhere.entry(server).or_default().push((link, delivery));
            }
            _ => {}
        }
        if since.elapsed() > THREAD_HELD_MAX {
            tokio::task::yield_now().await;
            since = Instant::now();
        }
    }
    if let Some(term) = term.filter(|term| term.is_held()) {
        elsewhere.into_iter().for_each(|(server, deliveries)| term.deliver(server, deliveries));
    }
}
