//! A socket's or a stream's token, for as long as it stays good.

use std::time::Duration;

use tokio::{sync::broadcast::Receiver, time::Instant};
use turnpike_protocol::{AccountId, Failure, http::Account};

use crate::{app::App, http::authenticate, limits::DAY_MS, quotas::Held};

/// So that a token which only a socket uses does not expire.
const CHECK_EVERY: Duration = Duration::from_millis(DAY_MS);

pub(crate) struct Pass {
    pub(crate) account: Account,
    token: String,
    revocations: Receiver<AccountId>,
    check_at: Instant,
    _counted: Held<AccountId>,
}

impl Pass {
    pub(crate) async fn new(app: &App, token: String) -> Result<Self, Failure> {
        // First, or a revocation could fall between the two.
        let revocations = app.revocations.subscribe();
        let account = authenticate(app, &token).await?;
        let _counted = app.quotas.sockets_of_an_account.hold(account.id)?;
        Ok(Self { account, token, revocations, check_at: Instant::now() + CHECK_EVERY, _counted })
    }

    /// Waits until the token may have been revoked. It can be cancelled without losing anything.
    pub(crate) async fn doubted(&mut self) {
        while self.revocations.recv().await.is_ok_and(|account| account != self.account.id) {}
    }

    pub(crate) fn is_due(&self) -> bool {
        self.check_at <= Instant::now()
    }

    pub(crate) async fn check(&mut self, app: &App) -> Result<(), Failure> {
        self.check_at = Instant::now() + CHECK_EVERY;
        authenticate(app, &self.token).await.map(drop)
    }
}
