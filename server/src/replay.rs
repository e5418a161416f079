//! A match's replay as lines of text, for those who download it and for the host.

use futures_util::TryStreamExt;
use turnpike_protocol::{
    Code, Failure, Json, Seat,
    replay::{Header, Line, Over, Turn},
};

use crate::store::{self, Store, matches::MatchRow, turns::PackedTurn};

/// How much a replay shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    /// What a spectator saw, and the events that a seat was told.
    SeenBy(Option<Seat>),
}

impl Extent {
    pub(crate) async fn header(
        self,
        store: &Store,
        row: &MatchRow,
        origin: &str,
    ) -> Result<String, Failure> {
        let not_started = || {
            Failure::new(Code::NotStarted, "The match has not been played, so it has no replay.")
        };
        let mut opening =
            store.opening(row.id).await?.filter(|_| row.started).ok_or_else(not_started)?;
        if self != Self::Whole {
            opening.entrants.iter_mut().for_each(|entrant| entrant.party = None);
        }
        let first: Vec<_> = store.history(row.id, 0..=0).try_concat().await?;
        let header = Header::builder()
            .info(row.describe(origin))
            .rules_version(opening.scene.rules_version)
            .options(row.settings.options.clone())
            .entrants(opening.entrants)
            .scene(opening.scene.json)
            .maybe_seed((self == Self::Whole).then(|| row.settings.seed.clone()))
            .view(self.turn(first.first().ok_or_else(not_started)?)?.view)
            .build();
        Ok(text(&Line::Header(Box::new(header))))
    }

    pub(crate) fn turns(self, page: &[PackedTurn]) -> store::Result<String> {
        page.iter().map(|each| Ok(text(&Line::Turn(self.turn(each)?)))).collect()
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
    Some(text(&Line::Over(Over::builder().outcome(row.outcome.clone()?).build())))
}

fn text(line: &Line) -> String {
    format!("{}\n", Json::of(line).text())
}
