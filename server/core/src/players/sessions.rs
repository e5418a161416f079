//! A socket's or a stream's token, for as long as it stays good.

use std::time::Duration;

use tokio::{sync::broadcast::Receiver, time::Instant};
use turnpike_protocol::{AccountId, Code, Failure, http::Account};

use super::Players;
use crate::{admission::ConcurrencyPermit, support::limits::DAY_MS};

/// Checking a token renews it, so one that only a long-lived socket uses does not expire.
const CHECK_EVERY: Duration = Duration::from_millis(DAY_MS);

pub(crate) struct Session {
    pub(crate) account: Account,
    token: String,
    revocations: Receiver<AccountId>,
    check_at: Instant,
    _counted: ConcurrencyPermit<AccountId>,
}

impl Session {
    pub(crate) async fn new(players: &Players, token: String) -> Result<Self, Failure> {
        // Subscribe before authenticating, or a revocation between the two would be missed.
        let revocations = players.revocations.subscribe();
        let account = authenticate(players, &token).await?;
        let _counted = players.admission.limits.sockets_of_an_account.acquire(account.id)?;
        Ok(Self { account, token, revocations, check_at: Instant::now() + CHECK_EVERY, _counted })
    }

    /// Waits until the token may have been revoked. It can be cancelled without losing anything.
    pub(crate) async fn maybe_revoked(&mut self) {
        while self.revocations.recv().await.is_ok_and(|account| account != self.account.id) {}
    }

    pub(crate) fn is_due(&self) -> bool {
        self.check_at <= Instant::now()
    }

    pub(crate) async fn check(&mut self, players: &Players) -> Result<(), Failure> {
        self.check_at = Instant::now() + CHECK_EVERY;
        self.account = authenticate(players, &self.token).await?;
        players.presence.rename(&self.account);
        Ok(())
    }
}

pub(crate) async fn authenticate(players: &Players, token: &str) -> Result<Account, Failure> {
    let why = "That token is not valid here. Log in, or become a guest.";
    let holder = players.store.account_by_token(token).await?;
    let holder = holder.ok_or_else(|| Failure::new(Code::Unauthorized, why))?;
    holder.check_not_banned(Code::Unauthorized)?;
    Ok(holder.account)
}
