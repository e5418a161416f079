//! A match's replay as lines of text, for those who download it and for the host.

use futures_util::TryStreamExt;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Code, Failure, Json, Seat,
    replay::{FORMAT, Header, Line, Over, Turn},
};

use super::redaction::Redaction;
use crate::{
    model::{match_row::MatchRow, packed_turn::PackedTurn},
    store::{self, Store},
};

/// How much a replay shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ReplayScope {
    Whole,
    /// What a spectator saw, and the events that a seat was told.
    SeenBy(Option<Seat>),
}

impl ReplayScope {
    pub(crate) async fn header(
        self,
        store: &Store,
        row: &MatchRow,
        origin: &str,
    ) -> Result<Header, Failure> {
        let not_started = || {
            Failure::new(Code::NotStarted, "The match has not been played, so it has no replay.")
        };
        let opening =
            store.opening(row.id).await?.filter(|_| row.started).ok_or_else(not_started)?;
        let first: Vec<_> = store.history(row.id, 0..=0).try_concat().await?;
        let header = Header {
            info: row.describe(origin),
            rules_version: opening.scene.rules_version,
            options: row.settings.options.clone(),
            entrants: opening.entrants,
            scene: opening.scene.json,
            seed: (self == Self::Whole).then(|| row.settings.seed.clone()),
            view: self.turn(first.first().ok_or_else(not_started)?)?.view,
            format: FORMAT,
            redacted: false,
        };
        Ok(header)
    }

    /// The header's line, and what to take out of the turns. It may run the game's code.
    pub(crate) fn first_line(
        self,
        rules: Option<Rules>,
        row: &MatchRow,
        mut header: Header,
    ) -> (String, Redaction) {
        let redaction = Redaction::of(rules, row, &mut header);
        if self != Self::Whole {
            header.entrants.iter_mut().for_each(|entrant| entrant.party = None);
        }
        (text(&Line::Header(Box::new(header))), redaction)
    }

    pub(crate) fn turns(self, page: &[PackedTurn], redaction: &Redaction) -> store::Result<String> {
        let line = |packed| {
            let mut turn = self.turn(packed)?;
            redaction.apply_to_turn(&mut turn);
            Ok(text(&Line::Turn(turn)))
        };
        page.iter().map(line).collect()
    }

    fn turn(self, packed: &PackedTurn) -> store::Result<Turn> {
        let record = packed.unpack()?;
        Ok(match self {
            Self::Whole => record.revealed_line(),
            Self::SeenBy(seat) => record.line_for(seat),
        })
    }
}

pub(crate) fn ending(row: &MatchRow) -> Option<String> {
    Some(text(&Line::Over(Over { outcome: row.outcome.clone()? })))
}

fn text(line: &Line) -> String {
    format!("{}\n", Json::of(line).text())
}
