//! Copies a match up to one of its turns, to play on from there. Only the development mode does this.

use turnpike_engine::host::Step;
use turnpike_protocol::{Code, Failure};

use super::{Lobby, Result, commit, new_row, start};
use crate::{
    model::{CompressedTurn, MatchRow},
    store::Edit,
    support::contended,
};

/// The copy has the same players. Their parties are not away in it, so it changes no home.
pub(crate) async fn create(
    lobby: &Lobby,
    original: MatchRow,
    mut steps: Vec<Step>,
) -> Result<MatchRow> {
    let over =
        || Failure::new(Code::BadRequest, "The match is over at that turn. Choose an earlier one.");
    let last = steps.pop().filter(|last| last.position.outcome().is_none()).ok_or_else(over)?;
    let (rules_version, row) =
        (last.position.rules().version(), new_row(original.creator, None, original.settings));
    let mut edit = Edit::of_new(MatchRow { players: original.players, started: true, ..row });
    start::begin_at(last, &mut edit);
    let mut tx = lobby.store.begin().await?;
    if !commit::apply(lobby, &mut tx, &edit).await? {
        return Err(contended());
    }
    for step in &steps {
        tx.add_turn(edit.row.id, rules_version, &CompressedTurn::new(&step.record)).await?;
    }
    commit::publish(lobby, tx, edit.row.id, &[]).await
}
