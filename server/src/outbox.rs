//! A socket's queue, bounded in bytes. Adding to it never waits, so no reader can slow a match.

use std::{
    ops::RangeInclusive,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::extract::ws::Utf8Bytes;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use turnpike_protocol::{
    Seat,
    socket::{Envelope, RequestId, ServerMessage},
};

use crate::limits::OUTBOX_BYTES_MAX;

#[derive(Clone, Debug)]
pub(crate) enum Outgoing {
    Text(Utf8Bytes),
    /// Turns to fetch from the store, when the socket has room for them.
    History {
        turns: RangeInclusive<u32>,
        seat: Option<Seat>,
    },
    Close(u16),
}

pub(crate) fn encode(message: ServerMessage, id: Option<RequestId>) -> Outgoing {
    Outgoing::Text(Envelope::new(message, id).encode().into())
}

impl Outgoing {
    fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Text(text) = self { text.len() } else { 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Outbox {
    sender: mpsc::UnboundedSender<Outgoing>,
    queued_bytes: Arc<AtomicUsize>,
    overflow: CancellationToken,
}

pub(crate) struct Queue {
    receiver: mpsc::UnboundedReceiver<Outgoing>,
    queued_bytes: Arc<AtomicUsize>,
}

impl Outbox {
    pub(crate) fn new() -> (Self, Queue) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let queued_bytes = Arc::new(AtomicUsize::new(0));
        let queue = Queue { receiver, queued_bytes: queued_bytes.clone() };
        (Self { sender, queued_bytes, overflow: CancellationToken::new() }, queue)
    }

    /// Once one message has been dropped so is every later one, so the reader never sees a gap.
    pub(crate) fn push(&self, outgoing: Outgoing) {
        let queued = self.queued_bytes.fetch_add(outgoing.bytes(), Ordering::Relaxed);
        if queued > OUTBOX_BYTES_MAX || self.overflow.is_cancelled() {
            self.overflow.cancel();
        } else {
            self.sender.send(outgoing).ok();
        }
    }

    pub(crate) async fn overflowed(&self) {
        self.overflow.cancelled().await;
    }
}

impl Queue {
    pub(crate) async fn next(&mut self) -> Option<Outgoing> {
        let outgoing = self.receiver.recv().await?;
        self.queued_bytes.fetch_sub(outgoing.bytes(), Ordering::Relaxed);
        Some(outgoing)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.receiver.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn megabyte() -> Outgoing {
        Outgoing::Text("x".repeat(1 << 20).into())
    }

    #[tokio::test]
    async fn a_reader_that_keeps_up_never_overflows() {
        let (outbox, mut queue) = Outbox::new();
        for _ in 0..20 {
            outbox.push(megabyte());
            queue.next().await.unwrap();
        }
        assert!(outbox.overflowed().now_or_never().is_none());
    }

    #[tokio::test]
    async fn nothing_follows_a_dropped_message() {
        let (outbox, mut queue) = Outbox::new();
        (0..5).for_each(|_| outbox.push(megabyte()));
        assert!(outbox.overflowed().now_or_never().is_some());
        for _ in 0..4 {
            queue.next().await.unwrap();
        }
        outbox.push(Outgoing::Close(1000));
        assert!(queue.is_empty());
    }
}
