//! Changes to a home that the server's own code makes, and that no player asked for.

use std::sync::Arc;

use turnpike_engine::host::{Error, LoadedHome, Rules};
use turnpike_protocol::{AccountId, Code, Failure, Json, MatchId};

use super::{
    Players,
    homes::{self, Home},
};
use crate::{
    admission::{JobOwner, Urgency},
    model::HomeChange,
    store::RequestKey,
    support::{EDIT_TRIES, contended, game_fault, game_refusal},
};

pub(crate) type Change = Arc<dyn Fn(&LoadedHome) -> Result<Json, Error> + Send + Sync>;

/// No address is charged, as the host's code has asked for the work.
fn owner(players: &Players, account: AccountId) -> JobOwner {
    players.admission.rules_pool.owner_for_match(Urgency::Turn, MatchId(account.0), &[])
}

/// Runs the game's code on an account's home.
pub(crate) async fn run<T: Send + 'static>(
    players: &Players,
    account: AccountId,
    job: impl FnOnce() -> T + Send + 'static,
) -> T {
    players.admission.rules_pool.run(owner(players, account), job).await
}

pub(crate) async fn open(
    players: &Players,
    account: AccountId,
    rules: Rules,
) -> Result<(LoadedHome, HomeChange), Failure> {
    let owner = owner(players, account);
    let home =
        homes::found(players, owner, account, rules).await.map_err(|failure| {
            match failure.code {
                Code::Unauthorized => no_such_account(),
                _ => failure,
            }
        })?;
    run(players, account, || home.open()).await.map_err(game_fault)
}

/// False if the change with this key has been made before.
pub(crate) async fn apply(
    players: &Players,
    account: AccountId,
    rules: Rules,
    key: &str,
    change: Change,
) -> Result<bool, Failure> {
    let (key, store) = (RequestKey::for_good(rules.name(), key), &players.store);
    let _editing = homes::lock_for_editing(players, account).await;
    for _ in 0..EDIT_TRIES {
        let (home, change) = (Home::read(store, account, rules).await?, change.clone());
        if store.earlier_result(&key, &account).await.map_err(in_own_words)?.is_some() {
            return Ok(false);
        }
        let changing = run(players, account, move || {
            let (loaded, unchanged) = home.open()?;
            Ok(HomeChange { home: change(&loaded)?, ..unchanged })
        });
        let changed = changing.await.map_err(|error| game_refusal(Code::InvalidDeed, error))?;
        let mut tx = store.begin().await?;
        if !tx.lock_account(account).await? {
            return Err(no_such_account());
        }
        let is_new = tx.claim_key(&key, &account, account.0).await.map_err(in_own_words)?.is_none();
        if is_new && tx.save_home(&changed).await? {
            return Ok(tx.commit().await.map(|()| true)?);
        }
    }
    Err(contended())
}

pub(crate) fn no_such_account() -> Failure {
    Failure::new(Code::NotFound, "There is no such account.")
}

fn in_own_words(failure: Failure) -> Failure {
    match failure.code {
        Code::KeyReused => Failure::new(Code::KeyReused, "That has been given to another account."),
        _ => failure,
    }
}
