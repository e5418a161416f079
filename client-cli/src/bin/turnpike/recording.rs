use anyhow::{Context, bail};
use serde::de::DeserializeOwned;
use turnpike::protocol::{
    Json, Outcome,
    log::{Lazy, Narrate, narrate_all},
    replay::{Header, Line, Turn},
};

/// A parsed replay.
pub(crate) struct Recording {
    pub(crate) header: Header,
    pub(crate) turns: Vec<Turn>,
    /// Absent if the match was still running.
    pub(crate) outcome: Option<Outcome>,
    /// The outcome in words.
    pub(crate) ending: String,
    /// Playback starts after this many turns. It must not exceed `turns.len()`.
    pub(crate) seen: usize,
}

impl Recording {
    /// The view to start from, and the turns after it.
    pub(crate) fn unseen(&self) -> (&Json, &[Turn]) {
        let (seen, unseen) = self.turns.split_at(self.seen);
        (seen.last().map_or(&self.header.view, |turn| &turn.view), unseen)
    }

    /// Generates each turn's log sentences and the description of the outcome.
    pub(crate) fn narrate<E: DeserializeOwned, V: DeserializeOwned>(
        &mut self,
        narrate: Narrate<E, V>,
        ending: impl Fn(&str, &Json, &Json) -> Option<String>,
    ) {
        let mut before = &self.header.view;
        for Turn { events, view, log, .. } in &mut self.turns {
            let views = [before, view].map(|view| Lazy::new(move || Some(view.clone())));
            *log = narrate_all(events.iter().enumerate(), &views, narrate);
            before = view;
        }
        if let Some(outcome) = &self.outcome
            && let Some(own) = ending(&outcome.reason, &self.header.scene, before)
        {
            self.ending = own;
        }
    }

    pub(crate) fn parse(text: &str) -> anyhow::Result<Self> {
        let mut recording: Option<Self> = None;
        for (number, line) in (1..).zip(text.lines()) {
            let line = Line::parse(line)
                .with_context(|| format!("Line {number} is not part of a replay"))?;
            match (line, &mut recording) {
                (None, _) => {}
                (Some(Line::Header(header)), None) => {
                    let (header, turns, ending) = (*header, Vec::new(), String::new());
                    recording = Some(Self { header, turns, outcome: None, ending, seen: 0 });
                }
                (Some(Line::Turn(turn)), Some(so_far)) => {
                    let (found, expected) = (turn.turn as usize, so_far.turns.len() + 1);
                    if found != expected {
                        bail!("Line {number} has turn {found}, where turn {expected} should be");
                    }
                    so_far.turns.push(turn);
                }
                (Some(Line::Over(over)), Some(so_far)) => {
                    (so_far.outcome, so_far.ending) = (Some(over.outcome), over.ending);
                }
                (_, None) => bail!("Line {number} should be the replay's header"),
                (_, Some(_)) => bail!("Line {number} starts a second replay"),
            }
        }
        recording.context("The replay is empty")
    }
}
