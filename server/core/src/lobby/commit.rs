//! Stores a change to a waiting room, enforcing limits, and notifies the room and its players.

use turnpike_protocol::{MatchId, MatchStatus};

use super::{Lobby, Requester, Result, existing};
use crate::{
    admission::storage::ROW_BYTES,
    model::MatchRow,
    store::{Edit, Transition, Tx},
    support::limits,
};

/// The storage charged for a match's row, which has many indexes.
const MATCH_BYTES: usize = 10 * ROW_BYTES;

/// Refuses a new match that its creator or their address may not make.
pub(super) async fn check_match_limits(lobby: &Lobby, tx: &mut Tx, row: &MatchRow) -> Result<()> {
    let Some(address) = row.address else { return Ok(()) };
    lobby.check_capacity(address)?;
    if lobby.admission.limits.are_on {
        let (by_account, by_address) = tx.count_active_matches(row).await?;
        limits::MATCHES_OF_AN_ACCOUNT.check(by_account)?;
        limits::MATCHES_OF_AN_ADDRESS.check(by_address)?;
    }
    Ok(())
}

/// Refuses one more seat to a player who holds too many.
pub(super) async fn check_seat_limits(lobby: &Lobby, tx: &mut Tx, who: &Requester) -> Result<()> {
    if lobby.admission.limits.are_on {
        let (by_account, by_address) = tx.unfinished_seats(who.id, who.address).await?;
        limits::SEATS_OF_AN_ACCOUNT.check(by_account)?;
        limits::SEATS_OF_AN_ADDRESS.check(by_address)?;
    }
    Ok(())
}

/// False if the edit is out of date. The transaction must then be dropped.
pub(super) async fn apply(lobby: &Lobby, tx: &mut Tx, edit: &Edit) -> Result<bool> {
    if edit.is_new() {
        check_match_limits(lobby, tx, &edit.row).await?;
    }
    if !tx.apply(edit).await? {
        return Ok(false);
    }
    let storage = &lobby.admission.storage;
    if edit.is_new() {
        storage.charge(edit.row.address, MATCH_BYTES + edit.row.settings.options.text().len());
    }
    if let Transition::Starts(start) = &edit.transition {
        let parties = edit.parties.values().map(|party| party.stored.json.text().len());
        let bytes =
            start.setup.scene.json.text().len() + start.state.text().len() + parties.sum::<usize>();
        storage.charge(storage.who_to_charge(&edit.row.owner_addresses(|_| true)), bytes);
    }
    Ok(true)
}

/// Applies and publishes an edit. `None` if it is out of date.
pub(super) async fn edit(lobby: &Lobby, mut tx: Tx, edit: Edit) -> Result<Option<MatchRow>> {
    match apply(lobby, &mut tx, &edit).await? {
        true => publish(lobby, tx, edit.row.id, &[]).await.map(Some),
        false => Ok(None),
    }
}

/// Commits, notifies the rooms and players of all these matches, and returns match `id`.
pub(super) async fn publish(
    lobby: &Lobby,
    mut tx: Tx,
    id: MatchId,
    other_matches: &[MatchId],
) -> Result<MatchRow> {
    let mut changed = Vec::new();
    for &id in [id].iter().chain(other_matches) {
        changed.push((existing(&mut tx, id).await?, lobby.router.mark_changed(&mut tx, id).await?));
    }
    let committed = tx.commit().await;
    // Even after an error, as the commit may have happened.
    for (row, owner) in &changed {
        let has_started = row.status == MatchStatus::Running && committed.is_ok();
        lobby.router.notify_change(row.id, *owner, has_started).await;
        // The news of a rematch is about the new match, and goes to the players of the old one.
        for about in [row.id, id] {
            lobby.players.notifier.notify(about, &Vec::from_iter(row.accounts()));
        }
    }
    Ok(committed.map(|()| changed.swap_remove(0).0)?)
}
