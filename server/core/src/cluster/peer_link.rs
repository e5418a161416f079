//! The link between two servers. Its packets are numbered, and never sent again. At a gap or a
//! silence the link *breaks*, and both ends drop the subscriptions that it carried.

use std::time::{Duration, Instant};

use bytes::Bytes;

use super::wire::{PacketHeader, join};
use crate::model::ServerId;

/// Heartbeats are numbered too, so the loss of the latest message shows as a gap.
pub(super) const HEARTBEAT_EVERY: Duration = Duration::from_millis(250);
pub(super) const PEER_SILENCE_MAX: Duration = Duration::from_millis(1500);
const HEADER_BYTES_MAX: usize = 256;

#[derive(Default)]
pub(super) struct PeerLink {
    sent: u64,
    received: u64,
    breaks: u64,
    their_breaks: u64,
    /// `None` while the link is down.
    received_at: Option<Instant>,
    parts: Vec<Bytes>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Received {
    /// If true, drop the link's subscriptions before handling the message.
    pub(super) is_after_a_break: bool,
    pub(super) message: Option<Bytes>,
}

impl PeerLink {
    pub(super) fn is_up(&self) -> bool {
        self.received_at.is_some()
    }

    /// The packets that carry a message.
    pub(super) fn packets(
        &mut self,
        from: ServerId,
        message: &[u8],
        bytes_max: usize,
    ) -> Vec<Bytes> {
        let parts = message.chunks(bytes_max.saturating_sub(HEADER_BYTES_MAX).max(1));
        let count = parts.len();
        let packets = parts.enumerate().map(|(part, bytes)| {
            self.sent += 1;
            let (number, breaks, is_last) = (self.sent, self.breaks, part + 1 == count);
            join(&PacketHeader { from, number, breaks, part, is_last }, [bytes])
        });
        packets.collect()
    }

    pub(super) fn receive(&mut self, header: &PacketHeader, part: Bytes, now: Instant) -> Received {
        if header.number <= self.received {
            return Received::default();
        }
        let has_a_gap = header.number != self.received + 1;
        let is_after_a_break = has_a_gap || !self.is_up() || header.breaks != self.their_breaks;
        self.breaks += u64::from(has_a_gap);
        (self.received, self.their_breaks, self.received_at) =
            (header.number, header.breaks, Some(now));
        if has_a_gap || header.part == 0 {
            self.parts.clear();
        }
        self.parts.push(part);
        let parts = if header.is_last { std::mem::take(&mut self.parts) } else { Vec::new() };
        let message = (parts.len() == header.part + 1).then(|| match &parts[..] {
            [whole] => whole.clone(),
            parts => parts.concat().into(),
        });
        Received { is_after_a_break, message }
    }

    pub(super) fn is_silent(&self, now: Instant) -> bool {
        self.received_at.is_some_and(|received_at| now > received_at + PEER_SILENCE_MAX)
    }

    pub(super) fn take_down(&mut self) {
        (self.received_at, self.breaks) = (None, self.breaks + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(link: &mut PeerLink, message: &str) -> Vec<Bytes> {
        link.packets(ServerId::new(), message.as_bytes(), HEADER_BYTES_MAX + 4)
    }

    /// Each break is a `!`.
    fn receive<'a>(link: &mut PeerLink, packets: impl IntoIterator<Item = &'a Bytes>) -> String {
        let mut received = String::new();
        for (header, part) in packets
            .into_iter()
            .map(|packet| crate::cluster::wire::split::<PacketHeader>(packet).unwrap())
        {
            let Received { is_after_a_break, message } =
                link.receive(&header, part, Instant::now());
            received.extend(is_after_a_break.then_some('!'));
            received.extend(message.as_ref().map(|message| str::from_utf8(message).unwrap()));
        }
        received
    }

    fn connected() -> [PeerLink; 2] {
        let [mut near, mut far] = [PeerLink::default(), PeerLink::default()];
        assert_eq!(receive(&mut far, &send(&mut near, "a")), "!a");
        assert_eq!(receive(&mut near, &send(&mut far, "b")), "!b");
        [near, far]
    }

    #[test]
    fn a_long_message_arrives_whole_or_not_at_all() {
        for (lost, received) in [(0, "!next"), (1, "!next"), (2, "!next"), (3, "0123456789next")] {
            let [mut near, mut far] = connected();
            let mut parts = send(&mut near, "0123456789");
            assert!(parts.len() == 3 && parts[0].len() <= HEADER_BYTES_MAX + 4);
            parts.drain(lost..3.min(lost + 1));
            assert_eq!(receive(&mut far, parts.iter().chain(&send(&mut near, "next"))), received);
        }
    }

    #[test]
    fn a_message_that_is_overtaken_or_repeated_is_dropped() {
        let [mut near, mut far] = connected();
        let (old, new) = (send(&mut near, "old"), send(&mut near, "new"));
        assert_eq!(receive(&mut far, [&new[0], &old[0], &new[0]]), "!new");
    }

    #[test]
    fn the_sender_learns_of_a_break_once_and_does_not_answer_with_another() {
        for is_by_silence in [false, true] {
            let [mut near, mut far] = connected();
            if is_by_silence {
                assert!(!far.is_silent(Instant::now()));
                assert!(far.is_silent(Instant::now() + 2 * PEER_SILENCE_MAX));
                far.take_down();
            } else {
                send(&mut near, "lost");
            }
            assert_eq!(receive(&mut far, &send(&mut near, "c")), "!c");
            assert_eq!(receive(&mut near, &send(&mut far, "d")), "!d");
            assert_eq!(receive(&mut far, &send(&mut near, "e")), "e");
            assert_eq!(receive(&mut near, &send(&mut far, "f")), "f");
        }
    }
}
