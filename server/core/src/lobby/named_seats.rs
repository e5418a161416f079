//! A match that the host makes with its players named. It starts at once.

use turnpike_protocol::{
    Code, Failure, MatchId, Seat,
    http::{Account, NewMatch},
};

use super::{Lobby, Result, commit, existing, new_row, parties, settings, start};
use crate::{
    model::{
        Actor, MatchRow,
        host_api::{NamedSeat, NewHostMatch},
        outside_logins::HOST_ISSUER,
    },
    store::{Edit, RequestKey},
    support::{EDIT_TRIES, contended},
};

pub(crate) async fn create(
    lobby: &Lobby,
    actor: &Actor,
    request: &NewHostMatch,
    key: &RequestKey,
) -> Result<MatchRow> {
    for _ in 0..EDIT_TRIES {
        if let Some(first) = lobby.store.earlier_result(key, request).await? {
            return existing(&mut lobby.store.begin().await?, MatchId(first)).await;
        }
        lobby.check_not_draining()?;
        let edit = seat_all(lobby, request).await?;
        let mut tx = lobby.store.begin().await?;
        // `arrivals` is in the order in which accounts are locked.
        for &account in &edit.arrivals {
            tx.lock_active_account(account).await.map_err(|_| contended())?;
        }
        if tx.claim_key(key, request, edit.row.id.0).await?.is_none()
            && commit::apply(lobby, &mut tx, &edit).await?
        {
            tx.audit(actor, "make-match", None, &edit.row.code).await?;
            return commit::publish(lobby, tx, edit.row.id, &[]).await;
        }
    }
    Err(contended())
}

async fn seat_all(lobby: &Lobby, request: &NewHostMatch) -> Result<Edit> {
    let usual = NewMatch::builder()
        .game(&request.game)
        .seats(request.seats.len() as u32)
        .maybe_options(request.options.clone())
        .maybe_turn_ms(request.turn_ms)
        .maybe_min_turn_ms(request.min_turn_ms)
        .maybe_seed(request.seed.clone())
        .maybe_private(request.private);
    let mut settings =
        settings::check_on_the_pool(lobby, lobby.games.rules(&request.game)?, usual.build())
            .await?;
    settings.rated &= request.rated;
    let (mut edit, all) =
        (Edit::of_new(new_row(None, None, settings)), Seat::all(request.seats.len()));
    let all = Vec::from_iter(all);
    for (&seat, named) in all.iter().zip(&request.seats) {
        let take_seat = async {
            let Some(account) = player(lobby, named).await? else { return Ok(edit) };
            if edit.arrivals.contains(&account.id) {
                return Err(Failure::new(Code::BadRequest, "that player has another seat"));
            }
            let (owner, player) = (
                start::owner(lobby, &edit.row),
                parties::new_player(account.id, &account.name, None),
            );
            let joiner =
                parties::bring_for(lobby, owner, &edit.row, player, named.entry.clone()).await?;
            joiner.sit(lobby, edit, seat).await
        };
        edit = take_seat
            .await
            .map_err(|why| Failure::new(why.code, format!("seats[{seat}]: {why}")))?;
    }
    start::with_seats(lobby, edit, all).await
}

async fn player(lobby: &Lobby, named: &NamedSeat) -> Result<Option<Account>> {
    let id = match (named.account, &named.external_id) {
        (None, None) if named.entry.is_none() => return Ok(None),
        (Some(id), None) => Some(id),
        (None, Some(external_id)) if external_id.contains('\0') => None,
        (None, Some(external_id)) => lobby.store.account_of(HOST_ISSUER, external_id).await?,
        _ => {
            return Err(Failure::new(
                Code::BadRequest,
                "give either an account or an external_id, or nothing for a bot",
            ));
        }
    };
    let unknown = || Failure::new(Code::NotFound, "there is no such account");
    let details =
        lobby.store.account_details(id.ok_or_else(unknown)?).await?.ok_or_else(unknown)?;
    match details.ban {
        Some(_) => Err(Failure::new(Code::Forbidden, "that player is banned")),
        None => Ok(Some(details.account)),
    }
}
