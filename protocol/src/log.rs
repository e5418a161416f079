//! A turn's events in words. The server adds them as it sends a turn, so they are not stored or verified.

use std::cell::LazyCell;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Json;

/// A longer sentence is cut short, so that a small event cannot make a huge log.
const SENTENCE_CHARS_MAX: usize = 400;

/// One event in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sentence {
    /// The index of the described event in the turn's `events`.
    pub event: usize,
    /// Plain text.
    pub text: String,
    /// Whether this is good or bad for the first of `subjects`, or for the reader if there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tone: Option<Tone>,
    /// The game's ids of the pieces that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subjects: Vec<u16>,
    /// Show it only to a reader who follows one of its `subjects`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub detail: bool,
    /// Mark it on a replay's timeline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub highlight: bool,
    /// Show it on the same line as the previous sentence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continues: bool,
}

/// How to colour a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// A gain.
    Good,
    /// A loss or a danger.
    Bad,
    /// Something learned.
    Discovery,
    /// A tone from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

impl Sentence {
    /// Creates a plain sentence for every reader.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Sets its tone.
    pub fn with_tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Sets its subjects.
    pub fn about(self, subjects: impl IntoIterator<Item = u16>) -> Self {
        Self { subjects: subjects.into_iter().collect(), ..self }
    }

    /// Makes it a detail.
    pub fn as_detail(self) -> Self {
        Self { detail: true, ..self }
    }

    /// Makes it a highlight.
    pub fn as_highlight(self) -> Self {
        Self { highlight: true, ..self }
    }

    /// Puts it on the same line as the previous sentence.
    pub fn continuing(self) -> Self {
        Self { continues: true, ..self }
    }
}

/// A stored view or scene, which is parsed only if it is asked for.
pub struct Lazy<'a, T>(LazyCell<Option<T>, Box<dyn FnOnce() -> Option<T> + 'a>>);

impl<'a, T: DeserializeOwned> Lazy<'a, T> {
    /// Takes a closure that returns the JSON, which is called on first use.
    pub fn new(json: impl FnOnce() -> Option<Json> + 'a) -> Self {
        Self(LazyCell::new(Box::new(|| json()?.read().ok())))
    }

    /// The parsed value. `None` if it is missing, or older rules stored it in an unreadable format.
    pub fn get(&self) -> Option<&T> {
        self.0.as_ref()
    }
}

/// Puts one event in words, given the views before and after its turn.
pub type Narrate<E, V> = fn(&E, &Lazy<V>, &Lazy<V>) -> Option<Sentence>;

/// Narrates events, each given with its index. An event that cannot be parsed gets no sentence.
pub fn narrate_all<'a, E: DeserializeOwned, V>(
    events: impl IntoIterator<Item = (usize, &'a Json)>,
    [before, after]: &[Lazy<V>; 2],
    narrate: Narrate<E, V>,
) -> Vec<Sentence> {
    let sentence = |(event, json): (_, &Json)| {
        let sentence = narrate(&json.read().ok()?, before, after)?;
        let text = sentence.text.chars().take(SENTENCE_CHARS_MAX).collect();
        Some(Sentence { event, text, ..sentence })
    };
    events.into_iter().filter_map(sentence).collect()
}

/// `POST /games/{game}/log`: asks the server to narrate turns of a saved replay that has no `log`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogRequest {
    /// The view before the first of `turns`.
    pub view: Json,
    /// The turns to narrate, in order.
    pub turns: Vec<LogRequestTurn>,
    /// The outcome's `reason`, if the match ends with these turns.
    pub reason: Option<String>,
    /// The match's scene, which the game may need to describe `reason`.
    pub scene: Option<Json>,
}

/// The part of a replay's turn that its log is made from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LogRequestTurn {
    /// The turn's events, in order.
    pub events: Vec<Json>,
    /// The view after the turn.
    pub view: Json,
}

/// The response to `POST /games/{game}/log`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Logs {
    /// The sentences for each turn of the request.
    pub logs: Vec<Vec<Sentence>>,
    /// The reason in words, if one was given.
    pub ending: Option<String>,
}

/// The query of `GET /matches/{id}/log`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogQuery {
    /// Only turns before this one. Without it, the page ends with the last turn played.
    pub before: Option<u32>,
}

/// A page of `GET /matches/{id}/log`: the sentences that the caller's seat, or a spectator, was sent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MatchLog {
    /// The turns that have any sentences, oldest first.
    pub turns: Vec<TurnLog>,
    /// Pass this as `before` to get the page of earlier turns. Null if this page starts at turn 1.
    pub next: Option<u32>,
}

/// One turn's sentences.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TurnLog {
    /// The turn's number.
    pub turn: u32,
    /// Its sentences, in order.
    pub log: Vec<Sentence>,
}
