//! Taking a seat in a waiting room, and leaving one.

use turnpike_protocol::{AccountId, Code, Failure, MatchId, MatchStatus, Seat, http::Join};

use super::{
    Lobby, Requester, Result, commit, events, lock,
    parties::{self, Joiner},
    read, require_open, start,
};
use crate::{
    model::MatchRow,
    players::homes,
    store::{Edit, RequestKey, Tx},
    support::{EDIT_TRIES, contended},
};

/// Until the start, a seated player may join again to change their entry.
pub(crate) async fn join(
    lobby: &Lobby,
    player: &Requester,
    id: MatchId,
    request: &Join,
    key: &RequestKey,
) -> Result<Seat> {
    let _own_home = homes::lock_for_editing(&lobby.players, player.id).await;
    for _ in 0..EDIT_TRIES {
        let earlier_result = lobby.store.earlier_result(key, request).await?.is_some();
        let before = read(lobby, id).await?;
        let is_settled =
            earlier_result || request.entry.is_none() || before.status != MatchStatus::Open;
        match before.seat_of(player.id) {
            Some(seat) if is_settled => return Ok(seat),
            None if earlier_result => {
                let why = "That request seated you, and you have left since. Join with a new Idempotency-Key.";
                return Err(Failure::new(Code::KeyReused, why));
            }
            _ => chosen_seat(&before, player.id, request.seat)?,
        };
        // Before locking the room, as the pool may keep a heavy user waiting.
        let joiner = bring(lobby, &before, player, request).await?;

        let sitting = async {
            let row = read(lobby, id).await?;
            let is_new = row.seat_of(player.id).is_none();
            if !is_new && (before.seat_of(player.id).is_none() || row.status != MatchStatus::Open) {
                return Ok(None);
            }
            let seat = chosen_seat(&row, player.id, request.seat)?;
            let edit = start::if_full(lobby, joiner.sit(lobby, Edit::of(row), seat).await?).await?;
            let mut tx = lobby.store.begin().await?;
            tx.lock_active_account(player.id).await?;
            if is_new {
                check_new_player(lobby, &mut tx, &edit.row, player).await?;
            }
            let is_stored = tx.claim_key(key, request, id.0).await?.is_none()
                && commit::edit(lobby, tx, edit).await?.is_some();
            Ok::<_, Failure>(is_stored.then_some(seat))
        };
        if let Some(seat) = lobby.edit_room(id, sitting).await? {
            return Ok(seat);
        }
    }
    Err(contended())
}

async fn bring(
    lobby: &Lobby,
    row: &MatchRow,
    player: &Requester,
    request: &Join,
) -> Result<Joiner> {
    let (rules, is_an_event) = (lobby.games.rules(&row.settings.game)?, row.heat.is_some());
    if is_an_event && rules.has_homes() {
        // Store a new home now, or the start would found a different one from another seed.
        homes::found(&lobby.players, player.owner(), player.id, rules).await?;
    }
    let joiner = parties::bring(lobby, player.owner(), row, player, request.entry.clone()).await?;
    Ok(if is_an_event { joiner.staying_at_home() } else { joiner })
}

async fn check_new_player(
    lobby: &Lobby,
    tx: &mut Tx,
    row: &MatchRow,
    player: &Requester,
) -> Result<()> {
    check_not_removed(tx, row, player).await?;
    events::check_not_entered(tx, row, player.id).await?;
    commit::check_seat_limits(lobby, tx, player).await
}

pub(super) async fn check_not_removed(tx: &mut Tx, row: &MatchRow, who: &Requester) -> Result<()> {
    if tx.was_removed(row.id, who.id, who.address).await? {
        let why = "The match's creator or a moderator has removed you, or someone at your address, from it.";
        return Err(Failure::new(Code::Forbidden, why));
    }
    Ok(())
}

/// A player who has a seat already, or for whom one is reserved, gets that one whatever they want.
fn chosen_seat(row: &MatchRow, account: AccountId, wanted: Option<Seat>) -> Result<Seat> {
    let usual = seat_for(row, account)?;
    let is_theirs = row.seat_of(account).is_some() || row.reserved_for(usual).is_some();
    let Some(wanted) = wanted.filter(|_| !is_theirs) else { return Ok(usual) };
    let free = row.empty_seats().find(|&seat| seat == wanted && row.reserved_for(seat).is_none());
    free.ok_or_else(|| Failure::new(Code::MatchFull, format!("Seat {wanted} is not free.")))
}

/// The player's own seat, the one that is reserved for them, or else the first that is free.
pub(super) fn seat_for(row: &MatchRow, account: AccountId) -> Result<Seat> {
    let full = |why| Failure::new(Code::MatchFull, why);
    let held_for = |holder| row.empty_seats().find(|&seat| row.reserved_for(seat) == holder);
    match row.status {
        MatchStatus::Over => Err(full("The match is over, and takes no players.")),
        MatchStatus::Running => Err(full("Every seat is taken. You can still watch.")),
        MatchStatus::Open => {
            events::require_in_time(row)?;
            row.seat_of(account).or_else(|| held_for(Some(account))).or_else(|| held_for(None)).ok_or_else(|| {
                full(match row.empty_seats().next() {
                    Some(_) => "The seats of this rematch are reserved for the last match's players. You can still watch.",
                    None => "Every seat is taken. You can still watch.",
                })
            })
        }
    }
}

/// A player leaves, or the creator removes one. Either may also give up a seat's reservation.
pub(crate) async fn unseat(
    lobby: &Lobby,
    account: AccountId,
    id: MatchId,
    seat: Seat,
) -> Result<MatchRow> {
    let (mut tx, mut row) = lock(lobby, id).await?;
    let holder = row.player(seat).map(|player| player.account).or(row.reserved_for(seat));
    if row.creator != Some(account) && holder != Some(account) {
        let why = "Only the match's creator can remove another player.";
        return Err(Failure::new(Code::Forbidden, why));
    }
    require_open(&row)?;
    events::require_in_time(&row)?;
    let holder = holder
        .ok_or_else(|| Failure::new(Code::NotFound, format!("Seat {seat} has no player.")))?;
    if let Some(removed) = row.player(seat).filter(|_| holder != account) {
        // Bar their address too, as anyone can make a new guest, unless the creator shares it.
        let creator = row.players.iter().find(|player| player.account == account);
        let creators = creator.map_or(row.address, |own| own.address);
        let is_shared = removed.address == creators;
        tx.record_removal(id, holder, removed.address.filter(|_| !is_shared)).await?;
    }
    row.seating.reserved.remove(&seat);
    tx.leave_room(&row, holder).await?;
    let row = commit::publish(lobby, tx, id, &[]).await;
    lobby.players.notifier.notify(id, &[holder]);
    row
}
