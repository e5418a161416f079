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
}

impl Narrator {
    /// For the turns after `turn`.
    pub(crate) async fn after(
        store: &Store,
        rules: Option<Rules>,
        id: MatchId,
        turn: u32,
    ) -> store::Result<Self> {
        let mut narrator = Self { rules, views: None };
        if rules.is_some_and(|rules| rules.has_narration()) {
            let page: Vec<_> = store.history(id, turn..=turn).try_concat().await?;
            // If that turn is damaged, those after it can still be read.
            let record = page.first().and_then(|stored| stored.decompress().ok());
            narrator.views = record.as_ref().map(views_of);
        }
        Ok(narrator)
    }

    pub(crate) fn read(&mut self, stored: &CompressedTurn) -> store::Result<Record> {
        let mut record = stored.decompress()?;
        let before = self.views.replace(views_of(&record));
        if let Some(rules) = self.rules {
            rules.narrate(&mut record, |is_revealed| {
                Some(before.as_ref()?[usize::from(is_revealed)].clone())
            });
        }
        Ok(record)
    }

    /// The words for an outcome that follows the last turn read.
    pub(crate) fn ending(&self, reason: &str, scene: &Json) -> String {
        let last = self.views.as_ref().map(|[spectators, _]| (scene, spectators));
        self.rules.map_or_else(|| Outcome::in_words(reason), |rules| rules.ending(reason, last))
    }
}

fn views_of(record: &Record) -> [Json; 2] {
    [false, true].map(|is_revealed| record.stored_view(is_revealed).clone())
}
