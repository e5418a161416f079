//! A socket's outgoing queue, bounded in bytes. Adding to it never waits, so a slow client cannot
//! slow a match.
//!
//! Messages are shared between sockets, and whoever adds some writes them at once. Tungstenite would
//! copy each into a buffer of the socket's own, which never shrinks.

use std::{
    collections::VecDeque,
    io::{self, Cursor, ErrorKind, IoSlice},
    pin::Pin,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll},
};

use bytes::{Buf, Bytes};
use tokio::{
    io::AsyncWrite,
    net::tcp::OwnedWriteHalf,
    sync::Notify,
    time::{Instant, sleep_until},
};
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Data, OpCode},
};
use turnpike_protocol::{packed, socket::close};

use crate::{
    matches::SocketWriter,
    model::{MissedTurns, Outgoing},
    support::{
        limits::{SEND_QUEUE_BYTES_MAX, SEND_QUEUE_BYTES_OF_AN_ADDRESS, SILENCE_MAX},
        lock,
    },
};

const FRAMES_IN_A_WRITE_MAX: usize = 16;
/// A smaller queue is just a turn in transit, and does not count as a backlog.
const BACKLOG_BYTES_MIN: usize = 64 * 1024;
/// The capacity that an empty queue keeps.
const SLOTS_KEPT: usize = 8;

/// A frame from a server has no mask.
const HEADER_BYTES_MAX: usize = 10;

#[derive(Clone)]
enum Item {
    /// What is left to write of a header and its payload.
    Frame(Cursor<[u8; HEADER_BYTES_MAX]>, Bytes),
    Missed(MissedTurns),
    Close(u16),
}

impl Item {
    /// Bytes that are whole frames already.
    fn raw(frames: Bytes) -> Self {
        let mut no_header = Cursor::new([0; HEADER_BYTES_MAX]);
        no_header.advance(HEADER_BYTES_MAX);
        Self::Frame(no_header, frames)
    }
}

impl From<Outgoing> for Item {
    fn from(outgoing: Outgoing) -> Self {
        let message = match outgoing {
            Outgoing::Message(message) => message,
            Outgoing::Missed(turns) => return Self::Missed(turns),
            Outgoing::Close(code) => return Self::Close(code),
        };
        let kind = if message.starts_with(&[packed::MARK]) { Data::Binary } else { Data::Text };
        let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
        let (length, mut bytes) = (message.len() as u64, Cursor::new([0; HEADER_BYTES_MAX]));
        bytes.advance(HEADER_BYTES_MAX - header.len(length));
        let start = bytes.position() as usize;
        header.format(length, &mut &mut bytes.get_mut()[start..]).expect("the header fits");
        Self::Frame(bytes, message)
    }
}

pub(crate) struct SendQueue {
    socket: OwnedWriteHalf,
    queue: Mutex<Queue>,
    /// Wakes the socket's own task when a flush could not empty the queue.
    needs_drain: Notify,
}

#[derive(Default)]
struct Queue {
    /// Each with the bytes that it counts for.
    waiting: VecDeque<(Item, usize)>,
    bytes: usize,
    /// The total for all of the address's sockets, including this one.
    bytes_of_the_address: Arc<AtomicUsize>,
    /// Once one message has been dropped so is every later one, so the reader never sees a gap.
    state: QueueState,
    full_since: Option<Instant>,
    /// Whether the match has sent its first message.
    is_welcomed: bool,
    /// What is to follow that message.
    after_welcome: Option<Box<Outgoing>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum QueueState {
    #[default]
    Open,
    Overflowed,
    Closing,
}

/// Why writing has stopped.
enum Stopped {
    Empty,
    Full { since: Instant },
    Interrupted(Interruption),
}

/// Work that only the socket's own task can do.
pub(crate) enum Interruption {
    Fetch(MissedTurns),
    Close(u16),
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.bytes_of_the_address.fetch_sub(self.bytes, Relaxed);
    }
}

impl Queue {
    fn insert(&mut self, at: Option<usize>, item: Item) {
        let is_crowded = self.bytes_of_the_address.load(Relaxed) > SEND_QUEUE_BYTES_OF_AN_ADDRESS;
        if self.bytes > if is_crowded { BACKLOG_BYTES_MIN } else { SEND_QUEUE_BYTES_MAX } {
            self.state = QueueState::Overflowed;
            return;
        }
        let length = if let Item::Frame(_, frames) = &item { frames.len() } else { 0 };
        let bytes = size_of::<(Item, usize)>() + length;
        self.bytes += bytes;
        self.bytes_of_the_address.fetch_add(bytes, Relaxed);
        self.waiting.insert(at.unwrap_or(self.waiting.len()), (item, bytes));
    }

    fn remove(&mut self, at: usize) {
        let bytes = self.waiting.remove(at).map_or(0, |(_, bytes)| bytes);
        self.bytes -= bytes;
        self.bytes_of_the_address.fetch_sub(bytes, Relaxed);
    }

    fn first_missed(&self) -> Option<usize> {
        self.waiting.iter().position(|(item, _)| matches!(item, Item::Missed(_)))
    }

    fn write(&mut self, socket: &OwnedWriteHalf) -> Stopped {
        let close_with = |code| Stopped::Interrupted(Interruption::Close(code));
        loop {
            match self.waiting.front() {
                _ if self.state == QueueState::Overflowed => return close_with(close::TRY_AGAIN),
                Some((Item::Frame(..), _)) => {}
                Some((Item::Missed(missed), _)) => {
                    return Stopped::Interrupted(Interruption::Fetch(missed.clone()));
                }
                Some((Item::Close(code), _)) => return close_with(*code),
                None => {
                    self.waiting.shrink_to(SLOTS_KEPT);
                    return Stopped::Empty;
                }
            }
            match self.write_once(socket) {
                Ok(()) => self.full_since = None,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let since = *self.full_since.get_or_insert_with(Instant::now);
                    return Stopped::Full { since };
                }
                Err(_) => return close_with(close::TRY_AGAIN),
            }
        }
    }

    fn write_once(&mut self, socket: &OwnedWriteHalf) -> io::Result<()> {
        let frames = self.waiting.iter().map_while(|(item, _)| match item {
            Item::Frame(header, payload) => Some([header.chunk(), payload].map(IoSlice::new)),
            _ => None,
        });
        let (mut slices, mut count) = ([[IoSlice::new(&[]); 2]; FRAMES_IN_A_WRITE_MAX], 0);
        for (slot, frame) in slices.iter_mut().zip(frames) {
            (*slot, count) = (frame, count + 1);
        }
        let mut written = socket.try_write_vectored(slices[..count].as_flattened())?;
        while let Some((Item::Frame(header, payload), _)) = self.waiting.front_mut() {
            let mut frame = header.chain(payload);
            if written < frame.remaining() {
                frame.advance(written);
                break;
            }
            written -= frame.remaining();
            self.remove(0);
        }
        Ok(())
    }
}

impl SendQueue {
    pub(crate) fn new(socket: OwnedWriteHalf, bytes_of_the_address: Arc<AtomicUsize>) -> Arc<Self> {
        let mut queue = Queue::default();
        queue.bytes_of_the_address = bytes_of_the_address;
        Arc::new(Self { socket, queue: queue.into(), needs_drain: Notify::new() })
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }

    fn add(&self, item: Item) {
        let mut queue = self.queue();
        if queue.state == QueueState::Open {
            queue.insert(None, item);
        }
    }

    pub(crate) fn send(&self, outgoing: Outgoing) {
        self.add(outgoing.into());
        self.flush();
    }

    /// `welcome` has to come first, so until then it holds the latest such message back.
    pub(crate) fn send_after_welcome(&self, outgoing: Outgoing) {
        let mut queue = self.queue();
        if !queue.is_welcomed {
            queue.after_welcome = Some(Box::new(outgoing));
            return;
        }
        drop(queue);
        self.send(outgoing);
    }

    /// Writes whenever the socket has room, until there is an [`Interruption`]. Cancel-safe.
    pub(crate) async fn drain(&self) -> Interruption {
        loop {
            let stop = self.queue().write(&self.socket);
            match stop {
                Stopped::Empty => self.needs_drain.notified().await,
                Stopped::Full { since } if since.elapsed() < SILENCE_MAX.get() => {
                    Box::pin(self.wait_for_room(since)).await
                }
                Stopped::Full { .. } => return Interruption::Close(close::TRY_AGAIN),
                Stopped::Interrupted(interruption) => return interruption,
            }
        }
    }

    async fn wait_for_room(&self, since: Instant) {
        tokio::select! {
            _ = self.socket.writable() => {}
            () = self.needs_drain.notified() => {}
            () = sleep_until(since + SILENCE_MAX.get()) => {}
        }
    }

    /// Replaces the start of the first `Missed` item with fetched turns, which count as 0 bytes.
    pub(crate) fn fetched(&self, turns: Vec<Outgoing>) {
        let mut queue = self.queue();
        let Some(at) = queue.first_missed() else { return };
        match &mut queue.waiting[at].0 {
            Item::Missed(missed) if turns.len() < missed.turns.clone().count() => {
                missed.turns = missed.turns.start() + turns.len() as u32..=*missed.turns.end();
            }
            _ => queue.remove(at),
        }
        turns.into_iter().rev().for_each(|turn| queue.waiting.insert(at, (turn.into(), 0)));
    }

    /// Drops all but a frame that may be half written. Only control frames are accepted afterwards.
    pub(crate) fn clear_for_closing(&self) {
        let mut queue = self.queue();
        let first = queue.waiting.pop_front();
        *queue = Queue::default();
        queue.state = QueueState::Closing;
        if let Some((frames @ Item::Frame(..), _)) = first {
            queue.waiting.push_back((frames, 0));
        }
    }
}

impl SocketWriter for SendQueue {
    fn push(&self, outgoing: Outgoing) {
        self.add(outgoing.into());
        let mut queue = self.queue();
        queue.is_welcomed = true;
        if let Some(held) = queue.after_welcome.take() {
            drop(queue);
            self.add((*held).into());
        }
    }

    /// What the socket has no room for is left to [`SendQueue::drain`].
    fn flush(&self) {
        if !matches!(self.queue().write(&self.socket), Stopped::Empty) {
            self.needs_drain.notify_one();
        }
    }
}

/// Queues tungstenite's own frames (ping, pong and close), ahead of any missed turns to fetch.
pub(crate) struct ControlFrames(pub(crate) Arc<SendQueue>);

impl AsyncWrite for ControlFrames {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        let mut queue = self.0.queue();
        let at = queue.first_missed();
        queue.insert(at, Item::raw(Bytes::copy_from_slice(frames)));
        drop(queue);
        self.0.flush();
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::AsyncReadExt,
        net::{TcpListener, TcpStream},
    };

    use super::*;

    const MEGABYTE: usize = 1 << 20;

    async fn connected() -> (Arc<SendQueue>, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let reader = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        (SendQueue::new(listener.accept().await.unwrap().0.into_split().1, Arc::default()), reader)
    }

    fn run_of(byte: u8, length: usize) -> Item {
        Item::raw(vec![byte; length].into())
    }

    async fn read(send_queue: &SendQueue, reader: &mut TcpStream, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        tokio::select! {
            read = reader.read_exact(&mut bytes) => read.unwrap(),
            _ = send_queue.drain() => panic!("the send queue gave up"),
        };
        bytes
    }

    #[tokio::test]
    async fn a_reader_that_keeps_up_gets_every_byte_in_order() {
        let (send_queue, mut reader) = connected().await;
        for round in 0..6 {
            let runs = [(round, 3 * MEGABYTE), (round + 100, 1), (round + 200, 70_000)];
            runs.iter().for_each(|&(byte, length)| send_queue.add(run_of(byte, length)));
            send_queue.flush();
            let sent = runs.map(|(byte, length)| vec![byte; length]).concat();
            assert!(read(&send_queue, &mut reader, sent.len()).await == sent);
        }
    }

    #[tokio::test]
    async fn nothing_follows_a_dropped_message_but_the_close() {
        let (send_queue, mut reader) = connected().await;
        (0..5).for_each(|byte| send_queue.add(run_of(byte, MEGABYTE)));
        assert!(matches!(send_queue.drain().await, Interruption::Close(close::TRY_AGAIN)));
        send_queue.clear_for_closing();
        send_queue.add(run_of(5, 1));
        tokio::io::AsyncWriteExt::write_all(&mut ControlFrames(send_queue.clone()), &[6])
            .await
            .unwrap();
        assert_eq!(read(&send_queue, &mut reader, MEGABYTE + 1).await[MEGABYTE - 1..], [0, 6]);
    }

    #[tokio::test]
    async fn sockets_of_one_address_share_a_limit_and_give_it_back() {
        let (shared, frame, mut all) =
            (Arc::new(AtomicUsize::new(0)), run_of(0, MEGABYTE), Vec::new());
        for _ in 0..50 {
            let (send_queue, reader) = connected().await;
            send_queue.queue().bytes_of_the_address = shared.clone();
            (0..3).for_each(|_| send_queue.add(frame.clone()));
            all.push((send_queue, reader));
        }
        let has_overflowed = |nth: usize| all[nth].0.queue().state == QueueState::Overflowed;
        assert_eq!([0, 49].map(has_overflowed), [false, true]);
        drop(all);
        assert_eq!(shared.load(Relaxed), 0);
    }

    #[tokio::test]
    async fn all_but_pings_wait_for_the_last_page_of_a_history() {
        let (send_queue, mut reader) = connected().await;
        send_queue.add(Item::Missed(MissedTurns {
            turns: 1..=3,
            seat: None,
            encoding: Default::default(),
        }));
        send_queue.add(run_of(9, 1));
        for (asked, page) in [(1..=3, vec![1, 2]), (3..=3, vec![3])] {
            assert!(
                matches!(send_queue.drain().await, Interruption::Fetch(missed) if missed.turns == asked)
            );
            tokio::io::AsyncWriteExt::write_all(&mut ControlFrames(send_queue.clone()), &[0])
                .await
                .unwrap();
            send_queue.fetched(
                page.into_iter().map(|turn| Outgoing::Message(vec![turn].into())).collect(),
            );
        }
        assert_eq!(
            read(&send_queue, &mut reader, 12).await,
            [0, 0x81, 1, 1, 0x81, 1, 2, 0, 0x81, 1, 3, 9]
        );
    }
}
