//! What is on its way to a socket, bounded in bytes. Adding to it never waits, so no reader can
//! slow a match.
//!
//! Frames are shared between sockets, and whoever adds some writes them at once. Tungstenite would
//! copy each into a buffer of the socket's own, which never shrinks.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, IoSlice},
    ops::RangeInclusive,
    pin::Pin,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll},
};

use bytes::{Buf, Bytes};
use serde::{Deserialize, Serialize};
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
use turnpike_protocol::{
    Seat,
    socket::{Envelope, RequestId, ServerMessage, close},
};

use crate::{
    limits::{OUTBOX_BYTES_MAX, OUTBOX_BYTES_OF_AN_ADDRESS, SILENCE_MAX},
    locks::lock,
};

const FRAMES_IN_A_WRITE_MAX: usize = 16;
/// Less is a turn on its way, and no backlog.
const BACKLOG_BYTES_MIN: usize = 64 * 1024;
/// The room that an empty queue keeps.
const SLOTS_KEPT: usize = 8;

#[derive(Clone, Debug)]
pub(crate) enum Outgoing {
    /// Whole ones, ready for the wire.
    Frames(Bytes),
    History(History),
    Close(u16),
}

/// Turns to fetch from the store, when the socket has room for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub(crate) turns: RangeInclusive<u32>,
    pub(crate) seat: Option<Seat>,
}

pub(crate) fn encode(message: ServerMessage, id: Option<RequestId>) -> Outgoing {
    let text = Envelope::new(message, id).encode();
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let mut frame = Vec::with_capacity(header.len(text.len() as u64) + text.len());
    header.format(text.len() as u64, &mut frame).expect("a vector takes any bytes");
    frame.extend_from_slice(text.as_bytes());
    Outgoing::Frames(frame.into())
}

#[derive(Clone)]
pub(crate) struct Outbox(Arc<Shared>);

struct Shared {
    socket: OwnedWriteHalf,
    queue: Mutex<Queue>,
    /// There is something that the socket's own task has to see to.
    is_stuck: Notify,
}

#[derive(Default)]
struct Queue {
    /// Each with the bytes that it counts for.
    waiting: VecDeque<(Outgoing, usize)>,
    bytes: usize,
    /// These, with those of the address's other sockets.
    bytes_of_the_address: Arc<AtomicUsize>,
    /// Once one message has been dropped so is every later one, so the reader never sees a gap.
    intake: Intake,
    full_since: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Intake {
    #[default]
    Open,
    Overflowed,
    Closing,
}

/// Why writing has stopped.
enum Halt {
    Empty,
    Full { since: Instant },
    Chore(Chore),
}

/// What only the socket's own task can do.
pub(crate) enum Chore {
    Fetch(History),
    Close(u16),
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.bytes_of_the_address.fetch_sub(self.bytes, Relaxed);
    }
}

impl Queue {
    fn insert(&mut self, at: Option<usize>, outgoing: Outgoing) {
        let is_crowded = self.bytes_of_the_address.load(Relaxed) > OUTBOX_BYTES_OF_AN_ADDRESS;
        if self.bytes > if is_crowded { BACKLOG_BYTES_MIN } else { OUTBOX_BYTES_MAX } {
            self.intake = Intake::Overflowed;
            return;
        }
        let length = if let Outgoing::Frames(frames) = &outgoing { frames.len() } else { 0 };
        let bytes = size_of::<(Outgoing, usize)>() + length;
        self.bytes += bytes;
        self.bytes_of_the_address.fetch_add(bytes, Relaxed);
        self.waiting.insert(at.unwrap_or(self.waiting.len()), (outgoing, bytes));
    }

    fn remove(&mut self, at: usize) {
        let bytes = self.waiting.remove(at).map_or(0, |(_, bytes)| bytes);
        self.bytes -= bytes;
        self.bytes_of_the_address.fetch_sub(bytes, Relaxed);
    }

    fn first_history(&self) -> Option<usize> {
        self.waiting.iter().position(|(outgoing, _)| matches!(outgoing, Outgoing::History(_)))
    }

    fn write(&mut self, socket: &OwnedWriteHalf) -> Halt {
        loop {
            match self.waiting.front() {
                _ if self.intake == Intake::Overflowed => {
                    return Halt::Chore(Chore::Close(close::TRY_AGAIN));
                }
                Some((Outgoing::Frames(_), _)) => {}
                Some((Outgoing::History(history), _)) => {
                    return Halt::Chore(Chore::Fetch(history.clone()));
                }
                Some((Outgoing::Close(code), _)) => return Halt::Chore(Chore::Close(*code)),
                None => {
                    self.waiting.shrink_to(SLOTS_KEPT);
                    return Halt::Empty;
                }
            }
            match self.write_once(socket) {
                Ok(()) => self.full_since = None,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    return Halt::Full { since: *self.full_since.get_or_insert_with(Instant::now) };
                }
                Err(_) => return Halt::Chore(Chore::Close(close::TRY_AGAIN)),
            }
        }
    }

    fn write_once(&mut self, socket: &OwnedWriteHalf) -> io::Result<()> {
        let frames = self.waiting.iter().map_while(|(outgoing, _)| match outgoing {
            Outgoing::Frames(frames) => Some(IoSlice::new(frames)),
            _ => None,
        });
        let mut written =
            socket.try_write_vectored(&Vec::from_iter(frames.take(FRAMES_IN_A_WRITE_MAX)))?;
        while let Some((Outgoing::Frames(frames), _)) = self.waiting.front_mut() {
            if written < frames.len() {
                frames.advance(written);
                break;
            }
            written -= frames.len();
            self.remove(0);
        }
        Ok(())
    }
}

impl Outbox {
    pub(crate) fn new(socket: OwnedWriteHalf, bytes_of_the_address: Arc<AtomicUsize>) -> Self {
        let mut queue = Queue::default();
        queue.bytes_of_the_address = bytes_of_the_address;
        Self(Arc::new(Shared { socket, queue: queue.into(), is_stuck: Notify::new() }))
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.0.queue)
    }

    /// Nothing leaves before the next [`flush`](Self::flush), so that a turn takes one write.
    pub(crate) fn push(&self, outgoing: Outgoing) {
        let mut queue = self.queue();
        if queue.intake == Intake::Open {
            queue.insert(None, outgoing);
        }
    }

    /// Writes what the socket has room for, and leaves the rest to [`drain`](Self::drain).
    pub(crate) fn flush(&self) {
        if !matches!(self.queue().write(&self.0.socket), Halt::Empty) {
            self.0.is_stuck.notify_one();
        }
    }

    pub(crate) fn send(&self, outgoing: Outgoing) {
        self.push(outgoing);
        self.flush();
    }

    /// Writes whenever the socket has room, until it meets a chore. It can be cancelled.
    pub(crate) async fn drain(&self) -> Chore {
        loop {
            let halt = self.queue().write(&self.0.socket);
            match halt {
                Halt::Empty => self.0.is_stuck.notified().await,
                Halt::Full { since } if since.elapsed() < SILENCE_MAX => {
                    Box::pin(self.wait_for_room(since)).await
                }
                Halt::Full { .. } => return Chore::Close(close::TRY_AGAIN),
                Halt::Chore(chore) => return chore,
            }
        }
    }

    async fn wait_for_room(&self, since: Instant) {
        tokio::select! {
            _ = self.0.socket.writable() => {}
            () = self.0.is_stuck.notified() => {}
            () = sleep_until(since + SILENCE_MAX) => {}
        }
    }

    /// Puts turns in the place of the history that was to be fetched. They do not count as a backlog.
    pub(crate) fn fetched(&self, turns: Vec<Outgoing>) {
        let mut queue = self.queue();
        let Some(at) = queue.first_history() else { return };
        match &mut queue.waiting[at].0 {
            Outgoing::History(history) if turns.len() < history.turns.clone().count() => {
                history.turns = history.turns.start() + turns.len() as u32..=*history.turns.end();
            }
            _ => queue.remove(at),
        }
        turns.into_iter().rev().for_each(|turn| queue.waiting.insert(at, (turn, 0)));
    }

    /// Drops all but a frame that may be half written. From now on only tungstenite is heard.
    pub(crate) fn clear_for_closing(&self) {
        let mut queue = self.queue();
        let first = queue.waiting.pop_front();
        *queue = Queue::default();
        queue.intake = Intake::Closing;
        if let Some((frames @ Outgoing::Frames(_), _)) = first {
            queue.waiting.push_back((frames, 0));
        }
    }
}

/// For tungstenite's own frames: pings, pongs and the close. They do not wait for a long catch-up.
impl AsyncWrite for Outbox {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        let mut queue = self.queue();
        let at = queue.first_history();
        queue.insert(at, Outgoing::Frames(Bytes::copy_from_slice(frames)));
        drop(queue);
        self.flush();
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

    async fn connected() -> (Outbox, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let reader = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        (Outbox::new(listener.accept().await.unwrap().0.into_split().1, Arc::default()), reader)
    }

    fn run_of(byte: u8, length: usize) -> Outgoing {
        Outgoing::Frames(vec![byte; length].into())
    }

    async fn read(outbox: &Outbox, reader: &mut TcpStream, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        tokio::select! {
            read = reader.read_exact(&mut bytes) => read.unwrap(),
            _ = outbox.drain() => panic!("the outbox gave up"),
        };
        bytes
    }

    #[tokio::test]
    async fn a_reader_that_keeps_up_gets_every_byte_in_order() {
        let (outbox, mut reader) = connected().await;
        for round in 0..6 {
            let runs = [(round, 3 * MEGABYTE), (round + 100, 1), (round + 200, 70_000)];
            runs.iter().for_each(|&(byte, length)| outbox.push(run_of(byte, length)));
            outbox.flush();
            let sent = runs.map(|(byte, length)| vec![byte; length]).concat();
            assert!(read(&outbox, &mut reader, sent.len()).await == sent);
        }
    }

    #[tokio::test]
    async fn nothing_follows_a_dropped_message_but_the_close() {
        let (mut outbox, mut reader) = connected().await;
        (0..5).for_each(|byte| outbox.push(run_of(byte, MEGABYTE)));
        assert!(matches!(outbox.drain().await, Chore::Close(close::TRY_AGAIN)));
        outbox.clear_for_closing();
        outbox.push(run_of(5, 1));
        tokio::io::AsyncWriteExt::write_all(&mut outbox, &[6]).await.unwrap();
        assert_eq!(read(&outbox, &mut reader, MEGABYTE + 1).await[MEGABYTE - 1..], [0, 6]);
    }

    #[tokio::test]
    async fn sockets_of_one_address_share_a_limit_and_give_it_back() {
        let (shared, frame, mut all) =
            (Arc::new(AtomicUsize::new(0)), run_of(0, MEGABYTE), Vec::new());
        for _ in 0..50 {
            let (outbox, reader) = connected().await;
            outbox.queue().bytes_of_the_address = shared.clone();
            (0..3).for_each(|_| outbox.push(frame.clone()));
            all.push((outbox, reader));
        }
        let has_overflowed = |nth: usize| all[nth].0.queue().intake == Intake::Overflowed;
        assert_eq!([0, 49].map(has_overflowed), [false, true]);
        drop(all);
        assert_eq!(shared.load(Relaxed), 0);
    }

    #[tokio::test]
    async fn all_but_pings_wait_for_the_last_page_of_a_history() {
        let (mut outbox, mut reader) = connected().await;
        outbox.push(Outgoing::History(History { turns: 1..=3, seat: None }));
        outbox.send(run_of(9, 1));
        for (asked, page) in [(1..=3, vec![1, 2]), (3..=3, vec![3])] {
            assert!(
                matches!(outbox.drain().await, Chore::Fetch(history) if history.turns == asked)
            );
            tokio::io::AsyncWriteExt::write_all(&mut outbox, &[0]).await.unwrap();
            outbox.fetched(page.into_iter().map(|turn| run_of(turn, 1)).collect());
        }
        assert_eq!(read(&outbox, &mut reader, 6).await, [0, 1, 2, 0, 3, 9]);
    }
}
