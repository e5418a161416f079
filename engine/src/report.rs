use serde::{Deserialize, Serialize};
use turnpike_protocol::packed::Packed;

use crate::{Json, Seat, Sentence, Viewer};

/// What happened in a turn: animation frames that everyone sees, and events with an audience each.
///
/// ```
/// use serde_json::json;
/// use turnpike_engine::{Audience, Report, Seat, Viewer};
///
/// let mut report = Report::default();
/// report.tell(Audience::Everyone, &json!({"kind": "drew", "seat": 1}));
/// report.tell(Seat(1), &json!({"kind": "got", "card": "ace"}));
/// assert_eq!(report.events_for(Viewer::Seat(Seat(1))).len(), 2);
/// assert_eq!(report.events_for(Viewer::Spectator).len(), 1);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub(crate) frames: Option<Packed>,
    events: Vec<(Audience, Json)>,
}

impl Report {
    /// Sets the frames: whatever a client needs to animate the turn. Arrays of integers, or of `f64`s
    /// rounded to four decimals or fewer, are sent and stored in about a byte for each number.
    pub fn show(&mut self, frames: &impl Serialize) {
        self.frames = Some(Packed::of(frames));
    }

    /// Adds an event: an object with a `kind`.
    pub fn tell(&mut self, audience: impl Into<Audience>, event: &impl Serialize) {
        self.events.push((audience.into(), Json::of(event)));
    }

    /// The events that a viewer is sent, in order.
    pub fn events_for(&self, viewer: Viewer) -> Vec<Json> {
        let visible = self.events.iter().filter(|(audience, _)| audience.includes(viewer));
        visible.map(|(_, event)| event.clone()).collect()
    }

    /// The private events if `is_private`, or else the public ones, with their indices.
    pub(crate) fn events_by_audience(&self, is_private: bool) -> Vec<(usize, &Json)> {
        let all = self.events.iter().enumerate();
        let picked =
            all.filter(|(_, (audience, _))| is_private == (*audience != Audience::Everyone));
        picked.map(|(index, (_, event))| (index, event)).collect()
    }

    /// The sentences for a viewer's events, with `event` reindexed into that viewer's event list.
    pub(crate) fn log_for(&self, viewer: Viewer, sentences: &[Sentence]) -> Vec<Sentence> {
        let sent = (0..self.events.len()).filter(|&index| self.events[index].0.includes(viewer));
        let renumbered = |(number, index)| {
            let mut sentence = sentences.iter().find(|each| each.event == index)?.clone();
            sentence.event = number;
            Some(sentence)
        };
        sent.enumerate().filter_map(renumbered).collect()
    }

    pub(crate) fn has_secret_for(&self, seat: Seat) -> bool {
        self.events.iter().any(|(audience, _)| {
            *audience != Audience::Everyone && audience.includes(Viewer::Seat(seat))
        })
    }
}

/// Who receives an event: live, after reconnecting, and in replays. If the game
/// [reveals](crate::Game::REVEALS_REPLAY) its replays, a finished one shows every event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Every seat and spectator.
    Everyone,
    /// These seats alone.
    Seats(Vec<Seat>),
}

impl From<Seat> for Audience {
    fn from(seat: Seat) -> Self {
        Self::Seats(vec![seat])
    }
}

impl Audience {
    fn includes(&self, viewer: Viewer) -> bool {
        match (self, viewer) {
            (Self::Everyone, _) | (_, Viewer::Revealed) => true,
            (Self::Seats(seats), Viewer::Seat(seat)) => seats.contains(&seat),
            (Self::Seats(_), Viewer::Spectator) => false,
        }
    }
}
