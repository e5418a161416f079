//! What a player would bring to a match and risk in it, before they join.

use turnpike_protocol::{Code, Json, http::Stakes};

use super::{
    Lobby, Requester, Result, parties,
    seats::{check_not_removed, seat_for},
};
use crate::{model::MatchRow, players::homes, store::Edit, support::game_fault};

/// It goes through the same steps as joining, and stores none of them.
pub(crate) async fn of_entry(
    lobby: &Lobby,
    player: &Requester,
    row: MatchRow,
    entry: Option<Json>,
) -> Result<Stakes> {
    let (rules, seat) = (lobby.games.rules(&row.settings.game)?, seat_for(&row, player.id)?);
    if rules.has_homes() {
        // Store a new home now, or joining would found a different one from another seed.
        homes::found(&lobby.players, player.owner(), player.id, rules).await?;
    }
    let joiner = parties::bring(lobby, player.owner(), &row, player, entry.clone()).await?;
    joiner.clone().sit(lobby, Edit::of(row), seat).await?;
    let party = joiner.party.map(|party| party.stored.json);
    Ok(Stakes { entry, party, stakes: joiner.stakes, warning: joiner.warning })
}

/// The stakes of the player's own entry if they are seated. Otherwise those of the first entry that
/// the game accepts: the one from the match before a rematch, the game's suggestion, or none.
pub(crate) async fn of_suggestion(
    lobby: &Lobby,
    player: &Requester,
    row: MatchRow,
) -> Result<Stakes> {
    if row.seat_of(player.id).is_some() {
        let own = lobby.store.entry(row.id, player.id).await?;
        return of_entry(lobby, player, row, own).await;
    }
    check_not_removed(&mut lobby.store.begin().await?, &row, player).await?;
    let earlier = lobby.store.entry_before_rematch(row.id, player.id).await?;
    for entry in earlier.into_iter().chain(suggestion(lobby, player, &row).await?) {
        match of_entry(lobby, player, row.clone(), Some(entry)).await {
            Err(refusal) if refusal.code == Code::InvalidEntry => {}
            stakes => return stakes,
        }
    }
    of_entry(lobby, player, row, None).await
}

async fn suggestion(lobby: &Lobby, player: &Requester, row: &MatchRow) -> Result<Option<Json>> {
    let (rules, options) = (lobby.games.rules(&row.settings.game)?, row.settings.options.clone());
    if !rules.has_homes() || row.settings.seed_chosen {
        return Ok(None);
    }
    let home = homes::found(&lobby.players, player.owner(), player.id, rules).await?;
    let suggest = move || home.open()?.0.suggest(&options);
    lobby.admission.rules_pool.run(player.owner(), suggest).await.map_err(game_fault)
}
