//! Stores a match's ending. The game's code for homes and results runs first, outside the transaction.

use std::{collections::BTreeMap, sync::Arc};

use turnpike_engine::host::{Position, Rules, Settled, Versioned};
use turnpike_protocol::{AccountId, MatchId, Seat};

use super::Runtime;
use crate::{
    admission::Urgency,
    model::{FinalState, HomeChange, Settlement, Write, WriteResult},
    players::{
        homes::{self, Home},
        results, worlds,
    },
    store,
};

pub(super) async fn write(runtime: &Runtime, write: &Write, finish: &FinalState) -> WriteResult {
    let (mut editing, mut editing_world) = (Vec::new(), None);
    loop {
        let settling = settle(runtime, write.id, finish.clone(), editing_world.is_some());
        let settlement = match settling.await {
            Ok(settlement) => Arc::new(settlement),
            Err(error) => {
                tracing::error!("cannot settle the match yet: {error}");
                return WriteResult::Unknown;
            }
        };
        if let Some(world) = settlement.world.as_ref().filter(|_| editing_world.is_none()) {
            editing_world = Some(worlds::lock_for_editing(&runtime.players, world.game).await);
        }
        let settled = Write { settlement: Some(settlement.clone()), ..write.clone() };
        match runtime.store.write(settled).await {
            // Lock the homes, or a loser could delay the ending by changing theirs repeatedly.
            WriteResult::Outdated if editing.is_empty() => {
                editing_world = None;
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
    holds_the_world: bool,
) -> store::Result<Settlement> {
    // A home may have been changed since under a newer script than the match's own.
    let newest = runtime.games.rules(position.rules().name()).ok();
    let rules = newest
        .filter(|newest| newest.version() > position.rules().version())
        .unwrap_or(position.rules());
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
    // Every trader waits for a job that holds the world's lock, so no address's debts may delay it.
    let charged = if holds_the_world { &[][..] } else { &addresses };
    let owner = runtime.admission.rules_pool.owner_for_match(Urgency::Turn, id, charged);
    let settling = runtime.admission.rules_pool.run(owner, move || {
        (settle_homes(id, rules, &position, homes), position.verdict(&away, &conduct))
    });
    let ((settlement, mut sentences), verdict) = settling.await;
    let mut settlement = Settlement { accounts, ..settlement };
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

/// Each home finds the shared world as the one before it left it. Also returns what changed in each
/// home, in sentences.
fn settle_homes(
    id: MatchId,
    rules: Rules,
    position: &Position,
    homes: Vec<(Seat, Home, Vec<Seat>)>,
) -> (Settlement, BTreeMap<AccountId, Vec<String>>) {
    let (mut settlement, mut sentences) = (Settlement::default(), BTreeMap::new());
    let mut world = homes.first().map(|(_, home, _)| home.world.clone()).unwrap_or_default();
    for (seat, mut home, same_address) in homes {
        home.world = world.clone();
        let settled = home.open().and_then(|(loaded, change)| {
            Ok((loaded.settle(id, position, seat, same_address)?, change))
        });
        match settled {
            Ok((Settled { home, world: changed, changes }, change)) => {
                if let Some(json) = changed {
                    settlement.world = Some(world.change_to(rules, json.clone()));
                    world.stored = Some(Versioned { json, rules_version: rules.version() });
                }
                sentences.insert(change.account, changes);
                settlement.homes.push(HomeChange { home, ..change });
            }
            Err(fault) => {
                tracing::error!(%seat, "cannot apply the match to a player's home: {fault}")
            }
        }
    }
    (settlement, sentences)
}
