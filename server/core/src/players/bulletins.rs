//! What sockets are told that does not come from their match: announcements, and deleted chat.

use std::sync::Mutex;

use tokio::sync::broadcast::{Receiver, Sender};
use turnpike_protocol::{
    MatchId,
    socket::{ChatDeleted, ServerMessage},
    world::{Announced, HostAnnouncement},
};
use uuid::Uuid;

use crate::{
    model::{Outgoing, encode},
    support::{lock, now_ms},
};

/// A socket that is further behind than this skips the oldest.
const KEPT: usize = 256;

/// A message for the sockets of one match, or of all.
pub(crate) type Bulletin = (Option<MatchId>, Outgoing);

pub(crate) struct Bulletins {
    announcement: Mutex<Option<HostAnnouncement>>,
    sender: Sender<Bulletin>,
}

impl Default for Bulletins {
    fn default() -> Self {
        Self { announcement: Mutex::default(), sender: Sender::new(KEPT) }
    }
}

impl Bulletins {
    pub(crate) fn subscribe(&self) -> Receiver<Bulletin> {
        self.sender.subscribe()
    }

    pub(crate) fn announced(&self) -> Announced {
        Announced {
            announcement: lock(&self.announcement).clone().filter(|it| it.until_ms > now_ms()),
        }
    }

    pub(crate) fn has_expired(&self) -> bool {
        lock(&self.announcement).as_ref().is_some_and(|it| it.until_ms <= now_ms())
    }

    pub(crate) fn set_announcement(&self, announcement: Option<HostAnnouncement>) {
        let mut present = lock(&self.announcement);
        if *present != announcement {
            present.clone_from(&announcement);
            let message = ServerMessage::Announcement(Announced { announcement });
            self.sender.send((None, encode(message, None))).ok();
        }
    }

    pub(crate) fn delete_chat(&self, place: MatchId, line: Uuid) {
        let message = ServerMessage::ChatDeleted(ChatDeleted { line });
        self.sender.send((Some(place), encode(message, None))).ok();
    }
}
