//! Stores a change to a waiting room within the limits, and tells the room and its players.

use std::sync::Arc;

use turnpike_protocol::{MatchId, MatchStatus};

use super::{Requester, Result, existing};
use crate::{
    allowance::ROW_BYTES,
    app::App,
    hub,
    limits::{
        MATCHES_OF_AN_ACCOUNT, MATCHES_OF_AN_ADDRESS, SEATS_OF_AN_ACCOUNT, SEATS_OF_AN_ADDRESS,
    },
    store::{
        Tx,
        matches::MatchRow,
        rooms::{Edit, Fate},
        servers::ServerId,
    },
};

/// A match's own row has many indexes.
const MATCH_BYTES: usize = 10 * ROW_BYTES;

/// Refuses a new match that its creator or their address may not make.
pub(super) async fn admit_match(app: &App, tx: &mut Tx, row: &MatchRow) -> Result<()> {
    let Some(address) = row.address else { return Ok(()) };
    app.admit_match(address)?;
    if app.quotas.are_on {
        let (by_account, by_address) = tx.active_beside(row).await?;
        MATCHES_OF_AN_ACCOUNT.admit(by_account)?;
        MATCHES_OF_AN_ADDRESS.admit(by_address)?;
    }
    Ok(())
}

/// Refuses one more seat to a player who holds too many.
pub(super) async fn admit_seat(app: &App, tx: &mut Tx, player: &Requester) -> Result<()> {
    if app.quotas.are_on {
        let (by_account, by_address) = tx.unfinished_seats(player.id, player.address).await?;
        SEATS_OF_AN_ACCOUNT.admit(by_account)?;
        SEATS_OF_AN_ADDRESS.admit(by_address)?;
    }
    Ok(())
}

/// False if the edit is out of date. The transaction must then be dropped.
pub(super) async fn apply(app: &App, tx: &mut Tx, edit: &Edit) -> Result<bool> {
    if edit.is_new() {
        admit_match(app, tx, &edit.row).await?;
    }
    if !tx.apply(edit).await? {
        return Ok(false);
    }
    if edit.is_new() {
        app.allowance
            .charge(edit.row.address, MATCH_BYTES + edit.row.settings.options.text().len());
    }
    if let Fate::Starts(start) = &edit.fate {
        let parties = edit.parties.values().map(|party| party.stored.json.text().len());
        let bytes = start.0.position.scene().text().len()
            + start.0.state.text().len()
            + parties.sum::<usize>();
        app.allowance.charge(app.allowance.payer_among(&edit.row.payers(|_| true)), bytes);
    }
    Ok(true)
}

/// Applies and publishes an edit. `None` if it is out of date.
pub(super) async fn edit(app: &Arc<App>, mut tx: Tx, edit: Edit) -> Result<Option<MatchRow>> {
    match apply(app, &mut tx, &edit).await? {
        true => publish(app, tx, edit.row.id, &[]).await.map(Some),
        false => Ok(None),
    }
}

/// Commits, and gives a match as it now is. Its room and players are told, and so are those of the other matches.
pub(super) async fn publish(
    app: &Arc<App>,
    mut tx: Tx,
    id: MatchId,
    other_matches: &[MatchId],
) -> Result<MatchRow> {
    let mut changed = Vec::new();
    for &id in [id].iter().chain(other_matches) {
        changed.push((existing(&mut tx, id).await?, mark_changed(app, &mut tx, id).await?));
    }
    let committed = tx.commit().await;
    // Even after an error, as the commit may have happened.
    for (row, owner) in &changed {
        hub::changed(app, row.id, *owner, row.status == MatchStatus::Running && committed.is_ok())
            .await;
    }
    app.ring(&Vec::from_iter(changed.iter().flat_map(|(row, _)| row.accounts())));
    Ok(committed.map(|()| changed.swap_remove(0).0)?)
}

/// Gives the server of a cluster that has to be told.
async fn mark_changed(app: &App, tx: &mut Tx, id: MatchId) -> Result<Option<ServerId>> {
    match &app.cluster {
        None => Ok(None),
        // With no lease it could tell nobody.
        Some(cluster) if cluster.term().is_none() => Err(hub::out_of_reach()),
        Some(_) => Ok(tx.mark_changed(id).await?),
    }
}
