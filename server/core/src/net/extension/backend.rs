//! The server's data, as a game's own routes and hooks may use it.

use std::sync::Arc;

use turnpike_engine::{Home, Refusal, host::LoadedHome};
use turnpike_protocol::{AccountId, Code};

use super::ApiError;
use crate::{
    net::Services,
    players::grants,
    store::fair_share,
    support::{database_unavailable, game_fault},
};

/// Lets a game's own code read and change what players may not. It is cheap to clone.
#[derive(Clone)]
pub struct Backend(pub(crate) Arc<Services>);

impl Backend {
    /// An account's home in a game, as it is stored. It is founded if the account has none yet.
    pub async fn home<G: Home>(&self, account: AccountId) -> Result<G::Home, ApiError> {
        let (players, rules) = (self.0.players.clone(), self.0.games.rules(G::NAME)?);
        let home = self.run_to_the_end(async move { grants::open(&players, account, rules).await });
        Ok(home.await?.0.home::<G>().map_err(game_fault)?)
    }

    /// Changes an account's home in a way that its player could not ask for, such as granting a purchase.
    ///
    /// `key` names the change, as a payment's id does, and is remembered for good. Repeating a change
    /// does nothing and returns false, and using its key for another account fails as `key_reused`.
    /// `change` is called again if the home has changed meanwhile. After a refusal, nothing is stored.
    pub async fn change_home<G: Home>(
        &self,
        account: AccountId,
        key: &str,
        change: impl Fn(&mut G::Home) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Result<bool, ApiError> {
        if key.is_empty() {
            return Err(ApiError::new(Code::BadRequest, "A change to a home needs a key."));
        }
        let (players, rules, key) =
            (self.0.players.clone(), self.0.games.rules(G::NAME)?, key.to_owned());
        let change = Arc::new(move |home: &LoadedHome| home.changed_by::<G>(&change));
        self.run_to_the_end(
            async move { grants::apply(&players, account, rules, &key, change).await },
        )
        .await
    }

    /// In a task of its own, as the caller may be cancelled in the middle of a transaction.
    async fn run_to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, turnpike_protocol::Failure>> + Send + 'static,
    ) -> Result<T, ApiError> {
        let done = self.0.shutdown.tasks.spawn(fair_share::inherited(work)).await;
        Ok(done.map_err(|_| database_unavailable())??)
    }
}
