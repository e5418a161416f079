//! A new match with the settings of a finished one, in which its players have the same seats.

use turnpike_protocol::{Code, Failure, MatchId, MatchStatus, Seat};

use super::{Lobby, Requester, Result, commit, new_row, read, start};
use crate::{
    model::{AccountStatus, MatchRow, Settings},
    store::{Edit, RequestKey},
    support::{EDIT_TRIES, contended, random},
};

/// Creates the rematch. Everyone who asks while it is open gets the same one.
pub(crate) async fn rematch(
    lobby: &Lobby,
    caller: &Requester,
    id: MatchId,
    key: &RequestKey,
) -> Result<MatchRow> {
    for _ in 0..EDIT_TRIES {
        let ended = read(lobby, id).await?;
        let own = ended.players.iter().find(|player| player.account == caller.id);
        if !own.map_or(ended.creator == Some(caller.id), |player| !player.is_removed) {
            let why = "Only a match's players can ask for a rematch.";
            return Err(Failure::new(Code::Forbidden, why));
        }
        if ended.status != MatchStatus::Over {
            return Err(Failure::new(Code::NotOver, "The match is not over yet."));
        }
        if let Some(first) = lobby.store.earlier_result(key, &()).await? {
            return read(lobby, MatchId(first)).await;
        }
        let earlier = match ended.rematch {
            Some(earlier) => lobby.store.match_by_id(earlier).await?,
            None => None,
        };
        if let Some(earlier) = earlier.filter(|earlier| match earlier.status {
            MatchStatus::Open => true,
            MatchStatus::Running => earlier.seat_of(caller.id).is_some(),
            MatchStatus::Over => false,
        }) {
            return Ok(earlier);
        }
        let edit = start::if_full(lobby, Edit::of_new(row_after(lobby, &ended, caller)?)).await?;
        let mut tx = lobby.store.begin().await?;
        tx.lock_active_account(caller.id).await?;
        if tx.claim_key(key, &(), edit.row.id.0).await?.is_none()
            && commit::apply(lobby, &mut tx, &edit).await?
            && tx.set_rematch(&ended, &edit.row).await?
        {
            return commit::publish(lobby, tx, edit.row.id, &[id]).await;
        }
    }
    Err(contended())
}

fn row_after(lobby: &Lobby, ended: &MatchRow, caller: &Requester) -> Result<MatchRow> {
    let old = ended.settings.clone();
    let seats_for_humans = match ended.started {
        true => ended.players.last().map_or(0, |last| last.seat.0 + 1),
        false => old.seats - old.bots,
    };
    let rules = lobby.games.rules(&old.game)?;
    let settings = Settings {
        // The host may have edited or removed the track since.
        options: lobby.config().content.resolve(rules, old.options),
        bots: old.seats - seats_for_humans,
        seed: if old.seed_chosen { old.seed.clone() } else { random::secret() },
        rated: lobby.config().rates_rooms && !old.seed_chosen && !rules.is_cooperative(),
        ..old
    };
    let mut row = new_row(Some(caller.id), Some(caller.address), settings);
    let reservation = |seat| match ended.player(seat) {
        Some(player) => (player.account_status == AccountStatus::Good && !player.is_removed)
            .then_some((seat, Some(player.account))),
        None => ended.started.then_some((seat, None)),
    };
    row.seating.reserved = Seat::all(seats_for_humans.into()).filter_map(reservation).collect();
    Ok(row)
}
