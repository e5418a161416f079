//! Reading and changing an account's home in a game. The game's code runs on the rules pool, outside
//! any transaction, and its result is stored only if the home has not changed meanwhile.

use tokio::sync::{Mutex, OwnedMutexGuard};
use turnpike_engine::host::{Fault, LoadedHome, Rules, StoredHome};
use turnpike_protocol::{AccountId, Code, Failure, Json, MatchId};

use super::Players;
use crate::{
    admission::JobOwner,
    model::HomeChange,
    store::{RequestKey, Result, Store},
    support::{EDIT_TRIES, contended, game_fault, game_refusal, now_ms, random},
};

/// A home as the store had it at one moment, or one that has yet to be founded.
pub(crate) struct Home {
    account: AccountId,
    rules: Rules,
    stored: StoredHome,
}

impl Home {
    pub(crate) async fn read(store: &Store, account: AccountId, rules: Rules) -> Result<Self> {
        Ok(match store.home(account, rules.name()).await? {
            Some(stored) => Self { account, rules, stored },
            None => Self::unfounded(account, rules),
        })
    }

    pub(crate) fn unfounded(account: AccountId, rules: Rules) -> Self {
        let stored =
            StoredHome { home: None, away: Vec::new(), seed: random::secret(), changes: 0 };
        Self { account, rules, stored }
    }

    pub(crate) fn is_founded(&self) -> bool {
        self.stored.home.is_some()
    }

    pub(crate) fn has_a_party_in(&self, id: MatchId) -> bool {
        self.stored.away.iter().any(|(away, _)| *away == id)
    }

    /// As if its party had left that match.
    pub(crate) fn recall_from(mut self, id: MatchId) -> Self {
        self.stored.away.retain(|(away, _)| *away != id);
        self
    }

    /// Runs the game's code. The returned change is a no-op, for the caller to fill in.
    pub(crate) fn open(self) -> Result<(LoadedHome, HomeChange), Fault> {
        let Self { account, rules, stored } = self;
        let (seed, changes) = (stored.seed.clone(), stored.changes);
        let loaded = rules.visit(stored, now_ms())?;
        let (game, rules_version, home) = (rules.name(), rules.version(), loaded.stored().clone());
        let change = HomeChange { account, game, rules_version, seed, changes, home };
        Ok((loaded, change))
    }
}

/// Waits for this server's other changes to an account's homes. That only saves retries, as the store
/// refuses a change that is out of date.
pub(crate) async fn lock_for_editing(players: &Players, account: AccountId) -> OwnedMutexGuard<()> {
    players.home_locks.get_or(account, Mutex::default).lock_owned().await
}

/// Reads a home, or founds it. It is stored at once, so that its random offers stay the same.
pub(crate) async fn found(
    players: &Players,
    owner: JobOwner,
    account: AccountId,
    rules: Rules,
) -> Result<Home, Failure> {
    let home = Home::read(&players.store, account, rules).await?;
    if home.is_founded() {
        return Ok(home);
    }
    let (_, change) =
        players.admission.rules_pool.run(owner, || home.open()).await.map_err(game_fault)?;
    let mut tx = players.store.begin().await?;
    tx.lock_active_account(account).await?;
    // If another request has founded it meanwhile, that one stands.
    tx.save_home(&change).await?;
    tx.commit().await?;
    Ok(Home::read(&players.store, account, rules).await?)
}

pub(crate) async fn look(
    players: &Players,
    owner: JobOwner,
    account: AccountId,
    rules: Rules,
) -> Result<Json, Failure> {
    let home = found(players, owner, account, rules).await?;
    players.admission.rules_pool.run(owner, || home.open()?.0.look()).await.map_err(game_fault)
}

/// Applies a deed, and returns the player's view of the home afterwards.
pub(crate) async fn act(
    players: &Players,
    owner: JobOwner,
    account: AccountId,
    rules: Rules,
    deed: Json,
    key: &RequestKey,
) -> Result<Json, Failure> {
    let _editing = lock_for_editing(players, account).await;
    for _ in 0..EDIT_TRIES {
        // In this order, so that a retry is never applied to the home that its first try changed.
        let home = Home::read(&players.store, account, rules).await?;
        if players.store.earlier_result(key, &deed).await?.is_some() {
            return look(players, owner, account, rules).await;
        }
        let sent = deed.clone();
        let acting = players.admission.rules_pool.run(owner, move || {
            let (loaded, change) = home.open()?;
            let loaded = loaded.act(&sent)?;
            Ok((loaded.look()?, HomeChange { home: loaded.stored().clone(), ..change }))
        });
        let (look, change) =
            acting.await.map_err(|error| game_refusal(Code::InvalidDeed, error))?;
        let mut tx = players.store.begin().await?;
        tx.lock_active_account(account).await?;
        if tx.claim_key(key, &deed, account.0).await?.is_none() && tx.save_home(&change).await? {
            tx.commit().await?;
            return Ok(look);
        }
    }
    Err(contended())
}
