//! Reads a match's stored turns in order, and gives each its sentences.

use futures_util::TryStreamExt;
use turnpike_engine::host::{Record, Rules};
use turnpike_protocol::{Json, MatchId, Outcome};

use crate::{
    model::PackedTurn,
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
        let mut narrator = Self { rules: None, views: None };
        if rules.is_some_and(|rules| rules.has_narration()) {
            let page: Vec<_> = store.history(id, turn..=turn).try_concat().await?;
            // If that turn is damaged, those after it can still be read.
            page.first().map(|packed| narrator.unpack(packed).ok());
        }
        Ok(Self { rules, ..narrator })
    }

    pub(crate) fn unpack(&mut self, packed: &PackedTurn) -> store::Result<Record> {
        let mut record = packed.unpack()?;
        let views = [false, true].map(|is_revealed| record.stored_view(is_revealed).clone());
        let before = self.views.replace(views);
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
