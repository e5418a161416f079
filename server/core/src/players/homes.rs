//! Reading and changing an account's home in a game. The game's code runs on the rules pool, outside
//! any transaction, and its result is stored only if the home has not changed meanwhile.

use tokio::sync::{Mutex, OwnedMutexGuard};
use turnpike_engine::host::{Fault, LoadedHome, Rules, StoredHome, Versioned};
use turnpike_protocol::{AccountId, Code, Failure, Json, MatchId};

use super::{
    Players,
    worlds::{self, World},
};
use crate::{
    admission::{JobOwner, Urgency},
    model::{HomeChange, WorldChange},
    store::{RequestKey, Result, Store, fair_share},
    support::{EDIT_TRIES, contended, game_fault, game_refusal, now_ms, random},
};

/// A home as the store had it at one moment, or one that has yet to be founded.
pub(crate) struct Home {
    account: AccountId,
    rules: Rules,
    stored: StoredHome,
    pub(crate) world: World,
}

impl Home {
    pub(crate) async fn read(store: &Store, account: AccountId, rules: Rules) -> Result<Self> {
        let (stored, world) =
            (store.home(account, rules.name()).await?, World::read(store, rules).await?);
        Ok(Self { account, rules, stored: stored.unwrap_or_else(empty), world })
    }

    /// A home that has yet to be founded, in a shared world that nobody has changed.
    pub(crate) fn unfounded(account: AccountId, rules: Rules) -> Self {
        Self { account, rules, stored: empty(), world: World::default() }
    }

    pub(crate) fn is_founded(&self) -> bool {
        self.stored.home.is_some()
    }

    pub(crate) fn has_a_party_in(&self, id: MatchId) -> bool {
        self.stored.away.iter().any(|(away, _)| *away == id)
    }

    /// With other content, which the game's code has yet to accept.
    pub(crate) fn replaced_by(mut self, json: Json) -> Self {
        self.stored.home = Some(Versioned { json, rules_version: self.rules.version() });
        self
    }

    /// As if its party had left that match.
    pub(crate) fn recall_from(mut self, id: MatchId) -> Self {
        self.stored.away.retain(|(away, _)| *away != id);
        self
    }

    /// Runs the game's code. The returned change is a no-op, for the caller to fill in.
    pub(crate) fn open(self) -> Result<(LoadedHome, HomeChange), Fault> {
        let Self { account, rules, stored, world } = self;
        let (seed, changes) = (stored.seed.clone(), stored.changes);
        let loaded = rules.visit(StoredHome { world: world.stored, ..stored }, now_ms())?;
        let (game, rules_version, home) = (rules.name(), rules.version(), loaded.stored().clone());
        let change = HomeChange { account, game, rules_version, seed, changes, home };
        Ok((loaded, change))
    }
}

fn empty() -> StoredHome {
    StoredHome { home: None, away: Vec::new(), seed: random::secret(), changes: 0, world: None }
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
    let request = DeedRequest { players, account, rules, deed, key };
    for _ in 0..EDIT_TRIES {
        let Some(outcome) = request.work_out(owner).await? else { break };
        let look = match outcome.world {
            Some(_) => fair_share::as_one_transaction(request.store_in_turn(outcome)).await?,
            None => request.store(outcome).await?,
        };
        if let Some(look) = look {
            return Ok(look);
        }
    }
    match players.store.earlier_result(key, &request.deed).await? {
        Some(_) => look(players, owner, account, rules).await,
        None => Err(contended()),
    }
}

struct DeedRequest<'a> {
    players: &'a Players,
    account: AccountId,
    rules: Rules,
    deed: Json,
    key: &'a RequestKey,
}

/// What a deed would change, and the player's view of the home afterwards.
struct DeedOutcome {
    home: HomeChange,
    world: Option<WorldChange>,
    look: Json,
}

impl DeedRequest<'_> {
    /// `None` if the request has been carried out before.
    async fn work_out(&self, owner: JobOwner) -> Result<Option<DeedOutcome>, Failure> {
        let &Self { players, account, rules, key, .. } = self;
        // In this order, so that a retry is never applied to the home that its first try changed.
        let home = Home::read(&players.store, account, rules).await?;
        if players.store.earlier_result(key, &self.deed).await?.is_some() {
            return Ok(None);
        }
        let (deed, world) = (self.deed.clone(), home.world.clone());
        let acting = players.admission.rules_pool.run(owner, move || {
            let (loaded, change) = home.open()?;
            let loaded = loaded.act(&deed)?;
            Ok(Some(DeedOutcome {
                home: HomeChange { home: loaded.stored().clone(), ..change },
                world: loaded.changed_world().map(|json| world.change_to(rules, json.clone())),
                look: loaded.look()?,
            }))
        });
        acting.await.map_err(|error| game_refusal(Code::InvalidDeed, error))
    }

    /// Returns the view of the home, or `None` if the outcome is out of date.
    async fn store(&self, outcome: DeedOutcome) -> Result<Option<Json>, Failure> {
        let mut tx = self.players.store.begin().await?;
        tx.lock_active_account(self.account).await?;
        if tx.claim_key(self.key, &self.deed, self.account.0).await?.is_some()
            || !tx.save_home(&outcome.home).await?
        {
            return Ok(None);
        }
        if let Some(world) = &outcome.world {
            if !tx.lock_world(world).await? {
                return Ok(None);
            }
            tx.save_world(world).await?;
        }
        tx.commit().await?;
        Ok(Some(outcome.look))
    }

    /// Stores a change to the shared world under this server's lock on it. If others got in first, the
    /// deed is worked out again. That job is charged to no address, as every trader waits for it.
    async fn store_in_turn(&self, outcome: DeedOutcome) -> Result<Option<Json>, Failure> {
        let _editing = worlds::lock_for_editing(self.players, self.rules.name()).await;
        if let Some(look) = self.store(outcome).await? {
            return Ok(Some(look));
        }
        let pool = &self.players.admission.rules_pool;
        let owner = pool.owner_for_match(Urgency::Turn, MatchId(self.account.0), &[]);
        match self.work_out(owner).await? {
            Some(outcome) => self.store(outcome).await,
            None => Ok(None),
        }
    }
}
