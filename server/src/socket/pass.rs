//! A socket's token, for as long as it stays good.

use std::time::Duration;

use tokio::{
    sync::broadcast::{Receiver, error::RecvError},
    time::{Instant, sleep_until},
};
use turnpike_protocol::{AccountId, Failure, http::Account};

use crate::{app::App, http::authenticate, limits::DAY_MS, quotas::Held};

/// So that a token which only a socket uses does not expire.
const CHECK_EVERY: Duration = Duration::from_millis(DAY_MS);

pub(super) struct Pass {
    pub(super) account: Account,
    token: String,
    revocations: Receiver<AccountId>,
    check_at: Instant,
    _counted: Held<AccountId>,
}

impl Pass {
    pub(super) async fn new(app: &App, token: String) -> Result<Self, Failure> {
        // First, or a revocation could fall between the two.
        let revocations = app.revocations.subscribe();
        let account = authenticate(app, &token).await?;
        let _counted = app.quotas.sockets_of_an_account.hold(account.id)?;
        Ok(Self { account, token, revocations, check_at: Instant::now() + CHECK_EVERY, _counted })
    }

    /// Waits until the token should be checked. It can be cancelled without losing anything.
    pub(super) async fn doubted(&mut self) {
        loop {
            tokio::select! {
                revoked = self.revocations.recv() => match revoked {
                    Ok(account) if account != self.account.id => {}
                    Ok(_) | Err(RecvError::Lagged(_) | RecvError::Closed) => return,
                },
                () = sleep_until(self.check_at) => return,
            }
        }
    }

    pub(super) async fn check(&mut self, app: &App) -> Result<(), Failure> {
        self.check_at = Instant::now() + CHECK_EVERY;
        authenticate(app, &self.token).await.map(drop)
    }
}
