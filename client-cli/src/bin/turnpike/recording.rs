use anyhow::{Context, bail};
use turnpike::protocol::{
    Outcome,
    replay::{Header, Line, Turn},
};

/// A replay, read whole.
pub(crate) struct Recording {
    pub(crate) header: Header,
    pub(crate) turns: Vec<Turn>,
    /// Absent if the match was still running.
    pub(crate) outcome: Option<Outcome>,
}

impl Recording {
    pub(crate) fn parse(text: &str) -> anyhow::Result<Self> {
        let mut recording: Option<Self> = None;
        for (number, line) in (1..).zip(text.lines()) {
            let line = Line::parse(line)
                .with_context(|| format!("Line {number} is not part of a replay"))?;
            match (line, &mut recording) {
                (None, _) => {}
                (Some(Line::Header(header)), None) => {
                    recording = Some(Self { header: *header, turns: Vec::new(), outcome: None });
                }
                (Some(Line::Turn(turn)), Some(so_far)) => {
                    let expected = so_far.turns.len() + 1;
                    if turn.turn as usize != expected {
                        bail!(
                            "Line {number} has turn {}, where turn {expected} should be",
                            turn.turn
                        );
                    }
                    so_far.turns.push(turn);
                }
                (Some(Line::Over(over)), Some(so_far)) => so_far.outcome = Some(over.outcome),
                (_, None) => bail!("Line {number} should be the replay's header"),
                (_, Some(_)) => bail!("Line {number} starts a second replay"),
            }
        }
        recording.context("The replay is empty")
    }
}
