use serde::{Deserialize, Serialize};

use crate::{Json, Seat, Viewer};

/// What a turn looked like: frames that everyone sees, and events that each have an audience.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub(crate) frames: Option<Json>,
    events: Vec<(Audience, Json)>,
}

impl Report {
    /// Sets the frames.
    pub fn show(&mut self, frames: &impl Serialize) {
        self.frames = Some(Json::of(frames));
    }

    /// Adds an event: an object with a `kind`.
    pub fn tell(&mut self, audience: Audience, event: &impl Serialize) {
        self.events.push((audience, Json::of(event)));
    }

    pub(crate) fn events_for(&self, viewer: Viewer) -> Vec<Json> {
        let heard = self.events.iter().filter(|(audience, _)| audience.includes(viewer));
        heard.map(|(_, event)| event.clone()).collect()
    }

    pub(crate) fn has_secret_for(&self, seat: Seat) -> bool {
        self.events.iter().any(|(audience, _)| {
            *audience != Audience::Everyone && audience.includes(Viewer::Seat(seat))
        })
    }
}

/// Who learns of an event: live, on catching up, and in the replay of an unfinished match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    Everyone,
    Seats(Vec<Seat>),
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
