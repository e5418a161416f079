//! Stores a match's ending. The game's code for homes and results runs first, outside the transaction.

use std::{collections::BTreeMap, sync::Arc};

use turnpike_engine::host::Settled;
use turnpike_protocol::{MatchId, Seat};

use super::Runtime;
use crate::{
    admission::Urgency,
    model::{FinalState, HomeChange, Settlement, Write, WriteResult},
    players::{
        homes::{self, Home},
        results,
    },
    store,
};

pub(super) async fn write(runtime: &Runtime, write: &Write, finish: &FinalState) -> WriteResult {
    let mut editing = Vec::new();
    loop {
        let settlement = match settle(runtime, write.id, finish.clone()).await {
            Ok(settlement) => Arc::new(settlement),
            Err(error) => {
                tracing::error!("cannot settle the match yet: {error}");
                return WriteResult::Unknown;
            }
        };
        let settled = Write { settlement: Some(settlement.clone()), ..write.clone() };
        match runtime.store.write(settled).await {
            // Lock the homes, or a loser could delay the ending by changing theirs repeatedly.
            WriteResult::Outdated if editing.is_empty() => {
                for &account in &settlement.accounts {
                    editing.push(homes::lock_for_editing(&runtime.players, account).await);
                }
            }
            WriteResult::Outdated => {}
            written => return written,
        }
    }
}

/// A game's fault is only logged, as failing the write would keep the match from ever ending.
async fn settle(
    runtime: &Runtime,
    id: MatchId,
    FinalState { position, away, conduct }: FinalState,
) -> store::Result<Settlement> {
    let rules = position.rules();
    let Some(row) = runtime.store.match_by_id(id).await? else { return Ok(Settlement::default()) };
    let (addresses, mut players) = (row.owner_addresses(|_| true), row.players.clone());
    players.sort_by_key(|player| player.account);
    let mut homes = Vec::new();
    for player in players.iter().filter(|_| rules.has_homes()) {
        let home = Home::read(&runtime.store, player.account, rules).await?;
        let neighbours = players.iter().filter(|other| {
            other.seat != player.seat && other.address.is_some() && other.address == player.address
        });
        let same_address = Vec::from_iter(neighbours.map(|other| other.seat));
        homes.extend(home.has_a_party_in(id).then_some((player.seat, home, same_address)));
    }
    let accounts = players.iter().map(|player| player.account).collect();
    let owner = runtime.admission.rules_pool.owner_for_match(Urgency::Turn, id, &addresses);
    let settling = runtime.admission.rules_pool.run(owner, move || {
        let bring_home = |(seat, home, same_address): (Seat, Home, _)| {
            let settled = home.open().and_then(|(loaded, change)| {
                let Settled { home, changes } = loaded.settle(id, &position, seat, same_address)?;
                let sentences = (change.account, changes);
                Ok((HomeChange { home, ..change }, sentences))
            });
            settled
                .inspect_err(|fault| tracing::error!(%seat, "cannot apply the match to a player's home: {fault}"))
                .ok()
        };
        (homes.into_iter().filter_map(bring_home).collect(), position.verdict(&away, &conduct))
    });
    let ((homes, mut sentences), verdict): ((_, BTreeMap<_, _>), _) = settling.await;
    let mut settlement = Settlement { accounts, homes, ..Settlement::default() };
    match verdict {
        Ok(verdict) => {
            settlement.results =
                results::of_players(&runtime.store, &row, &verdict, rules.is_cooperative()).await?;
            for result in &mut settlement.results {
                result.summary.at_home = sentences.remove(&result.account).unwrap_or_default();
            }
            settlement.records = results::records(&row, &verdict);
        }
        Err(fault) => tracing::error!("no results are recorded for the match: {fault}"),
    }
    Ok(settlement)
}
