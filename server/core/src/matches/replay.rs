//! A match's replay as lines of text, for those who download it and for the host.

use futures_util::TryStreamExt;
use turnpike_engine::host::{Record, Rules};
use turnpike_protocol::{
    Code, Failure, Json, Match, Seat,
    log::TurnLog,
    replay::{self as lines, Header, Line, Over, Turn},
};

use super::{narrator::Narrator, redaction::Redaction, rules};
use crate::{
    model::{CompressedTurn, GameRegistry, MatchRow},
    store::{self, Store},
};

/// How much a replay shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ReplayScope {
    Whole,
    /// What a spectator saw, plus the events that were sent to this seat.
    SeenBy(Option<Seat>),
}

/// Call `header`, `turns` and `ending` in that order. They may run the game's code.
pub(crate) struct ReplayWriter {
    scope: ReplayScope,
    row: MatchRow,
    rules: Option<Rules>,
    header: Header,
    narrator: Narrator,
    redaction: Redaction,
}

impl ReplayScope {
    fn line(self, record: Record) -> Turn {
        match self {
            Self::Whole => record.revealed_line(),
            Self::SeenBy(seat) => record.line_for(seat),
        }
    }
}

impl ReplayWriter {
    pub(crate) async fn new(
        store: &Store,
        games: &GameRegistry,
        row: MatchRow,
        scope: ReplayScope,
        origin: &str,
    ) -> Result<Self, Failure> {
        Self::after(0, store, games, row, scope, origin).await
    }

    /// For the turns after `turn`.
    pub(crate) async fn after(
        turn: u32,
        store: &Store,
        games: &GameRegistry,
        row: MatchRow,
        scope: ReplayScope,
        origin: &str,
    ) -> Result<Self, Failure> {
        let why = "The match has not been played, so it has no replay.";
        let not_started = || Failure::new(Code::NotStarted, why);
        let setup = store.setup(row.id).await?.filter(|_| row.started).ok_or_else(not_started)?;
        let first: Vec<_> = store.history(row.id, 0..=0).try_concat().await?;
        let first =
            first.first().ok_or_else(not_started)?.decompress().map_err(store::Error::from)?;
        let rules = rules::if_known(store, games, &row).await?;
        let first = scope.line(first);
        let header = Header {
            format: lines::FORMAT,
            info: Match { deadline_ms: None, ..row.describe(origin, games) },
            rules_version: setup.scene.rules_version,
            script: row.script.clone(),
            options: row.settings.options.clone(),
            entrants: setup.entrants,
            scene: setup.scene.json,
            seed: (scope == ReplayScope::Whole).then(|| row.settings.seed.clone()),
            view: first.view,
            time_left_ms: first.time_left_ms,
            redacted: false,
            narrated: true,
        };
        let narrator = Narrator::after(store, rules, row.id, turn).await?;
        Ok(Self { scope, row, rules, header, narrator, redaction: Redaction::default() })
    }

    pub(crate) fn header(&mut self) -> String {
        let mut header = self.header.clone();
        self.redaction = Redaction::of(self.rules, &self.row, &mut header);
        if self.scope != ReplayScope::Whole {
            header.entrants.iter_mut().for_each(|entrant| entrant.party = None);
        }
        text(&Line::Header(Box::new(header)))
    }

    pub(crate) fn turns(&mut self, page: &[CompressedTurn]) -> store::Result<String> {
        let line = |stored| {
            let mut turn = self.scope.line(self.narrator.read(stored)?);
            self.redaction.apply_to_turn(&mut turn);
            Ok(text(&Line::Turn(turn)))
        };
        page.iter().map(line).collect()
    }

    /// In place of `turns`: only the sentences that a seat was sent, for the turns that have any.
    pub(crate) fn logs(
        &mut self,
        page: &[CompressedTurn],
        seat: Option<Seat>,
    ) -> store::Result<Vec<TurnLog>> {
        let mut turns = Vec::new();
        for stored in page {
            let mut log = self.narrator.read(stored)?.resolved_without_frames(seat).log;
            log.iter_mut().for_each(|sentence| self.redaction.apply_to_text(&mut sentence.text));
            turns.extend((!log.is_empty()).then_some(TurnLog { turn: stored.turn, log }));
        }
        Ok(turns)
    }

    /// Empty while the match runs.
    pub(crate) fn ending(&self) -> String {
        let Some(outcome) = self.row.outcome.clone() else { return String::new() };
        let mut ending = self.narrator.ending(&outcome.reason, &self.header.scene);
        self.redaction.apply_to_text(&mut ending);
        text(&Line::Over(Over { outcome, ending }))
    }
}

fn text(line: &Line) -> String {
    format!("{}\n", Json::of(line).text())
}
