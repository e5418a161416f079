//! Taking a seat in a waiting room, and leaving one.

use std::sync::Arc;

use turnpike_protocol::{
    AccountId, Code, Failure, MatchId, MatchStatus, Seat,
    http::{Join, Stakes},
};

use super::{Requester, Result, commit, events, lock, parties, read, require_open, start};
use crate::{
    app::App,
    homes::{self, EDIT_TRIES, contended},
    store::{Tx, matches::MatchRow, requests::RequestKey, rooms::Edit},
};

/// Until the start, a player who is seated may come again with another entry.
pub(crate) async fn join(
    app: &Arc<App>,
    player: &Requester,
    id: MatchId,
    request: &Join,
    key: &RequestKey,
) -> Result<Seat> {
    let _own_home = app.wait_to_edit_home(player.id).await;
    for _ in 0..EDIT_TRIES {
        let repeated = app.store.repeated(key, request).await?.is_some();
        let before = read(app, id).await?;
        match before.seat_of(player.id) {
            Some(seat)
                if repeated || request.entry.is_none() || before.status != MatchStatus::Open =>
            {
                return Ok(seat);
            }
            None if repeated => {
                let why = "That request seated you, and you have left since. Join with a new Idempotency-Key.";
                return Err(Failure::new(Code::KeyReused, why));
            }
            _ => seat_for(&before, player.id)?,
        };
        // Before the room is waited for, as the pool may keep a greedy player waiting.
        let arrival =
            parties::bring(app, player.bill(), &before, player, request.entry.clone()).await?;

        let sitting = async {
            let row = read(app, id).await?;
            let is_new = row.seat_of(player.id).is_none();
            if !is_new && (before.seat_of(player.id).is_none() || row.status != MatchStatus::Open) {
                return Ok(None);
            }
            let seat = seat_for(&row, player.id)?;
            let edit = start::if_full(app, arrival.sit(app, Edit::of(row), seat).await?).await?;
            let mut tx = app.store.begin().await?;
            tx.act_as(player.id).await?;
            if is_new {
                admit(app, &mut tx, &edit.row, player).await?;
            }
            let is_stored = tx.repeats(key, request, id.0).await?.is_none()
                && commit::edit(app, tx, edit).await?.is_some();
            Ok::<_, Failure>(is_stored.then_some(seat))
        };
        if let Some(seat) = app.edit_room(id, sitting).await? {
            return Ok(seat);
        }
    }
    Err(contended())
}

async fn admit(app: &App, tx: &mut Tx, row: &MatchRow, player: &Requester) -> Result<()> {
    if tx.is_shut_out(row.id, player.id, player.address).await? {
        return Err(Failure::new(
            Code::Forbidden,
            "The match's creator has removed you, or someone at your address, from it.",
        ));
    }
    events::admit(tx, row, player.id).await?;
    commit::admit_seat(app, tx, player).await
}

/// What joining would bring and risk. It goes through the same steps, and stores none of them.
pub(crate) async fn stakes(
    app: &App,
    player: &Requester,
    row: MatchRow,
    request: Join,
) -> Result<Stakes> {
    let (rules, seat) = (app.rules(&row.settings.game)?, seat_for(&row, player.id)?);
    if rules.has_homes() {
        // Founded only now, it would be founded again with other dice on joining.
        homes::found(app, player.bill(), player.id, rules).await?;
    }
    let arrival = parties::bring(app, player.bill(), &row, player, request.entry).await?;
    arrival.clone().sit(app, Edit::of(row), seat).await?;
    Ok(Stakes { party: arrival.party.map(|party| party.stored.json), stakes: arrival.stakes })
}

/// The player's own seat, the one that is reserved for them, or else the first that is free.
fn seat_for(row: &MatchRow, account: AccountId) -> Result<Seat> {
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
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    seat: Seat,
) -> Result<MatchRow> {
    let (mut tx, mut row) = lock(app, id).await?;
    let holder = row.player(seat).map(|player| player.account).or(row.reserved_for(seat));
    if row.creator != Some(account) && holder != Some(account) {
        return Err(Failure::new(
            Code::Forbidden,
            "Only the match's creator can remove another player.",
        ));
    }
    require_open(&row)?;
    events::require_in_time(&row)?;
    let holder = holder
        .ok_or_else(|| Failure::new(Code::NotFound, format!("Seat {seat} has no player.")))?;
    if let Some(removed) = row.player(seat).filter(|_| holder != account) {
        // Their address too, as guests are free, unless it is the creator's own.
        let creators = row
            .players
            .iter()
            .find(|player| player.account == account)
            .map_or(row.address, |own| own.address);
        let is_shared = removed.address == creators;
        tx.shut_out(id, holder, removed.address.filter(|_| !is_shared)).await?;
    }
    row.seating.reserved.remove(&seat);
    tx.leave_room(&row, holder).await?;
    commit::publish(app, tx, id, &[]).await
}
