use serde::{Deserialize, Serialize};
use turnpike_protocol::packed::Packed;

use crate::{Json, Seat, Sentence, Viewer};

/// What happened in a turn: events with an audience each, and animation frames for everyone or for each viewer.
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
    /// Frames that replace `frames` for one seat or, with `None`, in a revealed replay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) private_frames: Vec<(Option<Seat>, Option<Packed>)>,
    /// The indices of the events that are meant to show what is hidden. Only the test kit needs them.
    #[serde(skip)]
    pub(crate) revelations: Vec<usize>,
}

impl Report {
    /// Sets the frames that **everyone** is sent: whatever a client needs to animate the turn. Arrays of
    /// integers, or of `f64`s rounded to four decimals or fewer, take about a byte for each number.
    pub fn show(&mut self, frames: &impl Serialize) {
        self.frames = Some(Packed::of(frames));
    }

    /// Sets the frames of one seat or other [`Viewer`]. Those who are given none get a spectator's,
    /// which [`show`](Self::show) also sets.
    ///
    /// ```
    /// use turnpike_engine::{Json, Report, Seat, Viewer};
    ///
    /// let (mut report, path) = (Report::default(), [3, 4, 5]);
    /// for viewer in Viewer::all(2).filter(|viewer| viewer.sees(Seat(1))) {
    ///     report.show_to(viewer, &path);
    /// }
    /// assert_eq!(report.frames_for(Viewer::Seat(Seat(1))), Some(Json::of(&path)));
    /// assert_eq!(report.frames_for(Viewer::Seat(Seat(0))), None);
    /// ```
    pub fn show_to(&mut self, viewer: impl Into<Viewer>, frames: &impl Serialize) {
        let key = match viewer.into() {
            Viewer::Spectator => return self.show(frames),
            Viewer::Seat(seat) => Some(seat),
            Viewer::Revealed => None,
        };
        self.private_frames.retain(|(other, _)| *other != key);
        self.private_frames.push((key, Some(Packed::of(frames))));
    }

    /// Adds an event: an object with a `kind`.
    pub fn tell(&mut self, audience: impl Into<Audience>, event: &impl Serialize) {
        self.events.push((audience.into(), Json::of(event)));
    }

    /// Like [`tell`](Self::tell), for an event that is meant to show something that the views go on
    /// hiding, such as a glimpse of a ship. [The test kit](crate::testkit) does not count it as a leak.
    pub fn reveal(&mut self, audience: impl Into<Audience>, event: &impl Serialize) {
        self.revelations.push(self.events.len());
        self.tell(audience, event);
    }

    /// The frames that a viewer is sent.
    pub fn frames_for(&self, viewer: Viewer) -> Option<Json> {
        self.packed_frames_for(viewer).map(Packed::to_json)
    }

    pub(crate) fn packed_frames_for(&self, viewer: Viewer) -> Option<&Packed> {
        self.private_frames_for(viewer).or(self.frames.as_ref())
    }

    pub(crate) fn private_frames_for(&self, viewer: Viewer) -> Option<&Packed> {
        let is_for = |key: Option<Seat>| viewer == key.map_or(Viewer::Revealed, Viewer::Seat);
        self.private_frames.iter().find(|(key, _)| is_for(*key))?.1.as_ref()
    }

    /// A viewer's events, each with its index and whether it is public.
    pub(crate) fn indexed_events(
        &self,
        viewer: Viewer,
    ) -> impl Iterator<Item = (usize, bool, &Json)> {
        let visible =
            self.events.iter().enumerate().filter(move |(_, (to, _))| to.includes(viewer));
        visible.map(|(index, (audience, event))| (index, *audience == Audience::Everyone, event))
    }

    /// The events that a viewer is sent, in order.
    pub fn events_for(&self, viewer: Viewer) -> Vec<Json> {
        self.indexed_events(viewer).map(|(.., event)| event.clone()).collect()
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
        let sent = self.indexed_events(viewer).map(|(index, ..)| index);
        let renumbered = |(number, index)| {
            let mut sentence = sentences.iter().find(|each| each.event == index)?.clone();
            sentence.event = number;
            Some(sentence)
        };
        sent.enumerate().filter_map(renumbered).collect()
    }

    /// Each event with its audience, for a developer to read.
    pub(crate) fn in_full(&self) -> impl Iterator<Item = String> {
        self.events.iter().map(|(audience, event)| match audience {
            Audience::Everyone => format!("To everyone: {}", event.text()),
            Audience::Seats(seats) => {
                format!("To seats {}: {}", Json::of(seats).text(), event.text())
            }
        })
    }

    pub(crate) fn has_secret_for(&self, seat: Seat) -> bool {
        self.private_frames_for(seat.into()).is_some()
            || self.indexed_events(seat.into()).any(|(_, is_public, _)| !is_public)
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
