//! Reading and changing an account's home in a game. The game's code runs on the rules pool, outside
//! any transaction, and its result is stored only if the home has not changed meanwhile.

use turnpike_engine::host::{Fault, Rules, Stay, StoredHome};
use turnpike_protocol::{AccountId, Code, Failure, Json, MatchId};

use crate::{
    app::App,
    clock::now_ms,
    pool::Bill,
    random,
    room::{failed, refused},
    store::{self, Store, homes::HomeChange, requests::RequestKey},
};

/// Only another server's change, or a match's ending, makes one go round again.
pub(crate) const EDIT_TRIES: usize = 32;

pub(crate) fn contended() -> Failure {
    Failure::new(Code::Unavailable, "Too many changes to it came at once. Send it again.")
}

/// A home as the store had it at one moment, or one that has yet to be founded.
pub(crate) struct Home {
    account: AccountId,
    rules: Rules,
    stored: StoredHome,
}

impl Home {
    pub(crate) async fn read(
        store: &Store,
        account: AccountId,
        rules: Rules,
    ) -> store::Result<Self> {
        let unfounded =
            || StoredHome { home: None, away: Vec::new(), seed: random::secret(), changes: 0 };
        Ok(Self {
            account,
            rules,
            stored: store.home(account, rules.name()).await?.unwrap_or_else(unfounded),
        })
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

    /// Runs the game's code. The change that it gives leaves the home as it is.
    pub(crate) fn visit(self) -> Result<(Stay, HomeChange), Fault> {
        let Self { account, rules, stored } = self;
        let (seed, changes) = (stored.seed.clone(), stored.changes);
        let stay = rules.visit(stored, now_ms())?;
        let change = HomeChange { account, rules, seed, changes, home: stay.stored().clone() };
        Ok((stay, change))
    }
}

/// A new home is stored at once, so that what it offers is still there to be taken.
pub(crate) async fn found(
    app: &App,
    bill: Bill,
    account: AccountId,
    rules: Rules,
) -> Result<Home, Failure> {
    let home = Home::read(&app.store, account, rules).await?;
    if home.is_founded() {
        return Ok(home);
    }
    let (_, change) = app.rules_pool.run(bill, || home.visit()).await.map_err(failed)?;
    let mut tx = app.store.begin().await?;
    tx.act_as(account).await?;
    // If another request has founded it meanwhile, that one stands.
    tx.save_home(&change).await?;
    tx.commit().await?;
    Ok(Home::read(&app.store, account, rules).await?)
}

pub(crate) async fn look(
    app: &App,
    bill: Bill,
    account: AccountId,
    rules: Rules,
) -> Result<Json, Failure> {
    let home = found(app, bill, account, rules).await?;
    app.rules_pool.run(bill, || home.visit()?.0.look()).await.map_err(failed)
}

/// Gives the look of the home afterwards.
pub(crate) async fn act(
    app: &App,
    bill: Bill,
    account: AccountId,
    rules: Rules,
    deed: Json,
    key: &RequestKey,
) -> Result<Json, Failure> {
    let _editing = app.wait_to_edit_home(account).await;
    for _ in 0..EDIT_TRIES {
        // In this order, so that a repeat is never judged against the home that its first sending left.
        let home = Home::read(&app.store, account, rules).await?;
        if app.store.repeated(key, &deed).await?.is_some() {
            return look(app, bill, account, rules).await;
        }
        let sent = deed.clone();
        let acting = app.rules_pool.run(bill, move || {
            let (stay, change) = home.visit()?;
            let stay = stay.act(&sent)?;
            Ok((stay.look()?, HomeChange { home: stay.stored().clone(), ..change }))
        });
        let (look, change) = acting.await.map_err(|error| refused(Code::InvalidDeed, error))?;
        let mut tx = app.store.begin().await?;
        tx.act_as(account).await?;
        if tx.repeats(key, &deed, account.0).await?.is_none() && tx.save_home(&change).await? {
            tx.commit().await?;
            return Ok(look);
        }
    }
    Err(contended())
}
