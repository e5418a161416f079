//! Reads a match's stored turns in order, and gives each its sentences.

use futures_util::TryStreamExt;
use turnpike_engine::host::{Record, Rules};
use turnpike_protocol::{Json, MatchId, Outcome};

use crate::{
    model::CompressedTurn,
    store::{self, Store},
};

#[derive(Clone)]
pub(crate) struct Narrator {
    /// Absent if this server lacks the game.
    rules: Option<Rules>,
    /// The last turn's views: a spectator's, and the revealed one.
    views: Option<[Json; 2]>,
    /// The turn before the first. It stays compressed until then, as `after` runs on an IO thread.
    previous: Option<CompressedTurn>,
}

impl Narrator {
    /// For the turns after `turn`.
    pub(crate) async fn after(
        store: &Store,
        rules: Option<Rules>,
        id: MatchId,
        turn: u32,
    ) -> store::Result<Self> {
        let mut narrator = Self { rules, views: None, previous: None };
        if rules.is_some_and(|rules| rules.has_narration()) {
            let mut page: Vec<_> = store.history(id, turn..=turn).try_concat().await?;
            narrator.previous = page.pop();
        }
        Ok(narrator)
    }

    pub(crate) fn read(&mut self, stored: &CompressedTurn) -> store::Result<Record> {
        let mut record = stored.decompress()?;
        let before = self.views.replace(views_of(&record)).or_else(|| self.previous_views());
        self.previous = None;
        if let Some(rules) = self.rules {
            rules.narrate(&mut record, |is_revealed| {
                Some(before.as_ref()?[usize::from(is_revealed)].clone())
            });
        }
        Ok(record)
    }

    /// The words for an outcome that follows the last turn read.
    pub(crate) fn ending(&self, reason: &str, scene: &Json) -> String {
        let views = self.views.clone().or_else(|| self.previous_views());
        let last = views.as_ref().map(|[spectators, _]| (scene, spectators));
        self.rules.map_or_else(|| Outcome::in_words(reason), |rules| rules.ending(reason, last))
    }

    /// If that turn is damaged, those after it can still be read.
    fn previous_views(&self) -> Option<[Json; 2]> {
        self.previous.as_ref()?.decompress().ok().as_ref().map(views_of)
    }
}

fn views_of(record: &Record) -> [Json; 2] {
    [false, true].map(|is_revealed| record.stored_view(is_revealed).clone())
}
