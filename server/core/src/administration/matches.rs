//! Looking at unfinished matches, ending one, and removing a player from one.

use turnpike_protocol::{AccountId, Code, Failure, MatchId, MatchStatus};

use super::{Result, check_may_act_on, lock_target};
use crate::{
    model::{Actor, GameRegistry, MatchRow, host_api::HostMatch},
    store::{
        self, Store,
        tables::{
            listing::{Filter, Scope},
            notices::Notice,
        },
    },
};

/// The newest first, each with the time at which its present wait began.
pub(crate) async fn unfinished(
    store: &Store,
    before: Option<MatchId>,
    limit: u32,
) -> Result<Vec<(MatchRow, u64)>> {
    let mut all = Vec::new();
    for row in store
        .matches(Filter { scope: Scope::Unfinished, status: None, game: None, before, limit })
        .await?
    {
        let since_ms = store.open_turn(row.id).await?.map_or(row.created_ms, |turn| {
            let opened_ms =
                turn.not_before_ms.saturating_sub(row.settings.min_turn_ms.unwrap_or(0));
            turn.thinking_since_ms.into_values().min().unwrap_or(opened_ms)
        });
        all.push((row, since_ms));
    }
    Ok(all)
}

pub(crate) async fn with_external_ids(
    store: &Store,
    games: &GameRegistry,
    row: &MatchRow,
    origin: &str,
) -> store::Result<HostMatch> {
    Ok(HostMatch {
        info: row.describe_to_the_host(origin, games),
        external_ids: store.external_ids(row.id).await?,
    })
}

fn over_already(row: &MatchRow) -> Failure {
    Failure::new(Code::AlreadyStarted, format!("{} is over already", row.code))
}

pub(crate) async fn end(store: &Store, actor: &Actor, row: &MatchRow) -> Result<()> {
    let mut tx = store.begin().await?;
    for account in row.accounts().chain(row.creator) {
        if let Some(stored) = tx.account(account).await? {
            check_may_act_on(actor, stored.account.role)?;
        }
    }
    if !tx.stop_match(row.id).await? {
        return Err(over_already(row));
    }
    Ok(tx.commit_audited(actor, "end", None, &row.code).await?)
}

/// Before the start it frees the seat, and after the start the player resigns. They cannot come back.
pub(crate) async fn remove(
    store: &Store,
    actor: &Actor,
    row: &MatchRow,
    account: AccountId,
) -> Result<()> {
    let (mut tx, target) = lock_target(store, actor, account).await?;
    // A running match is not locked, as that could deadlock with a batch that ends it.
    let locked = if row.status == MatchStatus::Open { tx.lock_match(row.id).await? } else { None };
    let row = locked.as_ref().unwrap_or(row);
    if row.seat_of(account).is_none() {
        let why = format!("{} has no seat in {}", target.account.name, row.code);
        return Err(Failure::new(Code::NotFound, why));
    }
    match row.status {
        MatchStatus::Open => {
            tx.record_removal(row.id, account, None).await?;
            tx.leave_room(row, account).await?;
        }
        MatchStatus::Running => tx.remove_from_running_match(row.id, account).await?,
        MatchStatus::Over => return Err(over_already(row)),
    }
    tx.add_notice(Notice::MatchChanged(row.id)).await?;
    tx.commit_audited(actor, "remove", Some(account), &row.code).await?;
    Ok(store.wake_matches_of(account).await?)
}
