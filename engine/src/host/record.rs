use serde::{Deserialize, Serialize};
use turnpike_protocol::{
    packed::Packed,
    replay::{self, RulesChange, Submission},
    socket::Resolved,
};

use crate::{Json, Report, Seat, Sentence, Viewer};

/// Everything stored about a turn. It holds the frames and views as well as the orders, so a replay
/// still plays after the rules change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub(super) turn: u32,
    pub(crate) orders: Vec<Submission>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) thinking_ms: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) time_left_ms: Vec<u64>,
    pub(crate) report: Report,
    /// What a spectator saw afterwards.
    pub(super) view: Json,
    /// The view that a finished replay shows, if it differs from the spectator's.
    pub(super) revealed: Option<Json>,
    pub(super) hash: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rules_change: Option<RulesChange>,
    /// Empty until [`Rules::narrate`](super::Rules::narrate) has run.
    #[serde(skip)]
    pub(super) sentences: Vec<Sentence>,
}

impl Record {
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whether `state` matches the hash of the state after this turn.
    pub fn led_to(&self, state: &Json) -> bool {
        self.hash == super::position::hash_of(state)
    }

    /// What a spectator sees after the turn.
    pub fn spectator_view(&self) -> &Json {
        &self.view
    }

    /// The view after the turn. If `is_revealed`, prefers the revealed view to the spectator's.
    pub fn stored_view(&self, is_revealed: bool) -> &Json {
        self.revealed.as_ref().filter(|_| is_revealed).unwrap_or(&self.view)
    }

    /// Whether a seat gets private events or frames, so that its `resolved` differs from a spectator's.
    pub fn has_secret_for(&self, seat: Seat) -> bool {
        self.report.has_secret_for(seat)
    }

    /// The instant orders or the undo that the turn consists of, if it does.
    pub fn lone_action(&self) -> Option<&Submission> {
        self.orders.first().filter(|first| first.instant || first.undo)
    }

    pub fn frames(&self, seat: Option<Seat>) -> Option<&Packed> {
        self.report.packed_frames_for(seat.into())
    }

    /// Everyone's frames, and then each private set. They are stored beside the rest of the record, in
    /// the bytes in which they are sent.
    pub fn frame_slots(&mut self) -> impl Iterator<Item = &mut Option<Packed>> {
        let Report { frames, private_frames, .. } = &mut self.report;
        [frames].into_iter().chain(private_frames.iter_mut().map(|(_, frames)| frames))
    }

    /// The `resolved` message for a seat, or for a spectator.
    pub fn resolved(&self, seat: Option<Seat>) -> Resolved {
        Resolved {
            frames: self.report.frames_for(seat.into()),
            ..self.resolved_without_frames(seat)
        }
    }

    pub fn resolved_without_frames(&self, seat: Option<Seat>) -> Resolved {
        Resolved {
            turn: self.turn,
            frames: None,
            instant: self.lone_action().is_some_and(|action| action.instant),
            events: self.report.events_for(seat.into()),
            log: self.report.log_for(seat.into(), &self.sentences),
        }
    }

    /// The replay line with the spectator's view and the events and frames that `seat` received.
    pub fn line_for(self, seat: Option<Seat>) -> replay::Turn {
        replay::Turn {
            turn: self.turn,
            events: self.report.events_for(seat.into()),
            log: self.report.log_for(seat.into(), &self.sentences),
            frames: self.report.frames_for(seat.into()),
            thinking_ms: self.thinking_ms,
            time_left_ms: self.time_left_ms,
            view: self.view,
            rules_change: self
                .rules_change
                .map(|change| RulesChange { rules_version: change.rules_version, state: None }),
            orders: None,
            hash: None,
        }
    }

    /// The replay line with nothing withheld.
    pub fn revealed_line(self) -> replay::Turn {
        replay::Turn {
            turn: self.turn,
            frames: self.report.frames_for(Viewer::Revealed),
            thinking_ms: self.thinking_ms,
            time_left_ms: self.time_left_ms,
            orders: Some(self.orders),
            events: self.report.events_for(Viewer::Revealed),
            log: self.report.log_for(Viewer::Revealed, &self.sentences),
            view: self.revealed.unwrap_or(self.view),
            hash: Some(self.hash),
            rules_change: self.rules_change,
        }
    }
}
